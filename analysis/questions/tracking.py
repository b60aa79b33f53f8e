"""One progress bar over the many short runs that a search is made of."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from ..views.progress import progress
from .ledger import Ledger
from .runs import Run

NEARLY_DONE = 0.95  # where the bar waits, if a search needs more battles than expected


@contextmanager
def tracked(run: Run, doing: str, expected_battles: float) -> Iterator[Ledger]:
    left = NEARLY_DONE * expected_battles
    with progress(doing, expected_battles, overall=True) as advance:

        def at_most(battles: float) -> None:
            nonlocal left
            advance(min(battles, left))
            left -= min(battles, left)

        yield Ledger(replace(run.trials, advance=at_most))
