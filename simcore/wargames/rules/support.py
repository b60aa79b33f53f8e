"""The two kinds of healing and the rites are actions but not attacks. Each returns the actors it was legal for."""

from collections.abc import Callable
from functools import partial

import numpy as np

from ...arrays import Mask, at_least, ones, only_if
from ..engine.selection import Selection
from ..model import abilities as a
from ..model.geometry import TOUCH, Vec
from ..orders import Orders
from . import attack, health, legality, movement, paths

LEVITATES = 10.0
REGENERATION_LESS = 2


def heal(ability: a.Ability, healers: Selection, orders: Orders) -> Selection:
    """A healer makes an unmodified roll against a friend."""
    patients = orders.targets(healers)
    legal = legality.accepts_healing(healers, patients, ability)
    healers, patients = healers[legal], patients[legal]

    dice = attack.roll_dice(healers)
    result = attack.contest(healers, patients, healers.attack, patients.defense, dice, orders)
    healers.emit_use(ability, result.hit)
    amount = healers.damage.astype(np.int16)
    by_die = result.hit & (orders.heal_by_die[healers.battles] | ability.rolls_damage)
    amount[by_die] = healers[by_die].roll("healing")
    healers[by_die].emit("roll", reason="healing", roll=amount[by_die], success=True)

    health.heal(patients, only_if(result.hit, amount + ones(result.critical)), ability.name)
    attack.suffer_critical_misses(healers, dice)
    return healers


def regeneration(actors: Selection, orders: Orders) -> Selection:
    actors = actors[legality.may_regain_clicks(actors)]
    roll = actors.roll("regeneration")
    actors.emit_roll(a.REGENERATION, roll, roll > REGENERATION_LESS)
    actors.emit_use(a.REGENERATION, roll > REGENERATION_LESS)
    health.heal(actors, at_least(roll - REGENERATION_LESS, 0), a.REGENERATION.name)
    return actors


def room_to_rise(actors: Selection, fallen: Selection) -> tuple[Vec, Mask]:
    """Return where each fallen figure would stand, and whether there is such a place."""
    return paths.beside(fallen, actors.spot, actors.facing, rings=1)


def necromancy(actors: Selection, orders: Orders) -> Selection:
    fallen = orders.targets(actors)
    spot, room = room_to_rise(actors, fallen)
    legal = legality.may_raise(actors) & legality.may_be_raised(fallen, fallen.owner == actors.owner) & room
    actors, fallen, spot = actors[legal], fallen[legal], spot[legal]

    clicks = np.zeros(len(actors), np.int16)
    rolls = ~fallen.rises_whole
    clicks[rolls] = actors[rolls].roll("necromancy")
    rises = clicks < fallen.click + fallen.life
    actors[rolls].emit_roll(a.NECROMANCY, clicks[rolls], rises[rolls])
    actors.emit_use(a.NECROMANCY, rises)
    risen = fallen[rises]
    if risen.state.settings.kills_score == "at_end":
        health.score_kills(risen, sign=-1)
    health.turn_to(risen, risen.cell - risen.click + clicks[rises], a.NECROMANCY.name)
    health.put_on_table(risen, spot[rises], actors.facing[rises], a.NECROMANCY.name)
    return actors


def set_down(lifted: Selection, orders: Orders) -> tuple[Vec, Mask]:
    """Return where Levitation would put each figure, and whether that is anywhere else."""
    goal = orders.goal[lifted.battles].within(lifted.state.settings.table)
    end = paths.fly(lifted, goal, orders.pace[lifted.battles].clip(max=LEVITATES))
    return end, (end - lifted.spot).length > TOUCH


def magic_levitation(actors: Selection, orders: Orders) -> Selection:
    lifted = orders.targets(actors)
    legal = actors.touches(lifted) & legality.may_be_levitated(lifted)
    actors, lifted = actors[legal], lifted[legal]
    end, goes = set_down(lifted, orders)
    actors, lifted = actors[goes], lifted[goes]
    actors.emit_use(a.MAGIC_LEVITATION)
    lifted.finished = True
    movement.travel(lifted, end[goes][None], orders)
    return actors


ACTIONS: dict[a.Ability, Callable[[Selection, Orders], Selection]] = {
    a.HEALING: partial(heal, a.HEALING),
    a.MAGIC_HEALING: partial(heal, a.MAGIC_HEALING),
    a.REGENERATION: regeneration,
    a.NECROMANCY: necromancy,
    a.MAGIC_LEVITATION: magic_levitation,
}
