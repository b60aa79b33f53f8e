"""This module puts War Games' events into words, roll by roll."""

from collections.abc import Sequence
from itertools import groupby
from typing import Any

from simcore.contract import AnyGame, AnyMatchup
from simcore.events import Event
from simcore.wargames.model.abilities import ABILITIES, COMMAND, DEMORALIZED
from simcore.wargames.model.figures import Figure
from simcore.wargames.model.settings import EDGES, TerrainKind
from simcore.wargames.orders import Kind

from ....views.document import Lines, Section, Table
from ....views.formatting import counted
from ...narrator import Narrator
from .roster import dial_name

_ORDERS = {
    Kind.MOVE: "{figure} takes a move action",
    Kind.CLOSE: "{figure} attacks {target}",
    Kind.RANGED: "{figure} shoots at {target}",
    Kind.CAPTURE: "{figure} tries to capture {target}",
    Kind.BRAINWASH: "{figure} tries to brainwash its captive",
}
_PLACED = {
    "freed": "goes free",
    "brainwashed": "joins its captor's army",
    "Necromancy": "returns",
    "arrived": "arrives",
}


class WarGamesNarrator(Narrator):
    def __init__(self, game: AnyGame, matchup: AnyMatchup) -> None:
        super().__init__(game, matchup)
        self.teams = [army.name for army in matchup.teams]
        self.figures: list[Figure] = [figure for army in matchup.teams for figure in army.figures]
        self.turns.append(("Set-up", []))
        self.ordered = False  # an order has been given in this turn
        self.score: Event = {}

    def begins_action(self, event: Event) -> bool:
        return event["kind"] == "order" or not self.ordered

    def sections(self) -> list[Section]:
        turns = [Section(heading, parts=[Lines(lines or ["Passes."])]) for heading, lines in self.turns]
        points = [[team, str(_points(points))] for team, points in zip(self.teams, self.score["points"], strict=True)]
        ending = "the round limit was reached" if self.score["round_limit"] else "at most one side could still fight"
        table = Table(["Army", "Points"], points)
        return [*turns, Section("Victory points", f"The game ended when {ending}.", [table])]

    def named(self, event: Event) -> dict[str, Any]:
        named: dict[str, Any] = {}
        for role, team in (("figure", "team"), ("target", "target_team")):
            if event.get(role, -1) >= 0:
                named |= {role: self.names.figures[event[role]], team: self.names.teams[event[role]]}
                named[f"{role}_number"] = event[role]
        readers = {
            "team": self.teams.__getitem__,
            "winner": lambda team: self.teams[team] if team >= 0 else None,
            "deed": lambda deed: self.names.deed(event["figure"], deed),
            "order": lambda kind: Kind(kind).name.lower(),
            "using": lambda number: ABILITIES[number - 1].name if number else None,
            "ground": lambda ground: TerrainKind(ground).name.lower(),
            "path": lambda corners: [corner for corner, _ in groupby(corners)],
            "partners": _figures,
            "more_targets": _figures,
            "points": lambda points: list(map(_points, points)),
        }
        return named | {key: read(event[key]) for key, read in readers.items() if key in event}

    def _who(self, number: int, section: int | None = None) -> str:
        figure = self.figures[number]
        return self.names.distinct(number, "" if section is None else dial_name(figure, figure.dials[section]))

    def on_seat(self, event: Event) -> str:
        turn = ("first", "second", "third", "fourth")[event["place"]]
        return f"{self.teams[event['team']]} plays {turn}, from the {EDGES[event['edge']]} edge."

    def on_terrain(self, event: Event) -> str:
        width, depth = event["size"]
        shape = f"a circle {width:.1f} wide" if event["circle"] else f"{width:.1f} by {depth:.1f}"
        return f"Terrain: {TerrainKind(event['ground']).words}, {shape}, at {_point(event['at'])}."

    def on_placed(self, event: Event) -> str:
        return f"{self._who(event['figure'])} {_PLACED.get(event['cause'], 'starts')} at {_point(event['at'])}."

    def on_begin(self, event: Event) -> None:
        self.begin_turn(event["round"], self.teams[event["team"]])
        self.ordered = False

    def on_order(self, event: Event) -> str:
        self.ordered, who = True, self._who(event["figure"], event["section"])
        ability = ABILITIES[event["using"] - 1] if event["using"] else None
        target = self._who(event["target"]) if event["target"] >= 0 else ""
        if ability and (ability.heals or ability.area or event["order"] == Kind.RITE):
            aimed = event["target"] != event["figure"] and not ability.area
            return f"{who} uses {ability} on {target}." if aimed else f"{who} uses {ability}."
        if event["order"] == Kind.RANGED and (more := _figures(event["more_targets"])):
            target = " and ".join([target, *map(self._who, more)])
        words = _ORDERS[event["order"]].format(figure=who, target=target)
        if ability:
            words += f" with {ability}"
        if event["dash"]:
            words += ", moving first"
        if partners := _figures(event["partners"]):
            words += f", in formation with {', '.join(map(self._who, partners))}"
        return f"{words}."

    def on_refused(self, event: Event) -> None:
        """Nothing came of the order, so the story leaves it out."""
        lines = self.turns[-1][1]
        while lines and lines.pop().startswith(" "):
            pass

    def on_break_away(self, event: Event) -> str:
        outcome = "breaks away" if event["success"] else "fails to break away"
        return f"{self._who(event['figure'])} rolls {event['roll']} and {outcome}."

    def on_move(self, event: Event) -> str:
        return f"{self._who(event['figure'])} goes from {_point(event['path'][0])} to {_point(event['path'][-1])}."

    def on_turn(self, event: Event) -> str | None:
        words = {"move": "turns on the spot", "free spin": "spins to face it"}.get(event["cause"])
        return f"{self._who(event['figure'])} {words}." if words else None

    def on_attack(self, event: Event) -> str:
        first, second, *guard = event["dice"]
        attack = f"{event['attack']} + {first} + {second} = {event['attack'] + first + second}"
        defense = f"{event['defense']}" + "".join(f" + {die} = {event['defense'] + die}" for die in guard)
        hit = "a critical hit" if event["critical"] else "no defence, a hit" if guard == [1] else "a hit"
        outcome = hit if event["hit"] else "a critical miss" if event["fumble"] else "a miss"
        return f"Attack {attack} against {self._who(event['target'], event['section'])}, defense {defense}: {outcome}."

    def on_roll(self, event: Event) -> str:
        outcome = {COMMAND.name: ": one more action", "damage": "", "healing": ""}.get(event["reason"], ": it works")
        outcome = outcome if event["success"] else ": no effect"
        return f"{self._who(event['figure'])} rolls {event['roll']} for {event['reason']}{outcome}."

    def on_dial(self, event: Event) -> str | None:
        dial, change = self.figures[event["figure"]].dials[event["section"]], event["click"] - event["before"]
        if event["cause"] == "Necromancy":
            return None
        demoralized = event["click"] < dial.life and DEMORALIZED in dial.clicks[event["click"]].abilities
        turned = f"{'takes' if change > 0 else 'heals'} {counted(abs(change), 'click')}"
        cause = "" if event["cause"] == "attack" else f" ({event['cause']})"
        left = f"{dial.life - event['click']} left{', Demoralized' if demoralized else ''}"
        return f"{self._who(event['figure'], event['section'])} {turned}{cause}: {left}."

    def on_token(self, event: Event) -> str | None:
        return None if event["cause"] == "action" else f"{self._who(event['figure'])} gains a token."

    def on_eliminated(self, event: Event) -> str:
        return f"{self._who(event['figure'])} is eliminated."

    def on_captured(self, event: Event) -> str:
        return f"{self._who(event['target'])} is taken captive."

    def on_brainwash(self, event: Event) -> str:
        outcome = "gives in" if event["success"] else "holds out"
        return f"It rolls {event['roll']}: {self._who(event['target'])} {outcome}."

    def on_score(self, event: Event) -> None:
        self.score = event


def _figures(numbers: Sequence[int]) -> list[int]:
    return [number for number in numbers if number >= 0]


def _points(points: float) -> float:
    """Victory points are whole, unless a kill was split."""
    return int(points) if points == int(points) else round(points, 2)


def _point(point: Sequence[float]) -> str:
    return f"({point[0]:.1f}, {point[1]:.1f})"
