"""One figure, from its keys and values."""

import re
from collections.abc import Mapping
from typing import Annotated, Any, ClassVar

from pydantic import Field

from simcore.wargames.model import figures as printed
from simcore.wargames.model.figures import Click, Dial, Figure

from ....inputs import values
from ....inputs.errors import Faults, InputError
from ....inputs.forms import Form, read_by
from ....inputs.values import normalized, parse_int
from ..edits import WarGamesEditor
from . import notation

Name = Annotated[str, read_by(values.name)]
Text = Annotated[str, read_by(values.text, values.LONGEST_NAME)]
Switch = Annotated[bool, read_by(values.switch)]
_DIAL_KEYS = ("dial", "range", "targets", "arc")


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
        with faults.at(f"section {place + 1}"):
            form = SectionForm.read(table)
            if not form.dial:
                raise InputError("dial: it is missing. Add it.")
            facing, name = place * share if form.facing is None else form.facing, form.name or f"section {place + 1}"
            dials.append(Dial(form.dial, form.range, max(form.targets, 1), form.arc or share, facing % 360, name))
    faults.raise_any()
    return tuple(dials)


class FigureForm(_DialForm):
    is_figure: ClassVar[bool] = True
    other_spellings: ClassVar[Mapping[str, str]] = {"cost": "points", "clicks": "dial", "front arc": "arc"}
    missing: ClassVar[str] = "Add it, such as {key} = {example}."

    name: Name
    points: Annotated[int, read_by(parse_int, 1, printed.MOST_POINTS), Field(examples=["25"])]
    faction: Text = ""
    rank: Text = ""
    unique: Switch = False
    mounted: Switch = False
    sections: Annotated[tuple[Dial, ...], read_by(_sections)] = ()
    count: Annotated[int, read_by(parse_int, 1, notation.MOST_FIGURES)] = 1

    @classmethod
    def advice(cls, unknown_key: object) -> str:
        if normalized(unknown_key) in ("game", "catalog", "catalogue"):
            return "It belongs at the top of the file, above the first [[figures]]."
        if normalized(unknown_key) in (*printed.STATS, "abilities"):
            return 'It belongs to each click, as in dial = ["8 Charge, 9, 16 Toughness, 3", "6, 8, 15, 2"].'
        return super().advice(unknown_key)

    @classmethod
    def with_stat(cls, table: Mapping[str, Any], stat: str, sign: str, value: str) -> Mapping[str, Any] | None:
        """A value sets the first click's, and the rest of the dial moves with it."""
        if stat not in printed.STATS:
            return None
        figure, amount = (
            cls.read(table).figure(),
            parse_int(value, -printed.MOST_STAT if sign else 0, printed.MOST_STAT),
        )
        editor = WarGamesEditor()
        opening = editor.opening(figure, stat) or 0
        notches = {"+": amount, "-": -amount, "": amount - opening}[sign]
        shifted = editor.shifted(figure, stat, notches) or figure
        falls_short = (opening or not sign) and editor.opening(shifted, stat) != opening + notches
        if notches and (shifted == figure or falls_short):
            limits = f"A stat moves between 1 and {printed.MOST_STAT}, and a 0 stays 0."
            raise InputError(f"that takes {stat} out of its range. {limits} To change that, give the whole dial.")
        return editor.written(shifted, stat, table)

    def figure(self) -> Figure:
        rank = "Unique" if self.unique else self.rank
        undead = bool(re.search(r"\b(zombie|skeleton)s?\b", self.name, re.IGNORECASE))
        faction = (
            printed.MAGE_SPAWN.title() if normalized(self.faction) == normalized(printed.MAGE_SPAWN) else self.faction
        )
        return Figure(self.name, self.points, self._dials(), faction, rank, self.mounted, undead)

    def _dials(self) -> tuple[Dial, ...]:
        if self.sections:
            if stray := [key for key in _DIAL_KEYS if key in self.model_fields_set]:
                raise InputError(f"{stray[0]}: on a figure with sections, it belongs to each section.")
            return self.sections
        if not self.dial:
            raise InputError('dial: it is missing. Write it out, or name a catalogue with catalog = "FILE".')
        live = tuple(click for click in self.dial if click.skulls < printed.INACTIVE_SKULLS)
        if any(click.skulls for click in live):
            raise InputError("dial: only the sections of a multi-dial figure show skulls on a live click.")
        return (Dial(live, self.range, max(self.targets, 1), self.arc or 90),)
