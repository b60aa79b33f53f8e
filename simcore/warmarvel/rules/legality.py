"""What the rules allow a figure to choose. Scripts choose among it, and tactics in Python are held to it."""

from collections.abc import Iterator

import numpy as np

from ...arrays import Array, Mask, both, count, either, ones, only_if, pick
from ..action import ESCAPE, HELP, MOVE, PASS, SNEAKS, Action
from ..engine.situation import Situation
from ..model.distance import in_reach
from ..skills import AREAS, Effect

ATTACKS = tuple(effect for effect in Effect if effect is not Effect.HEAL)
Run = tuple[Array, Array, Mask]  # the move before an attack, and whether it ends in the air


def attackable(now: Situation, skill: int, run: Run | None = None) -> Mask:
    """The enemies on whom a skill may be used, from here or after a move."""
    enemies, tables = now.enemies, now.tables
    if skill in tables.spans[Effect.CHARGE]:
        return now.chargeable
    if run is None:
        near = enemies.in_reach_of(skill)
    else:
        shot = now.shot_after(*run, enemies.dx, enemies.dy, enemies.flying)
        near = in_reach(shot, now.range(skill), enemies.flying > run[2], now.stat(tables.skills.reaches_fliers[skill]))
    near = near & enemies.standing
    return near & now.may_grapple & ~enemies.held if skill in tables.spans[Effect.HOLD] else near


def helpable(now: Situation) -> Mask:
    here: Mask = now.helpable & (now.team.gap == 0)
    return here


def healable(now: Situation, skill: int) -> Mask:
    return now.team.standing & now.team.in_reach_of(skill)


def possible_joiners(now: Situation, what: Array, target: Mask) -> Iterator[tuple[int, int, Mask]]:
    """Each teammate's place and skill, its best last, and the battles in which it may join this attack so."""
    tables, team, calls = now.tables, now.turn.team, np.zeros(len(now.state), np.bool_)
    for skill in now.skills(Effect.DAMAGE):
        calls |= both(what == skill, now.stat(tables.skills.massable[skill]))
    calls &= now.in_force(tables.massing)
    for row in range(now.row + 1, team.stop) if calls.any() else ():
        mate = Situation(now.turn, row)
        for skill in reversed(list(mate.skills(Effect.DAMAGE))):
            able = both(calls & mate.acting, mate.stat(tables.skills.massable[skill]))
            yield row - team.start, skill, able & pick(target, mate.enemies.in_reach_of(skill))


def fouls(now: Situation, action: Action) -> Iterator[tuple[str, Mask]]:
    """Each rule, and the battles in which the action breaks it. Every field must have a value for each battle."""
    what, attacks = action.what, list(now.skills(*ATTACKS))
    known = [PASS, MOVE, HELP, ESCAPE, *attacks, *now.skills(Effect.HEAL)]
    yield "`what` must be PASS, MOVE, HELP, ESCAPE or one of the figure's skills", ~np.isin(what, known)
    yield "only a grappled figure can escape", (what == ESCAPE) & ~now.held

    friend = now.team.numbers == action.target
    yield "Help is for a knocked-out friend in the same area", (what == HELP) & ~pick(friend, helpable(now))
    for skill in now.skills(Effect.HEAL):
        yield "Heal is for a standing friend in range", (what == skill) & ~pick(friend, healable(now, skill))

    runs = np.zeros(len(what), np.bool_)
    for skill in now.tables.mobile:
        runs |= (what == skill) & now.stat(now.tables.skills.after_move[skill]) & ~now.held
    moves = runs | (what == MOVE)
    yield "a grappled figure cannot move", moves & now.held
    yield "only a flier can end its move in the air", moves & (action.aloft > ones(now.stat(now.tables.flies)))
    within = _within_movement(now, action.dx, action.dy)
    yield "a move must end on a free area of the board, within the figure's movement", moves & ~within

    runs &= within
    run = only_if(runs, action.dx), only_if(runs, action.dy), either(runs, action.aloft, ones(now.flying)) > 0
    yield from _attack_fouls(now, action, attacks, run)


def _within_movement(now: Situation, dx: Array, dy: Array) -> Mask:
    ground, board = now.tables.ground, now.tables.settings.board
    x, y = now.x + dx.astype(np.int32), now.y + dy.astype(np.int32)
    on_board = (x >= 0) & (x <= (board.width - 1) * ground.grain) & (y >= 0) & (y <= (board.depth - 1) * ground.grain)
    dx, dy = only_if(on_board, dx), only_if(on_board, dy)
    areas = now.short_of(dx, dy, ground.distance(dx, dy), np.zeros(1, np.int8))
    # A ruler counts half an area as no distance, which is no leave to move.
    within: Mask = on_board & (areas <= now.movement) & ((now.movement > 0) | ((dx | dy) == 0))
    return within


def _attack_fouls(now: Situation, action: Action, attacks: list[int], run: Run) -> Iterator[tuple[str, Mask]]:
    tables, target, also = now.tables, now.enemies.numbers == action.target, action.also > 0
    tries = 0 if now.tries_left is None else pick(target, now.tries_left)
    may_sneak = np.isin(action.sneak, list(SNEAKS.values())) & (action.sneak & tries > 0)
    for skill in attacks:
        if not (uses := action.what == skill).any():
            continue
        legal = attackable(now, skill, run if skill in tables.mobile else None)
        yield "the skill must be ready, and its target a standing enemy that it can reach", uses & ~pick(target, legal)
        extra = (also & (target | ~legal)).any(axis=0) | (count(also) >= now.stat(tables.skills.targets[skill]))
        yield "further targets must be other enemies in reach, and no more than the skill allows", uses & extra
        if not any(skill in tables.spans[effect] for effect in AREAS):
            yield "that sneak is not left to try on that enemy", uses & (action.sneak != 0) & ~may_sneak
        if skill in tables.spans[Effect.PUSH]:
            gap = tables.ground.distance(now.enemies.dx - run[0], now.enemies.dy - run[1])
            way = np.abs([action.push_x, action.push_y], dtype=np.int16).max(axis=0)
            yield "a push within one area needs a direction", uses & (pick(target, gap) == 0) & (way != 1)

    unexplained = action.joiners != 0
    for place, skill, able in possible_joiners(now, action.what, target) if unexplained.any() else ():
        unexplained[place] &= ~(able & (action.joiners[place] == skill + 1))
    yield "only teammates yet to act, in reach and led to it, can join a mass assault", unexplained.any(axis=0)
