"""A game supplies a `Game`, an `Arena`, a `Team`, a `Figure` and its settings. This module says what each must do.

They are protocols, so a game need not subclass them. `tests/toy_game/pebbles.py` is a whole game to copy.

A run calls `Game.check` and `Game.effort` on every matchup. Each worker then calls `Game.arena` on its share of them,
and `simcore.loop` plays that arena's battles. `simcore.events` lists the events that the arena must emit.

The settings are a frozen, hashable dataclass, whose fields have defaults (see `simcore.settings`). The only field that
shared code reads by name is `scenario`. It is None in a game without scenarios; otherwise its class, called with no
arguments, must give the plain game. A field such as `max_rounds` is the game's own affair, but the loop has no limit,
so the game must end every battle.
"""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import Field, dataclass, field
from typing import Any, ClassVar, Generic, NamedTuple, Protocol, TypeVar

from .arrays import Array
from .block import BattleIds, BlockState
from .events import Listener
from .records import Records
from .scripts import Vocabulary


class RulesError(ValueError):
    """The rules cannot play a matchup. The message gives the remedy."""


class ArenaFullError(RulesError):
    """Some matchups pass a limit when they are packed together. The loop then plays them in several arenas."""


class Figure(Protocol):
    """A figure is a frozen dataclass, which has each of these as a field or a property."""

    __dataclass_fields__: ClassVar[dict[str, Field[Any]]]

    @property
    def name(self) -> str: ...

    @property
    def profile(self) -> str:
        """The profile has all that is printed but the name. Figures with one profile are twins."""

    @property
    def key(self) -> int:
        """The key seeds the figure's dice. Make it from the profile with `distinct_keys`. An edited figure keeps it."""

    @property
    def entrance(self) -> Hashable:
        """The entrance says where and when a scenario brings it in. It is None in a game without scenarios."""


class Team(Protocol):
    """A team is a frozen, hashable dataclass. An alliance is a team that also lists its teams in `members`."""

    __dataclass_fields__: ClassVar[dict[str, Field[Any]]]

    @property
    def name(self) -> str: ...

    @property
    def game(self) -> str:
        """Give the `name` of the team's game."""

    @property
    def figures(self) -> Sequence[Figure]:
        """There is one entry for every figure on the table, copies included."""

    @property
    def key(self) -> int:
        """The key seeds the team's dice. Make it from the figures' keys, sorted so that their order does not matter."""


def teams_of(side: Any) -> tuple[Any, ...]:
    """Return the teams of an alliance, or a lone team in a tuple of one."""
    return tuple(getattr(side, "members", [side]))


TeamT = TypeVar("TeamT", bound=Team)
SettingsT = TypeVar("SettingsT")
StateT = TypeVar("StateT", bound=BlockState)
StepT = TypeVar("StepT")
ActionT = TypeVar("ActionT")


@dataclass(frozen=True)
class Matchup(Generic[TeamT, SettingsT]):
    """A matchup says who fights, under which settings, and how each team plays.

    Matchups on the same `stream` share their dice, as far as their figures' keys agree; others share nothing.
    """

    teams: tuple[TeamT, ...]
    settings: SettingsT
    tactics: tuple[str, ...]  # for each team: a built-in tactic's name, a `Script` or a `PythonTactic`
    stream: int = field(default=0, kw_only=True)
    first: int | None = field(default=None, kw_only=True)  # a team that must go first, whatever is rolled

    @property
    def figure_names(self) -> list[str]:
        """List the names in the order by which events number the figures."""
        return [figure.name for team in self.teams for figure in team.figures]


class Deed(NamedTuple):
    """A deed is a skill or an action whose uses are counted for each figure."""

    name: str
    printed: bool  # on this figure, and not open to all. Results point out a printed deed that is never used


class Arena(Protocol[StateT, StepT, ActionT]):
    """An arena plays a block of battles at once, from matchups with the same settings and number of teams.

    The loop calls `start_battles`, then `choose` and `apply` for each of the `steps`, over and over. Between calls of
    `steps` it may ask for the `records` of finished battles, and put newly started ones in their columns. So the
    battles of a block are in different rounds, and a step or an action may hold a different value for each.

    A battle must not depend on its column or on the other battles: draw all its dice from `state.battle_key`.
    """

    @property
    def width(self) -> int:
        """The loop keeps at most this many battles in play at once."""

    def start_battles(self, battle_ids: BattleIds, listener: Listener) -> StateT:
        """Return a new state with these battles set up. Its arrays differ between calls only in their last axis."""

    def steps(self, state: StateT, listener: Listener) -> Iterator[StepT]:
        """Yield who acts next, for a round or a few actions, and then stop. This may do upkeep and end battles."""

    def choose(self, state: StateT, step: StepT) -> ActionT:
        """Return the action that the tactics choose in each battle, and change nothing."""

    def apply(self, state: StateT, step: StepT, action: ActionT, listener: Listener) -> None:
        """Carry out the action by the rules, and clear `state.live` where a battle ends.

        A finished battle may stay in the block for many more steps, which must neither change it nor emit its events.
        """

    def records(self, state: StateT, over: Array, listener: Listener) -> Records:
        """Return how the battles in the columns `over` ended, in that order, and emit their `final` events."""


class Game(Protocol[TeamT, SettingsT]):
    """A game checks matchups and makes arenas. It is sent to workers, so it must pickle and keep no state."""

    @property
    def name(self) -> str: ...

    @property
    def tactics(self) -> Sequence[str]:
        """Name the built-in tactics, the default first."""

    @property
    def vocabulary(self) -> Vocabulary:
        """Give the words that scripts may use. A game without scripts leaves each part empty."""

    def check(self, matchup: Matchup[TeamT, SettingsT]) -> None:
        """Raise `RulesError` if the matchup cannot be played."""

    def deeds(self, team: TeamT, figure: int) -> Sequence[Deed]:
        """Return the deeds of `team.figures[figure]`. The `deed` of a `use` event is an index into them."""

    def effort(self, matchup: Matchup[TeamT, SettingsT]) -> float:
        """Return roughly how many microseconds a battle takes. This only decides how work is shared out."""

    def arena(self, matchups: Sequence[Matchup[TeamT, SettingsT]]) -> Arena[Any, Any, Any]:
        """Return an arena for matchups that have passed `check`, or raise `ArenaFullError` if they do not fit one."""


AnyArena = Arena[Any, Any, Any]
AnyGame = Game[Any, Any]
AnyMatchup = Matchup[Any, Any]
