"""Who may act together."""

import numpy as np

from ...arrays import Array, Mask, ones
from ..engine.neighbours import Neighbours, foes_touching
from ..engine.selection import Dials, Selection, occurrences, touching_square
from ..engine.state import NONE
from ..model.abilities import (
    BERSERK,
    DEMORALIZED,
    LIMITED_INVISIBILITY,
    MAGIC_BLAST,
    MAGIC_IMMUNITY,
    NEVER_CAPTIVE,
    NEVER_CAPTOR,
    STEALTH,
    Ability,
)
from ..model.geometry import in_arc
from ..orders import Orders, listed
from . import terrain


def may_fight(actors: Dials) -> Mask:
    return ~actors.has(DEMORALIZED) & ~actors.captor


def may_fire(shooters: Dials) -> Mask:
    return may_fight(shooters) & (shooters.range > 0) & ~shooters.has(BERSERK) & ~shooters.engaged


def in_reach(attackers: Selection, targets: Selection) -> Mask:
    """The target touches the front arc."""
    offset = targets.spot - attackers.spot
    square = offset.dot(offset)
    touching = (square <= touching_square(attackers.state)) & (square > 0)
    return may_fight(attackers) & touching & in_arc(attackers.facing, attackers.arc, offset, np.sqrt(square))


def may_take_captive(captors: Dials) -> Mask:
    return ~captors.has(NEVER_CAPTOR) & ~captors.multi_dial


def may_be_captured(targets: Dials) -> Mask:
    return ~targets.has(NEVER_CAPTIVE) & ~targets.multi_dial & ~targets.captor


def in_melee_with(targets: Selection, side: Array) -> Mask:
    """Each touches a figure of that side, which is not its own."""
    index, rivals = foes_touching(targets)
    return occurrences(index[rivals.owner == side.take(index)], len(targets)) > 0


def may_be_shot(targets: Dials, in_melee: Mask) -> Mask:
    """The targets are the dials that a shot would meet. Only a melee with the shooter's own side shields one."""
    return ~in_melee & ~targets.captor & ~targets.has(LIMITED_INVISIBILITY)


def open_to_magic(targets: Dials, ability: Ability) -> Mask:
    """A multi-dial figure is too big to freeze or confuse."""
    affected = ~targets.has(MAGIC_IMMUNITY)
    return affected if ability is MAGIC_BLAST else affected & ~targets.multi_dial


def blocked(around: Neighbours, targets: Selection) -> Mask:
    """A third base or terrain lies on the line of fire."""
    shooters = around.figures
    heading, distance = (targets.spot - around.spot).polar()
    along, across = around.offset.dot(heading), around.offset.cross(heading)
    between = (abs(across) < shooters.state.settings.base / 2) & (along > 0) & (along < distance - 0.1)

    cut: Mask = np.logical_or.reduce(between, axis=0)
    if terrain.laid(shooters):
        walled, hindered = terrain.across_line(shooters, targets)
        hiding = targets.section_facing(shooters).has(STEALTH) & (targets.owner != shooters.owner)
        cut |= walled | hindered & hiding
    return cut


def in_sights(around: Neighbours, targets: Selection, unblockable: Mask) -> Mask:
    """In range and in the front arc, with a line of fire."""
    shooters = around.figures
    offset = targets.spot - around.spot
    distance = offset.length
    aimed = (distance <= shooters.range) & in_arc(shooters.facing, shooters.arc, offset, distance)
    seen: Mask = aimed & (unblockable | ~blocked(around, targets))
    return seen


def has_shot(shooters: Selection, targets: Selection, unblockable: Mask) -> Mask:
    exposed = may_be_shot(targets.section_facing(shooters), in_melee_with(targets, shooters.owner))
    legal: Mask = may_fire(shooters) & exposed & in_sights(Neighbours(shooters), targets, unblockable)
    return legal


def cover(attackers: Selection, targets: Selection, ranged: Mask) -> Array:
    """What terrain adds to the target's defense."""
    if not terrain.laid(attackers):
        return np.zeros(len(targets), np.int8)
    return terrain.height_advantage(attackers, targets) + ones(ranged & terrain.across_line(attackers, targets)[1])


MOVEMENT, RANGED, CLOSE = range(3, 6), range(3, 6), range(2, 4)  # how many members


def may_form(members: Selection) -> Mask:
    """Faction 0 is the Mage Spawn."""
    allowed: Mask = (members.faction != 0) & ~members.multi_dial
    return allowed


def sound(leaders: Selection, orders: Orders, sizes: range, *, touching: bool) -> Mask:
    """The right number of different figures of one faction, all able to act and, if need be, in one touching group."""
    index, partners = listed(orders.partners, leaders)
    fit = partners.of(leaders.state.ready) & may_form(partners) & (partners.faction == leaders.faction[index])
    size = 1 + occurrences(index, len(leaders))
    legal: Mask = (
        may_form(leaders) & (occurrences(index[~fit], len(leaders)) == 0) & (sizes[0] <= size) & (size <= sizes[-1])
    )

    earlier = [leaders]
    for rows in orders.partners.take(leaders.battles, axis=-1):
        named = rows != NONE
        if not named.any():
            continue
        partner = leaders.others(np.where(named, rows, leaders.rows))
        joined = np.logical_or.reduce([partner.touches(member) for member in earlier]) if touching else named
        repeated = np.logical_or.reduce([partner.rows == member.rows for member in earlier])
        legal &= ~named | joined & ~repeated
        earlier.append(partner)
    return legal
