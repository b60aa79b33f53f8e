"""What happens by itself: as a turn starts, after each action, and as a turn ends."""

import numpy as np

from ...arrays import Mask, at_least, at_most, both, count, marked, only_if
from ..engine.modifiers import ActiveModifiers, ModifierKey, ModifierTable
from ..engine.selection import Selection
from ..engine.skills_present import SkillsPresent
from ..engine.state import DICE, PIPS, TURNS, State
from ..engine.turn import Turn
from ..model.totals import KNOCKED_OUT
from . import effects as then


def look_round(state: State) -> None:
    """The block's battles have changed."""
    state.lineup = SkillsPresent(state.cast, state.variant) if state.cast.variants > 1 else state.lineup
    take_stock(state)


def start_turn(turn: Turn) -> None:
    state = turn.state
    if state.cast.limited:
        state.cooling[:, turn.team] = at_least(state.cooling[:, turn.team] - turn.playing, 0)
    if state.cast.regenerates.any():
        _regenerate(turn)
        take_stock(state)


def reviving(turn: Turn) -> Mask:
    """A figure revives once, in place of Help, while its side is still in the battle."""
    state, cast, team = turn.state, turn.state.cast, turn.team
    in_battle = turn.playing & (state.standing_sides() >> state.side[team.start].view(np.uint8) & 1 > 0)
    barred = state.stat(cast.barred_by, team) & ~state.lapsed > 0
    could_be_helped = (state.health[team] == KNOCKED_OUT) & ~state.helped[team] & ~barred
    return both(could_be_helped & in_battle, state.stat(cast.revives, team))


def _regenerate(turn: Turn) -> None:
    state, cast, team = turn.state, turn.state.cast, turn.team
    hurt = turn.playing & (state.health[team] > 0) & (state.health[team] < state.stat(cast.health, team))
    regains = both(hurt, state.stat(cast.regenerates, team) > 0)
    if cast.revives.any():
        regains |= reviving(turn)

    rows, battles = marked(regains)
    figure = Selection(turn.scene, rows + turn.team.start, battles)
    figure.helped = figure.helped | (figure.health == KNOCKED_OUT)
    then.restore(figure, figure, at_most(figure.health + figure.stat(cast.regenerates), figure.stat(cast.health)))
    figure.tell("use", deed=figure.stat(cast.regeneration_deed), hit=True)


def take_stock(state: State) -> None:
    """A side wins the moment that it alone has a standing figure. Leadership may lapse, and powers come and go."""
    cast = state.cast
    in_battle = state.standing_teams()
    state.live &= np.bitwise_count(state.standing_sides()) > 1 if cast.allied else count(in_battle) > 1
    if cast.can_lapse:
        if cast.settings.leadership_lasts == "while_standing":
            leading = state.in_play() & state.stat(cast.leads, slice(None))
            in_battle = np.array([leading[rows].any(axis=0) for rows in cast.teams])
        state.lapsed = np.bitwise_or.reduce(only_if(~in_battle, np.left_shift(1, state.team.view(np.uint8))), axis=0)
    if cast.influences.channels:
        state.influences = _influences(state)


def _influences(state: State) -> ActiveModifiers:
    cast, held = state.cast, state.holder > 0
    table = ModifierTable(
        cast.ground, state.who, state.side, state.x, state.y, state.health, state.flying, held, state.attacking
    )
    sums = cast.influences.in_force(table, state.lineup.sources)
    for number in state.lineup.afflictable:
        stat = cast.influences.afflictable[number]
        for part, channel in ((DICE, ModifierKey(stat)), (PIPS, ModifierKey(stat, pips=True))):
            if channel in cast.influences.channels:
                sums[channel] += state.afflicted[number, part] + state.draining[number, part]
    return cast.influences.stacked(sums)


def end_turn(turn: Turn) -> None:
    """Afflictions, and what was drained by them, wear off."""
    state = turn.state
    if not state.lineup.afflictable:
        return
    for effects in (state.afflicted, state.draining):
        own = effects[:, :, turn.team]
        own[:, TURNS] = at_least(own[:, TURNS] - turn.playing, 0)
        own *= own[:, [TURNS]] > 0
    take_stock(state)
