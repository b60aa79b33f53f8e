"""Whose turn it is. Each battle keeps its own, so every step gives an order in every battle of the block."""

import numpy as np

from ...arrays import Array, Mask, both, count, marked, ones, where_true
from ...random_keys import nth
from ..engine.neighbours import foes_touching
from ..engine.selection import Selection
from ..engine.state import State
from ..model.abilities import COMMAND, DASHES, DEMORALIZED, QUICKNESS, VENOM, Ability, AbilityTrait
from . import arrivals, damage, victory

COMMANDS = 6


def check_end(state: State) -> None:
    """At most one side has a figure that is neither captive nor Demoralized."""
    state.live &= count(victory.still_fighting(state)) > 1


def pass_on(state: State, passing: Mask) -> None:
    """End the turns of the players who pass or can do no more, and begin the next."""
    ready = state.ready
    able = ready.any(axis=0) & (state.actions_left > 0)
    if state.anyone_has(QUICKNESS):
        able |= (ready & state.showing(QUICKNESS)).any(axis=0)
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
    begin(state, over & state.live)


def begin(state: State, starting: Mask) -> None:
    battles = where_true(starting)
    place, variant = state.place[battles].astype(np.intp), state.variant[battles]
    state.turn[battles] = side = state.order.take(place * len(state) + battles)
    state.turn_key[battles] = state.battle_key[battles] + nth("round", state.round[battles])
    state.actions_left[battles] = state.tables.actions[variant]
    if state.listener.wants("begin"):
        team, actions = state.tables.team[side, variant], state.actions_left[battles]
        state.listener.on_event(
            "begin", state.battle_id[battles], round=state.round[battles], team=team, actions=actions
        )

    arrivals.arrive(state, starting)

    def with_ability(ability: Ability | AbilityTrait) -> Selection:
        return Selection.all(state, both(state.showing(ability) & state.standing & state.mine, starting))

    if state.anyone_has(DASHES):
        state.began_engaged ^= both(state.began_engaged != (state.contacts > 0), starting)
    if state.anyone_has(COMMAND):
        _command(with_ability(COMMAND))
    if state.anyone_has(VENOM):
        _venom(with_ability(VENOM))
        check_end(state)


def _command(commanders: Selection) -> None:
    state = commanders.state
    roll = commanders.roll("command")
    commanders.emit("roll", reason=str(COMMAND), roll=roll, success=roll == COMMANDS)
    commanders.emit_use(COMMAND, roll == COMMANDS)
    np.add.at(state.actions_left, commanders.battles[roll == COMMANDS], np.int16(1))

    shaken: Array = state.showing(DEMORALIZED) & state.standing & state.mine
    rows, index = marked(shaken.take(commanders.battles, axis=-1))
    friends = Selection(state, rows, commanders.battles[index])
    rallied = friends[friends.touches(commanders[index])]
    if len(rallied):
        damage.heal(rallied[rallied.distinct], 1, str(COMMAND))


def _venom(venomous: Selection) -> None:
    index, foes = foes_touching(venomous)
    bitten = venomous[index].fronts(foes) & ~foes.multi_dial
    damage.deal_one_click(foes[bitten], venomous[index[bitten]], VENOM)
