"""This adapter gives the analysis all that it knows of WarMarvel."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar

from simcore.contract import AnyMatchup
from simcore.events import Event
from simcore.warmarvel.game import WarMarvel
from simcore.warmarvel.model.figures import Alliance, Figure, Team
from simcore.warmarvel.model.settings import Settings
from simcore.warmarvel.skills import Effect, Kind

from ...inputs.errors import InputError
from ...inputs.values import comma_list, one_of, quoted
from ..adapter import Description, GameAdapter, Starter
from .parse import notation
from .parse.roster import WarMarvelFigureForm, WarMarvelRosterForm
from .parse.scenario import WarMarvelScenarioForm
from .parse.sheets import LAYOUT
from .show import odds, roster, stat_cards, warnings
from .show.replay_text import WarMarvelNarrator
from .variants import WarMarvelEditor, WarMarvelLeadership, resized, why_idle

if TYPE_CHECKING:
    from ..frame_builder import FrameBuilder

_STARTERS = Path(__file__).with_name("starters")


class WarMarvelAdapter(GameAdapter):
    title = "WarMarvel"
    game = WarMarvel()
    settings = Settings
    figure_form = WarMarvelFigureForm
    roster_form = WarMarvelRosterForm
    scenario_form = WarMarvelScenarioForm
    sheet_layout = LAYOUT
    setting_readers: ClassVar[Mapping[str, Callable[..., object]]] = {"board": notation.board}
    starters: ClassVar[Mapping[str, Starter]] = {
        "roster": Starter(_STARTERS / "my-team.toml", "match {} harbor-watch"),
        "sheet": Starter(_STARTERS / "my-teams.csv", "match {}"),
        "scenario": Starter(_STARTERS / "my-scenario.toml", "match harbor-watch cinder-syndicate --scenario {}"),
        "tactic": Starter(
            _STARTERS / "my-tactic.toml", "match harbor-watch cinder-syndicate --tactic {} --tactic tactician"
        ),
        "study": Starter(_STARTERS / "my-study.toml", "run {} --out results"),
    }
    has_alliances = True
    leadership = WarMarvelLeadership()
    editor = WarMarvelEditor()

    make_team = staticmethod(Team.of)
    resized = staticmethod(resized)
    why_idle = staticmethod(why_idle)
    describe = staticmethod(roster.describe)
    unsimulated = staticmethod(roster.unsimulated)
    advise = staticmethod(warnings.advise)
    stat_cards = staticmethod(stat_cards.stat_cards)
    attack_odds = staticmethod(odds.attack_odds)

    def ready(self, team: Team, leader: str | None) -> Team:
        if leader is not None:
            places = {figure.name: place for place, figure in enumerate(team.figures)}
            return replace(team, leader=one_of(leader, places, "leader"))
        if team.leader is None and (could_lead := [figure for figure in team.figures if figure.leadership]):
            choices = comma_list(f"{figure.name} ({figure.leadership})" for figure in could_lead)
            fix = f'Name one, as in --leader "{could_lead[0].name}".'
            raise InputError(f"{quoted(team.name)} names no leader, and several figures could lead: {choices}. {fix}")
        return team

    def leader_of(self, team: Team) -> int | None:
        return team.leader

    def can_lead(self, figure: Figure) -> bool:
        return figure.leadership is not None

    def as_follower(self, figure: Figure) -> Figure:
        return replace(figure, leadership=None) if figure.leadership else figure

    def ally(self, teams: Sequence[Team]) -> Alliance:
        return Alliance(tuple(teams))

    def allies_start_apart(self, settings: Settings) -> bool:
        return bool(settings.scenario.zones)

    def roster_odds(self, matchup: AnyMatchup) -> Description:
        return odds.roster_odds(self.game, matchup)

    def attacks(self, figure: Figure) -> Collection[str]:
        printed = [skill for skill in figure.skills if skill.rule.effect not in (None, Effect.HEAL)]
        return {Kind.BRAWL, Kind.CHARGE, Kind.GRAPPLE, *map(str, printed)}

    def narrate(self, matchup: AnyMatchup, events: Sequence[Event]) -> Description:
        return WarMarvelNarrator(self.game, matchup).narrate(events)

    def frame_builder(self, matchup: AnyMatchup) -> "FrameBuilder":
        from .show.replay_frames import WarMarvelFrames  # slow to import, and only a replay needs it

        return WarMarvelFrames(matchup)


ADAPTER = WarMarvelAdapter()
