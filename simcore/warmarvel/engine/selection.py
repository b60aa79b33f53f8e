"""Rules see the state through a `Selection`: one figure in each of some battles, with plain attributes.

A rule need not ask whether anyone flies, is held or listens. The selection does. Where it is plain without a look at
the battles that nobody is meant, None stands in for an empty selection or action, and costs nothing to make.
"""

from collections.abc import Callable, Mapping, Sized
from dataclasses import dataclass
from functools import cached_property, wraps
from typing import Any, TypeVar, cast

import numpy as np

from ...arrays import Array, Mask, marked, spread, where_true
from ...events import Listener
from ...random_keys import nth, purpose
from ..model.totals import WOUNDED, total
from .modifiers import ActiveModifiers
from .pool_arrays import Pools
from .state import EVERYONE, State
from .stats import CurrentStats

SubjectT = TypeVar("SubjectT", bound=Sized)
ReportT = TypeVar("ReportT", bound=Callable[..., None])


def skip_if_empty(rule: Callable[[SubjectT], None]) -> Callable[[SubjectT | None], None]:
    """Skip a rule whose selection or action is in no battle."""

    @wraps(rule)
    def guarded(subject: SubjectT | None) -> None:
        if subject:
            rule(subject)

    return guarded


def emits(kind: str) -> Callable[[ReportT], ReportT]:
    """Skip a function that only emits this kind of event, unless the `listener` of its first argument wants it."""

    def guard(report: ReportT) -> ReportT:
        @wraps(report)
        def guarded(subject: Any, *others: object) -> None:
            if subject.listener.wants(kind):
                report(subject, *others)

        return cast(ReportT, guarded)

    return guard


@dataclass(frozen=True)
class TurnContext:
    state: State
    key: Array  # each battle's key for this round, and for this action if a figure has several
    listener: Listener

    def select(self, figures: Mask, first_row: int = 0) -> "Selection":
        """Select the figures marked in a mask of (rows, battles), whose rows run on from that one."""
        rows, battles = marked(figures)
        return Selection(self, rows + first_row, battles)

    def everyone(self) -> "Selection":
        state = self.state
        return self.select(np.broadcast_to(state.stat(state.tables.present, EVERYONE), state.health.shape))

    def emit(self, kind: str, when: Mask, **columns: Array) -> None:
        """Emit an event about whole battles, in those where `when` holds."""
        if len(battles := where_true(when)):
            values = {name: spread(each, len(when)).take(battles, axis=-1) for name, each in columns.items()}
            self.listener.on_event(kind, self.state.battle_id.take(battles), **values)


class _Column:
    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name

    def __get__(self, figures: "Selection", owner: type) -> Array:
        return figures.read(getattr(figures.state, self.name))

    def __set__(self, figures: "Selection", values: Array | int) -> None:
        figures.write(getattr(figures.state, self.name), values)


