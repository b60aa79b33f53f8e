"""Every filled cell of a sheet is read, or is plainly the designer's own, or is refused with its place."""

import re
import zipfile
from pathlib import Path

import openpyxl
import pandas as pd
import pytest

import warbalance
from warbalance import InputError, Roster
from warbalance.loading.teams import load_teams

STATS = "Name,Dex,Str,AC,Will"
OX = {"name": "Ox", "dexterity": "3D", "strength": "4D", "armor": "3D", "willpower": "2D"}
CLICKS = "Name,Points,Speed,Attack,Defense,Damage"
IMP = {"name": "Imp", "points": 10, "dial": ["6, 6, 13, 1", "5, 5, 12, 1"]}


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def typed(text):
    """A CSV file, with a bar for each line break."""
    Path("crew.csv").write_text(text.replace("|", "\n") + "\n", "utf-8")
    return "crew.csv"


def workbook(text, merged="", hidden=(), **tabs):
    book = openpyxl.Workbook()
    for tab, own in [(book.active, text), *((book.create_sheet(title), tabs[title]) for title in tabs)]:
        for row in [line.split(",") for line in own.split("|")] if isinstance(own, str) else own:
            tab.append([int(cell) if str(cell).isdigit() else cell or None for cell in row])
        tab.sheet_state = "hidden" if tab.title in hidden else "visible"
    for cells in merged.split():
        book.active.merge_cells(cells)
    book.save("crew.xlsx")
    return "crew.xlsx"


def figures(source):
    return [list(team.figures) for team in load_teams([source])]


def written(*teams):
    return [figures(Roster("crew", team))[0] for team in teams]


def fault(source):
    with pytest.raises(InputError) as error:
        load_teams([source])
    return str(error.value)


def test_merged_cells_reach_every_figure_that_they_cover():
    rows = "Reds,Ox,3D,4D,3D,2D,6,4,Blast 5D range 6,2|,Elk,3D,4D,3D,2D|Blues,Yak,3D,4D,3D,2D|,Ram,3D,4D,3D,2D"
    sheet = workbook(f"Team,{STATS},HP,Move,Skills,Count|{rows}", "A2:A3 G2:G5 H2:H5 I2:I5 J2:J5 A4:A5")
    shared = OX | {"health": 6, "movement": 4, "skills": ["Blast 5D range 6"], "count": 2}
    teams = [[shared | {"name": name} for name in names] for names in (("Ox", "Elk"), ("Yak", "Ram"))]
    assert figures(sheet) == written(*teams)


