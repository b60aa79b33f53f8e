"""The tactician weighs what else its actor could do: each form of attack, healing, rites, or taking a captive home."""

from collections.abc import Callable
from functools import partial

import numpy as np

from ....arrays import Array, at_most, count, marked, only_if, where_true
from ...engine.neighbours import Neighbours
from ...engine.selection import Selection
from ...engine.state import NONE
from ...model import abilities as a
from ...model import totals
from ...orders import Kind
from ...rules import legality, support
from ..features import best_row, beyond, floats, head_home
from . import weights as w
from .figure_value import FigureValues, Plan

_SPLASH = 0.7  # of a shot's worth. The same roll serves for all, so a hit on the target makes the others likelier.


def improve(plan: Plan) -> None:
    state, actor = plan.features.state, plan.view.actor
    _weigh_plain_attacks(plan)
    if state.cells.targets.max() > 1:
        several = (actor.targets > 1) & (count(plan.view.may_shoot) > 1)
        _spread_fire(plan, plan.actors(plan.orders.are(Kind.RANGED) & several), None)
    able = plan.view.acting & (state.actions_left > 0)
    for ability, weigh in _OPTIONS.items():
        if len(actors := actor.having(ability, able)):
            weigh(plan, actors)
    if len(captors := plan.actors(actor.captor)):
        _take_home(plan, captors)


def _gain(features: FigureValues, attackers: Selection, targets: Selection, damage: Array | int, ranged: bool) -> Array:
    """Return the worth of one attack that deals so many half clicks, before the target's defences."""
    guarded = ~attackers.has(a.PIERCE) | (not ranged)
    chance = features.chance(attackers.attack, targets.of(features.defense) + targets.armor * (guarded & ranged))
    dealt = np.minimum((damage - 2 * targets.absorbs * guarded).clip(min=0), targets.of(features.half_clicks_left))
    gain: Array = chance * dealt * targets.of(features.prices)
    return gain


def _sum(index: Array, values: Array, size: int) -> Array:
    """Add in row order, so that padding cannot change the rounding."""
    return np.bincount(index, values, size).astype(np.float32)


def _weigh_plain_attacks(plan: Plan) -> None:
    """Roll for damage only where a die beats the dial, and capture where that beats both."""
    features, orders, actor = plan.features, plan.orders, plan.view.actor
    by_die = plan.view.die_beats_dial.copy()
    if len(mages := actor.having(a.MAGIC_BLAST, orders.are(Kind.RANGED) & ~by_die)):
        by_die[mages.battles] = legality.line_blocked(mages, orders.targets(mages))
    plan.view.roll_for_damage(orders, by_die)

    could_capture = actor.of(features.may_take) & orders.targets(actor).of(features.takeable)
    if not len(attackers := plan.actors(orders.are(Kind.CLOSE) & could_capture)):
        return
    targets = orders.targets(attackers)
    damage = attackers.of(features.close_damage)
    plan.value[attackers.battles] = _gain(features, attackers, targets, damage, ranged=False)
    chance = features.chance(attackers.attack, targets.defense + totals.CAPTURE_DEFENSE)
    prize = features.worth(targets) - features.strength(attackers) * w.CAPTOR_LOST
    plan.offer(attackers, chance * prize.clip(min=1) * w.CAPTURE, Kind.CAPTURE)


def _spread_fire(plan: Plan, shooters: Selection, using: a.Ability | None) -> None:
    """Weigh one click each on several targets and, with Flame/Lightning, on all who touch them."""
    if not len(shooters):
        return
    features, view, battles = plan.features, plan.view, shooters.battles
    rows, index = marked(view.in_line(view.may_shoot.take(battles, axis=-1), battles))
    targets = shooters[index].others(rows)
    beside, splashed = index[:0], targets.nobody
    if using is a.FLAME_LIGHTNING:
        around = Neighbours(targets)
        beside, splashed = around.each(around.touching)
    gains = np.zeros((len(view.gap), len(shooters)), np.float32)  # what is still to be had from each figure
    for by, struck in ((index, targets), (index[beside], splashed)):
        gains[struck.rows, by] = _gain(features, shooters[by], struck, 2, ranged=True)

    chosen = np.full((1 + len(plan.orders.more_targets), len(shooters)), NONE)
    total, open_to = np.zeros(len(shooters), np.float32), np.ones(len(targets), np.bool_)
    for number in range(shooters.targets.max()):
        splash = _SPLASH * _sum(beside, gains[splashed.rows, index[beside]], len(targets))
        scores = np.zeros_like(gains)
        scores[rows, index] = (gains[rows, index] + splash) * (open_to & (number < shooters.targets[index]))
        best, gain = best_row(scores)
        chosen[number] = np.where(gain > 0, best, NONE)
        total += gain
        picked = rows == chosen[number, index]
        open_to &= ~picked
        gains[rows[picked], index[picked]] = 0
        gains[splashed.rows[picked[beside]], index[beside][picked[beside]]] *= 1 - _SPLASH
        if number == 0 and features.state.anyone_has(a.NIMBLE):
            open_to &= view.in_arc_with(shooters.others(best))[rows, index]
    if using is None:
        total *= chosen[1] != NONE  # a plain shot at one target has been weighed already
    better = plan.offer(shooters, total, Kind.RANGED, using, shooters.others(chosen[0]))
    plan.orders.more_targets[:, battles[better]] = chosen[1:, better]


