"""A memo gives what the function gives, however its slots are fought over."""

from itertools import product

import numpy as np
import pytest

from simcore.warmarvel.engine import memo


def function(a, b, shape):
    """Two planes of values."""
    spread = np.arange(np.prod(shape, dtype=int)).reshape(shape) + 1
    return [np.multiply.outer(values, spread).astype(float) for values in (100 * a + b + 7, a * b - 1)]


def ask(remembered, a, b, shape=(), planes=(0, 1), role="sums"):
    """The answers, and how many inputs had to be worked out."""
    worked = []

    def work_out(index):
        worked.append(len(index[0]))
        return function(*(each[index] for each in np.broadcast_arrays(a, b)), shape)

    return remembered.recall(memo.fingerprint(role, enumerate([a, b])), planes, work_out), sum(worked)


@pytest.mark.parametrize("slot_bits", [1, 5, 18])
@pytest.mark.parametrize("shape", [(), (3,)], ids=str)
def test_answers_equal_the_function(monkeypatch, slot_bits, shape):
    monkeypatch.setattr(memo, "_SLOT_BITS", slot_bits)
    remembered, rng = memo.Memo(2, float, shape), np.random.default_rng(1)
    for size in (1, 40, 300, 40, 1, 300):
        a, b = rng.integers(-9, 9, size, np.int8), rng.integers(1, 12, (3, size), np.int16)
        assert np.array_equal(ask(remembered, a, b, shape)[0], function(a, b, shape))


def test_inputs_that_are_all_zero_are_not_taken_for_an_empty_slot():
    zeros = np.zeros(2, np.int8)
    assert np.array_equal(ask(memo.Memo(2, float), zeros, zeros)[0], function(zeros, zeros, ()))


def test_each_input_is_worked_out_once():
    remembered, a, b = memo.Memo(2, float), np.array([1, 2, 1, 3]), np.array([5, 5, 5, 5])
    assert [ask(remembered, each, b)[1] for each in (a, a[::-1], a + 1)] == [3, 0, 1]


def test_roles_keep_their_own_planes():
    remembered, a, b = memo.Memo(4, float), np.arange(1, 50), np.arange(2, 51)
    for role, planes in 2 * [("one", (0, 1)), ("other", (3, 2))]:
        assert np.array_equal(ask(remembered, a, b, (), planes, role)[0], function(a, b, ()))


def test_different_inputs_have_different_fingerprints():
    parts = np.array(list(product(range(-8, 8), repeat=4)), np.int8).T
    parts = parts[:, parts.any(axis=0)]  # all zeros give 0 in every role
    prints = [memo.fingerprint(role, enumerate(parts)) for role in ("one", "other")]
    assert len(np.unique(prints)) == np.size(prints)
