"""The one place that accounts for a sheet's filled cells: each is read, is plainly the designer's own, or is refused.

A heading alone does not settle it, so a column is also judged by what it holds.
"""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from itertools import islice, takewhile
from typing import NamedTuple

from .errors import Faults
from .grids import ROWS_ABOVE_HEADINGS, Grid, letters
from .headings import COUNT_OR_SERIAL, NOT_TICKS, NOTHING, OWN, TICKS, Layout, Notation, plain_heading
from .own_headings import is_note_heading, is_own_heading
from .tables import Table, is_comment
from .values import folded, listed, quoted

_IF_OWN = f"If the column is your own, start its heading with {OWN}."
_IF_A_NOTE = f"If the row is a note, start it with {quoted(OWN + ' ')}."
_LARGEST_STAT, _LARGEST_COUNT = 30, 100
_LEAST_SERIAL = 4  # rows, before 1, 2, 3... is taken for a numbering
_MOST_JUDGED = 500  # different texts of a column


class Column(NamedTuple):
    number: int
    heading: str
    texts: dict[int, str]  # the filled cells, by row. A merged cell is here once.

    @property
    def name(self) -> str:
        return self.heading or f"column {letters(self.number)}"

    @property
    def numbers(self) -> list[int]:
        """Its values, if it holds nothing but whole numbers."""
        texts = [text for text in self.texts.values() if folded(text) not in NOTHING]
        return [int(text) for text in texts] if all(re.fullmatch("[+-]?[0-9]{1,9}", text) for text in texts) else []


class Account(NamedTuple):
    keys: dict[int, str]  # of the columns that are read
    own: list[str]  # the names of the rest


def account_for_columns(table: Table) -> Account:
    """Raises `InputError` for a column that is not read and may have been meant to be."""
    faults, keys, columns = Faults(), dict(table.headed_keys), _columns(table)
    for column in columns:
        if keys.get(column.number) == "count" and plain_heading(column.heading) in COUNT_OR_SERIAL:
            if _is_serial(column):
                del keys[column.number]
            elif _may_be_serial(column):
                doubt = f"{quoted(column.heading)} could be how many there are, or each figure's own number."
                faults.add(table.place(table.heading_row, column.number), f"{doubt} Call it Count. {_IF_OWN}")
        elif column.number not in keys and (held := _list_held(column, table.layout, keys)):
            keys[column.number] = held
    unread = [column for column in columns if column.number not in keys]
    for column in unread:
        if fault := _why_not_own(column, table, keys):
            faults.add(table.place(table.heading_row, column.number), f"{fault} {_IF_OWN}")
    _check_keys(table, keys, faults)
    _check_swallowed_rows(table, columns, faults)
    faults.raise_any()
    return Account(dict(sorted(keys.items())), list(dict.fromkeys(column.name for column in unread)))


def account_for_rows_above(table: Table, faults: Faults) -> None:
    """Above a tab's first headings there may be titles and notes, but no figure and no value for all of them."""
    missing = {*table.layout.numbers, "leader", "count", "catalog"} - set(table.headed_keys.values())
    for number, row in takewhile(lambda each: each[0] < table.first_row, table.grid.rows.items()):
        if is_comment(row):
            continue
        first, *rest = dict.fromkeys(filter(None, row))
        if table.has_stats(row, 4) or _is_figure(row, table.layout):
            faults.add(table.place(number), f"this figure is above the headings. Move it below them. {_IF_A_NOTE}")
        elif len(rest) == 1 and (key := table.layout.key_of(first)) in missing:
            faults.add(table.place(number), f"{key} is not read above the headings. Give it a column. {_IF_A_NOTE}")


