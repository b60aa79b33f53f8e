"""A team's turn says whose rows are whose and who may still act. An action in it says who does what to whom."""

from copy import copy
from functools import cached_property, reduce

import numpy as np

from ...arrays import Array, Mask, both, count, marked, narrowest, only_if
from ..action import Action
from ..skills import Effect
from .memo import Cache
from .selection import Selection, TurnContext, emits


class Turn(Cache):
    """One team takes its turn, in the battles where `playing` holds."""

    def __init__(self, context: TurnContext, seat: int, playing: Mask) -> None:
        self.context, self.seat, self.playing = context, seat, playing
        self.state, self.listener = context.state, context.listener
        tables = self.state.tables
        self.team = tables.teams[seat]
        self.team_size = self.team.stop - self.team.start
        # Its own rows, then the team that plays soonest, and so on round.
        in_order = np.arange(self.team.start, tables.rows + self.team.start) % tables.rows
        following = in_order[self.team_size :]
        in_one_piece = seat in (0, len(tables.teams) - 1)
        self.enemies: slice | Array = slice(int(following[0]), int(following[-1]) + 1) if in_one_piece else following
        self.friends: slice | Array = in_order if tables.allied else self.team
        self._spent: dict[int, Array] = {}  # by row: the actions that it has given to mass assaults

    @cached_property
    def friendly(self) -> Mask:
        """This marks the rows on the acting team's side. With allies at the table, that differs between battles."""
        same_side: Mask = self.state.side == self.state.side[self.team.start]
        return same_side

    @cached_property
    def places(self) -> Array:
        """This column numbers the rows in the order of play, from 0 for the team's first."""
        rows = self.state.tables.rows
        return ((np.arange(rows) - self.team.start) % rows).astype(narrowest(rows))[:, None]

    def place_is(self, place: Array, rows: slice | Array) -> Mask:
        there: Mask = self.places[rows] == place.astype(self.places.dtype)
        return there

    def row_at(self, place: Array) -> Array:
        past_the_last = place.astype(self.places.dtype) - (len(self.places) - self.team.start)
        rows: Array = past_the_last + only_if(past_the_last < 0, np.array(len(self.places), self.places.dtype))
        return rows

    def spend_on_assault(self, figures: Selection) -> None:
        """Take an action from each of these figures, which now count as `attacking`."""
        assert isinstance(figures.rows, int)
        self._spent.setdefault(figures.rows, np.zeros(len(self.state), np.int8))[figures.battles] += 1
        self.state.actions[figures.battles] += 1
        if len(self.state.attacking):
            figures.write(self.state.attacking, True)

    def may_act(self, row: int, taken: int = 0) -> Mask:
        """Say whether a figure still has an action, when it has taken so many."""
        state = self.state
        able: Mask = self.playing & state.live & (state.health[row] > 0)
        if taken or row in self._spent:
            able = both(able, state.stat(state.tables.actions, row) > taken + self._spent.get(row, 0))
        return able


class ActionInProgress:
    """A figure carries out an action, in just the battles where it chose that one.

    An attack on several figures has an entry for each, so a battle may come up more than once.
    """

    def __init__(self, actor: Selection, chosen: Action, turn: Turn, target_rows: Array | None = None) -> None:
        assert isinstance(actor.rows, int)
        self.actor, self.chosen, self.turn, self._target_rows = actor, chosen, turn, target_rows
        self.row, self.tables, self.listener = actor.rows, actor.tables, actor.listener

    def __len__(self) -> int:
        return len(self.actor.battles)

    @cached_property
    def skill(self) -> Array:
        return self.actor.in_battles(self.chosen.what)

    @cached_property
    def target(self) -> Selection:
        rows = self._target_rows
        return self.actor.others(self.actor.in_battles(self.chosen.target) if rows is None else rows)

    @cached_property
    def attack_id(self) -> Array:
        return self.tables.at(self.skill, self.actor.figure_id)

    def of_skill(self, table: Array) -> Array:
        return table.take(self.attack_id)

    def counted_as(self, attack_id: Array) -> "ActionInProgress":
        """Return the same attack, with the kind and tags of another."""
        same = copy(self)
        same.attack_id = attack_id
        return same

    def where(self, condition: Mask) -> "ActionInProgress":
        which = condition.nonzero()[0]
        return self.take(which, None if self._target_rows is None else self._target_rows.take(which))

    def take(self, which: Array, target_rows: Array | None = None) -> "ActionInProgress":
        """Return these entries, aimed at the figures in those rows or else at the chosen targets."""
        return ActionInProgress(self.actor.take(which), self.chosen, self.turn, target_rows)

    def has_effect(self, *effects: Effect) -> Mask:
        return self._uses(self.turn.state.skills_present.of(self.row, *effects))

    def with_effect(self, *effects: Effect, when: Mask | None = None) -> "ActionInProgress | None":
        if not (skills := self.turn.state.skills_present.of(self.row, *effects)):
            return None
        uses = self._uses(skills) if when is None else self._uses(skills) & when
        return self.where(uses) if np.count_nonzero(uses) else None

    def without_effect(self, *effects: Effect) -> "ActionInProgress":
        if not (skills := self.turn.state.skills_present.of(self.row, *effects)):
            return self
        uses = self._uses(skills)
        return self.where(~uses) if np.count_nonzero(uses) else self

    def _uses(self, skills: list[int]) -> Mask:
        uses: list[Mask] = [self.skill == skill for skill in skills]
        return reduce(np.logical_or, uses)

    def by_fliers(self) -> "ActionInProgress | None":
        return self.where(self.actor.flying) if self.turn.state.anyone_flew else None

    def split_by_joiners(self) -> "tuple[ActionInProgress | None, ActionInProgress]":
        """Return the attacks that teammates join, and the rest."""
        if self.chosen.joiners.ndim < 2:
            return None, self
        joined = self.actor.in_battles(count(self.chosen.joiners > 0) > 0)
        return self.where(joined), self.where(~joined)

    def joiners(self) -> list[tuple[Selection, Mask, Array]]:
        """Return each teammate who joins in any battle, the entries in which it does, and its skill in those."""
        by_row = enumerate(self.actor.in_battles(self.chosen.joiners), self.turn.team.start)
        return [(self.actor.others(row), each > 0, (each - 1).clip(0)) for row, each in by_row if each.any()]

    def further_targets(self) -> "tuple[Array, ActionInProgress] | None":
        """Return the attacks on further targets, and before them the entry that each belongs to."""
        if self.chosen.also.ndim < 2:
            return None
        enemies, which = marked(self.actor.in_battles(self.chosen.also))
        return (
            (which, self.take(which, np.arange(self.tables.rows)[self.turn.enemies][enemies])) if len(which) else None
        )

    def unless_immune(self, hit: Mask) -> Mask:
        return hit & ~self.target.stats.is_immune_in(self.attack_id) if self.tables.modifiers.immunities else hit

    @emits("act")
    def announce(self, action: str) -> None:
        self.actor.emit("act", action=action, deed=self.of_skill(self.tables.skills.deed), target=self.target)

    @emits("use")
    def count_use(self, hit: Mask | bool) -> None:
        self.actor.emit("use", deed=self.of_skill(self.tables.skills.deed), hit=hit)
