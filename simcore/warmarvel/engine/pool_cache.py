"""What depends only on two figures and one detail, such as the pools of an attack, is worked out once."""

from collections.abc import Callable, Sequence
from functools import cached_property

import numpy as np

from ...arrays import Array, ones
from ..model.totals import WOUNDED
from ..skills import Effect
from .memo import Memo
from .selection import Selection
from .stats import CurrentStats, every_pair, usual_stats
from .tables import FigureTables

LARGEST_TABLE = 4_000_000  # entries; past it, working a value out when it is needed is cheaper than tabling it
_CONDITIONS = 8  # the figure is wounded, the other is, the other is held

WorkOut = Callable[[CurrentStats, Array, CurrentStats], Sequence[Array]]
"""From a figure, the detail and the other figure to some arrays, each with a last axis of the same length."""


class PairCache:
    """Beforehand, where wounds, holds and lapses are all that changes; otherwise as it is needed."""

    def __init__(self, tables: FigureTables, details: int, work_out: WorkOut) -> None:
        self._tables, self._work_out = tables, work_out
        self._shape = len(tables.lapses), details, tables.size, tables.rows, 2, 2, 2
        self._size = int(np.prod(self._shape))
        self._type = np.min_scalar_type(self._size)

    def look_up(self, figure: Selection, detail: Array, other: Selection) -> list[Array]:
        tables = self._tables
        if tables.modifiers.keys or self._size > LARGEST_TABLE:
            return self._recall(figure.stats, np.broadcast_to(detail, len(figure)), other.stats)
        condition = 4 * ones(figure.health == WOUNDED) + 2 * ones(other.health == WOUNDED)
        if figure.state.anyone_grappled:
            condition += ones(other.holder > 0)
        per_figure, per_detail = tables.rows * _CONDITIONS, tables.size * tables.rows * _CONDITIONS
        index = (
            np.asarray(other.matchup_row if tables.rows_in_turn_order else other.rows).astype(self._type) * _CONDITIONS
        )
        index = index + condition.view(np.uint8)
        index += detail.astype(self._type) * per_detail
        index += figure.figure_id.astype(self._type) * per_figure
        if tables.lapsing:
            lapse_index = tables.lapse_index.take(figure.of_battle(figure.state.lapsed))
            index += lapse_index.astype(self._type) * (self._shape[1] * per_detail)
        index = index.astype(np.intp)
        return [plane.take(index, axis=0, mode="wrap") for plane in self._table]

    @cached_property
    def _table(self) -> list[Array]:
        tables, (figure, other) = self._tables, every_pair(self._tables, conditions=3)
        lapse_index, detail, _, _, wounded, other_wounded, held = np.indices(self._shape, sparse=True)
        lapsed = tables.lapses[lapse_index]
        pair = (
            usual_stats(tables, figure, wounded > 0, lapsed=lapsed),
            usual_stats(tables, other, other_wounded > 0, held > 0, lapsed),
        )
        planes = self._work_out(pair[0], detail, pair[1])
        return [np.broadcast_to(each, (*self._shape, each.shape[-1])).reshape(self._size, -1).copy() for each in planes]

    def _recall(self, figure: CurrentStats, detail: Array, other: CurrentStats) -> list[Array]:
        def work_out(index: tuple[Array, ...]) -> Sequence[Array]:
            return self._work_out(figure.only(detail.shape, index), detail[index], other.only(detail.shape, index))

        prints = figure.fingerprint("attacker", detail) + other.fingerprint("target")
        return self._memo.recall(prints, range(self._memo.planes), work_out)

    @cached_property
    def _memo(self) -> Memo:
        anyone = usual_stats(self._tables, np.zeros(1, np.intp))
        sample = self._work_out(anyone, np.zeros(1, np.int8), anyone)
        return Memo(len(sample), sample[0].dtype, sample[0].shape[1:])


class HoldCache:
    """The same for a function of a captive, its holder and the skill that took hold."""

    def __init__(
        self, tables: FigureTables, work_out: Callable[[CurrentStats, CurrentStats, Array], Sequence[Array]]
    ) -> None:
        self._first, grips = tables.spans[Effect.HOLD].start, tables.spans[Effect.HOLD]
        self._pairs = PairCache(
            tables, len(grips), lambda holder, n, captive: work_out(captive, holder, grips.start + n)
        )

    def look_up(self, captive: Selection, holder: Selection) -> list[Array]:
        return self._pairs.look_up(holder, captive.grip - self._first, captive)
