"""The shortest way round placed terrain, whose pieces may join into long walls and dead ends.

A shortest way bends only at corners, so the ways between all corners are worked out once for a table.
"""

from functools import lru_cache

import numpy as np

from ...arrays import Array
from ..engine.selection import Selection
from ..model.abilities import AQUATIC
from ..model.geometry import AWAY, Vec
from ..model.settings import TableSize, TerrainKind, TerrainPiece
from . import terrain


class _CornerGraph:
    def __init__(self, pieces: tuple[TerrainPiece, ...], table: TableSize) -> None:
        laid = terrain.placed(pieces, 1)
        self._walls = [terrain.Pieces(*wall) for wall in laid.swapaxes(0, 1)]
        corners = terrain.Pieces(*laid[:, :, 0]).corners()
        corners = Vec(corners.x.ravel(), corners.y.ravel())
        on_table = ~corners.off(table.width, table.depth)
        self._corners = corners[on_table & ~terrain.Pieces(*laid).hold(corners).any(axis=0)]
        self._ways = self._straight(self._corners)
        for via in range(len(self._ways)):
            self._ways = np.minimum(self._ways, self._ways[:, via, None] + self._ways[via])

    def _straight(self, points: Vec) -> Array:
        """From each corner to each point, or `AWAY` through a wall."""
        heading, distance = (self._corners[:, None] - points).polar()
        lengths = distance.copy()
        for wall in self._walls:
            lengths[wall.span(points, heading)[0] < distance] = AWAY
        return lengths

    def next_corner(self, start: Vec, goal: Vec) -> Vec:
        """Or the goal itself if there is no way round, so that a figure comes up to the wall."""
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


def way_round(movers: Selection, piece: Array, start: Vec, goal: Vec) -> Vec:
    """Where to make for, with that piece in the way."""
    settings = movers.state.settings
    if not isinstance(settings.terrain, tuple):
        return terrain.corner_round(movers, piece, start, goal)  # random pieces lie apart
    aim, swims = goal.copy(), movers.has(AQUATIC)
    for these, barring in ((swims, {TerrainKind.BLOCKING}), (~swims, {TerrainKind.BLOCKING, TerrainKind.DEEP_WATER})):
        if these.any():
            walls = tuple(each for each in settings.terrain if each.kind in barring)
            aim[these] = _corner_graph(walls, settings.table).next_corner(start[these], goal[these])
    return aim
