"""How far a long run has come, and how long is left: in a terminal, a notebook or a log."""

import os
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from contextvars import ContextVar
from datetime import timedelta
from html import escape

Advance = Callable[[float], object]
Show = Callable[[float, str], object]  # the share done, and the same in words

LOG_SECONDS, NOTEBOOK_SECONDS = 10, 0.2
SETTLED = 0.1  # of the work. Few battles end early on, so a guess made sooner is far too long
_hushed = ContextVar("hushed", default=False)


@contextmanager
def progress(doing: str, total: float, *, overall: bool = False) -> Iterator[Advance]:
    """Yields a function to call with each amount done. An `overall` one hides those inside it, and reaches logs too."""
    start, done = time.monotonic(), 0.0

    def advance(amount: float) -> None:
        nonlocal done
        done += amount
        left = timedelta(seconds=round((time.monotonic() - start) * max(0, total - done) / (done or total)))
        words = f"{doing}: {done / total:.0%}"
        show(done / total, f"{words}, about {left} left" if done >= SETTLED * total else words)

    with _display(doing, overall) as show:
        token = _hushed.set(True) if overall else None
        try:
            yield advance
        finally:
            if token:
                _hushed.reset(token)


def _display(doing: str, overall: bool) -> AbstractContextManager[Show]:
    if not _hushed.get():
        if "IPython" in sys.modules and hasattr(sys.modules["IPython"].get_ipython(), "kernel"):
            return _in_notebook(doing)
        if sys.stderr and sys.stderr.isatty():
            return _in_terminal(doing)
        if overall:
            return nullcontext(_in_log(doing))
    return nullcontext(lambda share, words: None)


@contextmanager
def _in_terminal(doing: str) -> Iterator[Show]:
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TextColumn

    columns = BarColumn(), TextColumn("{task.description}", markup=False)
    with Progress(*columns, console=Console(file=sys.stderr), transient=True, redirect_stdout=False) as bar:
        task = bar.add_task(doing, total=1)
        yield lambda share, words: bar.update(task, completed=share, description=words)


@contextmanager
def _in_notebook(doing: str) -> Iterator[Show]:
    """Plain HTML, which needs no widgets."""

    def bar(share: float, words: str) -> dict[str, str]:
        return {"text/html": f'<progress value="{share:.3f}"></progress> {escape(words)}', "text/plain": words}

    handle = sys.modules["IPython"].display.display(bar(0, doing), raw=True, display_id=True)
    try:
        yield _at_most_every(NOTEBOOK_SECONDS, lambda share, words: handle.update(bar(share, words), raw=True))
    finally:
        handle.update({"text/html": "", "text/plain": ""}, raw=True)


def _in_log(doing: str) -> Show:
    log(doing)
    return _at_most_every(LOG_SECONDS, lambda share, words: log(words))


def _at_most_every(seconds: float, show: Show) -> Show:
    due = time.monotonic() + seconds

    def when_due(share: float, words: str) -> None:
        nonlocal due
        if time.monotonic() >= due:
            due = time.monotonic() + seconds
            show(share, words)

    return when_due


def log(line: str) -> None:
    """Print a line on standard error. A log that is closed or full changes nothing of how a run ends."""
    if sys.stderr:
        try:
            print(line, file=sys.stderr, flush=True)
        except OSError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stderr.fileno())  # or Python flushes again as it exits
