"""A movement formation's members move one by one, and must end as one touching group.

On open ground they keep their shape. Otherwise the foremost walks, and each of the rest walks to one that has gone.
"""

import numpy as np

from ...arrays import Array, Mask, marked, where_true
from ..engine.neighbours import Neighbours
from ..engine.selection import Selection
from ..model.abilities import FORCED_MARCH
from ..model.geometry import AWAY, TOUCH, Vec
from ..orders import Orders
from . import legality, movement, paths, terrain

_STRIDES = np.array([0.6, 1], np.float32)  # shares of the pace for the foremost to try, so that the rest can keep up
_WORTH_IT = 0.1  # the share of the way that a formation must gain to give up its shape


def march(leaders: Selection, orders: Orders) -> Mask:
    """Move formations, and return which were legal. If a member fails to break away, the rest stay with it."""
    members, path = plan_march(leaders, orders)
    everyone = np.ones(len(members), np.bool_)
    held = movement.fail_to_break_away(members, everyone, slippery=~everyone)
    stays = (members.count(members[held]) > 0) | ((path[-1] - members.spot).length == 0)
    movement.turn_on_the_spot(members[stays & ~(held & movement.unwieldy(members))], orders)
    movement.shake_off(members[~stays])
    movement.travel(members[~stays], path[~stays], orders)
    return leaders.count(members) > 0


def plan_march(leaders: Selection, orders: Orders, enough: float = np.inf) -> tuple[Selection, Vec]:
    """Return the members of the formations that can move as ordered, in the order of moving, and their paths.

    A formation that can go further than `enough` in its shape looks for no better way.
    """
    leaders = leaders[legality.accepts_formation(leaders, orders, legality.MOVEMENT_FORMATION, touching=True)]
    if not len(leaders):
        return leaders, Vec.zeros(paths.TRIES, 0)
    members, path = _find_paths(leaders, orders, enough)
    goes = (path[-1] - members.spot).length > TOUCH
    barred = members[~legality.may_end_move(members, path[-1], goes)]
    able = (members.count(members[goes]) > 0) & (members.count(barred) == 0)
    return members[able], path[able]


def _find_paths(leaders: Selection, orders: Orders, enough: float) -> tuple[Selection, Vec]:
    settings = leaders.state.settings
    partners = orders.partners_of(leaders)
    members = leaders + partners
    group = leaders.battles.searchsorted(members.battles)  # the index of each member's leader
    speed = _speed(members, group, len(leaders))
    goal = orders.goal[leaders.battles].within(settings.table)
    pace = np.minimum(speed, orders.pace[leaders.battles])
    vacated = leaders.count(partners[(partners.spot - goal[group[len(leaders) :]]).length < settings.base]) > 0
    offset = goal.where(vacated, paths.standing_room(Neighbours(leaders), goal, pace)) - leaders.spot
    heading, distance = offset.polar()
    # Those in front go first, so that in keeping their shape none crosses another.
    order = np.lexsort((-members.spot.dot(heading[group]), group))
    members, group = members[order], group[order]

    wanted = np.minimum(distance, pace)
    length = _straight_ahead(members, group, heading, wanted)
    path = Vec.zeros(paths.TRIES, len(members))
    path[:] = members.spot + (heading * length)[group]
    to_beat = np.where(length > enough, np.float32(np.inf), length + _WORTH_IT * wanted)
    paces = _STRIDES[:, None] * pace
    stride, index = marked((to_beat < np.minimum(distance, paces))[:, group])
    if len(index):
        its = group[index]
        trials = stride * len(leaders) + its
        walked, done = _one_by_one(members[index], trials, offset[its], paces[stride, its], speed[its], to_beat[its])
        for number in range(len(_STRIDES)):  # the longer stride comes last, and replaces the shorter
            taken = where_true(done & (stride == number))
            path[:, index[taken]] = walked[taken]
    return members, path


