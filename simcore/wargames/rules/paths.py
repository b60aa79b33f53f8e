"""Find where a figure gets to: on foot round bases and walls, through the air, or set down beside a spot.

A walker's centre may not cross a base, or pass between two that touch. The rest of its base needs room only at the end.
"""

from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from ...arrays import Array, Mask, marked, row_numbers, where_true
from ..engine.neighbours import Neighbours
from ..engine.selection import Selection
from ..model.abilities import AQUATIC
from ..model.geometry import AWAY, SNUG, TOUCH, Vec
from ..model.settings import IMPASSABLE, TableSize, TerrainKind, TerrainPiece
from . import terrain

TRIES = 5  # straight legs looked at in one move
_BERTH = 0.05  # left beside a base in going round it, or in stopping short of it
_NEAR_ENOUGH = 0.3
_CLUMP = 3  # in bases: how far beyond a blocker others are gone round along with it
_OVERSHOOT = 0.85  # in bases: how far it goes on past one, which gives it room to stop there
_SIDES = np.array([[1], [-1]], np.float32)  # left and right
_WAYS = Vec.bearing(np.array(sorted(range(-150, 181, 30), key=abs)))


class _BasesPassed(NamedTuple):
    """There is an entry for each base that a mover's own would overlap on its way down a line."""

    rows: Array
    mover: Array  # its index
    along: Array
    across: Array

    @classmethod
    def by(cls, around: Neighbours, heading: Vec, length: Array) -> "_BasesPassed":
        base = around.state.settings.base
        along, across = around.offset.dot(heading), around.offset.cross(heading)
        behind = np.where(length > 0, np.float32(-base), np.float32(np.inf))  # a line of no length has no direction
        rows, index = marked((abs(across) < base + _BERTH) & (along > behind))
        met = rows * along.shape[1] + index
        return cls(rows, index, along.take(met), across.take(met))

    def within(self, radius: float) -> tuple[Array, Array]:
        """Return where the mover's centre comes that near each base's, and where it leaves. A miss has them equal."""
        half_chord = np.sqrt(np.maximum(radius**2 - self.across**2, 0))
        return self.along - half_chord, self.along + half_chord


def _last_room(length: Array, index: Array, enters: Array, leaves: Array, stops: Array) -> Array:
    """Draw each line's end back from the stretches where there is no room, to the stop that is given for each."""
    length = length.copy()
    while len(taken := where_true((enters < length[index]) & (length[index] < leaves))):
        np.minimum.at(length, index[taken], stops[taken])
    return length


class LineAhead:
    """Find what lies straight ahead of each mover, when it means to go so far."""

    def __init__(self, around: Neighbours, heading: Vec, length: Array) -> None:
        self._movers = movers = around.figures
        self._base = around.state.settings.base
        self._passed = _BasesPassed.by(around, heading, length)
        self.to_wall = self.to_halt = np.full(len(movers), AWAY, np.float32)
        self.wall = np.zeros(len(movers), np.intp)
        if terrain.laid(movers):
            self.to_halt, walls = terrain.ahead(movers, around.spot, heading, length)
            self.to_wall, self.wall = walls.min(axis=0), walls.argmin(axis=0)
        self.reach = np.minimum(length, self.to_halt)
        self._overlap = self._passed.within(self._base)
        # Widening each base by the gap at which two still touch closes the way between them.
        enters, leaves = self._passed.within(self._base / 2 + TOUCH)
        in_the_way = (enters < leaves) & (self._passed.along > 0)
        self._crosses = np.where(in_the_way, enters.clip(min=0), np.float32(AWAY))

    def obstacle(self, stopping: Mask) -> tuple[Array, Array]:
        """Return the distance and row of the first base across the line or, for those who stop, over its end."""
        index = self._passed.mover
        enters, leaves = self._overlap
        end = self.reach.take(index)
        covers_end = (enters < end) & (end < leaves) & stopping.take(index)
        distances = np.where(covers_end, enters.clip(min=0), self._crosses)
        nearest = np.full(len(self._movers), AWAY, np.float32)
        np.minimum.at(nearest, index, distances)
        first = where_true(distances == nearest.take(index))
        rows = np.full(len(self._movers), len(self._movers.state.x))
        np.minimum.at(rows, index.take(first), self._passed.rows.take(first))
        return nearest, rows

    @property
    def passable(self) -> Array:
        """Return how far each mover's centre can go."""
        length: Array = np.minimum(self.reach, self.to_wall)
        np.minimum.at(length, self._passed.mover, self._crosses)
        return length

    def last_room(self, length: Array) -> Array:
        """Return how far each can go, up to that length, and have room to stand. It is below 0 if nowhere."""
        short_of = self._passed.within(self._base + _BERTH)[0]
        return _last_room(length, self._passed.mover, *self._overlap, short_of)


