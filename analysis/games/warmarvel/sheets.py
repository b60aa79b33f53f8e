"""A WarMarvel sheet: a row for each figure."""

from collections.abc import Sequence
from typing import Any

from ...inputs.errors import Faults, InputError
from ...inputs.headings import OWN, Layout, Record
from ...inputs.values import folded, quoted

_ABILITIES = ("dexterity", "strength", "armor", "willpower")
_OPTIONAL = ("health", "movement", "skills", "weaknesses", "leadership", "count")


def _figures(records: Sequence[Record], has_catalog: bool) -> list[dict[str, Any]]:
    faults, figures = Faults(), []
    for record in records:
        with faults.at():
            figures.append(_figure(record, has_catalog))
    faults.raise_any()
    return figures


def _figure(record: Record, has_catalog: bool) -> dict[str, Any]:
    if not has_catalog and not record.filled(*_ABILITIES):
        fix = f"Fill it in or, if it is a note, start it with {quoted(OWN + ' ')}."
        raise InputError(f"{record.place}: this row has no abilities. {fix}")
    abilities = record.filled(*_ABILITIES) if has_catalog else {key: record[key] for key in _ABILITIES}
    figure = {"name": record["name"], **abilities, **record.filled(*_OPTIONAL)}
    if folded(figure.get("leadership", "")) in ("", "none", "n/a"):
        figure.pop("leadership", None)
    return figure


LAYOUT = Layout(
    "warmarvel",
    columns={
        "dexterity": ("dex",),
        "strength": ("str",),
        "armor": ("ac", "armour", "armor class", "armour class"),
        "willpower": ("will",),
        "health": ("hp", "hit points", "health points"),
        "movement": ("move",),
        "skills": ("skill",),
        "weaknesses": ("weakness",),
        "leadership": ("leadership skill",),
        "leader": ("is leader", "team leader"),
    },
    stand_ins={"movement": ("speed", "mv"), "skills": ("powers",), "willpower": ("wp",)},
    required=[_ABILITIES],
    figures=_figures,
    lists=("skills", "weaknesses"),
)
