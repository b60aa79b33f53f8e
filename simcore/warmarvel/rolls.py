"""Rolling pools against each other, and telling the listener what came up."""

from typing import NamedTuple

import numpy as np

from ..arrays import Array, Mask, ones, only_if, spread
from ..memo import Memo
from .action import SNEAKS
from .cards import SLOT, Basic
from .cast import Cast
from .combat import WOUNDED, health_lost, total, wins
from .contests import AttackPools, Defence, attack_pools, dodge, sneak_pools
from .fighters import Fighter, every_pair, fresh
from .pools import Pools
from .scene import Figures
from .skills import Kind

LARGEST_TABLE = 4_000_000  # entries; past it, working a value out when it is needed is cheaper than tabling it
DEFENCES = (Kind.CONFUSE, Kind.DANGER_SENSE, Kind.TRACKING, Kind.IMMOVABLE)


class Outcome(NamedTuple):
    hit: Mask
    lost: Array  # 0 on a miss


class PoolBook:
    """`attack_pools`, worked out once: beforehand where wounds and holds are all that changes, else as needed."""

    def __init__(self, cast: Cast) -> None:
        self.table = None
        self.memo = Memo(2, np.int16, (4,))
        if cast.steady and cast.skill_count * cast.size * cast.rows * 8 <= LARGEST_TABLE:
            attacker, target = every_pair(cast, conditions=3)
            wounded, target_wounded, held = np.indices((2, 2, 2), sparse=True, dtype=np.bool_)
            skill = np.arange(cast.skill_count).reshape(-1, 1, 1, 1, 1, 1)
            pools = attack_pools(fresh(cast, attacker, wounded), skill, fresh(cast, target, target_wounded, held))
            together = Pools.side_by_side(*pools)
            self.table = Pools(together.dice.reshape(-1, 4), together.pips.reshape(-1, 4))

    def look_up(self, attacker: Figures, skill: Array, blow: Array, target: Figures) -> Pools:
        if self.table is None:
            return self._recall(attacker.fighter, np.broadcast_to(skill, len(attacker)), target.fighter)
        cast = attacker.cast
        condition = 4 * ones(attacker.health == WOUNDED) + 2 * ones(target.health == WOUNDED)
        if attacker.state.anyone_grappled:
            condition += target.holder > 0
        index = blow * (8 * cast.rows)
        index += np.multiply(target.local if cast.gathered else target.rows, 8, dtype=np.int16) + condition
        return self.table.take(index, axis=0)

    def _recall(self, attacker: Fighter, skill: Array, target: Fighter) -> Pools:
        def work_out(index: tuple[Array, ...]) -> list[Array]:
            me, them = attacker.only(skill.shape, index), target.only(skill.shape, index)
            pools = Pools.side_by_side(*attack_pools(me, skill[index], them))
            return [pools.dice, pools.pips]

        prints = attacker.fingerprint("attacker", skill) + target.fingerprint("target")
        return Pools(*self.memo.recall(prints, (0, 1), work_out))


def roll(figure: Figures, keys: Array, pools: Pools) -> Array:
    """The totals of pools that stand side by side, with the pools first."""
    dice = np.broadcast_to(pools.dice, (len(figure), pools.dice.shape[-1]))
    return total(figure.scene.dice.sums(keys, dice), pools.pips).T


def opposed(actor: Figures, other: Figures, roles: tuple[str, str], acting: Pools, opposing: Pools) -> Mask:
    mine, theirs = roll(actor, actor.keys(roles[0]), Pools.side_by_side(acting, opposing))
    actor.tell_roll(roles[0], other, acting, mine)
    other.tell_roll(roles[1], actor, opposing, theirs)
    return wins(mine, theirs, actor.cast.settings)


def resolve(
    attacker: Figures, blow: Array, target: Figures, pools: Pools, totals: Array, unopposed: Mask | bool = False
) -> Outcome:
    """What the four totals of an attack come to."""
    cast = attacker.cast
    to_hit, to_dodge, damage, resistance = totals
    hit = wins(to_hit, to_dodge, cast.settings)
    if unopposed is not False:
        hit |= unopposed
    works = hit & ~target.fighter.shrugs_off(blow) if cast.influences.immunities else hit

    if attacker.wanted("roll"):
        rollers = [(attacker, target), (target, attacker)] * 2
        counts = [np.logical_not(unopposed)] * 2 + [works & cast.skills.harms.take(blow)] * 2
        for n, role in enumerate(AttackPools._fields):
            rollers[n][0].tell_roll(
                role, rollers[n][1], Pools(pools.dice[:, n], pools.pips[:, n]), totals[n], counts[n]
            )
        target.tell("immune", hit & ~works)
    if attacker.wanted("use") and cast.may_stand_in.any():
        _credit_dodges(target, blow, ~hit, np.logical_not(unopposed))
    return Outcome(works, only_if(works, health_lost(damage, resistance)))


def _credit_dodges(target: Figures, blow: Array, held_off: Mask, rolled: Mask) -> None:
    skilled = (spread(target.stat(target.cast.may_stand_in), len(target)) & rolled).nonzero()[0]
    if defender := target.repeated(skilled):
        credit(defender, dodge(defender.fighter, spread(blow, len(target))[skilled]), held_off[skilled])


def sneak(attacker: Figures, kind: Kind, target: Figures) -> Mask:
    """A free roll before an attack. The try is spent whether it works or not."""
    state = attacker.state
    assert isinstance(attacker.rows, int)
    tries = state.tries[state.cast.sneakers.index(attacker.rows)]
    target.write(tries, target.read(tries) | SNEAKS[kind])

    deed = np.maximum(attacker.stat(state.cast.deeds[kind]), Basic.SNEAK)
    attacker.tell("sneak", target=target, deed=deed)
    stealth, alertness = sneak_pools(attacker.fighter, kind, target.fighter)
    unseen = opposed(attacker, target, ("sneak", "notice"), stealth, alertness.pool)
    attacker.tell("use", deed=deed, hit=unseen)
    credit(target, alertness, ~unseen)
    return unseen


def credit(defender: Figures, defence: Defence, held_off: Mask) -> None:
    """Count the use of a skill that stood in for the defender's own ability."""
    for kind in DEFENCES if defender.wanted("use") else ():
        used = defence.slot == SLOT[kind]
        if used.any():
            defender.tell("use", used, deed=defender.stat(defender.cast.deeds[kind]), hit=held_off)
