"""What a figure sees when it is its turn, and what the rules allow it. Each feature is worked out once, on demand."""

from collections.abc import Callable, Hashable, Iterator
from functools import cached_property
from typing import Any, TypeVar

import numpy as np

from ..arrays import Array, Mask, both, narrowest, only_if
from .action import SNEAKS
from .board import distance, in_line, in_reach
from .combat import KNOCKED_OUT, WOUNDED
from .fighters import Fighter
from .scene import Figures, Scene
from .skills import Effect, Kind
from .state import Rows

Note = TypeVar("Note")


class Notebook:
    """Somewhere for a tactic to keep what it has worked out, for as long as this object lasts."""

    @cached_property
    def _notes(self) -> dict[Hashable, Any]:
        return {}

    def note(self, about: Hashable, work_out: Callable[[], Note]) -> Note:
        if about not in self._notes:
            self._notes[about] = work_out()
        noted: Note = self._notes[about]
        return noted


class Turn(Notebook):
    """One team's turn, in the battles where `playing` holds."""

    def __init__(self, scene: Scene, seat: int, playing: Mask) -> None:
        self.scene, self.state, self.seat, self.playing = scene, scene.state, seat, playing
        teams, rows = self.state.cast.teams, self.state.cast.rows
        self.team = teams[seat]
        # The team that plays soonest comes first.
        following = np.arange(self.team.stop, rows + self.team.start) % rows
        in_one_piece = seat in (0, len(teams) - 1)
        self.enemies: slice | Array = slice(int(following[0]), int(following[-1]) + 1) if in_one_piece else following
        self.spent: dict[int, Mask] = {}  # by row: it has given its action to a mass assault

    def spend(self, figures: Figures) -> None:
        assert isinstance(figures.rows, int)
        self.spent.setdefault(figures.rows, np.zeros(len(self.state), np.bool_))[figures.battles] = True
        self.state.actions[figures.battles] += 1

    def may_act(self, row: int) -> Mask:
        able: Mask = self.playing & self.state.live & (self.state.health[row] > 0)
        return able & ~self.spent[row] if row in self.spent else able


class Others(Notebook):
    """Some rows of figures, as seen by one figure. Arrays are (rows, battles)."""

    def __init__(self, me: "Situation", rows: slice | Array) -> None:
        self.me, self.state, self.rows = me, me.state, rows

    def stat(self, table: Array) -> Array:
        return self.state.stat(table, self.rows)

    @cached_property
    def numbers(self) -> Array:
        """Their rows, as a column."""
        rows = self.state.cast.rows
        return np.arange(rows, dtype=narrowest(rows))[self.rows, None]

    @cached_property
    def health(self) -> Array:
        return self.state.health[self.rows]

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
        return distance(self.dx, self.dy)

    @cached_property
    def overhead(self) -> Mask | None:
        """In the air while the figure is on the ground. None if nobody flies."""
        return self.flying > self.me.flying if self.state.anyone_flew else None

    @cached_property
    def fighter(self) -> Fighter:
        return self.me.fighters(self.rows)

    def in_reach_of(self, skill: int) -> Mask:
        skills = self.state.cast.skills
        return in_reach(self.gap, self.me.range(skill), self.overhead, self.me.stat(skills.reaches_fliers[skill]))


class Situation:
    """One figure's place in the order, in every battle. What a tactic chooses counts only where `acting` holds."""

    def __init__(self, turn: Turn, row: int) -> None:
        self.turn, self.state, self.cast, self.row = turn, turn.state, turn.state.cast, row
        self.acting = turn.may_act(row)
        self.enemies, self.team = Others(self, turn.enemies), Others(self, turn.team)

    def stat(self, table: Array) -> Array:
        return self.state.stat(table, self.row)

    def fighters(self, rows: Rows) -> Fighter:
        state = self.state
        return Fighter(self.cast, state.who[rows], state.health[rows] == WOUNDED, state.holder[rows] > 0, state.lapsed)

    def in_force(self, leadership: Array) -> Mask:
        """Whether any leader in one of the cast's sets of teams still has that effect on this figure."""
        still_led: Mask = self.stat(leadership) & ~self.state.lapsed > 0
        return still_led

    @cached_property
    def ranges(self) -> Array:
        by_skill: Array = self.cast.skills.range.take(self.state.who[self.row], axis=1)
        return by_skill

    def range(self, skill: int) -> Array:
        areas: Array = self.ranges[skill]
        return areas

    def skills(self, *effects: Effect) -> Iterator[int]:
        """Its skills with these effects, leaving out those that it lacks in every battle."""
        known = self.cast.known_in_row[self.row]
        return (skill for effect in effects for skill in self.cast.spans[effect] if known[skill])

    @cached_property
    def fighter(self) -> Fighter:
        return self.fighters(self.row)

    @cached_property
    def flying(self) -> Mask:
        aloft: Mask = self.state.flying[self.row]
        return aloft

    @cached_property
    def held(self) -> Mask:
        grappled: Mask = self.state.holder[self.row] > 0
        return grappled

    @cached_property
    def movement(self) -> Array:
        """How far it may move now."""
        areas = self.fighter.movement if self.cast.lapsing else self.stat(self.cast.movement)
        return only_if(~self.held, areas)

    @cached_property
    def helpable(self) -> Mask:
        """Teammates who could be helped up, wherever they are."""
        never_helped_and_out = (self.team.health == KNOCKED_OUT) > self.state.helped[self.turn.team]
        barred = self.in_force(self.cast.barred_by)
        return both(never_helped_and_out, ~barred) if barred.any() else never_helped_and_out

    @cached_property
    def chargeable(self) -> Mask:
        enemies = self.enemies
        areas = only_if(~self.stat(self.cast.teleports), self.movement)
        at_a_run = enemies.standing & (enemies.gap > 0) & (enemies.gap <= areas) & in_line(enemies.dx, enemies.dy)
        return at_a_run if enemies.overhead is None else at_a_run > enemies.overhead

    @cached_property
    def may_grapple(self) -> Mask:
        hands_free: Mask = ~self.held & (self.state.holding[self.row] == 0)
        return hands_free

    @cached_property
    def tries_left(self) -> Array | None:
        """The sneaks that it may still try on each enemy, as bits. None if it never has any."""
        if self.row not in self.state.sneakers:
            return None
        cast = self.cast
        sneaks = self.stat(cast.has[Kind.SNEAK]) | self.in_force(cast.subterfuge)
        teleports = self.stat(cast.has[Kind.TELEPORT_ATTACK])
        known = only_if(sneaks, SNEAKS[Kind.SNEAK]) | only_if(teleports, SNEAKS[Kind.TELEPORT_ATTACK])
        left: Array = known & ~self.state.tries[self.state.sneakers.index(self.row), self.turn.enemies]
        return left
