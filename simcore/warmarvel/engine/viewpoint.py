"""A `Viewpoint` is what a figure sees when it is its turn. Each feature is worked out once, on demand."""

from collections.abc import Callable
from dataclasses import replace
from functools import cached_property, wraps
from typing import Self, TypeVar, cast
from weakref import proxy

import numpy as np

from ...arrays import Array, Mask, either, ones, only_if, row_numbers
from ...random_keys import nth
from ..action import Action
from ..model.distance import UNSCREENED, in_reach
from ..model.totals import DEAD, WOUNDED
from ..skills import Effect
from .memo import Cache
from .selection import Selection
from .state import Rows
from .stats import CurrentStats
from .turn import ActionInProgress, Turn

FeatureT = TypeVar("FeatureT", bound=Callable[..., Array | None])
# A narrowed viewpoint does not copy these arrays of the state. A feature that needs one is `from_whole_block`.
_NOT_COPIED = "battle_key", "actions", "lowest_health", "place", "tries", "helped", "holding", "grip"


def from_whole_block(feature: FeatureT) -> FeatureT:
    """Make a narrowed viewpoint take this feature from the whole one."""

    @wraps(feature)
    def narrowed(now: Viewpoint) -> Array | None:
        if now.whole is None:
            return feature(now)
        values = getattr(now.whole, feature.__name__)
        return None if values is None else values.take(now.battles, axis=-1, mode="wrap")

    return cast(FeatureT, narrowed)


class Viewpoint(Cache):
    """The figure in one row is about to act. What a tactic chooses counts only in the battles where `acting` holds."""

    whole: "Viewpoint | None" = None  # what this was narrowed from, and to which of its battles
    battles: Array | None = None

    def __init__(self, turn: Turn, row: int, taken: int = 0) -> None:
        self.turn, self.row = turn, row
        self.state, self.tables, self.listener = turn.state, turn.state.tables, turn.listener
        self.acting = turn.may_act(row, taken)
        self.context = turn.context
        if taken:
            self.context = replace(turn.context, key=turn.context.key + nth("action", np.array([taken])))
        self.x: Array = self.state.x[row]
        self.y: Array = self.state.y[row]
        self.flying: Mask = self.state.flying[row]
        # These two hold it weakly, or their arrays would outlive the step until garbage is collected.
        self.enemies = Others(proxy(self), turn.enemies, friends=False)
        self.team = Others(proxy(self), turn.friends, friends=True)  # its own, itself included, and then any allies

    def narrowed_to(self, battles: Array) -> Self:
        """Return a copy to look at, with only some of the battles in which the figure acts."""
        state = self.state.only(battles, without=_NOT_COPIED)
        state.modifiers = state.modifiers.of(lambda amounts: amounts.take(battles, axis=-1, mode="wrap"))
        part = type(self)(Turn(replace(self.context, state=state), self.turn.seat, state.live), self.row)
        part.whole = self.whole or self
        part.battles = self.in_whole(battles).battles
        return part

    def in_whole(self, battles: Array) -> Selection:
        """Select this figure in those of its battles, with all of the state to hand."""
        context = (self.whole or self).context
        return Selection(context, self.row, battles if self.battles is None else self.battles.take(battles))

    def select(self, where: Mask) -> Selection:
        return Selection(self.context, self.row, where.nonzero()[0])

    def select_if_holding(self, where: Mask) -> Selection | None:
        return self.select(where & (self.state.holding[self.row] > 0)) if self.state.anyone_grappled else None

    def carrying_out(self, action: Action, where: Mask) -> ActionInProgress | None:
        battles = where.nonzero()[0]
        return ActionInProgress(Selection(self.context, self.row, battles), action, self.turn) if len(battles) else None

    def stat(self, table: Array) -> Array:
        return self.state.stat(table, self.row)

    @cached_property
    def stats(self) -> CurrentStats:
        return self.stats_of(self.row)

    def stats_of(self, rows: Rows) -> CurrentStats:
        state = self.state
        wounded, held = state.health[rows] == WOUNDED, state.holder[rows] > 0
        modifiers = state.modifiers.of(lambda amounts: amounts[:, rows])
        return CurrentStats(self.tables, state.figure_id[rows], wounded, held, state.lapsed, modifiers)

    def skills(self, *effects: Effect) -> list[int]:
        """Return its skills with these effects, leaving out those that it lacks in every battle."""
        return self.state.skills_present.of(self.row, *effects)

    def range(self, skill: int) -> Array:
        """Return a skill's range, which is -1 where the figure lacks it."""
        return self.cached(("range", skill), lambda: self.stat(self.tables.skills.range[skill]))

    def reaches_fliers(self, skill: int) -> Mask:
        return self.stat(self.tables.skills.reaches_fliers[skill])

    @cached_property
    def held(self) -> Mask:
        grappled: Mask = self.state.holder[self.row] > 0
        return grappled

    @cached_property
    def hops(self) -> Mask:
        """A figure that flies or teleports passes over blocked areas."""
        return self.stat(self.tables.hops)

    def short_of(self, dx: Array, dy: Array, gap: Array, reach: Array, flying: Mask | None = None) -> Array:
        """Return how far it would have to move to have that offset in reach, or `BEYOND` if it is walled off."""
        return self.tables.ground.short(self.x, self.y, dx, dy, gap, reach, self._over(flying))

    def shot_after(self, move_x: Array, move_y: Array, aloft: Mask, dx: Array, dy: Array, flying: Mask) -> Array:
        """Return the line of fire after a move, to a figure that is now at that offset."""
        ground, dx, dy = self.tables.ground, dx - move_x, dy - move_y
        return ground.shot(self.x + move_x, self.y + move_y, dx, dy, ground.distance(dx, dy), aloft | flying)

    def advance(
        self, dx: Array, dy: Array, reach: Array, steps: Array, flying: Mask | None = None
    ) -> tuple[Array, Array]:
        """Return the move that takes so many of the steps that it is short. They must be within its movement."""
        return self.tables.ground.advance(self.x, self.y, dx, dy, reach, steps, self._over(flying))

    def _over(self, flying: Mask | None) -> Array:
        """`flying` says that the target is in the air, so that nothing screens it."""
        return ones(self.hops) if flying is None else ones(self.hops) | only_if(flying, UNSCREENED)

    def shift(self, action: Action, where: Mask) -> None:
        """Put the figure where an action's move ends. Most actions are moves, so this works on the whole block."""
        state = self.state
        self.x += only_if(where, action.dx)
        self.y += only_if(where, action.dy)
        state.anyone_flew = state.anyone_flew or bool(action.aloft.any())
        if state.anyone_flew:
            self.flying[:] = either(where, action.aloft, ones(self.flying)).view(np.bool_)
        if self.listener.wants("moved"):
            self.select(where).emit_move()


