"""Ask one question and deliver its answer, with the exit code that the outcome calls for."""

import io
import os
import sys
from collections.abc import Mapping, Sequence
from contextlib import nullcontext
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..inputs.errors import Faults, InputError
from ..inputs.settings import split_pairs
from ..views.files import check_folder, check_page_name, check_replaceable, is_stream
from .exits import NOT_MET, READER_LEFT, fail, print_lines

if TYPE_CHECKING:
    from ..views.result import Result

_AN_INPUT = "that would overwrite a roster or other input. Name another file."


def answer(
    question: str,
    *,
    json: bool | None,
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
        if question == "odds":
            rosters = _without_numbers(rosters or (), options)
        if "settings" in options:
            options["settings"] = split_pairs(options["settings"])
        _check_destinations(destinations, rosters or ())
        package = import_module("..", __package__)
        verdict = _required_verdict(question, options)
        with nullcontext() if cluster is None else package.cluster(cluster):
            result = getattr(package, question)(*rosters or (), **options)
        unsaved = _save(result, destinations)
        delivered = _print(result, bool(json))
        unsaved.raise_any()
        if delivered and not json:
            print_lines("Wrote", [str(path) for path in destinations.values() if path])
        unmet = [str(each) for each in result.judged() if each.verdict != verdict] if verdict else []
    except Exception as error:  # here, since Typer would turn some into exit 1
        fail(error)
    if unmet:
        print_lines("not fair:", unmet)
        sys.exit(NOT_MET)
    if not delivered:
        sys.exit(READER_LEFT)


def _without_numbers(words: Sequence[str], options: dict[str, Any]) -> list[str]:
    """Move each `--NAME VALUE` that Typer did not know from the rosters to the options."""
    rosters = []
    remaining = iter(words)
    for word in remaining:
        if word.startswith("--"):
            name, _, value = word.removeprefix("--").partition("=")
            options[name] = value or next(remaining, "")
        else:
            rosters.append(word)
    return rosters


def _required_verdict(question: str, options: dict[str, Any]) -> str | None:
    """Take `--require` from the options. A study is given it too, to check that it will have verdicts."""
    if "require" not in options:
        return None
    from ..simulation.outcomes import required

    return required(options["require"] if question == "run" else options.pop("require"))


def _check_destinations(destinations: Mapping[str, Path | None], rosters: Sequence[str]) -> None:
    faults = Faults()
    paths = {flag: Path(os.path.expanduser(path)) for flag, path in destinations.items() if path}
    inputs = [roster for roster in map(os.path.expanduser, rosters) if os.path.exists(roster)]
    for flag, path in paths.items():
        with faults.at(f"{flag} {path}"):
            if os.path.isfile(path) and any(map(path.samefile, inputs)):
                raise InputError(_AN_INPUT)
            _check_writable(path)
            if flag == "--report":
                try:
                    check_page_name(path)
                except ValueError as error:
                    raise InputError(str(error)) from None
    if len(set(map(os.path.realpath, paths.values()))) < len(paths):
        faults.add(f"{' and '.join(paths)} name the same file. Give each its own.")
    faults.raise_any()


def _check_writable(path: Path) -> None:
    try:
        if path.is_dir():
            raise InputError("that is a folder. Name a file.")
        check_replaceable(path)
        if not is_stream(path):
            check_folder(Path(os.path.realpath(path)).parent)
    except OSError as error:
        raise InputError(f"it cannot be written: {error.strerror}.") from None


def _save(result: "Result", destinations: Mapping[str, Path | None]) -> Faults:
    """Write the files. One that cannot be written, as on a full disk, costs neither the others nor the answer."""
    from ..inputs.files import opened

    faults = Faults()
    writers = {"--csv": result.to_csv, "--xlsx": result.to_xlsx, "--report": result.report}
    for flag, path in destinations.items():
        try:
            if path:
                with faults.at(f"{flag} {path}"):
                    # Catalogues, and the sheets of a folder or a study, are only known once they have been read.
                    if path.expanduser().resolve() in opened:
                        raise InputError(_AN_INPUT)
                    writers["--xlsx" if flag == "--csv" and path.suffix.lower() == ".xlsx" else flag](path)
        except OSError as error:
            faults.add(str(path), f"could not be written: {error.strerror}.")
    return faults


def _print(result: "Result", as_json: bool) -> bool:
    """Print the answer, and return False if the reader closed the pipe, as `head` does."""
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
