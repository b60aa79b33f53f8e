"""What each use of an action is worth to one figure, against each enemy or for each teammate."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

import numpy as np

from ....arrays import Array, Mask, at_least, at_most, both, either, narrowest, ones, only_if, put_columns, where_true
from ...action import HELP, PASS
from ...engine.fielded_figure import DIRECT_ATTACKS, FIRST_RANK
from ...engine.others import Others
from ...engine.situation import Situation
from ...model.distance import heading, in_reach
from ...model.totals import WOUNDED
from ...skills import Effect
from .attack_value import PRIZE, USUAL_ATTACKS, AttackValue, scaled
from .move_cost import MoveCost, Objective, is_careful
from .power_value import PowerValue
from .threats import MOST_GAIN, THREAT_UNIT, Threats, ThreatView


class Option(NamedTuple):
    """One skill, or Help, and its value on each of some figures, whether or not they are in reach."""

    what: int
    values: Array
    range: Array
    reaches_fliers: Mask
    walk_to: bool = True
    usable: bool = True  # False: it is only somewhere to be

    def in_reach(self, others: Others) -> Mask:
        return in_reach(others.shot, self.range, others.overhead, self.reaches_fliers)


class Options:
    def __init__(self, now: Situation, attack_value: AttackValue, view: ThreatView, power_value: PowerValue) -> None:
        self.power_value = power_value
        self.now, self.attack_value, self.view = now, attack_value, view
        self.tables, self.weights = now.tables, attack_value.weights
        self.careful = is_careful(now, self.weights)
        hold = self.tables.settings.scenario.hold
        self.objective = Objective(now, hold, self.weights) if hold else None
        self._auras = list(power_value.auras(now))
        self.move_cost = MoveCost(now, view, self.weights, self.careful, self.objective, self._auras)

    def direct_attacks(self) -> Iterator[Option]:
        for skill in self.now.skills(*DIRECT_ATTACKS):
            yield self._option(skill, self.attack_value.of(self.now, skill, self.now.enemies))

    def indirect_attacks(self) -> Iterator[Option]:
        now = self.now
        for skill in now.skills(Effect.AREA_DAMAGE):
            yield self._option(skill, self._area(skill, partial(self.attack_value.of, now, skill)))
        for skill in now.skills(Effect.AFFLICT):
            yield self._option(skill, self._affliction(skill, now.enemies))
        for skill in now.skills(Effect.AREA_AFFLICT):
            yield self._option(skill, self._area(skill, partial(self._affliction, skill)))
        for skill in now.skills(Effect.HOLD):
            gain = only_if(now.may_grapple > now.enemies.held, self.view.hold_gain)
            yield self._option(skill, self.attack_value.of(now, skill, now.enemies) * gain, walk_to=False)
        for skill in now.skills(Effect.PUSH):
            yield self._option(
                skill, self.attack_value.of(now, skill, now.enemies) * self._push_gain(skill), walk_to=False
            )

    def for_teammates(self) -> Iterator[Option]:
        now, team = self.now, self.now.team
        if now.helpable.any():
            rescue = now.turn.cached((self.attack_value, HELP), lambda: team.stat(self.attack_value.rescue))
            yield Option(HELP, only_if(now.helpable, rescue), np.zeros(1, np.int8), np.zeros(1, np.bool_))
        for skill in now.skills(Effect.HEAL):
            price = now.turn.cached((self.attack_value, Effect.HEAL), lambda: team.stat(self.attack_value.price))
            amount = at_least(now.stats.rated(FIRST_RANK + skill).pips, 0)
            gained = at_most(team.stat(self.tables.health).astype(np.int16) - team.health, amount)
            worth = np.minimum(gained * price * np.float32(self.weights.healing), PRIZE).astype(np.int16)
            yield self._option(skill, only_if(team.standing & self.careful, worth))
        for aura in self._auras:
            if aura.others.friends:
                shelter = only_if(self.careful, scaled(aura.received, self.weights.gathering))
                yield Option(PASS, shelter, np.array([aura.within], np.int8), np.ones(1, np.bool_), usable=False)

    def charges(self) -> Array:
        return only_if(
            self.now.chargeable,
            self.attack_value.of(self.now, self.tables.spans[Effect.CHARGE].start, self.now.enemies),
        )

    def escape(self, freedom: Array) -> Array:
        """`freedom` is what the figure could walk to if it were free."""
        now, value = self.now, np.zeros(len(self.now.state), np.int16)
        if len(battles := where_true(now.held & now.acting)):
            captive = now.in_whole(battles)
            chance = self.attack_value.escape_chance(captive, captive.beside(captive.holder - 1))
            threats = np.add.reduce(self.move_cost.here * self.move_cost.damage_factor, axis=0, dtype=np.int32)
            spared = only_if(self.careful, threats).take(battles) * (THREAT_UNIT * self.weights.escaping)
            value[battles] = at_most(np.ceil(chance * (spared + freedom.take(battles))), 4 * PRIZE)
        return value

    def _option(self, skill: int, values: Array, walk_to: bool = True) -> Option:
        if skill in self.tables.limited:
            values = only_if(self.now.ready(skill) & self._worth_a_use(skill, values), values)
        if self.objective and skill not in self.tables.spans[Effect.HEAL]:
            values = at_most(values, PRIZE) + only_if(self.objective.intruders, at_most(values, PRIZE))
        reaches_fliers = self.now.stat(self.tables.skills.reaches_fliers[skill])
        return Option(skill, values, self.now.range(skill), reaches_fliers, walk_to)

    def _worth_a_use(self, skill: int, values: Array) -> Mask:
        """An attack with few uses is kept for about the best target, unless the figure may not live to use it."""
        now = self.now
        uses, used = now.stat(self.tables.skills.uses[skill]), now.state.used[self.tables.limited.index(skill), now.row]
        scarce = (uses > 0) & (uses - used < USUAL_ATTACKS) & self.careful & (now.state.health[now.row] > WOUNDED)
        worthy: Mask = values >= only_if(scarce, scaled(np.maximum.reduce(values, axis=0), self.weights.saving))
        return worthy

    def _affliction(self, skill: int, targets: Others) -> Array:
        worth = self.attack_value.of(self.now, skill, targets) * self.power_value.of_affliction(
            self.now, skill, targets
        )
        return only_if(self.careful, worth)

    def _area(self, skill: int, worth_on: Callable[[Others], Array]) -> Array:
        """Each enemy as the centre: everyone caught, less any friends.

        This looks at every pair of figures, so it is worked out only where the figure can use the skill.
        """
        now, enemies, skills = self.now, self.now.enemies, self.tables.skills
        me, worth = now.figures(both(now.acting, now.range(skill) >= 0)), np.zeros(enemies.gap.shape, np.int16)
        radius, reaches_fliers = me.stat(skills.radius, skill), now.stat(skills.reaches_fliers[skill])
        x, y = (offset.take(me.battles, axis=1) for offset in (enemies.dx, enemies.dy))
        # In eighths of the usual coin, so that a usual team adds up in two bytes.
        total = np.zeros(x.shape, narrowest(PRIZE // 4 * max(len(enemies.numbers), len(now.team.numbers))))
        for others, sign in [(enemies, 1), (now.team, -1)][: 1 + self.tables.settings.friendly_fire]:
            values = sign * (worth_on(others) + 7 >> 3)
            if others.overhead is not None:
                values = only_if(ones(others.overhead) <= ones(reaches_fliers), values)
            caught = (each.take(me.battles, axis=1) for each in (others.dx, others.dy, values))
            for its_x, its_y, value in zip(*caught, strict=True):
                total += only_if(self.tables.ground.distance(x - its_x, y - its_y) <= radius, value)
        put_columns(worth, me.battles, 8 * at_most(at_least(total, 0), PRIZE // 4))
        return only_if(enemies.standing, worth)

    def _push_gain(self, skill: int) -> Array:
        """In `THREAT_UNIT`: what the enemy could do now and not from where it would land, and any teammate set free.

        This looks at every pair of figures, so it is worked out only where an enemy could be pushed.
        """
        now, tables, gain = self.now, self.tables, np.zeros(self.now.enemies.gap.shape, np.int16)
        near = now.enemies.standing if skill in tables.mobile else now.enemies.standing & now.enemies.in_reach_of(skill)
        if not len(battles := np.flatnonzero(np.logical_or.reduce(near, axis=0) & now.acting & self.careful)):
            return gain
        pusher, now = now.in_whole(battles), now.among(battles)
        enemies, state = now.enemies, now.state
        busy, damage_factor = (
            self.move_cost.busy.take(battles, axis=1),
            self.move_cost.damage_factor.take(battles, axis=1),
        )

        away = zip(inward(now), heading(enemies.dx, enemies.dy), strict=True)
        x, y = state.x[enemies.rows], state.y[enemies.rows]
        way_x, way_y = (either(enemies.gap == 0, *ways) for ways in away)
        dx, dy = tables.ground.slide(x, y, way_x, way_y, now.stat(tables.skills.distance[skill]))
        areas = tables.ground.distance(dx, dy)
        after = Threats(now.turn, self.view.threats.best_attacks).worst_from(x + dx, y + dy)

        denied = (np.maximum(busy, after) - after) * damage_factor
        turns_back = 1 + ones(areas > enemies.stat(tables.movement))
        frees = only_if(pusher.state.holding[enemies.rows].take(pusher.battles, axis=1) > 0, busy)
        moves = (areas > 0) & both(~enemies.held, ~enemies.stat(tables.anchored))
        worth = at_most(scaled(denied * turns_back + frees, self.weights.pushing), MOST_GAIN)
        put_columns(gain, battles, only_if(moves, worth))
        return gain


def inward(now: Situation) -> tuple[Array, Array]:
    """The diagonal with the most room, for a push within one area."""
    board, grain = now.tables.settings.board, now.tables.ground.grain
    return either(now.x < board.width // 2 * grain, 1, -1), either(now.y < board.depth // 2 * grain, 1, -1)
