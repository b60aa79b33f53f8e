"""The command line: it parses, calls one function and prints."""

import sys

INTERRUPTED = 130


def main() -> None:
    try:
        from .commands import app  # in here, so that Ctrl-C during the import is quiet too

        app(prog_name="warbalance")
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)
