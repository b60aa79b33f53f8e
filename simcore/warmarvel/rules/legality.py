"""What a figure may do is said here, once. Every tactic chooses among it, and a tactic in Python is held to it."""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ...arrays import Array, Mask, both, count, either, marked, ones, only_if, pick
from ..action import ESCAPE, HELP, MOVE, PASS, SNEAKS, ZERO, Action
from ..engine.selection import Selection
from ..engine.state import as_bits
from ..engine.turn import Turn
from ..engine.viewpoint import Viewpoint, from_whole_block
from ..model.distance import in_reach
from ..model.settings import Settings
from ..model.totals import KNOCKED_OUT
from ..skills import AREAS, ATTACKS, Effect, Kind


class RunUp(NamedTuple):
    """A figure makes this move before an `after move` attack."""

    dx: Array
    dy: Array
    aloft: Mask


class LegalAction(NamedTuple):
    what: int  # as in `Action`
    targets: Array  # their rows, as a column; the figure's own row for an action that has no target
    allowed: Mask  # by (target, battle)


class Situation(Viewpoint):
    """A tactic is given this: what a figure sees and what the rules allow it. Masks of others are (rows, battles)."""

    def legal_actions(self) -> Iterator[LegalAction]:
        """Yield all that the figure may do from where it stands.

        For the details of an `Action`, see `may_move_to`, `may_move_before`, `tries_left` and `possible_joiners`.
        """
        for what, allowed in ((PASS, self.acting), (MOVE, self.may_move), (ESCAPE, self.may_escape)):
            yield LegalAction(what, np.array([[self.row]]), (allowed & self.acting)[None])
        yield LegalAction(HELP, self.team.numbers, self.helpable_here & self.acting)
        for skill in self.skills(Effect.HEAL):
            yield LegalAction(skill, self.team.numbers, self.healable(skill) & self.acting)
        for skill in self.skills(*ATTACKS):
            yield LegalAction(skill, self.enemies.numbers, self.attackable(skill) & self.acting)

    @cached_property
    def may_move(self) -> Mask:
        return ~self.held

    @property
    def may_escape(self) -> Mask:
        return self.held

    @cached_property
    def may_fly(self) -> Mask:
        """Only a flier may end its move in the air."""
        return self.stat(self.tables.flies)

    @cached_property
    def movement(self) -> Array:
        """It may move so far now."""
        return only_if(self.may_move, self.stats.movement if self.tables.lapsing else self.stat(self.tables.movement))

    def may_move_to(self, dx: Array, dy: Array) -> Mask:
        """Say whether that offset is a free area of the board, within its movement."""
        ground, board = self.tables.ground, self.tables.settings.board
        x, y = self.x + dx.astype(np.int32), self.y + dy.astype(np.int32)
        last_x, last_y = (board.width - 1) * ground.grain, (board.depth - 1) * ground.grain
        on_board = (x >= 0) & (x <= last_x) & (y >= 0) & (y <= last_y)
        dx, dy = only_if(on_board, dx), only_if(on_board, dy)
        areas = self.short_of(dx, dy, ground.distance(dx, dy), ZERO)
        # A ruler counts half an area as no distance, which is no leave to move.
        within: Mask = on_board & (areas <= self.movement) & ((self.movement > 0) | ((dx | dy) == 0))
        return within

    def may_move_before(self, skill: int) -> Mask:
        return both(self.may_move, self.stat(self.tables.skills.after_move[skill]))

    def run_in(self, action: Action, runs: Mask) -> RunUp:
        """Return the action's move in the battles where the figure runs, and no move in the others."""
        aloft = either(runs, action.aloft, ones(self.flying)) > 0
        return RunUp(only_if(runs, action.dx), only_if(runs, action.dy), aloft)

    @cached_property
    @from_whole_block
    def helpable(self) -> Mask:
        """These friends could be helped up, wherever they are."""
        barred = self.state.in_force(self.tables.barred_by, self.row)
        fallen = _may_get_up(self.team.health, self.state.helped[self.team.rows], barred)
        return fallen & ~self.team.stats.immune_to("help") if self.tables.modifiers.immunities else fallen

    @property
    def helpable_here(self) -> Mask:
        return self.helpable & self.team.alongside

    def healable(self, skill: int) -> Mask:
        return self.team.standing & self.team.in_reach_of(skill)

    def ready(self, skill: int) -> Mask:
        """A limited skill must have uses left, and have recharged."""
        number = self.tables.limited.index(skill)
        uses = self.stat(self.tables.skills.uses[skill])
        used_up = both(self.state.used[number, self.row] >= uses, uses > 0)
        recharged: Mask = self.state.cooling[number, self.row] == 0
        return recharged & ~used_up

    def range(self, skill: int) -> Array:
        """Return a skill's range, which is -1 where the figure lacks it or it is not ready."""
        areas = super().range(skill)
        return either(self.ready(skill), areas, -1) if skill in self.tables.limited else areas

    def attackable(self, skill: int, run: RunUp | None = None) -> Mask:
        """Mark the enemies on whom a skill may be used, from here or after a move."""
        enemies, effect = self.enemies, self.tables.effect_of[skill]
        if effect is Effect.CHARGE:
            return self.chargeable
        if run is None:
            near = enemies.in_reach_of(skill)
        else:
            shot = self.shot_after(*run, enemies.dx, enemies.dy, enemies.flying)
            near = in_reach(shot, self.range(skill), enemies.flying > run.aloft, self.reaches_fliers(skill))
        near &= enemies.standing
        return near & self.holdable if effect is Effect.HOLD else near

    @cached_property
    def chargeable(self) -> Mask:
        enemies = self.enemies
        areas = only_if(~self.stat(self.tables.teleports), self.movement)
        clear = self.tables.ground.clear_run(self.x, self.y, enemies.dx, enemies.dy, self.flying)
        at_a_run = enemies.standing & (enemies.gap > 0) & (enemies.gap <= areas) & clear
        return at_a_run if enemies.overhead is None else at_a_run > enemies.overhead

    @cached_property
    @from_whole_block
    def may_grapple(self) -> Mask:
        hands_free: Mask = ~self.held & (self.state.holding[self.row] == 0)
        return hands_free

    @property
    def holdable(self) -> Mask:
        """These enemies could be grappled, if they stood in reach."""
        return self.may_grapple > self.enemies.held

    @cached_property
    @from_whole_block
    def tries_left(self) -> Array | None:
        """It may still try these `SNEAKS` on each enemy, as bits. This is None if it never has any."""
        tables = self.tables
        if self.row not in tables.sneakers:
            return None
        sneaks = self.stat(tables.has[Kind.SNEAK]) | self.state.in_force(tables.subterfuge, self.row)
        teleports = self.stat(tables.has[Kind.TELEPORT_ATTACK])
        known = only_if(sneaks, SNEAKS[Kind.SNEAK]) | only_if(teleports, SNEAKS[Kind.TELEPORT_ATTACK])
        return known & ~self.state.tries[tables.sneakers.index(self.row), self.turn.enemies]

    def possible_joiners(self, attack: Action) -> tuple[Selection, dict[int, Mask]]:
        """Return the teammates yet to act where this attack may be joined, and by skill which of them may join."""
        tables, skills = self.tables, self.tables.skills
        later = range(self.row + 1, self.turn.team.stop)
        if not (later and self.stat(tables.massing).any()):
            return Selection(self.context, self.row, np.zeros(0, np.intp)), {}
        led = self.state.in_force(tables.massing, self.row)
        leader = self.select(both(self.acting & tables.effect_is(attack.what, Effect.DAMAGE), led))
        if not (leader := leader.where(leader.stat(skills.massable, leader.in_battles(attack.what)))):
            return leader, {}

        entry, place = marked(np.array([leader.in_battles(self.turn.may_act(row)) for row in later]).T)
        member = leader.take(entry).others(place + later.start)
        target = member.others(member.in_battles(attack.target))
        shot, overhead = member.shot_at(target), target.flying > member.flying
        able = {}
        for skill in tables.skills_with(Effect.DAMAGE):
            near = in_reach(shot, member.stat(skills.range, skill), overhead, member.stat(skills.reaches_fliers, skill))
            able[skill] = near & member.stat(skills.massable, skill)
        return member, able


