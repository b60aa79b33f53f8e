"""Some dials in some battles, and what lies around them. Rules work on these, so they cost only where they apply.

Indices here are always in range, and `take` is a third faster when it is told to wrap them rather than check them.
"""

from collections.abc import Iterator
from functools import cached_property
from typing import Any

import numpy as np

from ..arrays import Array, Mask
from ..streams import purpose
from .abilities import Ability, Trait
from .figures import MOST_SECTIONS
from .geometry import AWAY, REAR_ARC, TOUCH, Vec, in_arc
from .muster import PLAIN_DEEDS
from .state import NONE, State, Status, any_bit

_AS_TARGET = purpose("target") | np.uint64(1)


class _Kept:
    """An array of the state, read and written for these warriors."""

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name

    def __get__(self, warriors: "Warriors", owner: type) -> Array:
        values: Array = getattr(warriors.state, self.name).take(warriors.at, mode="wrap")
        return values

    def __set__(self, warriors: "Warriors", values: Array | int) -> None:
        getattr(warriors.state, self.name).reshape(-1)[warriors.at] = values


class _Printed:
    """A column of the cells."""

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name

    def __get__(self, warriors: "Warriors", owner: type) -> Array:
        values: Array = getattr(warriors.state.cells, self.name).take(warriors.cell, mode="wrap")
        return values


class Warriors:
    speed, attack, defense, damage, life, grit, click = _Kept(), _Kept(), _Kept(), _Kept(), _Kept(), _Kept(), _Kept()
    armor, absorbs, cell, range, points, faction, section = (
        _Kept(),
        _Kept(),
        _Kept(),
        _Kept(),
        _Kept(),
        _Kept(),
        _Kept(),
    )
    x, y, facing_x, facing_y, owner, status, tokens = _Kept(), _Kept(), _Kept(), _Kept(), _Kept(), _Kept(), _Kept()
    captive, stubborn, intact, converted, scores_for = _Kept(), _Kept(), _Kept(), _Kept(), _Kept()
    acted, moved, finished = _Kept(), _Kept(), _Kept()
    targets, arc, mounted, sections, skulls = _Printed(), _Printed(), _Printed(), _Printed(), _Printed()
    bits, deeds, rises_whole = _Printed(), _Printed(), _Printed()

    def __init__(self, state: State, rows: Array, battles: Array) -> None:
        self.state, self.rows, self.battles = state, rows.astype(np.intp, copy=False), battles
        self.at = self.rows * state.live.size
        self.at += battles

    @classmethod
    def all(cls, state: State, mask: Mask) -> "Warriors":
        return cls(state, *np.divmod(np.flatnonzero(mask), len(state)))

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, which: Array) -> "Warriors":
        index = which.nonzero()[0] if which.dtype == np.bool_ else which
        return Warriors(self.state, self.rows.take(index, mode="wrap"), self.battles.take(index, mode="wrap"))

    def __add__(self, more: "Warriors") -> "Warriors":
        return Warriors(self.state, np.append(self.rows, more.rows), np.append(self.battles, more.battles))

    def others(self, rows: Array) -> "Warriors":
        """Other dials of the same battles."""
        return Warriors(self.state, rows, self.battles)

    def one_by_one(self) -> Iterator[Array]:
        """Their indices, in batches that never hold two of one battle."""
        waiting = np.arange(len(self))
        while len(waiting):
            firsts = np.unique(self.battles[waiting], return_index=True)[1]
            yield waiting[firsts]
            waiting = np.delete(waiting, firsts)

    def of(self, values: Array) -> Array:
        """Their entries of a (dials, battles) array."""
        return values.take(self.at, mode="wrap")

    def has(self, ability: Ability | Trait) -> Mask:
        found = [
            self.state.planes[plane].take(self.at, mode="wrap") & mask
            for plane, mask in self.state.muster.find(ability.bit)
        ]
        return any_bit(found, self.at.shape)

    @property
    def standing(self) -> Mask:
        standing: Mask = self.status == Status.STANDING.value
        return standing

    @property
    def multi_dial(self) -> Mask:
        return self.sections > 1 if self.state.muster.multi_dial else np.zeros(len(self), np.bool_)

    @property
    def captor(self) -> Mask:
        holding: Mask = self.captive != NONE
        return holding

    @property
    def body(self) -> "Warriors":
        """The rows that hold their figures' places."""
        return self.others(self.rows - self.section) if self.state.muster.multi_dial else self

    def each_section(self) -> Iterator[tuple[Array, "Warriors"]]:
        """The first sections, then the second, and so on, each with the indices of the figures that have one."""
        body, sections = self.body, self.sections
        for section in range(MOST_SECTIONS if self.state.muster.multi_dial else 1):
            index = np.flatnonzero(sections > section)
            yield index, body.others(body.rows + section)[index]

    def section_facing(self, source: "Warriors") -> "Warriors":
        """Of each figure, the active section nearest to facing the other."""
        if not self.state.muster.multi_dial:
            return self
        rows, best, offset = self.rows.copy(), np.full(len(self), -np.inf, np.float32), source.spot - self.spot
        for index, section in self.each_section():
            aligned = section.facing.dot(offset[index])
            better = (section.life > 0) & (aligned > best[index])
            rows[index[better]], best[index[better]] = section.rows[better], aligned[better]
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
    def front(self) -> Vec:
        """The way that each whole figure faces."""
        at = self.body.at
        return Vec(self.state.facing_x.take(at, mode="wrap"), self.state.facing_y.take(at, mode="wrap"))

    @property
    def facing(self) -> Vec:
        """The middle of each dial's own arc."""
        return self.front.turned(self.state.cells.bearing[self.cell]) if self.state.muster.multi_dial else self.front

    def face(self, point: Vec) -> None:
        """Turn each figure until this dial's arc is centred on the point."""
        front, distance = (point - self.spot).polar()
        if self.state.muster.multi_dial:
            bearing = self.state.cells.bearing[self.cell]
            front = front.turned(Vec(bearing.x, -bearing.y))
        if not (clear := distance > TOUCH).all():
            front = front.where(clear, self.front)
        body = self.body
        body.facing_x, body.facing_y = front.x, front.y

    def fronts(self, others: "Warriors") -> Mask:
        offset = others.spot - self.spot
        return in_arc(self.facing, self.arc, offset, offset.length)

    def behind(self, others: "Warriors") -> Mask:
        """In the other's rear arc."""
        offset = others.spot - self.spot
        return in_arc(others.facing, REAR_ARC, offset, offset.length) & ~others.multi_dial

    def touches(self, others: "Warriors") -> Mask:
        offset = others.spot - self.spot
        touching: Mask = (offset.dot(offset) <= touching_square(self.state)) & (self.body.rows != others.body.rows)
        return touching

    def _mustered(self, table: Array) -> Array:
        values: Array = table.take(self.rows * table.shape[1] + self.state.variant.take(self.battles, mode="wrap"))
        return values

    def roll(self, reason: str, sides: int = 6, against: "Warriors | None" = None) -> Array:
        keys = self.state.moment.take(self.battles, mode="wrap") + self._mustered(self.state.muster.key)
        if against is not None:
            keys += against._mustered(self.state.muster.key) * _AS_TARGET
        return self.state.dice(reason, sides, keys)

    def tell(self, kind: str, **columns: Any) -> None:
        """An event about these figures. Warriors are told by their numbers, and points as [x, y]."""
        if self.state.listener.wants(kind) and len(self):
            told = {name: _plain(column) for name, column in {"figure": self, **columns}.items()}
            self.state.listener.hear(kind, self.state.ticket[self.battles], **told)

    def tell_turn(self, cause: str) -> None:
        if self.state.listener.wants("turn"):
            self.tell("turn", facing=self.front, cause=cause)

    def take_token(self, cause: str) -> Array:
        """Returns how many each now has."""
        self.tokens = tokens = self.tokens + 1
        if self.state.listener.wants("token"):
            self.tell("token", section=self.section, tokens=tokens, cause=cause)
        return tokens

    def tell_use(self, deed: Ability | str, worked: Mask | bool = True) -> None:
        if self.state.listener.wants("use"):
            if isinstance(deed, str):
                number = np.full(len(self), PLAIN_DEEDS.index(deed))
            else:
                number = len(PLAIN_DEEDS) + np.bitwise_count(self.deeds & np.uint64(deed.bit - 1)).astype(np.intp)
            self.tell("use", deed=number, hit=np.broadcast_to(worked, len(self)))


