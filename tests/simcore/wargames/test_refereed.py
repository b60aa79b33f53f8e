"""Recorded battles, checked by the referee."""

import copy
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest

from simcore.contract import Matchup
from simcore.events import Transcript
from simcore.loop import play
from simcore.wargames.model.abilities import ABILITIES
from simcore.wargames.orders import Kind
from simcore.wargames.tactics import TACTICS
from tests.simcore.wargames.random_armies import random_army
from tests.simcore.wargames.referee import Referee
from tests.simcore.wargames.tables import Table, at
from warbalance.games.wargames.adapter import ADAPTER


def erratic(state):
    """The tactician with a part of its order changed at random, so that the rules must refuse many."""
    orders, rng = TACTICS["tactician"](state), np.random.default_rng(int(state.actions.sum() + state.round.sum()))
    rows, battles = state.x.shape
    nearby = np.hypot(
        state.x - state.x[orders.actor, np.arange(battles)], state.y - state.y[orders.actor, np.arange(battles)]
    )
    near = (nearby * rng.random(nearby.shape) + 99 * (nearby == 0)).argsort(axis=0)

    def sometimes(values, others, share=0.1):
        values[...] = np.where(rng.random(battles) < share, others, values)

    anyone = (state.ready * rng.random((rows, battles))).argmax(axis=0)
    sometimes(orders.actor, anyone)
    bits = state.cells.bits[state.cell[orders.actor, np.arange(battles)]]
    for ability in (each for each in ABILITIES if each.action):
        uses = (bits & np.uint64(ability.bit) > 0) & (rng.random(battles) < 0.3)
        orders.using[uses], orders.kind[uses] = ability.number, Kind[ability.action.upper()]
    sometimes(orders.kind, rng.integers(Kind.MOVE, Kind.RITE + 1, battles))
    sometimes(orders.using, rng.integers(0, len(ABILITIES) + 1, battles), 0.02)
    sometimes(orders.target, near[0])
    sometimes(orders.dash, True, 0.03)
    sometimes(orders.goal.x, rng.uniform(-5, 41, battles))
    sometimes(orders.partners[:2], near[:2])
    sometimes(orders.partners[0], near[0], 0.03)
    sometimes(orders.more_targets[0], near[1], 0.05)
    return orders


