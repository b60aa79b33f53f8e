"""What the scenario files of every game share: where they are, their common keys, and whom a `[[start]]` means."""

import os
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Annotated, Any, ClassVar, Self

from . import values
from .copy_names import without_number
from .errors import Faults, InputError
from .files import bundled_files
from .forms import Form, read_by
from .values import hint, normalized, notation, quoted

MOST_TEAMS, MOST_STARTS, LATEST_ROUND = 8, 400, 1000
EVERYONE, LEADER = "all", "leader"


class Start(Form):
    """How some figures come in. A game adds its own keys."""

    other_spellings: ClassVar[Mapping[str, str]] = {"name": "figure", "arrives": "round"}

    team: Annotated[int | None, read_by(values.parse_int, 1, MOST_TEAMS)] = None
    figure: Annotated[str, read_by(values.name)] = EVERYONE
    round: Annotated[int | None, read_by(values.parse_int, 1, LATEST_ROUND)] = None

    @classmethod
    def advice(cls, unknown_key: object) -> str:
        return f"{super().advice(unknown_key)} Keys of the whole scenario go above the first [[start]]."

    @classmethod
    def read_all(cls, tables: object) -> tuple[Self, ...]:
        tables = tables if isinstance(tables, list | tuple) else [tables]
        if len(tables) > MOST_STARTS:
            raise InputError(f"there are {len(tables):,}, and the limit is {MOST_STARTS}.")
        faults, starts = Faults(), []
        for number, table in enumerate(tables, 1):
            with faults.at(f"number {number}"):
                starts.append(cls.read(table))
                if not starts[-1].changes:
                    keys = [key for key in cls.model_fields if key not in ("team", "figure")]
                    raise InputError(f"it changes nothing. Give it one of: {values.comma_list(keys)}.")
        faults.raise_any()
        return tuple(starts)

    @property
    def changes(self) -> dict[str, Any]:
        return {key: value for key, value in self if value is not None and key not in ("team", "figure")}

    @property
    def narrowness(self) -> tuple[int, bool]:
        """Where two disagree about a figure, the narrower counts."""
        return {EVERYONE: 0, LEADER: 1}.get(normalized(self.figure), 2), self.team is not None

    def meant(self, team: Any, number: int) -> Sequence[int]:
        """The places of its figures in that team. Plain `Drone` means Drone 1, Drone 2 and so on."""
        wanted, names = normalized(self.figure), [figure.name for figure in team.figures]
        if self.team not in (None, number):
            return []
        if wanted == EVERYONE:
            return range(len(names))
        named = [place for place, name in enumerate(names) if normalized(name) == wanted]
        named = named or [place for place, name in enumerate(names) if normalized(without_number(name)) == wanted]
        leader = getattr(team, "leader", None)
        return [leader] if wanted == LEADER and leader is not None else named

    def check(self, teams: Sequence[Any]) -> None:
        if self.team and self.team > len(teams):
            raise InputError(f"team: there are only {len(teams)} teams. Count them in the order given, from 1.")
        ours = teams[self.team - 1 : self.team] if self.team else teams
        missing = [team for team in ours if not self.meant(team, self.team or 0)]
        if missing and normalized(self.figure) == LEADER:
            raise InputError(f"figure: {quoted(missing[0].name)} has no leader. Give it one, or name a figure here.")
        if len(missing) == len(ours):
            whose = f"{quoted(ours[0].name)} has no" if self.team else "no team has a"
            names = [*(figure.name for team in ours for figure in team.figures), EVERYONE]
            raise InputError(f"figure: {whose} figure {quoted(self.figure)}. {hint(self.figure, names)}")

    def __str__(self) -> str:
        who = {EVERYONE: "Every figure", LEADER: "The leader"}.get(normalized(self.figure), self.figure)
        named = self.narrowness[0] > 1
        return f"{who} of team {self.team}" if self.team else who if named else f"{who} of each team"


def pair(value: object, example: str) -> Sequence[object]:
    """`[3, 4]`, `"3,4"` or `"(3, 4)"`."""
    parts = value if isinstance(value, list | tuple) else re.split(" ?, ?| ", notation(value).strip("()[] "))
    if len(parts) != 2:
        raise InputError(f"{quoted(value)} is not a place. Write {example}.")
    return parts


def bundled_scenarios(game: str = "*") -> dict[str, Path]:
    return bundled_files(f"scenarios/{game}/*.toml")


def locate_scenario(scenario: str | os.PathLike[str], game: str) -> Path:
    """A user's own file comes before a bundled one."""
    path = Path(os.path.expanduser(scenario))
    own = (each for each in (path, Path(f"{path}.toml")) if os.path.exists(each) and not os.path.isdir(each))
    bundled = (each for name, each in bundled_scenarios().items() if normalized(name) == normalized(path))
    if found := next(own, None) or next(bundled, None):
        return found
    advice = hint(path, bundled_scenarios(game))
    raise InputError(f"{quoted(os.fspath(scenario))} is neither a file nor a bundled scenario. {advice}")
