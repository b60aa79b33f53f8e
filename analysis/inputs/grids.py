"""CSV files, workbooks and DataFrames as rows of text, within limits. Knows no headings."""

import csv
import io
import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date, time, timedelta
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, TypeGuard

from .errors import InputError
from .files import read_bytes, read_text
from .workbooks import Spoilt, read_tabs

if TYPE_CHECKING:
    from pandas import DataFrame

TEXT_SHEETS, WORKBOOKS, OTHER_SHEETS = (".csv", ".tsv"), (".xlsx", ".xlsm"), (".xls", ".xlsb", ".ods", ".numbers")
SHEETS = (*TEXT_SHEETS, *WORKBOOKS, *OTHER_SHEETS)
LARGEST_TEXT, LARGEST_WORKBOOK = 4 * 1024 * 1024, 50 * 1024 * 1024
MOST_ROWS, MOST_COLUMNS = 10_000, 200
ROWS_ABOVE_HEADINGS = 50
_SEPARATORS = ",;\t|"
_TOO_MANY_ROWS = f"there are too many rows: the limit is {MOST_ROWS:,}."
_A_DATE = "the spreadsheet has turned this into a date or time. Format the cell as text, and type it again."


@dataclass
class Grid:
    """The rows that hold anything, by the numbers that a spreadsheet shows."""

    title: str = ""  # of a workbook's tab
    separator: str = ","
    rows: dict[int, list[str]] = field(default_factory=dict)
    spoilt: dict[tuple[int, int], str] = field(default_factory=dict)  # what is wrong, by row and column

    def add(self, number: int, cells: Sequence[str]) -> None:
        if "".join(cells[MOST_COLUMNS:]).strip():
            raise InputError(f"row {number} has too many columns: the limit is {MOST_COLUMNS}.")
        if any(row := [cell.strip() for cell in cells[:MOST_COLUMNS]]):
            self.rows[number] = row
        if len(self.rows) > MOST_ROWS:
            raise InputError(_TOO_MANY_ROWS)


def letters(column: int) -> str:
    """0 is A, and 26 is AA."""
    return (letters(column // 26 - 1) if column >= 26 else "") + chr(ord("A") + column % 26)


def is_sheet(path: Path) -> bool:
    return path.suffix.lower() in SHEETS


def is_frame(value: object) -> TypeGuard["DataFrame"]:
    return "pandas" in sys.modules and isinstance(value, sys.modules["pandas"].DataFrame)


def read_grids(path: Path, likeness: Callable[[Sequence[str]], int]) -> list[Grid]:
    """A grid for each visible tab. A text file is split by the separator that gives the likeliest row of headings."""
    if path.suffix.lower() in OTHER_SHEETS:
        raise InputError(f"{path}: {path.suffix} files cannot be read. Save it as .xlsx or .csv.")
    is_workbook = path.suffix.lower() in WORKBOOKS
    content = read_bytes(path, LARGEST_WORKBOOK) if is_workbook else read_text(path, LARGEST_TEXT)
    try:
        if isinstance(content, str):
            return [_separated(content, likeness)]
        return [_tab(title, rows) for title, rows in read_tabs(content, MOST_ROWS).items()]
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def frame_grid(frame: "DataFrame") -> Grid:
    """Rows are numbered by position, from 0, with the headings before them."""
    if len(frame) >= MOST_ROWS:
        raise InputError(_TOO_MANY_ROWS)
    if any(name is not None and name not in frame.columns for name in frame.index.names):
        frame = frame.reset_index()
    values = frame.astype(object).where(frame.notna(), None).itertuples(index=False, name=None)
    return _tab("", dict(enumerate([tuple(frame.columns), *values], -1)))


def _separated(content: str, likeness: Callable[[Sequence[str]], int]) -> Grid:
    def best_heading(separator: str) -> int:
        rows = filter(any, csv.reader(io.StringIO(content[:60_000]), delimiter=separator, skipinitialspace=True))
        return max((likeness(row[:MOST_COLUMNS]) for row in islice(rows, ROWS_ABOVE_HEADINGS)), default=0)

    grid, number = Grid(separator=max(_SEPARATORS, key=best_heading)), 0
    try:
        rows = csv.reader(io.StringIO(content), delimiter=grid.separator, skipinitialspace=True, strict=True)
        for number, row in enumerate(rows, 1):
            if number > 200 * MOST_ROWS:
                raise InputError(_TOO_MANY_ROWS)
            if any(row):
                grid.add(number, row)
    except csv.Error as error:
        fix = 'Close each quote, and double a quote that is part of a cell ("").'
        raise InputError(f"row {number + 1} cannot be split into cells: {error}. {fix}") from None
    return grid


def _tab(title: str, rows: Mapping[int, Sequence[object]]) -> Grid:
    grid = Grid(title)
    for number, values in rows.items():
        _add_values(grid, number, values)
    return grid


def _add_values(grid: Grid, number: int, values: Iterable[object]) -> None:
    cells = []
    for column, value in enumerate(values):
        if isinstance(value, date | time | timedelta):
            grid.spoilt[number, column] = _A_DATE
        elif isinstance(value, Spoilt):
            grid.spoilt[number, column] = value.fault
        cells.append(_text(value))
    grid.add(number, cells)


def _text(value: object) -> str:
    if isinstance(value, Spoilt):
        return value.shown
    if isinstance(value, list | tuple):
        return "\n".join(map(str, value))
    if isinstance(value, float):
        return f"{value:.15g}"  # as a spreadsheet shows it
    return "" if value is None else str(value)
