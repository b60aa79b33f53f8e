"""A turn begins and ends here. Each battle keeps its own, so every step gives an order in every battle."""

import numpy as np

from ...arrays import Mask, both, ones, where_true
from ...random_keys import nth
from ..engine.neighbours import friends_touching
from ..engine.selection import Selection
from ..engine.state import State
from ..model import start_areas
from ..model.abilities import COMMAND, DEMORALIZED, QUICKNESS, VENOM
from . import health, legality, paths, victory

COMMANDS = 6  # on a d6


def end_turn(state: State, passing: Mask) -> None:
    """End the turns of the players who pass or can do no more, and begin the next."""
    ready = state.ready
    able = ready.any(axis=0) & (state.actions_left > 0) | state.any_showing(QUICKNESS, ready)
    over = state.live & (passing | ~able)

    state.tokens *= ones(~both(state.mine > state.acted, over))
    for this_turn in (state.acted, state.moved, state.finished):
        this_turn &= ~over

    state.place += ones(over)
    round_over = state.place == len(state.order)
    state.place *= ones(~round_over)
    state.round_limit |= round_over & (state.round == state.settings.max_rounds)
    state.live &= ~state.round_limit
    victory.emit_round(state, where_true(round_over & state.live))
    state.round += round_over & state.live
    start_turn(state, over & state.live)


def start_turn(state: State, starting: Mask) -> None:
    battles = where_true(starting)
    place = state.place[battles].astype(np.intp)
    variant = state.variant[battles]
    state.turn[battles] = side = state.order.take(place * len(state) + battles)
    state.turn_key[battles] = state.battle_key[battles] + nth("round", state.round[battles])
    state.actions_left[battles] = state.tables.actions[variant]
    team = state.tables.team[side, variant]
    actions = state.actions_left[battles]
    state.emit("begin", battles, round=state.round[battles], team=team, actions=actions)

    if state.tables.last_due > 1 and len(bring_in(state, both(state.mine, starting), "arrived")):
        victory.end_if_one_side_stands(state)  # an army's last hope may arrive Demoralized
    state.note_who_begins_engaged(starting)
    if len(commanders := Selection.starting_turn(state, starting, COMMAND)):
        _command(commanders)
    if len(venomous := Selection.starting_turn(state, starting, VENOM)):
        _venom(venomous)


def bring_in(state: State, among: Mask, cause: str) -> Selection:
    """Put the figures that are due at or near their posts, and return them. One with no room waits a turn."""
    awaited = Selection.all(state, state.whole_figures(among & state.awaited))
    due = awaited[state.cells.due[awaited.cell] <= state.round[awaited.battles]]
    for index in due.one_by_one():
        newcomers = due[index]
        facing = start_areas.inward(newcomers.edge)
        post = state.cells.post[newcomers.cell]
        wanted = start_areas.centre(state.settings.table, newcomers.edge).where(np.isnan(post.x), post)
        spot, found = paths.beside(newcomers, wanted, facing.left, health.RINGS, first_ring=0)
        health.put_on_table(newcomers[found], spot[found], facing[found], cause)
    return due


def _command(commanders: Selection) -> None:
    roll = commanders.roll("command")
    commanders.emit_roll(COMMAND, roll, roll == COMMANDS)
    commanders.emit_use(COMMAND, roll == COMMANDS)
    np.add.at(commanders.state.actions_left, commanders.battles[roll == COMMANDS], np.int16(1))
    if len(rallied := friends_touching(commanders, DEMORALIZED)[1]):
        health.heal(rallied[rallied.distinct], 1, COMMAND.name)


def _venom(venomous: Selection) -> None:
    index, foes = legality.foes_in_front(venomous)
    health.deal_one_click(foes[~foes.multi_dial], venomous[index[~foes.multi_dial]], VENOM)
    victory.end_if_one_side_stands(venomous.state)
