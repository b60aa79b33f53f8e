"""A document is what a result has to say, in a form that every view can draw. Text is plain: views escape it."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_NUMBER = re.compile(r"[<>+-]?\d[\d,.]*(%|$| [(±])|-?$")


@dataclass(frozen=True)
class Table:
    """Cells are already formatted, so that a terminal needs no pandas."""

    columns: Sequence[str]
    rows: Sequence[Sequence[str]]
    caption: str = ""
    collapsed: bool = False  # for look-up: a page collapses it under its caption, and a terminal leaves it out

    @property
    def numeric(self) -> list[bool]:
        """Say whether each column holds only numbers, which line up on the right."""
        return [all(_NUMBER.match(row[column]) for row in self.rows) for column in range(len(self.columns))]


@dataclass(frozen=True)
class Chart:
    """A chart is drawn only by the views that can show it."""

    description: str
    draw: Callable[["Axes"], object]
    height: float = 3.0  # inches
    instead: Table | None = None  # what a terminal shows in its place


@dataclass(frozen=True)
class Lines:
    """Lines are short statements shown as a list, such as the events of a round."""

    lines: Sequence[str]


@dataclass(frozen=True)
class Entry:
    """An entry is a skill, a power or a note on a card."""

    title: str
    words: str
    boxes: int = 0  # to tick, one for each use


@dataclass(frozen=True)
class Card:
    """A card describes one figure for the players at the table."""

    name: str
    subtitle: str
    stats: Sequence[tuple[str, str]]
    entries: Sequence[Entry]
    boxes: Sequence[str] = ()  # to cross off as it is hurt
    boxes_note: str = ""
    tables: Sequence[Table] = ()


@dataclass(frozen=True)
class Cards:
    """Only a web page shows cards. When that page is printed, they are all that prints."""

    cards: Sequence[Card]


@dataclass(frozen=True)
class Section:
    """A section has a question, its answer in a sentence, and the figures behind it. A string part is a paragraph."""

    heading: str
    answer: str = ""
    parts: Sequence[Table | Chart | Lines | Cards | str] = ()


@dataclass(frozen=True)
class Document:
    title: str
    sections: Sequence[Section]
    method: str = ""  # one line: battles, tactics, seed
    command: str = ""  # the shell command that reproduces it
    record: Sequence[str] = ()  # what else it takes to get the same figures: version, settings, the rosters' hash
    changes: Sequence[str] = ()  # whatever made this game other than the plain one: edits, settings, a scenario

    @property
    def heading(self) -> str:
        """Every view puts this at its top, so that a changed game is never taken for the plain one."""
        return f"{self.title} ({'; '.join(self.changes)})" if self.changes else self.title

    @property
    def answer(self) -> str:
        return next((section.answer for section in self.sections if section.answer), "")

    @property
    def charts(self) -> list[Chart]:
        return [part for section in self.sections for part in section.parts if isinstance(part, Chart)]
