"""What only a real process shows: imports, pipes, encodings, failures and signals."""

import errno
import os
import signal
import subprocess
import sys
import time
from contextlib import suppress

import psutil
import pytest
from typer.testing import CliRunner

from simcore.contract import RulesError
from warbalance.cli.commands import app
from warbalance.workers import runner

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
@pytest.mark.parametrize(("arguments", "code"), [(["--help"], 141), (["check", "harbor-wach"], 2)])
def test_with_nobody_listening_it_never_ends_as_unfair(arguments, code):
    reader, writer = os.pipe()
    os.close(reader)
    ended = subprocess.run([*COMMAND, *arguments], stdout=writer, stderr=writer)
    os.close(writer)
    assert ended.returncode == code


@pytest.mark.parametrize(
    ("error", "message"),
    [
        (RulesError("That cannot be played."), "error: That cannot be played.\n"),
        (MemoryError(), "memory ran out"),
        (KeyError("lost"), "KeyError: 'lost' (test_process.py, line"),
        (EOFError(), "EOFError"),
        (BrokenPipeError(errno.EPIPE, "Broken pipe"), "BrokenPipeError"),
    ],
)
def test_a_failure_is_one_line_and_an_exit_code_of_its_own(error, message, monkeypatch):
    def play(*arguments):
        raise error

    monkeypatch.setattr(runner, "play", play)
    ended = CliRunner().invoke(app, [*MATCH, "--battles", "10", "--require", "fair"])
    assert (ended.exit_code, ended.stdout, ended.stderr.count("\n")) == (3, "", 1)
    assert message in ended.stderr


def stopped(stop, seconds_of_work, folder):
    """Stop a long match once both workers have worked so long. Nothing of it may be left."""
    arguments = [*MATCH, "--battles", "100000000", "--workers", "2", "--json", "--csv", folder / "out.csv"]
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
            wait_until(lambda: sum(child.cpu_times().user > seconds_of_work for child in parent.children()) == 2)
            children = parent.children()
            stop(parent, max(children, key=lambda child: child.cpu_times().user))
            output = process.communicate(timeout=60)
            wait_until(lambda: not any(map(is_alive, children)))
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
    assert not list(folder.iterdir())
    return process.returncode, *output


@posix_only
@pytest.mark.parametrize("seconds_of_work", [0, 0.6], ids=["workers starting", "workers playing"])
def test_ctrl_c_stops_cleanly(seconds_of_work, tmp_path):
    def press(parent, worker):
        os.killpg(parent.pid, signal.SIGINT)  # as a terminal does: to the workers too

    assert stopped(press, seconds_of_work, tmp_path) == (130, b"", b"")


@posix_only
@pytest.mark.parametrize(("name", "seconds_of_work"), [("SIGKILL", 0), ("SIGTERM", 0.6)])
def test_no_worker_outlives_a_run_that_is_killed(name, seconds_of_work, tmp_path):
    sent = signal.Signals[name]
    assert stopped(lambda parent, worker: parent.send_signal(sent), seconds_of_work, tmp_path) == (-sent, b"", b"")


@posix_only
def test_a_killed_worker_is_no_verdict(tmp_path):
    code, printed, told = stopped(lambda parent, worker: worker.kill(), 0.6, tmp_path)
    assert (code, printed, told.count(b"\n")) == (3, b"", 1)
    assert b"a worker was killed by signal 9" in told


def is_alive(child):
    try:
        return child.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False
