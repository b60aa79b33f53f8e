"""Refuse, before any battle is played, an output file that could not be written or that holds a user's input."""

import os
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path

from ..inputs.errors import Faults, InputError
from ..views.files import check_page_name

INPUT_SUFFIXES = (".toml", ".json")  # rosters and catalogues, whether or not this run reads them
_AN_INPUT = "that would overwrite a roster or other input. Name another file."


def check_destinations(destinations: Mapping[str, Path | None], rosters: Sequence[str]) -> None:
    faults = Faults()
    paths = {flag: Path(os.path.expanduser(path)) for flag, path in destinations.items() if path}
    for flag, path in paths.items():
        with faults.at(f"{flag} {path}"):
            _check_harmless(path, rosters)
            _check_writable(path)
            if flag == "--report":
                _check_page_name(path)
    if len(set(map(os.path.realpath, paths.values()))) < len(paths):
        faults.add(f"{' and '.join(paths)} name the same file. Give each its own.")
    faults.raise_any()


def check_unread(path: Path) -> None:
    """Catalogues, and the sheets of a folder or a study, are only known once they have been read."""
    from ..inputs.files import opened

    if path.expanduser().resolve() in opened:
        raise InputError(_AN_INPUT)


def _check_page_name(path: Path) -> None:
    try:
        check_page_name(path)
    except ValueError as error:
        raise InputError(str(error)) from None


def _check_harmless(path: Path, rosters: Sequence[str]) -> None:
    if not os.path.isfile(path):
        return
    is_read = any(os.path.exists(roster) and path.samefile(roster) for roster in map(os.path.expanduser, rosters))
    if is_read or path.resolve().suffix.lower() in INPUT_SUFFIXES:
        raise InputError(_AN_INPUT)


def _check_writable(path: Path) -> None:
    try:
        if path.is_dir():
            raise InputError("that is a folder. Name a file.")
        if path.exists() and not os.access(path, os.W_OK):
            raise InputError("that file is read-only. Name another.")
        if path.is_file() or not path.exists():
            # Missing folders are made when the file is written, so try the nearest one that exists.
            tempfile.TemporaryFile(dir=next(folder for folder in path.resolve().parents if folder.exists())).close()
    except OSError as error:
        raise InputError(f"it cannot be written: {error.strerror}.") from None
