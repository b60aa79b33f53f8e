"""Actions that are not attacks: the two kinds of healing, and the rites. Each returns those who could act."""

import numpy as np

from ..arrays import at_least, ones, only_if
from . import abilities as a
from . import attacks, dials, movement, routes, sight
from .around import Around
from .geometry import TOUCH
from .orders import Orders
from .state import Status
from .warriors import Warriors

LEVITATES = 10.0
REGENERATION_LESS = 2


def healing(healers: Warriors, orders: Orders) -> Warriors:
    legal = sight.in_reach(healers, orders.targets(healers)) & ~healers.engaged
    return _mend(healers[legal], orders, a.HEALING)


def magic_healing(healers: Warriors, orders: Orders) -> Warriors:
    patients, around = orders.targets(healers), Around(healers)
    legal = sight.may_fire(healers) & sight.in_sights(around, patients, np.zeros(len(healers), np.bool_))
    return _mend(healers[legal & ~patients.has(a.MAGIC_IMMUNITY) & ~patients.captor], orders, a.MAGIC_HEALING)


def _mend(healers: Warriors, orders: Orders, ability: a.Ability) -> Warriors:
    """An unmodified roll against a friend that touches no enemy."""
    patients = orders.targets(healers)
    legal = (patients.owner == healers.owner) & (patients.rows != healers.body.rows) & dials.can_heal(patients)
    legal &= ~patients.engaged & ~orders.formed(healers)
    healers, patients = healers[legal], patients[legal]

    rolled = attacks.attack_dice(healers)
    result = attacks.contest(healers, patients, healers.attack, patients.defense, rolled, orders)
    healers.tell_use(ability, result.hit)
    amount = healers.damage.astype(np.int16)
    by_die = result.hit & (orders.heal_by_die[healers.battles] | ability.rolls_damage)
    amount[by_die] = healers[by_die].roll("healing")
    healers[by_die].tell("roll", reason="healing", roll=amount[by_die], success=True)

    dials.heal(patients, only_if(result.hit, amount + ones(result.critical)), str(ability))
    attacks.suffer_fumbles(healers, rolled)
    return healers


def regeneration(actors: Warriors, orders: Orders) -> Warriors:
    actors = actors[dials.can_heal(actors)]
    roll = actors.roll("regeneration")
    actors.tell("roll", reason=str(a.REGENERATION), roll=roll, success=roll > REGENERATION_LESS)
    actors.tell_use(a.REGENERATION, roll > REGENERATION_LESS)
    dials.heal(actors, at_least(roll - REGENERATION_LESS, 0), str(a.REGENERATION))
    return actors


def necromancy(actors: Warriors, orders: Orders) -> Warriors:
    fallen = orders.targets(actors)
    legal = (fallen.status == Status.ELIMINATED.value) & (fallen.owner == actors.owner) & ~fallen.multi_dial
    spot, room = routes.beside(fallen, actors.spot, actors.facing, rings=1)
    legal &= room & ~actors.engaged & ~actors.multi_dial
    actors, fallen, spot = actors[legal], fallen[legal], spot[legal]

    clicks, rolls = np.zeros(len(actors), np.int16), ~fallen.rises_whole
    clicks[rolls] = actors[rolls].roll("necromancy")
    rises = clicks < fallen.click + fallen.life
    actors[rolls].tell("roll", reason=str(a.NECROMANCY), roll=clicks[rolls], success=rises[rolls])
    actors.tell_use(a.NECROMANCY, rises)
    risen = fallen[rises]
    dials.turn_to(risen, risen.cell - risen.click + clicks[rises], str(a.NECROMANCY))
    dials.put_on(risen, spot[rises], (spot + actors.facing)[rises], str(a.NECROMANCY))
    return actors


def magic_levitation(actors: Warriors, orders: Orders) -> Warriors:
    lifted = orders.targets(actors)
    legal = lifted.standing & actors.touches(lifted) & ~lifted.multi_dial & ~lifted.has(a.MAGIC_IMMUNITY)
    actors, lifted = actors[legal], lifted[legal]
    goal = movement.on_table(actors, orders.goal[actors.battles])
    end = routes.fly(lifted, goal, orders.pace[actors.battles].clip(max=LEVITATES))
    goes = (end - lifted.spot).length > TOUCH
    actors, lifted = actors[goes], lifted[goes]
    actors.tell_use(a.MAGIC_LEVITATION)
    lifted.finished = True
    movement.travel(lifted, [end[goes]], orders.look[actors.battles])
    return actors


ACTIONS = {
    a.HEALING: healing,
    a.MAGIC_HEALING: magic_healing,
    a.REGENERATION: regeneration,
    a.NECROMANCY: necromancy,
    a.MAGIC_LEVITATION: magic_levitation,
}
