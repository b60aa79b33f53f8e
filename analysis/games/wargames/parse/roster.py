"""These forms say what the keys of a War Games army mean, and how `--edit` changes a stat all down a dial."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence, Set
from dataclasses import replace
from typing import Annotated, Any, ClassVar

from pydantic import Field

from simcore.wargames.model import figures as printed
from simcore.wargames.model.figures import Click, Dial, Figure

from ....inputs import values
from ....inputs.amounts import is_change
from ....inputs.copy_names import copy_names
from ....inputs.errors import Faults, InputError
from ....inputs.forms import Form, Name, Switch, read_by
from ....inputs.values import normalized, parse_int, quoted
from ...roster_forms import Edit, FigureForm, RosterForm
from ..variants import WarGamesEditor
from . import notation

Text = Annotated[str, read_by(values.text, values.LONGEST_NAME)]


class WarGamesRosterForm(RosterForm):
    team_words = "an army"
    names_may_repeat = True

    name: Annotated[Name, Field(examples=["My army"])]

    @classmethod
    def advice(cls, unknown_key: object) -> str:
        if normalized(unknown_key) == "leader":
            return "A War Games army has no leader: Command is an ability on a dial."
        return super().advice(unknown_key)

    @classmethod
    def check_figures(cls, figures: Sequence[Figure]) -> None:
        faults = Faults()
        for name, copies in Counter(figure.name for figure in figures if figure.unique).items():
            if copies > 1:
                faults.add(f"figure {quoted(name)}", f"it is Unique, so an army may have one, not {copies}.")
        faults.raise_any()


class _DialForm(Form):
    dial: Annotated[tuple[Click, ...], read_by(notation.dial)] = ()
    range: Annotated[int, read_by(parse_int, 0, printed.MOST_RANGE)] = 0
    targets: Annotated[int, read_by(parse_int, 0, printed.MOST_TARGETS)] = 1
    arc: Annotated[float | None, read_by(notation.measure, 1, 360)] = None


class SectionForm(_DialForm):
    name: Text = ""
    facing: Annotated[float | None, read_by(notation.measure, -360, 360)] = None


def _sections(value: object) -> tuple[Dial, ...]:
    """Unless they say otherwise, sections share the circle evenly, clockwise from the front."""
    if not isinstance(value, list | tuple) or not 2 <= len(value) <= printed.MOST_SECTIONS:
        raise InputError(f"give 2 to {printed.MOST_SECTIONS}, each starting with [[figures.sections]].")
    faults, dials, share = Faults(), [], 360 / len(value)
    for place, table in enumerate(value):
        with faults.at(label := f"section {place + 1}"):
            form = SectionForm.read(table)
            if not form.dial:
                raise InputError("dial: it is missing. Add it.")
            facing = (place * share if form.facing is None else form.facing) % 360
            name = form.name or label
            dials.append(Dial(form.dial, form.range, max(form.targets, 1), form.arc or share, facing, name))
    faults.raise_any()
    names = copy_names([(dial.name, 1) for dial in dials])
    return tuple(replace(dial, name=name) for dial, (name,) in zip(dials, names, strict=True))


class WarGamesFigureForm(FigureForm, _DialForm):
    other_spellings: ClassVar[Mapping[str, str]] = {"cost": "points", "clicks": "dial", "front arc": "arc"}
    missing: ClassVar[str] = "Add it, such as {key} = {example}."
    most_figures = notation.MOST_FIGURES
    text_keys = frozenset({"name", "faction", "rank"})
    defining_keys = frozenset({"dial", "sections"})
    inline_keys = frozenset({"abilities"})

    points: Annotated[int, read_by(parse_int, 1, printed.MOST_POINTS), Field(examples=["25"])]
    faction: Text = ""
    rank: Text = ""
    unique: Switch = False
    mounted: Switch = False
    sections: Annotated[tuple[Dial, ...], read_by(_sections)] = ()

    @classmethod
    def is_complete(cls, keys: Set[str]) -> bool:
        return bool(keys & cls.defining_keys)

    @classmethod
    def check_written_out(cls, keys: Set[str]) -> None:
        if not cls.is_complete(keys):
            raise InputError('it has no dial. Write one out, or name a catalogue at the top with catalog = "FILE".')

    @classmethod
    def advice(cls, unknown_key: object) -> str:
        if normalized(unknown_key) in (*printed.STATS, "abilities"):
            return 'It belongs to each click, as in dial = ["8 Charge, 9, 16 Toughness, 3", "6, 8, 15, 2"].'
        return super().advice(unknown_key)

    @classmethod
    def apply_edit(cls, entries: dict[str, Any], edit: Edit) -> None:
        """An edit may also name a stat. It then changes the first click, and the rest of the dial moves with it."""
        stat = normalized(edit.key)
        if stat not in printed.STATS:
            super().apply_edit(entries, edit)
            return
        form, editor = cls.read(entries), WarGamesEditor()
        figure = form.figure(form.name)
        adds = edit.sign or is_change(edit.value)
        amount = parse_int(edit.value, -printed.MOST_STAT if adds else 0, printed.MOST_STAT)
        opening = editor.opening(figure, stat) or 0
        notches = edit.direction * amount if adds else amount - opening
        shifted = editor.shifted(figure, stat, notches) or figure
        falls_short = (opening or not adds) and editor.opening(shifted, stat) != opening + notches
        if notches and (shifted == figure or falls_short):
            limits = f"A stat moves between 1 and {printed.MOST_STAT}, and a 0 stays 0."
            raise InputError(f"that takes {stat} out of its range. {limits} To change that, give the whole dial.")
        entries.update(editor.written(shifted, stat, entries))

    def figure(self, name: str) -> Figure:
        rank = "Unique" if self.unique else self.rank
        undead = bool(re.search(r"\b(zombie|skeleton)s?\b", self.name, re.IGNORECASE))
        is_mage_spawn = normalized(self.faction) == normalized(printed.MAGE_SPAWN)
        faction = printed.MAGE_SPAWN.title() if is_mage_spawn else self.faction
        return Figure(name, self.points, self._dials(), faction, rank, self.mounted, undead)

    def _dials(self) -> tuple[Dial, ...]:
        if self.sections:
            if stray := [key for key in _DialForm.model_fields if key in self.model_fields_set]:
                raise InputError(f"{stray[0]}: on a figure with sections, it belongs to each section.")
            return self.sections
        if not self.dial:
            raise InputError('dial: it is missing. Write it out, or name a catalogue with catalog = "FILE".')
        live = tuple(click for click in self.dial if click.skulls < printed.INACTIVE_SKULLS)
        if any(click.skulls for click in live):
            raise InputError("dial: only the sections of a multi-dial figure show skulls on a live click.")
        return (Dial(live, self.range, max(self.targets, 1), self.arc or 90),)
