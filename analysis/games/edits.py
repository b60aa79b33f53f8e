"""An `Editor` makes small changes to a game's figures. Every figure and team returned shares the original's dice."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple, Protocol


class EditableStat(NamedTuple):
    """This is a number or a pool of a figure that edits may move."""

    name: str
    notches: int = 1  # in the largest single edit, such as the three pips of a die
    helps: bool = True  # more of it is reliably better


class Probe(NamedTuple):
    """A probe is a changed figure, whose worth `sensitivity` measures."""

    change: str
    kind: str  # "stat" for a change that any figure can take, or else what was changed, such as "skill"
    figure: Any


class Editor(Protocol):
    @property
    def stats(self) -> Sequence[EditableStat]: ...

    def shifted(self, figure: Any, stat: str, notches: int) -> Any | None:
        """Return the figure with the stat moved, or None if it cannot go that far."""

    def shown(self, figure: Any, stat: str) -> str:
        """Return a stat as a player would say it."""

    def written(self, figure: Any, stat: str, entry: Mapping[str, Any]) -> dict[str, Any]:
        """Return the keys that give this figure's value of the stat to an entry that is written out in full."""

    def probes(self, figure: Any) -> Iterator[Probe]: ...

    def unique(self, figure: Any) -> bool:
        """Say whether a team may have only one of the figure."""

    def printed_points(self, figure: Any) -> int | None: ...

    def regrouped(self, team: Any, figures: Sequence[Any], leader: int | None) -> Any:
        """Return the team with these figures, led by the one in that place."""
