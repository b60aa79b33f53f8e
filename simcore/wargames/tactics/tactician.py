"""Good play, one ply deep. Every option is priced in one currency: the enemy's fighting worth that it removes."""

import numpy as np

from ...arrays import Array, Mask, at_least, both, count, either, ones, only_if
from .. import abilities as a
from ..orders import Kind, Orders
from ..state import State
from . import forming, manoeuvres, specials
from .features import Outlook, choose, real
from .values import TUNING as T
from .values import Plan, Values


def tactician(state: State) -> Orders:
    board = Values(state)
    urges = _urges(board)
    rows, urge = choose(urges)
    outlook = Outlook(board, rows, urge > 0)
    plan = _plan(board, outlook)

    specials.improve(plan)
    manoeuvres.refine(plan)
    forming.form_up(plan)
    orders = plan.orders
    orders.kind[outlook.acting & (plan.value <= _cost_of_pushing(board, outlook))] = Kind.WAIT
    orders.last = count(urges > 0) == 1
    return orders


def _urges(board: Values) -> Array:
    """Roughly what each figure's action is worth, in half clicks, judged against the enemy nearest to it."""
    state, near, exposed = board.state, board.nearest_prey, board.nearest_exposed
    speed, reach = real(state.speed), real(state.range)
    shoots = board.shooters & (exposed.gap - reach < near.gap + T.detour)
    in_range = shoots & (exposed.gap <= reach)
    in_melee = board.engaged
    arrives = shoots & (exposed.gap - reach <= speed) | ~shoots & (near.gap - board.base <= speed)
    attacks = in_range | in_melee
    if state.fields(a.DASHES):
        attacks |= arrives & ~board.engaged & state.showing(a.DASHES)

    damage = either(shoots, board.shot, np.maximum(board.blow, only_if(board.may_take, T.capture_urge)))
    soon = only_if(attacks, 20 - T.far) + only_if(arrives & ~attacks, T.near - T.far) + np.int8(T.far)
    soon *= ones(shoots | arrives | in_melee | (near.gap < speed * 3) | (board.gap > T.hold + 2))
    urges = board.chance(state.attack, either(shoots, exposed.defense, near.defense))
    urges *= real(only_if(board.fighters, damage)) * real(soon)
    urges *= 1 / 20
    specials.raise_urges(board, urges)
    if state.fields(a.QUICKNESS):
        # A free move comes first. A free attack does not exist.
        urges += real(state.showing(a.QUICKNESS) & board.fresh & board.fighters & ~attacks) * 20
        urges *= real(~both(attacks, state.actions_left == 0))

    urges -= real(only_if(state.tokens > 0, either(attacks & (state.grit > 1), T.push, 127))) * 0.1
    urges *= state.whim * real(board.ready)
    return urges


def _plan(board: Values, outlook: Outlook) -> Plan:
    """The best attack now, unless going after another target promises more."""
    state, actor = board.state, outlook.actor
    shooting = both(board.exposed, outlook.shooter)
    guarded = only_if(shooting, ones(~actor.has(a.PIERCE)))
    chance = board.chance(actor.attack, board.defense + guarded * state.armor)
    damage = either(shooting, actor.of(board.shot), actor.of(board.blow))
    blasts = None
    if state.fields(a.MAGIC_BLAST):
        blasts = both(~board.immune, actor.has(a.MAGIC_BLAST))
        damage = either(shooting & ~blasts, actor.damage * 2, damage)
    absorbed = only_if(~shooting | guarded.view(np.bool_), state.absorbs * 2)
    # Even a blow that cannot hurt may be a critical hit.
    damage = np.minimum(at_least(damage - absorbed, 1), board.stamina)
    taken = only_if(both(board.takeable & ~shooting, actor.of(board.may_take)), board.capture_damage)
    gains = chance * real(np.maximum(damage, taken)) * board.per_half_click

    victim, now = outlook.aim(gains, blasts)
    quarry, later = choose(gains * _discount(board, outlook, shooting))
    attacks = (now > 0) & (now >= later)
    target = actor.others(either(attacks, victim.rows, quarry))
    moves = outlook.fighter & ~attacks & (later > 0)
    value = np.maximum(now, later * real(moves))
    return Plan(board, outlook, outlook.orders(attacks, moves, target), value, gains)


def _discount(board: Values, outlook: Outlook, shooting: Mask) -> Array:
    """What is left of an attack's worth when the actor must first get there."""
    actor = outlook.actor
    to_go = outlook.gap - real(only_if(shooting, actor.range))
    np.maximum(to_go, np.zeros(len(actor), np.float32), out=to_go)
    speed = real(actor.speed) + 0.01
    moves = to_go * (T.per_move / speed)
    moves *= moves * T.square + 1
    moves += real(to_go > speed + board.base * real(~outlook.shooter)) * T.second
    moves += T.first + real(outlook.engaged) * T.leave
    moves += real(~board.prey & ~shooting) * (T.first / T.shy)
    moves -= real(board.engaged) * T.gang + real(board.shooters) * T.pin
    return real(board.foes) / moves


def _cost_of_pushing(board: Values, outlook: Outlook) -> Array:
    actor = outlook.actor
    return real(actor.tokens) * actor.of(board.per_half_click) * T.push_cost
