"""Who may act together."""

import numpy as np

from ..arrays import Mask
from .orders import Orders, listed
from .state import NONE
from .warriors import Warriors, tally

MOVEMENT, RANGED, CLOSE = range(3, 6), range(3, 6), range(2, 4)  # how many members


def may_form(members: Warriors) -> Mask:
    """Faction 0 is the Mage Spawn."""
    allowed: Mask = (members.faction != 0) & ~members.multi_dial
    return allowed


def sound(leaders: Warriors, orders: Orders, sizes: range, *, touching: bool) -> Mask:
    """The right number of different figures of one faction, all able to act and, if need be, in one touching group."""
    index, partners = listed(orders.partners, leaders)
    fit = partners.of(leaders.state.ready) & may_form(partners) & (partners.faction == leaders.faction[index])
    size = 1 + tally(index, len(leaders))
    legal: Mask = may_form(leaders) & (tally(index[~fit], len(leaders)) == 0) & (sizes[0] <= size) & (size <= sizes[-1])

    earlier = [leaders]
    for rows in orders.partners.take(leaders.battles, axis=-1):
        named = rows != NONE
        if not named.any():
            continue
        partner = leaders.others(np.where(named, rows, leaders.rows))
        joined = np.logical_or.reduce([partner.touches(member) for member in earlier]) if touching else named
        repeated = np.logical_or.reduce([partner.rows == member.rows for member in earlier])
        legal &= ~named | joined & ~repeated
        earlier.append(partner)
    return legal
