"""Do 95% intervals hold the truth 95% of the time? The truth is the Markov chain's, and each run has its own dice."""

from dataclasses import replace

import numpy as np
import pytest

from tests.analysis.questions.teams import team
from tests.simcore.warmarvel.markov import solve
from warbalance.loading.matchup import prepare
from warbalance.questions.leaders.seats import seats_of
from warbalance.questions.leaders.skill_effects import skill_comparisons
from warbalance.simulation.simulator import Simulator, VariantPair
from warbalance.workers.runner import BattleRunner

RUNS, BATTLES = 1000, 400
SKILLS = ("Initiative", "Special")


@pytest.fixture(scope="module")
def runs():
    """A duel short enough to time out now and then, so that scores are not just wins."""
    rosters = [
        team("Gunner", skills=["Blast 5D range 3"], leadership="Special: team dexterity +1D"),
        team("Bruiser", strength="6D", movement=4, leadership="Special: enemies armor -1D"),
    ]
    setup = prepare(rosters, tactic="simple", settings={"board": "4x4", "max_rounds": 5})
    cases = [
        skill_comparisons(setup.adapter.leadership, setup.matchup, seat)[skill]
        for seat in seats_of(setup.matchup)
        for skill in SKILLS
    ]
    comparisons = [
        VariantPair(replace(baseline, stream=run), replace(variant, stream=run), side)
        for run in range(RUNS)
        for baseline, variant, side in cases
    ]
    simulator = Simulator(BattleRunner(setup.adapter.game, seed=1, workers=1))
    changes = np.reshape(simulator.changes(comparisons, BATTLES), (RUNS, len(cases)))
    outcomes = simulator.outcomes([each.baseline for each in comparisons[:: len(cases)]], BATTLES)
    truths = [solve(variant).scores[side] - solve(baseline).scores[side] for baseline, variant, side in cases]
    return solve(cases[0].baseline), outcomes, truths, changes


def test_win_rates_and_scores_are_covered(runs):
    duel, outcomes, _, _ = runs
    assert 0.05 < duel.timeouts < 0.5
    assert 0.93 <= np.mean([not each.rate_of(0).excludes(duel.wins[0]) for each in outcomes]) <= 0.97
    assert 0.93 <= np.mean([not each.scores[0].excludes(duel.scores[0]) for each in outcomes]) <= 0.97


def test_single_paired_effects_are_covered(runs):
    *_, truths, changes = runs
    for truth, column in zip(truths, changes.T, strict=True):
        assert 0.93 <= np.mean([not change.effect().excludes(truth) for change in column]) <= 0.97


def test_a_table_is_covered_jointly_only_by_simultaneous_intervals(runs):
    *_, truths, changes = runs

    def jointly(family):
        misses = [
            [each.effect(family).excludes(truth) for each, truth in zip(row, truths, strict=True)] for row in changes
        ]
        return 1 - np.any(misses, axis=1).mean()

    assert jointly(1) < 0.93 <= jointly(len(truths))
