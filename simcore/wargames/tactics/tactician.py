"""Good play, one ply deep. Every option is priced in one currency: the enemy's fighting worth that it removes.

Passes over every figure are made in bytes and short integers, which are several times faster than floats.
"""

import numpy as np

from ...arrays import Array, Mask, at_least, at_most, both, count, either, ones, only_if
from .. import abilities as a
from ..combat import CAPTURE_DEFENSE
from ..orders import Kind, Orders
from ..state import State
from . import forming, manoeuvres, specials, upkeep
from . import weights as w
from .features import CERTAIN, Outlook, byte_table, choose, look_up, real
from .values import Plan, Values

_MOVE = 16  # distances are reckoned in sixteenths of a move
_STEPS = np.arange(256) / _MOVE
_DELAY = 1 + _STEPS + w.SQUARE * _STEPS**2 + w.SECOND_MOVE * (_STEPS > 1 + w.UNENGAGED / _MOVE)
_DISCOUNTS = byte_table(255 * np.sqrt(w.FIRST / _DELAY))  # as square roots, or a byte could not tell far from farther


def tactician(state: State) -> Orders:
    board = Values(state)
    urges = _urges(board)
    rows, urge = choose(real(urges) * state.whim)
    outlook = Outlook(board, rows, urge > 0)
    plan = _plan(board, outlook)

    specials.improve(plan)
    upkeep.improve(plan)
    manoeuvres.refine(plan)
    forming.form_up(plan)
    orders, actor = plan.orders, outlook.actor
    pushing = real(actor.tokens) * board.per_half_click(actor) * w.PUSH_HALF_CLICKS
    orders.kind[outlook.acting & (plan.value <= pushing)] = Kind.WAIT
    orders.last = count(urges > 0) == 1
    return orders


def _urges(board: Values) -> Array:
    """Roughly the half clicks that each figure's action is worth, times `CERTAIN`, judged by its nearest target."""
    state, near, exposed = board.state, board.nearest_prey, board.nearest_exposed
    to_shoot, to_strike = exposed.inches - state.range, near.inches - round(board.base)
    shoots = board.shooters & (to_shoot <= to_strike + w.SHOOTING_DETOUR)
    to_go = either(shoots, to_shoot, to_strike)
    arrives, attacks = to_go <= state.speed, board.engaged | shoots & (to_shoot <= 0)
    if state.fields(a.DASHES):
        attacks |= arrives & state.showing(a.DASHES)

    # With no target worth going for, it comes up to the enemy and no farther.
    sets_out = (to_go < w.ALERT) | both(board.inches > w.HOLD + 2, ~board.lying_in_wait)
    sixteenths = either(attacks, 16, either(arrives, w.IN_ONE_MOVE, only_if(sets_out, w.FARTHER)))
    damage = either(shoots, board.shot, np.maximum(board.blow, only_if(board.may_take, w.CAPTURE_URGE)))
    chance = board.rough_chance(state.attack, either(shoots, exposed.defense, near.defense))
    urges: Array = (chance * only_if(board.fighters, at_most(damage, 16)) >> 1) * sixteenths >> 3
    upkeep.raise_urges(board, urges)
    if state.fields(a.QUICKNESS):
        # A free move comes first, but there is no free attack.
        urges += only_if(state.showing(a.QUICKNESS) & ~attacks & (urges > 0) & board.fresh, np.array(4000, np.int16))
        urges *= ones(~both(attacks, state.actions_left == 0))

    urges -= state.tokens * np.int16(w.PUSH_URGE * CERTAIN)
    return only_if(board.fresh | board.ready & attacks & (state.grit > 1), urges)


def _plan(board: Values, outlook: Outlook) -> Plan:
    """The best attack now, unless going after another target promises more."""
    state, actor = board.state, outlook.actor
    shooting, damage, blasts = both(board.exposed, outlook.shooter), actor.of(board.shot), None
    if state.fields(a.MAGIC_BLAST):
        blasts = both(~board.immune, actor.has(a.MAGIC_BLAST))
        damage = either(blasts, damage, actor.damage * 2)
    pierced = both(shooting, actor.has(a.PIERCE))
    defense = board.defense + only_if(shooting & ~pierced, state.armor)
    damage = either(shooting, damage, actor.of(board.blow)) - only_if(~pierced, state.absorbs + state.absorbs)
    # Even a blow that cannot hurt may be a critical hit.
    dealt = board.rough_chance(actor.attack, defense) * np.minimum(at_least(damage, 1), board.stamina)
    takes = both(board.takeable & ~shooting, actor.of(board.may_take))
    taken = board.rough_chance(actor.attack - CAPTURE_DEFENSE, defense) * only_if(takes, board.stamina)
    gains = real(np.maximum(dealt, (taken >> 4) * w.CAPTURE_SIXTEENTHS)) * board.prices

    victim, now = outlook.aim(gains, blasts)
    root = real(_discount(board, outlook, shooting))
    quarry, later = choose(gains * root * root)
    now, later = now / CERTAIN, later / (CERTAIN * 255**2)
    attacks = (now > 0) & (now >= later)
    moves = outlook.fighter & ~attacks & (later > 0)
    orders = outlook.orders(attacks, moves, actor.others(either(attacks, victim.rows, quarry)))
    return Plan(board, outlook, orders, np.maximum(now, later * real(moves)), gains)


def _discount(board: Values, outlook: Outlook, shooting: Mask) -> Array:
    """The root of what is left of an attack's worth, out of 255, when the actor must first get there."""
    actor = outlook.actor
    touch = round(board.base)
    inches = (outlook.gap + 0.99).astype(np.int16) - either(shooting, actor.range, touch)
    moves = at_least(at_most(inches, 100), 0) * (_MOVE * 16 // at_least(actor.speed, 1).astype(np.int16)) >> 4
    moves += only_if(~shooting & ~board.prey, w.STRIKES_FIRST) + only_if(~board.engaged, w.UNENGAGED)
    moves += only_if(both(~outlook.around.touching, outlook.engaged), w.LEAVING)
    return only_if(board.foes, look_up(_DISCOUNTS, at_most(moves, 255)))
