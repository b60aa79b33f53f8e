"""Encode tables as CSV files and workbooks, in which no text can pass for a formula."""

import csv
import io
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from .checksums import BLANK_CHECKSUM, csv_with_checksum, workbook_with_checksum

_LONGEST_TITLE = 31
_FORMULA_STARTS = ("=", "+", "-", "@")


def csv_bytes(rows: Sequence[Mapping[str, Any]]) -> bytes:
    """Return a result's table as a CSV file with a checksum."""
    texts = [["" if cell is None else str(_never_a_formula(cell)) for cell in line] for line in _lines(rows)]
    return csv_with_checksum(texts)


def csv_line(cells: Iterable[object], separator: str = ",", *, guard: bool = True) -> str:
    """Return one line of a CSV file. Without `guard`, as for a user's own cells, a formula stays a formula."""
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerow(map(_never_a_formula, cells) if guard else cells)
    return text.getvalue()


def workbook_bytes(tables: Mapping[str, Sequence[Mapping[str, Any]]]) -> bytes:
    """Return a result's tables as a workbook with a checksum."""
    return workbook_with_checksum(tabs_bytes({title: _lines(rows) for title, rows in tables.items()}, BLANK_CHECKSUM))


def tabs_bytes(tabs: Mapping[str, Sequence[Sequence[object]]], identifier: str | None = None) -> bytes:
    """Return a workbook. In each tab the first full row holds the headings, which stay in view."""
    from openpyxl import Workbook
    from openpyxl.styles import Font

    workbook, content = Workbook(), io.BytesIO()
    workbook.properties.identifier = identifier
    workbook.remove(workbook.worksheets[0])
    for title, lines in tabs.items():
        tab = workbook.create_sheet(title[:_LONGEST_TITLE])
        top = lines.index(max(lines, key=len))
        for number, line in enumerate(lines, 1):
            for column, value in enumerate(line, 1):
                set_cell(tab.cell(number, column), value)
        for heading, cells in zip(tab[top + 1], zip(*lines[top:], strict=True), strict=False):
            heading.font = Font(bold=True)
            tab.column_dimensions[heading.column_letter].width = 2 + min(40, max(len(str(cell)) for cell in cells))
        tab.freeze_panes = f"A{top + 2}"
    workbook.save(content)
    return content.getvalue()


def set_cell(cell: Any, value: object) -> None:
    """Fill a workbook's cell. Text stays text, even if it looks like a formula."""
    if value is None or isinstance(value, int | float):
        cell.value = value
    else:
        cell.value = re.sub(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]", " ", str(value))
        cell.data_type = "s"
        if _never_a_formula(cell.value) != cell.value:
            cell.quotePrefix = True  # so that it stays text when it is edited, too


def _lines(rows: Sequence[Mapping[str, Any]]) -> list[Sequence[object]]:
    columns = list(dict.fromkeys(column for row in rows for column in row))
    return [columns, *([row.get(column) for column in columns] for row in rows)]


def _never_a_formula(cell: object) -> object:
    return f"'{cell}" if isinstance(cell, str) and cell.lstrip().startswith(_FORMULA_STARTS) else cell
