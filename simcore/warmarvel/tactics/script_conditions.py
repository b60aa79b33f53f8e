"""A script's words say which figures are meant, which of them comes first, and when a line applies."""

from collections.abc import Callable

import numpy as np

from ...arrays import Array, Mask, both, count, first, lowest, only_if, pick
from ...random_keys import below, nth, purpose
from ...scripts import ENEMY, Chance, Comparison, Condition, FigureNames, Group, Line, Presence, Trait
from ..engine.fielded_figure import FIRST_RANK, SLOT
from ..engine.state import Rows, State
from ..engine.tables import FigureTables
from ..engine.viewpoint import Others, Viewpoint
from ..model.totals import WOUNDED
from ..rules.legality import Situation
from ..rules.victory import on_objective
from ..skills import HARMFUL, Ability, Effect
from .tactic import tie_break


class ScriptConditions:
    def __init__(self, tables: FigureTables, names: FigureNames) -> None:
        self.tables, self.names = tables, names
        harmful, ranges = tables.skills_with(*HARMFUL), tables.skills.range
        means = (7 * tables.pools.dice.astype(np.int32) + 2 * tables.pools.pips).clip(0)  # in half pips
        # These are by `figure_id`.
        self.longest_range = ranges[harmful].max(axis=0)
        self.heals = count(ranges[tables.skills_with(Effect.HEAL)] >= 0) > 0
        self.best_rank = only_if(ranges[harmful] >= 0, means[FIRST_RANK:][harmful]).max(axis=0)
        self.armor = means[SLOT[Ability.ARMOR]]

    def line_applies(self, now: Situation, line: Line, number: int, among: Mask) -> Mask:
        if line.who:
            among = both(among, now.stat(self.names.called(line.who)))
        for condition in line.when:
            if among.any():
                among = both(among, self._holds(now, condition, number))
        return among

    def first_of(self, now: Situation, group: Group, among: Mask) -> Mask:
        """Mark the group's first member among these in each battle. Ties fall as they do for `simple`."""
        others = group_side(now, group)
        among = self._members(now, group, np.broadcast_to(among, others.health.shape))
        among = lowest(among, *(RANKS[rank](self, others) for rank in group.ranks))
        return first(among) if others.friends else lowest(among, tie_break(others))

    def _holds(self, now: Situation, condition: Condition, line: int) -> Mask:
        match condition:
            case Trait():
                return self._has(now.state, now.row, condition)
            case Comparison():
                return condition.holds(MEASURES[condition.measure](self, now))
            case Chance():
                return condition.holds(_keys(now), line)
            case Presence(group):
                others = group_side(now, group)
                return condition.holds(self._members(now, group, others.standing & (others.numbers != now.row)))

    def _members(self, now: Situation, group: Group, among: Mask) -> Mask:
        others = group_side(now, group)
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
        return among & (gap <= group.within) & leader.any(axis=0)

    def _has(self, state: State, rows: Rows, trait: Trait) -> Mask:
        has = TRAITS[trait.word](self, state, rows)
        return has if trait.wanted else ~has


def group_side(now: Situation, group: Group) -> Others:
    return now.enemies if group.side == ENEMY else now.team


def _keys(now: Viewpoint) -> Array:
    return now.context.key + (now.stat(now.tables.key) + purpose("script"))


def _nearness(others: Others) -> Array:
    return others.ground.exact_distance(others.dx, others.dy, others.gap)


def _most(values: Array) -> Array:
    """Return a key that puts the highest first."""
    return values ^ np.iinfo(values.dtype).max


def _on_objective(state: State) -> Mask:
    hold = state.tables.settings.scenario.hold
    return on_objective(state, hold) if hold else np.zeros(state.health.shape, np.bool_)


TRAITS: dict[str, Callable[[ScriptConditions, State, Rows], Mask]] = {
    "leader": lambda _, state, rows: state.stat(state.tables.leads, rows),
    "hurt": lambda _, state, rows: state.health[rows] < state.stat(state.tables.health, rows),
    "wounded": lambda _, state, rows: state.health[rows] == WOUNDED,
    "held": lambda _, state, rows: state.holder[rows] > 0,
    "holding": lambda _, state, rows: state.holding[rows] > 0,
    "flying": lambda _, state, rows: state.flying[rows],
    "flier": lambda _, state, rows: state.stat(state.tables.flies, rows),
    "shooter": lambda conditions, state, rows: state.stat(conditions.longest_range, rows) > 1,
    "healer": lambda conditions, state, rows: state.stat(conditions.heals, rows),
    "on-objective": lambda _, state, rows: _on_objective(state)[rows],
}
MEASURES: dict[str, Callable[[ScriptConditions, Situation], Array]] = {
    "health": lambda _, now: now.state.health[now.row],
    "range": lambda conditions, now: now.stat(conditions.longest_range),
    "movement": lambda _, now: now.movement,
    "round": lambda _, now: now.state.rounds_played + 1,
    "quiet": lambda _, now: now.state.lull // len(now.tables.teams),
}
RANKS: dict[str, Callable[[ScriptConditions, Others], Array]] = {
    "nearest": lambda _, others: _nearness(others),
    "farthest": lambda _, others: _most(_nearness(others)),
    "weakest": lambda _, others: others.health,
    "healthiest": lambda _, others: _most(others.health),
    "deadliest": lambda conditions, others: _most(others.stat(conditions.best_rank)),
    "softest": lambda conditions, others: others.stat(conditions.armor),
    "random": lambda _, others: below(_keys(others.me) + nth("target", others.stat(others.me.tables.key)), 2**14),
}
