"""This module turns War Games' events into the frames of a replay."""

import math
from typing import Any

import numpy as np

from simcore.contract import AnyMatchup
from simcore.events import Event
from simcore.wargames.model import start_areas
from simcore.wargames.model.figures import STATS, Dial, Figure
from simcore.wargames.model.settings import Settings, TerrainKind
from simcore.wargames.model.totals import SIDES

from ....views.replay_frames import Actor, Arc, Gauge, Point, Pose, Roll, Shape
from ...frame_builder import FrameBuilder
from ..parse.notation import written_stats

_LOOKS: dict[TerrainKind, Any] = {
    TerrainKind.HINDERING: "rough",
    TerrainKind.BLOCKING: "blocked",
    TerrainKind.SHALLOW_WATER: "shallows",
    TerrainKind.DEEP_WATER: "deep",
    TerrainKind.ELEVATED: "raised",
}


class WarGamesFrames(FrameBuilder):
    grid, numbered = 3, False

    def __init__(self, matchup: AnyMatchup) -> None:
        self.settings: Settings = matchup.settings
        super().__init__(matchup)
        self.size = self.settings.table.width, self.settings.table.depth
        self._playing = -1
        self._tokens: dict[tuple[int, int], int] = {}  # by figure and section
        self._acted: set[tuple[int, int]] = set()

    def actor(self, figure: Figure, side: int) -> Actor:
        return Actor(figure.name, side, self.settings.base / 2, [Arc(-dial.facing, dial.arc) for dial in figure.dials])

    def waiting(self, figure: Figure, side: int) -> Pose:
        return Pose(side, [_gauge(dial, 0) for dial in figure.dials], note="yet to arrive")

    def on_seat(self, event: Event) -> None:
        edge, table = np.array(event["edge"]), self.settings.table
        centre = start_areas.centre(table, edge)
        length = 2 * float(start_areas.half_length(table, edge))
        size = (start_areas.DEPTH, length) if edge % 2 else (length, start_areas.DEPTH)
        self.add_shape(Shape("home", "starting area", (float(centre.x), float(centre.y)), size, side=event["team"]))

    def on_terrain(self, event: Event) -> None:
        ground = TerrainKind(event["ground"])
        self.add_shape(Shape(_LOOKS[ground], ground.words, event["at"], event["size"], event["circle"]))

    def on_placed(self, event: Event) -> None:
        figure = event["figure"]
        note = "brainwashed" if self.poses[figure].side != self.actors[figure].side else ""
        self.pose(figure, at=event["at"], facing=_degrees(event["facing"]), standing=True, note=note)
        self._show_tokens(figure)

    def on_begin(self, event: Event) -> None:
        self.begin_turn(event["round"], self.sides[event["team"]])
        # No event says that the last player's figures which were given no action lost their tokens.
        for figure, section in set(self._tokens) - self._acted:
            if self.poses[figure].side == self._playing:
                self._set_tokens(figure, section, 0)
        self._playing, self._acted = event["team"], set()

    def on_order(self, event: Event) -> None:
        self.begin_frame()
        self.frame.acting += [event["figure"], *(partner for partner in event["partners"] if partner >= 0)]
        if event["target"] >= 0:
            for figure in self.frame.acting:
                self.aim(figure, event["target"])

    def on_refused(self, event: Event) -> None:
        self.frame.lines.clear()
        self.begin_frame()

    def on_move(self, event: Event) -> None:
        self.frame.paths.append(event["path"])
        self.pose(event["figure"], at=event["path"][-1], facing=_degrees(event["facing"]))

    def on_turn(self, event: Event) -> None:
        self.pose(event["figure"], facing=_degrees(event["facing"]))

    def on_attack(self, event: Event) -> None:
        dice = list(zip(event["dice"], SIDES[self.settings.dice], strict=True))
        for role, purpose, rolled in (("figure", "attack", dice[:2]), ("target", "defense", dice[2:])):
            parts = [str(event[purpose]), *(f"{face} on d{sides}" for face, sides in rolled)]
            total = event[purpose] + sum(face for face, _ in rolled)
            self.frame.rolls.append(Roll(event[role], purpose, " + ".join(parts), total))
        self.aim(event["figure"], event["target"])

    def on_roll(self, event: Event) -> None:
        self.frame.rolls.append(Roll(event["figure"], event["reason"], "d6", event["roll"]))

    def on_break_away(self, event: Event) -> None:
        self.on_roll({**event, "reason": "break away"})

    def on_brainwash(self, event: Event) -> None:
        self.frame.rolls.append(Roll(event["figure"], "brainwash", "d12", event["roll"]))
        if event["success"]:
            self.pose(event["target"], side=self.poses[event["figure"]].side)

    def on_dial(self, event: Event) -> None:
        figure, section = event["figure"], event["section"]
        gauges = list(self.poses[figure].gauges)
        gauges[section] = _gauge(self.figures[figure].dials[section], event["click"])
        self.pose(figure, gauges=gauges)

    def on_token(self, event: Event) -> None:
        self._set_tokens(event["figure"], event["section"], event["tokens"])
        if event["cause"] == "action":
            self._acted.add((event["figure"], event["section"]))

    def on_eliminated(self, event: Event) -> None:
        self._remove(event["figure"], "eliminated")
        self.pose(event["figure"], gauges=[Gauge(0, gauge.full) for gauge in self.poses[event["figure"]].gauges])

    def on_captured(self, event: Event) -> None:
        self._remove(event["target"], f"captive of {self.actors[event['figure']].name}")

    def _remove(self, figure: int, why: str) -> None:
        self.pose(figure, at=None, standing=False, tokens=0, note=why)

    def _set_tokens(self, figure: int, section: int, tokens: int) -> None:
        self._tokens[figure, section] = tokens
        self._show_tokens(figure)

    def _show_tokens(self, figure: int) -> None:
        """A figure of several sections shows the most that any has. One that is off the table keeps them unseen."""
        most = max((count for (owner, _), count in self._tokens.items() if owner == figure), default=0)
        if self.poses[figure].standing and most != self.poses[figure].tokens:
            self.pose(figure, tokens=most)


def _gauge(dial: Dial, click: int) -> Gauge:
    if click >= dial.life:
        return Gauge(0, dial.life)
    stats = zip(STATS, written_stats(dial.clicks[click]), strict=True)
    reading = ", ".join(f"{stat}\N{NO-BREAK SPACE}{value}" for stat, value in stats)
    return Gauge(dial.life - click, dial.life, f"{dial.name}: {reading}" if dial.name else reading)


def _degrees(facing: Point) -> float:
    return round(math.degrees(math.atan2(facing[1], facing[0])), 1)
