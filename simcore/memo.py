"""Remembers an expensive function over many battles at once, where its inputs are too many to table."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from functools import cache
from typing import Any

import numpy as np

from .arrays import Array
from .streams import key_of

_SLOT_BITS = 18
WorkOut = Callable[[tuple[Array, ...]], Iterable[Array]]  # from the index of some fingerprints to their planes


def fingerprint(role: str, parts: Iterable[tuple[Hashable, Array]]) -> Array:
    """64 bits that stand for some named whole numbers. A part that is 0 may as well be left out.

    Two different sets share a fingerprint about once in 10**18.
    """
    terms = sorted((part * _weight(role, name) for name, part in parts), key=np.size)
    return sum(terms[1:], terms[0])


@cache
def _weight(role: str, name: Hashable) -> np.int64:
    return np.uint64(key_of(role, name) | 1).view(np.int64)


class Memo:
    """A fixed number of slots, each holding the latest fingerprint that fell in it. It never changes an answer."""

    def __init__(self, planes: int, dtype: Any, shape: tuple[int, ...] = ()) -> None:
        """Each fingerprint has a value of that shape in each plane."""
        self._prints = np.zeros(1 << _SLOT_BITS, np.int64)
        self._prints[0] = -1  # 0 belongs in this slot, and must not seem to be there already
        self._values = np.zeros((planes, 1 << _SLOT_BITS, *shape), dtype)

    def recall(self, prints: Array, planes: Sequence[int], work_out: WorkOut) -> list[Array]:
        """These planes' values. A fingerprint's value is 0 in any plane that it was first asked for without."""
        slots = (prints.view(np.uint64) >> np.uint64(64 - _SLOT_BITS)).view(np.intp)
        recalled = [self._values[plane].take(slots, axis=0) for plane in planes]
        missed = np.flatnonzero(self._prints.take(slots) != prints)
        if len(missed):
            # Sorted fingerprints are in slot order. Of several new ones with the same slot, the first is kept.
            new, first, which = np.unique(prints.take(missed), return_index=True, return_inverse=True)
            homes = slots.take(missed[first])
            kept = np.r_[True, homes[1:] != homes[:-1]]
            self._prints[homes[kept]] = new[kept]
            self._values[:, homes[kept]] = 0
            worked_out = work_out(np.unravel_index(missed[first], prints.shape))
            for plane, values, fresh in zip(planes, recalled, worked_out, strict=True):
                values.reshape(prints.size, *fresh.shape[1:])[missed] = fresh.take(which, axis=0)
                self._values[plane][homes[kept]] = fresh[kept]
        return recalled
