"""What every tactic provides."""

from abc import ABC, abstractmethod

from ..action import Action
from ..cast import Cast
from ..figures import Team
from ..order import standard_order
from ..settings import Settings
from ..situation import Situation


class Tactic(ABC):
    effort = 0.035  # microseconds an action, roughly
    watches_lulls = False  # whether it needs `State.lull`

    def __init__(self, cast: Cast) -> None:
        self.cast = cast

    @staticmethod
    def order(team: Team, settings: Settings) -> list[int]:
        """The numbers of the team's figures, the first to act first."""
        return standard_order(team, settings)

    @abstractmethod
    def choose(self, now: Situation) -> Action:
        """A legal action for every battle in which the figure acts."""
