"""A long run shows how far it has come and how long is left, in a terminal, a notebook or a log.

Rich draws only the terminal's bar. In a notebook it needs widgets, and it writes nothing to a log until the end.
"""

import os
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar
from datetime import timedelta
from html import escape

Advance = Callable[[float], object]
Show = Callable[[float, str], object]  # given the share done, and the same in words

LOG_SECONDS, NOTEBOOK_SECONDS = 10, 0.2
SETTLED = 0.1  # of the work. Few battles end early on, so a guess made sooner is far too long
_hidden = ContextVar("hidden", default=False)


def ignore_progress(amount: float) -> None:
    pass


@contextmanager
def progress(doing: str, total: float, *, overall: bool = False) -> Iterator[Advance]:
    """Yield a function to call with each amount done. An `overall` display hides those inside it, and reaches logs."""
    start = last_shown = time.monotonic()
    done = 0.0

    def advance(amount: float) -> None:
        nonlocal done, last_shown
        done += amount
        if (now := time.monotonic()) - last_shown >= pause:
            last_shown = now
            left = timedelta(seconds=round((now - start) * max(0, total - done) / (done or total)))
            words = f"{doing}: {done / total:.0%}"
            show(done / total, f"{words}, about {left} left" if done >= SETTLED * total else words)

    with _display(doing, overall) as (show, pause), ExitStack() as undo:
        if overall:
            undo.callback(_hidden.reset, _hidden.set(True))
        yield advance


@contextmanager
def _display(doing: str, overall: bool) -> Iterator[tuple[Show, float]]:
    """Yield the function that shows progress here, and the least seconds to leave between its calls."""
    ipython = sys.modules.get("IPython")
    in_notebook = ipython and hasattr(ipython.get_ipython(), "kernel")
    in_terminal = sys.stderr and sys.stderr.isatty()
    if _hidden.get() or not (in_notebook or in_terminal or overall):
        yield (lambda share, words: None), float("inf")
    elif ipython and in_notebook:
        handle = ipython.display.display(_html_bar(0, doing), raw=True, display_id=True)
        try:
            yield (lambda share, words: handle.update(_html_bar(share, words), raw=True)), NOTEBOOK_SECONDS
        finally:
            handle.update({"text/html": "", "text/plain": ""}, raw=True)
    elif in_terminal:
        from rich.console import Console
        from rich.progress import BarColumn, Progress, TextColumn

        columns = BarColumn(), TextColumn("{task.description}", markup=False)
        with Progress(*columns, console=Console(file=sys.stderr), transient=True, redirect_stdout=False) as bar:
            task = bar.add_task(doing, total=1)
            yield (lambda share, words: bar.update(task, completed=share, description=words)), 0
    else:
        log(doing)
        yield (lambda share, words: log(words)), LOG_SECONDS


def _html_bar(share: float, words: str) -> dict[str, str]:
    return {"text/html": f'<progress value="{share:.3f}"></progress> {escape(words)}', "text/plain": words}


def log(line: str) -> None:
    """Print a line on standard error. A log that is closed or full changes nothing of how a run ends."""
    if sys.stderr:
        try:
            print(line, file=sys.stderr, flush=True)
        except OSError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stderr.fileno())  # or Python flushes again as it exits
