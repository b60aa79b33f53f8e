"""What `check`, `balance`, `draft` and `costs` do with a designer's own sheet."""

import csv
import re
import zipfile
from itertools import pairwise, takewhile
from pathlib import Path

import openpyxl
import pandas as pd
import pytest
from openpyxl.worksheet.datavalidation import DataValidation

import warbalance as wb
from tests.analysis.saving.commands import commands_in, played
from warbalance.loading.matchup import prepare
from warbalance.loading.teams import load_team

QUICK = {"battles": 200, "tactic": "simple", "workers": 1}
SHEET = """Team,Name,Dex,Str,AC,Will,HP,Painted
Reds,Ox,3D,6D,3D,2D,4,yes
Reds,Imp,3D,4D,2D,2D,2,no
Blues,Elk,3D,4D,3D,2D,3,no
Blues,Imp,3D,3D,2D,2D,1,yes
"""


@pytest.fixture(autouse=True)
def in_a_new_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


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


def saved(name, text):
    """A text file, or a workbook with the same cells."""
    Path(name).parent.mkdir(exist_ok=True)
    if name.endswith(".csv"):
        Path(name).write_text(text, "utf-8")
        return name
    book = openpyxl.Workbook()
    for row in csv.reader(text.splitlines()):
        book.active.append([int(cell) if cell.isdigit() else cell or None for cell in row])
    book.save(name)
    return name


def as_they_are(*rosters, **options):
    """Any score will do, so the copy holds just the edits that are given."""
    return wb.balance(*rosters, out="out", tolerance=50, **QUICK | {"battles": 1} | options)


def assert_plays_as_reported(result):
    """Both printed commands name the figures and leaders that were measured."""

    def teams(*rosters, **options):
        played = prepare(rosters, **options).matchup.teams
        leaders = [None if getattr(team, "leader", None) is None else team.figures[team.leader] for team in played]
        return [set(team.figures) for team in played], leaders

    commands = commands_in(result)
    assert not result.to_dict()["uncopied"] and len(commands) == 2
    for _, *words in commands:
        leaders = [name for flag, name in pairwise(words) if flag == "--leader"]
        assert teams(*takewhile(lambda word: word[0] != "-", words), leader=leaders) == teams(*result.rosters)


PORTERS = """Team,Name,Dex,Str,AC,Will,HP,Skill 1,Skill 2,Leadership,Leader,Count,Notes
Reds,Zoë,3D,3D,3D,4D,4,Blast 4D,Danger Sense 4D,Morale,,,"tall, red"
,Porter,3D,5D,4D,3D,4,Melee 5D+1,,Initiative,x,2,
Blues,Drone,3D,4D,3D,2D,3,,,,,3,
"""
DIALS = """Team,Name,Count,Points,Speed,Attack,Defense,Damage
Reds,Pike,2,20,8 Charge,8,15 Toughness,2
,,,,6,7,14,1
Blues,Bow,,25,8,9,15,2
,,,,7,8,14,1
"""
SHELF = "Name,Dex,Str,AC,Will,Leadership\nOx,3D,5D,3D,2D,Morale\nYak,3D,4D,3D,2D,Initiative\nElk,3D,4D,3D,2D,\n"


@pytest.mark.parametrize("name", ["crew.csv", "crew.xlsx"])
@pytest.mark.parametrize(
    ("text", "options"),
    [
        (PORTERS, {"edit": "Porter 2.health=1"}),
        (PORTERS, {"edit": ["Drone 2.name=Queen", "Drone 3.movement=5F"]}),
        (PORTERS, {"edit": ["Porter.name=Hauler", "Zoë.skills+=Immovable"]}),
        (PORTERS, {"edit": "Drone.count=2", "leader": "Zoë"}),
        (DIALS, {"edit": ["Pike 2.attack+=1", "Bow.range=8"]}),
    ],
    ids=["one copy", "a copy renamed", "the leader renamed", "another leader", "dials"],
)
def test_a_copy_plays_as_reported(name, text, options):
    assert_plays_as_reported(as_they_are(saved(name, text), **options))


