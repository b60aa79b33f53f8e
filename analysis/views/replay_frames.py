"""A battle is held as frames that the replay player can draw, whatever the game.

Distances are in the game's own unit, from the table's lower left corner. Angles are degrees anticlockwise from the
right. Figures and sides go by their numbers. The player's scripts read these fields by name.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

Point = Sequence[float]


@dataclass(frozen=True)
class Shape:
    """A shape is terrain or a marked area, placed by its centre."""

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
    """An actor has what never changes about a figure."""

    name: str
    side: int
    radius: float
    arcs: Sequence[Arc] = ()


@dataclass(frozen=True)
class Gauge:
    """A gauge is a row of health boxes, or a dial's clicks and what it shows."""

    left: int
    full: int
    reading: str = ""


@dataclass(frozen=True)
class Pose:
    """A pose is where a figure is in one frame, and in what state."""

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
    """A frame is one action and the table after it. Poses and shapes last until a later frame gives others."""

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
