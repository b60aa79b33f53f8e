"""Where the tactician's moves end: at long range, at the enemy's back, or in a charge."""

import numpy as np

from ....arrays import Mask
from ...engine.neighbours import Neighbours
from ...engine.selection import Selection
from ...model import abilities as a
from ...model.geometry import SNUG
from ...orders import Kind
from ...rules import terrain
from ..features import CERTAIN, DIE, real
from . import weights as w
from .figure_value import Plan


def refine(plan: Plan) -> None:
    board, orders = plan.board, plan.orders
    if not len(movers := plan.actors(orders.are(Kind.MOVE) & plan.outlook.fighter)):
        return
    quarry = orders.targets(movers)
    hostile = quarry.of(board.foes)
    at_range = np.where(hostile, quarry.of(plan.outlook.exposed), movers.has(a.MAGIC_HEALING))
    at_range &= plan.outlook.shooter[movers.battles]
    if at_range.any():
        _stand_off(plan, movers[at_range], quarry[at_range])
    closes = hostile & ~at_range & (quarry.of(board.prey) | ~quarry.of(board.fighting))
    # Its back is worth going round to if it cannot spin, or if spinning would turn its back on a friend.
    if (flanks := closes & (quarry.of(board.engaged) | quarry.mounted | movers.has(a.SNEAK_ATTACK))).any():
        _flank(plan, movers[flanks], quarry[flanks])
    if board.state.fields(a.DASHES):
        closes |= movers.has(a.DASHES_TO_STRIKE)
    _hold_off(plan, movers[hostile & ~at_range & ~closes], quarry[hostile & ~at_range & ~closes])
    if board.state.fields(a.DASHES):
        dashes = np.where(at_range, movers.has(a.DASHES_TO_SHOOT), movers.has(a.DASHES_TO_STRIKE)) & hostile
        _dash(plan, movers[dashes], quarry[dashes], at_range[dashes])


def _stand_off(plan: Plan, shooters: Selection, quarry: Selection) -> None:
    """Come no nearer than the shot needs. In range and facing, it has no line: so step aside, or round the terrain."""
    orders, gap = plan.orders, quarry.of(plan.outlook.gap)
    orders.pace[shooters.battles] = (gap - shooters.range + w.INSIDE_RANGE).clip(min=0) * (gap > shooters.range)
    unsighted = (gap <= shooters.range) & quarry.of(plan.outlook.facing)
    shooters, quarry = shooters[unsighted], quarry[unsighted]
    line = quarry.spot - shooters.spot
    side = np.copysign(np.float32(1.2), shooters.of(shooters.state.whim) - quarry.of(shooters.state.whim))
    if terrain.laid(shooters):
        side *= ~np.logical_or(*terrain.across_line(shooters, quarry))
    orders.goal[shooters.battles] = quarry.spot + line.left * side
    orders.pace[shooters.battles] = np.where(side == 0, real(shooters.speed), 2.5 * plan.board.base)


def _hold_off(plan: Plan, movers: Selection, quarry: Selection) -> None:
    """Come close, and leave the last step to the enemy."""
    pace = quarry.of(plan.outlook.gap) - w.HOLD
    plan.orders.pace[movers.battles] = pace
    plan.orders.kind[movers.battles[(pace < 1) | movers.of(plan.board.engaged)]] = Kind.WAIT


def _flank(plan: Plan, movers: Selection, quarry: Selection) -> None:
    board = plan.board
    back = quarry.spot - quarry.facing * (board.base + SNUG)
    direct = movers.has(a.FLIGHT) | ((movers.spot - back).dot(quarry.facing) < 0)
    reaches = (back - movers.spot).length + board.base * real(~direct) <= movers.speed
    # A spin may undo the gain, and a long way round may fall short, so it takes only one of those risks.
    reaches &= direct | quarry.mounted | movers.has(a.SNEAK_ATTACK)
    flanks = reaches & ~quarry.multi_dial & ~movers.of(board.engaged)
    movers, back = movers[flanks], back[flanks]
    vacant = Neighbours(movers, back).square.min(axis=0) >= board.base**2
    plan.orders.goal[movers.battles[vacant]] = back[vacant]


def _dash(plan: Plan, movers: Selection, quarry: Selection, at_range: Mask) -> None:
    orders, state = plan.orders, movers.state
    reach = np.where(at_range, movers.range - w.INSIDE_RANGE, plan.board.base)
    arrives = quarry.of(plan.outlook.gap) - reach <= terrain.slowed(movers, movers.speed)
    goes = arrives & ~movers.of(plan.board.engaged) & ~movers.body.of(state.began_engaged)
    goes &= state.actions_left[movers.battles] > 0
    battles = movers.battles[goes]
    orders.kind[battles], orders.dash[battles] = np.where(at_range[goes], Kind.RANGED, Kind.CLOSE), True
    plan.value[battles] = quarry.of(plan.gains)[goes] / CERTAIN
    gambles = goes & (movers.damage * 2 < DIE)
    orders.using[movers.battles[gambles & ~at_range & movers.has(a.WEAPON_MASTER)]] = a.WEAPON_MASTER.number
    blasts = gambles & at_range & movers.has(a.MAGIC_BLAST) & quarry.of(plan.outlook.open_to(a.MAGIC_BLAST))
    orders.using[movers.battles[blasts]] = a.MAGIC_BLAST.number
