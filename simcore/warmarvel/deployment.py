"""Before the first turn: who goes first, and where everyone stands."""

from functools import cache

import numpy as np

from ..arrays import Array, either
from ..battles import Tickets
from ..streams import bits, distinct_below, nth, places, purpose
from .cast import Cast
from .settings import Board

_LAST = np.uint64(1 << 63)


def turn_places(cast: Cast, tickets: Tickets) -> Array:
    """Each team's place in the turn order. Rolling off with ties rolled again makes every order equally likely."""
    keys = tickets.luck + _by_battle(cast.team_keys, tickets)
    return _drawn_places(keys + purpose("turn order"), _by_battle(cast.claims, tickets))


def fits(board: Board, sizes: list[int]) -> bool:
    if len(sizes) == 2:
        return sum(-(-size // board.width) for size in sizes) <= board.depth
    return sum(sizes) <= board.width * board.depth


def deploy(cast: Cast, tickets: Tickets) -> tuple[Array, Array]:
    """Columns and rows, by local row. Each team takes its areas, and its figures draw lots for them."""
    team_keys = tickets.luck + _by_battle(cast.team_keys, tickets)
    seats = places(bits(team_keys + purpose("seat")))
    areas = (_round_the_rim if cast.gathered else _on_opposite_rows)(cast, tickets, team_keys, seats)
    keys, present = (_by_battle(table.reshape(-1, cast.rows).T, tickets) for table in (cast.key, cast.present))
    columns, rows = [], []
    for team, (x, y) in zip(cast.teams, areas, strict=True):
        lots = _drawn_places(tickets.luck + keys[team] + purpose("lot"), ~present[team])
        cells = np.minimum(lots, len(lots) - 1) * np.intp(len(tickets.luck)) + np.arange(len(tickets.luck))
        columns.append(x.astype(np.int8).take(cells))
        rows.append(y.astype(np.int8).take(cells))
    return np.concatenate(columns), np.concatenate(rows)


def _by_battle(by_variant: Array, tickets: Tickets) -> Array:
    return by_variant if by_variant.shape[-1] == 1 else by_variant.take(tickets.variant, axis=-1)


def _drawn_places(keys: Array, tiers: Array) -> Array:
    """Lower tiers, of up to four, come first. Lots settle the order within a tier."""
    return places(bits(keys) >> np.uint64(2) | tiers.astype(np.uint64) << np.uint64(62))


def _on_opposite_rows(cast: Cast, tickets: Tickets, team_keys: Array, seats: Array) -> list[tuple[Array, Array]]:
    board, areas = cast.settings.board, []
    for team, keys, seat in zip(cast.teams, team_keys, seats, strict=True):
        row, turn = np.divmod(np.arange(team.stop - team.start), board.width)
        columns = distinct_below(keys + nth("column", np.arange(turn.max() + 1))[:, None], board.width)
        from_edge = row.astype(np.int8)[:, None]
        areas.append((columns[turn], either(seat == 0, from_edge, board.depth - 1 - from_edge)))
    return areas


def _round_the_rim(cast: Cast, tickets: Tickets, team_keys: Array, seats: Array) -> list[tuple[Array, Array]]:
    """Seat by seat, a team takes the nearest free areas. Equally near ones come in random order."""
    board, teams, most = cast.settings.board, len(seats), cast.teams[0].stop
    battles = np.arange(seats.shape[1])
    sizes = np.broadcast_to(_by_battle(cast.sizes, tickets), seats.shape)
    nearest = [_nearest_areas(board, seat / teams, (seat + 1) * most) for seat in range(teams)]
    in_use = np.unique(np.concatenate([candidates for candidates, _ in nearest]))
    taken = np.zeros((len(in_use), len(battles)), np.bool_)
    areas = np.zeros((teams, most, len(battles)), np.intp)
    for team, (candidates, rings) in zip(seats.argsort(axis=0), nearest, strict=True):
        index = np.searchsorted(in_use, candidates)
        draws = bits(team_keys[team, battles] + nth("area", candidates)[:, None]) >> np.uint64(20)
        chosen = (taken[index] * _LAST | rings[:, None] << np.uint64(44) | draws).argsort(axis=0)[:most]
        taken[index[chosen], battles] |= np.arange(most)[:, None] < sizes[team, battles]
        areas[team, :, battles] = candidates[chosen].T
    return [(each % board.width, each // board.width) for each in areas]


@cache
def _nearest_areas(board: Board, way_round: float, wanted: int) -> tuple[Array, Array]:
    """At least so many areas around a point of the rim, and the rank of each one's straight-line distance."""
    right, far = board.width - 1, board.depth - 1
    corners = np.array([(right / 2, 0), (right, 0), (right, far), (0, far), (0, 0), (right / 2, 0)])
    along = np.cumsum([0, right / 2, far, right, far, right / 2])
    centre_x, centre_y = (np.interp(way_round * along[-1], along, corners[:, axis]) for axis in (0, 1))
    y, x = np.divmod(np.arange(board.width * board.depth), board.width)
    _, rings = np.unique(np.hypot(x - centre_x, y - centre_y).round(9), return_inverse=True)
    near = np.flatnonzero(rings <= np.sort(rings)[:wanted][-1])
    return near, rings[near].astype(np.uint64)
