"""Numbers that pass what is printed, and matchups that pass a limit only when they are packed together."""

from dataclasses import replace

import numpy as np
import pytest

import warbalance as wb
from simcore.contract import RulesError
from simcore.dice import Pool
from simcore.events import Listener, Transcript
from simcore.loop import play
from simcore.scripts import ENEMY, Group, Line, Script
from simcore.warmarvel.engine.fielded_figure import standard_order
from simcore.warmarvel.engine.pool_arrays import Pools
from simcore.warmarvel.engine.tables import FigureTables
from simcore.warmarvel.model.scenario import Entrance
from simcore.warmarvel.model.settings import Board
from simcore.warmarvel.rules.odds import hit_chance
from simcore.warmarvel.tactics.tactician.chances import Chances
from tests.simcore.playing import plain
from tests.simcore.warmarvel.refereeing import judge_all, record_battles
from tests.simcore.warmarvel.tables import figure, led, matchup
from warbalance.games.warmarvel.adapter import ADAPTER
from warbalance.loading.teams import load_team

pytestmark = pytest.mark.filterwarnings("error")

PLAIN = dict.fromkeys(("dexterity", "strength", "armor", "willpower"), "3D")


def roster(name, *figures):
    named = [PLAIN | {"name": f"{name} {'ABCDEFGH'[place]}"} | each for place, each in enumerate(figures)]
    return {"name": name, "leader": named[0]["name"], "figures": named}


def team(*figures):
    return load_team(roster("Team", *figures))


def script(*verbs, name="script"):
    return Script(name, [Line(verb) for verb in verbs], "simple", verbs)


def events_of(battles, **known):
    return [event for _, events, _ in battles for event in events if known.items() <= event.items()]


def test_the_force_field_plays_on_the_best_armored_figure():
    warden = {"name": "Warden", "strength": "4D", "skills": ["Boost armor +3D team within 1"]}
    wardens = roster("Wardens", warden, {"strength": "4D"})
    result = wb.match(wardens, "clockwork-court", edit="Warden.armor=5D", battles=20, workers=1)
    assert result.to_dict()["battles"] == 20


def test_the_tactician_has_the_odds_of_pools_that_nobody_has():
    fight = matchup(led(figure()), led(figure()))
    chances = Chances(FigureTables([fight], {"simple": standard_order}), np.zeros((2, 2)))
    contests = [(Pool(3), Pool(2, 1)), (Pool(40), Pool(38, 5)), (Pool(2, -9), Pool(1, -2)), (Pool(1, -5000), Pool(1))]
    for contest in contests + contests[:1]:  # the first is asked again once the tables have grown
        acting, opposing = (Pools(np.array([each.dice]), np.array([each.pips])) for each in contest)
        assert chances.to_win(acting, opposing) == pytest.approx([hit_chance(*contest, fight.settings)])


def test_a_mass_assault_can_pass_two_bytes():
    """Once the victim's Special has lapsed, the other enemies' Specials take the crowd's dice past the limit."""
    crowd = {"strength": "30D", "skills": ["Blast strength+30D range 100", "Boost damage +6D team"], "count": 50}
    special = "Special: enemies strength {0}{1}D, enemies Blast {0}{1}D"
    boosters = [team({"leadership": special.format("+", 25), "health": 99, "movement": 0}) for _ in range(6)]
    victim = team({"leadership": special.format("-", 30), "health": 1, "movement": 0})
    sides = team(crowd | {"leadership": "Mass Assault"}), victim, *boosters
    together = Script("together", [Line("mass assault", Group(ENEMY, ("weakest",)))], "simple", ["mass assault"])
    fight = matchup(*sides, tactic=[together, *[script("pass")] * 7], max_rounds=2)
    battles = record_battles([fight], 1)
    judge_all(battles)
    assert max(roll["total"] for roll in events_of(battles, kind="roll", role="damage")) > np.iinfo(np.int16).max


@pytest.mark.parametrize("measure", ["orthogonal", "ruler"])
@pytest.mark.parametrize("verb", ["charge", "approach"])
def test_a_special_can_give_more_movement_than_a_byte_holds(verb, measure):
    runner, statue = team({"movement": 100, "leadership": "Special: team movement +30"}), team({"movement": 0})
    sides = [
        replace(side, figures=(replace(side.figures[0], entrance=Entrance(at=corner)),))
        for side, corner in ((runner, (0, 0)), (statue, (99, 99)))
    ]
    tactics = script(verb, "approach"), script("pass", name="still")
    battles = record_battles([matchup(*sides, tactic=tactics, board=Board(100, 100), measure=measure, max_rounds=2)], 1)
    judge_all(battles)
    assert events_of(battles, kind="act", figure=0)[0]["action"] == "move"


SPECIALISTS = [
    "KO {}D",
    "Blast {}D",
    "Attack Area {}D",
    "Grapple {}D",
    "Move Opponent {}D",
    "Afflict hit -1D lasts {}",
    "Heal {}",
]


def specialist(phrase):
    """Seven kinds of twenty skills pass the limit of 124, and any six are inside it."""
    return {"skills": [phrase.format(rank) for rank in range(1, 21)]}


@pytest.mark.parametrize("tactic", ["simple", "tactician"])
def test_matchups_with_too_many_skills_for_one_arena_play_as_they_do_alone(tactic):
    fights = [
        matchup(*(team(specialist(each)) for each in pair), tactic=tactic, board=Board(3, 3), max_rounds=2)
        for pair in (SPECIALISTS[:2], SPECIALISTS[2:4], SPECIALISTS[4:6], SPECIALISTS[5:])
    ]
    numbers, ended = np.array([5, 2, 7]), []
    packed = play(ADAPTER.game, fights, numbers, 1, heard := Transcript(), ended.append)
    assert sum(ended) == len(fights) * len(numbers)
    for place, fight in enumerate(fights):
        alone = play(ADAPTER.game, [fight], numbers, 1, told := Transcript())
        assert plain(packed.map(lambda values, at=place: values[..., [at], :])) == plain(alone)
        for battle in range(len(numbers)):
            assert heard.events[place * len(numbers) + battle] == told.events[battle]


def test_a_tournament_of_specialists_plays_and_one_matchup_of_them_all_is_refused():
    rosters = [roster(f"Team {number}", specialist(each)) for number, each in enumerate(SPECIALISTS)]
    result = wb.tournament(*rosters, battles=2, workers=1, tactic="simple", settings={"max_rounds": 2})
    assert len(result.to_dict()["ratings"]) == len(SPECIALISTS)
    with pytest.raises(RulesError, match="the limit is 124"):
        play(ADAPTER.game, [matchup(team(*map(specialist, SPECIALISTS)), team({}))], np.arange(1), 1, Listener())


def test_an_arena_holds_more_tactics_than_a_byte_can_number():
    tactics = [script("pass", name=f"still {number:03}") for number in range(130)]
    tactics.append(script("engage", name="the last by name"))
    fights = [
        matchup(led(figure()), led(figure()), tactic=[each] * 2, board=Board(1, 2), max_rounds=1) for each in tactics
    ]
    transcript = Transcript()
    play(ADAPTER.game, fights, np.arange(1), 1, transcript)
    acts = [{event["action"] for event in transcript.events[n] if event["kind"] == "act"} for n in range(len(fights))]
    assert acts == [{"pass"}] * 130 + [{"move", "attack"}]