def recorded(tactics, armies, battles, **settings):
    rules = ADAPTER.read_settings(settings)
    teams = [tuple(random_army(10 * seed + n, often=0.6) for n in range(len(tactics))) for seed in armies]
    matchups = [Matchup(each, rules, tactics, stream=n) for n, each in enumerate(teams)]
    transcript = Transcript()
    records = play(ADAPTER.game, matchups, np.arange(battles), 1, transcript)
    return records, [(matchups[n // battles], transcript.events[n]) for n in range(len(matchups) * battles)]


def refereed(*how, **settings):
    records, battles = recorded(*how, **settings)
    referees = [Referee(matchup).follow(events) for matchup, events in battles]
    assert [each.winner for each in referees] == records.winner.ravel().tolist()
    assert [each.actions for each in referees] == records.actions.ravel().tolist()
    return sum((each.seen for each in referees), Counter())


def test_the_tactician_plays_legally_and_uses_the_whole_game():
    seen = refereed(("tactician", "tactician"), range(40), 2, max_rounds=45)
    formations = [(kind, True) for kind in (Kind.MOVE, Kind.CLOSE, Kind.RANGED)]
    wanted = [*formations, "brainwashed", "freed", "pushing", "Venom", "Ram", "Pole Arm", "Vampirism"]
    assert [each for each in [*wanted, *(a.name for a in ABILITIES if a.action)] if not seen[each]] == []
    assert not seen["illegal order"]


@pytest.mark.parametrize(
    ("tactics", "settings"),
    [
        (("simple", "tactician"), {"dice": "unlimited", "terrain": 9, "ranged_formation_bonus": 1}),
        (("tactician", "simple", "tactician"), {"base": 2, "brainwash_retry": False, "build": 300}),
        (("tactician",) * 4, {"table": "30x40", "terrain": 4, "dice": "unlimited", "kills_score": "at_end"}),
    ],
)
def test_other_tables_and_players(tactics, settings):
    seen = refereed(tactics, range(50, 60), 1, max_rounds=25, **settings)
    assert seen["attack"] > 50 and not seen["illegal order"]


@pytest.mark.parametrize("terrain", [0, 6])
def test_the_rules_refuse_whatever_is_illegal(monkeypatch, terrain):
    monkeypatch.setitem(TACTICS, "erratic", erratic)
    seen = refereed(("erratic", "erratic"), range(100, 130), 2, max_rounds=25, terrain=terrain, table="28x24")
    assert seen["attack"] > 200 and seen["illegal order"] > 200


@pytest.fixture(scope="module")
def battle():
    return recorded(("simple", "simple"), [5], 1, max_rounds=20)[1][0]


def _onto_a_neighbour(events):
    first, second = [event for event in events if event["kind"] == "placed"][:2]
    first["at"] = [second["at"][0] + 1.3, second["at"][1]]


def _never_resting(events):
    """The first figure to act does so again in each of its next two turns."""
    start = next(n for n, event in enumerate(events) if event["kind"] == "order")
    order, begins = events[start], [event for event in events if event["kind"] == "begin"]
    token = {"kind": "token", "figure": order["figure"], "section": order["section"], "cause": "action"}
    push = token | {"kind": "dial", "before": 0, "click": 1, "cause": "pushing"}
    events[start:] = [order, token | {"tokens": 1}, *begins[1:3], order, token | {"tokens": 2}, push]
    events += [*begins[3:5], order, token | {"tokens": 2}]


def _change(kind, key, by):
    def tamper(events):
        event = next(each for each in events if each["kind"] == kind and each.get("cause", "attack") == "attack")
        event[key] = by(event[key])

    return tamper


@pytest.mark.parametrize(
    ("tamper", "breach"),
    [
        (_onto_a_neighbour, "overlap|elsewhere"),
        (_never_resting, "third action"),
        (_change("attack", "hit", lambda hit: not hit), "misread"),
        (_change("dial", "click", lambda click: click + 1), "wrong damage"),
        (_change("move", "path", lambda path: [*path, [18, 18]]), "too far"),
        (_change("score", "points", lambda points: [points[0] + 1, points[1]]), "score should"),
    ],
)
def test_the_referee_catches_a_doctored_battle(battle, tamper, breach):
    matchup, events = battle[0], copy.deepcopy(battle[1])
    tamper(events)
    with pytest.raises(AssertionError, match=breach):
        Referee(matchup).follow(events)


def test_the_referee_catches_a_shot_out_of_range(battle):
    def short_sighted(figure):
        return replace(figure, dials=tuple(replace(dial, range=1) for dial in figure.dials))

    teams = tuple(replace(army, figures=tuple(map(short_sighted, army.figures))) for army in battle[0].teams)
    with pytest.raises(AssertionError, match="out of range"):
        Referee(replace(battle[0], teams=teams)).follow(battle[1])


def _walk(figure, *corners):
    return {"kind": "move", "figure": figure, "path": corners, "facing": [0, 1]}


@pytest.mark.parametrize(
    ("partners", "walks", "breach"),
    [
        ([], [_walk(0, [16, 3], [17.4, 4.5], [17.4, 1])], "through a base"),
        ([], [_walk(0, [16, 3], [16, 4], [18.102, 4], [18.102, 1])], "between two bases"),
        ([], [_walk(0, [16, 3], [16.8, 4])], "overlap"),
        ([], [_walk(0, [16, 3], [16, 9])], "through terrain"),
        ([1, 2], [_walk(0, [16, 3], [16, 1])], "ended apart"),
    ],
)
def test_the_referee_catches_an_illegal_walk(partners, walks, breach):
    table = Table(*(at(f"r{n}", 0, 0) for n in range(3)), at("b", 0, 0))
    referee = Referee(table.matchup)
    for figure, spot in zip(referee.figures, (16 + 3j, 17.4 + 3j, 18.804 + 3j, 18 + 33j), strict=True):
        figure.spot, figure.awaited = spot, False
    order = {"figure": 0, "section": 0, "order": Kind.MOVE, "target": 0, "using": 0, "dash": False, "more_targets": []}
    events = [
        {"kind": "terrain", "ground": 0, "at": [16, 8], "size": [4, 3], "circle": False},
        *({"kind": "seat", "team": team, "edge": 2 * team} for team in range(2)),
        {"kind": "begin", "round": 1, "team": 0},
        {"kind": "order", "partners": partners, **order},
        *walks,
        *({"kind": "token", "figure": n, "section": 0, "tokens": 1, "cause": "action"} for n in (0, *partners)),
        {"kind": "begin", "round": 1, "team": 1},
    ]
    with pytest.raises(AssertionError, match=breach):
        referee.follow(events)