def standing_room(around: Neighbours, goal: Vec, budget: Array) -> Vec:
    """Return each goal or, where a base within reach covers it, the handiest free place that touches that base."""
    base, start = around.state.settings.base, around.spot
    heading, distance = (goal - start).polar()
    if not len(index := where_true(distance < budget + 2 * base)):
        return goal
    there = Neighbours(around.figures[index], goal[index])
    rows, covered = marked(there.square < base**2)
    if not len(covered):
        return goal
    movers = there.figures[covered]
    index = index.take(covered)
    cover = movers.others(rows)
    centre, start, heading = Vec(cover.x, cover.y), start[index], heading[index]
    across = (centre - start).cross(heading)
    touches = (centre - start).dot(heading) - np.sqrt((base + SNUG) ** 2 - across**2)
    nearest = np.full(len(distance), AWAY, np.float32)  # of several bases over one goal
    np.minimum.at(nearest, index, touches)
    first = touches == nearest[index]

    goal = goal.copy()
    goal[index[first]] = spot = (start + heading * np.where(touches > TOUCH, touches, 0))[first]
    if len(going := where_true(touches[first] > TOUCH)):
        going, spot = where_true(first)[going], spot[going]
        free, found = beside(movers[going], centre[going], (spot - centre[going]).polar()[0], rings=1)
        goal[index[going]] = free.where(found, spot)
    return goal


class _Walkers(NamedTuple):
    """These movers are still on their way."""

    number: Array
    movers: Selection
    here: Vec
    aim: Vec
    goal: Vec
    budget: Array
    detouring: Mask

    def only(self, which: Array) -> "_Walkers":
        parts: list[Any] = [each.take(which) if isinstance(each, np.ndarray) else each[which] for each in self]
        return _Walkers(*parts)


def walk(around: Neighbours, goal: Vec, budget: Array) -> Vec:
    """Return each one's path as (corners, movers). Its end, the last place on it with room to stand, is repeated."""
    size, spot = len(around.figures), around.spot
    going = _Walkers(np.arange(size), around.figures, spot, goal, goal, budget, np.zeros(size, np.bool_))
    corners, end, last_leg = Vec.zeros(TRIES, size), spot.copy(), np.zeros(size, np.int8)
    for leg in range(TRIES):
        index = going.number
        corners[leg][index], stands, has_room, going = _leg(around, going, may_swerve=leg < TRIES - 1)
        end[index[has_room]], last_leg[index[has_room]] = stands[has_room], leg
        if not len(going.number):
            break
        around = Neighbours(going.movers, going.here)
    return corners.where(row_numbers(TRIES) < last_leg, end)


def _leg(around: Neighbours, going: _Walkers, *, may_swerve: bool) -> tuple[Vec, Vec, Mask, _Walkers]:
    """Each goes straight on, or else turns aside.

    Return where they get to, the last place on the way with room to stand, whether there was one, and who goes on.
    """
    heading, distance = (going.aim - going.here).polar()
    way = LineAhead(around, heading, np.minimum(distance, going.budget))
    passing = going.detouring & (way.reach == distance) & (distance < way.to_halt)
    to_base, rows = way.obstacle(stopping=~passing & (way.reach < distance))
    free = np.minimum(to_base, way.to_wall)
    walled = way.to_wall < to_base

    swerves = (free < way.reach) & (~walled | (free < distance - _NEAR_ENOUGH)) & may_swerve
    length = way.passable * (~swerves).astype(np.float32)
    room = way.last_room(length)
    here, stands = going.here + heading * length, going.here + heading * room

    further = where_true(swerves | passing & (length == distance))
    going = going._replace(here=here, aim=going.goal, budget=going.budget - length, detouring=swerves).only(further)
    walled = walled.take(further)
    if len(index := where_true(going.detouring & ~walled)):
        swerving = further.take(index)
        lengths = way.reach.take(swerving), distance.take(swerving)
        going.aim[index] = _past(going.only(index), rows.take(swerving), heading[swerving], *lengths)
    if len(index := where_true(going.detouring & walled)):
        wall = way.wall.take(further.take(index))
        going.aim[index] = _way_round(going.movers[index], wall, going.here[index], going.goal[index])
    return here, stands, room > 0, going


