"""Read an xlsx file's visible tabs. A small file may unpack to a vast one, so its size is checked first."""

import io
import re
import warnings
import zipfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import Any, NamedTuple
from xml.parsers import expat

from ..errors import InputError

LARGEST_UNPACKED = 8 * 1024 * 1024  # of the tabs that are read, and again of all else
MOST_ROWS, MOST_CELLS = 10_000, 1_500_000
MOST_PARTS, MOST_ELEMENTS, DEEPEST = 10_000, 400_000, 40
_TOP_ROWS, _TOP_BYTES = 100, 256 * 1024  # enough of a tab to tell whether it has headings
_TOO_LARGE = f"the workbook is too large: the limit is {LARGEST_UNPACKED >> 20} MB unpacked, without its pictures."
TOO_MANY_ROWS = f"there are too many rows: the limit is {MOST_ROWS:,}."
_TOO_MANY_CELLS = f"there are too many cells: the limit is {MOST_CELLS:,}, empty ones included."
_NO_VALUE = "its formula has no saved value. Open the file in a spreadsheet program and save it, or type the value."
_TOO_DEEP = f"the workbook's XML defines entities, or is nested too deeply: the limit is {DEEPEST} levels."
_STRICT = "it is saved as a Strict Open XML Spreadsheet, which cannot be read. Save it as an Excel Workbook (.xlsx)."
_TAB_PART = re.compile(r"worksheets/[^/]+\.xml$")
_UNUSED_PART = re.compile("calcChain|pivotCache/|externalLinks/")


class BadCell(NamedTuple):
    """This cell has no value that can be used. That only matters in a column that is read."""

    fault: str
    shown: str = ""


@dataclass
class Tab:
    title: str = ""
    rows: dict[int, Sequence[object]] = field(default_factory=dict)
    merged: list[tuple[range, range]] = field(default_factory=list)  # rows as a spreadsheet shows them, columns from 0
    too_large: str = ""  # why only its top was read. That is no fault in a tab that holds no figures.


@dataclass
class _XmlPart:
    """A part of the file has its XML, and what openpyxl's quick reader does not tell of it."""

    xml: bytes
    elements: int = 0
    has_formulas: bool = False
    merged: list[str] = field(default_factory=list)
    too_large: str = ""


class _TooLargeError(InputError):
    pass


def read_tabs(content: bytes) -> list[Tab]:
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # about styles and extensions, which are not read
            return _tabs(_parts(content))
    except InputError:
        raise
    except Exception:  # openpyxl raises whatever a damaged part leads to
        raise InputError("this is not a workbook, or is damaged or has a password. Save it again as .xlsx.") from None


def _parts(content: bytes) -> dict[str, _XmlPart]:
    """Return the parts that cells depend on. Small tabs come first, so that a vast one cannot crowd them out."""
    if content.count(b"PK\x01\x02") > MOST_PARTS:
        raise InputError(f"the workbook has too many parts: the limit is {MOST_PARTS:,}.")
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        entries = [each for each in archive.infolist() if each.filename.endswith((".xml", ".rels"))]
        entries = [each for each in entries if not _UNUSED_PART.search(each.filename)]
        tabs = sorted((each for each in entries if _TAB_PART.search(each.filename)), key=lambda each: each.file_size)
        others = [each for each in entries if not _TAB_PART.search(each.filename)]
        if sum(each.file_size for each in others) > LARGEST_UNPACKED:
            raise InputError(_TOO_LARGE)
        parts, elements = dict[str, _XmlPart](), MOST_ELEMENTS
        for entry in others:
            parts[entry.filename] = _scanned(_unpacked(archive, entry, entry.file_size), elements)
            elements -= parts[entry.filename].elements
        room, elements = LARGEST_UNPACKED, MOST_ELEMENTS
        for entry in tabs:
            part = parts[entry.filename] = _tab_part(archive, entry, room, elements)
            room, elements = room - len(part.xml), elements - part.elements
            if room < -LARGEST_UNPACKED:
                raise InputError(_TOO_LARGE)
    if any(b"purl.oclc.org/ooxml/spreadsheetml" in part.xml[:2000] for part in parts.values()):
        raise InputError(_STRICT)
    return parts


def _unpacked(archive: zipfile.ZipFile, entry: zipfile.ZipInfo, most: int) -> bytes:
    with archive.open(entry) as file:
        return file.read(most)


