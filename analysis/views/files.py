"""Writing results to files, safely."""

import csv
import io
import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

Destination = str | os.PathLike[str]

_FORMULA_STARTS = ("=", "+", "-", "@")


def write_whole(path: Destination, content: bytes) -> None:
    """Write all of a file or none of it, so that a failure leaves what was there. Raises `OSError`."""
    target = Path(path).expanduser()
    if target.exists() and not target.is_file():
        target.write_bytes(content)  # a pipe or a device must not be replaced
        return
    target = target.resolve()
    target.parent.mkdir(parents=True, exist_ok=True)
    draft = target.with_name(f".{os.urandom(6).hex()}.part")
    try:
        draft.write_bytes(content)
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


def csv_text(rows: Sequence[Mapping[str, Any]]) -> str:
    columns = list(dict.fromkeys(column for row in rows for column in row))
    text = io.StringIO()
    lines: list[Sequence[object]] = [columns, *([row.get(column) for column in columns] for row in rows)]
    csv.writer(text).writerows(map(_never_a_formula, line) for line in lines)
    return text.getvalue()


def _never_a_formula(cell: object) -> object:
    return f"'{cell}" if isinstance(cell, str) and cell.lstrip().startswith(_FORMULA_STARTS) else cell