def must_land(settings: Settings, reach: Array, target_flying: Mask) -> Mask:
    """A flier comes down to use anything of range 0, a charge and Help included, on a grounded figure."""
    return both(~target_flying, (reach == 0) & settings.fliers_land)


def sneak_is_free(settings: Settings) -> bool:
    """Say whether an attack goes ahead even when its sneak fails."""
    return settings.failed_sneak == "attack_normally"


def reviving(turn: Turn) -> Mask:
    """Mark the team's figures that revive now. One does so in place of Help, while its side is in the battle."""
    state, team = turn.state, turn.team
    in_battle = state.standing_sides() & as_bits(state.side[[team.start]], turn.playing[None]) > 0
    fallen = _may_get_up(state.health[team], state.helped[team], state.in_force(state.tables.barred_by, team))
    return both(fallen & in_battle, state.stat(state.tables.revives, team))


def _may_get_up(health: Array, helped: Mask, barred: Mask) -> Mask:
    """A knocked-out figure gets up once a battle, unless an enemy's Strike Team bars it."""
    never_helped_and_out: Mask = (health == KNOCKED_OUT) > helped
    return both(never_helped_and_out, ~barred) if barred.any() else never_helped_and_out


def fouls(now: Situation, action: Action) -> Iterator[tuple[str, Mask]]:
    """Yield each rule, and the battles in which the action breaks it. Every field must have a value for each battle."""
    what, friend = action.what, now.team.numbers == action.target
    known = [PASS, MOVE, HELP, ESCAPE, *now.skills(*Effect)]
    yield "`what` must be PASS, MOVE, HELP, ESCAPE or one of the figure's skills", ~np.isin(what, known)
    yield "only a grappled figure can escape", (what == ESCAPE) & ~now.may_escape
    yield "Help is for a knocked-out friend in the same area", (what == HELP) & ~pick(friend, now.helpable_here)
    for skill in now.skills(Effect.HEAL):
        yield "Heal is for a standing friend in range", (what == skill) & ~pick(friend, now.healable(skill))

    runs = np.zeros(len(what), np.bool_)
    for skill in now.tables.mobile:
        runs |= (what == skill) & now.may_move_before(skill)
    moves, within = runs | (what == MOVE), now.may_move_to(action.dx, action.dy)
    yield "a grappled figure cannot move", moves & ~now.may_move
    yield "only a flier can end its move in the air", moves & (action.aloft > ones(now.may_fly))
    yield "a move must end on a free area of the board, within the figure's movement", moves & ~within
    yield from _attack_fouls(now, action, now.run_in(action, runs & within))

    unexplained = action.joiners != 0
    if unexplained.any():
        members, able = now.possible_joiners(action)
        for skill, may_join in able.items():
            cells = np.subtract(members.rows, now.turn.team.start)[may_join], members.battles[may_join]
            unexplained[cells] &= action.joiners[cells] != skill + 1
    yield "only teammates yet to act, in reach and led to it, can join a mass assault", unexplained.any(axis=0)


