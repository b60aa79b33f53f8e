"""A `Vec` holds many points or directions. Facing is a unit vector, so play needs no trigonometry.

Only correctly rounded operations are used, and none across battles, so a battle's inches never depend on its block.
"""

import math
from typing import Any

import numpy as np

from ...arrays import Array, Mask
from .settings import TableSize

TOUCH = 0.01  # bases this close are touching
SNUG = 0.004  # the gap at which they are put, well inside TOUCH and clear of overlapping
AWAY = 10_000.0  # the x of a base that is not on the table: it is near nothing
REAR_ARC = math.cos(math.radians(45))


class Vec:
    """Indexing by one array picks along the last axis, so it serves a path of (corners, figures) as well."""

    __slots__ = ("x", "y")

    def __init__(self, x: Array, y: Array) -> None:
        self.x, self.y = x, y

    @classmethod
    def zeros(cls, *shape: int) -> "Vec":
        return cls(np.zeros(shape, np.float32), np.zeros(shape, np.float32))

    @classmethod
    def bearing(cls, degrees: Array | float) -> "Vec":
        """Return the turn of that many degrees clockwise."""
        angle = np.radians(-degrees)
        return cls(np.array(np.cos(angle), np.float32), np.array(np.sin(angle), np.float32))

    def __add__(self, other: "Vec") -> "Vec":
        return Vec(self.x + other.x, self.y + other.y)

    def __sub__(self, other: "Vec") -> "Vec":
        return Vec(self.x - other.x, self.y - other.y)

    def __mul__(self, scale: Array | float) -> "Vec":
        return Vec(self.x * scale, self.y * scale)

    def __getitem__(self, index: Any) -> "Vec":
        if not isinstance(index, np.ndarray):
            return Vec(self.x[index], self.y[index])
        index = index.nonzero()[0] if index.dtype.kind == "b" else index
        return Vec(self.x.take(index, axis=-1), self.y.take(index, axis=-1))

    def __setitem__(self, index: Any, other: "Vec") -> None:
        self.x[index], self.y[index] = other.x, other.y

    def copy(self) -> "Vec":
        return Vec(self.x.copy(), self.y.copy())

    def dot(self, other: "Vec") -> Array:
        product: Array = self.x * other.x
        product += self.y * other.y
        return product

    def cross(self, other: "Vec") -> Array:
        """Return how far this lies to the right of the other, which is a direction."""
        product: Array = self.x * other.y
        product -= self.y * other.x
        return product

    @property
    def length(self) -> Array:
        return np.sqrt(self.dot(self))

    @property
    def left(self) -> "Vec":
        return Vec(-self.y, self.x)

    def polar(self) -> tuple["Vec", Array]:
        """Return the direction and the length. A vector of no length has a direction of zeros."""
        length = self.length
        return self * (1 / (length + 1e-20)), length

    def turned(self, turn: "Vec") -> "Vec":
        return Vec(self.x * turn.x - self.y * turn.y, self.y * turn.x + self.x * turn.y)

    def where(self, mask: Mask, otherwise: "Vec") -> "Vec":
        return Vec(np.where(mask, self.x, otherwise.x), np.where(mask, self.y, otherwise.y))

    def off(self, table: TableSize) -> Mask:
        return (np.minimum(self.x, self.y) < 0) | (self.x > table.width) | (self.y > table.depth)

    def within(self, table: TableSize) -> "Vec":
        """Return the nearest point on the table."""
        return Vec(np.minimum(np.maximum(self.x, 0), table.width), np.minimum(np.maximum(self.y, 0), table.depth))


def in_arc(facing: Vec, arc: Array | float, offset: Vec, distance: Array) -> Mask:
    """`arc` is the cosine of half the arc. Its edges count, so rounding is given the benefit of the doubt."""
    return offset.dot(facing) >= distance * (arc - 1e-4)
