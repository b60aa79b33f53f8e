"""`--edit FIGURE.KEY=VALUE`: changes to rosters' data for one run. What results is read like any other roster."""

import re
from collections.abc import Mapping, Sequence
from typing import Any, TypeAlias

from ..games.roster_forms import Edit
from ..inputs.copy_names import copy_names, without_number
from ..inputs.errors import Faults, InputError
from ..inputs.values import hint, normalized, quoted, text, value_of
from .roster_reader import written_out
from .rosters import Roster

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
    drafts = [
        _Draft(written_out(roster), (team, number))
        for number, (roster, team) in enumerate(zip(rosters, teams, strict=True), 1)
    ]
    faults = Faults()
    for phrase in phrases:
        with faults.at(f"edit {quoted(phrase)}"):
            edit = _read(phrase)
            meant = _meant(edit.figure, drafts)
            if normalized(edit.key) == "count" and len({id(draft) for draft, _ in meant}) < len(meant):
                raise InputError(
                    "that would give each of several copies a count. Change the count before any one copy."
                )
            for draft, figure in meant:
                draft.amend(figure, edit)
    faults.raise_any()
    return [draft.edited() if draft.is_changed else roster for draft, roster in zip(drafts, rosters, strict=True)]


class _Edited(Roster):
    @property
    def source(self) -> str:
        return f"{super().source}, as edited"


def _read(phrase: object) -> Edit:
    parts = re.fullmatch(r"(.+?)\.([^.=]+?) ?([+-]?)= ?(.*)", text(phrase))
    if not parts:
        raise InputError(f"an edit names a figure, what to change and its value, such as {_EXAMPLES}.")
    return Edit(parts[1], parts[2].strip(), parts[3], re.sub(r"""^(["'])(.*)\1$""", r"\2", parts[4]))


class _Draft:
    """A roster while it is being edited. Its entries answer to the names that `check` shows."""

    def __init__(self, roster: Roster, team: tuple[str, int]) -> None:
        self.roster, self.team, self.is_changed = roster, team, False
        self.figures: list[dict[str, Any]] = list(roster["figures"])
        self._written = [str(figure.get("name")) for figure in self.figures]  # before any copy was set apart
        self._leader = value_of(roster, "leader")

    def called(self, wanted: str) -> list[dict[str, Any]]:
        """The entries of this name. Drone 2 is one copy of a Drone, and is then written out apart from the others."""
        for written, names in zip(list(self._written), self._shown(), strict=True):
            if names != [written] and any(self._is_meant(name, wanted) for name in names):
                self._set_copies_apart(written)
                break
        return [
            figure
            for figure, written in zip(self.figures, self._written, strict=True)
            if self._is_meant(str(figure.get("name")), wanted) or self._is_meant(written, wanted)
        ]

    def numbered(self, wanted: str) -> list[dict[str, Any]]:
        """The entries that the designer numbered by hand, as Drone 1 and Drone 2."""
        return [each for each in self.figures if self._is_meant(without_number(str(each.get("name"))), wanted)]

    def amend(self, figure: dict[str, Any], edit: Edit) -> None:
        place, name = next(at for at, each in enumerate(self.figures) if each is figure), figure.get("name")
        self.roster.adapter.figure_form.apply_edit(figure, edit)
        if figure.get("name") != name:
            self._written[place] = str(figure.get("name"))
            if self._leader and normalized(name) in (
                normalized(self._leader),
                normalized(without_number(str(self._leader))),
            ):
                self._leader = figure.get("name")
        self.is_changed = True

    def edited(self) -> Roster:
        kept = {key: self._leader if normalized(key) == "leader" else value for key, value in self.roster.items()}
        return _Edited.of(kept | {"figures": self.figures}, self.roster.path)

    def _shown(self) -> list[list[str]]:
        counts = (re.match(r"[0-9]{1,3}(?=\.0*$|$)", str(each.get("count")).strip()) for each in self.figures)
        names = (str(figure.get("name")) for figure in self.figures)
        return copy_names(
            [(name, max(1, int(count[0])) if count else 1) for name, count in zip(names, counts, strict=True)]
        )

    def _set_copies_apart(self, name: str) -> None:
        entries = []
        for figure, written, names in zip(self.figures, self._written, self._shown(), strict=True):
            if normalized(written) != normalized(name) or names == [figure.get("name")]:
                entries.append((figure, written))
                continue
            if self._leader and normalized(self._leader) == normalized(figure.get("name")):
                self._leader = names[0]
            entries += [
                (figure | {"name": each} | ({"count": 1} if "count" in figure else {}), written) for each in names
            ]
        self.figures, self._written = [figure for figure, _ in entries], [written for _, written in entries]

    def _is_meant(self, name: str, wanted: str) -> bool:
        spellings = (name, *(f"{team}{joint}{name}" for team in self.team for joint in ".:=/"))
        return normalized(name) in wanted and wanted in map(normalized, spellings)


def _meant(written: str, drafts: Sequence[_Draft]) -> list[tuple[_Draft, dict[str, Any]]]:
    for find in (_Draft.called, _Draft.numbered):
        if meant := [(draft, figure) for draft in drafts for figure in find(draft, normalized(written))]:
            return meant
    is_qualified = any(joint in written for joint in ".:=/")
    names = [(draft.team[0], str(figure.get("name"))) for draft in drafts for figure in draft.figures]
    choices = [f"{team}.{name}" if is_qualified else name for team, name in names]
    lacking = "no team has the figure" if len(drafts) > 1 else f"{drafts[0].team[0]} has no figure"
    raise InputError(f"{lacking} {quoted(written)}. {hint(written, choices)}")
