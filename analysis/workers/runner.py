"""The runner is the only caller of the engine. It cuts a run into tasks, shares them out and shows progress."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from simcore.contract import AnyGame, AnyMatchup, teams_of
from simcore.events import Listener, Transcript
from simcore.loop import play
from simcore.records import Records
from simcore.scripts import PythonTactic

from ..inputs.errors import InputError, RunError, described
from ..views.progress import Advance, ignore_progress, progress
from .cluster import Cluster, cluster_in_use
from .pickling import answer_in, pickled
from .processes import on_workers

Watch = Callable[[Sequence[AnyMatchup], int], Listener]
"""A watch makes the listener for a task, from its matchups and the number of battles of each. It must pickle."""

TASK_SECONDS = 40.0  # long, so that the last few battles of a task, played in a thin block, cost little
WORKER_SECONDS = 0.6  # the least work that repays starting a worker
PREPARING_SECONDS = 0.003  # for a matchup's tables, however few its battles
PROGRESS_SECONDS = 2.0
MOST_BATTLES = 1_000_000  # in one task, whose records are all held at once
MOST_PAIRS = 30_000  # of figures in one task: an arena's tables grow with them


class Batch(NamedTuple):
    """A batch is the result of one task. The records' last two axes follow `matchups` and `numbers`."""

    matchups: list[int]  # their places in the run
    numbers: range
    records: Records
    listener: Any


class _Task(NamedTuple):
    """A task is some battles of some matchups, with all that a worker needs to play them."""

    game: AnyGame
    seed: int
    matchups: dict[int, AnyMatchup]  # by their places in the run
    numbers: range
    watch: Watch | None

    def __call__(self, advance: Advance) -> Batch:
        matchups = list(self.matchups.values())
        listener = self.watch(matchups, len(self.numbers)) if self.watch else None
        numbers = np.arange(self.numbers.start, self.numbers.stop)
        with _playing():
            records = play(self.game, matchups, numbers, self.seed, listener or Listener(), advance)
        return Batch(list(self.matchups), self.numbers, records, listener)


@dataclass(frozen=True)
class BattleRunner:
    """A runner plays battles. Neither the workers nor the way a run is cut into tasks ever changes a battle."""

    game: AnyGame
    seed: int
    workers: int | None = None  # None: all that help
    advance: Advance | None = None  # told of battles as they end, in place of a progress bar of its own

    def batches(
        self, matchups: Sequence[AnyMatchup], battles: int, watch: Watch | None = None, watched: int | None = None
    ) -> Iterator[Batch]:
        """Play battles 0 to `battles` - 1 of every matchup, listening to the first `watched` (all, if None).

        Each matchup's batches come in battle order. Reduce them to whole counts as they come, and memory stays flat.
        """
        if not matchups:
            return iter(())
        for matchup in matchups:
            self.game.check(matchup)
        efforts = [self.game.effort(matchup) / 1e6 + PREPARING_SECONDS / battles for matchup in matchups]
        seconds = battles * sum(efforts)
        workers = self.workers or _workers_for(seconds)
        task_seconds = seconds / (workers * math.ceil(seconds / TASK_SECONDS / workers))
        shares = [max(effort / task_seconds, 1 / MOST_BATTLES) for effort in efforts]  # of a task, for one battle
        heard = 0 if watch is None else min(battles, battles if watched is None else watched)
        tasks = [
            _Task(self.game, self.seed, {each: matchups[each] for each in group}, numbers, listening)
            for group in _groups(matchups, [share * battles for share in shares])
            for span, listening in ((range(heard), watch), (range(heard, battles), None))
            for numbers in _cut(span, len(span) * sum(shares[each] for each in group))
        ]
        bar: AbstractContextManager[Advance] = nullcontext(self.advance or ignore_progress)
        if not self.advance and seconds >= PROGRESS_SECONDS:
            bar = progress(f"Playing {battles * len(matchups):,} battles", battles * len(matchups))
        in_python = [tactic for each in matchups for tactic in each.tactics if isinstance(tactic, PythonTactic)]
        return _run(tasks, in_python, min(workers, len(tasks)), bar)

    def transcripts(self, matchup: AnyMatchup, numbers: Sequence[int]) -> tuple[Records, list[list[dict[str, Any]]]]:
        """Play the battles with these numbers in this process, and return their records and every event of each."""
        self.game.check(matchup)
        transcript = Transcript()
        with _playing():
            records = play(self.game, [matchup], np.array(numbers), self.seed, transcript)
        return records.map(lambda values: values[..., 0, :]), [transcript.events[n] for n in range(len(numbers))]


