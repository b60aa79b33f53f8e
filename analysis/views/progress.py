"""How far a long run has come, and how long is left: in a terminal, a notebook or a log."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from contextvars import ContextVar
from datetime import timedelta
from html import escape

Advance = Callable[[float], object]
Show = Callable[[float, str], object]  # the share done, and the same in words

LOG_SECONDS = 10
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
        show(done / total, f"{doing}: {done / total:.0%}" + f", about {left} left" * (done >= SETTLED * total))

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
        yield lambda share, words: handle.update(bar(share, words), raw=True)
    finally:
        handle.update({"text/html": "", "text/plain": ""}, raw=True)


def _in_log(doing: str) -> Show:
    due = time.monotonic() + LOG_SECONDS

    def show(share: float, words: str) -> None:
        nonlocal due
        if time.monotonic() >= due:
            due = time.monotonic() + LOG_SECONDS
            print(words, file=sys.stderr)

    print(doing, file=sys.stderr)
    return show
