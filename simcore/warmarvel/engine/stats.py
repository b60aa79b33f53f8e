"""A figure's pools count its wounds, holds, leadership and powers. All are modifiers: summed, and then floored.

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
from .fielded_figure import FIRST_RANK, SLOT
from .memo import fingerprint
from .modifiers import IMMUNE, MODIFIED_STATS, ActiveModifiers, ModifierKey
from .pool_arrays import Pools
from .tables import FigureTables, movement_allowance


class RollPurpose(Enum):
    ACT = auto()
    OPPOSE = auto()
    DAMAGE = auto()
    RESIST = auto()


WOUND_PENALTY = {"die": Pool(dice=-1), "pip": Pool(pips=-1)}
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


def rank_slot(skill: Array | int) -> Array | int:
    return FIRST_RANK + (skill if isinstance(skill, int) else skill.astype(np.intp))


@dataclass(frozen=True)
class CurrentStats:
    """An `attack_id`, wherever one is taken, is the place of the attacker's skill in the flattened skill tables."""

    tables: FigureTables
    figure_id: Array
    wounded: Mask
    held: Mask
    lapsed: Array  # the teams whose leadership no longer counts, as bits
    modifiers: ActiveModifiers

    def stat(self, table: Array, row: Array | int = 0) -> Array:
        return table.take(self.tables.at(row, self.figure_id))

    def rated(self, slot: Array | int) -> Pools:
        """Return a pool as it is printed, with the leadership that is in force."""
        index = self.tables.at(slot, self.figure_id)
        return self.tables.pools_by_lapse.take(index + self._lapse_start if self.tables.lapsing else index)

    def pool(self, slot: Array | int, roll: RollPurpose, attack_id: Array | None = None) -> Pools:
        """Return a pool with wounds and powers too, but not yet floored."""
        settings = self.tables.settings
        suffers = self.wounded & (roll in WOUNDS_FALL_ON[settings.wounds])
        if self.tables.modifiers.immunities:
            suffers = suffers & ~self.immune_to("wounded")
        pool = self.rated(slot).plus_if(suffers, WOUND_PENALTY[settings.wound_penalty])
        return pool + self._powers(slot, roll, attack_id) if len(self.modifiers.keys) else pool

    def floored(self, pool: Pools) -> Pools:
        return pool.floored(self.tables.settings.min_dice)

    @property
    def movement(self) -> Array:
        return movement_allowance(self.rated(SLOT["movement"]).pips)

    def immune_to(self, what: str) -> Mask:
        return self._in_force([self.tables.modifiers.keys.get(ModifierKey(IMMUNE, what), -1)], None)

    def is_immune_in(self, attack_id: Array) -> Mask:
        return self._in_force(np.flatnonzero(self.tables.key_stat == MODIFIED_STATS.index(IMMUNE)).tolist(), attack_id)

    def fingerprint(self, role: str, detail: Array | int = 0) -> Array:
        """Figures that roll the same pools and agree in the detail have the same fingerprint, in any variant."""
        condition = np.multiply(detail, 4, dtype=np.int16) + (2 * ones(self.wounded) + ones(self.held))
        parts = {"figure": self.tables.distinct_id.take(self.figure_id) + 1, "condition": condition}
        if self.tables.lapsing:
            parts["lapsed"] = self.tables.lapse_index.take(self.lapsed)
        powers = zip(self.modifiers.keys.tolist(), self.modifiers.amounts, strict=True)
        return fingerprint(role, [*parts.items(), *powers])

    def only(self, shape: tuple[int, ...], index: tuple[Array, ...]) -> "CurrentStats":
        """Return some of the figures, picked from the shape that the arrays broadcast to."""

        def picked(values: Array, *spare: int) -> Array:
            place: list[Any] = [*[slice(None)] * len(spare), *index]
            some: Array = np.broadcast_to(values, (*spare, *shape))[tuple(place)]
            return some

        modifiers = self.modifiers.of(lambda each: picked(each if each.ndim > len(shape) else each[:, None], len(each)))
        figure_id, wounded, held, lapsed = map(picked, (self.figure_id, self.wounded, self.held, self.lapsed))
        return CurrentStats(self.tables, figure_id, wounded, held, lapsed, modifiers)

    @cached_property
    def _lapse_start(self) -> Array:
        return self.tables.lapse_index.take(self.lapsed) * self.tables.pools.dice.size

    def _powers(self, slot: Array | int, roll: RollPurpose, attack_id: Array | None) -> Pools:
        """Add up the modifiers of the pool's ability or, in an attack, of its roll. Keys are the last axis here."""
        tables, keys = self.tables, self.modifiers.keys
        stats, pips = tables.key_stat[keys], tables.key_pips[keys]
        applies = stats == self.stat(tables.basis, slot)[..., None]
        if attack_id is not None and roll in IN_AN_ATTACK:
            applies |= stats == MODIFIED_STATS.index(IN_AN_ATTACK[roll])
        counts = tables.key_always[keys] if attack_id is None else tables.key_counts_in.take(attack_id, 0)[..., keys]
        changes = self._amounts * (applies & counts)
        return Pools(*(np.einsum("...c,c", changes, part.astype(np.int16)) for part in (~pips, pips)))

    @cached_property
    def _amounts(self) -> Array:
        return np.moveaxis(self.modifiers.amounts, 0, -1)

    def _in_force(self, wanted: list[int], attack_id: Array | None) -> Mask:
        """Say whether any of these modifier keys is in force, and counts in the attack if one is given."""
        found = np.zeros(1, np.bool_)
        for place, key in enumerate(self.modifiers.keys.tolist()):
            if key in wanted:
                counts = attack_id is None or self.tables.key_counts_in[attack_id, key]
                found = found | (self.modifiers.amounts[place] > 0) & counts
        return found


def every_pair(tables: FigureTables, spare_axes: int = 0) -> tuple[Array, Array]:
    """Return the ids of every figure and of everyone in its matchup, as (figure_id, matchup_row)."""
    ids = np.arange(tables.size)[:, None]
    spare = (..., *[None] * spare_axes)
    return ids[spare], (ids - ids % tables.rows + np.arange(tables.rows))[spare]


def usual_stats(
    tables: FigureTables, ids: Array, wounded: Mask | bool = False, held: Mask | bool = False, lapsed: Array | int = 0
) -> CurrentStats:
    """Return figures under their usual powers and, unless told otherwise, leadership that has not lapsed."""
    modifiers = tables.usual_modifiers.of(lambda amounts: amounts.take(ids, axis=1))
    wounds, holds, lapses = np.atleast_1d(wounded, held, np.asarray(lapsed, np.uint8))
    return CurrentStats(tables, ids, wounds, holds, lapses, modifiers)
