"""Every condition in which a figure can meet an enemy is numbered, so that what depends on no more can be tabled."""

import math

import numpy as np

from ....arrays import Array, at_least, at_most, only_if
from ...engine.fielded_figure import SLOT
from ...engine.stats import CurrentStats, usual_stats
from ...engine.tables import FigureTables
from ...model.totals import WOUNDED
from ...rules.legality import Situation

MOST_HEALTH = 8  # an attack on a figure with more is valued as if it had this much
_TRIES = 4  # the sets of sneaks that may be left


def capped_health(health: Array) -> Array:
    return at_most(at_least(health, 0), MOST_HEALTH).astype(np.int8, copy=False)


def fastest(tables: FigureTables) -> int:
    """Return the most movement that a figure can have, even once an enemy's leadership has lapsed."""
    lapses = (int(np.maximum(-bonus.pips[SLOT["movement"]], 0).max()) for bonus in tables.lapsing.values())
    return int(tables.movement.max()) + sum(lapses)


class ConditionIndex:
    """The grid's axes are (attacker and sneaks left, target, attacker wounded, target held, target's health)."""

    def __init__(self, tables: FigureTables) -> None:
        self.tables = tables
        self._levels = min(int(tables.health.max()), MOST_HEALTH) + 1
        attackers = np.where(tables.sneaks, _TRIES, 1)
        self.figure_id = np.repeat(np.arange(tables.size), attackers)
        first = np.cumsum(attackers) - attackers
        self._tries = (np.arange(len(self.figure_id)) - first[self.figure_id]).astype(np.int8)
        # With two teams, the targets are the other's rows. With more, they are all the matchup's figures.
        targets = tables.rows if tables.rows_in_turn_order else tables.most_team_rows
        self.shape = len(self.figure_id), targets, 2, 2, self._levels
        self.size, self._per_attacker, self._per_target = (math.prod(self.shape[axis:]) for axis in range(3))
        self._type = np.min_scalar_type(self.size)
        self._start = (first * self._per_attacker).astype(self._type)

    def grid(self, attackers: Array) -> tuple[CurrentStats, CurrentStats, Array, Array]:
        """Return the attacker, the target, its health and the sneaks left, for these entries of the first axis.

        The arrays have a last axis to spare.
        """
        tables = self.tables
        _, slot, wounded, held, health, _ = np.indices((1, *self.shape[1:], 1), sparse=True, dtype=np.int16)
        figure_id, tries = (each[attackers].reshape(-1, 1, 1, 1, 1, 1) for each in (self.figure_id, self._tries))
        matchup_row = figure_id % tables.rows
        first = (
            0 if tables.rows_in_turn_order else np.where(matchup_row < tables.teams[1].start, tables.teams[1].start, 0)
        )
        target = figure_id - matchup_row + np.minimum(first + slot, tables.rows - 1)
        me = usual_stats(tables, figure_id, wounded > 0)
        them = usual_stats(tables, target, health == WOUNDED, held > 0)
        return me, them, capped_health(health), tries

    def of(self, now: Situation) -> Array:
        """Return the number of the figure's condition with each enemy, in the narrowest type that holds it."""
        return now.cached(self, lambda: self._number(now))

    def with_axis(self, now: Situation, part: Array, parts: int) -> Array:
        """Return the same as an index into a table with a further axis of so many parts."""
        index = self.of(now).astype(np.min_scalar_type(self.size * parts))
        index *= parts
        index += part.view(np.uint8)
        return index

    def _number(self, now: Situation) -> Array:
        state, enemies = now.state, now.enemies
        condition = at_most(at_least(enemies.health, 0), self._levels - 1).astype(np.int8, copy=False)
        if state.anyone_grappled:
            condition += only_if(enemies.held, self._levels)
        wounded = only_if(state.health[now.row] == WOUNDED, np.array(2 * self._levels, self._type))
        index = condition.astype(self._type)
        index += now.turn.cached(self, lambda: self._slots(now))
        index += now.stat(self._start) + wounded
        if now.tries_left is not None:
            index += now.tries_left.astype(self._type) * self._per_attacker
        return index

    def _slots(self, now: Situation) -> Array:
        enemies = now.enemies
        in_turn_order = self.tables.rows_in_turn_order
        slots = now.state.matchup_row[enemies.rows] if in_turn_order else enemies.numbers - enemies.numbers[0]
        starts: Array = slots.astype(self._type) * self._per_target
        return starts
