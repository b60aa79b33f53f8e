"""The tactician's one currency: health removed, times the damage that the target itself would deal.

Values are whole numbers, scaled for each matchup so that the biggest prize in it is `PRIZE`.
"""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property, partial

import numpy as np

from ....arrays import Array, at_most, only_if
from ...action import SNEAKS
from ...engine.fielded_figure import FIRST_RANK
from ...engine.memo import Memo, fingerprint
from ...engine.others import Others
from ...engine.pool_cache import HoldCache
from ...engine.selection import Selection
from ...engine.situation import Situation
from ...engine.stats import CurrentStats, every_pair, usual_stats
from ...engine.tables import FigureTables
from ...model.totals import WOUNDED
from ...rules.pools import AttackerPools, AttackPools, attack_pools, charge_pools, escape_pools, sneak_pools
from ...skills import AREAS, Effect
from .chances import Chances
from .table_index import MOST_HEALTH, ConditionIndex, capped_health, fastest
from .weights import Weights

PRIZE = 8000
SURE = 32  # a certain hold, push or affliction; those are appraised by their chance alone
FAINT = 16  # the least that a possible attack is worth, so that it is still worth walking to
LONGEST_RUN = 12  # a charge from further away is appraised as if it came from here
MOST_CONDITIONS = 2_000_000  # past it, working a value out when it is needed is cheaper than tabling it
USUAL_ATTACKS = 3  # so many uses of an attack are counted as good as no limit
BY_CHANCE = (Effect.HOLD, Effect.PUSH, Effect.AFFLICT, Effect.AREA_AFFLICT)
HARMFUL = (Effect.KNOCK_OUT, Effect.DAMAGE, Effect.AREA_DAMAGE)


