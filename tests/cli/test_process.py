"""What only a real process shows: imports, pipes, encodings and Ctrl-C."""

import os
import signal
import subprocess
import sys
import time

import psutil
import pytest

COMMAND = [sys.executable, "-m", "warbalance"]
MATCH = ["match", "harbor-watch", "briar-pact", "--tactic", "simple"]
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals and pipes")


def run(*arguments, **environment):
    return subprocess.run([*COMMAND, *arguments], capture_output=True, env=os.environ | environment, check=True)


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


@pytest.mark.parametrize(
    ("arguments", "unwanted"),
    [(["--help"], {"numpy", "pydantic"}), ([*MATCH, "--battles", "100"], {"pandas", "matplotlib", "scipy", "jinja2"})],
)
def test_heavy_libraries_load_only_when_needed(arguments, unwanted):
    script = "import atexit, sys, warbalance.cli; atexit.register(lambda: print(*sys.modules)); warbalance.cli.main()"
    imported = set(
        subprocess.check_output([sys.executable, "-c", script, *arguments]).decode().splitlines()[-1].split()
    )
    assert "typer" in imported
    assert not imported & unwanted


def test_json_is_the_same_bytes_on_any_number_of_workers():
    one, two = (run(*MATCH, "--battles", "2000", "--json", "--workers", n, PYTHONHASHSEED=n) for n in "12")
    assert one.stdout == two.stdout
    assert one.stdout.startswith(b"{")


def test_bad_input_is_told_on_standard_error():
    ended = subprocess.run([*COMMAND, "check", "harbor-wach"], capture_output=True, text=True)
    assert (ended.returncode, ended.stdout, ended.stderr.count("\n")) == (2, "", 1)
    assert "Did you mean 'harbor-watch'?" in ended.stderr


def test_a_terminal_that_cannot_show_a_name_still_gets_the_answer(tmp_path):
    figure = 'name = "杰"\ndex = "3D"\nstr = "3D"\nac = "3D"\nwill = "3D"'
    (tmp_path / "team.toml").write_text(f'name = "Team"\n[[figures]]\n{figure}', "utf-8")
    assert b"1 figure" in run("check", tmp_path, PYTHONIOENCODING="ascii").stdout


@posix_only
@pytest.mark.parametrize("flags", [[], ["--json"]])
def test_a_closed_pipe_ends_it_quietly(flags):
    reader, writer = os.pipe()
    os.close(reader)
    ended = subprocess.run([*COMMAND, "check", "warmarvel", *flags], stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (ended.returncode, ended.stderr) == (141, b"")


@posix_only
@pytest.mark.parametrize("seconds_of_work", [0.05, 1.0], ids=["workers starting", "workers playing"])
def test_ctrl_c_stops_cleanly(seconds_of_work, tmp_path):
    arguments = [*MATCH, "--battles", "100000000", "--workers", "2", "--json", "--csv", tmp_path / "out.csv"]
    with subprocess.Popen(
        [*COMMAND, *arguments],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        start_new_session=True,
        # A test runner started in the background passes on its own deafness to Ctrl-C.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        try:
            parent = psutil.Process(process.pid)
            wait_until(lambda: sum(is_working(child, seconds_of_work) for child in parent.children()) == 2)
            children = parent.children()
            os.killpg(process.pid, signal.SIGINT)  # as a terminal does: to the workers too
            output = process.communicate(timeout=60)
        finally:
            if process.poll() is None:
                os.killpg(process.pid, signal.SIGKILL)
    assert (process.returncode, *output) == (130, b"", b"")
    wait_until(lambda: not any(map(is_alive, children)))
    assert not list(tmp_path.iterdir())


def is_working(child, seconds):
    return "LokyProcess" in " ".join(child.cmdline()) and child.cpu_times().user > seconds


def is_alive(child):
    try:
        return child.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False