def test_a_text_file_lists_its_changes():
    as_they_are(saved("crew.csv", PORTERS), edit=["Zoë.strength=6D", "Drone 2.health=1"])
    table = pd.read_csv("out/sheets/crew.csv", keep_default_na=False)
    assert list(table["Name"]) == ["Zoë", "Porter", "Drone 1", "Drone 2", "Drone 3"]
    assert list(table["# changed"][[0, 3]]) == ["Str was 3D", "new row"] and table["Notes"][0] == "tall, red"


def test_a_workbook_marks_just_its_changes_and_keeps_formulas():
    book = openpyxl.load_workbook(saved("crew.xlsx", f"Title\n{PORTERS}"))
    book.active["M4"] = "=1+1"
    book.save("crew.xlsx")
    as_they_are("crew.xlsx", edit=["Zoë.strength=6D", "Drone.movement=4"])
    tab = openpyxl.load_workbook("out/sheets/crew.xlsx").active
    assert {cell.coordinate for row in tab for cell in row if cell.fill.fill_type} == {"D3", "N2", "N5"}
    assert [tab[cell].value for cell in ("A1", "M4", "N2")] == ["Title", "=1+1", "movement"]
    assert tab["D3"].comment.text == "Was 3D"


STATS, ELK = "Team,Name,Dex,Str,AC,Will", "B,Elk,3D,4D,3D,2D"
LAYOUTS = {
    "a column for a skill": (f"{STATS},Blast,Range\nA,Ox,3D,4D,3D,2D,5D,6\n{ELK},4D,\n", "Ox.Blast=6D"),
    "ditto marks": (f"{STATS}\nA,Ox,3D,4D,3D,2D\nB,Elk,'','',3D,2D\n", "Ox.strength=6D"),
    "two rows of headings": (
        f",,Stats,,,,Skills,\n{STATS},,\nA,Ox,3D,4D,3D,2D,Blast 4D,Melee 5D\n{ELK},,\n",
        ["Ox.Melee=6D", "Elk.health=5"],
    ),
    "skills down rows": (f"{STATS},Skills\nA,Ox,3D,4D,3D,2D,Blast 4D\n,,,,,,Melee 5D\n{ELK},\n", "Ox.skills-=Melee"),
    "two tables": (
        f"{STATS}\n{ELK}\nName,Team,HP,Will,AC,Str,Dex\nImp,B,2,2D,3D,4D,3D\nOx,A,4,2D,3D,4D,3D\n",
        ["Elk.health=5", "Imp.armor=5D"],
    ),
    "a benched namesake": (f"{STATS},Count\nA,Ox,1D,1D,1D,1D,0\nA,Ox,3D,4D,3D,2D,1\n{ELK},1\n", "Ox.armor=5D"),
    "listed twice": (f"{DIALS},Bow,,25,8,9,15,2\n,,,,7,8,14,1\n", "Bow 2.attack+=1"),
}


@pytest.mark.parametrize("name", ["crew.csv", "crew.xlsx"])
@pytest.mark.parametrize(("text", "edit"), LAYOUTS.values(), ids=LAYOUTS)
def test_a_copy_of_any_layout_plays_as_reported(name, text, edit):
    assert_plays_as_reported(as_they_are(saved(name, text), edit=edit))


@pytest.mark.parametrize(
    ("edit", "merged"),
    [
        ("Ox.health=1", {"A2:A3", "C4:F4", "H4:I4"}),
        ("Elk.strength=5D", {"A2:A3", "G2:G4", "H4:I4"}),
        ("Elk.Blast=6D", {"A2:A3", "G2:G4", "C4:F4"}),
        (["Ox.health=2", "Imp.health=2", "Elk.health=2"], {"A2:A3", "G2:G4", "C4:F4", "H4:I4"}),
    ],
)
def test_the_other_cells_of_a_merged_range_keep_their_value(edit, merged):
    rows = "A,Ox,3D,5D,3D,2D,4,,\n,Imp,3D,4D,3D,2D,,,\nB,Elk,3D,,,,,Blast 4D,\n"
    book = openpyxl.load_workbook(saved("crew.xlsx", f"Team,Name,Dex,Str,AC,Will,HP,Skill 1,Skill 2\n{rows}"))
    for cells in ("A2:A3", "G2:G4", "C4:F4", "H4:I4"):
        book.active.merge_cells(cells)
    book.save("crew.xlsx")
    assert_plays_as_reported(as_they_are("crew.xlsx", edit=edit))
    assert set(map(str, openpyxl.load_workbook("out/sheets/crew.xlsx").active.merged_cells.ranges)) == merged


