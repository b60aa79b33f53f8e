"""Some dials in some battles. Rules work on these, so they cost only where they apply.

Indices here are always in range, and `take` is a third faster when it is told to wrap them rather than check them.
"""

from collections.abc import Iterator
from functools import cached_property
from typing import Any, Protocol

import numpy as np

from ...arrays import Array, Mask, first_of_each, marked, row_numbers
from ...random_keys import purpose
from ..model.abilities import Ability, AbilityTrait
from ..model.figures import MOST_SECTIONS
from ..model.geometry import REAR_ARC, TOUCH, Vec, in_arc
from .state import NONE, State, Status, any_bit
from .tables import PLAIN_DEEDS

_NOBODY = np.zeros(0, np.intp)
_AS_TARGET = purpose("target") | np.uint64(1)


class Dials(Protocol):
    """What the rules of who may do what read. `Selection` has it for a few dials, and the tactics' `Board` for all."""

    @property
    def range(self) -> Array: ...
    @property
    def status(self) -> Array: ...
    @property
    def standing(self) -> Mask: ...
    @property
    def engaged(self) -> Mask: ...
    @property
    def captor(self) -> Mask: ...
    @property
    def multi_dial(self) -> Mask: ...
    def has(self, ability: Ability | AbilityTrait) -> Mask: ...


class _StateColumn:
    """An array of the state, read and written for these warriors."""

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name

    def __get__(self, figures: "Selection", owner: type) -> Array:
        values: Array = getattr(figures.state, self.name).take(figures.at, mode="wrap")
        return values

    def __set__(self, figures: "Selection", values: Array | int) -> None:
        getattr(figures.state, self.name).ravel()[figures.at] = values


class _CellColumn:
    """A column of the cells."""

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name

    def __get__(self, figures: "Selection", owner: type) -> Array:
        values: Array = getattr(figures.state.cells, self.name).take(figures.cell, mode="wrap")
        return values


