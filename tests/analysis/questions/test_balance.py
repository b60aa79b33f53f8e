import json

import pytest
from typer.testing import CliRunner

import warbalance as wb
from tests.analysis.questions.teams import QUICK, figure, squad, team
from tests.analysis.saving.commands import commands_in, played
from warbalance import InputError, Roster
from warbalance.cli.commands import app

RED = Roster("Red", [figure("Ox", armor="4D"), figure("Wasp", strength="3D+2")])
BLUE = Roster("Blue", [figure("Elk"), figure("Fox", dexterity="3D+1", armor="2D+2")])


def fresh_score(*rosters):
    """Its standard error is half a point."""
    return wb.match(*rosters, battles=10_000, seed=77, **QUICK).to_dict()["teams"][0]["score"]


def test_an_unfair_fight_is_made_fair_in_different_ways(tmp_path):
    assert fresh_score(RED, BLUE) > 0.6
    result = wb.balance(RED, BLUE, out=tmp_path, precision=1, **QUICK)
    assert result.found and 1 <= len(result.changes) <= 3 and len(result.fixes) > 1
    assert sorted(path.name for path in tmp_path.glob("*.toml")) == ["blue.toml", "red.toml"]
    for fix, folder in zip(result.fixes, [tmp_path, *sorted(tmp_path.glob("fix-*"))], strict=True):
        assert abs(fix.score.value - 0.5) <= 0.025
        assert fresh_score(folder / "red.toml", folder / "blue.toml") == pytest.approx(fix.score.value, abs=0.025)
    touched = [frozenset((each["figure"], each["field"]) for each in fix.changes) for fix in result.fixes]
    assert len(set(touched)) == len(touched)


def test_locks_one_team_and_a_handicap():
    result = wb.balance(RED, BLUE, target="40%", only="blue", lock=["Elk", "hp", "Fox.dex"], precision=2, **QUICK)
    changes = [change for fix in result.fixes for change in fix.changes]
    assert result.found and fresh_score(*result.rosters) == pytest.approx(0.4, abs=0.05)
    assert {change["figure"] for change in changes} == {"Fox"}
    assert not {change["field"] for change in changes} & {"health", "dexterity"}


def test_printed_figures_change_only_in_number():
    result = wb.balance(team("Few", 2), team("Many", 4), printed=True, tolerance=4, precision=2, **QUICK)
    assert [change["field"] for change in result.changes] == ["count", "count"]
    assert len({roster["figures"][0]["count"] for roster in result.rosters}) == 1


def test_a_fair_fight_needs_no_edit():
    result = wb.balance(RED, RED, precision=1, **QUICK)
    assert result.found and not result.changes and "No edit is needed" in str(result)


def test_where_there_is_no_fix_the_nearest_is_given():
    answer = wb.balance(
        team("One"), team("Horde", 3), max_edits=1, only=1, lock="count", battles=500, **QUICK
    ).to_dict()
    assert not answer["found"] and answer["summary"].startswith("No fix")
    assert len(answer["changes"]) == 1 and answer["before"]["score"] < answer["score"] < 0.475
    assert "no edit at all" in str(wb.balance(RED, BLUE, printed=True, battles=300, **QUICK))


def test_a_stalemate_is_no_fix():
    walls = team("Walls", armor="20D", strength="1D")
    assert not wb.balance(walls, walls, max_edits=1, battles=20, settings={"max_rounds": 3}, **QUICK).found


def test_the_command_gives_the_same_bytes_on_any_workers(tmp_path):
    words = ["balance", "hollow-court", "lantern-legion", "--printed", "--max-edits", "1", "--tactic", "simple"]
    words += ["--battles", "20", "--set", "max_rounds=8", "--json", "--out", str(tmp_path)]
    one, two = (CliRunner().invoke(app, [*words, "--workers", workers]) for workers in "12")
    assert one.exit_code == two.exit_code == 0 and one.stdout == two.stdout
    assert json.loads(one.stdout)["files"] == ["hollow-court.toml", "lantern-legion.toml"]
    assert len(wb.check(tmp_path).to_dict()["teams"]) == 2


