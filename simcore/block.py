"""A block is many battles in play at once. Each is a column: one place on the last axis of every array."""

import copy
from collections.abc import Container, Iterator
from typing import NamedTuple, Self

import numpy as np

from .arrays import Array, Mask, put_columns


class BattleIds(NamedTuple):
    """These name the battles that an arena is to start. Each array has the shape (battles,)."""

    battle_id: Array  # the battle's place in the results, by which events name it
    variant: Array  # the index of its matchup among the arena's
    battle_key: Array  # the key that all its dice are drawn from: see `random_keys`


class BlockState:
    """A game's state is this class or a subclass, with more arrays whose last axis is battles.

    Every writeable array attribute belongs to the battles, and follows them as they come and go. Anything else is
    common to all and is never moved: an array marked `shared`, and also an array inside a list or another object.
    """

    def __init__(self, battle_ids: BattleIds) -> None:
        self.battle_id, self.variant, self.battle_key = battle_ids
        self.live: Mask = np.ones(len(self.battle_id), np.bool_)  # the game clears this as each battle ends

    def __len__(self) -> int:
        return len(self.battle_id)

    def only(self, columns: Array, without: Container[str] = ()) -> Self:
        """Return a copy that has only the battles in these columns, and lacks the arrays named in `without`."""
        part = copy.copy(self)
        for name, values in self._arrays():
            if name in without:
                delattr(part, name)
            elif _blank(values):
                setattr(part, name, np.zeros((*values.shape[:-1], len(columns)), values.dtype))
            else:
                setattr(part, name, values.take(columns, axis=-1, mode="wrap"))
        return part

    def replace(self, columns: Array, fresh: Self) -> None:
        """Put the battles of `fresh` in these columns."""
        for name, values in self._arrays():
            incoming = getattr(fresh, name)
            if not (_blank(incoming) and _blank(values)):
                put_columns(values, columns, incoming)

    def _arrays(self) -> Iterator[tuple[str, Array]]:
        for name, values in vars(self).items():
            if isinstance(values, np.ndarray) and values.flags.writeable:
                yield name, values


def _blank(values: Array) -> bool:
    """Say whether a byte array is all zeros, as an unused rule's is. Looking is many times cheaper than moving."""
    return (values.itemsize == 1 and not values.view(np.bool_).any()) or not values.size
