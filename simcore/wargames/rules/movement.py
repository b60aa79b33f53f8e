"""Move actions: speed, breaking away, formations, and what happens on arriving."""

import numpy as np

from ...arrays import Array, Mask, either, first_of_each, ones, where_true
from ..engine.neighbours import Neighbours, break_contact, foes_touching, make_contact
from ..engine.selection import Selection, occurrences
from ..model.abilities import DASHES, DEMORALIZED, FLIGHT, POLE_ARM, RAM, SLIPPERY, SNEAK_ATTACK
from ..model.geometry import TOUCH, Vec
from ..orders import Orders
from . import legality, marches, paths, terrain
from .damage import deal_one_click

BREAKS_AWAY, SLIPS_AWAY = 4, 2


def on_table(movers: Selection, goal: Vec) -> Vec:
    table = movers.state.settings.table
    return goal.within(table.width, table.depth)


def route(around: Neighbours, goal: Vec, speed: Array, pace: Array) -> list[Vec]:
    """The path that each would take alone."""
    movers = around.figures
    goal, flying = paths.standing_room(around, on_table(movers, goal), np.minimum(speed, pace)), movers.has(FLIGHT)
    budget = np.minimum(terrain.slowed(movers, speed), pace)
    path = paths.walk(around, goal, budget * ~flying)
    if len(index := where_true(flying)):
        landing = paths.fly(movers[index], goal[index], np.minimum(speed, pace)[index])
        for corner in path:
            corner[index] = landing
    return path


def move(movers: Selection, orders: Orders) -> tuple[Mask, Mask]:
    """Move figures alone. Returns which moves were legal, and which of those may go on to an attack."""
    around, battles = Neighbours(movers), movers.battles
    dashing, start, look = orders.dash.take(battles), around.spot, orders.look[battles]
    speed = movers.speed << ones(movers.has(DASHES) & ~dashing)
    path = route(around, orders.goal[battles], speed, orders.pace.take(battles))
    goes = (path[-1] - start).length > TOUCH

    turns = (look - start).polar()[0].dot(movers.facing) < 0.9999
    legal = (goes | turns | dashing) & ~movers.body.moved & ~_shrinks_from(movers, path[-1], goes)
    movers.body.moved |= legal

    # One that could not turn after a failed break away must roll even to turn.
    unwieldy = _unwieldy(movers)
    held = _held(movers, legal & (goes | unwieldy), movers.has(SLIPPERY))
    _turn_on_the_spot(movers[legal & (~goes | held) & ~(held & unwieldy)], orders)
    leaves = where_true(legal & goes & ~held)
    _shake_off(movers[leaves])
    path = path if movers.state.listener.wants("move") else path[-1:]
    carries_on = legal.copy()
    carries_on[leaves] = ~travel(movers[leaves], [corner[leaves] for corner in path], look[leaves], ramming=True)
    return legal, carries_on


def _shrinks_from(movers: Selection, end: Vec, goes: Mask) -> Mask:
    """Demoralized: never into contact with an enemy."""
    timid = movers.has(DEMORALIZED) & goes
    if len(index := where_true(timid)):
        timid[index] = Neighbours(movers[index], end[index]).meets_a_foe
    return timid


def _turn_on_the_spot(movers: Selection, orders: Orders) -> None:
    if len(movers):
        movers.face(orders.look[movers.battles])
        movers.emit_turn("move")


def _unwieldy(movers: Selection) -> Mask:
    """A mount or a multi-dial figure fails to break away only on a 1, but then cannot turn."""
    unwieldy: Mask = movers.mounted | movers.multi_dial
    return unwieldy


def _held(movers: Selection, going: Mask, slippery: Mask) -> Mask:
    """Who fails to break away."""
    held = movers.engaged & going
    if not len(index := where_true(held)):
        return held
    leaving = movers[index]
    roll = leaving.roll("break away")
    held[index] = fails = roll < either(slippery.take(index) | _unwieldy(leaving), SLIPS_AWAY, BREAKS_AWAY)
    leaving.emit("break_away", roll=roll, success=~fails)
    return held