def _shooting(plan: Plan, actors: Selection) -> tuple[Selection, Selection]:
    """Select the actors that are about to shoot at one target along a clear line, and their targets."""
    orders = plan.orders
    shooters = actors[orders.are(Kind.RANGED)[actors.battles] & ~orders.uses(a.MAGIC_BLAST, actors)]
    shooters = shooters[~orders.uses(a.AREA, shooters)]
    return shooters, orders.targets(shooters)


def _flame_lightning(plan: Plan, actors: Selection) -> None:
    _spread_fire(plan, actors[plan.orders.are(Kind.RANGED)[actors.battles]], a.FLAME_LIGHTNING)


def _magic_freeze(plan: Plan, actors: Selection) -> None:
    features = plan.features
    shooters, targets = _shooting(plan, actors)
    affected = targets.of(plan.view.open_to(a.MAGIC_FREEZE)) & (targets.tokens < 2)
    value = _gain(features, shooters, targets, 3 + targets.tokens, ranged=True) * affected
    plan.offer(shooters, value, Kind.RANGED, a.MAGIC_FREEZE)


def _magic_confusion(plan: Plan, actors: Selection) -> None:
    """Send it away with its back turned: it loses an action or two in coming again."""
    features = plan.features
    shooters, targets = _shooting(plan, actors)
    affected = targets.of(plan.view.open_to(a.MAGIC_CONFUSION)) & features.has_time[shooters.battles]
    chance = features.chance(shooters.attack, targets.defense + targets.armor)
    index = plan.offer(shooters, chance * features.strength(targets) * 0.2 * affected, Kind.RANGED, a.MAGIC_CONFUSION)
    # Nimble would turn the shooter to the same point, which lies beyond the target and so is as good.
    plan.head_for(shooters.battles[index], beyond(targets, shooters)[index])


def _shockwave(plan: Plan, actors: Selection) -> None:
    features = plan.features
    actors = actors[plan.view.shooter[actors.battles]]
    index, targets = legality.in_shockwave(actors)
    attackers = actors[index]
    damage = np.where(attackers.count(targets) > 1, np.int8(2), 2 * attackers.damage)
    gains = features.chance(attackers.attack, targets.of(features.defense)) * targets.of(features.prices)
    sign = np.where(targets.owner == attackers.owner, -1, 1)
    gains *= np.minimum(damage, targets.of(features.half_clicks_left)) * sign
    plan.offer(actors, _sum(index, gains, len(actors)), Kind.RANGED, a.SHOCKWAVE)


def _sweep(plan: Plan, actors: Selection) -> None:
    around = Neighbours(actors)
    index, targets = around.each(around.of(plan.view.can_strike) & around.in_front)
    gains = _gain(plan.features, actors[index], targets, 2 * actors[index].damage, ranged=False)
    plan.offer(actors, _sum(index, gains, len(actors)) * (actors.count(targets) > 1), Kind.CLOSE, a.SWEEP)


def _take_home(plan: Plan, captors: Selection) -> None:
    prize = floats(captors.others(captors.captive).points) + 1
    away = ~legality.at_home(captors)
    plan.offer(captors, prize * floats(~away & legality.may_brainwash_once_home(captors)), Kind.BRAINWASH)
    head_home(captors[plan.offer(captors, prize * floats(away), Kind.MOVE)], plan.orders)


def _per_click(figures: Selection) -> Array:
    """A click of healing is worth its share of the figure's price."""
    share: Array = 2 * floats(figures.points) / (figures.click + figures.life)
    return share


