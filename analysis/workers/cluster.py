"""A cluster plays battles on other machines, through a Dask scheduler."""

import logging
import platform
import warnings
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, wait
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from functools import partial
from importlib.metadata import version
from threading import Thread
from typing import Any

from ..inputs.errors import InputError, RunError, described
from ..inputs.values import quoted
from ..version import VERSION
from .code_hashes import code_hash
from .pickling import reply_to

PATIENCE = 5  # seconds, for the scheduler to answer and then for its first worker
LONG_PATIENCE = 20  # seconds, in a run: for a busy scheduler, or for a worker once all have gone
_LOST = "cluster: the connection to the scheduler was lost ({})."

cluster_in_use: ContextVar["Cluster | None"] = ContextVar("cluster", default=None)


@contextmanager
def cluster(address: str) -> Iterator[None]:
    """Inside this block, every question plays its battles on the workers of the Dask scheduler at this address.

    The results are the same as on one core.
    """
    log = logging.getLogger("distributed.client")  # it prints a traceback for what is raised here as one line
    with ExitStack() as undo:
        undo.callback(setattr, log, "disabled", log.disabled)
        log.disabled = True
        client = _connect(address)
        undo.callback(lambda: wait([_in_background(client.close)], PATIENCE))
        undo.callback(cluster_in_use.reset, cluster_in_use.set(_checked(client, address)))
        yield


@dataclass(frozen=True)
class Cluster:
    """A cluster is reached through its scheduler. Any failure raises `RunError`, and nothing waits for ever."""

    _client: Any
    _code: str

    def cores(self) -> int:
        """Return how many tasks it can play at once."""
        return max(1, sum(self._answer(self._client.nthreads).values()))

    @contextmanager
    def playing(self, jobs: Sequence[bytes], bytecode: bool) -> Iterator[Iterator[bytes]]:
        """Start these jobs, and give their replies in order. Jobs that hold `bytecode` need this version of Python."""
        task = partial(_reply_if_alike, self._code, _python() if bytecode else None)
        futures = deque[Any]()

        def replies() -> Iterator[bytes]:
            while futures:
                yield self._answer(futures[0].result)
                futures.popleft().release()

        try:
            futures += self._answer(partial(self._client.map, task, jobs, key="battles", pure=False))
            yield replies()
        finally:
            for future in futures:
                future.release()

    def _answer(self, ask: Callable[[], Any]) -> Any:
        """Wait for as long as the scheduler answers and has a worker."""
        from distributed import KilledWorker

        answer = _in_background(ask)
        while not wait([answer], 1).done:
            worker = _in_background(partial(self._client.wait_for_workers, 1, LONG_PATIENCE))
            wait([answer, worker], LONG_PATIENCE + PATIENCE, "FIRST_COMPLETED")
            if answer.done():
                break
            if not worker.done():
                raise RunError("cluster: the scheduler has stopped answering.")
            if isinstance(worker.exception(), TimeoutError):
                gone = "every worker has died, or has paused for lack of memory"
                raise RunError(f"cluster: {gone}, and none came back in {LONG_PATIENCE} seconds.")
            if worker.exception():
                answer = worker
        if (error := answer.exception()) is None:
            return answer.result()
        if isinstance(error, RunError):
            raise error
        if isinstance(error, KilledWorker):
            raise RunError("cluster: each worker that took some of these battles died. Memory may have run out.")
        if isinstance(error, OSError) or self._client.status != "running":
            raise RunError(_LOST.format(described(error))) from error
        advice = "The scheduler and every worker need the same warbalance and Dask as this machine."
        raise RunError(f"cluster: some battles could not be played ({described(error)}). {advice}") from error


def _reply_if_alike(code: str, python: str | None, job: bytes) -> bytes:
    """Play a job only if this worker has the caller's code. Each job checks, since a worker may join at any time."""
    from distributed import get_worker

    if code_hash() != code:
        raise RunError(_other_code(get_worker().address))
    if python not in (None, _python()):
        cause = f"has Python {_python()}, and cannot play a tactic written in Python {python}"
        raise RunError(f"cluster: the worker at {get_worker().address} {cause}. Install the same on both.")
    return reply_to(job)


