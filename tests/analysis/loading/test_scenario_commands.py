"""A scenario reaches every command, and the bundled ones are played by the rules."""

import json
import pickle
import shlex
from dataclasses import replace

import pytest
from typer.testing import CliRunner

import warbalance
from tests.simcore.warmarvel.random_teams import team
from tests.simcore.warmarvel.refereeing import judge_all, record_battles
from warbalance import InputError, Roster
from warbalance.cli.commands import app
from warbalance.loading.matchup import prepare
from warbalance.loading.scenario import bundled_scenarios
from warbalance.workers.runner import BattleRunner

PAIR = ["harbor-watch", "briar-pact"]
QUICK = ["--battles", "20", "--tactic", "simple", "--workers", "1"]
OX = {"name": "Ox", "dexterity": "3D", "strength": "5D", "armor": "3D", "willpower": "2D"}
HERD = Roster("Herd", [OX, OX | {"name": "Boss", "armor": "4D"}], leader="Boss")
WALLED = 'name = "Walled"\nmax_rounds = 3\nmap = """\n222\n###\n111\n"""\n[[start]]\nhealth = 2\n'


def answer(*arguments):
    result = CliRunner().invoke(app, [*map(str, arguments), "--json"], catch_exceptions=False)
    assert result.exit_code == 0, result.stderr
    return json.loads(result.stdout)


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "walled.toml").write_text(WALLED)
    for name, strength in (("a", 2), ("b", 6)):
        figures = (
            OX | {"name": f"{name}{armor}", "strength": f"{strength}D", "armor": f"{armor}D"} for armor in (2, 3)
        )
        tables = ("[[figures]]\n" + "".join(f'{key} = "{value}"\n' for key, value in each.items()) for each in figures)
        (tmp_path / f"{name}.toml").write_text(f'name = "{name}"\n' + "".join(tables))
    return tmp_path


@pytest.mark.parametrize(
    "command",
    [
        *([name, *QUICK] for name in ("match", "leaders", "tournament", "robustness", "sensitivity", "balance")),
        ["compare", "--vary", "ties=attacker,defender", *QUICK],
        ["compare", "b", *QUICK],
        ["costs", *QUICK],
        ["draft", *QUICK],
        ["odds"],
        ["replay"],
        ["check"],
    ],
    ids=lambda command: command[0],
)
def test_every_command_records_the_scenario_and_no_path(folder, command):
    result = answer(command[0], "a", "b", *command[1:], "--scenario", folder / "walled.toml")
    assert result["scenario"]["name"] == "Walled"
    assert command == ["check"] or result["settings"]["board"] == "3x3"
    assert str(folder) not in json.dumps(result)


def test_a_walled_off_board_is_a_stalemate(folder):
    result = warbalance.match("a", "b", scenario="walled", battles=20).to_dict()
    assert (result["verdict"], result["timeouts"]) == ("stalemate", 20)


def test_set_wins_even_back_to_a_default_and_the_command_reproduces_it(folder):
    result = warbalance.match("a", "b", scenario="walled", settings={"Max rounds": 100}, battles=5, tactic="simple")
    assert result.to_dict()["settings"]["max_rounds"] == 100
    assert answer(*shlex.split(result.document().command)[1:]) == json.loads(result.to_json())


def test_a_sweep_and_a_study_compare_scenarios(folder):
    swept = answer("compare", "a", "b", "--vary", "scenario=none,walled", *QUICK)
    assert [each["verdict"] == "stalemate" for each in swept["values"]] == [False, True]
    (folder / "study.toml").write_text(
        'rosters = ["a", "b"]\nbattles = 20\nreports = false\n[sweep]\nscenario = ["none", "walled"]'
    )
    answer("run", "study.toml", "--out", "out", "--workers", 1)
    rows = (folder / "out" / "results.csv").read_text("utf-8-sig").splitlines()[1:]
    assert {("walled" in row, "stalemate" in row) for row in rows} == {(False, False), (True, True)}


def test_robustness_leaves_a_map_and_its_seats_alone():
    result = warbalance.robustness(HERD, HERD, HERD, scenario={"map": "1.2.3", "max_rounds": 2}, battles=5, workers=1)
    assert not [each for each in result.to_dict()["cases"] if each["change"].startswith(("board", "allies"))]
    assert "drawn for one table" in result.to_json()


@pytest.mark.parametrize(
    ("question", "scenario"),
    [
        ("tournament", "last-stand"),
        ("tournament", {"map": "1.2.."}),
        ("costs", {"start": {"team": 1, "round": 2}}),
        ("draft", "checkmate"),
    ],
)
def test_questions_with_no_first_team_refuse_what_needs_one(question, scenario):
    with pytest.raises(InputError, match=r"no team comes first|made at random"):
        getattr(warbalance, question)(*PAIR, scenario=scenario, battles=1)


def test_an_entrance_follows_the_leader_of_a_variant_even_on_a_worker():
    setup = prepare([HERD, HERD], scenario={"start": {"team": 1, "figure": "leader", "health": 1}})
    first, second = setup.matchup.teams
    variant = replace(setup.matchup, teams=(replace(first, leader=0), second))
    _, (events,) = BattleRunner(pickle.loads(pickle.dumps(setup.adapter.game)), 1, 1).transcripts(variant, [0])
    starts = {event["figure"]: event["health"] for event in events if event["kind"] == "start"}
    assert starts == {0: 1, 1: 3, 2: 3, 3: 3}


def test_a_replay_tells_and_draws_the_scenario():
    scenario = {"map": "2.#\n.*A\n1..", "hold": 50, "leaders_must_stand": True}
    result = warbalance.replay(HERD, HERD, scenario=scenario | {"start": {"figure": "Ox", "at": "A", "round": 2}})
    assert "Ox (Herd) arrives in (2, 1)." in str(result.events)
    assert "its leader has fallen" in str(result.events)
    opening = result.animation.frames[0]
    drawn = {(shape.kind, *shape.at) for shape in opening.shapes}
    assert drawn == {("blocked", 2.5, 2.5), ("objective", 1.5, 1.5), ("home", 0.5, 0.5), ("home", 0.5, 2.5)}
    assert [(bool(pose.at), pose.standing) for pose in opening.poses.values()] == [(False, False), (True, True)] * 2


@pytest.mark.parametrize("game", ["warmarvel", "wargames"])
def test_the_starter_runs_as_it_is(folder, game):
    usage = shlex.split(answer("new", "scenario", "--game", game)["command"])[1:]
    assert answer(*usage, "--battles", 2, "--set", "max_rounds=3")["scenario"]["name"] == "My scenario"


@pytest.mark.parametrize("name", bundled_scenarios("warmarvel"))
def test_the_referee_passes_every_bundled_scenario(name):
    tables = [[replace(team(seed + 50 * side, 4), leader=0) for side in (0, 1)] for seed in range(2)]
    tactics = ["tactician", "simple"]
    matchups = [prepare(teams, scenario=name, tactic=tactics, settings={"max_rounds": 15}).matchup for teams in tables]
    assert judge_all(record_battles(matchups, 3)).total() > 100
