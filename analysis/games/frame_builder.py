"""A `FrameBuilder` turns a battle's events into the frames of a replay. Each game says what its events look like."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from simcore.contract import AnyMatchup
from simcore.events import Event

from ..views.replay_frames import Actor, Aim, Frame, Point, Pose, ReplayFrames, Shape


class FrameBuilder(ABC):
    """A game's subclass has a method `on_KIND` for each kind of event that changes the picture."""

    size: Point
    grid: float
    numbered: bool

    def __init__(self, matchup: AnyMatchup) -> None:
        self.sides: list[str] = [side.name for side in matchup.teams]
        with_sides = [(side, figure) for side, team in enumerate(matchup.teams) for figure in team.figures]
        self.figures = [figure for _, figure in with_sides]
        self.actors = [self.actor(figure, side) for side, figure in with_sides]
        self.poses = [self.waiting(figure, side) for side, figure in with_sides]
        self.shapes: list[Shape] = []
        self.frames = [Frame("Set-up", poses=dict(enumerate(self.poses)))]

    @abstractmethod
    def actor(self, figure: Any, side: int) -> Actor: ...

    @abstractmethod
    def waiting(self, figure: Any, side: int) -> Pose:
        """Return the pose of a figure that has yet to be put on the table."""

    def build(self, events: Sequence[Event], words: Sequence[str | None], ending: str) -> ReplayFrames:
        """Return the frames of these events. `words` tells each event, even one that changes nothing drawn."""
        for event, told in zip(events, words, strict=True):
            if show := getattr(self, f"on_{event['kind']}", None):
                show(event)
            if told:
                self.frame.lines.append(told)
        self.frames[0].lines[:] = self.frames[0].lines or ["The figures take their places."]
        self.begin_frame("The end")
        self.frame.lines.append(ending)
        return ReplayFrames(self.size, self.grid, self.numbered, self.sides, self.actors, self.frames)

    @property
    def frame(self) -> Frame:
        return self.frames[-1]

    def begin_frame(self, heading: str | None = None) -> None:
        """Begin a frame. If nothing was told in the last one, it is carried into the new one."""
        heading = heading or self.frame.heading
        if self.frame.lines or len(self.frames) == 1:
            self.frames.append(Frame(heading))
        else:
            self.frames[-1] = Frame(heading, poses=self.frame.poses, shapes=self.frame.shapes)

    def begin_turn(self, round: int, team: str) -> None:
        self.begin_frame(f"Round {round}: {team}")

    def pose(self, figure: int, **changes: Any) -> None:
        self.frame.poses[figure] = self.poses[figure] = replace(self.poses[figure], **changes)

    def aim(self, figure: int, target: int) -> None:
        aim = Aim(figure, target, friendly=self.poses[figure].side == self.poses[target].side)
        if figure != target and aim not in self.frame.aims:
            self.frame.aims.append(aim)

    def add_shape(self, shape: Shape) -> None:
        self.frame.shapes = self.shapes = [*self.shapes, shape]
