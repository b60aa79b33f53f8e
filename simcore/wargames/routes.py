"""Where a figure gets to: on foot round bases and walls, through the air, or set down beside a spot."""

from typing import NamedTuple

import numpy as np

from ..arrays import Array, Mask
from . import detours, terrain
from .geometry import AWAY, SNUG, TOUCH, Vec
from .warriors import Around, Warriors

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
    met = np.flatnonzero((abs(across) < base) & (along > TOUCH))
    middle, half_chord = along.take(met), np.sqrt((base + SNUG) ** 2 - across.take(met) ** 2)
    rows, index = np.divmod(met, along.shape[1])
    return rows, index, (middle - half_chord).clip(min=0), middle + half_chord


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


def walk(around: Around, goal: Vec, budget: Array) -> list[Vec]:
    """The corners of each one's path, its end last and repeated. It stops on touching a base that covers its goal."""
    movers = around.warriors
    spot, aim, left = around.spot.copy(), goal.copy(), budget.copy()
    path: list[Vec] = []
    side = np.zeros(len(movers), np.float32)  # it keeps to one side of bases too close to pass between
    last_obstacle = Vec.zeros(len(movers))
    detouring = np.zeros(len(movers), np.bool_)
    going, base = np.arange(len(movers)), movers.state.settings.base
    for tries_left in reversed(range(TRIES)):
        some, here, to_go, end = movers[going], spot[going], left[going], goal[going]
        heading, distance = (aim[going] - here).polar()
        way = way_ahead(Around(some, here) if path else around, here, heading)
        free, reach = way.free, np.minimum(np.minimum(distance, to_go), way.to_halt)
        blocker = some.others(way.base)
        obstacle = Vec(blocker.x, blocker.y)

        walled = way.to_wall < way.to_base
        arrives = ~walled & ((obstacle - end).length < base)
        swerves = (free < reach) & ~arrives & (free < distance - _NEAR_ENOUGH) & bool(tries_left)
        length = np.minimum(reach, free) * ~swerves
        spot[going] = here + heading * length
        left[going] = to_go - length
        path.append(spot.copy())

        rounded = going[detouring[going] & ~swerves & (length == distance) & (length < way.to_halt)]
        aim[rounded] = goal[rounded]
        detouring[going] = swerves
        if len(index := np.flatnonzero(swerves & ~walled)):
            turning, obstacle = going[index], obstacle[index]
            kept = side[turning] * ((obstacle - last_obstacle[turning]).length < 2 * (base + _BERTH))
            aim[turning], side[turning] = _past(some, here[index], obstacle, heading[index], kept)
            last_obstacle[turning] = obstacle
        if len(index := np.flatnonzero(swerves & walled)):
            aim[going[index]] = detours.way_round(some[index], way.wall[index], here[index], end[index])
        going = np.append(going[swerves], rounded)
        if not len(going):
            break
    return path + path[-1:] * (TRIES - len(path))


def _past(movers: Warriors, here: Vec, obstacle: Vec, heading: Vec, side: Array) -> tuple[Vec, Array]:
    """A point just past a base, along a tangent to its left (1) or right (-1)."""
    base, table = movers.state.settings.base, movers.state.settings.table
    toward, distance = (obstacle - here).polar()
    side = np.where(side == 0, np.copysign(np.float32(1), toward.cross(heading)), side)
    sine = ((base + _BERTH) / distance).clip(max=1)
    cosine = np.sqrt(1 - sine * sine)
    length = distance * cosine + 0.8 * base
    onward, sideways = here + toward * (cosine * length), toward.left * (sine * length)
    point = onward + sideways * side
    side = np.where((point.within(table.width, table.depth) - point).length > 0, -side, side)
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
    while len(taken := np.flatnonzero((enters < length[index]) & (length[index] < leaves))):
        np.minimum.at(length, index[taken], enters[taken])
    return start + heading * length


def beside(newcomers: Warriors, centre: Vec, toward: Vec, rings: int, first_ring: int = 1) -> tuple[Vec, Mask]:
    """Room for each, touching a base at the centre and as near that direction as may be, or else in a wider ring.

    Ring 0 is the centre itself.
    """
    table, base = newcomers.state.settings.table, newcomers.state.settings.base
    spot, found = centre.copy(), np.zeros(len(newcomers), np.bool_)
    # Straight ahead is mostly free, so it is tried by itself first.
    for ring, tries in ((first_ring, 1), *((ring, len(_WAYS.x)) for ring in range(1, rings + 1))):
        if not len(waiting := np.flatnonzero(~found)):
            break
        index, ways = np.divmod(np.arange(len(waiting) * tries), tries)
        trying = newcomers[waiting[index]]
        tried = centre[waiting[index]] + toward[waiting[index]].turned(_WAYS[ways]) * (ring * (base + SNUG))
        room = Around(trying, tried).square.min(axis=0) >= base**2
        room &= (tried.within(table.width, table.depth) - tried).length == 0
        if terrain.laid(trying):
            room &= ~terrain.barred(trying, tried)
        best = np.arange(len(waiting)) * tries + room.reshape(len(waiting), -1).argmax(axis=1)
        spot[waiting], found[waiting] = tried[best], room[best]
    return spot, found
