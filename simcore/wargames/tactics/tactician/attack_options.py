"""Which form the tactician's attack takes."""

import numpy as np

from ....arrays import Array, count, marked
from ...engine.neighbours import Neighbours
from ...engine.selection import Selection, occurrences
from ...engine.state import NONE
from ...model import abilities as a
from ...model import totals
from ...orders import Kind
from ...rules import declarations, legality
from ..features import DIE, best_row, floats
from . import weights as w
from .figure_value import FigureValues, Plan

_SPLASH = 0.7  # of a shot's worth. The same roll serves for all, so a hit on the target makes the others likelier.


def improve(plan: Plan) -> None:
    state, actor = plan.features.state, plan.view.actor
    _weigh_plain_attacks(plan)
    if state.cells.targets.max() > 1:
        several = (actor.targets > 1) & (count(plan.view.may_shoot) > 1)
        _spread_fire(plan, plan.actors(plan.orders.are(Kind.RANGED) & several), None)
    plan.consider(_OPTIONS)


def _gain(
    features: FigureValues, attackers: Selection, targets: Selection, damage: Array | int, *, ranged: bool
) -> Array:
    """The worth of one attack that deals so many half clicks, before the target's defences."""
    guarded = ~attackers.has(a.PIERCE) | (not ranged)
    chance = features.chance(attackers.attack, targets.of(features.defense) + targets.armor * (guarded & ranged))
    dealt = np.minimum((damage - 2 * targets.absorbs * guarded).clip(min=0), targets.of(features.half_clicks_left))
    gain: Array = chance * dealt * features.per_half_click(targets)
    return gain


def _sum(index: Array, values: Array, size: int) -> Array:
    """Added in row order, so that padding cannot change the rounding."""
    return np.bincount(index, values, size).astype(np.float32)


def _weigh_plain_attacks(plan: Plan) -> None:
    """Roll for damage only where a die beats the dial, and capture where that beats both."""
    features, orders, actor = plan.features, plan.orders, plan.view.actor
    close, gambles = orders.are(Kind.CLOSE), actor.damage * 2 < DIE
    orders.using[close & gambles & actor.has(a.WEAPON_MASTER)] = a.WEAPON_MASTER.number
    if len(mages := plan.actors(orders.are(Kind.RANGED) & actor.has(a.MAGIC_BLAST))):
        targets = orders.targets(mages)
        helps = gambles[mages.battles] | legality.blocked(Neighbours(mages), targets)
        orders.using[mages.battles[helps & targets.of(plan.view.open_to(a.MAGIC_BLAST))]] = a.MAGIC_BLAST.number

    if not len(
        attackers := plan.actors(close & actor.of(features.may_take) & orders.targets(actor).of(features.takeable))
    ):
        return
    targets = orders.targets(attackers)
    plan.value[attackers.battles] = _gain(
        features, attackers, targets, attackers.of(features.close_damage), ranged=False
    )
    chance = features.chance(attackers.attack, targets.defense + totals.CAPTURE_DEFENSE)
    prize = features.worth(targets) - features.strength(attackers) * w.CAPTOR_LOST
    plan.offer(attackers, chance * prize.clip(min=1) * w.CAPTURE, Kind.CAPTURE)


def _spread_fire(plan: Plan, shooters: Selection, using: a.Ability | None) -> None:
    """One click each on several targets and, with Flame/Lightning, on all who touch them."""
    if not len(shooters):
        return
    features, view, battles = plan.features, plan.view, shooters.battles
    rows, index = marked(view.in_line(view.may_shoot.take(battles, axis=-1), battles))
    targets = shooters[index].others(rows)
    beside, splashed = index[:0], targets[index[:0]]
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
    """Those about to shoot at one target along a clear line, and their targets."""
    orders = plan.orders
    shooters = actors[orders.are(Kind.RANGED)[actors.battles] & ~orders.uses(a.MAGIC_BLAST, actors)]
    shooters = shooters[~orders.uses(a.AREA, shooters)]
    return shooters, orders.targets(shooters)


def _flame_lightning(plan: Plan, actors: Selection) -> None:
    _spread_fire(plan, actors[plan.orders.are(Kind.RANGED)[actors.battles]], a.FLAME_LIGHTNING)


def _magic_freeze(plan: Plan, actors: Selection) -> None:
    features, (shooters, targets) = plan.features, _shooting(plan, actors)
    affected = targets.of(plan.view.open_to(a.MAGIC_FREEZE)) & (targets.tokens < 2)
    value = _gain(features, shooters, targets, 3 + targets.tokens, ranged=True) * affected
    plan.offer(shooters, value, Kind.RANGED, a.MAGIC_FREEZE)


def _magic_confusion(plan: Plan, actors: Selection) -> None:
    """Send it away with its back turned: it loses an action or two in coming again."""
    features, (shooters, targets) = plan.features, _shooting(plan, actors)
    affected = targets.of(plan.view.open_to(a.MAGIC_CONFUSION)) & features.has_time[shooters.battles]
    value = (
        features.chance(shooters.attack, targets.defense + targets.armor) * features.strength(targets) * 0.2 * affected
    )
    index = plan.offer(shooters, value, Kind.RANGED, a.MAGIC_CONFUSION)
    # Nimble would turn the shooter to the same point, which lies beyond the target and so is as good.
    away = (targets.spot - shooters.spot).polar()[0] * (2 * floats(targets.speed) + 1)
    plan.head_for(shooters.battles[index], (targets.spot + away)[index])


def _shockwave(plan: Plan, actors: Selection) -> None:
    features, actors = plan.features, actors[plan.view.shooter[actors.battles]]
    index, targets = declarations.in_shockwave(Neighbours(actors))
    attackers = actors[index]
    damage = np.where(occurrences(index, len(actors))[index] > 1, np.int8(2), 2 * attackers.damage)
    gains = features.chance(attackers.attack, targets.of(features.defense)) * features.per_half_click(targets)
    gains *= np.minimum(damage, targets.of(features.half_clicks_left)) * np.where(
        targets.owner == attackers.owner, -1, 1
    )
    plan.offer(actors, _sum(index, gains, len(actors)), Kind.RANGED, a.SHOCKWAVE)


def _sweep(plan: Plan, actors: Selection) -> None:
    around = Neighbours(actors)
    index, targets = around.each(around.of(plan.view.can_strike) & around.in_front)
    gains = _gain(plan.features, actors[index], targets, 2 * actors[index].damage, ranged=False)
    plan.offer(actors, _sum(index, gains, len(actors)) * (occurrences(index, len(actors)) > 1), Kind.CLOSE, a.SWEEP)


_OPTIONS = {
    a.FLAME_LIGHTNING: _flame_lightning,
    a.MAGIC_FREEZE: _magic_freeze,
    a.MAGIC_CONFUSION: _magic_confusion,
    a.SHOCKWAVE: _shockwave,
    a.SWEEP: _sweep,
}
