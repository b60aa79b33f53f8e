"""The best use of some options: what is in reach now, and what is worth walking to."""

from collections.abc import Iterable
from functools import partial, reduce
from typing import NamedTuple

import numpy as np

from ....arrays import Array, Mask, at_most, both, either, ones, only_if
from ...engine.others import Others
from ...engine.situation import Situation
from ...model.distance import BEYOND
from .attack_extras import top_few
from .attack_value import PRIZE
from .options import Option, Options
from .packed_scores import pack, pack_best
from .table_index import FARTHEST

_FOR_EVER = 15  # turns, which halve any value to nothing
ELUSIVE = 2  # extra turns that it takes to catch such an enemy


class BestOptions(NamedTuple):
    """Bids. Those for `later` are labelled with the range to walk to."""

    here: Array
    later: Array

    def or_better(self, other: "BestOptions") -> "BestOptions":
        return BestOptions(*map(np.maximum, self, other))


NO_OPTIONS = BestOptions(np.zeros(1, np.uint32), pack(np.zeros(1, np.int16), 0))


def weigh(options: Options, others: Others, each: Iterable[Option]) -> BestOptions:
    now, (here, later) = options.now, NO_OPTIONS
    for option in each:
        near = option.in_reach(others)
        if option.usable:
            values = _after_landing(options, others, option, in_all(now, option, near))
            here = np.maximum(here, pack_best(values, option.what, others.first_place))
        if option.walk_to:
            alike = option.range.tobytes() if option.range.size == 1 else option.what
            turns = others.cached(("turns", alike), partial(_turns, now, others, option.range))
            values = discounted(option, near, others.overhead, now.stat(now.tables.flies), turns)
            later = np.maximum(later, pack_best(values, option.range, others.first_place))
    return BestOptions(here, later)


def in_all(now: Situation, option: Option, near: Mask) -> Array:
    """An option's value on each figure in reach. With several targets, the best of them brings the next best too."""
    values = only_if(near, option.values)
    if option.what not in now.tables.multiple:
        return values
    struck = only_if(top_few(values, now.stat(now.tables.skills.targets[option.what])), values)
    rest = np.add.reduce(struck, axis=0, dtype=np.int32) - np.maximum.reduce(values, axis=0)
    with_the_rest: Array = values + only_if(values > 0, at_most(rest, PRIZE).astype(np.int16))
    return with_the_rest


def discounted(option: Option, near: Mask, overhead: Mask | None, flies: Mask, turns: Array) -> Array:
    """What is out of reach is worth half for each turn of walking."""
    attainable = ~near
    if overhead is not None:
        attainable &= ones(overhead) <= ones(option.reaches_fliers | flies)
    worth: Array = only_if(attainable, option.values) >> turns
    return worth


def _turns(now: Situation, others: Others, reach: Array) -> Array:
    short = others.short_of(reach)
    turns = turns_to_walk(now.cached(paces, lambda: paces(now.stat(now.tables.movement))), short)
    if now.tables.ground.obstructed:
        turns = either(short == BEYOND, _FOR_EVER, turns)
    if now.tables.mobile and not others.friends:
        # An enemy that shoots on the move is gone again before a blow can land, so only a charge catches it.
        skills = now.tables.skills
        elusive = others.cached("elusive", lambda: others.stat((skills.after_move & (skills.range > 0)).max(axis=0)))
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
    if not (
        now.tables.settings.fliers_land and now.state.anyone_flew and now.flying.any() and (option.range == 0).any()
    ):
        return values
    return values - only_if(~others.flying, only_if(option.range == 0, options.move_cost.of_landing))
