"""A game in someone else's package is found by its entry point, and gets the commands that its adapter supports."""

import json
import os
import shutil
import subprocess
import sys
from functools import cache
from pathlib import Path

import pytest
from typer.testing import CliRunner

import warbalance as wb
from warbalance import games
from warbalance.cli.commands import app

ENTRY_POINTS = "[warbalance.games]\npebbles = pebbles:ADAPTER\nbroken = no_such_module:ADAPTER\nodd = pebbles:Team\n"
ROSTER = 'name = "{0}"\ngame = "pebbles"\nfigures = [{{ name = "{0} Ace", aim = {1}, health = {2} }}]\n'
PAIR = ["teams/Reds.toml", "teams/Blues.toml"]


@pytest.fixture(autouse=True)
def installed(tmp_path, monkeypatch):
    """The game's module lies beside the metadata that pip would write for it."""
    (metadata := tmp_path / "site" / "pebbles-1.0.dist-info").mkdir(parents=True)
    (metadata / "METADATA").write_text("Name: pebbles\nVersion: 1.0\n")
    (metadata / "entry_points.txt").write_text(ENTRY_POINTS)
    shutil.copy(Path(__file__).with_name("pebbles.py"), metadata.parent)
    monkeypatch.syspath_prepend(metadata.parent)
    monkeypatch.chdir(tmp_path)
    Path("teams").mkdir()
    for team in [("Reds", 4, 2), ("Blues", 2, 3), ("Greens", 1, 2)]:
        Path(f"teams/{team[0]}.toml").write_text(ROSTER.format(*team))
    games._registered.cache_clear()
    yield
    games._registered.cache_clear()
    games._imported.cache_clear()
    sys.modules.pop("pebbles", None)


def asked(*words):
    return CliRunner().invoke(app, words, catch_exceptions=False)


def exact_score(aims, healths):
    """Each side is as likely to go first."""

    @cache
    def first_wins(mine, theirs, my_chance, their_chance):
        if theirs == 0 or mine == 0:
            return float(theirs == 0)
        after_my_hit = 1 - first_wins(theirs - 1, mine, their_chance, my_chance)
        after_their_hit = first_wins(mine - 1, theirs, my_chance, their_chance)
        someone_hits = 1 - (1 - my_chance) * (1 - their_chance)
        return (my_chance * after_my_hit + (1 - my_chance) * their_chance * after_their_hit) / someone_hits

    chances = [aim / 6 for aim in aims]
    return (first_wins(*healths, *chances) + 1 - first_wins(*healths[::-1], *chances[::-1])) / 2


def test_the_game_is_under_250_lines():
    assert len(Path(__file__).with_name("pebbles.py").read_text().splitlines()) < 250


def test_a_match_from_the_shell_on_two_workers_has_the_exact_odds():
    command = [sys.executable, "-m", "warbalance", "match", *PAIR, "--json", "--workers", "2"]
    result = json.loads(subprocess.check_output(command, env=os.environ | {"PYTHONPATH": "site"}))
    assert result["game"] == "pebbles"
    assert result["teams"][0]["score"] == pytest.approx(exact_score((4, 2), (2, 3)), abs=4 * 0.5 / 40_000**0.5)


def test_a_tournament_has_the_exact_odds():
    pairs = wb.tournament("teams", battles=4000, workers=1).pairs.set_index(["first", "second"]).score
    assert pairs["Reds", "Greens"] == pytest.approx(exact_score((4, 1), (2, 2)), abs=4 * 0.5 / 4000**0.5)
    assert pairs["Blues", "Greens"] == pytest.approx(exact_score((2, 1), (3, 2)), abs=4 * 0.5 / 4000**0.5)


def test_a_numeric_rule_is_set_and_varied_from_its_one_field():
    harder = wb.match(*PAIR, settings={"damage": 3}, battles=4000, workers=1).table.score[0]
    assert harder == pytest.approx(exact_score((4, 2), (1, 1)), abs=4 * 0.5 / 4000**0.5)
    assert "damage=2" in set(wb.robustness(*PAIR, battles=100, workers=1).table.change)
    assert "from 1 to 9" in asked("match", *PAIR, "--set", "damage=10").stderr


@pytest.mark.parametrize(
    "command",
    [
        ["check", "teams"],
        ["match", *PAIR, "--battles=50", "--edit", "Reds Ace.aim+=1", "--report", "page.html", "--xlsx", "book.xlsx"],
        ["match", *PAIR, "--battles=50", "--tactic", "weakest", "--tactic", "healthiest"],
        ["compare", *PAIR, "--battles=50", "--against", "teams/Greens.toml"],
        ["compare", *PAIR, "--battles=50", "--vary", "damage=1,2"],
        ["compare", *PAIR, "--battles=50", "--vary", "Reds Ace.aim=3,5"],
        ["run", "study.toml", "--out", "results"],
    ],
    ids=" ".join,
)
def test_it_gets_the_commands_that_need_no_more(command):
    Path("study.toml").write_text('rosters = ["teams"]\nbattles = 50\nreports = false')
    result = asked(*command)
    assert result.exit_code == 0 and "Reds" in result.stdout, result.output


