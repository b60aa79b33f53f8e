"""The tactician places its figures: at long range, at the enemy's back, in a charge, or in formation with friends."""

import numpy as np

from ....arrays import Mask, both, count, marked, where_true
from ...engine.neighbours import Neighbours
from ...engine.selection import Selection
from ...engine.state import NONE
from ...model import abilities as a
from ...model.geometry import SNUG, TOUCH
from ...orders import MOST_PARTNERS, Kind
from ...rules import formations, legality, terrain
from ..features import CERTAIN, best_row, floats
from . import weights as w
from .figure_value import Plan

_OPEN_GROUND = 3.0  # a formation marches only with this much room before the nearest enemy


def refine(plan: Plan) -> None:
    """Settle where each planned move ends."""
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
    waits = hostile & ~at_range & ~closes & ~movers.has(a.DASHES_TO_STRIKE)
    _hold_off(plan, movers[waits], quarry[waits])
    if features.state.anyone_has(a.DASHES):
        dashes = hostile & legality.may_dash(movers, at_range)
        _dash(plan, movers[dashes], quarry[dashes], at_range[dashes])


def _stand_off(plan: Plan, shooters: Selection, quarry: Selection) -> None:
    """Come no nearer than the shot needs. In range and facing, it has no line: so step aside, or round the terrain."""
    orders, gap = plan.orders, quarry.of(plan.view.gap)
    orders.pace[shooters.battles] = (gap - shooters.range + w.INSIDE_RANGE).clip(min=0) * (gap > shooters.range)
    unsighted = (gap <= shooters.range) & quarry.of(plan.view.facing)
    shooters, quarry = shooters[unsighted], quarry[unsighted]
    line = quarry.spot - shooters.spot
    tie_break = shooters.state.tie_break
    side = np.copysign(np.float32(1.2), shooters.of(tie_break) - quarry.of(tie_break))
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
    goes = arrives & (state.actions_left[movers.battles] > 0)
    battles = movers.battles[goes]
    orders.kind[battles], orders.dash[battles] = np.where(at_range[goes], Kind.RANGED, Kind.CLOSE), True
    plan.value[battles] = quarry.of(plan.gains)[goes] / CERTAIN
    plan.view.roll_for_damage(orders, orders.dash & plan.view.die_beats_dial)


def form_up(plan: Plan, last_march: float = np.inf) -> None:
    """Give each planned move or attack the partners that can join it."""
    features, orders, view, actor = plan.features, plan.orders, plan.view, plan.view.actor
    able = view.fighter & legality.may_form(actor) & ~orders.dash & (features.state.actions_left > 0)
    able &= ~orders.uses(a.AREA, actor) & ~orders.uses(a.HEALS, actor) & (orders.more_targets[0] == NONE)
    same_faction = legality.may_form(features) & (features.faction == actor.faction)
    friends = both(features.fresh & features.fighters & same_faction, able)
    friends[actor.rows, actor.battles] = False

    free = friends & ~features.engaged
    grouped = (free & view.around.touching).any(axis=0) & (count(free) >= 2) & ~view.engaged
    roomy = view.nearest_foe + 0.5 > actor.speed + _OPEN_GROUND
    roomy &= (orders.pace > _OPEN_GROUND) & (features.state.round <= last_march)
    if len(leaders := plan.actors(grouped & orders.are(Kind.MOVE) & roomy & ~actor.has(a.QUICKNESS))):
        _march(plan, leaders, free)
    if len(leaders := plan.actors(grouped & orders.are(Kind.RANGED))):
        _volley(plan, leaders, free & features.shooters)
    close = orders.are(Kind.CLOSE) | orders.are(Kind.CAPTURE)
    if len(leaders := plan.actors(close & (friends & features.engaged).any(axis=0))):
        _gang_up(plan, leaders, friends & features.engaged)


def _chain(plan: Plan, leaders: Selection, willing: Mask) -> None:
    """Join up to four of the willing, each touching an earlier member, if that makes three or more."""
    partners = np.full((MOST_PARTNERS, len(leaders)), NONE, np.int16)
    growing, newest, beside = np.arange(len(leaders)), leaders, np.zeros(willing.shape, np.bool_)
    for place in range(MOST_PARTNERS):
        beside |= Neighbours(newest).touching
        rows, found = best_row(floats(beside & willing))
        index = where_true(found)
        willing[rows[index], index] = False
        growing = growing[index]
        newest = newest.others(rows)[index]
        partners[place, growing] = newest.rows
        willing, beside = willing.take(index, axis=-1), beside.take(index, axis=-1)
        if not len(index):
            break
    enough = partners[1] != NONE
    plan.orders.partners[:, leaders.battles[enough]] = partners[:, enough]


def _march(plan: Plan, leaders: Selection, free: Mask) -> None:
    """Leave behind those who would slow it much, unless the leader sets the pace. With no way on, it goes alone."""
    slowest = (leaders.speed - w.SLOWER_BY) * ~leaders.has(a.FORCED_MARCH)
    _chain(plan, leaders, leaders.in_battles(free) & (leaders.in_battles(leaders.state.speed) >= slowest))
    if len(leaders := leaders[plan.orders.formed(leaders)]):
        stuck = leaders.count(formations.plan_march(leaders, plan.orders, enough=TOUCH)[0]) == 0
        plan.orders.partners[:, leaders.battles[stuck]] = NONE


def _volley(plan: Plan, leaders: Selection, shooters: Mask) -> None:
    willing = leaders.in_battles(shooters)
    willing &= count(willing) >= 2
    rows, index = marked(willing)
    if len(rows):
        partners = Selection(leaders.state, rows, leaders.battles[index])
        willing[rows, index] = legality.in_sights(partners, plan.orders.targets(partners))
        _chain(plan, leaders, willing)


def _gang_up(plan: Plan, leaders: Selection, engaged: Mask) -> None:
    """Friends on the same target join, unless they would do more with an action of their own."""
    state, features = leaders.state, plan.features
    rows, index = marked(leaders.in_battles(engaged))
    partners = Selection(state, rows, leaders.battles[index])
    spare = features.strength(partners) < features.strength(leaders)[index] * w.SPARE_STRENGTH
    joins = legality.in_reach(partners, plan.orders.targets(partners)) & spare
    partners = partners[joins]
    for place, batch in zip(range(legality.CLOSE_FORMATION[-1] - 1), partners.one_by_one(), strict=False):
        plan.orders.partners[place, partners.battles[batch]] = partners.rows[batch]
