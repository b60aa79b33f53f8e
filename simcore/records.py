"""How battles ended, in the same form for every game."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, fields
from typing import Self

import numpy as np

from .arrays import Array, Mask

DRAW, TIMEOUT = -1, -2


@dataclass(frozen=True)
class Records:
    """Battles are the last axis. Per-team arrays have teams first, in the order that the matchup gives them."""

    winner: Array  # a team's number, DRAW or TIMEOUT
    rounds: Array  # the round in which it ended, from 1
    actions: Array
    standing: Mask  # per team: it shares the score if nobody won
    place: Array  # per team: its place in the turn order, from 0
    figures: Array  # per team: figures left standing
    health: Array  # per team: their health left
    counts: dict[str, Array] = field(default_factory=dict)  # whatever else the game counts, per battle

    @property
    def scores(self) -> Array:
        """Per team: 1 for a win, or an even share of an undecided battle in which it still stood."""
        teams = np.arange(len(self.standing)).reshape(-1, *[1] * self.winner.ndim)
        # A battle that felled everyone is shared by everyone, so that scores always add up to 1.
        sharing = (self.winner == teams) | (self.winner < 0) & (self.standing | ~self.standing.any(axis=0))
        shares: Array = sharing / sharing.sum(axis=0)
        return shares

    @classmethod
    def combine(cls, parts: Sequence[Self], how: Callable[[list[Array]], Array]) -> Self:
        """Make each array from the same array of every part."""
        names = [each.name for each in fields(cls) if each.name != "counts"]
        counts = {name: how([part.counts[name] for part in parts]) for name in parts[0].counts}
        return cls(**{name: how([getattr(part, name) for part in parts]) for name in names}, counts=counts)

    @classmethod
    def join(cls, parts: Sequence[Self]) -> Self:
        return cls.combine(parts, lambda arrays: np.concatenate(arrays, axis=-1))

    def map(self, change: Callable[[Array], Array]) -> Self:
        return self.combine([self], lambda arrays: change(arrays[0]))
