"""The command line: it parses, calls one function and prints."""

import os
import sys

INTERRUPTED = 130


def main() -> None:
    try:
        from .commands import app  # in here, so that Ctrl-C during the import is quiet too

        _keep_stderr_from_workers()
        app(prog_name="warbalance")
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)


def _keep_stderr_from_workers() -> None:
    """Ctrl-C reaches workers too, and one still starting would print a traceback. Their errors are raised here."""
    if sys.stderr is sys.__stderr__ and sys.stderr is not None:
        inherited = sys.stderr.fileno()
        sys.stderr = os.fdopen(os.dup(inherited), "w", 1, sys.stderr.encoding, "backslashreplace")
        os.dup2(os.open(os.devnull, os.O_WRONLY), inherited)
