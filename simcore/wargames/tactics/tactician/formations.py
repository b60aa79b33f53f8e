"""When the tactician brings friends along."""

import numpy as np

from ....arrays import Array, Mask, both, count, marked, where_true
from ...engine.neighbours import Neighbours
from ...engine.selection import Selection
from ...engine.state import NONE
from ...model import abilities as a
from ...orders import MOST_PARTNERS, Kind
from ...rules import legality, movement
from ..features import best_row, floats
from . import weights as w
from .figure_value import Plan

_OPEN_GROUND = 3.0  # a formation marches only with this much room before the nearest enemy


def form_up(plan: Plan, last_march: float = np.inf) -> None:
    features, orders, view, actor = plan.features, plan.orders, plan.view, plan.view.actor
    able = view.fighter & legality.may_form(actor) & ~orders.dash & (features.state.actions_left > 0)
    able &= ~orders.uses(a.AREA, actor) & ~orders.uses(a.HEALS, actor) & (orders.more_targets[0] == NONE)
    friends = both(
        features.fresh & features.fighters & ~features.multi_dial & (features.state.faction == actor.faction), able
    )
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
        growing, newest = growing[index], newest.others(rows)[index]
        partners[place, growing] = newest.rows
        willing, beside = willing.take(index, axis=-1), beside.take(index, axis=-1)
        if not len(index):
            break
    enough = partners[1] != NONE
    plan.orders.partners[:, leaders.battles[enough]] = partners[:, enough]


def _columns(values: Array, leaders: Selection) -> Array:
    return values.take(leaders.battles, axis=-1)


def _march(plan: Plan, leaders: Selection, free: Mask) -> None:
    """Leave behind those who would slow it much, unless the leader sets the pace. With no way on, it goes alone."""
    slowest = (leaders.speed - w.SLOWER_BY) * ~leaders.has(a.FORCED_MARCH)
    _chain(plan, leaders, _columns(free, leaders) & (_columns(leaders.state.speed, leaders) >= slowest))
    if len(leaders := leaders[plan.orders.formed(leaders)]):
        stuck = ~movement.may_march(leaders, plan.orders)
        plan.orders.partners[:, leaders.battles[stuck]] = NONE


def _volley(plan: Plan, leaders: Selection, shooters: Mask) -> None:
    willing = _columns(shooters, leaders)
    willing &= count(willing) >= 2
    rows, index = marked(willing)
    if len(rows):
        partners = Selection(leaders.state, rows, leaders.battles[index])
        targets = plan.orders.targets(partners)
        willing[rows, index] = legality.in_sights(Neighbours(partners), targets, np.zeros(len(rows), np.bool_))
        _chain(plan, leaders, willing)


def _gang_up(plan: Plan, leaders: Selection, engaged: Mask) -> None:
    """Friends on the same target join, unless they would do more with an action of their own."""
    state, features = leaders.state, plan.features
    rows, index = marked(_columns(engaged, leaders))
    partners = Selection(state, rows, leaders.battles[index])
    spare = features.strength(partners) < features.strength(leaders)[index] * w.SPARE_STRENGTH
    joins = legality.in_reach(partners, plan.orders.targets(partners)) & spare
    partners = partners[joins]
    for place, batch in zip(range(legality.CLOSE[-1] - 1), partners.one_by_one(), strict=False):
        plan.orders.partners[place, partners.battles[batch]] = partners.rows[batch]
