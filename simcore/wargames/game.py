"""War Games meets the game contract here, and refuses a matchup that cannot be played."""

from collections.abc import Iterator, Sequence

import numpy as np

from ..arrays import Array, where_true
from ..block import BattleIds
from ..contract import Deed, RulesError
from ..events import Listener
from ..records import Records
from ..scripts import CustomTactic
from .engine.state import State
from .engine.tables import PLAIN_DEEDS, FigureTables, WarGamesMatchup, build_total, deeds_of
from .model import start_areas
from .model.figures import Army, Figure
from .model.settings import IMPASSABLE, Settings, TerrainPiece
from .orders import Orders
from .rules import actions, setup, terrain, victory
from .tactics import TACTICS, prepared
from .tactics.script import VOCABULARY

PLAYERS = range(2, 5)
MOST_DIALS = 250  # in one army: tactics pack a row's number into ten bits
BLOCK_CELLS = 640_000  # dials times battles
_STEPS = 4  # between the loop's looks for finished battles


class Arena:
    def __init__(self, matchups: Sequence[WarGamesMatchup]) -> None:
        self.tables = FigureTables(matchups)
        self.width = max(1, BLOCK_CELLS // len(self.tables.home))
        names = sorted({name for matchup in matchups for name in matchup.tactics})
        self._tactics = [prepared(name, self.tables, matchups) for name in names]
        by_team = np.array([[names.index(name) for name in matchup.tactics] for matchup in matchups]).T
        self._tactic_of = np.take_along_axis(by_team, self.tables.team, axis=0)

    def start_battles(self, battle_ids: BattleIds, listener: Listener) -> State:
        state = State(battle_ids, self.tables, listener)
        setup.set_up(state)
        return state

    def steps(self, state: State, listener: Listener) -> Iterator[None]:
        """Each battle knows whose turn it is, so a step is just the next order in all of them."""
        for _ in range(_STEPS):
            if state.live.any():
                yield None

    def choose(self, state: State, step: None) -> Orders:
        if len(self._tactics) == 1:
            return self._tactics[0](state)
        orders = Orders(len(state))
        playing = self._tactic_of[state.turn, state.variant]
        for number, tactic in enumerate(self._tactics):
            if len(battles := where_true(state.live & (playing == number))):
                orders.fill(battles, tactic(state.only(battles)))
        return orders

    def apply(self, state: State, step: None, action: Orders, listener: Listener) -> None:
        actions.apply(state, action)

    def records(self, state: State, over: Array, listener: Listener) -> Records:
        return victory.records(state.only(over))


class WarGames:
    name = "wargames"
    tactics = tuple(TACTICS)
    vocabulary = VOCABULARY

    def check(self, matchup: WarGamesMatchup) -> None:
        settings = matchup.settings
        players = len(matchup.teams)
        if players not in PLAYERS:
            raise RulesError(f"War Games is for 2 to 4 armies, not {players}.")
        if unknown := [name for name in matchup.tactics if name not in TACTICS and not isinstance(name, CustomTactic)]:
            raise RulesError(f"War Games has no tactic '{unknown[0]}'. Choose from: {', '.join(TACTICS)}.")
        if min(settings.table.width, settings.table.depth) < 2 * start_areas.FLANK + settings.base:
            raise RulesError(f"A {settings.table} table has no room for starting areas. Use a larger table.")
        if 0 < len(set(settings.scenario.edges[:players])) < players:
            raise RulesError(f"The scenario does not give each of {players} armies an edge of its own. Add to `edges`.")
        for army in matchup.teams:
            _check_army(army, setup.room(settings, players), build_total(matchup))
            for figure in army.figures:
                _check_entrance(figure, settings)
        _check_terrain(settings, players)

    def deeds(self, team: Army, figure: int) -> Sequence[Deed]:
        printed = [Deed(ability.name, True) for ability in deeds_of(team.figures[figure])]
        return [*(Deed(name, False) for name in PLAIN_DEEDS), *printed]

    def effort(self, matchup: WarGamesMatchup) -> float:
        dials = sum(len(figure.dials) for army in matchup.teams for figure in army.figures)
        return dials * (5 + 0.6 * dials) * (2 if matchup.settings.terrain else 1)

    def arena(self, matchups: Sequence[WarGamesMatchup]) -> Arena:
        return Arena(matchups)


def _check_army(army: Army, room: int, build: int) -> None:
    if not army.figures:
        raise RulesError(f"{army.name} has no figures.")
    if sum(len(figure.dials) for figure in army.figures) > MOST_DIALS:
        raise RulesError(f"{army.name} has more than {MOST_DIALS} dials. Field fewer figures.")
    if len(army.figures) > room:
        raise RulesError(
            f"{army.name} has {len(army.figures)} figures, and a starting area holds {room}. Use a larger table."
        )
    if army.points > build:
        raise RulesError(f"{army.name} costs {army.points} points, over the build total of {build}. Raise `build`.")


def _check_entrance(figure: Figure, settings: Settings) -> None:
    at, due, table = figure.entrance.at, figure.entrance.round, settings.table
    if due > settings.max_rounds:
        raise RulesError(f"{figure.name} arrives in round {due}, after the game has ended. Raise `max_rounds`.")
    if at is None:
        return
    start = f"{figure.name} starts at {at[0]:g},{at[1]:g}"
    if not (0 <= at[0] <= table.width and 0 <= at[1] <= table.depth):
        raise RulesError(f"{start}, which is off a {table} table. Move it, or use a larger table.")
    for piece in settings.terrain if isinstance(settings.terrain, tuple) else ():
        across, up = np.abs([at[0] - piece.x, at[1] - piece.y])
        if piece.kind in IMPASSABLE and _covers(piece, across, up):
            raise RulesError(f"{start}, inside the terrain '{piece}'. Move one or the other.")


def _check_terrain(settings: Settings, players: int) -> None:
    if isinstance(settings.terrain, tuple):
        for piece in settings.terrain:
            if piece.kind in IMPASSABLE and _in_starting_area(piece, settings, players):
                raise RulesError(f"The terrain '{piece}' cannot be entered, but reaches a starting area. Move it.")
    elif settings.terrain and min(terrain.plots(settings.table, settings.terrain)[1:]) < terrain.SMALLEST:
        raise RulesError(f"{settings.terrain} pieces of terrain do not fit a {settings.table} table. Ask for fewer.")


def _in_starting_area(piece: TerrainPiece, settings: Settings, players: int) -> bool:
    edge = setup.edges_in_use(settings, players)
    facing = start_areas.inward(edge)
    length = start_areas.half_length(settings.table, edge)
    centre = start_areas.centre(settings.table, edge)
    across = (abs(centre.x - piece.x) - np.where(facing.x == 0, length, start_areas.DEPTH / 2)).clip(min=0)
    up = (abs(centre.y - piece.y) - np.where(facing.y == 0, length, start_areas.DEPTH / 2)).clip(min=0)
    return _covers(piece, across, up)


def _covers(piece: TerrainPiece, across: Array, up: Array) -> bool:
    """Return whether the piece covers any of the points that lie this far from its centre."""
    if piece.depth is None:
        return bool((np.hypot(across, up) < piece.width / 2).any())
    return bool(((across < piece.width / 2) & (up < piece.depth / 2)).any())