class AttackValue:
    def __init__(self, tables: FigureTables, weights: Weights) -> None:
        self.tables, self.weights = tables, weights
        self.stakes = _stakes(weights)
        self.chances = Chances(tables, self.stakes)
        self.price = self._prices()  # of a point of each figure's health

        self.rescue = (self.price * (weights.rescue * self.stakes[WOUNDED, -1])).astype(np.int16)

        self.conditions = ConditionIndex(tables)
        # A team's Special lapses for its enemies when it is out. That is too rare to be worth giving up the tables for.
        self._heeds_lapses = tables.settings.leadership_lasts == "while_standing"
        steady = not tables.modifiers.keys and not (self._heeds_lapses and tables.lapsing)
        self.tabled = steady and self.conditions.size <= MOST_CONDITIONS
        self._tables: dict[int, Array] = {}
        self._escapes = HoldCache(tables, partial(_escape_chance, self.chances))

    def of(self, now: Situation, skill: int, targets: Others) -> Array:
        """What a skill is worth against each of the targets, if it were in reach."""
        if self.tabled and not targets.friends:
            table = self.table(skill)
            if (runs := table.shape[-1]) > 1:
                index = self.conditions.split(now, at_most(targets.gap, runs - 1), runs)
            else:
                index = now.cached(self, lambda: self.conditions.now(now).astype(np.intp))
            values: Array = table.take(index, mode="wrap")
            return values
        charging, tries = self._is(skill, Effect.CHARGE), None if targets.friends else now.tries_left
        stakes = targets.cached((self, charging), lambda: self._recall(now, targets, tries, charging))
        return self._as_value(skill, stakes[skill], targets.stat(self.price))

    def escape_chance(self, captive: Selection, holder: Selection) -> Array:
        chance: Array = self._escapes.look_up(captive, holder)[0][:, 0]
        return chance

    def value(
        self,
        me: CurrentStats,
        skill: int,
        target: CurrentStats,
        health: Array,
        tries: Array | None,
        areas: Array | None = None,
    ) -> Array:
        unseen = None if tries is None else self._unseen(me, target, tries)
        return self._as_value(skill, self._expected(me, skill, target, health, unseen, areas), target.stat(self.price))

    def value_together(self, attacker_pools: AttackerPools, target: CurrentStats, health: Array) -> Array:
        pools = attacker_pools.at(target)
        chance = self.chances.to_win(pools.hit, pools.dodge) * ~target.is_immune_in(attacker_pools.attack_id)
        return _priced(chance * self.chances.stake(pools.damage, pools.resist, health), target.stat(self.price))

    def sneak_chances(self, me: CurrentStats, target: CurrentStats) -> dict[int, Array]:
        """By the bit of each kind of sneak."""
        rolls = {bit: sneak_pools(me, kind, target) for kind, bit in SNEAKS.items()}
        return {bit: self.chances.to_win(stealth, alertness.pool) for bit, (stealth, alertness) in rolls.items()}

    def _unseen(self, me: CurrentStats, target: CurrentStats, tries: Array) -> Array:
        """The chance of the best sneak that is left."""
        best: Array = np.maximum.reduce(
            [odds * (tries & bit > 0) for bit, odds in self.sneak_chances(me, target).items()]
        )
        return best

    def _expected(
        self,
        me: CurrentStats,
        skill: int,
        target: CurrentStats,
        health: Array,
        unseen: Array | None,
        areas: Array | None,
    ) -> Array:
        """The stake that an attack can expect to take or, if it takes no health, its chance to work."""
        pools = attack_pools(me, skill, target) if areas is None else charge_pools(me, target, areas)
        chance = self.chances.to_win(pools.hit, pools.dodge)
        if unseen is not None and not self._is(skill, *AREAS):
            free_try = self.tables.settings.failed_sneak == "attack_normally"
            chance = unseen + (1 - unseen) * chance if free_try else np.maximum(unseen, chance)
        attack_id = self.tables.at(skill, me.figure_id)
        chance = chance * ((self.tables.skills.range.take(attack_id) >= 0) & ~target.is_immune_in(attack_id))
        expected: Array = chance * (
            health > 0 if self._is(skill, *BY_CHANCE) else self._stake(skill, pools, target, health)
        )
        return expected

    def _as_value(self, skill: int, expected: Array, price: Array) -> Array:
        return np.rint(SURE * expected).astype(np.int16) if self._is(skill, *BY_CHANCE) else _priced(expected, price)

    def _is(self, skill: int, *effects: Effect) -> bool:
        return any(skill in self.tables.spans[effect] for effect in effects)

    def _recall(self, now: Situation, targets: Others, tries: Array | None, charging: bool) -> dict[int, Array]:
        """What `_expected` gives for a charge, or for every other attack, where powers make too many cases to table."""
        skills = list(now.skills(Effect.CHARGE) if charging else now.skills(*HARMFUL, *BY_CHANCE))
        # What cannot matter counts as a fallen target, and all of those share one fingerprint.
        health = only_if(now.chargeable & now.acting if charging else now.acting, capped_health(targets.health))
        tries = np.zeros(1, np.int8) if tries is None else tries
        areas = at_most(targets.gap, LONGEST_RUN) if charging else np.zeros(1, np.int8)

        figures = now.stats, targets.stats
        attacker, target = (
            each if self._heeds_lapses else replace(each, lapsed=each.lapsed[:1] * 0) for each in figures
        )

        def work_out(index: tuple[Array, ...]) -> Iterator[Array]:
            me, them = attacker.only(health.shape, index), target.only(health.shape, index)
            left, tried, run = (np.broadcast_to(each, health.shape)[index] for each in (health, tries, areas))
            unseen = self._unseen(me, them, tried) if tried.any() else None
            for skill in skills:
                known = (me.stat(self.tables.skills.range, skill) >= 0).any()
                yield (
                    self._expected(me, skill, them, left, unseen, run if charging else None)
                    if known
                    else np.zeros(len(left))
                )

        prints = targets.cached(
            (self, "fingerprints"),
            lambda: (
                attacker.fingerprint("attacker")
                + target.fingerprint("target", 4 * capped_health(targets.health) + tries)
            ),
        )
        if charging:
            prints = prints + fingerprint("charge", [("areas", areas + 1)])
        return dict(zip(skills, self._memo.recall(only_if(health > 0, prints), skills, work_out), strict=True))

    def _stake(self, skill: int, pools: AttackPools, target: CurrentStats, health: Array) -> Array:
        if skill not in self.tables.spans[Effect.KNOCK_OUT]:
            return self.chances.stake(pools.damage, pools.resist, health)
        beyond = (health == MOST_HEALTH) * (target.stat(self.tables.health) - health)
        everything: Array = self.stakes[:, -1].astype(np.float32).take(health) + beyond.astype(np.float32)
        return everything

    def table(self, skill: int) -> Array:
        """By footing, and then by the areas crossed in a charge."""
        if skill not in self._tables:
            self._tables[skill] = self._tabulate(skill)
        return self._tables[skill]

    def _tabulate(self, skill: int) -> Array:
        tables, conditions, charging = self.tables, self.conditions, self._is(skill, Effect.CHARGE)
        runs = np.arange(min(fastest(tables), LONGEST_RUN) + 1 if charging else 1, dtype=np.int8)
        table = np.zeros((*conditions.shape, len(runs)), np.int16)
        for sneaks in (False, True):
            if len(
                some := np.flatnonzero(
                    ((tables.skills.range[skill] >= 0) & (tables.sneaks == sneaks))[conditions.figure_id]
                )
            ):
                me, them, health, tries = conditions.grid(some)
                table[some] = self.value(me, skill, them, health, tries if sneaks else None, runs if charging else None)
        return table

    @cached_property
    def _memo(self) -> Memo:
        return Memo(self.tables.skill_count, np.float32)

    def _prices(self) -> Array:
        tables, weights = self.tables, self.weights
        me, them = (usual_stats(tables, figure_id) for figure_id in every_pair(tables, conditions=0))
        health = capped_health(them.stat(tables.health))
        damage = np.zeros(them.figure_id.shape, np.float32)
        often = how_often(tables)
        for skill in (skill for effect in HARMFUL for skill in tables.spans[effect]):
            dealt = self._expected(me, skill, them, health, None, None) * me.stat(often, skill)
            damage = np.maximum(damage, dealt * np.where(me.stat(tables.skills.range, skill) > 1, weights.ranged, 1))
        # Whole numbers add up the same whatever else is in the arena.
        enemy = them.stat(tables.present) & (me.stat(tables.side) != them.stat(tables.side))
        worth = ((damage * 2**20).astype(np.int64) * enemy).sum(axis=1) // enemy.sum(axis=1)
        for skill in tables.spans[Effect.HEAL]:
            healed = tables.pools.pips[FIRST_RANK + skill].clip(0, 2).astype(np.int64)
            worth = np.maximum(worth, (healed * weights.healing * 2**19).astype(np.int64))

        worth, present = (each.reshape(tables.variants, -1) for each in (worth * tables.present, tables.present))
        average = worth.sum(axis=1, keepdims=True) / present.sum(axis=1, keepdims=True)
        printed = np.maximum(tables.health, 1).reshape(worth.shape).astype(np.float64)
        price = (worth + weights.baseline * average + 1) / printed**weights.toughness * present
        if tables.settings.scenario.leaders_must_stand:
            price = price * np.where(tables.leads, weights.leader, 1).reshape(price.shape)
        biggest = (price * self.stakes[:, -1][capped_health(tables.health)].reshape(worth.shape)).max(
            axis=1, keepdims=True
        )
        prices: Array = (price * PRIZE / biggest).astype(np.float32).ravel()
        return prices


