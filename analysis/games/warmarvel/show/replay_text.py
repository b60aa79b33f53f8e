"""This module puts WarMarvel's events into words, roll by roll."""

from collections.abc import Sequence
from typing import Any

from simcore.contract import AnyGame, AnyMatchup
from simcore.dice import Pool
from simcore.events import Event
from simcore.warmarvel.engine.fielded_figure import Basic
from simcore.warmarvel.model.figures import seated
from simcore.warmarvel.model.totals import DEAD, KNOCKED_OUT, WOUNDED, wins

from ....views.document import Lines, Section, Table
from ....views.formatting import counted
from ...adapter import Description
from ...narrator import Narrator
from .roster import unsimulated

_CONDITIONS = {DEAD: "dead", KNOCKED_OUT: "knocked out", WOUNDED: "wounded, at health 1"}
_ACTIONS = {
    "pass": "{figure} passes.",
    "help": "{figure} helps {target} up.",
    "escape": "{figure} tries to escape from {target}.",
    "heal": "{figure} uses {deed} on {target}.",
    "attack": "{figure} attacks {target} with {deed}.",
    "mass assault": "{figure} leads a mass assault on {target} with {deed}.",
}
_TOLD_BY = {"move": "moved", "run": "moved", "regenerate": "healed"}  # the event that tells an action, if not `act`
_OPPOSED = {  # by the role of the second roll: the first roll's name, and the outcome if it wins and if it loses
    "dodge": ("To hit", "a hit", "a miss"),
    "notice": ("", "unseen, so the attack hits", "noticed"),
    "hold": ("Escape", "it breaks the hold", "still held"),
}


