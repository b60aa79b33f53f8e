"""Workers play the code that the caller has now, tell of their failures, and end with their question."""

import importlib
import os
import pickle
import subprocess
import sys
import threading
import tracemalloc
from contextlib import contextmanager

import psutil
import pytest

import warbalance as wb
from simcore.warmarvel.action import PASS, Action
from warbalance.workers import runner

PAIR = ("harbor-watch", "briar-pact")
SHORT = {"battles": 20, "settings": {"max_rounds": 2}}
TACTIC = """
import functools
import own_moods.moods

ROUND = {}


@functools.cache
def helper():
    return {!r}


def tactic(now):
    raise LookupError(ROUND, helper(), own_moods.moods.MOOD)
"""


def children():
    return {child.pid for child in psutil.Process().children(recursive=True)}


@pytest.fixture(autouse=True)
def no_process_is_left():
    before = children()
    yield
    assert children() <= before


def test_workers_play_a_tactic_as_it_now_is(tmp_path, monkeypatch):
    def seen():
        with pytest.raises(LookupError) as raised:
            wb.tournament(*PAIR, tactic=module.tactic, workers=2, **SHORT)
        assert "raised in a worker" in raised.value.__notes__[0]
        return raised.value.args

    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    (tmp_path / "own_moods").mkdir()
    (moods := tmp_path / "own_moods/moods.py").write_text("import own_moods\nMOOD = 'calm'")
    (source := tmp_path / "own_tactic.py").write_text(TACTIC.format(1, "old"))
    module = importlib.import_module("own_tactic")
    assert seen() == (1, "old", "calm")
    source.write_text(TACTIC.format(2, "new"))
    moods.write_text("MOOD = 'wild'")
    importlib.reload(module.own_moods.moods)
    importlib.reload(module)
    module.ROUND = 3  # set, and in no file
    source.write_text(TACTIC.format(4, "saved, and not reloaded"))
    assert seen() == (3, "new", "wild")


def test_a_tactic_that_cannot_be_pickled_is_played_here():
    lock, players = threading.Lock(), set()

    def idle(now):
        with lock:
            players.add(os.getpid())
        return Action.only(PASS)

    assert wb.match(*PAIR, tactic=idle, workers=2, **SHORT).to_dict()["timeouts"] == 20
    assert players == {os.getpid()}


class AwkwardError(Exception):
    def __init__(self, first, second):
        super().__init__(f"{first} and {second}")


def awkward(now):
    print("what a tactic prints must not reach a worker's replies")
    raise AwkwardError("this", "that")


@pytest.mark.parametrize(
    ("tactic", "workers", "cause"),
    [
        (lambda now: os._exit(7), 2, "a worker ended with code 7"),
        (awkward, 2, "AwkwardError: this and that"),
        (lambda now: sys.exit(1), 1, r"a tactic called exit\(1\)"),
    ],
)
def test_a_failure_names_its_cause(tactic, workers, cause):
    with pytest.raises(wb.RunError, match=cause):
        wb.tournament(*PAIR, tactic=tactic, workers=workers, **SHORT)


def test_one_question_starts_its_workers_once_and_hears_of_every_battle(monkeypatch):
    heard, workers = [], set()

    def advance(battles):
        heard.append(battles)
        workers.update(children() - before)

    @contextmanager
    def progress(doing, total):
        yield advance

    before = children()
    monkeypatch.setattr(runner, "PROGRESS_SECONDS", 0)
    monkeypatch.setattr(runner, "progress", progress)
    wb.tournament(*PAIR, tactic="simple", workers=2, battles=200)  # the pair, and then again on fresh dice
    assert (sum(heard), len(workers)) == (400, 2)
    assert len(heard) > 4  # as they end, and not only when a task does


@pytest.mark.skipif(not hasattr(os, "sched_setaffinity"), reason="needs CPU affinity")
def test_one_allowed_core_means_no_other_process(monkeypatch):
    monkeypatch.setattr(runner, "WORKER_SECONDS", 1e-9)
    allowed, players = os.sched_getaffinity(0), []
    monkeypatch.setattr(runner, "play", lambda *given, play=runner.play: players.append(1) or play(*given))
    os.sched_setaffinity(0, {min(allowed)})
    try:
        wb.tournament(*PAIR, tactic="simple", **SHORT)
    finally:
        os.sched_setaffinity(0, allowed)
    assert len(players) == 2


def test_the_top_of_the_heap_is_held_only_while_battles_are_played():
    def held():
        return any(trace.size == 30 << 20 for trace in tracemalloc.take_snapshot().traces)

    def idle(now):
        if not seen:
            seen.append(held())
        return Action.only(PASS)

    seen, match = [], wb.match
    tracemalloc.start()
    try:
        match(*PAIR, tactic=idle, workers=1, **SHORT)
        assert seen[0] and not held()
    finally:
        tracemalloc.stop()


def test_a_worker_starts_without_the_readers_of_rosters():
    start = "import sys, warbalance.workers.runner; sys.exit('pydantic' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", start]).returncode == 0


def test_a_question_can_be_handed_to_a_users_own_pool():
    assert pickle.loads(pickle.dumps(wb.match)) is wb.match
