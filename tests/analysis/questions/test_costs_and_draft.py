"""`costs` and `draft`."""

import numpy as np
import pytest

import warbalance as wb
from tests.analysis.questions.teams import QUICK, figure
from tests.analysis.saving.commands import commands_in, played
from warbalance import InputError, Roster
from warbalance.stats.intervals import critical
from warbalance.stats.score_models import CostModel

LADDER = ["2D", "2D+1", "2D+2", "3D", "3D+1", "3D+2", "4D", "4D+1"]
POOL = Roster(
    "Pool",
    [
        figure(f"F{rung}", dexterity=pool, armor=pool, leadership="Initiative" if rung % 2 else None)
        for rung, pool in enumerate(LADDER)
    ],
)


def test_known_costs_are_recovered_within_their_intervals():
    rng, covered = np.random.default_rng(3), []
    for _ in range(30):
        truth = rng.lognormal(0, 0.4, 12)
        truth /= truth.mean()
        first, second = rng.multinomial(rng.integers(2, 7, (2, 600)), [1 / 12] * 12)
        chances = 1 / (1 + ((second @ truth) / (first @ truth)) ** 4)
        model = CostModel.fit(first, second, rng.binomial(40, chances) / 40)
        assert model.steepness == pytest.approx(4, rel=0.15)
        covered += list(np.abs(np.log(model.costs / truth)) <= critical() * model.errors)
    assert np.mean(covered) == pytest.approx(0.95, abs=4 * np.sqrt(0.05 * 0.95 / len(covered)))


def test_better_figures_cost_more_and_the_costs_predict():
    answer = wb.costs(POOL, battles=12_000, **QUICK).to_dict()
    assert [each["name"] for each in answer["figures"]] == [f"F{rung}" for rung in reversed(range(8))]
    assert np.mean([each["points"] for each in answer["figures"]]) == pytest.approx(100, abs=0.01)
    assert answer["prediction"]["equal_cost_close"] > 0.55 and answer["prediction"]["favourite_called"] > 0.8


def test_one_figure():
    about = wb.costs(POOL, figure="f3", battles=8000, **QUICK).to_dict()["figure"]
    assert {"F2", "F4"} <= {each["name"] for each in about["peers"]}
    assert about["best_opponents"][0]["name"] == "F0" and about["worst_opponents"][0]["name"] == "F7"


def test_misprinted_points_are_found():
    dial = ["8, 9, 15, 2", "7, 8, 14, 2", "6, 7, 13, 1"]
    figures = [{"name": name, "points": points, "dial": dial} for name, points in (("Cheap", 8), ("Dear", 16))]
    result = wb.costs(Roster("Set", figures, game="wargames"), figure="Cheap", battles=2000, **QUICK)
    assert dict(zip(result.table.name, result.table.verdict, strict=True)) == {"Cheap": "bargain", "Dear": "overpriced"}


def test_a_draft_is_even_in_a_fresh_match(tmp_path):
    answer = wb.draft(POOL, size=3, together="F0,F7", apart=["F7", "F5"], out=tmp_path, precision=1, **QUICK).to_dict()
    teams = sorted((set(team["figures"]) for team in answer["teams"]), key=lambda team: "F0" not in team)
    assert {"F0", "F7"} < teams[0] and "F5" in teams[1] and not teams[0] & teams[1]
    assert [len(team) for team in teams] == [3, 3] and all(team["leader"] for team in answer["teams"])
    fresh = wb.match(tmp_path, battles=10_000, seed=9, **QUICK).to_dict()["teams"][0]["score"]
    assert fresh == pytest.approx(answer["scores"][0]["score"], abs=0.025) and abs(fresh - 0.5) < 0.04


@pytest.mark.parametrize(("pairs", "scores"), [(False, 3), (True, 6)])
def test_three_teams(pairs, scores):
    answer = wb.draft(POOL, teams=3, pairs=pairs, battles=30, **QUICK).to_dict()
    assert [len(team["figures"]) for team in answer["teams"]] == [2, 2, 2] and len(answer["scores"]) == scores