class Others(Cache):
    """These are a figure's enemies or its friends, as it sees them. Arrays are (rows, battles)."""

    def __init__(self, me: Viewpoint, rows: slice | Array, friends: bool) -> None:
        self.me, self.rows, self.friends = me, rows, friends
        self.state, self.ground = me.state, me.tables.ground
        self.numbers = row_numbers(me.tables.rows)[rows]  # their rows, as a column
        self.first_place = 0 if friends else me.turn.team_size  # their `Turn.places` run on from this

    def stat(self, table: Array) -> Array:
        return self.state.stat(table, self.rows)

    @cached_property
    def stats(self) -> CurrentStats:
        return self.me.stats_of(self.rows)

    @cached_property
    def health(self) -> Array:
        """Anyone in these rows who is on the wrong side counts as dead."""
        health = self.state.health[self.rows]
        if not self.state.tables.allied:
            return health
        return either(self.me.turn.friendly[self.rows] == self.friends, health, DEAD)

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
    def overhead(self) -> Mask | None:
        """Mark those in the air while the figure is on the ground. It is None if nobody flies."""
        return self.flying > self.me.flying if self.state.anyone_flew else None

    @cached_property
    def dx(self) -> Array:
        return self.state.x[self.rows] - self.me.x

    @cached_property
    def dy(self) -> Array:
        return self.state.y[self.rows] - self.me.y

    @cached_property
    def gap(self) -> Array:
        return self.ground.distance(self.dx, self.dy)

    @cached_property
    def alongside(self) -> Mask:
        """Mark those in the figure's own area."""
        if self.ground.grain > 1:
            return self.gap <= 0
        same_area: Mask = (self.state.x[self.rows] == self.me.x) & (self.state.y[self.rows] == self.me.y)
        return same_area

    @cached_property
    def shot(self) -> Array:
        """Return the gap where there is a line of fire, and beyond any range where there is none."""
        if not self.ground.obstructed:
            return self.gap
        return self.ground.shot(self.me.x, self.me.y, self.dx, self.dy, self.gap, self.flying | self.me.flying)

    def row_of(self, place: Array) -> Array:
        """Return the state's row of the figure in that place among these."""
        in_one_piece = isinstance(self.rows, slice)
        return place + self.numbers[0] if in_one_piece else self.numbers.take(place, mode="clip")

    def short_of(self, reach: Array) -> Array:
        """Return how far the figure would have to move to have each of them in reach."""
        return self.me.short_of(self.dx, self.dy, self.gap, reach)

    def in_reach_of(self, skill: int) -> Mask:
        return in_reach(self.shot, self.me.range(skill), self.overhead, self.me.reaches_fliers(skill))
