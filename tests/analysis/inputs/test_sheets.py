"""A sheet, however it was saved, is the same team as its TOML, or its fault is named by row and column."""

import csv
import io
import re
import zipfile
from datetime import date

import openpyxl
import pandas as pd
import pytest

import warbalance
from warbalance import InputError, Roster
from warbalance.loading.teams import load_pool, load_team, load_teams, unread_in

HEADINGS = ["Name", "Dex", "Str", "AC", "Will", "HP", "Move", "Skills", "Leadership", "Leader", "Count", "Notes"]
ROWS = [
    ["NA", "3D+1", "3D", "3D", "4D", 4, "4F", "Blast 4D range 6; Tracking 4D", "Morale", "x", None, "tall, red"],
    ["Zoë", "3D", "5D+2", "4D", "2D", 5, 2, None, "Initiative", None, 2, None],
]
POOLS = {"dexterity": "3D+1", "strength": "3D", "armor": "3D", "willpower": "4D"}
NA = {"name": "NA", **POOLS, "health": 4, "movement": "4F", "skills": ["Blast 4D range 6", "Tracking 4D"]}
ZOE = {"name": "Zoë", "dexterity": "3D", "strength": "5D+2", "armor": "4D", "willpower": "2D", "health": 5}
CREW = Roster(
    "crew", [NA | {"leadership": "Morale"}, ZOE | {"movement": 2, "count": 2, "leadership": "Initiative"}], leader="NA"
)
DIALS = [
    ["Name", "Points", "Range", "Mounted", "Click", "Speed", "Speed ability", "Attack", "Defence", "Damage"],
    ["Pike", 18, 0, "no", 0, 7, "Charge", 8, "15 Toughness", 2],
    ["Pike", 18, 0, "no", 1, 6, None, 7, 14, 1],
    ["Bow", 22, 10, "x", 0, 8, None, 9, 15, 2],
]
PIKE = {"name": "Pike", "points": 18, "dial": ["7 Charge, 8, 15 Toughness, 2", "6, 7, 14, 1"]}
BOW = {"name": "Bow", "points": 22, "range": 10, "mounted": True, "dial": ["8, 9, 15, 2"]}


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def text(rows, separator=","):
    lines = io.StringIO()
    csv.writer(lines, delimiter=separator).writerows(rows)
    return lines.getvalue()


def saved(rows, name="crew.csv", **tabs):
    if name.endswith(".xlsx"):
        workbook = openpyxl.Workbook()
        for tab, own in [(workbook.active, rows), *((workbook.create_sheet(title), tabs[title]) for title in tabs)]:
            for row in own:
                tab.append(row)
        workbook.save(name)
    else:
        with open(name, "w", encoding="utf-8", newline="") as file:
            file.write(text(rows))
    return name


def repacked(name, change):
    with zipfile.ZipFile(name) as old:
        parts = {part: old.read(part) for part in old.namelist()}
    with zipfile.ZipFile(name, "w", zipfile.ZIP_DEFLATED) as new:
        for part, content in parts.items():
            new.writestr(part, change(content) if part.endswith("sheet1.xml") else content)
    return name


def changed(heading, value, table=(HEADINGS, *ROWS), row=1):
    rows = [list(each) for each in table]
    rows[row][rows[0].index(heading)] = value
    return rows


def faults(roster):
    with pytest.raises(InputError) as error:
        load_teams([roster])
    return str(error.value)


@pytest.mark.parametrize("separator", ",;\t")
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_any_separator_and_encoding(separator, encoding, tmp_path):
    (tmp_path / "crew.csv").write_bytes(text([HEADINGS, *ROWS], separator).encode(encoding))
    assert load_team("crew.csv") == load_team(CREW)


@pytest.mark.parametrize("name", ["crew.csv", "crew.xlsx"])
@pytest.mark.parametrize(
    "rows",
    [
        [["My heroes", "v2"], [], HEADINGS, [], ROWS[0], ["# the rest"], HEADINGS, ROWS[1], [None] * 5],
        [[None, *row] for row in [[f" {heading.upper()} " for heading in HEADINGS], *ROWS]],
        [row[::-1] for row in [HEADINGS, *ROWS]],
        changed("Dex", "3d6 + 1"),
        changed("HP", "4,00"),
        changed("Skills", "Blast 4D range 6\nTracking 4D"),
        changed("Skills", "-", row=2),
        changed("Leader", True),
        changed("Leader", "NA", row=2),
        changed("HP", "Health (max)", row=0),
        [HEADINGS, *ROWS, ["Benched", "3D", "3D", "3D", "3D", *[None] * 5, 0]],
        [[*HEADINGS, "Skill 2"], [*changed("Skills", "Blast 4D range 6")[1], "Tracking 4D"], ROWS[1]],
    ],
)
def test_ordinary_ways_to_lay_it_out(rows, name):
    assert load_team(saved(rows, name)) == load_team(CREW)


