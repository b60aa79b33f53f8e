"""A figure as its pools see it. Wounds, holds, leadership and powers are all modifiers: summed, then floored.

A `CurrentStats` holds arrays of any shape that broadcast, so the rules built on it serve the battles in play and,
run over a grid of every figure and condition, the tables that make the engine and the tactician fast.
"""

from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property
from typing import Any

import numpy as np

from ...arrays import Array, Mask, ones
from ...dice import Pool
from ..skills import Boostable
from .fielded_figure import SLOT
from .memo import fingerprint
from .modifiers import CHANNEL_STATS, IMMUNE, ActiveModifiers, ModifierKey
from .pool_arrays import Pools
from .tables import FigureTables, movement_allowance

WOUND_PENALTY = {"die": Pool(dice=-1), "pip": Pool(pips=-1)}


class RollPurpose(Enum):
    ACT = auto()
    OPPOSE = auto()
    DAMAGE = auto()
    RESIST = auto()


WOUNDS_FALL_ON = {
    "own_action": {RollPurpose.ACT, RollPurpose.DAMAGE},
    "opposed_rolls": {RollPurpose.ACT, RollPurpose.OPPOSE},
    "every_roll": set(RollPurpose),
}
IN_AN_ATTACK = {
    RollPurpose.ACT: Boostable.HIT,
    RollPurpose.OPPOSE: Boostable.DODGE,
    RollPurpose.DAMAGE: Boostable.DAMAGE,
}


@dataclass(frozen=True)
class CurrentStats:
    """A `blow` is an attack: the place of the attacker's skill in the cast's flattened skill tables."""

    cast: FigureTables
    who: Array
    wounded: Mask
    held: Mask
    lapsed: Array  # the teams whose leadership no longer counts, as bits
    influences: ActiveModifiers

    def stat(self, table: Array, row: Array | int = 0) -> Array:
        return table.take(self.cast.at(row, self.who))

    def rated(self, slot: Array | int) -> Pools:
        """As printed, with the leadership that is in force."""
        cast, index = self.cast, self.cast.at(slot, self.who)
        return cast.pools_by_era.take(index + self._era_start if cast.lapsing else index)

    @cached_property
    def _era_start(self) -> Array:
        start: Array = self.cast.era.take(self.lapsed) * self.cast.pools.dice.size
        return start

    def pool(self, slot: Array | int, roll: RollPurpose, blow: Array | None = None) -> Pools:
        """Not yet floored."""
        settings = self.cast.settings
        suffers = self.wounded & (roll in WOUNDS_FALL_ON[settings.wounds])
        if self.cast.influences.immunities:
            suffers = suffers & ~self.immune_to("wounded")
        pool = self.rated(slot).plus_if(suffers, WOUND_PENALTY[settings.wound_penalty])
        return pool + self._powers(slot, roll, blow) if len(self.influences.channels) else pool

    def _powers(self, slot: Array | int, roll: RollPurpose, blow: Array | None) -> Pools:
        """The channels that change the pool's ability or, in an attack, its roll. They are the last axis here."""
        cast, channels = self.cast, self.influences.channels
        stats, pips = cast.channel_stat[channels], cast.channel_pips[channels]
        applies = stats == self.stat(cast.basis, slot)[..., None]
        if blow is not None and roll in IN_AN_ATTACK:
            applies |= stats == CHANNEL_STATS.index(IN_AN_ATTACK[roll])
        changes = self._amounts * (
            applies & (cast.channel_always[channels] if blow is None else self._counted_in(blow))
        )
        return Pools(*(np.einsum("...c,c", changes, part.astype(np.int16)) for part in (~pips, pips)))

    def _counted_in(self, blow: Array) -> Mask:
        counted: Mask = self.cast.channel_in.take(blow, axis=0)[..., self.influences.channels]
        return counted

    @cached_property
    def _amounts(self) -> Array:
        return np.moveaxis(self.influences.amounts, 0, -1)

    def floored(self, pool: Pools) -> Pools:
        return pool.floored(self.cast.settings.min_dice)

    def immune_to(self, what: str) -> Mask:
        return self._counted([self.cast.influences.channels.get(ModifierKey(IMMUNE, what), -1)], None)

    def shrugs_off(self, blow: Array) -> Mask:
        return self._counted(np.flatnonzero(self.cast.channel_stat == CHANNEL_STATS.index(IMMUNE)).tolist(), blow)

    def _counted(self, wanted: list[int], blow: Array | None) -> Mask:
        """Whether any of these channels is in force, and counts in the attack if one is given."""
        found = np.zeros(1, np.bool_)
        for place, channel in enumerate(self.influences.channels.tolist()):
            if channel in wanted:
                found = found | (self.influences.amounts[place] > 0) & (
                    blow is None or self.cast.channel_in[blow, channel]
                )
        return found

    @property
    def movement(self) -> Array:
        return movement_allowance(self.rated(SLOT["movement"]).pips)

    def fingerprint(self, role: str, detail: Array | int = 0) -> Array:
        """Equal for figures that roll the same pools and agree in the detail, in any variant."""
        condition = np.multiply(detail, 4, dtype=np.int16) + (2 * ones(self.wounded) + ones(self.held))
        parts = {"card": self.cast.card.take(self.who) + 1, "condition": condition}
        if self.cast.lapsing:
            parts["lapsed"] = self.cast.era.take(self.lapsed)
        return fingerprint(
            role, [*parts.items(), *zip(self.influences.channels.tolist(), self.influences.amounts, strict=True)]
        )

    def only(self, shape: tuple[int, ...], index: tuple[Array, ...]) -> "CurrentStats":
        """Some of the figures, picked from the shape that the arrays broadcast to."""

        def picked(values: Array, *spare: int) -> Array:
            place: list[Any] = [*[slice(None)] * len(spare), *index]
            some: Array = np.broadcast_to(values, (*spare, *shape))[tuple(place)]
            return some

        influences = self.influences.of(
            lambda amounts: picked(amounts if amounts.ndim > len(shape) else amounts[:, None], len(amounts))
        )
        who, wounded, held, lapsed = map(picked, (self.who, self.wounded, self.held, self.lapsed))
        return CurrentStats(self.cast, who, wounded, held, lapsed, influences)


def every_pair(cast: FigureTables, conditions: int) -> tuple[Array, Array]:
    """`who` of every figure and of everyone in its matchup, as (who, local), with axes to spare for conditions."""
    who = np.arange(cast.size)[:, None]
    spare = (..., *[None] * conditions)
    return who[spare], (who - who % cast.rows + np.arange(cast.rows))[spare]


def fresh(
    cast: FigureTables, who: Array, wounded: Mask | bool = False, held: Mask | bool = False, lapsed: Array | int = 0
) -> CurrentStats:
    """Figures under their usual powers and, unless told otherwise, leadership that has not lapsed."""
    influences = cast.usual_influences.of(lambda amounts: amounts.take(who, axis=1))
    wounds, holds, lapses = np.atleast_1d(wounded, held, np.asarray(lapsed, np.uint8))
    return CurrentStats(cast, who, wounds, holds, lapses, influences)
