"""A score is packed in one number with what earns it, so that a plain maximum chooses among actions and targets.

Ties go to the lower label, then to the earlier place. 0 stands for no action at all.
"""

import numpy as np

from ....arrays import Array, first_row, only_if
from ...action import ESCAPE

LOWEST = -(2**15) + 1  # of scores
_PLACE_BITS = 9
_EVEN = np.array(0x8000_FFFF, np.uint32)  # the highest that scores 0
_HALF, _SIGN = np.array(16, np.uint32), np.array(LOWEST - 1, np.int16)


def pack(score: Array, label: Array | int, place: Array | int = 0) -> Array:
    """`label` is an action or a range. `place` is a figure's, from `Turn.places`."""
    terms = (np.asarray(label, np.int16) - ESCAPE << _PLACE_BITS) + place
    return _raised(score ^ _SIGN) | (~terms).view(np.uint16).astype(np.uint32)


def _raised(scores: Array) -> Array:
    high = scores.astype(np.uint32)
    high <<= _HALF
    return high


def pack_best(scores: Array, label: Array | int, first_place: int) -> Array:
    """Pack the best of the scores on some figures, whose places run on from that one."""
    top = np.maximum.reduce(scores, axis=0)
    return pack(top, label, first_row(scores == top) + np.int16(first_place))


def if_worthwhile(packed: Array) -> Array:
    return only_if(packed > _EVEN, packed)


def less(packed: Array, cost: Array) -> Array:
    """Take a cost off a packed score. No action stays no action."""
    return packed - _raised(only_if(packed > 0, cost))


def score_of(packed: Array) -> Array:
    """No action scores `LOWEST` - 1."""
    return (packed >> _HALF).astype(np.int16) ^ _SIGN


def label_and_place(packed: Array) -> tuple[Array, Array]:
    code = ~packed.astype(np.uint16)
    return (code >> _PLACE_BITS).astype(np.int8) + ESCAPE, (code & 2**_PLACE_BITS - 1).view(np.int16)
