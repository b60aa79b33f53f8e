"""Fast array idioms have plain names here, so that rule code reads as rules.

Battles are always the last axis, and the things to choose among are the first. Masks, `np.where` and `argmin` are
10 to 100 times slower on small integers than the arithmetic used here.
"""

from functools import cache, lru_cache
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]
Mask: TypeAlias = NDArray[np.bool_]
_WIDEST = 1 << 18
_BYTE, _UNSIGNED = np.dtype(np.int8), np.dtype(np.uint8)


@cache
def narrowest(largest: int) -> np.dtype[Any]:
    """Return the smallest signed integer type that holds plus and minus `largest`."""
    return np.min_scalar_type(-largest - 1)


def shared(values: Array) -> Array:
    """Mark an array as the same in every battle, so that a state never copies or trims it."""
    values.flags.writeable = False
    return values


def spread(values: Array | int, battles: int) -> Array:
    """Repeat a value that all battles share along the last axis. This is much cheaper than `np.broadcast_to`."""
    array = np.atleast_1d(values)
    return array if array.shape[-1] == battles else array.repeat(battles, axis=-1)


def ones(mask: Mask) -> Array:
    """Return 1 where the mask holds and 0 elsewhere, without a copy."""
    return mask.view(_BYTE)


def only_if(mask: Mask, values: Array | int) -> Array:
    """Return the values where the mask holds, and 0 elsewhere."""
    return mask.view(_BYTE if isinstance(values, int) or values.dtype.kind != "u" else _UNSIGNED) * values


def either(mask: Mask, if_true: Array | int, if_false: Array | int) -> Array:
    """Do what `np.where` does, for integers."""
    return only_if(mask, if_true ^ if_false) ^ if_false


def both(mask: Mask, other: Mask) -> Mask:
    """Return `mask & other`. NumPy's own boolean loop is slow for masks that broadcast along battles."""
    return (ones(mask) & ones(other)).view(np.bool_)


def at_least(values: Array, floor: int) -> Array:
    return np.maximum(values, _filled(values, floor))


def at_most(values: Array, ceiling: Array | int) -> Array:
    if isinstance(ceiling, int) or ceiling.size == 1:
        limit = _filled(values, ceiling if isinstance(ceiling, int) else ceiling.item())
    else:
        limit = ceiling.astype(values.dtype, copy=False)
    return np.minimum(values, limit)


def _filled(like: Array, value: int) -> Array:
    """Return a row of one value, since `np.minimum` and `np.maximum` are only fast against a whole array."""
    length = like.shape[-1] if like.ndim else 1
    return _widest_row(value, like.dtype)[:length] if length <= _WIDEST else np.full(length, value, like.dtype)


@lru_cache(maxsize=64)
def _widest_row(value: int, dtype: np.dtype[Any]) -> Array:
    return shared(np.full(_WIDEST, value, dtype))


def count(mask: Mask) -> Array:
    """Return how many rows hold in each battle."""
    total: Array = np.add.reduce(ones(mask), axis=0, dtype=narrowest(len(mask)))
    return total


def any_row(mask: Mask) -> Mask:
    """Do what `mask.any(axis=0)` does, at less cost for the call."""
    found: Mask = np.logical_or.reduce(mask, axis=0)
    return found


def pick(chosen: Mask, values: Array) -> Array:
    """Return the value in each battle's one chosen row, or 0 if none is chosen."""
    if values.dtype == np.bool_:
        return pick(chosen, ones(values)).view(np.bool_)
    picked: Array = np.add.reduce(only_if(chosen, values), axis=0, dtype=values.dtype)
    return picked


@cache
def row_numbers(rows: int) -> Array:
    """Return 0, 1, 2... as a column."""
    return shared(np.arange(rows, dtype=narrowest(rows))[:, None])


def lowest(among: Mask, *keys: Array) -> Mask:
    """Keep the candidates with the lowest first key, then the lowest second, and so on. Keys are integers from 0."""
    for key in keys:
        # Outsiders become all ones: the largest value of the unsigned type.
        ranked = (key | (ones(among) - 1)).view(f"u{key.itemsize}")
        among = among & (ranked == np.minimum.reduce(ranked, axis=0))
    return among


def first(among: Mask) -> Mask:
    """Keep only the earliest candidate of each battle."""
    earliest: Mask = row_numbers(len(among)) == first_row(among)
    return earliest


def first_row(among: Mask) -> Array:
    """Return the number of each battle's earliest candidate, or the number of rows if it has none."""
    rows = len(among)
    row: Array = rows - np.maximum.reduce(only_if(among, rows - row_numbers(rows)), axis=0)
    return row


def best(scores: Array) -> tuple[Array, Mask]:
    """Return each battle's highest score, and a mask of the earliest row that has it."""
    top = np.maximum.reduce(scores, axis=0)
    return top, first(scores == top)


def put_columns(values: Array, columns: Array, new: Array) -> None:
    """Do `values[..., columns] = new` row by row, which is several times faster."""
    rows = values.reshape(-1, values.shape[-1], copy=False)
    for row, its_new in zip(rows, new.reshape(len(rows), len(columns)), strict=True):
        row[columns] = its_new


def where_true(mask: Mask) -> Array:
    """Do what `np.flatnonzero` does, at a tenth of the cost of the call."""
    return mask.ravel().nonzero()[0]


def marked(mask: Mask) -> tuple[Array, Array]:
    """Return the rows and columns where the mask holds, several times faster than `np.nonzero`."""
    columns, width = where_true(mask), max(1, mask.shape[-1])
    rows = columns // width
    columns -= rows * width
    return rows, columns


def first_of_each(numbers: Array, limit: int) -> Mask:
    """Mark where each number below the limit comes up for the first time. This needs no sorting."""
    claims = np.empty(limit, np.int32)
    places = np.arange(len(numbers), dtype=np.int32)
    claims[numbers[::-1]] = places[::-1]
    earliest: Mask = claims.take(numbers) == places
    return earliest
