"""Move actions: speed, breaking away, formations, and what happens on arriving."""

import numpy as np

from ..arrays import Array, Mask, ones
from . import formations, routes, terrain
from .abilities import DASHES, DEMORALIZED, FLIGHT, FORCED_MARCH, POLE_ARM, RAM, SLIPPERY, SNEAK_ATTACK
from .dials import afflict
from .geometry import AWAY, TOUCH, Vec
from .orders import Orders, listed
from .warriors import Around, Warriors, tally

BREAKS_AWAY, SLIPS_AWAY = 4, 2


def on_table(movers: Warriors, goal: Vec) -> Vec:
    table = movers.state.settings.table
    return goal.within(table.width, table.depth)


def route(around: Around, goal: Vec, speed: Array, pace: Array) -> list[Vec]:
    """The path that each would take alone."""
    movers = around.warriors
    goal, flying = on_table(movers, goal), movers.has(FLIGHT)
    budget = np.minimum(terrain.slowed(movers, speed), pace)
    path = routes.walk(around, goal, budget * ~flying)
    if len(index := np.flatnonzero(flying)):
        landing = routes.fly(movers[index], goal[index], np.minimum(speed, pace)[index])
        for corner in path:
            corner[index] = landing
    return path


def move(movers: Warriors, orders: Orders) -> tuple[Mask, Mask]:
    """Move figures alone. Returns which moves were legal, and which of those may go on to an attack."""
    around = Around(movers)
    dashing, start = orders.dash[movers.battles], around.spot
    speed = movers.speed << ones(movers.has(DASHES) & ~dashing)
    path, engaged = route(around, orders.goal[movers.battles], speed, orders.pace[movers.battles]), around.engaged
    goes = (path[-1] - start).length > TOUCH

    turns = (orders.look[movers.battles] - start).polar()[0].dot(movers.facing) < 0.9999
    legal = (goes | turns | dashing) & ~movers.body.moved & ~_shrinks_from(movers, path[-1], goes)
    index = np.flatnonzero(legal)
    movers, goes = movers[index], goes[index]
    movers.body.moved = True

    held = np.zeros(len(movers), np.bool_)
    breaking = np.flatnonzero(goes & engaged[index])
    held[breaking] = _held(movers[breaking], slippery=movers[breaking].has(SLIPPERY))
    _turn_on_the_spot(movers[~goes | held & ~movers.mounted], orders)
    leaves = np.flatnonzero(goes & ~held)
    index, movers = index[leaves], movers[leaves]
    path = path if movers.state.listener.wants("move") else path[-1:]
    carries_on = legal.copy()
    carries_on[index] = ~travel(movers, [corner[index] for corner in path], orders.look[movers.battles], ramming=True)
    return legal, carries_on


def _shrinks_from(movers: Warriors, end: Vec, goes: Mask) -> Mask:
    """Demoralized: never into contact with an enemy."""
    timid = movers.has(DEMORALIZED) & goes
    if len(index := np.flatnonzero(timid)):
        timid[index] = Around(movers[index], end[index]).engaged
    return timid


def _turn_on_the_spot(movers: Warriors, orders: Orders) -> None:
    if len(movers):
        movers.face(orders.look[movers.battles])
        movers.tell_turn("move")


def _held(movers: Warriors, slippery: Mask) -> Mask:
    """Who fails to break away. A mount that succeeds shakes off the enemies outside its front arc."""
    if not len(movers):
        return slippery
    around = Around(movers)
    held = around.engaged
    if not len(index := np.flatnonzero(held)):
        return held
    leaving = movers[index]
    roll = leaving.roll("break away")
    held[index] = roll < np.where(slippery[index] | leaving.mounted | leaving.multi_dial, SLIPS_AWAY, BREAKS_AWAY)
    leaving.tell("break_away", roll=roll, success=~held[index])
    if movers.state.muster.mounts:
        shaking = ~held & movers.mounted & ~movers.has(RAM)
        rider, foes = around.each(around.foes_touching & ~around.in_front & shaking)
        afflict(foes, movers[rider], "shake off")
    return held