def _python() -> str:
    return ".".join(platform.python_version_tuple()[:2])


def _other_code(worker: str) -> str:
    return (
        f"cluster: the worker at {worker} has other code than this machine's warbalance {VERSION}, "
        "so its battles could differ. Install the same on both, and then restart both."
    )


def _in_background(call: Callable[[], Any]) -> Future[Any]:
    """Dask's calls have no time limit, so they are made in a thread that can be left behind."""
    outcome = Future[Any]()

    def run() -> None:
        try:
            outcome.set_result(call())
        except BaseException as error:
            outcome.set_exception(error)

    Thread(target=run, daemon=True).start()
    return outcome


def _connect(address: str) -> Any:
    import asyncio

    try:
        import distributed
    except ImportError:
        fix = 'Install it: pip install "warbalance[cluster]"'
        raise InputError(f"a cluster needs Dask, an optional extra. {fix}") from None
    example = "Start one with `dask scheduler`, and give the address that it prints, such as tcp://HOST:8786."
    if not isinstance(address, str) or not address.strip():  # Dask would start a cluster of its own
        raise InputError(f"cluster: {quoted(address)} is not the address of a scheduler. {example}")
    dask: Any = distributed

    async def versions() -> Any:
        """Ask without a client, since one of another version fails halfway through connecting."""
        secured = dask.Security().get_connection_args("client")
        async with dask.rpc(address.strip(), timeout=PATIENCE, connection_args=secured) as scheduler:
            return await scheduler.versions()

    try:
        _check_dask("the scheduler", _in_background(lambda: asyncio.run(versions())).result(LONG_PATIENCE))
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Mismatched versions")  # those that matter are checked here
            return dask.Client(address.strip(), timeout=PATIENCE, set_as_default=False)
    except InputError:
        raise
    except Exception as error:  # what Dask raises depends on what, if anything, is listening
        silent = f"no Dask scheduler answers at {quoted(address)} ({described(error)})"
        raise InputError(f"cluster: {silent}. {example}") from None


def _checked(client: Any, address: str) -> Cluster:
    """Refuse, before any battle, a cluster that could not play as this machine does."""
    try:
        _promptly(partial(client.wait_for_workers, 1, PATIENCE))
    except TimeoutError:
        raise InputError(f"cluster: the scheduler has no workers. Start some with `dask worker {address}`.") from None
    for worker, versions in _promptly(client.get_versions)["workers"].items():
        _check_dask(f"the worker at {worker}", versions)
    for worker, installed in _promptly(partial(client.run, version, "warbalance", on_error="return")).items():
        if installed != VERSION:
            has = f"warbalance {installed}" if isinstance(installed, str) else "no warbalance"
            raise InputError(f"cluster: the worker at {worker} has {has}. Install version {VERSION} there.")
    code = code_hash()
    for worker, its_code in _promptly(partial(client.run, code_hash, on_error="return")).items():
        if its_code != code:
            raise InputError(_other_code(worker))
    return Cluster(client, code)


def _check_dask(machine: str, versions: dict[str, Any]) -> None:
    """Dask's messages change from one version to the next, and a task that is not understood is never answered."""
    if (theirs := versions["packages"]["distributed"]) != (ours := version("distributed")):
        fix = f'Install one version everywhere: pip install "dask[distributed]=={ours}"'
        raise InputError(f"cluster: {machine} has Dask {theirs}, and this machine has {ours}. {fix}")


def _promptly(ask: Callable[[], Any]) -> Any:
    if not wait([answer := _in_background(ask)], LONG_PATIENCE).done:
        raise RunError("cluster: the scheduler, or one of its workers, has stopped answering.")
    if isinstance(error := answer.exception(), OSError) and not isinstance(error, TimeoutError):
        raise RunError(_LOST.format(described(error))) from error
    return answer.result()
