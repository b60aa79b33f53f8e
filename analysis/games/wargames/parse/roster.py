"""An army, from its keys and values."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any, ClassVar

from pydantic import Field

from simcore.wargames.model.figures import Army, Figure

from ....inputs import values
from ....inputs.copy_names import copy_names
from ....inputs.errors import Faults, InputError
from ....inputs.forms import Form, read_by
from ....inputs.values import normalized, quoted, value_of
from .catalogue import Catalogue, open_catalogue
from .figures import FigureForm, Name, Text
from .notation import MOST_FIGURES


class ArmyForm(Form):
    other_spellings: ClassVar[Mapping[str, str]] = {"catalogue": "catalog"}

    name: Annotated[Name, Field(examples=["My army"])]
    game: Text = ""
    catalog: Annotated[str, read_by(lambda path: str(path).strip())] = ""
    figures: Any = None  # read one by one, so that each fault can name its figure

    @classmethod
    def advice(cls, unknown_key: object) -> str:
        if normalized(unknown_key) == "leader":
            return "A War Games army has no leader: Command is an ability on a dial."
        if normalized(unknown_key) in FigureForm.model_fields:
            return "It belongs to a figure, under a [[figures]] line."
        return super().advice(unknown_key)


def read_army(roster: Mapping[str, Any], source: str, folder: Path) -> Army:
    faults = Faults()
    with faults.at(source):
        army = ArmyForm.read(roster)
    with faults.at(source):
        figures = _named_apart(_figures(value_of(roster, "figures"), _catalogue(roster, folder)))
    faults.raise_any()
    return Army.of(army.name, figures)


def _catalogue(roster: Mapping[str, Any], folder: Path) -> Catalogue | None:
    faults, catalogue = Faults(), None
    if written := value_of(roster, "catalog") or value_of(roster, "catalogue"):
        with faults.at("catalog"):
            catalogue = open_catalogue(str(written).strip(), folder)
    faults.raise_any()
    return catalogue


def _figures(tables: object, catalogue: Catalogue | None) -> list[Figure]:
    if not tables or not isinstance(tables, list | tuple):
        raise InputError("figures: an army needs a list of them. Start each with [[figures]], in double brackets.")
    _check_size(len(tables))
    faults, figures = Faults(), []
    for place, written in enumerate(tables):
        table = {"name": written} if isinstance(written, str) else written
        name = value_of(table, "name") if isinstance(table, Mapping) else None
        with faults.at(f"figure {quoted(name) if name else place + 1}"):
            form = FigureForm.read(_in_full(table, catalogue))
            figures += [form.figure()] * form.count
    for name, copies in Counter(figure.name for figure in figures if figure.unique).items():
        if copies > 1:
            faults.add(f"figure {quoted(name)}", f"it is Unique, so an army may have one, not {copies}.")
    with faults.at():
        _check_size(len(figures))
    faults.raise_any()
    return figures


def _in_full(table: Any, catalogue: Catalogue | None) -> Any:
    """A figure with no dial is the catalogue's, with any keys that the army gives in place of its own."""
    own = FigureForm.entries(table, faults := Faults())
    if "dial" in own or "sections" in own or "name" not in own or faults.found:
        return table
    if catalogue is None:
        raise InputError('it has no dial. Write one out, or name a catalogue at the top with catalog = "FILE".')
    entry = FigureForm.entries(catalogue.entry(values.name(own.pop("name"))), faults)
    faults.raise_any()
    return FigureForm.overlaid(entry, own)


def _check_size(figures: int) -> None:
    if figures > MOST_FIGURES:
        raise InputError(f"figures: there are {figures:,}, and the limit is {MOST_FIGURES} an army.")


def _named_apart(figures: Sequence[Figure]) -> list[Figure]:
    names = copy_names([(figure.name, 1) for figure in figures])
    return [replace(figure, name=name) for figure, (name,) in zip(figures, names, strict=True)]
