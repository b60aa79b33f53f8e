"""Every command, mostly at its defaults, from the shell and from Python, each in a fresh process with all cores."""

import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psutil
import tomlkit

from tests.benchmarks.engine import UNTUNED, yardstick_rate
from tests.simcore.wargames.random_armies import random_roster
from tests.simcore.warmarvel.random_teams import team
from warbalance.loading.teams import load_roster

FROM_PYTHON = """
import json, sys, warbalance
question, rosters, options = json.loads(sys.argv[1])
getattr(warbalance, question)(*rosters, **options).to_dict()
"""
FIVES, ARMIES = ["five/0.toml", "five/1.toml"], ["army/0.toml", "army/1.toml"]
CASES = {
    "check, 5 v 5": ("check", FIVES, {}),
    "odds, 5 v 5": ("odds", FIVES, {}),
    "replay, 5 v 5": ("replay", FIVES, {}),
    "match, 1 v 1": ("match", ["one/0.toml", "one/1.toml"], {}),
    **{f"match, 5 v 5, pair {n}": ("match", [f"five/{2 * n}.toml", f"five/{2 * n + 1}.toml"], {}) for n in range(8)},
    "match, 5 v 5, two million under simple": ("match", FIVES, {"battles": 2_000_000, "tactic": "simple"}),
    "match, 5 v 5, ten million under simple": ("match", FIVES, {"battles": 10_000_000, "tactic": "simple"}),
    "match, 50 v 50": ("match", ["fifty/0.toml", "fifty/1.toml"], {}),
    "match, eight teams": ("match", [f"five/{n}.toml" for n in range(8)], {}),
    "leaders, 5 v 5": ("leaders", FIVES, {}),
    "tournament, 20 teams": ("tournament", ["five"], {}),
    "tournament, 100 teams, 100 battles a pair": ("tournament", ["hundred"], {"battles": 100}),
    "robustness, 5 v 5": ("robustness", FIVES, {}),
    "sensitivity, 5 v 5": ("sensitivity", FIVES, {}),
    "compare, 5 v 5": ("compare", FIVES, {"vary": "ties=attacker,defender"}),
    "balance, 5 v 5": ("balance", FIVES, {}),
    "draft, two fives from 20": ("draft", ["twenty/0.toml"], {"size": 5}),
    "costs, 30 figures": ("costs", ["thirty/0.toml"], {}),
    "costs, one of 30 figures": ("costs", ["thirty/0.toml"], {"figure": f"Figure {UNTUNED}.3"}),
    "run, a study of 6 pairs": ("run", ["study.toml"], {"out": "results"}),
    "War Games check": ("check", ARMIES, {}),
    "War Games odds": ("odds", ARMIES, {}),
    "War Games replay": ("replay", ARMIES, {}),
    "War Games match, 200 points": ("match", ARMIES, {}),
    "War Games match, 600 points": ("match", ["host/0.toml", "host/1.toml"], {}),
    "War Games leaders": ("leaders", ARMIES, {}),
    "War Games tournament, 4 armies": ("tournament", ["army"], {}),
    "War Games robustness": ("robustness", ARMIES, {}),
    "War Games compare": ("compare", ARMIES, {"vary": "dice=wargames,unlimited"}),
    # At their defaults these take many minutes.
    "War Games sensitivity, precision 5": ("sensitivity", ARMIES, {"precision": 5}),
    "War Games balance, precision 2.5": ("balance", ARMIES, {"precision": 2.5}),
    "War Games draft, precision 2.5": ("draft", ["host/0.toml"], {"points": 200, "precision": 2.5}),
    "War Games costs, precision 5": ("costs", ["host/0.toml"], {"precision": 5}),
}
TEAMS = {"one": (1, 2), "five": (5, 20), "hundred": (5, 100), "twenty": (20, 1), "thirty": (30, 1), "fifty": (50, 2)}
ARMY_POINTS = {"army": (200, 4), "host": (600, 2)}


def write_inputs(folder):
    rosters = {
        name: [load_roster(team(UNTUNED + n, size)) for n in range(count)] for name, (size, count) in TEAMS.items()
    }
    rosters |= {
        name: [random_roster(UNTUNED + n, points) for n in range(count)]
        for name, (points, count) in ARMY_POINTS.items()
    }
    for name, each in rosters.items():
        (folder / name).mkdir()
        for number, roster in enumerate(each):
            (folder / name / f"{number}.toml").write_text(tomlkit.dumps(_without_nulls(dict(roster))))
    (folder / "study.toml").write_text(
        tomlkit.dumps({"rosters": [f"five/{n}.toml" for n in range(4)], "battles": 10_000})
    )


def _without_nulls(value):
    if isinstance(value, dict):
        return {key: _without_nulls(each) for key, each in value.items() if each is not None}
    return list(map(_without_nulls, value)) if isinstance(value, list | tuple) else value


def measured(command, folder):
    """Seconds, and the most megabytes that the process and its workers held together."""
    began, peak = time.perf_counter(), 0
    with psutil.Popen([sys.executable, *command], cwd=folder, stdout=subprocess.DEVNULL) as process:
        while True:
            peak = max(peak, _megabytes(process))
            try:
                if process.wait(timeout=0.02 if time.perf_counter() - began < 3 else 0.2):
                    raise SystemExit(f"failed: {command}")
                return time.perf_counter() - began, peak
            except psutil.TimeoutExpired:
                continue


def _megabytes(process):
    try:
        return sum(each.memory_info().rss for each in (process, *process.children(recursive=True))) / 1e6
    except psutil.NoSuchProcess:
        return 0


def run(wanted, ways):
    yardstick = yardstick_rate()
    print(f"The yardstick takes {yardstick / 1e6:.1f} million actions a second; 'cost' is millions of those.")
    cases = {"--help": None} | CASES
    for name, case in ((name, case) for name, case in cases.items() if wanted(name)):
        for way in ways if case else ["shell"]:
            with tempfile.TemporaryDirectory() as folder:
                write_inputs(Path(folder))
                seconds, peak = measured(_command(case, way), folder)
            print(f"{name:44}{way:7}{seconds:7.2f} s  cost {seconds * yardstick / 1e6:6.0f}{peak:6.0f} MB", flush=True)


def _command(case, way):
    if case is None:
        return ["-m", "warbalance", "--help"]
    if way == "python":
        return ["-c", FROM_PYTHON, json.dumps(case)]
    question, rosters, options = case
    return ["-m", "warbalance", question, *rosters, *(f"--{key}={value}" for key, value in options.items())]
