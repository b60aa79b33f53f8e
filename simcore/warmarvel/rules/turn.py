"""What happens by itself: as a turn starts, after each action, and as a turn ends."""

import numpy as np

from ...arrays import Mask, at_least, at_most, both, count, marked, only_if
from ..engine.modifiers import ActiveModifiers, ModifierKey, PowerInputs
from ..engine.selection import Selection
from ..engine.skills_present import SkillsPresent
from ..engine.state import DICE, PIPS, TURNS, State
from ..engine.turn import Turn
from ..model.totals import KNOCKED_OUT
from . import effects as then


def refresh_block(state: State) -> None:
    """The block's battles have changed."""
    state.skills_present = (
        SkillsPresent(state.tables, state.variant) if state.tables.variants > 1 else state.skills_present
    )
    take_stock(state)


def start_turn(turn: Turn) -> None:
    state = turn.state
    if state.tables.limited:
        state.cooling[:, turn.team] = at_least(state.cooling[:, turn.team] - turn.playing, 0)
    if state.tables.regenerates.any():
        _regenerate(turn)
        take_stock(state)


def reviving(turn: Turn) -> Mask:
    """A figure revives once, in place of Help, while its side is still in the battle."""
    state, tables, team = turn.state, turn.state.tables, turn.team
    in_battle = turn.playing & (state.standing_sides() >> state.side[team.start].view(np.uint8) & 1 > 0)
    barred = state.stat(tables.barred_by, team) & ~state.lapsed > 0
    could_be_helped = (state.health[team] == KNOCKED_OUT) & ~state.helped[team] & ~barred
    return both(could_be_helped & in_battle, state.stat(tables.revives, team))


def _regenerate(turn: Turn) -> None:
    state, tables, team = turn.state, turn.state.tables, turn.team
    hurt = turn.playing & (state.health[team] > 0) & (state.health[team] < state.stat(tables.health, team))
    regains = both(hurt, state.stat(tables.regenerates, team) > 0)
    if tables.revives.any():
        regains |= reviving(turn)

    rows, battles = marked(regains)
    figure = Selection(turn.context, rows + turn.team.start, battles)
    figure.helped = figure.helped | (figure.health == KNOCKED_OUT)
    then.restore(figure, figure, at_most(figure.health + figure.stat(tables.regenerates), figure.stat(tables.health)))
    figure.emit("use", deed=figure.stat(tables.regeneration_deed), hit=True)


def take_stock(state: State) -> None:
    """A side wins the moment that it alone has a standing figure. Leadership may lapse, and powers come and go."""
    tables = state.tables
    in_battle = state.standing_teams()
    state.live &= np.bitwise_count(state.standing_sides()) > 1 if tables.allied else count(in_battle) > 1
    if tables.can_lapse:
        if tables.settings.leadership_lasts == "while_standing":
            leading = state.in_play() & state.stat(tables.leads, slice(None))
            in_battle = np.array([leading[rows].any(axis=0) for rows in tables.teams])
        state.lapsed = np.bitwise_or.reduce(only_if(~in_battle, np.left_shift(1, state.team.view(np.uint8))), axis=0)
    if tables.modifiers.keys:
        state.modifiers = _modifiers(state)


def _modifiers(state: State) -> ActiveModifiers:
    tables, held = state.tables, state.holder > 0
    table = PowerInputs(
        tables.ground, state.figure_id, state.side, state.x, state.y, state.health, state.flying, held, state.attacking
    )
    sums = tables.modifiers.in_force(table, state.skills_present.sources)
    for number in state.skills_present.afflictable:
        stat = tables.modifiers.afflictable[number]
        for part, key in ((DICE, ModifierKey(stat)), (PIPS, ModifierKey(stat, pips=True))):
            if key in tables.modifiers.keys:
                sums[key] += state.afflicted[number, part] + state.draining[number, part]
    return tables.modifiers.stacked(sums)


def end_turn(turn: Turn) -> None:
    """Afflictions, and what was drained by them, wear off."""
    state = turn.state
    if not state.skills_present.afflictable:
        return
    for effects in (state.afflicted, state.draining):
        own = effects[:, :, turn.team]
        own[:, TURNS] = at_least(own[:, TURNS] - turn.playing, 0)
        own *= own[:, [TURNS]] > 0
    take_stock(state)
