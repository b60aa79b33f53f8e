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
from .packed_scores import best_bid, bid, if_worthwhile, less
from .table_index import DistanceIndex

MOST_BIDS = 6_000_000  # rows of a table, at 16 bytes each


class Attacks:
    def __init__(self, appraisal: AttackValue) -> None:
        cast, self._sightings = appraisal.cast, DistanceIndex(appraisal.cast)
        board, count = cast.settings.board, self._sightings.count
        plain = not (cast.limited or cast.multiple or cast.mobile or cast.settings.scenario.hold)
        open_ground = not cast.ground.obstructed and board.width + board.depth <= BEYOND
        small = count <= BEYOND and count * appraisal.footings.size <= MOST_BIDS
        tabled = appraisal.tabled and plain and open_ground and small
        self._table = _tabulate(appraisal, self._sightings) if tabled else None

    def best(self, options: Options) -> tuple[BestOptions, Array, Sequence[Option]]:
        """The attacks, the bid for a charge, and any options that had to be weighed one by one."""
        now, enemies = options.now, options.now.enemies
        if self._table is None:
            each, charge = list(options.direct_attacks()), now.cast.spans[Effect.CHARGE].start
            charges = if_worthwhile(best_bid(options.charges(), charge, enemies.first_place))
            return weigh(options, enemies, each), charges, each
        index = options.appraisal.footings.split(now, self._sightings.now(now), self._sightings.count)
        bids = self._table.take(index, axis=0, mode="wrap")
        if now.cast.gathered:
            bids -= now.turn.places[enemies.rows, :, None].astype(np.uint32)
        here, later, charges, from_above = np.maximum.reduce(bids, axis=0).T.copy()
        if now.state.anyone_flew and now.flying.any():
            here = np.maximum(here, less(from_above, options.danger.of_landing))
        return BestOptions(here, later), if_worthwhile(charges), []


def _tabulate(appraisal: AttackValue, sightings: DistanceIndex) -> Array:
    """By footing and sighting: bids for here, later, a charge, and an attack for which the figure would land."""
    cast, footings = appraisal.cast, appraisal.footings
    table = np.empty((*footings.shape, sightings.count, 4), np.uint32)
    gap, overhead, closed_with = sightings.gap, sightings.overhead, sightings.closed_with
    lands, charge = closed_with & (gap == 0) & cast.settings.fliers_land, cast.spans[Effect.CHARGE].start
    for some in np.array_split(np.arange(len(table)), min(len(table), 1 + table.size // 400_000)):  # to stay in cache
        me = footings.grid(some)[0]
        here = later = from_above = bid(np.zeros((len(some), *table.shape[1:-1]), np.int16), 0)
        for skill in (skill for effect in DIRECT_ATTACKS for skill in cast.spans[effect]):
            reach, high = me.stat(cast.skills.range, skill), me.stat(cast.skills.reaches_fliers, skill)
            option = Option(skill, appraisal.table(skill)[some], reach, high)
            near, touches = in_reach(gap, reach, overhead, high), lands & (reach == 0)
            here = np.maximum(here, bid(only_if(near & ~touches, option.values), skill))
            from_above = np.maximum(from_above, bid(only_if(near & touches, option.values), skill))
            turns = turns_to_walk(paces(me.stat(cast.movement)), at_least(gap - reach, 0))
            later = np.maximum(later, bid(discounted(option, near, overhead, me.stat(cast.flies), turns), reach))
        runs = appraisal.table(charge)[some].take(gap, axis=-1, mode="clip")
        lanes = here, later, bid(only_if(closed_with & (gap > 0), runs), charge), from_above
        table[some] = np.stack(lanes, axis=-1) - _places(cast, me.who, footings.shape[1])
    return table.reshape(-1, 4)


def _places(cast: FigureTables, who: Array, targets: int) -> Array:
    """Of a table's targets, where those never change."""
    if cast.gathered:
        return np.zeros(1, np.uint32)
    own_rows = np.array([rows.stop - rows.start for rows in cast.teams])[cast.team.take(who)]
    places: Array = (own_rows + np.arange(targets).reshape(-1, 1, 1, 1, 1)).astype(np.uint32)[..., None]
    return places