def _past(going: _Walkers, blocker: Array, heading: Vec, reach: Array, distance: Array) -> Vec:
    """Return a point just past the blocker's clump of bases, on the side that promises the shorter way."""
    movers = going.movers
    around = Neighbours(going.movers, going.here)
    base, table, each = around.state.settings.base, around.state.settings.table, np.arange(len(movers))
    nearest = around.square[blocker, each]
    farthest = np.minimum(distance, np.sqrt(nearest) + _CLUMP * base)
    rows, index = marked(around.square <= np.maximum(nearest, farthest**2))
    toward, gap = around.offset[rows, index].polar()
    # One whose move would end on the blocker leaves room to stop beside it.
    ends_there = (rows == blocker[index]) & (reach < distance)[index] & (reach[index] < gap + base)
    sine = np.minimum(np.where(ends_there, np.float32(base + _BERTH), np.float32(base / 2 + _BERTH)) / gap, 1)
    cosine = np.sqrt(1 - sine * sine)
    tangents = toward.turned(Vec(cosine, sine * _SIDES))

    outermost, found = _outermost(tangents, heading[index], index, len(movers))
    length = gap[outermost] * cosine[outermost] + _OVERSHOOT * base
    aims = going.here + tangents[np.arange(2)[:, None], outermost] * length
    shut = ~found | aims.off(table)
    if terrain.laid(movers):
        shut |= np.array([terrain.barred(movers, aims[side]) for side in range(2)])
    left, right = length + (going.goal - aims).length + shut * np.float32(AWAY)
    aim: Vec = aims[0].where(left <= right, aims[1])
    return aim.within(table)


def _outermost(tangents: Vec, heading: Vec, index: Array, size: int) -> tuple[Array, Mask]:
    """Swing each mover's line to either side until it misses every base. Return the last base left, and if any was.

    `tangents` is (sides, bases), and `index` gives each base's mover. The results are (sides, movers).
    """
    # How far each tangent is turned to its own side, from -2 to 2. This sorts as the angle does.
    turn = np.copysign(1 - tangents.dot(heading), -tangents.cross(heading) * _SIDES)
    begins = -turn[::-1]
    ends = np.where(turn < begins, turn + 4, turn)  # a base behind the mover spans the ends of that scale
    line = index + size * np.arange(2)[:, None]
    swung = -_last_room(np.zeros(2 * size, np.float32), line.ravel(), -ends.ravel(), -begins.ravel(), -ends.ravel())
    side, last = marked(ends == swung[line])
    outermost = np.zeros((2, size), np.intp)
    outermost[:, index] = np.arange(len(index))
    outermost[side, index[last]] = last
    return outermost, swung.reshape(2, size) > 0


def fly(movers: Selection, goal: Vec, budget: Array) -> Vec:
    """Return the farthest spot on the straight line to the goal where there is room to land."""
    start, base = movers.spot, movers.state.settings.base
    heading, distance = (goal - start).polar()
    length = np.minimum(distance, budget)
    passed = _BasesPassed.by(Neighbours(movers), heading, length)
    index, (enters, leaves), stops = passed.mover, passed.within(base), passed.within(base + SNUG)[0]
    if terrain.laid(movers):
        pieces = terrain.Pieces.near(movers)
        near, far = pieces.span(start, heading)
        walls = np.nonzero(pieces.impassable(movers) & (near < AWAY))
        index = np.append(index, walls[1])
        leaves = np.append(leaves, far[walls] + TOUCH)
        enters, stops = (np.append(each, near[walls] - TOUCH) for each in (enters, stops))
    return start + heading * _last_room(length, index, enters, leaves, stops).clip(min=0)


