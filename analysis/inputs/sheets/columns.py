"""Each column is judged by its heading and by what it holds: it is read, or may be left unread, or is a fault."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby, pairwise

from ..values import normalized, quoted
from . import headings
from .grids import letters
from .headings import NOT_TICKS, NOTHING, OWN, TICKS, Layout, Notation, plain_heading, words_in
from .tables import SheetTable

_LARGEST_STAT, _LARGEST_COUNT, _LARGEST_USUAL_COUNT = 30, 100, 6
_LEAST_SERIAL = 4  # figures, before 1, 2, 3... under Number is taken for a numbering


@dataclass(frozen=True)
class Column:
    layout: Layout
    number: int
    heading: str
    texts: dict[int, str]  # the filled cells, by row. A merged cell is here once.

    @property
    def name(self) -> str:
        return self.heading or f"column {letters(self.number)}"

    @cached_property
    def values(self) -> list[str]:
        """These are its texts, without those such as a dash that stand for nothing."""
        return [text for text in self.texts.values() if normalized(text) not in NOTHING]

    @cached_property
    def numbers(self) -> list[int]:
        """These are its values if all are whole numbers, which may be inches. Otherwise there are none."""
        if not all(re.fullmatch('[+-]?[0-9]{1,9}"?', text) for text in self.values):
            return []
        return [int(text.rstrip('"')) for text in self.values]

    @cached_property
    def notations(self) -> dict[str, Notation]:
        """This says what each different value is in the game's notation, for those that are in it."""
        return {text: found for text in dict.fromkeys(self.values) if (found := self.layout.notation_of(text))}

    @property
    def is_ticks_or_numbers(self) -> bool:
        return all(normalized(text) in (*TICKS, *NOT_TICKS) or text.lstrip("+-")[:1].isdigit() for text in self.values)

    @property
    def is_serial(self) -> bool:
        """It surely numbers the figures. Under No., which is seldom a count, any rising numbers do."""
        numbers = self._by_figure
        if any(re.match("0[0-9]", text) for text in self.values) or max(numbers, default=0) > _LARGEST_COUNT:
            return True
        if plain_heading(self.heading) in headings.SELDOM_A_COUNT:
            return numbers == [1] or (len(numbers) > 1 and (_rises(numbers) or _counts_up(numbers)))
        return len(numbers) >= _LEAST_SERIAL and _rises(numbers) and _counts_up(numbers)

    @property
    def may_be_serial(self) -> bool:
        numbers = self._by_figure
        if self.is_serial or plain_heading(self.heading) in headings.SELDOM_A_COUNT or _counts_up(numbers):
            return True
        is_long = len(numbers) >= _LEAST_SERIAL or (len(numbers) > 2 and _rises(numbers))
        return _all_differ(numbers) and (is_long or min(numbers) > _LARGEST_USUAL_COUNT)

    @property
    def _by_figure(self) -> list[int]:
        """Where a figure has several rows, a number that it repeats counts once."""
        return [number for number, _ in groupby(self.numbers)] if self.layout.rows_share_a_name else self.numbers


def columns_of(table: SheetTable) -> list[Column]:
    """Return each column that has a heading or holds anything."""
    texts = defaultdict[int, dict[int, str]](dict)
    for row_number, row in table.rows.items():
        for number, text in enumerate(row):
            if text and table.grid.origin(row_number, number) == (row_number, number):
                texts[number][row_number] = text
    headed = {number: heading for number, heading in enumerate(table.headings) if heading}
    return [Column(table.layout, number, headed.get(number, ""), texts[number]) for number in sorted({*headed, *texts})]


def key_of(column: Column, table: SheetTable, neighbour: str) -> str | None:
    """Return the key that a column is read as. A vague heading counts only where the cells bear it out."""
    layout, key = table.layout, table.headed_keys.get(column.number)
    if headings.is_set_aside(column.heading):
        return None
    if key is None:
        held = layout.stands_in_for(column.heading) if column.heading else layout.beside.get(neighbour)
        found = column.notations.values() if held in layout.lists else ()
        return held if any(each.key in layout.lists for each in found) else None
    if layout.key_of(column.heading) or key in ("name", "team") or not column.values:
        return key
    if key == "count" and plain_heading(column.heading) in headings.COUNT_OR_SERIAL and column.may_be_serial:
        return None
    fits = (
        normalized(text) in TICKS or re.fullmatch(r"[x\u00d7]? ?[0-9]{1,3}([.,]0+)?(\W*[^\W\d].*|\W*)", text)
        for text in column.values
    )
    return key if any(fits) else None


