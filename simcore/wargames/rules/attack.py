"""An attack is one roll against a defense for each target. Its damage goes by the dials as they stood before it."""

from typing import NamedTuple

import numpy as np

from ...arrays import Array, Mask, count, either, ones, only_if, where_true
from ..engine.neighbours import Neighbours, friends_touching
from ..engine.selection import Selection, occurrences
from ..model import abilities as a
from ..model import totals
from ..model.geometry import TOUCH
from ..orders import Kind, Orders
from . import capture, health, legality, movement, terrain

FREEZES = 4  # or more, on a d6
_FIXED_DAMAGE = np.array([a.NOT_FIXED, *(each.fixed_damage for each in a.ABILITIES)], np.int16)  # by `Orders.using`


class TargetAttacks:
    """Attacks are listed by target, so an attacker comes once for each figure that its roll is against."""

    def __init__(self, targets: Selection, orders: Orders) -> None:
        self.orders = orders
        self.attackers = orders.actors(targets)
        self.targets = targets.section_facing(self.attackers)
        self.ranged, self.capture = (orders.are(kind)[targets.battles] for kind in (Kind.RANGED, Kind.CAPTURE))
        self.abilities_count = ~self.uses(a.SHOCKWAVE)  # the target's
        self.armor_counts = self.abilities_count & ~(self.ranged & self.attackers.has(a.PIERCE))

    def uses(self, ability: a.Ability | a.AbilityTrait) -> Mask:
        return self.orders.uses(ability, self.targets)

    def target_has(self, ability: a.Ability) -> Mask:
        return self.abilities_count & self.targets.has(ability)


class Hits(NamedTuple):
    """What a roll achieves is worked out before any dial turns."""

    targets: Selection
    clicks: Array  # for each target
    retaliating: Selection  # the targets whose Magic Retaliation is set off
    vampires: Selection  # the attackers whose Vampirism is


def resolve(attackers: Selection, orders: Orders) -> Selection:
    """Carry out these attackers' orders, and return the attackers whose orders were legal."""
    state = attackers.state
    targets = legality.legal_targets(attackers, orders)
    attackers = attackers[attackers.count(targets) > 0]
    if not len(attackers):
        return attackers

    dice = roll_dice(attackers)
    hits = roll_to_hit(TargetAttacks(targets, orders), dice)
    all_hits = [hits]
    if len(splashed := _flame_lightning(orders.where_used(a.FLAME_LIGHTNING, hits.targets), targets)):
        all_hits.append(roll_to_hit(TargetAttacks(splashed, orders), dice, aimed=False))
    orders.emit_use(attackers, attackers.count(hits.targets) > 0)
    state.last_hit_round[hits.targets.battles] = state.round[hits.targets.battles]

    for each in all_hits:
        health.harm(each.targets, each.clicks, orders.actors(each.targets), "attack")
    capture.seize(hits.targets[orders.are(Kind.CAPTURE)[hits.targets.battles]], orders)
    _magic_freeze(orders.where_used(a.MAGIC_FREEZE, hits.targets), orders)
    _magic_confusion(orders.where_used(a.MAGIC_CONFUSION, hits.targets), orders)
    _vampirism(hits.vampires)
    for each in all_hits:
        _magic_retaliation(each.retaliating, orders)
    suffer_critical_misses(attackers, dice)
    return attackers


def roll_dice(attackers: Selection) -> Array:
    """Roll each attacker's two dice, and return them as (2, battles)."""
    sides = totals.SIDES[attackers.state.settings.dice]
    dice = np.zeros((2, len(attackers.state)), np.int16)
    dice[0][attackers.battles] = attackers.roll("attack", sides[0])
    dice[1][attackers.battles] = attackers.roll("second attack die", sides[1])
    return dice


def roll_to_hit(attacks: TargetAttacks, dice: Array, *, aimed: bool = True) -> Hits:
    attackers, targets = attacks.attackers, attacks.targets
    result = contest(attackers, targets, attack_value(attacks), defense_value(attacks, aimed), dice, attacks.orders)
    hit = result.hit & ~_dodge(attacks, result.hit & ~result.automatic)

    harmful = hit & ~attacks.capture & ~attacks.uses(a.MAGIC_CONFUSION)
    clicks = only_if(harmful, damage_value(attacks, hit, result.critical))

    retaliates = (clicks > 0) & attacks.target_has(a.MAGIC_RETALIATION) & ~attackers.has(a.MAGIC_IMMUNITY)
    vampires = attackers.having(a.VAMPIRISM, (clicks > 0) & ~attacks.ranged)
    return Hits(targets[hit], clicks[hit], targets[retaliates], vampires)


def contest(
    attackers: Selection, targets: Selection, attack: Array, defense: Array, dice: Array, orders: Orders
) -> totals.Outcome:
    """Roll each target's own die, if the rules give it one, against the attacker's dice."""
    rule = attackers.state.settings.dice
    battles = attackers.battles
    first, second = dice.take(battles, axis=-1)
    guard = [attackers.roll("defense", sides, against=targets) for sides in totals.SIDES[rule][2:]]
    result = totals.outcome(rule, attack, defense, first, second, *guard)

    how = {"section": targets.section, "order": orders.kind[battles], "using": orders.using[battles]}
    numbers = {"attack": attack, "defense": defense, "dice": lambda: np.array([first, second, *guard])}
    ends = {"hit": result.hit, "critical": result.critical, "fumble": lambda: totals.fumbles(rule, first, second)}
    attackers.emit("attack", target=targets, **how, **numbers, **ends)
    return result


