"""Distances and lines on the grid."""

import numpy as np

from ..arrays import Array, Mask, either, ones, only_if
from .settings import Board


def distance(dx: Array, dy: Array) -> Array:
    """In areas. A diagonal step counts 1."""
    areas: Array = np.maximum(abs(dx), abs(dy))
    return areas


def in_line(dx: Array, dy: Array) -> Mask:
    """Along a row, column or diagonal."""
    straight: Mask = (dx == 0) | (dy == 0) | (abs(dx) == abs(dy))
    return straight


def toward(offset: Array, steps: Array) -> Array:
    """How much of a column or row gap so many steps close."""
    closed: Array = np.maximum(np.minimum(offset, steps), -steps)
    return closed


def heading(dx: Array, dy: Array) -> tuple[Array, Array]:
    """The nearest of the eight directions."""
    half_sector = np.tan(np.pi / 8)
    return only_if(abs(dx) > half_sector * abs(dy), np.sign(dx)), only_if(abs(dy) > half_sector * abs(dx), np.sign(dy))


def room(x: Array, y: Array, dx: Array, dy: Array, board: Board, most: Array) -> Array:
    """How many steps in a direction fit before the edge, up to `most`."""
    for position, step, size in ((x, dx, board.width), (y, dy, board.depth)):
        to_edge = either(step > 0, size - 1 - position, position)
        most = either(step != 0, np.minimum(to_edge, most), most)
    return most


def in_reach(gap: Array, areas: Array, overhead: Mask | None, reaches_fliers: Mask) -> Mask:
    """`overhead`: the target is in the air and the figure is not. None when nobody flies."""
    near_enough: Mask = gap <= areas
    return near_enough if overhead is None else near_enough & (ones(overhead) <= ones(reaches_fliers))
