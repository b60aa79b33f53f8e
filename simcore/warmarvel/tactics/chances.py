"""Exact odds for many pools at once, tabled as new pools turn up."""

import numpy as np

from ...arrays import Array
from ...dice import Pool, total_chances
from ..cast import Cast
from ..combat import health_lost, wins
from ..pools import Pools

_PIPS = 8192  # pips run from minus half of this to half of it: a mass assault can have thousands


class _Seen:
    """Numbers the distinct pools that it is shown."""

    def __init__(self, most_dice: int) -> None:
        self._numbers = np.zeros((most_dice + 1) * _PIPS, np.int32)  # from 1; 0 is not seen yet
        self.chances = [np.ones(1)]

    def numbers(self, pools: Pools) -> Array:
        codes = pools.dice.astype(np.int32) * _PIPS + (pools.pips + _PIPS // 2)
        numbers: Array = self._numbers.take(codes)
        if numbers.all():
            return numbers
        for code in np.unique(codes[numbers == 0]).tolist():
            self._numbers[code] = len(self.chances)
            self.chances.append(total_chances(Pool(code // _PIPS, code % _PIPS - _PIPS // 2)))
        return self.numbers(pools)

    def matrix(self, start: int = 0) -> Array:
        """The chance of each total, a pool to a row."""
        rows = self.chances[start:]
        table = np.zeros((len(rows), max(map(len, rows))))
        for row, chances in zip(table, rows, strict=True):
            row[: len(chances)] = chances
        return table


class Chances:
    """`stakes[health, lost]` is what it is worth to take so much from a figure that has so much."""

    def __init__(self, cast: Cast, stakes: Array) -> None:
        self._settings, self._stakes = cast.settings, stakes
        self._acting, self._opposing = _Seen(cast.most_dice), _Seen(cast.most_dice)
        # By (acting pool, opposing pool): the chance to win, then the expected stake at each health from 1.
        self._table = np.zeros((0, 0, len(stakes)), np.float32)

    def to_win(self, acting: Pools, opposing: Pools) -> Array:
        index = self._index(acting, opposing)
        chance: Array = self._table.take(index)
        return chance

    def stake(self, damage: Pools, resist: Pools, health: Array) -> Array:
        """The expected worth of a hit. `health` is at most the stakes' highest."""
        index = self._index(damage, resist)
        expected: Array = self._table.take(index + health) * (health > 0)
        return expected

    def _index(self, acting: Pools, opposing: Pools) -> Array:
        mine, theirs = self._acting.numbers(acting), self._opposing.numbers(opposing)
        rows, columns, depth = self._table.shape
        if columns < len(self._opposing.chances):
            self._table = self._tabulate(0)
        elif rows < len(self._acting.chances):
            self._table = np.concatenate([self._table, self._tabulate(rows)])
        index: Array = mine * (self._table.shape[1] * depth) + theirs * depth
        return index

    def _tabulate(self, start: int) -> Array:
        mine, theirs = self._acting.matrix(start), self._opposing.matrix()
        totals = np.arange(mine.shape[1])[:, None], np.arange(theirs.shape[1])
        lost = health_lost(*totals).clip(max=len(self._stakes) - 1)
        outcomes = [wins(*totals, self._settings), *(stakes[lost] for stakes in self._stakes[1:])]
        return np.stack([mine @ outcome @ theirs.T for outcome in outcomes], axis=-1).astype(np.float32)
