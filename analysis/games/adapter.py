"""What the analysis needs from a game besides its engine. Each game has one kit, and only the kit knows the game."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple, Protocol, runtime_checkable

from simcore.contract import AnyGame, AnyMatchup

from ..views.document import Section


class Description(NamedTuple):
    """The same facts for programs and for people."""

    data: dict[str, Any]  # the keys of --json
    rows: list[dict[str, Any]]  # a tidy table, for DataFrames and --csv
    sections: list[Section]


class Advice(NamedTuple):
    team: str
    figure: str
    kind: str
    text: str


class LeadershipVariants(Protocol):
    """A game's leadership skills. The teams returned are variants of the one given, and share its dice."""

    def without(self, team: Any) -> Any:
        """The team with no leadership skill. It needs no leader to be named."""

    def skills(self, team: Any) -> Mapping[str, Any]:
        """The team under each skill that it could be given, by the skill's name."""

    def leaders(self, team: Any) -> Mapping[str, Any]:
        """The team under each of its figures that could lead, by the figure's name. Empty if nobody leads."""

    def why_idle(self, skill: str, team: int, matchup: AnyMatchup) -> str:
        """Why a skill, which that team of the matchup has, changed nothing in any battle."""


@runtime_checkable
class Allying(Protocol):
    """What the kit of a game with alliances also has."""

    def ally(self, teams: Sequence[Any]) -> Any:
        """One side of a matchup, made of these teams."""


@runtime_checkable
class Advising(Protocol):
    """What the kit of a game whose figures have powers of their own also has."""

    def advise(self, matchup: AnyMatchup) -> Iterable[Advice]:
        """What is out of reach or can never matter. The matchup may have one side, and no leaders."""

    def unsimulated(self, side: Any) -> list[dict[str, str]]:
        """The team, figure and power of each power on this side that is named and not played."""


class GameAdapter(Protocol):
    @property
    def game(self) -> AnyGame: ...

    @property
    def title(self) -> str: ...

    @property
    def leadership(self) -> LeadershipVariants: ...

    def read_team(self, roster: Mapping[str, Any], source: str, folder: Path) -> Any:
        """Validate a roster's data, raising `InputError` with all of its faults."""

    def read_settings(self, changes: Mapping[str, Any]) -> Any:
        """The defaults with these changes, given as text or as Python values."""

    def ready(self, team: Any, leader: str | None) -> Any:
        """The team as it takes the field, under that leader if one is named."""

    def terms(self, matchup: AnyMatchup) -> list[str]:
        """What the game works out from these teams and then plays by, such as a build total, in words for a heading."""

    def on_equal_terms(self, matchups: Sequence[AnyMatchup], baseline: AnyMatchup | None = None) -> list[AnyMatchup]:
        """The matchups under the same terms, the baseline's if there is one, so that only their teams differ."""

    def describe(self, team: Any) -> Description:
        """The roster as understood."""

    def attack_odds(self, attack: Mapping[str, Any], settings: Any) -> Description:
        """The exact odds of one attack, from the numbers that this game's attacks have."""

    def roster_odds(self, matchup: AnyMatchup) -> Description:
        """The exact odds of every figure's best attack on every enemy."""

    def narrate(self, matchup: AnyMatchup, events: Sequence[Mapping[str, Any]]) -> Description:
        """A battle's transcript, told roll by roll."""
