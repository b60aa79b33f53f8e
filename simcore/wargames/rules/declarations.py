"""Declaring an attack: whether it is legal, whom it falls on, and what a formation adds."""

from typing import NamedTuple

import numpy as np

from ...arrays import Array, Mask, either, ones, where_true
from ..engine.neighbours import Neighbours, foes_touching
from ..engine.selection import Selection, occurrences
from ..model.abilities import AREA, MAGIC_BLAST, MAGIC_CONFUSION, MAGIC_FREEZE, SHOCKWAVE, SPREADS, SWEEP
from ..orders import Kind, Orders, listed
from . import legality, terrain


class Declared(NamedTuple):
    """Legal attacks. Each target comes with the index of its attacker."""

    attackers: Selection
    by: Array
    targets: Selection
    bonus: Array  # to attack, for each target

    @classmethod
    def of(cls, attackers: Selection, legal: Mask, by: Array, targets: Selection, bonus: Array) -> "Declared":
        if legal.all():
            return cls(attackers, by, targets, bonus.astype(np.int16))
        kept = where_true(legal[by])
        return cls(attackers[legal], (legal.cumsum() - 1)[by[kept]], targets[kept], bonus[kept].astype(np.int16))

    def joined(self, more: "Declared") -> "Declared":
        by = np.append(self.by, more.by + len(self.attackers))
        return Declared(
            self.attackers + more.attackers, by, self.targets + more.targets, np.append(self.bonus, more.bonus)
        )


def declare(attackers: Selection, orders: Orders) -> Declared:
    ranged, area = orders.are(Kind.RANGED)[attackers.battles], orders.uses(AREA, attackers)
    alone = ~orders.formed(attackers)
    declared = _close(attackers[~ranged & ~area], orders)
    for chosen, how in (
        (ranged & ~area, _ranged),
        (orders.uses(SWEEP, attackers) & alone, _sweep),
        (orders.uses(SHOCKWAVE, attackers) & alone, _shockwave),
    ):
        if chosen.any():
            declared = declared.joined(how(attackers[chosen], orders))
    return declared


def _hostile(attackers: Selection, targets: Selection) -> Mask:
    hostile: Mask = targets.standing & (targets.owner != attackers.owner)
    return hostile


def _close(attackers: Selection, orders: Orders) -> Declared:
    targets = orders.targets(attackers)
    legal = _hostile(attackers, targets) & legality.in_reach(attackers, targets)
    takeable = legality.may_take_captive(attackers) & legality.may_be_captured(targets)
    legal &= ~orders.are(Kind.CAPTURE)[attackers.battles] | takeable
    from_behind, helpers = attackers.behind(targets), np.zeros(len(attackers), np.int16)

    if len(formed := where_true(orders.formed(attackers))):
        legal[formed] &= legality.sound(attackers[formed], orders, legality.CLOSE, touching=False)
        index, partners = listed(orders.partners, attackers[formed])
        index = formed[index]
        legal[index[~legality.in_reach(partners, targets[index])]] = False
        from_behind[index[partners.behind(targets[index])]] = True
        helpers = occurrences(index, len(attackers))
    return Declared.of(attackers, legal, np.arange(len(attackers)), targets, helpers + ones(from_behind))


def _ranged(shooters: Selection, orders: Orders) -> Declared:
    more_by, more = listed(orders.more_targets, shooters)
    by, targets = np.append(np.arange(len(shooters)), more_by), orders.targets(shooters) + more.body
    aiming = shooters[by]
    fair = _hostile(aiming, targets) & legality.has_shot(aiming, targets, orders.uses(MAGIC_BLAST, aiming))
    legal = occurrences(by[~(fair & _affects(aiming, targets, orders))], len(shooters)) == 0
    if len(more):
        named, different = (
            occurrences(by, len(shooters)),
            occurrences(by[targets.distinct], len(shooters)),
        )
        legal &= (named == 1) | (named == different) & (named <= most_targets(shooters, orders))

    helpers = np.zeros(len(shooters), np.int16)
    if len(formed := where_true(orders.formed(shooters))):
        legal[formed] &= legality.sound(shooters[formed], orders, legality.RANGED, touching=True)
        index, partners = listed(orders.partners, shooters[formed])
        index = formed[index]
        legal[index[~legality.has_shot(partners, targets[index], np.zeros(len(index), np.bool_))]] = False
        helpers = occurrences(index, len(shooters))
    return Declared.of(shooters, legal, by, targets, helpers[by] * shooters.state.settings.ranged_formation_bonus)


def most_targets(shooters: Selection, orders: Orders) -> Array:
    """How many figures each may aim at, with the kind of shot that it is ordered to make."""
    spreads = (orders.using[shooters.battles] == 0) | orders.uses(SPREADS, shooters)
    return either(spreads & ~orders.formed(shooters), shooters.targets, 1)


def _affects(shooters: Selection, targets: Selection, orders: Orders) -> Mask:
    affected = np.ones(len(shooters), np.bool_)
    for ability in (MAGIC_BLAST, MAGIC_FREEZE, MAGIC_CONFUSION):
        if len(index := where_true(orders.uses(ability, shooters))):
            affected[index] = legality.open_to_magic(targets[index].section_facing(shooters[index]), ability)
    return affected


def _sweep(attackers: Selection, orders: Orders) -> Declared:
    by, targets = foes_touching(attackers)
    faced = attackers[by].fronts(targets)
    by, targets = by[faced], targets[faced]
    legal = legality.may_fight(attackers) & (occurrences(by, len(attackers)) > 0)
    return Declared.of(attackers, legal, by, targets, attackers[by].behind(targets))


def in_shockwave(around: Neighbours) -> tuple[Array, Selection]:
    """Everyone within half range whom terrain does not shelter."""
    by, targets = around.each(around.gap * 2 <= around.figures.range)
    if not terrain.laid(targets):
        return by, targets
    exposed = ~terrain.across_line(around.figures[by], targets)[0]
    return by[exposed], targets[exposed]


def _shockwave(attackers: Selection, orders: Orders) -> Declared:
    around = Neighbours(attackers)
    by, targets = in_shockwave(around)
    legal = legality.may_fire(attackers) & (occurrences(by, len(attackers)) > 0)
    return Declared.of(attackers, legal, by, targets, np.zeros(len(by), np.int16))
