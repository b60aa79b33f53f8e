"""The examples in the pages on sheets and studies work as they are written."""

import re

import pytest

from tests.paths import ROOT
from warbalance.loading.teams import load_team
from warbalance.questions.run.jobs import StudyPlan


def examples(page, language):
    return re.findall(f"```{language}\n(.*?)```", (ROOT / "docs" / page).read_text("utf-8"), re.S)


@pytest.mark.parametrize(("place", "figures"), [(0, 3), (1, 9)])
def test_the_sheets(place, figures, tmp_path):
    (tmp_path / "sheet.csv").write_text(examples("sheets.md", "csv")[place])
    assert len(load_team(tmp_path / "sheet.csv").figures) == figures


def test_the_dataframe():
    exec(examples("sheets.md", "python")[0], names := {})
    assert list(names["result"].scores) == ["Reds", "Blues"]


def test_the_study(tmp_path):
    (tmp_path / "study.toml").write_text(examples("studies.md", "toml")[0])
    assert all(job.effort() > 0 for job in StudyPlan(tmp_path / "study.toml", 1).jobs())
