"""The only caller of the engine: it cuts a run into tasks, shares them among workers and shows progress."""

import math
import os
import pickle
import signal
import subprocess
import sys
import traceback
from collections import defaultdict, deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext, suppress
from contextvars import ContextVar
from dataclasses import dataclass
from functools import partial
from itertools import pairwise
from queue import Empty, SimpleQueue
from threading import Thread
from typing import IO, Any, NamedTuple

import numpy as np

from simcore.contract import AnyGame, AnyMatchup, teams_of
from simcore.events import Listener, Transcript
from simcore.loop import play
from simcore.records import Records
from simcore.scripts import Coded

from .clusters import Cluster, cluster_in_use
from .inputs.errors import InputError, RunError, described
from .inputs.installed import first_code_hash
from .inputs.pickling import pickled
from .views.progress import Advance, progress

Watch = Callable[[Sequence[AnyMatchup], int], Listener]
"""Makes the listener for a task, from its matchups and the number of battles of each. It must pickle."""

TASK_SECONDS = 40.0  # long, so that the last few battles of a task, played in a thin block, cost little
WORKER_SECONDS = 0.6  # the least work that repays starting a worker
PREPARING_SECONDS = 0.003  # for a matchup's tables, however few its battles
PROGRESS_SECONDS = 2.0
MOST_BATTLES = 1_000_000  # in one task, whose records are all held at once
MOST_PAIRS = 30_000  # of figures in one task: an arena's tables grow with them
_FEWER = "Try again with fewer workers, as in --workers 1."


class Piece(NamedTuple):
    """Some battles of some matchups. The records' last two axes follow `matchups` and `numbers`."""

    matchups: list[int]
    numbers: range
    records: Records
    listener: Any


class _Task(NamedTuple):
    matchups: list[int]
    numbers: range
    watch: Watch | None


