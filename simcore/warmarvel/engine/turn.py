"""One team's turn: whose rows are whose, and who may still act."""

from collections.abc import Callable, Hashable
from functools import cached_property
from typing import Any, TypeVar

import numpy as np

from ...arrays import Array, Mask, both, narrowest, only_if
from .selection import Selection, TurnContext

Note = TypeVar("Note")


class StepCache:
    """Somewhere for a tactic to keep what it has worked out, for as long as this object lasts."""

    @cached_property
    def _notes(self) -> dict[Hashable, Any]:
        return {}

    def cached(self, about: Hashable, work_out: Callable[[], Note]) -> Note:
        if about not in self._notes:
            self._notes[about] = work_out()
        noted: Note = self._notes[about]
        return noted


class Turn(StepCache):
    """One team's turn, in the battles where `playing` holds."""

    def __init__(self, context: TurnContext, seat: int, playing: Mask) -> None:
        self.context, self.state, self.seat, self.playing = context, context.state, seat, playing
        tables = self.state.tables
        self.team = tables.teams[seat]
        # Its own rows, then the team that plays soonest, and so on round.
        in_order = np.arange(self.team.start, tables.rows + self.team.start) % tables.rows
        following = in_order[self.team.stop - self.team.start :]
        in_one_piece = seat in (0, len(tables.teams) - 1)
        self.enemies: slice | Array = slice(int(following[0]), int(following[-1]) + 1) if in_one_piece else following
        self.friends: slice | Array = in_order if tables.allied else self.team
        self.spent: dict[int, Array] = {}  # by row: the actions that it has given to mass assaults

    @cached_property
    def friendly(self) -> Mask:
        """By row: on the acting team's side. With allies at the table, the rows alone do not say."""
        same_side: Mask = self.state.side == self.state.side[self.team.start]
        return same_side

    @cached_property
    def places(self) -> Array:
        """By row, as a column: 0 for the team's first, and so on round in the order of play."""
        rows = self.state.tables.rows
        places: Array = ((np.arange(rows) - self.team.start) % rows).astype(narrowest(rows))[:, None]
        return places

    def place_is(self, place: Array, rows: slice | Array) -> Mask:
        there: Mask = self.places[rows] == place.astype(self.places.dtype)
        return there

    def row_at(self, place: Array) -> Array:
        past_the_last = place.astype(self.places.dtype) - (len(self.places) - self.team.start)
        rows: Array = past_the_last + only_if(past_the_last < 0, np.array(len(self.places), self.places.dtype))
        return rows

    def spend(self, figures: Selection) -> None:
        assert isinstance(figures.rows, int)
        self.spent.setdefault(figures.rows, np.zeros(len(self.state), np.int8))[figures.battles] += 1
        self.state.actions[figures.battles] += 1

    def may_act(self, row: int, repeat: int = 0) -> Mask:
        """Whether a figure still has an action, when it has taken so many."""
        state = self.state
        able: Mask = self.playing & state.live & (state.health[row] > 0)
        if repeat or row in self.spent:
            able = both(able, state.stat(state.tables.actions, row) > repeat + self.spent.get(row, 0))
        return able
