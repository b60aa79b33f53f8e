"""The starting areas. Edges are numbered clockwise from the one at y = 0."""

import numpy as np

from ..arrays import Array, Mask
from .geometry import Vec
from .settings import Table

DEPTH, FLANK = 3.0, 8.0
_INWARD = Vec(np.array([0, 1, 0, -1], np.float32), np.array([1, 0, -1, 0], np.float32))


def edges(players: int) -> list[int]:
    return [0, 2] if players == 2 else list(range(players))


def inward(edge: Array) -> Vec:
    return _INWARD[edge]


def middle(table: Table, edge: Array) -> Vec:
    """The middle of the table's edge."""
    facing = inward(edge)
    return Vec((1 - facing.x) * (table.width / 2), (1 - facing.y) * (table.depth / 2))


def half_length(table: Table, edge: Array) -> Array:
    return np.where(edge % 2 == 0, np.float32(table.width / 2 - FLANK), np.float32(table.depth / 2 - FLANK))


def holds(table: Table, edge: Array, point: Vec) -> Mask:
    offset, facing = point - middle(table, edge), inward(edge)
    inside: Mask = (offset.dot(facing) <= DEPTH) & (abs(offset.cross(facing)) <= half_length(table, edge))
    return inside


def nearest(table: Table, edge: Array, point: Vec, margin: float) -> Vec:
    """The nearest point that is this far inside the area."""
    origin, facing, room = middle(table, edge), inward(edge), (half_length(table, edge) - margin).clip(min=0)
    return origin + facing * (DEPTH - margin) - facing.left * (point - origin).cross(facing).clip(-room, room)
