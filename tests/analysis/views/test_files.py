"""`--csv`, `--xlsx` and `--report` replace an unchanged result, and nothing else."""

import csv
import io
import os
import shutil
import subprocess
import sys
from pathlib import Path

import openpyxl
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from typer.testing import CliRunner

import warbalance as wb
from warbalance.cli.commands import app
from warbalance.games.adapter import Description
from warbalance.simulation.exact_result import ExactResult
from warbalance.views.checksums import csv_with_checksum, is_result
from warbalance.views.files import FileSet, check_folder
from warbalance.views.spreadsheets import csv_bytes

ODDS = ["odds", "--hit", "3D+1", "--dodge", "2D", "--damage", "4D", "--armor", "3D"]
MATCH = ["match", "harbor-watch", "briar-pact"]
WRITERS = {".csv": "to_csv", ".xlsx": "to_xlsx", ".html": "report"}
FLAGS = {".csv": "--csv", ".xlsx": "--xlsx", ".html": "--report"}
ROWS = [{"team": name, "score": 0.25 * n, "wins": n, "note": None} for n, name in enumerate(["Reds", 'a "b", c', "Ω"])]


def write(path, rows=ROWS):
    getattr(ExactResult("Scores", Description({"rows": rows}, rows, [])), WRITERS[path.suffix])(path)
    return path


def run(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)


@pytest.fixture
def no_battles(monkeypatch):
    monkeypatch.setattr("warbalance.questions.match.match", lambda *_, **__: pytest.fail("the run began"))


def assert_kept(path):
    before = path.read_bytes()
    refusal = run(*MATCH, FLAGS[path.suffix], path)
    assert refusal.exit_code == 2 and "would overwrite" in refusal.stderr
    with pytest.raises(FileExistsError, match=path.name):
        write(path)
    assert path.read_bytes() == before


@pytest.mark.parametrize("name", ["heroes.csv", "heroes.xlsx"])
def test_a_starter_is_the_users_own(name, tmp_path, no_battles):
    wb.new("sheet", tmp_path / name)
    assert_kept(tmp_path / name)


@pytest.mark.parametrize("suffix", WRITERS)
@pytest.mark.parametrize(
    "content", [b"x", b"\xef\xbb\xbfx\r\n", b'\xef\xbb\xbf"a","b"\r\n', b"<!doctype html>\n<p>Mine", b"PK\x03\x04\xff"]
)
def test_any_other_file_is_kept_even_behind_a_link(suffix, content, tmp_path, no_battles):
    (mine := tmp_path / f"mine{suffix}").write_bytes(content)
    (link := tmp_path / f"link{suffix}").symlink_to(mine)
    assert_kept(mine)
    assert_kept(link)


@pytest.mark.parametrize("suffix", WRITERS)
def test_an_earlier_result_is_replaced_wherever_it_has_gone(suffix, tmp_path):
    (tmp_path / f"first{suffix}").touch()
    moved = Path(shutil.copy(write(tmp_path / f"first{suffix}"), tmp_path / f"moved{suffix}"))
    (link := tmp_path / f"link{suffix}").symlink_to(moved)
    before = moved.read_bytes()
    assert run(*ODDS, FLAGS[suffix], link).exit_code == 0
    assert moved.read_bytes() != before and link.is_symlink()
    write(write(moved, []))
    assert len(list(tmp_path.iterdir())) == 3


@pytest.mark.parametrize("suffix", [".csv", ".html"])
@pytest.mark.parametrize("ending", [b"\n", b"\r\n"])
def test_other_line_endings_are_no_change(suffix, ending, tmp_path):
    original = (path := write(tmp_path / f"out{suffix}")).read_bytes()
    path.write_bytes(original.replace(b"\r\n", b"\n").replace(b"\n", ending))
    assert write(path).read_bytes() == original


def saved_again(content):
    csv.writer(text := io.StringIO()).writerows(csv.reader(io.StringIO(content.decode("utf-8-sig"))))
    return text.getvalue().encode("utf-8-sig")


