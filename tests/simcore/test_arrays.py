"""The fast array idioms equal the plain way of doing each."""

from typing import NamedTuple

import numpy as np
import pytest

from simcore import arrays


class Sample(NamedTuple):
    mask: np.ndarray
    values: np.ndarray
    others: np.ndarray


@pytest.fixture(
    params=[(1, np.int8), (5, np.int8), (5, np.int16), (127, np.int8), (128, np.int8), (400, np.int32)], ids=str
)
def sample(request):
    """Values include the ends of their type, and masks run from empty to full."""
    (rows, dtype), rng, battles = request.param, np.random.default_rng(1), 60
    values, others = rng.choice([np.iinfo(dtype).min, -1, 0, 1, 2, np.iinfo(dtype).max], (2, rows, battles)).astype(
        dtype
    )
    return Sample(rng.random((rows, battles)) < np.linspace(0, 1, battles), values, others)


def earliest(mask):
    return mask & (mask.cumsum(axis=0) == 1)


@pytest.mark.parametrize(("largest", "dtype"), [(0, np.int8), (127, np.int8), (128, np.int16), (32_768, np.int32)])
def test_narrowest(largest, dtype):
    assert arrays.narrowest(largest) == dtype


def test_only_if_and_either(sample):
    mask, values, others = sample
    assert np.array_equal(arrays.only_if(mask, values), np.where(mask, values, 0))
    assert np.array_equal(arrays.either(mask, values, others), np.where(mask, values, others))
    assert np.array_equal(arrays.either(mask, -2, others), np.where(mask, -2, others))
    keys = values.astype(np.uint64)
    assert arrays.only_if(mask, keys).tolist() == np.where(mask, keys, 0).tolist()


def test_both_and_count(sample):
    assert np.array_equal(arrays.both(sample.mask, sample.values[:, :1] > 0), sample.mask & (sample.values[:, :1] > 0))
    assert np.array_equal(arrays.count(sample.mask), sample.mask.sum(axis=0))


def test_floors_and_ceilings(sample):
    assert np.array_equal(arrays.at_least(sample.values, 1), np.maximum(sample.values, 1))
    assert np.array_equal(arrays.at_most(sample.values, 1), np.minimum(sample.values, 1))
    assert np.array_equal(arrays.at_most(sample.values, sample.others[0]), np.minimum(sample.values, sample.others[0]))


def test_first_and_pick(sample):
    chosen = earliest(sample.mask)
    assert np.array_equal(arrays.first(sample.mask), chosen)
    for values in (sample.values, sample.values > 0):
        assert np.array_equal(arrays.pick(chosen, values), np.where(chosen, values, 0).sum(axis=0))


def test_lowest(sample):
    keys = sample.values.clip(min=0), sample.others.clip(min=0)
    for battle, chosen in enumerate(arrays.lowest(sample.mask, *keys).T):
        ranks = {row: [key[row, battle] for key in keys] for row in np.flatnonzero(sample.mask[:, battle])}
        least = min(ranks.values(), default=None)
        assert np.flatnonzero(chosen).tolist() == [row for row, rank in ranks.items() if rank == least]


def test_best(sample):
    top, chosen = arrays.best(sample.values)
    assert np.array_equal(top, sample.values.max(axis=0))
    assert np.array_equal(chosen, earliest(sample.values == top))
