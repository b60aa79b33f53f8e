"""Which form the tactician's attack takes."""

import numpy as np

from ...arrays import Array
from .. import abilities as a
from .. import combat, declarations, sight
from ..around import Around
from ..orders import Kind
from ..warriors import Warriors, tally
from . import weights as w
from .features import DIE, choose, real
from .values import Plan, Values


def improve(plan: Plan) -> None:
    state, actor = plan.board.state, plan.outlook.actor
    _weigh_plain_attacks(plan)
    if state.cells.targets.max() > 1:
        _spread_fire(plan, plan.actors(plan.orders.are(Kind.RANGED) & (actor.targets > 1)))
    plan.consider(_OPTIONS)


def _gain(board: Values, attackers: Warriors, targets: Warriors, damage: Array | int, *, ranged: bool) -> Array:
    """The worth of one attack that deals so many half clicks, before the target's defences."""
    guarded = ~attackers.has(a.PIERCE) | (not ranged)
    chance = board.chance(attackers.attack, targets.of(board.defense) + targets.armor * (guarded & ranged))
    dealt = np.minimum((damage - 2 * targets.absorbs * guarded).clip(min=0), targets.of(board.stamina))
    gain: Array = chance * dealt * board.per_half_click(targets)
    return gain


def _sum(index: Array, values: Array, size: int) -> Array:
    """Added in row order, so that padding cannot change the rounding."""
    return np.bincount(index, values, size).astype(np.float32)


def _weigh_plain_attacks(plan: Plan) -> None:
    """Roll for damage only where a die beats the dial, and capture where that beats both."""
    board, orders, actor = plan.board, plan.orders, plan.outlook.actor
    close, gambles = orders.are(Kind.CLOSE), actor.damage * 2 < DIE
    orders.using[close & gambles & actor.has(a.WEAPON_MASTER)] = a.WEAPON_MASTER.number
    if len(mages := plan.actors(orders.are(Kind.RANGED) & actor.has(a.MAGIC_BLAST))):
        targets = orders.targets(mages)
        helps = gambles[mages.battles] | sight.blocked(Around(mages), targets)
        orders.using[mages.battles[helps & ~targets.of(board.immune)]] = a.MAGIC_BLAST.number

    if not len(attackers := plan.actors(close & actor.of(board.may_take) & orders.targets(actor).of(board.takeable))):
        return
    targets = orders.targets(attackers)
    plan.value[attackers.battles] = _gain(board, attackers, targets, attackers.of(board.blow), ranged=False)
    chance = board.chance(attackers.attack, targets.defense + combat.CAPTURE_DEFENSE)
    prize = board.worth(targets) - board.might(attackers) * w.CAPTOR_LOST
    plan.offer(attackers, chance * prize.clip(min=1) * w.CAPTURE, Kind.CAPTURE)


def _spread_fire(plan: Plan, shooters: Warriors) -> None:
    """One click each on several targets, where that beats the damage value on one."""
    if not len(shooters):
        return
    board, around = plan.board, Around(shooters)
    index, targets = around.each(around.of(plan.outlook.can_shoot))
    seen = ~sight.blocked(Around(shooters[index]), targets)
    gains = np.zeros(around.offset.x.shape, np.float32)
    gains[targets.rows, index] = _gain(board, shooters[index], targets, 2, ranged=True) * seen
    chosen, total = [], np.zeros(len(shooters), np.float32)
    for number in range(1 + len(plan.orders.more_targets)):
        rows, gain = choose(gains)
        gain *= number < shooters.targets
        gains[rows, np.arange(len(shooters))] = 0
        chosen.append(np.where(gain > 0, rows, -1))
        total += gain
    better = plan.offer(shooters, total * (chosen[1] >= 0), Kind.RANGED, target=shooters.others(chosen[0]))
    plan.orders.more_targets[:, shooters.battles[better]] = np.array(chosen[1:])[:, better]


def _shooting(plan: Plan, actors: Warriors) -> tuple[Warriors, Warriors]:
    """Those about to shoot at one target along a clear line, and their targets."""
    orders = plan.orders
    shooters = actors[orders.are(Kind.RANGED)[actors.battles] & ~orders.uses(a.MAGIC_BLAST, actors)]
    shooters = shooters[~orders.uses(a.AREA, shooters)]
    return shooters, orders.targets(shooters)


def _flame_lightning(plan: Plan, actors: Warriors) -> None:
    board, (shooters, targets) = plan.board, _shooting(plan, actors)
    around = Around(targets)
    index, splashed = around.each(around.touching)
    splash = _sum(index, _gain(board, shooters[index], splashed, 2, ranged=True), len(shooters))
    # The same roll serves for all, so a hit on the target makes the others likelier.
    value = _gain(board, shooters, targets, 2, ranged=True) + 0.7 * splash
    plan.offer(shooters, value, Kind.RANGED, a.FLAME_LIGHTNING)


def _magic_freeze(plan: Plan, actors: Warriors) -> None:
    board, (shooters, targets) = plan.board, _shooting(plan, actors)
    affected = ~targets.of(board.immune) & targets.of(board.single) & (targets.tokens < 2)
    value = _gain(board, shooters, targets, 3 + targets.tokens, ranged=True) * affected
    plan.offer(shooters, value, Kind.RANGED, a.MAGIC_FREEZE)


def _magic_confusion(plan: Plan, actors: Warriors) -> None:
    """Send it away with its back turned: it loses an action or two in coming again."""
    board, (shooters, targets) = plan.board, _shooting(plan, actors)
    affected = ~targets.of(board.immune) & targets.of(board.single) & board.patient[shooters.battles]
    value = board.chance(shooters.attack, targets.defense + targets.armor) * board.might(targets) * 0.2 * affected
    index = plan.offer(shooters, value, Kind.RANGED, a.MAGIC_CONFUSION)
    # Nimble would turn the shooter to the same point, which lies beyond the target and so is as good.
    away = (targets.spot - shooters.spot).polar()[0] * (2 * real(targets.speed) + 1)
    plan.head_for(shooters.battles[index], (targets.spot + away)[index])


def _shockwave(plan: Plan, actors: Warriors) -> None:
    board, actors = plan.board, actors[plan.outlook.shooter[actors.battles]]
    index, targets = declarations.in_shockwave(Around(actors))
    attackers = actors[index]
    damage = np.where(tally(index, len(actors))[index] > 1, np.int8(2), 2 * attackers.damage)
    gains = board.chance(attackers.attack, targets.of(board.defense)) * board.per_half_click(targets)
    gains *= np.minimum(damage, targets.of(board.stamina)) * np.where(targets.owner == attackers.owner, -1, 1)
    plan.offer(actors, _sum(index, gains, len(actors)), Kind.RANGED, a.SHOCKWAVE)


def _sweep(plan: Plan, actors: Warriors) -> None:
    around = Around(actors)
    index, targets = around.each(around.of(plan.outlook.can_strike) & around.in_front)
    gains = _gain(plan.board, actors[index], targets, 2 * actors[index].damage, ranged=False)
    plan.offer(actors, _sum(index, gains, len(actors)) * (tally(index, len(actors)) > 1), Kind.CLOSE, a.SWEEP)


_OPTIONS = {
    a.FLAME_LIGHTNING: _flame_lightning,
    a.MAGIC_FREEZE: _magic_freeze,
    a.MAGIC_CONFUSION: _magic_confusion,
    a.SHOCKWAVE: _shockwave,
    a.SWEEP: _sweep,
}
