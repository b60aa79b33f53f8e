"""War Games' kit."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from simcore.contract import AnyMatchup
from simcore.wargames.engine.tables import actions_a_turn, build_total
from simcore.wargames.game import WarGames
from simcore.wargames.model.figures import Army
from simcore.wargames.model.settings import Settings

from ...inputs.errors import InputError
from ...inputs.settings import read_settings
from ...inputs.values import parse_int
from ...views.formatting import counted
from ..adapter import Description, GameAdapter
from .leadership import WarGamesLeadership
from .parse import notation
from .parse.roster import read_army
from .show import odds, replay_text
from .show import roster as description

_SETTINGS: dict[str, Callable[[object], object]] = {
    "base": partial(notation.measure, low=0.5, high=4),
    "table": notation.table,
    "build": partial(notation.auto_or_whole, low=100, high=10_000),
    "actions": partial(notation.auto_or_whole, low=1, high=100),
    "max_rounds": partial(parse_int, low=1, high=notation.MOST_ROUNDS),
    "terrain": notation.terrain,
}


class WarGamesAdapter:
    title = "War Games"
    game = WarGames()
    leadership = WarGamesLeadership()

    def read_team(self, roster: Mapping[str, Any], source: str, folder: Path) -> Army:
        return read_army(roster, source, folder)

    def read_settings(self, changes: Mapping[str, Any]) -> Settings:
        return read_settings(Settings, changes, _SETTINGS)

    def ready(self, team: Army, leader: str | None) -> Army:
        if leader is not None:
            raise InputError("leader: a War Games army has none. Command is an ability on a figure's dial.")
        return team

    def terms(self, matchup: AnyMatchup) -> list[str]:
        return [f"build total {build_total(matchup):,}, {counted(actions_a_turn(matchup), 'action')} a turn"]

    def on_equal_terms(self, matchups: Sequence[AnyMatchup], baseline: AnyMatchup | None = None) -> list[AnyMatchup]:
        """The build total has room for the dearest army, even where the actions are those of a cheaper baseline."""
        terms = {"build": max(map(build_total, matchups))} | ({"actions": actions_a_turn(baseline)} if baseline else {})
        return [replace(each, settings=replace(each.settings, **terms)) for each in matchups]

    def describe(self, team: Army) -> Description:
        return description.describe(team)

    def attack_odds(self, attack: Mapping[str, Any], settings: Settings) -> Description:
        return odds.attack_odds(attack, settings)

    def roster_odds(self, matchup: AnyMatchup) -> Description:
        return odds.roster_odds(matchup)

    def narrate(self, matchup: AnyMatchup, events: Sequence[Mapping[str, Any]]) -> Description:
        return replay_text.narrate(self.game, matchup, events)


ADAPTER: GameAdapter = WarGamesAdapter()