def attack_value(attacks: TargetAttacks) -> Array:
    """Each partner in a formation adds to the attack. A close attack gains 1 if any attacker is at the rear."""
    attackers, orders = attacks.attackers, attacks.orders
    at_the_rear = attackers.behind(attacks.targets)
    formation = np.zeros(len(attackers), np.int16)
    if len(leaders := attackers[orders.formed(attackers)]):
        partners = orders.partners_of(leaders[leaders.distinct])
        at_the_rear |= attackers.count(partners[partners.behind(orders.targets(partners))]) > 0
        each_adds = either(attacks.ranged, attackers.state.settings.ranged_formation_bonus, 1)
        formation = attackers.count(partners) * each_adds
    return attackers.attack + formation + ones(at_the_rear & ~attacks.ranged)


def defense_value(attacks: TargetAttacks, aimed: bool) -> Array:
    """A target borrows the best defense that a friend lends by Defend. Terrain covers it only if it was aimed at."""
    targets = attacks.targets
    defense = attacks.targets.defense
    index, defenders = friends_touching(targets, a.DEFEND, attacks.abilities_count)
    np.maximum.at(defense, index, defenders.defense)

    defense = defense.astype(np.int16) + only_if(attacks.capture, totals.CAPTURE_DEFENSE)
    defense += only_if(attacks.ranged & attacks.armor_counts, targets.armor)
    if aimed:
        defense += only_if(~attacks.uses(a.MAGIC_BLAST), terrain.cover(attacks.attackers, targets, attacks.ranged))
    return defense


def damage_value(attacks: TargetAttacks, hit: Mask, critical: Mask) -> Array:
    """A shot at several targets deals 1 to each. Some abilities fix the damage instead, and some roll a d6 for it."""
    attackers = attacks.attackers
    at_several = attacks.ranged & (attackers.count(attackers) > 1)
    base = either(at_several, 1, attackers.damage)
    fixed = _FIXED_DAMAGE.take(attacks.orders.using.take(attackers.battles))
    base = either(fixed != a.NOT_FIXED, fixed, base)
    if len(index := where_true(hit & attacks.uses(a.ROLLS_DAMAGE))):
        base[index] = attackers[index].roll("damage")
        attackers[index].emit("roll", reason="damage", roll=base[index], success=True)

    absorbed = only_if(attacks.armor_counts, attacks.targets.absorbs)
    return totals.clicks(base, _sneak_attack(attacks), _magic_enhancement(attacks, hit), critical, absorbed)


def suffer_critical_misses(attackers: Selection, dice: Array) -> None:
    fumblers = attackers[totals.fumbles(attackers.state.settings.dice, *attackers.in_battles(dice))]
    health.harm(fumblers, 1, fumblers, "critical miss")


def _dodge(attacks: TargetAttacks, avoidable: Mask) -> Mask:
    dodged = avoidable & attacks.target_has(a.DODGE)
    if len(index := where_true(dodged)):
        dodgers = attacks.targets[index]
        roll = dodgers.roll("dodge", against=attacks.attackers[index])
        dodged[index] = roll >= totals.DODGES
        dodgers.emit_roll(a.DODGE, roll, dodged[index])
        dodgers.emit_use(a.DODGE, dodged[index])
    return dodged


def _sneak_attack(attacks: TargetAttacks) -> Mask:
    if len(index := where_true(doubled := attacks.attackers.has(a.SNEAK_ATTACK) & ~attacks.ranged)):
        doubled[index] = attacks.attackers[index].behind(attacks.targets[index])
    return doubled


def _magic_enhancement(attacks: TargetAttacks, hit: Mask) -> Array:
    immune = attacks.attackers.has(a.MAGIC_IMMUNITY) | attacks.target_has(a.MAGIC_IMMUNITY)
    index, _ = friends_touching(attacks.attackers, a.MAGIC_ENHANCEMENT, hit & attacks.ranged & ~immune)
    return occurrences(index, len(hit))


def _flame_lightning(struck: Selection, aimed_at: Selection) -> Selection:
    """The roll goes on to attack all who touch a target that it hit, and nobody twice."""
    if not len(struck):
        return struck
    around = Neighbours(struck)
    _, touching = around.each(around.touching)
    return touching[(aimed_at + touching).distinct[len(aimed_at) :]]


def _vampirism(vampires: Selection) -> None:
    if len(vampires):
        vampires = vampires[vampires.distinct]
        vampires.emit_use(a.VAMPIRISM, vampires.click > 0)
        health.heal(vampires, 1, a.VAMPIRISM.name)


def _magic_retaliation(mages: Selection, orders: Orders) -> None:
    mages = mages[orders.actors(mages).standing] if len(mages) else mages
    for index in mages.one_by_one():
        attackers = orders.actors(mages[index])
        mages[index].emit_use(a.MAGIC_RETALIATION, attackers.absorbs == 0)
        health.harm(attackers, ones(attackers.absorbs == 0), mages[index], a.MAGIC_RETALIATION.name)


def _magic_freeze(targets: Selection, orders: Orders) -> None:
    if len(targets):
        targets = targets[targets.standing & (targets.tokens < 2)]
        mages = orders.actors(targets)
        roll = mages.roll("freeze")
        mages.emit_roll(a.MAGIC_FREEZE, roll, roll >= FREEZES)
        health.give_token(targets[roll >= FREEZES], mages[roll >= FREEZES], a.MAGIC_FREEZE.name)


def _magic_confusion(targets: Selection, orders: Orders) -> None:
    """The shooter moves the target, but not into contact with the shooter's side."""
    if len(targets):
        path = movement.route(targets, orders, targets.speed)
        around = Neighbours(targets, path[-1])
        shooters_met = count(around.touching & (around.of(targets.state.owner) == orders.actors(targets).owner))
        goes = (shooters_met == 0) & ((path[-1] - targets.spot).length > TOUCH)
        movement.travel(targets, path.where(goes, targets.spot), orders)
