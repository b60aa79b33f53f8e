"""Good play, one ply deep. Every option is priced in one currency: the enemy's fighting worth that it removes.

Passes over every figure are made in bytes and short integers, which are several times faster than floats.
"""

import numpy as np

from ....arrays import Array, Mask, at_least, at_most, both, count, either, ones, only_if
from ...engine.neighbours import Neighbours
from ...engine.selection import Selection
from ...engine.state import State
from ...model import abilities as a
from ...orders import Kind, Orders
from ..actor_view import ActorView
from ..features import CERTAIN, IN_A_FIGHT, choose, real
from ..survey import by_eye
from . import attack_options, formations, support_options
from . import moves as manoeuvres
from . import weights as w
from .figure_value import Plan, Values

_MOVE = 16  # distances are reckoned in sixteenths of a move
_STEPS = np.arange(256) / _MOVE
_DELAY = 1 + _STEPS + w.SQUARE * _STEPS**2 + w.SECOND_MOVE * (_STEPS > 1 + w.UNENGAGED / _MOVE)
_DISCOUNTS = (w.FIRST / _DELAY * (_STEPS[-1] > _STEPS)).astype(np.float32)  # the last is for what is no target
_FIRST_OF_ALL = np.array(4000, np.int16)  # added to the urge for a free move


def tactician(state: State) -> Orders:
    board = Values(state)
    urges, free = _urges(board)
    rows, urge = choose(real(urges) * state.whim)
    outlook = ActorView(board, rows, urge > 0)
    plan = _plan(board, outlook)

    attack_options.improve(plan)
    support_options.improve(plan)
    manoeuvres.refine(plan)
    formations.form_up(plan, w.LAST_MARCH)
    orders, actor = plan.orders, outlook.actor
    pushing = real(actor.tokens) * board.per_half_click(actor) * w.PUSH_HALF_CLICKS
    orders.kind = either(outlook.acting & (plan.value <= pushing), Kind.WAIT.value, orders.kind)
    orders.last = _nobody_is_left(orders, actor, urges > 0, free)
    return orders


def _nobody_is_left(orders: Orders, actor: Selection, willing: Mask, free: Mask) -> Mask:
    """Ending the turn with this order saves the step that a pass would take."""
    costs = (orders.kind > Kind.WAIT.value) & ~(actor.has(a.QUICKNESS) & orders.are(Kind.MOVE))
    out_of_actions = actor.state.actions_left <= costs
    nobody: Mask = (count(willing) <= 1) | out_of_actions & (count(willing & free) <= actor.of(free))
    return nobody


def _urges(board: Values) -> tuple[Array, Mask]:
    """Roughly the half clicks that each figure's action is worth, times `CERTAIN`, and whether it is a free move."""
    state = board.state
    (inches,), shoots = by_eye(state, board.fighting), board.shooters
    to_go = inches - either(shoots, state.range, round(board.base))
    arrives, attacks = to_go <= state.speed, board.engaged | shoots & (to_go <= 1)
    if state.muster.multi_dial:
        _face_facts(board, attacks)
    if state.fields(a.DASHES):
        attacks |= arrives & state.showing(a.DASHES)

    # With no target worth going for, it comes up to the enemy and no farther.
    sets_out = (to_go < w.ALERT) | both(inches > w.HOLD + 2, ~board.lying_in_wait)
    sixteenths = either(attacks, 16, either(arrives, w.IN_ONE_MOVE, only_if(sets_out, w.FARTHER)))
    if state.muster.multi_dial:
        sixteenths *= ones(attacks | ~(board.set_in_its_way & (inches <= IN_A_FIGHT)))
    damage = either(shoots, board.shot, np.maximum(board.blow, only_if(board.may_take, w.CAPTURE_URGE)))
    chance, _ = board.rough_chances(state.attack, w.USUAL_DEFENSE)
    urges: Array = (chance * only_if(board.fighters, at_most(damage, 16)) >> 1) * sixteenths >> 3
    support_options.raise_urges(board, urges)
    free = state.showing(a.QUICKNESS) > attacks
    if state.fields(a.QUICKNESS):
        # A free move comes first, but there is no free attack.
        urges += only_if(free & (urges > 0) & board.fresh, _FIRST_OF_ALL)
        urges *= ones(~both(attacks, state.actions_left == 0))

    urges -= state.tokens * np.int16(w.PUSH_URGE * CERTAIN)
    return only_if(board.fresh | board.ready & attacks & (state.grit > 1), urges), free


def _face_facts(board: Values, attacks: Mask) -> None:
    """Most sections of a multi-dial figure face away from any one enemy, and once it has acted they will not turn."""
    if len(sections := Selection.all(board.state, attacks & board.ready & board.set_in_its_way)):
        around = Neighbours(sections)
        in_range = around.of(board.exposed) & (around.gap <= real(sections.range))
        near = around.touching | in_range & ~sections.engaged
        attacks.ravel()[sections.at] = np.logical_or.reduce(near & around.of(board.foes) & around.in_front, axis=0)


def _plan(board: Values, outlook: ActorView) -> Plan:
    """The best attack now, unless going after another target promises more."""
    state, actor = board.state, outlook.actor
    shooting, damage, blasts = both(outlook.exposed, outlook.shooter), actor.of(board.shot), None
    if state.fields(a.MAGIC_BLAST):
        blasts = both(outlook.open_to(a.MAGIC_BLAST), actor.has(a.MAGIC_BLAST))
        damage = either(blasts, damage, actor.damage * 2)
    pierced = both(shooting, actor.has(a.PIERCE))
    defense = board.defense + only_if(shooting & ~pierced, state.armor)
    damage = either(shooting, damage, actor.of(board.blow)) - only_if(~pierced, state.absorbs + state.absorbs)
    # Even a blow that cannot hurt may be a critical hit.
    to_hit, to_capture = board.rough_chances(actor.attack, defense)
    dealt = to_hit * np.minimum(at_least(damage, 1), board.stamina)
    taken = to_capture * only_if(both(board.takeable > shooting, actor.of(board.may_take)), board.stamina)
    gains = real(np.maximum(dealt, (taken >> 4) * w.CAPTURE_SIXTEENTHS)) * board.prices

    victim, now = outlook.aim(gains, blasts)
    quarry, later = choose(gains * _discount(board, outlook, shooting))
    now, later = now / CERTAIN, later / CERTAIN
    attacks = (now > 0) & (now >= later)
    moves = outlook.fighter & ~attacks & (later > 0)
    orders = outlook.orders(attacks, moves, actor.others(either(attacks, victim.rows, quarry)))
    return Plan(board, outlook, orders, np.maximum(now, later * real(moves)), gains)


def _discount(board: Values, outlook: ActorView, shooting: Mask) -> Array:
    """What is left of an attack's worth when the actor must first get there."""
    actor, touch = outlook.actor, round(board.base)
    inches = (outlook.gap + 0.99).astype(np.int16) - either(shooting, actor.range, touch)
    moves = at_least(at_most(inches, 100), 0) * (_MOVE * 16 // at_least(actor.speed, 1).astype(np.int16)) >> 4
    delays = only_if(~(shooting | board.prey), w.STRIKES_FIRST) + only_if(~board.engaged, w.UNENGAGED)
    moves += delays + only_if(outlook.around.touching < outlook.engaged, w.LEAVING)
    steps = at_most(moves, len(_DISCOUNTS) - 2).astype(np.uint8) | (ones(board.foes) - 1).view(np.uint8)
    discount: Array = _DISCOUNTS.take(steps, mode="wrap")
    return discount