def account_for_tab(grid: Grid, label: str, tables: Sequence[Table], faults: Faults) -> None:
    """A tab with no table is the designer's own, unless it holds figures or more about those of the other tabs."""
    layout, top = tables[0].layout, dict(islice(grid.rows.items(), ROWS_ABOVE_HEADINGS))
    if_own = "If the tab is your own, hide it."
    read = {key for table in tables for key in table.headed_keys.values()} - set(layout.lists)
    names = {folded(name) for table in tables for name in _names(table)}
    for number, row in top.items():
        keys = layout.keys_of(row)
        more = [row[column] for column, key in keys.items() if key in (*layout.lists, *layout.numbers, "leadership")]
        more = [heading for heading in more if layout.key_of(heading) not in read]
        below = (cell for later, cells in top.items() if later > number for cell in cells)
        if "name" in keys.values() and more and not names.isdisjoint(map(folded, below)):
            fault = f"{quoted(more[0])} is not read from a tab apart from the figures' stats. Move it beside them."
            return faults.add(f"{label}, row {number}", f"{fault} {if_own}")
        if not is_comment(row) and _is_figure(row, layout):
            fault = "this looks like a figure, but the tab has no row of headings. Add one."
            return faults.add(f"{label}, row {number}", f"{fault} {if_own}")
    return None


def _columns(table: Table) -> list[Column]:
    columns = {number: Column(number, heading, {}) for number, heading in enumerate(table.headings) if heading}
    for row_number, row in table.rows.items():
        for number, text in enumerate(row):
            if text and table.grid.origin(row_number, number) == (row_number, number):
                columns.setdefault(number, Column(number, "", {})).texts[row_number] = text
    return [columns[number] for number in sorted(columns)]


def _names(table: Table) -> Iterator[str]:
    columns = [column for column, key in table.headed_keys.items() if key == "name"]
    return (name for number in table.rows for column in columns if (name := table.grid.text(number, column)))


def _notations(column: Column, layout: Layout) -> dict[str, Notation | None]:
    """What each different text of a column is, in the game's notation."""
    texts = (text for text in dict.fromkeys(column.texts.values()) if folded(text) not in NOTHING)
    return {text: layout.notation_of(text) for text in islice(texts, _MOST_JUDGED)}


def _list_held(column: Column, layout: Layout, keys: dict[int, str]) -> str | None:
    """The list that a column adds to, if a vague heading or its neighbour suggests one and its cells bear that out."""
    neighbour = keys.get(column.number - 1, "")
    key = layout.stands_in_for(column.heading) if column.heading else layout.beside.get(neighbour)
    if key not in layout.lists:
        return None
    return key if any(each and each.key in layout.lists for each in _notations(column, layout).values()) else None


def _why_not_own(column: Column, table: Table, keys: dict[int, str]) -> str | None:
    layout, heading, present = table.layout, column.heading, list(keys.values())
    called = quoted(heading) if heading else "this column has no heading. It"
    if heading.startswith(OWN):
        return None
    if layout.stands_in_for(heading) not in layout.lists and (meant := layout.resembled(heading, present)):
        return f"unknown heading {quoted(heading)}. Did you mean {quoted(meant)}?"
    if heading[:1].isdigit() and layout.notation_of(heading):
        return f"{quoted(heading)} is a value, in a row of headings. Put each table below the last, not beside it."
    if not (texts := [text for text in column.texts.values() if folded(text) not in NOT_TICKS]):
        return None
    if advice := next((how for word, how in layout.elsewhere.items() if folded(word) == plain_heading(heading)), None):
        return f"{called} is not read as a column. {advice}"
    if found := _game_notation(column, layout, present):
        text, notation = found
        where = f"such as {quoted(text)} in row {next(row for row, its in column.texts.items() if its == text)}"
        return f"{called} is not a column that is read, but it holds {notation.what}, {where}. Rename it or move them."
    if is_own_heading(heading) or _is_serial(column) or (not heading and column.number < min(keys)):
        return None  # before the headings start, there may be a DataFrame's index
    if (rival := _rival(heading, table, keys)) and column.numbers:
        return f"{called} could be {rival}, which another column gives too."
    if all(folded(text) in TICKS or text.isdigit() for text in texts) and (meant := layout.resembled_entry(heading)):
        return f"unknown heading {quoted(heading)}. Did you mean {quoted(meant)}?"
    missing = [key for key in layout.numbers if key not in present]
    if column.numbers and max(column.numbers) <= _LARGEST_STAT:
        if not heading:
            return f"{called} holds a number in row {min(column.texts)}. Move it, or give the column a heading."
        if missing:
            return f"{called} holds small numbers, and no column gives {' or '.join(missing)}. If it does, call it so."
    return None


