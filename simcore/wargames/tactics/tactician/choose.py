"""The tactician looks one action ahead. It prices every option by the enemy's fighting worth that it removes.

Passes over every figure are made in bytes and short integers, which are several times faster than floats.
"""

import numpy as np

from ....arrays import Array, Mask, any_row, at_least, at_most, both, count, either, ones, only_if
from ...engine.neighbours import Neighbours
from ...engine.selection import Selection
from ...engine.state import State
from ...model import abilities as a
from ...orders import Kind, Orders
from ...rules import legality
from ..distances import by_eye
from ..features import CERTAIN, IN_A_FIGHT, ActorView, best_row, floats
from . import moves, options
from . import weights as w
from .figure_value import FigureValues, Plan

_MOVE = 16  # distances are reckoned in sixteenths of a move
_STEPS = np.arange(256) / _MOVE
_DELAY = 1 + _STEPS + w.SQUARE * _STEPS**2 + w.SECOND_MOVE * (_STEPS > 1 + w.UNENGAGED / _MOVE)
_DISCOUNTS = (w.FIRST / _DELAY * (_STEPS[-1] > _STEPS)).astype(np.float32)  # the last is for what is no target
_FIRST_OF_ALL = np.array(4000, np.int16)  # added to the priority of a free move


def tactician(state: State) -> Orders:
    features = FigureValues(state)
    priorities, free = _priorities(features)
    rows, priority = best_row(floats(priorities) * state.tie_break)
    view = ActorView(features, rows, priority > 0)
    plan = _plan(features, view)

    options.improve(plan)
    moves.refine(plan)
    moves.form_up(plan, w.LAST_MARCH)
    orders, actor = plan.orders, view.actor
    pushing = floats(actor.tokens) * actor.of(features.prices) * w.PUSH_HALF_CLICKS
    orders.kind = either(view.acting & (plan.value <= pushing), Kind.WAIT.value, orders.kind)
    orders.last = _nobody_is_left(orders, actor, priorities > 0, free)
    return orders


def _nobody_is_left(orders: Orders, actor: Selection, willing: Mask, free: Mask) -> Mask:
    """Ending the turn with this order saves the step that a pass would take."""
    costs = (orders.kind > Kind.WAIT.value) & ~(actor.has(a.QUICKNESS) & orders.are(Kind.MOVE))
    out_of_actions = actor.state.actions_left <= costs
    return (count(willing) <= 1) | out_of_actions & (count(willing & free) <= actor.of(free))


def _priorities(features: FigureValues) -> tuple[Array, Mask]:
    """Estimate the half clicks that each figure's action is worth, times `CERTAIN`, and whether it is a free move."""
    state = features.state
    (inches,) = by_eye(state, features.fighting)
    shoots = features.shooters
    to_go = inches - either(shoots, state.range, round(features.base))
    arrives = to_go <= state.speed
    attacks = features.engaged | shoots & (to_go <= 1)
    if state.tables.multi_dial:
        _limit_to_front_arc(features, attacks)
    if state.anyone_has(a.DASHES):
        attacks |= arrives & state.showing(a.DASHES)

    # With no target worth going for, it comes up to the enemy and no farther.
    sets_out = (to_go < w.ALERT) | both(inches > w.HOLD + 2, ~features.waiting_at_home)
    sixteenths = either(attacks, 16, either(arrives, w.IN_ONE_MOVE, only_if(sets_out, w.FARTHER)))
    if state.tables.multi_dial:
        sixteenths *= ones(attacks | ~(features.facing_is_fixed & (inches <= IN_A_FIGHT)))
    close_damage = np.maximum(features.close_damage, only_if(features.may_take, w.CAPTURE_PRIORITY))
    damage = either(shoots, features.shot_damage, close_damage)
    chance, _ = features.rough_chances(state.attack, w.USUAL_DEFENSE)
    priorities: Array = (chance * only_if(features.fighters, at_most(damage, 16)) >> 1) * sixteenths >> 3
    _support_priorities(features, priorities)
    free = state.showing(a.QUICKNESS) > attacks
    if state.anyone_has(a.QUICKNESS):
        # A free move comes first, but there is no free attack.
        priorities += only_if(free & (priorities > 0) & features.fresh, _FIRST_OF_ALL)
        priorities *= ones(~both(attacks, state.actions_left == 0))

    priorities -= state.tokens * np.int16(w.PUSH_PRIORITY * CERTAIN)
    return only_if(features.fresh | features.ready & attacks & (state.clicks_until_out > 1), priorities), free


