"""Ways to improve an attack that the tactician has chosen: sneak first, bring teammates in, or add targets."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ....arrays import Array, Mask, best, both, either, marked, ones, only_if, pick
from ...action import SNEAKS, Action
from ...engine.selection import Selection
from ...engine.situation import Situation
from ...model.distance import in_reach
from ...rules.pools import Assault, attack_pools, charge_pools
from ...skills import Effect, Kind
from .attack_value import AttackValue
from .options import Option
from .table_index import capped_health

MOST_ASKED = 8  # to join one mass assault
_BOTH_TRIES = SNEAKS[Kind.SNEAK] | SNEAKS[Kind.TELEPORT_ATTACK]


def with_sneak(now: Situation, attack_value: AttackValue, action: Action) -> Action:
    """The likelier sneak. If failing loses the action, only when it is likelier than hitting."""
    if now.tries_left is None:
        return action
    tries = only_if((action.what >= 0) & now.acting, pick(now.enemies.numbers == action.target, now.tries_left))
    free_try = now.tables.settings.failed_sneak == "attack_normally"
    if me := now.figures(tries == _BOTH_TRIES if free_try else tries > 0):
        target, skill, left = me.beside(action.target[me.battles]), action.what[me.battles], tries[me.battles]
        to_beat = np.full(len(me), -1.0) if free_try else _hit_chance(attack_value, me, skill, target)
        chosen = np.zeros(len(me), np.int8)
        for bit, chance in attack_value.sneak_chances(me.stats, target.stats).items():
            better = (left & bit > 0) & (chance > to_beat)
            chosen, to_beat = either(better, bit, chosen), np.where(better, chance, to_beat)
        tries[me.battles] = chosen
    return replace(action, sneak=tries)


def _hit_chance(attack_value: AttackValue, me: Selection, skill: Array, target: Selection) -> Array:
    pools = attack_pools(me.stats, skill, target.stats)
    run_up = charge_pools(me.stats, target.stats, me.tables.ground.distance(target.x - me.x, target.y - me.y))
    return attack_value.chances.to_win(
        pools.hit.unless(me.tables.effect_is(skill, Effect.CHARGE), run_up.hit), pools.dodge
    )


def with_joiners(now: Situation, attack_value: AttackValue, action: Action) -> Action:
    """Teammates join a mass assault only when it beats their attacking alone."""
    tables, turn = now.tables, now.turn
    if now.row + 1 == turn.team.stop or not now.stat(tables.massing).any():
        return action
    leader = now.figures(both(now.acting & tables.effect_is(action.what, Effect.DAMAGE), now.in_force(tables.massing)))
    if not (leader := leader and leader.where(leader.stat(tables.skills.massable, leader.each(action.what)))):
        return action
    entry, members, skills = _able_to_join(now, leader, action)
    if not members:
        return action
    _, first, offers = np.unique(entry, return_index=True, return_counts=True)
    leader = leader.repeated(entry.take(first))
    target = leader.beside(leader.each(action.target))
    victim, health = target.stats, capped_health(target.health)

    assault = Assault.of(leader.stats, leader.each(action.what))
    value = attack_value.value_together(assault.attacker_pools, victim, health)
    joiners = np.zeros((turn.team.stop - turn.team.start, len(now.state)), np.int8)
    each = Assault.of(members.stats, skills)
    aimed_at = members.beside(members.each(action.target))
    alone = (
        attack_value.value_together(each.best, aimed_at.stats, capped_health(aimed_at.health))
        * attack_value.weights.joining
    )
    for asked in range(min(int(offers.max()), MOST_ASKED)):
        able, which = offers > asked, first + np.minimum(asked, offers - 1)
        theirs = each.take(which)
        together = attack_value.value_together(assault.joined(able, theirs).attacker_pools, victim, health)
        if (joins := able & (together - value > alone.take(which))).any():
            assault, value = assault.joined(joins, theirs), either(joins, together, value)
            joining = which[joins]
            joiners[np.take(members.rows, joining) - turn.team.start, members.battles[joining]] = skills[joining] + 1
    return replace(action, joiners=joiners)


def _able_to_join(now: Situation, leader: Selection, action: Action) -> tuple[Array, Selection, Array]:
    """Teammates who are yet to act, in order of their leader's entry, and the skill that each would bring."""
    later = range(now.row + 1, now.turn.team.stop)
    free = np.array([now.turn.may_act(row).take(leader.battles) for row in later])
    entry, place = marked(free.T)
    members = leader.repeated(entry).beside(place + later.start)
    skills = _massable_skill(members, members.beside(members.each(action.target)))
    able = np.flatnonzero(skills >= 0)
    return entry.take(able), members.repeated(able), skills.take(able)


def with_further_targets(now: Situation, options: Sequence[Option], action: Action) -> Action:
    """The next best enemies in reach of where the attack is made."""
    enemies, skills, also = now.enemies, now.tables.skills, None
    for option in (option for option in options if option.what in now.tables.multiple):
        runs = now.stat(skills.after_move[option.what])
        dx, dy, aloft = (
            only_if(runs, action.dx),
            only_if(runs, action.dy),
            either(runs, action.aloft, ones(now.flying)) > 0,
        )
        shot = now.shot_after(dx, dy, aloft, enemies.dx, enemies.dy, enemies.flying)
        near = in_reach(shot, option.range, enemies.flying > aloft, option.reaches_fliers)
        values = only_if(near & (enemies.numbers != action.target) & (action.what == option.what), option.values)
        chosen = top_few(values, now.stat(skills.targets[option.what]) - 1)
        also = chosen if also is None else also | chosen
    return action if also is None else replace(action, also=ones(also))


def top_few(values: Array, wanted: Array) -> Mask:
    """In each battle, the rows with that many of the highest values above 0."""
    chosen = np.zeros(values.shape, np.bool_)
    for taken in range(int(wanted.max())):
        top, row = best(only_if(~chosen, values))
        chosen |= row & both(top > 0, wanted > taken)
    return chosen


def _massable_skill(member: Selection, target: Selection) -> Array:
    """Its strongest attack that can be pooled and reaches the target, or -1."""
    skills, chosen = member.tables.skills, np.array([-1], np.int8)
    gap, overhead = member.shot_at(target), target.flying > member.flying
    for skill in reversed(member.tables.spans[Effect.DAMAGE]):
        reaches = in_reach(gap, member.stat(skills.range, skill), overhead, member.stat(skills.reaches_fliers, skill))
        chosen = either(reaches & member.stat(skills.massable, skill), skill, chosen)
    return chosen
