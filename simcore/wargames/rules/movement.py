"""A figure that moves must break away, go no farther than its speed, and face what happens on arriving."""

import numpy as np

from ...arrays import Array, Mask, either, first_of_each, ones, where_true
from ..engine.neighbours import Neighbours, break_contact, foes_touching, make_contact
from ..engine.selection import Selection, occurrences
from ..model.abilities import DASHES, FLIGHT, POLE_ARM, RAM, SLIPPERY, SNEAK_ATTACK
from ..model.geometry import TOUCH, Vec
from ..orders import Orders
from . import health, legality, paths, terrain

BREAKS_AWAY, SLIPS_AWAY = 4, 2  # or more, on a d6


def move(movers: Selection, orders: Orders) -> tuple[Mask, Mask]:
    """Move figures alone. Return which moves were legal, and which of those may go on to an attack."""
    dashing = orders.dash.take(movers.battles)
    start = movers.spot
    path = route(movers, orders, speed_alone(movers, orders))
    goes = (path[-1] - start).length > TOUCH
    turns = (orders.look[movers.battles] - start).polar()[0].dot(movers.facing) < 0.9999

    legal = (goes | turns | dashing) & legality.may_move(movers) & legality.may_end_move(movers, path[-1], goes)
    movers.body.moved |= legal

    # One that could not turn after a failed break away must roll even to turn.
    clumsy = unwieldy(movers)
    held = fail_to_break_away(movers, legal & (goes | clumsy), movers.has(SLIPPERY))
    turn_on_the_spot(movers[legal & (~goes | held) & ~(held & clumsy)], orders)
    leaves = where_true(legal & goes & ~held)
    carries_on = legal.copy()
    shake_off(movers[leaves])
    carries_on[leaves] = ~travel(movers[leaves], path[leaves], orders, ramming=True)
    return legal, carries_on


def speed_alone(movers: Selection, orders: Orders) -> Array:
    """Charge and Bound double the speed of a move that no attack follows."""
    return movers.speed << ones(movers.has(DASHES) & ~orders.dash.take(movers.battles))


def route(movers: Selection, orders: Orders, speed: Array) -> Vec:
    """Return the path that each would take alone to its order's goal, as (corners, movers)."""
    around, pace, flying = Neighbours(movers), orders.pace.take(movers.battles), movers.has(FLIGHT)
    goal = orders.goal[movers.battles].within(movers.state.settings.table)
    goal = paths.standing_room(around, goal, np.minimum(speed, pace))
    path = paths.walk(around, goal, np.minimum(terrain.slowed(movers, speed), pace) * ~flying)
    if len(index := where_true(flying)):
        path[:, index] = paths.fly(movers[index], goal[index], np.minimum(speed, pace)[index])
    return path


def turn_on_the_spot(figures: Selection, orders: Orders, cause: str = "move") -> None:
    if len(figures):
        figures.face(orders.look[figures.battles])
        figures.emit("turn", facing=lambda: figures.front, cause=cause)


def unwieldy(movers: Selection) -> Mask:
    """A mount or a multi-dial figure fails to break away only on a 1, but then cannot turn."""
    return movers.mounted | movers.multi_dial


def fail_to_break_away(movers: Selection, going: Mask, slippery: Mask) -> Mask:
    held = movers.engaged & going
    if len(index := where_true(held)):
        leaving = movers[index]
        roll = leaving.roll("break away")
        held[index] = fails = roll < either(slippery.take(index) | unwieldy(leaving), SLIPS_AWAY, BREAKS_AWAY)
        leaving.emit("break_away", roll=roll, success=~fails)
    return held


def shake_off(leaving: Selection) -> None:
    """A mount that breaks away hurts the enemies outside its front arc."""
    if len(riders := leaving[leaving.mounted & leaving.engaged & ~leaving.has(RAM)]):
        rider, foes = foes_touching(riders)
        shaken = ~riders[rider].fronts(foes)
        health.deal_one_click(foes[shaken], riders[rider][shaken], "shake off")


def travel(movers: Selection, path: Vec, orders: Orders, *, ramming: bool = False) -> Mask:
    """Put figures at the ends of their paths and play out their arrival. Return whose action that ends."""
    if not len(movers):
        return np.zeros(0, np.bool_)
    start = movers.spot
    break_contact(movers)
    movers.spot = path[-1]
    index, foes = make_contact(movers)
    movers.face(orders.look[movers.battles])
    if len(foes):
        _face_an_enemy(movers, index, foes)
    movers.emit("move", path=lambda: _corners(start, path), facing=lambda: movers.front)
    if not len(foes):
        return np.zeros(len(movers), np.bool_)

    arrivals = movers[index]
    _free_spin(foes, arrivals)
    stopped = occurrences(index[_pole_arm(foes, arrivals)], len(movers)) > 0
    if ramming and (rams := arrivals.has(RAM) & ~stopped.take(index)).any():
        rams &= arrivals.fronts(foes)
        health.deal_one_click(foes[rams], arrivals[rams], RAM)
    return stopped


def _corners(start: Vec, path: Vec) -> Array:
    points = [(start.x, start.y), *zip(path.x, path.y, strict=True)]
    return np.array(points, float).round(4)


def _face_an_enemy(movers: Selection, index: Array, foes: Selection) -> None:
    """A move that ends against enemies, none of them where it meant to face, faces the first instead."""
    facing_none = occurrences(index[movers[index].fronts(foes)], len(movers)) == 0
    if len(pair := where_true(facing_none[index])):
        first = pair[first_of_each(index[pair], len(movers))]
        movers[index[first]].face(foes[first].spot)


def _free_spin(foes: Selection, movers: Selection) -> None:
    spins = ~foes.mounted & ~movers.has(SNEAK_ATTACK)
    spinning, mover = foes[spins], movers[spins]
    once = spinning.distinct
    spinning, mover = spinning[once], mover[once]
    spinning.section_facing(mover).face(mover.spot)
    spinning.emit("turn", facing=lambda: spinning.front, cause="free spin")


def _pole_arm(foes: Selection, movers: Selection) -> Mask:
    guards = foes.section_facing(movers)
    if len(index := where_true(met := guards.has(POLE_ARM))):
        met[index] = guards[index].fronts(movers[index])
        health.deal_one_click(movers[met], guards[met], POLE_ARM)
    return met
