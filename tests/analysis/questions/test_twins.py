"""Figures and teams that differ only in name share one figure."""

import numpy as np
import pytest

import warbalance as wb
from tests.analysis.questions.teams import QUICK, answers, army, figure, team
from warbalance import Roster
from warbalance.loading.matchup import prepare
from warbalance.simulation.twins import twin_figures

REDS = Roster("Reds", [figure(name) for name in ("Ann", "Bob", "Cy", "Dee")])
BLUES = Roster("Blues", [figure(name) for name in ("Eve", "Flo", "Gus", "Hal")])
OX = team("Ox", health=9, strength="6D")


def distinct(table, *columns):
    return len(table.drop(columns=list(columns)).drop_duplicates())


@pytest.mark.parametrize("rosters", [(REDS, BLUES), (army("Reds", 4), army("Blues", 4))])
def test_twins_share_every_figure_of_a_match(rosters):
    result = wb.match(*rosters, battles=200, workers=1)
    assert (len(result.figures), distinct(result.figures, "figure")) == (8, 2)
    assert set(result.figures.shared_by) == {4}
    assert distinct(result.skills, "figure") == len(result.skills) / 4
    assert answers(result)["Who does the work?"].startswith("No figure clearly deals the most damage.")
    assert "fixed order" not in str(result)


def test_luck_never_puts_a_figure_above_its_twin_in_a_mirror():
    """In one battle the intervals are at their least reliable."""
    for seed in range(5):
        result = wb.match(team("A", health=9), team("B", health=9), battles=1, seed=seed, **QUICK)
        assert answers(result)["Who does the work?"].startswith("No figure clearly")


def test_a_headline_names_all_the_twins():
    said = answers(wb.match(REDS, team("Dummy", health=9, strength="1D"), battles=100, **QUICK))["Who does the work?"]
    assert said.startswith("Ann, Bob, Cy and Dee deal the most damage: 2.2")


def test_the_interval_of_twins_is_that_of_their_total_in_a_battle():
    result = wb.match(REDS, team("Trio", 3, strength="5D"), battles=2000, **QUICK)
    ann, standing = result.figures.iloc[0], result.per_battle["figures: Reds"] / 4
    assert ann.survival == pytest.approx(standing.mean())
    assert (ann.survival_high - ann.survival_low) / 2 == pytest.approx(1.96 * standing.sem(), rel=0.01)
    assert standing.sem() > 1.2 * np.sqrt(ann.survival * (1 - ann.survival) / 8000)  # were they independent


def test_twins_may_label_their_skills_differently_and_list_them_in_any_order():
    skills = {"Ann": ["Zap: Blast 6D", "Tracking 4D"], "Bob": ["Tracking 4D", "Pow: Blast 6D"]}
    pair = Roster("Pair", [figure(name, skills=own) for name, own in skills.items()])
    uses = wb.match(pair, OX, battles=50, **QUICK).skills.set_index(["figure", "skill"]).uses
    assert uses["Ann", "Zap: Blast 6D"] == uses["Bob", "Pow: Blast 6D"] > 0
    assert uses["Ann", "Tracking 4D"] == uses["Bob", "Tracking 4D"] == 0


def test_a_role_sets_a_figure_apart(tmp_path):
    def groups(reds, **options):
        return twin_figures(prepare([reds, OX], **options).matchup)[:-1]

    chiefs = Roster("Reds", [figure("Ann", leadership="Morale"), figure("Bob", leadership="Morale"), figure("Cy")])
    assert groups(chiefs, leader="Bob") == [[0, 2], [1]]
    assert groups(REDS, scenario={"start": [{"figure": "Cy", "round": 3}]}) == [[0, 1, 3], [2]]
    (tmp_path / "hunt.toml").write_text('[[rules]]\ndo = "engage"\nto = "enemy named Dee"')
    assert groups(REDS, tactic=["simple", tmp_path / "hunt.toml"]) == [[0, 1, 2], [3]]
    assert groups((team("A"), team("B"))) == [[0, 1]]
    assert groups((team("A"), team("B")), scenario={"map": "1.2\n...\n.3."}) == [[0], [1]]


def test_twins_share_their_effects():
    mixed = Roster("Reds", [figure("Ann"), figure("Bob"), figure("Imp", count=2)])
    result = wb.sensitivity(mixed, OX, battles=150, **QUICK)
    effects = result.effects.set_index(["figure", "change"])
    assert effects.loc["Ann"].equals(effects.loc["Bob"])
    assert effects.effect["Ann", "removed"] == effects.effect["Imp", "one fewer"] < 0
    assert effects.effect["Imp", "strength +1D"] != effects.effect["Ann", "strength +1D"]  # that is made to two
    assert "Ann, Bob or Imp: one fewer" in str(result)


def test_twins_are_named_together_as_leaders():
    chiefs = Roster("Reds", [figure(name, leadership="Morale") for name in ("Ann", "Bob")])
    result = wb.leaders(chiefs, OX, battles=20, **QUICK)
    assert "is Ann or Bob (Morale)" in answers(result)["Who should lead?"]
    assert result.to_dict()["safest_picks"][0]["level_with"] == "Bob"
    assert "is Ann or Bob (Morale)" in answers(wb.leaders(chiefs, OX, REDS, battles=5, **QUICK))["Who should lead?"]


def test_twin_teams_share_their_worth_across_a_collection():
    effects = wb.leaders(REDS, BLUES, OX, across=True, battles=50, **QUICK).effects.set_index(["team", "skill"])
    assert effects.loc["Reds"].equals(effects.loc["Blues"])


def test_twin_teams_share_their_standing():
    result = wb.tournament(REDS, team("Pair", 2), BLUES, team("Trio", 3), battles=300, **QUICK)
    table = result.table.set_index("name")
    assert table.loc["Reds"].equals(table.loc["Blues"])
    assert table.mix.tolist() == [0.5, 0.5, 0, 0]
    assert table.rating.sum() == pytest.approx(0, abs=0.01)
    assert result.matrix.loc["Reds", "Trio"] == result.matrix.loc["Blues", "Trio"] > 0.5
    for heading in ("Who is strongest?", "Which team should you bring?"):
        assert "Reds" in answers(result)[heading] and "Blues" in answers(result)[heading]
