"""Rolling pools against each other, and telling the listener what came up."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from ...arrays import Array, Mask, only_if, spread
from ..action import SNEAKS
from ..engine.fielded_figure import SLOT, Basic
from ..engine.pool_arrays import Pools
from ..engine.pool_cache import HoldCache, PairCache
from ..engine.selection import Selection
from ..engine.stats import CurrentStats
from ..engine.tables import FigureTables
from ..model.totals import health_lost, total, wins
from ..skills import Kind
from .pools import NOTICED_BY, AttackPools, Defence, attack_pools, dodge, escape_pools, sneak_pools

DEFENCES = (Kind.CONFUSE, Kind.DANGER_SENSE, Kind.TRACKING, Kind.IMMOVABLE)


Blow = Callable[[], Array]  # asked for only by immunities and listeners


class Outcome(NamedTuple):
    hit: Mask
    lost: Array  # 0 on a miss


class PoolCache:
    """The pools of each contest between two figures, side by side."""

    def __init__(self, tables: FigureTables) -> None:
        self._attacks = PairCache(tables, tables.skill_count, lambda *pair: _planes(*attack_pools(*pair)))
        self._escapes = HoldCache(tables, lambda *hold: _planes(*escape_pools(*hold)))
        self._sneaks = {kind: PairCache(tables, 1, partial(_sneak_planes, kind)) for kind in SNEAKS}

    def attack(self, attacker: Selection, skill: Array, target: Selection) -> Pools:
        return Pools(*self._attacks.look_up(attacker, skill, target))

    def escape(self, captive: Selection, holder: Selection) -> Pools:
        return Pools(*self._escapes.look_up(captive, holder))

    def sneak(self, attacker: Selection, kind: Kind, target: Selection) -> Pools:
        return Pools(*self._sneaks[kind].look_up(attacker, np.zeros(1, np.int8), target))


def _planes(*pools: Pools) -> list[Array]:
    together = Pools.side_by_side(*pools)
    return [together.dice, together.pips]


def _sneak_planes(kind: Kind, attacker: CurrentStats, detail: Array, target: CurrentStats) -> list[Array]:
    stealth, alertness = sneak_pools(attacker, kind, target)
    return _planes(stealth, alertness.pool)


def roll(figure: Selection, keys: Array, pools: Pools) -> Array:
    """The totals of pools that stand side by side, with the pools first."""
    return total(figure.context.dice.sums(keys, pools.dice), pools.pips).T


def opposed(actor: Selection, other: Selection, roles: tuple[str, str], pools: Pools) -> Mask:
    mine, theirs = roll(actor, actor.keys(roles[0]), pools)
    if actor.wanted("roll"):
        actor.emit_roll(roles[0], other, pools.column(0), mine)
        other.emit_roll(roles[1], actor, pools.column(1), theirs)
    return wins(mine, theirs, actor.tables.settings)


def resolve(
    attacker: Selection, attack_id: Blow, target: Selection, pools: Pools, totals: Array, unopposed: Mask | bool = False
) -> Outcome:
    """What the four totals of an attack come to."""
    tables = attacker.tables
    to_hit, to_dodge, damage, resistance = totals
    hit = wins(to_hit, to_dodge, tables.settings)
    if unopposed is not False:
        hit |= unopposed
    works = hit & ~target.stats.is_immune_in(attack_id()) if tables.modifiers.immunities else hit

    if attacker.wanted("roll"):
        rollers = [(attacker, target), (target, attacker)] * 2
        counts = [np.logical_not(unopposed)] * 2 + [works & tables.skills.harms.take(attack_id())] * 2
        for n, role in enumerate(AttackPools._fields):
            rollers[n][0].emit_roll(role, rollers[n][1], pools.column(n), totals[n], counts[n])
        target.emit("immune", hit & ~works)
    if attacker.wanted("use") and tables.may_stand_in.any():
        _credit_dodges(target, attack_id(), ~hit, np.logical_not(unopposed))
    return Outcome(works, only_if(works, health_lost(damage, resistance)))


def _credit_dodges(target: Selection, attack_id: Array, held_off: Mask, rolled: Mask) -> None:
    skilled = (spread(target.stat(target.tables.may_stand_in), len(target)) & rolled).nonzero()[0]
    if defender := target.repeated(skilled):
        credit(defender, dodge(defender.stats, spread(attack_id, len(target))[skilled]), held_off[skilled])


def sneak(attacker: Selection, kind: Kind, target: Selection, book: PoolCache) -> Mask:
    """A free roll before an attack. The try is spent whether it works or not."""
    state, tables = attacker.state, attacker.tables
    assert isinstance(attacker.rows, int)
    tries = state.tries[tables.sneakers.index(attacker.rows)]
    target.write(tries, target.read(tries) | SNEAKS[kind])

    deed = np.maximum(attacker.stat(tables.deeds[kind]), Basic.SNEAK)
    attacker.emit("sneak", target=target, deed=deed)
    unseen = opposed(attacker, target, ("sneak", "notice"), book.sneak(attacker, kind, target))
    attacker.emit("use", deed=deed, hit=unseen)
    if target.wanted("use") and any(tables.has[sense].any() for sense in NOTICED_BY[kind]):
        credit(target, sneak_pools(attacker.stats, kind, target.stats)[1], ~unseen)
    return unseen


def credit(defender: Selection, defence: Defence, held_off: Mask) -> None:
    """Count the use of a skill that stood in for the defender's own ability."""
    for kind in DEFENCES if defender.wanted("use") else ():
        used = defence.slot == SLOT[kind]
        if used.any():
            defender.emit("use", used, deed=defender.stat(defender.tables.deeds[kind]), hit=held_off)
