"""Terrain is laid out here, and slows or stops a straight move or a line of fire.

Each piece is kept as the overlap of a box and a disc, which serves for rectangles and circles alike.
"""

import math
from typing import NamedTuple

import numpy as np

from ...arrays import Array, Mask, any_row, ones, where_true
from ...random_keys import below, fractions, nth, places, purpose
from ..engine.selection import Selection
from ..model.abilities import AQUATIC
from ..model.geometry import AWAY, TOUCH, Vec
from ..model.settings import TableSize, TerrainKind, TerrainPiece

MARGIN, APART = 3.1, 2.0  # random pieces stay out of the starting areas, and this far from each other
SMALLEST, LARGEST = 2.0, 6.0
ROUND_CORNER = 0.3
_RIM = Vec.bearing(np.arange(0, 360, 22.5)[:, None, None])  # points round a base, as directions from its centre


def placed(pieces: tuple[TerrainPiece, ...], battles: int) -> Array:
    """Return the state's array for these pieces. It is (the fields of `Pieces`, pieces, battles)."""
    rows = []
    for piece in pieces:
        radius = piece.width + piece.depth if piece.depth else piece.width / 2
        rows.append((piece.x, piece.y, piece.width / 2, (piece.depth or piece.width) / 2, radius, piece.kind))
    return np.repeat(np.array(rows, np.float32).reshape(-1, 6).T[:, :, None], battles, axis=2)


