"""Find how near each figure is to the enemy. This alone looks at every pair, so it is kept to a few passes."""

import math
from collections.abc import Callable, Sequence

import numpy as np

from ...arrays import Array, Mask, at_most, ones, only_if
from ..engine.state import State

FAR = 127  # inches, for a figure with no such enemy

Measure = Callable[[Array, Array], Array]
"""A measure turns offsets, which it may overwrite, into unsigned numbers that sort as the distances do."""


def measured(state: State, *kinds: Mask) -> list[Array]:
    """Return, for each kind of figure, every dial's distance to the nearest enemy of that kind."""
    squares = _least(state, state.x, state.y, _square, kinds).view(np.float32)
    return list(np.sqrt(np.fmin(squares, np.float32(FAR**2))))


def by_eye(state: State, *kinds: Mask) -> list[Array]:
    """Return the same in whole inches, to within about one in ten. It works in bytes, and is four times as fast."""
    table = state.settings.table
    halvings = max(0, math.ceil(math.log2(2 * max(table.width, table.depth) / FAR)))
    scale = np.float32(2 / 2**halvings)
    # A figure that is off the table wraps round, but is of no kind.
    x, y = ((each * scale).astype(np.int16).astype(np.int8) for each in (state.x, state.y))
    least = _least(state, x, y, _octagonal, kinds)
    inches = (least >> 1) + (least & 1) if not halvings else least.astype(np.int16) << halvings - 1
    return list(at_most(inches, FAR).astype(np.int8))


def _square(dx: Array, dy: Array) -> Array:
    dx *= dx
    dy *= dy
    dx += dy
    return dx.view(np.uint32)


def _octagonal(dx: Array, dy: Array) -> Array:
    wide, tall = np.abs(dx, out=dx).view(np.uint8), np.abs(dy, out=dy).view(np.uint8)
    shorter = np.minimum(wide, tall)
    length = np.maximum(wide, tall, out=wide)
    shorter >>= 1
    length += shorter
    shorter >>= 2
    length -= shorter
    return length


def _least(state: State, x: Array, y: Array, measure: Measure, kinds: Sequence[Mask]) -> Array:
    """Return (kinds, dials, battles). Each row is paired with the next, the next but one, and so on half way round."""
    rows, dtype = len(x), np.dtype(f"u{x.itemsize}")
    bodies = state.whole_figures(state.standing)
    barred = np.array([_all_ones_unless(bodies & kind, dtype) for kind in kinds])
    x, y, owner, barred = map(_wrapped_half_way, (x, y, state.owner, barred))
    least = np.full(barred.shape, np.iinfo(dtype).max, dtype)
    own = slice(rows)
    for others in (slice(apart, apart + rows) for apart in range(1, rows // 2 + 1)):
        lengths = measure(x[others] - x[own], y[others] - y[own])
        lengths |= _all_ones_unless(owner[others] != owner[own], dtype)
        for nearest, bars in zip(least, barred, strict=True):
            for seeing, seen in ((own, others), (others, own)):
                np.minimum(nearest[seeing], lengths | bars[seen], out=nearest[seeing])
    np.minimum(least[:, : rows // 2], least[:, rows:], out=least[:, : rows // 2])
    for row in state.tables.later_sections:
        least[:, row] ^= only_if(state.section[row] > 0, least[:, row] ^ least[:, row - 1])
    return least[:, own]


def _wrapped_half_way(values: Array) -> Array:
    return np.concatenate([values, values[..., : values.shape[-2] // 2, :]], axis=-2)


def _all_ones_unless(mask: Mask, dtype: np.dtype[np.unsignedinteger]) -> Array:
    return (ones(mask) - 1).astype(f"i{dtype.itemsize}", copy=False).view(dtype)
