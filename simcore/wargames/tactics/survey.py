"""How near each figure is to the enemy: the one feature that looks at every pair, so it is kept to a few passes."""

from collections.abc import Iterator
from itertools import combinations
from typing import NamedTuple

import numpy as np

from ...arrays import Array, Mask, only_if
from ..geometry import AWAY
from ..state import State

# A squared distance's bits sort as it does. Its lowest make way for the enemy's defense, so that one minimum gives both.
_DEFENSE_BITS = 0x3F
_NEVER = 0x7F000000
_NOBODY = np.float32(AWAY**2).view(np.int32) & ~_DEFENSE_BITS | 15  # far off, and of middling defense


class Nearest(NamedTuple):
    gap: Array
    defense: Array


def _squares(x: Array, y: Array, rows: slice, others: slice) -> Array:
    across, up = x[rows, None] - x[None, others], y[rows, None] - y[None, others]
    across *= across
    up *= up
    across += up
    keys: Array = across.view(np.int32)
    keys &= ~_DEFENSE_BITS
    return keys


class Survey:
    """Armies keep to their own rows, so only pairs across armies are measured, except in battles with a convert."""

    def __init__(self, state: State) -> None:
        self._state = state
        self._pairs = [(a, b, _squares(state.x, state.y, a, b)) for a, b in combinations(state.muster.ranks, 2)]
        self._mixed = np.flatnonzero((state.converted & state.standing).any(axis=0))
        x, y, owner = (values.take(self._mixed, axis=-1) for values in (state.x, state.y, state.owner))
        self._all_pairs = _squares(x, y, slice(None), slice(None))
        self._all_pairs |= only_if(owner[:, None] == owner[None], np.array(_NEVER, np.int32))

    def gap(self) -> Array:
        """To the nearest enemy of any kind."""
        return self._least(None).gap

    def nearest(self, among: Mask, defense: Array) -> Nearest:
        return self._least(only_if(~among, np.array(_NEVER, np.int32)) | defense)

    def _least(self, tags: Array | None) -> Nearest:
        least = np.full(self._state.x.shape, _NOBODY)
        for rows, keys in self._minima(tags):
            np.minimum(least[rows], keys, out=least[rows])
        if len(self._mixed):
            keys = self._all_pairs if tags is None else self._all_pairs | tags.take(self._mixed, axis=-1)[:, None]
            least[:, self._mixed] = keys.min(axis=0, initial=_NOBODY)
        if self._state.muster.multi_dial:
            for row in range(1, len(least)):
                np.copyto(least[row], least[row - 1], where=self._state.section[row] > 0)
        return Nearest(np.sqrt(least.view(np.float32)), least.astype(np.int8) & _DEFENSE_BITS)

    def _minima(self, tags: Array | None) -> Iterator[tuple[slice, Array]]:
        for rows, others, keys in self._pairs:
            yield rows, (keys if tags is None else keys | tags[None, others]).min(axis=1)
            yield others, (keys if tags is None else keys | tags[rows, None]).min(axis=0)
