"""A real Dask scheduler and workers, on this machine's loopback only."""

import socket
import sys
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest
from distributed import Client, LocalCluster

import warbalance
from warbalance import InputError, clusters, trials

TEAMS, OPTIONS = ("harbor-watch", "cinder-syndicate"), {"battles": 12_000, "tactic": "simple"}


def local_cluster(workers):
    return LocalCluster(
        n_workers=workers,
        threads_per_worker=1,
        host="127.0.0.1",
        dashboard_address=None,
        scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
    )


def on_cluster(address):
    with warbalance.cluster(address):
        return warbalance.match(*TEAMS, **OPTIONS).to_json()


def test_a_worker_killed_midway_changes_no_byte(monkeypatch):
    expected = warbalance.match(*TEAMS, **OPTIONS, workers=1).to_json()
    monkeypatch.setattr(trials, "MOST_BATTLES", 500)
    with local_cluster(2) as cluster, Client(cluster, set_as_default=False) as client, ThreadPoolExecutor() as thread:
        processes = client.run(lambda: psutil.Process().pid)
        answer, busy = thread.submit(on_cluster, cluster.scheduler_address), []
        while not busy and not answer.done():
            under_way = client.run(
                lambda dask_worker: dask_worker.state.executed_count and dask_worker.state.executing_count
            )
            busy = [worker for worker, tasks in under_way.items() if tasks]
        psutil.Process(processes[busy[0]]).kill()
        assert not answer.done()
        assert answer.result(timeout=120) == expected


def test_what_is_missing_is_named(monkeypatch):
    monkeypatch.setattr(clusters, "PATIENCE", 0.5)
    with local_cluster(0) as cluster, pytest.raises(InputError, match="has no workers"):
        on_cluster(cluster.scheduler_address)
    with socket.socket() as deaf, pytest.raises(InputError, match="no Dask scheduler answers"):
        deaf.bind(("127.0.0.1", 0))
        on_cluster(f"tcp://127.0.0.1:{deaf.getsockname()[1]}")
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(InputError, match=r"warbalance\[cluster\]"):
        on_cluster("")