@pytest.mark.parametrize(
    ("rosters", "options", "complaint"),
    [
        ([RED, BLUE], {"lock": "Wosp"}, "Did you mean 'Wasp'"),
        ([RED, BLUE], {"only": "Green"}, "unknown team"),
        ([RED, BLUE], {"target": 0.6}, "in percent"),
        ([RED, BLUE], {"max_edits": 0, "tolerance": "wide"}, "tolerance.*\n.*max_edits"),
        ([RED, BLUE, squad("Third")], {}, "two rosters"),
        ([(RED, BLUE), squad("Third")], {}, "alliances"),
    ],
)
def test_bad_input(rosters, options, complaint):
    with pytest.raises(InputError, match=complaint):
        wb.balance(*rosters, **options)


def test_no_fix_has_an_edit_that_changes_no_battle():
    """Nobody here attacks the mind, so willpower is idle, and few battles let noise pass for its effect."""
    options = {"only": 2, "lock": ["dexterity", "armor", "health", "movement"], "battles": 100, **QUICK}
    result = wb.balance(RED, BLUE, **options)
    assert {change["field"] for fix in result.fixes for change in fix.changes} == {"strength"}


def test_the_bundled_teams_get_no_edit_that_the_fix_can_do_without():
    pair, run = ["harbor-watch", "cinder-syndicate"], {"battles": 300, "workers": 1}
    result = wb.balance(*pair, only=2, lock="dexterity", **run)
    assert result.changes
    for change in result.changes:
        fixed, key = result.rosters[1], change["field"]
        undone = (
            fixed.led_by(change["old"]) if key == "leader" else fixed.edit(change["figure"], **{key: change["old"]})
        )
        (effect,) = wb.compare(fixed, undone, against=pair[0], **run).rows()
        assert effect["effect"] != 0, change


def army(name, count):
    return Roster(name, [{"name": name, "points": 25, "dial": ["8, 9, 15, 2"] * 2, "count": count}], game="wargames")


@pytest.mark.parametrize(("counts", "only"), [((4, 4), 1), ((4, 5), 2)], ids=["up", "down"])
def test_no_fix_changes_the_actions_a_turn(counts, only):
    armies, run = list(map(army, ["Ours", "Theirs"], counts)), {"battles": 100, "settings": {"max_rounds": 12}, **QUICK}
    result = wb.balance(*armies, only=only, printed=True, max_edits=1, target=75 if only == 1 else 50, **run)
    before, after = (wb.match(*each, **run | {"battles": 1}).to_dict()["terms"] for each in (armies, result.rosters))
    assert after == before
    assert "were not tried" in str(result)


def test_no_fix_takes_away_a_figure_that_a_script_names(tmp_path):
    (script := tmp_path / "own.toml").write_text('otherwise = "simple"\n[[rules]]\nwho = ["Many 3"]\ndo = "attack"')
    run = QUICK | {"tactic": ["simple", script], "battles": 100}
    result = wb.balance(team("Few", 2), team("Many", 3), only=2, printed=True, **run)
    assert wb.match(*result.rosters, **run).battles == 100


def test_no_fix_takes_away_a_figure_that_the_scenario_names():
    scenario = {"start": [{"figure": "Many 3", "round": 2}]}
    result = wb.balance(team("Few", 2), team("Many", 3), only=2, printed=True, scenario=scenario, battles=100, **QUICK)
    assert wb.match(*result.rosters, scenario=scenario, battles=2, **QUICK).to_dict()["scenario"]


def test_the_printed_command_plays_the_fix_under_the_same_rules(tmp_path):
    rules = {"settings": {"ties": "attacker"}, "scenario": "city-blocks", "tactic": ["simple", "rush"], "band": 7}
    result = wb.balance(RED, BLUE, out=tmp_path / "my fix", max_edits=1, battles=10, workers=1, **rules)
    (command,) = commands_in(result)
    assert played(command, "--battles", "10") == wb.match(*result.rosters, battles=10, workers=1, **rules).to_dict()


def test_a_figure_that_both_teams_have_is_named_with_its_team():
    result = wb.balance(RED, RED.renamed("Pink"), target=70, only=2, max_edits=1, battles=50, **QUICK)
    assert result.to_dict()["summary"].endswith(
        " in Pink. So few battles cannot show that the true score is within 2.5 points of 70%."
    )
