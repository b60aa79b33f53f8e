"""Which pools are rolled. Wounds, holds, weaknesses and leadership are all modifiers: summed, then floored.

A `Fighter` holds arrays of any shape that broadcast, so these rules serve the battles in play and, run over a grid of
every figure and condition, the tables that make both the engine and the tactician fast.
"""

from dataclasses import dataclass
from enum import Enum, auto
from typing import NamedTuple

import numpy as np

from ..arrays import Array, Mask, either
from ..dice import Pool
from .cards import FIRST_RANK, SLOT
from .cast import Cast, movement_allowance
from .pools import Pools
from .skills import Ability, Effect, Kind

HELD_TO_HIT, HELD_TO_DODGE, CHARGING = Pool(+1), Pool(-2), Pool(-2)
WOUND_PENALTY = {"die": Pool(dice=-1), "pip": Pool(pips=-1)}
NOTICED_BY = {Kind.SNEAK: (Kind.DANGER_SENSE, Kind.TRACKING), Kind.TELEPORT_ATTACK: (Kind.DANGER_SENSE,)}


class Roll(Enum):
    ACT = auto()
    OPPOSE = auto()
    DAMAGE = auto()
    RESIST = auto()


WOUNDS_FALL_ON = {
    "own_action": {Roll.ACT, Roll.DAMAGE},
    "opposed_rolls": {Roll.ACT, Roll.OPPOSE},
    "every_roll": set(Roll),
}


@dataclass(frozen=True)
class Fighter:
    """Figures as they are now, as far as their pools go."""

    cast: Cast
    who: Array
    wounded: Mask
    held: Mask
    lapsed: Array  # the teams whose leadership no longer counts, as bits

    def stat(self, table: Array, row: Array | int = 0) -> Array:
        return table.take(self.cast.at(row, self.who))

    def rated(self, slot: Array | int) -> Pools:
        """As printed, with the leadership that is in force."""
        index = self.cast.at(slot, self.who)
        pool = self.cast.pools.take(index)
        for source, bonus in self.cast.lapsing.items():
            given = bonus.take(index)
            pool = pool.plus_if(self.lapsed & (1 << source) > 0, Pools(-given.dice, -given.pips))
        return pool

    def pool(self, slot: Array | int, roll: Roll) -> Pools:
        settings = self.cast.settings
        suffers = roll in WOUNDS_FALL_ON[settings.wounds]
        return self.rated(slot).plus_if(self.wounded & suffers, WOUND_PENALTY[settings.wound_penalty])

    def floored(self, pool: Pools) -> Pools:
        return pool.floored(self.cast.settings.min_dice)

    @property
    def movement(self) -> Array:
        return movement_allowance(self.rated(SLOT["movement"]).pips)


class Defence(NamedTuple):
    pool: Pools
    slot: Array  # the ability or skill that gives it

    def or_better(self, defender: Fighter, skill: Kind, allowed: Mask | bool = True) -> "Defence":
        if not defender.cast.has[skill].any():
            return self
        pool = defender.floored(defender.pool(SLOT[skill], Roll.OPPOSE))
        better = defender.stat(defender.cast.has[skill]) & allowed & pool.beats(self.pool)
        return Defence(self.pool.unless(better, pool), either(better, SLOT[skill], self.slot))


class AttackPools(NamedTuple):
    hit: Pools
    dodge: Pools
    damage: Pools
    resist: Pools


def to_hit(attacker: Fighter, skill: Array | int) -> Pools:
    """Before the target's state is counted, and not yet floored."""
    pool = attacker.pool(attacker.stat(attacker.cast.skills.hit, skill), Roll.ACT)
    return pool.plus_if(attacker.cast.effect_is(skill, Effect.CHARGE), CHARGING)


def damage(attacker: Fighter, skill: Array | int) -> Pools:
    """Before the target's weakness is counted, and not yet floored."""
    return attacker.pool(np.add(skill, FIRST_RANK, dtype=np.intp), Roll.DAMAGE)


def dodge(target: Fighter, slot: Array, pushed: Mask | bool = False) -> Defence:
    dodging_while_held = target.held & (slot == SLOT[Ability.DEXTERITY])
    own = target.floored(target.pool(slot, Roll.OPPOSE).plus_if(dodging_while_held, HELD_TO_DODGE))
    may_brace = pushed & ~target.stat(target.cast.anchored) if target.cast.anchored.any() else pushed
    return Defence(own, slot).or_better(target, Kind.IMMOVABLE, may_brace).or_better(target, Kind.CONFUSE)


