"""WarMarvel's kit."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from simcore.contract import AnyMatchup
from simcore.warmarvel.game import WarMarvel
from simcore.warmarvel.model.figures import Alliance, Side, Team
from simcore.warmarvel.model.settings import Settings

from ...inputs.settings import read_settings
from ..adapter import Advice, Description, GameAdapter
from .leadership import WarMarvelLeadership
from .parse import notation
from .parse.roster import read_team, ready
from .show import odds, replay_text, warnings
from .show import roster as description


class WarMarvelAdapter:
    title = "WarMarvel"
    game = WarMarvel()
    leadership = WarMarvelLeadership()

    def read_team(self, roster: Mapping[str, Any], source: str, folder: Path) -> Team:
        return read_team(roster, source, folder)

    def read_settings(self, changes: Mapping[str, Any]) -> Settings:
        return read_settings(Settings, changes, {"board": notation.board})

    def ready(self, team: Team, leader: str | None) -> Team:
        return ready(team, leader)

    def terms(self, matchup: AnyMatchup) -> list[str]:
        return []

    def on_equal_terms(self, matchups: Sequence[AnyMatchup], baseline: AnyMatchup | None = None) -> list[AnyMatchup]:
        return list(matchups)

    def ally(self, teams: Sequence[Team]) -> Alliance:
        return Alliance(tuple(teams))

    def describe(self, team: Side) -> Description:
        return description.describe(team)

    def advise(self, matchup: AnyMatchup) -> Iterable[Advice]:
        return warnings.advise(matchup)

    def unsimulated(self, side: Side) -> list[dict[str, str]]:
        return description.unsimulated(side)

    def attack_odds(self, attack: Mapping[str, Any], settings: Settings) -> Description:
        return odds.attack_odds(attack, settings)

    def roster_odds(self, matchup: AnyMatchup) -> Description:
        return odds.roster_odds(self.game, matchup)

    def narrate(self, matchup: AnyMatchup, events: Sequence[Mapping[str, Any]]) -> Description:
        return replay_text.narrate(self.game, matchup, events)


ADAPTER: GameAdapter = WarMarvelAdapter()
