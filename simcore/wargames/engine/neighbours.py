"""Find what lies around some figures, and keep the state's count of who touches an enemy."""

from functools import cached_property

import numpy as np

from ...arrays import Array, Mask, marked
from ..model.abilities import Ability
from ..model.geometry import AWAY, Vec, in_arc
from .selection import Selection, occurrences


class Neighbours:
    """Every other base is seen from each of some figures, or from where they would be. Arrays are (dials, figures)."""

    def __init__(self, figures: Selection, spot: Vec | None = None, *, whole_block: bool = False) -> None:
        self.figures, self.state, self._whole_block = figures, figures.state, whole_block
        self.spot = spot = spot or figures.spot
        if whole_block:
            self.offset = Vec(self.state.x - spot.x, self.state.y - spot.y)
        else:
            self.offset = Vec(self.of(self.state.x), self.of(self.state.y))
            self.offset.x -= spot.x
            self.offset.y -= spot.y
        own = figures.body.rows * len(figures)
        own += np.arange(len(figures))
        self.offset.x.ravel()[own] = AWAY

    def of(self, values: Array) -> Array:
        """Return the columns of a (dials, battles) array that go with these figures."""
        return values if self._whole_block else values.take(self.figures.battles, axis=-1, mode="wrap")

    @cached_property
    def square(self) -> Array:
        return self.offset.dot(self.offset)

    @cached_property
    def gap(self) -> Array:
        return np.sqrt(self.square)

    @cached_property
    def touching(self) -> Mask:
        return self.square <= self.state.touching_square

    @cached_property
    def in_front(self) -> Mask:
        return in_arc(self.figures.facing, self.figures.arc, self.offset, self.gap)

    def each(self, mask: Mask) -> tuple[Array, Selection]:
        """Select the neighbours that a mask marks, each with the index of the figure that it is around."""
        rows, index = marked(mask)
        return index, Selection(self.state, rows, self.figures.battles.take(index, mode="wrap"))

    def foes_touching(self) -> tuple[Array, Selection]:
        index, touching = self.each(self.touching)
        hostile = (touching.owner != self.figures.owner.take(index)).nonzero()[0]
        return index.take(hostile), touching[hostile]


def foes_touching(figures: Selection) -> tuple[Array, Selection]:
    """Select the enemies that touch these figures, each with its figure's index."""
    engaged = figures.engaged.nonzero()[0]
    if not len(engaged):
        return engaged, figures[engaged]
    index, foes = Neighbours(figures[engaged]).foes_touching()
    return engaged.take(index), foes


def friends_touching(figures: Selection, ability: Ability, wanted: Mask | bool = True) -> tuple[Array, Selection]:
    """Select the friends with an ability that touch the wanted figures, each with its figure's index."""
    state = figures.state
    if not state.anyone_has(ability) or not np.any(wanted):
        return figures.rows[:0], figures.nobody
    rows = state.tables.rows_with(ability.bit)
    places, index = marked(figures.in_battles((state.showing(ability) & state.standing)[rows]) & wanted)
    friends = figures[index].others(rows.take(places))
    figures = figures[index]
    touching = (friends.owner == figures.owner) & friends.touches(figures)
    return index[touching], friends[touching]


def break_contact(figures: Selection) -> None:
    """Call this before figures move or leave the table."""
    if len(foes := foes_touching(figures)[1]):
        np.subtract.at(figures.state.contacts.ravel(), foes.at, np.int8(1))
        figures.body.contacts = 0


def make_contact(figures: Selection) -> tuple[Array, Selection]:
    """Call this after setting figures down, no two of them enemies in one battle. It returns their `foes_touching`."""
    index, foes = Neighbours(figures).foes_touching()
    np.add.at(figures.state.contacts.ravel(), foes.at, np.int8(1))
    figures.body.contacts = occurrences(index, len(figures))
    return index, foes
