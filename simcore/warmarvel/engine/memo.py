"""A `Cache` remembers one value for each key. A `Memo` remembers a function whose inputs are too many to table."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from functools import cache, cached_property
from typing import Any, TypeVar

import numpy as np

from ...arrays import Array
from ...random_keys import key_of

T = TypeVar("T")
_SLOT_BITS = 19
WorkOut = Callable[[tuple[Array, ...]], Iterable[Array]]  # from the index of some fingerprints to their planes


class Cache:
    """An object of a subclass keeps what has been worked out about it, for as long as it lasts."""

    @cached_property
    def _cache(self) -> dict[Hashable, Any]:
        return {}

    def cached(self, key: Hashable, work_out: Callable[[], T]) -> T:
        if key not in self._cache:
            self._cache[key] = work_out()
        value: T = self._cache[key]
        return value


def fingerprint(role: str, parts: Iterable[tuple[Hashable, Array]]) -> Array:
    """Return 64 bits that stand for some named whole numbers. A part that is 0 may as well be left out.

    Two different sets share a fingerprint about once in 10**18.
    """
    terms = sorted((part * _weight(role, name) for name, part in parts), key=np.size)
    return sum(terms[1:], terms[0])


@cache
def _weight(role: str, name: Hashable) -> np.int64:
    return np.uint64(key_of(role, name) | 1).view(np.int64)


class Memo:
    """Each of its slots holds the latest fingerprint that fell in it. It never changes an answer."""

    def __init__(self, planes: int, dtype: Any, shape: tuple[int, ...] = ()) -> None:
        """Each fingerprint has a value of that shape in each plane."""
        self.planes = planes
        self._prints = np.zeros(1 << _SLOT_BITS, np.int64)
        self._prints[0] = -1  # 0 belongs in this slot, and must not seem to be there already
        self._claims = np.zeros(1 << _SLOT_BITS, np.int32)
        self._values = np.zeros((planes, 1 << _SLOT_BITS, *shape), dtype)

    def recall(self, prints: Array, planes: Sequence[int], work_out: WorkOut) -> list[Array]:
        """Return these planes' values. A fingerprint's value is 0 in any plane that it was first asked for without."""
        slots = (prints.view(np.uint64) >> np.uint64(64 - _SLOT_BITS)).view(np.intp)
        recalled = [self._values[plane].take(slots, axis=0, mode="wrap") for plane in planes]
        missed = np.flatnonzero(self._prints.take(slots, mode="wrap") != prints)
        if len(missed):
            new = prints.take(missed)
            homes = slots.take(missed)
            places = np.arange(len(missed))
            # One of the entries that want a slot gets it, and answers for its equals. Sorting is ten times slower.
            self._claims[homes] = places
            owners = self._claims.take(homes)
            answered_by = np.where(new.take(owners) == new, owners, places)
            asked = np.flatnonzero(answered_by == places)
            which = np.cumsum(answered_by == places).take(answered_by) - 1
            kept = np.flatnonzero(owners[asked] == asked)
            homes = homes[asked[kept]]
            self._prints[homes], self._values[:, homes] = new[asked[kept]], 0
            worked_out = work_out(np.unravel_index(missed[asked], prints.shape))
            for plane, values, fresh in zip(planes, recalled, worked_out, strict=True):
                values.reshape(prints.size, *fresh.shape[1:])[missed] = fresh.take(which, axis=0)
                self._values[plane][homes] = fresh[kept]
        return recalled
