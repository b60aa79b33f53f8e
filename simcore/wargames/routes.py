"""Where a figure gets to: on foot round bases and walls, through the air, or set down beside a spot."""

from typing import Any, NamedTuple

import numpy as np

from ..arrays import Array, Mask, marked, ones, where_true
from . import detours, terrain
from .around import Around
from .geometry import AWAY, SNUG, TOUCH, Vec
from .warriors import Warriors

TRIES = 6  # straight legs looked at in one move
_BERTH = 0.05  # left beside a base in going round it
_NEAR_ENOUGH = 0.3
_WAYS = Vec.bearing(np.array(sorted(range(-150, 181, 30), key=abs)))
_NOTHING = int(np.float32(AWAY).view(np.int32)) << 16


class Way(NamedTuple):
    """What lies straight ahead, and how far."""

    to_base: Array
    base: Array  # its row
    to_wall: Array
    wall: Array
    to_halt: Array  # terrain that ends the move

    @property
    def free(self) -> Array:
        free: Array = np.minimum(self.to_base, self.to_wall)
        return free


def _bases_on_line(around: Around, heading: Vec) -> tuple[Array, Array, Array, Array]:
    """For each base that a line runs into: its row, the line's index, and where the mover would touch and clear it."""
    base = around.state.settings.base
    along, across = around.offset.dot(heading), around.offset.cross(heading)
    rows, index = marked((abs(across) < base) & (along > TOUCH))
    met = rows * along.shape[1] + index
    middle, half_chord = along.take(met), np.sqrt((base + SNUG) ** 2 - across.take(met) ** 2)
    return rows, index, np.maximum(middle - half_chord, 0), middle + half_chord


def way_ahead(around: Around, start: Vec, heading: Vec) -> Way:
    movers = around.warriors
    rows, index, touches, _ = _bases_on_line(around, heading)
    # A distance's bits sort as it does, so one minimum finds the nearest base and its row.
    nearest = np.full(len(movers), _NOTHING)
    np.minimum.at(nearest, index, touches.view(np.int32).astype(np.int64) << 16 | rows)
    to_base, base = (nearest >> 16).astype(np.int32).view(np.float32), nearest & 0xFFFF
    if not terrain.laid(movers):
        never = np.full(len(movers), AWAY, np.float32)
        return Way(to_base, base, never, base, never)
    halt, walls = terrain.ahead(movers, start, heading)
    return Way(to_base, base, walls.min(axis=0), walls.argmin(axis=0), halt)


class _Walkers(NamedTuple):
    """Those still on their way."""

    number: Array
    movers: Warriors
    here: Vec
    aim: Vec
    goal: Vec
    budget: Array
    side: Array  # it keeps to one side of bases too close to pass between
    last_obstacle: Vec
    detouring: Mask

    def only(self, which: Array) -> "_Walkers":
        parts: list[Any] = [each.take(which) if isinstance(each, np.ndarray) else each[which] for each in self]
        return _Walkers(*parts)


def walk(around: Around, goal: Vec, budget: Array) -> list[Vec]:
    """The corners of each one's path, its end last and repeated. It stops on touching a base that covers its goal."""
    size, spot = len(around.warriors), around.spot
    nothing = np.zeros(size, np.float32)
    going = _Walkers(np.arange(size), around.warriors, spot, goal, goal, budget, nothing, spot, nothing > 0)
    path: list[Vec] = []
    for tries_left in reversed(range(TRIES)):
        index, (ends, going) = going.number, _leg(around, going, may_swerve=bool(tries_left))
        if path:
            path.append(path[-1].copy())
            path[-1][index] = ends
        else:
            path.append(ends)
        if not len(going.number):
            break
        around = Around(going.movers, going.here)
    return path + path[-1:] * (TRIES - len(path))


