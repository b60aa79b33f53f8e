"""A study gives the answers of its questions, and survives whatever stops it."""

import errno
import random
import subprocess
import sys
import time
from pathlib import Path

import pytest
from typer.testing import CliRunner

import warbalance
from warbalance import InputError
from warbalance.cli.commands import app
from warbalance.games import OWN_GAMES, adapter_for
from warbalance.questions.run import folder as study_folder
from warbalance.questions.run import jobs
from warbalance.workers import runner

QUICK = 'tactic = "simple"\nbattles = 200\nreports = false\n'
FIGURE = '[[figures]]\nname = "{}"\ndexterity = "3D"\nstrength = "{}"\narmor = "3D"\nwillpower = "3D"\n'


@pytest.fixture(autouse=True)
def teams(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("teams").mkdir()
    for name, strength in {"a": "4D", "b": "4D", "c": "7D"}.items():
        team(name, strength)


def team(name, strength, called=None):
    Path(f"teams/{name}.toml").write_text(f'name = "{called or name}"\n' + FIGURE.format(f"Ox {name}", strength))


def study(text=QUICK, rosters='["teams/*.toml"]'):
    Path("study.toml").write_text(f"rosters = {rosters}\n{text}")
    return "study.toml"


def outputs(folder):
    paths = (path for path in Path(folder).rglob("*") if path.is_file() and "written" not in path.parts)
    return {path.relative_to(folder): path.read_bytes() for path in paths}


def cli(*arguments):
    return CliRunner().invoke(app, list(arguments))


def test_each_row_is_what_match_gives():
    sweeps = '[sweep]\nboard = ["6x6", "9x9"]\ntactic = [["simple", "tactician"]]\n"Ox a".strength = ["2D", "5D"]'
    result = warbalance.run(study(QUICK + sweeps), out="out")
    assert result.played == 2 * (2 * 2 + 1)  # the pair without Ox a is played once for both of its strengths
    table = warbalance.load_results("out")
    assert len(table) == 3 * 4 * 2
    for (first, second, board, strength), rows in table.groupby(["first", "second", "board", "Ox a.strength"]):
        edit = {"Ox a.strength": strength} if first == "a" else None
        options = {"battles": 200, "tactic": ["simple", "tactician"], "settings": {"board": board}, "edit": edit}
        expected = warbalance.match(f"teams/{first}.toml", f"teams/{second}.toml", **options).table
        assert rows[expected.columns].to_dict("records") == expected.to_dict("records")


def test_reports_change_no_figure_and_go_when_they_are_stale():
    pair = '["teams/a.toml", "teams/c.toml"]'
    warbalance.run(study(QUICK, pair), out="brief")
    warbalance.run(study(QUICK.replace("reports = false", ""), pair), out="full")
    assert Path("full/results.csv").read_bytes() == Path("brief/results.csv").read_bytes()
    (report,) = Path("full/reports").iterdir()
    assert f'href="reports/{report.name}"' in Path("full/index.html").read_text("utf-8")
    assert warbalance.run(study(QUICK, pair), out="full").played == 0
    assert not report.exists()


def test_only_what_a_change_touches_is_played_again(monkeypatch):
    def played():
        return warbalance.run("study.toml", out="out").played

    Path("shelf.toml").write_text(FIGURE.format("Used", "3D") + FIGURE.format("Unused", "3D"))
    Path("teams/c.toml").write_text('name = "c"\ncatalog = "../shelf.toml"\nfigures = ["Used"]')
    study()
    assert played() == 3
    Path("teams/a.toml").write_text("# a comment\n" + Path("teams/a.toml").read_text())
    Path("shelf.toml").write_text(FIGURE.format("Used", "3D") + FIGURE.format("Unused", "9D"))
    assert played() == 0
    Path("shelf.toml").write_text(FIGURE.format("Used", "4D"))
    assert played() == 2
    team("d", "5D")
    assert played() == 3
    next(Path("out/.warbalance").glob("format-*")).joinpath(
        f"{next(jobs.StudyPlan(Path('study.toml'), 1).jobs()).key}.json"
    ).write_text("")
    assert played() == 1
    monkeypatch.setattr(jobs, "VERSION", "99")
    assert played() == 6


def test_a_file_that_a_sweep_names_is_an_input():
    def plan(content):
        Path("bold.toml").write_text(content)
        return jobs.StudyPlan(Path(study('[sweep]\ntactic = ["simple", "bold"]')), 1)

    before, after = plan("one"), plan("two")
    assert [a.key == b.key for a, b in zip(before.jobs(), after.jobs(), strict=True)] == [True] * 3 + [False] * 3
    assert list(after.jobs())[-1].case.options["tactic"] == Path("bold.toml").absolute()
    with pytest.raises(InputError, match="changed during the study"):
        before.check_files()


@pytest.mark.parametrize(
    ("text", "rosters", "expected"),
    [
        (QUICK, '["teams/*.toml", "study.toml"]', "unknown key 'rosters'"),
        (QUICK, '["teems/*.toml"]', "matches no roster"),
        (QUICK, '["teams/a.toml"]', "at least two"),
        (QUICK, '["teams/a.toml", "fenwood-clans"]', "different games"),
        ("batles = 5", '"teams"', "Did you mean 'battles'"),
        ('questions = ["mach"]', '"teams"', "Did you mean 'match'"),
        ('[sweep]\nboard = ["6x6", "big"]', '"teams"', "is not a board"),
        ('[sweep]\n"Ox z.health" = [1]', '"teams"', "no team has the figure"),
        ("[sweep]\nmax_rounds = 5", '"teams"', "needs a list"),
        ("[settings]\nmax_rounds = 5\nbattles = 5", '"teams"', "unknown setting 'battles'"),
        (f"[sweep]\na = {[*range(99)]}\nb = {[*range(99)]}", '"teams"', "the limit is 1,000"),
    ],
)
def test_faults_come_before_any_battle(text, rosters, expected):
    with pytest.raises(InputError, match=expected):
        warbalance.run(study(text, rosters), out="out")
    assert not Path("out").exists()


def test_killed_at_random_it_repeats_nothing_and_ends_the_same():
    study(QUICK + f"[sweep]\nmax_rounds = {[*range(20, 50)]}")
    warbalance.run("study.toml", out="whole", workers=1)
    chance, saved = random.Random(1), {}
    for _ in range(3):
        process = subprocess.Popen(
            [sys.executable, "-m", "warbalance", "run", "study.toml", "--out", "out", "--workers", "1"]
        )
        enough = len(saved) + chance.randint(1, 8)
        while process.poll() is None and len(list(Path("out").glob("*/*/*.json"))) < enough:
            time.sleep(0.002)
        process.kill()
        process.wait()
        saved = {path: path.stat().st_ino for path in Path("out").glob("*/*/*.json")} | saved
    result = warbalance.run("study.toml", out="out")
    assert 0 < result.reused == len(saved) < 90
    assert all(path.stat().st_ino == inode for path, inode in saved.items())
    assert outputs("out") == outputs("whole")


@pytest.mark.parametrize("room", [2, 3, 4])
def test_a_full_disk_loses_nothing(room, monkeypatch):
    warbalance.run(study(), out="out")
    before, write, writes = outputs("out"), study_folder.write_atomically, iter(range(99))

    def failing(content):
        yield b"half"
        raise OSError(errno.ENOSPC, "No space left on device")

    study(QUICK + "seed = 2")
    with monkeypatch.context() as full:
        full.setattr(
            study_folder,
            "write_atomically",
            lambda path, content, **how: write(path, content if next(writes) < room else failing(content), **how),
        )
        with pytest.raises(InputError, match=r"No space left.*is kept"):
            warbalance.run("study.toml", out="out")
    assert Path("out/index.html").read_bytes() == before[Path("index.html")]
    assert len(warbalance.load_results("out")) == 6
    assert warbalance.run("study.toml", out="out").reused == min(room, 3)


def test_a_second_run_is_turned_away():
    with study_folder.StudyFolder(Path("out")).locked():
        second = subprocess.run(
            [sys.executable, "-m", "warbalance", "run", study(), "--out", "out"], capture_output=True
        )
    assert (second.returncode, b"another run is using this folder" in second.stderr) == (2, True)
    assert warbalance.run("study.toml", out="out").played == 3


def test_a_users_own_files_are_never_lost():
    Path("index.html").write_text("my site")
    with pytest.raises(InputError, match=r"its own index\.html"):
        warbalance.run(study(), out=".")
    Path("reports").mkdir()
    mine = Path("index.html").rename("reports/mine-0123456789ab.html")
    warbalance.run("study.toml", out=".")
    clean = Path("results.csv").read_bytes()
    Path("results.csv").write_bytes(clean + b"my notes")
    assert "results-yours-1.csv" in str(warbalance.run("study.toml", out="."))
    assert Path("results-yours-1.csv").read_bytes() == clean + b"my notes"
    assert (Path("results.csv").read_bytes(), mine.read_text()) == (clean, "my site")


def test_names_stay_text_and_the_format_is_checked():
    for name, called in {"a": "NA", "b": "=1+1", "c": "<b>007</b>"}.items():
        team(name, "4D", called)
    warbalance.run(study(), out="out")
    assert set(warbalance.load_results("out")["name"]) == {"NA", "=1+1", "<b>007</b>"}
    assert ",=1+1" not in Path("out/results.csv").read_text("utf-8")
    assert "<b>007" not in Path("out/index.html").read_text("utf-8")
    Path("later.csv").write_text("name,format\nOx,99\n")
    with pytest.raises(InputError, match="format 1"):
        warbalance.load_results("later.csv")


def test_the_gate_names_what_fails():
    quick = ["--battles", "3000", "--tactic", "simple", "--require", "fair"]
    assert cli("match", "teams/a.toml", "teams/b.toml", *quick).exit_code == 0
    study(QUICK.replace("200", "3000"))
    for result in cli("tournament", "teams", *quick), cli("run", "study.toml", "--out", "out", "--require", "fair"):
        failing = [set(line.split(": ")[1].split(" v ")) for line in result.stderr.splitlines() if "not fair" in line]
        assert (result.exit_code, sorted(failing, key=sorted)) == (1, [{"a", "c"}, {"b", "c"}])
    assert cli("match", "teams/a.toml", "teams/c.toml", *quick).exit_code == 1
    assert cli("match", "teams/a.toml", "teams/b.toml", "--require", "fun").exit_code == 2
    assert cli("run", study('questions = "leaders"'), "--out", "out", "--require", "fair").exit_code == 2


def test_no_output_replaces_a_sheet_that_was_read():
    warbalance.new("sheet", "teams/more.csv")
    before = Path("teams/more.csv").read_bytes()
    assert cli("check", "teams", "--csv", "teams/more.csv").exit_code == 2
    assert Path("teams/more.csv").read_bytes() == before


@pytest.mark.parametrize(("kind", "game"), [(kind, game) for game in OWN_GAMES for kind in adapter_for(game).starters])
def test_each_starter_runs_as_it_is(kind, game):
    written = warbalance.new(kind, game=game).to_dict()
    with pytest.raises(InputError, match="there already"):
        warbalance.new(kind, game=game)
    if kind == "study":  # with its commented sweeps too, checked but not played
        path = Path(written["file"])
        start, sweeps = path.read_text().split("[sweep]")
        path.write_text(start + "[sweep]" + sweeps.replace("\n# ", "\n"))
        assert all(job.effort() > 0 for job in jobs.StudyPlan(path, 1).jobs())
    else:
        command = written["command"].split()[1:]
        assert (
            cli(*command, "--battles", "5", *([] if "--tactic" in command else ["--tactic", "simple"])).exit_code == 0
        )


@pytest.mark.parametrize("suffix", [".tsv", ".xlsx"])
def test_a_starter_sheet_in_each_format(suffix):
    files = [warbalance.new("sheet", f"teams{each}").to_dict()["file"] for each in (".csv", suffix)]
    assert warbalance.check(files[0]).rows() == warbalance.check(files[1]).rows()


def test_no_task_holds_many_more_battles_than_the_cap(monkeypatch):
    monkeypatch.setattr(runner, "MOST_BATTLES", 100)
    run = next(jobs.StudyPlan(Path(study()), 1).jobs()).prepared()
    assert [len(piece.numbers) for piece in run.runner.batches([run.matchup], 300)] == [100] * 3
