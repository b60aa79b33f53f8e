"""A `Ground` gives distances, lines and routes on an open table, under one way of measuring.

Positions are whole numbers of `grain` to an area. Distances are whole areas, so ranges and movement compare directly.
"""

from typing import Any

import numpy as np

from ...arrays import Array, Mask, at_least, at_most, either, ones, only_if
from .settings import Board

HOPS, UNSCREENED = 1, 2  # the bits of `over` in a route: the figure passes over blocks; its target is above them
BEYOND = 127  # further than any range or movement


class Ground:
    """Under `measure = areas`, a diagonal step counts 1."""

    grain = 1
    diagonal = 1.0  # the length of a diagonal step
    obstructed = False

    def __init__(self, board: Board) -> None:
        self.board = board
        self.position_type = np.dtype(np.int8 if self.grain == 1 else np.int16)

    def distance(self, dx: Array, dy: Array) -> Array:
        areas: Array = abs(dx)
        np.maximum(areas, abs(dy), out=areas)
        return areas

    def exact_distance(self, dx: Array, dy: Array, distance: Array) -> Array:
        """Return a key that tells which of two figures is nearer, even where `distance` is too coarse."""
        return distance

    def shot(self, x: Array, y: Array, dx: Array, dy: Array, distance: Array, over: Mask) -> Array:
        """Return the distance, or `BEYOND` if there is no line of fire. `over` means that either figure flies."""
        return distance

    def clear_run(self, x: Array, y: Array, dx: Array, dy: Array, over: Mask) -> Mask:
        """Say whether the offset is along a row, column or diagonal, with nothing in the way."""
        straight: Mask = (dx == 0) | (dy == 0) | (abs(dx) == abs(dy))
        return straight

    def short(self, x: Array, y: Array, dx: Array, dy: Array, distance: Array, reach: Array, over: Array) -> Array:
        """Return how far a figure must move to have the offset within reach."""
        if self.board.width + self.board.depth > BEYOND:  # `distance` may have been capped
            return at_least(self._uncapped(dx, dy) - reach, 0).clip(max=BEYOND - 1).astype(np.int8)
        return at_least(distance - reach, 0)

    def _uncapped(self, dx: Array, dy: Array) -> Array:
        return self.distance(dx, dy)

    def advance(
        self, x: Array, y: Array, dx: Array, dy: Array, reach: Array, steps: Array, over: Array
    ) -> tuple[Array, Array]:
        """Return the move of so many of the steps that it is short. Each closes both gaps, where there are two."""
        back = -steps
        return np.maximum(np.minimum(dx, steps), back), np.maximum(np.minimum(dy, steps), back)

    def slide(self, x: Array, y: Array, way_x: Array, way_y: Array, areas: Array) -> tuple[Array, Array]:
        """Return the offset of going so far in one of the eight directions, stopping at the edge."""
        steps = (areas * float(self.grain)).astype(self.position_type)
        if self.diagonal != 1:
            slanting = (areas * (self.grain / self.diagonal)).astype(self.position_type)
            steps = either((way_x != 0) & (way_y != 0), slanting, steps)
        steps = np.minimum(steps, self._room(x, y, way_x, way_y))
        return way_x * steps, way_y * steps

    def _room(self, x: Array, y: Array, way_x: Array, way_y: Array) -> Array:
        far = np.array([BEYOND * self.grain], self.position_type)
        rooms = [
            either(way == 0, far, either(way > 0, (size - 1) * self.grain - position, position))
            for position, way, size in ((x, way_x, self.board.width), (y, way_y, self.board.depth))
        ]
        return np.minimum(*rooms)


class OrthogonalGround(Ground):
    """Under `measure = orthogonal`, a diagonal step counts 2."""

    diagonal = 2.0

    def distance(self, dx: Array, dy: Array) -> Array:
        return _in_areas(self._uncapped(dx, dy))

    def exact_distance(self, dx: Array, dy: Array, distance: Array) -> Array:
        return self._uncapped(dx, dy)

    def _uncapped(self, dx: Array, dy: Array) -> Array:
        areas: Array = np.add(abs(dx), abs(dy), dtype=np.promote_types(dx.dtype, np.int16))
        return areas

    def advance(
        self, x: Array, y: Array, dx: Array, dy: Array, reach: Array, steps: Array, over: Array
    ) -> tuple[Array, Array]:
        diagonals = np.minimum(np.minimum(abs(dx), abs(dy)), steps // 2)
        straight, across = steps - 2 * diagonals, abs(dx) >= abs(dy)
        columns, rows = diagonals + only_if(across, straight), diagonals + only_if(~across, straight)
        return np.sign(dx) * columns, np.sign(dy) * rows


class RuledGround(Ground):
    """Under `measure = ruler`, lines are straight. Figures stop anywhere, to a twentieth of an inch."""

    grain = 60
    diagonal = 2**0.5

    def distance(self, dx: Array, dy: Array) -> Array:
        return _in_areas(self._uncapped(dx, dy))

    def _uncapped(self, dx: Array, dy: Array) -> Array:
        """Round up, so that this is within a range exactly when the true distance is. Half an area counts as none."""
        areas = self._length(dx, dy) / self.grain
        return np.ceil(areas) * (areas > 0.5)

    def exact_distance(self, dx: Array, dy: Array, distance: Array) -> Array:
        return squared_length(dx, dy)

    def clear_run(self, x: Array, y: Array, dx: Array, dy: Array, over: Mask) -> Mask:
        return np.ones(np.broadcast(dx, dy).shape, np.bool_)

    def advance(
        self, x: Array, y: Array, dx: Array, dy: Array, reach: Array, steps: Array, over: Array
    ) -> tuple[Array, Array]:
        length = np.maximum(self._length(dx, dy), 1)
        # Two grains further than is needed, since rounding each axis toward the start can lose one.
        needed = length - np.maximum(reach, 0.5) * self.grain + 2
        share = np.minimum(steps * np.float64(self.grain), needed).clip(0) / length
        return (dx * share).astype(np.int16), (dy * share).astype(np.int16)

    def _length(self, dx: Array, dy: Array) -> Array:
        length: Array = np.sqrt(np.square(dx, dtype=np.float64) + np.square(dy, dtype=np.float64))
        return length


MEASURES = {"areas": Ground, "orthogonal": OrthogonalGround, "ruler": RuledGround}


def _in_areas(distance: Array) -> Array:
    return at_most(distance, BEYOND).astype(np.int8)


def heading(dx: Array, dy: Array) -> tuple[Array, Array]:
    """Return the nearest of the eight directions."""
    # 70/169 is so near the tangent of half a sector that no offset on a grid falls between them.
    roomy: Any = np.int16 if dx.dtype == np.int8 else np.int32
    wide, tall = abs(dx).astype(roomy), abs(dy).astype(roomy)
    across, along = 169 * wide > 70 * tall, 169 * tall > 70 * wide
    return only_if(across, np.sign(dx)), only_if(along, np.sign(dy))


def can_touch(overhead: Mask, reaches_fliers: Mask) -> Mask:
    """Only what reaches fliers affects a target that is `overhead`: in the air while the figure is not."""
    return ones(overhead) <= ones(reaches_fliers)


def in_reach(gap: Array, areas: Array, overhead: Mask | None, reaches_fliers: Mask) -> Mask:
    """`overhead` may be None when nobody flies."""
    near_enough: Mask = gap <= areas
    return near_enough if overhead is None else near_enough & can_touch(overhead, reaches_fliers)


def squared_length(dx: Array, dy: Array) -> Array:
    return dx.astype(np.int32) ** 2 + dy.astype(np.int32) ** 2
