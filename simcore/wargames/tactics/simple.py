"""The baseline: close in and attack. It never pushes, captures, heals or forms up."""

import numpy as np

from ...arrays import both, either, only_if
from ..engine.state import State
from ..model import abilities as a
from ..orders import Orders
from .actor_view import ActorView
from .features import Features, choose, real


def simple(state: State) -> Orders:
    """Of the figures with no token, one that can attack goes first, and otherwise the one nearest to the enemy."""
    board = Features(state)
    willing = board.fresh & board.fighters & ((board.blow > 0) | board.shooters)
    if state.fields(a.QUICKNESS):
        willing &= ~both(board.in_action, state.actions_left == 0)
    rows, urge = choose(real(willing) * board.plain_urges)
    outlook = ActorView(board, rows, urge > 0)

    nearness = state.whim / (outlook.gap + 1)
    victim, found = outlook.aim(nearness)
    attacks = found > 0
    quarry, sighted = choose(nearness * real(board.foes & (board.fighting | outlook.around.touching)))
    target = victim.others(either(attacks, victim.rows, quarry))
    orders = outlook.orders(attacks, outlook.acting & ~attacks & (sighted > 0), target)

    actor = outlook.actor
    blasts = ~outlook.engaged & actor.has(a.MAGIC_BLAST) & target.of(outlook.open_to(a.MAGIC_BLAST))
    orders.using += only_if(attacks & blasts, np.array(a.MAGIC_BLAST.number, np.uint8))
    masters = outlook.engaged & actor.has(a.WEAPON_MASTER)
    orders.using += only_if(attacks & masters, np.array(a.WEAPON_MASTER.number, np.uint8))

    # A shooter stops once it has the range. If it had the range but no shot, it turns or keeps coming.
    gap, faced = target.of(outlook.gap), target.of(outlook.facing)
    stands_off = outlook.shooter & target.of(outlook.exposed) & ((gap > actor.range) | ~faced)
    orders.pace = np.where(stands_off, (gap - actor.range + 0.5).clip(min=0), orders.pace)
    orders.last = willing.sum(axis=0) == 1
    return orders