@dataclass(frozen=True)
class Trials:
    """Plays battles. Neither the workers nor how a run is cut into pieces ever changes a battle."""

    game: AnyGame
    seed: int
    workers: int | None = None  # None: all that help
    advance: Advance | None = None  # told of battles as they end, in place of a progress bar of its own

    def pieces(
        self, matchups: Sequence[AnyMatchup], battles: int, watch: Watch | None = None, watched: int | None = None
    ) -> Iterator[Piece]:
        """Play battles 0 to `battles` - 1 of every matchup, listening to the first `watched` (all, if None).

        Each matchup's pieces come in battle order. Reduce them to whole counts as they come, and memory stays flat.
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
            _Task(group, numbers, listening)
            for group in _groups(matchups, [share * battles for share in shares])
            for span, listening in ((range(heard), watch), (range(heard, battles), None))
            for numbers in _cut(span, len(span) * sum(shares[each] for each in group))
        ]
        if self.advance or seconds < PROGRESS_SECONDS:
            bar: AbstractContextManager[Advance | None] = nullcontext(self.advance)
        else:
            bar = progress(f"Playing {battles * len(matchups):,} battles", battles * len(matchups))
        return self._run(matchups, tasks, min(workers, len(tasks)), bar)

    def transcripts(self, matchup: AnyMatchup, numbers: Sequence[int]) -> tuple[Records, list[list[dict[str, Any]]]]:
        """These battles of a run, with every event of each."""
        self.game.check(matchup)
        transcript = Transcript()
        records = _battles(self.game, [matchup], np.array(numbers), self.seed, transcript)
        return records.map(lambda values: values[..., 0, :]), [transcript.events[n] for n in range(len(numbers))]

    def _run(
        self,
        matchups: Sequence[AnyMatchup],
        tasks: list[_Task],
        workers: int,
        bar: AbstractContextManager[Advance | None],
    ) -> Iterator[Piece]:
        jobs = [
            partial(_play, self.game, [matchups[each] for each in task.matchups], task, self.seed) for task in tasks
        ]
        coded = [tactic for matchup in matchups for tactic in matchup.tactics if isinstance(tactic, Coded)]
        cluster = cluster_in_use()
        with bar as shown:
            advance = shown or _ignore
            if not (cluster or workers > 1) or not _can_be_sent(coded, cluster):
                yield from (job(advance) for job in jobs)
                return
            # A short watched task would leave one worker behind the rest, so it is played here as they start.
            odd_one_out = not cluster and len(tasks) > workers and tasks[0].watch and not tasks[1].watch
            here = jobs[:1] if odd_one_out else []
            sent = [pickled(job, own_modules=bool(coded)) for job in jobs[len(here) :]]
            with cluster.playing(_reply, sent, bool(coded)) if cluster else _shared(sent, workers, advance) as replies:
                yield from (job(advance) for job in here)
                for piece in map(_piece_in, replies):
                    if cluster:  # its workers are only heard from when a task is done
                        advance(len(piece.matchups) * len(piece.numbers))
                    yield piece


def _workers_for(seconds: float) -> int:
    if (useful := int(seconds / WORKER_SECONDS)) < 2:
        return 1
    if cluster := cluster_in_use():
        return min(useful, cluster.cores())
    from joblib import cpu_count  # unlike os.cpu_count, it heeds CPU affinity and a container's quota

    return min(useful, int(cpu_count()))


def _can_be_sent(tactics: Sequence[Coded], cluster: Cluster | None) -> bool:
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


def _play(game: AnyGame, matchups: list[AnyMatchup], task: _Task, seed: int, advance: Advance) -> Piece:
    listener = task.watch(matchups, len(task.numbers)) if task.watch else None
    numbers = np.arange(task.numbers.start, task.numbers.stop)
    records = _battles(game, matchups, numbers, seed, listener or Listener(), advance)
    return Piece(task.matchups, task.numbers, records, listener)


def _battles(*arguments: Any) -> Records:
    try:
        return play(*arguments)
    except SystemExit as error:  # its code could pass for a verdict
        raise RunError(f"a tactic called exit({error.code!r}) in the middle of a battle.") from error


def _ignore(battles: float) -> None:
    pass


def _reply(job: bytes, advance: Advance = _ignore) -> bytes:
    """Play a pickled job in a worker, and return its piece or what it raised, pickled too."""
    try:
        loaded = pickle.loads(job)
    except Exception as error:
        return pickled(RunError(f"a worker could not load the tactic or its battles ({described(error)})."))
    try:
        return pickled(loaded(advance))
    except Exception as error:
        raised, where = error, f"It was raised in a worker:\n{traceback.format_exc().rstrip()}"
    try:
        raised = pickle.loads(pickled(raised))
    except Exception:  # not every exception can be rebuilt from its pickle
        raised = RunError(f"a worker failed with {described(raised)}")
    raised.add_note(where)
    return pickled(raised)


def _piece_in(reply: bytes) -> Piece:
    answer: Piece | Exception = pickle.loads(reply)
    if isinstance(answer, Exception):
        raise answer
    return answer


def _groups(matchups: Sequence[AnyMatchup], tasks_of_work: list[float]) -> Iterator[list[int]]:
    """Matchups that can share an arena, about a task's worth at a time."""
    alike = defaultdict(list)
    for number, matchup in enumerate(matchups):
        alike[matchup.settings, len(matchup.teams), sum(len(teams_of(side)) for side in matchup.teams)].append(number)
    for numbers in alike.values():
        pairs = max(sum(len(team.figures) for team in matchups[each].teams) for each in numbers) ** 2
        parts = max(sum(tasks_of_work[each] for each in numbers), len(numbers) * pairs / MOST_PAIRS)
        for span in _cut(range(len(numbers)), parts):
            yield numbers[span.start : span.stop]


def _cut(span: range, parts: float) -> list[range]:
    """About that many nearly equal parts, none of them empty."""
    edges = np.linspace(span.start, span.stop, min(len(span), max(1, round(parts))) + 1).round().astype(int)
    return [range(start, stop) for start, stop in pairwise(edges.tolist())]


