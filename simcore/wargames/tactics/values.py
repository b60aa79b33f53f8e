"""What the tactician thinks figures are worth, and the plan that it improves step by step."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...arrays import Array, Mask, at_least, both, only_if
from .. import abilities as a
from ..geometry import Vec
from ..orders import Kind, Orders
from ..warriors import Warriors
from .features import Board, Outlook, real
from .survey import Nearest


class Tuning:
    detour = 4.0
    capture_urge = 6
    far = 6
    near = 8
    push = 60
    per_move = 2.5
    second = 2.0
    first = 4.0
    leave = 12.0
    push_cost = 3.0
    points = 0.5
    capture = 9
    capture_odds = 0.8
    captor_cost = 0.3
    home = 0.8
    wash = 2.0
    heal = 1.0
    regen = 1.0
    necro = 1.0
    join = 1.0
    march = 1
    flank = 1
    shaken = 0.1
    patience = 40
    standoff = 0.3
    crossing = 6
    lull = 3
    weak = 10
    hold = 3.0
    shy = 0.1
    pin = 1.0
    gang = 1.0
    slow = 2
    square = 1.0
    might_weight = 1.0
    finish = 0.0


TUNING = T = Tuning()


class Values(Board):
    @cached_property
    def might(self) -> Array:
        """How hard it hits, as it stands."""
        return real(np.maximum(self.blow, self.shot)) * real(at_least(self.state.attack - 2, 0))

    @cached_property
    def worth(self) -> Array:
        """Of putting it out of the fight."""
        worth = self.whole(self.might) * T.might_weight + real(self.state.points) * T.points
        worth *= self.state.whim * (real(self.fighting) * (1 - T.shaken) + T.shaken)
        return worth

    @cached_property
    def stamina(self) -> Array:
        """The half clicks that would do so."""
        return at_least(self.whole(self.state.grit) * 2, 2)

    @cached_property
    def per_half_click(self) -> Array:
        return self.worth / (real(self.stamina) + T.finish)

    @cached_property
    def single(self) -> Mask:
        """Not part of a multi-dial figure."""
        if not self.state.muster.multi_dial:
            return np.ones(self.state.cell.shape, np.bool_)
        return self.whole(self.state.section) == 0

    @cached_property
    def may_take(self) -> Mask:
        return self.single & ~self.state.showing(a.NEVER_CAPTOR)

    @cached_property
    def takeable(self) -> Mask:
        return self.single & ~self.state.showing(a.NEVER_CAPTIVE) & ~self.captors & self.fighting

    @cached_property
    def capture_damage(self) -> Array:
        """The damage that a try at capturing it is as good as, allowing for the longer odds."""
        return (self.stamina.astype(np.int16) * T.capture >> 4).astype(np.int8)

    @cached_property
    def immune(self) -> Mask:
        return self.whole(self.state.showing(a.MAGIC_IMMUNITY))

    @cached_property
    def patient(self) -> Mask:
        """Per battle: there is still time to heal. Later, healing would only put off the end."""
        return self.state.round <= min(T.patience, self.state.settings.max_rounds // 2)

    @cached_property
    def prey(self) -> Mask:
        """Worth stepping into contact with. Whoever steps in is struck first, so a ready fighter is left to come."""
        state = self.state
        lull = state.round - at_least(state.last_blood, T.crossing)
        wary = self.patient & (lull < T.lull)
        dangerous = self.fighters & ~self.engaged & ~self.shooters & (self.might > T.weak)
        return self.fighting & ~both(dangerous, wary)

    @cached_property
    def nearest_prey(self) -> Nearest:
        return self.survey.nearest(self.prey, self.defense)

    @cached_property
    def wounds(self) -> Array:
        """The clicks that healing could give back to each friend."""
        return only_if(self.friends & self.single & ~self.state.showing(a.INVULNERABILITY), self.state.click)


@dataclass
class Plan:
    """The best order found so far in each battle."""

    board: Values
    outlook: Outlook
    orders: Orders
    value: Array
    gains: Array  # (dials, battles): the worth of one attack by the actor on each figure

    def actors(self, mask: Mask) -> Warriors:
        return self.outlook.actor[mask & self.outlook.acting]

    def offer(
        self, actors: Warriors, value: Array, kind: Kind, using: a.Ability | None = None, target: Warriors | None = None
    ) -> Array:
        """Take this order wherever it is worth more. Returns the indices of the actors who do."""
        index = np.flatnonzero(value > self.value[actors.battles])
        battles, orders = actors.battles[index], self.orders
        self.value[battles], orders.kind[battles] = value[index], kind
        orders.using[battles], orders.more_targets[:, battles] = using.number if using else 0, -1
        if target is not None:
            orders.target[battles] = target.rows[index]
            self.head_for(battles, target[index].spot)
        return index

    def head_for(self, battles: Array, point: Vec) -> None:
        self.orders.goal[battles] = self.orders.look[battles] = point
