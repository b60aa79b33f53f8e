"""Recording random battles for the referee."""

import random
from collections import Counter

import pytest

from simcore.events import Transcript
from simcore.warmarvel.game import WarMarvel
from simcore.warmarvel.model.settings import Board
from simcore.warmarvel.tactics import TACTICS
from tests.simcore.playing import plain
from tests.simcore.warmarvel.referee import Foul, judge
from tests.simcore.warmarvel.tables import OTHER_READINGS, matchup
from tests.simcore.warmarvel.whimsy import Whimsy
from warbalance.workers.runner import BattleRunner

ANY_TACTIC = ("simple", "tactician", "whimsy")


def fights(make, sizes, tactics, variants=8, battles=3, **settings):
    """Matchups to be played in one block, with teams of up to these sizes, and how many battles of each."""
    rng = random.Random(repr((sizes, tactics, settings)))
    return [
        matchup(
            *(make(rng.randrange(10**6), rng.randint(1, size) if variant else size) for size in sizes),
            tactic=[rng.choice(tactics) for _ in sizes],
            **{"board": Board(5, 5), "max_rounds": 8} | settings,
        )
        for variant in range(variants)
    ], battles


def readings(start):
    """Every third reading, so that three tables play them all."""
    return {key: value for reading in OTHER_READINGS[start::3] for key, value in reading.items()}


def record_battles(matchups, battles):
    """Each battle's matchup, events and record."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setitem(TACTICS, "whimsy", Whimsy)
        pieces = list(BattleRunner(WarMarvel(), seed=1, workers=1).batches(matchups, battles, lambda *_: Transcript()))
    return [
        (
            matchups[number],
            piece.listener.events[place * len(piece.numbers) + battle],
            plain(piece.records.map(lambda values, at=(..., place, battle): values[at])),
        )
        for piece in pieces
        for place, number in enumerate(piece.matchups)
        for battle in range(len(piece.numbers))
    ]


def judge_all(battles):
    return sum((judge(*battle) for battle in battles), Counter())


def samples(battles, kind):
    """Some battles, each with the place of one event of this kind."""
    found = [(battle, at) for battle in battles for at, event in enumerate(battle[1]) if event["kind"] == kind]
    return random.Random(kind).sample(found, 4)


def assert_foul(fight, events, record):
    with pytest.raises(Foul):
        judge(fight, events, record)


def assert_some_foul(battles):
    with pytest.raises(Foul):
        judge_all(battles)
