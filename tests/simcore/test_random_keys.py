"""Counter-based randomness, against published values and brute force."""

from itertools import permutations

import numpy as np
import pytest
from scipy.stats import chisquare, kstest

from simcore import random_keys

KEYS = random_keys.battle_keys(1, 0, np.arange(60_000))
RARE = 1e-4  # a p-value below this fails


def test_bits_are_splitmix64():
    states = random_keys.GOLDEN * np.arange(1, 4, dtype=np.uint64)
    assert random_keys.bits(states).tolist() == [0xE220A8397B1DCDAF, 0x6E789E6AA1B965F4, 0x06C45D188009454F]


def test_no_two_seeds_or_streams_share_a_battle():
    keys = [random_keys.battle_keys(seed, stream, np.arange(20_000)) for seed in range(4) for stream in range(4)]
    assert len(np.unique(keys)) == np.size(keys)


def test_keys_follow_the_thing_and_tell_twins_apart():
    a, b, twin = random_keys.distinct_keys("aba")
    assert len({a, b, twin}) == 3
    assert random_keys.distinct_keys("baa") == [b, a, twin]


def test_fractions_are_uniform():
    assert kstest(random_keys.fractions(KEYS), "uniform").pvalue > RARE


@pytest.mark.parametrize("limit", [2, 7, 100])
def test_below_is_uniform(limit):
    counts = np.bincount(random_keys.below(KEYS, limit))
    assert len(counts) == limit
    assert chisquare(counts).pvalue > RARE


def test_draws_for_other_purposes_and_rounds_are_independent():
    reasons = [random_keys.purpose("hit"), random_keys.purpose("dodge"), *random_keys.nth("round", np.arange(2))]
    draws = np.array([random_keys.below(KEYS + reason, 5) for reason in reasons])
    assert chisquare(np.bincount(5 ** np.arange(4) @ draws, minlength=5**4)).pvalue > RARE


@pytest.mark.parametrize("rows", [1, 5, 130])
def test_places_count_the_smaller_draws(rows):
    draws = np.random.default_rng(rows).integers(2 * rows, size=(rows, 20))
    expected = [[sorted(battle).index(draw) for draw in battle] for battle in draws.T.tolist()]
    assert random_keys.places(draws).T.tolist() == expected


@pytest.mark.parametrize(("rows", "limit"), [(3, 5), (4, 4)])
def test_distinct_below_makes_every_arrangement_equally_likely(rows, limit):
    picks = random_keys.distinct_below(KEYS + random_keys.nth("column", np.arange(rows))[:, None], limit)
    arrangements, counts = np.unique(picks.T, axis=0, return_counts=True)
    assert list(map(tuple, arrangements.tolist())) == list(permutations(range(limit), rows))
    assert chisquare(counts).pvalue > RARE