def beside(newcomers: Selection, centre: Vec, toward: Vec, rings: int, first_ring: int = 1) -> tuple[Vec, Mask]:
    """Find room for each, touching a base at the centre and as near that direction as may be, or in a wider ring.

    Return the spots and whether each was found. Ring 0 is the centre itself.
    """
    table, base = newcomers.state.settings.table, newcomers.state.settings.base
    spot = centre.copy()
    found = np.zeros(len(newcomers), np.bool_)
    # Straight ahead is mostly free, and failing that the next two, so those are tried by themselves first.
    every_way = np.arange(len(_WAYS.x))
    nearest = [(first_ring, every_way[:1]), (1, every_way[:3])]
    for ring, ways in (*nearest, *((ring, every_way) for ring in range(1, rings + 1))):
        if not len(waiting := where_true(~found)):
            break
        index, tries = waiting.repeat(len(ways)), len(ways)
        trying = newcomers[index]
        turns = _WAYS[np.tile(ways, len(waiting))]
        tried = centre[index] + toward[index].turned(turns) * (ring * (base + SNUG))
        room = Neighbours(trying, tried).square.min(axis=0) >= base**2
        room &= ~tried.off(table)
        if terrain.laid(trying):
            room &= ~terrain.barred(trying, tried)
        best = np.arange(len(waiting)) * tries + room.reshape(len(waiting), -1).argmax(axis=1)
        spot[waiting], found[waiting] = tried[best], room[best]
    return spot, found


class _CornerGraph:
    """Placed pieces may join into long walls. A shortest way round bends only at corners, so those ways are kept."""

    def __init__(self, pieces: tuple[TerrainPiece, ...], table: TableSize) -> None:
        laid = terrain.placed(pieces, 1)
        self._walls = [terrain.Pieces(*wall) for wall in laid.swapaxes(0, 1)]
        corners = terrain.Pieces(*laid[:, :, 0]).corners()
        corners = Vec(corners.x.ravel(), corners.y.ravel())
        on_table = ~corners.off(table)
        self._corners = corners[on_table & ~terrain.Pieces(*laid).hold(corners).any(axis=0)]
        self._ways = self._straight(self._corners)
        for via in range(len(self._ways)):
            self._ways = np.minimum(self._ways, self._ways[:, via, None] + self._ways[via])

    def _straight(self, points: Vec) -> Array:
        """Return the distance from each corner to each point, or `AWAY` through a wall."""
        heading, distance = (self._corners[:, None] - points).polar()
        lengths = distance.copy()
        for wall in self._walls:
            lengths[wall.span(points, heading)[0] < distance] = AWAY
        return lengths

    def next_corner(self, start: Vec, goal: Vec) -> Vec:
        """Return the corner to make for or, with no way round, the goal, so that a figure comes up to the wall."""
        if not len(self._ways):
            return goal
        first = self._straight(start)
        first[first < terrain.ROUND_CORNER] = AWAY  # it is there already
        onward = np.full_like(first, AWAY)
        for ways, last in zip(self._ways, self._straight(goal), strict=True):
            np.minimum(onward, ways[:, None] + last, out=onward)
        whole = first + onward
        return self._corners[whole.argmin(axis=0)].where(whole.min(axis=0) < AWAY, goal)


_corner_graph = lru_cache(maxsize=16)(_CornerGraph)


def _way_round(movers: Selection, piece: Array, start: Vec, goal: Vec) -> Vec:
    """Return where to make for, with that piece in the way."""
    settings = movers.state.settings
    if not isinstance(settings.terrain, tuple):
        return terrain.corner_round(movers, piece, start, goal)  # random pieces lie apart
    aim, swims = goal.copy(), movers.has(AQUATIC)
    for these, barring in ((swims, (TerrainKind.BLOCKING,)), (~swims, IMPASSABLE)):
        if these.any():
            walls = tuple(each for each in settings.terrain if each.kind in barring)
            aim[these] = _corner_graph(walls, settings.table).next_corner(start[these], goal[these])
    return aim
