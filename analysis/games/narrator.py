"""A `Narrator` puts a battle's events into words, with the `Names` of figures that the engine knows by number."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Sequence
from typing import Any

from simcore.contract import AnyGame, AnyMatchup, teams_of
from simcore.events import Event

from ..views.document import Section
from .adapter import Description


class Names:
    def __init__(self, game: AnyGame, matchup: AnyMatchup) -> None:
        self.teams: list[str] = [team.name for side in matchup.teams for team in teams_of(side) for _ in team.figures]
        self.figures: list[str] = [figure.name for side in matchup.teams for figure in side.figures]
        self._deeds = [game.deeds(side, place) for side in matchup.teams for place in range(len(side.figures))]
        self._namesakes = Counter(self.figures)

    def deed(self, figure: int, number: int) -> str:
        return self._deeds[figure][number].name

    def distinct(self, figure: int, name: str = "") -> str:
        """Return a figure's name, or the one given for it, with its team's if another figure has the same."""
        name = name or self.figures[figure]
        return f"{name} ({self.teams[figure]})" if self._namesakes[self.figures[figure]] > 1 else name


class Narrator(ABC):
    """A game's subclass has a method `on_KIND` for each kind of event that it follows, which returns any words."""

    def __init__(self, game: AnyGame, matchup: AnyMatchup) -> None:
        self.matchup, self.names = matchup, Names(game, matchup)
        self.round = 0
        self.turns: list[tuple[str, list[str]]] = []  # each one's heading and lines

    def narrate(self, events: Sequence[Event]) -> Description:
        told = []
        for event in events:
            handler = getattr(self, f"on_{event['kind']}", None)
            words = handler(event) if handler else None
            if words:
                self.turns[-1][1].append(words if self.begins_action(event) else f"    {words}")
            told.append({"round": self.round, **event, **self.named(event), "text": words})
        return Description({"events": told}, [row for row in told if row["kind"] != "round"], self.sections())

    def begin_turn(self, round: int, team: str) -> None:
        self.round = round
        self.turns.append((f"Round {round}: {team}", []))

    @abstractmethod
    def begins_action(self, event: Event) -> bool:
        """Say whether the event's line stands at the margin. The rest of an action is indented."""

    @abstractmethod
    def named(self, event: Event) -> dict[str, Any]:
        """Return the names for the event's numbers."""

    @abstractmethod
    def sections(self) -> list[Section]: ...
