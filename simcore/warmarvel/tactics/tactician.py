"""`tactician`: scores every kind of action from the exact odds, charges each for where it leaves the figure, and
takes the best. It looks one action ahead.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import reduce
from typing import NamedTuple

import numpy as np

from ...arrays import Array, Mask, at_least, at_most, best, both, either, first, ones, only_if, pick
from ..action import ESCAPE, MOVE, PASS, Action
from ..board import in_reach, room, toward
from ..cards import printed_rank, usable
from ..cast import Cast
from ..figures import Team
from ..order import longest_attack, standard_order
from ..settings import Settings
from ..situation import Others, Situation
from ..skills import Effect, Kind
from .appraisal import PRIZE, Appraisal
from .leverage import Leverage
from .openings import top_few, with_further_targets, with_joiners, with_sneak
from .options import Option, Options, scaled
from .outlook import Arsenals, Outlook
from .tactic import Tactic
from .temper import Temper

FARTHEST = 4  # turns of walking; anything further is valued as if it were this far


class Offer(NamedTuple):
    score: Array
    action: Action

    def or_better(self, other: "Offer") -> "Offer":
        return Offer(np.maximum(self.score, other.score), self.action.unless(other.score > self.score, other.action))


class Goal(NamedTuple):
    """The best thing to walk to: its value on arriving at full pace, its offset, and how far short the figure is."""

    value: Array
    dx: Array
    dy: Array
    short: Array

    def or_better(self, other: "Goal") -> "Goal":
        better = other.value > self.value
        return Goal(*(either(better, theirs, mine) for mine, theirs in zip(self, other, strict=True)))


class Tactician(Tactic):
    effort = 0.2
    watches_lulls = True
    temper = Temper()

    def __init__(self, cast: Cast) -> None:
        super().__init__(cast)
        self.appraisal = Appraisal(cast, self.temper)
        self.arsenals, self.leverage = Arsenals(self.appraisal), Leverage(self.appraisal)

    @staticmethod
    def order(team: Team, settings: Settings) -> list[int]:
        """Likely grapplers go first, so that the rest strike a held target; pushers last, once the rest have struck."""

        def lateness(number: int) -> tuple[int, bool, float]:
            figure = team.figures[number]
            kinds = {skill.kind for skill in figure.skills}
            shoots = longest_attack(figure, settings) > 1
            grip = printed_rank(figure, usable(figure)[Effect.HOLD][0].skill).mean
            return (Kind.MOVE_OPPONENT in kinds) - (Kind.GRAPPLE in kinds), shoots, figure.dexterity.mean - grip

        return sorted(standard_order(team, settings), key=lateness)

    def choose(self, now: Situation) -> Action:
        outlook = now.turn.note(self, lambda: Outlook(now.turn, self.arsenals))
        options = Options(now, self.appraisal, outlook, self.leverage)
        attacks = list(options.against_enemies())
        attack, prey = _weigh(options, now.enemies, attacks)
        support, patient = _weigh(options, now.team, list(options.for_teammates()))
        goal = prey.or_better(patient)

        offers = [attack, support, _charge(options), _walk(options, goal), _wait(options, goal)]
        offers += [_run_and_attack(options, each) for each in attacks if each.what in self.cast.mobile]
        if now.stat(self.cast.flies).any():
            offers.append(_take_off(options, attack))
        if now.state.anyone_grappled:
            offers.append(Offer(either(now.held, options.escape(goal.value), _NEVER), Action.only(ESCAPE)))
        action = with_further_targets(now, attacks, reduce(Offer.or_better, offers).action)
        if list(now.skills(Effect.PUSH)):
            action = replace(action, push_x=options.inward[0], push_y=options.inward[1])
        return with_sneak(now, self.appraisal, with_joiners(now, self.appraisal, action))


_NEVER = -(2**30)


def _weigh(options: Options, others: Others, each: Sequence[Option]) -> tuple[Offer, Goal]:
    """The best of these options that is in reach, and the best that is worth walking to."""
    now = options.now
    reached = [option.in_reach(others) for option in each]
    close = [(option, near) for option, near in zip(each, reached, strict=True) if option.usable]
    here = [_after_landing(options, others, option, _in_all(now, option, near)) for option, near in close]
    score, what, target = _best_of(here, [option.what for option, _ in close])
    action = Action(what, pick(target, others.numbers))
    if now.cast.mobile:  # an attack that could follow a move, and does not, leaves a flier as it is
        action = replace(action, aloft=ones(now.flying))

    far = [(option, near) for option, near in zip(each, reached, strict=True) if option.walk_to]
    later = [_discounted(now, others, option, near) for option, near in far]
    value, areas, target = _best_of(later, [option.range for option, _ in far])
    value = scaled(value, options.temper.walking)
    goal = Goal(value, pick(target, others.dx), pick(target, others.dy), at_least(pick(target, others.gap) - areas, 0))
    return Offer(either(score > 0, score.astype(np.int32), _NEVER), action), goal


def _in_all(now: Situation, option: Option, near: Mask) -> Array:
    """An option's value on each figure in reach. With several targets, the best of them brings the next best too."""
    values = only_if(near, option.values)
    if option.what not in now.cast.multiple:
        return values
    struck = only_if(top_few(values, now.stat(now.cast.skills.targets[option.what])), values)
    rest = np.add.reduce(struck, axis=0, dtype=np.int32) - np.maximum.reduce(values, axis=0)
    with_the_rest: Array = values + only_if(values > 0, at_most(rest, PRIZE).astype(np.int16))
    return with_the_rest


