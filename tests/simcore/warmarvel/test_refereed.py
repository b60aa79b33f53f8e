"""The referee follows recorded battles of random rosters, under every tactic and setting."""

from dataclasses import fields, replace
from functools import cache
from typing import Literal, get_args, get_origin

import numpy as np
import pytest

from simcore.warmarvel.game import WarMarvel
from simcore.warmarvel.model.settings import Board, Settings
from simcore.warmarvel.skills import Kind
from tests.simcore.playing import assert_mean
from tests.simcore.warmarvel.random_teams import PRINTABLE, limit_team, odd_team, team
from tests.simcore.warmarvel.referee import Foul, judge
from tests.simcore.warmarvel.referee.actions import ACTIONS
from tests.simcore.warmarvel.referee.pools import WOUNDED_ROLLS
from tests.simcore.warmarvel.referee.table import UNPRINTED
from tests.simcore.warmarvel.refereeing import (
    ANY_TACTIC,
    assert_foul,
    fights,
    judge_all,
    readings,
    record_battles,
    samples,
)
from tests.simcore.warmarvel.tables import OTHER_READINGS

TABLES = {
    "simple, as printed": fights(team, (5, 5), ["simple"], board=Board(12, 12), max_rounds=100),
    "tactician, as printed": fights(team, (5, 5), ["tactician"], variants=4, board=Board(12, 12), max_rounds=100),
    "whimsy, as printed": fights(team, (4, 4), ["whimsy"], 30, board=Board(4, 6)),
    "one matchup alone": fights(team, (4, 3), ANY_TACTIC, variants=1, battles=20),
    **{f"two teams, readings {n}": fights(odd_team, (4, 5), ANY_TACTIC, 12, **readings(n)) for n in range(3)},
    **{f"three teams, readings {n}": fights(odd_team, (3, 2, 3), ANY_TACTIC, 12, **readings(n)) for n in range(3)},
    "leaders fall": fights(team, (4, 4), ["whimsy"], 30, board=Board(2, 4), leadership_lasts="while_standing"),
    "a scrum": fights(odd_team, (4, 4), ["whimsy"], 40, board=Board(2, 4), wounds="every_roll", friendly_fire=True),
    "duels": fights(odd_team, (1, 1), ["whimsy"], 100, board=Board(1, 2), friendly_fire=True),
    **{f"{n} teams": fights(team, (2,) * n, ANY_TACTIC, 4, board=Board(n, 4), max_rounds=3) for n in range(4, 9)},
    "a full board": fights(team, (3, 3, 3), ["simple"], board=Board(3, 3)),
    "one column": fights(odd_team, (2, 2, 2), ["simple", "whimsy"], board=Board(1, 9)),
    "50 a side": fights(team, (50, 50), ANY_TACTIC, 2, 1, board=Board(12, 10), max_rounds=2),
    "over 127 figures": fights(team, (45, 45, 45), ["simple", "whimsy"], 2, 1, board=Board(12, 12), max_rounds=1),
    "the limits": fights(limit_team, (4, 4), ANY_TACTIC, board=Board(100, 100), default_range=100),
    "the limits, three teams": fights(limit_team, (2, 2, 2), ANY_TACTIC, board=Board(100, 100), charge_pips="both"),
}


@cache
def recorded(table):
    return record_battles(*TABLES[table])


@cache
def rules_met(table):
    return judge_all(recorded(table))


@pytest.mark.parametrize("table", TABLES)
def test_battles_follow_the_rules(table):
    assert rules_met(table)["attack"]


def test_every_rule_is_met():
    sneaks = [f"{kind} {outcome}" for kind in ("Sneak", "Teleport Attack") for outcome in ("worked", "failed")]
    expected = {
        *ACTIONS,
        *sneaks,
        *("Brawl", "Charge"),
        *(kind for kind in PRINTABLE if kind not in (Kind.HEAL, Kind.SNEAK, Kind.TELEPORT_ATTACK)),
        *(f"wounded {role}" for role in WOUNDED_ROLLS["every_roll"]),
        *(f"hold ended by a {cause}" for cause in ("move", "charge", "push", "fall")),
        *("Morale", "Initiative", "Strike Team", "Subterfuge", "Special", "leadership lapsed", "leadership returned"),
        *("missed", "tie", "absorbed", "hurt", "wounded", "knocked out", "killed", "resisted with nothing"),
        *("dice floored", "weakness", "healing capped", "acted once helped", "action lost"),
        *("took off", "landed", "landed to act", "stayed up to act", "flier fell", "fought in the air", "teleported"),
        *("Reach touched a flier", "simple ignored a flier", "area hit several", "friendly fire"),
        *("Grapple skill", "attack on a held figure", "escaped", "still held"),
        *("pushed from afar", "pushed from one area", "pushed to an edge", "could not be moved"),
        *("option with_", "option vs", "option radius"),
        *("win", "draw", "time-out"),
    }
    assert expected == set().union(*map(rules_met, TABLES))


