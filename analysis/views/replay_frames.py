"""A battle as frames that the player can draw, whatever the game.

Distances are in the game's own unit, from the table's lower left corner. Angles are degrees anticlockwise from the
right. Figures and sides go by their numbers.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

Point = Sequence[float]


@dataclass(frozen=True)
class Shape:
    """Something that lies on the table, by its centre."""

    kind: Literal["blocked", "rough", "shallows", "deep", "raised", "objective", "home"]
    name: str  # for the legend
    at: Point
    size: Point
    round: bool = False
    side: int | None = None  # whose it is


@dataclass(frozen=True)
class Arc:
    bearing: float  # from the figure's facing
    width: float


@dataclass(frozen=True)
class Actor:
    """What never changes about a figure."""

    name: str
    side: int
    radius: float
    arcs: Sequence[Arc] = ()


@dataclass(frozen=True)
class Gauge:
    """A row of health boxes, or a dial's clicks and what it shows."""

    left: int
    full: int
    reading: str = ""


@dataclass(frozen=True)
class Pose:
    side: int  # whom it fights for now
    gauges: Sequence[Gauge]
    at: Point | None = None  # None: it is not on the table
    standing: bool = False
    facing: float | None = None
    flying: bool = False
    held_by: int | None = None
    tokens: int = 0
    note: str = ""


@dataclass(frozen=True)
class Roll:
    figure: int
    purpose: str
    dice: str
    total: int


@dataclass(frozen=True)
class Aim:
    figure: int
    target: int
    friendly: bool = False


@dataclass
class Frame:
    """One action, and the table after it. Poses and shapes stay as they are until a later frame gives others."""

    heading: str
    acting: list[int] = field(default_factory=list)
    lines: list[str] = field(default_factory=list)
    rolls: list[Roll] = field(default_factory=list)
    aims: list[Aim] = field(default_factory=list)
    paths: list[Sequence[Point]] = field(default_factory=list)
    poses: dict[int, Pose] = field(default_factory=dict)
    shapes: Sequence[Shape] | None = None


@dataclass(frozen=True)
class ReplayFrames:
    size: Point
    grid: float  # between the table's lines
    numbered: bool  # its squares go by column and row, and not by distance
    sides: Sequence[str]
    actors: Sequence[Actor]
    frames: Sequence[Frame]