@pytest.mark.parametrize(
    ("text", "merged", "changes"),
    [
        (f"Basics,,,,,HP,Move,Skills|{STATS}|Ox,3D,4D,3D,2D,4,5,KO 5D", "A1:E1 F1:F2 G1:G2 H1:H2", "4|5|KO 5D"),
        (f"Basics,,,,,HP,Move,Skills|{STATS},,,|Ox,3D,4D,3D,2D,4,5,KO 5D", None, "4|5|KO 5D"),
        (f"{STATS},Skills,,|Ox,3D,4D,3D,2D,KO 5D,,Sneak 3D", "F1:H1", "3|3|KO 5D;Sneak 3D"),
        (f"{STATS},Skills,,|Ox,3D,4D,3D,2D,KO 5D,Sneak 3D,", None, "3|3|KO 5D;Sneak 3D"),
        (f"{STATS},Skills,,|Ox,3D,4D,3D,2D,KO 5D", "F1:H1 F2:H2", "3|3|KO 5D"),
        (
            f"{STATS},Skills|,,,,,Main,Spare|Ox,3D,4D,3D,2D,KO 5D,Sneak 3D",
            "A1:A2 B1:B2 C1:C2 F1:G1",
            "3|3|KO 5D;Sneak 3D",
        ),
        (f"{STATS},Skills,|,,,,,1,2|Ox,3D,4D,3D,2D,KO 5D,Sneak 3D", None, "3|3|KO 5D;Sneak 3D"),
        (
            "Name,Abilities,,,,Blast,|,Dex,Str,AC,Will,Dice,Range|Ox,3D,4D,3D,2D,5D,8",
            "A1:A2 B1:E1 F1:G1",
            "3|3|Blast 5D range 8",
        ),
        ("Name,Abilities,,,,Blast,|,Dex,Str,AC,Will,Dice,Range|Ox,3D,4D,3D,2D,5D,8", None, "3|3|Blast 5D range 8"),
        (
            f"{STATS},HP,Skills|Ox,3D,4D,3D,2D,4,KO 5D|,,,,,,Sneak 3D",
            "A2:A3 B2:B3 C2:C3 D2:D3 E2:E3",
            "4|3|KO 5D;Sneak 3D",
        ),
        (f"{STATS},HP,Skills|Ox,3D,4D,3D,2D,4,KO 5D|,,,,,,Sneak 3D", None, "4|3|KO 5D;Sneak 3D"),
        (f"My heroes|{STATS},Skills|Ox,3D,4D,3D,2D,KO 5D|# the end", "A1:F1 A4:F4", "3|3|KO 5D"),
        (f"Key:,Dex,Dexterity,Str,Strength,AC,Armor||{STATS}|Ox,3D,4D,3D,2D", None, "3|3|"),
        (
            f"{STATS},Skills,Powers|Ox,3D,4D,3D,2D,Melee 4D,Actions 2; Regenerate 1",
            None,
            "3|3|Melee 4D;Actions 2;Regenerate 1",
        ),
        (f"{STATS},Blast,Melee,Sneak|Ox,3D,4D,3D,2D,6D,,3D", None, "3|3|Blast 6D;Sneak 3D"),
        (f"{STATS},Gun,Rng,Immovable,Heal,KO|Ox,3D,4D,3D,2D,6D,9,x,1,-", None, "3|3|Blast 6D range 9;Heal 1;Immovable"),
        (f"{STATS},Life,Spd,Power 1,Power 2|Ox,3D,4D,3D,2D,5,4F,KO 5D,Actions 2", None, "5|4F|KO 5D;Actions 2"),
        (f"{STATS},Wounds,Abilities|Ox,3D,4D,3D,2D,5,KO 5D", None, "5|3|KO 5D"),
        (f"{STATS},Weapon,Special|Ox,3D,4D,3D,2D,Axe: Melee 5D,Regenerate 1", None, "3|3|Axe: Melee 5D;Regenerate 1"),
    ],
)
def test_ways_to_lay_out_a_figure(text, merged, changes):
    expected = OX | dict(zip(("health", "movement", "skills"), changes.split("|"), strict=True))
    assert figures(typed(text) if merged is None else workbook(text, merged)) == written([expected])


def test_a_merged_banner_names_a_team():
    sheet = workbook(f"Team,{STATS}|Reds|,Ox,3D,4D,3D,2D|Blues|,Ox,3D,4D,3D,2D", "A2:F2 A4:F4")
    assert [team.name for team in load_teams([sheet])] == ["Reds", "Blues"]


def test_a_ditto_mark_repeats_the_figure_above():
    first = "Reds,Imp,10,Horde,6,6,13,1|,,,,5,5,12,1"
    sheet = typed(
        f"Team,Name,Points,Faction,Speed,Attack,Defense,Damage|{first}|\u201d,Orc,ditto,\u201d,6,6,13,1|,,,,5,5,12,1"
    )
    assert figures(sheet) == written([IMP | {"faction": "Horde"}, IMP | {"name": "Orc", "faction": "Horde"}])


def test_a_row_that_merged_cells_fill_is_no_sure_click():
    sheet = workbook(f"{CLICKS}|Imp,10,6,6,13,1||,,5,5,12,1", "A2:A4 C2:C3 D2:D3 E2:E3 F2:F3")
    assert "row 3: merged cells fill this row" in fault(sheet)


