"""What a game's sheet looks like, and which of its columns a heading means."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence, Set
from dataclasses import dataclass, field
from difflib import SequenceMatcher, get_close_matches
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

from ..cells import Cell
from ..errors import InputError
from ..values import LONGEST_NAME, normalized, quoted

OWN = "#"  # starts a heading that is the designer's own, or a row that is a comment
TEAM_KEYS = ("team", "game", "catalog")
NOTHING = ("", "none", "n/a")  # in a list; a dash folds to ""
TICKS = ("yes", "true", "on", *"yx1*\u2713\u2714\u2611\u2605")
NOT_TICKS = (*NOTHING, "no", "false", "off", *"n0\u2610")
COUNT_OR_SERIAL = ("number", "num", "no", "nr")  # headings of either a count or a collector's number
_SHARED = {"name": (), "count": (), "team": ("team name",), "game": (), "catalog": ("catalogue",)}
_SHARED_STAND_INS = {
    "name": ("figure", "figure name", "character", "character name", "hero", "hero name", "unit", "unit name"),
    "count": (
        *("qty", "quantity", "copies", "amount", "how many", "models", "figures", "figs", "minis", "cnt"),
        *("units", "squad size", "unit size", "number in team", "number in squad", "number in unit"),
        *(
            f"{number} of {what}"
            for number in COUNT_OR_SERIAL
            for what in ("figures", "models", "copies", "minis", "units")
        ),
        *COUNT_OR_SERIAL,
    ),
}


@dataclass(frozen=True)
class Record:
    """One row, by the keys of its known columns. All the cells that a merged one covers have its place."""

    number: int
    place: str
    cells: Mapping[str, Cell]  # empty ones too
    columns: Mapping[str, Set[str]]  # every text in the table, by key
    from_above: Set[str] = frozenset()  # keys whose cells are merged with those of the row above
    after_gap: bool = False  # a blank row sets it apart from the row above

    def filled(self, *keys: str) -> dict[str, Cell]:
        return {key: self.cells[key] for key in keys if self.cells.get(key)}

    def typed(self, *keys: str) -> dict[str, Cell]:
        """Those of these cells, or of all, that were filled in this very row."""
        return self.filled(*(key for key in keys or self.cells if key not in self.from_above))

    def __getitem__(self, key: str) -> Cell:
        return self.cells[key] if key in self.cells else Cell.at(self.place, "")


class Notation(NamedTuple):
    """What a text is in a game's notation, whichever column it stands in."""

    key: str  # of a column that holds such values
    what: str  # such as "dice pools"
    unmistakable: bool = False  # nobody would write this as a note


def _in_one_column(rows: Sequence[Record], key: str, value: Any) -> Iterable[tuple[Sequence[Record], str, object]]:
    return [(rows, key, "; ".join(map(str, value)) if isinstance(value, list | tuple) else value)]


