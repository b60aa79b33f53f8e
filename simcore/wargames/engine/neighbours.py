"""What lies around some warriors, and the count that the state keeps of who touches an enemy."""

from functools import cached_property

import numpy as np

from ...arrays import Array, Mask, marked
from ..model.geometry import AWAY, Vec, in_arc
from .selection import Selection, occurrences, touching_square


class Neighbours:
    """Every other base as seen from each of some warriors, or from where they would be: (dials, warriors)."""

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
        """The columns of a (dials, battles) array that go with these warriors."""
        return values if self._whole_block else values.take(self.figures.battles, axis=-1, mode="wrap")

    @cached_property
    def square(self) -> Array:
        return self.offset.dot(self.offset)

    @cached_property
    def gap(self) -> Array:
        gap: Array = np.sqrt(self.square)
        return gap

    @cached_property
    def touching(self) -> Mask:
        return self.square <= touching_square(self.state)

    @cached_property
    def in_front(self) -> Mask:
        return in_arc(self.figures.facing, self.figures.arc, self.offset, self.gap)

    def each(self, mask: Mask) -> tuple[Array, Selection]:
        """The figures that a mask marks, each with the index of the warrior that it is around."""
        rows, index = marked(mask)
        return index, Selection(self.state, rows, self.figures.battles.take(index, mode="wrap"))

    def foes_touching(self) -> tuple[Array, Selection]:
        """As `each` gives them."""
        index, touching = self.each(self.touching)
        hostile = (touching.owner != self.figures.owner.take(index)).nonzero()[0]
        return index.take(hostile), touching[hostile]

    @property
    def meets_a_foe(self) -> Mask:
        return occurrences(self.foes_touching()[0], len(self.figures)) > 0


def foes_touching(figures: Selection) -> tuple[Array, Selection]:
    """As `Neighbours.foes_touching`, looking only round those that have any."""
    engaged = figures.engaged.nonzero()[0]
    if not len(engaged):
        return engaged, figures[engaged]
    index, foes = Neighbours(figures[engaged]).foes_touching()
    return engaged.take(index), foes


def break_contact(figures: Selection) -> None:
    """Before figures move or leave the table."""
    if len(foes := foes_touching(figures)[1]):
        np.subtract.at(figures.state.contacts.ravel(), foes.at, np.int8(1))
        figures.body.contacts = 0


def make_contact(figures: Selection) -> tuple[Array, Selection]:
    """After figures, no two of them enemies in one battle, are set down. Returns their `foes_touching`."""
    index, foes = Neighbours(figures).foes_touching()
    np.add.at(figures.state.contacts.ravel(), foes.at, np.int8(1))
    figures.body.contacts = occurrences(index, len(figures))
    return index, foes