def why_not_own(column: Column, table: SheetTable, keys: dict[int, str]) -> str | None:
    """Say why a column that is not read may have been meant to be, or return None if it is plainly the designer's."""
    layout, heading, present = table.layout, column.heading, list(keys.values())
    if (heading.startswith(OWN) and not plain_heading(heading)) or headings.is_set_aside(heading):
        return None
    # Kills is no slip for Skills.
    may_be_misspelt = not layout.stands_in_for(heading) and heading.lower() not in headings.OWN_WORDS
    if may_be_misspelt and (meant := layout.resembled(heading, present)):
        return f"unknown heading {quoted(heading)}. Did you mean {quoted(meant)}?"
    if heading[:1].isdigit() and layout.notation_of(heading):
        return f"{quoted(heading)} is a value, in a row of headings. Put each table below the last, not beside it."
    if all(normalized(text) in NOT_TICKS for text in column.values):
        return None
    called = quoted(heading) if heading else "this column has no heading. It"
    fault = _holds_game_words(column, present) or _holds_stats(column, table, keys)
    return fault and f"{called} {fault}"


def _holds_game_words(column: Column, present: Collection[str]) -> str | None:
    layout, heading = column.layout, column.heading
    names = {plain_heading(heading), *(words_in(heading) if column.is_ticks_or_numbers else ())}
    if not headings.is_note_heading(heading):
        for word, advice in layout.elsewhere.items():
            if plain_heading(word) in names:
                return f"is not read as a column. {advice}"
    if text := _game_notation(column, present):
        what = column.notations[text].what
        where = f"such as {quoted(text)} in row {next(row for row, its in column.texts.items() if its == text)}"
        return f"is not a column that is read, but it holds {what}, {where}. Rename it or move them."
    vague = layout.stands_in_for(heading)
    if vague in layout.lists and not column.numbers and not headings.is_own_heading(heading):
        return f"may hold {vague}, but {quoted(column.values[0])} is none. To see why, call the column {vague}."
    return None


def _holds_stats(column: Column, table: SheetTable, keys: dict[int, str]) -> str | None:
    layout, heading, present = table.layout, column.heading, keys.values()
    missing = [] if "catalog" in present else [key for key in layout.numbers if key not in present]
    named = {layout.key_of(word) or layout.stands_in_for(word) for word in words_in(heading)}
    if column.is_ticks_or_numbers and (meant := [key for key in missing if key in named]):
        return f"may give {meant[0]}, which no other column does. If so, call it {meant[0]}."
    if plain_heading(heading) in headings.COUNT_OR_SERIAL and "count" not in present:
        if column.numbers and not column.is_serial:
            return "could be how many there are, or each figure's own number. If it is how many, call it Count."
        return None
    # A saved DataFrame has its rows' numbers before its headings.
    is_first = not heading and column.number < min(keys, default=0)
    is_index = is_first and (column.numbers == [0] or _all_differ(column.numbers))
    if headings.is_own_heading(heading) or column.is_serial or is_index:
        return None
    if column.numbers and (rival := _rival(heading, table, keys)):
        return f"could be {rival}, which another column gives too."
    if column.is_ticks_or_numbers and (entry := layout.resembled_entry(heading)):
        return f"is not a column that is read. Did you mean {quoted(entry)}?"
    are_small = column.numbers and max(column.numbers) <= _LARGEST_STAT
    if are_small and not heading:
        return f"holds a number in row {min(column.texts)}. Move it, or give the column a heading."
    if are_small and missing:
        return f"holds small numbers, and no column gives {' or '.join(missing)}. If it does, call it so."
    return None


def _game_notation(column: Column, present: Collection[str]) -> str | None:
    """Return an example if the column is in the game's notation. The more its heading looks own, the more it takes."""
    notations, lists = column.notations, column.layout.lists
    found = list(notations)
    telling = [text for text in found if notations[text].unmistakable]
    if headings.is_note_heading(column.heading):
        found = [text for text in found if notations[text].key == lists[0] and lists[0] not in present]
    elif not headings.is_own_heading(column.heading):
        telling += [text for text in found if notations[text].key not in (*present, *lists) or re.search("[0-9]", text)]
    times = Counter(column.values)
    is_mostly = 2 * sum(times[text] for text in found) >= len(column.values)
    return next(iter(telling or (found if is_mostly else ())), None)


def _rival(heading: str, table: SheetTable, keys: dict[int, str]) -> str | None:
    """Return a key that the heading has as good a claim to as the column that was taken for it.

    `Wounds` has such a claim beside `Life`. So has a heading that names a stat, as `Speed 2` and `Armor bonus` do.
    """
    layout = table.layout
    stats = {*layout.numbers, *layout.required_keys}
    if named := next((key for word in words_in(heading) if (key := layout.key_of(word)) in stats), None):
        return named
    key = layout.stands_in_for(heading)
    taken = [table.headings[column] for column, its_key in keys.items() if its_key == key]
    return key if taken and not layout.key_of(taken[0]) else None


def _all_differ(numbers: Sequence[int]) -> bool:
    return len(set(numbers)) == len(numbers) > 1


def _rises(numbers: Sequence[int]) -> bool:
    return all(before < number for before, number in pairwise(numbers))


def _counts_up(numbers: Sequence[int]) -> bool:
    """Each number is one more than the last, or goes back to the first, as a numbering does for each team."""
    steps = [number - before for before, number in pairwise(numbers) if number != numbers[0] or before == number]
    return bool(steps) and set(steps) == {1}