def _support_priorities(features: FigureValues, priorities: Array) -> None:
    """Bring forward the figures that have something better to do than attack."""
    state = features.state

    def raise_to(wanted: Array, half_clicks: float) -> None:
        np.maximum(priorities, wanted * np.int16(half_clicks * CERTAIN), out=priorities)

    if len(captors := Selection.all(state, features.captor & features.fresh)):
        has_a_task = ~legality.at_home(captors) | legality.may_brainwash_once_home(captors)
        priorities.ravel()[captors.at] = only_if(has_a_task, np.array(w.CAPTOR_PRIORITY * CERTAIN, np.int16))
    if state.anyone_has(a.HEALS):
        worst = at_most(only_if(~features.engaged, features.wounds).max(axis=0), 3) * features.has_time
        raise_to(only_if(state.showing(a.HEALS) & features.fighters & ~features.engaged, worst), 0.4 * w.HEALING)
    if state.anyone_has(a.REGENERATION):
        regenerates = both(state.showing(a.REGENERATION), features.has_time)
        raise_to(only_if(regenerates, at_most(features.wounds, 3)), 0.7 * w.REGENERATION)
    if state.anyone_has(a.NECROMANCY):
        wanted = features.fallen.any(axis=0) & features.has_time
        raise_to(only_if(both(legality.may_raise(features), wanted), 1), 2 * w.NECROMANCY)


def _limit_to_front_arc(features: FigureValues, attacks: Mask) -> None:
    """Most sections of a multi-dial figure face away from any one enemy, and once it has acted they will not turn."""
    if len(sections := Selection.all(features.state, attacks & features.ready & features.facing_is_fixed)):
        around = Neighbours(sections)
        in_range = around.of(features.exposed) & (around.gap <= floats(sections.range))
        near = around.touching | in_range & ~sections.engaged
        attacks.ravel()[sections.at] = any_row(near & around.of(features.foes) & around.in_front)


def _plan(features: FigureValues, view: ActorView) -> Plan:
    """Plan the best attack now, unless going after another target promises more."""
    state, actor = features.state, view.actor
    shooting, damage, blasts = both(view.exposed, view.shooter), actor.of(features.shot_damage), None
    if state.anyone_has(a.MAGIC_BLAST):
        blasts = both(view.open_to(a.MAGIC_BLAST), actor.has(a.MAGIC_BLAST))
        damage = either(blasts, damage, actor.damage * 2)
    pierced = both(shooting, actor.has(a.PIERCE))
    defense = features.defense + only_if(shooting & ~pierced, state.armor)
    damage = either(shooting, damage, actor.of(features.close_damage))
    damage = damage - only_if(~pierced, state.absorbs + state.absorbs)
    # Even an attack that cannot hurt may be a critical hit.
    to_hit, to_capture = features.rough_chances(actor.attack, defense)
    dealt = to_hit * np.minimum(at_least(damage, 1), features.half_clicks_left)
    takeable = both(features.takeable > shooting, actor.of(features.may_take))
    taken = to_capture * only_if(takeable, features.half_clicks_left)
    gains = floats(np.maximum(dealt, (taken >> 4) * w.CAPTURE_SIXTEENTHS)) * features.prices

    victim, now = view.aim(gains * floats(view.can_attack), blasts)
    quarry, later = best_row(gains * _discount(features, view, shooting))
    now, later = now / CERTAIN, later / CERTAIN
    attacks = (now > 0) & (now >= later)
    walks = view.fighter & ~attacks & (later > 0)
    orders = view.orders(attacks, walks, actor.others(either(attacks, victim.rows, quarry)))
    return Plan(features, view, orders, np.maximum(now, later * floats(walks)), gains)


def _discount(features: FigureValues, view: ActorView, shooting: Mask) -> Array:
    """Return what is left of an attack's worth when the actor must first get there."""
    actor, touch = view.actor, round(features.base)
    inches = (view.gap + 0.99).astype(np.int16) - either(shooting, actor.range, touch)
    steps = at_least(at_most(inches, 100), 0) * (_MOVE * 16 // at_least(actor.speed, 1).astype(np.int16)) >> 4
    delays = only_if(~(shooting | features.worth_engaging), w.STRIKES_FIRST) + only_if(~features.engaged, w.UNENGAGED)
    steps += delays + only_if(view.around.touching < view.engaged, w.LEAVING)
    index = at_most(steps, len(_DISCOUNTS) - 2).astype(np.uint8) | (ones(features.foes) - 1).view(np.uint8)
    discount: Array = _DISCOUNTS.take(index, mode="wrap")
    return discount
