"""A selection is some dials in some battles. Rules work on selections, so they cost only where they apply.

Indices here are always in range, and `take` is a third faster when it is told to wrap them rather than check them.
"""

from collections.abc import Iterator
from functools import cached_property
from typing import Any

import numpy as np

from ...arrays import Array, Mask, both, first_of_each, marked, row_numbers
from ...random_keys import purpose
from ..model.abilities import Ability, AbilityTrait
from ..model.figures import MOST_SECTIONS
from ..model.geometry import REAR_ARC, TOUCH, Vec, in_arc
from .state import NONE, State, Status, any_bit
from .tables import PLAIN_DEEDS

_NOBODY = np.zeros(0, np.intp)
_AS_TARGET = purpose("target") | np.uint64(1)


class _Column:
    """This attribute reads and writes the selection's entries in the state's array of the same name."""

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name

    def __get__(self, figures: "Selection", owner: type) -> Array:
        values: Array = getattr(figures.state, self.name)
        return values.take(figures.at, mode="wrap")

    def __set__(self, figures: "Selection", values: Array | int) -> None:
        getattr(figures.state, self.name).ravel()[figures.at] = values


class _Printed(_Column):
    """This attribute reads what is printed on the click that each dial shows."""

    def __get__(self, figures: "Selection", owner: type) -> Array:
        values: Array = getattr(figures.state.cells, self.name).take(figures.cell, mode="wrap")
        return values


