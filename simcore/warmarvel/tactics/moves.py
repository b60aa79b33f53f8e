"""Actions that move the figure, each charged for where it ends."""

import numpy as np

from ...arrays import Array, at_least, at_most, best, both, either, first_row, ones, only_if, pick, row_numbers
from ..action import MOVE, PASS, Action
from ..ground import BEYOND, in_reach
from ..skills import Effect
from .objectives import plays_for_time
from .offers import NEVER, Goal, Offer, in_all, turns_to_walk
from .options import Option, Options


def charge(options: Options) -> Offer:
    now, enemies = options.now, options.now.enemies
    values = options.charges()
    value = np.maximum.reduce(values, axis=0)
    place = first_row(values == value)
    target, aloft = row_numbers(len(values)) == place, now.flying
    if now.state.anyone_flew and now.cast.settings.fliers_land:
        aloft = aloft & pick(target, enemies.flying)
    cost = options.cost_of_moving(pick(target, enemies.dx), pick(target, enemies.dy), aloft)
    charge = now.cast.spans[Effect.CHARGE].start
    return Offer(either(value > 0, value - cost, NEVER), Action.only(charge, target=enemies.row_of(place)))


def run_and_attack(options: Options, option: Option) -> Offer:
    """An attack that may follow a move is made from the edge of its range: closing to it, or backing off to it."""
    now, enemies = options.now, options.now.enemies
    flies, short = now.stat(now.cast.flies), enemies.short_of(option.range)
    reachable = in_reach(short, now.movement, both(enemies.flying, ~flies), option.reaches_fliers)
    value, target = best(in_all(now, option, reachable))
    dx, dy, gap, flying = (pick(target, each) for each in (enemies.dx, enemies.dy, enemies.gap, enemies.flying))

    short = at_most(pick(target, short), now.movement)
    closer = now.advance(dx, dy, option.range, short)
    away = (either(gap == 0, way, -np.sign(offset)) for way, offset in zip(options.inward, (dx, dy), strict=True))
    spare = only_if(short == 0, at_most(at_least(option.range - gap, 0), now.movement))
    back = now.cast.ground.slide(now.x, now.y, next(away), next(away), spare)
    move_x, move_y = closer[0] + back[0], closer[1] + back[1]

    may = (value > 0) & ~now.held & now.stat(now.cast.skills.after_move[option.what])
    may &= now.shot_after(move_x, move_y, flies, dx, dy, flying) <= option.range
    lands = both(~flying, option.range == 0) & now.cast.settings.fliers_land
    score = either(may, value - options.cost_of_moving(move_x, move_y, both(~lands, flies)), NEVER)
    details = {"target": pick(target, enemies.numbers), "dx": move_x, "dy": move_y, "aloft": ones(flies)}
    return Offer(score, Action.only(option.what, **details))


def scenario_goal(options: Options, prey: Goal) -> Goal:
    """A side that wins by lasting goes looking for no fight, and an objective is one more thing to walk to."""
    now, objective = options.now, options.objective
    if now.cast.settings.scenario.survive:
        prey = prey._replace(value=only_if(options.fight_is_on | ~plays_for_time(now), prey.value))
    if not objective:
        return prey
    dx, dy, reach = objective.dx, objective.dy, np.zeros(1, np.int8)
    short = now.short_of(dx, dy, now.cast.ground.distance(dx, dy), reach)
    value = only_if(~objective.inside & (short < BEYOND), objective.worth >> turns_to_walk(now, short) - 1)
    return prey.or_better(Goal(value, dx, dy, reach, short))


def walk(options: Options, goal: Goal) -> Offer:
    """Along the way to the goal, as far as is safe. A flier stays up, unless it comes to an objective."""
    now = options.now
    furthest, can_go = at_most(goal.short, now.movement), (goal.value > 0) & ~now.held
    best_score = np.array([NEVER], np.int32)
    best_move: tuple[Array, ...] = (np.zeros(1, np.int8),) * 3
    for shortfall in range(options.temper.short_steps + 1):
        steps, aloft = at_least(furthest - shortfall, 0), now.stat(now.cast.flies)
        dx, dy = now.advance(goal.dx, goal.dy, goal.reach, steps)
        if options.objective:
            aloft = both(aloft, ~options.objective.reached_by(dx, dy))
        loses_a_turn = (steps < furthest) & ((furthest == goal.short) | (goal.short - steps > now.movement))
        goes_somewhere = ((dx | dy) != 0) | (ones(aloft) != ones(now.flying))
        score = (goal.value >> ones(loses_a_turn)) - options.cost_of_moving(dx, dy, aloft)
        better = can_go & goes_somewhere & (score > best_score)
        best_score = either(better, score, best_score)
        best_move = tuple(either(better, *pair) for pair in zip((dx, dy, ones(aloft)), best_move, strict=True))
    return Offer(best_score, Action.only(MOVE, **dict(zip(("dx", "dy", "aloft"), best_move, strict=True))))


def wait(options: Options, goal: Goal) -> Offer:
    """Let the enemy come, but never hang back while teammates fight, unless the scenario hangs on this figure."""
    could_go = (options.now.movement > 0) & (goal.value > 0)
    needed = could_go & options.fight_is_on
    if options.objective:
        needed &= ~options.objective.inside
    if options.cast.settings.scenario.leaders_must_stand:
        needed = both(needed, ~options.now.stat(options.cast.leads))
    score = either(needed, NEVER + 1, only_if(could_go, goal.value >> 2).astype(np.int32))
    return Offer(score, Action.only(PASS))


def take_off(options: Options, attack: Offer) -> Offer:
    """Rise out of reach now, and attack a turn later."""
    now = options.now
    grounded = ~now.flying & ~now.held & (attack.score > 0) & now.stat(now.cast.flies)
    if options.objective:
        grounded &= ~options.objective.inside
    score = either(grounded, (attack.score >> 1) + options.cost_of_grounding, NEVER)
    return Offer(score, Action.only(MOVE, aloft=np.ones(1, np.int8)))
