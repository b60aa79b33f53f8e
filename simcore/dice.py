"""A `Pool` is some six-sided dice. Its exact chances are worked out here, and `Dice` rolls many pools at once.

Chances are added in a fixed order, so they are the same on every processor. `@` and `np.convolve` do not promise that.
"""

import math
from dataclasses import dataclass
from functools import cache
from typing import Self

import numpy as np

from .arrays import Array, narrowest
from .random_keys import bits, fractions, nth


@dataclass(frozen=True)
class Pool:
    """`3D+1` is three dice and a pip. As a modifier, either part may be negative."""

    dice: int = 0
    pips: int = 0

    def __add__(self, other: Self) -> "Pool":
        return Pool(self.dice + other.dice, self.pips + other.pips)

    def __str__(self) -> str:
        return f"{self.dice}D{self.pips:+d}" if self.pips else f"{self.dice}D"

    @property
    def signed(self) -> str:
        """Write the pool as a modifier: `+1D`, `-2` or `+1D+2`."""
        return f"{self.pips:+d}" if not self.dice else f"+{self}" if self.dice > 0 else str(self)

    @property
    def mean(self) -> float:
        return 3.5 * self.dice + self.pips


@cache
def sum_chances(dice: int) -> Array:
    """Return the chance of each sum from 0 to 6 * dice."""
    if dice <= 0:
        return np.ones(1)
    # Asking for the smaller pools in rising order keeps the recursion shallow.
    fewer = [sum_chances(smaller) for smaller in range(dice)][-1]
    chances = np.zeros(len(fewer) + 6)
    for face in range(1, 7):
        chances[face : face + len(fewer)] += fewer
    return chances / 6


def total_chances(pool: Pool) -> Array:
    """Return the chance of each total from 0 up. A total is never below 0."""
    chances = sum_chances(pool.dice)
    return outcome_chances(np.maximum(np.arange(len(chances)) + pool.pips, 0), chances)


def outcome_chances(outcomes: Array, chances: Array, highest: int = 0) -> Array:
    """Return the chance of each outcome from 0 to at least `highest`, given the outcome and the chance of every case.

    An outcome that is certain gets exactly 1.
    """
    sums = np.bincount(outcomes.ravel(), weights=chances.ravel(), minlength=highest + 1)
    return sums / math.fsum(sums.tolist())


_CELL_BITS = 13
_CELLS = 1 << _CELL_BITS
_STRADDLES = -1


class Dice:
    """This rolls pools of up to `most` dice by inverse CDF, so that on the same key a bigger pool never rolls less.

    A guide table gives the sum for each of a few thousand equal cells. The few cells that straddle two sums draw
    more bits, which keeps the chances exact.
    """

    def __init__(self, most: int) -> None:
        cumulative = [np.cumsum(sum_chances(dice))[:-1].clip(max=1) for dice in range(most + 1)]
        edges = np.arange(_CELLS + 1) / _CELLS
        guides = []
        for limits in cumulative:
            low = np.searchsorted(limits, edges[:-1], "right")
            high = np.searchsorted(limits, edges[1:], "left")
            guides.append(np.where(low == high, low, _STRADDLES))
        self._guide = np.concatenate(guides).astype(narrowest(6 * most))
        self._cell_type = np.min_scalar_type(max(len(self._guide) - 1, _CELLS))
        # One sorted list serves every pool, each shifted by its number of dice.
        self._limits = np.concatenate([dice + limits for dice, limits in enumerate(cumulative)])
        self._starts = np.cumsum([0] + [len(limits) for limits in cumulative])

    def sums(self, keys: Array, dice: Array) -> Array:
        """For each key, roll one, two or four pools: `dice` and the result are (keys, pools)."""
        pools = dice.shape[1]
        cells = bits(keys).astype(f"<u{2 * pools}", copy=False).view("<u2").reshape(-1, pools)
        cells >>= 16 - _CELL_BITS
        cells = cells.astype(self._cell_type, copy=False)
        cells += dice.astype(self._cell_type) * _CELLS
        sums: Array = self._guide.take(cells, mode="wrap").astype(np.int16, copy=False)
        unsure = (sums.ravel() == _STRADDLES).nonzero()[0]
        if len(unsure):
            key, pool = np.divmod(unsure, pools)
            cell = cells.take(unsure)
            exact = (cell + fractions(keys[key] + nth("within a cell", pool))) / _CELLS
            sums.put(unsure, np.searchsorted(self._limits, exact, "right") - self._starts[cell >> _CELL_BITS])
        return sums
