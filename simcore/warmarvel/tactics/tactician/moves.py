"""These actions move the figure, and each is charged for where it ends."""

from typing import NamedTuple

import numpy as np

from ....arrays import Array, at_least, at_most, best, both, either, ones, only_if, pick, row_numbers
from ...action import MOVE, PASS, ZERO
from ...model.distance import BEYOND, in_reach
from ...rules.legality import must_land
from ..tactic import inward
from .attack_value import scaled
from .move_cost import plays_for_time
from .options import Option, Options, paces, turns_to_walk
from .packed_scores import LOWEST, label_and_place, less, pack, score_of


class ScoredMove(NamedTuple):
    packed: Array
    dx: Array
    dy: Array
    aloft: Array

    def or_better(self, other: "ScoredMove") -> "ScoredMove":
        better = other.packed > self.packed
        move = (either(better, theirs, mine) for mine, theirs in zip(self[1:], other[1:], strict=True))
        return ScoredMove(np.maximum(self.packed, other.packed), *move)


class WalkGoal(NamedTuple):
    value: Array  # at full pace
    dx: Array
    dy: Array
    reach: Array  # how near to get
    short: Array  # how far that is


def charge(options: Options, best_charge: Array) -> Array:
    now, enemies = options.now, options.now.enemies
    target = now.turn.place_is(label_and_place(best_charge)[1], enemies.rows)
    aloft = now.flying
    if now.state.anyone_flew:
        aloft = aloft > must_land(now.tables.settings, ZERO, pick(target, enemies.flying))
    return less(best_charge, options.cost.of_moving(pick(target, enemies.dx), pick(target, enemies.dy), aloft))


def run_and_attack(options: Options, option: Option) -> ScoredMove:
    """An attack that may follow a move is made from the edge of its range: closing to it, or backing off to it."""
    now, enemies = options.now, options.now.enemies
    flies, short = now.may_fly, enemies.short_of(option.range)
    reachable = in_reach(short, now.movement, both(enemies.flying, ~flies), option.reaches_fliers)
    value, target = best(options.with_all_targets(option, reachable))
    dx, dy, gap, flying = (pick(target, each) for each in (enemies.dx, enemies.dy, enemies.gap, enemies.flying))

    short = at_most(pick(target, short), now.movement)
    closer = now.advance(dx, dy, option.range, short)
    away = (either(gap == 0, way, -np.sign(offset)) for way, offset in zip(inward(now), (dx, dy), strict=True))
    spare = only_if(short == 0, at_most(at_least(option.range - gap, 0), now.movement))
    back = now.tables.ground.slide(now.x, now.y, next(away), next(away), spare)
    move_x, move_y = closer[0] + back[0], closer[1] + back[1]

    may = (value > 0) & now.may_move_before(option.what)
    may &= now.shot_after(move_x, move_y, flies, dx, dy, flying) <= option.range
    stays_up = both(~must_land(now.tables.settings, option.range, flying), flies)
    score = value - options.cost.of_moving(move_x, move_y, stays_up)
    place = pick(target, now.turn.places[enemies.rows])
    return ScoredMove(only_if(may, pack(score, option.what, place)), move_x, move_y, ones(flies))


def goal(options: Options, to_an_enemy: Array, to_a_friend: Array) -> WalkGoal:
    """Choose between two packed scores and any objective. A side that wins by lasting goes looking for no fight."""
    now, objective, distance = options.now, options.objective, options.tables.ground.distance
    if now.tables.settings.scenario.survive:
        to_an_enemy = only_if(options.cost.fight_is_on | ~plays_for_time(now), to_an_enemy)
    chosen = np.maximum(to_an_enemy, to_a_friend)
    reach, place = label_and_place(chosen)
    target = now.turn.place_is(place, slice(None))
    dx, dy = pick(target, now.state.x) - now.x, pick(target, now.state.y) - now.y
    short = now.short_of(dx, dy, distance(dx, dy), reach)
    figure = WalkGoal(scaled(score_of(chosen), options.weights.walking), dx, dy, reach, short)
    if not objective:
        return figure
    short = now.short_of(objective.dx, objective.dy, distance(objective.dx, objective.dy), ZERO)
    turns = turns_to_walk(paces(now.stat(now.tables.movement)), short)
    value = only_if(~objective.inside & (short < BEYOND), objective.worth >> turns - 1).astype(np.int16)
    area = WalkGoal(value, objective.dx, objective.dy, ZERO, short)
    better = value > figure.value
    return WalkGoal(*(either(better, *pair) for pair in zip(area, figure, strict=True)))


def walk(options: Options, goal: WalkGoal) -> ScoredMove:
    """Go along the way to the goal, as far as is safe. A flier stays up, unless it comes to an objective."""
    now, shortfall = options.now, row_numbers(options.weights.short_steps + 1)
    furthest = at_most(goal.short, now.movement)
    can_go = (goal.value > 0) & now.may_move
    steps, aloft = at_least(furthest - shortfall, 0), now.may_fly
    dx, dy = now.advance(goal.dx, goal.dy, goal.reach, steps)
    if options.objective:
        aloft = both(aloft, ~options.objective.reached_by(dx, dy))
    loses_a_turn = (steps < furthest) & ((furthest == goal.short) | (goal.short - steps > now.movement))
    goes_somewhere = ((dx | dy) != 0) | (ones(aloft) != ones(now.flying))
    score = (goal.value >> ones(loses_a_turn)) - options.cost.of_moving(dx, dy, aloft)
    packed = only_if(can_go & goes_somewhere, pack(score, MOVE, shortfall))
    chosen = packed == (top := np.maximum.reduce(packed, axis=0))
    aloft = pick(chosen, aloft) if options.objective else aloft
    return ScoredMove(top, pick(chosen, dx), pick(chosen, dy), ones(aloft))


def wait(options: Options, goal: WalkGoal) -> Array:
    """Let the enemy come, but never hang back while teammates fight, unless the scenario hangs on this figure."""
    could_go = (options.now.movement > 0) & (goal.value > 0)
    needed = could_go & options.cost.fight_is_on
    if options.objective:
        needed &= ~options.objective.inside
    if options.tables.settings.scenario.leaders_must_stand:
        needed = both(needed, ~options.now.stat(options.tables.leads))
    return pack(either(needed, LOWEST, only_if(could_go, goal.value >> 2)), PASS)


def take_off(options: Options, attack: Array) -> ScoredMove:
    """Rise out of reach now, and attack a turn later."""
    now = options.now
    grounded = ~now.flying & now.may_move & (attack > 0) & now.may_fly
    if options.objective:
        grounded &= ~options.objective.inside
    rising = pack((score_of(attack) >> 1) + options.cost.of_grounding, MOVE)
    return ScoredMove(only_if(grounded, rising), ZERO, ZERO, np.ones(1, np.int8))
