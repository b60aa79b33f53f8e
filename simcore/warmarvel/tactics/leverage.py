"""What powers that change pools are worth: an affliction to lay, a force field to stay inside."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ...arrays import Array, at_least, at_most, only_if
from ...dice import Pool
from ..cards import FIRST_RANK
from ..fighters import Fighter, every_pair, fresh
from ..influences import Channel, parts
from ..situation import Others, Situation
from ..skills import Effect
from ..state import TURNS
from .appraisal import HARMFUL, PRIZE, SURE, Appraisal, how_often, level
from .outlook import COIN, vigour

Change = frozenset[tuple[Channel, int]]


class Field(NamedTuple):
    """A boost with a range, as it bears on one figure and some others. Values are for each turn spent inside."""

    others: Others
    within: int
    received: Array  # from each of them
    given: Array  # to each of them

    def worth_at(self, dx: Array, dy: Array) -> Array:
        inside = self.others.state.cast.ground.distance(self.others.dx - dx, self.others.dy - dy) <= self.within
        worth: Array = np.add.reduce(only_if(inside, self.received + self.given), axis=0, dtype=np.int32)
        return worth


class Leverage:
    def __init__(self, appraisal: Appraisal) -> None:
        self.appraisal, self.cast = appraisal, appraisal.cast
        cast, powers = self.cast, self.cast.influences
        self._changes: dict[Change, int] = {frozenset(): 0}
        self._fields = [
            (circumstance, self._numbered({powers.channels[channel]: table for channel, table in amounts.items()}))
            for circumstance, _, amounts in powers.sources
            if circumstance.within is not None
        ]
        afflicts = [*cast.spans[Effect.AFFLICT], *cast.spans[Effect.AREA_AFFLICT]]
        self._lowers = {skill: self._numbered(self._affliction(skill, +1)) for skill in afflicts}
        self._drains = {
            skill: self._numbered(self._affliction(skill, -cast.skills.drains[skill].astype(int))) for skill in afflicts
        }
        # By (change, who): what a figure's side gains in a turn by its having that change.
        standing = [self._standing(change) for change in self._changes] if len(self._changes) > 1 else [np.zeros(1)]
        self._worth = (np.array(standing) - standing[0]).clip(-PRIZE // 2, PRIZE // 2).astype(np.int16)

    def fields(self, now: Situation) -> Iterator[Field]:
        me, cast = now.state.who[now.row], self.cast
        for circumstance, changes in self._fields:
            others, sign = (now.enemies, -1) if circumstance.on == "enemies" else (now.team, +1)
            received = self._worth.take(cast.at(others.stat(changes), me))
            given = sign * self._worth.take(cast.at(now.stat(changes), now.state.who[others.rows]))
            counts = others.standing & (others.numbers != now.row)
            if received.any() or given.any():
                yield Field(others, circumstance.within or 0, only_if(counts, received), only_if(counts, given))

    def of_affliction(self, now: Situation, skill: int, targets: Others) -> Array:
        """In `COIN`: what it costs each target for the turns that it would add, and what the figure drains."""
        cast, state = self.cast, now.state
        lowered = -self._worth.take(cast.at(now.stat(self._lowers[skill]), state.who[targets.rows]))
        drained = self._worth.take(cast.at(now.stat(self._drains[skill]), state.who[now.row]))
        lasts = at_most(now.stat(cast.skills.lasts[skill]), self.appraisal.temper.foresight)
        stat = now.stat(cast.afflicts[skill])

        def new_turns(effects: Array, rows: int | slice | Array) -> Array:
            left = sum(only_if(stat == number, each[TURNS][rows]) for number, each in enumerate(effects))
            return at_least(lasts - left, 0).astype(np.int32)

        gain = lowered * new_turns(state.afflicted, targets.rows) * vigour(targets.health) // 2
        gain = (gain + drained * new_turns(state.draining, now.row)) * round(16 * self.appraisal.temper.afflicting)
        return at_most(at_least(gain // (16 * COIN), 0), 2 * PRIZE // SURE).astype(np.int16)

    def _affliction(self, skill: int, times: Array | int) -> dict[Channel, Array]:
        cast, rank = self.cast, FIRST_RANK + skill
        amounts = {False: cast.pools.dice[rank] * times, True: cast.pools.pips[rank] * times}
        return {
            channel: amounts[channel.pips] * (cast.afflicts[skill] == number)
            for number, stat in enumerate(cast.influences.afflictable)
            for channel in parts(stat, Pool(1, 1))
        }

    def _numbered(self, amounts: Mapping[Channel, Array]) -> Array:
        """For each `who`, the number of the change that it makes."""
        distinct, which = np.unique(np.array(list(amounts.values())), axis=1, return_inverse=True)
        changes = (
            frozenset(pair for pair in zip(amounts, each, strict=True) if pair[1]) for each in distinct.T.tolist()
        )
        numbers: Array = np.array([self._changes.setdefault(change, len(self._changes)) for change in changes])[
            which.ravel()
        ]
        return numbers

    def _standing(self, change: Change) -> Array:
        """For each figure under that change: its best attack on the average enemy, less theirs on it."""
        cast, amounts = self.cast, dict(change)
        me, them = (fresh(cast, who) for who in every_pair(cast, conditions=0))
        changed = zip(cast.influences.channels, me.influences, strict=True)
        me = replace(me, influences=tuple(each.astype(np.int16) + amounts.get(channel, 0) for channel, each in changed))
        enemy = them.stat(cast.present) & (me.stat(cast.side) != them.stat(cast.side))
        balance = self._best_attack(me, them) - self.appraisal.temper.attackers * self._best_attack(them, me)
        average: Array = (balance * enemy).sum(axis=1) // enemy.sum(axis=1)
        return average

    def _best_attack(self, attacker: Fighter, target: Fighter) -> Array:
        cast, often = self.cast, how_often(self.cast)
        health = level(target.stat(cast.health))
        skills = (skill for effect in HARMFUL for skill in cast.spans[effect])
        values = [
            self.appraisal.value(attacker, skill, target, health, None) * attacker.stat(often, skill)
            for skill in skills
        ]
        best: Array = np.maximum.reduce(values).astype(np.int64)
        return best
