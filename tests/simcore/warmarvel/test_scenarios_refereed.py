"""The referee follows battles in random scenarios, under every measure."""

import random
from dataclasses import replace
from functools import cache
from itertools import product
from typing import get_args, get_type_hints

import pytest

from simcore.dice import Pool
from simcore.records import TIMEOUT
from simcore.warmarvel.model.figures import Team
from simcore.warmarvel.model.scenario import Entrance, Hold, Scenario, Survive
from simcore.warmarvel.model.settings import Board, Settings
from simcore.warmarvel.skills import Kind, Skill
from tests.simcore.warmarvel.random_teams import heroes, limit_team, odd_team, team
from tests.simcore.warmarvel.refereeing import (
    ANY_TACTIC,
    assert_foul,
    assert_some_foul,
    fights,
    judge_all,
    record_battles,
    samples,
)
from tests.simcore.warmarvel.tables import allies, figure, led, matchup
from warbalance.games.warmarvel.adapter import ADAPTER
from warbalance.loading import scenario as scenarios
from warbalance.loading.scenario import bundled_scenarios

MEASURES = get_args(get_type_hints(Settings)["measure"])
BOARD = Board(6, 7)
AREAS = list(product(range(BOARD.width), range(BOARD.depth)))
# A wall with a gap, blocks that touch at a corner, a pillar, and one on a starting row.
RUINS = Scenario(blocked=frozenset({(0, 3), (1, 3), (2, 3), (3, 2), (4, 3), (2, 5), (3, 4), (1, 1), (4, 0)}))
CORNERS = ((0, 0), (1, 0), (0, 1)), ((5, 6), (4, 6), (5, 5), (4, 5)), ((5, 0),)
IN_RUINS = {"board": BOARD, "scenario": RUINS, "max_rounds": 5}
VANGUARD = led(figure(health=1), figure(entrance=Entrance(round=9)))
HILL = Hold((2, 2), 2)


def spirited(seed, size):
    """Odd figures, who can all push and move."""
    push, usual = Skill(Kind.MOVE_OPPONENT, Pool(6), range=3, distance=3), odd_team(seed, size, areas=(1, 2, 3, 4))
    return Team.of(usual.name, [replace(each, skills=(*each.skills, push)) for each in usual.figures], usual.leader)


def latecomers(seed, size):
    """Some start hurt, late or in a fixed area."""
    rng, usual = random.Random(seed), (heroes if seed % 4 == 0 else team)(seed, size)

    def entrance():
        at = rng.choice([area for area in AREAS if area not in RUINS.blocked]) if rng.random() < 0.3 else None
        return Entrance(at, rng.choice((None, None, 1, 2)), rng.choice((1, 1, 1, 2, 3)))

    return Team.of(usual.name, [replace(each, entrance=entrance()) for each in usual.figures], usual.leader)


def late_allies(seed, size):
    return allies(seed, size, latecomers)


def table(make, sizes, scenario, variants=12, battles=2, **settings):
    return fights(
        make, sizes, ANY_TACTIC, variants, battles, **{"board": BOARD, "max_rounds": 6} | settings, scenario=scenario
    )


TABLES = {
    **{f"open, {each}": table(heroes, (3, 3), Scenario(), measure=each) for each in MEASURES[1:]},
    **{f"ruins, {each}": table(heroes, (3, 3), RUINS, measure=each) for each in MEASURES},
    **{
        f"ruins at random, {each}": fights(spirited, (3, 3), ["whimsy"], 12, 8, **IN_RUINS, measure=each)
        for each in MEASURES
    },
    "open at random, ruler": fights(spirited, (3, 3), ["whimsy"], 12, 8, measure="ruler", max_rounds=5),
    **{
        f"far apart, {each}": fights(limit_team, (3, 3), ["simple"], battles=12, board=Board(100, 100), measure=each)
        for each in MEASURES[1:]
    },
    "ruins, three teams": table(team, (3, 3, 3), RUINS, 8),
    "zones": table(team, (4, 4, 2), replace(RUINS, zones=CORNERS), 6, max_rounds=2),
    "entrances": table(latecomers, (4, 4), RUINS),
    "leaders must stand": table(late_allies, (5, 4), Scenario(leaders_must_stand=True), 16, max_rounds=5),
    **{
        f"a hill, {each}": table(latecomers, (3, 3), Scenario(hold=HILL, survive=(Survive(1, 5),)), measure=each)
        for each in ("areas", "ruler")
    },
    "a lone leader": ([matchup(VANGUARD, team(1), board=BOARD, scenario=Scenario(leaders_must_stand=True))], 4),
    "two survivors": table(team, (2, 2, 2), Scenario(survive=(Survive(0, 2), Survive(2, 2))), 6),
}