def _game_notation(column: Column, layout: Layout, present: Collection[str]) -> tuple[str, Notation] | None:
    """An example from a column that is written in the game's notation. In notes, such a word may be chance."""
    texts = _notations(column, layout)
    found = [(text, notation) for text, notation in texts.items() if notation]
    if unmistakable := [each for each in found if each[1].unmistakable]:
        return unmistakable[0]
    if is_note_heading(column.heading):
        found = [each for each in found if each[1].key in layout.lists[:1] and each[1].key not in present]
    times = Counter(column.texts.values())
    is_mostly = 2 * sum(times[text] for text, _ in found) >= sum(times[text] for text in texts)
    return found[0] if found and is_mostly else None


def _rival(heading: str, table: Table, keys: dict[int, str]) -> str | None:
    """The key that a heading has as good a claim to as the column that was taken for it: `Wounds` beside `Life`.

    So has one that names a stat among other words, as `Speed 2` and `Armor bonus` do.
    """
    layout = table.layout
    stats = {*layout.numbers, *(key for way in layout.required for key in way)}
    if named := next((key for word in re.findall(r"[^\W\d]+", heading) if (key := layout.key_of(word)) in stats), None):
        return named
    key = layout.stands_in_for(heading)
    taken = [table.headings[column] for column, its_key in keys.items() if its_key == key]
    return key if taken and not layout.key_of(taken[0]) else None


def _is_serial(column: Column) -> bool:
    numbers = column.numbers
    if any(re.match("0[0-9]", text) for text in column.texts.values()) or max(numbers, default=0) > _LARGEST_COUNT:
        return True
    return len(numbers) >= _LEAST_SERIAL and _are_consecutive(numbers)


def _may_be_serial(column: Column) -> bool:
    numbers = column.numbers
    return len(set(numbers)) == len(numbers) >= _LEAST_SERIAL or (len(numbers) > 1 and _are_consecutive(numbers))


def _are_consecutive(numbers: Sequence[int]) -> bool:
    return bool(numbers) and list(numbers) == list(range(numbers[0], numbers[0] + len(numbers)))


def _check_keys(table: Table, keys: dict[int, str], faults: Faults) -> None:
    """Each key that is needed has a column, and only a list has several. A merged heading is one heading."""
    layout, present = table.layout, list(keys.values())
    headings = Counter(key for key, _ in {(key, table.grid.origin(table.first_row, at)) for at, key in keys.items()})
    for column, key in keys.items():
        if headings[key] > 1 and key not in layout.lists:
            fault = f"{quoted(table.headings[column])} is one of {headings[key]} columns for {key}. {_IF_OWN}"
            faults.add(table.place(table.heading_row, column), fault)
    ways = [()] if "catalog" in present else layout.required
    missing = min(([key for key in ("name", *way) if key not in present] for way in ways), key=len)
    if missing and not any("Did you mean" in fault for fault in faults.found):
        faults.add(table.place(table.heading_row), f"there is no column for {listed(missing)}. Add the heading.")


def _check_swallowed_rows(table: Table, columns: Sequence[Column], faults: Faults) -> None:
    """A stray quote makes one cell of everything up to the next, and a spreadsheet program then saves it so."""
    least = max(4, len(table.headings) - 2)
    for column in columns:
        for number, text in column.texts.items():
            separator = max(",;\t", key=text.count)
            if text.count(separator) < least or table.layout.notation_of(text):
                continue
            cells = [cell.strip() for cell in re.split(f"[\n{separator}]", text)]
            if sum(bool(re.fullmatch(r"(?i)[0-9]{1,2}(d6?([+-][0-9]+)?)?", cell)) for cell in cells) >= 4:
                fault = 'this cell holds a whole row. Put the row back, and remove any stray quote (").'
                faults.add(table.place(number, column.number), fault)


def _is_figure(row: Sequence[str], layout: Layout) -> bool:
    """A name and several values in the game's notation. A rising scale, such as 1D, 2D, 3D, heads a table of odds."""
    values = [text for text in row if text[:1].isdigit() and layout.notation_of(text)]
    return 3 <= len(values) < len(list(filter(None, row))) and not _is_scale(values)


def _is_scale(values: Sequence[str]) -> bool:
    numbers = [tuple(map(int, re.findall("[0-9]{1,9}", value))) for value in values]
    return numbers == sorted(set(numbers))
