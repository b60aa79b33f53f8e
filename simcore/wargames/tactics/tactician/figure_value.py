"""The tactician puts a value on each figure, and keeps a plan that it improves step by step."""

from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from ....arrays import Array, Mask, at_least, both, only_if, row_numbers, where_true
from ...engine.selection import Selection
from ...engine.state import NONE
from ...engine.tables import FACE, DialCells
from ...model import abilities as a
from ...model.geometry import Vec
from ...orders import Kind, Orders
from ...rules import legality
from ..features import DIE, ActorView, Features
from . import weights as w


@lru_cache(maxsize=1)
class _ValuesByCell:
    def __init__(self, cells: DialCells) -> None:
        shown = dict(zip(FACE, cells.face.astype(np.float32), strict=True))
        by_die = cells.bits & np.uint64(a.WEAPON_MASTER.bit | a.MAGIC_BLAST.bit) != 0
        self.strength = np.maximum(2 * shown["damage"], by_die * np.float32(DIE)) * (shown["attack"] - 2).clip(min=0)
        share = np.where(shown["clicks_until_out"] > 0, 1, np.float32(w.DEMORALIZED_SHARE))
        self.worth: Array = (self.strength + cells.points * np.float32(w.POINT)) * share
        self.per_half_click: Array = self.worth / (2 * shown["clicks_until_out"].clip(min=1))


class FigureValues(Features):
    def strength(self, figures: Selection) -> Array:
        """Return how hard each hits, as it stands."""
        strength: Array = _ValuesByCell(self.state.cells).strength.take(figures.cell)
        return strength

    def worth(self, figures: Selection) -> Array:
        """Return the worth of putting each out of the fight."""
        return _ValuesByCell(self.state.cells).worth.take(figures.cell)

    @cached_property
    def prices(self) -> Array:
        """Return the worth of a half click of damage to each."""
        prices = self.whole(_ValuesByCell(self.state.cells).per_half_click.take(self.state.cell, mode="wrap"))
        prices *= self.state.tie_break
        return prices

    @cached_property
    def half_clicks_left(self) -> Array:
        return at_least(self.whole(self.state.clicks_until_out) * 2, 2)

    @cached_property
    def may_take(self) -> Mask:
        return legality.may_take_captive(self)

    @cached_property
    def takeable(self) -> Mask:
        """Mark the figures that may be captured, and are worth it."""
        return legality.may_be_captured(self) & self.fighting

    @cached_property
    def fallen(self) -> Mask:
        """Mark the friends that Necromancy may raise."""
        return legality.may_be_raised(self, self.state.mine)

    @cached_property
    def has_time(self) -> Mask:
        """Mark the battles in which there is still time to heal. Later, healing would only put off the end."""
        return self.state.round <= min(w.PATIENCE, self.state.settings.max_rounds // 2)

    @cached_property
    def waiting_at_home(self) -> Mask:
        """Mark the battles in which an enemy set out at once: let it spend its actions, and fight it near home."""
        state = self.state
        rushed = (state.acted_early & (row_numbers(len(state.order)) != state.turn)).any(axis=0)
        waiting: Mask = (state.round == 1) | rushed & (state.round <= w.OPENING) & self.has_time
        return waiting

    @cached_property
    def worth_engaging(self) -> Mask:
        """Whoever steps into contact is struck first, so a ready fighter is left to come."""
        state = self.state
        lull = state.round - at_least(state.last_hit_round, w.CROSSING)
        wary = self.has_time & (lull < w.LULL)
        dangerous = self.fighters & ~self.engaged & ~self.shooters & (self.close_damage > w.HARMLESS)
        return self.fighting & ~both(dangerous, wary)

    @cached_property
    def wounds(self) -> Array:
        """Return the clicks that healing could give back to each friend."""
        return only_if(self.friends & legality.may_regain_clicks(self), self.state.click)


@dataclass
class Plan:
    """A plan holds the best order found so far in each battle."""

    features: FigureValues
    view: ActorView
    orders: Orders
    value: Array
    gains: Array  # (dials, battles): the worth of one attack by the actor on each figure, times `CERTAIN`

    def actors(self, mask: Mask) -> Selection:
        return self.view.actor[mask & self.view.acting]

    def offer(
        self, actors: Selection, value: Array, kind: Kind, using: a.Ability | None = None, to: Selection | None = None
    ) -> Array:
        """Take this order wherever it is worth more. Return the indices of the actors who do."""
        index = where_true(value > self.value[actors.battles])
        battles, orders = actors.battles[index], self.orders
        self.value[battles], orders.kind[battles] = value[index], kind
        orders.using[battles], orders.more_targets[:, battles] = using.number if using else 0, NONE
        if to is not None:
            orders.target[battles] = to.rows[index]
            self.head_for(battles, to[index].spot)
        return index

    def head_for(self, battles: Array, point: Vec) -> None:
        self.orders.goal[battles] = self.orders.look[battles] = point
