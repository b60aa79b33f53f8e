import numpy as np
import pytest
from scipy import stats

from warbalance.simulation.outcomes import fair_range, judge
from warbalance.stats.intervals import Estimate, Sums, critical, mean, paired, rate, share


@pytest.mark.parametrize(("wins", "battles"), [(0, 1), (1, 1), (0, 50), (7, 20), (39_999, 40_000), (500, 500)])
def test_a_rate_has_wilsons_interval(wins, battles):
    expected = stats.binomtest(wins, battles).proportion_ci(method="wilson")
    found = rate(wins, battles)
    assert (found.value, found.count) == (wins / battles, battles)
    assert (found.low, found.high) == pytest.approx(expected, abs=1e-12)


def test_shared_battles_narrow_a_score_but_never_to_nothing():
    all_shared, half_won = share(Sums.of(np.full(1000, 420)), 840), rate(500, 1000)
    assert half_won.low < all_shared.low < 0.499
    assert 0.501 < all_shared.high < half_won.high


@pytest.mark.parametrize("family", [1, 12])
def test_with_no_pair_that_differs_the_effect_is_zero_within_three_over_n(family):
    effect = paired(Sums.of(np.zeros(10_000)), 840, family)
    assert effect.value == 0
    assert (effect.low, effect.high) == pytest.approx((-3e-4, 3e-4), rel=0.01)


def test_differences_that_cancel_are_not_mistaken_for_none():
    effect = paired(Sums.of(np.tile([1, -1], 5000)))
    assert (effect.value, effect.high) == pytest.approx((0, 0.0196), abs=1e-4)


def test_simultaneous_intervals_are_just_inside_bonferronis():
    assert critical() == pytest.approx(stats.norm.isf(0.025))
    assert 0 < stats.norm.isf(0.025 / 12) - critical(12) < 0.01


def test_sums_add_exactly_however_a_sample_is_cut():
    values = np.random.default_rng(1).integers(-840, 841, 5000).astype(np.int16)
    assert Sums.of(values[:123]) + Sums.of(values[123:]) == Sums.of(values)
    assert Sums.of(values).variance == pytest.approx(values.astype(float).var())


def test_a_mean_has_the_normal_interval():
    values = np.random.default_rng(2).poisson(9, 4000)
    found = mean(Sums.of(values))
    assert (found.low, found.high) == pytest.approx(
        stats.norm.interval(0.95, values.mean(), stats.sem(values)), abs=1e-4
    )


def test_a_difference_of_rates_matches_newcombes_worked_example():
    difference = rate(56, 70).less(rate(48, 80))
    assert (difference.low, difference.high) == pytest.approx((0.0524, 0.3339), abs=1e-4)


@pytest.mark.parametrize(
    ("ranges", "no_winner", "verdict"),
    [
        ([(0.46, 0.48), (0.52, 0.54)], 0, "fair"),
        ([(0.46, 0.48), (0.52, 0.54)], 0.2, "fair"),
        ([(0.46, 0.48), (0.52, 0.54)], 0.201, "stalemate"),
        ([(0.44, 0.46), (0.54, 0.56)], 0, "undecided"),
        ([(0.3, 0.7), (0.3, 0.7)], 0, "undecided"),
        ([(0.42, 0.44), (0.56, 0.58)], 0, "unfair"),
        ([(0.35, 0.36), (0.35, 0.36), (0.28, 0.295)], 0, "unfair"),
        ([(0.34, 0.36), (0.33, 0.34), (0.305, 0.32)], 0, "fair"),
    ],
)
def test_verdicts(ranges, no_winner, verdict):
    scores = [Estimate((low + high) / 2, low, high, 100) for low, high in ranges]
    assert judge(scores, no_winner, band=5) == verdict


def test_the_band_shrinks_with_an_even_share():
    assert fair_range(4, 5) == pytest.approx((0.225, 0.275))
