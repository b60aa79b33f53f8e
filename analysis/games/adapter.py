"""A `GameAdapter` is all that the analysis knows of a game. No other shared module names a game or its keys."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple, Protocol

from simcore.contract import AnyGame, AnyMatchup, Figure, Team
from simcore.events import Event

from ..inputs.errors import InputError
from ..inputs.settings import read_settings, settable
from ..inputs.sheets.headings import Layout
from ..views.document import Cards, Section
from .roster_forms import FigureForm, RosterForm
from .scenario_form import ScenarioForm

if TYPE_CHECKING:
    from .frame_builder import FrameBuilder


class EditableStat(NamedTuple):
    """Edits may move this number or pool of a figure."""

    name: str
    notches: int = 1  # in the largest single edit, such as the three pips of a die
    helps: bool = True  # more of it is reliably better


class Probe(NamedTuple):
    """A probe is a changed figure, whose worth `sensitivity` measures."""

    change: str
    kind: str  # "stat" for a change that any figure can take, or else what was changed, such as "skill"
    figure: Any


class Editor(Protocol):
    """An editor makes small changes to figures. Every figure and team returned shares the original's dice."""

    @property
    def stats(self) -> Sequence[EditableStat]: ...

    def shifted(self, figure: Any, stat: str, notches: int) -> Figure | None:
        """Return the figure with the stat moved, or None if it cannot go that far."""

    def shown(self, figure: Any, stat: str) -> str:
        """Return a stat as a player would say it."""

    def written(self, figure: Any, stat: str, entry: Mapping[str, Any]) -> dict[str, Any]:
        """Return the keys that give this figure's value of the stat to an entry that is written out in full."""

    def probes(self, figure: Any) -> Iterator[Probe]: ...

    def unique(self, figure: Any) -> bool:
        """Say whether a team may have only one of the figure."""

    def printed_points(self, figure: Any) -> int | None: ...

    def regrouped(self, team: Any, figures: Sequence[Any], leader: int | None) -> Team:
        """Return the team with these figures, led by the one in that place."""


class Description(NamedTuple):
    """A description gives the same facts to programs and to people."""

    data: dict[str, Any]  # the keys of --json
    rows: list[dict[str, Any]]  # a tidy table, for DataFrames and --csv
    sections: list[Section]


class Advice(NamedTuple):
    """`check` tells the designer this about one figure."""

    team: str
    figure: str
    kind: str
    text: str


class Starter(NamedTuple):
    """`new` copies this file, and suggests this command with the copy's name in place of {}."""

    file: Path
    usage: str


class LeadershipVariants(Protocol):
    """This gives a team other leadership skills and leaders. Each variant shares the dice of the team given."""

    def without(self, team: Any) -> Any:
        """Return the team with no leadership skill. It needs no leader to be named."""

    def skills(self, team: Any) -> Mapping[str, Any]:
        """Return the team under each skill that it could be given, by the skill's name."""

    def leaders(self, team: Any) -> Mapping[str, Any]:
        """Return the team under each of its figures that could lead, by the figure's name."""

    def skill_of(self, team: Any) -> str:
        """Return the name of the skill that one of the teams from `leaders` has."""

    def is_printed(self, team: Any, skill: str) -> bool:
        """Say whether the team could have this skill with no change to its roster."""

    def why_idle(self, skill: str, team: int, matchup: AnyMatchup) -> str:
        """Say why a skill, which that team of the matchup has, changed nothing in any battle."""


class UnsupportedError(InputError):
    """The game's adapter lacks the part that a command needs."""


