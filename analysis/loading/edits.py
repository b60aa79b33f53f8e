"""`--edit FIGURE.KEY=VALUE` changes rosters for one run. What results is read like any other roster."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import count
from typing import Any, TypeAlias

from ..games.roster_forms import Edit
from ..inputs.copy_names import copy_names, without_number
from ..inputs.errors import Faults, InputError
from ..inputs.values import hint, normalized, quoted, text, value_of
from .roster_reader import written_out
from .rosters import Roster

Edits: TypeAlias = str | Sequence[str] | Mapping[str, object] | None
MOST_EDITS = 200
_JOINTS = ".:=/"  # between a team and its figure
_EXAMPLES = '"Ox.strength=6D", "Ox.skills+=Blast 4D" or "Ox.skills-=Blast"'


def edit_phrases(edits: Edits) -> list[str]:
    """Return edits as the command line takes them. In Python they may be a mapping, as `{"Ox.strength": "6D"}`."""
    if isinstance(edits, Mapping):
        values = ("; ".join(map(str, each)) if isinstance(each, list | tuple) else each for each in edits.values())
        return [f"{key}={'' if value is None else value}" for key, value in zip(edits, values, strict=True)]
    return list(edits) if isinstance(edits, list | tuple) else [] if edits is None else [str(edits)]


def edited(rosters: Sequence[Roster], teams: Sequence[str], edits: Edits) -> list[Roster]:
    """Apply each edit to its figure in every team that has it, unless it starts with a team's name or number."""
    if len(phrases := edit_phrases(edits)) > MOST_EDITS:
        raise InputError(f"edit: there are {len(phrases):,}, and the limit is {MOST_EDITS}.")
    editors = list(map(_RosterEditor, rosters, teams, count(1)))
    faults = Faults()
    for phrase in phrases:
        with faults.at(f"edit {quoted(phrase)}"):
            edit = _read(phrase)
            meant = _meant(edit.figure, editors)
            if normalized(edit.key) == "count" and len({editor for editor, _ in meant}) < len(meant):
                fix = "Change the count before any one copy."
                raise InputError(f"that would give each of several copies a count. {fix}")
            for editor, entry in meant:
                editor.apply(entry, edit)
    faults.raise_any()
    return [each.edited() if each.is_changed else roster for each, roster in zip(editors, rosters, strict=True)]


class _EditedRoster(Roster):
    @property
    def source(self) -> str:
        return f"{super().source}, as edited"


def _read(phrase: object) -> Edit:
    parts = re.fullmatch(r"(.+?)\.([^.=]+?) ?([+-]?)= ?(.*)", text(phrase))
    if not parts:
        raise InputError(f"an edit names a figure, what to change and its value, such as {_EXAMPLES}.")
    return Edit(parts[1], parts[2].strip(), parts[3], re.sub(r"""^(["'])(.*)\1$""", r"\2", parts[4]))


@dataclass
class _FigureEntry:
    keys: dict[str, Any]  # written out in full
    written: str  # its name before any copy was set apart

    @property
    def name(self) -> str:
        return str(self.keys.get("name"))

    @property
    def count(self) -> int:
        """A count that cannot be read is taken as 1 here, and reported when the edited roster is read."""
        digits = re.match(r"[0-9]{1,3}(?=\.0*$|$)", str(self.keys.get("count")).strip())
        return max(1, int(digits[0])) if digits else 1


class _RosterEditor:
    """An editor holds a roster while it is edited. Its entries answer to the names that `check` shows."""

    def __init__(self, roster: Roster, team: str, number: int) -> None:
        self.roster, self.team, self._number = written_out(roster), team, number
        self.entries = [_FigureEntry(keys, str(keys["name"])) for keys in self.roster["figures"]]
        self.is_changed = False
        self._leader = value_of(roster, "leader")

    def called(self, wanted: str) -> list[_FigureEntry]:
        """Return the entries of this name. Drone 2 is one copy of a Drone, and gets an entry of its own."""
        for entry, names in self._with_shown_names():
            if names != [entry.written] and self._is_meant(wanted, *names):
                self._set_copies_apart(entry.written)
                break
        return [entry for entry in self.entries if self._is_meant(wanted, entry.name, entry.written)]

    def numbered(self, wanted: str) -> list[_FigureEntry]:
        """Return the entries that the designer numbered by hand, as Drone 1 and Drone 2."""
        return [entry for entry in self.entries if self._is_meant(wanted, without_number(entry.name))]

    def apply(self, entry: _FigureEntry, edit: Edit) -> None:
        old_name, leader = entry.name, str(self._leader or "")
        self.roster.adapter.figure_form.apply_edit(entry.keys, edit)
        if entry.name != old_name:
            entry.written = entry.name
            if leader and normalized(old_name) in map(normalized, (leader, without_number(leader))):
                self._leader = entry.keys.get("name")
        self.is_changed = True

    def edited(self) -> Roster:
        kept = {key: self._leader if normalized(key) == "leader" else value for key, value in self.roster.items()}
        return _EditedRoster.of(kept | {"figures": [entry.keys for entry in self.entries]}, self.roster.path)

    def _with_shown_names(self) -> Iterator[tuple[_FigureEntry, list[str]]]:
        return zip(self.entries, copy_names([(entry.name, entry.count) for entry in self.entries]), strict=True)

    def _set_copies_apart(self, name: str) -> None:
        entries = []
        for entry, names in self._with_shown_names():
            if normalized(entry.written) != normalized(name) or names == [entry.name]:
                entries.append(entry)
                continue
            if self._leader and normalized(self._leader) == normalized(entry.name):
                self._leader = names[0]
            single = entry.keys | {"count": 1} if "count" in entry.keys else entry.keys
            entries += [_FigureEntry(single | {"name": each}, entry.written) for each in names]
        self.entries = entries

    def _is_meant(self, wanted: str, *names: str) -> bool:
        """A name may follow its team's name or number, as in `Reds.Ox` or `2:Ox`."""
        prefixes = ["", *(f"{team}{joint}" for team in (self.team, self._number) for joint in _JOINTS)]
        likely = (name for name in names if normalized(name) in wanted)
        return any(normalized(prefix + name) == wanted for name in likely for prefix in prefixes)


def _meant(written: str, editors: Sequence[_RosterEditor]) -> list[tuple[_RosterEditor, _FigureEntry]]:
    for find in (_RosterEditor.called, _RosterEditor.numbered):
        if meant := [(editor, entry) for editor in editors for entry in find(editor, normalized(written))]:
            return meant
    is_qualified = any(joint in written for joint in _JOINTS)
    names = [(editor.team, entry.name) for editor in editors for entry in editor.entries]
    choices = [f"{team}.{name}" if is_qualified else name for team, name in names]
    lacking = "no team has the figure" if len(editors) > 1 else f"{editors[0].team} has no figure"
    raise InputError(f"{lacking} {quoted(written)}. {hint(written, choices)}")
