"""This adapter gives the analysis all that it knows of War Games."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar

from simcore.contract import AnyMatchup
from simcore.events import Event
from simcore.wargames.engine.tables import PLAIN_DEEDS, actions_a_turn, build_total
from simcore.wargames.game import WarGames
from simcore.wargames.model.figures import Army, Figure
from simcore.wargames.model.settings import Settings

from ...inputs.errors import InputError
from ...views.formatting import counted
from ..adapter import Description, GameAdapter, Starter
from .parse import notation
from .parse.catalogue import figure_from_json
from .parse.roster import WarGamesFigureForm, WarGamesRosterForm
from .parse.scenario import WarGamesScenarioForm
from .parse.sheets import LAYOUT
from .show import odds, roster, stat_cards
from .show.replay_text import WarGamesNarrator
from .variants import WarGamesEditor, WarGamesLeadership, resized, why_idle

if TYPE_CHECKING:
    from ..frame_builder import FrameBuilder

_STARTERS = Path(__file__).with_name("starters")


class WarGamesAdapter(GameAdapter):
    title = "War Games"
    game = WarGames()
    settings = Settings
    figure_form = WarGamesFigureForm
    roster_form = WarGamesRosterForm
    scenario_form = WarGamesScenarioForm
    sheet_layout = LAYOUT
    setting_readers: ClassVar[Mapping[str, Callable[..., object]]] = {
        "base": notation.measure,
        "table": notation.table,
        "build": notation.auto_or_whole,
        "actions": notation.auto_or_whole,
        "terrain": notation.terrain,
    }
    starters: ClassVar[Mapping[str, Starter]] = {
        "roster": Starter(_STARTERS / "my-army.toml", "match {} fenwood-clans --battles 1000"),
        "sheet": Starter(_STARTERS / "my-armies.csv", "match {} --battles 1000"),
        "scenario": Starter(
            _STARTERS / "my-scenario.toml", "match lantern-legion hollow-court --scenario {} --battles 1000"
        ),
        "tactic": Starter(
            _STARTERS / "my-tactic.toml",
            "match lantern-legion hollow-court --tactic {} --tactic tactician --battles 1000",
        ),
        "study": Starter(_STARTERS / "my-study.toml", "run {} --out results"),
    }
    row_labels = ("team", "name", "click")
    has_captives = True
    leadership = WarGamesLeadership()
    editor = WarGamesEditor()

    figure_from_json = staticmethod(figure_from_json)
    resized = staticmethod(resized)
    why_idle = staticmethod(why_idle)
    describe = staticmethod(roster.describe)
    stat_cards = staticmethod(stat_cards.stat_cards)
    attack_odds = staticmethod(odds.attack_odds)
    roster_odds = staticmethod(odds.roster_odds)

    def make_team(self, name: str, figures: Sequence[Figure], leader: int | None) -> Army:
        return Army.of(name, figures)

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

    def attacks(self, figure: Figure) -> Collection[str]:
        special = [each.name for each in figure.abilities if each.action in ("close", "ranged") and not each.heals]
        return {*PLAIN_DEEDS, *special} - {"Brainwash"}

    def narrate(self, matchup: AnyMatchup, events: Sequence[Event]) -> Description:
        return WarGamesNarrator(self.game, matchup).narrate(events)

    def frame_builder(self, matchup: AnyMatchup) -> "FrameBuilder":
        from .show.replay_frames import WarGamesFrames  # slow to import, and only a replay needs it

        return WarGamesFrames(matchup)


ADAPTER = WarGamesAdapter()
