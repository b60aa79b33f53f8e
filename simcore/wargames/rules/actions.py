"""Carrying out one order in each battle: check it, do it, then pay for it in actions, tokens and pushing."""

import numpy as np

from ...arrays import Mask, where_true
from ..engine.selection import Selection
from ..engine.state import State
from ..model import abilities as a
from ..orders import Kind, Orders, listed
from . import attack, capture, damage, legality, movement, support, turn
from .declarations import declare

_KINDS = {"close": Kind.CLOSE, "ranged": Kind.RANGED, "rite": Kind.RITE, None: Kind.PASS}
_KIND_USING = np.array([Kind.PASS, *(_KINDS[ability.action] for ability in a.ABILITIES)], np.int8)


def apply(state: State, orders: Orders) -> None:
    named = Selection(state, orders.actor, np.arange(len(state)))
    ordered = state.live & ~orders.are(Kind.PASS) & named.of(state.ready)
    _nimble(named, ordered, orders)
    _tell_orders(named, ordered, orders)

    quick = named.has(a.QUICKNESS) & orders.are(Kind.MOVE) & ~orders.formed(named)
    allowed = ordered & (quick | (state.actions_left > 0)) & _able(named, orders)
    given = _carry_out(named, allowed, orders)
    if state.listener.wants("refused"):
        named[ordered & ~given & ~orders.are(Kind.WAIT)].emit("refused")
    if state.anyone_has(a.QUICKNESS) and state.listener.wants("use"):
        named[given & quick].emit_use(a.QUICKNESS)

    named.finished |= ordered
    state.actions += given
    early = where_true(given & (state.round == 1))
    state.acted_early[state.turn[early], early] = True
    state.actions_left -= given & ~quick
    _take_tokens(named[given], orders)
    turn.check_end(state)
    turn.pass_on(state, ~ordered | orders.last)


def _tell_orders(named: Selection, ordered: Mask, orders: Orders) -> None:
    state = named.state
    if state.listener.wants("order"):
        actors = named[ordered & ~orders.are(Kind.WAIT)]
        told = {name: getattr(orders, name)[actors.battles] for name in ("using", "dash")}
        for name in ("partners", "more_targets"):
            rows = getattr(orders, name)[:, actors.battles]
            told[name] = np.where(rows < 0, -1, state.tables.number[rows, state.variant[actors.battles]])
        how = orders.kind[actors.battles]
        actors.emit("order", section=actors.section, order=how, target=orders.targets(actors), **told)


def _able(named: Selection, orders: Orders) -> Mask:
    """It shows the ability that the order names, and that ability goes with this kind of action."""
    able: Mask = orders.using == 0
    if len(index := where_true(~able)):
        using = orders.using[index]
        shown = named[index].bits >> using & np.uint64(1) != 0
        able[index] = shown & (_KIND_USING[using] == orders.kind[index])
    return able


def _nimble(named: Selection, ordered: Mask, orders: Orders) -> None:
    """A free turn before anything but a move, which turns anyway."""
    if named.state.anyone_has(a.NIMBLE) and len(
        nimble := named[ordered & named.has(a.NIMBLE) & ~orders.are(Kind.MOVE)]
    ):
        nimble.face(orders.look[nimble.battles])
        nimble.emit_turn(str(a.NIMBLE))


def _carry_out(named: Selection, allowed: Mask, orders: Orders) -> Mask:
    """Returns the battles in which an action was really given."""
    given, formed = np.zeros(len(named), np.bool_), orders.formed(named)
    attacking = allowed & (orders.are(Kind.CLOSE) | orders.are(Kind.RANGED) | orders.are(Kind.CAPTURE))
    attacking &= ~orders.uses(a.HEALS, named)
    dashing = _may_dash(named, attacking & orders.dash & ~formed, orders)
    attacking &= dashing | ~orders.dash

    moving = allowed & orders.are(Kind.MOVE)
    if len(movers := named[moving & ~formed | dashing]):
        given[movers.battles], carries_on = movement.move(movers, orders)
        attacking[movers.battles] &= carries_on & movers.standing
    if len(leaders := named[moving & formed]):
        given[leaders.battles] = movement.march(leaders, orders)
    if attacking.any() and len((declared := declare(named[attacking], orders)).attackers):
        given[declared.attackers.battles] = True
        attack.resolve(declared, orders)

    if len(captors := named[allowed & orders.are(Kind.BRAINWASH) & ~formed]):
        given[capture.brainwash(captors).battles] = True
    for ability, action in support.ACTIONS.items():
        if named.state.anyone_has(ability) and len(
            actors := named[allowed & ~formed & (orders.using == ability.number)]
        ):
            given[action(actors, orders).battles] = True
    return given


def _may_dash(named: Selection, wanted: Mask, orders: Orders) -> Mask:
    """Charge and Bound: a move and then an attack, for one that began the turn out of contact."""
    if not wanted.any():
        return wanted
    ranged = orders.are(Kind.RANGED)
    able = ranged & named.has(a.DASHES_TO_SHOOT) | ~ranged & named.has(a.DASHES_TO_STRIKE)
    wanted = wanted & able & legality.may_fight(named) & ~named.body.of(named.state.began_engaged) & ~named.engaged
    if named.state.listener.wants("use"):
        named[wanted & ranged].emit_use(a.BOUND)
        named[wanted & ~ranged].emit_use(a.CHARGE)
    return wanted


def _take_tokens(actors: Selection, orders: Orders) -> None:
    """One that fell in its own action takes its token too, and has it if it is raised."""
    members = actors + listed(orders.partners, actors[orders.formed(actors)])[1]
    members.acted = members.finished = True
    pushed = members[members.take_token("action") == 2]
    damage.wound(pushed, 1, pushed, "pushing")
