"""Each army has a starting area along its edge of the table. Edges are numbered clockwise from the one at y = 0."""

from functools import lru_cache

import numpy as np

from ...arrays import Array, Mask
from .geometry import Vec
from .settings import TableSize

DEPTH, FLANK = 3.0, 8.0
_INWARD = Vec(np.array([0, 1, 0, -1], np.float32), np.array([1, 0, -1, 0], np.float32))


def edges(players: int) -> list[int]:
    return [0, 2] if players == 2 else list(range(players))


def inward(edge: Array) -> Vec:
    return _INWARD[edge]


def middle(table: TableSize, edge: Array) -> Vec:
    """Return the middle of each edge."""
    facing = inward(edge)
    return Vec((1 - facing.x) * (table.width / 2), (1 - facing.y) * (table.depth / 2))


def centre(table: TableSize, edge: Array) -> Vec:
    return middle(table, edge) + inward(edge) * (DEPTH / 2)


def half_length(table: TableSize, edge: Array) -> Array:
    return np.where(edge % 2 == 0, np.float32(table.width / 2 - FLANK), np.float32(table.depth / 2 - FLANK))


def holds(table: TableSize, edge: Array, point: Vec) -> Mask:
    left, right, near, far = _bounds(table, 0).take(edge, axis=1)
    inside: Mask = (left <= point.x) & (point.x <= right) & (near <= point.y) & (point.y <= far)
    return inside


def nearest(table: TableSize, edge: Array, point: Vec, margin: float) -> Vec:
    """Return the nearest point that is this far inside the area."""
    left, right, near, far = _bounds(table, margin).take(edge, axis=1)
    return Vec(np.minimum(np.maximum(point.x, left), right), np.minimum(np.maximum(point.y, near), far))


@lru_cache(maxsize=16)
def _bounds(table: TableSize, margin: float) -> Array:
    """Return each edge's least and most x and then y, for its area or, with a margin, for a line that far inside."""
    edge = np.arange(len(_INWARD.x))
    origin, facing = middle(table, edge), inward(edge)
    along = facing.left * (half_length(table, edge) - margin).clip(min=0)
    one = origin + facing * (DEPTH - margin) + along
    other = origin + facing * (DEPTH - margin if margin else -1) - along  # rounding can put a base past the edge
    return np.concatenate([np.sort([one.x, other.x], axis=0), np.sort([one.y, other.y], axis=0)])
