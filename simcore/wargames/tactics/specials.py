"""The tactician's other options: which form an attack takes, and what to do instead of attacking."""

import numpy as np

from ...arrays import Array, at_most, both, only_if
from .. import abilities as a
from .. import areas, captives, combat, declarations, sight, support
from ..orders import Kind
from ..state import Status
from ..warriors import Around, Warriors, tally
from .features import DIE, choose, real
from .values import TUNING as T
from .values import Plan, Values


def raise_urges(board: Values, urges: Array) -> None:
    """Bring forward the figures that have something better to do than attack."""
    state = board.state
    if len(captors := Warriors.all(state, board.captors & board.fresh)):
        urge = np.where(captives.at_home(captors), captives.may_brainwash(captors) * T.wash, T.home)
        urges.reshape(-1)[captors.at] = urge * ~(captors.of(board.engaged) & (captors.speed == 0))
    if state.fields(a.HEALS):
        wanted = at_most(only_if(~board.engaged, board.wounds).max(axis=0), 3) * board.patient
        healers = state.showing(a.HEALS) & board.fighters & ~board.engaged
        np.maximum(urges, real(only_if(healers, wanted)) * (0.4 * T.heal), out=urges)
    if state.fields(a.REGENERATION):
        healable = only_if(both(state.showing(a.REGENERATION), board.patient), at_most(board.wounds, 3))
        np.maximum(urges, real(healable) * (0.7 * T.regen), out=urges)
    if state.fields(a.NECROMANCY):
        wanted = _fallen(board).any(axis=0) & board.patient
        np.maximum(urges, real(both(state.showing(a.NECROMANCY) & ~board.engaged, wanted)) * (2 * T.necro), out=urges)


def improve(plan: Plan) -> None:
    state, actor = plan.board.state, plan.outlook.actor
    _weigh_plain_attacks(plan)
    if state.cells.targets.max() > 1:
        _spread_fire(plan, plan.actors(plan.orders.are(Kind.RANGED) & (actor.targets > 1)))
    paid = state.actions_left > 0
    for ability, consider in _OPTIONS.items():
        if state.fields(ability) and len(actors := plan.actors(paid & actor.has(ability))):
            consider(plan, actors)
    if len(captors := plan.actors(actor.captor)):
        _take_home(plan, captors)


def _gain(board: Values, attackers: Warriors, targets: Warriors, damage: Array | int, *, ranged: bool) -> Array:
    """The worth of one attack that deals so many half clicks, before the target's defences."""
    guarded = ~attackers.has(a.PIERCE) | (not ranged)
    chance = board.chance(attackers.attack, targets.of(board.defense) + targets.armor * (guarded & ranged))
    dealt = np.minimum((damage - 2 * targets.absorbs * guarded).clip(min=0), targets.of(board.stamina))
    gain: Array = chance * dealt * targets.of(board.per_half_click)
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

    attackers = plan.actors(close & actor.of(board.may_take))
    targets = orders.targets(attackers)
    attackers, targets = attackers[targets.of(board.takeable)], targets[targets.of(board.takeable)]
    plan.value[attackers.battles] = _gain(board, attackers, targets, attackers.of(board.blow), ranged=False)
    chance = board.chance(attackers.attack, targets.defense + combat.CAPTURE_DEFENSE)
    prize = targets.of(board.worth) - attackers.of(board.might) * T.captor_cost
    plan.offer(attackers, chance * prize.clip(min=1) * T.capture_odds, Kind.CAPTURE)


def _take_home(plan: Plan, captors: Warriors) -> None:
    state = captors.state
    prize = real(captors.others(captors.captive).points) + 1
    away = ~captives.at_home(captors)
    index = plan.offer(captors, prize * away, Kind.MOVE)
    edge = state.edge[captors.owner, captors.battles][index]
    home = areas.nearest(state.settings.table, edge, captors[index].spot, margin=1.5)
    plan.head_for(captors.battles[index], home)
    plan.orders.look[captors.battles[index]] = home + areas.inward(edge) * state.settings.table.depth
    plan.offer(captors, prize * captives.may_brainwash(captors), Kind.BRAINWASH)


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
    value = board.chance(shooters.attack, targets.defense + targets.armor) * targets.of(board.might) * 0.2 * affected
    index = plan.offer(shooters, value, Kind.RANGED, a.MAGIC_CONFUSION)
    # Nimble would turn the shooter to the same point, which lies beyond the target and so is as good.
    away = (targets.spot - shooters.spot).polar()[0] * (2 * real(targets.speed) + 1)
    plan.head_for(shooters.battles[index], (targets.spot + away)[index])


def _shockwave(plan: Plan, actors: Warriors) -> None:
    board, actors = plan.board, actors[plan.outlook.shooter[actors.battles]]
    index, targets = declarations.in_shockwave(Around(actors))
    attackers = actors[index]
    damage = np.where(tally(index, len(actors))[index] > 1, np.int8(2), 2 * attackers.damage)
    gains = board.chance(attackers.attack, targets.of(board.defense)) * targets.of(board.per_half_click)
    gains *= np.minimum(damage, targets.of(board.stamina)) * np.where(targets.owner == attackers.owner, -1, 1)
    plan.offer(actors, _sum(index, gains, len(actors)), Kind.RANGED, a.SHOCKWAVE)


