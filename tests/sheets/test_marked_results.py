"""What `check`, `balance`, `draft` and `costs` do with a designer's own sheet."""

import csv

import pytest

import warbalance as wb
from warbalance.loading import load_team

QUICK = {"battles": 200, "tactic": "simple", "workers": 1}
SHEET = """Team,Name,Dex,Str,AC,Will,HP,Painted
Reds,Ox,3D,6D,3D,2D,4,yes
Reds,Imp,3D,4D,2D,2D,2,no
Blues,Elk,3D,4D,3D,2D,3,no
Blues,Imp,3D,3D,2D,2D,1,yes
"""


@pytest.fixture
def sheet(tmp_path):
    (path := tmp_path / "teams.csv").write_text(SHEET)
    yield path
    assert path.read_text() == SHEET


def copied(out):
    rows = list(csv.DictReader((out / "sheets" / "teams.csv").read_text("utf-8-sig").splitlines()))
    assert [row["Painted"] for row in rows] == ["yes", "no", "no", "yes"]
    return rows


def test_check_lists_the_columns_that_it_did_not_read(sheet, capsys):
    for given in (sheet, f"{sheet}:Reds", f"{sheet}:Ox,Elk"):
        result = wb.check(given)
        assert list(result.to_dict()["own_columns"].values()) == [["Painted"]]
    result.show()
    assert "Painted" in capsys.readouterr().out


def test_the_copy_from_balance_holds_the_fixed_teams(sheet, tmp_path):
    result = wb.balance(sheet, out=(out := tmp_path / "out"), **QUICK)
    assert result.changes and any(row["# changed"] for row in copied(out))
    assert [load_team(each).figures for each in wb.Roster.load(out / "sheets" / "teams.csv").teams()] == [
        load_team(each).figures for each in result.rosters
    ]


def test_picked_figures_are_marked_too(sheet, tmp_path):
    result = wb.balance(f"{sheet}:Ox", f"{sheet}:Elk", out=(out := tmp_path / "out"), **QUICK)
    changed = {row["Name"] for row in copied(out) if row["# changed"]}
    assert changed == {change["figure"] for change in result.changes} != set()


def test_the_copy_from_draft_says_where_each_figure_went(sheet, tmp_path):
    result = wb.draft(sheet, out=(out := tmp_path / "out"), **QUICK)
    teams = {row["figure"]: row["team"] for row in result.rows()}
    assert [row["Drafted to"] for row in copied(out)] == [
        teams[each] for each in ("Ox", "Imp (Reds)", "Elk", "Imp (Blues)")
    ]


def test_the_copy_from_costs_has_each_figures_own(sheet, tmp_path):
    points = wb.costs(sheet, out=(out := tmp_path / "out"), **QUICK).points
    expected = [round(points[each].value) for each in ("Ox", "Imp (Reds)", "Elk", "Imp (Blues)")]
    assert [int(row["Fair cost"]) for row in copied(out)] == expected
    assert len(wb.check(out / "sheets" / "teams.csv").to_dict()["teams"]) == 2


def test_costs_refuses_a_folder_that_would_stay_empty(tmp_path):
    with pytest.raises(wb.InputError, match="--csv"):
        wb.costs("paragons", out=tmp_path)
