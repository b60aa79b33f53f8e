"""Writing results to files, safely."""

import csv
import io
import os
import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

Destination = str | os.PathLike[str]

DRAFTS = ".warbalance-*.part"
_LONGEST_TITLE = 31
_FORMULA_STARTS = ("=", "+", "-", "@")


def check_page_name(path: Destination) -> None:
    """Under these names, no program would open a web page."""
    if Path(path).suffix.lower() in (".pdf", ".png", ".jpg", ".svg", ".docx", ".xlsx", ".csv"):
        raise ValueError(f"a report is a web page. Name it {Path(path).stem}.html; a browser can print it as a PDF.")


def write_whole(path: Destination, content: bytes | Iterable[bytes], *, flush: bool = True) -> None:
    """Write all of a file or none of it, so that a failure leaves what was there. Raises `OSError`.

    Without `flush` it is quicker, but a power cut may leave the file empty.
    """
    target, chunks = Path(path).expanduser(), [content] if isinstance(content, bytes) else content
    if target.exists() and not target.is_file():
        target.write_bytes(b"".join(chunks))  # a pipe or a device must not be replaced
        return
    target = target.resolve()
    target.parent.mkdir(parents=True, exist_ok=True)
    draft = target.with_name(DRAFTS.replace("*", os.urandom(6).hex()))
    try:
        with draft.open("wb") as file:
            file.writelines(chunks)
            if flush:
                file.flush()
                os.fsync(file.fileno())
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


def csv_text(rows: Sequence[Mapping[str, Any]]) -> str:
    return "".join(map(csv_line, _lines(rows)))


def csv_line(cells: Iterable[object], separator: str = ",", *, guard: bool = True) -> str:
    """Without `guard`, as for a user's own cells, a formula stays one."""
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerow(map(_never_a_formula, cells) if guard else cells)
    return text.getvalue()


def workbook_bytes(tables: Mapping[str, Sequence[Mapping[str, Any]]]) -> bytes:
    return tabs_bytes({title: _lines(rows) for title, rows in tables.items()})


def tabs_bytes(tabs: Mapping[str, Sequence[Sequence[object]]]) -> bytes:
    """A workbook. In each tab the first full row holds the headings, which stay in view."""
    from openpyxl import Workbook
    from openpyxl.styles import Font

    workbook, content = Workbook(), io.BytesIO()
    workbook.remove(workbook.worksheets[0])
    for title, lines in tabs.items():
        tab, top = workbook.create_sheet(title[:_LONGEST_TITLE]), lines.index(max(lines, key=len))
        for number, line in enumerate(lines, 1):
            for column, value in enumerate(line, 1):
                put(tab.cell(number, column), value)
        for heading, cells in zip(tab[top + 1], zip(*lines[top:], strict=True), strict=False):
            heading.font = Font(bold=True)
            tab.column_dimensions[heading.column_letter].width = 2 + min(40, max(len(str(cell)) for cell in cells))
        tab.freeze_panes = f"A{top + 2}"
    workbook.save(content)
    return content.getvalue()


def put(cell: Any, value: object) -> None:
    """Fill a workbook's cell. Text stays text, even if it looks like a formula."""
    if value is None or isinstance(value, int | float):
        cell.value = value
    else:
        cell.value, cell.data_type = re.sub(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]", " ", str(value)), "s"
        if _never_a_formula(cell.value) != cell.value:
            cell.quotePrefix = True  # so that it stays text when it is edited, too


def _lines(rows: Sequence[Mapping[str, Any]]) -> list[Sequence[object]]:
    columns = list(dict.fromkeys(column for row in rows for column in row))
    return [columns, *([row.get(column) for column in columns] for row in rows)]


def _never_a_formula(cell: object) -> object:
    return f"'{cell}" if isinstance(cell, str) and cell.lstrip().startswith(_FORMULA_STARTS) else cell
