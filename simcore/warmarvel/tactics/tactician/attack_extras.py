"""The tactician may improve the attack that it has chosen: sneak first, bring teammates in, or add targets."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ....arrays import Array, either, ones, only_if, pick
from ...action import SNEAKS, Action
from ...engine.selection import Selection
from ...rules.leadership import Assault
from ...rules.legality import Situation, sneak_is_free
from ...rules.pools import attack_pools, charge_pools
from ..tactic import strongest_joiners
from .attack_value import AttackValue
from .options import Option, top_few

MOST_ASKED = 8  # to join one mass assault


def with_sneak(now: Situation, attack_value: AttackValue, action: Action) -> Action:
    """Try the likelier sneak. If failing loses the action, try it only when it is likelier than hitting."""
    if now.tries_left is None:
        return action
    tries = only_if((action.what >= 0) & now.acting, pick(now.enemies.numbers == action.target, now.tries_left))
    free_try, both_tries = sneak_is_free(now.tables.settings), sum(SNEAKS.values())
    if me := now.select(tries == both_tries if free_try else tries > 0):
        target = me.others(me.each(action.target))
        skill = me.each(action.what)
        left = me.each(tries)
        to_beat = np.full(len(me), -1.0) if free_try else _hit_chance(attack_value, me, skill, target)
        chosen = np.zeros(len(me), np.int8)
        for bit, chance in attack_value.sneak_chances(me.stats, target.stats).items():
            better = (left & bit > 0) & (chance > to_beat)
            chosen = either(better, bit, chosen)
            to_beat = np.where(better, chance, to_beat)
        tries[me.battles] = chosen
    return replace(action, sneak=tries)


def _hit_chance(attack_value: AttackValue, me: Selection, skill: Array, target: Selection) -> Array:
    pools = attack_pools(me.stats, skill, target.stats)
    charging = charge_pools(me.stats, target.stats, me.distance_to(target))
    return attack_value.chances.to_win(pools.hit.unless(skill == me.tables.charge, charging.hit), pools.dodge)


def with_joiners(now: Situation, attack_value: AttackValue, action: Action) -> Action:
    """Teammates join a mass assault only when it beats their attacking alone."""
    members, skills = strongest_joiners(now, action)
    if not members:
        return action
    battles, first, willing = np.unique(members.battles, return_index=True, return_counts=True)
    leader = Selection(now.context, now.row, battles)
    target = leader.others(leader.each(action.target))
    victim, health = target.stats, target.health

    assault = Assault.of(leader.stats, leader.each(action.what))
    each = Assault.of(members.stats, skills)
    value = attack_value.of_pools(assault.pooled, victim, health)
    aimed_at = members.others(members.each(action.target))
    alone = attack_value.of_pools(each.best, aimed_at.stats, aimed_at.health) * attack_value.weights.joining
    joiners = np.zeros((now.turn.team_size, len(now.state)), np.int8)
    for asked in range(min(int(willing.max()), MOST_ASKED)):
        able, which = willing > asked, first + np.minimum(asked, willing - 1)
        theirs = each.take(which)
        together = attack_value.of_pools(assault.joined(able, theirs).pooled, victim, health)
        if (joins := able & (together - value > alone.take(which))).any():
            assault = assault.joined(joins, theirs)
            value = either(joins, together, value)
            joining = members.take(which[joins])
            joiners[joining.rows - now.turn.team.start, joining.battles] = skills[which[joins]] + 1
    return replace(action, joiners=joiners)


def with_further_targets(now: Situation, options: Sequence[Option], action: Action) -> Action:
    """Add the next best enemies in reach of where the attack is made."""
    also = None
    for option in (option for option in options if option.what in now.tables.multiple):
        near = now.attackable(option.what, now.run_in(action, now.may_move_before(option.what)))
        values = only_if(near & (now.enemies.numbers != action.target) & (action.what == option.what), option.values)
        chosen = top_few(values, now.stat(now.tables.skills.targets[option.what]) - 1)
        also = chosen if also is None else also | chosen
    return action if also is None else replace(action, also=ones(also))