def dodge_against(attacker: Fighter, skill: Array | int, target: Fighter) -> Defence:
    cast = attacker.cast
    return dodge(target, attacker.stat(cast.skills.dodge, skill), cast.effect_is(skill, Effect.PUSH))


def aimed(hit: Pools, harm: Pools, tag: Array, target: Fighter, dodging: Defence, resist: Array | int) -> AttackPools:
    """The four pools of an attack, once it has a target."""
    weakness = target.cast.weakness.take(target.cast.at(tag, target.who))
    return AttackPools(
        target.floored(hit.plus_if(target.held, HELD_TO_HIT)),
        dodging.pool,
        target.floored(harm + weakness),
        target.floored(target.pool(resist, Roll.RESIST)),
    )


def attack_pools(attacker: Fighter, skill: Array | int, target: Fighter) -> AttackPools:
    skills = attacker.cast.skills
    tag, resist = attacker.stat(skills.tag, skill), attacker.stat(skills.resist, skill)
    dodging = dodge_against(attacker, skill, target)
    return aimed(to_hit(attacker, skill), damage(attacker, skill), tag, target, dodging, resist)


def charge_pools(attacker: Fighter, target: Fighter, areas: Array) -> AttackPools:
    """A charge gains a pip for each area that it crosses."""
    cast = attacker.cast
    pools = attack_pools(attacker, cast.spans[Effect.CHARGE].start, target)
    if cast.settings.charge_pips in ("hit", "both"):
        pools = pools._replace(hit=pools.hit.plus_pips(areas))
    if cast.settings.charge_pips in ("damage", "both"):
        pools = pools._replace(damage=pools.damage.plus_pips(areas))
    return pools


def sneak_pools(attacker: Fighter, kind: Kind, target: Fighter) -> tuple[Pools, Defence]:
    willpower = SLOT[Ability.WILLPOWER]
    alertness = Defence(target.floored(target.pool(willpower, Roll.OPPOSE)), np.array([willpower], np.int8))
    for sense in NOTICED_BY[kind]:
        alertness = alertness.or_better(target, sense)
    return attacker.floored(attacker.pool(SLOT[kind], Roll.ACT)), alertness


def escape_pools(captive: Fighter, holder: Fighter, grip: Array) -> tuple[Pools, Pools]:
    """`grip` is the skill with which the holder took hold."""
    holding = holder.pool(holder.stat(holder.cast.skills.hit, grip), Roll.OPPOSE)
    return captive.floored(captive.pool(SLOT[Ability.STRENGTH], Roll.ACT)), holder.floored(holding)


class Assault(NamedTuple):
    """A mass assault so far: the best pool of each roll, and the dice of all the members."""

    hit: Pools
    hit_dice: Array
    damage: Pools
    damage_dice: Array
    tag: Array

    @classmethod
    def of(cls, member: Fighter, skill: Array) -> "Assault":
        hit, harm = member.floored(to_hit(member, skill)), member.floored(damage(member, skill))
        return cls(hit, hit.dice, harm, harm.dice, member.stat(member.cast.skills.tag, skill))

    def joined(self, joins: Mask, other: "Assault") -> "Assault":
        hits_better, harms_more = joins & other.hit.beats(self.hit), joins & other.damage.beats(self.damage)
        return Assault(
            self.hit.unless(hits_better, other.hit),
            self.hit_dice + joins * other.hit_dice,
            self.damage.unless(harms_more, other.damage),
            self.damage_dice + joins * other.damage_dice,
            either(harms_more, other.tag, self.tag),
        )

    def pools(self, target: Fighter) -> AttackPools:
        """The best pool, plus a pip for each die in the others'."""
        hit = self.hit.plus_pips(self.hit_dice - self.hit.dice)
        harm = self.damage.plus_pips(self.damage_dice - self.damage.dice)
        return aimed(hit, harm, self.tag, target, dodge_assault(target), SLOT[Ability.ARMOR])


def dodge_assault(target: Fighter) -> Defence:
    return dodge(target, np.array([SLOT[Ability.DEXTERITY]], np.int8))


def every_pair(cast: Cast, conditions: int) -> tuple[Array, Array]:
    """`who` of every figure and of everyone in its matchup, as (who, local), with axes to spare for conditions."""
    who = np.arange(cast.size)[:, None]
    spare = (..., *[None] * conditions)
    return who[spare], (who - who % cast.rows + np.arange(cast.rows))[spare]


def fresh(cast: Cast, who: Array, wounded: Mask | bool = False, held: Mask | bool = False) -> Fighter:
    """Figures under leadership that has not lapsed."""
    return Fighter(cast, who, np.atleast_1d(wounded), np.atleast_1d(held), np.zeros(1, np.uint8))
