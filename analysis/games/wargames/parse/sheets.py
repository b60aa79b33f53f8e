"""A War Games sheet: a row for each click, or for each figure that is taken from a catalogue."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from simcore.wargames.model.figures import STATS

from ....inputs.cells import Cell, Cells
from ....inputs.errors import Faults, InputError
from ....inputs.sheets.headings import NOTHING, OWN, Layout, Notation, Record, agreed, is_marked
from ....inputs.values import can_read, normalized, parse_int, quoted
from .notation import dial, is_ability, written_stats
from .sheet_rows import LISTS, TICKED, grouped, rows_by_figure

_OF_FIGURE, _SWITCHES = ("points", "faction", "rank", "count"), ("unique", "mounted")
_OF_DIAL = ("range", "targets", "arc", "dial")


def _figures(records: Sequence[Record], has_catalog: bool) -> list[dict[str, Any]]:
    faults, figures = Faults(), []
    for name, rows in rows_by_figure(records, has_catalog, faults):
        with faults.at():
            figures.append(_figure(name, rows, has_catalog))
    faults.raise_any()
    return figures


def _figure(name: Cell, rows: Sequence[Record], has_catalog: bool) -> dict[str, Any]:
    figure = {"name": name, **({} if has_catalog else {"points": rows[0]["points"]}), **_shared(rows, _OF_FIGURE)}
    figure |= {key: is_marked(cell) for key, cell in _shared(rows, _SWITCHES).items()}
    if any(row["section"] for row in rows):
        sections = grouped(rows, "section").items()
        figure["sections"] = [{"name": name, **_shared(own, ["facing"]), **_dial(own)} for name, own in sections]
    else:
        figure |= _dial(rows)
    if not has_catalog and "dial" not in figure and "sections" not in figure:
        fix = f"Give it a row for each click or, if it is a note, start it with {quoted(OWN + ' ')}."
        raise InputError(f"{rows[0].place}: {quoted(name)} has no dial, and the sheet names no catalog. {fix}")
    return figure


def _shared(rows: Sequence[Record], keys: Sequence[str]) -> dict[str, Any]:
    return {key: cell for key in keys if (cell := agreed(rows, key))}


def _dial(rows: Sequence[Record]) -> dict[str, Any]:
    keys, clicks = _shared(rows, _OF_DIAL), _in_click_order(rows)
    if not clicks:
        return keys
    if "dial" in keys:
        raise InputError(f"{keys['dial'].place}: the dial is given both here and click by click. Keep one.")
    places = {"": clicks[0].place}
    for number, row in enumerate(clicks):
        places[f"click {number}:"] = row.place
        for stat in STATS:
            places[f"click {number}: {stat}:"] = row[stat].place
            if ability := row[f"{stat} ability"]:
                places[f"click {number}: {stat}: unknown ability"] = ability.place
    return keys | {"dial": Cells(map(_click, clicks), places)}


def _in_click_order(rows: Sequence[Record]) -> list[Record]:
    """Numbered clicks may be sorted any way. Others are in the order of their rows."""
    clicks = [row for row in rows if row.filled(*STATS)]
    if not any(row["click"] for row in clicks):
        return clicks
    faults, numbered = Faults(), dict[int, Record]()
    for row in clicks:
        with faults.at(row["click"].place):
            if (first := numbered.setdefault(parse_int(row["click"], 0, 999), row)) is not row:
                raise InputError(f"this click is also in {first.place}. Give each figure its own name, or a count.")
    faults.raise_any()
    start = 0 if "0" in clicks[0].columns["click"] else 1  # a misspelt name must not pass for a figure of its own
    if gaps := [number for number in range(start, max(numbered)) if number not in numbered]:
        fix = "Add its row, or spell the figure's name and team alike in all of them."
        raise InputError(f"{numbered[max(numbered)].place}: there is no click {gaps[0]} before this one. {fix}")
    return [numbered[number] for number in sorted(numbered)]


def _click(row: Record) -> dict[str, Any]:
    stats = {stat: f"{row[stat]} {row[f'{stat} ability']}".strip() for stat in STATS}
    ticked = [
        name for name, cell in row.filled(*TICKED).items() if normalized(cell) == normalized(name) or is_marked(cell)
    ]
    abilities = [*filter(None, re.split("[;\n]", row["abilities"])), *ticked]
    return stats | ({"abilities": ",".join(abilities)} if abilities else {})


def _notation_of(text: str) -> Notation | None:
    entries = [entry.strip() for entry in re.split("[;,\n]", text[:1000]) if normalized(entry) not in NOTHING]
    names = [entry.lstrip("0123456789 ") for entry in entries]
    if names and all(map(is_ability, names)):
        return Notation("abilities", "abilities", unmistakable=names != entries)
    if text[:1].isdigit() and len(re.findall("[0-9]+", text)) >= len(STATS) and can_read(dial, text):
        return Notation("dial", "clicks")
    if normalized(text) in _SWITCHES:
        return Notation(normalized(text), f"the word {text}")
    return None


def _cells_for(rows: Sequence[Record], key: str, value: Any) -> Iterator[tuple[Sequence[Record], str, object]]:
    """A changed dial goes back into its rows, number by number."""
    if key == "sections":
        for own, section in zip(grouped(rows, "section").values(), value, strict=True):
            yield from _cells_for(own, "dial", section["dial"])
    elif key != "dial":
        yield rows, key, value
    elif not (clicks := _in_click_order(rows)):
        yield rows, key, "; ".join(", ".join(written_stats(click)) for click in dial(value))
    else:
        for row, old, new in zip(clicks, dial(list(map(_click, clicks))), dial(value), strict=False):
            for stat, before, after in zip(STATS, old.stats, new.stats, strict=True):
                if before != after:
                    yield [row], stat, after if row[stat].isdigit() else row[stat].replace(str(before), str(after), 1)


LAYOUT = Layout(
    "wargames",
    columns={
        **dict.fromkeys(["faction", "rank", "unique", "mounted", "targets", "facing", "section", "dial"], ()),
        "range": ("rng",),
        "points": ("pts", "point value"),
        "arc": ("front arc",),
        "click": ("click number", "click no"),
        "speed": ("spd",),
        "attack": ("atk", "att"),
        "defense": ("def", "defence"),
        "damage": ("dmg", "dam"),
        **{f"{stat} ability": (f"{stat} power", f"{stat} special") for stat in STATS},
        "defense ability": ("defence ability", "defense power", "defense special"),
        "abilities": ("ability",),
    },
    stand_ins={
        "team": ("army",),
        "points": ("cost", "point cost"),
        "speed": ("move", "movement"),
        "range": ("ranged", "range value", "attack range", "max range"),
        "targets": ("target", "arrows", "shots", "tgts"),
        "mounted": ("cavalry", "mount", "horse"),
        "click": ("step",),
        "abilities": ("power", "powers", "special", "specials", "special ability", "special abilities", "skills"),
    },
    required=[(*STATS, "points"), ("dial", "points")],
    figures=_figures,
    notation_of=_notation_of,
    cells_for=_cells_for,
    lists=LISTS,
    rows_share_a_name=True,
    entries=dict.fromkeys(TICKED, ()),
    beside={"abilities": "abilities", **{stat: f"{stat} ability" for stat in STATS}},
    numbers=("range",),
    elsewhere=dict.fromkeys(("Fly", "Flies", "Flying", "Flier"), "Write Flight as the speed's ability."),
)