class _Worker:
    """A process that plays the jobs sent to its standard input, and ends when that closes, as it does with its parent.

    Pipes behave alike on every system. Unlike a shared pool, they need no helper process, and they cannot leave a run
    waiting for the rest of a killed worker's reply.
    """

    def __init__(self) -> None:
        start = f"import sys; sys.path[:] = sys.argv[1:]; from {__name__} import serve; serve()"
        one_thread = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")
        try:
            with _deaf_to_ctrl_c() as flags:
                self._process: Any = subprocess.Popen(
                    [sys.executable, "-c", start, *map(str, sys.path)],
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    env=one_thread | os.environ,
                    creationflags=flags,
                )
        except OSError as error:
            raise RunError(f"a worker could not be started: {error.strerror}. {_FEWER}") from None

    def play(self, job: bytes, advance: Advance) -> bytes:
        try:
            _send(self._process.stdin, job)
            while not isinstance(reply := pickle.load(self._process.stdout), bytes):
                advance(reply)
        except (OSError, EOFError, pickle.UnpicklingError):
            with suppress(subprocess.TimeoutExpired):
                self._process.wait(5)
            code = self._process.returncode or 0
            how = f"was killed by signal {-code}" if code < 0 else f"ended with code {code}"
            raise RunError(f"a worker {how} before its battles were done. Memory may have run out. {_FEWER}") from None
        return reply

    def stop(self) -> None:
        self._process.kill()
        self._process.wait()
        for pipe in (self._process.stdin, self._process.stdout):
            with suppress(OSError):
                pipe.close()


@contextmanager
def _deaf_to_ctrl_c() -> Iterator[int]:
    """A process started inside, with the flags given, leaves Ctrl-C to its parent, and so prints no traceback."""
    if sys.platform == "win32":
        yield subprocess.CREATE_NEW_PROCESS_GROUP
    else:
        blocked = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
        try:
            yield 0
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, blocked)


def serve() -> None:
    """Be a worker: this is all that its process does."""
    orders, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)  # a tactic that reads or prints must not reach the pipes
    os.dup2(2, 1)
    sys.stdout, jobs = sys.stderr, SimpleQueue[bytes]()

    def listen() -> None:
        try:
            while True:
                jobs.put(pickle.load(orders))
        finally:
            os._exit(0)

    Thread(target=listen, daemon=True).start()
    try:
        while True:
            _send(replies, _reply(jobs.get(), partial(_send, replies)))
    finally:
        os._exit(1)  # with no traceback: the parent is gone, or will tell of it


def _send(pipe: IO[bytes], message: object) -> None:
    pickle.dump(message, pipe)
    pipe.flush()


class _Kept(NamedTuple):
    idle: list[_Worker]
    ending: ExitStack


_kept: ContextVar[_Kept | None] = ContextVar("kept", default=None)


@contextmanager
def keeping_workers() -> Iterator[None]:
    """Let the runs of one question share their workers, and end them with it, so that none holds old code or memory."""
    first_code_hash()  # taken now, while the files are still those that were imported
    with ExitStack() as ending:
        ending.callback(_kept.reset, _kept.set(_Kept([], ending)))
        yield


@contextmanager
def _shared(jobs: Sequence[bytes], number: int, advance: Advance) -> Iterator[Iterator[bytes]]:
    """Start these jobs on so many workers of this machine, and give their replies in order."""
    waiting, done = deque(enumerate(jobs)), set[int]()
    news = SimpleQueue[float | tuple[int, bytes] | Exception]()

    def feed(worker: _Worker) -> None:
        try:
            with suppress(IndexError):  # no job is left
                while True:
                    place, job = waiting.popleft()
                    news.put((place, worker.play(job, news.put)))
        except Exception as error:
            news.put(error)

    def replies() -> Iterator[bytes]:
        early: dict[int, bytes] = {}
        for place in range(len(jobs)):
            while place not in early:
                try:
                    heard = news.get(timeout=0.2)  # on Windows, Ctrl-C cannot break an endless wait
                except Empty:
                    continue
                if isinstance(heard, Exception):
                    raise heard
                if isinstance(heard, tuple):
                    early[heard[0]] = heard[1]
                    done.add(heard[0])
                else:
                    advance(heard)
            yield early.pop(place)

    kept, workers = _kept.get(), list[_Worker]()
    try:
        for _ in range(number):
            workers.append(kept.idle.pop() if kept and kept.idle else _Worker())
            if kept:
                kept.ending.callback(workers[-1].stop)
        for worker in workers:
            Thread(target=feed, args=[worker], daemon=True).start()
        yield replies()
    finally:
        if kept and len(done) == len(jobs):
            kept.idle.extend(workers)
        else:
            for worker in workers:
                worker.stop()
