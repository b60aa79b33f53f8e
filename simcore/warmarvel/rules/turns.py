"""Teams take turns. Some things happen by themselves as a turn starts, after each action, and as a turn ends."""

from collections.abc import Iterator

from ...arrays import Mask, at_least, ones
from ...events import Listener
from ...random_keys import nth
from ..engine.selection import TurnContext, emits
from ..engine.state import State
from ..engine.turn import Turn
from . import powers, victory
from .leadership import lapse_leadership
from .legality import Situation, reviving


def play_round(state: State, listener: Listener, count_lulls: bool) -> Iterator[Situation]:
    """Yield each figure's situation as its turn comes. The caller carries out its action before asking for more."""
    state.refresh_block()
    update_after_action(state)
    for seat, team in enumerate(state.tables.teams):
        context = TurnContext(state, state.battle_key + nth("round", state.rounds_played), listener)
        turn = Turn(context, seat, state.live & (state.turns >= 0))
        _start_turn(turn)
        for row, taken in state.tables.acting_order:
            if team.start <= row < team.stop and (now := Situation(turn, row, taken)).acting.any():
                yield now
        _end_turn(turn)
        if count_lulls:
            state.count_lull(turn.playing)


def update_after_action(state: State) -> None:
    """A battle may be over, leadership may lapse, and powers come and go."""
    standing_teams = state.standing_teams()
    victory.end_if_one_side_stands(state, standing_teams)
    lapse_leadership(state, standing_teams)
    state.refresh_modifiers()


def _start_turn(turn: Turn) -> None:
    _emit_turn(turn)
    if len(turn.state.waiting):
        _bring_in(turn)
        update_after_action(turn.state)
    powers.recharge(turn)
    if turn.state.tables.regenerates.any():
        powers.regenerate(turn)
        update_after_action(turn.state)


def _bring_in(turn: Turn) -> None:
    state, team = turn.state, turn.team
    due = state.waiting[team] & turn.playing & (state.stat(state.tables.arrives, team) <= state.rounds_played + 1)
    state.waiting[team] &= ~due
    figure = turn.context.select(due, team.start)
    figure.health = figure.stat(state.tables.opening_health)
    figure.emit("arrived", **figure.position, health=figure.health)


def _end_turn(turn: Turn) -> None:
    state, teams = turn.state, len(turn.state.tables.teams)
    if state.skills_present.afflictable:
        powers.wear_off(turn)
        update_after_action(state)
    state.turns += ones(state.live)
    round_ended = turn.playing & state.live & (state.rounds_played * teams == state.turns)
    victory.check_goals(state, round_ended)
    emit_round(turn.context, round_ended & state.live)
    state.live &= state.turns < teams * state.tables.settings.max_rounds


@emits("turn")
def _emit_turn(turn: Turn) -> None:
    state = turn.state
    begins = turn.playing & (state.standing_teams()[turn.seat] | reviving(turn).any(axis=0))
    side, member = state.side[turn.team.start], state.team[turn.seat]
    turn.context.emit("turn", begins, team=side, member=member, round=state.rounds_played + 1)


@emits("round")
def emit_round(context: TurnContext, ended: Mask) -> None:
    if ended.any():
        state = context.state
        context.emit("round", ended, round=at_least(state.rounds_played, 0), health=state.by_side(state.team_health()))
