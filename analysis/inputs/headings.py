"""What a game's sheet looks like, and which of its columns a heading means."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence, Set
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import cached_property
from typing import Any

from .cells import Cell
from .errors import InputError
from .values import LONGEST_NAME, folded, quoted

OWN = "#"  # starts a heading that is the designer's own, or a row that is a comment
TEAM_KEYS = ("team", "game", "catalog")
NOTHING = ("", "none", "n/a")  # in a list; a dash folds to ""
_TICKS, _NOT_TICKS = (
    ("yes", "true", "on", *"yx1*\u2713\u2714\u2611\u2605"),
    (*NOTHING, "no", "false", "off", *"n0\u2610"),
)
_SHARED = {"name": (), "count": (), "team": ("team name",), "game": (), "catalog": ("catalogue",)}
_SHARED_STAND_INS = {
    "name": ("figure", "figure name", "character", "hero", "unit"),
    "count": ("qty", "quantity", "copies"),
}


@dataclass(frozen=True)
class Record:
    """One row, by the keys of its known columns."""

    number: int
    place: str
    cells: Mapping[str, Cell]  # empty ones too
    columns: Mapping[str, Set[str]]  # every text in the sheet, by key

    def filled(self, *keys: str) -> dict[str, Cell]:
        return {key: self.cells[key] for key in keys if self.cells.get(key)}

    def __getitem__(self, key: str) -> Cell:
        return self.cells[key] if key in self.cells else Cell.at(self.place, "")


def _in_one_column(rows: Sequence[Record], key: str, value: Any) -> Iterable[tuple[Sequence[Record], str, object]]:
    return [(rows, key, "; ".join(map(str, value)) if isinstance(value, list | tuple) else value)]


@dataclass(frozen=True)
class Layout:
    """A game's columns, beside `name`, `count`, `team`, `game` and `catalog`, which every game has."""

    game: str
    columns: Mapping[str, Sequence[str]]  # each key's other spellings
    stand_ins: Mapping[str, Sequence[str]]  # headings that mean a key only where no other column does
    required: Sequence[Sequence[str]]  # of a sheet that names no catalogue: all the keys of any one of these
    figures: Callable[[Sequence[Record], bool], list[dict[str, Any]]]  # from a team's rows; true if it has a catalogue
    cells_for: Callable[[Sequence[Record], str, Any], Iterable[tuple[Sequence[Record], str, object]]] = _in_one_column
    """From a figure's rows, a key and its new value, to the rows, heading and value of each cell that holds it."""
    lists: Sequence[str] = ()  # keys that may be spread over numbered columns: Skill 1, Skill 2
    rows_share_a_name: bool = False  # a row with no name goes on with the figure above

    def keys_of(self, headings: Sequence[str]) -> dict[int, str]:
        """The key of each known column."""
        words = [_word(heading) for heading in headings]
        keys = {column: key for column, word in enumerate(words) if (key := self._key(word))}
        for key, spellings in self._stand_ins.items():
            if key not in keys.values() and (found := [words.index(word) for word in spellings if word in words]):
                keys[found[0]] = key
        return keys

    def resembled(self, heading: str, present: Sequence[str]) -> str | None:
        """The missing column that an unknown heading may have been meant for."""
        word, parts = _word(heading), {_word(part) for part in heading.split()}
        for spelling, key in self._spellings.items() if word else ():
            alike = SequenceMatcher(None, word, spelling).ratio() >= 0.8 or sorted(word) == sorted(spelling)
            if key in present:
                if key in self.lists and alike:
                    return key
            elif alike or (spelling in parts and key not in TEAM_KEYS):
                return key
        return None

    def _key(self, word: str) -> str | None:
        numbered = self._spellings.get(word.rstrip("0123456789"))
        return numbered if numbered in self.lists else self._spellings.get(word)

    @cached_property
    def _spellings(self) -> dict[str, str]:
        return {_word(each): key for key, others in {**_SHARED, **self.columns}.items() for each in (key, *others)}

    @cached_property
    def _stand_ins(self) -> dict[str, list[str]]:
        return {key: list(map(_word, others)) for key, others in {**_SHARED_STAND_INS, **self.stand_ins}.items()}


def agreed(records: Sequence[Record], key: str) -> Cell | None:
    """A value that any or all of these rows may give, so long as they give the same."""
    given = [record[key] for record in records if record[key]]
    if other := next((cell for cell in given if folded(cell) != folded(given[0])), None):
        raise InputError(f"{other.place}: {key} is {quoted(other)}, but {quoted(given[0])} in {given[0].place}.")
    return given[0] if given else None


def is_marked(cell: Cell) -> bool:
    if folded(cell) not in (*_TICKS, *_NOT_TICKS):
        raise InputError(f"{cell.place}: {quoted(cell)} is neither yes nor no. Write yes or x, or leave it empty.")
    return folded(cell) in _TICKS


def _word(heading: str) -> str:
    """`Health (HP):` is `health`."""
    if not heading or heading.startswith(OWN):
        return ""
    return re.sub(r"\(.*?\)|\[.*?\]|\W", "", folded(heading[:LONGEST_NAME]))
