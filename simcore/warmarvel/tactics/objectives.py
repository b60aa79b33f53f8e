"""How a scenario's other ways to win change what the tactician wants."""

from functools import cached_property

import numpy as np

from ...arrays import Array, Mask, at_most, both, count, only_if
from ..scenario import Hold
from ..situation import Situation
from ..victory import holding
from .appraisal import PRIZE
from .temper import Temper


def is_careful(now: Situation, temper: Temper) -> Mask:
    """Whoever steps into range is hit first, so careful players stall until one of them stops being careful.

    A side that wins by lasting never does, and a side that must stop it has no time to be.
    """
    teams, goals = len(now.cast.teams), now.cast.settings.scenario.survive
    careful: Mask = now.state.lull < temper.patience * teams
    if goals:
        time_to_spare = now.state.turns // teams < min(goal.rounds for goal in goals) - temper.hurry
        careful = careful & time_to_spare | plays_for_time(now)
    return careful


def plays_for_time(now: Situation) -> Mask:
    return np.isin(now.state.side[now.row], [goal.side for goal in now.cast.settings.scenario.survive])


class Objective:
    """An area to hold, as one figure sees it."""

    def __init__(self, now: Situation, hold: Hold, temper: Temper) -> None:
        self.now, self.hold, self.temper = now, hold, temper
        state, grain = now.state, now.cast.ground.grain
        self.dx, self.dy = (
            grain * centre - z[now.row] for z, centre in zip((state.x, state.y), hold.area, strict=True)
        )
        self.holders = holding(state, hold)
        self.inside = self.holders[now.row]

    @cached_property
    def worth(self) -> Array:
        """Of this figure's being there: little if a friend already is, and more as a win for anyone draws near."""
        state, friendly = self.now.state, self.now.turn.friendly
        friends = count(both(self.holders, friendly)) - self.inside
        rounds_left = np.maximum(self.hold.rounds - state.streak, 1).astype(np.int32)
        worth = round(PRIZE * self.temper.objective) * 4 // (at_most(rounds_left, 3) + 1)
        return only_if(friends < 2, at_most(worth, PRIZE) >> 2 * at_most(friends, 2))

    def reached_by(self, dx: Array, dy: Array) -> Mask:
        there: Mask = self.now.cast.ground.distance(self.dx - dx, self.dy - dy) == 0
        return there

    def gain_at(self, dx: Array, dy: Array, aloft: Mask) -> Array:
        gain: Array = only_if(both(self.reached_by(dx, dy), ~aloft), self.worth) - only_if(self.inside, self.worth)
        return gain

    @property
    def intruders(self) -> Mask:
        """Enemies who stand in the area."""
        inside: Mask = self.holders[self.now.turn.enemies]
        return inside
