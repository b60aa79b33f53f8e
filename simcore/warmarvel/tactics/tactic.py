"""Every tactic subclasses `Tactic`. The helpers here make the choices that several tactics share."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

import numpy as np

from ...arrays import Array, Mask, either, pick
from ...scripts import is_called
from ..action import ZERO, Action
from ..engine.fielded_figure import standard_order
from ..engine.selection import Selection
from ..engine.tables import FigureTables, WarMarvelMatchup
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


class FigureNames:
    """This knows each figure's name and tactic, which the rules themselves never need. Tables are by `figure_id`."""

    def __init__(self, tables: FigureTables, matchups: Sequence[WarMarvelMatchup]) -> None:
        names = [[*(figure.name for side in each.teams for figure in side.figures), ""] for each in matchups]
        self.names = [names[n // tables.rows][number] for n, number in enumerate(tables.number.tolist())]
        self._tactics = [matchups[n // tables.rows].tactics[side] for n, side in enumerate(tables.side.tolist())]
        self._called: dict[tuple[str, ...], Mask] = {}

    def playing(self, tactic: str) -> Mask:
        return np.array([each == tactic for each in self._tactics])

    def called(self, names: tuple[str, ...]) -> Mask:
        if names not in self._called:
            self._called[names] = np.array([is_called(name, names) for name in self.names])
        return self._called[names]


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
