"""What a script's words say of figures: which they are, and which comes first."""

from collections.abc import Callable
from functools import cached_property

import numpy as np

from ...arrays import Array, Mask, both, count, first, lowest, only_if, pick
from ...random_keys import below, nth, purpose
from ...scripts import ENEMY, Chance, Comparison, Condition, Group, Presence, Trait
from ..engine.fielded_figure import DIRECT_ATTACKS, FIRST_RANK, SLOT
from ..engine.others import Others
from ..engine.situation import Situation
from ..engine.state import Rows, State
from ..engine.tables import FigureTables
from ..model.totals import WOUNDED
from ..rules.victory import holding
from ..skills import Ability, Effect
from .figure_names import FigureNames


class ScriptConditions:
    def __init__(self, tables: FigureTables, names: FigureNames) -> None:
        self.tables, self.names = tables, names

    def holds(self, now: Situation, condition: Condition, line: int) -> Mask:
        match condition:
            case Trait():
                return self._has(now.state, now.row, condition)
            case Comparison():
                return condition.holds(MEASURES[condition.measure](self, now))
            case Chance():
                return condition.holds(_keys(now), line)
            case Presence(group, fewest, wanted):
                others = side_of(now, group)
                there: Mask = count(self.members(now, group, others.standing & (others.numbers != now.row))) >= fewest
                return there if wanted else ~there

    def members(self, now: Situation, group: Group, among: Mask) -> Mask:
        others = side_of(now, group)
        for trait in group.traits:
            among = both(among, self._has(now.state, others.rows, trait))
        if group.names:
            among = both(among, others.stat(self.names.called(group.names)))
        if group.within is None:
            return among
        if not group.of_leader:
            return among & (others.gap <= group.within)
        leader = first(both(now.team.standing, now.team.stat(self.tables.leads)))
        gap = self.tables.ground.distance(others.dx - pick(leader, now.team.dx), others.dy - pick(leader, now.team.dy))
        near: Mask = among & (gap <= group.within) & leader.any(axis=0)
        return near

    def first_ranked(self, now: Situation, group: Group, among: Mask) -> Mask:
        """One of these in each battle. Ties fall as they do for `simple`."""
        others = side_of(now, group)
        among = lowest(among, *(RANKS[rank](self, others) for rank in group.ranks))
        if others.friends:
            return first(among)
        team_rows = max(rows.stop - rows.start for rows in self.tables.teams)
        soonest = np.arange(len(among), dtype=np.int16)[:, None] // team_rows * team_rows
        return lowest(among, soonest + others.stat(self.tables.precedence))

    def _has(self, state: State, rows: Rows, trait: Trait) -> Mask:
        has = TRAITS[trait.word](self, state, rows)
        return has if trait.wanted else ~has

    @cached_property
    def longest_range(self) -> Array:
        longest: Array = self.tables.skills.range[self._harmful].max(axis=0)
        return longest

    @cached_property
    def heals(self) -> Mask:
        heals: Mask = (self.tables.skills.range[list(self.tables.spans[Effect.HEAL])] >= 0).any(axis=0)
        return heals

    @cached_property
    def best_rank(self) -> Array:
        """Of its best attack."""
        ranks = self.means[[FIRST_RANK + skill for skill in self._harmful]]
        best: Array = only_if(self.tables.skills.range[self._harmful] >= 0, ranks).max(axis=0)
        return best

    @cached_property
    def means(self) -> Array:
        """Of every printed pool, in half pips."""
        means: Array = (7 * self.tables.pools.dice.astype(np.int32) + 2 * self.tables.pools.pips).clip(0)
        return means

    @cached_property
    def _harmful(self) -> list[int]:
        return [skill for effect in (*DIRECT_ATTACKS, Effect.AREA_DAMAGE) for skill in self.tables.spans[effect]]


def side_of(now: Situation, group: Group) -> Others:
    return now.enemies if group.side == ENEMY else now.team


def _keys(now: Situation) -> Array:
    keys: Array = now.context.battle_key + (now.stat(now.tables.key) + purpose("script"))
    return keys


def _nearness(conditions: ScriptConditions, others: Others) -> Array:
    return conditions.tables.ground.exact_distance(others.dx, others.dy, others.gap)


def _most(values: Array) -> Array:
    """A key that puts the highest first."""
    reversed_: Array = values ^ np.iinfo(values.dtype).max
    return reversed_


def _on_objective(conditions: ScriptConditions, state: State, rows: Rows) -> Mask:
    hold = conditions.tables.settings.scenario.hold
    there: Mask = (holding(state, hold) if hold else np.zeros(state.health.shape, np.bool_))[rows]
    return there


TRAITS: dict[str, Callable[[ScriptConditions, State, Rows], Mask]] = {
    "leader": lambda conditions, state, rows: state.stat(conditions.tables.leads, rows),
    "hurt": lambda conditions, state, rows: state.health[rows] < state.stat(conditions.tables.health, rows),
    "wounded": lambda conditions, state, rows: state.health[rows] == WOUNDED,
    "held": lambda conditions, state, rows: state.holder[rows] > 0,
    "holding": lambda conditions, state, rows: state.holding[rows] > 0,
    "flying": lambda conditions, state, rows: state.flying[rows],
    "flier": lambda conditions, state, rows: state.stat(conditions.tables.flies, rows),
    "shooter": lambda conditions, state, rows: state.stat(conditions.longest_range, rows) > 1,
    "healer": lambda conditions, state, rows: state.stat(conditions.heals, rows),
    "on-objective": _on_objective,
}
MEASURES: dict[str, Callable[[ScriptConditions, Situation], Array]] = {
    "health": lambda conditions, now: now.state.health[now.row],
    "range": lambda conditions, now: now.stat(conditions.longest_range),
    "movement": lambda conditions, now: now.movement,
    "round": lambda conditions, now: now.state.turns // len(conditions.tables.teams) + 1,
    "quiet": lambda conditions, now: now.state.lull // len(conditions.tables.teams),
}
RANKS: dict[str, Callable[[ScriptConditions, Others], Array]] = {
    "nearest": _nearness,
    "farthest": lambda conditions, others: _most(_nearness(conditions, others)),
    "weakest": lambda conditions, others: others.health,
    "healthiest": lambda conditions, others: _most(others.health),
    "deadliest": lambda conditions, others: _most(others.stat(conditions.best_rank)),
    "softest": lambda conditions, others: others.stat(conditions.means[SLOT[Ability.ARMOR]]),
    "random": lambda conditions, others: below(
        _keys(others.me) + nth("target", others.stat(conditions.tables.key)), 2**14
    ),
}