class Selection:
    speed, attack, defense, damage, life, clicks_until_out, click = (
        _StateColumn(),
        _StateColumn(),
        _StateColumn(),
        _StateColumn(),
        _StateColumn(),
        _StateColumn(),
        _StateColumn(),
    )
    armor, absorbs, cell, range, points, faction = (
        _StateColumn(),
        _StateColumn(),
        _StateColumn(),
        _StateColumn(),
        _StateColumn(),
        _StateColumn(),
    )
    section, sections, contacts, acted, moved, finished = (
        _StateColumn(),
        _StateColumn(),
        _StateColumn(),
        _StateColumn(),
        _StateColumn(),
        _StateColumn(),
    )
    x, y, facing_x, facing_y, owner, status, tokens = (
        _StateColumn(),
        _StateColumn(),
        _StateColumn(),
        _StateColumn(),
        _StateColumn(),
        _StateColumn(),
        _StateColumn(),
    )
    captive, brainwash_failed, intact, converted, scores_for = (
        _StateColumn(),
        _StateColumn(),
        _StateColumn(),
        _StateColumn(),
        _StateColumn(),
    )
    targets, arc, mounted, skulls = _CellColumn(), _CellColumn(), _CellColumn(), _CellColumn()
    bits, deeds, rises_whole = _CellColumn(), _CellColumn(), _CellColumn()

    def __init__(self, state: State, rows: Array, battles: Array, at: Array | None = None) -> None:
        if at is None:
            rows = rows.astype(np.intp, copy=False)
            at = rows * state.live.size
            at += battles
        self.state, self.rows, self.battles, self.at = state, rows, battles, at

    @classmethod
    def all(cls, state: State, mask: Mask) -> "Selection":
        return cls(state, *marked(mask))

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, which: Array) -> "Selection":
        if which.dtype.kind == "b":
            which = which.nonzero()[0]
            if len(which) == len(self.rows):
                return self
        rows, battles, at = self.rows, self.battles, self.at
        return Selection(self.state, rows.take(which), battles.take(which), at.take(which))

    def __add__(self, more: "Selection") -> "Selection":
        if not len(more):
            return self
        parts = zip((self.rows, self.battles, self.at), (more.rows, more.battles, more.at), strict=True)
        return Selection(self.state, *map(np.concatenate, parts))

    def others(self, rows: Array) -> "Selection":
        """Other dials of the same battles."""
        return Selection(self.state, rows, self.battles)

    def one_by_one(self) -> Iterator[Array]:
        """Their indices, in batches that never hold two of one battle."""
        waiting = np.arange(len(self))
        while len(waiting):
            first = first_of_each(self.battles.take(waiting), len(self.state))
            yield waiting[first]
            waiting = waiting[~first]

    @property
    def distinct(self) -> Mask:
        """The first entry for each dial."""
        return first_of_each(self.at, self.state.x.size)

    def of(self, values: Array) -> Array:
        """Their entries of a (dials, battles) array."""
        return values.take(self.at, mode="wrap")

    def has(self, ability: Ability | AbilityTrait) -> Mask:
        found = [
            self.state.planes[plane].take(self.at, mode="wrap") & mask
            for plane, mask in self.state.tables.find(ability.bit)
        ]
        return any_bit(found, self.at.shape)

    @property
    def standing(self) -> Mask:
        standing: Mask = self.status == Status.STANDING.value
        return standing

    @property
    def multi_dial(self) -> Mask:
        return self.sections > 1 if self.state.tables.multi_dial else np.zeros(len(self), np.bool_)

    @cached_property
    def with_sections(self) -> Array:
        """The indices of those that are part of a multi-dial figure."""
        return self.multi_dial.nonzero()[0] if self.state.tables.multi_dial else _NOBODY

    @property
    def captor(self) -> Mask:
        holding: Mask = self.captive != NONE
        return holding

    @property
    def edge(self) -> Array:
        """Its owner's edge of the table."""
        return self.others(self.owner).of(self.state.edge)

    @property
    def engaged(self) -> Mask:
        """Touching an enemy."""
        touching: Mask = self.body.contacts > 0
        return touching

    @property
    def body(self) -> "Selection":
        """The rows that hold their figures' places."""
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
        """The first sections, then the second, and so on, each with the indices of the figures that have one."""
        index, section = np.arange(len(self)), self.body
        yield index, section
        while self.state.tables.multi_dial and len(more := (section.sections > section.section + 1).nonzero()[0]):
            index, section = index.take(more), section[more]
            yield index, (section := section.others(section.rows + 1))

    def section_facing(self, source: "Selection") -> "Selection":
        """Of each figure, the active section nearest to facing the other."""
        if not len(several := self.with_sections):
            return self
        figures = self[several]
        offset, rows = source[several].spot - figures.spot, self.rows.copy()
        # All of a figure's sections at once: (sections, figures). A row past its last stands in for the last.
        sections = np.minimum(row_numbers(MOST_SECTIONS), figures.sections - 1)
        each = Selection(self.state, figures.body.rows + sections, figures.battles)
        aligned = np.where(each.life > 0, each.facing.dot(offset), -np.inf)
        rows[several] = np.where(
            aligned.max(axis=0) > -np.inf, figures.body.rows + aligned.argmax(axis=0), figures.rows
        )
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
        """The middle of each dial's own arc."""
        return Vec(self.state.facing_x.take(self.at, mode="wrap"), self.state.facing_y.take(self.at, mode="wrap"))

    @property
    def front(self) -> Vec:
        """The way that each whole figure faces."""
        return self._to_front(self.facing)

    @front.setter
    def front(self, front: Vec) -> None:
        for index, section in self.each_section():
            facing = front[index].turned(self.state.cells.bearing[section.cell])
            section.facing_x, section.facing_y = facing.x, facing.y

    def _to_front(self, facing: Vec) -> Vec:
        bearing = self.state.cells.bearing[self.cell]
        return facing.turned(Vec(bearing.x, -bearing.y))

    def face(self, point: Vec) -> None:
        """Turn each figure until this dial's arc is centred on the point."""
        facing, distance = (point - self.spot).polar()
        if not (clear := distance > TOUCH).all():
            facing = facing.where(clear, self.facing)
        self.facing_x, self.facing_y = facing.x, facing.y
        if len(several := self.with_sections):
            figures = self[several]
            figures.front = figures.front

    def fronts(self, others: "Selection") -> Mask:
        offset = others.spot - self.spot
        return in_arc(self.facing, self.arc, offset, offset.length)

    def behind(self, others: "Selection") -> Mask:
        """In the other's rear arc."""
        offset = others.spot - self.spot
        return in_arc(others.facing, REAR_ARC, offset, offset.length) & ~others.multi_dial

    def touches(self, others: "Selection") -> Mask:
        offset = others.spot - self.spot
        touching: Mask = (offset.dot(offset) <= touching_square(self.state)) & (self.body.rows != others.body.rows)
        return touching

    def _by_row(self, table: Array) -> Array:
        if table.shape[1] == 1:
            return table.take(self.rows, mode="wrap")
        values: Array = table.take(self.rows * table.shape[1] + self.state.variant.take(self.battles, mode="wrap"))
        return values

    def roll(self, reason: str, sides: int = 6, against: "Selection | None" = None) -> Array:
        keys = self.state.turn_key.take(self.battles, mode="wrap") + self._by_row(self.state.tables.key)
        if against is not None:
            keys += against._by_row(self.state.tables.key) * _AS_TARGET
        return self.state.dice(reason, sides, keys)

    def emit(self, kind: str, **columns: Any) -> None:
        """An event about these figures. Selection are told by their numbers, and points as [x, y]."""
        if self.state.listener.wants(kind) and len(self):
            told = {name: _plain(column) for name, column in {"figure": self, **columns}.items()}
            self.state.listener.on_event(kind, self.state.battle_id[self.battles], **told)

    def emit_turn(self, cause: str) -> None:
        if self.state.listener.wants("turn"):
            self.emit("turn", facing=self.front, cause=cause)

    def take_token(self, cause: str) -> Array:
        """Returns how many each now has."""
        self.tokens = tokens = self.tokens + 1
        if self.state.listener.wants("token"):
            self.emit("token", section=self.section, tokens=tokens, cause=cause)
        return tokens

    def emit_use(self, deed: Ability | str, worked: Mask | bool = True) -> None:
        if self.state.listener.wants("use"):
            if isinstance(deed, str):
                number = np.full(len(self), PLAIN_DEEDS.index(deed))
            else:
                number = len(PLAIN_DEEDS) + np.bitwise_count(self.deeds & np.uint64(deed.bit - 1)).astype(np.intp)
            self.emit("use", deed=number, hit=np.broadcast_to(worked, len(self)))


def _plain(column: Any) -> Any:
    if isinstance(column, Selection):
        return column._by_row(column.state.tables.number)
    return np.stack([column.x, column.y]).astype(float).round(4) if isinstance(column, Vec) else column


def touching_square(state: State) -> float:
    return (state.settings.base + TOUCH) ** 2


def occurrences(index: Array, size: int) -> Array:
    """How often each of so many indices occurs."""
    return np.bincount(index, minlength=size).astype(np.int16)
