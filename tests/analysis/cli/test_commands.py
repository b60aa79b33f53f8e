"""The commands, called in this process."""

import csv
import json
import shlex
from collections import Counter

import icepool
import pytest
from typer.testing import CliRunner

import warbalance
from warbalance.cli.commands import app
from warbalance.loading.rosters import bundled_paths

PAIR = ["harbor-watch", "briar-pact"]
QUICK = ["--battles", "50", "--tactic", "simple"]
ATTACK = ["--hit", "3D+1", "--dodge", "2D", "--damage", "4D", "--armor", "3D"]
OX = {"name": "Ox", "dexterity": "3D", "strength": "5D", "armor": "3D", "willpower": "2D"}
KEYS = [
    (["match", *PAIR, *QUICK], {"battles", "draws", "timeouts", "verdict", "mean_actions", "teams", "closeness"}),
    (["leaders", *PAIR, *QUICK], {"effects"}),
    (["tournament", "warmarvel", *QUICK], {"ratings"}),
    (["odds", *ATTACK], {"hit", "damage"}),
    (["odds", "--game", "wargames", "--attack", "9", "--defense", "16", "--damage", "2"], {"hit", "critical_miss"}),
    (["odds", *PAIR], {"attacks"}),
    (["replay", *PAIR, "--battle", "3", "--tactic", "simple"], {"winner", "events"}),
    (["check", *PAIR], {"teams"}),
    (["bundled"], {"rosters"}),
]


def run(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)


def answer(*arguments):
    result = run(*arguments, "--json")
    assert result.exit_code == 0, result.stderr
    return json.loads(result.stdout)


@pytest.mark.parametrize(("arguments", "keys"), KEYS, ids=[" ".join(arguments[:2]) for arguments, _ in KEYS])
def test_every_command_gives_json_a_sheet_and_a_page(arguments, keys, tmp_path):
    sheet, page = tmp_path / "new" / "out.csv", tmp_path / "out.html"
    assert keys <= answer(*arguments, "--csv", sheet, "--report", page).keys()
    assert list(csv.DictReader(sheet.read_text("utf-8-sig").splitlines()))
    assert "</html>" in page.read_text("utf-8")


def test_a_file_that_was_written_is_named(tmp_path):
    assert run("odds", *ATTACK, "--csv", tmp_path / "out.csv").stderr == f"Wrote {tmp_path / 'out.csv'}\n"


def test_the_terminal_view_gives_the_answer():
    assert "It hits 90.2% of the time" in run("odds", *ATTACK).stdout


@pytest.mark.parametrize(
    ("arguments", "advice"),
    [
        (["match", "harbor-watch"], "at least two"),
        (["match", "harbor-watch", "missing.toml"], "neither a file nor a bundled roster"),
        (["match", *PAIR, "--set", "ties"], "KEY=VALUE"),
        (["match", *PAIR, "--set", "ties=attacker", "--set", "ties=defender"], "twice"),
        (["match", *PAIR, "--battles", "0"], "battles"),
        (["match", *PAIR, "--battles", "many"], "battles"),
        (["replay", *PAIR, "--battle", "-1"], "battle"),
        (["odds"], "--hit"),
        (["odds", *ATTACK[:-2]], "--armor"),
        (["odds", *ATTACK, "--attack", "9"], "--game"),
        (["odds", *PAIR, *ATTACK], "not both"),
        (["bundled", "--game", "chess"], "unknown game"),
    ],
)
def test_bad_input_exits_2_with_a_message_and_no_output(arguments, advice):
    result = run(*arguments, "--json")
    assert (result.exit_code, result.stdout) == (2, "")
    assert advice in result.stderr


def test_no_output_overwrites_a_roster(tmp_path):
    content = bundled_paths()["harbor-watch"].read_bytes()
    used, unused, link = tmp_path / "used.txt", tmp_path / "unused.toml", tmp_path / "link.csv"
    used.write_bytes(content)
    unused.write_bytes(content)
    link.symlink_to(used)
    for flag, target in [("--csv", used), ("--report", unused), ("--csv", link)]:
        result = run("check", used, flag, target)
        assert (result.exit_code, target.read_bytes()) == (2, content)
        assert "overwrite" in result.stderr


def test_an_unwritable_output_is_refused_before_the_run(tmp_path, monkeypatch):
    monkeypatch.setattr("warbalance.questions.match.match", lambda *_, **__: pytest.fail("the run began"))
    (tmp_path / "file").touch()
    same = ["--csv", tmp_path / "out", "--report", tmp_path / "out"]
    for flags in (["--csv", tmp_path], ["--report", tmp_path / "file" / "out.html"], same):
        assert run("match", *PAIR, *flags).exit_code == 2


