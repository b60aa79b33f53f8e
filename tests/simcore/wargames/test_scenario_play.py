"""Fixed seats and starts, late arrivals, and finding a way round placed terrain."""

import copy
from dataclasses import replace

import numpy as np
import pytest

from simcore.contract import Matchup, RulesError
from simcore.events import Transcript
from simcore.loop import play
from simcore.wargames.model.figures import Army, Click, Dial, Figure
from tests.simcore.wargames.random_armies import random_army
from tests.simcore.wargames.referee import Referee
from warbalance.games.wargames.adapter import ADAPTER
from warbalance.loading.scenario import Scenario, bundled_scenarios

WALKER = Figure("Walker", 50, (Dial((Click(8, 10, 14, 3),) * 3),), "Foot")
DUEL = (Army.of("A", [WALKER]), Army.of("B", [replace(WALKER, points=49)]))
COMINGS = {
    "edges": ["west", "south", "east"],
    "terrain": ["blocking 3 at 20,21.6"],
    "start": [{"team": 1, "at": [20, 20]}, {"team": 2, "round": 3}, {"team": 3, "round": 2, "at": [20, 20]}],
}


def staged(scenario, teams, tactic="tactician", **settings):
    read = Scenario.read(scenario, ADAPTER)
    matchup = read.set_up(Matchup(teams, ADAPTER.read_settings(read.settings | settings), (tactic,) * len(teams)))
    ADAPTER.game.check(matchup)
    return matchup


def refereed(matchups, battles):
    transcript = Transcript()
    records = play(ADAPTER.game, matchups, np.arange(battles), 1, transcript)
    told = [transcript.events[number] for number in range(len(matchups) * battles)]
    referees = [Referee(matchups[number // battles]).follow(events) for number, events in enumerate(told)]
    assert [each.winner for each in referees] == records.winner.ravel().tolist()
    return records, told, referees


def armies(seed, players=2):
    return tuple(random_army(10 * seed + number, often=0.6) for number in range(players))


@pytest.mark.parametrize("name", bundled_scenarios("wargames"))
def test_the_referee_passes_every_bundled_scenario(name):
    *_, referees = refereed([staged(name, armies(seed), max_rounds=20) for seed in range(8)], 1)
    assert sum(each.seen["attack"] for each in referees) > 20


@pytest.mark.parametrize("tactic", ["tactician", "simple"])
def test_figures_come_in_where_and_when_they_are_told(tactic):
    matchups = [staged(COMINGS, armies(seed, 3), tactic, max_rounds=8) for seed in range(10)]
    *_, referees = refereed(matchups, 1)
    for matchup, referee in zip(matchups, referees, strict=True):
        first, second, third = (len(army.figures) for army in matchup.teams)
        assert (referee.seen["posted"], referee.seen["arrived"], referee.seen["start"]) == (first, second + third, 0)


def test_fixed_seats_leave_the_roll_off_and_play_goes_clockwise():
    _, told, _ = refereed([staged(COMINGS, (*DUEL, DUEL[0]), max_rounds=3)], 30)
    orders = {tuple(event["edge"] for event in events if event["kind"] == "seat") for events in told}
    assert orders == {(0, 1, 3), (1, 3, 0), (3, 0, 1)}


@pytest.mark.parametrize("tactic", ["tactician", "simple"])
def test_an_army_that_has_yet_to_arrive_is_waited_for(tactic):
    _, told, _ = refereed([staged({"start": {"team": 2, "round": 5}}, DUEL, tactic, max_rounds=5)], 4)
    for events in told:
        kinds = [event["kind"] if event.get("cause") != "arrived" else "arrived" for event in events]
        assert "move" not in kinds[: kinds.index("arrived")]


@pytest.mark.parametrize(("key", "value", "breach"), [("at", [5, 5], "wrong place"), ("kind", "unheard", "never came")])
def test_the_referee_catches_a_doctored_arrival(key, value, breach):
    matchup = staged({"start": {"team": 2, "round": 2}}, DUEL, max_rounds=3)
    events = copy.deepcopy(refereed([matchup], 1)[1][0])
    next(event for event in events if event.get("cause") == "arrived")[key] = value
    events = [event for event in events if event["kind"] in ("seat", "placed", "begin")]
    with pytest.raises(AssertionError, match=breach):
        Referee(matchup).follow(events)


@pytest.mark.parametrize("tactic", ["tactician", "simple"])
@pytest.mark.parametrize(
    "terrain",
    [
        "blocking 10x2 at 13,18; blocking 10x2 at 23,18",
        "blocking 12x1 at 18,18; blocking 1x6 at 12,15; blocking 1x6 at 24,15",
        "deep water 26x1 at 13,13; deep water 26x1 at 23,23",
    ],
    ids=["joined", "dead end", "zigzag"],
)
def test_walkers_find_their_way_round(terrain, tactic):
    records, *_ = refereed([staged({"terrain": terrain}, DUEL, tactic, max_rounds=60)], 4)
    assert not records.counts["round_limit"].any()


def test_a_walled_off_table_ends_at_the_round_limit():
    records, _, referees = refereed([staged({"terrain": "blocking 36x2 at 18,18"}, DUEL, max_rounds=30)], 4)
    assert records.counts["round_limit"].all()
    assert not any(each.seen["attack"] for each in referees)


@pytest.mark.parametrize(
    ("scenario", "complaint"),
    [
        ({"terrain": "blocking 4 at 9,9", "start": {"at": [9, 10]}}, "inside the terrain"),
        ({"max_rounds": 4, "start": {"round": 5}}, "after the game has ended"),
        ({"terrain": "blocking 2 at 2,18", "edges": "west, east"}, "reaches a starting area"),
    ],
)
def test_what_cannot_be_played_is_refused(scenario, complaint):
    with pytest.raises(RulesError, match=complaint):
        staged(scenario, DUEL)
