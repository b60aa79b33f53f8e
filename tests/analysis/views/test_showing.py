"""Every answer shows itself in every view, and its command repeats it."""

import shlex

import pytest
from matplotlib.figure import Figure
from typer.testing import CliRunner

import warbalance as wb
from tests.analysis.questions.teams import QUICK
from warbalance.cli.commands import app

FIRST, SECOND = "harbor-watch:Petrel,Bollard", "harbor-watch:2xTrawl"
CASES = {
    "sensitivity": ([FIRST, SECOND], {"leader": "Trawl 1"}),
    "compare": ([FIRST], {"against": SECOND, "edit": "Petrel.armor=5D", "leader": "Trawl 1"}),
    "compare ": ([FIRST, SECOND], {"vary": "ties=attacker,defender", "leader": "Trawl 1"}),
    "balance": ([FIRST, SECOND], {"lock": ["Petrel", "armor"], "max_edits": 1, "target": 60, "leader": "Trawl 1"}),
    "costs": (["harbor-watch"], {"settings": {"board": "6x6"}}),
    "draft": (["harbor-watch"], {"apart": "Petrel,Trawl"}),
}


@pytest.mark.parametrize("question", CASES)
def test_views_and_the_command(question, tmp_path):
    rosters, options = CASES[question]
    result = getattr(wb, question.strip())(*rosters, battles=20, **options, **QUICK)
    assert "Petrel" in str(result) and "<img" in result._repr_html_() and len(result.table)
    assert result.plot(Figure().add_subplot()).has_data()
    again = CliRunner().invoke(app, [*shlex.split(result.document().command)[1:], "--json", "--workers", "1"])
    assert again.stdout.strip() == result.to_json()