def test_a_full_disk_does_not_cost_the_answer(tmp_path, monkeypatch):
    def full(*_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr("warbalance.views.files.write_atomically", full)
    result = run("odds", *ATTACK, "--csv", tmp_path / "out.csv")
    assert result.exit_code == 2
    assert "It hits" in result.stdout
    assert "No space left" in result.stderr


def test_the_command_in_a_report_reproduces_it():
    options = {"tactic": "simple", "leader": "Petrel", "settings": {"board": "8x9", "fliers_land": False}, "seed": 7}
    for result in (warbalance.replay(*PAIR, battle=5, **options), warbalance.match(*PAIR, battles=50, **options)):
        assert answer(*shlex.split(result.document().command)[1:]) == json.loads(result.to_json())


def test_odds_equal_icepool():
    hit = (3 @ icepool.d6 + 1 > 2 @ icepool.d6).probability(True)
    lost = 4 @ icepool.d6 // (3 @ icepool.d6)
    expected = {str(n): float(hit * lost.probability(n) + (1 - hit) * (n == 0)) for n in lost.outcomes()}
    odds = answer("odds", *ATTACK, "--set", "ties=defender")
    assert odds["hit"] == pytest.approx(float(hit), abs=1e-12)
    assert {n: chance for n, chance in odds["damage"].items() if chance} == pytest.approx(expected, abs=1e-12)


def test_the_best_attack_depends_on_the_target():
    mage = warbalance.Roster("Mage", [OX | {"skills": ["Blast 4D tag fire", "Blast 6D"]}])
    herd = warbalance.Roster("Herd", [OX, OX | {"name": "Straw Ox", "weaknesses": "fire +3D"}])
    attacks = warbalance.odds(mage, herd).table.query("team == 'Mage'")
    assert list(zip(attacks.target, attacks.attack, attacks.damage_pool, strict=True)) == [
        ("Ox", "Blast 6D", "6D"),
        ("Straw Ox", "Blast 4D tag fire", "7D"),
    ]


def test_replay_is_that_battle_of_the_match():
    rows = warbalance.match(*PAIR, battles=40, seed=5).per_battle
    for battle in (0, 17, 39):
        replay = answer("replay", *PAIR, "--battle", battle, "--seed", 5)
        assert [replay[key] for key in ("winner", "rounds", "actions")] == list(
            rows.loc[battle, ["winner", "rounds", "actions"]]
        )


@pytest.mark.parametrize("rosters", [PAIR, ["clockwork-court"] * 2, ["warmarvel"]], ids=["pair", "mirror", "six teams"])
def test_a_replay_names_everyone_and_tells_every_roll(rosters):
    replay = warbalance.replay(*rosters)
    starts = [(event["team"], event["figure"]) for event in replay.events if event["kind"] == "start"]
    assert len(set(starts)) == len(starts)
    assert {(event["team"], event["figure"]) for event in replay.events if "figure" in event} == set(starts)
    story = str(replay)
    rolls = Counter((each["total"], each["dice"]) for each in replay.events if each["kind"] == "roll")
    assert all(story.count(f" {total} on {dice}D") == times for (total, dice), times in rolls.items())
    lines = [line for line in story.splitlines() if line.endswith(".") and line[:2] == "  " and line[2] != " "]
    assert len(lines) == sum(event["kind"] == "act" for event in replay.events)


def test_a_replay_that_runs_out_of_rounds_has_no_winner():
    replay = answer("replay", *PAIR, "--set", "max_rounds=1")
    assert (replay["winner"], replay["outcome"]) == (None, "timeout")


@pytest.mark.parametrize("question", [warbalance.check, warbalance.odds, warbalance.replay])
def test_names_stay_text_in_every_view(question, tmp_path):
    names = ["<img src=x>", "[red]", "$x^$", "=1+1"]
    result = question(*(warbalance.Roster(team, [OX | {"name": name} for name in names]) for team in names[2:]))
    result.report(tmp_path / "page.html")
    result.to_csv(tmp_path / "sheet.csv")
    assert all(name in str(result) for name in names)
    assert "<img src=x>" not in (tmp_path / "page.html").read_text("utf-8")
    cells = [cell for row in csv.reader((tmp_path / "sheet.csv").read_text("utf-8-sig").splitlines()) for cell in row]
    assert "'=1+1" in cells
    assert not any(cell.startswith("=") for cell in cells)
