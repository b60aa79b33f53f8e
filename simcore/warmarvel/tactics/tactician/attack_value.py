"""The tactician values an attack by the health that it removes, times the damage that the target itself would deal.

Values are whole numbers, scaled for each matchup so that the biggest prize in it is `PRIZE`.
"""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property, partial

import numpy as np

from ....arrays import Array, at_most, only_if
from ...action import SNEAKS, ZERO
from ...engine.fielded_figure import FIRST_RANK
from ...engine.memo import Memo, fingerprint
from ...engine.pool_cache import PairCache
from ...engine.selection import Selection
from ...engine.stats import CurrentStats, every_pair, usual_stats
from ...engine.tables import FigureTables
from ...engine.viewpoint import Others
from ...model.totals import WOUNDED, health_when_helped
from ...rules.legality import Situation, sneak_is_free
from ...rules.pools import AttackerPools, attack_pools, charge_pools, escape_pools, sneak_pools
from ...skills import AREAS, HARMFUL, Effect
from .chances import Chances
from .condition_index import MOST_HEALTH, ConditionIndex, capped_health, fastest
from .weights import Weights

PRIZE = 8000
SURE = 32  # a certain hold, push or affliction; those are valued by their chance alone
FAINT = 16  # the least that a possible attack is worth, so that it is still worth walking to
LONGEST_RUN = 12  # a charge from further away is valued as if it came from here
MOST_CONDITIONS = 2_000_000  # past it, working a value out when it is needed is cheaper than tabling it
USUAL_ATTACKS = 3  # so many uses of an attack are counted as good as no limit
BY_CHANCE = (Effect.HOLD, Effect.PUSH, Effect.AFFLICT, Effect.AREA_AFFLICT)


