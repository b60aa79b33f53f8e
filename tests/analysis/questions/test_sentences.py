"""No sentence claims more than was measured."""

import warbalance as wb
from tests.analysis.questions.teams import QUICK, answers, army, squad, team
from warbalance.stats.intervals import Estimate, contenders, rate
from warbalance.views.formatting import margin

GIANT = team("Giant", strength="12D", armor="12D", dexterity="8D", movement=8)


def test_the_highest_is_alone_only_if_its_interval_is_clear():
    estimates = {"low": Estimate(1, 0, 2, 9), "near": Estimate(4, 3, 5, 9), "top": Estimate(5, 4.5, 5.5, 9)}
    assert contenders(estimates) == ["top", "near"]
    assert contenders(estimates | {"near": Estimate(4, 3, 4.4, 9)}) == ["top"]


def test_a_margin_reaches_the_far_end_of_a_lopsided_interval():
    assert margin([rate(1, 1), rate(50, 100)]) == "±79.4"


def test_one_battle_settles_nothing():
    said = answers(wb.match(team("A"), team("B", 2), battles=1, **QUICK))
    assert "could be inside or outside the fair range" in said["Is it fair?"]
    assert said["Are the battles close?"].startswith("There are too few wins to say")
    assert "the worth of going first is unknown" in said["What goes with winning?"]


def test_level_sides_are_not_ranked():
    said = answers(wb.match(*(team(name) for name in "ABC"), battles=60, **QUICK))
    assert said["Who falls first?"].startswith("No side is clearly")
    assert said["Who fells whom?"].startswith("No pair stands out")


def test_tied_leaders_are_not_ranked():
    result = wb.leaders(squad("Red", boss="Morale", ox="Initiative"), GIANT, battles=30, **QUICK)
    said = answers(result)
    assert said["Who should lead?"].startswith("No blind pick for Red is clearly the safest")
    assert "Boss (Morale)" in said["Who should lead?"] and "Ox (Initiative)" in said["Who should lead?"]
    assert said["Which leaders make the fairest fight?"].startswith("One of the fairest")
    assert result.to_dict()["safest_picks"][0]["level_with"] == "Ox"


def test_a_skill_that_nobody_has_is_called_so():
    """The first shot wins, so only Initiative matters."""
    quick = team("Quick", dexterity="1D", skills=["KO 9D range 12"], leadership="Initiative")
    said = answers(wb.leaders(quick, team("Slow", dexterity="1D", skills=["KO 9D range 12"]), battles=200, **QUICK))
    assert "Quick gains most from Initiative, at" in said["What is each skill worth?"]
    assert "Slow gains most from Initiative (not on its roster), at" in said["What is each skill worth?"]


def test_a_fairest_pairing_of_skills_says_who_lacks_them():
    result = wb.leaders(squad("Red"), team("Mob", 3, dexterity="3D+2"), battles=100, **QUICK)
    fairest, said = result.to_dict()["fairest_skills"], answers(result)["Skill against skill"]
    lacking = {name: fairest[key] for name, key in (("Red", "first"), ("Mob", "second")) if fairest[key] != "No skill"}
    assert lacking
    assert all(f"no figure of {name} has {skill}" in said for name, skill in lacking.items())


def test_a_league_of_stalemates_has_no_best_team():
    statues = [team(name, movement=0, health=health) for health, name in enumerate("ABC", 1)]
    said = answers(wb.tournament(*statues, battles=20, settings={"max_rounds": 2}, **QUICK))
    assert said["Who is strongest?"].startswith("No team is clearly strongest")
    assert said["Which team should you bring?"].startswith("No one team stands out")


def test_losing_a_figure_costs_neither_army_an_action():
    """Without one of its figures, an army of 210 points would fit a build total of 200."""
    rosters, options = (army("Host", 7), army("Band", 6, "Blue")), {"battles": 30, "workers": 1, "tactic": "simple"}
    as_given, fixed = (
        wb.sensitivity(*rosters, settings={"max_rounds": 8, **build}, **options).rows()
        for build in ({}, {"build": 300})
    )
    assert as_given == fixed
