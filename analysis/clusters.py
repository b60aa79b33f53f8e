"""Playing on other machines, through a Dask scheduler."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from importlib.metadata import version
from typing import Any

from .inputs.errors import InputError
from .inputs.values import quoted
from .version import VERSION

PATIENCE = 5  # seconds, for the scheduler to answer and then for its first worker

_client: ContextVar[Any] = ContextVar("client", default=None)


@contextmanager
def cluster(address: str) -> Iterator[None]:
    """Inside this block, every question plays its battles on the workers of the Dask scheduler at this address.

    The results are the same as on one core.
    """
    with _quietly(), _connect(address) as client:
        _check_workers(client, address)
        token = _client.set(client)
        try:
            yield
        finally:
            _client.reset(token)


def cluster_cores() -> int | None:
    """How many tasks the cluster in use can play at once, or None with no cluster."""
    return None if (client := _client.get()) is None else max(1, sum(client.nthreads().values()))


def backend() -> Any:
    """For joblib: the cluster in use, or None for this machine's cores."""
    if (client := _client.get()) is None:
        return None
    from joblib._dask import DaskDistributedBackend

    cores = cluster_cores() or 0

    class Backend(DaskDistributedBackend):  # type: ignore[misc]
        def effective_n_jobs(self, n_jobs: int) -> int:
            """Told of one worker, joblib would play here and not on the cluster."""
            return max(2, cores)

        def submit(self, func: Any, callback: Any = None) -> Any:
            """A task that Dask gives up on is an error too, or joblib would wait for it for ever."""
            future = super().submit(func, callback)
            future.add_done_callback(lambda done: done.exception() and callback(done.exception()))
            return future

        def retrieve_result_callback(self, out: Any) -> Any:
            if isinstance(out, BaseException):
                raise InputError(f"cluster: the scheduler was lost, or gave up on some battles ({type(out).__name__}).")
            return super().retrieve_result_callback(out)

    return Backend(client=client)


def _connect(address: str) -> Any:
    try:
        from distributed import Client
    except ImportError:
        raise InputError(
            'a cluster needs Dask, an optional extra. Install it: pip install "warbalance[cluster]"'
        ) from None
    example = "Start one with `dask scheduler`, and give the address that it prints, such as tcp://HOST:8786."
    if not isinstance(address, str) or not address.strip():  # Dask would start a cluster of its own
        raise InputError(f"cluster: {quoted(address)} is not the address of a scheduler. {example}")
    try:
        return Client(address.strip(), timeout=PATIENCE, set_as_default=False)  # type: ignore[no-untyped-call]
    except Exception as error:  # what Dask raises depends on what, if anything, is listening
        raise InputError(f"cluster: no Dask scheduler answers at {quoted(address)} ({error}). {example}") from None


@contextmanager
def _quietly() -> Iterator[None]:
    """Dask's client logs a traceback for what is raised here as one line."""
    log = logging.getLogger("distributed.client")
    was_disabled, log.disabled = log.disabled, True
    try:
        yield
    finally:
        log.disabled = was_disabled


def _check_workers(client: Any, address: str) -> None:
    try:
        client.wait_for_workers(1, timeout=PATIENCE)
    except TimeoutError:
        raise InputError(f"cluster: the scheduler has no workers. Start some with `dask worker {address}`.") from None
    for worker, installed in client.run(version, "warbalance", on_error="return").items():
        if installed != VERSION:
            has = f"warbalance {installed}" if isinstance(installed, str) else "no warbalance"
            raise InputError(f"cluster: the worker at {worker} has {has}. Install version {VERSION} there.")
