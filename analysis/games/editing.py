"""`--edit FIGURE.KEY=VALUE`: changes to rosters' data for one run. What results is read like any other roster."""

import re
from collections.abc import Mapping, Sequence
from typing import Any, TypeAlias

from ..inputs.errors import Faults, InputError
from ..inputs.rosters import Roster, value_of
from ..inputs.values import folded, hint, quoted, text
from .amending import Edit, amend
from .collecting import figure_form, written_out

Edits: TypeAlias = str | Sequence[str] | Mapping[str, object] | None
MOST_EDITS = 200
_EXAMPLES = '"Ox.strength=6D", "Ox.skills+=Blast 4D" or "Ox.skills-=Blast"'


def edit_phrases(edits: Edits) -> list[str]:
    """As the command line takes them. In Python they may also be a mapping, such as `{"Ox.strength": "6D"}`."""
    if isinstance(edits, Mapping):
        values = ("; ".join(map(str, each)) if isinstance(each, list | tuple) else each for each in edits.values())
        return [f"{key}={'' if value is None else value}" for key, value in zip(edits, values, strict=True)]
    return list(edits) if isinstance(edits, list | tuple) else [] if edits is None else [str(edits)]


def edited(rosters: Sequence[Roster], teams: Sequence[str], edits: Edits) -> list[Roster]:
    """An edit changes the figure in every team that has it, unless it starts with a team's name or number."""
    if len(phrases := edit_phrases(edits)) > MOST_EDITS:
        raise InputError(f"edit: there are {len(phrases):,}, and the limit is {MOST_EDITS}.")
    full, changed, faults = list(map(written_out, rosters)), set(), Faults()
    for phrase in phrases:
        with faults.at(f"edit {quoted(phrase)}"):
            edit = _read(phrase)
            for team, figure in _meant(edit.figure, full, teams):
                name = str(figure.get("name"))
                amend(edit, figure, figure_form(full[team]))
                full[team] = _leader_renamed(full[team], name, figure.get("name"))
                changed.add(team)
    faults.raise_any()
    return [_Edited.of(full[team], each.path) if team in changed else each for team, each in enumerate(rosters)]


class _Edited(Roster):
    @property
    def source(self) -> str:
        return f"{super().source}, as edited"


def _read(phrase: object) -> Edit:
    parts = re.fullmatch(r"(.+?)\.([^.=]+?) ?([+-]?)= ?(.*)", text(phrase))
    if not parts:
        raise InputError(f"an edit names a figure, what to change and its value, such as {_EXAMPLES}.")
    return Edit(parts[1], parts[2].strip(), parts[3], re.sub(r"""^(["'])(.*)\1$""", r"\2", parts[4]))


def _meant(written: str, rosters: Sequence[Roster], teams: Sequence[str]) -> list[tuple[int, dict[str, Any]]]:
    """Drone 2 is one copy of a figure with a count, which is then written out apart from the others."""
    wanted = folded(written)

    def is_meant(team: int, name: object) -> bool:
        spellings = [name, *(f"{each}{joint}{name}" for each in (teams[team], team + 1) for joint in ".:=/")]
        return folded(name) in wanted and wanted in map(folded, spellings)

    for team, roster in enumerate(rosters):
        roster["figures"][:] = [
            each
            for figure in roster["figures"]
            for copies in [_copies(figure)]
            for each in (copies if any(is_meant(team, copy["name"]) for copy in copies) else [figure])
        ]
    figures = [(team, figure) for team, roster in enumerate(rosters) for figure in roster["figures"]]
    for tail in ("$", " [0-9]+$"):
        if meant := [each for each in figures if is_meant(each[0], re.sub(tail, "", str(each[1].get("name"))))]:
            return meant
    qualified = any(joint in written for joint in ".:=/")
    choices = [f"{teams[team]}." * qualified + str(figure.get("name")) for team, figure in figures]
    lacking = "no team has the figure" if len(teams) > 1 else f"{teams[0]} has no figure"
    raise InputError(f"{lacking} {quoted(written)}. {hint(written, choices)}")


def _copies(figure: dict[str, Any]) -> list[dict[str, Any]]:
    count = int(figure["count"]) if re.fullmatch("[0-9]{1,2}", str(figure.get("count"))) else 1
    return [
        figure | {"name": f"{figure.get('name')} {number + 1}", "count": 1} for number in range(count * (count > 1))
    ]


def _leader_renamed(roster: Roster, old: str, new: object) -> Roster:
    """Drone, as a leader, is the first of its copies."""
    leader = value_of(roster, "leader")
    names = [str(figure.get("name")) for figure in roster["figures"]]
    if leader is None or folded(leader) in map(folded, names):
        return roster
    follows = new if folded(old) in (folded(leader), folded(f"{leader} 1")) else f"{leader} 1"
    kept = {key: value for key, value in roster.items() if folded(key) != "leader"}
    return Roster.of(kept | {"leader": follows}, roster.path)