def _plain(column: Any) -> Any:
    if isinstance(column, Warriors):
        return column._mustered(column.state.muster.number)
    return np.stack([column.x, column.y]).astype(float).round(4) if isinstance(column, Vec) else column


def touching_square(state: State) -> float:
    return (state.settings.base + TOUCH) ** 2


class Around:
    """Every other base as seen from each of some warriors, or from where they would be: (dials, warriors)."""

    def __init__(self, warriors: Warriors, spot: Vec | None = None, *, whole_block: bool = False) -> None:
        self.warriors, self.state, self._whole_block = warriors, warriors.state, whole_block
        self.spot = spot = spot or warriors.spot
        if whole_block:
            self.offset = Vec(self.state.x - spot.x, self.state.y - spot.y)
        else:
            self.offset = Vec(self.of(self.state.x), self.of(self.state.y))
            self.offset.x -= spot.x
            self.offset.y -= spot.y
        own = warriors.body.rows * len(warriors) + np.arange(len(warriors))
        self.offset.x.reshape(-1)[own] = AWAY

    def of(self, values: Array) -> Array:
        """The columns of a (dials, battles) array that go with these warriors."""
        return values if self._whole_block else values.take(self.warriors.battles, axis=-1, mode="wrap")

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
    def friendly(self) -> Mask:
        friendly: Mask = self.of(self.state.owner) == self.warriors.owner
        return friendly

    @cached_property
    def in_front(self) -> Mask:
        return in_arc(self.warriors.facing, self.warriors.arc, self.offset, self.gap)

    @property
    def foes_touching(self) -> Mask:
        return self.touching & ~self.friendly

    @property
    def friends_touching(self) -> Mask:
        return self.touching & self.friendly

    @property
    def engaged(self) -> Mask:
        engaged: Mask = np.logical_or.reduce(self.foes_touching, axis=0)
        return engaged

    def each(self, mask: Mask) -> tuple[Array, Warriors]:
        """The figures that a mask marks, each with the index of the warrior that it is around."""
        rows, index = np.divmod(np.flatnonzero(mask), max(1, len(self.warriors)))
        return index, Warriors(self.state, rows, self.warriors.battles.take(index, mode="wrap"))


def tally(index: Array, size: int) -> Array:
    """How often each of so many indices occurs."""
    return np.bincount(index, minlength=size).astype(np.int16)
