"""Ask one question and deliver its answer, with the exit code that the outcome calls for."""

import io
import os
import sys
from collections.abc import Callable, Mapping, Sequence
from contextlib import nullcontext
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..inputs.errors import Faults, InputError
from ..inputs.settings import split_pairs
from .destinations import check_destinations, check_unread
from .exits import NOT_MET, READER_LEFT, fail, tell

if TYPE_CHECKING:
    from ..views.result import Result


def answer(
    question: str,
    *,
    json: bool,
    csv: Path | None = None,
    xlsx: Path | None = None,
    report: Path | None = None,
    cluster: str | None = None,
    rosters: Sequence[str] | None = None,
    **given: Any,
) -> None:
    options = {key: value for key, value in given.items() if value is not None}
    destinations = {"--csv": csv, "--xlsx": xlsx, "--report": report}
    try:
        if "settings" in options:
            options["settings"] = split_pairs(options["settings"])
        check_destinations(destinations, rosters or ())
        package = import_module("..", __package__)
        ask, gate = getattr(package, question), _gate(question, options)
        with nullcontext() if cluster is None else package.cluster(cluster):
            result = ask(*rosters or (), **options)
        unsaved = _save(result, destinations)
        delivered = _print(result, json)
        unsaved.raise_any()
        if delivered and not json:
            tell("Wrote", [str(path) for path in destinations.values() if path])
        unmet = gate(result)
    except Exception as error:  # here, since Typer would turn some into exit 1
        fail(error)
    if unmet:
        tell("not fair:", unmet)
        sys.exit(NOT_MET)
    if not delivered:
        sys.exit(READER_LEFT)


def _gate(question: str, options: dict[str, Any]) -> Callable[[Any], list[str]]:
    """What finds the matchups that miss a required verdict. A study checks for itself that it will give verdicts."""
    if "require" not in options:
        return lambda result: []
    from ..questions.gate import judged_in, required

    verdict = required(options["require"] if question == "run" else options.pop("require"))

    def unmet(result: Any) -> list[str]:
        matchups = result.judged() if question == "run" else judged_in(question, result.to_dict())
        return [str(matchup) for matchup in matchups if matchup.verdict != verdict]

    return unmet


def _save(result: "Result", destinations: Mapping[str, Path | None]) -> Faults:
    """A file that cannot be written, as on a full disk, costs neither the other files nor the printed answer."""
    faults, writers = Faults(), {"--csv": result.to_csv, "--xlsx": result.to_xlsx, "--report": result.report}
    for flag, path in destinations.items():
        try:
            if path:
                with faults.at(f"{flag} {path}"):
                    check_unread(path)
                    writers["--xlsx" if flag == "--csv" and path.suffix.lower() == ".xlsx" else flag](path)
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
