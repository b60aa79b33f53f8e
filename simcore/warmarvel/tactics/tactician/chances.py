"""Exact odds are given for many pools at once, and tabled as new pools turn up."""

import numpy as np

from ....arrays import Array
from ....dice import Pool, total_chances
from ...engine.pool_arrays import Pools
from ...engine.tables import FigureTables
from ...model.totals import health_lost, wins


class _SeenPools:
    """This numbers the distinct pools that it is shown.

    Its grid grows to fit them, because the tactician also weighs pools that no battle could roll.
    """

    def __init__(self) -> None:
        self._numbers = np.zeros((1, 1), np.int32)  # by dice and by pips, with no pips in the middle; 0 is not seen yet
        self.chances = [np.ones(1)]

    def numbers(self, pools: Pools) -> Array:
        self._make_room(int(pools.dice.max(initial=0)), int(abs(pools.pips).max(initial=0)))
        width = self._numbers.shape[1]
        codes = pools.dice.astype(np.int32) * width + pools.pips + width // 2
        numbers: Array = self._numbers.take(codes)
        if numbers.all():
            return numbers
        for code in np.unique(codes[numbers == 0]).tolist():
            self._numbers.put(code, len(self.chances))
            self.chances.append(total_chances(Pool(code // width, code % width - width // 2)))
        return self.numbers(pools)

    def _make_room(self, dice: int, pips: int) -> None:
        rows, width = self._numbers.shape
        more_dice, more_pips = max(dice + 1 - rows, 0), max(pips - width // 2, 0)
        if more_dice or more_pips:
            self._numbers = np.pad(self._numbers, ((0, more_dice), (more_pips, more_pips)))

    def matrix(self, start: int = 0) -> Array:
        """Return the chance of each total, with a row for each pool."""
        rows = self.chances[start:]
        table = np.zeros((len(rows), max(map(len, rows))))
        for row, chances in zip(table, rows, strict=True):
            row[: len(chances)] = chances
        return table


class Chances:
    """`stakes[health, lost]` is what it is worth to take so much from a figure that has so much."""

    def __init__(self, tables: FigureTables, stakes: Array) -> None:
        self._settings, self._stakes = tables.settings, stakes
        self._acting, self._opposing = _SeenPools(), _SeenPools()
        # By (acting pool, opposing pool): the chance to win, then the expected stake at each health from 1.
        self._table = np.zeros((0, 0, len(stakes)), np.float32)

    def to_win(self, acting: Pools, opposing: Pools) -> Array:
        index = self._index(acting, opposing)
        return self._table.take(index)

    def stake(self, damage: Pools, resist: Pools, health: Array) -> Array:
        """Return the expected worth of a hit. `health` is at most the stakes' highest."""
        index = self._index(damage, resist)
        return self._table.take(index + health) * (health > 0)

    def _index(self, acting: Pools, opposing: Pools) -> Array:
        mine = self._acting.numbers(acting)
        theirs = self._opposing.numbers(opposing)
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
