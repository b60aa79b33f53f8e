"""Actions a second on one core, as a ratio to the yardstick, which is timed before and after each try of a case."""

import time
from dataclasses import replace
from pathlib import Path

import numpy as np

from simcore.dice import Pool
from tests.benchmarks import yardstick
from tests.simcore.wargames.random_armies import random_army
from tests.simcore.warmarvel.random_teams import heroes, team
from warbalance.loading.matchup import prepare
from warbalance.workers.runner import BattleRunner

ROSTERS = Path(__file__).parents[1] / "rosters"
BASIC = [ROSTERS / "basic-a.toml", ROSTERS / "basic-b.toml"]
SIMPLE_AS_A_SCRIPT = Path(__file__).parents[1] / "simcore" / "simple-warmarvel.toml"
TRIES, PATIENCE = 4, 25  # no further try of a case begins after so many seconds
UNTUNED = 70_000  # no roster from here up was used to tune a tactic or the engine


def yardstick_rate(battles=150_000):
    first, second = map(yardstick.read_team, BASIC)
    table = np.array(first + second)
    yardstick.play(table, len(first), 1)
    began = time.perf_counter()
    *_, actions = yardstick.play(table, len(first), battles)
    return actions / (time.perf_counter() - began)


def timed(game, matchups, battles, workers=1):
    """Seconds and actions, through the same call that every question makes."""
    began = time.perf_counter()
    actions = sum(
        int(batch.records.actions.sum()) for batch in BattleRunner(game, 1, workers).batches(matchups, battles)
    )
    return time.perf_counter() - began, actions


def rate(fights, battles, **options):
    """Over several fights, each played by itself."""
    setups = [prepare(rosters, **options) for rosters in fights]
    seconds, actions = np.sum([timed(each.adapter.game, [each.matchup], battles) for each in setups], axis=0)
    return actions / seconds


def pairs(make, size, count):
    return [(make(UNTUNED + 2 * n, size), make(UNTUNED + 2 * n + 1, size)) for n in range(count)]


EIGHT = [[team(UNTUNED + n) for n in range(8)]]
RATES = {
    "simple, basic rosters": lambda: rate([BASIC], 1_000_000, tactic="simple"),
    "simple as a script, basic rosters": lambda: rate([BASIC], 1_000_000, tactic=SIMPLE_AS_A_SCRIPT),
    "simple, random 5 v 5": lambda: rate(pairs(team, 5, 4), 300_000, tactic="simple"),
    "simple, 5 v 5 full of powers": lambda: rate(pairs(heroes, 5, 4), 150_000, tactic="simple"),
    "simple, 1 v 1": lambda: rate(pairs(team, 1, 4), 500_000, tactic="simple"),
    "simple, 50 v 50": lambda: rate(pairs(team, 50, 1), 20_000, tactic="simple"),
    "simple, eight teams of 5": lambda: rate(EIGHT, 80_000, tactic="simple"),
    "tactician, basic rosters": lambda: rate([BASIC], 500_000),
    "tactician, random 5 v 5": lambda: rate(pairs(team, 5, 4), 200_000),
    "tactician, 5 v 5 full of powers": lambda: rate(pairs(heroes, 5, 4), 60_000),
    "tactician, 1 v 1": lambda: rate(pairs(team, 1, 4), 300_000),
    "tactician, 50 v 50": lambda: rate(pairs(team, 50, 1), 16_000),
    "tactician, eight teams of 5": lambda: rate(EIGHT, 30_000),
    "War Games tactician, 200 points": lambda: rate(pairs(random_army, 200, 2), 40_000),
    "War Games tactician, 600 points": lambda: rate(pairs(random_army, 600, 1), 10_000),
}


def two_cores(tactic, battles):
    setup = prepare(BASIC if tactic == "simple" else pairs(team, 5, 1)[0], tactic=tactic)
    tries = [[timed(setup.adapter.game, [setup.matchup], battles, workers)[0] for workers in (1, 2)] for _ in range(2)]
    one, two = np.min(tries, axis=0)
    return one / two


def variants(tactic):
    """Each differs from the first by some pips on one figure."""
    setup = prepare(BASIC, tactic=tactic)
    changed, other = setup.matchup.teams

    def variant(number):
        figures, place = list(changed.figures), number % 5
        stat = ("dexterity", "strength", "armor", "willpower")[number // 5 % 4]
        figures[place] = replace(figures[place], **{stat: getattr(figures[place], stat) + Pool(0, number // 20 - 4)})
        return replace(setup.matchup, teams=(replace(changed, figures=tuple(figures)), other))

    game = setup.adapter.game
    return timed(game, list(map(variant, range(200))), 500)[0] / timed(game, [setup.matchup], 100_000)[0]


RATIOS = {
    "two cores over one, simple": lambda: two_cores("simple", 6_000_000),
    "two cores over one, tactician": lambda: two_cores("tactician", 1_000_000),
    "time of 200 x 500 battles over 100,000, simple": lambda: variants("simple"),
    "time of 200 x 500 battles over 100,000, tactician": lambda: variants("tactician"),
}


def fastest(measure):
    """A busy host only ever slows a run, so each side counts at its best. Also gives the case's slowest try."""
    began, rates, yardsticks = time.perf_counter(), [], [yardstick_rate()]
    while len(rates) < TRIES and time.perf_counter() - began < PATIENCE:
        rates.append(measure())
        yardsticks.append(yardstick_rate())
    return max(rates), min(rates), max(yardsticks)


def run(wanted):
    for name, measure in RATES.items():
        if wanted(name):
            best, worst, yardstick = fastest(measure)
            ratios = f"{best / yardstick:7.3f}x the yardstick (slowest try {worst / yardstick:.3f})"
            print(f"{name:52}{ratios}{1e9 / best:7.0f} ns an action", flush=True)
    for name, measure in RATIOS.items():
        if wanted(name):
            print(f"{name:52}{measure():7.2f}x", flush=True)
