"""Exact odds, from running the combat rules over every pair of totals."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ...arrays import Array
from ...dice import Pool, outcome_chances, total_chances
from ..engine.fielded_figure import standard_order
from ..engine.pool_arrays import Pools
from ..engine.stats import usual_stats
from ..engine.tables import FigureTables, WarMarvelMatchup
from ..model.settings import Settings
from ..model.totals import health_lost, wins
from ..skills import Effect
from .pools import attack_pools


class AttackOdds(NamedTuple):
    hit: float
    lost: Array  # the chance of each loss of health from 0 up, misses included


class FigureOdds(NamedTuple):
    """One attack of one figure on one enemy, as they start the battle. Figures are numbered as in events."""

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
    chance, dealt, resisted = hit_chance(hit, dodge, settings), total_chances(damage), total_chances(resist)
    losses = health_lost(np.arange(len(dealt))[:, None], np.arange(len(resisted)))
    lost = chance * outcome_chances(losses, np.outer(dealt, resisted))
    lost[0] += 1 - chance
    return AttackOdds(chance, np.trim_zeros(lost, "b"))


def matchup_odds(matchup: WarMarvelMatchup) -> Iterator[FigureOdds]:
    """Every attack that takes health without moving, on every enemy, with the usual powers and no sneak."""
    tables = FigureTables([matchup], dict.fromkeys(matchup.tactics, standard_order))
    by_number = sorted(np.flatnonzero(tables.present), key=lambda figure_id: tables.number[figure_id])
    skills = [n for effect in (Effect.KNOCK_OUT, Effect.DAMAGE, Effect.AREA_DAMAGE) for n in tables.spans[effect]]
    known: dict[tuple[Pool, ...], AttackOdds] = {}
    for figure_id in by_number:
        enemies = np.array([other for other in by_number if tables.side[other] != tables.side[figure_id]])
        me, them = (usual_stats(tables, each, tables.health[each] == 1) for each in (np.array([figure_id]), enemies))
        for skill in (skill for skill in skills if tables.skills.range[skill, figure_id] >= 0):
            rolled = Pools.side_by_side(*attack_pools(me, skill, them))
            immune = np.broadcast_to(them.is_immune_in(tables.at(skill, me.figure_id)), enemies.shape)
            for target, dice, pips, safe in zip(
                enemies, rolled.dice.tolist(), rolled.pips.tolist(), immune, strict=True
            ):
                pools, health = tuple(map(Pool, dice, pips)), int(tables.health[target])
                if pools not in known:
                    known[pools] = attack_odds(pools[0], pools[1], pools[2], pools[3], matchup.settings)
                chance, lost = AttackOdds(0.0, np.ones(1)) if safe else known[pools]
                if skill in tables.spans[Effect.KNOCK_OUT]:
                    pools, lost = pools[:2], np.r_[1 - chance, np.zeros(health - 1), chance]
                lost = outcome_chances(np.arange(len(lost)).clip(max=health), lost, highest=health)
                numbers = (
                    int(tables.number[figure_id]),
                    int(tables.number[target]),
                    int(tables.skills.deed[skill, figure_id]),
                )
                yield FigureOdds(*numbers, pools, AttackOdds(chance, lost))
