"""The engine knows figures and deeds by number, and `Names` gives their names."""

from collections import Counter
from collections.abc import Sequence

from simcore.contract import AnyGame, AnyMatchup
from simcore.warmarvel.engine.fielded_figure import Basic
from simcore.warmarvel.model.figures import members
from simcore.warmarvel.skills import Skill


class Names:
    def __init__(self, game: AnyGame, matchup: AnyMatchup) -> None:
        places = [(team, place) for team in matchup.teams for place in range(len(team.figures))]
        self.teams: list[str] = [team.name for side in matchup.teams for team in members(side) for _ in team.figures]
        self.figures: list[str] = [team.figures[place].name for team, place in places]
        self._deeds = [game.deeds(team, place) for team, place in places]
        self._skills: list[Sequence[Skill]] = [team.figures[place].skills for team, place in places]
        self._namesakes = Counter(self.figures)

    def deed(self, figure: int, number: int) -> str:
        return self._deeds[figure][number].name

    def skill(self, figure: int, deed: int) -> Skill:
        return self._skills[figure][deed - len(Basic)]

    def distinct(self, figure: int) -> str:
        """Return a figure's name, with its team's if another figure has the same."""
        name = self.figures[figure]
        return f"{name} ({self.teams[figure]})" if self._namesakes[name] > 1 else name
