"""A `Layout` says what a game's sheet looks like, and so which key a column's heading means, if any."""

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
NOTHING = ("", "none", "n/a")  # in a list; a dash is normalized to ""
TICKS = ("yes", "true", "on", *"yx1*\u2713\u2714\u2611\u2605")
NOT_TICKS = (*NOTHING, "no", "false", "off", *"n0\u2610")
SELDOM_A_COUNT = ("no", "nr")
COUNT_OR_SERIAL = ("number", "num", *SELDOM_A_COUNT)  # headings of either a count or a collector's number
_COUNTED = ("figures", "models", "copies", "minis", "units")
_SHARED = {"name": (), "count": (), "team": ("team name",), "game": (), "catalog": ("catalogue",)}
_SHARED_STAND_INS = {
    "name": ("figure", "figure name", "character", "character name", "hero", "hero name", "unit", "unit name"),
    "count": (
        *("qty", "quantity", "copies", "amount", "how many", "models", "figures", "figs", "minis", "cnt"),
        *("units", "squad size", "unit size", "number in team", "number in squad", "number in unit"),
        *(f"{number} of {what}" for number in COUNT_OR_SERIAL for what in _COUNTED),
        *COUNT_OR_SERIAL,
    ),
}
# These words show a column to be the designer's own.
_NOTES = """
note notes comment comments remark remarks description desc flavor flavour text lore background bio story quote idea
ideas todo changed changes history status image images img picture pic photo art artist icon file url link source
"""
_BOOKKEEPING = """
id index row order sort no nr num number code sku ref set wave series issue page volume year date version rev revision
price cost costs value worth points pts point budget total sum avg average mean rating score rank tier level rarity
threat priority age height weight size scale base owned own have need needed stock painted printed assembled shelf box
win wins won loss losses lost draws games played playtest playtests tests kills xp drafted fair
old was previous original kos country mount slot chapter round weapon weapons
"""
OWN_WORDS = frozenset((_NOTES + _BOOKKEEPING).split())


@dataclass(frozen=True)
class Record:
    """A record is one row, by the keys of its known columns. All the cells that a merged one covers have its place."""

    number: int
    place: str
    cells: Mapping[str, Cell]  # empty ones too
    columns: Mapping[str, Set[str]]  # every text in the table, by key
    from_above: Set[str] = frozenset()  # keys whose cells are merged with those of the row above
    after_gap: bool = False  # a blank row sets it apart from the row above

    def filled(self, *keys: str) -> dict[str, Cell]:
        return {key: self.cells[key] for key in keys if self.cells.get(key)}

    def typed(self, *keys: str) -> dict[str, Cell]:
        """Return those of these cells, or of all, that were filled in this very row."""
        return self.filled(*(key for key in keys or self.cells if key not in self.from_above))

    def __getitem__(self, key: str) -> Cell:
        return self.cells[key] if key in self.cells else Cell.at(self.place, "")


class Notation(NamedTuple):
    """A notation says what a text means to a game, whichever column it stands in."""

    key: str  # of a column that holds such values
    what: str  # such as "dice pools"
    unmistakable: bool = False  # nobody would write this as a note


def _in_one_column(rows: Sequence[Record], key: str, value: Any) -> Iterable[tuple[Sequence[Record], str, object]]:
    return [(rows, key, "; ".join(map(str, value)) if isinstance(value, list | tuple) else value)]


