"""These checks see that no filled cell is passed over: each is read, is plainly the designer's own, or is refused."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice, pairwise, takewhile
from typing import NamedTuple

from ..errors import Faults
from ..values import comma_list, normalized, quoted
from .columns import Column, columns_of, key_of, why_not_own
from .grids import ROWS_ABOVE_HEADINGS, SEPARATORS, Grid
from .headings import OWN, TEAM_KEYS, Layout
from .tables import SheetTable, is_comment

_IF_OWN = f"If the column is your own, start its heading with {OWN}."
_IF_A_NOTE = f"If the row is a note, start it with {quoted(OWN + ' ')}."
_TOTAL = re.compile(r"(?i)(.* )?((sub|grand)?[ -]?totals?|sum|averages?|avg)\W*")


class ColumnsRead(NamedTuple):
    keys: dict[int, str]  # of the columns that are read
    own: list[str]  # the names of the rest


def check_table(table: SheetTable) -> ColumnsRead:
    """Say which columns are read. Raise `InputError` for a column or a row that may have been meant otherwise."""
    faults, columns = Faults(), columns_of(table)
    keys: dict[int, str] = {}
    for column in columns:
        if key := key_of(column, table, keys.get(column.number - 1, "")):
            keys[column.number] = key
    unread = [column for column in columns if column.number not in keys]
    for column in unread:
        if fault := why_not_own(column, table, keys):
            faults.add(table.place(table.heading_row, column.number), f"{fault} {_IF_OWN}")
    _check_keys(table, keys, faults)
    _check_side_tables(table, columns, keys, faults)
    _check_swallowed_rows(table, columns, keys, faults)
    _check_rows(table, keys, faults)
    faults.raise_any()
    return ColumnsRead(keys, list(dict.fromkeys(column.name for column in unread)))


def check_rows_above(table: SheetTable, faults: Faults) -> None:
    """Above a tab's first headings there may be titles and notes, but no figure and no value for all of them."""
    missing = {*table.layout.numbers, "leader", "count", "catalog"} - set(table.headed_keys.values())
    for number, row in takewhile(lambda each: each[0] < table.first_row, table.grid.rows.items()):
        if is_comment(row):
            continue
        first, *rest = dict.fromkeys(filter(None, (part.strip() for cell in row for part in cell.split(":")))) or [""]
        if table.has_stats(row, 4) or _is_figure(row, table.layout):
            faults.add(table.place(number), f"this figure is above the headings. Move it below them. {_IF_A_NOTE}")
        elif len(rest) == 1 and (key := table.layout.key_of(first)) in missing:
            faults.add(table.place(number), f"{key} is not read above the headings. Give it a column. {_IF_A_NOTE}")


def check_other_tab(grid: Grid, label: str, tables: Sequence[SheetTable], faults: Faults) -> None:
    """A tab with no table is the designer's own, unless it holds figures or more about those of the other tabs."""
    layout = tables[0].layout
    top = dict(islice(grid.rows.items(), ROWS_ABOVE_HEADINGS))
    read = {key for table in tables for key in table.headed_keys.values()} - set(layout.lists)
    names = {normalized(name) for table in tables for name in _names(table)}
    rows = {number: row for number, row in top.items() if not is_comment(row)}
    about_figures = [number for number, row in rows.items() if not names.isdisjoint(map(normalized, row))]
    for number, row in rows.items():
        if number in about_figures:
            found = ((cell, layout.notation_of(cell)) for cell in row if cell)
            more = [cell for cell, notation in found if notation and notation.unmistakable]
        else:
            more = _more_headings(row, layout, read) if about_figures and number < about_figures[0] else []
        if more:
            fault = f"{quoted(more[0])} is not read from a tab apart from the figures' stats. Move it beside them."
        elif _is_figure(row, layout):
            fault = "this looks like a figure, but the tab has no row of headings. Add one."
        else:
            continue
        faults.add(f"{label}, row {number}", f"{fault} If the tab is your own, hide it.")
        return


def _more_headings(row: Sequence[str], layout: Layout, read: set[str]) -> list[str]:
    """Return the row's headings that would add to what is read of the figures. A count does so only in a team."""
    keys = {heading: key for heading in row if (key := layout.key_of(heading))}
    wanted = {*layout.lists, *layout.numbers, *layout.entries, "leader", "leadership"}
    wanted |= {"count"} if "team" in keys.values() else set()
    return [heading for heading, key in keys.items() if key in wanted - read]


