"""Ending an action somewhere else has a cost. Offsets may have a leading axis of alternatives."""

from functools import cached_property

import numpy as np

from ....arrays import Array, Mask, at_least, at_most, both, count, narrowest, only_if
from ...action import ZERO
from ...model.scenario import Hold
from ...rules.legality import Situation
from ...rules.victory import on_objective
from .attack_value import PRIZE, scaled
from .power_value import Aura
from .threats import THREAT_UNIT, ThreatView, damage_factor
from .weights import Weights

MOST_SAVED, MOST_COST = PRIZE, 4 * PRIZE  # from moving, so that a score fits in two bytes


def is_careful(now: Situation, weights: Weights) -> Mask:
    """Whoever steps into range is hit first, so careful players stall until one of them stops being careful.

    A side that wins by lasting never does, and a side that must stop it has no time to be.
    """
    teams, goals = len(now.tables.teams), now.tables.settings.scenario.survive
    careful: Mask = now.state.lull < weights.patience * teams
    if goals:
        time_to_spare = now.state.rounds_played < min(goal.rounds for goal in goals) - weights.hurry
        careful = careful & time_to_spare | plays_for_time(now)
    return careful


def plays_for_time(now: Situation) -> Mask:
    return np.isin(now.state.side[now.row], [goal.side for goal in now.tables.settings.scenario.survive])


class Objective:
    """An objective is an area to hold, as one figure sees it."""

    def __init__(self, now: Situation, hold: Hold, weights: Weights) -> None:
        self.now, self.hold, self.weights = now, hold, weights
        state, grain = now.state, now.tables.ground.grain
        self.dx, self.dy = grain * hold.area[0] - now.x, grain * hold.area[1] - now.y
        self.holders = on_objective(state, hold)
        self.inside: Mask = self.holders[now.row]
        self.intruders: Mask = self.holders[now.turn.enemies]

    @cached_property
    def worth(self) -> Array:
        """Being there is worth little if a friend already is, and more as a win for anyone draws near."""
        state, friendly = self.now.state, self.now.turn.friendly
        friends = count(both(self.holders, friendly)) - self.inside
        rounds_left = np.maximum(self.hold.rounds - state.streak, 1).astype(np.int32)
        worth = round(PRIZE * self.weights.objective) * 4 // (at_most(rounds_left, 3) + 1)
        return only_if(friends < 2, at_most(worth, PRIZE) >> 2 * at_most(friends, 2))

    def reached_by(self, dx: Array, dy: Array) -> Mask:
        there: Mask = self.now.tables.ground.distance(self.dx - dx, self.dy - dy) == 0
        return there

    def gain_at(self, dx: Array, dy: Array, aloft: Mask) -> Array:
        return only_if(both(self.reached_by(dx, dy), ~aloft), self.worth) - only_if(self.inside, self.worth)


class MoveCost:
    def __init__(self, now: Situation, view: ThreatView, weights: Weights, auras: list[Aura]) -> None:
        self._now, self._threats, self._weights, self.auras = now, view.threats, weights, auras
        self.careful = is_careful(now, weights)
        hold = now.tables.settings.scenario.hold
        self.objective = Objective(now, hold, weights) if hold else None
        self._caution = only_if(self.careful, np.array(round(THREAT_UNIT * weights.caution), np.int16))
        self._threat_to_team = view.threat_to_team
        self.damage_factor = damage_factor(now.enemies.health)
        self.here = view.threats.threat_at(now.row, now.enemies.shot, now.flying)
        self.busy = np.maximum(self._threat_to_team, self.here)  # the most that each enemy could do to anyone now
        self._invited_here = self._invited(self.busy.copy())

    def of_moving(self, dx: Array, dy: Array, aloft: Mask) -> Array:
        """Return how much more it would cost to end the action at that offset than here."""
        extra = self._threat_of_moving(dx, dy, aloft)
        if not (self.objective or self.auras):
            return extra
        extra = extra.astype(np.int32)
        if self.objective:
            extra -= self.objective.gain_at(dx, dy, aloft)
        if self.auras:
            shelter_lost = self._shelter_here - self._shelter_at(dx, dy)
            extra += only_if(self.careful, shelter_lost * round(16 * self._weights.sheltering) >> 4)
        return at_most(at_least(extra, -MOST_SAVED), MOST_COST).astype(np.int16)

    @cached_property
    def of_grounding(self) -> Array:
        """This area costs so much more on the ground than in the air."""
        return at_most(abs(self._threat_of_moving(ZERO, ZERO, ~self._now.flying)), 2 * PRIZE)

    @cached_property
    def of_landing(self) -> Array:
        return only_if(self._now.flying, scaled(self.of_grounding, self._weights.landing))

    @cached_property
    def fight_is_on(self) -> Mask:
        """Some enemy could already attack this figure or a friend."""
        threatened: Mask = np.maximum.reduce(self.busy * self.damage_factor, axis=0) > 0
        return threatened

    def _threat_of_moving(self, dx: Array, dy: Array, aloft: Mask) -> Array:
        now = self._now
        dx, dy = now.enemies.dx - dx[..., None, :], now.enemies.dy - dy[..., None, :]
        threat = self._threats.threat(now.row, dx, dy, aloft[..., None, :])
        extra = self._invited(np.maximum(threat, self._threat_to_team, out=threat)) - self._invited_here
        extra = at_most(at_least(extra, -MOST_SAVED // THREAT_UNIT), MOST_COST // THREAT_UNIT)
        cost: Array = extra.astype(np.int16, copy=False)
        cost *= self._caution
        return cost

    def _invited(self, busy: Array) -> Array:
        """Return the harm that enemies could do, beyond what they could do to a teammate. This overwrites `busy`."""
        invited = np.subtract(busy, self._threat_to_team, out=busy)
        invited *= self.damage_factor
        total: Array = np.add.reduce(invited, axis=-2, dtype=narrowest(255 * len(self.damage_factor)))
        return total

    @cached_property
    def _shelter_here(self) -> Array:
        return self._shelter_at(ZERO, ZERO)

    def _shelter_at(self, dx: Array, dy: Array) -> Array:
        return sum((aura.worth_at(dx, dy) for aura in self.auras), np.zeros(1, np.int32))