def _heal(plan: Plan, actors: Selection, ability: a.Ability) -> None:
    """Heal the friend who would gain most if it is in reach, and otherwise go to it."""
    features, magic = plan.features, ability.magic
    actors = actors[features.has_time[actors.battles] & legality.may_heal(actors, ability)]
    if not len(actors):
        return
    needy = (features.wounds > 0) & legality.may_be_healed(features, ability)
    rows, index = marked(actors.in_battles(needy))
    healers = actors[index]
    patients = healers.others(rows)
    if not len(patients):
        return
    gap = patients.of(plan.view.gap)
    chance = features.chance(healers.attack, patients.defense)
    gains = chance * at_most(patients.click, 3) * _per_click(patients) * w.HEALING
    near = gap < floats(healers.speed) + (healers.range if magic else features.base)
    able = gap <= healers.range + 2 * features.base
    able[able] = legality.healing_reaches(healers[able], patients[able], ability, healers[able].has(a.NIMBLE))

    for kind, weight in ((Kind.MOVE, 0.35 * floats(near & ~able)), (Kind.RANGED if magic else Kind.CLOSE, able)):
        scores = np.zeros((len(needy), len(actors)), np.float32)
        scores[patients.rows, index] = gains * weight
        rows, value = best_row(scores)
        took = plan.offer(actors, value, kind, None if kind == Kind.MOVE else ability, actors.others(rows))
        plan.orders.heal_by_die[actors.battles[took]] = plan.view.die_beats_dial[actors.battles[took]]


def _regeneration(plan: Plan, actors: Selection) -> None:
    mean_healed = np.array([0, 4, 7, 9, 10], np.float32)[at_most(actors.of(plan.features.wounds), 4)] / 6
    value = mean_healed * _per_click(actors) * plan.features.has_time[actors.battles] * w.REGENERATION
    plan.offer(actors, value, Kind.RITE, a.REGENERATION, actors)


def _necromancy(plan: Plan, actors: Selection) -> None:
    features, state = plan.features, actors.state
    actors = actors[features.has_time[actors.battles] & legality.may_raise(actors)]
    cells = actors.in_battles(state.cell)
    clicks = floats(actors.in_battles(state.click + state.life))
    left_after_a_die = (1 - 3.5 / (clicks + 1)).clip(min=0.05)
    left = np.where(state.cells.rises_whole[cells], np.float32(1), left_after_a_die)
    rows, value = best_row(floats(actors.in_battles(features.fallen)) * state.cells.points[cells] * left)
    index = where_true(value * w.NECROMANCY > plan.value[actors.battles])
    value[index] *= support.room_to_rise(actors[index], actors.others(rows)[index])[1]
    index = plan.offer(actors, value * w.NECROMANCY, Kind.RITE, a.NECROMANCY)
    plan.orders.target[actors.battles[index]] = rows[index]
    plan.head_for(actors.battles[index], actors[index].spot)  # so that Nimble leaves it facing as it was


def _magic_levitation(plan: Plan, actors: Selection) -> None:
    """In place of walking, throw a stronger friend at the quarry: it arrives with no token."""
    features, orders = plan.features, plan.orders
    actors = actors[orders.are(Kind.MOVE)[actors.battles] & orders.targets(actors).of(features.foes)]
    around = Neighbours(actors)
    throwable = features.fighters & legality.may_be_levitated(features) & ~features.engaged & ~features.shooters
    at_hand = around.touching & around.of(throwable & features.friends)
    rows, damage = best_row(floats(only_if(at_hand, around.of(features.close_damage))))
    lifted = actors.others(rows)
    strength = features.strength(lifted) * (damage > 0)
    far = (orders.targets(actors).spot - lifted.spot).length > support.LEVITATES / 2
    value = plan.value[actors.battles] * far * 1.5 * strength / (features.strength(actors) + 1)
    if len(index := where_true(value > plan.value[actors.battles])):
        value[index] *= support.set_down(lifted[index], orders)[1]
    index = plan.offer(actors, value, Kind.RITE, a.MAGIC_LEVITATION)
    orders.target[actors.battles[index]] = rows[index]


_OPTIONS: dict[a.Ability, Callable[[Plan, Selection], None]] = {
    a.FLAME_LIGHTNING: _flame_lightning,
    a.MAGIC_FREEZE: _magic_freeze,
    a.MAGIC_CONFUSION: _magic_confusion,
    a.SHOCKWAVE: _shockwave,
    a.SWEEP: _sweep,
    a.MAGIC_LEVITATION: _magic_levitation,
    a.HEALING: partial(_heal, ability=a.HEALING),
    a.MAGIC_HEALING: partial(_heal, ability=a.MAGIC_HEALING),
    a.REGENERATION: _regeneration,
    a.NECROMANCY: _necromancy,
}
