"""How near each figure is to the enemy: the one feature that looks at every pair, so it is kept to a few passes."""

from functools import cached_property
from itertools import combinations

import numpy as np

from ...arrays import Array, Mask, only_if
from ..geometry import AWAY
from ..state import State
from ..warriors import Around, Warriors

# A squared distance's bits sort as it does. Its lowest make way for the enemy's defense, so one minimum gives both.
_DEFENSE_BITS = 0x3F
_NEVER = 0x7F000000
_NOBODY = np.float32(AWAY**2).view(np.int32) & ~_DEFENSE_BITS | 15  # far off, and of middling defense


class Nearest:
    """Each figure's nearest enemy of some kind."""

    def __init__(self, keys: Array) -> None:
        self._keys, self.square = keys, keys.view(np.float32)

    def within(self, distance: float) -> Mask:
        return self.square <= distance**2

    @cached_property
    def inches(self) -> Array:
        """Rounded up."""
        gap: Array = np.sqrt(self.square)
        gap += 0.999
        return gap.astype(np.int16)

    @property
    def defense(self) -> Array:
        return self._keys.astype(np.int8) & _DEFENSE_BITS


def _squares(x: Array, y: Array, rows: slice, others: slice) -> Array:
    """Row by row, so that the work stays in the cache."""
    squares = np.empty((len(x[rows]), *x[others].shape), np.float32)
    for square, own_x, own_y in zip(squares, x[rows], y[rows], strict=True):
        up = y[others] - own_y
        up *= up
        np.subtract(x[others], own_x, out=square)
        square *= square
        square += up
        square.view(np.int32)[:] &= ~_DEFENSE_BITS
    return squares.view(np.int32)


class Survey:
    """Armies keep to their own rows, so only pairs across armies are measured. The few converts are taken apart."""

    def __init__(self, state: State) -> None:
        self._state, x = state, state.x
        self._converts = converts = Warriors.all(state, state.converted & state.standing)
        if len(converts):
            around, x = Around(converts), x.copy()
            x.reshape(-1)[converts.at] = AWAY
            self._from_converts = around.square.view(np.int32) & ~_DEFENSE_BITS
            self._from_converts |= only_if(around.friendly, np.array(_NEVER, np.int32))
        self._pairs = [(a, b, _squares(x, state.y, a, b)) for a, b in combinations(state.muster.ranks, 2)]

    @cached_property
    def anyone(self) -> Nearest:
        return self._least(None)

    def nearest(self, among: Mask, defense: Array) -> Nearest:
        tags = only_if(~among, np.array(_NEVER, np.int32))
        tags |= defense
        return self._least(tags)

    def _least(self, tags: Array | None) -> Nearest:
        least = np.full(self._state.x.shape, _NOBODY)
        for rows, others, pairs in self._pairs:
            for row, keys in enumerate(pairs, rows.start):
                np.minimum(least[row], (keys if tags is None else keys | tags[others]).min(axis=0), out=least[row])
                np.minimum(least[others], keys if tags is None else keys | tags[row], out=least[others])
        if len(self._converts):
            self._add_converts(least, tags)
        if self._state.muster.multi_dial:
            for row in range(1, len(least)):
                np.copyto(least[row], least[row - 1], where=self._state.section[row] > 0)
        return Nearest(least)

    def _add_converts(self, least: Array, tags: Array | None) -> None:
        converts, keys = self._converts, self._from_converts
        seen = keys if tags is None else keys | tags.take(converts.battles, axis=-1)
        least.reshape(-1)[converts.at] = seen.min(axis=0, initial=_NOBODY)
        everyone = np.arange(len(least))[:, None] * least.shape[1] + converts.battles
        np.minimum.at(least.reshape(-1), everyone.ravel(), (keys if tags is None else keys | converts.of(tags)).ravel())