def _sweep(plan: Plan, actors: Warriors) -> None:
    around = Around(actors)
    index, targets = around.each(around.of(plan.outlook.can_strike) & around.in_front)
    gains = _gain(plan.board, actors[index], targets, 2 * actors[index].damage, ranged=False)
    plan.offer(actors, _sum(index, gains, len(actors)) * (tally(index, len(actors)) > 1), Kind.CLOSE, a.SWEEP)


def _per_click(figures: Warriors) -> Array:
    """What a click of healing is worth: its share of the figure's price."""
    share: Array = 2 * real(figures.points) / (figures.click + figures.life)
    return share


def _heal(plan: Plan, actors: Warriors, ability: a.Ability) -> None:
    """The friend who would gain most: heal it if it is in reach, and otherwise go to it."""
    board, magic = plan.board, ability.action == "ranged"
    actors = actors[board.patient[actors.battles] & plan.outlook.fighter[actors.battles] & ~actors.of(board.engaged)]
    if magic:
        actors = actors[(actors.range > 0) & ~actors.has(a.BERSERK)]
    around = Around(actors)
    needy = (board.wounds > 0) & ~board.engaged & ~(magic & (board.immune | board.captors))
    index, patients = around.each(around.of(needy) & (around.gap < 30))
    healers, gap = actors[index], around.gap[patients.rows, index]
    gains = board.chance(healers.attack, patients.defense) * at_most(patients.click, 3) * _per_click(patients) * T.heal
    able = sight.in_sights(Around(healers), patients, gap < 0) if magic else sight.in_reach(healers, patients)
    near = gap < healers.speed + (healers.range if magic else board.base)

    for kind, weight in ((Kind.MOVE, 0.35 * real(near & ~able)), (Kind.RANGED if magic else Kind.CLOSE, able)):
        scores = np.zeros(around.gap.shape, np.float32)
        scores[patients.rows, index] = gains * weight
        rows, value = choose(scores)
        took = plan.offer(actors, value, kind, None if kind == Kind.MOVE else ability, actors.others(rows))
        plan.orders.heal_by_die[actors.battles[took]] = actors.damage[took] * 2 < DIE


def _regeneration(plan: Plan, actors: Warriors) -> None:
    mean_healed = np.array([0, 4, 7, 9, 10], np.float32)[at_most(actors.of(plan.board.wounds), 4)] / 6
    value = mean_healed * _per_click(actors) * plan.board.patient[actors.battles] * T.regen
    plan.offer(actors, value, Kind.RITE, a.REGENERATION, actors)


def _fallen(board: Values) -> Array:
    state = board.state
    fallen: Array = (state.status == Status.ELIMINATED.value) & state.mine & board.single
    return fallen


def _necromancy(plan: Plan, actors: Warriors) -> None:
    board, state = plan.board, actors.state
    actors = actors[board.patient[actors.battles] & ~actors.of(board.engaged) & actors.of(board.single)]
    cells = state.cell.take(actors.battles, axis=-1)
    clicks = real((state.click + state.life).take(actors.battles, axis=-1))
    left = np.where(state.cells.rises_whole[cells], np.float32(1), (1 - 3.5 / (clicks + 1)).clip(min=0.05))
    rows, value = choose(real(_fallen(board).take(actors.battles, axis=-1)) * state.cells.points[cells] * left)
    index = plan.offer(actors, value * T.necro, Kind.RITE, a.NECROMANCY)
    plan.orders.target[actors.battles[index]] = rows[index]


def _magic_levitation(plan: Plan, actors: Warriors) -> None:
    """In place of walking, throw a stronger friend at the quarry: it arrives with no token."""
    board, orders = plan.board, plan.orders
    actors = actors[orders.are(Kind.MOVE)[actors.battles] & orders.targets(actors).of(board.foes)]
    around = Around(actors)
    throwable = board.fighters & board.single & ~board.immune & ~board.engaged & ~board.shooters
    rows, might = choose(real(around.friends_touching & around.of(throwable)) * around.of(board.might))
    far = (orders.targets(actors).spot - actors.others(rows).spot).length > support.LEVITATES / 2
    value = plan.value[actors.battles] * far * 1.5 * might / (actors.of(board.might) + 1)
    index = plan.offer(actors, value, Kind.RITE, a.MAGIC_LEVITATION)
    orders.target[actors.battles[index]] = rows[index]


_OPTIONS = {
    a.FLAME_LIGHTNING: _flame_lightning,
    a.MAGIC_FREEZE: _magic_freeze,
    a.MAGIC_CONFUSION: _magic_confusion,
    a.SHOCKWAVE: _shockwave,
    a.SWEEP: _sweep,
    a.MAGIC_LEVITATION: _magic_levitation,
    a.HEALING: lambda plan, actors: _heal(plan, actors, a.HEALING),
    a.MAGIC_HEALING: lambda plan, actors: _heal(plan, actors, a.MAGIC_HEALING),
    a.REGENERATION: _regeneration,
    a.NECROMANCY: _necromancy,
}
