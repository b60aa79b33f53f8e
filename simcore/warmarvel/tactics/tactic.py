"""What every tactic provides."""

from abc import ABC, abstractmethod

from ..action import Action
from ..engine.fielded_figure import standard_order
from ..engine.situation import Situation
from ..engine.tables import FigureTables
from ..model.figures import Team
from ..model.settings import Settings


class Tactic(ABC):
    effort = 0.035  # microseconds an action, roughly
    watches_lulls = False  # whether it needs `State.lull`

    def __init__(self, tables: FigureTables) -> None:
        self.tables = tables

    @staticmethod
    def order(team: Team, settings: Settings) -> list[int]:
        """The numbers of the team's figures, the first to act first."""
        return standard_order(team, settings)

    @abstractmethod
    def choose(self, now: Situation) -> Action:
        """A legal action for every battle in which the figure acts."""
