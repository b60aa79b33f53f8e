"""Who may strike, shoot or capture whom. Tactics ask the same questions as the rules."""

import numpy as np

from ..arrays import Array, Mask, ones
from . import terrain
from .abilities import BERSERK, DEMORALIZED, LIMITED_INVISIBILITY, NEVER_CAPTIVE, NEVER_CAPTOR, STEALTH
from .warriors import Around, Warriors


def may_fight(actors: Warriors) -> Mask:
    return ~actors.has(DEMORALIZED) & ~actors.captor


def may_fire(around: Around) -> Mask:
    shooters = around.warriors
    return may_fight(shooters) & (shooters.range > 0) & ~shooters.has(BERSERK) & ~around.engaged


def in_reach(attackers: Warriors, targets: Warriors) -> Mask:
    """The target touches the front arc."""
    return may_fight(attackers) & attackers.touches(targets) & attackers.fronts(targets)


def may_capture(captors: Warriors, targets: Warriors) -> Mask:
    able = ~captors.has(NEVER_CAPTOR) & ~captors.multi_dial
    return able & ~targets.has(NEVER_CAPTIVE) & ~targets.multi_dial & ~targets.captor


def blocked(around: Around, targets: Warriors) -> Mask:
    """A third base or terrain lies on the line of fire."""
    shooters = around.warriors
    heading, distance = (targets.spot - shooters.spot).polar()
    along, across = around.offset.dot(heading), around.offset.cross(heading)
    between = (abs(across) < shooters.state.settings.base / 2) & (along > 0) & (along < distance - 0.1)

    cut: Mask = np.logical_or.reduce(between, axis=0)
    if terrain.laid(shooters):
        walled, hindered = terrain.across_line(shooters, targets)
        hiding = targets.section_facing(shooters.spot).has(STEALTH) & (targets.owner != shooters.owner)
        cut |= walled | hindered & hiding
    return cut


def in_sights(around: Around, targets: Warriors, unblockable: Mask) -> Mask:
    """In range and in the front arc, with a line of fire."""
    shooters = around.warriors
    in_range = (targets.spot - shooters.spot).length <= shooters.range
    return in_range & shooters.fronts(targets) & (unblockable | ~blocked(around, targets))


def has_shot(shooters: Warriors, targets: Warriors, unblockable: Mask) -> Mask:
    around, crowd = Around(shooters), Around(targets)
    in_melee = np.logical_or.reduce(crowd.touching & around.friendly, axis=0)
    shielded = in_melee | targets.captor | targets.section_facing(shooters.spot).has(LIMITED_INVISIBILITY)
    legal: Mask = may_fire(around) & ~shielded & in_sights(around, targets, unblockable)
    return legal


def cover(attackers: Warriors, targets: Warriors, ranged: Mask) -> Array:
    """What terrain adds to the target's defense."""
    if not terrain.laid(attackers):
        return np.zeros(len(targets), np.int8)
    return terrain.height_advantage(attackers, targets) + ones(ranged & terrain.across_line(attackers, targets)[1])
