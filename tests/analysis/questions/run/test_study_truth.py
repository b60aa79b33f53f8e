"""A study plays what its file means, reuses nothing stale, and says only what is true."""

import errno
import re
import shutil
from pathlib import Path

import pytest

import simcore
import warbalance as wb
from warbalance.inputs import files
from warbalance.questions.run import jobs
from warbalance.views.html import templates
from warbalance.workers import code_hashes

FIGURE = '[[figures]]\nname = "Ox {}"\ndexterity = "3D"\nstrength = "{}"\narmor = "3D"\nwillpower = "3D"\nhealth = 3\n'
QUICK = 'tactic = "simple"\nbattles = 50\n'
IDLE = 'game = "warmarvel"\n[[rules]]\ndo = "pass"\n'


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setitem(templates().filters, "svg", lambda *chart: "")  # drawing takes far longer than these battles
    Path("set").mkdir()
    for name in "abcdef":
        team(name, "4D")


def team(name, strength):
    Path(f"set/{name}.toml").write_text(f'name = "{name}"\n' + FIGURE.format(name, strength))


def run(text=QUICK, teams="ab"):
    Path("set/study.toml").write_text(f"rosters = {[f'{name}.toml' for name in teams]}\n{text}")
    return wb.run("set/study.toml", out="out", workers=1)


def wins(result):
    return list(result.table["wins"])


def linked_reports():
    """By heading. Each report in the folder is linked from the index, and each link leads to one."""
    links = set(re.findall('href="(reports/.*?)"', Path("out/index.html").read_text("utf-8")))
    assert links == {f"reports/{path.name}" for path in Path("out/reports").iterdir()}
    pages = [Path("out", link).read_text("utf-8") for link in links]
    return {re.search("<h1>(.*)</h1>", page)[1]: page for page in pages}


@pytest.mark.parametrize("changed", ["simcore/loop.py", "warbalance/stats/intervals.py"])
def test_other_code_plays_it_again(changed, tmp_path, monkeypatch):
    for package in (simcore, wb):
        shutil.copytree(package.__path__[0], package.__name__, ignore=shutil.ignore_patterns("__pycache__"))
    assert run().played == 1
    monkeypatch.setattr(simcore, "__file__", str(tmp_path / "simcore/__init__.py"))
    monkeypatch.setattr(code_hashes, "__file__", str(tmp_path / "warbalance/inputs/installed.py"))
    source = Path(changed).read_bytes().replace(b"\r\n", b"\n")
    Path(changed).write_bytes(source.replace(b"\n", b"\r\n"))
    assert run().played == 0  # the same code, kept elsewhere and with other line endings
    Path(changed).write_bytes(source + b"\n")
    assert run().played == 1
    monkeypatch.setattr(code_hashes, "first_code_hash", code_hashes._on_disk)  # as after a restart
    assert (run().played, run().played) == (1, 0)
    assert len(linked_reports()) == 1


@pytest.mark.parametrize(
    ("option", "name", "addition"),
    [("tactic", "rush", '[[rules]]\ndo = "pass"'), ("scenario", "checkmate", "# changed")],
)
def test_a_changed_bundled_file_plays_it_again(option, name, addition, tmp_path, monkeypatch):
    shutil.copytree(files.files("warbalance.rosters"), "bundled")
    monkeypatch.setattr(files, "files", lambda package: tmp_path / "bundled")
    Path("set/study.toml").write_text(f'rosters = ["harbor-watch", "briar-pact"]\n{option} = "{name}"')

    def key():
        return next(jobs.StudyPlan(Path("set/study.toml"), 1).jobs()).key

    before, (path,) = key(), Path("bundled").rglob(f"warmarvel/{name}.toml")
    assert key() == before
    path.write_text(f"{path.read_text('utf-8')}\n{addition}", "utf-8")
    assert key() != before


def test_a_study_that_grows_keeps_its_reports_and_keeps_them_true(monkeypatch):
    sweep = "[sweep]\nmax_rounds = "
    run(f"{QUICK}{sweep}[30]", "abc")
    before = linked_reports()
    assert len(before) == 3
    grown = f"{QUICK}{sweep}[20, 30]", "abcdef"
    assert run(*grown).played == 27
    assert linked_reports() == before
    team("c", "9D")
    run(*grown)
    after = linked_reports()
    assert {heading: after[heading] == page for heading, page in before.items()} == {
        f"{pair} (max_rounds=30)": "c" not in pair for pair in ("a v b", "a v c", "b v c")
    }
    monkeypatch.setattr(jobs, "code_hash", lambda: "another")
    shutil.rmtree("out/.warbalance/format-1")  # nothing is left to say what each report was about
    assert run(grown[0], "bacdef").played == 30
    assert sorted(heading[:5] for heading in linked_reports()) == ["a v c", "b v a", "b v c"]


def test_a_bundled_tactic_comes_before_a_file():
    expected = wins(wb.match("set/a.toml", "set/b.toml", tactic="rush", battles=50))
    for beside in ("set", "."):
        Path(beside, "rush.toml").write_text(IDLE)
    assert wins(run('battles = 50\ntactic = "rush"')) == expected != [0, 0]
    assert wins(run('battles = 50\ntactic = "./rush.toml"')) == [0, 0]


