"""How well the tactician plays, on random rosters that it was not tuned to."""

import random
from dataclasses import replace

import numpy as np

from simcore.contract import Matchup
from simcore.dice import Pool
from simcore.records import TIMEOUT
from simcore.warmarvel.game import WarMarvel
from simcore.warmarvel.model.settings import Settings
from simcore.warmarvel.skills import Ability
from tests.benchmarks.engine import UNTUNED
from tests.simcore.wargames.random_armies import random_army
from tests.simcore.warmarvel.random_teams import team
from warbalance.games import adapter_for
from warbalance.loading.tactics import every_tactic
from warbalance.workers.runner import BattleRunner

WARMARVEL = WarMarvel()
SEEDS = range(UNTUNED, UNTUNED + 300)
BOTH = "tactician", "tactician"


def played(matchups, battles, game=WARMARVEL):
    """The first team's score, and the share of time-outs, in each matchup."""
    scores, timeouts = np.zeros((2, len(matchups)))
    for batch in BattleRunner(game, 1).batches(matchups, battles):
        scores[batch.matchups] += batch.records.scores[0].sum(axis=-1)
        timeouts[batch.matchups] += (batch.records.winner == TIMEOUT).sum(axis=-1)
    return scores / battles, timeouts / battles


def with_a_die(seed):
    rng, base = random.Random(seed), team(seed)
    figures, place, ability = list(base.figures), rng.randrange(5), rng.choice(list(Ability))
    figures[place] = replace(figures[place], **{ability: figures[place].ability(ability) + Pool(1)})
    return replace(base, figures=tuple(figures))


def run():
    scores, _ = played([Matchup((team(n), team(n)), Settings(), ("tactician", "simple")) for n in SEEDS], 400)
    print(f"against simple, same roster: {scores.mean():.1%}; better on {(scores > 0.5).sum()} of {len(scores)}")
    fights = [(side, team(n + 1000)) for n in SEEDS for side in (team(n), with_a_die(n))]
    scores, timeouts = played([Matchup(teams, Settings(), BOTH) for teams in fights], 1500)
    print(f"against itself: {timeouts[::2].mean():.2%} time out")
    harmed = scores[1::2] - scores[::2] < -0.03
    print(f"an extra die costs over 3 points in {harmed.sum()} of {len(harmed)} cases")
    for game, teams, battles in (
        ("WarMarvel", [team(n) for n in SEEDS[:60]], 100),
        ("War Games", [random_army(n) for n in SEEDS[:40]], 20),
    ):
        adapter = adapter_for(teams[0].game)
        tactics = every_tactic(adapter.game)[1:]
        settings = adapter.read_settings({})
        for tactic in tactics:
            scores, _ = played(
                [Matchup((each, each), settings, (tactic, "tactician")) for each in teams], battles, adapter.game
            )
            margin = 1.96 * scores.std(ddof=1) / np.sqrt(len(scores))
            print(f"{game}, {tactic} against the tactician: {100 * scores.mean():.0f} ± {100 * margin:.0f}", flush=True)
