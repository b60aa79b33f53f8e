"""A game subclasses `ScenarioForm` and `Start` to say what the keys of its scenarios do."""

import re
from abc import abstractmethod
from collections.abc import Callable, Mapping, Sequence
from typing import Annotated, Any, ClassVar, Self

from simcore.contract import Figure, Team

from ..inputs import values
from ..inputs.copy_names import without_number
from ..inputs.errors import InputError, numbered, read_each
from ..inputs.forms import Form, Name, Text, read_by
from ..inputs.values import hint, normalized, notation, quoted
from ..views.document import Table

MOST_TEAMS, MOST_STARTS, LATEST_ROUND = 8, 400, 1000

EVERYONE, LEADER = "all", "leader"


class Start(Form):
    """A `[[start]]` says how some figures come in. A game adds its own keys."""

    other_spellings: ClassVar[Mapping[str, str]] = {"name": "figure", "arrives": "round"}

    team: Annotated[int | None, read_by(values.parse_int, 1, MOST_TEAMS)] = None
    figure: Name = EVERYONE
    round: Annotated[int | None, read_by(values.parse_int, 1, LATEST_ROUND)] = None

    @classmethod
    def advice(cls, unknown_key: object) -> str:
        return f"{super().advice(unknown_key)} Keys of the whole scenario go above the first [[start]]."

    @classmethod
    def read_all(cls, tables: object) -> tuple[Self, ...]:
        tables = tables if isinstance(tables, list | tuple) else [tables]
        if len(tables) > MOST_STARTS:
            raise InputError(f"there are {len(tables):,}, and the limit is {MOST_STARTS}.")
        return tuple(read_each(cls._read_one, tables, numbered("number")))

    @classmethod
    def _read_one(cls, table: object) -> Self:
        if not (start := cls.read(table)).changes:
            keys = [key for key in cls.model_fields if key not in ("team", "figure")]
            raise InputError(f"it changes nothing. Give it one of: {values.comma_list(keys)}.")
        return start

    @property
    def changes(self) -> dict[str, Any]:
        return {key: value for key, value in self if value is not None and key not in ("team", "figure")}

    @property
    def narrowness(self) -> tuple[int, bool]:
        """Where two starts disagree about a figure, the one with the greater value counts."""
        return {EVERYONE: 0, LEADER: 1}.get(normalized(self.figure), 2), self.team is not None

    def meant(self, team: Team, number: int, leader: int | None) -> Sequence[int]:
        """Return the places of its figures in the team of that number. Plain `Drone` means all its copies."""
        wanted, names = normalized(self.figure), [figure.name for figure in team.figures]
        if self.team not in (None, number):
            return []
        if wanted == EVERYONE:
            return range(len(names))
        named = [place for place, name in enumerate(names) if normalized(name) == wanted]
        named = named or [place for place, name in enumerate(names) if normalized(without_number(name)) == wanted]
        return [leader] if wanted == LEADER and leader is not None else named

    def check(self, teams: Sequence[Team], leader_of: Callable[[Team], int | None]) -> None:
        """Raise `InputError` if it names a team, a figure or a leader that these teams lack."""
        if self.team and self.team > len(teams):
            raise InputError(f"team: there are only {len(teams)} teams. Count them in the order given, from 1.")
        ours = teams[self.team - 1 : self.team] if self.team else teams
        missing = [team for team in ours if not self.meant(team, self.team or 0, leader_of(team))]
        if missing and normalized(self.figure) == LEADER:
            raise InputError(f"figure: {quoted(missing[0].name)} has no leader. Give it one, or name a figure here.")
        if len(missing) == len(ours):
            whose = f"{quoted(ours[0].name)} has no" if self.team else "no team has a"
            names = [*(figure.name for team in ours for figure in team.figures), EVERYONE]
            raise InputError(f"figure: {whose} figure {quoted(self.figure)}. {hint(self.figure, names)}")

    def sentence(self, details: str) -> str:
        """Say who comes in and when, and then these details of the game's own."""
        who = {EVERYONE: "Every figure", LEADER: "The leader"}.get(normalized(self.figure), self.figure)
        if self.team:
            who += f" of team {self.team}"
        elif normalized(self.figure) in (EVERYONE, LEADER):
            who += " of each team"
        when = f"arrives in round {self.round}" if (self.round or 1) > 1 else "starts"
        return f"{who} {when}{details}."


def pair(value: object, example: str) -> Sequence[object]:
    """Return the two numbers of `[3, 4]`, `"3,4"` or `"(3, 4)"`, unread."""
    parts = value if isinstance(value, list | tuple) else re.split(" ?, ?| ", notation(value).strip("()[] "))
    if len(parts) != 2:
        raise InputError(f"{quoted(value)} is not a place. Write {example}.")
    return parts


class ScenarioForm(Form):
    """This form holds all of a scenario's keys but its settings."""

    other_spellings: ClassVar[Mapping[str, str]] = {"starts": "start"}

    name: Name = "Scenario"
    game: str
    description: Text = ""
    start: tuple[Start, ...] = ()

    def check(self) -> None:
        """Raise `InputError` where keys contradict each other."""

    def implied_settings(self) -> dict[str, Any]:
        """Return the settings that follow from the other keys."""
        return {}

    @abstractmethod
    def applied_to(self, settings: Any, sides: Sequence[Any], together: bool) -> Any:
        """Return the settings with this scenario in them, or raise `InputError` if it does not fit these sides."""

    @abstractmethod
    def with_entrance(self, figure: Any, changes: Mapping[str, Any]) -> Figure:
        """Return the figure with the entrance that these keys of `[[start]]` give it."""

    @abstractmethod
    def sentences(self) -> list[str]:
        """Say what the scenario does, in lines for people."""

    def tables(self) -> list[Table]:
        return []

    @property
    def numbers_teams(self) -> bool:
        """This is true if the scenario refers to teams by the order in which they are given."""
        return any(start.team for start in self.start)

    @property
    def even(self) -> bool:
        """This is true if it makes no difference which of two teams is given first."""
        return not self.numbers_teams

    @property
    def fixes_table(self) -> bool:
        """This is true if the scenario names places, so that the table cannot be resized."""
        return any("at" in start.changes for start in self.start)

    @property
    def needs_leaders(self) -> bool:
        return any(normalized(start.figure) == LEADER for start in self.start)
