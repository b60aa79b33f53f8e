"""Refuse, before any battle is played, an output file that could not be written or that holds a user's work."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path

from ..inputs.errors import Faults, InputError
from ..views.files import check_folder, check_page_name, check_replaceable, is_stream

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
    if any(os.path.exists(roster) and path.samefile(roster) for roster in map(os.path.expanduser, rosters)):
        raise InputError(_AN_INPUT)


def _check_writable(path: Path) -> None:
    try:
        if path.is_dir():
            raise InputError("that is a folder. Name a file.")
        check_replaceable(path)
        if not is_stream(path):
            check_folder(Path(os.path.realpath(path)).parent)
    except OSError as error:
        raise InputError(f"it cannot be written: {error.strerror}.") from None