@pytest.mark.parametrize(
    "setting",
    [each for each in fields(Settings) if each.name not in ("measure", "scenario")],
    ids=lambda setting: setting.name,
)
def test_every_setting_is_varied(setting):
    played = {getattr(matchups[0].settings, setting.name) for matchups, _ in TABLES.values()}
    assert len(played) > 1
    assert played >= set(get_args(setting.type) if get_origin(setting.type) is Literal else ())


@pytest.mark.parametrize("role", sorted(WOUNDED_ROLLS["every_roll"]))
def test_totals_fall_as_their_pools_say(role):
    """The referee sees only that a total is possible. One roll a battle keeps the sample independent."""
    deviations = []
    for _, events, _ in (battle for table in TABLES for battle in recorded(table)):
        rolls = (event for event in events if event.get("role") == role and event["dice"] > 0 <= event["pips"])
        if roll := next(rolls, None):
            deviations.append((roll["total"] - roll["pips"] - 3.5 * roll["dice"]) / np.sqrt(35 / 12 * roll["dice"]))
    assert len(deviations) > 30
    assert_mean(deviations, 0)
    assert_mean(np.square(deviations), 1)


def test_deeds_are_numbered_as_the_referee_takes_them():
    oddities = odd_team(1)
    for number, figure in enumerate(oddities.figures):
        assert [deed.name for deed in WarMarvel().deeds(oddities, number)] == [*UNPRINTED, *map(str, figure.skills)]


def some_battles():
    return recorded("a scrum") + recorded("simple, as printed")


@pytest.mark.parametrize(
    "kind",
    ["start", "round", "turn", "act", "join", "sneak", "roll", "use", "harm", "held", "freed", "healed", "final"],
)
def test_the_referee_catches_a_missing_or_repeated_event(kind):
    for (fight, events, record), at in samples(some_battles(), kind):
        assert_foul(fight, events[:at] + events[at + 1 :], record)
        assert_foul(fight, events[: at + 1] + events[at:], record)


@pytest.mark.parametrize(
    ("kind", "column", "change"),
    [
        ("start", "health", 1),
        ("start", "y", 2),
        ("roll", "dice", 1),
        ("roll", "pips", -1),
        ("roll", "total", 100),
        ("moved", "x", 12),
        ("harm", "lost", 1),
        ("harm", "health", -1),
        ("healed", "health", 1),
        ("use", "hit", 1),
        ("turn", "team", 1),
        ("final", "health", 1),
    ],
)
def test_the_referee_catches_a_wrong_number(kind, column, change):
    for (fight, events, record), at in samples(some_battles(), kind):
        wrong = events[at] | {column: events[at][column] + change}
        assert_foul(fight, [*events[:at], wrong, *events[at + 1 :]], record)


@pytest.mark.parametrize("column", ["winner", "rounds", "actions", "standing", "place", "figures", "health"])
def test_the_referee_catches_a_wrong_record(column):
    fight, events, record = recorded("simple, as printed")[0]
    true = record[column]
    assert_foul(fight, events, record | {column: true[::-1] if isinstance(true, list) else true + 1})


@pytest.mark.parametrize("reading", [each for each in OTHER_READINGS if "board" not in each], ids=str)
def test_the_referee_catches_another_reading(reading):
    with pytest.raises(Foul):
        for fight, events, record in recorded("whimsy, as printed"):
            judge(replace(fight, settings=replace(fight.settings, **reading)), events, record)


def test_the_referee_catches_another_tactic_called_simple():
    for fight, events, record in recorded("tactician, as printed"):
        assert_foul(replace(fight, tactics=("simple", "simple")), events, record)