@pytest.mark.parametrize(
    ("command", "lacking"),
    [
        (["leaders", *PAIR], "leadership skills"),
        (["sensitivity", *PAIR], "way to edit"),
        (["balance", *PAIR], "way to edit"),
        (["costs", "teams"], "way to edit"),
        (["draft", "teams"], "way to edit"),
        (["odds", *PAIR], "exact odds"),
        (["odds", "--game", "pebbles", "--aim", "3"], "exact odds"),
        (["replay", *PAIR], "replays"),
        (["new", "roster", "--game", "pebbles"], "starter files"),
        (["match", *PAIR, "--leader", "Reds Ace"], "leaders"),
        (["match", "+".join(PAIR), "teams/Greens.toml"], "alliances"),
        (["match", *PAIR, "--scenario", "hill.toml"], "scenarios"),
    ],
    ids=lambda each: each[0] if isinstance(each, list) else each,
)
def test_other_commands_say_what_it_lacks(command, lacking):
    Path("hill.toml").write_text("max_rounds = 5")
    result = asked(*command)
    assert result.exit_code == 2 and f"Pebbles has no {lacking}" in result.stderr, result.output


def figures_of(roster, **options):
    (team,) = wb.check(roster, **options).to_dict()["teams"]
    return [tuple(figure.values()) for figure in team["figures"]]


def test_counts_catalogues_picks_and_edits_need_no_code_of_its_own():
    Path("box.toml").write_text(ROSTER.format("Box", 4, 2))
    figures = 'figures = [{ name = "box ace", Aim = +1, count = 2 }, { name = "Tyro", aim = 1 }]'
    Path("teams/mine.toml").write_text(f'name = "Mine"\ngame = "pebbles"\ncatalog = "../box"\n{figures}')
    assert figures_of("teams/mine.toml") == [("Box Ace 1", 5, 2), ("Box Ace 2", 5, 2), ("Tyro", 1, 3)]
    assert figures_of("teams/mine.toml", edit="Box Ace 2.health+=7")[:2] == [("Box Ace 1", 5, 2), ("Box Ace 2", 5, 9)]
    assert figures_of("box:2xBox Ace") == [("Box Ace 1", 4, 2), ("Box Ace 2", 4, 2)]


def test_a_collection_larger_than_a_team_is_checked_in_parts():
    box = wb.Roster("Box", [{"name": f"Pebble {number}", "aim": 3} for number in range(101)], game="pebbles")
    assert [len(team["figures"]) for team in wb.check(box).to_dict()["teams"]] == [100, 1]


@pytest.mark.parametrize(
    ("clean", "typed", "fault"),
    [
        ('name = "Reds"', "", 'name: it is missing. Add it, such as name = "My team".'),
        ('name = "Reds Ace", ', "", "figure 1: name: it is missing. Add it."),
        ("aim = 4", "aim = 7", "figure 'Reds Ace': aim: 7 is out of range. Give a number from 1 to 6."),
        ("aim = 4", "aim = 4, count = 0", "figure 'Reds Ace': count: 0 is out of range. Give a number from 1 to 100."),
        ("health", "helth", "figure 'Reds Ace': unknown key 'helth'. Did you mean 'health'?"),
        (", aim = 4, health = 2", "", "figure 'Reds Ace': it has no stats."),
        ("figures", 'leader = "Reds Ace"\nfigures', "unknown key 'leader'."),
        ("figures", 'catalog = "box"\nfigures', "catalog: there is no file"),
    ],
)
def test_a_fault_names_its_file_and_figure(clean, typed, fault):
    Path("bad.toml").write_text(ROSTER.format("Reds", 4, 2).replace(clean, typed))
    with pytest.raises(wb.InputError) as caught:
        wb.check("bad.toml")
    (found,) = caught.value.faults
    assert found.startswith(f"bad.toml: {fault}")


def test_a_scenario_among_its_rosters_is_passed_over():
    Path("teams/hill.toml").write_text("max_rounds = 5")
    assert len(wb.check("teams").to_dict()["teams"]) == 3


def test_a_study_is_played_again_when_the_games_code_changes():
    Path("study.toml").write_text('rosters = ["teams"]\nbattles = 10\nreports = false')
    assert [wb.run("study.toml", out="results").played for _ in range(2)] == [3, 0]
    with Path("site/pebbles.py").open("a") as source:
        source.write("\nHOUSE_RULE = True\n")
    assert wb.run("study.toml", out="results").played == 3


def test_a_broken_package_is_named_and_spoils_no_other_game():
    assert "could not be loaded from no_such_module" in asked("new", "roster", "--game", "broken").stderr
    assert "must be a GameAdapter" in asked("new", "roster", "--game", "odd").stderr
    assert [asked(*words).exit_code for words in (["new", "sheet", "mine.csv"], ["check", "mine.csv"])] == [0, 0]
