"""This module reads CSV files, workbooks and DataFrames as rows of text, within limits. It knows no headings."""

import csv
import io
import re
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from datetime import date, time, timedelta
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, TypeGuard

from ..errors import InputError, located
from ..files import read_bytes, read_text
from .xlsx import MOST_CELLS, MOST_ROWS, TOO_MANY_ROWS, BadCell, Tab, read_tabs

if TYPE_CHECKING:
    from pandas import DataFrame

TEXT_SHEETS = (".csv", ".tsv")
WORKBOOKS = (".xlsx", ".xlsm")
OTHER_SHEETS = (".xls", ".xlsb", ".ods", ".numbers")
SHEETS = (*TEXT_SHEETS, *WORKBOOKS, *OTHER_SHEETS)
LARGEST_TEXT, LARGEST_WORKBOOK = 4 * 1024 * 1024, 50 * 1024 * 1024
MOST_COLUMNS = 200
ROWS_ABOVE_HEADINGS = 50
_MOST_COVERED_ROWS = 30  # below the last row that holds anything of its own
SEPARATORS = ",;\t|"
_A_DATE = "the spreadsheet has turned this into a date or time. Format the cell as text, and type it again."


@dataclass
class Grid:
    """A grid has the rows that hold anything, by the numbers that a spreadsheet shows."""

    title: str = ""  # of a workbook's tab
    separator: str = ","
    rows: dict[int, list[str]] = field(default_factory=dict)
    bad_cells: dict[tuple[int, int], str] = field(default_factory=dict)  # what is wrong, by row and column
    origins: dict[tuple[int, int], tuple[int, int]] = field(default_factory=dict)  # of cells that a merged one covers
    too_large: str = ""  # the limit that it is past, if only its top was read

    def add(self, number: int, cells: Sequence[str]) -> None:
        if "".join(cells[MOST_COLUMNS:]).strip():
            self.too_large = self.too_large or f"row {number} has too many columns: the limit is {MOST_COLUMNS}."
        if any(row := [cell.strip() for cell in cells[:MOST_COLUMNS]]):
            self.rows[number] = row
        if len(self.rows) > MOST_ROWS:
            self.too_large = TOO_MANY_ROWS

    @cached_property
    def numbers(self) -> list[int]:
        """These are the rows' numbers in order. Ask only once the grid is complete."""
        return list(self.rows)

    def text(self, row: int, column: int) -> str:
        cells = self.rows.get(row, ())
        return cells[column] if column < len(cells) else ""

    def origin(self, row: int, column: int) -> tuple[int, int]:
        """Return the cell in which this one's value was typed: itself, or the first of a merged range."""
        return self.origins.get((row, column), (row, column))


