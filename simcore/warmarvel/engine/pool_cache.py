"""What depends only on two figures and one detail, such as the pools of an attack, is worked out once."""

from collections.abc import Callable, Sequence
from functools import cached_property
from weakref import proxy

import numpy as np

from ...arrays import Array, ones
from ..model.totals import WOUNDED
from .memo import Memo
from .pool_arrays import Pools
from .selection import Selection
from .stats import CurrentStats, every_pair, usual_stats
from .tables import FigureTables

LARGEST_TABLE = 4_000_000  # entries; past it, working a value out when it is needed is cheaper than tabling it
_CONDITIONS = 8  # the figure is wounded, the other is, the other is held

PoolRule = Callable[[CurrentStats, Array, CurrentStats], Sequence[Pools]]
WorkOut = Callable[[CurrentStats, Array, CurrentStats], Sequence[Array]]


def cached_pools(rule: PoolRule, details: Sequence[int], figure: Selection, detail: Array, other: Selection) -> Pools:
    """Return the pools that a rule gives, side by side. `details` are the values that its detail can have."""

    def work_out(figure: CurrentStats, detail: Array, other: CurrentStats) -> list[Array]:
        pools = Pools.side_by_side(*rule(figure, detail, other))
        return [pools.dice, pools.pips]

    # The tables keep the cache, which holds them weakly so that both are freed at once.
    cache = figure.tables.cached(rule, lambda: PairCache(proxy(figure.tables), details, work_out))
    return Pools(*cache.look_up(figure, detail, other))


class PairCache:
    """It tables every case beforehand if only wounds, holds and lapses change, and otherwise remembers each as met.

    `details` are consecutive numbers. `work_out` takes a figure, a detail and the other figure, and returns arrays
    that each have a last axis of the same length.
    """

    def __init__(self, tables: FigureTables, details: Sequence[int], work_out: WorkOut) -> None:
        self._tables = tables
        self._first_detail = details[0]
        self._work_out = work_out
        self._shape = len(tables.lapses), len(details), tables.size, tables.rows, 2, 2, 2
        self._size = int(np.prod(self._shape))
        self._type = np.min_scalar_type(self._size)

    def look_up(self, figure: Selection, detail: Array, other: Selection) -> list[Array]:
        tables = figure.tables
        if tables.modifiers.keys or self._size > LARGEST_TABLE:
            return self._recall(figure.stats, detail, other.stats)
        condition = 4 * ones(figure.health == WOUNDED) + 2 * ones(other.health == WOUNDED)
        if figure.state.anyone_grappled:
            condition += ones(other.holder > 0)
        per_figure = tables.rows * _CONDITIONS
        per_detail = tables.size * per_figure
        index = np.asarray(other.matchup_row if tables.rows_in_turn_order else other.rows).astype(self._type)
        index = index * _CONDITIONS + condition.view(np.uint8)
        index += (detail - self._first_detail).astype(self._type) * per_detail
        index += figure.figure_id.astype(self._type) * per_figure
        if tables.lapsing:
            lapse_index = tables.lapse_index.take(figure.of_battle(figure.state.lapsed))
            index += lapse_index.astype(self._type) * (self._shape[1] * per_detail)
        index = index.astype(np.intp)
        return [plane.take(index, axis=0, mode="wrap") for plane in self._table]

    @cached_property
    def _table(self) -> list[Array]:
        tables = self._tables
        figure_id, other_id = every_pair(tables, spare_axes=3)
        lapse_index, detail, _, _, wounded, other_wounded, held = np.indices(self._shape, sparse=True)
        lapsed = tables.lapses[lapse_index]
        figure = usual_stats(tables, figure_id, wounded > 0, lapsed=lapsed)
        other = usual_stats(tables, other_id, other_wounded > 0, held > 0, lapsed)
        planes = self._work_out(figure, detail + self._first_detail, other)
        return [np.broadcast_to(each, (*self._shape, each.shape[-1])).reshape(self._size, -1).copy() for each in planes]

    def _recall(self, figure: CurrentStats, detail: Array, other: CurrentStats) -> list[Array]:
        def work_out(index: tuple[Array, ...]) -> Sequence[Array]:
            return self._work_out(figure.only(detail.shape, index), detail[index], other.only(detail.shape, index))

        prints = figure.fingerprint("attacker", detail) + other.fingerprint("target")
        return self._memo.recall(prints, range(self._memo.planes), work_out)

    @cached_property
    def _memo(self) -> Memo:
        anyone = usual_stats(self._tables, np.zeros(1, np.intp))
        sample = self._work_out(anyone, np.array([self._first_detail], np.int8), anyone)
        return Memo(len(sample), sample[0].dtype, sample[0].shape[1:])
