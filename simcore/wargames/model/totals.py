"""The arithmetic of an attack is handed the rolls, so it serves battles, exact odds and tactics alike."""

from functools import cache
from typing import NamedTuple

import numpy as np

from ...arrays import Array, Mask, at_least, ones, only_if
from .settings import DiceRule

CAPTURE_DEFENSE = 2
DODGES = 4  # or more, on a d6
SIDES: dict[DiceRule, tuple[int, ...]] = {"wargames": (6, 12, 12), "unlimited": (6, 6)}
"""These are the attacker's two dice, and the defender's if it has one."""


class Outcome(NamedTuple):
    hit: Mask
    automatic: Mask  # a hit whatever the totals
    critical: Mask


def fumbles(dice: DiceRule, first: Array, second: Array) -> Mask:
    """Return which rolls are critical misses."""
    fumbled: Mask = second == 1 if dice == "wargames" else first + second == 2
    return fumbled


def outcome(dice: DiceRule, attack: Array, defense: Array, first: Array, second: Array, *guard: Array) -> Outcome:
    total = attack + first + second
    if dice == "wargames":
        enough, critical, no_defence = total > defense + guard[0], second == 12, guard[0] == 1
    else:
        enough, critical, no_defence = total >= defense, first + second == 12, np.zeros(total.shape, np.bool_)

    sound = ~fumbles(dice, first, second)
    automatic = sound & (critical | no_defence)
    return Outcome(automatic | sound & enough, automatic, critical)


def clicks(base: Array, doubled: Mask, extra: Array, critical: Mask, absorbed: Array) -> Array:
    """Return the clicks that a hit deals."""
    return at_least(base + only_if(doubled, base) + extra + ones(critical) - absorbed, 0)


@cache
def every_roll(dice: DiceRule) -> Array:
    """Return all the equally likely rolls, as (dice, rolls)."""
    return np.indices(SIDES[dice]).reshape(len(SIDES[dice]), -1) + 1


@cache
def hit_chances(dice: DiceRule) -> Array:
    """Return the chance to hit, indexed by defense less attack (-128 to 127) as an unsigned byte."""
    gaps = np.arange(256, dtype=np.uint8).view(np.int8).astype(np.int16)[:, None]
    chances: Array = outcome(dice, np.zeros_like(gaps), gaps, *every_roll(dice)).hit.mean(axis=1)
    return chances
