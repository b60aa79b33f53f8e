"""The small changes that a game's figures can take. Every figure and team returned shares the original's dice."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple, Protocol


class Stat(NamedTuple):
    name: str
    notches: int = 1  # in the largest single edit, such as the three pips of a die
    helps: bool = True  # more of it is reliably better


class Probe(NamedTuple):
    """A changed figure, whose worth `sensitivity` measures."""

    change: str
    kind: str  # "stat" for a change that any figure can take, or else what was changed, such as "skill"
    figure: Any


class Editor(Protocol):
    @property
    def stats(self) -> Sequence[Stat]: ...

    @property
    def most_figures(self) -> int: ...

    def shifted(self, figure: Any, stat: str, notches: int) -> Any | None:
        """None if the stat cannot go that far."""

    def shown(self, figure: Any, stat: str) -> str:
        """A stat as a player would say it."""

    def opening(self, figure: Any, stat: str) -> int | None:
        """The first value of a stat that is a column of numbers. None for one that is a key of the roster."""

    def written(self, figure: Any, stat: str, entry: Mapping[str, Any]) -> dict[str, Any]:
        """The keys that give a roster's entry, which is written out in full here, this figure's value of the stat."""

    def probes(self, figure: Any) -> Iterator[Probe]: ...

    def unique(self, figure: Any) -> bool:
        """Whether a team may have only one."""

    def printed_points(self, figure: Any) -> int | None: ...

    def regrouped(self, team: Any, figures: Sequence[Any], leader: int | None) -> Any:
        """The team with these figures, led by the one in that place."""
