"""Records say how battles ended, in the same form for every game."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, fields
from typing import Self

import numpy as np

from .arrays import Array, Mask

DRAW = -1  # the rules say that nobody won
TIMEOUT = -2  # the battle was stopped before anyone won


@dataclass(frozen=True)
class Records:
    """Each array is (battles,), or (teams, battles) with the teams in the matchup's order.

    `counts` holds any other whole numbers that the game counts for each battle, always under the same names. `match`
    reports them. The name `round_limit` is special: it is 1 where the battle was stopped at the round limit and scored
    as it stood, so that it may have a winner. A game that leaves such a battle undecided uses `TIMEOUT` instead.
    """

    winner: Array  # a team's number, DRAW or TIMEOUT
    rounds: Array  # the round in which it ended, from 1
    actions: Array  # how many were taken, by all teams together
    standing: Mask  # per team: it shares the score if nobody won
    place: Array  # per team: its place in the turn order, from 0
    figures: Array  # per team: figures left standing
    health: Array  # per team: their health left
    counts: dict[str, Array] = field(default_factory=dict)

    @property
    def scores(self) -> Array:
        """Each team scores 1 for a win, or an even share of an undecided battle in which it still stood."""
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
        """Return these records with the same change made to every array."""
        return self.combine([self], lambda arrays: change(arrays[0]))
