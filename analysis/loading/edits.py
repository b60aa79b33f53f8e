"""`--edit FIGURE.KEY=VALUE`: changes to rosters' data for one run. What results is read like any other roster."""

import re
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple, TypeAlias

from ..inputs.amounts import AMOUNT, added, is_change
from ..inputs.copy_names import copy_names, without_number
from ..inputs.errors import Faults, InputError
from ..inputs.values import comma_list, hint, normalized, quoted, text, value_of
from .collections import figure_form, written_out
from .rosters import Roster

_LISTS = {"skill": "skills", "skills": "skills", "weakness": "weaknesses", "weaknesses": "weaknesses"}


class Edit(NamedTuple):
    figure: str
    key: str
    sign: str  # + adds, - takes away, and none sets
    value: str

    @property
    def direction(self) -> int:
        return -1 if self.sign == "-" else 1


def amend(edit: Edit, figure: dict[str, Any], form: Any) -> None:
    key = next(iter(form.entries({_LISTS.get(normalized(edit.key), edit.key): ""}, Faults())), None)
    if not edit.sign and key not in _LISTS and is_change(edit.value, key or ""):
        edit = edit._replace(sign="+")
    if key is None and (changed := form.with_stat(figure, normalized(edit.key), edit.sign, edit.value)):
        figure.update(changed)
        return
    skills = _entries(figure.get("skills"))
    if key is None and not _matching(edit.key, skills):
        raise InputError(f"{quoted(edit.key)} is neither a key nor one of its skills. {form.advice(edit.key)}")
    if key is None:
        place = _place_of(edit.key, skills)
        skills[place : place + 1] = [_rewritten(skills[place], edit)] if edit.value else []
        figure["skills"] = skills
    elif key in _LISTS and edit.sign:
        figure[key] = _relisted(_entries(figure.get(key)), edit)
    elif edit.sign:
        figure[key] = added(figure.get(key, form.model_fields[key].default), edit.value, edit.direction)
    elif edit.value or key in _LISTS:
        figure[key] = edit.value
    else:
        figure.pop(key, None)


def _entries(value: object) -> list[str]:
    items = value if isinstance(value, list | tuple) else [value or ""]
    return [entry.strip() for item in items for entry in re.split(r"[;\n]", str(item)) if entry.strip()]


def _relisted(entries: list[str], edit: Edit) -> list[str]:
    if edit.sign == "+":
        return entries + _entries(edit.value)
    for unwanted in _entries(edit.value):
        del entries[_place_of(unwanted, entries)]
    return entries


def _matching(written: str, entries: Sequence[str]) -> list[int]:
    """Those with this label or phrase or, failing that, those that start with these words."""
    wanted, parts = normalized(written), [(entry, *entry.partition(":")[::2]) for entry in entries]
    exact = [place for place, each in enumerate(parts) if wanted in map(normalized, each)]
    starts = [(whole.split(), phrase.split()) for whole, _, phrase in parts]
    return exact[:1] or [
        place
        for place, each in enumerate(starts)
        if any(wanted == normalized("".join(words[:size])) for words in each for size in range(1, len(words)))
    ]


def _place_of(written: str, entries: Sequence[str]) -> int:
    places = _matching(written, entries)
    if len(places) > 1:
        raise InputError(
            f"{quoted(written)} could be any of: {comma_list(entries[at] for at in places)}. Say more of it."
        )
    if not places:
        raise InputError(f"the figure has no {quoted(written)}. It has: {comma_list(entries) or 'none'}.")
    return places[0]


def _rewritten(skill: str, edit: Edit) -> str:
    """A whole phrase replaces the skill. A rank alone replaces its rank, and keeps its label and options."""
    if not edit.sign and not re.fullmatch(rf"(?i){AMOUNT}", edit.value):
        return edit.value
    rank = re.search(r"(?i)([+-]?)[0-9]+( ?d6?( ?[+-] ?[0-9]+)?)?(?![^:]*:)", skill)
    if not rank or re.search(r"(?i)\b(range|within|uses|targets|recharge|pierce) $", skill[: rank.start()]):
        raise InputError(f"{quoted(skill)} has no rank to change. Give the whole phrase.")
    new = added(rank[0], edit.value, edit.direction) if edit.sign else rank[1] + edit.value
    return skill[: rank.start()] + new + skill[rank.end() :]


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
        amend(edit, figure, figure_form(self.roster))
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