def _best_of(scores: Sequence[Array], labels: Sequence[Array | int]) -> tuple[Array, Array, Mask]:
    """The top score, its option's label and its figure. Ties go to the earliest option, then the earliest figure."""
    tops = [np.maximum.reduce(each, axis=0) for each in scores]
    top = reduce(np.maximum, tops)
    label, target, open_ = np.zeros(1, np.int8), np.zeros(scores[0].shape, np.bool_), np.ones(len(top), np.bool_)
    for its_scores, its_top, its_label in zip(scores, tops, labels, strict=True):
        wins = open_ & (its_top == top)
        open_ ^= wins
        label = label + only_if(wins, its_label)
        target |= (its_scores == top) & wins
    return top, label, first(target)


def _discounted(now: Situation, others: Others, option: Option, near: Mask) -> Array:
    """What is out of reach is worth half for each turn of walking."""
    turns = ones(~near)
    pace, reach = now.stat(now.cast.movement).astype(np.int16), option.range.astype(np.int16)
    for walked in range(1, FARTHEST):
        turns = turns + ones(others.gap > at_most(reach + walked * pace, 127).astype(np.int8))
    attainable = ~near
    if others.overhead is not None:
        attainable &= ones(others.overhead) <= ones(option.reaches_fliers | now.stat(now.cast.flies))
    return only_if(attainable, option.values >> turns)


def _after_landing(options: Options, others: Others, option: Option, values: Array) -> Array:
    """A flier that touches the ground pays for being there."""
    now = options.now
    if not (now.cast.settings.fliers_land and now.stat(now.cast.flies).any() and (option.range == 0).any()):
        return values
    return values - only_if(~others.flying, only_if(option.range == 0, options.cost_of_landing))


def _charge(options: Options) -> Offer:
    now, enemies = options.now, options.now.enemies
    value, target = best(options.charges())
    aloft = now.flying & pick(target, enemies.flying) if now.cast.settings.fliers_land else now.flying
    cost = options.cost_of_moving(pick(target, enemies.dx), pick(target, enemies.dy), aloft)
    charge = now.cast.spans[Effect.CHARGE].start
    return Offer(either(value > 0, value - cost, _NEVER), Action.only(charge, target=pick(target, enemies.numbers)))


def _run_and_attack(options: Options, option: Option) -> Offer:
    """An attack that may follow a move is made from the edge of its range: closing to it, or backing off to it."""
    now, enemies, board = options.now, options.now.enemies, options.cast.settings.board
    flies = now.stat(now.cast.flies)
    reach = at_most(option.range.astype(np.int16) + now.movement, 127).astype(np.int8)
    reachable = in_reach(enemies.gap, reach, both(enemies.flying, ~flies), option.reaches_fliers)
    value, target = best(_in_all(now, option, reachable))
    dx, dy = pick(target, enemies.dx), pick(target, enemies.dy)
    spare = option.range - pick(target, enemies.gap)

    closer = at_least(-spare, 0)
    away_x, away_y = (
        either((dx == 0) & (dy == 0), way, -np.sign(gap)) for way, gap in zip(options.inward, (dx, dy), strict=True)
    )
    back = room(
        now.state.x[now.row], now.state.y[now.row], away_x, away_y, board, at_most(at_least(spare, 0), now.movement)
    )
    dx, dy = toward(dx, closer) + away_x * back, toward(dy, closer) + away_y * back

    lands = both(~pick(target, enemies.flying), option.range == 0) & now.cast.settings.fliers_land
    may = (value > 0) & ~now.held & now.stat(now.cast.skills.after_move[option.what])
    score = either(may, value - options.cost_of_moving(dx, dy, both(~lands, flies)), _NEVER)
    return Offer(score, Action.only(option.what, target=pick(target, enemies.numbers), dx=dx, dy=dy, aloft=ones(flies)))


def _walk(options: Options, goal: Goal) -> Offer:
    """Along the line to the goal, as far as is safe. A flier always stays up."""
    now = options.now
    aloft, furthest = now.stat(now.cast.flies), at_most(goal.short, now.movement)
    can_go = (goal.value > 0) & ~now.held
    score, steps = np.array([_NEVER], np.int32), furthest
    for shortfall in range(options.temper.short_steps + 1):
        these = at_least(furthest - shortfall, 0)
        loses_a_turn = (these < furthest) & ((furthest == goal.short) | (goal.short - these > now.movement))
        cost = options.cost_of_moving(toward(goal.dx, these), toward(goal.dy, these), aloft)
        goes_somewhere = (these > 0) | (ones(aloft) > ones(now.flying))
        this = either(can_go & goes_somewhere, (goal.value >> ones(loses_a_turn)) - cost, _NEVER)
        score, steps = np.maximum(score, this), either(this > score, these, steps)
    return Offer(score, Action.only(MOVE, dx=toward(goal.dx, steps), dy=toward(goal.dy, steps), aloft=ones(aloft)))


def _wait(options: Options, goal: Goal) -> Offer:
    """Let the enemy come, but never hang back while teammates fight."""
    could_go = (options.now.movement > 0) & (goal.value > 0)
    score = either(could_go & options.fight_is_on, _NEVER + 1, only_if(could_go, goal.value >> 2).astype(np.int32))
    return Offer(score, Action.only(PASS))


def _take_off(options: Options, attack: Offer) -> Offer:
    """Rise out of reach now, and attack a turn later."""
    now = options.now
    grounded = ~now.flying & ~now.held & (attack.score > 0) & now.stat(now.cast.flies)
    score = either(grounded, (attack.score >> 1) + options.cost_of_grounding, _NEVER)
    return Offer(score, Action.only(MOVE, aloft=np.ones(1, np.int8)))
