"""Which pools are rolled in each attack, sneak and escape."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ...arrays import Array, Mask, either
from ...dice import Pool
from ..engine.fielded_figure import FIRST_RANK, SLOT
from ..engine.pool_arrays import Pools
from ..engine.stats import CurrentStats, RollPurpose
from ..model.settings import Settings
from ..skills import Ability, Effect, Kind

HELD_TO_HIT, HELD_TO_DODGE, CHARGING = Pool(+1), Pool(-2), Pool(-2)
NOTICED_BY = {Kind.SNEAK: (Kind.DANGER_SENSE, Kind.TRACKING), Kind.TELEPORT_ATTACK: (Kind.DANGER_SENSE,)}


class Defence(NamedTuple):
    pool: Pools
    slot: Array  # the ability or skill that gives it

    def or_better(
        self, defender: CurrentStats, skill: Kind, attack_id: Array | None, allowed: Mask | bool = True
    ) -> "Defence":
        if not defender.tables.has[skill].any():
            return self
        pool = defender.floored(defender.pool(SLOT[skill], RollPurpose.OPPOSE, attack_id))
        better = defender.stat(defender.tables.has[skill]) & allowed & pool.beats(self.pool)
        return Defence(self.pool.unless(better, pool), either(better, SLOT[skill], self.slot))


class AttackPools(NamedTuple):
    hit: Pools
    dodge: Pools
    damage: Pools
    resist: Pools


class AttackerPools(NamedTuple):
    """The attacker's side of an attack, before the target is counted and before any floor."""

    attack_id: Array
    hit: Pools
    damage: Pools

    @classmethod
    def of(cls, attacker: CurrentStats, skill: Array | int) -> "AttackerPools":
        tables = attacker.tables
        attack_id = tables.at(skill, attacker.figure_id)
        hit = attacker.pool(tables.skills.hit.take(attack_id), RollPurpose.ACT, attack_id)
        damage = attacker.pool(np.add(skill, FIRST_RANK, dtype=np.intp), RollPurpose.DAMAGE, attack_id)
        return cls(attack_id, hit.plus_if(tables.effect_is(skill, Effect.CHARGE), CHARGING), damage)

    def at(self, target: CurrentStats) -> AttackPools:
        tables, attack_id = target.tables, self.attack_id
        by_tag, by_nature = (
            tables.at(tags.take(attack_id), target.figure_id) for tags in (tables.skills.tag, tables.skills.nature)
        )
        weakness = tables.weakness.take(by_tag) + tables.weakness.take(by_nature)
        dodging, resisting = (
            dodge(target, attack_id).pool,
            target.pool(tables.skills.resist.take(attack_id), RollPurpose.RESIST, attack_id),
        )
        if tables.pierce.dice.any() or tables.pierce.pips.any():
            pierce, harms = -tables.pierce.take(attack_id), tables.skills.harms.take(attack_id)
            dodging, resisting = dodging.plus_if(~harms, pierce), resisting.plus_if(harms, pierce)
        pools = self.hit.plus_if(target.held, HELD_TO_HIT), dodging, self.damage + weakness, resisting
        return AttackPools(*map(target.floored, pools))


def dodge(target: CurrentStats, attack_id: Array) -> Defence:
    tables = target.tables
    slot = tables.skills.dodge.take(attack_id)
    dodging_while_held = target.held & (slot == SLOT[Ability.DEXTERITY])
    own = target.floored(target.pool(slot, RollPurpose.OPPOSE, attack_id).plus_if(dodging_while_held, HELD_TO_DODGE))
    may_brace = tables.skills.pushes.take(attack_id) & ~target.stat(tables.anchored)
    return (
        Defence(own, slot)
        .or_better(target, Kind.IMMOVABLE, attack_id, may_brace)
        .or_better(target, Kind.CONFUSE, attack_id)
    )


def attack_pools(attacker: CurrentStats, skill: Array | int, target: CurrentStats) -> AttackPools:
    return AttackerPools.of(attacker, skill).at(target)


def charge_gains(settings: Settings) -> tuple[bool, ...]:
    """Which of an attack's four pools gain a pip for each area that a charge crosses."""
    return settings.charge_pips in ("hit", "both"), False, settings.charge_pips in ("damage", "both"), False


def charge_pools(attacker: CurrentStats, target: CurrentStats, areas: Array) -> AttackPools:
    pools = attack_pools(attacker, attacker.tables.spans[Effect.CHARGE].start, target)
    gains = zip(pools, charge_gains(attacker.tables.settings), strict=True)
    return AttackPools(*(pool.plus_pips(areas) if gain else pool for pool, gain in gains))


def sneak_pools(attacker: CurrentStats, kind: Kind, target: CurrentStats) -> tuple[Pools, Defence]:
    willpower = SLOT[Ability.WILLPOWER]
    alertness = Defence(target.floored(target.pool(willpower, RollPurpose.OPPOSE)), np.array([willpower], np.int8))
    for sense in NOTICED_BY[kind]:
        alertness = alertness.or_better(target, sense, attack_id=None)
    return attacker.floored(attacker.pool(SLOT[kind], RollPurpose.ACT)), alertness


def escape_pools(captive: CurrentStats, holder: CurrentStats, grip: Array) -> tuple[Pools, Pools]:
    """`grip` is the skill that took hold. A hold that needs no holder does not feel its wounds."""
    skills = holder.tables.skills
    holder = replace(holder, wounded=holder.wounded & ~holder.stat(skills.lasting, grip))
    holding = holder.pool(FIRST_RANK + grip.astype(np.intp), RollPurpose.OPPOSE)
    return captive.floored(captive.pool(SLOT[Ability.STRENGTH], RollPurpose.ACT)), holder.floored(holding)


class Assault(NamedTuple):
    """A mass assault so far: the best pool of each roll, and the dice of all the members."""

    best: AttackerPools  # its blow is that of the best damage pool
    hit_dice: Array
    damage_dice: Array

    @classmethod
    def of(cls, member: CurrentStats, skill: Array) -> "Assault":
        attack_id, hit, damage = AttackerPools.of(member, skill)
        hit, damage = member.floored(hit), member.floored(damage)
        # A whole team's dice can pass two bytes.
        return cls(AttackerPools(attack_id, hit, damage), hit.dice.astype(np.int32), damage.dice.astype(np.int32))

    def take(self, which: Array) -> "Assault":
        best = AttackerPools(self.best.attack_id.take(which), self.best.hit.take(which), self.best.damage.take(which))
        return Assault(best, self.hit_dice.take(which), self.damage_dice.take(which))

    def joined(self, joins: Mask, other: "Assault") -> "Assault":
        ours, theirs = self.best, other.best
        hits_better, harms_more = joins & theirs.hit.beats(ours.hit), joins & theirs.damage.beats(ours.damage)
        best = AttackerPools(
            either(harms_more, theirs.attack_id, ours.attack_id),
            ours.hit.unless(hits_better, theirs.hit),
            ours.damage.unless(harms_more, theirs.damage),
        )
        return Assault(best, self.hit_dice + joins * other.hit_dice, self.damage_dice + joins * other.damage_dice)

    @property
    def attacker_pools(self) -> AttackerPools:
        """The best pool, plus a pip for each die in the others'."""
        attack_id, hit, damage = self.best
        return AttackerPools(
            attack_id, hit.plus_pips(self.hit_dice - hit.dice), damage.plus_pips(self.damage_dice - damage.dice)
        )
