"""This module writes a designer's sheet with some cells changed and marked, as a text file or a workbook."""

import io
import re
import warnings
import zipfile
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from copy import copy
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

from ..views.spreadsheets import csv_line, set_cell

CHANGES = "# changed"  # the column that marks them in a text file, which has no colours
_COLOUR = "FFE699"
_MAIN = "{http://schemas.openxmlformats.org/spreadsheetml/2006/main}"
_EXTENSION = "{http://schemas.microsoft.com/office/spreadsheetml/2009/9/main}"


@dataclass
class Marks:
    """Marks are one tab's changes. Rows have the numbers that a spreadsheet shows, and columns count from 0."""

    rows: dict[int, Sequence[str]]  # as they were read
    headings: dict[int, dict[int, str]] = field(default_factory=dict)  # each table's, by their row and column
    read: set[tuple[int, int]] = field(default_factory=set)  # the cells that warbalance reads
    values: dict[tuple[int, int], object] = field(default_factory=dict)  # None empties a cell
    _copied: dict[int, tuple[int, int]] = field(default_factory=dict)  # each new row's original, and the row it follows
    _added: dict[str, int] = field(default_factory=dict)

    @property
    def has_new_rows(self) -> bool:
        return bool(self._copied)

    def old(self, row: int, column: int) -> str:
        original = self._copied[row][0] if row in self._copied else row
        return "".join(self.rows.get(original, [])[column : column + 1])

    def set(self, row: int, column: int, value: object) -> None:
        self.values.pop((row, column), None)
        if self.old(row, column) != ("" if value is None else str(value)):
            self.values[row, column] = value

    def new_row(self, like: int, after: int) -> int:
        """Copy a row. Text has it after the row given, and a workbook at its end, since moved cells break formulas."""
        self._copied[number := max(self.rows) + len(self._copied) + 1] = like, after
        return number

    def new_column(self, heading: str, row: int) -> int:
        if heading not in self._added:
            self._added[heading] = self._width()
        self.values[row, self._added[heading]] = self.headings[row][self._added[heading]] = heading
        return self._added[heading]

    def as_text(self, separator: str) -> bytes:
        earlier = [column for own in self.headings.values() for column, heading in own.items() if heading == CHANGES]
        marks = min(earlier, default=self._width())
        columns, notes = range(max(self._width(), marks + 1)), defaultdict[int, list[str]](list)
        rows = {row: [self.old(row, column) for column in columns] for row in [*self.rows, *self._copied]}
        for (row, column), value in self.values.items():
            rows[row][column] = "" if value is None else str(value)
            headings = self.headings[max(each for each in self.headings if each <= row)]
            notes[row].append(f"{headings.get(column) or 'a cell'} was {self.old(row, column) or 'empty'}")
        for row, changed in (notes | {row: ["new row"] for row in self._copied}).items():
            rows[row][marks] = "; ".join(changed)
        for row in self.headings:
            rows[row][marks] = CHANGES
        places = {row: row for row in range(1, max(self.rows) + 1)}
        places |= {row: after for row, (_, after) in self._copied.items()}
        lines = (csv_line(rows.get(row, []), separator, guard=False) for row in sorted(places, key=places.__getitem__))
        return "".join(lines).encode("utf-8-sig")

    def apply_to(self, tab: Any, saved: Any) -> None:
        """Change a workbook's tab. `saved` is the same tab, with each formula's value in its place."""
        from openpyxl.cell import MergedCell
        from openpyxl.comments import Comment
        from openpyxl.styles import PatternFill

        # Saving drops the values of formulas, so those that are read give way to their values.
        for row, column in self.read:
            if (cell := tab.cell(row, column + 1)).data_type == "f":
                set_cell(cell, saved[cell.coordinate].value)
            elif isinstance(cell.value, str) and cell.value.strip() != self.old(row, column):
                set_cell(cell, _typed(self.old(row, column)))  # a ditto mark must not follow a change
        new_cells = [(row, column) for row in self._copied for column in range(self._width())]
        self._unmerge(tab, saved, [*self.values, *new_cells])
        for row, column in new_cells:
            original = saved.cell(self._copied[row][0], column + 1)
            set_cell(cell := tab.cell(row, column + 1), _typed(self.old(row, column)))
            cell.font, cell.alignment = copy(original.font), copy(original.alignment)
        for row, column in dict.fromkeys([*self.values, *new_cells]):
            cell = tab.cell(row, column + 1)
            cell.fill = PatternFill("solid", fgColor=_COLOUR)
            if (row, column) in self.values and not isinstance(cell, MergedCell):
                set_cell(cell, self.values[row, column])
                if row not in self._copied and self.old(row, column) and not cell.comment:
                    cell.comment = Comment(f"Was {self.old(row, column)}", "warbalance")

    def _unmerge(self, tab: Any, saved: Any, changed: Iterable[tuple[int, int]]) -> None:
        """A range stays merged if all of it gets one new value. Otherwise each cell keeps what it was read as."""
        touched = set(changed)
        for merged in list(tab.merged_cells.ranges):
            cells = [(row, column - 1) for row, column in merged.cells]
            as_one = all(cell in self.values and self.values[cell] == self.values[cells[0]] for cell in cells)
            if not as_one and not touched.isdisjoint(cells):
                tab.unmerge_cells(str(merged))
                for row, column in (cell for cell in cells if self.old(*cell)):
                    set_cell(tab.cell(row, column + 1), saved.cell(merged.min_row, merged.min_col).value)

    def _width(self) -> int:
        used = (column for row in self.rows.values() for column, text in enumerate(row) if text)
        return max([*used, *self._added.values()]) + 1


def marked_workbook(source: Path, tabs: Mapping[str, Marks]) -> bytes:
    from openpyxl import load_workbook

    original, content = _with_plain_dropdowns(source), io.BytesIO()
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # about the extensions that it drops
        workbook = load_workbook(original, keep_vba=source.suffix.lower() == ".xlsm", rich_text=True)
        saved = load_workbook(original, data_only=True)
        for title, marks in tabs.items():
            marks.apply_to(workbook[title], saved[title])
        workbook.save(content)
    return content.getvalue()


def _typed(text: str) -> object:
    return int(text) if re.fullmatch("0|[1-9][0-9]{0,14}", text) else text or None


def _with_plain_dropdowns(source: Path) -> io.BytesIO:
    """Excel saves a dropdown that points at another tab as an extension, which openpyxl would drop."""
    with zipfile.ZipFile(source) as original, zipfile.ZipFile(content := io.BytesIO(), "w") as plain:
        for name in original.namelist():
            part = original.read(name)
            plain.writestr(name, _dropdowns_moved(part) if "worksheets/" in name and b":sqref" in part else part)
    return content


def _dropdowns_moved(xml: bytes) -> bytes:
    tab = ElementTree.fromstring(xml)
    if (plain := tab.find(f"{_MAIN}dataValidations")) is None:
        plain = ElementTree.SubElement(tab, f"{_MAIN}dataValidations")
    for extended in list(tab.iter(f"{_EXTENSION}dataValidation")):
        options = {key: value for key, value in extended.attrib.items() if not key.startswith("{")}
        dropdown = ElementTree.SubElement(plain, f"{_MAIN}dataValidation", options)
        for child in extended:
            key, text = child.tag.rpartition("}")[2], "".join(child.itertext()).strip()
            if key == "sqref":
                dropdown.set(key, text)
            else:
                ElementTree.SubElement(dropdown, f"{_MAIN}{key}").text = text
    return bytes(ElementTree.tostring(tab))
