"""Each use of an action has a value on each enemy or teammate. The best is in reach now, or worth walking to."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial, reduce
from typing import NamedTuple

import numpy as np

from ....arrays import (
    Array,
    Mask,
    any_row,
    at_least,
    at_most,
    best,
    both,
    either,
    narrowest,
    ones,
    only_if,
    put_columns,
)
from ...action import HELP, PASS, ZERO
from ...engine.viewpoint import Others
from ...model.distance import BEYOND, can_touch, in_reach
from ...model.totals import WOUNDED
from ...rules.actions import healing
from ...rules.legality import Situation, must_land
from ...rules.movement import push_direction
from ...skills import DIRECT_ATTACKS, Effect
from ..tactic import inward
from .attack_value import PRIZE, USUAL_ATTACKS, AttackValue, scaled
from .move_cost import MoveCost
from .packed_scores import pack, pack_best
from .power_value import PowerValue
from .threats import MOST_GAIN, THREAT_UNIT, Threats, ThreatView

FARTHEST = 4  # turns of walking; anything further is valued as if it were this far
FOR_EVER = 15  # turns, which halve any value to nothing
ELUSIVE = 2  # extra turns that it takes to catch an enemy that shoots on the move


class Option(NamedTuple):
    """One skill, or Help, has these values on some figures, whether or not they are in reach."""

    what: int
    values: Array
    range: Array
    reaches_fliers: Mask
    walk_to: bool = True
    usable: bool = True  # False: it is only somewhere to be

    def discounted(self, near: Mask, overhead: Mask | None, flies: Mask, turns: Array) -> Array:
        """What is out of reach is worth half for each turn of walking."""
        attainable = ~near if overhead is None else ~near & can_touch(overhead, self.reaches_fliers | flies)
        return only_if(attainable, self.values) >> turns


class BestOptions(NamedTuple):
    """Both are packed scores. `later` is labelled with the range to walk to."""

    here: Array = np.zeros(1, np.uint32)
    later: Array = pack(np.zeros(1, np.int16), 0)

    def or_better(self, other: "BestOptions") -> "BestOptions":
        return BestOptions(*map(np.maximum, self, other))


class Options:
    def __init__(self, now: Situation, attack_value: AttackValue, power_value: PowerValue, view: ThreatView) -> None:
        self.now, self.attack_value, self.power_value, self.view = now, attack_value, power_value, view
        self.tables, self.weights = now.tables, attack_value.weights
        self.cost = MoveCost(now, view, self.weights, list(power_value.auras(now)))
        self.careful, self.objective = self.cost.careful, self.cost.objective

    def direct_attacks(self) -> Iterator[Option]:
        for skill in self.now.skills(*DIRECT_ATTACKS):
            yield self._option(skill, self.value_on(self.now.enemies, skill))

    def indirect_attacks(self) -> Iterator[Option]:
        now, enemies = self.now, self.now.enemies
        for skill in now.skills(Effect.AREA_DAMAGE):
            yield self._option(skill, self._area(skill, self.value_on))
        for skill in now.skills(Effect.AFFLICT):
            yield self._option(skill, self._affliction(enemies, skill))
        for skill in now.skills(Effect.AREA_AFFLICT):
            yield self._option(skill, self._area(skill, self._affliction))
        for skill in now.skills(Effect.HOLD):
            gain = only_if(now.holdable, self.view.hold_gain)
            yield self._option(skill, self.value_on(enemies, skill) * gain, walk_to=False)
        for skill in now.skills(Effect.PUSH):
            yield self._option(skill, self.value_on(enemies, skill) * self._push_gain(skill), walk_to=False)

    def for_teammates(self) -> Iterator[Option]:
        now, team = self.now, self.now.team
        if now.helpable.any():
            rescue = now.turn.cached((self.attack_value, HELP), lambda: team.stat(self.attack_value.rescue))
            yield Option(HELP, only_if(now.helpable, rescue), ZERO, np.zeros(1, np.bool_))
        for skill in now.skills(Effect.HEAL):
            price = now.turn.cached((self.attack_value, Effect.HEAL), lambda: team.stat(self.attack_value.price))
            gained = at_most(team.stat(self.tables.health).astype(np.int16) - team.health, healing(now.stats, skill))
            worth = np.minimum(gained * price * np.float32(self.weights.healing), PRIZE).astype(np.int16)
            yield self._option(skill, only_if(team.standing & self.careful, worth))
        for aura in self.cost.auras:
            if aura.others.friends:
                shelter = only_if(self.careful, scaled(aura.received, self.weights.gathering))
                yield Option(PASS, shelter, np.array([aura.within], np.int8), np.ones(1, np.bool_), usable=False)

    def value_on(self, targets: Others, skill: int) -> Array:
        return self.attack_value.of(self.now, skill, targets)

    def escape(self, freedom: Array) -> Array:
        """`freedom` is the value of what the figure could walk to if it were free."""
        now, value = self.now, np.zeros(len(self.now.state), np.int16)
        if len(battles := np.flatnonzero(now.may_escape & now.acting)):
            chance = self.attack_value.escape_chance(now.in_whole(battles))
            threats = np.add.reduce(self.cost.here * self.cost.damage_factor, axis=0, dtype=np.int32)
            spared = only_if(self.careful, threats).take(battles) * (THREAT_UNIT * self.weights.escaping)
            value[battles] = at_most(np.ceil(chance * (spared + freedom.take(battles))), 4 * PRIZE)
        return value

    def best(self, others: Others, options: Iterable[Option]) -> BestOptions:
        now, (here, later) = self.now, BestOptions()
        for option in options:
            near = in_reach(others.shot, option.range, others.overhead, option.reaches_fliers)
            if option.usable:
                values = self.with_all_targets(option, near)
                if now.state.anyone_flew and now.flying.any() and (option.range == 0).any():
                    values -= only_if(
                        must_land(self.tables.settings, option.range, others.flying), self.cost.of_landing
                    )
                here = np.maximum(here, pack_best(values, option.what, others.first_place))
            if option.walk_to:
                alike = option.range.tobytes() if option.range.size == 1 else option.what
                turns = others.cached(("turns", alike), partial(self._turns_to_reach, others, option.range))
                values = option.discounted(near, others.overhead, now.may_fly, turns)
                later = np.maximum(later, pack_best(values, option.range, others.first_place))
        return BestOptions(here, later)

    def with_all_targets(self, option: Option, near: Mask) -> Array:
        """Return an option's value on each figure in reach. With several targets, each brings the next best too."""
        values = only_if(near, option.values)
        if option.what not in self.tables.multiple:
            return values
        struck = only_if(top_few(values, self.now.stat(self.tables.skills.targets[option.what])), values)
        rest = np.add.reduce(struck, axis=0, dtype=np.int32) - np.maximum.reduce(values, axis=0)
        values += only_if(values > 0, at_most(rest, PRIZE).astype(np.int16))
        return values

    def _turns_to_reach(self, others: Others, reach: Array) -> Array:
        now, skills, short = self.now, self.tables.skills, others.short_of(reach)
        turns = turns_to_walk(now.cached(paces, lambda: paces(now.stat(self.tables.movement))), short)
        if self.tables.ground.obstructed:
            turns = either(short == BEYOND, FOR_EVER, turns)
        if self.tables.mobile and not others.friends:
            # An enemy that shoots on the move is gone again before an attack can land, so only a charge catches it.
            elusive = others.cached("elusive", lambda: others.stat((skills.after_move & (skills.range > 0)).max(0)))
            turns = turns + only_if(both(elusive & ~others.held, reach == 0), ELUSIVE)
        return turns.astype(np.int16)

    def _option(self, skill: int, values: Array, walk_to: bool = True) -> Option:
        if skill in self.tables.limited:
            values = only_if(self.now.ready(skill) & self._worth_a_use(skill, values), values)
        if self.objective and self.tables.effect_of[skill] is not Effect.HEAL:
            values = at_most(values, PRIZE) + only_if(self.objective.intruders, at_most(values, PRIZE))
        return Option(skill, values, self.now.range(skill), self.now.reaches_fliers(skill), walk_to)

    def _worth_a_use(self, skill: int, values: Array) -> Mask:
        """An attack with few uses is kept for about the best target, unless the figure may not live to use it."""
        now, tables = self.now, self.tables
        uses = now.stat(tables.skills.uses[skill])
        used = now.state.used[tables.limited.index(skill), now.row]
        scarce = (uses > 0) & (uses - used < USUAL_ATTACKS) & self.careful & (now.state.health[now.row] > WOUNDED)
        return values >= only_if(scarce, scaled(np.maximum.reduce(values, axis=0), self.weights.saving))

    def _affliction(self, targets: Others, skill: int) -> Array:
        worth = self.value_on(targets, skill) * self.power_value.of_affliction(self.now, skill, targets)
        return only_if(self.careful, worth)

    def _area(self, skill: int, value_on: Callable[[Others, int], Array]) -> Array:
        """With each enemy as the centre, add up everyone caught, less any friends.

        This looks at every pair of figures, so it is worked out only where the figure can use the skill.
        """
        now, enemies = self.now, self.now.enemies
        me = now.select(both(now.acting, now.range(skill) >= 0))
        worth = np.zeros(enemies.gap.shape, np.int16)
        radius = me.stat(self.tables.skills.radius, skill)
        x, y = me.in_battles(enemies.dx), me.in_battles(enemies.dy)
        # This counts in eighths of the usual unit, so that a usual team adds up in two bytes.
        total = np.zeros(x.shape, narrowest(PRIZE // 4 * max(len(enemies.numbers), len(now.team.numbers))))
        for others in (enemies, now.team) if self.tables.settings.friendly_fire else (enemies,):
            values = (-1 if others.friends else 1) * (value_on(others, skill) + 7 >> 3)
            if others.overhead is not None:
                values = only_if(can_touch(others.overhead, now.reaches_fliers(skill)), values)
            for its_x, its_y, value in zip(*map(me.in_battles, (others.dx, others.dy, values)), strict=True):
                total += only_if(self.tables.ground.distance(x - its_x, y - its_y) <= radius, value)
        put_columns(worth, me.battles, 8 * at_most(at_least(total, 0), PRIZE // 4))
        return only_if(enemies.standing, worth)

    def _push_gain(self, skill: int) -> Array:
        """Count, in `THREAT_UNIT`, what an enemy could do now and not from where it would land, and any friend freed.

        This looks at every pair of figures, so it is worked out only where an enemy could be pushed.
        """
        now = self.now
        tables = self.tables
        gain = np.zeros(self.now.enemies.gap.shape, np.int16)
        near = now.enemies.standing if skill in tables.mobile else now.attackable(skill)
        if not len(battles := np.flatnonzero(any_row(near) & now.acting & self.careful)):
            return gain
        pusher, now = now.in_whole(battles), now.narrowed_to(battles)
        enemies, busy = now.enemies, self.cost.busy.take(battles, axis=1)

        x, y = now.state.x[enemies.rows], now.state.y[enemies.rows]
        way_x, way_y = push_direction(tables.ground, enemies.dx, enemies.dy, inward(now))
        dx, dy = tables.ground.slide(x, y, way_x, way_y, now.stat(tables.skills.distance[skill]))
        areas = tables.ground.distance(dx, dy)
        after = Threats(now.turn, self.view.threats.best_attacks).worst_from(x + dx, y + dy)

        denied = (np.maximum(busy, after) - after) * self.cost.damage_factor.take(battles, axis=1)
        turns_back = 1 + ones(areas > enemies.stat(tables.movement))
        frees = only_if(pusher.in_battles(pusher.state.holding[enemies.rows]) > 0, busy)
        moves = (areas > 0) & both(~enemies.held, ~enemies.stat(tables.anchored))
        worth = at_most(scaled(denied * turns_back + frees, self.weights.pushing), MOST_GAIN)
        put_columns(gain, battles, only_if(moves, worth))
        return gain


def top_few(values: Array, wanted: Array) -> Mask:
    """Mark, in each battle, the rows with that many of the highest values above 0."""
    chosen = np.zeros(values.shape, np.bool_)
    for taken in range(int(wanted.max())):
        top, row = best(only_if(~chosen, values))
        chosen |= row & both(top > 0, wanted > taken)
    return chosen


def paces(movement: Array) -> list[Array]:
    """Return how far one move goes, then two, and so on."""
    return [at_most(turns * movement.astype(np.int16), BEYOND).astype(np.int8) for turns in range(1, FARTHEST)]


def turns_to_walk(walked: list[Array], short: Array) -> Array:
    """It takes at least one turn, since taking off is a move too."""
    return reduce(np.add, (ones(short > areas) for areas in walked)) + 1
