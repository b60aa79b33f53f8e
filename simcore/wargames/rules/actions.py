"""One order is carried out in each battle: it is checked, done, and then paid for in actions, tokens and pushing."""

import numpy as np

from ...arrays import Mask, where_true
from ..engine.selection import Selection
from ..engine.state import State
from ..model import abilities as a
from ..orders import Kind, Orders
from . import attack, capture, formations, health, legality, movement, support, turns, victory


def apply(state: State, orders: Orders) -> None:
    actors = Selection(state, orders.actor, np.arange(len(state)))
    ordered = state.live & ~orders.are(Kind.PASS) & actors.of(state.ready)
    # Nimble is a free turn before anything but a move, which turns anyway.
    movement.turn_on_the_spot(actors.having(a.NIMBLE, ordered & ~orders.are(Kind.MOVE)), orders, a.NIMBLE.name)
    orders.emit(actors, ordered)

    free = actors.has(a.QUICKNESS) & orders.are(Kind.MOVE) & ~orders.formed(actors)
    allowed = ordered & (free | (state.actions_left > 0)) & legality.accepts_ability(actors, orders)
    done = _carry_out(actors, allowed, orders)
    actors[ordered & ~done & ~orders.are(Kind.WAIT)].emit("refused")
    actors[done & free].emit_use(a.QUICKNESS)

    actors.finished |= ordered
    state.actions += done
    state.actions_left -= done & ~free
    early = where_true(done & (state.round == 1))
    state.acted_early[state.turn[early], early] = True
    _take_tokens(actors[done], orders)
    victory.end_if_one_side_stands(state)
    turns.end_turn(state, ~ordered | orders.last)


def _carry_out(actors: Selection, allowed: Mask, orders: Orders) -> Mask:
    """Return the battles in which the order was legal and so became an action."""
    done = np.zeros(len(actors), np.bool_)
    alone = ~orders.formed(actors)
    moving = allowed & orders.are(Kind.MOVE)
    attacking = allowed & (orders.are(Kind.CLOSE) | orders.are(Kind.RANGED) | orders.are(Kind.CAPTURE))
    attacking &= ~orders.uses(a.HEALS, actors)
    dashing = _declare_dashes(actors, attacking & orders.dash & alone, orders)
    attacking &= dashing | ~orders.dash

    if len(movers := actors[moving & alone | dashing]):
        done[movers.battles], carries_on = movement.move(movers, orders)
        attacking[movers.battles] &= carries_on & movers.standing
    if len(leaders := actors[moving & ~alone]):
        done[leaders.battles] = formations.march(leaders, orders)
    if len(attackers := actors[attacking]):
        done[attack.resolve(attackers, orders).battles] = True
    if len(captors := actors[allowed & alone & orders.are(Kind.BRAINWASH)]):
        done[capture.brainwash(captors, orders).battles] = True
    using_an_ability = actors[allowed & alone & (orders.using > 0)]
    for ability, action in support.ACTIONS.items():
        if len(users := orders.where_used(ability, using_an_ability)):
            done[action(users, orders).battles] = True
    return done


def _declare_dashes(actors: Selection, wanted: Mask, orders: Orders) -> Mask:
    """Return which of the wanted Charges and Bounds are legal."""
    if wanted.any():
        ranged = orders.are(Kind.RANGED)
        wanted = wanted & legality.may_dash(actors, ranged)
        actors[wanted & ranged].emit_use(a.BOUND)
        actors[wanted & ~ranged].emit_use(a.CHARGE)
    return wanted


def _take_tokens(actors: Selection, orders: Orders) -> None:
    """A figure that fell in its own action takes its token too, and has it if it is raised."""
    members = actors + orders.partners_of(actors)
    members.acted = members.finished = True
    health.give_token(members, members, "action")