def test_a_file_in_the_callers_folder_is_never_picked_up():
    Path("idle.toml").write_text(IDLE)
    for name in ("short", "city-blocks", "none"):
        Path(f"{name}.toml").write_text('name = "The caller\'s"\nmax_rounds = 1')
    for option, message in {'tactic = "idle"': "unknown tactic 'idle'", 'scenario = "short"': "neither a file"}.items():
        with pytest.raises(wb.InputError, match=message):
            run(option)
    Path("set/none.toml").write_text('name = "A file"\nmax_rounds = 1')
    run(f'{QUICK}[sweep]\nscenario = ["city-blocks", "none"]')
    assert sorted(linked_reports()) == ["a v b", "a v b (scenario: City blocks)"]
    Path("set/city-blocks.toml").write_text('name = "Mine"\nmax_rounds = 1')
    run(f'{QUICK}scenario = "city-blocks"')
    assert list(linked_reports()) == ["a v b (scenario: Mine)"]


def test_each_matchup_is_counted_once_and_by_its_match():
    result = run(f'{QUICK}reports = false\nquestions = ["tournament", "match"]', "abcd")
    assert "Of 6 matchups" in str(result)
    assert "Of 6 matchups" in Path("out/index.html").read_text("utf-8")
    assert sum(result.to_dict()["verdicts"].values()) == 6
    matches = result.table.query("question == 'match' and name == first")
    assert [each.value for each in result.judged()] == list(matches["score"])
    result = run(f'{QUICK}reports = false\nquestions = ["match", "tournament"]\nagainst = ["c.toml"]')
    assert ["in the tournament" in each.matchup for each in result.judged()] == [False, False, True]


def test_an_edit_is_named_wherever_it_changed_the_game_and_nowhere_else():
    result = run(f'{QUICK}[sweep]\n"Ox a.strength" = ["2D", "6D"]\n"Ox b.health" = [5]', "abc")
    assert sorted(linked_reports()) == [
        "a v b (Ox a.strength=2D; Ox b.health=5)",
        "a v b (Ox a.strength=6D; Ox b.health=5)",
        "a v c (Ox a.strength=2D)",
        "a v c (Ox a.strength=6D)",
        "b v c (Ox b.health=5)",
    ]
    assert "Of 5 matchups" in str(result)
    assert "b v c (Ox b.health=5)" in [each.matchup for each in result.judged()]


def test_the_heading_names_what_the_study_changed():
    text = 'scenario = "city-blocks"\n[settings]\nmax_rounds = 9\nwounds = "every_roll"\n[sweep]\nmax_rounds = [5, 6]'
    heading = "Study (wounds=every_roll; tactic=simple; scenario=city-blocks; sweeping max_rounds)"
    assert run(f"{QUICK}reports = false\n{text}").document().heading == heading
    assert f"<h1>{heading}</h1>" in Path("out/index.html").read_text("utf-8")


def test_build_totals_are_named():
    text = f'rosters = ["fenwood-clans", "hollow-court"]\n{QUICK}reports = false\n[settings]\nmax_rounds = 1\n'
    Path("armies.toml").write_text(text)
    assert wb.run("armies.toml", out="out").document().changes[-1] == "build total 200, 2 actions a turn"
    Path("armies.toml").write_text(f"{text}[sweep]\nbuild = [200, 300]")
    both = "by matchup, build total 200, 2 actions a turn or build total 300, 3 actions a turn"
    assert wb.run("armies.toml", out="out").document().changes[-1] == both
    assert "<small>build=300; build total 300, 3 actions a turn" in Path("out/index.html").read_text("utf-8")


def test_what_was_not_read_or_played_is_named():
    Path("set/sheet.csv").write_text(
        "Team,Name,Dexterity,Strength,Armor,Willpower,Skills,Painter\n"
        "Reds,Ox,3D,4D,3D,3D,Mind Control: Unsimulated,me\nBlues,Yak,3D,4D,3D,3D,,you\n"
    )
    Path("set/study.toml").write_text(f'rosters = ["sheet.csv"]\n{QUICK}reports = false')
    result = wb.run("set/study.toml", out="out")
    assert list(result.to_dict()["own_columns"].values()) == [["Painter"]]
    for view in (str(result), Path("out/index.html").read_text("utf-8")):
        assert "Painter" in view
        assert "Mind Control (Ox of Reds)" in view


@pytest.mark.parametrize(
    ("values", "labels", "healths"),
    [
        ('["+1", "+2"]', ["+1", "+2"], [4, 5]),
        ("[+1, -1, 6]", ["+1", "-1", "6"], [4, 2, 6]),
        ("[-1, 0, 1]", ["-1", "+0", "+1"], [2, 3, 4]),
    ],
)
def test_plus_one_adds_and_keeps_its_sign(values, labels, healths):
    run(f'{QUICK}reports = false\n[sweep]\n"Ox a.health" = {values}')
    table = wb.load_results("out").query("name == 'a'")
    assert list(table["Ox a.health"]) == labels
    edits = [{"Ox a.health": health} for health in healths]
    matches = [wb.match("set/a.toml", "set/b.toml", tactic="simple", battles=50, edit=edit) for edit in edits]
    assert list(table["wins"]) == [wins(match)[0] for match in matches]


def test_results_that_are_open_in_another_program_are_named_and_nothing_is_lost(monkeypatch):
    def refuse(source, target, replace=Path.replace):
        if target.name == "results.csv":  # as Windows does while Excel has it
            raise PermissionError(errno.EACCES, "Access is denied")
        return replace(source, target)

    run(f"{QUICK}reports = false")
    before = Path("out/results.csv").read_bytes()
    with monkeypatch.context() as windows:
        windows.setattr(Path, "replace", refuse)
        with pytest.raises(wb.InputError, match=r"results\.csv is read-only, or open in another program"):
            run(f"{QUICK}reports = false\nseed = 2")
    assert Path("out/results.csv").read_bytes() == before
    assert run(f"{QUICK}reports = false\nseed = 2").played == 0
    assert sorted(path.name for path in Path("out").iterdir()) == [".warbalance", "index.html", "results.csv"]
