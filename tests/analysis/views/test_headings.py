"""Whatever changed the game is at the top of every view, and whatever was left unread is named."""

import re
import shlex
from pathlib import Path

import openpyxl
import pytest

import warbalance as wb
from simcore.arrays import either, first, pick
from simcore.warmarvel.action import PASS, Action
from warbalance import Roster
from warbalance.views.shell import command_line

SHEET = "Team,Name,Dex,Str,AC,Will,Leadership,Painted\nReds,Ox,3D,4D,3D,2D,Morale,x\nBlues,Yak,3D,5D,3D,2D,,\n"
QUICK = {"battles": 4, "tactic": "simple", "workers": 1}
QUESTIONS = {
    **dict.fromkeys(["match", "leaders", "tournament", "sensitivity", "balance", "costs", "draft"], QUICK),
    "robustness": QUICK | {"battles": 1},
    "compare": QUICK | {"vary": "ties=attacker,defender"},
    "replay": {"tactic": "simple"},
    "odds": {},
}


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("crew.csv").write_text(SHEET)


def headings(result):
    result.report("page.html")
    page = Path("page.html").read_text("utf-8")
    found = [re.search(f"(?s)<{tag}>(.*?)</{tag}>", page)[1] for tag in ("title", "h1")]
    return [str(result).partition("\n")[0], *found, re.search(r"(?s)<h[1-3]>(.*?)</h", result._repr_html_())[1]]


@pytest.mark.parametrize("question", QUESTIONS)
def test_changes_and_unread_columns_are_in_every_result(question):
    changed = {"settings": {"board": "5x5"}, "edit": "Ox.health=4", "scenario": {"name": "Brief", "max_rounds": 5}}
    result = getattr(wb, question)("crew.csv", **changed, **QUESTIONS[question])
    for heading in headings(result):
        assert heading.endswith("(scenario: Brief; board=5x5; Ox.health=4)")
    result.to_xlsx("out.xlsx")
    assert openpyxl.load_workbook("out.xlsx")["about"]["B2"].value == heading
    assert "crew.csv: Painted" in str(result)
    assert result.to_dict()["own_columns"] == {"crew.csv": ["Painted"]}


def test_a_plain_game_has_a_plain_heading_and_a_named_leader_is_a_change():
    assert set(headings(wb.match("crew.csv", **QUICK))) == {"Reds v Blues"}
    assert wb.match("crew.csv", leader="Ox", **QUICK).document().heading == "Reds v Blues (Ox leads Reds)"


def test_a_catalogues_unread_columns_and_tabs_are_named():
    book = openpyxl.Workbook()
    for line in SHEET.splitlines():
        book.active.append(line.split(","))
    book.create_sheet("Ideas").append(["more yaks"])
    book.save("shelf.xlsx")
    for roster in (Roster("Own", ["Ox"], catalog="shelf.xlsx"), "shelf.xlsx:Ox"):
        told = str(wb.match(roster, "harbor-watch", **QUICK))
        assert "shelf.xlsx, sheet 'Sheet': Painted" in told
        assert "shelf.xlsx, sheet 'Ideas': the whole tab" in told


def army(name, points):
    figures = [{"name": f"{name} {at}", "points": each, "dial": ["8, 9, 15, 2"] * 2} for at, each in enumerate(points)]
    return Roster(name, figures, game="wargames")


def test_the_build_total_is_in_the_heading_and_variants_keep_the_baselines():
    even, dear, foe = army("Ours", [50] * 4), army("Ours", [52, 50, 50, 50]), army("Foe", [50] * 4)
    assert wb.match(even, foe, **QUICK).document().changes == ["build total 200, 2 actions a turn"]
    assert wb.match(dear, foe, **QUICK).document().changes == ["build total 300, 3 actions a turn"]
    assert "2 actions a turn or build total 300" in wb.tournament(even, dear, foe, **QUICK).document().heading
    longer = QUICK | {"battles": 30}
    for before, after, actions in [(even, dear, "2 actions"), (dear, even, "3 actions")]:
        compared = wb.compare(before, after, against=foe, **longer)
        assert (compared.effect.value, actions in compared.document().heading) == (0, True)
    assert "it would have: build total 200, 2 actions a turn." in str(compared)
    swept = wb.compare(even, foe, vary="Ours 0.points=50,52", **longer)
    assert len({row["mean_rounds"] for row in swept.rows()}) == 1
    assert "2 actions" in swept.document().heading
    assert swept.rows()[0]["score"] == wb.match(even, foe, **longer).scores["Ours"].value


def test_a_studys_sweep_keeps_the_actions_of_the_armies_as_written():
    rows = "".join(f"{team},{team} {at},50,8,9,15,2\n" for team in ("Ours", "Foe") for at in range(4))
    Path("armies.csv").write_text("Team,Name,Points,Speed,Attack,Defense,Damage\n" + rows)
    study = 'rosters = ["armies.csv"]\nbattles = 10\ntactic = "simple"\n[sweep]\n"Ours 0.points" = [50, 52]'
    Path("study.toml").write_text(study)
    wb.run("study.toml", out="out", workers=1)
    reports = [path.read_text("utf-8") for path in Path("out/reports").iterdir()]
    assert [re.search("<h1>.*([0-9]) actions", each)[1] for each in reports] == ["2", "2"]


@pytest.mark.parametrize("question", ["draft", "costs"])
def test_a_script_may_name_any_figure_of_a_pool(question):
    for name in ("Ox", "Yak"):
        Path("own.toml").write_text(f'[[rules]]\nwho = ["{name}"]\ndo = "attack"')
        result = getattr(wb, question)("crew.csv", settings={"max_rounds": 2}, **QUICK | {"tactic": "own.toml"})
        assert result.to_dict()["tactics"] == ["own"]


@pytest.mark.parametrize("question", ["draft", "costs"])
def test_no_command_repeats_a_tactic_written_in_python(question):
    def stand(now):
        nobody = first(now.enemies.standing & False)
        return Action(either(nobody.any(axis=0), PASS, PASS), pick(nobody, now.enemies.numbers))

    result = getattr(wb, question)("crew.csv", settings={"max_rounds": 2}, **QUICK | {"tactic": stand})
    assert result.document().command == ""


@pytest.mark.parametrize(
    ("word", "typed"),
    [
        ("a.toml", "a.toml"),
        ("heroes.xlsx:Scrap Gang", '"heroes.xlsx:Scrap Gang"'),
        ("shelf:Ox,2xYak", '"shelf:Ox,2xYak"'),
        ("Tom&Jerry's", '"Tom&Jerry\'s"'),
        (r"C:\My teams\a.toml", r'"C:\My teams\a.toml"'),
    ],
)
def test_a_printed_command_suits_every_shell(word, typed):
    assert command_line([word], windows=True) == command_line([word], windows=False) == typed
    assert shlex.split(typed) == [word]


@pytest.mark.parametrize(
    ("word", "on_windows"), [('6" gun', r'"6\" gun"'), ("teams\\", r'"teams\\"'), ("$5&up", '"$5&up"')]
)
def test_a_word_that_double_quotes_cannot_hold_is_quoted_for_this_system(word, on_windows):
    assert command_line([word], windows=True) == on_windows
    assert command_line([word], windows=False) == shlex.quote(word)