@cache
def recorded(name):
    return record_battles(*TABLES[name])


@cache
def rules_met(name):
    return judge_all(recorded(name))


@pytest.mark.parametrize("name", TABLES)
def test_battles_follow_the_rules(name):
    assert rules_met(name)["attack"]


@pytest.mark.parametrize("name", bundled_scenarios("warmarvel"))
def test_every_bundled_scenario_follows_the_rules(name):
    scenario = scenarios.Scenario.read(name, ADAPTER)
    settings = ADAPTER.read_settings(scenario.settings | {"max_rounds": 9})
    fight = matchup(team(1, 3), team(2, 3), tactic=("tactician", "simple"))
    assert judge_all(record_battles([scenario.set_up(replace(fight, settings=settings))], 4))["attack"]


def test_every_rule_is_met():
    expected = {
        *("walked round a block", "F passed over a block", "T passed over a block", "stopped between centres"),
        *("fired over a block", "charged over a block", "charged at an angle", "pushed into a block"),
        *("zones", "fixed start", "started hurt", "arrived", "routed", "routed before arriving"),
        *("held the area", "area contested", "survived", "two wins at once"),
    }
    assert expected - set().union(*map(rules_met, TABLES)) == set()


@pytest.mark.parametrize("measure", MEASURES)
def test_a_walled_off_board_ends_in_time_outs(measure):
    """The wall is a diagonal, so only the rule on corners keeps the teams apart."""
    wall = Scenario(blocked=frozenset((n, n) for n in range(4)), zones=(((0, 3), (0, 2)), ((3, 0), (2, 0))))
    brawlers = led(figure(), figure(movement=5))
    settings = {"board": Board(4, 4), "scenario": wall, "measure": measure, "max_rounds": 5}
    battles = record_battles([matchup(brawlers, brawlers, tactic=each, **settings) for each in ANY_TACTIC], 3)
    met = judge_all(battles)
    assert {record["winner"] for *_, record in battles} == {TIMEOUT}
    assert met["simple walled off"] and not met["attack"]


@pytest.mark.parametrize(("blocked", "charges"), [({(1, 1)}, True), ({(1, 1), (0, 2)}, False)])
def test_a_slanting_charge_may_graze_one_corner_but_not_two(blocked, charges):
    scenario = Scenario(blocked=frozenset(blocked), zones=(((0, 0),), ((1, 3),)))
    runner = led(figure(movement=4))
    fight = matchup(
        runner, runner, tactic="whimsy", board=Board(2, 4), measure="ruler", scenario=scenario, max_rounds=1
    )
    assert bool(judge_all(record_battles([fight], 30))["charged at an angle"]) == charges


@pytest.mark.parametrize("kind", ["arrived", "routed"])
def test_the_referee_catches_a_missing_or_repeated_event(kind):
    for (fight, events, record), at in samples(recorded("leaders must stand"), kind):
        assert_foul(fight, events[:at] + events[at + 1 :], record)
        assert_foul(fight, events[: at + 1] + events[at:], record)


@pytest.mark.parametrize(
    ("name", "change"),
    [
        ("open, orthogonal", {"measure": "areas"}),
        ("open, ruler", {"measure": "orthogonal"}),
        ("ruins, areas", {"measure": "ruler"}),
        ("ruins, areas", {"scenario": Scenario(blocked=RUINS.blocked - {(4, 3)})}),
        ("zones", {"scenario": replace(RUINS, zones=CORNERS[::-1])}),
        ("leaders must stand", {"scenario": Scenario()}),
        ("a hill, areas", {"scenario": Scenario(hold=replace(HILL, rounds=3), survive=(Survive(1, 5),))}),
        ("a hill, areas", {"scenario": Scenario(hold=HILL, survive=(Survive(0, 5),))}),
    ],
)
def test_the_referee_catches_another_table(name, change):
    assert_some_foul(
        (replace(fight, settings=replace(fight.settings, **change)), *rest) for fight, *rest in recorded(name)
    )
