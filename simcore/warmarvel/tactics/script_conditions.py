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
    def __init__(self, cast: FigureTables, roll: FigureNames) -> None:
        self.cast, self.roll = cast, roll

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
            among = both(among, others.stat(self.roll.called(group.names)))
        if group.within is None:
            return among
        if not group.of_leader:
            return among & (others.gap <= group.within)
        leader = first(both(now.team.standing, now.team.stat(self.cast.leads)))
        gap = self.cast.ground.distance(others.dx - pick(leader, now.team.dx), others.dy - pick(leader, now.team.dy))
        near: Mask = among & (gap <= group.within) & leader.any(axis=0)
        return near

    def foremost(self, now: Situation, group: Group, among: Mask) -> Mask:
        """One of these in each battle. Ties fall as they do for `simple`."""
        others = side_of(now, group)
        among = lowest(among, *(RANKS[rank](self, others) for rank in group.ranks))
        if others.friends:
            return first(among)
        team_rows = max(rows.stop - rows.start for rows in self.cast.teams)
        soonest = np.arange(len(among), dtype=np.int16)[:, None] // team_rows * team_rows
        return lowest(among, soonest + others.stat(self.cast.precedence))

    def _has(self, state: State, rows: Rows, trait: Trait) -> Mask:
        has = TRAITS[trait.word](self, state, rows)
        return has if trait.wanted else ~has

    @cached_property
    def longest_range(self) -> Array:
        longest: Array = self.cast.skills.range[self._harmful].max(axis=0)
        return longest

    @cached_property
    def heals(self) -> Mask:
        heals: Mask = (self.cast.skills.range[list(self.cast.spans[Effect.HEAL])] >= 0).any(axis=0)
        return heals

    @cached_property
    def might(self) -> Array:
        """Of its best attack."""
        ranks = self.means[[FIRST_RANK + skill for skill in self._harmful]]
        best: Array = only_if(self.cast.skills.range[self._harmful] >= 0, ranks).max(axis=0)
        return best

    @cached_property
    def means(self) -> Array:
        """Of every printed pool, in half pips."""
        means: Array = (7 * self.cast.pools.dice.astype(np.int32) + 2 * self.cast.pools.pips).clip(0)
        return means

    @cached_property
    def _harmful(self) -> list[int]:
        return [skill for effect in (*DIRECT_ATTACKS, Effect.AREA_DAMAGE) for skill in self.cast.spans[effect]]


def side_of(now: Situation, group: Group) -> Others:
    return now.enemies if group.side == ENEMY else now.team


def _keys(now: Situation) -> Array:
    keys: Array = now.scene.battle_key + (now.stat(now.cast.key) + purpose("script"))
    return keys


def _nearness(words: ScriptConditions, others: Others) -> Array:
    return words.cast.ground.exact_distance(others.dx, others.dy, others.gap)


def _most(values: Array) -> Array:
    """A key that puts the highest first."""
    reversed_: Array = values ^ np.iinfo(values.dtype).max
    return reversed_


def _on_objective(words: ScriptConditions, state: State, rows: Rows) -> Mask:
    hold = words.cast.settings.scenario.hold
    there: Mask = (holding(state, hold) if hold else np.zeros(state.health.shape, np.bool_))[rows]
    return there


TRAITS: dict[str, Callable[[ScriptConditions, State, Rows], Mask]] = {
    "leader": lambda words, state, rows: state.stat(words.cast.leads, rows),
    "hurt": lambda words, state, rows: state.health[rows] < state.stat(words.cast.health, rows),
    "wounded": lambda words, state, rows: state.health[rows] == WOUNDED,
    "held": lambda words, state, rows: state.holder[rows] > 0,
    "holding": lambda words, state, rows: state.holding[rows] > 0,
    "flying": lambda words, state, rows: state.flying[rows],
    "flier": lambda words, state, rows: state.stat(words.cast.flies, rows),
    "shooter": lambda words, state, rows: state.stat(words.longest_range, rows) > 1,
    "healer": lambda words, state, rows: state.stat(words.heals, rows),
    "on-objective": _on_objective,
}
MEASURES: dict[str, Callable[[ScriptConditions, Situation], Array]] = {
    "health": lambda words, now: now.state.health[now.row],
    "range": lambda words, now: now.stat(words.longest_range),
    "movement": lambda words, now: now.movement,
    "round": lambda words, now: now.state.turns // len(words.cast.teams) + 1,
    "quiet": lambda words, now: now.state.lull // len(words.cast.teams),
}
RANKS: dict[str, Callable[[ScriptConditions, Others], Array]] = {
    "nearest": _nearness,
    "farthest": lambda words, others: _most(_nearness(words, others)),
    "weakest": lambda words, others: others.health,
    "healthiest": lambda words, others: _most(others.health),
    "deadliest": lambda words, others: _most(others.stat(words.might)),
    "softest": lambda words, others: others.stat(words.means[SLOT[Ability.ARMOR]]),
    "random": lambda words, others: below(_keys(others.me) + nth("target", others.stat(words.cast.key)), 2**14),
}
