"""A commented file to start from."""

import csv
import os
from pathlib import Path

from ..games import game_named
from ..games.adapter import Description
from ..inputs.errors import InputError
from ..inputs.values import one_of
from ..simulation.exact_result import ExactResult
from ..views.document import Section
from ..views.files import csv_line, tabs_bytes, write_whole
from ..views.shell import command_line
from .starters import STARTERS, Starter


def new(kind: str, file: str | os.PathLike[str] | None = None, *, game: str | None = None) -> ExactResult:
    """Write a starter roster, sheet, scenario or study that runs as it is. It never replaces a file."""
    starter = one_of(kind, STARTERS, "kind of file")[game_named(game)]
    path = Path(file or "").expanduser()
    if path.is_dir():
        path /= starter.file
    elif not path.suffix:
        path = path.with_suffix(Path(starter.file).suffix)
    if os.path.lexists(path):
        raise InputError(f"{path} is there already. Name another file.")
    try:
        write_whole(path, _content(starter, path))
    except OSError as error:
        raise InputError(f"{path}: could not be written: {error.strerror}.") from None
    row = {"file": str(path), "command": f"warbalance {starter.usage.format(command_line([str(path)]))}"}
    return ExactResult(f"Wrote {path}", Description(row, [row], [Section("", parts=[f"Try: {row['command']}"])]))


def _content(starter: Starter, path: Path) -> bytes:
    usual, suffix = Path(starter.file).suffix, path.suffix.lower()
    if suffix == usual:
        return starter.text.encode()
    rows = list(csv.reader(starter.text.splitlines()))
    if (usual, suffix) == (".csv", ".tsv"):
        return "".join(csv_line(row, "\t") for row in rows).encode()
    if (usual, suffix) == (".csv", ".xlsx"):
        cells = [[int(cell) if cell.isdigit() else cell or None for cell in row] for row in rows]
        return tabs_bytes({"Figures": cells})
    raise InputError(f"{path}: its name must end in {'.csv, .tsv or .xlsx' if usual == '.csv' else usual}.")
