"""Two ways to improve an attack that the tactician has chosen: sneak first, or bring teammates in."""

from dataclasses import replace

import numpy as np

from ...arrays import Array, at_least, either, only_if, pick
from ..action import SNEAKS, Action
from ..board import distance, in_reach
from ..fighters import Assault, attack_pools, charge_pools
from ..scene import Figures
from ..situation import Situation
from ..skills import Effect, Kind
from .appraisal import HARMFUL, Appraisal, level

_BOTH_TRIES = SNEAKS[Kind.SNEAK] | SNEAKS[Kind.TELEPORT_ATTACK]


def with_sneak(now: Situation, appraisal: Appraisal, action: Action) -> Action:
    """The likelier sneak. If failing loses the action, only when it is likelier than hitting."""
    if now.tries_left is None:
        return action
    tries = only_if((action.what >= 0) & now.acting, pick(now.enemies.numbers == action.target, now.tries_left))
    free_try = now.cast.settings.failed_sneak == "attack_normally"
    if me := Figures(now.turn.scene, now.row, np.flatnonzero(tries == _BOTH_TRIES if free_try else tries)):
        target, skill, left = me.beside(action.target[me.battles]), action.what[me.battles], tries[me.battles]
        to_beat = np.full(len(me), -1.0) if free_try else _hit_chance(appraisal, me, skill, target)
        chosen = np.zeros(len(me), np.int8)
        for bit, chance in appraisal.sneak_chances(me.fighter, target.fighter).items():
            better = (left & bit > 0) & (chance > to_beat)
            chosen, to_beat = either(better, bit, chosen), np.where(better, chance, to_beat)
        tries[me.battles] = chosen
    return replace(action, sneak=tries)


def _hit_chance(appraisal: Appraisal, me: Figures, skill: Array, target: Figures) -> Array:
    pools = attack_pools(me.fighter, skill, target.fighter)
    run_up = charge_pools(me.fighter, target.fighter, distance(target.x - me.x, target.y - me.y))
    return appraisal.chances.to_win(pools.hit.unless(me.cast.effect_is(skill, Effect.CHARGE), run_up.hit), pools.dodge)


def with_joiners(now: Situation, appraisal: Appraisal, action: Action) -> Action:
    """Teammates join a mass assault only when it beats their attacking alone."""
    cast, turn = now.cast, now.turn
    if now.row + 1 == turn.team.stop or not (massing := now.in_force(cast.massing)).any():
        return action
    leader = Figures(
        turn.scene, now.row, np.flatnonzero(massing & now.acting & cast.effect_is(action.what, Effect.DAMAGE))
    )
    if not (leader := leader and leader.where(leader.stat(cast.skills.massable, action.what[leader.battles]))):
        return action
    target, skill = leader.beside(action.target[leader.battles].astype(np.intp)), action.what[leader.battles]
    victim, health = target.fighter, level(target.health)

    assault = Assault.of(leader.fighter, skill)
    value = appraisal.value_together(assault.pools(victim), victim, health)
    joiners = np.zeros((turn.team.stop - turn.team.start, len(now.state)), np.int8)
    for row in range(now.row + 1, turn.team.stop):
        member = leader.beside(row)
        its_skill = _massable_skill(member, target)
        if not (able := turn.may_act(row)[leader.battles] & (its_skill >= 0)).any():
            continue
        theirs = Assault.of(member.fighter, at_least(its_skill, 0))
        together = appraisal.value_together(assault.joined(able, theirs).pools(victim), victim, health)
        alone = turn.note((appraisal, row), lambda row=row: _best_alone(Situation(turn, row), appraisal))  # type: ignore[misc]
        joins = able & (together - value > alone[leader.battles] * appraisal.temper.joining)
        assault, value = assault.joined(joins, theirs), either(joins, together, value)
        joiners[row - turn.team.start, leader.battles] = only_if(joins, its_skill + 1)
    return replace(action, joiners=joiners)


def _massable_skill(member: Figures, target: Figures) -> Array:
    """Its strongest attack that can be pooled and reaches the target, or -1."""
    skills, chosen = member.cast.skills, np.array([-1], np.int8)
    gap, overhead = distance(target.x - member.x, target.y - member.y), target.flying > member.flying
    for skill in reversed(member.cast.spans[Effect.DAMAGE]):
        reaches = in_reach(gap, member.stat(skills.range, skill), overhead, member.stat(skills.reaches_fliers, skill))
        chosen = either(reaches & member.stat(skills.massable, skill), skill, chosen)
    return chosen


def _best_alone(teammate: Situation, appraisal: Appraisal) -> Array:
    enemies = teammate.enemies
    values = [
        only_if(enemies.in_reach_of(skill), appraisal.of(teammate, skill, enemies))
        for skill in teammate.skills(*HARMFUL)
    ]
    most: Array = np.maximum.reduce(np.maximum.reduce(values), axis=0)
    return most