def test_a_stray_full_stop_makes_no_other_team():
    sheet = typed(f"Team,{STATS}|Reds.,Ox,3D,4D,3D,2D|Reds,Elk,3D,4D,3D,2D|REDS,Yak,3D,4D,3D,2D")
    assert [team.name for team in load_teams([sheet])] == ["Reds"]


def test_a_dataframe_with_two_rows_of_headings():
    typed(f"Basics,,,,,HP|{STATS},|Ox,3D,4D,3D,2D,5")
    assert figures(pd.read_csv("crew.csv", header=[0, 1])) == written([OX | {"health": 5}])


def test_a_second_row_of_headings_starts_a_second_table():
    first = f"Team,{STATS}|Reds,Ox,3D,4D,3D,2D|Blues,Yak,3D,4D,3D,2D"
    sheet = typed(f"{first}||HP,Team,{STATS}|5,Reds,Elk,3D,4D,3D,2D")
    assert figures(sheet) == written([OX, OX | {"name": "Elk", "health": 5}], [OX | {"name": "Yak"}])


@pytest.mark.parametrize(
    ("numbers", "counts"), [("2 1 2 1", [2, 1, 2, 1]), ("3 1", [3, 1]), ("5 6 7 8", [1] * 4), ("007 012", [1, 1])]
)
def test_a_column_called_number_is_a_count_or_a_numbering(numbers, counts):
    rows = [f"{name},3D,4D,3D,2D,{number}" for name, number in zip("ABCD", numbers.split(), strict=False)]
    expected = [OX | {"name": name, "count": count} for name, count in zip("ABCD", counts, strict=False)]
    assert figures(typed("|".join([f"{STATS},Number", *rows]))) == written(expected)