def _run(
    tasks: list[_Task], in_python: Sequence[PythonTactic], workers: int, bar: AbstractContextManager[Advance]
) -> Iterator[Batch]:
    cluster = cluster_in_use.get()
    with bar as advance:
        if not (cluster or workers > 1) or not _can_be_sent(in_python, cluster):
            yield from (task(advance) for task in tasks)
            return
        # A short watched task would leave one worker behind the rest, so it is played here as they start.
        odd_one_out = not cluster and len(tasks) > workers and tasks[0].watch and not tasks[1].watch
        here = tasks[:1] if odd_one_out else []
        jobs = [pickled(task, own_modules=bool(in_python)) for task in tasks[len(here) :]]
        playing = cluster.playing(jobs, bool(in_python)) if cluster else on_workers(jobs, workers, advance)
        with playing as replies:
            yield from (task(advance) for task in here)
            for batch in map(answer_in, replies):
                if cluster:  # its workers are only heard from when a task is done
                    advance(len(batch.matchups) * len(batch.numbers))
                yield batch


@contextmanager
def _playing() -> Iterator[None]:
    """Set up whichever process this is for playing battles."""
    # Under glibc, each of the engine's temporary arrays would fault in new pages. Freeing one big array makes malloc
    # serve the next from its heap, where NumPy's request for huge pages outlasts them. While the last of those lives,
    # the room below it is not given back. None of this memory is written to here.
    np.empty(31 << 20, np.int8)
    _top_of_heap = [np.empty(30 << 20, np.int8) for _ in range(6)][-1]
    try:
        yield
    except SystemExit as error:  # its code could pass for a verdict
        raise RunError(f"a tactic called exit({error.code!r}) in the middle of a battle.") from error


def _workers_for(seconds: float) -> int:
    if (useful := int(seconds / WORKER_SECONDS)) < 2:
        return 1
    if cluster := cluster_in_use.get():
        return min(useful, cluster.cores())
    from joblib import cpu_count  # unlike os.cpu_count, it heeds CPU affinity and a container's quota

    return min(useful, int(cpu_count()))


def _can_be_sent(tactics: Sequence[PythonTactic], cluster: Cluster | None) -> bool:
    """A tactic that cannot be sent to other processes is played in this one, unless a cluster was asked for."""
    for tactic in dict.fromkeys(tactics):
        try:
            pickled(tactic, own_modules=True)
        except Exception as error:  # an object may refuse in any way
            if cluster:
                cause = f"the tactic '{tactic}' uses something that cannot be pickled ({described(error)})"
                raise InputError(f"cluster: {cause}. Do without it, or play on this machine.") from None
            return False
    return True


def _groups(matchups: Sequence[AnyMatchup], tasks_of_work: list[float]) -> Iterator[list[int]]:
    """Yield the places of matchups that can share an arena, about a task's worth at a time."""
    alike = defaultdict(list)
    for number, matchup in enumerate(matchups):
        alike[matchup.settings, len(matchup.teams), sum(len(teams_of(side)) for side in matchup.teams)].append(number)
    for numbers in alike.values():
        pairs = max(sum(len(team.figures) for team in matchups[each].teams) for each in numbers) ** 2
        parts = max(sum(tasks_of_work[each] for each in numbers), len(numbers) * pairs / MOST_PAIRS)
        for span in _cut(range(len(numbers)), parts):
            yield numbers[span.start : span.stop]


def _cut(span: range, parts: float) -> list[range]:
    """Cut a span into about that many nearly equal parts, none of them empty."""
    edges = np.linspace(span.start, span.stop, min(len(span), max(1, round(parts))) + 1).round().astype(int)
    return [range(start, stop) for start, stop in pairwise(edges.tolist())]
