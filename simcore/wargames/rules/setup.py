"""A battle is set up by drawing seats, laying terrain, and lining each army up in its starting area."""

import numpy as np

from ...arrays import Array, pick
from ...random_keys import below, bits, fractions, places, purpose
from ..engine.selection import Selection
from ..engine.state import State
from ..model import start_areas
from ..model.geometry import SNUG, TOUCH
from ..model.settings import Settings
from . import terrain, turns, victory

_FRONT = start_areas.DEPTH - TOUCH


def per_row(settings: Settings, edge: Array) -> Array:
    abreast: Array = (2 * start_areas.half_length(settings.table, edge) / (settings.base + SNUG)).astype(np.intp) + 1
    return abreast


def edges_in_use(settings: Settings, players: int) -> Array:
    return np.array(settings.scenario.edges[:players] or start_areas.edges(players))


def room(settings: Settings, players: int) -> int:
    """Return how many figures the smallest starting area holds."""
    rows = int(_FRONT / (settings.base + SNUG)) + 1
    return rows * int(per_row(settings, edges_in_use(settings, players)).min())


def set_up(state: State) -> None:
    _draw_seats(state)
    _lay_terrain(state)
    keys = state.battle_key + state.tables.key[:, state.variant]
    state.tie_break += fractions(keys + purpose("whim")).astype(np.float32) / 50
    for side, rows in enumerate(state.tables.side_rows):
        _line_up(state, side, rows, keys[rows])
    _emit_set_up(state)
    if state.tables.last_due:
        turns.bring_in(state, state.awaited, "posted")
    victory.emit_round(state, np.arange(len(state)), played=False)
    turns.start_turn(state, state.live.copy())
    victory.end_if_one_side_stands(state)


def _draw_seats(state: State) -> None:
    """Play goes clockwise from the winner of the roll-off. Seats are drawn too, unless a scenario fixes them."""
    players = len(state.order)
    place = places(bits(state.battle_key + state.tables.side_key[:, state.variant] + purpose("roll-off")))
    if fixed := state.settings.scenario.edges:
        edge = np.array(fixed)[state.tables.team[:, state.variant]]
        place = (places(edge) - pick(place == 0, places(edge))) % players
    place = (place - pick(state.tables.goes_first[:, state.variant], place)) % players
    if not fixed:
        first_seat = below(state.battle_key + purpose("seat"), players)
        edge = np.array(start_areas.edges(players))[(place + first_seat) % players]
    state.order[:], state.edge[:] = place.argsort(axis=0), edge


def _lay_terrain(state: State) -> None:
    asked = state.settings.terrain
    if isinstance(asked, tuple):
        state.terrain = terrain.placed(asked, len(state))
    elif asked:
        state.terrain = terrain.scattered(state.settings.table, asked, state.battle_key)


def _line_up(state: State, side: int, army: slice, keys: Array) -> None:
    """An army stands centred at the front of its area in touching rows, faction by faction, in a random order."""
    present = state.standing[army] & (state.section[army] == 0)
    army_key = state.battle_key + state.tables.side_key[side, state.variant]
    faction = bits(army_key + state.cells.faction_key[state.cell[army]])
    draws = faction >> np.uint64(33) << np.uint64(32) | bits(keys + purpose("line")) >> np.uint64(32)
    number = places(np.where(present, draws, np.iinfo(np.uint64).max))

    rows, battles = np.nonzero(present)
    edge = state.edge[side, battles]
    pitch = np.float32(state.settings.base + SNUG)
    abreast = np.minimum(per_row(state.settings, edge), present.sum(axis=0)[battles])
    line, file = np.divmod(number[rows, battles], abreast)
    # The second row runs back the other way, so that a faction stays together round the bend.
    across = ((file - (abreast - 1) / 2) * (1 - line % 2 * 2)).astype(np.float32) * pitch
    facing = start_areas.inward(edge)
    figures = Selection(state, rows + army.start, battles)
    front = start_areas.middle(state.settings.table, edge) + facing * (_FRONT - line.astype(np.float32) * pitch)
    figures.spot = front + facing.left * across
    figures.front = facing


def _emit_set_up(state: State) -> None:
    battles = np.arange(len(state))
    for place, side in enumerate(state.order):
        team = state.tables.team[side, state.variant]
        edge = state.edge[side, battles]
        state.emit("seat", battles, team=team, place=place, edge=edge)
    for x, y, half_width, half_depth, radius, kind in state.terrain.astype(float).round(4).swapaxes(0, 1):
        shape = {"circle": radius <= half_width, "at": np.array([x, y]), "size": 2 * np.array([half_width, half_depth])}
        state.emit("terrain", battles, ground=kind.astype(int), **shape)
    figures = Selection.all(state, state.whole_figures(state.standing))
    figures.emit("placed", at=lambda: figures.spot, facing=lambda: figures.front, cause="start")