@pytest.mark.parametrize(
    ("heading", "values"),
    [
        ("Notes", ["was 3D", "try Blast 5D next time"]),
        ("Notes", ["Idea: Blast 5D", "too strong", "paint the base"]),
        ("Image", ["ox.png", "elk_3D.jpg"]),
        ("Source", ["3D", "3D"]),
        ("Role", ["Melee", "Immovable", "Tank", "Sneak"]),
        ("Painted", ["x", ""]),
        ("Price", ["4", "12"]),
        ("Year", ["1963", "1975"]),
        ("No.", ["1", "2", "4"]),
        ("No", ["1", "2", "1", "2"]),
        ("Models", ["Reaper 0231", "ox.stl"]),
        ("Kills", ["1", "3"]),
        ("Powers (ideas)", ["Regenerate 1", ""]),
        ("Notes", ['"won games 1, 2, 4, 5, 7, 8, 9"', ""]),
        ("Weapon", ["sword", "axe"]),
        ("# old strength", ["3D", "4D"]),
        ("Notes", ['"tall, red, 1, 2, 3"', ""]),
    ],
)
def test_a_designers_own_column_is_left_unread_and_named(heading, values):
    rows = [f"{name},3D,4D,3D,2D,{value}" for name, value in zip("ABCD", values, strict=False)]
    sheet = typed("|".join([f"{STATS},{heading}", *rows]))
    assert figures(sheet) == written([OX | {"name": name} for name in "ABCD"[: len(values)]])
    assert warbalance.check(sheet).to_dict()["own_columns"] == {"crew.csv": [heading]}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (f"{STATS},Zap|Ox,3D,4D,3D,2D,5D", "row 1, column F: 'Zap' .* holds dice pools, such as '5D' in row 2"),
        (f"{STATS},Gear|Ox,3D,4D,3D,2D,rope|Elk,3D,4D,3D,2D,map|Yak,3D,4D,3D,2D,Blast 4D", "'Gear' .* holds skills"),
        (f"{STATS},Gear|Ox,3D,4D,3D,2D,Claws: Melee 5D", "'Gear' .* holds skills"),
        (f"{STATS},Skills,Notes|Ox,3D,4D,3D,2D,Blast 4D, Sneak 3D", "column G: 'Notes' .* holds skills"),
        (f"{STATS},Notes,|Ox,3D,4D,3D,2D,tall,Blast 4D", "column G: this column has no heading"),
        (f"{STATS},Bane|Ox,3D,4D,3D,2D,fire +2D", "holds weaknesses"),
        (f"{STATS},Rank|Ox,3D,4D,3D,2D,Morale", "holds leadership skills"),
        (f"{STATS},Move,Air|Ox,3D,4D,3D,2D,3,5F", "holds movements"),
        (f"{STATS},Grit|Ox,3D,4D,3D,2D,5", "'Grit' holds small numbers, and no column gives health or movement"),
        (f"{STATS},Life,Wounds|Ox,3D,4D,3D,2D,5,4", "'Wounds' could be health"),
        (f"{STATS},Fire|Ox,3D,4D,3D,2D,+1D", "'Fire' .* holds dice pools"),
        (f"{STATS},Blast (range 8)|Ox,3D,4D,3D,2D,5D", "holds dice pools"),
        (f"{STATS},HP,Move,Dex bonus|Ox,3D,4D,3D,2D,3,3,+1", "'Dex bonus' could be dexterity"),
        (f"{STATS},Move,HP,|Ox,3D,4D,3D,2D,3,,5", "column H: .* no heading. It holds a number in row 2"),
        (f"{CLICKS}|Imp,10,6,6,13,1|,,5,5,12,1|,10,6,6,13,1", "row 4: this row gives points again"),
        ("Name,Points,Dial|Imp,10,6 6 13 1|,,6 6 13 1", "row 3: this row gives dial again"),
        (f"{STATS},No.|Ox,3D,4D,3D,2D,3", "'No.' could be how many there are"),
        (f"{STATS},Number|Ox,3D,4D,3D,2D,7|Elk,3D,4D,3D,2D,12", "'Number' could be how many there are"),
        (f"{STATS},Attack 1,Attack 2|Ox,3D,4D,3D,2D,Blast 4D,Claws: Mellee 5D", "column G: 'Attack 2' .* dice pools"),
        (f"{STATS},Special|Ox,3D,4D,3D,2D,Super strength", "'Special' may hold skills"),
        (f"{STATS},Gear|Ox,3D,4D,3D,2D,rope|Elk,3D,4D,3D,2D,hat|Yak,3D,4D,3D,2D,Rifle: Blast 5D", "holds skills"),
        (f"{STATS},Move,Life total|Ox,3D,4D,3D,2D,3,5", "'Life total' may give health"),
        (f"{STATS},HP,Move,Gait|Ox,3D,4D,3D,2D,3,3,Fly", "holds ways to move"),
        (f"{STATS},Can fly|Ox,3D,4D,3D,2D,x", "Write 4F under Move"),
        (f"{STATS},Blast (fire)|Ox,3D,4D,3D,2D,5D", "holds dice pools"),
        (f"{STATS}|Ox,3D,4D,3D,2D|Army total:,3D,4D,3D,2D", "row 3, column A: this looks like a row of totals"),
        (
            f"Reds|ID,{STATS}|a,Ox,3D,4D,3D,2D||Blues|ID,{STATS}|b,Yak,3D,4D,3D,2D",
            "row 5: a title does not start a team",
        ),
        (f"{STATS},,Figure,Skill|Ox,3D,4D,3D,2D,,Yak,Blast 4D", "column H: beyond a blank column"),
        (f"Leader: Ox|{STATS}|Ox,3D,4D,3D,2D", "row 1: leader is not read above the headings"),
        (
            'Name,Count,Catalog,Notes|Tor,1,paragons,"big|Kiln,2,,tall 6"',
            "row 2, column D: this cell holds a whole row",
        ),
        ("Name,Catalog,Blast|Kiln,paragons,6D", "row 2, column C: this would replace every skill"),
        (f"{CLICKS}|Imp,10,8 Charge,9,16 Toughness,2|,,7,8,15,2|,,6,7,14,1|,,13,24,29,5", "row 5: .* totals"),
        (f"{CLICKS},Notes|Imp,10,6,6,13,1|,,6,6,13,1,Total", "row 3, column G: .* totals"),
        (
            f"{CLICKS}|Imp,10,6,6,13,1|Imp,10,5,5,12,1||Imp,10,7,6,13,1|Imp,10,5,5,11,1",
            "row 5: this may not be the next",
        ),
        (f"{CLICKS},Special|Imp,10,6,6,13,1,Tuffness", "'Special' may hold abilities"),
        (f"{STATS},Qty|Ox,3D,4D,3D,2D,x3", r"column F\): 'x3' is not a whole number"),
        (f"{STATS},Immune to fire|Ox,3D,4D,3D,2D,x", "Write it as a skill"),
        (f"{STATS},Flying|Ox,3D,4D,3D,2D,x", "'Flying' .* Write 4F under Move"),
        (f"{STATS},Imovable|Ox,3D,4D,3D,2D,x", "Did you mean 'Immovable'"),
        (f"{STATS},Number|Ox,3D,4D,3D,2D,1|Elk,3D,4D,3D,2D,2", "'Number' could be how many there are"),
        (f"{STATS},Skills,Range|Ox,3D,4D,3D,2D,Melee 4D,5", "row 2, column G: this figure has no ranged attack"),
        (f"{STATS},Skills,Blast range|Ox,3D,4D,3D,2D,Blast 4D,5", "row 2, column G: no column called Blast"),
        (f"{STATS},Blast|Ox,3D,4D,3D,2D,big", r"row 2, column F\).*needs a rank"),
        (f"Elk,3D,4D,3D,2D|{STATS}|Ox,3D,4D,3D,2D", "row 1: this figure is above the headings"),
        (f"Leader,Ox||{STATS}|Ox,3D,4D,3D,2D", "row 1: leader is not read above the headings"),
        (f"{STATS},,,,,|Ox,3D,4D,3D,2D,{STATS}|,,,,,Elk,3D,4D,3D,2D", "row 2, column B: '3D' is a value"),
        (f'{STATS},Notes|Ox,3D,4D,3D,2D,new|Elk,3D,4D,3D,2D,"|Yak,3D,4D,3D,2D,"', "row 3, column F: .*ditto marks"),
        ('Name,Notes,Dex,Str,AC,Will|Elk,",3D,4D,3D,2D|Yak,",3D,5D,3D,2D', "row 2, column B: .*ditto marks"),
        (f'{STATS},Notes|Elk,3D,4D,3D,2D,"big|Yak,3D,4D,3D,2D,base 2"', "row 2, column F: this cell holds a whole row"),
        (f'{STATS},Skills|Ox,3D,4D,3D,2D,"Actions 2, Claws: Melee 5D"', r"column F\).*'Actions 2' is a skill"),
        (f"{CLICKS}|Imp,10,6,6,13,1|,,5,5,12,1|Orc,10,6,6,13,1|,,5,5,12,1||,,22,22,38,4", "row 7: "),
        (f"{CLICKS}|Imp,10,6,6,13,1|,,5,5,12,1|,,11,11,25,2", "row 4: this row seems to hold totals"),
        (f"{CLICKS}|Imp,10,7,7,14,1|,,5,5,12,1||,,6,6,13,1", "row 5: this may not be the next click"),
        (f"{CLICKS},Count|Imp,10,6,6,13,1|,,5,5,12,1|,,,,,,9", "row 4, column G: this row has no name and no stats"),
        (f"{CLICKS}|Imp,10,6,6,13,1|,,5,5,12,1|Imp,10,8,8,15,2|,,7,7,14,1", "row 4: 'Imp' may be listed again"),
        (
            f"{CLICKS}|Imp,10,6,6,13,1|Imp,10,5,5,12,1|Imp,10,6,6,13,1|Imp,10,5,5,12,1",
            "row 4: this may not be the next click",
        ),
        (f"{CLICKS}|Imp,10,6,6,13,1|Orc,10,6,6,13,1|Imp,10,6,6,13,1", "row 4: 'Imp' may be listed again"),
        (f"{CLICKS}|Imp,10,6,6,13,1|# Orc,10,6,6,13,1|,,5,5,12,1", "row 4: .* a figure that is commented out"),
        (f"{CLICKS},Abilities|Imp,10,,,,,Charge|,,6,6,13,1", "row 2, column G: an ability belongs to a click"),
        (f"{CLICKS},Facing|Imp,10,6,6,13,1,90", "row 2, column G: only a section"),
        (f"{CLICKS},Range,Extra|Imp,10,6,6,13,1,0,Toughness", "'Extra' .* holds abilities"),
        (f"{CLICKS},Range,Speed 2|Imp,10,6,6,13,1,0,5", "'Speed 2' could be speed"),
        (f"{CLICKS},Reach|Imp,10,6,6,13,1,8", "no column gives range"),
    ],
)
def test_a_cell_that_may_matter_and_is_not_read_is_refused(text, expected):
    assert re.search(expected, fault(typed(text)))


