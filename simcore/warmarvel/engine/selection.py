"""How rule code sees the state: one figure in each of some battles, read and changed by plain attributes."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from ...arrays import Array, Mask, spread
from ...dice import Dice
from ...events import Listener
from ...random_keys import nth, purpose
from ..model.totals import WOUNDED
from .modifiers import ActiveModifiers
from .pool_arrays import Pools
from .state import State
from .stats import CurrentStats
from .tables import FigureTables


@dataclass(frozen=True)
class TurnContext:
    """What a turn's actions have to hand."""

    state: State
    dice: Dice
    battle_key: Array  # each battle's key for this round, and for this action if a figure has several
    listener: Listener


class _Column:
    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name

    def __get__(self, figures: "Selection", owner: type) -> Array:
        return figures.read(getattr(figures.state, self.name))

    def __set__(self, figures: "Selection", values: Array | int) -> None:
        figures.write(getattr(figures.state, self.name), values)


class Selection:
    x, y, health, helped, flying = _Column(), _Column(), _Column(), _Column(), _Column()
    holder, holding, grip, figure_id, matchup_row = _Column(), _Column(), _Column(), _Column(), _Column()

    def __init__(self, context: TurnContext, rows: Array | int, battles: Array) -> None:
        self.context, self.state, self.rows, self.battles = context, context.state, rows, battles

    def __len__(self) -> int:
        return len(self.battles)

    @property
    def tables(self) -> FigureTables:
        return self.state.tables

    @cached_property
    def _cells(self) -> Array:
        if isinstance(self.rows, int):
            return self.battles + self.rows * len(self.state)
        cells = spread(self.rows, len(self)).astype(np.intp)
        cells *= len(self.state)
        cells += self.battles
        return cells

    def read(self, values: Array) -> Array:
        """These figures' entries in a (rows, battles) array. What all battles share stays a single value."""
        if isinstance(self.rows, int):
            return self.of_battle(values[self.rows])
        return values.take(self.rows if values.shape[-1] == 1 else self._cells, mode="wrap")

    def write(self, values: Array, new: Array | int) -> None:
        if isinstance(self.rows, int):
            values[self.rows][self.battles] = new
        else:
            values.ravel()[self._cells] = new

    def of_battle(self, values: Array) -> Array:
        """These battles' entries in an array with one for each battle."""
        return values.copy() if len(values) == 1 and len(self) else values.take(self.battles, mode="wrap")

    def each(self, values: Array) -> Array:
        """The same, with an entry for every figure even if all battles share one."""
        return spread(values, len(self)) if len(values) == 1 else values.take(self.battles, mode="wrap")

    def where(self, condition: Mask) -> "Selection":
        return self.repeated(spread(condition, len(self)).nonzero()[0])

    def repeated(self, which: Array) -> "Selection":
        """These figures in that order, where a battle may come up more than once."""
        return Selection(
            self.context, self.rows if isinstance(self.rows, int) else self.rows.take(which), self.battles.take(which)
        )

    def beside(self, rows: Array | int) -> "Selection":
        """Other figures in the same battles."""
        return Selection(self.context, rows, self.battles)

    def stat(self, table: Array, row: Array | int = 0) -> Array:
        return table.take(self.figure_id if isinstance(row, int) and not row else self.tables.at(row, self.figure_id))

    @property
    def number(self) -> Array:
        return self.tables.number.take(self.figure_id)

    @property
    def position(self) -> dict[str, Any]:
        """As events tell it: in areas, which are whole unless a ruler is used."""
        grain = self.tables.ground.grain
        return {"x": self.x, "y": self.y} if grain == 1 else {"x": self.x / grain, "y": self.y / grain}

    def shot_at(self, target: "Selection") -> Array:
        """The distance to the target, if there is a line of fire."""
        ground, dx, dy = self.tables.ground, target.x - self.x, target.y - self.y
        return ground.shot(self.x, self.y, dx, dy, ground.distance(dx, dy), self.flying | target.flying)

    @property
    def stats(self) -> CurrentStats:
        lapsed = self.of_battle(self.state.lapsed)
        return CurrentStats(
            self.tables, self.figure_id, self.health == WOUNDED, self.holder > 0, lapsed, self._modifiers
        )

    @cached_property
    def _modifiers(self) -> ActiveModifiers:
        """They stay as they were when the action began."""
        return self.state.modifiers.of(lambda amounts: amounts.reshape(len(amounts), -1).take(self._cells, axis=1))

    def keys(self, reason: str) -> Array:
        """The keys of the dice that these figures roll, for that reason, this round."""
        keys: Array = self.context.battle_key.take(self.battles, mode="wrap") + (
            self.tables.key.take(self.figure_id) + purpose(reason)
        )
        return keys

    @property
    def key_as_target(self) -> Array:
        return nth("target", self.stat(self.tables.key))

    def wanted(self, kind: str) -> bool:
        return len(self) > 0 and self.context.listener.wants(kind)

    def emit(self, kind: str, when: Mask | bool = True, **columns: "Array | int | str | Selection") -> None:
        """An event about these figures, in those of the battles where `when` holds."""
        if not self.wanted(kind):
            return
        keep = slice(None) if when is True else spread(when, len(self)).nonzero()[0]

        def column(value: "Array | int | str | Selection") -> Array | str:
            value = value.number if isinstance(value, Selection) else value
            return value if isinstance(value, str) else spread(value, len(self))[keep]

        if len(battles := self.battles[keep]):
            told = {name: column(value) for name, value in ({"figure": self} | columns).items()}
            self.context.listener.on_event(kind, self.state.battle_id.take(battles), **told)

    def emit_roll(self, role: str, against: "Selection", pool: Pools, total: Array, when: Mask | bool = True) -> None:
        self.emit("roll", when, role=role, against=against, dice=pool.dice, pips=pool.pips, total=total)
