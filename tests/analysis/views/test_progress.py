"""Progress reaches a terminal, a notebook or a log, and no faster than each should hear of it."""

import sys
from types import SimpleNamespace

import pytest

from warbalance.views import progress as module
from warbalance.views.progress import progress


@pytest.fixture
def clock(monkeypatch):
    clock = SimpleNamespace(now=0.0)
    monkeypatch.setattr(module, "time", SimpleNamespace(monotonic=lambda: clock.now))
    return clock


def play(clock, **options):
    """Take 20 steps of 2 seconds each."""
    with progress("Playing <all>", 20, **options) as advance:
        for _ in range(20):
            clock.now += 2
            advance(1)


def test_a_log_hears_only_of_the_overall_run_and_only_now_and_then(clock, capsys):
    play(clock)
    assert not capsys.readouterr().err
    play(clock, overall=True)
    start, *lines = capsys.readouterr().err.splitlines()
    assert (start, lines[0], len(lines)) == ("Playing <all>", "Playing <all>: 25%, about 0:00:30 left", 4)


def test_an_overall_run_hides_those_inside_it_until_it_ends(clock, capsys):
    with progress("Outer", 1, overall=True):
        play(clock, overall=True)
    assert capsys.readouterr().err == "Outer\n"
    play(clock, overall=True)
    assert capsys.readouterr().err


def test_a_terminal_gets_a_bar(clock, capsys, monkeypatch):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    monkeypatch.setenv("TERM", "xterm")
    play(clock)
    assert "Playing <all>: 100%" in capsys.readouterr().err


def test_a_notebook_gets_plain_html_that_is_cleared_at_the_end(clock, monkeypatch):
    shown = []

    def display(data, **_):
        shown.append(data["text/html"])
        return SimpleNamespace(update=display)

    shell = SimpleNamespace(kernel=None)
    ipython = SimpleNamespace(get_ipython=lambda: shell, display=SimpleNamespace(display=display))
    monkeypatch.setitem(sys.modules, "IPython", ipython)
    play(clock)
    assert shown[1] == '<progress value="0.050"></progress> Playing &lt;all&gt;: 5%'
    assert (len(shown), shown[-1]) == (22, "")