class AttackValue:
    def __init__(self, tables: FigureTables, weights: Weights) -> None:
        self.tables, self.weights = tables, weights
        self.stakes = _stakes(weights)
        self.chances = Chances(tables, self.stakes)
        self.attacks_a_turn = _attacks_a_turn(tables)
        self.price = self._prices()  # of a point of each figure's health
        helped_up = self.stakes[min(health_when_helped(tables.settings), MOST_HEALTH), -1]
        self.rescue = (self.price * (weights.rescue * helped_up)).astype(np.int16)

        self.conditions = ConditionIndex(tables)
        # A team's Special lapses for its enemies when it is out. That is too rare to be worth giving up the tables for.
        self._heeds_lapses = tables.settings.leadership_lasts == "while_standing"
        steady = not tables.modifiers.keys and not (self._heeds_lapses and tables.lapsing)
        self.tabled = steady and self.conditions.size <= MOST_CONDITIONS
        self._by_skill: dict[int, Array] = {}
        self._escapes = PairCache(tables, tables.skills_with(Effect.HOLD), partial(_escape_chance, self.chances))

    def of(self, now: Situation, skill: int, targets: Others) -> Array:
        """Return what a skill is worth against each of the targets, if it were in reach."""
        if self.tabled and not targets.friends:
            table = self.table(skill)
            if (runs := table.shape[-1]) > 1:
                return table.take(self.conditions.with_axis(now, at_most(targets.gap, runs - 1), runs), mode="wrap")
            index: Array = now.cached(self, lambda: self.conditions.of(now).astype(np.intp))
            return table.take(index, mode="wrap")
        charging = skill == self.tables.charge
        stakes = targets.cached((self, charging), lambda: self._recall(now, targets, charging))
        return self._as_value(skill, stakes[skill], targets.stat(self.price))

    def between(
        self,
        me: CurrentStats,
        skill: int,
        target: CurrentStats,
        health: Array,
        unseen: Array | None = None,
        areas: Array | None = None,
    ) -> Array:
        """Value an attack between any two figures. `unseen` is the chance of a sneak, and `areas` a charge's run."""
        return self._as_value(skill, self._expected(me, skill, target, health, unseen, areas), target.stat(self.price))

    def of_pools(self, attacker: AttackerPools, target: CurrentStats, health: Array) -> Array:
        pools = attacker.against(target)
        chance = self.chances.to_win(pools.hit, pools.dodge) * ~target.is_immune_in(attacker.attack_id)
        stake = self.chances.stake(pools.damage, pools.resist, capped_health(health))
        return _priced(chance * stake, target.stat(self.price))

    def escape_chance(self, captive: Selection) -> Array:
        return self._escapes.look_up(captive.holders(), captive.grip, captive)[0][:, 0]

    def sneak_chances(self, me: CurrentStats, target: CurrentStats) -> dict[int, Array]:
        return {bit: self.chances.to_win(*sneak_pools(me, ZERO + bit, target)) for bit in SNEAKS.values()}

    def table(self, skill: int) -> Array:
        """Return a skill's values by condition, and then by the areas crossed in a charge."""
        if skill not in self._by_skill:
            self._by_skill[skill] = self._tabulate(skill)
        return self._by_skill[skill]

    def _tabulate(self, skill: int) -> Array:
        tables = self.tables
        conditions = self.conditions
        charging = skill == self.tables.charge
        runs = np.arange(min(fastest(tables), LONGEST_RUN) + 1 if charging else 1, dtype=np.int8)
        table = np.zeros((*conditions.shape, len(runs)), np.int16)
        for sneaks in (False, True):
            attackers = (tables.skills.range[skill] >= 0) & (tables.sneaks == sneaks)
            if len(some := np.flatnonzero(attackers[conditions.figure_id])):
                me, them, health, tries = conditions.grid(some)
                unseen = self._unseen(me, them, tries) if sneaks else None
                table[some] = self.between(me, skill, them, health, unseen, runs if charging else None)
        return table

    def _unseen(self, me: CurrentStats, target: CurrentStats, tries: Array) -> Array:
        """Return the chance of the best sneak that is left."""
        left = [chance * (tries & bit > 0) for bit, chance in self.sneak_chances(me, target).items()]
        best: Array = np.maximum.reduce(left)
        return best

    def _expected(
        self, me: CurrentStats, skill: int, them: CurrentStats, health: Array, unseen: Array | None, areas: Array | None
    ) -> Array:
        """Return the stake that an attack can expect to take or, if it takes no health, its chance to work."""
        tables = self.tables
        effect = self.tables.effect_of[skill]
        attack_id = self.tables.at(skill, me.figure_id)
        pools = attack_pools(me, skill, them) if areas is None else charge_pools(me, them, areas)
        chance = self.chances.to_win(pools.hit, pools.dodge)
        if unseen is not None and effect not in AREAS:
            chance = unseen + (1 - unseen) * chance if sneak_is_free(tables.settings) else np.maximum(unseen, chance)
        chance = chance * ((tables.skills.range.take(attack_id) >= 0) & ~them.is_immune_in(attack_id))
        if effect in BY_CHANCE:
            stake: Array = health > 0
        elif effect is Effect.KNOCK_OUT:
            beyond = (health == MOST_HEALTH) * (them.stat(tables.health) - health)
            stake = self.stakes[:, -1].astype(np.float32).take(health) + beyond.astype(np.float32)
        else:
            stake = self.chances.stake(pools.damage, pools.resist, health)
        return chance * stake

    def _as_value(self, skill: int, expected: Array, price: Array) -> Array:
        by_chance = self.tables.effect_of[skill] in BY_CHANCE
        return np.rint(SURE * expected).astype(np.int16) if by_chance else _priced(expected, price)

    def _recall(self, now: Situation, targets: Others, charging: bool) -> dict[int, Array]:
        """Remember `_expected` for a charge, or for every other attack, where there are too many cases to table."""
        skills = now.skills(Effect.CHARGE) if charging else now.skills(*HARMFUL, *BY_CHANCE)
        # What cannot matter counts as a fallen target, and all of those share one fingerprint.
        capped = capped_health(targets.health)
        health = only_if(now.chargeable & now.acting if charging else now.acting, capped)
        tries = ZERO if targets.friends or now.tries_left is None else now.tries_left
        areas = at_most(targets.gap, LONGEST_RUN) if charging else ZERO
        attacker, target = now.stats, targets.stats
        if not self._heeds_lapses:
            attacker, target = (replace(each, lapsed=each.lapsed[:1] * 0) for each in (attacker, target))

        def work_out(index: tuple[Array, ...]) -> Iterator[Array]:
            me = attacker.only(health.shape, index)
            them = target.only(health.shape, index)
            left, tried, run = (np.broadcast_to(each, health.shape)[index] for each in (health, tries, areas))
            unseen = self._unseen(me, them, tried) if tried.any() else None
            for skill in skills:
                if (me.stat(self.tables.skills.range, skill) >= 0).any():
                    yield self._expected(me, skill, them, left, unseen, run if charging else None)
                else:
                    yield np.zeros(len(left))

        prints = targets.cached(
            (self, "fingerprints"),
            lambda: attacker.fingerprint("attacker") + target.fingerprint("target", 4 * capped + tries),
        )
        if charging:
            prints = prints + fingerprint("charge", [("areas", areas + 1)])
        return dict(zip(skills, self._memo.recall(only_if(health > 0, prints), skills, work_out), strict=True))

    @cached_property
    def _memo(self) -> Memo:
        return Memo(self.tables.skill_count, np.float32)

    def _prices(self) -> Array:
        tables, weights = self.tables, self.weights
        me, them = (usual_stats(tables, ids) for ids in every_pair(tables))
        health = capped_health(them.stat(tables.health))
        damage = np.zeros(them.figure_id.shape, np.float32)
        for skill in tables.skills_with(*HARMFUL):
            dealt = self._expected(me, skill, them, health, None, None) * me.stat(self.attacks_a_turn, skill)
            damage = np.maximum(damage, dealt * np.where(me.stat(tables.skills.range, skill) > 1, weights.ranged, 1))
        # Whole numbers add up the same whatever else is in the arena.
        worth = mean_over_enemies((damage * 2**20).astype(np.int64), me, them)
        for skill in tables.skills_with(Effect.HEAL):
            healed = tables.pools.pips[FIRST_RANK + skill].clip(0, 2).astype(np.int64)
            worth = np.maximum(worth, (healed * weights.healing * 2**19).astype(np.int64))

        worth, present = (each.reshape(tables.variants, -1) for each in (worth * tables.present, tables.present))
        average = worth.sum(axis=1, keepdims=True) / present.sum(axis=1, keepdims=True)
        printed = np.maximum(tables.health, 1).reshape(worth.shape).astype(np.float64)
        price = (worth + weights.baseline * average + 1) / printed**weights.toughness * present
        if tables.settings.scenario.leaders_must_stand:
            price = price * np.where(tables.leads, weights.leader, 1).reshape(price.shape)
        prizes = price * self.stakes[:, -1][capped_health(tables.health)].reshape(worth.shape)
        prices: Array = (price * PRIZE / prizes.max(axis=1, keepdims=True)).astype(np.float32).ravel()
        return prices


