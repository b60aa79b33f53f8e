"""What users stored with a release opens whole. Each folder here holds files that its release wrote."""

import json
import shutil
from pathlib import Path

import pytest

import warbalance as wb

RELEASE = Path(__file__).parent / "0.1.0"
AS_READ = json.loads((RELEASE / "rosters-as-read.json").read_text())  # the hashes that the release's `check` gave
FIGHTS = {"warmarvel": ["harbor-watch", "cinder-syndicate"], "wargames": ["lantern-legion", "hollow-court"]}


@pytest.fixture(autouse=True)
def among_the_files(tmp_path, monkeypatch):
    shutil.copytree(RELEASE, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("file", AS_READ)
def test_rosters_and_sheets_are_read_as_they_were(file):
    assert wb.check(file).to_dict()["rosters_hash"] == AS_READ[file]


@pytest.mark.parametrize("game", FIGHTS)
def test_scenarios_and_tactics_play(game):
    given = {"scenario": f"{game}-scenario.toml", "tactic": f"{game}-tactic.toml"}
    result = wb.match(*FIGHTS[game], **given, battles=10, workers=1, settings={"max_rounds": 6}).to_dict()
    assert result["scenario"]["name"] in Path(given["scenario"]).read_text()
    assert [rule["says"] for rule in result["rules"]][1:3] == ["heal weakest friend", "attack weakest deadliest enemy"]


@pytest.mark.parametrize("game", FIGHTS)
def test_studies_run(game):
    study = Path(f"{game}-study.toml")
    brief = study.read_text().replace("max_rounds = 60", "max_rounds = 1").replace("seed = 1", "reports = false")
    study.write_text(brief.replace("battles = 4000", "battles = 4").replace("battles = 500", "battles = 4"))
    assert wb.run(study, out="results", workers=1).played == 2 * (3 + 1)


def test_a_studys_results_open_and_its_folder_can_be_used_again():
    shutil.unpack_archive("small-study-results.zip", "results")
    stored = wb.load_results("results")
    assert list(stored.wins) == [21, 29, 20, 30]
    assert list(stored.ties) == ["attacker", "attacker", "defender", "defender"]
    again = wb.run("small-study.toml", out="results", workers=1)
    assert (again.played, again.reused) == (2, 0)  # other code played the stored pieces
    assert list(wb.load_results("results").columns) == list(stored.columns)
    assert sorted(path.name for path in Path("results").glob("*.*") if path.is_file()) == ["index.html", "results.csv"]