class WarMarvelNarrator(Narrator):
    def __init__(self, game: AnyGame, matchup: AnyMatchup) -> None:
        super().__init__(game, matchup)
        self.figures = [figure for side in matchup.teams for figure in side.figures]
        self.starts: dict[int, dict[str, Any]] = {}
        self.awaited: set[int] = set()
        self.routed: set[int] = set()
        self.places: dict[int, Event] = {}
        self.health: dict[int, int] = {}
        self.action: Event = {}
        self.unanswered: dict[int, Event] = {}  # rolls, by the figure that has yet to roll against them
        self.sneak = ""

    def narrate(self, events: Sequence[Event]) -> Description:
        story = super().narrate(events)
        if unplayed := [row for side in self.matchup.teams for row in unsimulated(side)]:
            story.data["unsimulated"] = unplayed
        return story

    def begins_action(self, event: Event) -> bool:
        return bool(event["kind"] == _TOLD_BY.get(self.action["action"], "act"))

    def sections(self) -> list[Section]:
        rows = []
        for figure, start in sorted(self.starts.items()):
            where = f"{_area(start)}, in round {start['arrives']}" if start["arrives"] > 1 else _area(start)
            name, team = self.names.figures[figure], self.names.teams[figure]
            rows.append([name, team, where, str(start["health"]), self._fate(figure)])
        caption = "An area is (column, row), counted from 0."
        figures = Table(["Figure", "Team", "Starts in", "Health", "Ends"], rows, caption)
        turns = [Section(heading, parts=[Lines(lines)]) for heading, lines in self.turns]
        return [Section("The figures", parts=[figures]), *turns]

    def named(self, event: Event) -> dict[str, Any]:
        named: dict[str, Any] = {"team": self._team(event)} if "team" in event else {}
        for key, team_key in (("figure", "team"), ("target", "target_team"), ("against", "against_team")):
            if key in event:
                known = event[key] >= 0
                named[key] = self.names.figures[event[key]] if known else None
                named[team_key] = self.names.teams[event[key]] if known else None
        if "deed" in event:
            named["deed"] = self._deed(event) if event["deed"] >= 0 else None
        return named

    def _team(self, event: Event) -> str:
        if "member" in event:
            return seated(self.matchup.teams)[event["member"]].team.name
        return str(self.matchup.teams[event["team"]].name)

    def _who(self, event: Event, key: str = "figure") -> str:
        return self.names.distinct(event[key])

    def _deed(self, event: Event) -> str:
        return self.names.deed(event["figure"], event["deed"])

    def _fate(self, figure: int) -> str:
        if figure in self.routed | self.awaited:
            return "routed" if figure in self.routed else "yet to arrive"
        return _CONDITIONS.get(self.health[figure], f"at health {self.health[figure]}")

    def on_start(self, event: Event) -> None:
        self.starts[event["figure"]] = self.places[event["figure"]] = {**event, "flying": False}
        self.health[event["figure"]] = event["health"]
        if event["arrives"] > 1:
            self.awaited.add(event["figure"])

    def on_arrived(self, event: Event) -> str:
        self.starts[event["figure"]] |= {"x": event["x"], "y": event["y"]}
        self.places[event["figure"]] = {**event, "flying": False}
        self.awaited.remove(event["figure"])
        return f"{self._who(event)} arrives in {_area(event)}."

    def on_routed(self, event: Event) -> str:
        self.routed.add(event["figure"])
        return f"{self._who(event)} is out of the battle, for its leader has fallen."

    def on_turn(self, event: Event) -> None:
        self.begin_turn(event["round"], self._team(event))
        self.action = {"action": "regenerate"}  # nothing else comes before a turn's first act

    def on_act(self, event: Event) -> str | None:
        self.action = event
        if event["action"] == "move":
            return None  # told with its destination
        target = "itself" if event["target"] == event["figure"] else self._who(event, "target")
        return _ACTIONS[event["action"]].format(figure=self._who(event), target=target, deed=self._deed(event))

    def on_run(self, event: Event) -> None:
        self.action = {**event, "action": "run", "deed": -1}

    def on_also(self, event: Event) -> str:
        self.action = {**self.action, "target": -1}  # so that every roll names its target
        return f"It also attacks {self._who(event, 'target')}."

    def on_immune(self, event: Event) -> str:
        return f"{self._who(event)} is immune."

    def on_afflicted(self, event: Event) -> str:
        change = Pool(event["dice"], event["pips"])
        stat = self.figures[event["figure"]].skills[event["deed"] - len(Basic)].stat
        drained = f", and {self._who(event)} gains as much" if event["drain"] else ""
        target, turns = self._who(event, "target"), counted(event["turns"], "turn")
        return f"{target} has {stat} {change.signed} for {turns}{drained}."

    def on_join(self, event: Event) -> str:
        return f"{self._who(event)} joins in with {self._deed(event)}."

    def on_sneak(self, event: Event) -> None:
        self.sneak = f"Tries {self._deed(event)}:"

    def on_roll(self, event: Event) -> str | None:
        """Rolls come in pairs, and are told when the second is made."""
        if event["role"] not in (*_OPPOSED, "resist"):
            self.unanswered[event["against"]] = event
            return None
        first = self.unanswered.pop(event["figure"])
        opponent = "" if event["figure"] == self.action["target"] else f"{self._who(event)}, "
        rolls = f"{_roll(first)} against {opponent}{_roll(event)}"
        if event["role"] in _OPPOSED:
            name, success, failure = _OPPOSED[event["role"]]
            won = wins(first["total"], event["total"], self.matchup.settings)
            return f"{name or self.sneak} {rolls}: {success if won else failure}."
        return f"Damage {rolls}: no harm." if first["total"] < max(event["total"], 1) else f"Damage {rolls}."

    def on_harm(self, event: Event) -> str:
        self.health[event["target"]] = event["health"]
        return f"{self._who(event, 'target')} loses {event['lost']} health and is {self._fate(event['target'])}."

    def on_healed(self, event: Event) -> str:
        self.health[event["target"]] = event["health"]
        verb = "regenerates" if self.action["action"] == "regenerate" else "regains"
        return f"{self._who(event, 'target')} {verb} {event['gained']} health and is {self._fate(event['target'])}."

    def on_held(self, event: Event) -> str:
        return f"{self._who(event, 'target')} is held."

    def on_freed(self, event: Event) -> str:
        return f"{self._who(event)} is no longer held."

    def on_moved(self, event: Event) -> str:
        before, self.places[event["figure"]] = self.places[event["figure"]], event
        who, area = self._who(event), _area(event)
        if area == _area(before):
            if before["flying"] == event["flying"]:
                return f"{who} stays in {area}."
            verb = "takes off" if event["flying"] else "lands" if self.health[event["figure"]] > 0 else "falls"
            return f"{who} {verb}."
        if event["figure"] != self.action["figure"]:
            return f"{who} is pushed to {area}."
        then = ", to attack in the same action" if self.action["action"] == "run" else ""
        lands = " and lands" if before["flying"] and not event["flying"] else ""
        verb = "charges" if self.action["deed"] == Basic.CHARGE else "flies" if event["flying"] else "moves"
        return f"{who} {verb} to {area}{lands}{then}."


def _area(event: Event) -> str:
    return f"({event['x']}, {event['y']})"


def _roll(event: Event) -> str:
    return f"{event['total']} on {Pool(event['dice'], event['pips'])}"
