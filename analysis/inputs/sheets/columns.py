"""Judging a table's columns by their headings and by what they hold: which are read, and which may be left unread."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby, pairwise

from ..values import normalized, quoted
from .grids import letters
from .headings import COUNT_OR_SERIAL, NOT_TICKS, NOTHING, OWN, TICKS, Layout, Notation, plain_heading
from .own_headings import is_note_heading, is_own_heading, is_own_word, is_set_aside, words_in
from .tables import SheetTable

_LARGEST_STAT, _LARGEST_COUNT, _LARGEST_USUAL_COUNT = 30, 100, 6
_LEAST_SERIAL = 4  # figures, before 1, 2, 3... under Number is taken for a numbering


@dataclass(frozen=True)
class Column:
    number: int
    heading: str
    texts: dict[int, str]  # the filled cells, by row. A merged cell is here once.

    @property
    def name(self) -> str:
        return self.heading or f"column {letters(self.number)}"

    @cached_property
    def values(self) -> list[str]:
        """Its texts, without those such as a dash that stand for nothing."""
        return [text for text in self.texts.values() if normalized(text) not in NOTHING]

    @cached_property
    def numbers(self) -> list[int]:
        """Its values, if it holds nothing but whole numbers, which may be inches."""
        if not all(re.fullmatch('[+-]?[0-9]{1,9}"?', text) for text in self.values):
            return []
        return [int(text.rstrip('"')) for text in self.values]

    @property
    def is_small_numbers(self) -> bool:
        return bool(self.numbers) and max(self.numbers) <= _LARGEST_STAT

    @property
    def is_ticks_or_numbers(self) -> bool:
        return all(normalized(text) in (*TICKS, *NOT_TICKS) or text.lstrip("+-")[:1].isdigit() for text in self.values)


def columns_of(table: SheetTable) -> list[Column]:
    columns = {number: Column(number, heading, {}) for number, heading in enumerate(table.headings) if heading}
    for row_number, row in table.rows.items():
        for number, text in enumerate(row):
            if text and table.grid.origin(row_number, number) == (row_number, number):
                if number not in columns:
                    columns[number] = Column(number, "", {})
                columns[number].texts[row_number] = text
    return [columns[number] for number in sorted(columns)]


def key_of(column: Column, table: SheetTable, neighbour: str) -> str | None:
    """The key that a column is read as. A vague heading counts only where the cells bear it out."""
    layout, key = table.layout, table.headed_keys.get(column.number)
    if is_set_aside(column.heading):
        return None
    if key is None:
        held = layout.stands_in_for(column.heading) if column.heading else layout.beside.get(neighbour)
        found = _notations(column, layout).values() if held in layout.lists else ()
        return held if any(each and each.key in layout.lists for each in found) else None
    if layout.key_of(column.heading) or key in ("name", "team") or not column.values:
        return key
    if key == "count" and plain_heading(column.heading) in COUNT_OR_SERIAL and _may_be_serial(column, layout):
        return None
    fits = (
        normalized(text) in TICKS or re.fullmatch(r"[x\u00d7]? ?[0-9]{1,3}([.,]0+)?(\W*[^\W\d].*|\W*)", text)
        for text in column.values
    )
    return key if any(fits) else None


def why_not_own(column: Column, table: SheetTable, keys: dict[int, str]) -> str | None:
    """Why a column that is not read may have been meant to be, or None if it is plainly the designer's own."""
    layout, heading, present = table.layout, column.heading, list(keys.values())
    if (heading.startswith(OWN) and not plain_heading(heading)) or is_set_aside(heading):
        return None
    if _may_be_misspelt(heading, layout) and (meant := layout.resembled(heading, present)):
        return f"unknown heading {quoted(heading)}. Did you mean {quoted(meant)}?"
    if heading[:1].isdigit() and layout.notation_of(heading):
        return f"{quoted(heading)} is a value, in a row of headings. Put each table below the last, not beside it."
    if all(normalized(text) in NOT_TICKS for text in column.values):
        return None
    called = quoted(heading) if heading else "this column has no heading. It"
    fault = _holds_game_words(column, layout, present) or _holds_stats(column, table, keys)
    return fault and f"{called} {fault}"


def _may_be_misspelt(heading: str, layout: Layout) -> bool:
    return not layout.stands_in_for(heading) and not is_own_word(heading)


def _holds_game_words(column: Column, layout: Layout, present: Collection[str]) -> str | None:
    heading, vague = column.heading, layout.stands_in_for(column.heading)
    names = {plain_heading(heading), *(words_in(heading) if column.is_ticks_or_numbers else ())}
    if not is_note_heading(heading):
        for word, advice in layout.elsewhere.items():
            if plain_heading(word) in names:
                return f"is not read as a column. {advice}"
    if found := _game_notation(column, layout, present):
        text, notation = found
        where = f"such as {quoted(text)} in row {next(row for row, its in column.texts.items() if its == text)}"
        return f"is not a column that is read, but it holds {notation.what}, {where}. Rename it or move them."
    if vague in layout.lists and not column.numbers and not is_own_heading(heading):
        return f"may hold {vague}, but {quoted(column.values[0])} is none. To see why, call the column {vague}."
    return None


