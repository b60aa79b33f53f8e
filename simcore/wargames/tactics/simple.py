"""The baseline: close in and attack. It never pushes, captures, heals or forms up."""

import numpy as np

from ...arrays import both, either, only_if
from ..engine.state import State
from ..model import abilities as a
from ..orders import Orders
from .actor_view import ActorView
from .features import Features, best_row, floats


def simple(state: State) -> Orders:
    """Of the figures with no token, one that can attack goes first, and otherwise the one nearest to the enemy."""
    features = Features(state)
    willing = features.fresh & features.fighters & ((features.close_damage > 0) | features.shooters)
    if state.anyone_has(a.QUICKNESS):
        willing &= ~both(features.in_action, state.actions_left == 0)
    rows, priority = best_row(floats(willing) * features.plain_priorities)
    view = ActorView(features, rows, priority > 0)

    nearness = state.tie_break / (view.gap + 1)
    victim, found = view.aim(nearness)
    attacks = found > 0
    quarry, sighted = best_row(nearness * floats(features.foes & (features.fighting | view.around.touching)))
    target = victim.others(either(attacks, victim.rows, quarry))
    orders = view.orders(attacks, view.acting & ~attacks & (sighted > 0), target)

    actor = view.actor
    blasts = ~view.engaged & actor.has(a.MAGIC_BLAST) & target.of(view.open_to(a.MAGIC_BLAST))
    orders.using += only_if(attacks & blasts, np.array(a.MAGIC_BLAST.number, np.uint8))
    masters = view.engaged & actor.has(a.WEAPON_MASTER)
    orders.using += only_if(attacks & masters, np.array(a.WEAPON_MASTER.number, np.uint8))

    # A shooter stops once it has the range. If it had the range but no shot, it turns or keeps coming.
    gap, faced = target.of(view.gap), target.of(view.facing)
    stands_off = view.shooter & target.of(view.exposed) & ((gap > actor.range) | ~faced)
    orders.pace = np.where(stands_off, (gap - actor.range + 0.5).clip(min=0), orders.pace)
    orders.last = willing.sum(axis=0) == 1
    return orders
