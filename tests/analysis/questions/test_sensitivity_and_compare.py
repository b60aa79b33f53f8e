"""`sensitivity` and `compare`, against separate matches that share no dice."""

import math

import pytest

import warbalance as wb
from tests.analysis.questions.teams import QUICK, figure, squad, team
from warbalance import InputError, Roster

RED = Roster("Red", [figure("Ox", skills=["Tracking 4D", "Blast 4D"]), figure("Imp", count=2, health=1)])
BLUE = team("Blue", 2, armor="3D+2")
BATTLES = 4000
SLACK = 4 * math.sqrt(3 * 0.25 / BATTLES)  # four standard errors, at most, of a paired effect less an unpaired one


def score(first, second=BLUE, **options):
    return wb.match(first, second, battles=BATTLES, seed=5, **QUICK, **options).to_dict()["teams"][0]["score"]


def test_sensitivity_agrees_with_editing_by_hand():
    answer = wb.sensitivity(RED, BLUE, battles=BATTLES, **QUICK).to_dict()
    effects = {(each["figure"], each["change"]): each for each in answer["effects"]}
    base = score(RED)
    by_hand = {
        ("Ox", "armor +1D"): score(RED.edit("Ox", armor="4D")) - base,
        ("Ox", "without Blast 4D"): score(RED.edit("Ox", skills=["Tracking 4D"])) - base,
        ("Ox", "removed"): score(RED.without("Ox")) - base,
        ("Imp", "one fewer"): score(RED.edit("Imp", count=1)) - base,
        ("Blue", "health +1"): base - score(RED, BLUE.edit("Blue", health=4)),
    }
    for key, expected in by_hand.items():
        assert effects[key]["clear"] and effects[key]["effect"] == pytest.approx(expected, abs=SLACK)
    for idle in (effects["Ox", "without Tracking 4D"], effects["Ox", "willpower +1D"]):
        assert idle["low"] < idle["effect"] == 0 < idle["high"] and idle["note"] == "changed no battle"


def test_a_precision_is_met_with_fewer_battles_where_less_changes():
    effects = wb.sensitivity(team("A"), team("B"), precision=3, **QUICK).effects.set_index(["team", "change"])
    assert ((effects.high - effects.low) / 2).max() < 0.033
    assert effects.battles["A", "willpower +1D"] < effects.battles["A", "armor +1D"]


def test_by_default_the_battles_stay_within_the_budget(monkeypatch):
    monkeypatch.setattr("warbalance.questions.sensitivity.BUDGET", 20_000)
    assert wb.sensitivity(team("A"), team("B"), **QUICK).effects.battles.sum() == pytest.approx(20_000, abs=200)


def test_war_games_has_its_own_changes():
    armies = "ember-marches:Marshal Oru Venn", "ember-marches:2xLantern Pikeman"
    changes = set(wb.sensitivity(*armies, battles=20, **QUICK).effects.change)
    assert {"speed +1", "attack +1", "defense +1", "damage +1", "without Pole Arm", "one fewer"} <= changes
    assert "removed" not in changes  # an army needs a figure


@pytest.mark.parametrize("name", ["harbor-watch", "hollow-court"])
def test_an_edit_that_changes_nothing_is_exactly_zero(name):
    before = Roster.load(name)
    after = Roster.of({**before, "name": "New", "figures": before["figures"][::-1]}, before.path)
    answer = wb.compare(before, after, against=name, battles=50, **QUICK).to_dict()
    assert answer["effect"] == answer["effects"][0]["activity"] == 0 and not answer["changes"]


def test_an_edit_that_no_roll_uses_is_exactly_zero():
    after = RED.edit("Ox", name="Bull", willpower="6D").edit("Imp", willpower="1D")
    result = wb.compare(RED, after, BLUE, battles=500, **QUICK)
    assert result.effect.value == 0 and "exactly 0" in str(result)


def test_an_edit_against_several_opponents():
    rivals = [BLUE, squad("Squad")]
    result = wb.compare(RED, edit="Ox.armor=5D", against=rivals, battles=BATTLES, **QUICK)
    assert result.changes == [{"figure": "Ox", "field": "armor", "old": "3D", "new": "5D"}]
    for row, rival in zip(result.rows(), rivals, strict=True):
        assert row["effect"] == pytest.approx(row["after"] - row["before"])
        assert row["effect"] == pytest.approx(score(RED.edit("Ox", armor="5D"), rival) - score(RED, rival), abs=SLACK)


def test_a_curve_of_strength():
    rows = wb.compare(team("A"), team("B"), vary="A.strength=3D..6D", battles=BATTLES, **QUICK).rows()
    assert [row["value"] for row in rows] == ["3D", "4D", "5D", "6D"]
    assert rows[0]["score"] < rows[1]["score"] < rows[2]["score"] < rows[3]["score"]
    assert rows[1]["score"] == pytest.approx(0.5, abs=4 * math.sqrt(0.25 / BATTLES))
    assert rows[3]["mean_rounds"] < rows[0]["mean_rounds"]
    assert rows[3]["upset_rate"] == pytest.approx(1 - rows[3]["win_rate"], abs=0.002)


def test_the_hit_rate_is_the_exact_one_where_nobody_is_ever_wounded():
    gunner = team("Gunner", armor="20D", skills=["Blast 1D range 30"])
    rows = wb.compare(gunner, gunner, vary="ties=attacker,defender", battles=1000, settings={"max_rounds": 10}, **QUICK)
    exact = wb.odds(hit="3D", dodge="3D", damage="1D", armor="1D").to_dict()["hit"]
    assert list(rows.table.hit_rate) == pytest.approx([exact, 1 - exact], abs=4 * math.sqrt(0.25 / 20_000))


def test_dials_and_tactics_vary():
    armies = "ember-marches:Lantern Pikeman", "ember-marches:Lantern Arbalester"
    signed, absolute = (
        wb.compare(*armies, vary={"Lantern Pikeman.attack": values}, battles=200, **QUICK).table
        for values in (["-3", "+3"], [5, 11])
    )
    assert list(signed.score) == list(absolute.score) and signed.low[1] > 0
    tactics = wb.compare(squad("A"), squad("B"), vary="A.tactic=simple,tactician", battles=400, **QUICK).table
    assert tactics.low[1] > 0


def test_a_sweep_of_tactics_records_those_that_were_played():
    result = wb.compare(squad("A"), squad("B"), vary="A.tactic=rush,kite", tactic="simple", battles=20, workers=1)
    assert result.to_dict()["tactics"] == ["rush or kite", "simple"]
    assert "tactic: rush or kite for A and simple for B;" in result.document().method


@pytest.mark.parametrize(
    ("vary", "complaint"),
    [
        (None, "compare takes"),
        ("ties=attacker", "2 to 50 values"),
        ("Ox.health=1..999999", "2 to 50 values"),
        ("Ox.strength=3D..8", "not a range"),
        ("Oxx.strength=3D,4D", "Did you mean 'Ox'"),
        ("Ox.health=-5,+1", "out of range"),
        ("tie=attacker,defender", "Did you mean 'ties'"),
    ],
)
def test_bad_input(vary, complaint):
    with pytest.raises(InputError, match=complaint):
        wb.compare(RED, BLUE, vary=vary)