def test_a_dataframe_plays_the_same_battles():
    frame = pd.DataFrame(ROWS, columns=HEADINGS)
    frame.attrs["name"] = "crew"
    results = [warbalance.match(each, "harbor-watch", battles=50, tactic="simple") for each in (frame, CREW)]
    assert results[0].to_dict() == results[1].to_dict() | {"own_columns": {"DataFrame": ["Notes"]}}
    assert load_team(frame.set_index("Name")) == load_team(CREW)


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        (changed("Str", "3X"), r"sheet 'Sheet', row 2, column C\): '3X' is not a pool"),
        (changed("Str", None), r"row 2, column C\): the cell is empty"),
        (changed("Skills", "Blasd 3D"), r"row 2, column H\).*Blast"),
        (changed("HP", date(2024, 4, 1)), "row 2, column F: .*date"),
        (changed("HP", "=2+2"), "row 2, column F: its formula has no saved value"),
        (changed("Name", "#REF!"), "row 2, column A: it shows the error #REF!"),
        (changed("HP", "Helth", row=0), "row 1, column F: unknown heading 'Helth'. Did you mean 'health'"),
        (changed("HP", "Max HP", row=0), "column F: unknown heading"),
        (changed("Move", "Mvoe", row=0), "column G: unknown heading"),
        (changed("Notes", "Health", row=0), "2 columns for health"),
        (changed("Will", "Mind", row=0), "no column for willpower"),
        (changed("Leader", "yes", row=2), "row 3, column J: a team has one leader"),
        (changed("Leader", "maybe"), "row 2, column J: 'maybe' is neither"),
        ([HEADINGS, *ROWS, ["Reserves"]], "row 4: this row has no abilities"),
        ([HEADINGS, *ROWS, ["Total"]], "row 4, column A: .*totals"),
        ([HEADINGS], "no figures"),
        (changed("Attack", "eight", DIALS, 2), r"row 3, column H\): click 1: attack"),
        (changed("Speed ability", "Chorge", DIALS), r"row 2, column G\).*Charge"),
        (changed("Points", 19, DIALS, 2), "row 3, column B: points is '19', but '18'"),
        (changed("Click", 0, DIALS, 2), "row 3, column E: this click is also in"),
        (changed("Click", 3, DIALS, 2), "no click 1"),
        (changed("Name", "Pyke", DIALS, 2), "row 3: there is no click 0"),
        ([*DIALS, ["Total", 58, 10, None, None, 21, None, 24, 29, 5]], "row 5, column A: .*totals"),
    ],
)
def test_faults_give_sheet_row_and_column(rows, expected):
    assert re.search(expected, faults(saved(rows, "crew.xlsx")))


def test_a_formula_is_read_by_its_saved_value():
    name = saved(changed("Notes", "=NOW()", changed("HP", "=2+2")), "crew.xlsx")
    repacked(name, lambda xml: re.sub(rb"<f>2\+2</f>(<v ?/>|<v></v>)", b"<f>2+2</f><v>4</v>", xml))
    assert load_team(name) == load_team(CREW)


def test_slips_that_would_shift_or_swallow_cells_are_refused(tmp_path):
    clean = text([HEADINGS, *ROWS])
    (tmp_path / "comma.csv").write_text(clean.replace('"', ""), "utf-8")
    assert "row 2: it has more cells" in faults("comma.csv")
    (tmp_path / "quote.csv").write_text(clean.replace('red"', "red"), "utf-8")
    assert "row 2 cannot be split" in faults("quote.csv")


@pytest.mark.parametrize(
    "rows", [DIALS, [DIALS[0], DIALS[2], DIALS[3], DIALS[1]], [*DIALS[:2], [*[None] * 4, *DIALS[2][4:]], DIALS[3]]]
)
def test_an_army_has_a_row_for_each_click(rows):
    assert load_team(saved(rows)) == load_team(Roster("crew", [PIKE, BOW], game="wargames"))


