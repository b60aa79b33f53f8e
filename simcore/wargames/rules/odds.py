"""Exact odds come from running the functions of `totals` over every roll.

Ways are counted in whole numbers and means are added exactly, so every processor gives the same digits.
"""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ...arrays import Array
from ..model import abilities as a
from ..model import totals
from ..model.figures import Dial, Figure
from ..model.settings import DiceRule
from . import legality

_D6 = range(1, 7)


class Odds(NamedTuple):
    hit: float
    critical_hit: float
    critical_miss: float
    clicks: Array  # the chance of each number from 0, misses included

    def mean_clicks(self, most: float = math.inf) -> float:
        return math.fsum(min(clicks, most) * share for clicks, share in enumerate(self.clicks.tolist()))


def attack_odds(
    dice: DiceRule, attack: int, defense: int, damage: Sequence[int], absorbed: int = 0, *, dodges: bool = False
) -> Odds:
    """`damage` lists the equally likely base damages."""
    rolls = totals.every_roll(dice)
    result = totals.outcome(dice, np.array(attack), np.array(defense), *rolls)
    undodged = sum(roll < totals.DODGES or not dodges for roll in _D6)
    lands = result.hit * np.where(result.automatic, len(_D6), undodged)  # for how many faces of the Dodge die
    base, nothing = np.array(damage)[:, None], np.array(0)
    dealt = totals.clicks(base, np.zeros(1, np.bool_), nothing, result.critical, np.array(absorbed))

    ways = np.bincount(dealt.ravel(), np.broadcast_to(lands, dealt.shape).ravel())
    every_way = dealt.size * len(_D6)
    ways[0] += every_way - ways.sum()
    fumbles = totals.fumbles(dice, rolls[0], rolls[1])
    hit = int(lands.sum()) / (lands.size * len(_D6))
    return Odds(hit, float(result.critical.mean()), float(fumbles.mean()), ways / every_way)


def opening_attacks(
    dice: DiceRule, figure: Figure, dial: Dial, target: Figure, aimed_at: Dial
) -> Iterator[tuple[str, Odds]]:
    """Yield each way that a fresh dial can hurt another on its own, face to face or across open ground."""
    click, defending = dial.clicks[0], aimed_at.clicks[0]
    attacker, defender = legality.PrintedClick(figure, dial, click), legality.PrintedClick(target, aimed_at, defending)
    may_strike = legality.may_fight(attacker)
    may_shoot = legality.may_fire(attacker) & legality.may_be_shot(defender, in_melee=defender.engaged)
    ways: list[tuple[str, bool, Sequence[int]]] = [("Close attack", False, [click.damage or 0])]
    ways += [("Ranged attack", True, [click.damage or 0])]
    for each in click.showing:
        if each.rolls_damage and not each.heals and (not each.magic or legality.open_to_magic(defender, each)):
            ways.append((each.name, each.action == "ranged", _D6))

    for name, ranged, damage in ways:
        if may_shoot if ranged else may_strike:
            heeded = [] if ranged and a.PIERCE in click.showing else defending.showing
            defense = (defending.defense or 0) + ranged * max((each.armor for each in heeded), default=0)
            absorbed = max((each.absorbs for each in heeded), default=0)
            dodges = a.DODGE in defending.showing
            yield name, attack_odds(dice, click.attack or 0, defense, damage, absorbed, dodges=dodges)
