"""Each of a script's verbs returns the battles in which it can be done, and the action."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import cached_property, partial, reduce

import numpy as np

from ...arrays import Array, Mask, at_least, at_most, best, both, count, either, ones, only_if, pick
from ...scripts import ENEMY, FRIEND, OBJECTIVE, Group, Line, Verb
from ..action import ESCAPE, HELP, MOVE, PASS, ZERO, Action
from ..model.distance import can_touch, squared_length
from ..model.obstacles import WAYS
from ..rules.legality import RunUp, Situation
from ..skills import AREAS, DIRECT_ATTACKS, RULES, Effect, Skill
from .script_conditions import ScriptConditions, group_side
from .tactic import first_sneak, inward, strongest_joiners

PLAIN, OPENLY, FLIGHT = "plain", "no sneak", "flight"
Choice = tuple[Mask, Action]
_WAYS = np.array(WAYS, np.int8).T[:, :, None]
_NOWHERE = np.zeros(1, np.bool_)
_IMPOSSIBLE = _NOWHERE, Action.only(PASS)


class LineRunner:
    """This turns one line of a script into actions, for one arena."""

    def __init__(self, line: Line, conditions: ScriptConditions) -> None:
        self.line, self.conditions, self.tables = line, conditions, conditions.tables
        self.group = line.to or Group(ENEMY)

    def attack(self, now: Situation, effects: tuple[Effect, ...]) -> Choice:
        legal = self._legal(now, effects)
        return self._attack(now, legal, self._whom(now, _any(legal.values())))

    def engage(self, now: Situation) -> Choice:
        """Settle on an enemy, in reach or not. Attack it, or else walk until the longest attack would reach it."""
        enemies, skills = now.enemies, self._skills(now, DIRECT_ATTACKS)
        if not skills:
            return _IMPOSSIBLE
        ranges = {skill: either(now.stat(self._allowed[skill]), now.range(skill), -1) for skill in skills}
        longest, among = reduce(np.maximum, ranges.values()), enemies.standing
        if enemies.overhead is not None:
            high = (now.reaches_fliers(skill) & (ranges[skill] >= 0) for skill in skills)
            among = among & can_touch(enemies.overhead, reduce(np.logical_or, high))
        target = self._whom(now, among)
        attacks, attack = self._attack(now, self._legal(now, DIRECT_ATTACKS), target)
        overhead = None if enemies.overhead is None else pick(target, enemies.overhead)
        dx, dy = pick(target, enemies.dx), pick(target, enemies.dy)
        moves, move = self._walk(now, dx, dy, at_least(longest, 0), overhead)
        return attacks | both(moves, longest >= 0), move.unless(attacks, attack)

    def mass_assault(self, now: Situation) -> Choice:
        """Everyone who can join does."""
        massable = self.tables.skills.massable
        legal = {s: both(near, now.stat(massable[s])) for s, near in self._legal(now, (Effect.DAMAGE,)).items()}
        _, attack = self._attack(now, legal, self._whom(now, _any(legal.values())))
        members, skills = strongest_joiners(now, attack)
        joiners = np.zeros((now.turn.team_size, len(now.state)), np.int8)
        joiners[members.rows - now.turn.team.start, members.battles] = skills + 1
        return count(joiners > 0) > 0, Action(attack.what, attack.target, joiners=joiners)

    def help(self, now: Situation) -> Choice:
        if not (helpable := now.helpable_here).any():
            return _IMPOSSIBLE
        fallen = self._whom(now, helpable)
        return count(fallen) > 0, Action.only(HELP, target=pick(fallen, now.team.numbers))

    def rescue(self, now: Situation) -> Choice:
        """Walk to a friend who could be helped up."""
        fallen = self._whom(now, now.helpable)
        return self._walk(now, pick(fallen, now.team.dx), pick(fallen, now.team.dy), ZERO)

    def heal(self, now: Situation) -> Choice:
        hurt = now.team.health < now.team.stat(self.tables.health)
        legal = {skill: now.healable(skill) & hurt for skill in now.skills(Effect.HEAL)}
        patient = self._whom(now, _any(legal.values()))
        what = _first_usable(legal, patient)
        return what >= 0, Action(what, pick(patient, now.team.numbers))

    def approach(self, now: Situation) -> Choice:
        keep = np.array([min(self.line.keep, 100)], np.int8)
        hold = self.tables.settings.scenario.hold
        if self.group.side != OBJECTIVE:
            return self._walk(now, *self._offset(now)[1:], keep)
        if not hold:
            return _IMPOSSIBLE
        x, y = (self.tables.ground.grain * centre for centre in hold.area)
        return self._walk(now, x - now.x, y - now.y, keep)

    def retreat(self, now: Situation) -> Choice:
        """Go straight, in whichever of the eight directions ends farthest away."""
        found, dx, dy = self._offset(now)
        move_x, move_y = self.tables.ground.slide(now.x, now.y, _WAYS[0], _WAYS[1], now.movement)
        gap, way = best(squared_length(dx - move_x, dy - move_y))
        return found & (gap > squared_length(dx, dy)), self._move(now, pick(way, move_x), pick(way, move_y))

    def take_off(self, now: Situation) -> Choice:
        return both(~now.flying & now.may_move, now.may_fly), Action.only(MOVE, aloft=np.ones(1, np.int8))

    @cached_property
    def _allowed(self) -> Mask:
        """The line allows these skills, by (skill, figure_id)."""
        kinds = set(self.line.using) - {PLAIN, OPENLY, FLIGHT}

        def allows(skill: Skill) -> bool:
            return (not kinds or skill.kind in kinds) and (skill.plain or PLAIN not in self.line.using)

        return self.tables.skill_table(allows, np.bool_)

    def _skills(self, now: Situation, effects: tuple[Effect, ...]) -> list[int]:
        return [skill for skill in now.skills(*effects) if now.stat(self._allowed[skill]).any()]

    def _legal(self, now: Situation, effects: tuple[Effect, ...]) -> dict[int, Mask]:
        """Mark the enemies on whom each skill may be used. The best skill comes first."""
        return {
            skill: both(now.attackable(skill, self._run(now, skill)), now.stat(self._allowed[skill]))
            for skill in self._skills(now, effects)
        }

    def _run(self, now: Situation, skill: int) -> RunUp | None:
        """Return the move that would bring each enemy into range, if the attack may follow a move."""
        if skill not in self.tables.mobile:
            return None
        enemies, areas = now.enemies, at_least(now.range(skill), 0)
        pace = only_if(now.may_move_before(skill), now.movement)
        steps = at_most(enemies.short_of(areas), pace)
        return RunUp(*now.advance(enemies.dx, enemies.dy, areas, steps), now.flying)

    def _whom(self, now: Situation, among: Mask) -> Mask:
        return self.conditions.first_of(now, self.group, among)

    def _offset(self, now: Situation) -> tuple[Mask, Array, Array]:
        others = group_side(now, self.group)
        target = self._whom(now, both(others.standing, others.numbers != now.row))
        return count(target) > 0, pick(target, others.dx), pick(target, others.dy)

    def _attack(self, now: Situation, legal: dict[int, Mask], target: Mask) -> Choice:
        what = _first_usable(legal, target)
        sneak = ZERO if OPENLY in self.line.using else first_sneak(now, target)
        action = Action(what, pick(target, now.enemies.numbers), sneak=sneak)
        for skill in legal:
            if run := self._run(now, skill):
                dx, dy = pick(target, run.dx), pick(target, run.dy)
                action = action.unless(what == skill, replace(action, dx=dx, dy=dy, aloft=ones(now.flying)))
            if skill in self.tables.multiple:
                also = self._further_targets(now, skill, action, target)
                action = action.unless(what == skill, replace(action, also=ones(also)))
            if self.tables.effect_of[skill] is Effect.PUSH:  # within one area, toward the farther end of the board
                action = replace(action, push_x=inward(now)[0])
        return what >= 0, action

    def _further_targets(self, now: Situation, skill: int, action: Action, target: Mask) -> Mask:
        """Take the next enemies in the line's own order."""
        left = now.attackable(skill, RunUp(action.dx, action.dy, now.flying)) & ~target
        also = np.zeros(left.shape, np.bool_)
        targets = now.stat(self.tables.skills.targets[skill])
        for taken in range(1, int(targets.max())):
            also |= both(self._whom(now, left & ~also), targets > taken)
        return also

    def _walk(self, now: Situation, dx: Array, dy: Array, reach: Array, overhead: Mask | None = None) -> Choice:
        short = now.short_of(dx, dy, self.tables.ground.distance(dx, dy), reach, overhead)
        dx, dy = now.advance(dx, dy, reach, at_most(short, now.movement), overhead)
        return (dx | dy) != 0, self._move(now, dx, dy)

    def _move(self, now: Situation, dx: Array, dy: Array) -> Action:
        return Action.only(MOVE, dx=dx, dy=dy, aloft=ones(now.may_fly & (FLIGHT in self.line.using)))


