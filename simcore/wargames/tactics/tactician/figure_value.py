"""What the tactician thinks figures are worth, and the plan that it improves step by step."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from ....arrays import Array, Mask, at_least, both, only_if, row_numbers, where_true
from ...engine.selection import Selection
from ...engine.tables import FACE, DialCells
from ...model import abilities as a
from ...model.geometry import Vec
from ...orders import Kind, Orders
from ...rules import damage as dials
from ...rules import legality, support
from ..actor_view import ActorView
from ..features import DIE, Features
from . import weights as w


class _ValuesByCell:
    """By cell."""

    def __init__(self, cells: DialCells) -> None:
        attack, damage, clicks_until_out = (
            cells.face[FACE.index(name)].astype(np.float32) for name in ("attack", "damage", "clicks_until_out")
        )
        by_die = cells.bits & np.uint64(a.WEAPON_MASTER.bit | a.MAGIC_BLAST.bit) != 0
        self.strength = np.maximum(2 * damage, by_die * np.float32(DIE)) * (attack - 2).clip(min=0)
        self.worth = (self.strength + cells.points * np.float32(w.POINT)) * np.where(
            clicks_until_out > 0, 1, np.float32(w.DEMORALIZED_SHARE)
        )
        self.per_half_click = self.worth / (2 * clicks_until_out.clip(min=1))


_values_by_cell = lru_cache(maxsize=1)(_ValuesByCell)


class FigureValues(Features):
    def strength(self, figures: Selection) -> Array:
        """How hard each hits, as it stands."""
        strength: Array = _values_by_cell(self.state.cells).strength.take(figures.cell)
        return strength

    def worth(self, figures: Selection) -> Array:
        """Of putting each out of the fight."""
        worth: Array = _values_by_cell(self.state.cells).worth.take(figures.cell)
        return worth

    def per_half_click(self, figures: Selection) -> Array:
        return figures.of(self.prices)

    @cached_property
    def prices(self) -> Array:
        """The worth of a half click of damage to each."""
        prices = self.whole(_values_by_cell(self.state.cells).per_half_click.take(self.state.cell, mode="wrap"))
        prices *= self.state.tie_break
        return prices

    @cached_property
    def half_clicks_left(self) -> Array:
        """The half clicks that would put it out of the fight."""
        return at_least(self.whole(self.state.clicks_until_out) * 2, 2)

    @cached_property
    def may_take(self) -> Mask:
        return legality.may_take_captive(self)

    @cached_property
    def takeable(self) -> Mask:
        """May be captured, and is worth it."""
        return legality.may_be_captured(self) & self.fighting

    @cached_property
    def fallen(self) -> Mask:
        """The friends that Necromancy may raise."""
        return support.may_be_raised(self) & self.state.mine

    @cached_property
    def has_time(self) -> Mask:
        """Per battle: there is still time to heal. Later, healing would only put off the end."""
        return self.state.round <= min(w.PATIENCE, self.state.settings.max_rounds // 2)

    @cached_property
    def waiting_at_home(self) -> Mask:
        """Per battle: an enemy set out at once, so let it spend its actions on the walk and fight it near home."""
        state = self.state
        rushed = (state.acted_early & (row_numbers(len(state.order)) != state.turn)).any(axis=0)
        waiting: Mask = (state.round == 1) | rushed & (state.round <= w.OPENING) & self.has_time
        return waiting

    @cached_property
    def worth_engaging(self) -> Mask:
        """Worth stepping into contact with. Whoever steps in is struck first, so a ready fighter is left to come."""
        state = self.state
        lull = state.round - at_least(state.last_hit_round, w.CROSSING)
        wary = self.has_time & (lull < w.LULL)
        dangerous = self.fighters & ~self.engaged & ~self.shooters & (self.close_damage > w.HARMLESS)
        return self.fighting & ~both(dangerous, wary)

    @cached_property
    def wounds(self) -> Array:
        """The clicks that healing could give back to each friend."""
        return only_if(self.friends & dials.can_heal(self), self.state.click)


@dataclass
class Plan:
    """The best order found so far in each battle."""

    features: FigureValues
    view: ActorView
    orders: Orders
    value: Array
    gains: Array  # (dials, battles): the worth of one attack by the actor on each figure, times `CERTAIN`

    def actors(self, mask: Mask) -> Selection:
        return self.view.actor[mask & self.view.acting]

    def consider(self, options: Mapping[a.Ability, Callable[["Plan", Selection], None]]) -> None:
        """Weigh each ability's use, for the actors who show it."""
        state = self.features.state
        for ability, weigh in options.items():
            if state.anyone_has(ability):
                actors = self.actors(self.view.actor.has(ability) & (state.actions_left > 0))
                if len(actors):
                    weigh(self, actors)

    def offer(
        self,
        actors: Selection,
        value: Array,
        kind: Kind,
        using: a.Ability | None = None,
        target: Selection | None = None,
    ) -> Array:
        """Take this order wherever it is worth more. Returns the indices of the actors who do."""
        index = where_true(value > self.value[actors.battles])
        battles, orders = actors.battles[index], self.orders
        self.value[battles], orders.kind[battles] = value[index], kind
        orders.using[battles], orders.more_targets[:, battles] = using.number if using else 0, -1
        if target is not None:
            orders.target[battles] = target.rows[index]
            self.head_for(battles, target[index].spot)
        return index

    def head_for(self, battles: Array, point: Vec) -> None:
        self.orders.goal[battles] = self.orders.look[battles] = point
