"""Exact odds come from running the rules of an attack over every pair of totals."""

from collections.abc import Iterator
from functools import cache, partial
from typing import NamedTuple

import numpy as np

from ...arrays import Array
from ...dice import Pool, outcome_chances, total_chances
from ..engine.fielded_figure import standard_order
from ..engine.pool_arrays import Pools
from ..engine.stats import usual_stats
from ..engine.tables import FigureTables, WarMarvelMatchup
from ..model.settings import Settings
from ..model.totals import WOUNDED, health_lost, wins
from ..skills import HARMFUL, Effect
from .pools import attack_pools


class AttackOdds(NamedTuple):
    hit: float
    lost: Array  # the chance of each loss of health from 0 up, misses included


class FigureOdds(NamedTuple):
    """These are for one attack on one enemy, as both start the battle. Figures are numbered as in events."""

    figure: int
    target: int
    deed: int
    pools: tuple[Pool, ...]  # to hit and to dodge; then, unless it is a KO, damage and resistance
    odds: AttackOdds  # overkill is not counted, so the last entry of `lost` is the chance of felling the target


def hit_chance(acting: Pool, opposing: Pool, settings: Settings) -> float:
    mine, theirs = total_chances(acting), total_chances(opposing)
    hits = wins(np.arange(len(mine))[:, None], np.arange(len(theirs)), settings)
    return float(outcome_chances(hits, np.outer(mine, theirs), highest=1)[1])


def attack_odds(hit: Pool, dodge: Pool, damage: Pool, resist: Pool, settings: Settings) -> AttackOdds:
    hit, dodge, damage, resist = (Pool(max(p.dice, settings.min_dice), p.pips) for p in (hit, dodge, damage, resist))
    chance = hit_chance(hit, dodge, settings)
    dealt = total_chances(damage)
    resisted = total_chances(resist)
    losses = health_lost(np.arange(len(dealt))[:, None], np.arange(len(resisted)))
    lost = chance * outcome_chances(losses, np.outer(dealt, resisted))
    lost[0] += 1 - chance
    return AttackOdds(chance, np.trim_zeros(lost, "b"))


def matchup_odds(matchup: WarMarvelMatchup) -> Iterator[FigureOdds]:
    """Yield every attack that takes health without moving, on every enemy, with the usual powers and no sneak."""
    tables = FigureTables([matchup], dict.fromkeys(matchup.tactics, standard_order))
    number = tables.number.tolist()
    odds_of = cache(partial(attack_odds, settings=matchup.settings))
    by_number = sorted(np.flatnonzero(tables.present), key=number.__getitem__)
    for figure in by_number:
        enemies = np.array([other for other in by_number if tables.side[other] != tables.side[figure]])
        me, them = (usual_stats(tables, ids, tables.health[ids] == WOUNDED) for ids in (np.array([figure]), enemies))
        for skill in (skill for skill in tables.skills_with(*HARMFUL) if tables.skills.range[skill, figure] >= 0):
            rolled = Pools.side_by_side(*attack_pools(me, skill, them))
            deed = int(tables.skills.deed[skill, figure])
            immune = np.broadcast_to(them.is_immune_in(tables.at(skill, me.figure_id)), enemies.shape)
            for place, target in enumerate(enemies):
                pools = tuple(map(Pool, rolled.dice[place].tolist(), rolled.pips[place].tolist()))
                health = int(tables.health[target])
                chance, lost = AttackOdds(0.0, np.ones(1)) if immune[place] else odds_of(*pools)
                if tables.effect_of[skill] is Effect.KNOCK_OUT:
                    pools = pools[:2]
                    lost = np.r_[1 - chance, np.zeros(health - 1), chance]
                lost = outcome_chances(np.arange(len(lost)).clip(max=health), lost, highest=health)
                yield FigureOdds(number[figure], number[target], deed, pools, AttackOdds(chance, lost))
