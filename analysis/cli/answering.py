"""Ask one question and deliver its answer, with the exit code that the outcome calls for."""

import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..inputs.errors import Faults, InputError
from ..inputs.settings import split_pairs
from .destinations import check_destinations

if TYPE_CHECKING:
    from ..views.result import Result

BAD_INPUT, READER_LEFT = 2, 141


def answer(
    question: str,
    *,
    json: bool,
    csv: Path | None,
    report: Path | None,
    rosters: Sequence[str] | None = None,
    **given: Any,
) -> None:
    options = {key: value for key, value in given.items() if value is not None}
    try:
        if "settings" in options:
            options["settings"] = split_pairs(options["settings"])
        check_destinations({"--csv": csv, "--report": report}, rosters or ())
        result = getattr(import_module("..", __package__), question)(*rosters or (), **options)
        unsaved = _save(result, csv, report)
        delivered = _print(result, json)
        unsaved.raise_any()
    except InputError as error:
        _complain(error)
        sys.exit(BAD_INPUT)
    if not delivered:
        sys.exit(READER_LEFT)


def _save(result: "Result", csv: Path | None, report: Path | None) -> Faults:
    """A file that cannot be written, as on a full disk, costs neither the other file nor the printed answer."""
    faults = Faults()
    for path, write in ((csv, result.to_csv), (report, result.report)):
        try:
            if path:
                write(path)
        except OSError as error:
            faults.add(str(path), f"could not be written: {error.strerror}.")
    return faults


def _print(result: "Result", as_json: bool) -> bool:
    """False if the reader closed the pipe, as `head` does."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # not every terminal can show every name
    try:
        if as_json:
            print(result.to_json())
        else:
            result.show()
        sys.stdout.flush()
    except (OSError, SystemExit) as error:  # rich turns a broken pipe into SystemExit
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or Python flushes again, and complains
        if isinstance(error, BrokenPipeError | SystemExit):
            return False
        raise InputError(f"standard output could not be written: {error.strerror}.") from None
    return True


def _complain(error: InputError) -> None:
    for line in str(error).split("\n"):
        print("error:", "".join(each if each.isprintable() else "?" for each in line), file=sys.stderr)
