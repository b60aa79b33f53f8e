"""The table, and the readings of the rules that a verdict can hang on."""

from dataclasses import dataclass
from enum import IntEnum
from typing import Literal

DiceRule = Literal["wargames", "unlimited"]


@dataclass(frozen=True)
class TableSize:
    """In inches. x runs across the width and y up the depth, from a corner."""

    width: float
    depth: float

    def __str__(self) -> str:
        return f"{self.width:g}x{self.depth:g}"


class TerrainKind(IntEnum):
    HINDERING = 0
    BLOCKING = 1
    SHALLOW_WATER = 2
    DEEP_WATER = 3
    ELEVATED = 4


@dataclass(frozen=True)
class TerrainPiece:
    """A piece of terrain, by its centre: a rectangle square to the table or, with no depth, a circle that wide."""

    kind: TerrainKind
    x: float
    y: float
    width: float
    depth: float | None = None

    def __str__(self) -> str:
        size = f"{self.width:g}" if self.depth is None else f"{self.width:g}x{self.depth:g}"
        return f"{self.kind.name.lower().replace('_', ' ')} {size} at {self.x:g},{self.y:g}"


class Terrain(tuple[TerrainPiece, ...]):
    def __str__(self) -> str:
        return "; ".join(map(str, self))


EDGES = ("south", "west", "north", "east")


@dataclass(frozen=True)
class Scenario:
    edges: tuple[int, ...] = ()  # each army's, in the matchup's order. With none, seats are drawn for each battle.


@dataclass(frozen=True)
class Settings:
    dice: DiceRule = "wargames"
    base: float = 1.4
    table: TableSize = TableSize(36, 36)
    build: int | None = None  # None: the dearest army's cost, rounded up to 100
    actions: int | None = None  # a turn. None: one for each 100 points of the build total
    ranged_formation_bonus: Literal[2, 1] = 2
    brainwash_retry: bool = True
    kills_score: Literal["at_once", "at_end"] = "at_once"  # at the end, a figure that was raised counts for nothing
    max_rounds: int = 100
    terrain: Terrain | int = 0  # these pieces, or that many random ones in each battle
    scenario: Scenario = Scenario()
