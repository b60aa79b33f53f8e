"""Setting up settles who goes first and where everyone stands."""

from functools import lru_cache

import numpy as np

from ...arrays import Array, either
from ...block import BattleIds
from ...events import Listener
from ...random_keys import bits, distinct_below, nth, places, purpose
from ..engine.selection import TurnContext, emits
from ..engine.state import State
from ..engine.tables import FigureTables
from ..model.settings import Board, Settings
from .turns import emit_round

_LAST = np.uint64(1 << 63)


def set_up(tables: FigureTables, battle_ids: BattleIds, listener: Listener) -> State:
    team_keys = battle_ids.battle_key + _by_battle(tables.team_keys, battle_ids)
    # The strongest claims go first: see `claim_to_go_first`.
    # Rolling off, with ties rolled again, makes every order equally likely.
    turn_order = _drawn_places(team_keys + purpose("turn order"), _by_battle(tables.claims, battle_ids))
    state = State(tables, battle_ids, turn_order, *_deploy(tables, battle_ids, team_keys))
    context = TurnContext(state, state.battle_key, listener)
    _emit_start(context)
    emit_round(context, state.live)
    return state


@emits("start")
def _emit_start(context: TurnContext) -> None:
    everyone = context.everyone()
    health = everyone.read(context.state.counted_health())
    arrives = everyone.stat(everyone.tables.arrives)
    everyone.emit("start", **everyone.position, health=health, arrives=arrives)


def _deploy(tables: FigureTables, battle_ids: BattleIds, team_keys: Array) -> tuple[Array, Array]:
    """Return the positions, by matchup row. Each team takes its areas, and its figures draw lots for them."""
    scenario, battle_keys = tables.settings.scenario, battle_ids.battle_key
    seats = places(bits(team_keys + purpose("seat")))
    if scenario.zones:
        seats = np.broadcast_to(np.arange(len(seats))[:, None], seats.shape)
    open_rows = len(seats) == 2 and not (scenario.zones or scenario.blocked)
    if open_rows:
        areas = _on_opposite_rows(tables, team_keys, seats)
    else:
        areas = _seat_by_seat(tables, _by_battle(tables.sizes, battle_ids), team_keys, seats)

    def by_row(table: Array) -> Array:
        return _by_battle(table.reshape(-1, tables.rows).T, battle_ids)

    keys, present = by_row(tables.key), by_row(tables.present)
    lots = [_drawn_places(battle_keys + keys[team] + purpose("lot"), ~present[team]) for team in tables.teams]
    cells = [lot * np.intp(len(battle_keys)) + np.arange(len(battle_keys)) for lot in lots]
    positions = []
    for axis, fixed in enumerate(tables.fixed_start):
        drawn = np.concatenate([each[axis].astype(np.int8).take(cell) for each, cell in zip(areas, cells, strict=True)])
        if fixed.max() >= 0:
            drawn = either(by_row(fixed) >= 0, by_row(fixed), drawn)
        positions.append(drawn.astype(tables.ground.position_type) * tables.ground.grain)
    return positions[0], positions[1]


def _by_battle(by_variant: Array, battle_ids: BattleIds) -> Array:
    return by_variant if by_variant.shape[-1] == 1 else by_variant.take(battle_ids.variant, axis=-1)


def _drawn_places(keys: Array, tiers: Array) -> Array:
    """Lower tiers, of up to four, come first. Lots settle the order within a tier."""
    return places(bits(keys) >> np.uint64(2) | tiers.astype(np.uint64) << np.uint64(62))


def _on_opposite_rows(tables: FigureTables, team_keys: Array, seats: Array) -> list[tuple[Array, Array]]:
    board, areas = tables.settings.board, []
    for team, keys, seat in zip(tables.teams, team_keys, seats, strict=True):
        row, turn = np.divmod(np.arange(team.stop - team.start), board.width)
        columns = distinct_below(keys + nth("column", np.arange(turn.max() + 1))[:, None], board.width)
        from_edge = row.astype(np.int8)[:, None]
        areas.append((columns[turn], either(seat == 0, from_edge, board.depth - 1 - from_edge)))
    return areas


def _seat_by_seat(tables: FigureTables, sizes: Array, team_keys: Array, seats: Array) -> list[tuple[Array, Array]]:
    """Each team in turn takes the free areas that its seat likes best. Equally good ones come in random order."""
    width = tables.settings.board.width
    teams = len(seats)
    most = int(tables.sizes.max())
    battles = np.arange(seats.shape[1])
    sizes = np.broadcast_to(sizes, seats.shape)
    liked = [_liked_areas(tables.settings, seat, teams, most) for seat in range(teams)]
    in_use = np.unique(np.concatenate([candidates for candidates, _ in liked]))
    taken = np.zeros((len(in_use), len(battles)), np.bool_)
    areas = np.zeros((teams, most, len(battles)), np.intp)
    for team, (candidates, ranks) in zip(seats.argsort(axis=0), liked, strict=True):
        index = np.searchsorted(in_use, candidates)
        draws = bits(team_keys[team, battles] + nth("area", candidates)[:, None]) >> np.uint64(20)
        chosen = (taken[index] * _LAST | ranks[:, None] << np.uint64(44) | draws).argsort(axis=0)[:most]
        filled = np.arange(most)[:, None] < sizes[team, battles]
        taken[index[chosen][filled], np.nonzero(filled)[1]] = True
        areas[team, :, battles] = candidates[chosen].T
    return [(each % width, each // width) for each in areas]


@lru_cache(maxsize=256)
def _liked_areas(settings: Settings, seat: int, teams: int, most: int) -> tuple[Array, Array]:
    """Return enough areas for a seat whatever the earlier ones take, and each one's rank, the best lowest."""
    board, scenario = settings.board, settings.scenario
    if scenario.zones:
        zone = np.array([y * board.width + x for x, y in scenario.zones[seat]])
        copies = -(-most // len(zone))  # too small a zone is filled again
        return np.tile(zone, copies), np.repeat(np.arange(copies, dtype=np.uint64), len(zone))
    free = np.setdiff1d(np.arange(board.width * board.depth), [y * board.width + x for x, y in scenario.blocked])
    y, x = np.divmod(free, board.width)
    centre_x, centre_y = _on_the_rim(board, seat / teams)
    distance = abs(y - seat * (board.depth - 1)) if teams == 2 else np.hypot(x - centre_x, y - centre_y)
    _, ranks = np.unique(distance.round(9), return_inverse=True)
    near = ranks <= np.sort(ranks)[: (seat + 1) * most][-1]
    return free[near], ranks[near].astype(np.uint64)


def _on_the_rim(board: Board, way_round: float) -> tuple[float, float]:
    """The rim runs from the middle of the first row, through the centres of the outer areas."""
    right, far = board.width - 1, board.depth - 1
    x, y = np.array([(right / 2, 0), (right, 0), (right, far), (0, far), (0, 0), (right / 2, 0)]).T
    along = np.cumsum([0, right / 2, far, right, far, right / 2])
    return float(np.interp(way_round * along[-1], along, x)), float(np.interp(way_round * along[-1], along, y))