def _speed(members: Selection, group: Array, groups: int) -> Array:
    """A formation moves at its slowest member's speed, or at that of one with Forced March."""
    slowest = np.full(groups, np.iinfo(np.int8).max, np.int8)
    forced = np.zeros(groups, np.int8)
    np.minimum.at(slowest, group, members.speed)
    np.maximum.at(forced, group, members.speed * members.has(FORCED_MARCH))
    speed = np.maximum(slowest, forced)
    np.minimum.at(speed, group, terrain.slowed(members, speed[group]))
    return speed.astype(np.float32)


def _straight_ahead(members: Selection, group: Array, heading: Vec, wanted: Array) -> Array:
    """Return how far each formation can go in its shape, before a member meets a base, terrain or the table's edge."""
    around = Neighbours(members)
    marching = np.zeros(members.state.x.shape, np.bool_)
    marching[members.rows, members.battles] = True
    around.offset.x[around.of(marching)] = AWAY
    start, heading, table = members.spot, heading[group], members.state.settings.table
    way = paths.LineAhead(around, heading, wanted[group])
    room = way.passable
    for place, step, size in ((start.x, heading.x, table.width), (start.y, heading.y, table.depth)):
        room = np.minimum(room, np.where(step > 0, size - place, place) / (abs(step) + 1e-9))
    length = wanted.copy()
    np.minimum.at(length, group, room)
    while ((room := way.last_room(length[group]).clip(min=0)) < length[group]).any():
        np.minimum.at(length, group, room)
    return length


def _one_by_one(
    members: Selection, trials: Array, offset: Vec, pace: Array, speed: Array, to_beat: Array
) -> tuple[Vec, Mask]:
    """Try moves out, each trial on its own copy of the table. A trial's members come together, in the order of moving.

    Return their paths, and whether each one's formation ends touching with its foremost further on than `to_beat`.
    """
    _, firsts, column, sizes = np.unique(trials, return_index=True, return_inverse=True, return_counts=True)
    trial = Selection(members.state.layout(members.battles[firsts]), members.rows, column)
    start = members.spot
    table = members.state.settings.table
    path = Vec.zeros(paths.TRIES, len(members))

    def walk(index: Array, goal: Vec, budget: Array) -> None:
        walkers = trial[index]
        around = Neighbours(walkers)
        path[:, index] = walked = paths.walk(around, paths.standing_room(around, goal, budget), budget)
        walkers.spot = walked[-1]

    walk(firsts, (start + offset)[firsts].within(table), pace[firsts])
    shift = (path[-1] - start)[firsts]
    done = shift.length > to_beat[firsts]
    for place in range(1, sizes.max()):
        if not len(going := where_true(done & (sizes > place))):
            break
        index = firsts[going] + place
        gone = path[-1][firsts[going] + np.arange(place)[:, None]]  # (earlier members, formations)
        walk(index, _place_among(trial[index], gone, shift[going], speed[index]), speed[index])
        done[going] = _touches_any(trial[index], path[-1][index], gone)
    return path, done[column]


def _place_among(members: Selection, gone: Vec, shift: Vec, speed: Array) -> Vec:
    """Each makes for its own place in the shape if it can get there, or else for the nearest who has gone."""
    start, settings = members.spot, members.state.settings
    own, (heading, distance) = start + shift, shift.polar()
    way = paths.LineAhead(Neighbours(members), heading, distance)
    in_time = (way.passable == distance) | (way.reach == distance) & (distance + settings.base < speed)
    keeps = in_time & (way.last_room(distance) == distance) & _touches_any(members, own, gone)
    nearest = (gone - start).length.argmin(axis=0), np.arange(len(members))
    return own.where(keeps & ~own.off(settings.table), gone[nearest])


def _touches_any(members: Selection, spot: Vec, others: Vec) -> Mask:
    offset = others - spot
    touches: Mask = offset.dot(offset).min(axis=0) <= members.state.touching_square
    return touches