def test_sections_of_a_multi_dial_figure():
    rows = [["Name", "Points", "Section", "Range", "Speed", "Attack", "Defense", "Damage"]]
    rows += [
        ["Wagon", 70, "ram", 0, 6, 9, 16, 3],
        [*[None] * 4, 5, 8, 15, "skull"],
        [None, None, "gun", 9, 4, 9, 15, 2],
    ]
    ram, gun = {"name": "ram", "dial": "6,9,16,3; 5,8,15,skull"}, {"name": "gun", "range": 9, "dial": "4,9,15,2"}
    wagon = {"name": "Wagon", "points": 70, "sections": [ram, gun]}
    assert load_team(saved(rows)) == load_team(Roster("crew", [wagon], game="wargames"))


@pytest.mark.parametrize(
    ("game", "rows", "figure"), [("warmarvel", [HEADINGS, *ROWS], "NA"), ("wargames", DIALS, "Bow")]
)
def test_a_sheet_as_a_catalogue_and_as_a_pool(game, rows, figure):
    shelf = saved(rows, "shelf.xlsx")
    army = load_team(saved([["Name", "Count", "Game", "Catalog"], [figure, 2, game, shelf]]))
    assert army.figures == load_team(f"{shelf}:2x{figure}").figures
    assert len(army.figures) == 2
    frame = pd.DataFrame(rows[1:], columns=rows[0])
    assert load_team(Roster("crew", [{"name": figure, "count": 2}], catalog=frame)) == army
    assert figure in load_pool(shelf).names
    assert load_pool(frame).names == load_pool(shelf).names


@pytest.mark.parametrize("teams", [["Reds", "reds", "Blues"], ["Reds", None, "Blues"]])
def test_several_teams_in_a_sheet(teams):
    name = saved([[*HEADINGS, "Team"], *([*row, team] for row, team in zip([*ROWS, ROWS[0]], teams, strict=True))])
    assert [(team.name, len(team.figures)) for team in load_teams([name])] == [("Reds", 3), ("Blues", 1)]
    assert load_team(f"{name}:REDS") == load_team(CREW.renamed("Reds"))
    assert "Did you mean 'Blues'" in faults(f"{name}:Bleus")
    with pytest.raises(InputError, match="several teams"):
        load_team(name)


def test_a_figure_with_no_team_stops_a_match_but_not_a_pool():
    rows = [[*HEADINGS, "Team"], [*ROWS[0], "Reds"], [*ROWS[1], "Reds"], ["Stray", *ROWS[1][1:]]]
    assert "row 4, column M: this figure has no team" in faults(saved(rows))
    assert load_pool("crew.csv").names == ["NA", "Zoë", "Stray"]


def test_tabs_are_teams_and_a_folder_passes_over_results():
    saved([["Read me"]], "book.xlsx", Reds=[HEADINGS, *ROWS], Blues=[HEADINGS, ROWS[0]])
    warbalance.match("book.xlsx", battles=10, tactic="simple").to_csv("results.csv")
    assert [team.name for team in load_teams(["."])] == ["Reds", "Blues"]
    assert unread_in(["."]) == {
        "own_columns": {"book.xlsx, sheet 'Reds'": ["Notes"], "book.xlsx, sheet 'Blues'": ["Notes"]},
        "unread_tabs": ["book.xlsx, sheet 'Sheet'"],
    }


def test_limits(tmp_path):
    assert "too many rows" in faults(saved([HEADINGS, *[ROWS[1]] * 10_000]))
    assert "too many columns" in faults(saved([[*HEADINGS, *range(200)], *ROWS]))
    assert "too large" in faults(repacked(saved(ROWS, "bomb.xlsx"), lambda xml: xml + b" " * 9_000_000))
    far = repacked(saved(ROWS, "far.xlsx"), lambda xml: xml.replace(b'<row r="2"', b'<row r="999999999999"'))
    assert "too many cells" in faults(far)
    for name, content, expected in [
        ("big.csv", "x" * 5_000_000, "too large"),
        ("deep.toml", "a" + ".a" * 100_000 + " = 1", "nested too deeply"),
        ("fake.xlsx", "Name,Dex", "not a workbook"),
        ("old.xls", "", "Save it as .xlsx"),
    ]:
        (tmp_path / name).write_text(content)
        assert expected in faults(name)


def test_exports_keep_a_formula_as_text():
    result = warbalance.match(CREW.renamed("=1+1"), CREW, battles=10, tactic="simple")
    result.to_xlsx("out.xlsx")
    result.to_csv("out.csv")
    workbook = openpyxl.load_workbook("out.xlsx")
    assert (workbook["table"]["A2"].value, workbook["table"]["A2"].data_type) == ("=1+1", "s")
    assert workbook["table"]["B2"].value == result.rows()[0]["wins"]
    assert {"figures", "about"} <= set(workbook.sheetnames)
    assert pd.read_csv("out.csv")["name"][0] == "'=1+1"
