"""The examples in the manual run as they are written."""

import re
from pathlib import Path

import pytest

from warbalance.loading import load_team

DOCS = Path(__file__).parents[2] / "docs"


def example(page, language):
    return re.search(f"```{language}\n(.*?)```", (DOCS / page).read_text("utf-8"), re.DOTALL)[1]


def test_the_example_roster(tmp_path):
    (tmp_path / "team.toml").write_text(example("rosters.md", "toml"))
    names = [figure.name for figure in load_team(tmp_path / "team.toml").figures]
    assert names == ["Beacon", "Porter 1", "Porter 2", "Porter 3"]


def test_the_example_of_powers(tmp_path):
    (tmp_path / "team.toml").write_text(example("powers.md", "toml"))
    (figure,) = load_team(tmp_path / "team.toml").figures
    assert (len(figure.skills), len(figure.powers)) == (2, 4)


@pytest.mark.parametrize(("page", "made"), [("rosters.md", "tougher"), ("commands.md", "result")])
def test_the_python_examples(page, made):
    names = {}
    exec(example(page, "python"), names)
    assert made in names
