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
        self, defender: CurrentStats, skill: Kind, blow: Array | None, allowed: Mask | bool = True
    ) -> "Defence":
        if not defender.cast.has[skill].any():
            return self
        pool = defender.floored(defender.pool(SLOT[skill], RollPurpose.OPPOSE, blow))
        better = defender.stat(defender.cast.has[skill]) & allowed & pool.beats(self.pool)
        return Defence(self.pool.unless(better, pool), either(better, SLOT[skill], self.slot))


class AttackPools(NamedTuple):
    hit: Pools
    dodge: Pools
    damage: Pools
    resist: Pools


class AttackerPools(NamedTuple):
    """The attacker's side of an attack, before the target is counted and before any floor."""

    blow: Array
    hit: Pools
    damage: Pools

    @classmethod
    def of(cls, attacker: CurrentStats, skill: Array | int) -> "AttackerPools":
        cast = attacker.cast
        blow = cast.at(skill, attacker.who)
        hit = attacker.pool(cast.skills.hit.take(blow), RollPurpose.ACT, blow)
        damage = attacker.pool(np.add(skill, FIRST_RANK, dtype=np.intp), RollPurpose.DAMAGE, blow)
        return cls(blow, hit.plus_if(cast.effect_is(skill, Effect.CHARGE), CHARGING), damage)

    def at(self, target: CurrentStats) -> AttackPools:
        cast, blow = target.cast, self.blow
        by_tag, by_nature = (cast.at(tags.take(blow), target.who) for tags in (cast.skills.tag, cast.skills.nature))
        weakness = cast.weakness.take(by_tag) + cast.weakness.take(by_nature)
        dodging, resisting = (
            dodge(target, blow).pool,
            target.pool(cast.skills.resist.take(blow), RollPurpose.RESIST, blow),
        )
        if cast.pierce.dice.any() or cast.pierce.pips.any():
            pierce, harms = -cast.pierce.take(blow), cast.skills.harms.take(blow)
            dodging, resisting = dodging.plus_if(~harms, pierce), resisting.plus_if(harms, pierce)
        pools = self.hit.plus_if(target.held, HELD_TO_HIT), dodging, self.damage + weakness, resisting
        return AttackPools(*map(target.floored, pools))


def dodge(target: CurrentStats, blow: Array) -> Defence:
    cast = target.cast
    slot = cast.skills.dodge.take(blow)
    dodging_while_held = target.held & (slot == SLOT[Ability.DEXTERITY])
    own = target.floored(target.pool(slot, RollPurpose.OPPOSE, blow).plus_if(dodging_while_held, HELD_TO_DODGE))
    may_brace = cast.skills.pushes.take(blow) & ~target.stat(cast.anchored)
    return Defence(own, slot).or_better(target, Kind.IMMOVABLE, blow, may_brace).or_better(target, Kind.CONFUSE, blow)


def attack_pools(attacker: CurrentStats, skill: Array | int, target: CurrentStats) -> AttackPools:
    return AttackerPools.of(attacker, skill).at(target)


def charge_gains(settings: Settings) -> tuple[bool, ...]:
    """Which of an attack's four pools gain a pip for each area that a charge crosses."""
    return settings.charge_pips in ("hit", "both"), False, settings.charge_pips in ("damage", "both"), False


def charge_pools(attacker: CurrentStats, target: CurrentStats, areas: Array) -> AttackPools:
    pools = attack_pools(attacker, attacker.cast.spans[Effect.CHARGE].start, target)
    gains = zip(pools, charge_gains(attacker.cast.settings), strict=True)
    return AttackPools(*(pool.plus_pips(areas) if gain else pool for pool, gain in gains))


def sneak_pools(attacker: CurrentStats, kind: Kind, target: CurrentStats) -> tuple[Pools, Defence]:
    willpower = SLOT[Ability.WILLPOWER]
    alertness = Defence(target.floored(target.pool(willpower, RollPurpose.OPPOSE)), np.array([willpower], np.int8))
    for sense in NOTICED_BY[kind]:
        alertness = alertness.or_better(target, sense, blow=None)
    return attacker.floored(attacker.pool(SLOT[kind], RollPurpose.ACT)), alertness


def escape_pools(captive: CurrentStats, holder: CurrentStats, grip: Array) -> tuple[Pools, Pools]:
    """`grip` is the skill that took hold. A hold that needs no holder does not feel its wounds."""
    skills = holder.cast.skills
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
        blow, hit, damage = AttackerPools.of(member, skill)
        hit, damage = member.floored(hit), member.floored(damage)
        # A whole team's dice can pass two bytes.
        return cls(AttackerPools(blow, hit, damage), hit.dice.astype(np.int32), damage.dice.astype(np.int32))

    def take(self, which: Array) -> "Assault":
        best = AttackerPools(self.best.blow.take(which), self.best.hit.take(which), self.best.damage.take(which))
        return Assault(best, self.hit_dice.take(which), self.damage_dice.take(which))

    def joined(self, joins: Mask, other: "Assault") -> "Assault":
        ours, theirs = self.best, other.best
        hits_better, harms_more = joins & theirs.hit.beats(ours.hit), joins & theirs.damage.beats(ours.damage)
        best = AttackerPools(
            either(harms_more, theirs.blow, ours.blow),
            ours.hit.unless(hits_better, theirs.hit),
            ours.damage.unless(harms_more, theirs.damage),
        )
        return Assault(best, self.hit_dice + joins * other.hit_dice, self.damage_dice + joins * other.damage_dice)

    @property
    def swing(self) -> AttackerPools:
        """The best pool, plus a pip for each die in the others'."""
        blow, hit, damage = self.best
        return AttackerPools(
            blow, hit.plus_pips(self.hit_dice - hit.dice), damage.plus_pips(self.damage_dice - damage.dice)
        )
