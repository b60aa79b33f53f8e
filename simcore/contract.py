"""What a game fulfils so that the one battle loop can play it and the analysis can ask about it."""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, Generic, NamedTuple, Protocol, TypeVar

from .arrays import Array
from .block import BattleIds, BlockState
from .events import Listener
from .records import Records
from .scripts import Vocabulary


class RulesError(ValueError):
    """A matchup that the rules cannot play. The message gives the remedy."""


class ArenaFullError(RulesError):
    """These matchups pass a limit when packed together. The loop then plays them in several arenas."""


class Figure(Protocol):
    """A figure is a frozen dataclass."""

    @property
    def name(self) -> str: ...

    @property
    def profile(self) -> str:
        """The profile has all that is printed but the name. Figures with one profile are twins."""

    @property
    def key(self) -> int:
        """The key seeds its dice. It comes from the profile, differs between twins, and is kept by a variant."""

    @property
    def entrance(self) -> Hashable:
        """The entrance says where and when a scenario brings it in. It is None in a game without scenarios."""


class Team(Protocol):
    """A team is a frozen dataclass, with one entry for every figure on the table."""

    @property
    def name(self) -> str: ...

    @property
    def game(self) -> str: ...

    @property
    def figures(self) -> Sequence[Figure]: ...

    @property
    def key(self) -> int:
        """The key seeds its dice, and comes from its figures' keys in any order."""


def teams_of(side: Any) -> tuple[Any, ...]:
    """The teams of an alliance, or a team on its own."""
    return tuple(getattr(side, "members", [side]))


TeamT = TypeVar("TeamT", bound=Team)
SettingsT = TypeVar("SettingsT")
StateT = TypeVar("StateT", bound=BlockState)
StepT = TypeVar("StepT")
ActionT = TypeVar("ActionT")


@dataclass(frozen=True)
class Matchup(Generic[TeamT, SettingsT]):
    """Who fights, under which settings, and how each team plays.

    Matchups on the same `stream` share their dice, as far as their figures' keys agree; others share nothing.
    """

    teams: tuple[TeamT, ...]
    settings: SettingsT
    tactics: tuple[str, ...]  # each a built-in's name, a `Script` or a `Coded`
    stream: int = field(default=0, kw_only=True)
    first: int | None = field(default=None, kw_only=True)  # a team made to go first, whatever is rolled


class Deed(NamedTuple):
    """Something whose uses are counted for a figure. A printed one that is never used is worth telling the designer."""

    name: str
    printed: bool


class Arena(Protocol[StateT, StepT, ActionT]):
    """Variants with the same settings and number of teams, packed so that one block can play them all."""

    @property
    def width(self) -> int:
        """How many battles to keep in play at once."""

    def start_battles(self, battle_ids: BattleIds, listener: Listener) -> StateT:
        """Set up these battles."""

    def steps(self, state: StateT, listener: Listener) -> Iterator[StepT]:
        """Who acts next, until every team has had a turn.

        The loop swaps finished battles for new ones between calls, so a block's battles are in different rounds.
        """

    def choose(self, state: StateT, step: StepT) -> ActionT:
        """Ask the tactics. They change nothing."""

    def apply(self, state: StateT, step: StepT, action: ActionT, listener: Listener) -> None:
        """Carry the action out by the rules, and clear `state.live` where the battle ends."""

    def records(self, state: StateT, over: Array, listener: Listener) -> Records:
        """How the battles in those columns ended."""


class Game(Protocol[TeamT, SettingsT]):
    """A stateless, picklable description of a game."""

    @property
    def name(self) -> str: ...

    @property
    def tactics(self) -> Sequence[str]:
        """The built-in tactics, the default first."""

    @property
    def vocabulary(self) -> Vocabulary:
        """The words of its scripts."""

    def check(self, matchup: Matchup[TeamT, SettingsT]) -> None:
        """Raise `RulesError` if the matchup cannot be played."""

    def deeds(self, team: TeamT, figure: int) -> Sequence[Deed]:
        """What the `deed` numbers in this figure's `use` events stand for."""

    def effort(self, matchup: Matchup[TeamT, SettingsT]) -> float:
        """Roughly how many microseconds a battle takes. It only decides how work is shared out."""

    def arena(self, matchups: Sequence[Matchup[TeamT, SettingsT]]) -> Arena[Any, Any, Any]:
        """Pack matchups that have passed `check`, or raise `ArenaFullError` if they do not fit in one arena."""


AnyGame = Game[Any, Any]
AnyMatchup = Matchup[Any, Any]
