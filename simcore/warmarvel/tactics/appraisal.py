"""The tactician's one currency: health removed, times the damage that the target itself would deal.

Values are whole numbers, scaled for each matchup so that the biggest prize in it is `PRIZE`.
"""

import numpy as np

from ...arrays import Array, at_least, at_most, ones
from ..action import SNEAKS
from ..cards import FIRST_RANK
from ..cast import Cast
from ..combat import WOUNDED
from ..fighters import AttackPools, Fighter, attack_pools, charge_pools, every_pair, fresh, sneak_pools
from ..rolls import LARGEST_TABLE
from ..situation import Others, Situation
from ..skills import Effect
from .chances import Chances
from .temper import Temper

PRIZE = 8000
SURE = 32  # a certain hold or push; those are appraised by their chance alone
FAINT = 16  # the least that a possible attack is worth, so that it is still worth walking to
MOST_HEALTH = 8  # an attack on a figure with more is appraised as if it had this much
LONGEST_RUN = 12  # likewise a charge from further away
HARMFUL = (Effect.KNOCK_OUT, Effect.DAMAGE, Effect.AREA_DAMAGE)


class Appraisal:
    def __init__(self, cast: Cast, temper: Temper) -> None:
        self.cast, self.temper = cast, temper
        self.stakes = _stakes(temper)
        self.chances = Chances(cast, self.stakes)
        self.price = self._prices()  # of a point of each figure's health

        self._levels = min(int(cast.health.max()), MOST_HEALTH) + 1
        self._tries = 4 if cast.sneaks.any() else 1
        self._conditions = self._tries * 2 * self._levels
        self._size = cast.size * 2 * cast.rows * self._conditions
        self._tables: dict[int, Array] = {}

    def of(self, now: Situation, skill: int, targets: Others) -> Array:
        """What a skill is worth against each of the targets, if it were in reach."""
        charging = skill in self.cast.spans[Effect.CHARGE]
        areas = at_most(targets.gap, min(LONGEST_RUN, int(self.cast.movement.max()))) if charging else None
        tries = now.tries_left if targets is now.enemies else None
        if self.cast.lapsing or self._size > LARGEST_TABLE:
            areas = at_most(targets.gap, LONGEST_RUN) if charging else None
            return self.value(now.fighter, skill, targets.fighter, level(targets.health), tries, areas)
        if skill not in self._tables:
            self._tables[skill] = self._tabulate(skill)
        index = targets.note(self, lambda: self._index(now, targets, tries))
        values: Array = self._tables[skill].take(index if areas is None else index + areas * np.intp(self._size))
        return values

    def value(
        self, me: Fighter, skill: int, target: Fighter, health: Array, tries: Array | None, areas: Array | None = None
    ) -> Array:
        pools = attack_pools(me, skill, target) if areas is None else charge_pools(me, target, areas)
        chance = self.chances.to_win(pools.hit, pools.dodge)
        if tries is not None and skill not in self.cast.spans[Effect.AREA_DAMAGE]:
            unseen = np.maximum.reduce(
                [odds * (tries & bit > 0) for bit, odds in self.sneak_chances(me, target).items()]
            )
            free_try = self.cast.settings.failed_sneak == "attack_normally"
            chance = unseen + (1 - unseen) * chance if free_try else np.maximum(unseen, chance)
        chance = chance * (me.stat(self.cast.skills.range, skill) >= 0)
        if skill in self.cast.spans[Effect.HOLD] or skill in self.cast.spans[Effect.PUSH]:
            odds: Array = np.rint(SURE * chance * (health > 0)).astype(np.int16)
            return odds
        return self.in_coin(chance * self._stake(skill, pools, target, health), target)

    def value_together(self, pools: AttackPools, target: Fighter, health: Array) -> Array:
        stake = self.chances.stake(pools.damage, pools.resist, health)
        return self.in_coin(self.chances.to_win(pools.hit, pools.dodge) * stake, target)

    def sneak_chances(self, me: Fighter, target: Fighter) -> dict[int, Array]:
        """By the bit of each kind of sneak."""
        rolls = {bit: sneak_pools(me, kind, target) for kind, bit in SNEAKS.items()}
        return {bit: self.chances.to_win(stealth, alertness.pool) for bit, (stealth, alertness) in rolls.items()}

    def in_coin(self, stake: Array, target: Fighter) -> Array:
        worth = np.minimum(stake * target.stat(self.price), PRIZE)
        coins: Array = worth.astype(np.int16) + (worth > 0) * np.int16(FAINT)
        return coins

    def _stake(self, skill: int, pools: AttackPools, target: Fighter, health: Array) -> Array:
        if skill not in self.cast.spans[Effect.KNOCK_OUT]:
            return self.chances.stake(pools.damage, pools.resist, health)
        beyond = (health == MOST_HEALTH) * (target.stat(self.cast.health) - health)
        everything: Array = self.stakes[:, -1].astype(np.float32).take(health) + beyond.astype(np.float32)
        return everything

    def _index(self, now: Situation, targets: Others, tries: Array | None) -> Array:
        condition = level(targets.health)
        if now.state.anyone_grappled:
            condition = condition + ones(targets.held) * np.int8(self._levels)
        if tries is not None:
            condition = condition + tries * np.int8(2 * self._levels)
        me = 2 * now.state.who[now.row] + (now.state.health[now.row] == WOUNDED)
        index: Array = (me * self.cast.rows + now.state.local[targets.rows]) * self._conditions + condition
        return index

    def _tabulate(self, skill: int) -> Array:
        """By (areas charged, who, wounded, local target, tries left, target held, target's health)."""
        cast = self.cast
        runs = min(LONGEST_RUN, int(cast.movement.max())) + 1 if skill in cast.spans[Effect.CHARGE] else 0
        table = np.zeros((max(runs, 1), cast.size, 2, cast.rows, self._tries, 2, self._levels), np.int16)
        wounded, _, tries, held, health = np.indices((2, 1, *table.shape[4:]), sparse=True, dtype=np.int8)
        areas = np.arange(runs, dtype=np.int8).reshape(-1, *[1] * 6) if runs else None
        attackers, targets = (each[:, None] for each in every_pair(cast, conditions=3))
        for sneaks in (False, True):
            who = np.flatnonzero((cast.skills.range[skill] >= 0) & (cast.sneaks == sneaks))
            if len(who):
                me, them = (
                    fresh(cast, attackers[who], wounded > 0),
                    fresh(cast, targets[who], health == WOUNDED, held > 0),
                )
                table[:, who] = self.value(me, skill, them, health, tries if sneaks else None, areas)
        return table.ravel()

    def _prices(self) -> Array:
        cast, temper = self.cast, self.temper
        me, them = (fresh(cast, who) for who in every_pair(cast, conditions=0))
        health = level(them.stat(cast.health))
        damage = np.zeros(them.who.shape, np.float32)
        for skill in (skill for effect in HARMFUL for skill in cast.spans[effect]):
            pools, areas = attack_pools(me, skill, them), me.stat(cast.skills.range, skill)
            dealt = self.chances.to_win(pools.hit, pools.dodge) * self._stake(skill, pools, them, health)
            damage = np.maximum(damage, dealt * np.select([areas > 1, areas >= 0], [temper.ranged, 1]))
        # Whole numbers add up the same whatever else is in the arena.
        enemy = them.stat(cast.present) & (me.stat(cast.team) != them.stat(cast.team))
        worth = ((damage * 2**20).astype(np.int64) * enemy).sum(axis=1) // enemy.sum(axis=1)
        for skill in cast.spans[Effect.HEAL]:
            healed = cast.pools.pips[FIRST_RANK + skill].clip(0, 2).astype(np.int64)
            worth = np.maximum(worth, (healed * temper.healing * 2**19).astype(np.int64))

        worth, present = (each.reshape(cast.variants, -1) for each in (worth * cast.present, cast.present))
        average = worth.sum(axis=1, keepdims=True) / present.sum(axis=1, keepdims=True)
        printed = np.maximum(cast.health, 1).reshape(worth.shape).astype(np.float64)
        price = (worth + temper.baseline * average + 1) / printed**temper.toughness * present
        biggest = (price * self.stakes[:, -1][level(cast.health)].reshape(worth.shape)).max(axis=1, keepdims=True)
        prices: Array = (price * PRIZE / biggest).astype(np.float32).ravel()
        return prices


def level(health: Array) -> Array:
    return at_most(at_least(health, 0), MOST_HEALTH).astype(np.int8, copy=False)


def _stakes(temper: Temper) -> Array:
    """In points of health, by (health, health lost)."""
    health, lost = np.indices((MOST_HEALTH + 1, MOST_HEALTH + 1), sparse=True)
    felled, wounded = (lost >= health) & (health > 0), (health > WOUNDED) & (health - lost <= WOUNDED)
    points = np.minimum(lost, health) + temper.finishing * felled + temper.wounding * wounded
    stakes: Array = points * (3 / np.maximum(health, 1)) ** temper.focus
    return stakes
