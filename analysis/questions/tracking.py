"""One progress bar over the many short runs that a search is made of."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field

from simcore.contract import AnyMatchup

from ..clusters import cluster_cores
from ..trials import Piece, Trials, Watch
from ..views.progress import Advance, progress
from .ledger import Ledger
from .runs import Run

MATCHUPS_A_WORKER, FEW = 100, 100  # so many repay a worker even with few battles each: each has tables to prepare
NEARLY_DONE = 0.95  # where the bar waits, if a search needs more battles than expected


@dataclass(frozen=True)
class _Tracked(Trials):
    advance: Advance = field(kw_only=True)

    def pieces(
        self, matchups: Sequence[AnyMatchup], battles: int, watch: Watch | None = None, watched: int | None = None
    ) -> Iterator[Piece]:
        repaid = min(cluster_cores() or os.cpu_count() or 1, len(matchups) // MATCHUPS_A_WORKER)
        trials = Trials(self.game, self.seed, self.workers or (repaid if repaid > 1 and battles < FEW else None))
        for piece in trials.pieces(matchups, battles, watch, watched):
            self.advance(len(piece.matchups) * len(piece.numbers))
            yield piece


@contextmanager
def tracked(run: Run, doing: str, expected_battles: float) -> Iterator[Ledger]:
    left = NEARLY_DONE * expected_battles
    with progress(doing, expected_battles, overall=True) as advance:

        def at_most(battles: float) -> None:
            nonlocal left
            advance(min(battles, left))
            left -= min(battles, left)

        yield Ledger(_Tracked(run.setup.kit.game, run.options.seed, run.options.workers, advance=at_most))