def _attack_fouls(now: Situation, action: Action, run: RunUp) -> Iterator[tuple[str, Mask]]:
    tables = now.tables
    target = now.enemies.numbers == action.target
    also = action.also > 0
    tries = 0 if now.tries_left is None else pick(target, now.tries_left)
    may_sneak = np.isin(action.sneak, list(SNEAKS.values())) & (action.sneak & tries > 0)
    for skill in now.skills(*ATTACKS):
        if not (uses := action.what == skill).any():
            continue
        legal = now.attackable(skill, run if skill in tables.mobile else None)
        yield "the skill must be ready, and its target a standing enemy that it can reach", uses & ~pick(target, legal)
        extra = (also & (target | ~legal)).any(axis=0) | (count(also) >= now.stat(tables.skills.targets[skill]))
        yield "further targets must be other enemies in reach, and no more than the skill allows", uses & extra
        if tables.effect_of[skill] not in AREAS:
            yield "that sneak is not left to try on that enemy", uses & (action.sneak != 0) & ~may_sneak
        if tables.effect_of[skill] is Effect.PUSH:
            gap = tables.ground.distance(now.enemies.dx - run.dx, now.enemies.dy - run.dy)
            way = np.abs([action.push_x, action.push_y], dtype=np.int16).max(axis=0)
            yield "a push within one area needs a direction", uses & (pick(target, gap) == 0) & (way != 1)
