"""A real Dask scheduler and workers, on this machine's loopback only."""

import importlib
import socket
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest
from distributed import Client, LocalCluster

import warbalance
from warbalance import InputError, RunError
from warbalance.workers import cluster as clusters
from warbalance.workers import runner

TEAMS, OPTIONS = ("harbor-watch", "cinder-syndicate"), {"battles": 12_000, "tactic": "simple"}


def local_cluster(workers, **options):
    return LocalCluster(
        n_workers=workers,
        threads_per_worker=1,
        host="127.0.0.1",
        dashboard_address=None,
        scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
        **options,
    )


def on_cluster(address, **options):
    with warbalance.cluster(address):
        return warbalance.match(*TEAMS, **OPTIONS | options).to_json()


@pytest.fixture(scope="module")
def one_worker():
    with local_cluster(1) as cluster:
        yield cluster.scheduler_address


def test_a_worker_killed_midway_changes_no_byte(monkeypatch):
    expected = warbalance.match(*TEAMS, **OPTIONS, workers=1).to_json()
    monkeypatch.setattr(runner, "MOST_BATTLES", 500)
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


def test_a_tactic_from_the_users_own_module_plays_as_it_now_is(one_worker, tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)  # after the worker started, so it cannot import from here
    (tmp_path / "own_actions.py").write_text("from simcore.warmarvel.action import *\nCHOSEN = Action.only(PASS)")
    (tmp_path / "own_idler.py").write_text("import own_actions\ndef idle(now): return own_actions.CHOSEN")
    module = importlib.import_module("own_idler")
    options = {"battles": 20, "tactic": [module.idle, "simple"]}
    assert on_cluster(one_worker, **options) == warbalance.match(*TEAMS, **options).to_json()
    module.own_actions.CHOSEN = None
    with pytest.raises(ValueError, match="'idle' returned NoneType"):
        on_cluster(one_worker, **options)


def test_a_tactic_that_cannot_be_sent_is_named(one_worker, monkeypatch):
    lock = threading.Lock()
    with pytest.raises(InputError, match=r"the tactic 'lambda' .* cannot be pickled .*lock"):
        on_cluster(one_worker, tactic=lambda now: lock)
    monkeypatch.setattr(clusters.platform, "python_version_tuple", lambda: ("3", "99", "0"))
    with pytest.raises(RunError, match=r"cannot play a tactic written in Python 3\.99"):
        on_cluster(one_worker, tactic=lambda now: None)


def test_a_worker_with_other_code_plays_nothing(one_worker):
    def change_code():
        from warbalance.workers import code_hashes

        code_hashes.first_code_hash, code_hashes.usual = lambda: "another", code_hashes.first_code_hash

    def change_back():
        from warbalance.workers import code_hashes

        code_hashes.first_code_hash = code_hashes.usual

    with Client(one_worker, set_as_default=False) as client, warbalance.cluster(one_worker):
        client.run(change_code)  # as if it joined during the run
        try:
            with pytest.raises(RunError, match="has other code"):
                warbalance.match(*TEAMS, **OPTIONS)
            with pytest.raises(InputError, match="has other code"):
                on_cluster(one_worker)
        finally:
            client.run(change_back)


def test_another_dask_is_named(one_worker, monkeypatch):
    def versions(client, real=Client.get_versions):
        found = real(client)
        next(iter(found["workers"].values()))["packages"]["distributed"] = "2020.1.0"
        return found

    monkeypatch.setattr(Client, "get_versions", versions)
    with pytest.raises(InputError, match=r"the worker at .* has Dask 2020\.1\.0"):
        on_cluster(one_worker)
    monkeypatch.setattr(clusters, "version", lambda package: "2020.1.0")
    with pytest.raises(InputError, match=r"the scheduler has Dask .* this machine has 2020\.1\.0"):
        on_cluster(one_worker)


def test_a_run_ends_when_its_workers_or_its_scheduler_go(monkeypatch):
    with local_cluster(1, processes=False, protocol="tcp://") as cluster, warbalance.cluster(cluster.scheduler_address):
        monkeypatch.setattr(clusters, "LONG_PATIENCE", 0.2)
        cluster.sync(cluster.workers[0].close)
        with pytest.raises(RunError, match="every worker has died"):
            warbalance.match(*TEAMS, **OPTIONS)
        monkeypatch.setattr(clusters, "PATIENCE", 0.2)
        cluster.close()
        with pytest.raises(RunError, match="scheduler"):
            warbalance.match(*TEAMS, **OPTIONS)
