"""`Pools` holds many pools at once, in any shape that broadcasts."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from ...arrays import Array, Mask, at_least, either, only_if
from ...dice import Pool


@dataclass(frozen=True)
class Pools:
    dice: Array
    pips: Array

    @classmethod
    def side_by_side(cls, *pools: "Pools") -> Self:
        """Stack pools that are rolled together along a new last axis."""
        parts = np.broadcast_arrays(*(each.dice for each in pools), *(each.pips for each in pools))
        return cls(np.stack(parts[: len(pools)], axis=-1), np.stack(parts[len(pools) :], axis=-1))

    def __add__(self, other: "Pools | Pool") -> "Pools":
        return Pools(self.dice + other.dice, self.pips + other.pips)

    def __neg__(self) -> "Pools":
        return Pools(-self.dice, -self.pips)

    def plus_pips(self, pips: Array | int) -> "Pools":
        return Pools(self.dice, self.pips + pips)

    def plus_if(self, condition: Mask, change: "Pools | Pool") -> "Pools":
        return self + Pools(only_if(condition, change.dice), only_if(condition, change.pips))

    def floored(self, min_dice: int) -> "Pools":
        return Pools(at_least(self.dice, min_dice), self.pips)

    def beats(self, other: "Pools") -> Mask:
        """A figure that may choose takes the highest mean, then the most dice."""
        ahead = 7 * (self.dice - other.dice) + 2 * (self.pips - other.pips)
        better: Mask = (ahead > 0) | (ahead == 0) & (self.dice > other.dice)
        return better

    def unless(self, condition: Mask, other: "Pools") -> "Pools":
        return Pools(either(condition, other.dice, self.dice), either(condition, other.pips, self.pips))

    def take(self, index: Array, axis: int | None = None) -> "Pools":
        return Pools(self.dice.take(index, axis, mode="wrap"), self.pips.take(index, axis, mode="wrap"))