def _shake_off(leaving: Selection) -> None:
    """A mount that breaks away hurts the enemies outside its front arc."""
    if len(riders := leaving[leaving.mounted & leaving.engaged & ~leaving.has(RAM)]):
        rider, foes = foes_touching(riders)
        shaken = ~riders[rider].fronts(foes)
        deal_one_click(foes[shaken], riders[rider][shaken], "shake off")


def travel(movers: Selection, path: list[Vec], look: Vec, *, ramming: bool = False) -> Mask:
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
        movers.emit("move", path=points, facing=movers.front)
    if not len(foes):
        return np.zeros(len(movers), np.bool_)

    arrivals = movers[index]
    _free_spin(foes, arrivals)
    stopped = occurrences(index[_pole_arm(foes, arrivals)], len(movers)) > 0
    if ramming and (rams := arrivals.has(RAM) & ~stopped.take(index)).any():
        _ram(arrivals[rams], foes[rams])
    return stopped


def _square_up(movers: Selection, index: Array, foes: Selection) -> None:
    """A move that ends against enemies, none of them where it meant to face, faces the first instead."""
    facing_none = occurrences(index[movers[index].fronts(foes)], len(movers)) == 0
    if len(pair := where_true(facing_none[index])):
        first = pair[first_of_each(index[pair], len(movers))]
        movers[index[first]].face(foes[first].spot)


def _free_spin(foes: Selection, movers: Selection) -> None:
    spins = ~foes.mounted & ~movers.has(SNEAK_ATTACK)
    spinning, mover = foes[spins], movers[spins]
    spinning, mover = spinning[once := spinning.distinct], mover[once]
    spinning.section_facing(mover).face(mover.spot)
    spinning.emit_turn("free spin")


def _pole_arm(foes: Selection, movers: Selection) -> Mask:
    if not foes.state.anyone_has(POLE_ARM):
        return np.zeros(len(foes), np.bool_)
    guards = foes.section_facing(movers)
    if len(index := where_true(met := guards.has(POLE_ARM))):
        met[index] = guards[index].fronts(movers[index])
        deal_one_click(movers[met], guards[met], POLE_ARM)
    return met


def _ram(movers: Selection, foes: Selection) -> None:
    struck = movers.fronts(foes)
    deal_one_click(foes[struck], movers[struck], RAM)


def may_march(leaders: Selection, orders: Orders) -> Mask:
    return _plan_march(leaders, orders, enough=TOUCH)[0]


def _plan_march(leaders: Selection, orders: Orders, enough: float = np.inf) -> tuple[Mask, Selection, list[Vec]]:
    """Which formations can move as ordered, their members in the order in which they go, and each one's path."""
    legal = legality.sound(leaders, orders, legality.MOVEMENT, touching=True)
    if not legal.any():
        return legal, leaders[legal], [leaders[legal].spot]
    sound = leaders[legal]
    members, group, path = marches.plan(sound, orders, on_table(sound, orders.goal[sound.battles]), enough)
    goes = (path[-1] - members.spot).length > TOUCH
    shrinks = _shrinks_from(members, path[-1], goes)
    legal[legal] = able = (occurrences(group[goes], len(sound)) > 0) & (occurrences(group[shrinks], len(sound)) == 0)
    return legal, members[able[group]], [corner[able[group]] for corner in path]


def march(leaders: Selection, orders: Orders) -> Mask:
    """Move formations. Returns which were legal. If a member fails to break away, the rest stay to keep touching it."""
    legal, members, path = _plan_march(leaders, orders)
    held = _held(members, np.ones(len(members), np.bool_), slippery=np.zeros(len(members), np.bool_))
    stays = np.isin(members.battles, members.battles[held]) | ((path[-1] - members.spot).length == 0)
    _turn_on_the_spot(members[stays & ~(held & _unwieldy(members))], orders)
    members = members[~stays]
    _shake_off(members)
    travel(members, [corner[~stays] for corner in path], orders.look[members.battles])
    return legal
