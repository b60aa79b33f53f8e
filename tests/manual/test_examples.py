"""The examples in the manual run as they are written, at few battles."""

import re
import shlex
from dataclasses import replace
from pathlib import Path

import pytest
from typer.main import get_command
from typer.testing import CliRunner

from tests.paths import ROOT
from warbalance.cli.commands import app
from warbalance.loading.teams import load_team
from warbalance.simulation.request import Request
from warbalance.simulation.simulator import Simulator

DOCS = ROOT / "docs"
HERD = """name = "{name}"
[[figures]]
name = "{figure}"
dexterity = "3D"
strength = "{strength}"
armor = "3D"
willpower = "2D"
"""
READERS_OWN = {"old.toml": "Ox", "new.toml": "Ox", "a.toml": "Elk", "b.toml": "Ox", "rivals/one.toml": "Elk"}


def examples(page, language):
    return re.findall(f"^```{language}\n(.*?)^```", (DOCS / page).read_text("utf-8"), re.DOTALL | re.MULTILINE)


def pages_with(*languages):
    pages = ["../README.md", *sorted(page.name for page in DOCS.glob("*.md"))]
    return [page for page in pages if any(examples(page, each) for each in languages)]


def succeeds(*words):
    result = CliRunner().invoke(app, words, catch_exceptions=False)
    assert result.exit_code in ((0, 1) if "--require" in words else (0,)), f"{shlex.join(words)}\n{result.output}"
    assert result.stdout


@pytest.fixture(autouse=True)
def readers_folder(tmp_path, monkeypatch):
    """With the files that the examples suppose, and with every run cut short."""
    monkeypatch.chdir(tmp_path)
    Path("rivals").mkdir()
    for number, (file, figure) in enumerate(READERS_OWN.items()):
        Path(file).write_text(HERD.format(name=Path(file).stem, figure=figure, strength=f"{4 + number % 2}D"))
    check, play = Request.__post_init__, Simulator.outcomes

    def check_and_shorten(options):
        check(options)
        vars(options).update(battles=4, precision=None, workers=1)

    def play_briefly(simulator, matchups, battles):
        """Searches and fits play hundreds of matchups, however few battles are asked for."""
        if len(matchups) > 2:
            matchups = [replace(each, settings=replace(each.settings, max_rounds=2)) for each in matchups]
        return play(simulator, matchups, min(battles, 2))

    monkeypatch.setattr(Request, "__post_init__", check_and_shorten)
    monkeypatch.setattr(Simulator, "outcomes", play_briefly)


@pytest.mark.parametrize("page", pages_with("sh"))
def test_the_commands(page):
    """Those for a cluster need other machines. The cluster has tests of its own."""
    for line in "".join(examples(page, "sh")).splitlines():
        words = shlex.split(line, comments=True)
        if words[:1] == ["warbalance"] and "--cluster" not in words:
            succeeds(*words[1:])


@pytest.mark.parametrize("page", pages_with("python"))
def test_the_python(page):
    names = {}
    for example in examples(page, "python"):
        exec(example, names)


@pytest.mark.parametrize("page", ["rosters.md", "powers.md", "armies.md", "sheets.md", "scenarios.md", "studies.md"])
def test_the_files(page):
    asked = {"scenarios.md": ["check", "--scenario"], "studies.md": ["run", "--out", "results"]}.get(page, ["check"])
    for language in ("toml", "csv"):
        for example in examples(page, language):
            Path(file := f"example.{language}").write_text(example)
            succeeds(*asked, file)


def test_the_example_catalogue():
    Path("figures.json").write_text(examples("armies.md", "json")[0])
    assert load_team("figures.json:Marsh Rider - **").points == 31


def test_the_example_roster():
    Path("team.toml").write_text(examples("rosters.md", "toml")[0])
    assert [figure.name for figure in load_team("team.toml").figures] == ["Beacon", "Porter 1", "Porter 2", "Porter 3"]


def test_the_example_of_powers():
    Path("team.toml").write_text(examples("powers.md", "toml")[0])
    (figure,) = load_team("team.toml").figures
    assert (len(figure.skills), len(figure.powers)) == (2, 4)


def test_every_command_and_option_is_listed():
    page = (DOCS / "commands.md").read_text("utf-8")
    for name, command in get_command(app).commands.items():
        flags = [flag for each in command.params for flag in each.opts if flag.startswith("--")]
        assert [word for word in (f"`{name}", *flags) if not re.search(f"{word}\\b", page)] == []
