"""The best direct attack and the best charge. Where a footing and a sighting settle those, they are tabled."""

from collections.abc import Sequence

import numpy as np

from ....arrays import Array, at_least, only_if
from ...engine.fielded_figure import DIRECT_ATTACKS
from ...engine.tables import FigureTables
from ...model.distance import BEYOND, in_reach
from ...skills import Effect
from .attack_value import AttackValue
from .best_options import BestOptions, discounted, paces, turns_to_walk, weigh
from .options import Option, Options
from .packed_scores import if_worthwhile, less, pack, pack_best
from .table_index import DistanceIndex

MOST_PACKED_ROWS = 6_000_000  # rows of a table, at 16 bytes each


class AttackTable:
    def __init__(self, attack_value: AttackValue) -> None:
        tables, self._distances = attack_value.tables, DistanceIndex(attack_value.tables)
        board, count = tables.settings.board, self._distances.count
        plain = not (tables.limited or tables.multiple or tables.mobile or tables.settings.scenario.hold)
        open_ground = not tables.ground.obstructed and board.width + board.depth <= BEYOND
        small = count <= BEYOND and count * attack_value.conditions.size <= MOST_PACKED_ROWS
        tabled = attack_value.tabled and plain and open_ground and small
        self._table = _tabulate(attack_value, self._distances) if tabled else None

    def best(self, options: Options) -> tuple[BestOptions, Array, Sequence[Option]]:
        """The attacks, the bid for a charge, and any options that had to be weighed one by one."""
        now, enemies = options.now, options.now.enemies
        if self._table is None:
            each, charge = list(options.direct_attacks()), now.tables.spans[Effect.CHARGE].start
            charges = if_worthwhile(pack_best(options.charges(), charge, enemies.first_place))
            return weigh(options, enemies, each), charges, each
        index = options.attack_value.conditions.split(now, self._distances.now(now), self._distances.count)
        packed = self._table.take(index, axis=0, mode="wrap")
        if now.tables.rows_in_turn_order:
            packed -= now.turn.places[enemies.rows, :, None].astype(np.uint32)
        here, later, charges, from_above = np.maximum.reduce(packed, axis=0).T.copy()
        if now.state.anyone_flew and now.flying.any():
            here = np.maximum(here, less(from_above, options.move_cost.of_landing))
        return BestOptions(here, later), if_worthwhile(charges), []


def _tabulate(attack_value: AttackValue, distances: DistanceIndex) -> Array:
    """By footing and sighting: bids for here, later, a charge, and an attack for which the figure would land."""
    tables, conditions = attack_value.tables, attack_value.conditions
    table = np.empty((*conditions.shape, distances.count, 4), np.uint32)
    gap, overhead, closed_with = distances.gap, distances.overhead, distances.closed_with
    lands, charge = closed_with & (gap == 0) & tables.settings.fliers_land, tables.spans[Effect.CHARGE].start
    for some in np.array_split(np.arange(len(table)), min(len(table), 1 + table.size // 400_000)):  # to stay in cache
        me = conditions.grid(some)[0]
        here = later = from_above = pack(np.zeros((len(some), *table.shape[1:-1]), np.int16), 0)
        for skill in (skill for effect in DIRECT_ATTACKS for skill in tables.spans[effect]):
            reach, high = me.stat(tables.skills.range, skill), me.stat(tables.skills.reaches_fliers, skill)
            option = Option(skill, attack_value.table(skill)[some], reach, high)
            near, touches = in_reach(gap, reach, overhead, high), lands & (reach == 0)
            here = np.maximum(here, pack(only_if(near & ~touches, option.values), skill))
            from_above = np.maximum(from_above, pack(only_if(near & touches, option.values), skill))
            turns = turns_to_walk(paces(me.stat(tables.movement)), at_least(gap - reach, 0))
            later = np.maximum(later, pack(discounted(option, near, overhead, me.stat(tables.flies), turns), reach))
        runs = attack_value.table(charge)[some].take(gap, axis=-1, mode="clip")
        lanes = here, later, pack(only_if(closed_with & (gap > 0), runs), charge), from_above
        table[some] = np.stack(lanes, axis=-1) - _places(tables, me.figure_id, conditions.shape[1])
    return table.reshape(-1, 4)


def _places(tables: FigureTables, figure_id: Array, targets: int) -> Array:
    """Of a table's targets, where those never change."""
    if tables.rows_in_turn_order:
        return np.zeros(1, np.uint32)
    own_rows = np.array([rows.stop - rows.start for rows in tables.teams])[tables.team.take(figure_id)]
    places: Array = (own_rows + np.arange(targets).reshape(-1, 1, 1, 1, 1)).astype(np.uint32)[..., None]
    return places
