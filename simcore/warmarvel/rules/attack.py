"""The course of an attack up to its outcome: the sneak, the approach, who is caught, and the rolls."""

from itertools import compress

import numpy as np

from ...arrays import Array, Mask, marked
from ..action import SNEAKS
from ..engine.pool_arrays import Pools
from ..model.distance import in_reach
from ..model.totals import total
from ..skills import Effect
from . import effects as then
from .action_in_progress import ActionInProgress
from .pools import AttackerPools, charge_gains
from .rolls import Outcome, resolve, roll, sneak


def attack(act: ActionInProgress) -> tuple[ActionInProgress, Outcome]:
    """An attack with rolls of its own on each target. Returns an entry for each that went ahead."""
    act.announce("attack")
    act, unopposed = _sneak_first(act)
    keys = act.actor.keys("attack")
    if act.chosen.also.ndim == 2:
        act, keys, unopposed = _with_further_targets(act, keys, unopposed)

    pools = _approach(act)
    act.land_if_touching()
    outcome = resolve(act.actor, lambda: act.attack_id, act.target, pools, roll(act.actor, keys, pools), unopposed)
    act.count_use(outcome.hit)
    return act, outcome


def _approach(act: ActionInProgress) -> Pools:
    """A charge runs up to its target first, and gains pips by it."""
    tables = act.actor.tables
    if not len(charging := (act.skill == tables.spans[Effect.CHARGE].start).nonzero()[0]):
        return act.book.attack(act.actor, act.skill, act.target)
    charger, target = act.actor.repeated(charging), act.target.repeated(charging)
    x, y = target.x, target.y
    areas = tables.ground.distance(x - charger.x, y - charger.y)
    then.place(charger, x, y)

    pools = act.book.attack(act.actor, act.skill, act.target)
    for pips in compress(pools.pips.T, charge_gains(tables.settings)):
        pips[charging] += areas
    return pools


def _sneak_first(act: ActionInProgress) -> tuple[ActionInProgress, Mask | bool]:
    """The attacks that go ahead, and which of them hit with no opposed roll."""
    if act.actor.rows not in act.actor.tables.sneakers:
        return act, False
    tried = act.actor.each(act.chosen.sneak)
    unseen = np.zeros(len(act.actor), np.bool_)
    for kind, bit in SNEAKS.items():
        if len(trying := (tried == bit).nonzero()[0]):
            unseen[trying] = sneak(act.actor.repeated(trying), kind, act.target.repeated(trying), act.book)
    if act.actor.tables.settings.failed_sneak == "attack_normally":
        return act, unseen
    goes_ahead = unseen | (tried == 0)
    return act.where(goes_ahead), unseen[goes_ahead]


def _with_further_targets(
    act: ActionInProgress, keys: Array, unopposed: Mask | bool
) -> tuple[ActionInProgress, Array, Mask]:
    enemies, more = marked(act.chosen.also.take(act.actor.battles, axis=1))
    further = act.aimed_at(more, np.arange(act.actor.tables.rows)[act.turn.enemies][enemies])
    further.actor.emit("also", target=further.target)
    entries = len(act.actor)
    together = act.aimed_at(np.r_[:entries, more], np.r_[act.target.rows, further.target.rows])
    keys = np.concatenate([keys, keys[more] + further.target.key_as_target])
    return together, keys, np.r_[np.broadcast_to(unopposed, entries), np.zeros(len(more), np.bool_)]


def area_attack(act: ActionInProgress) -> tuple[ActionInProgress, Outcome]:
    """One attack roll and one damage roll, against a defence and a resistance from everyone caught."""
    act.announce("attack")
    rows, which = marked(_caught(act))
    act.land_if_touching()
    each = act.aimed_at(which, rows)
    attacker, me, dice = each.actor, each.actor.stats, act.actor.context.dice

    # A held or weak figure adds its extra dice to the roll that everyone shares.
    attacker_pools, pools = AttackerPools.of(me, each.skill), act.book.attack(attacker, each.skill, each.target)
    nothing = Pools(np.zeros(1, np.int16), np.zeros(1, np.int16))
    shared = Pools.side_by_side(
        me.floored(attacker_pools.hit), nothing, me.floored(attacker_pools.damage), nothing
    ).dice
    shared = np.minimum(shared, pools.dice)
    own_keys = attacker.keys("area") + each.target.key_as_target
    sums = dice.sums(attacker.keys("attack"), shared) + dice.sums(own_keys, pools.dice - shared)
    outcome = resolve(attacker, lambda: attacker_pools.attack_id, each.target, pools, total(sums, pools.pips).T)

    act.count_use(np.bincount(which[outcome.hit], minlength=len(act.actor)) > 0)
    return each, outcome


def _caught(act: ActionInProgress) -> Mask:
    """By (row, entry)."""
    attacker, target, state, skills = act.actor, act.target, act.actor.state, act.actor.tables.skills
    x, y, health, flying = (each.take(attacker.battles, 1) for each in (state.x, state.y, state.health, state.flying))
    from_centre, overhead = state.tables.ground.distance(x - target.x, y - target.y), flying & ~attacker.flying

    caught = (health > 0) & in_reach(
        from_centre, act.of_skill(skills.radius), overhead, act.of_skill(skills.reaches_fliers)
    )
    friendly = np.broadcast_to(act.turn.friendly, state.health.shape).take(attacker.battles, axis=1)
    return caught if state.tables.settings.friendly_fire else caught & ~friendly