class GameAdapter(ABC):
    """A game subclasses this. The first group of members is required, and every other has a default.

    The required ones give it `check`, `match`, `tournament`, `compare`, `robustness` and `run`, with counts,
    catalogues in TOML, picks, `--edit` and `--set`. These optional ones unlock more. Without one, whatever needs it
    raises `UnsupportedError`:

    - `editor`: `sensitivity`, `balance`, `costs` and `draft`.
    - `leadership`: `leaders`.
    - `ready`: `--leader`. A roster's own `leader` needs that field in `roster_form`, and `leader_of`.
    - `ally`, with `has_alliances`: allies, as in `a+b`.
    - `scenario_form`: `--scenario`.
    - `attack_odds` and `roster_odds`: the two forms of `odds`.
    - `narrate`: `replay`, which `frame_builder` also draws.

    It has no sheets without `sheet_layout`, and nothing for `new` without `starters`. The rest refine results.
    """

    title: ClassVar[str]
    game: AnyGame
    settings: ClassVar[type]  # a frozen dataclass, whose fields may be declared with `simcore.settings.setting`
    figure_form: ClassVar[type[FigureForm]]  # the keys of a figure in a roster

    @abstractmethod
    def make_team(self, name: str, figures: Sequence[Any], leader: int | None) -> Team:
        """Return the team of these figures, which `figure_form` made, and give them and it the keys of their dice."""

    @abstractmethod
    def describe(self, team: Any, /) -> Description:
        """Describe the team as it was understood. Its `data` is a roster that gives the same team."""

    # Files

    roster_form: ClassVar[type[RosterForm]] = RosterForm
    figure_from_json: Callable[[Mapping[str, Any]], Mapping[str, Any]] | None = None  # for catalogues in JSON
    setting_readers: ClassVar[Mapping[str, Callable[..., object]]] = {}  # each is given the text, and any limits
    sheet_layout: ClassVar[Layout | None] = None
    starters: ClassVar[Mapping[str, Starter]] = {}  # by the kind of file

    def read_settings(self, changes: Mapping[str, Any]) -> Any:
        """Return the default settings with these changes, which are text or Python values."""
        return read_settings(self.settings, changes, self.setting_readers)

    @property
    def scenario_form(self) -> type[ScenarioForm]:
        """This form reads the keys of a scenario."""
        raise self._lacks("scenarios")

    def scenario_keys(self) -> list[str]:
        """Return every key that its scenarios may have."""
        with suppress(UnsupportedError):
            return [*self.scenario_form.model_fields, *settable(self.settings)]
        return []

    # Leaders and allies

    has_alliances: ClassVar[bool] = False

    @property
    def leadership(self) -> LeadershipVariants:
        """The `leaders` command plays these variants."""
        raise self._lacks("leadership skills")

    def ready(self, team: Any, leader: str | None) -> Any:
        """Return the team as it takes the field, under that leader if one is named."""
        if leader is not None:
            raise self._lacks("leaders")
        return team

    def leader_of(self, team: Any) -> int | None:
        """Return the place in the team of the figure that leads it."""
        return None

    def can_lead(self, figure: Any) -> bool:
        """Say whether the figure has a leadership skill. A team's only such figure leads unless another is named."""
        return False

    def as_follower(self, figure: Any) -> Any:
        """Return the figure without whatever counts only when it leads."""
        return figure

    def ally(self, teams: Sequence[Any]) -> Team:
        """Return one side of a matchup, made of these teams."""
        raise self._lacks("alliances", "Name each roster on its own, or put their figures in one.")

    def allies_start_apart(self, settings: Any) -> bool:
        """Say whether each allied team has its own place to start, so that like figures in two are not twins."""
        return False

    # Variants of a matchup

    @property
    def editor(self) -> Editor:
        """`sensitivity`, `balance`, `costs` and `draft` change figures with this."""
        raise self._lacks("way to edit its figures", "Its adapter needs an editor.")

    def terms(self, matchup: AnyMatchup) -> list[str]:
        """Say, for a heading, what the game works out from these teams and then plays by, such as a build total."""
        return []

    def on_equal_terms(self, matchups: Sequence[AnyMatchup], baseline: AnyMatchup | None = None) -> list[AnyMatchup]:
        """Put the matchups under the same terms, the baseline's if there is one, so that only their teams differ."""
        return list(matchups)

    def resized(self, settings: Any, scale: float) -> dict[str, Any]:
        """Return the settings to change for a table that many times as long each way, the table's own first."""
        return {}

    def why_idle(self, setting: str, matchup: AnyMatchup) -> str | None:
        """Say why no value of the setting can change a battle of these rosters, or return None if one might."""
        return None

    # Showing

    row_labels: ClassVar[Collection[str]] = ("team", "name")  # the keys that say which row of `describe` is which
    has_captives: ClassVar[bool] = False  # if so, its battles emit `captured` events

    def attacks(self, figure: Any) -> Collection[str]:
        """Return the names of the figure's deeds that are attacks, whose hit rate `compare` gives."""
        return ()

    def advise(self, matchup: AnyMatchup) -> Iterable[Advice]:
        """Yield what is out of reach or can never matter. The matchup may have one side, and no leaders."""
        return ()

    def unsimulated(self, side: Any) -> list[dict[str, str]]:
        """Return the team, figure and power of each power on this side that is named and not played."""
        return []

    def stat_cards(self, team: Any, /) -> Cards | None:
        """Return the cards that `check` lays out for printing."""
        return None

    def attack_odds(self, attack: Mapping[str, Any], settings: Any, /) -> Description:
        """Give the exact odds of one attack, from the numbers that this game's attacks have.

        `attack` holds every `--name value` that was given, unchecked. Read it with a subclass of `AttackForm`.
        """
        raise self._lacks("exact odds of an attack", "Its adapter needs attack_odds.")

    def roster_odds(self, matchup: AnyMatchup) -> Description:
        """Give the exact odds of every figure's best attack on every enemy."""
        raise self._lacks("exact odds between rosters", "Its adapter needs roster_odds.")

    def narrate(self, matchup: AnyMatchup, events: Sequence[Event]) -> Description:
        """Tell a battle roll by roll. A subclass of `Narrator` does most of this.

        Each event is a dict of its `kind` and its columns. The `data` returned has `events`, each with its `text`, and
        the `sections` have the `Lines` to print.
        """
        raise self._lacks("replays", "Its adapter needs narrate.")

    def frame_builder(self, matchup: AnyMatchup) -> "FrameBuilder | None":
        """Return what draws a replay. Without one, a replay is only told."""
        return None

    def _lacks(self, what: str, fix: str = "") -> UnsupportedError:
        return UnsupportedError(f"{self.title} has no {what}. {fix}".rstrip())
