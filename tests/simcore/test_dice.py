"""Pools and their rolls, against exact chances."""

import icepool
import numpy as np
import pytest
from scipy.stats import chisquare

from simcore import dice as dice_module
from simcore.dice import Dice, Pool, total_chances
from simcore.random_keys import battle_keys

KEYS = battle_keys(1, 0, np.arange(200_000))
RARE = 1e-4  # a p-value below this fails


def exact(dice):
    return np.array([float((dice @ icepool.d6).probability(total)) for total in range(6 * dice + 1)])


def assert_fits(sums, chances):
    """Sums too rare for a chi-squared test are counted with the nearest that is not."""
    possible, common = np.flatnonzero(chances), np.flatnonzero(chances * len(sums) > 10)
    assert possible[0] <= sums.min() and sums.max() <= possible[-1]
    bins = np.arange(len(chances)).clip(common[0], common[-1]) - common[0]
    assert chisquare(np.bincount(bins[sums]), np.bincount(bins, chances) * len(sums)).pvalue > RARE


@pytest.mark.parametrize("pool", [Pool(), Pool(0, 3), Pool(0, -2), Pool(1, -4), Pool(3, 1), Pool(30, 30)], ids=str)
def test_chances_equal_icepool(pool):
    die = (pool.dice @ icepool.d6 + pool.pips).clip(min_outcome=0)
    expected = [float(die.probability(total)) for total in range(die.max_outcome() + 1)]
    assert total_chances(pool) == pytest.approx(expected, rel=1e-12, abs=0)


@pytest.mark.parametrize("dice", [1, 2, 4, 9, 31])
def test_sums_follow_the_exact_chances(dice):
    for sums in Dice(31).sums(KEYS, np.full((len(KEYS), 4), dice)).T:
        assert_fits(sums, exact(dice))


def test_sums_are_exact_in_cells_that_straddle_two(monkeypatch):
    # With only eight cells, nearly every roll takes the path that is otherwise too rare to measure.
    monkeypatch.setattr(dice_module, "_CELL_BITS", 3)
    monkeypatch.setattr(dice_module, "_CELLS", 8)
    pools = [1, 3, 3, 8]
    sums = Dice(8).sums(KEYS, np.tile(pools, (len(KEYS), 1))).T
    for rolled, dice in zip(sums, pools, strict=True):
        assert_fits(rolled, exact(dice))
    assert_fits(sums[1] + sums[2], exact(6))


def test_the_pools_of_one_key_are_independent():
    faces = Dice(1).sums(KEYS, np.ones((len(KEYS), 4), np.int16)) - 1
    assert chisquare(np.bincount(faces @ 6 ** np.arange(4))).pvalue > RARE


def test_on_the_same_key_a_bigger_pool_rolls_more():
    keys, roller = KEYS[:20_000], Dice(40)
    sums = np.array([roller.sums(keys, np.full((len(keys), 4), dice)) for dice in range(41)])
    assert not sums[0].any()
    assert set(np.unique(np.diff(sums, axis=0))) == set(range(1, 7))


def test_a_roll_does_not_depend_on_the_largest_pool_or_on_its_neighbours():
    pools = np.random.default_rng(1).integers(7, size=(len(KEYS), 4))
    assert np.array_equal(Dice(6).sums(KEYS, pools)[::3, :2], Dice(200).sums(KEYS[::3], pools[::3, :2]))
