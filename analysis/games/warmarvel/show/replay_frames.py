"""This module turns WarMarvel's events into the frames of a replay."""

from simcore.contract import AnyMatchup
from simcore.dice import Pool
from simcore.events import Event
from simcore.warmarvel.model.figures import Figure, members, seated
from simcore.warmarvel.model.totals import DEAD, KNOCKED_OUT, WOUNDED

from ....views.replay_frames import Actor, Gauge, Point, Pose, Roll, Shape
from ...frame_builder import FrameBuilder

_CONDITIONS = {DEAD: "dead", KNOCKED_OUT: "knocked out", WOUNDED: "wounded"}


class WarMarvelFrames(FrameBuilder):
    grid, numbered = 1, True

    def __init__(self, matchup: AnyMatchup) -> None:
        super().__init__(matchup)
        self.size = matchup.settings.board.width, matchup.settings.board.depth
        self._teams = [team.name for side in matchup.teams for team in members(side)]
        self._running = False  # a move has begun the action whose attack comes next
        self._lay_scenario(matchup)

    def _lay_scenario(self, matchup: AnyMatchup) -> None:
        scenario = matchup.settings.scenario
        shapes = [Shape("blocked", "blocked", (x + 0.5, y + 0.5), (1, 1)) for x, y in sorted(scenario.blocked)]
        for zone, (_, side) in zip(scenario.zones, seated(matchup.teams), strict=False):
            shapes += [Shape("home", "start zone", (x + 0.5, y + 0.5), (1, 1), side=side) for x, y in zone]
        if scenario.hold:
            shapes.append(Shape("objective", "objective", [each + 0.5 for each in scenario.hold.area], (1, 1)))
        self.frame.shapes = self.shapes = shapes

    def actor(self, figure: Figure, side: int) -> Actor:
        return Actor(figure.name, side, radius=0.4)

    def waiting(self, figure: Figure, side: int) -> Pose:
        return Pose(side, [Gauge(figure.health, figure.health)], note="yet to arrive")

    def on_start(self, event: Event) -> None:
        self.on_arrived(event)
        if event["arrives"] > 1:
            self.pose(event["figure"], at=None, standing=False, note="yet to arrive")

    def on_arrived(self, event: Event) -> None:
        self.pose(event["figure"], at=_centre(event))
        self._set_health(event["figure"], event["health"])

    def on_routed(self, event: Event) -> None:
        self._set_health(event["figure"], DEAD)
        self.pose(event["figure"], note="routed")

    def on_turn(self, event: Event) -> None:
        self.begin_turn(event["round"], self._teams[event["member"]])

    def on_run(self, event: Event) -> None:
        self.begin_frame()
        self._running = True

    def on_act(self, event: Event) -> None:
        if not self._running:
            self.begin_frame()
        self._running = False
        self.frame.acting.append(event["figure"])
        if event["target"] >= 0 and event["action"] != "escape":
            self.aim(event["figure"], event["target"])

    def on_join(self, event: Event) -> None:
        self.frame.acting.append(event["figure"])
        self.aim(event["figure"], self.frame.aims[0].target)

    def on_also(self, event: Event) -> None:
        self.aim(event["figure"], event["target"])

    def on_roll(self, event: Event) -> None:
        purpose, pool = "to hit" if event["role"] == "hit" else event["role"], Pool(event["dice"], event["pips"])
        self.frame.rolls.append(Roll(event["figure"], purpose, str(pool), event["total"]))
        if event["role"] == "hit":
            self.aim(event["figure"], event["against"])

    def on_moved(self, event: Event) -> None:
        if before := self.poses[event["figure"]].at:
            self.frame.paths.append([before, _centre(event)])
            self.pose(event["figure"], at=_centre(event), flying=bool(event["flying"]))

    def on_held(self, event: Event) -> None:
        self.pose(event["target"], held_by=event["figure"])

    def on_freed(self, event: Event) -> None:
        self.pose(event["figure"], held_by=None)

    def on_harm(self, event: Event) -> None:
        self._set_health(event["target"], event["health"])

    on_healed = on_harm

    def _set_health(self, figure: int, health: int) -> None:
        """A Special can start a figure above its printed health."""
        pose = self.poses[figure]
        gauge = Gauge(max(health, 0), max(health, pose.gauges[0].full))
        at = None if health <= DEAD else pose.at
        self.pose(figure, gauges=[gauge], at=at, standing=health > KNOCKED_OUT, note=_CONDITIONS.get(health, ""))
        if health <= KNOCKED_OUT:
            self.pose(figure, flying=False, held_by=None)


def _centre(event: Event) -> Point:
    return event["x"] + 0.5, event["y"] + 0.5