def plots(table: TableSize, pieces: int) -> tuple[int, float, float]:
    """Random pieces lie in different plots of a grid. Return how many plots a side, and the room in each."""
    across = max(math.ceil(math.sqrt(pieces)), min(3, int(min(table.width, table.depth) // 10)))
    width, depth = ((side - 2 * MARGIN + APART) / across - APART for side in (table.width, table.depth))
    return across, width, depth


def scattered(table: TableSize, pieces: int, battle_key: Array) -> Array:
    across, *room = plots(table, pieces)
    keys = battle_key + nth("terrain", np.arange(across**2))[:, None]
    plot = np.divmod(places(fractions(keys))[:pieces], across)
    keys = keys[:pieces]
    circle = below(keys + purpose("shape"), 2) == 0
    sizes = [SMALLEST + (min(LARGEST, *room) - SMALLEST) * fractions(keys + purpose(side)) for side in ("w", "d")]
    sizes[1] = np.where(circle, *sizes)
    centres = [
        MARGIN + number * (space + APART) + size / 2 + (space - size) * fractions(keys + purpose(axis))
        for number, space, size, axis in zip(plot, room, sizes, "xy", strict=True)
    ]
    radius = np.where(circle, sizes[0] / 2, sizes[0] + sizes[1])
    kind = below(keys + purpose("kind"), len(TerrainKind))
    return np.array([*centres, sizes[0] / 2, sizes[1] / 2, radius, kind], np.float32)


class Pieces(NamedTuple):
    """This is the terrain of some figures' battles. Arrays are (pieces, figures)."""

    x: Array
    y: Array
    half_width: Array
    half_depth: Array
    radius: Array
    kind: Array

    @classmethod
    def near(cls, figures: Selection) -> "Pieces":
        return cls(*figures.in_battles(figures.state.terrain))

    def hold(self, point: Vec) -> Mask:
        offset = Vec(self.x, self.y) - point
        boxed = (abs(offset.x) < self.half_width) & (abs(offset.y) < self.half_depth)
        return boxed & (offset.length < self.radius)

    def underlie(self, centre: Vec, radius: float) -> Mask:
        """Mark the pieces that are under any part of a base."""
        offset = Vec(self.x, self.y) - centre
        past_box = Vec((abs(offset.x) - self.half_width).clip(min=0), (abs(offset.y) - self.half_depth).clip(min=0))
        return (past_box.length < radius) & (offset.length < self.radius + radius)

    def corners(self) -> Vec:
        """Return the points just off the pieces by which a figure goes round, as (4, pieces)."""
        across, up = np.array([[-1, -1, 1, 1], [-1, 1, -1, 1]], np.float32)[:, :, None]
        return Vec(self.x + across * (self.half_width + ROUND_CORNER), self.y + up * (self.half_depth + ROUND_CORNER))

    def span(self, start: Vec, heading: Vec) -> tuple[Array, Array]:
        """Return where a line enters and leaves each piece, or `AWAY` for one that it misses or has left behind."""
        offset = Vec(self.x, self.y) - start
        along, across = offset.dot(heading), offset.cross(heading)
        half_chord = np.sqrt((self.radius**2 - across**2).clip(min=0))
        enters = along - half_chord
        leaves = along + half_chord
        for centre, half, step in ((offset.x, self.half_width, heading.x), (offset.y, self.half_depth, heading.y)):
            rate = 1 / np.where(abs(step) < 1e-9, np.float32(1e-9), step)
            enters = np.maximum(enters, centre * rate - half * abs(rate))
            leaves = np.minimum(leaves, centre * rate + half * abs(rate))
        missed = (leaves <= enters) | (leaves <= 0)
        return np.where(missed, np.float32(AWAY), enters), np.where(missed, np.float32(AWAY), leaves)

    def are(self, kind: TerrainKind) -> Mask:
        same: Mask = self.kind == kind.value
        return same

    def impassable(self, movers: Selection) -> Mask:
        return self.are(TerrainKind.BLOCKING) | self.are(TerrainKind.DEEP_WATER) & ~movers.has(AQUATIC)

    def slowing(self, movers: Selection) -> Mask:
        return self.are(TerrainKind.HINDERING) | self.are(TerrainKind.SHALLOW_WATER) & ~movers.has(AQUATIC)

    def raise_up(self, point: Vec) -> Mask:
        return any_row(self.hold(point) & self.are(TerrainKind.ELEVATED))


def _only(mask: Mask, distances: Array) -> Array:
    return np.where(mask, distances, np.float32(AWAY))


def laid(figures: Selection) -> bool:
    return bool(figures.state.terrain.shape[1])


def slowed(movers: Selection, speed: Array) -> Array:
    """A move that starts with any part of the base in hindering terrain is at half speed, rounded up."""
    return np.where(_hindered(movers), (speed + 1) // 2, speed) if laid(movers) else speed


def _hindered(movers: Selection) -> Mask:
    pieces = Pieces.near(movers)
    return any_row(pieces.underlie(movers.spot, movers.state.settings.base / 2) & pieces.slowing(movers))


def barred(movers: Selection, spot: Vec) -> Mask:
    pieces = Pieces.near(movers)
    return any_row(pieces.hold(spot) & pieces.impassable(movers))


def ahead(movers: Selection, start: Vec, heading: Vec, length: Array) -> tuple[Array, Array]:
    """Return how far each may go before terrain ends its move, and before each impassable piece is in its way.

    Hindering terrain beyond that length is not looked at.
    """
    pieces = Pieces.near(movers)
    enters, leaves = pieces.span(start, heading)
    outside = enters > 0
    elevated = pieces.are(TerrainKind.ELEVATED)
    # Just over the edge, but never out through the far side of a corner.
    entering = _only(outside & elevated, np.minimum(enters + TOUCH, (enters + leaves) / 2))
    halt = np.minimum(entering, _only(~outside & elevated, leaves + TOUCH)).min(axis=0)
    index = where_true(any_row(pieces.slowing(movers) & (enters < length)))
    if len(index) and len(index := index[~_hindered(movers[index])]):
        halt[index] = np.minimum(halt[index], _wholly_hindered(movers[index], start[index], heading[index]))
    # One that loses Aquatic in deep water may still climb out.
    walls = pieces.impassable(movers) & (enters > -TOUCH)
    return halt, _only(walls, (enters - TOUCH).clip(min=0))


def _wholly_hindered(movers: Selection, start: Vec, heading: Vec) -> Array:
    """Return where on its line each base first lies wholly in hindering terrain, which may be several joined pieces."""
    pieces = Pieces.near(movers)
    enters, leaves = pieces.span(start + _RIM * (movers.state.settings.base / 2), heading)
    enters = _only(pieces.slowing(movers), enters)
    reached = np.zeros(len(movers), np.float32)
    while True:
        # Go on until the last point of the rim is next in a piece. By then another may have left its own.
        further = np.maximum(_only(leaves > reached, enters).min(axis=1).max(axis=0), reached)
        if (further == reached).all():
            return reached
        reached = further


def corner_round(movers: Selection, piece: Array, start: Vec, goal: Vec) -> Vec:
    """Return the corner of that piece to make for: one in plain view, on the shortest way to the goal."""
    wall = Pieces(*movers.state.terrain[:, piece, movers.battles])
    halves = Vec(wall.half_width + ROUND_CORNER, wall.half_depth + ROUND_CORNER)
    corners = wall.corners().within(movers.state.settings.table)
    (out, first), (onward, second) = (corners - start).polar(), (goal - corners).polar()
    hidden = (wall.span(start, out)[0] < first) | (first < ROUND_CORNER)
    still_behind = wall.span(corners, onward)[0] < second
    length = first + second + hidden * np.float32(AWAY) + still_behind * 2 * np.minimum(halves.x, halves.y)
    return corners[length.argmin(axis=0), np.arange(len(movers))]


def cover(attackers: Selection, targets: Selection, ranged: Mask) -> Array:
    """A target gains 1 defense if it is raised and the attacker is not, and 1 against a shot that is hindered."""
    if not laid(attackers):
        return np.zeros(len(targets), np.int8)
    pieces = Pieces.near(attackers)
    higher = pieces.raise_up(targets.spot) & ~pieces.raise_up(attackers.spot)
    return ones(higher) + ones(ranged & across_line(attackers, targets)[1])


def across_line(shooters: Selection, targets: Selection) -> tuple[Mask, Mask]:
    """Return whether terrain blocks each line of fire, and whether it hinders it."""
    if not laid(shooters):
        return np.zeros(len(targets), np.bool_), np.zeros(len(targets), np.bool_)
    pieces, start, end = Pieces.near(shooters), shooters.spot, targets.spot
    heading, distance = (end - start).polar()
    enters, leaves = pieces.span(start, heading)
    crossed = enters < distance

    on_the_ground = ~pieces.raise_up(start) & ~pieces.raise_up(end)
    firing_out = (enters <= 0) & (leaves <= shooters.state.settings.base / 2)
    blocks = pieces.are(TerrainKind.BLOCKING) | pieces.are(TerrainKind.ELEVATED) & on_the_ground
    return any_row(crossed & blocks), any_row(crossed & pieces.are(TerrainKind.HINDERING) & ~firing_out)
