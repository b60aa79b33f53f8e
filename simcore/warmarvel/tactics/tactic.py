"""Every tactic subclasses `Tactic`. The helpers here make the choices that several tactics share."""

from abc import ABC, abstractmethod

import numpy as np

from ...arrays import Array, Mask, either, pick
from ..action import ZERO, Action
from ..engine.fielded_figure import standard_order
from ..engine.selection import Selection
from ..engine.tables import FigureTables
from ..engine.viewpoint import Others
from ..model.figures import Team
from ..model.settings import Settings
from ..rules.legality import Situation


class Tactic(ABC):
    effort = 0.035  # microseconds an action, roughly
    watches_lulls = False  # whether it needs `State.lull`

    def __init__(self, tables: FigureTables) -> None:
        self.tables = tables

    @staticmethod
    def order(team: Team, settings: Settings) -> list[int]:
        """Return the numbers of the team's figures, the first to act first."""
        return standard_order(team, settings)

    @abstractmethod
    def choose(self, now: Situation) -> Action:
        """Return a legal action for every battle in which the figure acts."""

    def choose_once(self, now: Situation) -> Action:
        """A built-in tactic chooses once a step, however many scripts fall back on it."""
        return now.cached(self, lambda: self.choose(now))


def tie_break(enemies: Others) -> Array:
    """Return a key that is lowest for the team that plays soonest, and then for the earliest in `simple`'s order."""
    tables = enemies.state.tables
    team = np.arange(len(enemies.numbers), dtype=np.int16)[:, None] // tables.most_team_rows
    return team * tables.most_team_rows + enemies.stat(tables.precedence)


def first_sneak(now: Situation, target: Mask) -> Array:
    """Choose Sneak if it is left to try on the target, and otherwise Teleport Attack if that is."""
    if now.tries_left is None:
        return ZERO
    tries = pick(target, now.tries_left)
    return tries & -tries  # the lowest bit


def strongest_joiners(now: Situation, attack: Action) -> tuple[Selection, Array]:
    """Return the teammates who may join an attack, in order of battle, and the strongest skill that each may bring."""
    members, able = now.possible_joiners(attack)
    skills = np.full(len(members), -1, np.int8)
    for skill, may_join in reversed(able.items()):
        skills = either(may_join, skill, skills)
    return members.where(skills >= 0), skills[skills >= 0]


def inward(now: Situation) -> tuple[Array, Array]:
    """Return the diagonal with the most room, for a push within one area."""
    board, grain = now.tables.settings.board, now.tables.ground.grain
    return either(now.x < board.width // 2 * grain, 1, -1), either(now.y < board.depth // 2 * grain, 1, -1)