def _any(masks: Iterable[Mask]) -> Mask:
    return reduce(np.logical_or, masks, _NOWHERE)


def _first_usable(legal: dict[int, Mask], target: Mask) -> Array:
    what = np.array([PASS], np.int8)
    for skill, near in reversed(legal.items()):
        what = either(pick(target, near), skill, what)
    return what


def _options(*effects: Effect) -> tuple[str, ...]:
    kinds = [str(kind) for kind, rule in RULES.items() if rule.effect in effects]
    return *(kinds if len(kinds) > 1 else ()), PLAIN, *(() if effects[0] in AREAS else (OPENLY,))


def _attacking(*effects: Effect) -> tuple[Verb, Callable[[LineRunner, Situation], Choice]]:
    return Verb((ENEMY,), _options(*effects)), partial(LineRunner.attack, effects=effects)


VERBS: dict[str, tuple[Verb, Callable[[LineRunner, Situation], Choice]]] = {
    "attack": _attacking(*DIRECT_ATTACKS),
    "engage": (Verb((ENEMY,), (*_options(*DIRECT_ATTACKS), FLIGHT)), LineRunner.engage),
    "attack area": _attacking(Effect.AREA_DAMAGE),
    "charge": _attacking(Effect.CHARGE),
    "grapple": _attacking(Effect.HOLD),
    "push": _attacking(Effect.PUSH),
    "afflict": _attacking(Effect.AFFLICT, Effect.AREA_AFFLICT),
    "mass assault": (Verb((ENEMY,)), LineRunner.mass_assault),
    "help": (Verb((FRIEND,)), LineRunner.help),
    "rescue": (Verb((FRIEND,), (FLIGHT,)), LineRunner.rescue),
    "heal": (Verb((FRIEND,)), LineRunner.heal),
    "approach": (Verb((ENEMY, FRIEND, OBJECTIVE), (FLIGHT,)), LineRunner.approach),
    "retreat": (Verb((ENEMY, FRIEND), (FLIGHT,)), LineRunner.retreat),
    "take off": (Verb(), LineRunner.take_off),
    "land": (Verb(), lambda _, now: (now.flying & now.may_move, Action.only(MOVE))),
    "escape": (Verb(), lambda _, now: (now.may_escape, Action.only(ESCAPE))),
    "pass": (Verb(), lambda _, now: (now.acting, Action.only(PASS))),
}
