"""What a result has to say, in a form that every view can draw. All text is plain: views escape it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from matplotlib.axes import Axes


@dataclass(frozen=True)
class Table:
    """Cells are already formatted, so that a terminal needs no pandas."""

    columns: Sequence[str]
    rows: Sequence[Sequence[str]]
    caption: str = ""


@dataclass(frozen=True)
class Chart:
    """Drawn only by views that can show it."""

    description: str
    draw: Callable[["Axes"], object]
    height: float = 3.0  # inches


@dataclass(frozen=True)
class Lines:
    """A list of short statements, such as the events of a round."""

    lines: Sequence[str]


@dataclass(frozen=True)
class Section:
    """A question, its answer in a plain sentence, and the figures behind it. A string part is a paragraph."""

    heading: str
    answer: str = ""
    parts: Sequence[Table | Chart | Lines | str] = ()


@dataclass(frozen=True)
class Document:
    title: str
    sections: Sequence[Section]
    method: str = ""  # one line: battles, tactics, seed
    command: str = ""  # the shell command that reproduces it
