"""A block of battles in play: what every game's state has in common."""

import copy
from collections.abc import Container, Iterator
from typing import NamedTuple, Self

import numpy as np

from .arrays import Array, Mask, put_columns


class BattleIds(NamedTuple):
    """Battles waiting to be played."""

    battle_id: Array  # the battle's place in the results, by which events name it
    variant: Array  # which of the arena's matchups it is
    battle_key: Array  # the key that all its draws start from


class BlockState:
    """A game's state subclasses this and adds arrays with battles last.

    Every writeable array attribute belongs to the battles and follows them as they come and go. Anything else,
    such as an array marked `shared`, is common to all.
    """

    def __init__(self, battle_ids: BattleIds) -> None:
        self.battle_id, self.variant, self.battle_key = battle_ids
        self.live: Mask = np.ones(len(self.battle_id), np.bool_)

    def __len__(self) -> int:
        return len(self.battle_id)

    def only(self, columns: Array, without: Container[str] = ()) -> Self:
        """A copy with just these battles, and without any arrays that are not worth moving."""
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
        """Put other battles in the places of these."""
        for name, values in self._arrays():
            incoming = getattr(fresh, name)
            if not (_blank(incoming) and _blank(values)):
                put_columns(values, columns, incoming)

    def _arrays(self) -> Iterator[tuple[str, Array]]:
        for name, values in vars(self).items():
            if isinstance(values, np.ndarray) and values.flags.writeable:
                yield name, values


def _blank(values: Array) -> bool:
    """The state of a rule that is not in use is all zeros, and looking is many times cheaper than moving it."""
    return (values.itemsize == 1 and not values.view(np.bool_).any()) or not values.size