def travel(movers: Warriors, path: list[Vec], look: Vec, *, ramming: bool = False) -> Mask:
    """Put figures at the ends of their paths and play out their arrival. Returns whose action that ends."""
    if not len(movers):
        return np.zeros(0, np.bool_)
    start = movers.spot
    movers.spot = path[-1]
    around = Around(movers, path[-1])
    index, foes = around.each(around.foes_touching)
    movers.face(look)
    if len(foes):
        _square_up(movers, index, foes)
    if movers.state.listener.wants("move"):
        corners = [start, *path]
        points = np.array([(corner.x, corner.y) for corner in corners], float).round(4)
        movers.tell("move", path=points, facing=movers.front)
    if not len(foes):
        return np.zeros(len(movers), np.bool_)

    _free_spin(foes, movers[index])
    stopped = tally(index[_pole_arm(foes, movers[index])], len(movers)) > 0
    if ramming and movers.state.fields(RAM):
        _ram(movers[index][~stopped[index]], foes[~stopped[index]])
    return stopped


def _square_up(movers: Warriors, index: Array, foes: Warriors) -> None:
    """A move that ends against enemies, none of them where it meant to face, faces the first instead."""
    facing_none = tally(index[movers[index].fronts(foes)], len(movers)) == 0
    if len(pair := np.flatnonzero(facing_none[index])):
        first = pair[np.unique(index[pair], return_index=True)[1]]
        movers[index[first]].face(foes[first].spot)


def _free_spin(foes: Warriors, movers: Warriors) -> None:
    pair = np.flatnonzero(~foes.mounted & ~movers.has(SNEAK_ATTACK))
    pair = pair[np.unique(foes.at[pair], return_index=True)[1]]
    spinning, mover = foes[pair], movers[pair]
    spinning.section_facing(mover).face(mover.spot)
    spinning.tell_turn("free spin")


def _pole_arm(foes: Warriors, movers: Warriors) -> Mask:
    if not foes.state.fields(POLE_ARM):
        return np.zeros(len(foes), np.bool_)
    guards = foes.section_facing(movers)
    met = guards.has(POLE_ARM) & guards.fronts(movers)
    afflict(movers[met], guards[met], POLE_ARM)
    return met


def _ram(movers: Warriors, foes: Warriors) -> None:
    struck = movers.has(RAM) & movers.fronts(foes)
    afflict(foes[struck], movers[struck], RAM)


def march(leaders: Warriors, orders: Orders) -> Mask:
    """Move formations, each in a straight line and keeping its shape. Returns which were legal."""
    legal = formations.sound(leaders, orders, formations.MOVEMENT, touching=True)
    index, partners = listed(orders.partners, leaders)
    members, group = leaders + partners, np.append(np.arange(len(leaders)), index)
    heading, distance = (orders.goal[leaders.battles] - leaders.spot).polar()
    length = np.minimum(np.minimum(distance, orders.pace[leaders.battles]), _pace(members, group, len(leaders)))
    planned = room_to_march(members, group, heading, length)
    end = members.spot + (heading * planned)[group]
    legal &= (planned > TOUCH) & (tally(group[_shrinks_from(members, end, legal[group])], len(leaders)) == 0)
    members, group = members[legal[group]], group[legal[group]]

    held = _held(members, slippery=np.zeros(len(members), np.bool_))
    if held.any():
        _turn_on_the_spot(members[held & ~members.mounted], orders)
        members, group = members[~held], group[~held]
        planned = room_to_march(members, group, heading, planned)
    travel(members, [members.spot + (heading * planned)[group]], orders.look[members.battles])
    return legal


def _pace(members: Warriors, group: Array, groups: int) -> Array:
    """The slowest member's speed, or that of one with Forced March."""
    slowest, forced = np.full(groups, np.iinfo(np.int8).max, np.int8), np.zeros(groups, np.int8)
    np.minimum.at(slowest, group, members.speed)
    np.maximum.at(forced, group, members.speed * members.has(FORCED_MARCH))
    speed = np.maximum(slowest, forced)
    np.minimum.at(speed, group, terrain.slowed(members, speed[group]))
    return speed


def room_to_march(members: Warriors, group: Array, heading: Vec, length: Array) -> Array:
    """How far each formation gets before a member meets a base, terrain or the table's edge."""
    around, start, heading = Around(members), members.spot, heading[group]
    marching = np.zeros(members.state.x.shape, np.bool_)
    marching[members.rows, members.battles] = True
    around.offset.x[around.of(marching)] = AWAY
    way, table = routes.way_ahead(around, start, heading), members.state.settings.table
    room = np.minimum(way.free, way.to_halt)
    for place, step, size in ((start.x, heading.x, table.width), (start.y, heading.y, table.depth)):
        room = np.minimum(room, np.where(step > 0, size - place, place) / (abs(step) + 1e-9))
    length = length.copy()
    np.minimum.at(length, group, room)
    return length
