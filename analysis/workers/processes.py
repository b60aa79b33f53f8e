"""Worker processes on this machine play jobs. None of them outlives its question."""

import os
import pickle
import signal
import subprocess
import sys
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from contextvars import ContextVar
from functools import partial
from queue import Empty, SimpleQueue
from threading import Thread
from typing import IO, Any, NamedTuple

from ..inputs.errors import RunError
from ..views.progress import Advance
from .code_hashes import first_code_hash
from .pickling import reply_to

_FEWER = "Try again with fewer workers, as in --workers 1."


class _Worker:
    """This process plays the jobs sent to its standard input. It ends when that closes, as it does with its parent.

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
    """Play jobs until the parent goes. This is all that a worker's process does."""
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)  # a tactic that reads or prints must not reach the pipes
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    jobs = SimpleQueue[bytes]()

    def listen() -> None:
        try:
            while True:
                jobs.put(pickle.load(requests))
        finally:
            os._exit(0)

    Thread(target=listen, daemon=True).start()
    try:
        while True:
            _send(replies, reply_to(jobs.get(), partial(_send, replies)))
    finally:
        os._exit(1)  # with no traceback: the parent is gone, or will tell of it


def _send(pipe: IO[bytes], message: object) -> None:
    pickle.dump(message, pipe)
    pipe.flush()


class _WorkerPool(NamedTuple):
    idle: list[_Worker]
    ending: ExitStack


_pool: ContextVar[_WorkerPool | None] = ContextVar("pool", default=None)


@contextmanager
def keeping_workers() -> Iterator[None]:
    """Let the runs of one question share their workers, and end them with it, so that none holds old code or memory."""
    first_code_hash()  # taken now, while the files are still those that were imported
    with ExitStack() as ending:
        ending.callback(_pool.reset, _pool.set(_WorkerPool([], ending)))
        yield


@contextmanager
def on_workers(jobs: Sequence[bytes], number: int, advance: Advance) -> Iterator[Iterator[bytes]]:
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

    pool = _pool.get()
    workers: list[_Worker] = []
    try:
        for _ in range(number):
            workers.append(pool.idle.pop() if pool and pool.idle else _Worker())
            if pool:
                pool.ending.callback(workers[-1].stop)
        for worker in workers:
            Thread(target=feed, args=[worker], daemon=True).start()
        yield replies()
    finally:
        if pool and len(done) == len(jobs):
            pool.idle.extend(workers)
        else:
            for worker in workers:
                worker.stop()