@pytest.mark.parametrize(
    ("suffix", "change"),
    [
        (".csv", lambda content: content.replace(b"\r\n", b",mine\r\n")),
        (".csv", lambda content: content + b"Greens,0.5,2,\r\n"),
        (".csv", lambda content: content.replace(b"0.25", b"0.26")),
        (".csv", saved_again),
        (".html", lambda content: content.replace(b"</h1>", b"</h1><p>Ask the club.</p>")),
        (".html", lambda content: content + b"<p>Ask the club.</p>"),
    ],
)
def test_a_changed_result_is_kept(suffix, change, tmp_path, no_battles):
    path = write(tmp_path / f"out{suffix}")
    path.write_bytes(change(path.read_bytes()))
    assert_kept(path)


@pytest.mark.parametrize(
    "change",
    [
        lambda book: book.create_sheet("Notes"),
        lambda book: book["table"].cell(1, 9, "Notes"),
        lambda book: book["table"].cell(2, 3, 7),
    ],
)
def test_a_workbook_that_was_added_to_is_kept(change, tmp_path, no_battles):
    book = openpyxl.load_workbook(path := write(tmp_path / "out.xlsx"))
    change(book)
    book.save(path)
    assert_kept(path)


def test_a_replay_follows_the_same_rule(tmp_path):
    replay = wb.replay("harbor-watch:Petrel", "harbor-watch:Trawl", tactic="simple")
    for _ in range(2):
        replay.report(path := tmp_path / "replay.html")
    assert 'id="player"' in path.read_text("utf-8")
    path.write_text("mine")
    with pytest.raises(FileExistsError):
        replay.report(path)


def test_a_csv_result_is_a_plain_table():
    pd.DataFrame(ROWS).to_csv(plain := io.StringIO(), index=False)
    pd.testing.assert_frame_equal(pd.read_csv(io.BytesIO(csv_bytes(ROWS))), pd.read_csv(io.StringIO(plain.getvalue())))


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.lists(st.lists(st.text('a1 ,"\nΩ', max_size=4), min_size=2, max_size=2), max_size=20))
def test_any_table_keeps_its_cells_and_is_known_again(rows):
    content = csv_with_checksum(rows := [["name", "value"], *rows])
    assert list(csv.reader(io.StringIO(content.decode("utf-8-sig"), newline=""))) == rows
    assert is_result(io.BytesIO(content))


@pytest.mark.skipif(os.name == "nt", reason="Windows has no /dev/stdout")
def test_standard_output_is_written_to_even_if_it_is_a_file(tmp_path):
    command = [sys.executable, "-m", "warbalance", *ODDS, "--csv", "/dev/stdout"]
    (log := tmp_path / "log.txt").write_bytes(b"earlier\n")
    with log.open("ab") as file:
        subprocess.run(command, stdout=file, check=True)
    assert log.read_bytes() == b"earlier\n" + subprocess.run(command, capture_output=True, check=True).stdout
    assert b"\xef\xbb\xbf" in log.read_bytes() and b"It hits" in log.read_bytes()


def test_a_result_that_excel_has_open_is_refused_before_the_run(tmp_path, monkeypatch, no_battles):
    locked, usual = write(tmp_path / "out.xlsx"), Path.open

    def as_on_windows(path, mode="r", *others, **keys):
        if path == locked and mode != "rb":
            raise PermissionError(13, "Permission denied")
        return usual(path, mode, *others, **keys)

    monkeypatch.setattr(Path, "open", as_on_windows)
    refusal = run(*MATCH, "--xlsx", locked)
    assert refusal.exit_code == 2 and "open in another program" in refusal.stderr


def test_a_folder_that_refuses_files_is_tried_once(tmp_path, monkeypatch):
    tries = []

    def refuse(path, *_):
        tries.append(Path(path).parent)
        raise PermissionError(13, "Permission denied")

    with monkeypatch.context() as patch, pytest.raises(PermissionError):
        patch.setattr(os, "open", refuse)
        check_folder(tmp_path / "new" / "deeper")
    assert tries == [tmp_path]


def test_a_set_leaves_nothing_if_one_of_its_names_is_taken_meanwhile(tmp_path):
    with pytest.raises(FileExistsError), FileSet() as files:
        for name in ("new/deeper/a.toml", "b.toml", "c.toml"):
            files.add(tmp_path / name, b"ours")
        (tmp_path / "c.toml").write_text("mine")
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("c.toml", "mine")]
