"""A scenario's arrivals and its other ways to win."""

import numpy as np

from ...arrays import Array, Mask, both, either, marked, only_if
from ..engine.selection import Selection, TurnContext
from ..engine.state import State
from ..engine.turn import Turn
from ..model.scenario import Hold
from ..model.totals import DEAD
from . import effects as then


def arrive(turn: Turn, round_number: Array) -> None:
    state, team = turn.state, turn.team
    due = state.waiting[team] & turn.playing & (state.stat(state.tables.arrives, team) <= round_number)
    rows, battles = marked(due)
    figure = Selection(turn.context, rows + team.start, battles)
    figure.health = figure.stat(state.tables.opening_health)
    state.waiting[team] &= ~due
    figure.emit("arrived", **figure.position, health=figure.health)


def rout_the_leaderless(context: TurnContext) -> None:
    """A team is out when its leader stops standing: all of it leaves the table."""
    state = context.state
    health = state.counted_health()
    fallen_leader = both(health <= 0, state.stat(state.tables.leads, slice(None)))
    for team in state.tables.teams:
        if (leaves := fallen_leader[team].any(axis=0) & (health[team] > DEAD)).any():
            rows, battles = marked(leaves)
            figure = Selection(context, rows + team.start, battles)
            figure.emit("routed")
            figure.health, figure.flying = DEAD, False
            then.end_holds(figure, even_lasting=True)
            if len(state.waiting):
                state.waiting[team] &= ~leaves


def holding(state: State, hold: Hold) -> Mask:
    """By row: standing on the ground in the objective."""
    ground = state.tables.ground
    dx, dy = (z - ground.grain * centre for z, centre in zip((state.x, state.y), hold.area, strict=True))
    there: Mask = (ground.distance(dx, dy) == 0) & (state.health > 0) & ~state.flying
    return there


def end_round(state: State, ended: Mask, rounds: Array) -> None:
    """`state.won` gains a bit for each side that has now won. Two at once are a draw."""
    scenario = state.tables.settings.scenario
    if scenario.hold:
        sides = np.bitwise_or.reduce(only_if(holding(state, scenario.hold), state.side_bits), axis=0)
        alone = only_if(np.bitwise_count(sides) == 1, sides)
        streak = only_if(alone > 0, only_if(alone == state.holding_side, state.streak) + 1)
        state.holding_side, state.streak = either(ended, alone, state.holding_side), either(ended, streak, state.streak)
        state.won |= only_if(ended & (state.streak >= scenario.hold.rounds), state.holding_side)
    for goal in scenario.survive:
        state.won |= only_if(ended & (rounds >= goal.rounds), state.standing_sides() & 1 << goal.side)
    state.live &= state.won == 0