def _holds_stats(column: Column, table: SheetTable, keys: dict[int, str]) -> str | None:
    layout, heading, present = table.layout, column.heading, keys.values()
    missing = [] if "catalog" in present else [key for key in layout.numbers if key not in present]
    named = {layout.key_of(word) or layout.stands_in_for(word) for word in words_in(heading)}
    if column.is_ticks_or_numbers and (meant := [key for key in missing if key in named]):
        return f"may give {meant[0]}, which no other column does. If so, call it {meant[0]}."
    if plain_heading(heading) in COUNT_OR_SERIAL and "count" not in present:
        if column.numbers and not _is_serial(column, layout):
            return "could be how many there are, or each figure's own number. If it is how many, call it Count."
        return None
    if is_own_heading(heading) or _is_serial(column, layout) or _is_index(column, keys):
        return None
    if column.numbers and (rival := _rival(heading, table, keys)):
        return f"could be {rival}, which another column gives too."
    if column.is_ticks_or_numbers and (entry := layout.resembled_entry(heading)):
        return f"is not a column that is read. Did you mean {quoted(entry)}?"
    if column.is_small_numbers and not heading:
        return f"holds a number in row {min(column.texts)}. Move it, or give the column a heading."
    if column.is_small_numbers and missing:
        return f"holds small numbers, and no column gives {' or '.join(missing)}. If it does, call it so."
    return None


def _notations(column: Column, layout: Layout) -> dict[str, Notation | None]:
    """What each different text of a column is, in the game's notation."""
    return {text: layout.notation_of(text) for text in dict.fromkeys(column.values)}


def _game_notation(column: Column, layout: Layout, present: Collection[str]) -> tuple[str, Notation] | None:
    """An example from a column in the game's notation. The plainer it is that the heading is own, the more it takes."""
    texts = _notations(column, layout)
    found = [(text, notation) for text, notation in texts.items() if notation]
    telling = [(text, notation) for text, notation in found if notation.unmistakable]
    if is_note_heading(column.heading):
        found = [(text, each) for text, each in found if each.key == layout.lists[0] and each.key not in present]
    elif not is_own_heading(column.heading):
        is_news = [each.key not in (*present, *layout.lists) or re.search("[0-9]", text) for text, each in found]
        telling += [each for each, its_news in zip(found, is_news, strict=True) if its_news]
    times = Counter(column.values)
    is_mostly = 2 * sum(times[text] for text, _ in found) >= sum(times[text] for text in texts)
    return next(iter(telling or (found if is_mostly else ())), None)


def _rival(heading: str, table: SheetTable, keys: dict[int, str]) -> str | None:
    """The key that a heading has as good a claim to as the column that was taken for it: `Wounds` beside `Life`.

    So has one that names a stat among other words, as `Speed 2` and `Armor bonus` do.
    """
    layout = table.layout
    stats = {*layout.numbers, *(key for way in layout.required for key in way)}
    if named := next((key for word in words_in(heading) if (key := layout.key_of(word)) in stats), None):
        return named
    key = layout.stands_in_for(heading)
    taken = [table.headings[column] for column, its_key in keys.items() if its_key == key]
    return key if taken and not layout.key_of(taken[0]) else None


def _is_index(column: Column, keys: Collection[int]) -> bool:
    """A saved DataFrame has its rows' numbers before its headings."""
    numbers = column.numbers
    is_first = not column.heading and column.number < min(keys, default=0)
    return is_first and (numbers == [0] or len(set(numbers)) == len(numbers) > 1)


def _by_figure(column: Column, layout: Layout) -> list[int]:
    """A column's numbers. Where a figure has several rows, one that it repeats counts once."""
    return [number for number, _ in groupby(column.numbers)] if layout.rows_share_a_name else column.numbers


def _is_serial(column: Column, layout: Layout) -> bool:
    """Whether it surely numbers the figures. Under No., which is seldom a count, any rising numbers do."""
    numbers = _by_figure(column, layout)
    if any(re.match("0[0-9]", text) for text in column.values) or max(numbers, default=0) > _LARGEST_COUNT:
        return True
    if plain_heading(column.heading) in COUNT_OR_SERIAL[-2:]:
        return numbers == [1] or (len(numbers) > 1 and (_rises(numbers) or _counts_up(numbers)))
    return len(numbers) >= _LEAST_SERIAL and _rises(numbers) and _counts_up(numbers)


def _may_be_serial(column: Column, layout: Layout) -> bool:
    numbers = _by_figure(column, layout)
    if _is_serial(column, layout) or plain_heading(column.heading) in COUNT_OR_SERIAL[-2:]:
        return True
    all_differ = len(set(numbers)) == len(numbers) > 1
    is_long = len(numbers) >= _LEAST_SERIAL or (len(numbers) > 2 and _rises(numbers))
    return (len(numbers) > 1 and _counts_up(numbers)) or (
        all_differ and (is_long or min(numbers) > _LARGEST_USUAL_COUNT)
    )


def _rises(numbers: Sequence[int]) -> bool:
    return all(before < number for before, number in pairwise(numbers))


def _counts_up(numbers: Sequence[int]) -> bool:
    """Each number is one more than the last, or goes back to the first, as a numbering does for each team."""
    steps = [number - before for before, number in pairwise(numbers) if number != numbers[0] or before == number]
    return bool(steps) and set(steps) == {1}