def letters(column: int) -> str:
    """Return a column's letters: 0 is A, and 26 is AA."""
    return (letters(column // 26 - 1) if column >= 26 else "") + chr(ord("A") + column % 26)


def is_sheet(path: Path) -> bool:
    return path.suffix.lower() in SHEETS


def is_frame(value: object) -> TypeGuard["DataFrame"]:
    return "pandas" in sys.modules and isinstance(value, sys.modules["pandas"].DataFrame)


def read_sheet_file(path: Path) -> bytes | str:
    """Return a workbook's bytes, or a text file's text."""
    if path.suffix.lower() in OTHER_SHEETS:
        raise InputError(f"{path}: {path.suffix} files cannot be read. Save it as .xlsx or .csv.")
    return read_bytes(path, LARGEST_WORKBOOK) if path.suffix.lower() in WORKBOOKS else read_text(path, LARGEST_TEXT)


def grids_in(path: Path, content: bytes | str, likeness: Callable[[Sequence[str]], int]) -> list[Grid]:
    """Return a grid for each visible tab. Text is split by the separator that gives the likeliest headings."""
    with located(str(path)):
        if isinstance(content, str):
            return [_separated(content, likeness)]
        return list(map(_grid, read_tabs(content)))


def frame_grid(frame: "DataFrame") -> Grid:
    """Rows are numbered by position, from 0, with the headings before them."""
    if len(frame) >= MOST_ROWS:
        raise InputError(TOO_MANY_ROWS)
    if any(name is not None and name not in frame.columns for name in frame.index.names):
        frame = frame.reset_index()
    values = frame.astype(object).where(frame.notna(), None).itertuples(index=False, name=None)
    levels = [frame.columns.get_level_values(level) for level in range(frame.columns.nlevels)]
    # pandas makes up a heading where a file has none.
    headings = [["" if str(each).startswith("Unnamed: ") else each for each in level] for level in levels]
    return _grid(Tab(rows=dict(enumerate([*headings, *values], -len(headings)))))


def _separated(content: str, likeness: Callable[[Sequence[str]], int]) -> Grid:
    def best_heading(separator: str) -> int:
        rows = filter(any, csv.reader(io.StringIO(content[:60_000]), delimiter=separator, skipinitialspace=True))
        return max((likeness(row[:MOST_COLUMNS]) for row in islice(rows, ROWS_ABOVE_HEADINGS)), default=0)

    grid, number = Grid(separator=max(SEPARATORS, key=best_heading)), 0
    try:
        rows = csv.reader(io.StringIO(content), delimiter=grid.separator, skipinitialspace=True, strict=True)
        for number, row in enumerate(rows, 1):
            if any(row):
                _check_ditto_marks(number, row, grid.separator)
                grid.add(number, row)
            if grid.too_large or number > 200 * MOST_ROWS:
                raise InputError(grid.too_large or TOO_MANY_ROWS)
    except csv.Error as error:
        fix = 'Close each quote, and double a quote that is part of a cell ("").'
        raise InputError(f"row {number + 1} cannot be split into cells: {error}. {fix}") from None
    return grid


def _check_ditto_marks(number: int, row: Sequence[str], separator: str) -> None:
    """Refuse two ditto marks in cells of their own, which would open and close a quotation of all between them."""
    edges = separator, "\n"
    for column, cell in enumerate(row):
        if separator in cell and (bare := cell.strip(" ")).startswith(edges) and bare.endswith(edges):
            fix = 'If the quotes (") are ditto marks, write the values out.'
            raise InputError(f"row {number}, column {letters(column)}: two quotes make other cells part of it. {fix}")


def _grid(tab: Tab) -> Grid:
    grid = Grid(tab.title, too_large=tab.too_large)
    for number, values in tab.rows.items():
        for column, value in enumerate(values):
            if isinstance(value, date | time | timedelta):
                grid.bad_cells[number, column] = _A_DATE
            elif isinstance(value, BadCell):
                grid.bad_cells[number, column] = value.fault
        grid.add(number, list(map(_text, values)))
    if tab.merged and grid.rows:
        _spread(tab.merged, grid)
    return grid


def _spread(merged: Sequence[tuple[range, range]], grid: Grid) -> None:
    """Give each merged cell's value to every cell that it covers."""
    last, cells = max(grid.rows) + _MOST_COVERED_ROWS, 0
    for rows, columns in merged:
        origin = (rows.start, columns.start)
        rows = rows[: max(0, last - rows.start)]
        columns = columns[:MOST_COLUMNS]
        if not (text := grid.text(*origin)):
            continue
        if (cells := cells + len(rows) * columns.stop) > MOST_CELLS:
            grid.too_large = f"its merged cells cover too many others: the limit is {MOST_CELLS:,}."
            break
        for number in rows:
            row = grid.rows.setdefault(number, [])
            row += [""] * (columns.stop - len(row))
            row[columns.start : columns.stop] = [text] * len(columns)
            grid.origins |= {(number, column): origin for column in columns}
    grid.rows = dict(sorted(grid.rows.items()))


def _text(value: object) -> str:
    if isinstance(value, BadCell):
        return value.shown
    if isinstance(value, list | tuple):
        return "\n".join(map(str, value))
    if isinstance(value, float):
        return f"{value:.15g}"  # as a spreadsheet shows it
    return "" if value is None else re.sub(r"\r\n?", "\n", str(value))
