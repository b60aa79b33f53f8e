"""What is legal is said here once, for the rules and for every tactic.

The `may_` functions say what a figure is allowed. Those that take `Dials` serve a few figures or the whole block.
The `accepts_` functions and `legal_targets` judge a whole order.
"""

from collections.abc import Callable
from typing import Protocol

import numpy as np

from ...arrays import Array, Mask, any_row, at_least, either, where_true
from ..engine.neighbours import Neighbours, foes_touching
from ..engine.selection import Selection, occurrences
from ..engine.state import NONE, Status
from ..model import abilities as a
from ..model import start_areas
from ..model.figures import MAGE_SPAWN, Click, Dial, Figure
from ..model.geometry import Vec, in_arc
from ..orders import Kind, Orders, named_figures
from . import terrain

MOVEMENT_FORMATION, RANGED_FORMATION, CLOSE_FORMATION = range(3, 6), range(3, 6), range(2, 4)  # how many members
_KINDS = {"close": Kind.CLOSE, "ranged": Kind.RANGED, "rite": Kind.RITE, None: Kind.PASS}
_KIND_USING = np.array([Kind.PASS, *(_KINDS[ability.action] for ability in a.ABILITIES)], np.int8)


class Dials(Protocol):
    """A `Selection` has these for a few dials, the tactics' `Features` for all, and `PrintedClick` for one."""

    @property
    def range(self) -> Array: ...
    @property
    def faction(self) -> Array: ...
    @property
    def status(self) -> Array: ...
    @property
    def engaged(self) -> Mask: ...
    @property
    def captor(self) -> Mask: ...
    @property
    def multi_dial(self) -> Mask: ...
    def has(self, ability: a.Ability | a.AbilityTrait) -> Mask: ...


class PrintedClick:
    """A figure that shows this click stands alone on the table. Use it to ask what is legal outside a battle."""

    def __init__(self, figure: Figure, dial: Dial, click: Click) -> None:
        self.range, self.status = np.array(dial.range), np.array(Status.STANDING)
        self.faction = np.array(figure.faction.casefold() != MAGE_SPAWN)
        self.engaged = self.captor = np.array(False)
        self.multi_dial = np.array(len(figure.dials) > 1)
        self._showing = click.showing

    def has(self, ability: a.Ability | a.AbilityTrait) -> Mask:
        return np.array(any(each.bit & ability.bit for each in self._showing))


def accepts_ability(actors: Selection, orders: Orders) -> Mask:
    """The actor must show the ability that its order names, and that ability must go with the kind of order."""
    able: Mask = orders.using == 0
    if len(index := where_true(~able)):
        using = orders.using[index]
        shown = actors[index].bits >> using & np.uint64(1) != 0
        able[index] = shown & (_KIND_USING[using] == orders.kind[index])
    return able


def may_move(movers: Selection) -> Mask:
    """Only one section a turn may move or turn a figure."""
    return ~movers.body.moved


def may_end_move(movers: Selection, end: Vec, goes: Mask) -> Mask:
    """A Demoralized figure never moves into contact with an enemy."""
    forbidden = movers.has(a.DEMORALIZED) & goes
    if len(index := where_true(forbidden)):
        forbidden[index] = occurrences(Neighbours(movers[index], end[index]).foes_touching()[0], len(index)) > 0
    return ~forbidden


def may_dash(actors: Selection, ranged: Mask) -> Mask:
    """Bound lets a figure move and shoot, and Charge move and strike, if it began the turn out of contact."""
    able = ranged & actors.has(a.DASHES_TO_SHOOT) | ~ranged & actors.has(a.DASHES_TO_STRIKE)
    return able & may_fight(actors) & ~actors.began_engaged & ~actors.engaged


def may_form(members: Dials) -> Mask:
    """The Mage Spawn, who are faction 0, and multi-dial figures join no formation."""
    allowed: Mask = (members.faction != 0) & ~members.multi_dial
    return allowed


def accepts_formation(leaders: Selection, orders: Orders, sizes: range, *, touching: bool) -> Mask:
    """A formation is the right number of different, ready figures of one faction. Some kinds must be touching."""
    partners = orders.partners_of(leaders)
    fit = partners.of(leaders.state.ready) & may_form(partners) & (partners.faction == orders.actors(partners).faction)
    size = 1 + leaders.count(partners)
    legal: Mask = may_form(leaders) & (leaders.count(partners[~fit]) == 0)
    legal &= (sizes[0] <= size) & (size <= sizes[-1])

    earlier = [leaders]
    for rows in leaders.in_battles(orders.partners):
        if (named := rows != NONE).any():
            partner = leaders.others(np.where(named, rows, leaders.rows))
            joined = np.logical_or.reduce([partner.touches(member) for member in earlier]) if touching else named
            repeated = np.logical_or.reduce([partner.rows == member.rows for member in earlier])
            legal &= ~named | joined & ~repeated
            earlier.append(partner)
    return legal