def _escape_chance(chances: Chances, captive: CurrentStats, holder: CurrentStats, grip: Array) -> list[Array]:
    return [chances.to_win(*escape_pools(captive, holder, grip))[..., None]]


def _priced(stake: Array, price: Array) -> Array:
    worth = at_most(stake * price, PRIZE)
    value: Array = worth.astype(np.int16) + only_if(worth > 0, FAINT)
    return value


def how_often(tables: FigureTables) -> Array:
    """By (skill, who): about how many times a turn a figure lands that attack, counting each target."""
    skills = tables.skills
    available = np.where(skills.uses > 0, np.minimum(skills.uses / USUAL_ATTACKS, 1), 1)
    per_turn = np.where(skills.recharge > 0, 1 / np.maximum(skills.recharge, 1), tables.actions)
    often: Array = available * per_turn * np.sqrt(skills.targets.astype(np.float64))
    return often


def scaled(values: Array, weight: float) -> Array:
    """Whole numbers times a weight, to the nearest sixteenth of it, and never past twice the biggest prize."""
    product = values.astype(np.int32)
    product *= round(16 * weight)
    product >>= 4
    return at_most(product, 2 * PRIZE).astype(np.int16)


def _stakes(weights: Weights) -> Array:
    """In points of health, by (health, health lost)."""
    health, lost = np.indices((MOST_HEALTH + 1, MOST_HEALTH + 1), sparse=True)
    felled, wounded = (lost >= health) & (health > 0), (health > WOUNDED) & (health - lost <= WOUNDED)
    points = np.minimum(lost, health) + weights.finishing * felled + weights.wounding * wounded
    stakes: Array = points * (3 / np.maximum(health, 1)) ** weights.focus
    return stakes