def _tab_part(archive: zipfile.ZipFile, entry: zipfile.ZipInfo, room: int, elements: int) -> _XmlPart:
    """Return a tab whole or, if it is past a limit, its top rows."""
    try:
        if entry.file_size > room:
            raise _TooLargeError(_TOO_LARGE)
        if (xml := _unpacked(archive, entry, entry.file_size)).count(b"</c></row>") > MOST_ROWS:
            raise _TooLargeError(TOO_MANY_ROWS)
        return _scanned(xml, elements)
    except _TooLargeError as error:
        top = _unpacked(archive, entry, _TOP_BYTES)
        if not (ends := list(islice(re.finditer(rb"</(\w+:)?row>|<(\w+:)?sheetData>", top), _TOP_ROWS))):
            raise
        prefix = ends[-1][1] or ends[-1][2] or b""
        part = _scanned(top[: ends[-1].end()] + b"</%bsheetData></%bworksheet>" % (prefix, prefix), MOST_ELEMENTS)
        part.too_large = str(error)
        return part


def _scanned(xml: bytes, most_elements: int) -> _XmlPart:
    """Check a part against the limits. This is far quicker than openpyxl, and builds nothing."""
    part = _XmlPart(xml)
    inside: list[str] = []  # the elements that are open

    def refuse(*_: object) -> None:
        raise InputError(_TOO_DEEP)

    def start(name: str, attributes: dict[str, str]) -> None:
        inside.append(name := name.rpartition(":")[2])
        part.elements += 1
        if name == "f":
            part.has_formulas = True
        elif name == "mergeCell":
            part.merged.append(attributes["ref"])
        if len(inside) > DEEPEST:
            refuse()
        if part.elements > most_elements:
            raise _TooLargeError(_TOO_LARGE)

    parser = expat.ParserCreate()
    parser.StartElementHandler = start
    parser.EndElementHandler = lambda _: inside.pop()
    parser.EntityDeclHandler = refuse
    parser.Parse(xml, True)
    return part


def _tabs(parts: dict[str, _XmlPart]) -> list[Tab]:
    from openpyxl import load_workbook
    from openpyxl.utils import range_boundaries

    with zipfile.ZipFile(small := io.BytesIO(), "w") as archive:
        for name, part in parts.items():
            archive.writestr(name, part.xml)
    values: Any = load_workbook(small, read_only=True, data_only=True, keep_links=False)
    has_formulas = any(part.has_formulas for part in parts.values())
    formulas = load_workbook(small, read_only=True, keep_links=False) if has_formulas else None
    visible = [sheet for sheet in values.worksheets if sheet.sheet_state == "visible"]
    tabs = {sheet.title: Tab(sheet.title) for sheet in visible}
    room = MOST_CELLS
    for sheet in sorted(visible, key=lambda sheet: parts[sheet._worksheet_path].elements):
        tab, part = tabs[sheet.title], parts[sheet._worksheet_path]
        tab.too_large = part.too_large
        room -= _fill(tab, sheet, formulas[sheet.title] if formulas and part.has_formulas else None, room)
        if room < -MOST_CELLS:
            raise InputError(_TOO_MANY_CELLS)
        for bounds in map(range_boundaries, part.merged):
            left, top, right, bottom = (bound or 1 for bound in bounds)
            tab.merged.append((range(top, bottom + 1), range(left - 1, right)))
    return list(tabs.values())


def _fill(tab: Tab, values: Any, formulas: Any, room: int) -> int:
    """Read as many cells as there is room for, and return their number."""
    cells = 0
    written = _rows(formulas) if formulas else iter(())
    for number, row in enumerate(_rows(values), 1):
        if (cells := cells + len(row) + 1) > room and number > _TOP_ROWS:
            tab.too_large = _TOO_MANY_CELLS
            break
        with_formula = {column for column, cell in enumerate(next(written, ())) if cell.data_type == "f"}
        if row:
            tab.rows[number] = [_value(cell, column in with_formula) for column, cell in enumerate(row)]
    return cells


def _rows(sheet: Any) -> Iterator[Sequence[Any]]:
    sheet.reset_dimensions()  # some programs save a wrong size
    yield from sheet.iter_rows()


def _value(cell: Any, is_formula: bool) -> object:
    if cell.data_type == "e":
        return BadCell(f"it shows the error {cell.value}. Mend its formula.", str(cell.value))
    if isinstance(cell.value, str) and "_x" in cell.value:
        from openpyxl.utils.escape import unescape

        return unescape(cell.value)  # Excel saves a carriage return as _x000D_
    return BadCell(_NO_VALUE) if is_formula and cell.value is None and cell.data_type == "n" else cell.value