def _names(table: SheetTable) -> Iterator[str]:
    columns = [column for column, key in table.headed_keys.items() if key == "name"]
    return (name for number in table.rows for column in columns if (name := table.grid.text(number, column)))


def _check_keys(table: SheetTable, keys: dict[int, str], faults: Faults) -> None:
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
        faults.add(table.place(table.heading_row), f"there is no column for {comma_list(missing)}. Add the heading.")


def _check_side_tables(table: SheetTable, columns: Sequence[Column], keys: dict[int, str], faults: Faults) -> None:
    """Beyond a blank column there may be another table, whose rows have nothing to do with the figures'."""
    gaps = [right.number for left, right in pairwise(columns) if right.number > left.number + 1]
    for gap in gaps:
        before = {key for number, key in keys.items() if number < gap}
        beyond = [column for column in columns if column.number >= gap]
        read = [column for column in beyond if column.number in keys and keys[column.number] not in TEAM_KEYS]
        has_names = "name" in before and any(table.layout.stands_in_for(each.heading) == "name" for each in beyond)
        if read and (has_names or any(keys[column.number] in before for column in read)):
            fault = "beyond a blank column, this may be another table. If it is not, remove the blank column."
            faults.add(table.place(table.heading_row, read[0].number), f"{fault} {_IF_OWN}")
            return


def _check_swallowed_rows(table: SheetTable, columns: Sequence[Column], keys: dict[int, str], faults: Faults) -> None:
    """A stray quote makes one cell of everything up to the next, and a spreadsheet program then saves it so."""
    separators = SEPARATORS if table.grid.title else table.grid.separator
    least = max(2, *keys, 0)
    for column in columns:
        for number, text in column.texts.items():
            separator = max(separators, key=text.count)
            # Prose has a space after its commas.
            if text.count(separator) - text.count(f"{separator} ") < least or table.layout.notation_of(text):
                continue
            stats = re.findall(r"(?i)(?<!\w)[0-9]{1,2}(?:d6?)?(?!\w)", text)
            if "\n" in text or (len(stats) >= 4 and text.count(separator) >= len(table.headings) - 1):
                fault = 'this cell holds a whole row. Put the row back, and remove any stray quote (").'
                faults.add(table.place(number, column.number), fault)


def _check_rows(table: SheetTable, keys: dict[int, str], faults: Faults) -> None:
    """A row of totals would pass for a figure or a click, and a title over some figures may mean a team."""
    names = [column for column, key in keys.items() if key == "name"]
    for number, row in table.rows.items():
        is_named = any(table.grid.text(number, column) for column in names)
        labels = [column for column in range(len(row)) if column in names or (not is_named and table.has_stats(row, 2))]
        if total := [column for column in labels if _TOTAL.fullmatch(row[column][-40:])]:
            fault = f"this looks like a row of totals. Start it with {quoted(OWN + ' ')}."
            faults.add(table.place(number, total[0]), fault)
        elif "team" not in keys.values() and _is_title(table, number):
            fault = "a title does not start a team. For teams, add a column called Team."
            faults.add(table.place(number), f"{fault} {_IF_A_NOTE}")


def _is_title(table: SheetTable, number: int) -> bool:
    """A title is one text alone in its row, which is merged across the figures below or stands over another table."""
    if _filled(table.rows[number]) > 1:
        return False
    if number == table.numbers[-1]:
        return table.end <= table.grid.numbers[-1] and table.end - number <= 2
    return len(table.rows[number]) < _filled(table.grid.rows[number])


def _is_figure(row: Sequence[str], layout: Layout) -> bool:
    """A figure has a name and values in the game's notation. A rising scale, such as 1D, 2D, 3D, heads a table."""
    values = [text for text in row if text[:1].isdigit() and layout.notation_of(text)]
    numbers = [tuple(map(int, re.findall("[0-9]{1,9}", value))) for value in values]
    return 4 <= len(values) < _filled(row) and numbers != sorted(set(numbers))


def _filled(row: Sequence[str]) -> int:
    return sum(map(bool, row))
