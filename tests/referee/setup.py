"""Where figures may start, with what health, and in which order the teams may play."""

import math
from itertools import product

from .telling import require

ROUNDING = 1e-6


def set_up(table, starts, places):
    require(sorted(start["figure"] for start in starts) == list(range(len(table.pieces))), "each figure starts once")
    for start in starts:
        piece = table.pieces[start["figure"]]
        piece.area = start["x"], start["y"]
        piece.health = piece.full_health = table.number(piece, "health", piece.printed.health, least=1)
        require(start["health"] == piece.health, f"{piece} must start with its health")
        require(table.on_board(piece.area), "figures start on the board")
    require(len({piece.area for piece in table.pieces}) == len(table.pieces), "figures start in distinct areas")

    squads = [{piece.area for piece in squad} for squad in table.squads]
    seated = _on_end_rows if len(squads) == 2 else _round_the_rim
    require(seated(table.settings.board, squads), "the teams are not at their seats")
    _order_turns(table, places)


def _on_end_rows(board, squads):
    def fill_rows(rows):
        return sorted(rows) == [place // board.width for place in range(len(rows))]

    return any(
        fill_rows([y for _, y in near]) and fill_rows([board.depth - 1 - y for _, y in far])
        for near, far in (squads, squads[::-1])
    )


def _round_the_rim(board, squads):
    """Whether the teams can be put in seats so that each, in turn, holds the free areas nearest to its own."""

    def seats_fit(waiting, free):
        if not waiting:
            return True
        centre = _rim_point(board, 1 - len(waiting) / len(squads))
        nearest = sorted(math.dist(centre, area) for area in free)
        return any(
            _are_nearest(sorted(math.dist(centre, area) for area in squad), nearest)
            and seats_fit([other for other in waiting if other is not squad], free - squad)
            for squad in waiting
        )

    return seats_fit(squads, set(product(range(board.width), range(board.depth))))


def _are_nearest(distances, nearest):
    return all(abs(mine - least) < ROUNDING for mine, least in zip(distances, nearest, strict=False))


def _rim_point(board, share):
    """That share of the way round the centres of the outermost areas, from the middle of the first row."""
    across, along = board.width - 1, board.depth - 1
    x, y, left = across / 2, 0, share * 2 * (across + along)
    for dx, dy, length in ((1, 0, across / 2), (0, 1, along), (-1, 0, across), (0, -1, along), (1, 0, across / 2)):
        stretch = min(left, length)
        x, y, left = x + dx * stretch, y + dy * stretch, left - stretch
    return x, y


def _order_turns(table, places):
    require(sorted(places) == list(range(len(table.teams))), "each team has its own place in the turn order")
    table.turn_order = sorted(range(len(places)), key=places.__getitem__)
    quick = [table.led(team, "Initiative") for team in table.turn_order]
    require(quick == sorted(quick, reverse=True), "teams with Initiative go first")
    table.saw("Initiative", any(quick))
