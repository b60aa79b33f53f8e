"""Actions that are not attacks: the two kinds of healing, and the rites. Each returns those who could act."""

from collections.abc import Callable
from functools import partial

import numpy as np

from ...arrays import Mask, at_least, ones, only_if
from ..engine.neighbours import Neighbours
from ..engine.selection import Dials, Selection
from ..engine.state import Status
from ..model import abilities as a
from ..model.geometry import TOUCH, Vec
from ..orders import Orders
from . import attack, damage, legality, movement, paths

LEVITATES = 10.0
REGENERATION_LESS = 2


def may_heal(healers: Dials, ability: a.Ability) -> Mask:
    able = legality.may_fire(healers) if ability.magic else legality.may_fight(healers) & ~healers.engaged
    return able & healers.has(ability)


def may_be_healed(patients: Dials, ability: a.Ability) -> Mask:
    """By a friend with that ability."""
    treatable = damage.can_heal(patients) & ~patients.engaged
    return treatable & ~patients.has(a.MAGIC_IMMUNITY) & ~patients.captor if ability.magic else treatable


def reaches(healers: Selection, patients: Selection, ability: a.Ability) -> Mask:
    if ability.magic:
        return legality.in_sights(Neighbours(healers), patients, np.zeros(len(healers), np.bool_))
    return legality.in_reach(healers, patients)


def heal(ability: a.Ability, healers: Selection, orders: Orders) -> Selection:
    """An unmodified roll against a friend."""
    patients = orders.targets(healers)
    legal = (patients.owner == healers.owner) & (patients.rows != healers.body.rows) & ~orders.formed(healers)
    legal &= may_heal(healers, ability) & may_be_healed(patients, ability) & reaches(healers, patients, ability)
    healers, patients = healers[legal], patients[legal]

    rolled = attack.attack_dice(healers)
    result = attack.contest(healers, patients, healers.attack, patients.defense, rolled, orders)
    healers.emit_use(ability, result.hit)
    amount = healers.damage.astype(np.int16)
    by_die = result.hit & (orders.heal_by_die[healers.battles] | ability.rolls_damage)
    amount[by_die] = healers[by_die].roll("healing")
    healers[by_die].emit("roll", reason="healing", roll=amount[by_die], success=True)

    damage.heal(patients, only_if(result.hit, amount + ones(result.critical)), str(ability))
    attack.suffer_fumbles(healers, rolled)
    return healers


def regeneration(actors: Selection, orders: Orders) -> Selection:
    actors = actors[damage.can_heal(actors)]
    roll = actors.roll("regeneration")
    actors.emit("roll", reason=str(a.REGENERATION), roll=roll, success=roll > REGENERATION_LESS)
    actors.emit_use(a.REGENERATION, roll > REGENERATION_LESS)
    damage.heal(actors, at_least(roll - REGENERATION_LESS, 0), str(a.REGENERATION))
    return actors


def may_raise(actors: Dials) -> Mask:
    return actors.has(a.NECROMANCY) & ~actors.engaged & ~actors.multi_dial


def may_be_raised(fallen: Dials) -> Mask:
    """By a friend."""
    eliminated: Mask = fallen.status == Status.ELIMINATED.value
    return eliminated & ~fallen.multi_dial


def room_to_rise(actors: Selection, fallen: Selection) -> tuple[Vec, Mask]:
    """Where each would return, and whether there is such a place."""
    return paths.beside(fallen, actors.spot, actors.facing, rings=1)


def necromancy(actors: Selection, orders: Orders) -> Selection:
    fallen = orders.targets(actors)
    spot, room = room_to_rise(actors, fallen)
    legal = may_raise(actors) & may_be_raised(fallen) & (fallen.owner == actors.owner) & room
    actors, fallen, spot = actors[legal], fallen[legal], spot[legal]

    clicks, rolls = np.zeros(len(actors), np.int16), ~fallen.rises_whole
    clicks[rolls] = actors[rolls].roll("necromancy")
    rises = clicks < fallen.click + fallen.life
    actors[rolls].emit("roll", reason=str(a.NECROMANCY), roll=clicks[rolls], success=rises[rolls])
    actors.emit_use(a.NECROMANCY, rises)
    risen = fallen[rises]
    if risen.state.settings.kills_score == "at_end":
        damage.score_kills(risen, sign=-1)
    damage.turn_to(risen, risen.cell - risen.click + clicks[rises], str(a.NECROMANCY))
    damage.put_on_table(risen, spot[rises], (spot + actors.facing)[rises], str(a.NECROMANCY))
    return actors


def may_be_lifted(lifted: Dials) -> Mask:
    return lifted.standing & ~lifted.multi_dial & ~lifted.has(a.MAGIC_IMMUNITY)


def set_down(lifted: Selection, orders: Orders) -> tuple[Vec, Mask]:
    """Where Levitation would put each, and whether that is anywhere else."""
    goal = movement.on_table(lifted, orders.goal[lifted.battles])
    end = paths.fly(lifted, goal, orders.pace[lifted.battles].clip(max=LEVITATES))
    return end, (end - lifted.spot).length > TOUCH


def magic_levitation(actors: Selection, orders: Orders) -> Selection:
    lifted = orders.targets(actors)
    legal = actors.touches(lifted) & may_be_lifted(lifted)
    actors, lifted = actors[legal], lifted[legal]
    end, goes = set_down(lifted, orders)
    actors, lifted = actors[goes], lifted[goes]
    actors.emit_use(a.MAGIC_LEVITATION)
    lifted.finished = True
    movement.travel(lifted, [end[goes]], orders.look[actors.battles])
    return actors


ACTIONS: dict[a.Ability, Callable[[Selection, Orders], Selection]] = {
    a.HEALING: partial(heal, a.HEALING),
    a.MAGIC_HEALING: partial(heal, a.MAGIC_HEALING),
    a.REGENERATION: regeneration,
    a.NECROMANCY: necromancy,
    a.MAGIC_LEVITATION: magic_levitation,
}