@dataclass(frozen=True)
class Layout:
    """A game's columns, beside `name`, `count`, `team`, `game` and `catalog`, which every game has."""

    game: str
    columns: Mapping[str, Sequence[str]]  # each key's other spellings
    stand_ins: Mapping[str, Sequence[str]]
    """Vaguer headings. They mean a key where no other column does or, for a list, where the cells bear that out."""
    required: Sequence[Sequence[str]]  # of a sheet that names no catalogue: all the keys of any one of these
    figures: Callable[[Sequence[Record], bool], list[dict[str, Any]]]  # from a team's rows; true if it has a catalogue
    notation_of: Callable[[str], Notation | None]
    cells_for: Callable[[Sequence[Record], str, Any], Iterable[tuple[Sequence[Record], str, object]]] = _in_one_column
    """From a figure's rows, a key and its new value, to the rows, heading and value of each cell that holds it."""
    lists: Sequence[str] = ()  # keys that may be spread over numbered columns: Skill 1, Skill 2
    rows_share_a_name: bool = False  # a row with no name goes on with the figure above
    entries: Mapping[str, Sequence[str]] = field(default_factory=dict)  # columns for one skill or ability each
    beside: Mapping[str, str] = field(default_factory=dict)  # what a column with no heading holds, by the key before it
    numbers: Sequence[str] = ()  # keys that are small numbers, and take a default if no column has them
    elsewhere: Mapping[str, str] = field(default_factory=dict)  # how to write what has no column, by its heading

    def keys_of(self, headings: Sequence[str]) -> dict[int, str]:
        """The key of each column that its heading alone makes known."""
        words = list(map(plain_heading, headings))
        keys = {column: key for column, heading in enumerate(headings) if (key := self.key_of(heading))}
        for word in sorted(self._stand_ins.keys() & words, key=list(self._stand_ins).index):
            if (key := self._stand_ins[word]) not in (*keys.values(), *self.lists):
                keys |= {column: key for column, its_word in enumerate(words) if its_word == word}
        return dict(sorted(keys.items()))

    def key_of(self, heading: str) -> str | None:
        """The key that a heading spells."""
        word = plain_heading(heading)
        numbered = self._spellings.get(_without_number(word))
        entry = (
            None if re.search(r"(?i)[(\[](?!dice|rank|pool)", heading) else self._entries.get(word)
        )  # Blast (range 8) says more than Blast
        return numbered if numbered in self.lists else self._spellings.get(word) or entry

    def stands_in_for(self, heading: str) -> str | None:
        return self._stand_ins.get(_without_number(plain_heading(heading)))

    def resembled(self, heading: str, present: Sequence[str]) -> str | None:
        """The column that an unknown heading may have been meant for: one that is missing, or a list."""
        word, parts = plain_heading(heading), set(map(plain_heading, heading.split()))
        for spelling, key in self._spellings.items() if word else ():
            if key in present:
                if key in self.lists and _alike(word, spelling):
                    return key
            elif _alike(word, spelling) or (spelling in parts and key not in TEAM_KEYS):
                return key
        return None

    def resembled_entry(self, heading: str) -> str | None:
        word = plain_heading(heading)
        near = get_close_matches(word, self._entries, n=1, cutoff=0.85)
        return self._entries[near[0]] if near else None

    @cached_property
    def needed_starts(self) -> set[str]:
        """The first two letters of the headings that a table needs some of. They rule most rows out quickly."""
        needed = {"catalog", *(key for way in self.required for key in way)}
        return {spelling[:2] for spelling, key in (self._spellings | self._stand_ins).items() if key in needed}

    @cached_property
    def _spellings(self) -> dict[str, str]:
        return _by_spelling({**_SHARED, **self.columns})

    @cached_property
    def _entries(self) -> dict[str, str]:
        return _by_spelling(self.entries)

    @cached_property
    def _stand_ins(self) -> dict[str, str]:
        vague = {**_SHARED_STAND_INS, **self.stand_ins}
        return {plain_heading(heading): key for key, headings in vague.items() for heading in headings}


def agreed(records: Sequence[Record], key: str) -> Cell | None:
    """A value that any or all of these rows may give, so long as they give the same."""
    given = [cell for record in records if (cell := record.cells.get(key))]
    if other := next((cell for cell in given[1:] if normalized(cell) != normalized(given[0])), None):
        raise InputError(f"{other.place}: {key} is {quoted(other)}, but {quoted(given[0])} in {given[0].place}.")
    return given[0] if given else None


def is_marked(cell: Cell) -> bool:
    if normalized(cell) not in (*TICKS, *NOT_TICKS):
        raise InputError(f"{cell.place}: {quoted(cell)} is neither yes nor no. Write yes or x, or leave it empty.")
    return normalized(cell) in TICKS


@lru_cache(maxsize=4096)
def plain_heading(heading: str) -> str:
    """`Health (HP):` is `health`, and a heading that is marked as the designer's own is nothing."""
    heading = re.sub(f"(?i)^{OWN} ?of ", "number of ", heading)
    if not heading or heading.startswith(OWN):
        return ""
    return re.sub(r"\(.*?\)|\[.*?\]|\W", "", normalized(heading[:LONGEST_NAME]))


def _without_number(word: str) -> str:
    return word.rstrip("0123456789")


def _by_spelling(columns: Mapping[str, Sequence[str]]) -> dict[str, str]:
    return {plain_heading(each): key for key, others in columns.items() for each in (key, *others)}


def _alike(word: str, spelling: str) -> bool:
    return SequenceMatcher(None, word, spelling).ratio() >= 0.8 or sorted(word) == sorted(spelling)
