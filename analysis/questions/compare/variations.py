"""`--vary KEY=VALUES`: one matchup at each value of a setting, a tactic or a figure's stat, on the same dice."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

from simcore.contract import AnyMatchup

from ...inputs.amounts import with_signs_alike
from ...inputs.errors import Faults, InputError
from ...inputs.values import normalized, notation, one_of, quoted, text
from ...loading.edits import edit_phrases
from ...loading.matchup import Setup, prepare
from ...loading.teams import RosterLike
from .roster_diff import on_dice_of

MOST_VALUES = 50
_EXAMPLES = "dice=unlimited,wargames or tactic=simple,tactician or Ox.strength=3D..8D"


@dataclass(frozen=True)
class Variation:
    key: str
    values: list[str]

    @classmethod
    def read(cls, vary: str | Mapping[str, Any]) -> Self:
        key, _, given = text(vary).partition("=") if isinstance(vary, str) else ("", "", "")
        if isinstance(vary, Mapping) and len(vary) == 1:
            ((key, given),) = vary.items()
        # A value that holds a comma, as terrain does, needs another separator.
        parts: Any = given.split("|" if "|" in given else ",") if isinstance(given, str) else given
        values = [value for part in (parts if isinstance(parts, Iterable) else [parts]) for value in _spelt_out(part)]
        if not key or not 2 <= len(values) <= MOST_VALUES:
            raise InputError(f"vary: give one key and 2 to {MOST_VALUES} values, such as {_EXAMPLES}.")
        return cls(str(key).strip(), with_signs_alike(values) if "." in str(key) else values)

    def __str__(self) -> str:
        separator = "|" if any("," in value for value in self.values) else ","
        return f"{self.key}={separator.join(self.values)}"

    @property
    def changes_a_team(self) -> bool:
        return "." in self.key

    def matchups(self, base: Setup, rosters: Sequence[RosterLike], asked: Mapping[str, Any]) -> list[AnyMatchup]:
        """`asked` are the options that made the base."""
        faults, matchups = Faults(), []
        for value in self.values:
            with faults.at(f"vary {self.key}"):
                matchups.append(self._at(value, base, rosters, asked))
        faults.raise_any()
        return base.adapter.on_equal_terms(matchups, base.matchup) if self.changes_a_team else matchups

    def _at(self, value: str, base: Setup, rosters: Sequence[RosterLike], asked: Mapping[str, Any]) -> AnyMatchup:
        def asking(**changes: Any) -> AnyMatchup:
            return prepare(rosters, **{**asked, **changes}).matchup

        owner, _, field = self.key.rpartition(".")
        if normalized(field) == "tactic":
            teams = {str(name): at for at, team in enumerate(base.matchup.teams) for name in (team.name, at + 1)}
            meant = [one_of(owner, teams, "team")] if owner else teams.values()
            return asking(tactic=[value if at in meant else old for at, old in enumerate(base.matchup.tactics)])
        if normalized(self.key) == "scenario":
            if base.scenario:
                raise InputError("a scenario is given as well. List it among the values instead.")
            return asking(scenario=value)
        if not owner:
            kept = {
                key: each for key, each in (asked["settings"] or {}).items() if normalized(key) != normalized(field)
            }
            return asking(settings=kept | {field: value})
        changed = asking(edit=[*edit_phrases(asked["edit"]), f"{self.key}={value}"]).teams
        return replace(base.matchup, teams=tuple(map(on_dice_of, base.matchup.teams, changed)))


def _spelt_out(part: object) -> list[str]:
    """A value, or a range of them such as `3D..8D`, `2..6` or `-2..+2`."""
    written = notation(str(part))
    if ".." not in written:
        return [text(str(part))] if written else []
    ends = re.fullmatch(r"([+-]?[0-9]{1,6})([a-z]?) ?\.\.+ ?([+-]?[0-9]{1,6})\2", written, re.IGNORECASE)
    if not ends:
        raise InputError(f"vary: {quoted(part)} is not a range. Write 3D..8D, 2..6 or -2..+2, or list the values.")
    first, last, sign = int(ends[1]), int(ends[3]), "+" if re.search("[+-]", written) else ""
    step = 1 if last >= first else -1
    return [f"{number:{sign}}{ends[2]}" for number in range(first, last + step, step)[: MOST_VALUES + 1]]
