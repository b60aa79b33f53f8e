"""Move actions: speed, breaking away, formations, and what happens on arriving."""

import numpy as np

from ..arrays import Array, Mask, either, first_of_each, ones, where_true
from . import formations, routes, terrain
from .abilities import DASHES, DEMORALIZED, FLIGHT, FORCED_MARCH, POLE_ARM, RAM, SLIPPERY, SNEAK_ATTACK
from .around import Around, break_contact, foes_touching, make_contact
from .dials import afflict
from .geometry import AWAY, TOUCH, Vec
from .orders import Orders, listed
from .warriors import Warriors, tally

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
    if len(index := where_true(flying)):
        landing = routes.fly(movers[index], goal[index], np.minimum(speed, pace)[index])
        for corner in path:
            corner[index] = landing
    return path


def move(movers: Warriors, orders: Orders) -> tuple[Mask, Mask]:
    """Move figures alone. Returns which moves were legal, and which of those may go on to an attack."""
    around, battles = Around(movers), movers.battles
    dashing, start, look = orders.dash.take(battles), around.spot, orders.look[battles]
    speed = movers.speed << ones(movers.has(DASHES) & ~dashing)
    path = route(around, orders.goal[battles], speed, orders.pace.take(battles))
    goes = (path[-1] - start).length > TOUCH

    turns = (look - start).polar()[0].dot(movers.facing) < 0.9999
    legal = (goes | turns | dashing) & ~movers.body.moved & ~_shrinks_from(movers, path[-1], goes)
    movers.body.moved |= legal

    held = _held(movers, legal & goes, movers.has(SLIPPERY))
    _turn_on_the_spot(movers[legal & ~goes | held & ~movers.mounted], orders)
    leaves = where_true(legal & goes & ~held)
    path = path if movers.state.listener.wants("move") else path[-1:]
    carries_on = legal.copy()
    carries_on[leaves] = ~travel(movers[leaves], [corner[leaves] for corner in path], look[leaves], ramming=True)
    return legal, carries_on


def _shrinks_from(movers: Warriors, end: Vec, goes: Mask) -> Mask:
    """Demoralized: never into contact with an enemy."""
    timid = movers.has(DEMORALIZED) & goes
    if len(index := where_true(timid)):
        timid[index] = Around(movers[index], end[index]).meets_a_foe
    return timid


def _turn_on_the_spot(movers: Warriors, orders: Orders) -> None:
    if len(movers):
        movers.face(orders.look[movers.battles])
        movers.tell_turn("move")


def _held(movers: Warriors, going: Mask, slippery: Mask) -> Mask:
    """Who fails to break away. A mount that succeeds shakes off the enemies outside its front arc."""
    held = movers.engaged & going
    if not len(index := where_true(held)):
        return held
    leaving = movers[index]
    roll, mounted = leaving.roll("break away"), leaving.mounted
    held[index] = fails = roll < either(slippery.take(index) | mounted | leaving.multi_dial, SLIPS_AWAY, BREAKS_AWAY)
    leaving.tell("break_away", roll=roll, success=~fails)
    if len(riders := leaving[mounted & ~fails & ~leaving.has(RAM)]):
        rider, foes = foes_touching(riders)
        shaken = ~riders[rider].fronts(foes)
        afflict(foes[shaken], riders[rider][shaken], "shake off")
    return held


def travel(movers: Warriors, path: list[Vec], look: Vec, *, ramming: bool = False) -> Mask:
    """Put figures at the ends of their paths and play out their arrival. Returns whose action that ends."""
    if not len(movers):
        return np.zeros(0, np.bool_)
    start = movers.spot
    break_contact(movers)
    movers.spot = path[-1]
    index, foes = make_contact(movers)
    movers.face(look)
    if len(foes):
        _square_up(movers, index, foes)
    if movers.state.listener.wants("move"):
        corners = [start, *path]
        points = np.array([(corner.x, corner.y) for corner in corners], float).round(4)
        movers.tell("move", path=points, facing=movers.front)
    if not len(foes):
        return np.zeros(len(movers), np.bool_)

    arrivals = movers[index]
    _free_spin(foes, arrivals)
    stopped = tally(index[_pole_arm(foes, arrivals)], len(movers)) > 0
    if ramming and (rams := arrivals.has(RAM) & ~stopped.take(index)).any():
        _ram(arrivals[rams], foes[rams])
    return stopped


def _square_up(movers: Warriors, index: Array, foes: Warriors) -> None:
    """A move that ends against enemies, none of them where it meant to face, faces the first instead."""
    facing_none = tally(index[movers[index].fronts(foes)], len(movers)) == 0
    if len(pair := where_true(facing_none[index])):
        first = pair[first_of_each(index[pair], len(movers))]
        movers[index[first]].face(foes[first].spot)


def _free_spin(foes: Warriors, movers: Warriors) -> None:
    spins = ~foes.mounted & ~movers.has(SNEAK_ATTACK)
    spinning, mover = foes[spins], movers[spins]
    spinning, mover = spinning[once := spinning.distinct], mover[once]
    spinning.section_facing(mover).face(mover.spot)
    spinning.tell_turn("free spin")


def _pole_arm(foes: Warriors, movers: Warriors) -> Mask:
    if not foes.state.fields(POLE_ARM):
        return np.zeros(len(foes), np.bool_)
    guards = foes.section_facing(movers)
    if len(index := where_true(met := guards.has(POLE_ARM))):
        met[index] = guards[index].fronts(movers[index])
        afflict(movers[met], guards[met], POLE_ARM)
    return met


def _ram(movers: Warriors, foes: Warriors) -> None:
    struck = movers.fronts(foes)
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

    held = _held(members, np.ones(len(members), np.bool_), slippery=np.zeros(len(members), np.bool_))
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
