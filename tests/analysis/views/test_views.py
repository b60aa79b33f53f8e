import csv
import json
import os
import shlex

import pytest
from matplotlib import pyplot
from matplotlib.text import Text

import warbalance as wb
from tests.analysis.questions.teams import QUICK, team
from tests.analysis.views.names import MARKUP
from warbalance.views import terminal
from warbalance.views.document import Document, Section, Table
from warbalance.views.files import write_atomically


def test_names_stay_text_in_a_terminal(result, capsys):
    result.show()
    printed = capsys.readouterr().out
    assert all(name in printed for name in MARKUP)
    assert printed == str(result)


def test_a_terminal_is_sent_no_control_codes():
    sly = "a\x1b[2Jb\x9b"
    text = terminal.as_text(Document(sly, [Section(sly, sly, [Table([sly], [[sly]], sly)])], sly))
    assert text.count("a [2Jb") == 7


def test_a_table_wider_than_the_terminal_loses_no_cell():
    cells = [f"{n}.5% ({n}.0 to {n}.9)" for n in range(10, 40)]
    text = terminal.as_text(Document("", [Section("", "", [Table(["Team", *"x" * 30], [["Reds", *cells]])])]))
    assert all(cell in text for cell in cells)
    assert max(map(len, text.splitlines())) <= terminal.TEXT_WIDTH


@pytest.mark.filterwarnings("ignore:Glyph")
def test_names_stay_text_in_a_plot_on_the_users_own_axes(teams):
    figure, axes = pyplot.subplots(3)
    for question, ax in zip((wb.match, wb.leaders, wb.tournament), axes, strict=True):
        assert question(*teams, battles=5, **QUICK).plot(ax) is ax
    figure.canvas.draw()  # fails on a name that is read as a formula
    for ax in axes:
        assert set(MARKUP) <= {text.get_text() for text in ax.findobj(Text)}
    pyplot.close(figure)


def test_names_stay_text_in_a_spreadsheet_and_numbers_stay_numbers(result, tmp_path):
    result.to_csv(tmp_path / "new folder" / "out.csv")
    content = (tmp_path / "new folder" / "out.csv").read_bytes()
    assert content.startswith(b"\xef\xbb\xbf")
    rows = list(csv.DictReader(content.decode("utf-8-sig").splitlines()))
    cells = {cell for row in rows for cell in row.values()}
    assert {"'=1+1", "<img src=x>"} <= cells
    assert [float(row["low"]) for row in rows] == result.table.low.tolist()


def test_names_stay_text_in_a_notebook(result):
    html = result._repr_html_()
    assert "<img src=x>" not in html
    assert "&lt;img src=x&gt;" in html


def test_json_records_what_it_takes_to_repeat_the_run(result):
    found = json.loads(result.to_json())
    assert (found["version"], found["seed"], found["tactics"][0]) == (wb.__version__, 1, "simple")
    assert found["settings"]["board"] == "12x12"
    assert found["rosters_hash"]


def test_a_report_gives_the_command_that_made_it():
    options = {"battles": 30, "seed": 4, "band": 8, "settings": {"ties": "defender"}}
    command = wb.match("harbor-watch", "briar-pact", **options, **QUICK).document().command
    flags = "--tactic simple --set ties=defender --battles 30 --band 8.0 --seed 4"
    assert shlex.split(command) == f"warbalance match harbor-watch briar-pact {flags}".split()


@pytest.mark.parametrize("question", [wb.match, wb.leaders, wb.tournament])
def test_one_battle_that_nobody_wins_still_makes_the_same_report_every_time(question, tmp_path):
    found = question(team("A", movement=0), team("B", movement=0), battles=1, settings={"max_rounds": 1}, **QUICK)
    for name in "ab":
        found.report(tmp_path / name)
    assert (tmp_path / "a").read_bytes() == (tmp_path / "b").read_bytes()
    assert "nan" not in (found.to_json() + str(found)).lower()


def test_a_failed_write_leaves_the_old_file_and_no_litter(tmp_path):
    def fill_the_disk():
        yield b"n"
        raise OSError("no space left")

    (tmp_path / "out").write_text("old")
    with pytest.raises(OSError, match="no space"):
        write_atomically(tmp_path / "out", fill_the_disk())
    assert (os.listdir(tmp_path), (tmp_path / "out").read_text()) == (["out"], "old")


def test_a_link_is_written_through(tmp_path):
    (tmp_path / "link").symlink_to(tmp_path / "real")
    write_atomically(tmp_path / "link", b"new")
    assert (tmp_path / "real").read_bytes() == b"new"


def test_a_report_on_teams_that_met_in_pairs_says_so_in_its_command():
    found = wb.leaders("harbor-watch", "briar-pact", across=True, battles=2, **QUICK)
    assert "--across" in shlex.split(found.document().command)
