"""The values in an xlsx file's visible tabs. A small file may unpack to a vast one, so its size is checked first."""

import io
import warnings
import zipfile
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Any, NamedTuple
from xml.parsers import expat

from .errors import InputError

LARGEST_UNPACKED = 8 * 1024 * 1024
MOST_CELLS, MOST_PARTS, MOST_ELEMENTS, DEEPEST = 1_500_000, 10_000, 400_000, 40
_TOO_LARGE = f"the workbook is too large: the limit is {LARGEST_UNPACKED >> 20} MB unpacked, without its pictures."
_NO_VALUE = "its formula has no saved value. Open the file in a spreadsheet program and save it, or type the value."


class Spoilt(NamedTuple):
    """A cell with no value that can be used. It only matters in a column that is read."""

    fault: str
    shown: str = ""


def read_tabs(content: bytes, most_rows: int) -> dict[str, dict[int, list[object]]]:
    """By title, and then by the number of the row."""
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # about styles and extensions, which are not read
            return _values(*_without_pictures(content, most_rows))
    except InputError:
        raise
    except Exception:  # openpyxl raises whatever a damaged part leads to
        raise InputError("this is not a workbook, or is damaged or has a password. Save it again as .xlsx.") from None


def _without_pictures(content: bytes, most_rows: int) -> tuple[io.BytesIO, bool]:
    """The parts that hold cells, and whether they have formulas."""
    small, elements = io.BytesIO(), Counter[str]()
    if content.count(b"PK\x01\x02") > MOST_PARTS:
        raise InputError(f"the workbook has too many parts: the limit is {MOST_PARTS:,}.")
    with zipfile.ZipFile(io.BytesIO(content)) as whole, zipfile.ZipFile(small, "w") as kept:
        parts = [part for part in whole.infolist() if part.filename.endswith((".xml", ".rels"))]
        if sum(part.file_size for part in parts) > LARGEST_UNPACKED:
            raise InputError(_TOO_LARGE)
        for part in parts:
            with whole.open(part) as file:
                kept.writestr(part.filename, xml := file.read(part.file_size))
            if xml.count(b"</c></row>") > most_rows:
                raise InputError(f"there are too many rows: the limit is {most_rows:,}.")
            _count_elements(xml, elements)
            if elements.total() > MOST_ELEMENTS:
                raise InputError(_TOO_LARGE)
    return small, any(name.rpartition(":")[2] == "f" for name in elements)


def _count_elements(xml: bytes, elements: Counter[str]) -> None:
    """Far quicker than openpyxl, and it builds nothing."""
    parser, inside = expat.ParserCreate(), list[str]()

    def refuse(*_: object) -> None:
        raise InputError(
            f"the workbook's XML defines entities, or is nested too deeply: the limit is {DEEPEST} levels."
        )

    def start(name: str, _: object) -> None:
        elements[name] += 1
        inside.append(name)
        if len(inside) > DEEPEST:
            refuse()

    parser.StartElementHandler, parser.EndElementHandler = start, lambda _: inside.pop()
    parser.EntityDeclHandler = refuse
    parser.Parse(xml, True)


def _values(workbook: io.BytesIO, has_formulas: bool) -> dict[str, dict[int, list[object]]]:
    formulas = {
        (title, number, column)
        for title, number, row in (_rows(workbook, values=False) if has_formulas else ())
        for column, cell in enumerate(row)
        if cell.data_type == "f"
    }
    tabs = defaultdict[str, dict[int, list[object]]](dict)
    for title, number, row in _rows(workbook, values=True):
        tabs[title][number] = [_value(cell, (title, number, column) in formulas) for column, cell in enumerate(row)]
    return tabs


def _value(cell: Any, is_formula: bool) -> object:
    if cell.data_type == "e":
        return Spoilt(f"it shows the error {cell.value}. Mend its formula.", str(cell.value))
    return Spoilt(_NO_VALUE) if is_formula and cell.value is None and cell.data_type == "n" else cell.value


def _rows(workbook: io.BytesIO, values: bool) -> list[tuple[str, int, Sequence[Any]]]:
    from openpyxl import load_workbook

    rows, cells = list[tuple[str, int, Sequence[Any]]](), 0
    for tab in load_workbook(workbook, read_only=True, data_only=values, keep_links=False).worksheets:
        tab.reset_dimensions()  # some programs save a wrong size
        for number, row in enumerate(tab.iter_rows() if tab.sheet_state == "visible" else (), 1):
            if (cells := cells + len(row) + 1) > MOST_CELLS:
                raise InputError(f"there are too many cells: the limit is {MOST_CELLS:,}, empty ones included.")
            if row:
                rows.append((tab.title, number, row))
    return rows
