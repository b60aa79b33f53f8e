"""What powers that change pools are worth: an affliction to lay, a force field to stay inside."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ....arrays import Array, at_least, at_most, only_if
from ....dice import Pool
from ...engine.fielded_figure import FIRST_RANK
from ...engine.modifiers import ActiveModifiers, ModifierKey, parts
from ...engine.others import Others
from ...engine.situation import Situation
from ...engine.state import TURNS
from ...engine.stats import CurrentStats, every_pair, fresh
from ...skills import Effect
from .attack_value import HARMFUL, PRIZE, AttackValue, how_often
from .table_index import level
from .threats import COIN, MOST_GAIN, vigour

Change = frozenset[tuple[ModifierKey, int]]


class Aura(NamedTuple):
    """A boost with a range, as it bears on one figure and some others. Values are for each turn spent inside."""

    others: Others
    within: int
    received: Array  # from each of them
    total: Array  # with what the figure's own field does for its side

    def worth_at(self, dx: Array, dy: Array) -> Array:
        dx, dy = self.others.dx - dx[..., None, :], self.others.dy - dy[..., None, :]
        inside = self.others.state.cast.ground.distance(dx, dy) <= self.within
        worth: Array = np.add.reduce(only_if(inside, self.total), axis=-2, dtype=np.int32)
        return worth


class PowerValue:
    def __init__(self, appraisal: AttackValue) -> None:
        self.appraisal, self.cast = appraisal, appraisal.cast
        cast, powers = self.cast, self.cast.influences
        self._changes: dict[Change, int] = {frozenset(): 0}
        auras = [
            (circumstance, self._numbered(amounts))
            for circumstance, _, amounts in powers.sources
            if circumstance.within is not None
        ]
        afflicts = [*cast.spans[Effect.AFFLICT], *cast.spans[Effect.AREA_AFFLICT]]
        drains = cast.skills.drains.astype(np.int16)
        self._lowers = {skill: self._numbered(self._affliction(skill, +1)) for skill in afflicts}
        self._drains = {skill: self._numbered(self._affliction(skill, -drains[skill])) for skill in afflicts}
        # By (change, who): what a figure's side gains in a turn by its having that change.
        self._worth = self._worths([*(changes for _, changes in auras), *self._lowers.values(), *self._drains.values()])

        # By (whether on friends, range): what each figure's field is worth to each other figure.
        self._fields: defaultdict[tuple[bool, int], Array] = defaultdict(lambda: np.zeros(1, np.int16))
        source, other = every_pair(cast, conditions=0)
        for circumstance, changes in auras:
            worth = self._worth.take(cast.at(changes.take(source), other)) * (source != other)
            key = circumstance.on != "enemies", circumstance.within or 0
            self._fields[key] = (self._fields[key] + worth.ravel()).clip(-PRIZE, PRIZE)

    def fields(self, now: Situation) -> Iterator[Aura]:
        state, rows = now.state, self.cast.rows
        here = {(each.circumstance.on != "enemies", each.circumstance.within) for each, _ in state.lineup.sources}
        for (friends, within), worth in self._fields.items():
            if (friends, within) in here:
                others = now.team if friends else now.enemies
                received = worth.take(state.who[others.rows] * rows + state.local[now.row])
                given = worth.take(state.who[now.row] * rows + state.local[others.rows])
                if received.any() or given.any():
                    total = received + given if friends else received - given
                    yield Aura(others, within, only_if(others.standing, received), only_if(others.standing, total))

    def of_affliction(self, now: Situation, skill: int, targets: Others) -> Array:
        """In `COIN`: what it costs each target for the turns that it would add, and what the figure drains."""
        cast, state = self.cast, now.state
        lowered = -self._worth.take(cast.at(now.stat(self._lowers[skill]), state.who[targets.rows]))
        drained = self._worth.take(cast.at(now.stat(self._drains[skill]), state.who[now.row]))
        lasts = at_most(now.stat(cast.skills.lasts[skill]), self.appraisal.temper.foresight)
        stat = now.stat(cast.afflicts[skill])

        def new_turns(effects: Array, rows: int | slice | Array) -> Array:
            left = sum(only_if(stat == number, effects[number, TURNS][rows]) for number in state.lineup.afflictable)
            return at_least(lasts - left, 0).astype(np.int32)

        gain = lowered * new_turns(state.afflicted, targets.rows) * vigour(targets.health) // 2
        gain = (gain + drained * new_turns(state.draining, now.row)) * round(16 * self.appraisal.temper.afflicting)
        return at_most(at_least(gain // (16 * COIN), 0), MOST_GAIN).astype(np.int16)

    def _affliction(self, skill: int, times: Array | int) -> dict[ModifierKey, Array]:
        cast, rank = self.cast, FIRST_RANK + skill
        amounts = {False: cast.pools.dice[rank] * times, True: cast.pools.pips[rank] * times}
        return {
            channel: amounts[channel.pips] * (cast.afflicts[skill] == number)
            for number, stat in enumerate(cast.influences.afflictable)
            for channel in parts(stat, Pool(1, 1))
            if channel in cast.influences.channels
        }

    def _numbered(self, amounts: Mapping[ModifierKey, Array]) -> Array:
        """For each `who`, the number of the change that it makes."""
        distinct, which = np.unique(np.array(list(amounts.values())), axis=1, return_inverse=True)
        changes = (
            frozenset(pair for pair in zip(amounts, each, strict=True) if pair[1]) for each in distinct.T.tolist()
        )
        numbers: Array = np.array([self._changes.setdefault(change, len(self._changes)) for change in changes])[
            which.ravel()
        ]
        return numbers

    def _worths(self, made_by: list[Array]) -> Array:
        """Only for the figures that share a matchup with one that makes the change."""
        cast, worth = self.cast, np.zeros((len(self._changes), self.cast.size), np.int16)
        possible = np.zeros((len(self._changes), cast.variants), np.bool_)
        for changes in made_by:
            possible[changes, np.arange(cast.size) // cast.rows] = True
        possible[0] = False
        change, who = np.nonzero(np.repeat(possible, cast.rows, axis=1))
        if len(who):
            gain = self._standing(who, change) - self._standing(np.arange(cast.size), np.zeros(cast.size, np.intp))[who]
            worth[change, who] = gain.clip(-PRIZE // 2, PRIZE // 2)
        return worth

    def _standing(self, who: Array, change: Array) -> Array:
        """For figures under those changes: the best attack on the average enemy, less theirs on it."""
        cast, changes = self.cast, [dict(each) for each in self._changes]
        me, them = (fresh(cast, each[who]) for each in every_pair(cast, conditions=0))
        amounts = np.array(
            [[each.get(channel, 0) for each in changes] for channel in cast.influences.channels], np.int16
        )
        amounts = amounts[:, change, None]
        if len(me.influences.channels):
            amounts[me.influences.channels] += me.influences.amounts
        me = replace(me, influences=ActiveModifiers(np.arange(len(amounts)), amounts))
        enemy = them.stat(cast.present) & (me.stat(cast.side) != them.stat(cast.side))
        balance = self._best_attack(me, them) - self.appraisal.temper.attackers * self._best_attack(them, me)
        average: Array = (balance * enemy).sum(axis=1) // enemy.sum(axis=1)
        return average

    def _best_attack(self, attacker: CurrentStats, target: CurrentStats) -> Array:
        cast, often = self.cast, how_often(self.cast)
        health = level(target.stat(cast.health))
        skills = (skill for effect in HARMFUL for skill in cast.spans[effect])
        values = [
            self.appraisal.value(attacker, skill, target, health, None) * attacker.stat(often, skill)
            for skill in skills
        ]
        best: Array = np.maximum.reduce(values).astype(np.int64)
        return best
