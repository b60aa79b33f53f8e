"""The settings describe the table, and the readings of the rules that a verdict can hang on."""

from dataclasses import dataclass
from enum import IntEnum
from typing import Literal

from ...settings import setting

MOST_ROUNDS = 1000
DiceRule = Literal["wargames", "unlimited"]


@dataclass(frozen=True)
class TableSize:
    """A table is measured in inches. x runs across the width and y up the depth, from a corner."""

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

    @property
    def words(self) -> str:
        return self.name.lower().replace("_", " ")


IMPASSABLE = (TerrainKind.BLOCKING, TerrainKind.DEEP_WATER)


@dataclass(frozen=True)
class TerrainPiece:
    """A piece is placed by its centre. It is a rectangle square to the table or, with no depth, a circle."""

    kind: TerrainKind
    x: float
    y: float
    width: float
    depth: float | None = None

    def __str__(self) -> str:
        size = f"{self.width:g}" if self.depth is None else f"{self.width:g}x{self.depth:g}"
        return f"{self.kind.words} {size} at {self.x:g},{self.y:g}"


class Terrain(tuple[TerrainPiece, ...]):
    def __str__(self) -> str:
        return "; ".join(map(str, self))


EDGES = ("south", "west", "north", "east")


@dataclass(frozen=True)
class Scenario:
    edges: tuple[int, ...] = ()  # each army's, in the matchup's order. With none, seats are drawn for each battle.


@dataclass(frozen=True)
class Settings:
    dice: DiceRule = setting(
        "wargames", {"wargames": "attacks use the War Games dice", "unlimited": "attacks use Unlimited's 2d6"}
    )
    base: float = setting(1.4, "bases are {} inches across", limits=(0.5, 4), alternatives=(1.2, 1.4, 1.6))
    table: TableSize = setting(TableSize(36, 36), "the table is {}")
    # Unless the players choose them, the build total is the dearest army's cost, rounded up to 100, and each 100 points
    # of it give an action a turn.
    build: int | None = setting(None, limits=(100, 10_000), alternatives=())
    actions: int | None = setting(None, limits=(1, 100), alternatives=())
    ranged_formation_bonus: Literal[2, 1] = setting(2, "a ranged formation adds {} a member")
    brainwash_retry: bool = setting(True, {True: "brainwashing may be tried again", False: "brainwashing has one try"})
    kills_score: Literal["at_once", "at_end"] = setting(
        "at_once",
        {
            "at_once": "every kill scores, even if the figure is raised",
            "at_end": "raising a figure takes back the points for its kill",
        },
    )
    max_rounds: int = setting(100, limits=(1, MOST_ROUNDS), alternatives=())
    terrain: Terrain | int = 0  # these pieces, or that many random ones in each battle
    scenario: Scenario = Scenario()
