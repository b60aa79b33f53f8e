"""Actions that move the figure, each charged for where it ends."""

from typing import NamedTuple

import numpy as np

from ....arrays import Array, at_least, at_most, best, both, either, ones, only_if, pick, row_numbers
from ...action import MOVE, PASS
from ...model.distance import BEYOND, in_reach
from .attack_value import scaled
from .best_options import in_all, paces, turns_to_walk
from .move_cost import plays_for_time
from .options import Option, Options, inward
from .packed_scores import LOWEST, label_and_place, less, pack, score_of

_STILL = np.zeros(1, np.int8)


class ScoredMove(NamedTuple):
    """A bid, and the move that goes with it."""

    packed: Array
    aloft: Array
    dx: Array = _STILL
    dy: Array = _STILL

    def or_better(self, other: "ScoredMove") -> "ScoredMove":
        better = other.packed > self.packed
        move = (either(better, theirs, mine) for mine, theirs in zip(self[1:], other[1:], strict=True))
        return ScoredMove(np.maximum(self.packed, other.packed), *move)


class WalkGoal(NamedTuple):
    """The best thing to walk to: its value at full pace, its offset, how near to get, and how far that is."""

    value: Array
    dx: Array
    dy: Array
    reach: Array
    short: Array

    def or_better(self, other: "WalkGoal") -> "WalkGoal":
        better = other.value > self.value
        return WalkGoal(*(either(better, theirs, mine) for mine, theirs in zip(self, other, strict=True)))


def charge(options: Options, best_charge: Array) -> Array:
    now, enemies = options.now, options.now.enemies
    target, aloft = now.turn.place_is(label_and_place(best_charge)[1], enemies.rows), now.flying
    if now.state.anyone_flew and now.tables.settings.fliers_land:
        aloft = aloft & pick(target, enemies.flying)
    return less(best_charge, options.move_cost.of_moving(pick(target, enemies.dx), pick(target, enemies.dy), aloft))


def run_and_attack(options: Options, option: Option) -> ScoredMove:
    """An attack that may follow a move is made from the edge of its range: closing to it, or backing off to it."""
    now, enemies = options.now, options.now.enemies
    flies, short = now.stat(now.tables.flies), enemies.short_of(option.range)
    reachable = in_reach(short, now.movement, both(enemies.flying, ~flies), option.reaches_fliers)
    value, target = best(in_all(now, option, reachable))
    dx, dy, gap, flying = (pick(target, each) for each in (enemies.dx, enemies.dy, enemies.gap, enemies.flying))

    short = at_most(pick(target, short), now.movement)
    closer = now.advance(dx, dy, option.range, short)
    away = (either(gap == 0, way, -np.sign(offset)) for way, offset in zip(inward(now), (dx, dy), strict=True))
    spare = only_if(short == 0, at_most(at_least(option.range - gap, 0), now.movement))
    back = now.tables.ground.slide(now.x, now.y, next(away), next(away), spare)
    move_x, move_y = closer[0] + back[0], closer[1] + back[1]

    may = (value > 0) & ~now.held & now.stat(now.tables.skills.after_move[option.what])
    may &= now.shot_after(move_x, move_y, flies, dx, dy, flying) <= option.range
    lands = both(~flying, option.range == 0) & now.tables.settings.fliers_land
    score = value - options.move_cost.of_moving(move_x, move_y, both(~lands, flies))
    place = pick(target, now.turn.places[enemies.rows])
    return ScoredMove(only_if(may, pack(score, option.what, place)), ones(flies), move_x, move_y)


def goal(options: Options, best_enemy: Array, patient: Array) -> WalkGoal:
    """From two bids. A side that wins by lasting goes looking for no fight, and an objective is worth walking to."""
    now, objective = options.now, options.objective
    if now.tables.settings.scenario.survive:
        best_enemy = only_if(options.move_cost.fight_is_on | ~plays_for_time(now), best_enemy)
    chosen = np.maximum(best_enemy, patient)
    reach, place = label_and_place(chosen)
    target = now.turn.place_is(place, slice(None))
    dx, dy = pick(target, now.state.x) - now.x, pick(target, now.state.y) - now.y
    short = now.short_of(dx, dy, now.tables.ground.distance(dx, dy), reach)
    figure = WalkGoal(scaled(score_of(chosen), options.weights.walking), dx, dy, reach, short)
    if not objective:
        return figure
    dx, dy, reach = objective.dx, objective.dy, np.zeros(1, np.int8)
    short = now.short_of(dx, dy, now.tables.ground.distance(dx, dy), reach)
    turns = turns_to_walk(paces(now.stat(now.tables.movement)), short)
    value = only_if(~objective.inside & (short < BEYOND), objective.worth >> turns - 1).astype(np.int16)
    return figure.or_better(WalkGoal(value, dx, dy, reach, short))


def walk(options: Options, goal: WalkGoal) -> ScoredMove:
    """Along the way to the goal, as far as is safe. A flier stays up, unless it comes to an objective."""
    now, shortfall = options.now, row_numbers(options.weights.short_steps + 1)
    furthest, can_go = at_most(goal.short, now.movement), (goal.value > 0) & ~now.held
    steps, aloft = at_least(furthest - shortfall, 0), now.stat(now.tables.flies)
    dx, dy = now.advance(goal.dx, goal.dy, goal.reach, steps)
    if options.objective:
        aloft = both(aloft, ~options.objective.reached_by(dx, dy))
    loses_a_turn = (steps < furthest) & ((furthest == goal.short) | (goal.short - steps > now.movement))
    goes_somewhere = ((dx | dy) != 0) | (ones(aloft) != ones(now.flying))
    score = (goal.value >> ones(loses_a_turn)) - options.move_cost.of_moving(dx, dy, aloft)
    packed = only_if(can_go & goes_somewhere, pack(score, MOVE, shortfall))
    chosen = packed == (top := np.maximum.reduce(packed, axis=0))
    return ScoredMove(
        top, ones(pick(chosen, aloft) if options.objective else aloft), pick(chosen, dx), pick(chosen, dy)
    )


def wait(options: Options, goal: WalkGoal) -> Array:
    """Let the enemy come, but never hang back while teammates fight, unless the scenario hangs on this figure."""
    could_go = (options.now.movement > 0) & (goal.value > 0)
    needed = could_go & options.move_cost.fight_is_on
    if options.objective:
        needed &= ~options.objective.inside
    if options.tables.settings.scenario.leaders_must_stand:
        needed = both(needed, ~options.now.stat(options.tables.leads))
    return pack(either(needed, LOWEST, only_if(could_go, goal.value >> 2)), PASS)


def take_off(options: Options, attack: Array) -> ScoredMove:
    """Rise out of reach now, and attack a turn later."""
    now = options.now
    grounded = ~now.flying & ~now.held & (attack > 0) & now.stat(now.tables.flies)
    if options.objective:
        grounded &= ~options.objective.inside
    rising = pack((score_of(attack) >> 1) + options.move_cost.of_grounding, MOVE)
    return ScoredMove(only_if(grounded, rising), np.ones(1, np.int8))