def mean_over_enemies(values: Array, me: CurrentStats, them: CurrentStats) -> Array:
    """Average whole numbers that are given for `every_pair`, over each figure's enemies."""
    enemy = them.stat(me.tables.present) & (me.stat(me.tables.side) != them.stat(me.tables.side))
    mean: Array = (values * enemy).sum(axis=1) // enemy.sum(axis=1)
    return mean


def scaled(values: Array, weight: float) -> Array:
    """Multiply whole numbers by a weight, to the nearest sixteenth of it, and never past twice the biggest prize."""
    product = values.astype(np.int32)
    product *= round(16 * weight)
    product >>= 4
    return at_most(product, 2 * PRIZE).astype(np.int16)


def _escape_chance(chances: Chances, holder: CurrentStats, grip: Array, captive: CurrentStats) -> list[Array]:
    return [chances.to_win(*escape_pools(holder, grip, captive))[..., None]]


def _priced(stake: Array, price: Array) -> Array:
    worth = at_most(stake * price, PRIZE)
    return worth.astype(np.int16) + only_if(worth > 0, FAINT)


def _attacks_a_turn(tables: FigureTables) -> Array:
    """Return, by (skill, figure_id), about how many times a turn a figure makes that attack, counting each target."""
    skills = tables.skills
    available = np.where(skills.uses > 0, np.minimum(skills.uses / USUAL_ATTACKS, 1), 1)
    per_turn = np.where(skills.recharge > 0, 1 / np.maximum(skills.recharge, 1), tables.actions)
    often: Array = available * per_turn * np.sqrt(skills.targets.astype(np.float64))
    return often


def _stakes(weights: Weights) -> Array:
    """Return what is at stake in a hit, in points of health, by (health, health lost)."""
    health, lost = np.indices((MOST_HEALTH + 1, MOST_HEALTH + 1), sparse=True)
    felled = (lost >= health) & (health > 0)
    wounded = (health > WOUNDED) & (health - lost <= WOUNDED)
    points = np.minimum(lost, health) + weights.finishing * felled + weights.wounding * wounded
    stakes: Array = points * (3 / np.maximum(health, 1)) ** weights.focus
    return stakes
