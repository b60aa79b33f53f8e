"""What the enemy could do next turn says what each place on the table would cost a figure."""

from functools import reduce
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from ....arrays import Array, Mask, at_most, ones, only_if
from ...engine.stats import every_pair, usual_stats
from ...engine.turn import Turn
from ...skills import HARMFUL
from .attack_value import PRIZE, SURE, AttackValue, scaled
from .condition_index import capped_health
from .weights import Weights

THREAT_UNIT = PRIZE // 250  # threats are single bytes, counted in this much
MOST_GAIN = 2 * PRIZE // SURE  # in `THREAT_UNIT`, of a hold or a push


class BestAttacks:
    """This has each figure's best attack on each other, in up to three bands of range. It is halved, as if wounded."""

    def __init__(self, attack_value: AttackValue) -> None:
        tables = attack_value.tables
        attackers, targets = every_pair(tables)
        me = usual_stats(tables, attackers)
        health = capped_health(tables.health.take(targets))
        free, held = (usual_stats(tables, targets, health == 1, grappled) for grappled in (False, True))
        skills = tables.skills_with(*HARMFUL)
        values = np.array([attack_value.between(me, skill, free, health) for skill in skills])
        eased = np.array([attack_value.between(me, skill, held, health) for skill in skills])
        often = attack_value.attacks_a_turn[skills, :, None]
        values = np.rint(values * often).astype(np.int64)
        eased = np.rint(eased * often).astype(np.int64)
        run = tables.skills.after_move * tables.movement.astype(np.int16)
        ranges = np.minimum(tables.skills.range + run, np.iinfo(np.int8).max).astype(np.int8)[skills]

        worth = np.where(ranges > 0, (values * tables.present.take(targets)).sum(axis=2), -1)
        favourite = np.take_along_axis(ranges, worth.argmax(axis=0)[None], 0)[0]
        self.longest = longest = ranges.max(axis=0)
        # The bands that reach beyond a figure's own area: -1 where it has none.
        bands = [np.where(longest > 0, favourite, -1), np.where(longest > np.maximum(favourite, 0), longest, -1)]
        self.ranges = [band.astype(np.int8) for band in bands if band.max() > 0]
        ranged = [(values * (ranges >= band)[..., None]).max(axis=0) for band in self.ranges]
        hold_adds = eased.max(axis=0) - values.max(axis=0)
        turned_round = hold_adds.reshape(tables.variants, tables.rows, tables.rows).transpose(0, 2, 1)
        # By (enemy, figure), so that one look-up fetches all: what a hold on it adds, then its attack in each band.
        parts = enumerate([turned_round, values.max(axis=0), *ranged])
        self.packed = reduce(np.bitwise_or, (_bytes(part) << 8 * place for place, part in parts))


def _bytes(values: Array) -> Array:
    return np.rint(values / (2 * THREAT_UNIT)).clip(0, 127).astype(np.uint32).ravel()


def damage_factor(health: Array) -> Array:
    """Return 2 when whole, 1 when wounded and 0 when down, since a wound about halves a figure's damage."""
    return (ones(health > 0) + ones(health > 1)).view(np.uint8)