@pytest.mark.parametrize(
    "phrase",
    [
        "Actions 2, Claws: Melee 5D",
        "Actions 2 Claws: Melee 5D",
        "Immovable, Claws: Melee 5D",
        "Claws: Melee 5D, Beam: Blast 4D",
        "Blast 4D range 6 / Claws: Melee 5D",
        "Sneak 3D and Claws: Melee 5D",
        "Blast 4D, Mind Control: Unsimulated",
        "Blst 4D, Claws: Melee 5D",
        "Unsimulated Flight, Blast 4D",
    ],
)
def test_a_label_takes_in_no_skill(phrase):
    assert "is a skill, but here it is part of the label" in fault(Roster("crew", [OX | {"skills": [phrase]}]))


@pytest.mark.parametrize(
    "label", ["Tooth, Nail", "Immune System", "Reach", "Mark 2 Claws", "Heal and Harm", "Big, Immovable", "Action 2"]
)
def test_a_label_may_be_any_name(label):
    ((ox,),) = figures(Roster("crew", [OX | {"skills": [f"{label}: Melee 5D"]}]))
    assert ox.skills[0].label == label


TOUGH = IMP | {"dial": ["6, 6, 13 Toughness, 1", "5, 5, 12 Toughness, 1"]}


@pytest.mark.parametrize(
    ("text", "merged", "expected"),
    [
        (f"{CLICKS},Defense ability|Imp,10,6,6,13,1,Toughness|,,5,5,12", "A2:A3 F2:F3 G2:G3", [TOUGH]),
        ("Name,Points,Speed,Attack,Defense,,Damage|Imp,10,6,6,13,Toughness,1|,,5,5,12,Toughness,1", "E1:F1", [TOUGH]),
        ("Name,Points,Speed,Attack,Defense,,Damage|Imp,10,6,6,13,Toughness,1|,,5,5,12,Toughness,1", None, [TOUGH]),
        (
            "Name,Points,Speed,Attack,Defense,,Damage|,,,,Value,Ability,|Imp,10,6,6,13,Toughness,1|,,5,5,12,Toughness,1",
            None,
            [TOUGH],
        ),
        ("Name,Points,Speed,Speed ability,Attack,Defense,Damage|Imp,10,6,,6,13,1|,,5,,5,12,1", "C2:D2 C3:D3", [IMP]),
        (
            "Name,Points,Speed,Attack,Defense,,Damage|,,,,Value,Ability,|Imp,10,6,6,13,Toughness,1|,,5,5,12,Toughness,1",
            "A1:A2 E1:F1",
            [TOUGH],
        ),
        (f"{CLICKS},Rng|Imp,10,6,6,13,1,8|,,5,5,12,1,", None, [IMP | {"range": 8}]),
        (f"{CLICKS}|Imp,10,6,6,13,1|,,5,5,12,1|Imp,10,6,6,13,1|,,5,5,12,1", None, [IMP | {"count": 2}]),
        (f"{CLICKS}|Imp,10,6,6,13,1|,,5,5,12,1|Imp,10,6,6,13,1|,,5,5,12,1", "A2:A3 A4:A5", [IMP | {"count": 2}]),
        (f"{CLICKS}|Imp,10,6,6,13,1|Imp,10,5,5,12,1", None, [IMP]),
        (f"{CLICKS}|Imp,10,6,6,13,1||,,5,5,12,1", None, [IMP]),
        (f'{CLICKS}|Imp,10,6,6,13,1|",",5,5,12,"', "", [IMP]),
    ],
)
def test_ways_to_lay_out_a_dial(text, merged, expected):
    assert figures(typed(text) if merged is None else workbook(text, merged)) == written(expected)