class Selection:
    """Each entry is a row and a battle. Its attributes are arrays with a value for each entry."""

    speed, attack, defense, damage, range = _Column(), _Column(), _Column(), _Column(), _Column()
    cell, click, life, clicks_until_out = _Column(), _Column(), _Column(), _Column()
    armor, absorbs, points, faction = _Column(), _Column(), _Column(), _Column()
    x, y, facing_x, facing_y, contacts = _Column(), _Column(), _Column(), _Column(), _Column()
    section, sections, owner, status = _Column(), _Column(), _Column(), _Column()
    tokens, acted, moved, finished, intact = _Column(), _Column(), _Column(), _Column(), _Column()
    captive, brainwash_barred, converted, scores_for = _Column(), _Column(), _Column(), _Column()
    targets, arc, mounted, skulls = _Printed(), _Printed(), _Printed(), _Printed()
    bits, deeds, rises_whole = _Printed(), _Printed(), _Printed()

    def __init__(self, state: State, rows: Array, battles: Array, at: Array | None = None) -> None:
        if at is None:
            rows = rows.astype(np.intp, copy=False)
            at = rows * state.live.size
            at += battles
        self.state, self.rows, self.battles, self.at = state, rows, battles, at

    @classmethod
    def all(cls, state: State, mask: Mask) -> "Selection":
        return cls(state, *marked(mask))

    @classmethod
    def starting_turn(cls, state: State, starting: Mask, ability: Ability) -> "Selection":
        """Select the standing dials with this ability whose owner starts a turn in these battles."""
        if not state.anyone_has(ability):
            return cls(state, _NOBODY, _NOBODY, _NOBODY)
        return cls.all(state, both(state.showing(ability) & state.standing & state.mine, starting))

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, which: Array) -> "Selection":
        if which.dtype.kind == "b":
            which = which.nonzero()[0]
            if len(which) == len(self.rows):
                return self
        if not len(which):
            return self.nobody
        return Selection(self.state, self.rows.take(which), self.battles.take(which), self.at.take(which))

    def __add__(self, more: "Selection") -> "Selection":
        if not len(self) or not len(more):
            return self if len(self) else more
        parts = zip((self.rows, self.battles, self.at), (more.rows, more.battles, more.at), strict=True)
        return Selection(self.state, *map(np.concatenate, parts))

    @property
    def nobody(self) -> "Selection":
        return Selection(self.state, _NOBODY, _NOBODY, _NOBODY)

    def having(self, ability: Ability | AbilityTrait, among: Mask | bool = True) -> "Selection":
        return self[self.has(ability) & among] if len(self) and self.state.anyone_has(ability) else self.nobody

    def count(self, others: "Selection") -> Array:
        """Return how many of the others are in each one's battle."""
        if not len(others):
            return np.zeros(len(self), np.int16)
        return np.bincount(others.battles, minlength=len(self.state)).take(self.battles).astype(np.int16)

    def others(self, rows: Array) -> "Selection":
        """Select other dials of the same battles."""
        return Selection(self.state, rows, self.battles)

    def one_by_one(self) -> Iterator[Array]:
        """Yield their indices, in batches that never hold two of one battle."""
        waiting = np.arange(len(self))
        while len(waiting):
            first = first_of_each(self.battles.take(waiting), len(self.state))
            yield waiting[first]
            waiting = waiting[~first]

    @property
    def distinct(self) -> Mask:
        """Mark the first entry for each dial."""
        return first_of_each(self.at, self.state.x.size)

    def of(self, values: Array) -> Array:
        """Return their entries of a (dials, battles) array."""
        return values.take(self.at, mode="wrap")

    def in_battles(self, values: Array) -> Array:
        """Return their battles' entries along an array's last axis."""
        return values.take(self.battles, axis=-1, mode="wrap")

    def has(self, ability: Ability | AbilityTrait) -> Mask:
        planes = self.state.planes
        places = self.state.tables.find(ability.bit)
        return any_bit([planes[plane].take(self.at, mode="wrap") & mask for plane, mask in places], self.at.shape)

    @property
    def standing(self) -> Mask:
        return Status.STANDING.held_by(self.status)

    @property
    def multi_dial(self) -> Mask:
        return self.sections > 1 if self.state.tables.multi_dial else np.zeros(len(self), np.bool_)

    @cached_property
    def with_sections(self) -> Array:
        """Return the indices of those that are part of a multi-dial figure."""
        return self.multi_dial.nonzero()[0] if self.state.tables.multi_dial else _NOBODY

    @property
    def captor(self) -> Mask:
        return self.captive > NONE

    @property
    def edge(self) -> Array:
        """Return each owner's edge of the table."""
        return self.others(self.owner).of(self.state.edge)

    @property
    def engaged(self) -> Mask:
        """Mark those that touch an enemy."""
        return self.body.contacts > 0

    @property
    def began_engaged(self) -> Mask:
        return self.body.of(self.state.began_engaged)

    @property
    def body(self) -> "Selection":
        """Select each figure's first section, whose row holds the figure's place."""
        body = self._other_body if self.state.tables.multi_dial else None
        return self if body is None else body

    @cached_property
    def _other_body(self) -> "Selection | None":
        if not np.count_nonzero(section := self.section):
            return None
        body = self.others(self.rows - section)
        body._other_body = None
        return body

    def each_section(self) -> Iterator[tuple[Array, "Selection"]]:
        """Yield the first sections, then the second, and so on, with the indices of the figures that have one."""
        index, section = np.arange(len(self)), self.body
        yield index, section
        while self.state.tables.multi_dial and len(more := (section.sections > section.section + 1).nonzero()[0]):
            index, section = index.take(more), section[more]
            yield index, (section := section.others(section.rows + 1))

    def section_facing(self, source: "Selection") -> "Selection":
        """Select each figure's active section that most nearly faces the source."""
        if not len(several := self.with_sections):
            return self
        figures = self[several]
        offset = source[several].spot - figures.spot
        rows = self.rows.copy()
        # All of a figure's sections at once: (sections, figures). A row past its last stands in for the last.
        sections = np.minimum(row_numbers(MOST_SECTIONS), figures.sections - 1)
        each = Selection(self.state, figures.body.rows + sections, figures.battles)
        aligned = np.where(each.life > 0, each.facing.dot(offset), -np.inf)
        any_active = aligned.max(axis=0) > -np.inf
        rows[several] = np.where(any_active, figures.body.rows + aligned.argmax(axis=0), figures.rows)
        return self.others(rows)

    @property
    def spot(self) -> Vec:
        at = self.body.at
        return Vec(self.state.x.take(at, mode="wrap"), self.state.y.take(at, mode="wrap"))

    @spot.setter
    def spot(self, spot: Vec) -> None:
        body = self.body
        body.x, body.y = spot.x, spot.y

    @property
    def facing(self) -> Vec:
        """Return the middle of each dial's own arc."""
        return Vec(self.state.facing_x.take(self.at, mode="wrap"), self.state.facing_y.take(self.at, mode="wrap"))

    @property
    def front(self) -> Vec:
        """Return the way that each whole figure faces."""
        bearing = self.state.cells.bearing[self.cell]
        return self.facing.turned(Vec(bearing.x, -bearing.y))

    @front.setter
    def front(self, front: Vec) -> None:
        for index, section in self.each_section():
            facing = front[index].turned(self.state.cells.bearing[section.cell])
            section.facing_x, section.facing_y = facing.x, facing.y

    def face(self, point: Vec) -> None:
        """Turn each figure until this dial's arc is centred on the point."""
        facing, distance = (point - self.spot).polar()
        if not (clear := distance > TOUCH).all():
            facing = facing.where(clear, self.facing)
        self.facing_x, self.facing_y = facing.x, facing.y
        if len(several := self.with_sections):
            figures = self[several]
            figures.front = figures.front  # the other sections turn with this one

    def fronts(self, others: "Selection") -> Mask:
        """Mark those that have the other in their front arc."""
        offset = others.spot - self.spot
        return in_arc(self.facing, self.arc, offset, offset.length)

    def behind(self, others: "Selection") -> Mask:
        """Mark those that are in the other's rear arc."""
        offset = others.spot - self.spot
        return in_arc(others.facing, REAR_ARC, offset, offset.length) & ~others.multi_dial

    def touches(self, others: "Selection") -> Mask:
        offset = others.spot - self.spot
        touching: Mask = (offset.dot(offset) <= self.state.touching_square) & (self.body.rows != others.body.rows)
        return touching

    def _by_row(self, table: Array) -> Array:
        if table.shape[1] == 1:
            return table.take(self.rows, mode="wrap")
        variants = self.state.variant.take(self.battles, mode="wrap")
        values: Array = table.take(self.rows * table.shape[1] + variants)
        return values

    def roll(self, reason: str, sides: int = 6, against: "Selection | None" = None) -> Array:
        keys = self.state.turn_key.take(self.battles, mode="wrap") + self._by_row(self.state.tables.key)
        if against is not None:
            keys += against._by_row(self.state.tables.key) * _AS_TARGET
        return self.state.dice(reason, sides, keys)

    def emit(self, kind: str, **columns: Any) -> None:
        """Send an event about these figures, as `State.emit` does. Figures go by number, and points as [x, y]."""
        if self.state.listener.wants(kind) and len(self):
            plain = {name: _plain(column) for name, column in columns.items()}
            self.state.emit(kind, self.battles, figure=_plain(self), **plain)

    def emit_use(self, ability: Ability, worked: Mask | bool = True) -> None:
        self.emit("use", deed=lambda: self.deed_number(np.uint64(ability.bit)), hit=worked)

    def emit_roll(self, ability: Ability, roll: Array, success: Mask) -> None:
        self.emit("roll", reason=ability.name, roll=roll, success=success)

    def deed_number(self, bit: Array | np.uint64) -> Array:
        """Return the place, among each figure's deeds, of the ability with this bit."""
        earlier: Array = np.bitwise_count(self.deeds & (bit - 1))
        return len(PLAIN_DEEDS) + earlier.astype(np.intp)


def _plain(column: Any) -> Any:
    if callable(column):
        column = column()
    if isinstance(column, Selection):
        return column._by_row(column.state.tables.number)
    return np.stack([column.x, column.y]).astype(float).round(4) if isinstance(column, Vec) else column


def occurrences(index: Array, size: int) -> Array:
    """Return how often each of so many indices occurs."""
    return np.bincount(index, minlength=size).astype(np.int16)
