"""What one `--edit` does to one figure's keys and values."""

import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from ..inputs.amounts import AMOUNT, added, is_change
from ..inputs.errors import Faults, InputError
from ..inputs.values import folded, listed, quoted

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
    key = next(iter(form.entries({_LISTS.get(folded(edit.key), edit.key): ""}, Faults())), None)
    if not edit.sign and key not in _LISTS and is_change(edit.value, key or ""):
        edit = edit._replace(sign="+")
    if key is None and (changed := form.with_stat(figure, folded(edit.key), edit.sign, edit.value)):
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
    wanted, parts = folded(written), [(entry, *entry.partition(":")[::2]) for entry in entries]
    exact = [place for place, each in enumerate(parts) if wanted in map(folded, each)]
    starts = [(whole.split(), phrase.split()) for whole, _, phrase in parts]
    return exact[:1] or [
        place
        for place, each in enumerate(starts)
        if any(wanted == folded("".join(words[:size])) for words in each for size in range(1, len(words)))
    ]


def _place_of(written: str, entries: Sequence[str]) -> int:
    places = _matching(written, entries)
    if len(places) > 1:
        raise InputError(f"{quoted(written)} could be any of: {listed(entries[at] for at in places)}. Say more of it.")
    if not places:
        raise InputError(f"the figure has no {quoted(written)}. It has: {listed(entries) or 'none'}.")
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