def test_a_column_for_an_ability_has_a_tick_on_each_click_that_shows_it():
    ((imp,),) = figures(typed(f"{CLICKS},Toughness|Imp,10,6,6,13,1,x|,,5,5,12,1,"))
    assert [list(map(str, click.showing)) for click in imp.dials[0].clicks] == [["Toughness"], []]


@pytest.mark.parametrize("name", ["Ωmega", "Zoë", "Łukasz", "雷神", "Ÿ"])
def test_valid_utf8_is_utf8(name):
    assert figures(typed(f"{STATS}|{name},3D,4D,3D,2D"))[0][0].name == name


@pytest.mark.parametrize("hidden", [(), ("Log",)])
def test_an_unrelated_tab_may_be_of_any_size(hidden):
    log = [["Game", "Winner", "Rounds"], *[[1, "Ox", 5]] * 10_500]
    sheet = workbook(
        f"{STATS}|Ox,3D,4D,3D,2D",
        hidden=hidden,
        Log=log,
        Wide=[range(300)],
        Odds="vs,1D,2D,3D,4D|1D,50",
        Games="Name,Wins,Wounds|Ox,3,2|Try next,3D,3D,4D",
    )
    assert figures(sheet) == written([OX])


@pytest.mark.parametrize(
    ("tab", "expected"),
    [
        ("Name,Blast|Ox,4D", "sheet 'More', row 1: 'Blast' is not read from a tab apart"),
        ("Hero,Weapon|Ox,Blast 4D", "sheet 'More', row 2: 'Blast 4D' is not read from a tab apart"),
        ("Team,Name,Count|Reds,Ox,3", "sheet 'More', row 1: 'Count' is not read from a tab apart"),
        ("Elk,3D,4D,3D,2D", "sheet 'More', row 1: this looks like a figure"),
        ("Name,Skills|Ox,Blast 4D", "sheet 'More', row 1: 'Skills' is not read from a tab apart"),
    ],
)
def test_a_tab_with_no_table_may_not_hold_figures(tab, expected):
    assert expected in fault(workbook(f"{STATS}|Ox,3D,4D,3D,2D", More=tab))
    assert figures(workbook(f"{STATS}|Ox,3D,4D,3D,2D", hidden=["More"], More=tab)) == written([OX])


