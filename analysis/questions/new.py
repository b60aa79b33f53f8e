"""Write a commented file for a designer to start from."""

import csv
import os
from pathlib import Path

from ..games import adapter_for
from ..games.adapter import Description, Starter
from ..inputs.errors import InputError
from ..inputs.values import one_of
from ..simulation.exact_result import ExactResult
from ..views.document import Section
from ..views.files import write_atomically
from ..views.shell import command_line
from ..views.spreadsheets import csv_line, tabs_bytes


def new(kind: str, file: str | os.PathLike[str] | None = None, *, game: str | None = None) -> ExactResult:
    """Write a starter roster, sheet, scenario or study that runs as it is. It never replaces a file."""
    adapter = adapter_for(game)
    if not adapter.starters:
        raise InputError(f"{adapter.title} has no starter files.")
    starter = one_of(kind, adapter.starters, "kind of file")
    path = Path(file or "").expanduser()
    if path.is_dir():
        path /= starter.file.name
    elif not path.suffix:
        path = path.with_suffix(starter.file.suffix)
    if os.path.lexists(path):
        raise InputError(f"{path} is there already. Name another file.")
    try:
        write_atomically(path, _content(starter, path))
    except OSError as error:
        raise InputError(f"{path}: could not be written: {error.strerror}.") from None
    row = {"file": str(path), "command": f"warbalance {starter.usage.format(command_line([str(path)]))}"}
    return ExactResult(f"Wrote {path}", Description(row, [row], [Section("", parts=[f"Try: {row['command']}"])]))


def _content(starter: Starter, path: Path) -> bytes:
    usual = starter.file.suffix
    suffix = path.suffix.lower()
    text = starter.file.read_text(encoding="utf-8")
    if suffix == usual:
        return text.encode()
    rows = list(csv.reader(text.splitlines()))
    if (usual, suffix) == (".csv", ".tsv"):
        return "".join(csv_line(row, "\t") for row in rows).encode()
    if (usual, suffix) == (".csv", ".xlsx"):
        cells = [[int(cell) if cell.isdigit() else cell or None for cell in row] for row in rows]
        return tabs_bytes({"Figures": cells})
    raise InputError(f"{path}: its name must end in {'.csv, .tsv or .xlsx' if usual == '.csv' else usual}.")
