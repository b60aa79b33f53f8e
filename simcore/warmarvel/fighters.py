"""A figure as its pools see it. Wounds, holds, leadership and powers are all modifiers: summed, then floored.

A `Fighter` holds arrays of any shape that broadcast, so the rules built on it serve the battles in play and, run over
a grid of every figure and condition, the tables that make both the engine and the tactician fast.
"""

from dataclasses import dataclass
from enum import Enum, auto

import numpy as np

from ..arrays import Array, Mask, ones, only_if
from ..dice import Pool
from ..memo import fingerprint
from .cards import SLOT
from .cast import Cast
from .deck import movement_allowance
from .influences import IMMUNE, Channel
from .pools import Pools
from .skills import Ability, Boostable

WOUND_PENALTY = {"die": Pool(dice=-1), "pip": Pool(pips=-1)}


class Roll(Enum):
    ACT = auto()
    OPPOSE = auto()
    DAMAGE = auto()
    RESIST = auto()


WOUNDS_FALL_ON = {
    "own_action": {Roll.ACT, Roll.DAMAGE},
    "opposed_rolls": {Roll.ACT, Roll.OPPOSE},
    "every_roll": set(Roll),
}
IN_AN_ATTACK = {Roll.ACT: Boostable.HIT, Roll.OPPOSE: Boostable.DODGE, Roll.DAMAGE: Boostable.DAMAGE}


@dataclass(frozen=True)
class Fighter:
    """A `blow` is an attack: the place of the attacker's skill in the cast's flattened skill tables."""

    cast: Cast
    who: Array
    wounded: Mask
    held: Mask
    lapsed: Array  # the teams whose leadership no longer counts, as bits
    influences: tuple[Array, ...]  # by channel

    def stat(self, table: Array, row: Array | int = 0) -> Array:
        return table.take(self.cast.at(row, self.who))

    def rated(self, slot: Array | int) -> Pools:
        """As printed, with the leadership that is in force."""
        index = self.cast.at(slot, self.who)
        pool = self.cast.pools.take(index)
        for source, bonus in self.cast.lapsing.items():
            pool = pool.plus_if(self.lapsed & (1 << source) > 0, -bonus.take(index))
        return pool

    def pool(self, slot: Array | int, roll: Roll, blow: Array | None = None) -> Pools:
        """Not yet floored."""
        settings = self.cast.settings
        suffers = self.wounded & (roll in WOUNDS_FALL_ON[settings.wounds])
        if Channel(IMMUNE, "wounded") in self.cast.influences.channels:
            suffers = suffers & ~self.immune_to("wounded")
        pool = self.rated(slot).plus_if(suffers, WOUND_PENALTY[settings.wound_penalty])
        for channel, amount in zip(self.cast.influences.channels, self.influences, strict=True):
            if (applies := self._applies(channel, slot, roll, blow)) is not None:
                change = only_if(applies, amount)
                pool = Pools(pool.dice, pool.pips + change) if channel.pips else Pools(pool.dice + change, pool.pips)
        return pool

    def _applies(self, channel: Channel, slot: Array | int, roll: Roll, blow: Array | None) -> Mask | None:
        """Where a channel changes a roll, or None if it never does."""
        if isinstance(channel.stat, Ability):
            applies = self.stat(self.cast.basis, slot) == SLOT[channel.stat]
        elif blow is not None and channel.stat == IN_AN_ATTACK.get(roll):
            applies = np.ones(1, np.bool_)
        else:
            return None
        if channel.against:
            applies = applies & (blow is not None and self.cast.carries[channel.against].take(blow))
        return applies if applies.any() else None

    def floored(self, pool: Pools) -> Pools:
        return pool.floored(self.cast.settings.min_dice)

    def immune_to(self, what: str) -> Mask:
        channels = self.cast.influences.channels
        channel = Channel(IMMUNE, what)
        return self.influences[channels.index(channel)] > 0 if channel in channels else np.zeros(1, np.bool_)

    def shrugs_off(self, blow: Array) -> Mask:
        immune = np.zeros(1, np.bool_)
        for channel, count in zip(self.cast.influences.channels, self.influences, strict=True):
            if channel.stat == IMMUNE and channel.against:
                immune = immune | (count > 0) & self.cast.carries[channel.against].take(blow)
        return immune

    @property
    def movement(self) -> Array:
        return movement_allowance(self.rated(SLOT["movement"]).pips)

    def fingerprint(self, role: str, detail: Array | int = 0) -> Array:
        """Equal for figures that roll the same pools and agree in the detail, in any variant."""
        condition = np.multiply(detail, 4, dtype=np.int16) + (2 * ones(self.wounded) + ones(self.held))
        lapsed = [self.lapsed & sum(1 << source for source in self.cast.lapsing)] if self.cast.lapsing else []
        return fingerprint(role, (self.cast.card.take(self.who) + 1, condition, *lapsed, *self.influences))

    def only(self, shape: tuple[int, ...], index: tuple[Array, ...]) -> "Fighter":
        """Some of the figures, picked from the shape that the arrays broadcast to."""
        arrays = self.who, self.wounded, self.held, self.lapsed, *self.influences
        who, wounded, held, lapsed, *influences = (np.broadcast_to(each, shape)[index] for each in arrays)
        return Fighter(self.cast, who, wounded, held, lapsed, tuple(influences))


def every_pair(cast: Cast, conditions: int) -> tuple[Array, Array]:
    """`who` of every figure and of everyone in its matchup, as (who, local), with axes to spare for conditions."""
    who = np.arange(cast.size)[:, None]
    spare = (..., *[None] * conditions)
    return who[spare], (who - who % cast.rows + np.arange(cast.rows))[spare]


def fresh(cast: Cast, who: Array, wounded: Mask | bool = False, held: Mask | bool = False) -> Fighter:
    """Figures under their usual powers, and under leadership that has not lapsed."""
    influences = tuple(cast.usual_influences.take(who, axis=1))
    return Fighter(cast, who, np.atleast_1d(wounded), np.atleast_1d(held), np.zeros(1, np.uint8), influences)