def test_a_repeated_row_of_headings_gains_the_new_columns_too():
    headings, *rows = SHEET.splitlines(keepends=True)
    assert_plays_as_reported(
        as_they_are(saved("crew.csv", "".join([headings, *rows[:2], headings, *rows[2:]])), edit="Elk.movement=5")
    )


def test_a_figure_picked_by_both_teams_and_fixed_in_one_gets_no_copy():
    picks = [f"{saved('shelf.csv', SHELF)}:{figures}" for figures in ("2xOx,Elk", "Ox,2xElk")]
    result = wb.balance(*picks, only=2, lock=["count", "Elk"], leader="Ox 1", out="out", max_edits=1, **QUICK)
    assert result.changes and not Path("out/sheets").exists() and len(list(Path("out").glob("*.toml"))) == 2
    assert "No copy of shelf.csv was written: both teams take 'Ox' from one row" in str(result)
    assert [each["sheet"] for each in result.to_dict()["uncopied"]] == ["shelf.csv"]
    with pytest.warns(UserWarning, match="No copy of shelf.csv"):
        result.write("again")


@pytest.mark.parametrize(
    ("rosters", "edit", "why"),
    [
        (["shelf.csv:2xElk", "shelf.csv:Ox"], "Elk.count=3", "how many are picked"),
        (["shelf.csv:2xElk", "shelf.csv:Ox"], "Elk 2.health=1", "how many are picked"),
        (["crew.csv:Reds", "crew.csv:Reds"], "2.Zoë.health=1", "from one row"),
        (["crew.csv:Blues", "crew.csv:Drone"], "1.Drone.health=1", "from one row"),
        (["crew.csv:Reds", "crew.csv:Blues"], "Zoë.name=# Zoë", "it would hold other teams"),
        (["taken.csv", "crew.csv:Blues"], "Kiln.skills=", "'Kiln' would not play as it was measured"),
    ],
)
def test_no_copy_is_better_than_one_that_plays_differently(rosters, edit, why):
    saved("shelf.csv", SHELF)
    saved("taken.csv", "Name,Catalog\nKiln,paragons\n")
    saved("crew.csv", re.sub(r"(?m)^(\w*),(\w+)", r"\2,\1", PORTERS))
    result = as_they_are(*rosters, edit=edit)
    (uncopied,) = result.to_dict()["uncopied"]
    assert why in uncopied["reason"] and not Path("out/sheets", uncopied["sheet"]).exists()


def test_picks_keep_the_leader_that_was_given():
    saved("shelf.csv", SHELF)
    assert_plays_as_reported(as_they_are("shelf.csv:Ox,Yak", "shelf.csv:2xElk", leader="Yak", edit="Elk.health=2"))


def test_a_copy_has_the_changes_made_in_python_and_replaces_nothing():
    reds = wb.Roster.load(saved("crew.csv", PORTERS), "Reds").edit("Zoë", armor="5D").without("Porter")
    Path("out/sheets").mkdir(parents=True)
    Path("out/sheets/crew.csv").write_text("mine")
    for _ in range(2):
        assert_plays_as_reported(as_they_are("harbor-watch", reds))
    assert {path.name for path in Path("out/sheets").iterdir()} == {"crew.csv", "crew-2.csv"}
    assert Path("out/sheets/crew.csv").read_text() == "mine"


