"""Where figures may start, with what health, and in which order the teams may play."""

import math
from itertools import chain, permutations

from tests.simcore.warmarvel.referee.telling import require

ROUNDING = 1e-6


def set_up(table, starts):
    require(sorted(start["figure"] for start in starts) == list(range(len(table.pieces))), "each figure starts once")
    for start in starts:
        piece = table.pieces[start["figure"]]
        piece.start, entrance = (start["x"], start["y"]), piece.printed.entrance
        piece.area = piece.start if entrance.round == 1 else None
        piece.full_health = table.number(piece, "health", piece.printed.health, least=1)
        piece.health = min(entrance.health or piece.full_health, piece.full_health)
        require(start["health"] == piece.health, f"{piece} must start with its health")
        require(start["arrives"] == entrance.round, f"{piece} must arrive in its round")
        require(piece.start in table.ground.areas, "figures start on free areas of the board")
        require(entrance.at in (None, piece.start), f"{piece} must start where the scenario says")
        table.saw("fixed start", entrance.at)
        table.saw("started hurt", piece.health < piece.full_health)

    drawn = [[piece.start for piece in squad if not piece.printed.entrance.at] for squad in table.squads]
    if zones := table.settings.scenario.zones:
        table.saw("zones")
        require(
            all(map(_in_zone, drawn, zones, table.squads)), "a team takes distinct areas of its zone, while any last"
        )
        return
    require(len(set(chain(*drawn))) == sum(map(len, drawn)), "figures start in distinct areas")
    # A figure with a fixed start may leave a gap where it would have stood.
    if not any(piece.printed.entrance.at for piece in table.pieces):
        seated = _on_end_rows if len(drawn) == 2 else _round_the_rim
        require(seated(table.ground, list(map(set, drawn))), "the teams are not at their seats")


def _in_zone(areas, zone, squad):
    fixed = len(squad) - len(areas)
    return set(areas) <= set(zone) and len(set(areas)) >= min(len(areas), len(zone) - fixed * (len(squad) > len(zone)))


def _on_end_rows(ground, squads):
    rows = sorted(y for _, y in ground.areas)
    return any(
        sorted(y for _, y in near) == rows[: len(near)] and sorted(y for _, y in far) == rows[-len(far) :]
        for near, far in (squads, squads[::-1])
    )


def _round_the_rim(ground, squads):
    """Whether the teams can be put in seats so that each, in turn, holds the free areas nearest to its own."""

    def seats_fit(waiting, free):
        if not waiting:
            return True
        centre = _rim_point(ground.board, 1 - len(waiting) / len(squads))
        nearest = sorted(math.dist(centre, area) for area in free)
        return any(
            _are_nearest(sorted(math.dist(centre, area) for area in squad), nearest)
            and seats_fit([other for other in waiting if other is not squad], free - squad)
            for squad in waiting
        )

    return seats_fit(squads, ground.areas)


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


def turn_orders(table, places, turns):
    """Every order of the teams that fits the sides' recorded places, Initiative, and the first round's turns.

    There are several only if an allied team never had a turn in it.
    """
    require(sorted(places) == sorted(set(table.sides)), "each side has its own place in the turn order")
    sides, teams = sorted(range(len(places)), key=places.__getitem__), range(len(table.teams))
    table.saw("Initiative", any(table.led(team, "Initiative") for team in teams))

    def fits(order):
        unforced = [team for team in order if table.sides[team] != table.first]
        quick = [table.led(team, "Initiative") for team in unforced]
        return (
            list(dict.fromkeys(table.sides[team] for team in order)) == sides
            and table.first in (None, sides[0])
            and quick == sorted(quick, reverse=True)
        )

    if len(sides) == len(teams):
        orders = [sides]
    else:
        orders = [order for order in permutations(teams) if [team for team in order if team in turns] == turns]
    return list(filter(fits, orders))
