"""CSV files, workbooks and DataFrames as rows of text, within limits. Knows no headings."""

import csv
import io
import re
import sys
import warnings
import zipfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import date, time, timedelta
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeGuard

from .errors import InputError
from .files import read_bytes, read_text

if TYPE_CHECKING:
    from pandas import DataFrame

TEXT_SHEETS, WORKBOOKS, OTHER_SHEETS = (".csv", ".tsv"), (".xlsx", ".xlsm"), (".xls", ".xlsb", ".ods", ".numbers")
SHEETS = (*TEXT_SHEETS, *WORKBOOKS, *OTHER_SHEETS)
LARGEST_TEXT, LARGEST_WORKBOOK, LARGEST_UNPACKED = (megabytes * 1024 * 1024 for megabytes in (4, 50, 8))
MOST_ROWS, MOST_COLUMNS = 10_000, 200
ROWS_ABOVE_HEADINGS = 50
_MOST_CELLS, _MOST_TAGS = 3_000_000, 700_000  # empty cells count: they cost time too
_SEPARATORS = ",;\t|"
_TOO_MANY_ROWS = f"there are too many rows: the limit is {MOST_ROWS:,}."
_NO_VALUE = "its formula has no saved value. Open the file in a spreadsheet program and save it, or type the value."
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
        return _tabs(content) if isinstance(content, bytes) else [_separated(content, likeness)]
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def frame_grid(frame: "DataFrame") -> Grid:
    """Rows are numbered by position, from 0, with the headings before them."""
    if len(frame) >= MOST_ROWS:
        raise InputError(_TOO_MANY_ROWS)
    if any(name is not None and name not in frame.columns for name in frame.index.names):
        frame = frame.reset_index()
    grid = Grid()
    values = frame.astype(object).where(frame.notna(), None).itertuples(index=False, name=None)
    for number, row in enumerate([tuple(frame.columns), *values], -1):
        _add_values(grid, number, row)
    return grid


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


def _tabs(content: bytes) -> list[Grid]:
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # about styles and extensions, which are not read
            return _read_tabs(*_without_pictures(content))
    except InputError:
        raise
    except Exception:  # openpyxl raises whatever a damaged part leads to
        raise InputError(
            "this is not a workbook, or it is damaged or has a password. Save it again as .xlsx."
        ) from None


def _without_pictures(content: bytes) -> tuple[io.BytesIO, bool]:
    """The parts that hold cells, once they are known to be small, and whether they have formulas."""
    small, tags, formulas = io.BytesIO(), 0, False
    if content.count(b"PK\x01\x02") > MOST_ROWS:
        raise InputError(f"the workbook has too many parts: the limit is {MOST_ROWS:,}.")
    with zipfile.ZipFile(io.BytesIO(content)) as whole, zipfile.ZipFile(small, "w") as kept:
        parts = [part for part in whole.infolist() if part.filename.endswith((".xml", ".rels"))]
        too_large = f"the workbook is too large: the limit is {LARGEST_UNPACKED >> 20} MB of cells, unpacked."
        if sum(part.file_size for part in parts) > LARGEST_UNPACKED:
            raise InputError(too_large)
        for part in parts:
            with whole.open(part) as file:
                xml = file.read(part.file_size)
            if (tags := tags + xml.count(b"<")) > _MOST_TAGS or b"<!DOCTYPE" in xml.replace(b"\0", b""):
                raise InputError(too_large)
            if xml.count(b"</c></row>") > MOST_ROWS:
                raise InputError(_TOO_MANY_ROWS)
            formulas |= bool(re.search(rb"<(\w+:)?f[ >/]", xml))
            kept.writestr(part.filename, xml)
    return small, formulas


def _read_tabs(workbook: io.BytesIO, has_formulas: bool) -> list[Grid]:
    grids: dict[str, Grid] = {}
    formulas = {
        (title, number, column)
        for title, number, row in (_rows(workbook, values=False) if has_formulas else ())
        for column, cell in enumerate(row)
        if cell.data_type == "f"
    }
    for title, number, row in _rows(workbook, values=True):
        grid = grids.setdefault(title, Grid(title))
        for column, cell in enumerate(row):
            if cell.data_type == "e":
                grid.spoilt[number, column] = f"it shows the error {cell.value}. Mend its formula."
            elif cell.value is None and cell.data_type == "n" and (title, number, column) in formulas:
                grid.spoilt[number, column] = _NO_VALUE
        _add_values(grid, number, [cell.value for cell in row])
    return list(grids.values())


def _rows(workbook: io.BytesIO, values: bool) -> Iterator[tuple[str, int, Sequence[Any]]]:
    from openpyxl import load_workbook

    cells = 0
    for tab in load_workbook(workbook, read_only=True, data_only=values, keep_links=False).worksheets:
        tab.reset_dimensions()  # some programs save a wrong size
        for number, row in enumerate(tab.iter_rows() if tab.sheet_state == "visible" else (), 1):
            if (cells := cells + len(row) + 1) > _MOST_CELLS:
                raise InputError(f"there are too many cells: the limit is {_MOST_CELLS:,}, empty ones included.")
            if row:
                yield tab.title, number, row


def _add_values(grid: Grid, number: int, values: Iterable[object]) -> None:
    cells = []
    for column, value in enumerate(values):
        if isinstance(value, date | time | timedelta):
            grid.spoilt[number, column] = _A_DATE
        cells.append(_text(value))
    grid.add(number, cells)


def _text(value: object) -> str:
    if isinstance(value, list | tuple):
        return "\n".join(map(str, value))
    if isinstance(value, float):
        return f"{value:.15g}"  # as a spreadsheet shows it
    return "" if value is None else str(value)
