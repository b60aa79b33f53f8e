"""The best direct attack and the best charge are looked up, where condition and distance alone settle them."""

from collections.abc import Sequence

import numpy as np

from ....arrays import Array, at_least, at_most, only_if
from ...engine.tables import FigureTables
from ...model.distance import BEYOND, in_reach
from ...rules.legality import Situation, must_land
from ...skills import DIRECT_ATTACKS
from .attack_value import AttackValue
from .condition_index import fastest
from .options import FARTHEST, BestOptions, Option, Options, paces, turns_to_walk
from .packed_scores import if_worthwhile, less, pack, pack_best

MOST_PACKED_ROWS = 6_000_000  # at 16 bytes each; past it, every attack is weighed as it comes


class DistanceIndex:
    """This numbers each gap on open ground, with the target level, overhead, or to be closed with.

    A figure closes with a target by charging it or, within one area, by coming down from the air. Gaps past the last
    all play alike.
    """

    def __init__(self, tables: FigureTables) -> None:
        board, ground, pace = tables.settings.board, tables.ground, fastest(tables)
        corner = np.array([[board.width - 1], [board.depth - 1]], np.int32) * ground.grain
        longest = int(tables.skills.range[tables.skills_with(*DIRECT_ATTACKS)].max())
        self._gaps = min(int(ground.distance(*corner)[0]), longest + (FARTHEST - 1) * pace + 1) + 1
        self._heights = 2 if tables.flies.any() else 1
        self.count = self._heights * self._gaps + min(pace + 1, self._gaps)
        kind, gap = np.divmod(np.arange(self.count), self._gaps)
        self.gap, self.closed_with = gap.astype(np.int8), kind == self._heights
        self.overhead = (kind > 0) & ~self.closed_with

    def of(self, now: Situation) -> Array:
        enemies = now.enemies
        index, closed_with = at_most(enemies.gap, self._gaps - 1), now.chargeable
        if enemies.overhead is not None and self._heights > 1:
            index += only_if(enemies.overhead, self._gaps)
            if now.flying.any():
                closed_with = closed_with | (enemies.flying < now.flying) & (enemies.gap == 0)
        index += only_if(closed_with, self._heights * self._gaps)
        return index


class AttackTable:
    def __init__(self, attack_value: AttackValue) -> None:
        tables = attack_value.tables
        self._distances = DistanceIndex(attack_value.tables)
        board, count = tables.settings.board, self._distances.count
        plain = not (tables.limited or tables.multiple or tables.mobile or tables.settings.scenario.hold)
        open_ground = not tables.ground.obstructed and board.width + board.depth <= BEYOND
        small = count <= BEYOND and count * attack_value.conditions.size <= MOST_PACKED_ROWS
        tabled = attack_value.tabled and plain and open_ground and small
        self._table = _tabulate(attack_value, self._distances) if tabled else None

    def best(self, options: Options) -> tuple[BestOptions, Array, Sequence[Option]]:
        """Return the best attacks, the best charge, and any options that had to be weighed one by one."""
        now, enemies, charge = options.now, options.now.enemies, options.tables.charge
        if self._table is None:
            each = list(options.direct_attacks())
            charges = only_if(now.chargeable, options.value_on(enemies, charge))
            return options.best(enemies, each), if_worthwhile(pack_best(charges, charge, enemies.first_place)), each
        index = options.attack_value.conditions.with_axis(now, self._distances.of(now), self._distances.count)
        packed = self._table.take(index, axis=0, mode="wrap")
        if now.tables.rows_in_turn_order:
            packed -= now.turn.places[enemies.rows, :, None].astype(np.uint32)
        here, later, charges, from_above = np.maximum.reduce(packed, axis=0).T.copy()
        if now.state.anyone_flew and now.flying.any():
            here = np.maximum(here, less(from_above, options.cost.of_landing))
        return BestOptions(here, later), if_worthwhile(charges), []


def _tabulate(attack_value: AttackValue, distances: DistanceIndex) -> Array:
    """Precompute the best attack for each attacker, target, condition and distance.

    The four columns are packed scores: attack now, walk and then attack, charge, and land to attack.
    """
    tables, conditions = attack_value.tables, attack_value.conditions
    table = np.empty((*conditions.shape, distances.count, 4), np.uint32)
    gap, overhead, closed_with = distances.gap, distances.overhead, distances.closed_with
    for some in np.array_split(np.arange(len(table)), min(len(table), 1 + table.size // 400_000)):  # to stay in cache
        me = conditions.grid(some)[0]
        here = later = from_above = pack(np.zeros((len(some), *table.shape[1:-1]), np.int16), 0)
        for skill in tables.skills_with(*DIRECT_ATTACKS):
            reach = me.stat(tables.skills.range, skill)
            high = me.stat(tables.skills.reaches_fliers, skill)
            option = Option(skill, attack_value.table(skill)[some], reach, high)
            near = in_reach(gap, reach, overhead, high)
            lands = closed_with & must_land(tables.settings, reach, overhead)
            here = np.maximum(here, pack(only_if(near & ~lands, option.values), skill))
            from_above = np.maximum(from_above, pack(only_if(near & lands, option.values), skill))
            turns = turns_to_walk(paces(me.stat(tables.movement)), at_least(gap - reach, 0))
            later = np.maximum(later, pack(option.discounted(near, overhead, me.stat(tables.flies), turns), reach))
        runs = attack_value.table(tables.charge)[some].take(gap, axis=-1, mode="clip")
        columns = here, later, pack(only_if(closed_with & (gap > 0), runs), tables.charge), from_above
        table[some] = np.stack(columns, axis=-1) - _places(tables, me.figure_id, conditions.shape[1])
    return table.reshape(-1, 4)


def _places(tables: FigureTables, figure_id: Array, targets: int) -> Array:
    """Return the `Turn.places` of a table's targets where those never change, and otherwise 0."""
    if tables.rows_in_turn_order:
        return np.zeros(1, np.uint32)
    own_rows = np.array([rows.stop - rows.start for rows in tables.teams])[tables.team.take(figure_id)]
    places: Array = (own_rows + np.arange(targets).reshape(-1, 1, 1, 1, 1)).astype(np.uint32)[..., None]
    return places