def may_fight(actors: Dials) -> Mask:
    return ~actors.has(a.DEMORALIZED) & ~actors.captor


def in_reach(attackers: Selection, targets: Selection, will_turn: Mask | bool = False) -> Mask:
    """The attacker may fight, and the target touches its front arc."""
    offset = targets.spot - attackers.spot
    square = offset.dot(offset)
    touching = (square <= attackers.state.touching_square) & (square > 0)
    faced = in_arc(attackers.facing, attackers.arc, offset, np.sqrt(square)) | will_turn
    return may_fight(attackers) & touching & faced


def may_fire(shooters: Dials) -> Mask:
    return may_fight(shooters) & (shooters.range > 0) & ~shooters.has(a.BERSERK) & ~shooters.engaged


def in_melee_with(targets: Selection, side: Array) -> Mask:
    """Mark the targets that touch a figure of that side, which is not their own."""
    index, rivals = foes_touching(targets)
    return occurrences(index[rivals.owner == side.take(index)], len(targets)) > 0


def may_be_shot(targets: Dials, in_melee: Mask) -> Mask:
    """The targets are the dials that a shot would meet. Only a melee with the shooter's own side shields one."""
    return ~in_melee & ~targets.captor & ~targets.has(a.LIMITED_INVISIBILITY)


def open_to_magic(targets: Dials, ability: a.Ability) -> Mask:
    """Magic Immunity stops all magic, and a multi-dial figure is too big for any but Magic Blast."""
    affected = ~targets.has(a.MAGIC_IMMUNITY)
    return affected if ability is a.MAGIC_BLAST else affected & ~targets.multi_dial


def line_blocked(shooters: Selection, targets: Selection) -> Mask:
    """A third base or terrain lies on the line of fire."""
    around = Neighbours(shooters)
    heading, distance = (targets.spot - around.spot).polar()
    along, across = around.offset.dot(heading), around.offset.cross(heading)
    between = (abs(across) < shooters.state.settings.base / 2) & (along > 0) & (along < distance - 0.1)

    blocked = any_row(between)
    if terrain.laid(shooters):
        walled, hindered = terrain.across_line(shooters, targets)
        hiding = targets.section_facing(shooters).has(a.STEALTH) & (targets.owner != shooters.owner)
        blocked |= walled | hindered & hiding
    return blocked


def in_sights(
    shooters: Selection, targets: Selection, unblockable: Mask | bool = False, will_turn: Mask | bool = False
) -> Mask:
    """The target is in range and in the front arc, and there is a line of fire."""
    offset = targets.spot - shooters.spot
    distance = offset.length
    aimed = (distance <= shooters.range) & (in_arc(shooters.facing, shooters.arc, offset, distance) | will_turn)
    return aimed & (~line_blocked(shooters, targets) | unblockable)


def has_shot(shooters: Selection, targets: Selection, unblockable: Mask | bool = False) -> Mask:
    exposed = may_be_shot(targets.section_facing(shooters), in_melee_with(targets, shooters.owner))
    return may_fire(shooters) & exposed & in_sights(shooters, targets, unblockable)


def most_targets(shooters: Selection, orders: Orders) -> Array:
    """Return how many figures each may aim at, with the kind of shot that it is ordered to make."""
    spreads = (orders.using[shooters.battles] == 0) | orders.uses(a.SPREADS, shooters)
    return either(spreads & ~orders.formed(shooters), shooters.targets, 1)


def legal_targets(attackers: Selection, orders: Orders) -> Selection:
    """Select the figures that the ordered attacks fall on. An illegal attack falls on nobody."""
    ranged = orders.are(Kind.RANGED)[attackers.battles]
    area = orders.uses(a.AREA, attackers)
    targets = attackers.nobody
    alone = attackers[area & ~orders.formed(attackers)]
    if len(strikers := attackers[~ranged & ~area]):
        targets += _close_targets(strikers, orders)
    if len(shooters := attackers[ranged & ~area]):
        targets += _ranged_targets(shooters, orders)
    if len(sweepers := orders.where_used(a.SWEEP, alone)):
        targets += foes_in_front(sweepers[may_fight(sweepers)])[1]
    if len(mages := orders.where_used(a.SHOCKWAVE, alone)):
        targets += in_shockwave(mages[may_fire(mages)])[1]
    return targets


def _close_targets(attackers: Selection, orders: Orders) -> Selection:
    targets = orders.targets(attackers)
    capturing = orders.are(Kind.CAPTURE)[attackers.battles]
    legal = _are_enemies(attackers, targets) & in_reach(attackers, targets)
    legal &= ~capturing | may_take_captive(attackers) & may_be_captured(targets)
    return targets[legal & _partners_may_join(attackers, orders, CLOSE_FORMATION, in_reach, touching=False)]


