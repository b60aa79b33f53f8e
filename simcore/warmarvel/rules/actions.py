"""What each action does. Each function gets only the battles in which the figure chose that action."""

from collections.abc import Callable

import numpy as np

from ...arrays import at_least, at_most, either, only_if
from ..engine.fielded_figure import FIRST_RANK, Basic
from ..engine.pool_arrays import Pools
from ..model.distance import heading
from ..model.totals import WOUNDED
from ..skills import Effect, Kind
from . import effects as then
from .action_in_progress import ActionInProgress
from .attack import area_attack, attack
from .pools import Assault
from .rolls import opposed, resolve, roll


def help_up(act: ActionInProgress) -> None:
    helper, fallen = act.actor, act.target
    helper.emit("act", action="help", deed=Basic.HELP, target=fallen)
    then.land_to_touch(helper, fallen)
    then.restore(helper, fallen, WOUNDED)
    fallen.helped = True
    helper.emit("use", deed=Basic.HELP, hit=True)


def heal(act: ActionInProgress) -> None:
    healer, patient = act.actor, act.target
    act.announce("heal")
    act.land_if_touching()
    amount = at_least(healer.stats.rated(FIRST_RANK + act.skill.astype(np.intp)).pips, 0)
    then.restore(healer, patient, at_most(patient.health + amount, patient.stat(healer.tables.health)))
    act.count_use(True)


def escape(act: ActionInProgress) -> None:
    captive = act.actor
    holder = captive.beside(captive.holder - 1)
    captive.emit("act", action="escape", deed=Basic.ESCAPE, target=holder)
    breaks_free = opposed(captive, holder, ("escape", "hold"), act.book.escape(captive, holder))
    captive.emit("use", deed=Basic.ESCAPE, hit=breaks_free)
    then.free(captive.where(breaks_free))


def strike(act: ActionInProgress) -> None:
    """Any attack that picks its targets."""
    act, outcome = attack(act)
    tables, lost = act.actor.tables, outcome.lost
    if tables.spans[Effect.KNOCK_OUT]:
        lost = either(outcome.hit & tables.effect_is(act.skill, Effect.KNOCK_OUT), act.target.health, lost)
    highest, others = act.skill.max(initial=0), []
    for effect, rule in ON_A_HIT.items():
        if tables.spans[effect] and tables.spans[effect].start <= highest:
            harmless = tables.effect_is(act.skill, effect)
            lost = only_if(~harmless, lost)
            others.append((rule, outcome.hit & harmless))
    then.harm(act.actor, act.target, lost)
    for rule, hit in others:
        if hit.any():
            rule(act.where(hit))


def grapple(act: ActionInProgress) -> None:
    then.hold(act.actor, act.target, act.skill)


def push(act: ActionInProgress) -> None:
    tables = act.actor.tables
    anchored = act.target.stat(tables.anchored)
    act.target.emit("use", anchored, deed=act.target.stat(tables.deeds[Kind.IMMOVABLE]), hit=True)
    act = act.where(~anchored)
    pusher, target = act.actor, act.target

    dx, dy = target.x - pusher.x, target.y - pusher.y
    same_area, (way_x, way_y) = tables.ground.distance(dx, dy) == 0, heading(dx, dy)
    way_x = either(same_area, pusher.of_battle(act.chosen.push_x), way_x)
    way_y = either(same_area, pusher.of_battle(act.chosen.push_y), way_y)
    dx, dy = tables.ground.slide(target.x, target.y, way_x, way_y, act.of_skill(tables.skills.distance))

    moved = (dx != 0) | (dy != 0)
    then.place(target.where(moved), (target.x + dx)[moved], (target.y + dy)[moved])


def afflict_area(act: ActionInProgress) -> None:
    act, outcome = area_attack(act)
    afflict(act.where(outcome.hit))


def afflict(act: ActionInProgress) -> None:
    own_turn = np.isin(act.target.rows, range(act.turn.team.start, act.turn.team.stop))
    then.afflict(act.actor, act.target, act.skill, own_turn)


def attack_area(act: ActionInProgress) -> None:
    act, outcome = area_attack(act)
    then.harm(act.actor, act.target, outcome.lost)


def mass_assault(act: ActionInProgress) -> None:
    leader, target, tables = act.actor, act.target, act.actor.tables
    chosen = enumerate(act.chosen.joiners.take(leader.battles, axis=1), act.turn.team.start)
    members = [(leader.beside(row), each > 0, at_least(each - 1, 0)) for row, each in chosen if each.any()]
    act.announce("mass assault")
    act.land_if_touching()

    assault = Assault.of(leader.stats, act.skill)
    for member, joins, skill in members:
        member.emit("join", joins, deed=member.stat(tables.skills.deed, skill))
        then.land_to_touch(member, target, joins & (member.stat(tables.skills.range, skill) == 0))
        assault = assault.joined(joins, Assault.of(member.stats, skill))
        act.turn.spend(member.where(joins))
        then.note_attacking(member.where(joins))
    pools = Pools.side_by_side(*assault.attacker_pools.at(target.stats))
    outcome = resolve(
        leader, lambda: assault.attacker_pools.attack_id, target, pools, roll(leader, leader.keys("attack"), pools)
    )

    act.count_use(outcome.hit)
    for member, joins, skill in members:
        member.emit("use", joins, deed=member.stat(tables.skills.deed, skill), hit=outcome.hit)
    leader.emit("use", deed=Basic.MASS_ASSAULT, hit=outcome.hit)
    then.harm(leader, target, outcome.lost)


# What a `strike` does besides harm, and the skills that are not strikes.
ON_A_HIT: dict[Effect, Callable[[ActionInProgress], None]] = {
    Effect.HOLD: grapple,
    Effect.PUSH: push,
    Effect.AFFLICT: afflict,
}
BY_EFFECT: dict[Effect, Callable[[ActionInProgress], None]] = {
    Effect.AREA_DAMAGE: attack_area,
    Effect.AREA_AFFLICT: afflict_area,
    Effect.HEAL: heal,
}
