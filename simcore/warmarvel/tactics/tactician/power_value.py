"""Powers that change pools have a value: an affliction to lay, or a force field to stay inside."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ....arrays import Array, at_least, at_most, only_if
from ....dice import Pool
from ...engine.fielded_figure import FIRST_RANK
from ...engine.modifiers import ActiveModifiers, Circumstance, ModifierKey, by_key
from ...engine.state import TURNS
from ...engine.stats import CurrentStats, every_pair, usual_stats
from ...engine.viewpoint import Others
from ...rules.legality import Situation
from ...skills import HARMFUL, Effect
from .attack_value import PRIZE, AttackValue, mean_over_enemies
from .condition_index import capped_health
from .threats import MOST_GAIN, THREAT_UNIT, damage_factor

ModifierSet = frozenset[tuple[ModifierKey, int]]


class Aura(NamedTuple):
    """A boost with a range bears on one figure and some others. Values are for each turn spent inside."""

    others: Others
    within: int
    received: Array  # from each of them
    total: Array  # with what the figure's own aura does for its side

    def worth_at(self, dx: Array, dy: Array) -> Array:
        dx, dy = self.others.dx - dx[..., None, :], self.others.dy - dy[..., None, :]
        inside = self.others.state.tables.ground.distance(dx, dy) <= self.within
        worth: Array = np.add.reduce(only_if(inside, self.total), axis=-2, dtype=np.int32)
        return worth


class PowerValue:
    def __init__(self, attack_value: AttackValue) -> None:
        self.attack_value = attack_value
        self.tables, self.weights = attack_value.tables, attack_value.weights
        tables, powers = self.tables, self.tables.modifiers
        self._changes: dict[ModifierSet, int] = {frozenset(): 0}
        ranged = [source for source in powers.sources if source.circumstance.within is not None]
        auras = [(source.circumstance, self._numbered(source.amounts)) for source in ranged]
        afflicts = tables.skills_with(Effect.AFFLICT, Effect.AREA_AFFLICT)
        drains = tables.skills.drains.astype(np.int16)
        self._lowers = {skill: self._numbered(self._affliction(skill, +1)) for skill in afflicts}
        self._drains = {skill: self._numbered(self._affliction(skill, -drains[skill])) for skill in afflicts}
        # By (change, figure_id): what a figure's side gains in a turn by its having that change.
        self._worth = self._worths([*(changes for _, changes in auras), *self._lowers.values(), *self._drains.values()])

        # By (whether on friends, range): what each figure's aura is worth to each other figure.
        self._auras: defaultdict[tuple[bool, int], Array] = defaultdict(lambda: np.zeros(1, np.int16))
        source, other = every_pair(tables)
        for circumstance, changes in auras:
            worth = self._worth.take(tables.at(changes.take(source), other)) * (source != other)
            key = _aura_key(circumstance)
            self._auras[key] = (self._auras[key] + worth.ravel()).clip(-PRIZE, PRIZE)

    def auras(self, now: Situation) -> Iterator[Aura]:
        state, rows = now.state, self.tables.rows
        here = {_aura_key(source.circumstance) for source, _ in state.skills_present.sources}
        for (friends, within), worth in self._auras.items():
            if (friends, within) in here:
                others = now.team if friends else now.enemies
                received = worth.take(state.figure_id[others.rows] * rows + state.matchup_row[now.row])
                given = worth.take(state.figure_id[now.row] * rows + state.matchup_row[others.rows])
                if received.any() or given.any():
                    total = received + given if friends else received - given
                    yield Aura(others, within, only_if(others.standing, received), only_if(others.standing, total))

    def of_affliction(self, now: Situation, skill: int, targets: Others) -> Array:
        """Count, in `THREAT_UNIT`, what it costs each target for the turns that it adds, and what is drained."""
        tables, state = self.tables, now.state
        lowered = -self._worth.take(tables.at(now.stat(self._lowers[skill]), state.figure_id[targets.rows]))
        drained = self._worth.take(tables.at(now.stat(self._drains[skill]), state.figure_id[now.row]))
        lasts = at_most(now.stat(tables.skills.lasts[skill]), self.weights.foresight)
        stat = now.stat(tables.afflicts[skill])

        def new_turns(effects: Array, rows: int | slice | Array) -> Array:
            left = sum(only_if(stat == n, effects[n, TURNS][rows]) for n in state.skills_present.afflictable)
            return at_least(lasts - left, 0).astype(np.int32)

        gain = lowered * new_turns(state.afflicted, targets.rows) * damage_factor(targets.health) // 2
        gain = (gain + drained * new_turns(state.draining, now.row)) * round(16 * self.weights.afflicting)
        return at_most(at_least(gain // (16 * THREAT_UNIT), 0), MOST_GAIN).astype(np.int16)

    def _affliction(self, skill: int, times: Array | int) -> dict[ModifierKey, Array]:
        tables, rank = self.tables, FIRST_RANK + skill
        amounts = {False: tables.pools.dice[rank] * times, True: tables.pools.pips[rank] * times}
        return {
            key: amounts[key.pips] * (tables.afflicts[skill] == number)
            for number, stat in enumerate(tables.modifiers.afflictable)
            for key in by_key(stat, Pool(1, 1))
            if key in tables.modifiers.keys
        }

    def _numbered(self, amounts: Mapping[ModifierKey, Array]) -> Array:
        """Return, for each `figure_id`, the number of the change that it makes."""
        distinct, which = np.unique(np.array(list(amounts.values())), axis=1, return_inverse=True)
        pairs = (zip(amounts, each, strict=True) for each in distinct.T.tolist())
        changes = (frozenset((key, amount) for key, amount in each if amount) for each in pairs)
        return np.array([self._changes.setdefault(change, len(self._changes)) for change in changes])[which.ravel()]

    def _worths(self, made_by: list[Array]) -> Array:
        """Value each change, but only for the figures that share a matchup with one that makes it."""
        tables = self.tables
        worth = np.zeros((len(self._changes), self.tables.size), np.int16)
        possible = np.zeros((len(self._changes), tables.variants), np.bool_)
        for changes in made_by:
            possible[changes, tables.variant] = True
        possible[0] = False
        change, figure_id = np.nonzero(np.repeat(possible, tables.rows, axis=1))
        if len(figure_id):
            usual = self._advantage(np.arange(tables.size), np.zeros(tables.size, np.intp))
            gain = self._advantage(figure_id, change) - usual[figure_id]
            worth[change, figure_id] = gain.clip(-PRIZE // 2, PRIZE // 2)
        return worth

    def _advantage(self, figure_id: Array, change: Array) -> Array:
        """Return each figure's best attack on the average enemy, less theirs on it, under those changes."""
        tables, changes = self.tables, [dict(each) for each in self._changes]
        me, them = (usual_stats(tables, each[figure_id]) for each in every_pair(tables))
        amounts = np.array([[each.get(key, 0) for each in changes] for key in tables.modifiers.keys], np.int16)
        amounts = amounts[:, change, None]
        if len(me.modifiers.keys):
            amounts[me.modifiers.keys] += me.modifiers.amounts
        me = replace(me, modifiers=ActiveModifiers(np.arange(len(amounts)), amounts))
        balance = self._best_attack(me, them) - self.weights.attackers * self._best_attack(them, me)
        return mean_over_enemies(balance, me, them)

    def _best_attack(self, me: CurrentStats, them: CurrentStats) -> Array:
        health = capped_health(them.stat(self.tables.health))
        often = self.attack_value.attacks_a_turn
        skills = self.tables.skills_with(*HARMFUL)
        values = [self.attack_value.between(me, skill, them, health) * me.stat(often, skill) for skill in skills]
        best: Array = np.maximum.reduce(values).astype(np.int64)
        return best


def _aura_key(circumstance: Circumstance) -> tuple[bool, int]:
    return circumstance.on != "enemies", -1 if circumstance.within is None else circumstance.within
