"""A side wins when it alone has anyone standing, or by a scenario's goal."""

import numpy as np

from ...arrays import Array, Mask, both, count, either, ones, only_if
from ...random_keys import places
from ...records import DRAW, TIMEOUT, Records
from ..engine.selection import TurnContext, emits
from ..engine.state import EVERYONE, State, as_bits
from ..model.scenario import Hold
from ..model.totals import DEAD
from .holds import end_holds


def end_if_one_side_stands(state: State, standing_teams: Mask) -> None:
    sides = np.bitwise_count(state.standing_sides()) if state.tables.allied else count(standing_teams)
    state.live &= sides > 1


def rout_the_leaderless(context: TurnContext) -> None:
    """In some scenarios a team is out when its leader stops standing, and all of it leaves the table."""
    state = context.state
    if not state.tables.settings.scenario.leaders_must_stand:
        return
    health = state.counted_health()
    fallen_leader = both(health <= 0, state.stat(state.tables.leads, EVERYONE))
    for team in state.tables.teams:
        if (leaves := fallen_leader[team].any(axis=0) & (health[team] > DEAD)).any():
            figure = context.select(leaves, team.start)
            figure.emit("routed")
            figure.health, figure.flying = DEAD, False
            end_holds(figure, even_lasting=True)
            if len(state.waiting):
                state.waiting[team] &= ~leaves


def on_objective(state: State, hold: Hold) -> Mask:
    """Mark everyone who stands on the ground in the objective."""
    ground = state.tables.ground
    dx, dy = (z - ground.grain * centre for z, centre in zip((state.x, state.y), hold.area, strict=True))
    there: Mask = (ground.distance(dx, dy) == 0) & (state.health > 0) & ~state.flying
    return there


def check_goals(state: State, round_ended: Mask) -> None:
    """`state.won` gains a bit for each side that has now met a goal. Two at once are a draw."""
    scenario = state.tables.settings.scenario
    if scenario.hold:
        sides = as_bits(state.side, on_objective(state, scenario.hold))
        alone = only_if(np.bitwise_count(sides) == 1, sides)
        streak = only_if(alone > 0, only_if(alone == state.holding_side, state.streak) + 1)
        state.holding_side = either(round_ended, alone, state.holding_side)
        state.streak = either(round_ended, streak, state.streak)
        state.won |= only_if(round_ended & (state.streak >= scenario.hold.rounds), state.holding_side)
    for goal in scenario.survive:
        lasted = round_ended & (state.rounds_played >= goal.rounds)
        state.won |= only_if(lasted, state.standing_sides() & 1 << goal.side)
    state.live &= state.won == 0


def records(finished: TurnContext) -> Records:
    _emit_final(finished)
    state, tables = finished.state, finished.state.tables
    in_play = state.counted_health() > 0
    figures = state.by_side(np.array([count(in_play[rows]) for rows in tables.teams]))
    standing, by_goal = figures > 0, state.won > 0
    winners = np.where(by_goal, state.won >> np.arange(tables.sides, dtype=np.uint8)[:, None] & 1 > 0, standing)

    undecided = np.where(by_goal | ~standing.any(axis=0), DRAW, TIMEOUT)
    winner = np.where(count(winners) == 1, winners.argmax(axis=0), undecided).astype(np.int8)
    rounds = np.minimum(state.rounds_played + ones(~by_goal), tables.settings.max_rounds)
    sharing = standing & (winners | (count(winners) < 2))
    health = state.by_side(state.team_health())
    return Records(winner, rounds, state.actions.astype(np.int32), sharing, _side_places(state), figures, health)


def _side_places(state: State) -> Array:
    """A side's place in the turn order is that of its first team."""
    if not state.tables.allied:
        return state.place
    sides = state.tables.team_sides.take(state.variant, axis=1)
    firsts = [np.where(sides == side, state.place, 127).min(axis=0) for side in range(state.tables.sides)]
    return places(np.array(firsts))


@emits("final")
def _emit_final(context: TurnContext) -> None:
    everyone = context.everyone()
    health = everyone.read(context.state.counted_health())
    everyone.emit("final", health=np.maximum(health, 0), standing=health > 0)