class Threats:
    """Threats are what its enemies could do to the team whose turn it is. Arrays are (enemies, battles)."""

    def __init__(self, turn: Turn, best_attacks: BestAttacks) -> None:
        # The turn keeps this, so keeping the turn would leave the arrays of both for the garbage collector.
        self.state, self.best_attacks, self._enemies = turn.state, best_attacks, turn.enemies
        self.rows = range(turn.team.start, turn.team.stop)
        self._ranges = [self.state.stat(band, turn.enemies) for band in best_attacks.ranges]
        self._first_pairs = self.state.figure_id[turn.enemies] * self.state.tables.rows
        self._bytes: dict[int, list[Array]] = {}

    def threat(self, row: int, dx: Array, dy: Array, aloft: Mask) -> Array:
        """Return what each enemy, if wounded, could do to the figure in that row at that offset from it."""
        return self.threat_at(row, self._shot(dx, dy, aloft), aloft)

    def threat_at(self, row: int, gap: Array, aloft: Mask) -> Array:
        _, near, *ranged = self._bytes_for(row)
        touching = gap == 0
        if aloft.any():
            touching &= self.state.flying[self._enemies] >= aloft
        worst = _kept(touching, near)
        for areas, value in zip(self._ranges, ranged, strict=True):
            np.maximum(worst, _kept(gap <= areas, value), out=worst)
        return worst

    def exposure(self, row: int, gap: Array) -> Array:
        """Return the threat to a teammate where it stands."""
        threat = self.threat_at(row, gap, self.state.flying[row])
        threat *= (self.state.health[row] > 0).view(np.uint8)
        return threat

    def worst_from(self, x: Array, y: Array) -> Array:
        """Return the most that each enemy could do to anyone if it stood there."""
        state = self.state
        gaps = (state.tables.ground.distance(x - state.x[row], y - state.y[row]) for row in self.rows)
        return reduce(np.maximum, map(self.exposure, self.rows, gaps))

    def _gap(self, row: int) -> Array:
        state, enemies = self.state, self._enemies
        return self._shot(state.x[enemies] - state.x[row], state.y[enemies] - state.y[row], state.flying[row])

    def _shot(self, dx: Array, dy: Array, aloft: Mask) -> Array:
        """Return the line of fire between each enemy and a figure from which it is at that offset."""
        state, enemies, ground = self.state, self._enemies, self.state.tables.ground
        gap = ground.distance(dx, dy)
        if not ground.obstructed:
            return gap
        return ground.shot(state.x[enemies], state.y[enemies], -dx, -dy, gap, state.flying[enemies] | aloft)

    def _bytes_for(self, row: int) -> list[Array]:
        if row not in self._bytes:
            packed = self.best_attacks.packed.take(self._first_pairs + self.state.matchup_row[row], mode="wrap")
            self._bytes[row] = [packed.astype(np.uint8)]
            for _ in range(1 + len(self._ranges)):
                packed >>= 8
                self._bytes[row].append(packed.astype(np.uint8))
        return self._bytes[row]


def _kept(where: Mask, values: Array) -> Array:
    """Do `only_if` in the mask's own memory, since these are the tactician's biggest arrays."""
    kept = where.view(np.uint8)
    kept *= values
    return kept


class ThreatView(NamedTuple):
    """One figure sees these threats. Arrays are (enemies, battles)."""

    threats: Threats
    threat_to_team: Array  # the most that it could already do to one of the figure's teammates or allies
    hold_gain: Array  # in `THREAT_UNIT`: what a hold on it would add to a turn of the team's attacks

    def narrowed_to(self, battles: Array, turn: Turn) -> "ThreatView":
        threat_to_team, hold_gain = (each.take(battles, axis=-1, mode="wrap") for each in self[1:])
        return ThreatView(Threats(turn, self.threats.best_attacks), threat_to_team, hold_gain)


class TeamThreats(Threats):
    """A team works these out as its turn begins, and keeps them up to date through it."""

    def __init__(self, turn: Turn, best_attacks: BestAttacks, weights: Weights) -> None:
        super().__init__(turn, best_attacks)
        state, gaps = self.state, [self._gap(row) for row in self.rows]
        # The most that each enemy could do to those yet to act, and to those who have: one pass a turn for each.
        self._gone, self._next = np.zeros(gaps[0].shape, np.uint8), self.rows.start
        exposures = map(self.exposure, self.rows[:0:-1], gaps[:0:-1])
        self._waiting = list(accumulate(exposures, np.maximum, initial=self._gone))[::-1]
        for row in np.arange(state.tables.rows)[turn.enemies].tolist() if state.tables.allied else ():
            self._gone = np.maximum(self._gone, only_if(turn.friendly[row], self.exposure(row, self._gap(row))))

        added = sum(map(self._hold_adds, self.rows, gaps), np.zeros(1, np.int16))
        self._hold_gain = at_most(scaled(added, weights.holding), MOST_GAIN)

    def view(self, row: int) -> ThreatView:
        """Return that row's view, once those before it have acted."""
        for gone in range(self._next, row):
            self._gone = np.maximum(self._gone, self.exposure(gone, self._gap(gone)))
        self._next = row
        return ThreatView(self, np.maximum(self._gone, self._waiting[row - self.rows.start]), self._hold_gain)

    def _hold_adds(self, row: int, gap: Array) -> Array:
        state, best_attacks = self.state, self.best_attacks
        share = _kept(gap <= state.stat(best_attacks.longest, row), self._bytes_for(row)[0])
        share *= damage_factor(state.health[row])
        return share
