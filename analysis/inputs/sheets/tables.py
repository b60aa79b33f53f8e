"""This module finds the tables in a grid. A table is one or two rows of headings, and the rows under them."""

import sys
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import dropwhile, islice, pairwise, zip_longest

from .grids import ROWS_ABOVE_HEADINGS, Grid, letters
from .headings import OWN, TEAM_KEYS, Layout, is_note_heading, plain_heading


@dataclass(frozen=True)
class SheetTable:
    grid: Grid
    label: str  # the file, and any tab
    layout: Layout
    headings: Sequence[str]
    first_row: int  # of the headings
    heading_row: int  # their last
    end: int = sys.maxsize  # the first row of the next table

    def place(self, row: int, column: int | None = None) -> str:
        return f"{self.label}, row {row}" + ("" if column is None else f", column {letters(column)}")

    @cached_property
    def numbers(self) -> list[int]:
        """These are the numbers of the filled rows below the headings."""
        numbers = self.grid.numbers
        return numbers[bisect_right(numbers, self.heading_row) : bisect_left(numbers, self.end)]

    @cached_property
    def rows(self) -> dict[int, Sequence[str]]:
        """These are the rows below the headings, without comments."""
        rows = {number: self._without_banner(number) for number in self.numbers}
        return {number: row for number, row in rows.items() if not is_comment(row)}

    @cached_property
    def headed_keys(self) -> dict[int, str]:
        return self.layout.keys_of(self.headings)

    def has_stats(self, row: Sequence[str], least: int) -> bool:
        """Say whether at least so many of the row's cells under the stats' headings start as stats do."""
        stats = [column for column, key in self.headed_keys.items() if key in self.layout.required_keys]
        return sum(row[column][:1].isdigit() for column in stats if column < len(row)) >= least

    def _without_banner(self, number: int) -> Sequence[str]:
        """One merged cell that is all of its row is a line of text, and no value for each column."""
        row = self.grid.rows[number]
        origins = {self.grid.origin(number, column) for column, text in enumerate(row) if text}
        return row[: min(origins)[1] + 1] if len(origins) == 1 else row


def tables_in(grid: Grid, label: str, layouts: Sequence[Layout]) -> list[SheetTable]:
    """Return a grid's tables. It has none unless the first is near its top."""
    if not any(_layout_of(row, layouts) for row in islice(grid.rows.values(), ROWS_ABOVE_HEADINGS)):
        return []
    found = {number: layout for number, row in grid.rows.items() if (layout := _layout_of(row, layouts))}
    # A row of headings may be commented out, and it may also just start with a column of the designer's own.
    found = {number: layout for number, layout in found.items() if not is_comment(grid.rows[number])} or found
    tables = [_headed(grid, label, layout, number) for number, layout in found.items() if number + 1 not in found]
    # Above the first figures, a legend may name the stats too.
    ended = (replace(table, end=following.first_row) for table, following in pairwise(tables))
    return [*dropwhile(_is_legend, ended), tables[-1]]


def is_comment(row: Sequence[str]) -> bool:
    """Say whether a row is a comment. A figure called #1 is none, since it has other cells."""
    first, *others = filter(None, row)
    return first.startswith(OWN) and (first.startswith(f"{OWN} ") or set(others) <= {first})


def _layout_of(row: Sequence[str], layouts: Sequence[Layout]) -> Layout | None:
    """Return the layout of the game whose headings this row holds, if any."""
    words = [cell for cell in row if cell and not cell[0].isdigit()]
    likeness: dict[int, Layout] = {}
    starts = {word[:2].lower() for word in words}
    for layout in (each for each in layouts if not starts.isdisjoint(each.needed_starts)):
        keys = set(layout.keys_of(words).values())
        stats = max(len(keys.intersection(way)) for way in layout.required)
        if {"name", "catalog"} <= keys or (stats >= 2 and stats + ("name" in keys) >= 3):
            likeness.setdefault(len(keys - set(layout.entries)), layout)
    return likeness[max(likeness)] if likeness else None


def _headed(grid: Grid, label: str, layout: Layout, number: int) -> SheetTable:
    """Return the table whose headings are in this row, and perhaps in the one above or below it."""
    table = SheetTable(grid, label, layout, grid.rows[number], number, number)
    above, below = grid.rows.get(number - 1), grid.rows.get(number + 1)
    if above and not is_comment(above) and _is_words(above, layout):
        both = replace(table, headings=list(_combined(above, table.headings, layout)), first_row=number - 1)
        is_merged = any(grid.origin(number, column)[0] < number for column in range(len(table.headings)))
        if is_merged or both.headed_keys != table.headed_keys:
            return both
    if below and _are_subheadings(number + 1, table):
        return replace(table, headings=list(_combined(table.headings, below, layout)), heading_row=number + 1)
    return table


def _is_words(row: Sequence[str], layout: Layout) -> bool:
    return not any(cell[:1].isdigit() or (layout.notation_of(cell) and not layout.key_of(cell)) for cell in row if cell)


def _are_subheadings(number: int, table: SheetTable) -> bool:
    """Say whether a row is like Value and Ability under Speed, or 1 and 2 under Skills. It has no name or team."""
    grid = table.grid
    row = [text if grid.origin(number, column)[0] == number else "" for column, text in enumerate(grid.rows[number])]
    if not any(row):
        return True  # headings that are merged down over a second row
    keys, layout = table.headed_keys, table.layout
    if is_comment(row) or any(text and keys.get(column) in ("name", *TEAM_KEYS) for column, text in enumerate(row)):
        return False
    may_be_numbered = None, *layout.lists
    words = [text for column, text in enumerate(row) if not text.isdigit() or keys.get(column) not in may_be_numbered]
    return _is_words(words, layout) and any(text and column in keys for column, text in enumerate(row))


def _combined(upper: Sequence[str], lower: Sequence[str], layout: Layout) -> Iterator[str]:
    """Yield, for each column, the text that says what it holds: both cells together, the lower, or the upper."""
    group = ""
    known = set(layout.keys_of(lower).values()) - set(layout.lists)
    for top, bottom in zip_longest(upper, lower, fillvalue=""):
        group = top or group  # in a text file, a heading over several columns stands in the first alone
        if plain_heading(bottom) and layout.key_of(f"{group} {bottom}") not in (None, *TEAM_KEYS):
            yield f"{group} {bottom}".strip()
        elif not bottom:
            yield top
        elif layout.key_of(top) in (None, *TEAM_KEYS, *known) or layout.keys_of([bottom]) or is_note_heading(bottom):
            yield bottom
        else:
            yield top


def _is_legend(table: SheetTable) -> bool:
    keys = table.headed_keys.values()
    return "catalog" not in keys and not any(table.has_stats(row, 1) for row in table.rows.values())
