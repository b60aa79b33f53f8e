"""The best use of each list of options: what is in reach now, and what is worth walking to."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ...arrays import Array, Mask, at_most, both, either, first_row, ones, only_if, pick, row_numbers
from ..action import Action
from ..ground import BEYOND
from ..situation import Others, Situation
from .appraisal import PRIZE
from .openings import top_few
from .options import Option, Options, scaled

NEVER = -(2**30)
_FOR_EVER = 15  # turns, which halve any value to nothing
ELUSIVE = 2  # extra turns that it takes to catch such an enemy
FARTHEST = 4  # turns of walking; anything further is valued as if it were this far


class Offer(NamedTuple):
    score: Array
    action: Action

    def or_better(self, other: "Offer") -> "Offer":
        return Offer(np.maximum(self.score, other.score), self.action.unless(other.score > self.score, other.action))


class Goal(NamedTuple):
    """The best thing to walk to: its value at full pace, its offset, how near to get, and how far that is."""

    value: Array
    dx: Array
    dy: Array
    reach: Array
    short: Array

    def or_better(self, other: "Goal") -> "Goal":
        better = other.value > self.value
        return Goal(*(either(better, theirs, mine) for mine, theirs in zip(self, other, strict=True)))


def weigh(options: Options, others: Others, each: Sequence[Option]) -> tuple[Offer, Goal]:
    """The best of these options that is in reach, and the best that is worth walking to."""
    now = options.now
    reached = [option.in_reach(others) for option in each]
    close = [(option, near) for option, near in zip(each, reached, strict=True) if option.usable]
    here = [_after_landing(options, others, option, in_all(now, option, near)) for option, near in close]
    score, what, target = _best_of(here, [option.what for option, _ in close])
    action = Action(what, others.row_of(target))
    if now.cast.mobile:  # an attack that could follow a move, and does not, leaves a flier as it is
        action = replace(action, aloft=ones(now.flying))

    far = [(option, near) for option, near in zip(each, reached, strict=True) if option.walk_to]
    later = [_discounted(now, others, option, near) for option, near in far]
    value, areas, place = _best_of(later, [option.range for option, _ in far])
    target = row_numbers(len(others.numbers)) == place
    value = scaled(value, options.temper.walking)
    dx, dy = pick(target, others.dx), pick(target, others.dy)
    goal = Goal(value, dx, dy, areas, now.short_of(dx, dy, now.cast.ground.distance(dx, dy), areas))
    return Offer(either(score > 0, score.astype(np.int32), NEVER), action), goal


def in_all(now: Situation, option: Option, near: Mask) -> Array:
    """An option's value on each figure in reach. With several targets, the best of them brings the next best too."""
    values = only_if(near, option.values)
    if option.what not in now.cast.multiple:
        return values
    struck = only_if(top_few(values, now.stat(now.cast.skills.targets[option.what])), values)
    rest = np.add.reduce(struck, axis=0, dtype=np.int32) - np.maximum.reduce(values, axis=0)
    with_the_rest: Array = values + only_if(values > 0, at_most(rest, PRIZE).astype(np.int16))
    return with_the_rest


def _best_of(scores: Sequence[Array], labels: Sequence[Array | int]) -> tuple[Array, Array, Array]:
    """The top score, its option's label and its figure's place. Ties go to the earliest option, then figure."""
    tops = [np.maximum.reduce(each, axis=0) for each in scores]
    top, label, target = tops[0], np.atleast_1d(labels[0]).astype(np.int8), first_row(scores[0] == tops[0])
    for its_scores, its_top, its_label in zip(scores[1:], tops[1:], labels[1:], strict=True):
        better = its_top > top
        if np.count_nonzero(better):
            top, label = np.maximum(top, its_top), either(better, its_label, label)
            target = either(better, first_row(its_scores == its_top), target)
    return top, label, target


def _discounted(now: Situation, others: Others, option: Option, near: Mask) -> Array:
    """What is out of reach is worth half for each turn of walking."""
    turns = others.note(
        ("turns", option.range.tobytes() if option.range.size == 1 else option.what),
        lambda: _turns(now, others, option.range),
    )
    attainable = ~near
    if others.overhead is not None:
        attainable &= ones(others.overhead) <= ones(option.reaches_fliers | now.stat(now.cast.flies))
    return only_if(attainable, option.values) >> turns


def _turns(now: Situation, others: Others, reach: Array) -> Array:
    short = others.short_of(reach)
    turns = turns_to_walk(now, short)
    if now.cast.ground.obstructed:
        turns = either(short == BEYOND, _FOR_EVER, turns)
    if now.cast.mobile and not others.friends:
        # An enemy that shoots on the move is gone again before a blow can land, so only a charge catches it.
        skills = now.cast.skills
        elusive = others.note("elusive", lambda: others.stat((skills.after_move & (skills.range > 0)).max(axis=0)))
        turns = turns + only_if(both(elusive & ~others.held, reach == 0), ELUSIVE)
    return turns.astype(np.int16)


def turns_to_walk(now: Situation, short: Array) -> Array:
    """At least one, since taking off is a move too."""

    def distances() -> list[Array]:
        pace = now.stat(now.cast.movement).astype(np.int16)
        return [at_most(turns * pace, BEYOND).astype(np.int8) for turns in range(1, FARTHEST)]

    turns: Array = sum((ones(short > walked) for walked in now.note("paces", distances)), np.ones(1, np.int8))
    return turns


def _after_landing(options: Options, others: Others, option: Option, values: Array) -> Array:
    """A flier that touches the ground pays for being there."""
    now = options.now
    if not (now.cast.settings.fliers_land and now.stat(now.cast.flies).any() and (option.range == 0).any()):
        return values
    return values - only_if(~others.flying, only_if(option.range == 0, options.cost_of_landing))
