"""A command ends with one of these exit codes, and says why on standard error."""

import os
import sys
from collections.abc import Sequence
from traceback import extract_tb
from typing import NoReturn

from ..inputs.errors import InputError, RunError, described
from ..views.progress import log

NOT_MET, BAD_INPUT, FAILED, INTERRUPTED, READER_LEFT = 1, 2, 3, 130, 141


def fail(error: Exception) -> NoReturn:
    """End with a message. Python's own ending would be a traceback and exit 1, which CI reads as unfair."""
    print_lines("error:", _explained(error).split("\n"))
    sys.exit(BAD_INPUT if isinstance(error, InputError) else FAILED)


def print_lines(heading: str, lines: Sequence[str]) -> None:
    for line in lines:
        log(f"{heading} {''.join(each if each.isprintable() else '?' for each in line)}")


def _explained(error: Exception) -> str:
    # The engine is not imported for its error's class, since importing it may be what failed.
    if isinstance(error, InputError | RunError) or type(error).__name__ == "RulesError":
        return str(error)
    if isinstance(error, MemoryError):
        return "memory ran out. Try again with fewer workers, as in --workers 1, or with fewer battles."
    place = extract_tb(error.__traceback__)[-1]
    return (
        f"warbalance failed with {described(error)} ({os.path.basename(place.filename)}, line {place.lineno}). "
        "This is no verdict. Ask the same question from Python to see the whole traceback."
    )
