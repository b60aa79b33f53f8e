"""What the enemy could do next turn, and so what each place on the table would cost a figure."""

from functools import cached_property
from itertools import accumulate

import numpy as np

from ...arrays import Array, Mask, at_most, ones, only_if
from ..fighters import every_pair, fresh
from ..turn import Turn
from .appraisal import HARMFUL, PRIZE, Appraisal, how_often, level

COIN = PRIZE // 250  # threats are single bytes, counted in this much
MOST_FOLLOW_UP = 1000  # far past the most that a hold is ever worth, and small enough to weigh in two bytes


class Arsenals:
    """Each figure's best attack on each other, in three bands of range and as a charge. Halved, as if wounded."""

    def __init__(self, appraisal: Appraisal) -> None:
        cast = appraisal.cast
        attackers, targets = every_pair(cast, conditions=0)
        me, health = fresh(cast, attackers), level(cast.health.take(targets))
        free, held = (fresh(cast, targets, health == 1, grappled) for grappled in (False, True))
        skills = [skill for effect in HARMFUL for skill in cast.spans[effect]]
        values = np.array([appraisal.value(me, skill, free, health, None) for skill in skills])
        eased = np.array([appraisal.value(me, skill, held, health, None) for skill in skills])
        often = how_often(cast)[skills, :, None]
        values, eased = np.rint(values * often).astype(np.int64), np.rint(eased * often).astype(np.int64)
        run = cast.skills.after_move * cast.movement.astype(np.int16)
        ranges = np.minimum(cast.skills.range + run, np.iinfo(np.int8).max).astype(np.int8)[skills]

        ranged = np.where(ranges > 0, (values * cast.present.take(targets)).sum(axis=2), -1)
        favourite, longest = np.take_along_axis(ranges, ranged.argmax(axis=0)[None], 0)[0], ranges.max(axis=0)
        self.longest = longest
        # The bands that reach beyond a figure's own area: -1 where it has none.
        bands = [np.where(longest > 0, favourite, -1), np.where(longest > np.maximum(favourite, 0), longest, -1)]
        self.ranges = [band.astype(np.int8) for band in bands if band.max() > 0]
        self.ranged = [_bytes((values * (ranges >= band)[..., None]).max(axis=0)) for band in self.ranges]
        self.near = _bytes(values.max(axis=0))
        self.hold_adds = _bytes(eased.max(axis=0) - values.max(axis=0))


def _bytes(values: Array) -> Array:
    return np.rint(values / (2 * COIN)).clip(0, 127).astype(np.uint8).ravel()


def vigour(health: Array) -> Array:
    """2 when whole, 1 when wounded, 0 when down: a wound about halves a figure's damage."""
    return (ones(health > 0) + ones(health > 1)).view(np.uint8)


class Outlook:
    """One team's view through one turn. Arrays are (enemies, battles)."""

    def __init__(self, turn: Turn, arsenals: Arsenals) -> None:
        self.turn, self.state, self.arsenals = turn, turn.state, arsenals
        self.rows = range(turn.team.start, turn.team.stop)
        self.ranges = [self.state.stat(band, turn.enemies) for band in arsenals.ranges]
        self._attacks: dict[int, list[Array]] = {}
        # The most that each enemy could do to those yet to act, and to those who have: one pass a turn for each.
        self._opening_gaps = {row: self._gap(row) for row in self.rows}
        exposures = (self._exposure(row, self._opening_gaps[row]) for row in reversed(self.rows[1:]))
        self._waiting = list(
            accumulate(exposures, np.maximum, initial=np.zeros(self._opening_gaps[self.rows[0]].shape, np.uint8))
        )[::-1]
        self._gone, self._next = np.zeros_like(self._waiting[0]), self.rows.start
        for row in np.arange(self.state.cast.rows)[turn.enemies].tolist() if self.state.cast.allied else ():
            self._gone = np.maximum(self._gone, only_if(turn.friendly[row], self.exposure(row)))

    def threat(self, row: int, dx: Array, dy: Array, aloft: Mask) -> Array:
        """What each enemy, if wounded, could do to the figure in that row at that offset from it."""
        return self.threat_at(row, self._shot(dx, dy, aloft), aloft)

    def threat_at(self, row: int, gap: Array, aloft: Mask) -> Array:
        near, *ranged = self._attacks_on(row)
        worst = only_if(gap == 0, near)
        if aloft.any():
            worst = only_if(self.state.flying[self.turn.enemies] >= aloft, worst)
        for areas, value in zip(self.ranges, ranged, strict=True):
            np.maximum(worst, only_if(gap <= areas, value), out=worst)
        return worst

    def exposure(self, row: int, shift: tuple[Array, Array] | None = None) -> Array:
        """The threat to a teammate where it stands, if the enemies were shifted so far."""
        return self._exposure(row, self._gap(row, shift))

    def _exposure(self, row: int, gap: Array) -> Array:
        return only_if(self.state.health[row] > 0, self.threat_at(row, gap, self.state.flying[row]))

    def _gap(self, row: int, shift: tuple[Array, Array] | None = None) -> Array:
        state, enemies = self.state, self.turn.enemies
        dx, dy = state.x[enemies] - state.x[row], state.y[enemies] - state.y[row]
        return (
            state.cast.ground.distance(dx + shift[0], dy + shift[1]) if shift else self._shot(dx, dy, state.flying[row])
        )

    def bait(self, row: int) -> Array:
        """The most that each enemy could already do to one of this figure's teammates or allies."""
        for gone in range(self._next, row):
            self._gone = np.maximum(self._gone, self.exposure(gone))
        self._next = row
        most: Array = np.maximum(self._gone, self._waiting[row - self.rows.start])
        return most

    def follow_up(self, row: int) -> tuple[Array, Array]:
        """What a hold on each enemy would add to the attacks of the teammates yet to act, and of the whole team."""
        return self._follow_ups[self.rows.stop - 1 - row], self._follow_ups[-1]

    @cached_property
    def _follow_ups(self) -> list[Array]:
        state, enemies, arsenals = self.state, self.turn.enemies, self.arsenals
        added = [np.zeros(state.x[enemies].shape, np.int16)]
        for row in reversed(self.rows):
            gap = self._opening_gaps[row]
            adds = arsenals.hold_adds.take(state.who[row] * state.cast.rows + state.local[enemies])
            its_share = only_if(gap <= state.stat(arsenals.longest, row), adds) * vigour(state.health[row])
            added.append(at_most(added[-1] + its_share, MOST_FOLLOW_UP))
        return added

    def near_threat(self, row: int) -> Array:
        return self._attacks_on(row)[0]

    def _shot(self, dx: Array, dy: Array, aloft: Mask) -> Array:
        """Between each enemy and a figure from which it is at that offset."""
        state, enemies, ground = self.state, self.turn.enemies, self.state.cast.ground
        gap = ground.distance(dx, dy)
        if not ground.obstructed:
            return gap
        return ground.shot(state.x[enemies], state.y[enemies], -dx, -dy, gap, state.flying[enemies] | aloft)

    def _attacks_on(self, row: int) -> list[Array]:
        if row not in self._attacks:
            pair = self.state.who[self.turn.enemies] * self.state.cast.rows + self.state.local[row]
            tables = [self.arsenals.near, *self.arsenals.ranged]
            self._attacks[row] = [table.take(pair, mode="wrap") for table in tables]
        return self._attacks[row]
