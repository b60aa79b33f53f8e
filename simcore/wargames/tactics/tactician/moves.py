"""Where the tactician's moves end: at long range, at the enemy's back, or in a charge."""

import numpy as np

from ....arrays import Mask
from ...engine.neighbours import Neighbours
from ...engine.selection import Selection
from ...model import abilities as a
from ...model.geometry import SNUG
from ...orders import Kind
from ...rules import terrain
from ..features import CERTAIN, DIE, floats
from . import weights as w
from .figure_value import Plan


def refine(plan: Plan) -> None:
    features, orders = plan.features, plan.orders
    if not len(movers := plan.actors(orders.are(Kind.MOVE) & plan.view.fighter)):
        return
    quarry = orders.targets(movers)
    hostile = quarry.of(features.foes)
    at_range = np.where(hostile, quarry.of(plan.view.exposed), movers.has(a.MAGIC_HEALING))
    at_range &= plan.view.shooter[movers.battles]
    if at_range.any():
        _stand_off(plan, movers[at_range], quarry[at_range])
    closes = hostile & ~at_range & (quarry.of(features.worth_engaging) | ~quarry.of(features.fighting))
    # Its back is worth going round to if it cannot spin, or if spinning would turn its back on a friend.
    if (flanks := closes & (quarry.of(features.engaged) | quarry.mounted | movers.has(a.SNEAK_ATTACK))).any():
        _flank(plan, movers[flanks], quarry[flanks])
    if features.state.anyone_has(a.DASHES):
        closes |= movers.has(a.DASHES_TO_STRIKE)
    _hold_off(plan, movers[hostile & ~at_range & ~closes], quarry[hostile & ~at_range & ~closes])
    if features.state.anyone_has(a.DASHES):
        dashes = np.where(at_range, movers.has(a.DASHES_TO_SHOOT), movers.has(a.DASHES_TO_STRIKE)) & hostile
        _dash(plan, movers[dashes], quarry[dashes], at_range[dashes])


def _stand_off(plan: Plan, shooters: Selection, quarry: Selection) -> None:
    """Come no nearer than the shot needs. In range and facing, it has no line: so step aside, or round the terrain."""
    orders, gap = plan.orders, quarry.of(plan.view.gap)
    orders.pace[shooters.battles] = (gap - shooters.range + w.INSIDE_RANGE).clip(min=0) * (gap > shooters.range)
    unsighted = (gap <= shooters.range) & quarry.of(plan.view.facing)
    shooters, quarry = shooters[unsighted], quarry[unsighted]
    line = quarry.spot - shooters.spot
    side = np.copysign(np.float32(1.2), shooters.of(shooters.state.tie_break) - quarry.of(shooters.state.tie_break))
    if terrain.laid(shooters):
        side *= ~np.logical_or(*terrain.across_line(shooters, quarry))
    orders.goal[shooters.battles] = quarry.spot + line.left * side
    orders.pace[shooters.battles] = np.where(side == 0, floats(shooters.speed), 2.5 * plan.features.base)


def _hold_off(plan: Plan, movers: Selection, quarry: Selection) -> None:
    """Come close, and leave the last step to the enemy."""
    pace = quarry.of(plan.view.gap) - w.HOLD
    plan.orders.pace[movers.battles] = pace
    plan.orders.kind[movers.battles[(pace < 1) | movers.of(plan.features.engaged)]] = Kind.WAIT


def _flank(plan: Plan, movers: Selection, quarry: Selection) -> None:
    features = plan.features
    back = quarry.spot - quarry.facing * (features.base + SNUG)
    direct = movers.has(a.FLIGHT) | ((movers.spot - back).dot(quarry.facing) < 0)
    reaches = (back - movers.spot).length + features.base * floats(~direct) <= movers.speed
    # A spin may undo the gain, and a long way round may fall short, so it takes only one of those risks.
    reaches &= direct | quarry.mounted | movers.has(a.SNEAK_ATTACK)
    flanks = reaches & ~quarry.multi_dial & ~movers.of(features.engaged)
    movers, back = movers[flanks], back[flanks]
    vacant = Neighbours(movers, back).square.min(axis=0) >= features.base**2
    plan.orders.goal[movers.battles[vacant]] = back[vacant]


def _dash(plan: Plan, movers: Selection, quarry: Selection, at_range: Mask) -> None:
    orders, state = plan.orders, movers.state
    reach = np.where(at_range, movers.range - w.INSIDE_RANGE, plan.features.base)
    arrives = quarry.of(plan.view.gap) - reach <= terrain.slowed(movers, movers.speed)
    goes = arrives & ~movers.of(plan.features.engaged) & ~movers.body.of(state.began_engaged)
    goes &= state.actions_left[movers.battles] > 0
    battles = movers.battles[goes]
    orders.kind[battles], orders.dash[battles] = np.where(at_range[goes], Kind.RANGED, Kind.CLOSE), True
    plan.value[battles] = quarry.of(plan.gains)[goes] / CERTAIN
    gambles = goes & (movers.damage * 2 < DIE)
    orders.using[movers.battles[gambles & ~at_range & movers.has(a.WEAPON_MASTER)]] = a.WEAPON_MASTER.number
    blasts = gambles & at_range & movers.has(a.MAGIC_BLAST) & quarry.of(plan.view.open_to(a.MAGIC_BLAST))
    orders.using[movers.battles[blasts]] = a.MAGIC_BLAST.number
