"""Make estimates with 95% intervals from whole counts. A `family` of intervals all hold together."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from statistics import NormalDist
from typing import Any, Self, TypeVar

import numpy as np

from simcore.arrays import Array

CONFIDENCE = 0.95
_DIGITS = 12  # kept of a power or a quantile, whose last digits differ between maths libraries

Key = TypeVar("Key")


@dataclass(frozen=True)
class Estimate:
    value: float
    low: float
    high: float
    count: int  # of the battles, or other trials, behind it

    def excludes(self, value: float) -> bool:
        return not self.low <= value <= self.high

    def less(self, other: Self) -> "Estimate":
        """Return the difference from an independent estimate, by Newcombe's square-and-add method."""
        value = self.value - other.value
        low = value - math.hypot(self.value - self.low, other.high - other.value)
        high = value + math.hypot(self.high - self.value, other.value - other.low)
        return Estimate(value, low, high, self.count + other.count)

    def __neg__(self) -> "Estimate":
        return Estimate(-self.value, -self.high, -self.low, self.count)

    def divided(self, parts: int) -> "Estimate":
        return Estimate(self.value / parts, self.low / parts, self.high / parts, self.count)


def contenders(estimates: Mapping[Key, Estimate]) -> list[Key]:
    """Return the highest, and after it all whose intervals reach its own. One alone is clearly the highest."""
    ranked = sorted(estimates, key=lambda key: -estimates[key].value)
    return [key for key in ranked if estimates[key].high >= estimates[ranked[0]].low]


def columns(name: str, estimate: Estimate | None, prefix: str | None = None) -> dict[str, Any]:
    """Return an estimate as keys of a row: `score`, `score_low` and `score_high`, unless the ends have a `prefix`."""
    prefix = f"{name}_" if prefix is None else prefix
    values = (estimate.value, estimate.low, estimate.high) if estimate else (None, None, None)
    return dict(zip((name, f"{prefix}low", f"{prefix}high"), values, strict=True))


@dataclass(frozen=True)
class Sums:
    """An interval needs only these sums of whole numbers. They add exactly, so the order of work never shows."""

    count: int = 0
    total: int = 0
    squares: int = 0

    @classmethod
    def of(cls, values: Array) -> Self:
        wide = values.astype(np.int64)
        return cls(wide.size, int(wide.sum()), int((wide * wide).sum()))

    def __add__(self, other: "Sums") -> "Sums":
        return Sums(self.count + other.count, self.total + other.total, self.squares + other.squares)

    @property
    def variance(self) -> float:
        return (self.count * self.squares - self.total**2) / self.count**2


def critical(family: int = 1) -> float:
    """Return how many standard errors make this many intervals all hold, however they are correlated (Šidák)."""
    return round(NormalDist().inv_cdf((1 + round(CONFIDENCE ** (1 / family), _DIGITS)) / 2), _DIGITS)


def rate(successes: int, trials: int, family: int = 1) -> Estimate:
    return share(Sums(trials, successes, successes), family=family)


def share(sums: Sums, whole: int = 1, family: int = 1) -> Estimate:
    """Estimate the mean of values from 0 to `whole`, as a fraction. For all-or-nothing values, this is Wilson's."""
    return _bounded(sums, whole, 0, critical(family))


def paired(differences: Sums, whole: int = 1, family: int = 1) -> Estimate:
    """Estimate the mean of differences from -`whole` to `whole`, as a fraction."""
    if differences.squares == 0:
        unseen = 1 - round((1 - CONFIDENCE) ** (1 / differences.count), _DIGITS)  # the rule of three
        return Estimate(0.0, -unseen, unseen, differences.count)
    return _bounded(differences, whole, -1, critical(family))


def mean(sums: Sums) -> Estimate:
    """Estimate the mean of counts that have no useful ceiling, such as rounds."""
    value = sums.total / sums.count
    # The 1 is a battle that differed by one, so that a sample with no spread does not claim to be exact.
    margin = critical() * math.sqrt(sums.count * sums.variance + 1) / sums.count
    return Estimate(value, max(0.0, value - margin), value + margin, sums.count)


def _bounded(sums: Sums, whole: int, floor: int, z: float) -> Estimate:
    """Return Wilson's interval with the sample's own variance, for values from `floor` to 1."""
    n, value = sums.count, sums.total / (sums.count * whole)
    middle, reach = (1 + floor) / 2, (1 - floor) / 2
    centre = (n * value + z * z * middle) / (n + z * z)
    margin = z * math.sqrt(n * sums.variance / whole**2 + (z * reach) ** 2) / (n + z * z)
    return Estimate(value, max(float(floor), min(value, centre - margin)), min(1.0, max(value, centre + margin)), n)