def _leg(around: Around, going: _Walkers, *, may_swerve: bool) -> tuple[Vec, _Walkers]:
    """Each goes straight on, or else turns aside. Returns where they are, and those with further to go."""
    base, (heading, distance) = around.state.settings.base, (going.aim - going.here).polar()
    way = way_ahead(around, going.here, heading)
    free, reach = way.free, np.minimum(np.minimum(distance, going.budget), way.to_halt)
    blocker, walled = going.movers.others(way.base), way.to_wall < way.to_base
    obstacle = Vec(blocker.x, blocker.y)

    arrives = ~walled & ((obstacle - going.goal).length < base)
    swerves = (free < reach) & ~arrives & (free < distance - _NEAR_ENOUGH) & may_swerve
    length = np.minimum(reach, free) * (~swerves).astype(np.float32)
    here = going.here + heading * length
    rounded = going.detouring & (length == distance) & (length < way.to_halt)

    further = where_true(swerves | rounded)
    going = going._replace(here=here, aim=going.goal, budget=going.budget - length, detouring=swerves).only(further)
    walled = walled.take(further)
    if len(index := where_true(going.detouring & ~walled)):
        obstacle, heading = obstacle[further.take(index)], heading[further.take(index)]
        kept = going.side.take(index) * ((obstacle - going.last_obstacle[index]).length < 2 * (base + _BERTH))
        going.aim[index], going.side[index] = _past(going.movers, going.here[index], obstacle, heading, kept)
        going.last_obstacle[index] = obstacle
    if len(index := where_true(going.detouring & walled)):
        wall = way.wall.take(further.take(index))
        going.aim[index] = detours.way_round(going.movers[index], wall, going.here[index], going.goal[index])
    return here, going


def _past(movers: Warriors, here: Vec, obstacle: Vec, heading: Vec, side: Array) -> tuple[Vec, Array]:
    """A point just past a base, along a tangent to its left (1) or right (-1)."""
    base, table = movers.state.settings.base, movers.state.settings.table
    toward, distance = (obstacle - here).polar()
    side = np.copysign(np.float32(1), toward.cross(heading) * (side == 0) + side)
    sine = np.minimum((base + _BERTH) / distance, 1)
    cosine = np.sqrt(1 - sine * sine)
    length = distance * cosine + 0.8 * base
    onward, sideways = here + toward * (cosine * length), toward.left * (sine * length)
    side *= 1 - 2 * ones((onward + sideways * side).off(table.width, table.depth))
    return (onward + sideways * side).within(table.width, table.depth), side


def fly(movers: Warriors, goal: Vec, budget: Array) -> Vec:
    """The farthest spot on the straight line to the goal where there is room to land."""
    start = movers.spot
    heading, distance = (goal - start).polar()
    length = np.minimum(distance, budget)
    _, index, enters, leaves = _bases_on_line(Around(movers), heading)
    if terrain.laid(movers):
        pieces = terrain.Pieces.near(movers)
        near, far = pieces.span(start, heading)
        walls = np.nonzero(pieces.impassable(movers) & (near < AWAY))
        index = np.append(index, walls[1])
        enters, leaves = np.append(enters, (near[walls] - TOUCH).clip(min=0)), np.append(leaves, far[walls] + TOUCH)
    while len(taken := where_true((enters < length[index]) & (length[index] < leaves))):
        np.minimum.at(length, index[taken], enters[taken])
    return start + heading * length


def beside(newcomers: Warriors, centre: Vec, toward: Vec, rings: int, first_ring: int = 1) -> tuple[Vec, Mask]:
    """Room for each, touching a base at the centre and as near that direction as may be, or else in a wider ring.

    Ring 0 is the centre itself.
    """
    table, base = newcomers.state.settings.table, newcomers.state.settings.base
    spot, found = centre.copy(), np.zeros(len(newcomers), np.bool_)
    # Straight ahead is mostly free, and failing that the next two, so those are tried by themselves first.
    every_way = np.arange(len(_WAYS.x))
    nearest = [(first_ring, every_way[:1]), (1, every_way[:3])]
    for ring, ways in (*nearest, *((ring, every_way) for ring in range(1, rings + 1))):
        if not len(waiting := where_true(~found)):
            break
        index, tries = waiting.repeat(len(ways)), len(ways)
        trying, turns = newcomers[index], _WAYS[np.tile(ways, len(waiting))]
        tried = centre[index] + toward[index].turned(turns) * (ring * (base + SNUG))
        room = Around(trying, tried).square.min(axis=0) >= base**2
        room &= ~tried.off(table.width, table.depth)
        if terrain.laid(trying):
            room &= ~terrain.barred(trying, tried)
        best = np.arange(len(waiting)) * tries + room.reshape(len(waiting), -1).argmax(axis=1)
        spot[waiting], found[waiting] = tried[best], room[best]
    return spot, found