def repacked(name, old, new):
    with zipfile.ZipFile(name) as archive:
        parts = {part: archive.read(part) for part in archive.namelist()}
    assert any(old in content for content in parts.values())
    with zipfile.ZipFile(name, "w") as archive:
        for part, content in parts.items():
            archive.writestr(part, content.replace(old, new))
    return name


def test_what_excel_saves_beside_the_cells():
    sheet = f"{STATS},Skills|Ox,3D,4D,3D,2D,KO 5D;Sneak 3D"
    expected = written([OX | {"skills": ["KO 5D", "Sneak 3D"]}])
    assert figures(repacked(workbook(sheet), b"5D;Sneak", b"5D_x000D_\nSneak")) == expected
    custom = b'<filterColumn colId="0"><customFilters><customFilter operator="notEqual" val=" "/></customFilters>'
    filtered = b'</sheetData><autoFilter ref="A1:F2">' + custom + b"</filterColumn></autoFilter>"
    assert figures(repacked(workbook(sheet), b"</sheetData>", filtered)) == expected
    usual, strict = b"schemas.openxmlformats.org/spreadsheetml/2006/main", b"purl.oclc.org/ooxml/spreadsheetml/main"
    assert "Strict Open XML" in fault(repacked(workbook(sheet), usual, strict))
