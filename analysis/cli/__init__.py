"""The command line parses its arguments, calls one function and prints the result."""

import sys

from .exits import INTERRUPTED, READER_LEFT, fail


def main() -> None:
    try:
        from .commands import app  # in here, so that Ctrl-C during the import is quiet too

        app(prog_name="warbalance")
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)
    except SystemExit as ending:
        # Typer ends with 1 when it cannot print its help, and here 1 means unfair.
        sys.exit(READER_LEFT if ending.code == 1 and isinstance(ending.__context__, BrokenPipeError) else ending.code)
    except Exception as error:
        fail(error)