@dataclass(frozen=True)
class Layout:
    """A layout lists a game's columns, beside `name`, `count`, `team`, `game` and `catalog`, which every game has."""

    game: str
    columns: Mapping[str, Sequence[str]]  # each key's other spellings
    stand_ins: Mapping[str, Sequence[str]]
    """These vaguer headings mean a key where no other column does or, for a list, where the cells bear that out."""
    required: Sequence[Sequence[str]]  # of a sheet that names no catalogue: all the keys of any one of these
    figures: Callable[[Sequence[Record], bool], list[dict[str, Any]]]  # from a team's rows; true if it has a catalogue
    notation_of: Callable[[str], Notation | None]
    cells_for: Callable[[Sequence[Record], str, Any], Iterable[tuple[Sequence[Record], str, object]]] = _in_one_column
    """Given a figure's rows, a key and its new value, this gives the rows, heading and value of each cell to write."""
    lists: Sequence[str] = ()  # keys that may be spread over numbered columns: Skill 1, Skill 2
    rows_share_a_name: bool = False  # a row with no name goes on with the figure above
    entries: Mapping[str, Sequence[str]] = field(default_factory=dict)  # columns for one skill or ability each
    beside: Mapping[str, str] = field(default_factory=dict)  # what a column with no heading holds, by the key before it
    numbers: Sequence[str] = ()  # keys that are small numbers, and take a default if no column has them
    elsewhere: Mapping[str, str] = field(default_factory=dict)  # how to write what has no column, by its heading

    def keys_of(self, headings: Sequence[str]) -> dict[int, str]:
        """Return the key of each column that its heading alone makes known."""
        words = list(map(plain_heading, headings))
        keys = {column: key for column, heading in enumerate(headings) if (key := self.key_of(heading))}
        for word in sorted(self._stand_ins.keys() & words, key=list(self._stand_ins).index):
            if (key := self._stand_ins[word]) not in (*keys.values(), *self.lists):
                keys |= {column: key for column, its_word in enumerate(words) if its_word == word}
        return dict(sorted(keys.items()))

    def key_of(self, heading: str) -> str | None:
        """Return the key that a heading spells."""
        word = plain_heading(heading)
        numbered = self._spellings.get(_without_number(word))
        says_more = re.search(r"(?i)[(\[](?!dice|rank|pool)", heading)  # as Blast (range 8) does than Blast
        entry = None if says_more else self._entries.get(word)
        return numbered if numbered in self.lists else self._spellings.get(word) or entry

    def stands_in_for(self, heading: str) -> str | None:
        return self._stand_ins.get(_without_number(plain_heading(heading)))

    def resembled(self, heading: str, present: Sequence[str]) -> str | None:
        """Return the column that an unknown heading may have been meant for: one that is missing, or a list."""
        word = plain_heading(heading)
        parts = set(map(plain_heading, heading.split()))
        for spelling, key in self._spellings.items() if word else ():
            if key in present:
                if key in self.lists and _alike(word, spelling):
                    return key
            elif _alike(word, spelling) or (spelling in parts and key not in TEAM_KEYS):
                return key
        return None

    def resembled_entry(self, heading: str) -> str | None:
        near = get_close_matches(plain_heading(heading), self._entries, n=1, cutoff=0.85)
        return self._entries[near[0]] if near else None

    @cached_property
    def required_keys(self) -> set[str]:
        return {key for way in self.required for key in way}

    @cached_property
    def needed_starts(self) -> set[str]:
        """A table needs a heading that starts with one of these pairs of letters, which rules most rows out quickly."""
        needed = {"catalog", *self.required_keys}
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
    """Return a value that any or all of these rows may give, so long as they give the same."""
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


def is_note_heading(heading: str) -> bool:
    return not words_in(heading).isdisjoint(_NOTES.split())


def is_own_heading(heading: str) -> bool:
    return not words_in(heading).isdisjoint(OWN_WORDS)


def is_set_aside(heading: str) -> bool:
    """Say whether a heading's brackets show that it is not for play, as in `Powers (ideas)`."""
    return bool(re.search(r"(?i)[(\[] *(old|was|previous|original|ideas?|owned|notes?|unused|todo) *[)\]]", heading))


def words_in(heading: str) -> set[str]:
    return set(re.findall("[a-z]+", heading.lower()))


def _without_number(word: str) -> str:
    return word.rstrip("0123456789")


def _by_spelling(columns: Mapping[str, Sequence[str]]) -> dict[str, str]:
    return {plain_heading(each): key for key, others in columns.items() for each in (key, *others)}


def _alike(word: str, spelling: str) -> bool:
    return SequenceMatcher(None, word, spelling).ratio() >= 0.8 or sorted(word) == sorted(spelling)
