"""Every way in which a figure can stand to an enemy, numbered, so that whatever depends on no more can be tabled."""

import math

import numpy as np

from ...arrays import Array, at_least, at_most, only_if
from ..cards import SLOT
from ..cast import Cast
from ..combat import WOUNDED
from ..fighters import Fighter, fresh
from ..ground import BEYOND
from ..order import DIRECT_ATTACKS
from ..situation import Situation

MOST_HEALTH = 8  # an attack on a figure with more is appraised as if it had this much
LONGEST_RUN = 12  # likewise a charge from further away
FARTHEST = 4  # turns of walking; anything further is valued as if it were this far
MOST_GAPS = 40
_TRIES = 4  # the sets of sneaks that may be left


def level(health: Array) -> Array:
    return at_most(at_least(health, 0), MOST_HEALTH).astype(np.int8, copy=False)


class Footings:
    """The grid's axes are (attacker and sneaks left, target, attacker wounded, target held, target's health, sighting).

    A sighting is a gap, and whether the target is level, overhead, or one that an attack would take the figure to:
    in a charge or, within one area, in coming down from the air.
    """

    def __init__(self, cast: Cast) -> None:
        self.cast, self._levels = cast, min(int(cast.health.max()), MOST_HEALTH) + 1
        lapses = (int(np.maximum(-bonus.pips[SLOT["movement"]], 0).max()) for bonus in cast.lapsing.values())
        board, pace = cast.settings.board, int(cast.movement.max()) + sum(lapses)
        self.runs = np.arange(min(pace, LONGEST_RUN) + 1, dtype=np.int8)
        across = int(cast.ground.distance(*np.array([[board.width], [board.depth]], np.int32) * cast.ground.grain)[0])
        longest = int(cast.skills.range[[skill for effect in DIRECT_ATTACKS for skill in cast.spans[effect]]].max())
        gaps = min(across, longest + (FARTHEST - 1) * pace + 1) + 1
        # Whether a footing also says what is in reach, and how long a walk would take.
        self.says_all = gaps <= MOST_GAPS and board.width + board.depth <= BEYOND and not cast.ground.obstructed
        self._gaps = gaps if self.says_all else len(self.runs)
        self._heights = 2 if self.says_all and cast.flies.any() else 1
        sightings = np.arange(self._heights * self._gaps + min(pace + 1, self._gaps))
        self.gap, kind = (sightings % self._gaps).astype(np.int8), sightings // self._gaps
        self.overhead, self.closed_with = (kind > 0) & (kind < self._heights), kind == self._heights

        stances = np.where(cast.sneaks, _TRIES, 1)
        self._who, first = np.repeat(np.arange(cast.size), stances), np.cumsum(stances) - stances
        self._tries = (np.arange(len(self._who)) - first[self._who]).astype(np.int8)
        # With two teams, the targets are the other's rows. With more, they are all the matchup's figures.
        self._span = cast.rows if cast.gathered else max(rows.stop - rows.start for rows in cast.teams)
        self.shape = len(self._who), self._span, 2, 2, self._levels, len(sightings)
        self.size, self._per_target = math.prod(self.shape), math.prod(self.shape[2:])
        self._type = np.min_scalar_type(self.size)
        self._start = (first * self._span * self._per_target).astype(self._type)

    def grid(self, stances: Array) -> tuple[Fighter, Fighter, Array, Array]:
        """For these entries of the first axis: the attacker, the target, its health and the sneaks left."""
        cast = self.cast
        _, slot, wounded, held, health, _ = np.indices((1, *self.shape[1:]), sparse=True, dtype=np.int16)
        who, tries = (each[stances].reshape(-1, 1, 1, 1, 1, 1) for each in (self._who, self._tries))
        local = who % cast.rows
        first = 0 if cast.gathered else np.where(local < cast.teams[1].start, cast.teams[1].start, 0)
        target = who - local + np.minimum(first + slot, cast.rows - 1)
        return fresh(cast, who, wounded > 0), fresh(cast, target, health == WOUNDED, held > 0), level(health), tries

    def stances(self, trait: Array) -> Array:
        """The entries of the first axis for the figures that have a trait."""
        return np.flatnonzero(trait[self._who])

    def now(self, now: Situation) -> Array:
        """The figure's footing with each enemy."""
        state, enemies, sightings = now.state, now.enemies, self.shape[-1]
        sighting, closed_with = at_most(enemies.gap, self._gaps - 1), now.chargeable
        if enemies.overhead is not None and self._heights > 1:
            sighting += only_if(enemies.overhead, self._gaps)
            if now.flying.any():
                closed_with = closed_with | (enemies.flying < now.flying) & (enemies.gap == 0)
        sighting += only_if(closed_with, self._heights * self._gaps)
        condition = at_most(at_least(enemies.health, 0), self._levels - 1).astype(np.int8, copy=False)
        if state.anyone_grappled:
            condition += only_if(enemies.held, self._levels)

        index = condition.astype(self._type)
        index *= sightings
        index += sighting.view(np.uint8)
        index += now.turn.note(self, lambda: self._slots(now))
        wounded = only_if(state.health[now.row] == WOUNDED, np.array(self._per_target // 2, self._type))
        index += now.stat(self._start) + wounded
        if now.tries_left is not None:
            index += now.tries_left.astype(self._type) * (self._span * self._per_target)
        return index.astype(np.intp)

    def _slots(self, now: Situation) -> Array:
        enemies = now.enemies
        slots = now.state.local[enemies.rows] if self.cast.gathered else enemies.numbers - enemies.numbers[0]
        starts: Array = slots.astype(self._type) * self._per_target
        return starts