def test_a_copy_finds_its_catalogue_and_writes_out_a_changed_dial():
    saved("club/figures.csv", "Name,Points,Range,Speed,Attack,Defense,Damage\nPike,20,0,8,8,15,2\nBow,25,8,8,9,15,2\n")
    name = saved("club/armies.csv", "Team,Name,Count,Catalog,Game\nA,Pike,2,figures.csv,wargames\nB,Bow,2,,\n")
    assert_plays_as_reported(as_they_are(name, edit="Bow.attack+=1"))


@pytest.mark.parametrize(("question", "column"), [(wb.costs, "Fair cost"), (wb.draft, "Drafted to")])
def test_a_pools_copy_has_the_edited_figures(question, column):
    name, run = saved("crew.csv", PORTERS), QUICK | {"battles": 2, "settings": {"max_rounds": 3}}
    result = question(name, edit=["Zoë.armor=6D", "Porter 2.health=1"], out="out", **run)
    again = question("out/sheets/crew.csv", **run)
    assert again.rows() == result.rows()
    table = pd.read_csv("out/sheets/crew.csv")
    values = {row.get("name") or row["figure"]: row.get("team") or round(row["points"]) for row in result.rows()}
    assert dict(zip(table["Name"], table[column], strict=True)) == values


EXCELS_DROPDOWN = """<extLst><ext uri="{CCE6A557-97BC-4b89-ADB6-D9C93CAAB3DF}"
xmlns:x14="http://schemas.microsoft.com/office/spreadsheetml/2009/9/main">
<x14:dataValidations count="1" xmlns:xm="http://schemas.microsoft.com/office/excel/2006/main">
<x14:dataValidation type="list" allowBlank="1" showErrorMessage="1" xr:uid="{0}"
xmlns:xr="http://schemas.microsoft.com/office/spreadsheetml/2014/revision">
<x14:formula1><xm:f>Lists!$A$1:$A$2</xm:f></x14:formula1><xm:sqref>J2:J9</xm:sqref>
</x14:dataValidation></x14:dataValidations></ext></extLst></worksheet>"""


def test_a_workbooks_dropdowns_hold():
    book = openpyxl.load_workbook(saved("plain.xlsx", PORTERS))
    book.active.add_data_validation(DataValidation(type="list", formula1='"3D,4D"', sqref="C2:C9"))
    book.create_sheet("Lists").append(["Morale"])
    book.save("plain.xlsx")
    with zipfile.ZipFile("plain.xlsx") as plain, zipfile.ZipFile("crew.xlsx", "w") as excels:
        for name in plain.namelist():
            ending = EXCELS_DROPDOWN if name.endswith("sheet1.xml") else "</worksheet>"
            excels.writestr(name, plain.read(name).replace(b"</worksheet>", ending.encode()))
    as_they_are("crew.xlsx", edit="Zoë.dexterity=4D")
    dropdowns = openpyxl.load_workbook("out/sheets/crew.xlsx").active.data_validations.dataValidation
    assert {str(each.sqref): each.formula1 for each in dropdowns} == {"C2:C9": '"3D,4D"', "J2:J9": "Lists!$A$1:$A$2"}


def test_a_marked_copy_is_the_users_own():
    result = as_they_are(saved("crew.xlsx", PORTERS))
    with pytest.raises(FileExistsError):
        result.to_xlsx("out/sheets/crew.xlsx")


def test_rows_that_were_added_at_the_end_change_no_battle():
    text = PORTERS.replace("Morale,,,", "Morale,,2,")
    result = as_they_are(saved("crew.xlsx", text), edit="Zoë 2.health=1")
    from_rosters, from_copy = (played(command, "--battles", "50") for command in commands_in(result))
    assert from_copy["teams"] == from_rosters["teams"] and from_copy["mean_actions"] == from_rosters["mean_actions"]


def test_a_count_that_a_spreadsheet_formatted_is_copied():
    Path("t.csv").write_text("team,name,dex,str,armor,will,count\nA,Ox,4D,5D,4D,3D,2.000\nB,Elk,3D,4D,3D,3D,2\n")
    result = wb.balance("t.csv", out="fixed", **QUICK)
    assert result.changes and not result.to_dict()["uncopied"]
    assert_plays_as_reported(result)
