"""Three or more sides, and allies."""

from collections import Counter

import pytest

import warbalance as wb
from tests.analysis.questions.teams import QUICK, squad, team

BATTLES = 30


def test_who_falls_first_and_who_fells_whom_agree_with_the_replays():
    teams = team("Ant", 2), team("Bee", 2, skills="Blast 4D"), team("Ox", health=5)
    first, fells = Counter(), Counter()
    for battle in range(BATTLES):
        replay = wb.replay(*teams, battle=battle, tactic="simple")
        felled = [event for event in replay.events if event["kind"] == "harm" and event["felled"]]
        fells.update((event["team"], event["target_team"]) for event in felled)
        last_falls = {
            event["target_team"]: at for at, event in enumerate(felled) if event["target_team"] != replay.winner
        }
        first[min(last_falls, key=last_falls.get)] += 1
    result = wb.match(*teams, battles=BATTLES, **QUICK).to_dict()
    assert +Counter({row["team"]: round(row["rate"] * BATTLES) for row in result["falls_first"]}) == first
    assert +Counter({(row["team"], row["victim"]): round(row["figures"] * BATTLES) for row in result["fells"]}) == fells
    assert sum(row["last_figure"] for row in result["fells"]) == pytest.approx(2)


@pytest.mark.parametrize("tactic", ["simple", "tactician"])
def test_allied_mirrors_are_even(tactic):
    allies, battles = ("paragons:Tor,Belljar", "paragons:Gossamer,Sister Salve"), 3000
    result = wb.match(allies, allies[::-1], battles=battles, tactic=tactic, workers=1, leader="Gossamer")
    assert all(abs(score.value - 0.5) < 3.5 * 0.5 / battles**0.5 for score in result.scores.values())
    assert len(set(result.figures.team)) == 4


@pytest.mark.parametrize("allied", [False, True])
def test_leaders_of_three_teams(allied):
    mighty = squad("A", boss="Special: team armor +3D", ox="Special: team armor -2D")
    others = squad("B", boss="Morale", seer="Initiative"), team("C", armor="1D", strength="1D")
    sides = [(others[1], mighty), others[0]] if allied else [mighty, *others]
    result = wb.leaders(*sides, battles=60, **QUICK).to_dict()
    effects = {(row["team"], row["skill"]): row for row in result["effects"]}
    assert {name for name, _ in effects} == {"A", "B", "C"}
    assert effects["A", "Special (Boss)"]["effect"] > 0 > effects["A", "Special (Ox)"]["effect"]
    assert [row["leader"] for row in result["best_leaders"] if row["team"] == "A"] == ["Boss"]
    assert len(result["leader_scores"]) == 4
    assert len(result["fairest_leaders"]["leaders"]) == 3


def test_an_alliance_can_enter_a_league_of_single_teams():
    entries = (team("A"), team("B")), team("C"), team("D")
    assert wb.tournament(*entries, battles=50, **QUICK).rows()[0]["name"] == "A + B"
    assert {row["team"] for row in wb.leaders(*entries, battles=5, across=True, **QUICK).rows()} == {"A + B", "C", "D"}
