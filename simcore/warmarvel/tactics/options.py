"""What each use of an action is worth to one figure, against each enemy or for each teammate."""

from collections.abc import Callable, Iterator
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np

from ...arrays import Array, Mask, at_least, at_most, both, either, narrowest, ones, only_if
from ..action import HELP, PASS
from ..cards import FIRST_RANK
from ..combat import WOUNDED
from ..contests import escape_pools
from ..ground import heading, in_reach
from ..order import DIRECT_ATTACKS
from ..situation import Others, Situation
from ..skills import Effect
from .appraisal import PRIZE, SURE, USUAL_ATTACKS, Appraisal
from .leverage import Field, Leverage
from .objectives import Objective, is_careful
from .outlook import COIN, Outlook, vigour

_HERE = np.zeros(1, np.int8)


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


def scaled(values: Array, weight: float) -> Array:
    """Whole numbers times a weight, to the nearest sixteenth of it, and never past twice the biggest prize."""
    product = np.multiply(values, round(16 * weight), dtype=np.int32)
    product >>= 4
    return at_most(product, 2 * PRIZE).astype(np.int16)


def _sixteenths(weight: float) -> np.int16:
    return np.int16(round(16 * weight))


class Options:
    def __init__(self, now: Situation, appraisal: Appraisal, outlook: Outlook, leverage: Leverage) -> None:
        self.leverage = leverage
        self.now, self.appraisal, self.outlook = now, appraisal, outlook
        self.cast, self.temper = now.cast, appraisal.temper
        self.careful = is_careful(now, self.temper)
        hold = self.cast.settings.scenario.hold
        self.objective = hold and Objective(now, hold, self.temper)

    def against_enemies(self) -> Iterator[Option]:
        now = self.now
        for skill in now.skills(*DIRECT_ATTACKS):
            yield self._option(skill, self.appraisal.of(now, skill, now.enemies))
        for skill in now.skills(Effect.AREA_DAMAGE):
            yield self._option(skill, self._area(skill, partial(self.appraisal.of, now, skill)))
        for skill in now.skills(Effect.AFFLICT):
            yield self._option(skill, self._affliction(skill, now.enemies))
        for skill in now.skills(Effect.AREA_AFFLICT):
            yield self._option(skill, self._area(skill, partial(self._affliction, skill)))
        for skill in now.skills(Effect.HOLD):
            yield self._option(skill, self.appraisal.of(now, skill, now.enemies) * self._hold_gain, walk_to=False)
        for skill in now.skills(Effect.PUSH):
            yield self._option(
                skill, self.appraisal.of(now, skill, now.enemies) * self._push_gain(skill), walk_to=False
            )

    def for_teammates(self) -> Iterator[Option]:
        now, team = self.now, self.now.team
        price = team.stat(self.appraisal.price)
        rescue = (price * (self.temper.rescue * self.appraisal.stakes[WOUNDED, -1])).astype(np.int16)
        yield Option(HELP, only_if(now.helpable, rescue), np.zeros(1, np.int8), np.zeros(1, np.bool_))
        for skill in now.skills(Effect.HEAL):
            amount = at_least(now.fighter.rated(FIRST_RANK + skill).pips, 0)
            gained = at_most(team.stat(self.cast.health).astype(np.int16) - team.health, amount)
            worth = np.minimum(gained * price * np.float32(self.temper.healing), PRIZE).astype(np.int16)
            yield self._option(skill, only_if(team.standing & self.careful, worth))
        for field in self._fields:
            if field.others.friends:
                shelter = only_if(self.careful, scaled(field.received, self.temper.gathering))
                yield Option(PASS, shelter, np.array([field.within], np.int8), np.ones(1, np.bool_), usable=False)

    def charges(self) -> Array:
        return only_if(
            self.now.chargeable, self.appraisal.of(self.now, self.cast.spans[Effect.CHARGE].start, self.now.enemies)
        )

    def escape(self, freedom: Array) -> Array:
        """`freedom` is what the figure could walk to if it were free."""
        now, value = self.now, np.zeros(len(self.now.state), np.int32)
        if captive := now.figures(now.held & now.acting):
            holder = captive.beside(captive.holder - 1)
            chance = self.appraisal.chances.to_win(*escape_pools(captive.fighter, holder.fighter, captive.grip))
            threats = self._threat_here.take(captive.battles, axis=1) * self._vigour.take(captive.battles, axis=1)
            spared = threats.sum(axis=0) * (COIN * self.temper.escaping) * captive.of_battle(self.careful)
            value[captive.battles] = np.ceil(chance * (spared + freedom[captive.battles]))
        return value

    def cost_of_moving(self, dx: Array, dy: Array, aloft: Mask) -> Array:
        """How much more it would cost to end the action at that offset than here."""
        extra = self._danger_of_moving(dx, dy, aloft)
        if self.objective:
            extra = extra - self.objective.gain_at(dx, dy, aloft)
        if self._fields:
            shelter_lost = self._shelter_here - self._shelter_at(dx, dy)
            extra = extra + only_if(self.careful, shelter_lost * round(16 * self.temper.sheltering) >> 4)
        return extra

    def _danger_of_moving(self, dx: Array, dy: Array, aloft: Mask) -> Array:
        enemies = self.now.enemies
        there = self._cost(self.outlook.threat(self.now.row, enemies.dx - dx, enemies.dy - dy, aloft))
        extra: Array = there - self._cost_here
        return extra

    @cached_property
    def _cost_here(self) -> Array:
        return self._cost(self._threat_here)

    @cached_property
    def cost_of_grounding(self) -> Array:
        """How much more this area costs on the ground than in the air."""
        return abs(self._danger_of_moving(_HERE, _HERE, ~self.now.flying))

    @cached_property
    def cost_of_landing(self) -> Array:
        return only_if(self.now.flying, scaled(self.cost_of_grounding, self.temper.landing))

    @cached_property
    def fight_is_on(self) -> Mask:
        """Some enemy could already attack this figure or a friend."""
        threatened: Mask = np.maximum.reduce(self._busy * self._vigour, axis=0) > 0
        return threatened

    @cached_property
    def _fields(self) -> list[Field]:
        return list(self.leverage.fields(self.now))

    @cached_property
    def _shelter_here(self) -> Array:
        return self._shelter_at(_HERE, _HERE)

    def _shelter_at(self, dx: Array, dy: Array) -> Array:
        return sum((field.worth_at(dx, dy) for field in self._fields), np.zeros(1, np.int32))

    def _cost(self, threat: Array) -> Array:
        invited = np.maximum(threat, self._bait)
        invited -= self._bait
        invited *= self._vigour
        cost: Array = np.add.reduce(invited, axis=0, dtype=narrowest(255 * len(invited))) * self._caution
        return cost

    @cached_property
    def _caution(self) -> Array:
        return only_if(self.careful, np.array([round(COIN * self.temper.caution)], np.int32))

    @cached_property
    def _bait(self) -> Array:
        return self.outlook.bait(self.now.row)

    @cached_property
    def _vigour(self) -> Array:
        return vigour(self.now.enemies.health)

    @cached_property
    def _threat_here(self) -> Array:
        return self.outlook.threat_at(self.now.row, self.now.enemies.shot, self.now.flying)

    @cached_property
    def _busy(self) -> Array:
        """The most that each enemy could do to anyone now."""
        most: Array = np.maximum(self._bait, self._threat_here)
        return most

    def _option(self, skill: int, values: Array, walk_to: bool = True) -> Option:
        if skill in self.cast.limited:
            values = only_if(self.now.ready(skill) & self._worth_a_use(skill, values), values)
        if self.objective and skill not in self.cast.spans[Effect.HEAL]:
            values = at_most(values, PRIZE) + only_if(self.objective.intruders, at_most(values, PRIZE))
        reaches_fliers = self.now.stat(self.cast.skills.reaches_fliers[skill])
        return Option(skill, values, self.now.range(skill), reaches_fliers, walk_to)

    def _worth_a_use(self, skill: int, values: Array) -> Mask:
        """An attack with few uses is kept for about the best target, unless the figure may not live to use it."""
        now = self.now
        uses, used = now.stat(self.cast.skills.uses[skill]), now.state.used[self.cast.limited.index(skill), now.row]
        scarce = (uses > 0) & (uses - used < USUAL_ATTACKS) & self.careful & (now.state.health[now.row] > WOUNDED)
        worthy: Mask = values >= only_if(scarce, scaled(np.maximum.reduce(values, axis=0), self.temper.saving))
        return worthy

    def _affliction(self, skill: int, targets: Others) -> Array:
        worth = self.appraisal.of(self.now, skill, targets) * self.leverage.of_affliction(self.now, skill, targets)
        return only_if(self.careful, worth)

    def _area(self, skill: int, worth_on: Callable[[Others], Array]) -> Array:
        """Each enemy as the centre: everyone caught, less any friends.

        This looks at every pair of figures, so it is worked out only where the figure can use the skill.
        """
        now, enemies, skills = self.now, self.now.enemies, self.cast.skills
        me, worth = now.figures(both(now.acting, now.range(skill) >= 0)), np.zeros(enemies.gap.shape, np.int16)
        radius, reaches_fliers = me.stat(skills.radius, skill), now.stat(skills.reaches_fliers[skill])
        x, y = (offset.take(me.battles, axis=1) for offset in (enemies.dx, enemies.dy))
        # In eighths of the usual coin, so that a usual team adds up in two bytes.
        total = np.zeros(x.shape, narrowest(PRIZE // 4 * max(len(enemies.numbers), len(now.team.numbers))))
        for others, sign in [(enemies, 1), (now.team, -1)][: 1 + self.cast.settings.friendly_fire]:
            values = sign * (worth_on(others) + 7 >> 3)
            if others.overhead is not None:
                values = only_if(ones(others.overhead) <= ones(reaches_fliers), values)
            caught = (each.take(me.battles, axis=1) for each in (others.dx, others.dy, values))
            for its_x, its_y, value in zip(*caught, strict=True):
                total += only_if(self.cast.ground.distance(x - its_x, y - its_y) <= radius, value)
        for row, its_total in zip(worth, at_most(at_least(total, 0), PRIZE // 4), strict=True):
            row[me.battles] = 8 * its_total
        return only_if(enemies.standing, worth)

    @cached_property
    def _hold_gain(self) -> Array:
        """In `COIN`: easier attacks for the team, and whatever the enemy can no longer walk up and do."""
        now, temper = self.now, self.temper
        near = self.outlook.near_threat(now.row)
        pinned = (np.maximum(near, self._busy) - self._busy) * self._vigour
        this_turn, next_turn = self.outlook.follow_up(now.row)
        gain: Array = this_turn * _sixteenths(temper.follow_up) + next_turn * _sixteenths(temper.next_turn)
        gain += pinned * _sixteenths(temper.pinning)
        gain >>= 4
        return only_if(now.may_grapple > now.enemies.held, at_most(gain, 2 * PRIZE // SURE))

    def _push_gain(self, skill: int) -> Array:
        """In `COIN`: what the enemy could do now and not from where it would land, and any teammate set free."""
        now, enemies, state = self.now, self.now.enemies, self.now.state
        dx, dy = heading(enemies.dx, enemies.dy)
        dx, dy = (either(enemies.gap == 0, inward, away) for inward, away in zip(self.inward, (dx, dy), strict=True))
        x, y = state.x[enemies.rows], state.y[enemies.rows]
        shift = self.cast.ground.slide(x, y, dx, dy, now.stat(self.cast.skills.distance[skill]))
        areas = self.cast.ground.distance(*shift)

        after = np.maximum.reduce([self.outlook.exposure(row, shift) for row in self.outlook.rows])
        denied = (np.maximum(self._busy, after) - after) * self._vigour
        turns_back = 1 + ones(areas > enemies.stat(self.cast.movement))
        frees = only_if(state.holding[enemies.rows] > 0, self._busy)
        gain = scaled(denied * turns_back + frees, self.temper.pushing)
        moves = (areas > 0) & both(~enemies.held, ~enemies.stat(self.cast.anchored)) & self.careful
        return only_if(moves, at_most(gain, 2 * PRIZE // SURE))

    @cached_property
    def inward(self) -> tuple[Array, Array]:
        """The diagonal with the most room, for a push within one area."""
        board, grain = self.cast.settings.board, self.cast.ground.grain
        x, y = self.now.x // grain, self.now.y // grain
        return either(x < board.width // 2, 1, -1), either(y < board.depth // 2, 1, -1)