def _ranged_targets(shooters: Selection, orders: Orders) -> Selection:
    targets = orders.targets(shooters) + named_figures(orders.more_targets, shooters).body
    aiming = orders.actors(targets)
    fair = _are_enemies(aiming, targets) & has_shot(aiming, targets, orders.uses(a.MAGIC_BLAST, aiming))
    for magic in (a.MAGIC_BLAST, a.MAGIC_FREEZE, a.MAGIC_CONFUSION):
        if len(index := where_true(orders.uses(magic, aiming))):
            fair[index] &= open_to_magic(targets[index].section_facing(aiming[index]), magic)

    legal = shooters.count(targets[~(fair & targets.distinct)]) == 0
    legal &= shooters.count(targets) <= most_targets(shooters, orders)
    legal &= _partners_may_join(shooters, orders, RANGED_FORMATION, has_shot, touching=True)
    return targets[targets.count(shooters[~legal]) == 0]


def _are_enemies(attackers: Selection, targets: Selection) -> Mask:
    hostile: Mask = targets.standing & (targets.owner != attackers.owner)
    return hostile


def _partners_may_join(
    attackers: Selection, orders: Orders, sizes: range, reach: Callable[[Selection, Selection], Mask], *, touching: bool
) -> Mask:
    """An attacker is alone, or leads a formation whose every member could attack the target."""
    legal = ~orders.formed(attackers)
    if len(leaders := attackers[~legal]):
        partners = orders.partners_of(leaders)
        all_reach = leaders.count(partners[~reach(partners, orders.targets(partners))]) == 0
        legal[~legal] = all_reach & accepts_formation(leaders, orders, sizes, touching=touching)
    return legal


def foes_in_front(figures: Selection) -> tuple[Array, Selection]:
    """Select the enemies that touch each figure's front arc, each with its figure's index."""
    index, foes = foes_touching(figures)
    faced = figures[index].fronts(foes)
    return index[faced], foes[faced]


def in_shockwave(attackers: Selection) -> tuple[Array, Selection]:
    """Select everyone within half range whom terrain does not shelter, each with its attacker's index."""
    around = Neighbours(attackers)
    index, targets = around.each(around.gap * 2 <= attackers.range)
    exposed = ~terrain.across_line(attackers[index], targets)[0]
    return index[exposed], targets[exposed]


def may_take_captive(captors: Dials) -> Mask:
    return ~captors.has(a.NEVER_CAPTOR) & ~captors.multi_dial


def may_be_captured(targets: Dials) -> Mask:
    return ~targets.has(a.NEVER_CAPTIVE) & ~targets.multi_dial & ~targets.captor


def at_home(figures: Selection) -> Mask:
    """Mark the figures that are in their owner's starting area."""
    return start_areas.holds(figures.state.settings.table, figures.edge, figures.spot)


def may_brainwash_once_home(captors: Selection) -> Mask:
    captives = captors.others(at_least(captors.captive, 0))
    return captors.captor & ~captors.has(a.DEMORALIZED) & ~captives.brainwash_barred


def may_brainwash(captors: Selection) -> Mask:
    return may_brainwash_once_home(captors) & at_home(captors)


def may_regain_clicks(patients: Dials) -> Mask:
    """This holds for every kind of healing, Regeneration included."""
    return Status.STANDING.held_by(patients.status) & ~patients.multi_dial & ~patients.has(a.INVULNERABILITY)


def may_heal(healers: Dials, ability: a.Ability) -> Mask:
    """The ability is Healing or Magic Healing, here and in the next three functions."""
    able = may_fire(healers) if ability.magic else may_fight(healers) & ~healers.engaged
    return able & healers.has(ability)


def may_be_healed(patients: Dials, ability: a.Ability) -> Mask:
    treatable = may_regain_clicks(patients) & ~patients.engaged
    return treatable & ~patients.has(a.MAGIC_IMMUNITY) & ~patients.captor if ability.magic else treatable


def healing_reaches(
    healers: Selection, patients: Selection, ability: a.Ability, will_turn: Mask | bool = False
) -> Mask:
    """A tactic sets `will_turn` for the healers that Nimble will turn to their patients."""
    reaches = in_sights if ability.magic else in_reach
    return reaches(healers, patients, will_turn=will_turn)


def accepts_healing(healers: Selection, patients: Selection, ability: a.Ability) -> Mask:
    a_friend: Mask = (patients.owner == healers.owner) & (patients.rows != healers.body.rows)
    allowed = may_heal(healers, ability) & may_be_healed(patients, ability)
    return a_friend & allowed & healing_reaches(healers, patients, ability)


def may_raise(actors: Dials) -> Mask:
    return actors.has(a.NECROMANCY) & ~actors.engaged & ~actors.multi_dial


def may_be_raised(fallen: Dials, friendly: Mask) -> Mask:
    return friendly & Status.ELIMINATED.held_by(fallen.status) & ~fallen.multi_dial


def may_be_levitated(figures: Dials) -> Mask:
    """The figure must also touch the actor."""
    return Status.STANDING.held_by(figures.status) & open_to_magic(figures, a.MAGIC_LEVITATION)
