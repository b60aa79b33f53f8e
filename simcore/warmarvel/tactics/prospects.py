"""The best use of some options: what is in reach now, and what is worth walking to."""

from collections.abc import Iterable, Sequence
from functools import reduce
from typing import NamedTuple

import numpy as np

from ...arrays import Array, Mask, at_least, at_most, both, either, ones, only_if
from ..cast import Cast
from ..ground import BEYOND, in_reach
from ..order import DIRECT_ATTACKS
from ..situation import Others, Situation
from ..skills import Effect
from .appraisal import PRIZE, Appraisal
from .bids import best_bid, bid, if_worthwhile, less
from .footings import FARTHEST, Sightings
from .openings import top_few
from .options import Option, Options

MOST_BIDS = 6_000_000  # rows of a table, at 16 bytes each
_FOR_EVER = 15  # turns, which halve any value to nothing
ELUSIVE = 2  # extra turns that it takes to catch such an enemy


class Prospects(NamedTuple):
    """Bids. Those for `later` are labelled with the range to walk to."""

    here: Array
    later: Array

    def or_better(self, other: "Prospects") -> "Prospects":
        return Prospects(*map(np.maximum, self, other))


NO_PROSPECTS = Prospects(np.zeros(1, np.uint32), bid(np.zeros(1, np.int16), 0))


def weigh(options: Options, others: Others, each: Iterable[Option]) -> Prospects:
    now, (here, later) = options.now, NO_PROSPECTS
    for option in each:
        near = option.in_reach(others)
        if option.usable:
            values = _after_landing(options, others, option, in_all(now, option, near))
            here = np.maximum(here, best_bid(values, option.what, others.first_place))
        if option.walk_to:
            turns = others.note(
                ("turns", option.range.tobytes() if option.range.size == 1 else option.what),
                lambda reach=option.range: _turns(now, others, reach),  # type: ignore[misc]
            )
            values = _discounted(option, near, others.overhead, now.stat(now.cast.flies), turns)
            later = np.maximum(later, best_bid(values, option.range, others.first_place))
    return Prospects(here, later)


class Attacks:
    """The best direct attack, and the best charge. Where a footing settles those, `weigh` is done beforehand."""

    def __init__(self, appraisal: Appraisal) -> None:
        cast, self._sightings = appraisal.cast, Sightings(appraisal.cast)
        board, count = cast.settings.board, self._sightings.count
        plain = not (cast.limited or cast.multiple or cast.mobile or cast.settings.scenario.hold)
        open_ground = not cast.ground.obstructed and board.width + board.depth <= BEYOND
        small = count <= BEYOND and count * appraisal.footings.size <= MOST_BIDS
        tabled = appraisal.tabled and plain and open_ground and small
        self._table = _tabulate(appraisal, self._sightings) if tabled else None

    def best(self, options: Options) -> tuple[Prospects, Array, Sequence[Option]]:
        """With the options that were weighed one by one."""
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
        return Prospects(here, later), if_worthwhile(charges), []


def _tabulate(appraisal: Appraisal, sightings: Sightings) -> Array:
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
            later = np.maximum(later, bid(_discounted(option, near, overhead, me.stat(cast.flies), turns), reach))
        runs = appraisal.table(charge)[some].take(gap, axis=-1, mode="clip")
        lanes = here, later, bid(only_if(closed_with & (gap > 0), runs), charge), from_above
        table[some] = np.stack(lanes, axis=-1) - _places(cast, me.who, footings.shape[1])
    return table.reshape(-1, 4)


def _places(cast: Cast, who: Array, targets: int) -> Array:
    """Of a table's targets, where those never change."""
    if cast.gathered:
        return np.zeros(1, np.uint32)
    own_rows = np.array([rows.stop - rows.start for rows in cast.teams])[cast.team.take(who)]
    places: Array = (own_rows + np.arange(targets).reshape(-1, 1, 1, 1, 1)).astype(np.uint32)[..., None]
    return places


def in_all(now: Situation, option: Option, near: Mask) -> Array:
    """An option's value on each figure in reach. With several targets, the best of them brings the next best too."""
    values = only_if(near, option.values)
    if option.what not in now.cast.multiple:
        return values
    struck = only_if(top_few(values, now.stat(now.cast.skills.targets[option.what])), values)
    rest = np.add.reduce(struck, axis=0, dtype=np.int32) - np.maximum.reduce(values, axis=0)
    with_the_rest: Array = values + only_if(values > 0, at_most(rest, PRIZE).astype(np.int16))
    return with_the_rest


def _discounted(option: Option, near: Mask, overhead: Mask | None, flies: Mask, turns: Array) -> Array:
    """What is out of reach is worth half for each turn of walking."""
    attainable = ~near
    if overhead is not None:
        attainable &= ones(overhead) <= ones(option.reaches_fliers | flies)
    discounted: Array = only_if(attainable, option.values) >> turns
    return discounted


def _turns(now: Situation, others: Others, reach: Array) -> Array:
    short = others.short_of(reach)
    turns = turns_to_walk(now.note(paces, lambda: paces(now.stat(now.cast.movement))), short)
    if now.cast.ground.obstructed:
        turns = either(short == BEYOND, _FOR_EVER, turns)
    if now.cast.mobile and not others.friends:
        # An enemy that shoots on the move is gone again before a blow can land, so only a charge catches it.
        skills = now.cast.skills
        elusive = others.note("elusive", lambda: others.stat((skills.after_move & (skills.range > 0)).max(axis=0)))
        turns = turns + only_if(both(elusive & ~others.held, reach == 0), ELUSIVE)
    return turns.astype(np.int16)


def paces(movement: Array) -> list[Array]:
    """How far one move goes, then two, and so on."""
    return [at_most(turns * movement.astype(np.int16), BEYOND).astype(np.int8) for turns in range(1, FARTHEST)]


def turns_to_walk(walked: list[Array], short: Array) -> Array:
    """At least one, since taking off is a move too."""
    turns: Array = reduce(np.add, (ones(short > areas) for areas in walked)) + 1
    return turns


def _after_landing(options: Options, others: Others, option: Option, values: Array) -> Array:
    """A flier that touches the ground pays for being there."""
    now = options.now
    if not (now.cast.settings.fliers_land and now.state.anyone_flew and now.flying.any() and (option.range == 0).any()):
        return values
    return values - only_if(~others.flying, only_if(option.range == 0, options.danger.of_landing))
