"""Every way in which a figure can stand to an enemy, numbered, so that whatever depends on no more can be tabled."""

import math

import numpy as np

from ....arrays import Array, at_least, at_most, only_if
from ...engine.fielded_figure import DIRECT_ATTACKS, SLOT
from ...engine.situation import Situation
from ...engine.stats import CurrentStats, fresh
from ...engine.tables import FigureTables
from ...model.totals import WOUNDED

MOST_HEALTH = 8  # an attack on a figure with more is appraised as if it had this much
FARTHEST = 4  # turns of walking; anything further is valued as if it were this far
_TRIES = 4  # the sets of sneaks that may be left


def level(health: Array) -> Array:
    return at_most(at_least(health, 0), MOST_HEALTH).astype(np.int8, copy=False)


def fastest(cast: FigureTables) -> int:
    """The most movement that a figure can have, even once an enemy's leadership has lapsed."""
    lapses = (int(np.maximum(-bonus.pips[SLOT["movement"]], 0).max()) for bonus in cast.lapsing.values())
    return int(cast.movement.max()) + sum(lapses)


class ConditionIndex:
    """The grid's axes are (attacker and sneaks left, target, attacker wounded, target held, target's health)."""

    def __init__(self, cast: FigureTables) -> None:
        self.cast, self._levels = cast, min(int(cast.health.max()), MOST_HEALTH) + 1
        stances = np.where(cast.sneaks, _TRIES, 1)
        self.who, first = np.repeat(np.arange(cast.size), stances), np.cumsum(stances) - stances
        self._tries = (np.arange(len(self.who)) - first[self.who]).astype(np.int8)
        # With two teams, the targets are the other's rows. With more, they are all the matchup's figures.
        targets = cast.rows if cast.gathered else max(rows.stop - rows.start for rows in cast.teams)
        self.shape = len(self.who), targets, 2, 2, self._levels
        self.size, self._per_stance, self._per_target = (math.prod(self.shape[axis:]) for axis in range(3))
        self._type = np.min_scalar_type(self.size)
        self._start = (first * self._per_stance).astype(self._type)

    def grid(self, stances: Array) -> tuple[CurrentStats, CurrentStats, Array, Array]:
        """For these entries of the first axis: the attacker, the target, its health and the sneaks left.

        The arrays have a last axis to spare.
        """
        cast = self.cast
        _, slot, wounded, held, health, _ = np.indices((1, *self.shape[1:], 1), sparse=True, dtype=np.int16)
        who, tries = (each[stances].reshape(-1, 1, 1, 1, 1, 1) for each in (self.who, self._tries))
        local = who % cast.rows
        first = 0 if cast.gathered else np.where(local < cast.teams[1].start, cast.teams[1].start, 0)
        target = who - local + np.minimum(first + slot, cast.rows - 1)
        return fresh(cast, who, wounded > 0), fresh(cast, target, health == WOUNDED, held > 0), level(health), tries

    def now(self, now: Situation) -> Array:
        """The figure's footing with each enemy, in the narrowest type that holds it."""
        return now.note(self, lambda: self._number(now))

    def split(self, now: Situation, part: Array, parts: int) -> Array:
        """As an index into a table with a further axis of so many parts."""
        index = self.now(now).astype(np.min_scalar_type(self.size * parts))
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
        index += now.turn.note(self, lambda: self._slots(now))
        index += now.stat(self._start) + wounded
        if now.tries_left is not None:
            index += now.tries_left.astype(self._type) * self._per_stance
        return index

    def _slots(self, now: Situation) -> Array:
        enemies = now.enemies
        slots = now.state.local[enemies.rows] if self.cast.gathered else enemies.numbers - enemies.numbers[0]
        starts: Array = slots.astype(self._type) * self._per_target
        return starts


class DistanceIndex:
    """On open ground: a gap, and whether the target is level, overhead, or one that an attack would take the figure
    to, in a charge or, within one area, in coming down from the air. Gaps past the last all play alike.
    """

    def __init__(self, cast: FigureTables) -> None:
        board, ground, pace = cast.settings.board, cast.ground, fastest(cast)
        corner = np.array([[board.width - 1], [board.depth - 1]], np.int32) * ground.grain
        longest = int(cast.skills.range[[skill for effect in DIRECT_ATTACKS for skill in cast.spans[effect]]].max())
        self._gaps = min(int(ground.distance(*corner)[0]), longest + (FARTHEST - 1) * pace + 1) + 1
        self._heights = 2 if cast.flies.any() else 1
        self.count = self._heights * self._gaps + min(pace + 1, self._gaps)
        kind, gap = np.divmod(np.arange(self.count), self._gaps)
        self.gap, self.closed_with = gap.astype(np.int8), kind == self._heights
        self.overhead = (kind > 0) & ~self.closed_with

    def now(self, now: Situation) -> Array:
        enemies = now.enemies
        sighting, closed_with = at_most(enemies.gap, self._gaps - 1), now.chargeable
        if enemies.overhead is not None and self._heights > 1:
            sighting += only_if(enemies.overhead, self._gaps)
            if now.flying.any():
                closed_with = closed_with | (enemies.flying < now.flying) & (enemies.gap == 0)
        sighting += only_if(closed_with, self._heights * self._gaps)
        return sighting
