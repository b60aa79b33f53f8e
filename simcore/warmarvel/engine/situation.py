"""What a figure sees when it is its turn, and what the rules allow it. Each feature is worked out once, on demand."""

from dataclasses import replace
from functools import cached_property
from weakref import proxy

import numpy as np

from ...arrays import Array, Mask, both, either, ones, only_if
from ...random_keys import nth
from ..action import SNEAKS
from ..model.distance import UNSCREENED
from ..model.totals import KNOCKED_OUT, WOUNDED
from ..skills import Effect, Kind
from .others import Others
from .selection import Selection
from .state import Rows
from .stats import CurrentStats
from .turn import StepCache, Turn


class Situation(StepCache):
    """One figure's place in the order, in every battle. What a tactic chooses counts only where `acting` holds."""

    whole: "Situation | None" = None  # what this is part of, and in which of its battles
    battles: Array | None = None

    def __init__(self, turn: Turn, row: int, repeat: int = 0) -> None:
        self.turn, self.state, self.tables, self.row = turn, turn.state, turn.state.tables, row
        self.acting = turn.may_act(row, repeat)
        self.context = (
            replace(turn.context, battle_key=turn.context.battle_key + nth("action", np.array([repeat])))
            if repeat
            else turn.context
        )

    # Its views hold it weakly, or their arrays would outlive the step until garbage is collected.
    @cached_property
    def enemies(self) -> Others:
        return Others(proxy(self), self.turn.enemies, friends=False)

    @cached_property
    def team(self) -> Others:
        """Its own team, itself included, and then any allies."""
        return Others(proxy(self), self.turn.friends, friends=True)

    def among(self, battles: Array) -> "Situation":
        """To look at, in only some of the battles in which the figure acts."""
        unread = "battle_key", "actions", "lowest_health", "place", "tries", "helped", "holding", "grip"
        state = self.state.only(battles, without=unread)
        state.modifiers = state.modifiers.of(lambda amounts: amounts.take(battles, axis=-1, mode="wrap"))
        part = Situation(Turn(replace(self.context, state=state), self.turn.seat, state.live), self.row)
        part.whole, part.battles = self.whole or self, self.in_whole(battles).battles
        for feature in ("tries_left", "helpable", "may_grapple"):  # all that is read from some of those arrays
            values = getattr(self, feature)
            setattr(part, feature, None if values is None else values.take(battles, axis=-1, mode="wrap"))
        return part

    def in_whole(self, battles: Array) -> Selection:
        """This figure in those of these battles, with all of the state to hand."""
        context = (self.whole or self).context
        return Selection(context, self.row, battles if self.battles is None else self.battles.take(battles))

    def figures(self, where: Mask) -> Selection:
        """This figure, in those battles."""
        return Selection(self.context, self.row, where.nonzero()[0])

    def stat(self, table: Array) -> Array:
        return self.state.stat(table, self.row)

    def stats_of(self, rows: Rows) -> CurrentStats:
        state = self.state
        wounded, held = state.health[rows] == WOUNDED, state.holder[rows] > 0
        modifiers = state.modifiers.of(lambda amounts: amounts[:, rows])
        return CurrentStats(self.tables, state.figure_id[rows], wounded, held, state.lapsed, modifiers)

    def in_force(self, leadership: Array) -> Mask:
        """Whether any leader in one of the cast's sets of teams still has that effect on this figure."""
        still_led: Mask = self.stat(leadership) & ~self.state.lapsed > 0
        return still_led

    def range(self, skill: int) -> Array:
        """-1 where it lacks the skill, or cannot use it now."""
        areas = self.cached(("range", skill), lambda: self.stat(self.tables.skills.range[skill]))
        return either(self.ready(skill), areas, -1) if skill in self.tables.limited else areas

    def may_run_with(self, skill: int) -> bool:
        """In some battle, this skill of the figure's may follow a move."""
        return skill in self.tables.mobile and bool(self.stat(self.tables.skills.after_move[skill]).any())

    def ready(self, skill: int) -> Mask:
        """A limited skill has uses left and has recharged."""
        number, uses = self.tables.limited.index(skill), self.stat(self.tables.skills.uses[skill])
        used_up = both(self.state.used[number, self.row] >= uses, uses > 0)
        recharged: Mask = self.state.cooling[number, self.row] == 0
        return recharged & ~used_up

    def skills(self, *effects: Effect) -> list[int]:
        """Its skills with these effects, leaving out those that it lacks in every battle."""
        rows_by_skill = self.state.skills_present.rows_by_skill
        return [skill for effect in effects for skill in self.tables.spans[effect] if self.row in rows_by_skill[skill]]

    @cached_property
    def stats(self) -> CurrentStats:
        return self.stats_of(self.row)

    @property
    def x(self) -> Array:
        column: Array = self.state.x[self.row]
        return column

    @property
    def y(self) -> Array:
        row: Array = self.state.y[self.row]
        return row

    @cached_property
    def hops(self) -> Mask:
        """It passes over blocked areas."""
        return self.stat(self.tables.hops)

    def short_of(self, dx: Array, dy: Array, gap: Array, reach: Array, flying: Mask | None = None) -> Array:
        """How far it would have to move to have that offset in reach; `BEYOND` if it is walled off."""
        return self.tables.ground.short(self.x, self.y, dx, dy, gap, reach, self._over(flying))

    def shot_after(self, move_x: Array, move_y: Array, aloft: Mask, dx: Array, dy: Array, flying: Mask) -> Array:
        """The line of fire after a move, to a figure that is now at that offset."""
        ground, dx, dy = self.tables.ground, dx - move_x, dy - move_y
        return ground.shot(self.x + move_x, self.y + move_y, dx, dy, ground.distance(dx, dy), aloft | flying)

    def advance(
        self, dx: Array, dy: Array, reach: Array, steps: Array, flying: Mask | None = None
    ) -> tuple[Array, Array]:
        """A legal move that takes so many of those steps, which must be within its movement."""
        return self.tables.ground.advance(self.x, self.y, dx, dy, reach, steps, self._over(flying))

    def _over(self, flying: Mask | None) -> Array:
        """`flying`: the target is in the air, so that nothing screens it."""
        return ones(self.hops) if flying is None else ones(self.hops) | only_if(flying, UNSCREENED)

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
        areas = self.stats.movement if self.tables.lapsing else self.stat(self.tables.movement)
        return only_if(~self.held, areas)

    @cached_property
    def helpable(self) -> Mask:
        """Teammates who could be helped up, wherever they are."""
        never_helped_and_out = (self.team.health == KNOCKED_OUT) > self.state.helped[self.team.rows]
        if self.tables.modifiers.immunities:
            never_helped_and_out &= ~self.team.stats.immune_to("help")
        barred = self.in_force(self.tables.barred_by)
        return both(never_helped_and_out, ~barred) if barred.any() else never_helped_and_out

    @cached_property
    def chargeable(self) -> Mask:
        enemies = self.enemies
        areas = only_if(~self.stat(self.tables.teleports), self.movement)
        clear = self.tables.ground.clear_run(self.x, self.y, enemies.dx, enemies.dy, self.flying)
        at_a_run = enemies.standing & (enemies.gap > 0) & (enemies.gap <= areas) & clear
        return at_a_run if enemies.overhead is None else at_a_run > enemies.overhead

    @cached_property
    def may_grapple(self) -> Mask:
        hands_free: Mask = ~self.held & (self.state.holding[self.row] == 0)
        return hands_free

    @cached_property
    def tries_left(self) -> Array | None:
        """The sneaks that it may still try on each enemy, as bits. None if it never has any."""
        if self.row not in self.tables.sneakers:
            return None
        tables = self.tables
        sneaks = self.stat(tables.has[Kind.SNEAK]) | self.in_force(tables.subterfuge)
        teleports = self.stat(tables.has[Kind.TELEPORT_ATTACK])
        known = only_if(sneaks, SNEAKS[Kind.SNEAK]) | only_if(teleports, SNEAKS[Kind.TELEPORT_ATTACK])
        left: Array = known & ~self.state.tries[self.tables.sneakers.index(self.row), self.turn.enemies]
        return left