def test_armies_by_printed_points():
    result = wb.draft("hollow-court", "lantern-legion", points=70, battles=5, settings={"max_rounds": 5}, **QUICK)
    assert all(63 <= army["points"] <= 70 for army in wb.check(*result.rosters).to_dict()["teams"])


@pytest.mark.parametrize(
    ("options", "complaint"),
    [
        ({"size": 5}, "need 10 figures"),
        ({"size": 2, "together": ["F0,F1", "F1,F2"]}, "more than a team of 2"),
        ({"together": "F0,F1", "apart": "F0,F1"}, "to be together"),
        ({"apart": "F0,F1,F2"}, "only 2 teams"),
        ({"apart": "F0,Nobody"}, "no figure .Nobody."),
        ({"together": "F0"}, "too few"),
        ({"points": 1, "battles": 5}, "no deal was found"),
        ({"tactic": ["simple", "tactician"]}, "one tactic"),
    ],
)
def test_bad_terms(options, complaint):
    with pytest.raises(InputError, match=complaint):
        wb.draft(POOL, **QUICK | options)


def test_figures_with_one_profile_have_one_cost_and_one_score():
    pool = Roster("Pool", [*map(figure, ["Ann", "Bob", "Cy"]), figure("Ox", health=5), figure("Imp", health=1)])
    result = wb.costs(pool, figure="Ox", battles=2000, **QUICK)
    points, about = result.points, result.to_dict()["figure"]
    assert points["Ann"] == points["Bob"] == points["Cy"] and points["Imp"].high < points["Ann"].low
    assert np.mean([each.value for each in points.values()]) == pytest.approx(100, abs=0.01)
    duels = about["best_opponents"] + about["worst_opponents"]
    assert len({each["score"] for each in duels if each["name"] != "Imp"}) == 1


def test_a_pool_of_twins_has_no_dearest():
    assert "Every figure costs the same: 100." in str(
        wb.costs(Roster("Twins", map(figure, "AB")), battles=800, **QUICK)
    )


@pytest.mark.parametrize(("name", "words"), [("F0", "Loses to"), ("F7", "Beats")])
def test_a_duel_is_told_by_how_it_ended(name, words):
    _, table = wb.costs(POOL, figure=name, battles=3200, **QUICK).document().sections[0].parts
    assert {row[0] for row in table.rows} == {words}


def soldiers(*points):
    dials = ([f"8, 9, {14 + number % 3}, 2"] for number in range(len(points)))
    figures = [{"name": f"S{number}", "points": points[number], "dial": dial} for number, dial in enumerate(dials)]
    return Roster("Set", figures, game="wargames")


def test_a_figure_that_never_played_gets_no_cost():
    with pytest.raises(InputError, match="no fight could be set up for 'S2'"):
        wb.costs(soldiers(10, 12, 150), settings={"build": 100, "max_rounds": 3}, battles=40, **QUICK)


def test_a_draft_names_who_was_left_out_and_how_to_play_it(tmp_path):
    result = wb.draft(POOL, size=3, out=tmp_path, battles=10, settings={"board": "6x6"}, **QUICK)
    assert "Left out, 2 figures: {} and {}.".format(*result.to_dict()["left_out"]) in str(result)
    (command,) = commands_in(result)
    expected = wb.match(*result.rosters, battles=10, settings={"board": "6x6"}, **QUICK).to_dict()
    assert played(command, "--battles", "10") == expected


def test_every_pair_of_a_draft_has_one_build_total(tmp_path):
    run = {"battles": 4, "settings": {"max_rounds": 3}, **QUICK}
    result = wb.draft(soldiers(90, 95, 105), teams=3, pairs=True, out=tmp_path, **run)
    (command,) = commands_in(result)
    assert command[0] == "tournament" and "build=200" in command
    assert "build total 200, 2 actions a turn" in result.document().heading