class Selection:
    """Its columns, such as `health`, read and write the state's arrays of the same names."""

    x, y, health, helped, flying = _Column(), _Column(), _Column(), _Column(), _Column()
    holder, holding, grip, figure_id, matchup_row = _Column(), _Column(), _Column(), _Column(), _Column()

    def __init__(self, context: TurnContext, rows: Array | int, battles: Array) -> None:
        self.context, self.rows, self.battles = context, rows, battles
        self.state, self.tables, self.listener = context.state, context.state.tables, context.listener

    def __len__(self) -> int:
        return len(self.battles)

    @cached_property
    def _cells(self) -> Array:
        if isinstance(self.rows, int):
            return self.battles + self.rows * len(self.state)
        cells = spread(self.rows, len(self)).astype(np.intp)
        cells *= len(self.state)
        cells += self.battles
        return cells

    def read(self, values: Array) -> Array:
        """Return these figures' entries in a (rows, battles) array. What all battles share stays a single value."""
        if isinstance(self.rows, int):
            return self.of_battle(values[self.rows])
        return values.take(self.rows if values.shape[-1] == 1 else self._cells, mode="wrap")

    def write(self, values: Array, new: Array | int) -> None:
        if isinstance(self.rows, int):
            values[self.rows][self.battles] = new
        else:
            values.ravel()[self._cells] = new

    def of_battle(self, values: Array) -> Array:
        """Return these battles' entries in an array with one for each battle, or its one entry for all."""
        return values.copy() if len(values) == 1 and len(self) else values.take(self.battles, mode="wrap")

    def in_battles(self, values: Array) -> Array:
        """Return these battles' entries along an array's last axis, repeating an entry that all share."""
        return spread(values, len(self)) if values.shape[-1] == 1 else values.take(self.battles, -1, mode="wrap")

    def stat(self, table: Array, row: Array | int = 0) -> Array:
        """Read one of the `FigureTables`. `row` is the skill, in a table of skills."""
        figure_id = self.figure_id
        return table.take(figure_id if isinstance(row, int) and not row else self.tables.at(row, figure_id))

    @property
    def stats(self) -> CurrentStats:
        wounded, lapsed = self.health == WOUNDED, self.of_battle(self.state.lapsed)
        return CurrentStats(self.tables, self.figure_id, wounded, self.holder > 0, lapsed, self._modifiers)

    @cached_property
    def _modifiers(self) -> ActiveModifiers:
        return self.state.modifiers.of(lambda amounts: amounts.reshape(len(amounts), -1).take(self._cells, axis=1))

    def where(self, condition: Mask) -> "Selection":
        return self.take(spread(condition, len(self)).nonzero()[0])

    def take(self, which: Array) -> "Selection":
        """Return these entries in that order. A battle may come up more than once."""
        rows = self.rows if isinstance(self.rows, int) else self.rows.take(which)
        return Selection(self.context, rows, self.battles.take(which))

    def others(self, rows: Array | int) -> "Selection":
        """Return other figures in the same battles."""
        return Selection(self.context, rows, self.battles)

    def those_flying(self) -> "Selection | None":
        return self.where(self.flying) if self.state.anyone_flew else None

    def those_held(self) -> "Selection | None":
        return self.where(self.holder > 0) if self.state.anyone_grappled else None

    def those_holding(self) -> "Selection | None":
        return self.where(self.holding > 0) if self.state.anyone_grappled else None

    def where_flight_or_holds_matter(self, condition: Mask) -> "Selection | None":
        """Do `where`, but select nobody in a block in which nobody has yet flown or grappled."""
        return self.where(condition) if self.state.anyone_flew or self.state.anyone_grappled else None

    def holders(self) -> "Selection":
        return self.others(self.holder - 1)

    def set_holder(self, holder: "Selection", grip: Array) -> None:
        self.state.anyone_grappled = True
        self.holder, self.grip = np.add(holder.rows, 1), grip

    def distance_to(self, other: "Selection") -> Array:
        return self.tables.ground.distance(other.x - self.x, other.y - self.y)

    def shot_at(self, target: "Selection") -> Array:
        """Return the distance to the target if there is a line of fire, and otherwise `BEYOND`."""
        ground, dx, dy = self.tables.ground, target.x - self.x, target.y - self.y
        return ground.shot(self.x, self.y, dx, dy, ground.distance(dx, dy), self.flying | target.flying)

    def keys(self, reason: str) -> Array:
        """Return the keys of the dice that these figures roll, for that reason, this round."""
        return self.context.key.take(self.battles, mode="wrap") + (self.stat(self.tables.key) + purpose(reason))

    @property
    def key_as_target(self) -> Array:
        return nth("target", self.stat(self.tables.key))

    def roll(self, keys: Array, pools: Pools) -> Array:
        """Roll pools that stand side by side, and return their totals as (pools, figures)."""
        return total(self.tables.dice.sums(keys, pools.dice), pools.pips).T

    def emit(self, kind: str, when: Mask | bool = True, **columns: "Array | int | str | Selection") -> None:
        """Emit an event about these figures, in those of the battles where `when` holds."""
        if not (self.listener.wants(kind) and self):
            return
        keep = slice(None) if when is True else spread(when, len(self)).nonzero()[0]

        def column(value: "Array | int | str | Selection") -> Array | str:
            value = value.stat(self.tables.number) if isinstance(value, Selection) else value
            return value if isinstance(value, str) else spread(value, len(self))[keep]

        if len(battles := self.battles[keep]):
            values = {name: column(value) for name, value in ({"figure": self} | columns).items()}
            self.listener.on_event(kind, self.state.battle_id.take(battles), **values)

    @property
    def position(self) -> dict[str, Any]:
        """Events give a position in areas, which are whole unless a ruler is used."""
        grain = self.tables.ground.grain
        return {"x": self.x, "y": self.y} if grain == 1 else {"x": self.x / grain, "y": self.y / grain}

    @emits("moved")
    def emit_move(self) -> None:
        # An attacker is selected once for each target, and moves only once.
        figure = self.take(np.unique(self.battles, return_index=True)[1]) if isinstance(self.rows, int) else self
        figure.emit("moved", **figure.position, flying=figure.flying)

    @emits("roll")
    def emit_rolls(self, other: "Selection", pools: Pools, totals: Array, roles: Mapping[str, Mask | bool]) -> None:
        """Emit rolls that these figures and the others make by turns. `roles` names each and says where it counts."""
        for number, (role, counts) in enumerate(roles.items()):
            roller, against = (other, self) if number % 2 else (self, other)
            dice, pips = pools.dice[:, number], pools.pips[:, number]
            roller.emit("roll", counts, role=role, against=against, dice=dice, pips=pips, total=totals[number])
