"""A figure's enemies, or its friends, as it sees them. Each feature is worked out once, on demand."""

from functools import cached_property
from typing import TYPE_CHECKING

from ...arrays import Array, Mask, either, row_numbers
from ..model.distance import in_reach
from ..model.totals import DEAD
from .stats import CurrentStats
from .turn import StepCache

if TYPE_CHECKING:
    from .situation import Situation


class Others(StepCache):
    """Some rows of figures, as seen by one figure. Arrays are (rows, battles)."""

    def __init__(self, me: "Situation", rows: slice | Array, friends: bool) -> None:
        self.me, self.state, self.rows, self.friends = me, me.state, rows, friends

    def stat(self, table: Array) -> Array:
        return self.state.stat(table, self.rows)

    @cached_property
    def numbers(self) -> Array:
        """Their rows, as a column."""
        rows = self.state.tables.rows
        return row_numbers(rows)[self.rows]

    @property
    def first_place(self) -> int:
        """Their `Turn.places` run on from this."""
        return 0 if self.friends else self.me.turn.team.stop - self.me.turn.team.start

    @cached_property
    def health(self) -> Array:
        """Anyone in these rows who is on the wrong side counts as dead."""
        health = self.state.health[self.rows]
        return (
            either(self.me.turn.friendly[self.rows] == self.friends, health, DEAD)
            if self.state.tables.allied
            else health
        )

    @cached_property
    def standing(self) -> Mask:
        return self.health > 0

    @cached_property
    def held(self) -> Mask:
        return self.state.holder[self.rows] > 0

    @cached_property
    def flying(self) -> Mask:
        return self.state.flying[self.rows]

    @cached_property
    def dx(self) -> Array:
        offset: Array = self.state.x[self.rows] - self.state.x[self.me.row]
        return offset

    @cached_property
    def dy(self) -> Array:
        offset: Array = self.state.y[self.rows] - self.state.y[self.me.row]
        return offset

    @cached_property
    def gap(self) -> Array:
        return self.state.tables.ground.distance(self.dx, self.dy)

    @cached_property
    def alongside(self) -> Mask:
        """In the figure's own area."""
        state = self.state
        if state.tables.ground.grain > 1:
            near: Mask = self.gap == 0
            return near
        same_area: Mask = (state.x[self.rows] == self.me.x) & (state.y[self.rows] == self.me.y)
        return same_area

    def row_of(self, place: Array) -> Array:
        """The state's row of the figure in that place among these."""
        in_one_piece = isinstance(self.rows, slice)
        rows: Array = place + self.numbers[0] if in_one_piece else self.numbers.take(place, mode="clip")
        return rows

    @cached_property
    def shot(self) -> Array:
        """The gap where there is a line of fire, and beyond any range where there is none."""
        me, ground = self.me, self.state.tables.ground
        return (
            ground.shot(me.x, me.y, self.dx, self.dy, self.gap, self.flying | me.flying)
            if ground.obstructed
            else self.gap
        )

    def short_of(self, reach: Array) -> Array:
        """How far the figure would have to move to have each of them in reach."""
        return self.me.short_of(self.dx, self.dy, self.gap, reach)

    @cached_property
    def overhead(self) -> Mask | None:
        """In the air while the figure is on the ground. None if nobody flies."""
        return self.flying > self.me.flying if self.state.anyone_flew else None

    @cached_property
    def stats(self) -> CurrentStats:
        return self.me.stats_of(self.rows)

    def in_reach_of(self, skill: int) -> Mask:
        skills = self.state.tables.skills
        return in_reach(self.shot, self.me.range(skill), self.overhead, self.me.stat(skills.reaches_fliers[skill]))
