"""These rules say which pools are rolled in each attack, sneak and escape."""

from dataclasses import replace
from typing import NamedTuple

from ...arrays import Array, Mask, either
from ...dice import Pool
from ..action import SNEAKS
from ..engine.fielded_figure import SLOT
from ..engine.pool_arrays import Pools
from ..engine.stats import CurrentStats, RollPurpose, rank_slot
from ..model.settings import Settings
from ..skills import Ability, Effect, Kind

HELD_TO_HIT, HELD_TO_DODGE, CHARGING = Pool(+1), Pool(-2), Pool(-2)


class AttackPools(NamedTuple):
    hit: Pools
    dodge: Pools
    damage: Pools
    resist: Pools


class AttackerPools(NamedTuple):
    """This is the attacker's side of an attack, before the target is counted and before any floor."""

    attack_id: Array
    hit: Pools
    damage: Pools

    @classmethod
    def of(cls, attacker: CurrentStats, skill: Array | int) -> "AttackerPools":
        tables = attacker.tables
        attack_id = tables.at(skill, attacker.figure_id)
        hit = attacker.pool(tables.skills.hit.take(attack_id), RollPurpose.ACT, attack_id)
        damage = attacker.pool(rank_slot(skill), RollPurpose.DAMAGE, attack_id)
        return cls(attack_id, hit.plus_if(tables.effect_is(skill, Effect.CHARGE), CHARGING), damage)

    def against(self, target: CurrentStats) -> AttackPools:
        tables, attack_id = target.tables, self.attack_id
        skills = tables.skills
        by_tag, by_nature = (tables.at(tags.take(attack_id), target.figure_id) for tags in (skills.tag, skills.nature))
        hit = self.hit.plus_if(target.held, HELD_TO_HIT)
        damage = self.damage + (tables.weakness.take(by_tag) + tables.weakness.take(by_nature))
        dodging = dodge(target, attack_id).pool
        resisting = target.pool(skills.resist.take(attack_id), RollPurpose.RESIST, attack_id)
        if skills.pierce.dice.any() or skills.pierce.pips.any():
            pierce = -skills.pierce.take(attack_id)
            harms = skills.harms.take(attack_id)
            dodging = dodging.plus_if(~harms, pierce)
            resisting = resisting.plus_if(harms, pierce)
        return AttackPools(*map(target.floored, (hit, dodging, damage, resisting)))


def attack_pools(attacker: CurrentStats, skill: Array | int, target: CurrentStats) -> AttackPools:
    return AttackerPools.of(attacker, skill).against(target)


def charge_pips(areas: Array, settings: Settings) -> list[Array | int]:
    """Return the pips that a charge over so many areas adds to each of the `AttackPools`."""
    to_hit = areas if settings.charge_pips in ("hit", "both") else 0
    to_damage = areas if settings.charge_pips in ("damage", "both") else 0
    return [to_hit, 0, to_damage, 0]


def charge_pools(attacker: CurrentStats, target: CurrentStats, areas: Array) -> AttackPools:
    pools = attack_pools(attacker, attacker.tables.charge, target)
    return AttackPools(*map(Pools.plus_pips, pools, charge_pips(areas, attacker.tables.settings)))


class Defence(NamedTuple):
    pool: Pools
    slot: Array | int  # the ability or skill that gives it

    def or_better(
        self, defender: CurrentStats, skill: Kind, attack_id: Array | None = None, allowed: Mask | bool = True
    ) -> "Defence":
        if not defender.tables.has[skill].any():
            return self
        pool = defender.floored(defender.pool(SLOT[skill], RollPurpose.OPPOSE, attack_id))
        better = defender.stat(defender.tables.has[skill]) & allowed & pool.beats(self.pool)
        return Defence(self.pool.unless(better, pool), either(better, SLOT[skill], self.slot))


def dodge(target: CurrentStats, attack_id: Array) -> Defence:
    slot = target.tables.skills.dodge.take(attack_id)
    dodging_while_held = target.held & (slot == SLOT[Ability.DEXTERITY])
    own = target.floored(target.pool(slot, RollPurpose.OPPOSE, attack_id).plus_if(dodging_while_held, HELD_TO_DODGE))
    may_brace = target.tables.skills.pushes.take(attack_id) & ~target.stat(target.tables.anchored)
    braced = Defence(own, slot).or_better(target, Kind.IMMOVABLE, attack_id, may_brace)
    return braced.or_better(target, Kind.CONFUSE, attack_id)


def notice(target: CurrentStats, sneak: Array) -> Defence:
    willpower = SLOT[Ability.WILLPOWER]
    own = Defence(target.floored(target.pool(willpower, RollPurpose.OPPOSE)), willpower)
    on_foot = sneak == SNEAKS[Kind.SNEAK]
    return own.or_better(target, Kind.DANGER_SENSE).or_better(target, Kind.TRACKING, allowed=on_foot)


def sneak_pools(attacker: CurrentStats, sneak: Array, target: CurrentStats) -> tuple[Pools, Pools]:
    """`sneak` is one of `SNEAKS`."""
    slot = either(sneak == SNEAKS[Kind.SNEAK], SLOT[Kind.SNEAK], SLOT[Kind.TELEPORT_ATTACK])
    return attacker.floored(attacker.pool(slot, RollPurpose.ACT)), notice(target, sneak).pool


def escape_pools(holder: CurrentStats, grip: Array, captive: CurrentStats) -> tuple[Pools, Pools]:
    """Return the captive's pool, and then that of `grip`, the skill that took hold."""
    # A hold that needs no holder does not feel its wounds.
    holder = replace(holder, wounded=holder.wounded & ~holder.stat(holder.tables.skills.lasting, grip))
    holding = holder.pool(rank_slot(grip), RollPurpose.OPPOSE)
    return captive.floored(captive.pool(SLOT[Ability.STRENGTH], RollPurpose.ACT)), holder.floored(holding)
