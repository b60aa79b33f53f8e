"""These forms say what the keys of a WarMarvel roster mean, and how `--edit` changes its lists of phrases."""

import re
from collections.abc import Mapping, Sequence
from typing import Annotated, Any, ClassVar

from pydantic import Field

from simcore.dice import Pool
from simcore.warmarvel.model.figures import Figure, Gait, Leadership, Weakness
from simcore.warmarvel.model.powers import Power
from simcore.warmarvel.skills import Skill

from ....inputs.amounts import AMOUNT, added, is_change
from ....inputs.errors import InputError
from ....inputs.forms import Text, read_by
from ....inputs.values import comma_list, normalized, parse_int, quoted
from ...roster_forms import Edit, FigureForm, RosterForm
from . import modifiers, notation
from .phrases import phrases_in
from .skills import checked, read_skills

Printed = Annotated[Pool, read_by(notation.pool), Field(examples=["3D"])]
_LISTS = {"skill": "skills", "skills": "skills", "weakness": "weaknesses", "weaknesses": "weaknesses"}


class WarMarvelRosterForm(RosterForm):
    leader: Text = ""


class WarMarvelFigureForm(FigureForm):
    other_spellings: ClassVar[Mapping[str, str]] = {
        "hp": "health",
        "move": "movement",
        "powers": "skills",
        **notation.SHORT_ABILITIES,
    }
    most_figures = notation.MOST_FIGURES
    stats_word = "abilities"

    dexterity: Printed
    strength: Printed
    armor: Printed
    willpower: Printed
    health: Annotated[int, read_by(parse_int, 1, notation.MOST_HEALTH)] = 3
    movement: Annotated[tuple[int, Gait], read_by(notation.movement)] = (3, Gait.WALK)
    skills: Annotated[tuple[Skill | Power, ...], read_by(read_skills)] = ()
    weaknesses: Annotated[tuple[Weakness, ...], read_by(modifiers.weaknesses)] = ()
    leadership: Annotated[Leadership | None, read_by(modifiers.leadership)] = None

    def figure(self, name: str) -> Figure:
        abilities = self.dexterity, self.strength, self.armor, self.willpower
        skills = tuple(each for each in self.skills if isinstance(each, Skill))
        powers = tuple(each for each in self.skills if isinstance(each, Power))
        figure = Figure(name, *abilities, self.health, *self.movement, skills, self.weaknesses, self.leadership, powers)
        return checked(figure)

    @classmethod
    def advice(cls, unknown_key: object) -> str:
        if normalized(unknown_key) in ("leader", "game", "catalog"):
            return f"The team's {normalized(unknown_key)} is named at the top of the file, above the first [[figures]]."
        return super().advice(unknown_key)

    @classmethod
    def apply_edit(cls, entries: dict[str, Any], edit: Edit) -> None:
        """An edit may also add to a list, take from it, or name one of the figure's skills in place of a key."""
        key = _LISTS.get(normalized(edit.key)) or cls.field_of(edit.key)
        if key in _LISTS:
            entries[key] = _relisted(phrases_in(entries.get(key)), edit) if edit.sign else edit.value
        elif key:
            super().apply_edit(entries, edit)
        elif _matching(edit.key, skills := phrases_in(entries.get("skills"))):
            place = _place_of(edit.key, skills)
            skills[place : place + 1] = [_rewritten(skills[place], edit)] if edit.value else []
            entries["skills"] = skills
        else:
            raise InputError(f"{quoted(edit.key)} is neither a key nor one of its skills. {cls.advice(edit.key)}")


def _relisted(entries: list[str], edit: Edit) -> list[str]:
    if edit.sign == "+":
        return entries + phrases_in(edit.value)
    for unwanted in phrases_in(edit.value):
        del entries[_place_of(unwanted, entries)]
    return entries


def _matching(written: str, entries: Sequence[str]) -> list[int]:
    """Return the places of the entries with this label or phrase or, failing that, of those that start with it."""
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
        choices = comma_list(entries[place] for place in places)
        raise InputError(f"{quoted(written)} could be any of: {choices}. Say more of it.")
    if not places:
        raise InputError(f"the figure has no {quoted(written)}. It has: {comma_list(entries) or 'none'}.")
    return places[0]


def _rewritten(skill: str, edit: Edit) -> str:
    """Return the edited skill. A whole phrase replaces it, and a rank alone keeps its label and options."""
    adds = edit.sign or is_change(edit.value)
    if not adds and not re.fullmatch(rf"(?i){AMOUNT}", edit.value):
        return edit.value
    rank = re.search(r"(?i)([+-]?)[0-9]+( ?d6?( ?[+-] ?[0-9]+)?)?(?![^:]*:)", skill)
    if not rank or re.search(r"(?i)\b(range|within|uses|targets|recharge|pierce) $", skill[: rank.start()]):
        raise InputError(f"{quoted(skill)} has no rank to change. Give the whole phrase.")
    new = added(rank[0], edit.value, edit.direction) if adds else rank[1] + edit.value
    return skill[: rank.start()] + new + skill[rank.end() :]
