"""A War Games sheet has a row for each click, or for each figure that is taken from a catalogue.

The first half of this module finds each figure's rows, and refuses a row that could be a click or something else.
The second half turns those rows into the keys of a roster.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any

from simcore.wargames.model.abilities import ABILITIES
from simcore.wargames.model.figures import STATS

from ....inputs.cells import Cell, Cells
from ....inputs.errors import Faults, InputError
from ....inputs.sheets.headings import NOTHING, OWN, TEAM_KEYS, Layout, Notation, Record, agreed, is_marked
from ....inputs.values import can_read, normalized, parse_int, quoted
from .notation import dial, is_ability, written_stats

_LISTS = ("abilities", *(f"{stat} ability" for stat in STATS))
_TICKED = tuple(ability.name for ability in ABILITIES)  # each may have a column, with a tick on the clicks that show it
_AS_A_NOTE = f"If it is a note or a total, start it with {quoted(OWN + ' ')}."
_OF_FIGURE, _SWITCHES = ("points", "faction", "rank", "count"), ("unique", "mounted")
_OF_DIAL = ("range", "targets", "arc", "dial")


def _figures(records: Sequence[Record], has_catalog: bool) -> list[dict[str, Any]]:
    """Return each figure's keys. A figure that is listed twice is there twice."""
    if not (records := [record for record in records if not _is_only_covered(record)]):
        return []
    _check_clicks_follow(records)
    names_once = any(not record.typed("name") and record.filled(*STATS) for record in records)
    places = {record.number: place for place, record in enumerate(records)}
    faults, listed, figures = Faults(), [], []
    for name, rows in _grouped(records, "name").items():
        with faults.at():
            _check_every_cell_has_a_use(rows)
            by_name = not any(row.filled(*STATS) for row in rows)
            listings = _split_at_names(rows) if by_name and has_catalog else _listings(rows, places, names_once)
            listed += [(name, listing) for listing in listings]
    for name, listing in listed:
        with faults.at():
            figures.append(_figure(name, listing, has_catalog))
    faults.raise_any()
    return figures


def _is_only_covered(row: Record) -> bool:
    """A row with nothing but merged cells from above is a click only if they cover its stats, and not its number."""
    return not row.typed().keys() - TEAM_KEYS and (not row.filled(*STATS) or bool(row["click"]))


def _check_clicks_follow(records: Sequence[Record]) -> None:
    """With no numbers, a row is taken for the next click of the figure above. A total, or a new listing, is none."""
    earlier: list[list[int]] = []
    figure: list[list[int]] = []  # its clicks so far
    for before, record in pairwise([records[0], *records]):
        stats = [int(digits[0]) if (digits := re.match("[0-9]{1,9}", record[stat])) else 0 for stat in STATS]
        is_named = record.typed("name")
        goes_on = before.typed("name") and normalized(record["name"]) == normalized(before["name"])
        if (is_named and not goes_on) or record.typed("section"):
            figure = []
        if figure and any(stats) and not record["click"]:
            if not record.typed() and len(before.typed(*STATS)) == len(STATS):
                fix = "Number the clicks in a column called Click."
                raise InputError(f"{record.place}: merged cells fill this row, which may or may not be a click. {fix}")
            # No dial's defense leaps by half and more.
            if _is_sum_of_last(stats, earlier) or stats[2] >= 1.6 * max(each[2] for each in figure) > 0:
                raise InputError(f"{record.place}: this row seems to hold totals of those above it. {_AS_A_NOTE}")
            rises = any(now > then for now, then in zip(stats, figure[-1], strict=True))
            if (record.after_gap and rises) or (is_named and rises and stats == figure[0]):
                fix = "Give another figure its own name, or number the clicks in a column called Click."
                fault = "this may not be the next click of the figure above."
                raise InputError(f"{record.place}: {fault} {fix} {_AS_A_NOTE}")
        if any(stats):
            earlier.append(stats)
            figure.append(stats)


def _is_sum_of_last(stats: Sequence[int], earlier: Sequence[Sequence[int]]) -> bool:
    """Three stats are enough, since a spreadsheet's sum passes over a cell such as 16 Toughness."""
    sums = list(earlier[-1])
    for row in earlier[-2:-100:-1]:
        sums = [so_far + value for so_far, value in zip(sums, row, strict=True)]
        if sum(0 < total == stat for total, stat in zip(sums, stats, strict=True)) >= 3:
            return True
        if sum(total > stat for total, stat in zip(sums, stats, strict=True)) > 1:
            return False
    return False


def _check_every_cell_has_a_use(rows: Sequence[Record]) -> None:
    has_clicks = any(row.filled(*STATS) for row in rows)
    for row in rows:
        if row.filled(*STATS):
            continue
        shown = [*row.typed(*_LISTS).values(), *filter(is_marked, row.typed(*_TICKED).values())]
        if shown:
            raise InputError(f"{shown[0].place}: an ability belongs to a click, and this row has no stats. Add them.")
        if has_clicks and not row["name"] and (stray := row.typed("points", "count")):
            raise InputError(f"{next(iter(stray.values())).place}: this row has no name and no stats. {_AS_A_NOTE}")
    _check_nameless_figures(rows)
    if not any(row["section"] for row in rows) and (facing := agreed(rows, "facing")):
        raise InputError(f"{facing.place}: only a section of a multi-dial figure has a facing. Name the section.")


def _check_nameless_figures(rows: Sequence[Record]) -> None:
    """A row that gives points or a whole dial once more starts another figure, which needs a name."""
    given: set[str] = set()
    for before, row in pairwise([rows[0], *rows]):
        if row.typed("name", "section"):
            given = set()
        # Points may also stand in every row.
        again = given & row.typed("dial", *([] if before["points"] else ["points"])).keys()
        if again:
            fault = f"this row gives {min(again)} again, as another figure would."
            raise InputError(f"{row.place}: {fault} Give it a name.")
        given |= row.typed("points", "dial").keys()


def _split_at_names(rows: Sequence[Record]) -> list[list[Record]]:
    """Each name that is written out starts a listing, unless it only starts another section of the same figure."""
    listings: list[list[Record]] = []
    for row in rows:
        is_new_section = listings and row["section"] and all(row["section"] != each["section"] for each in listings[-1])
        if not listings or (row.typed("name") and not is_new_section):
            listings.append([])
        listings[-1].append(row)
    return listings


def _listings(rows: Sequence[Record], places: dict[int, int], names_once: bool) -> list[Sequence[Record]]:
    """Return the rows of each time that a figure is listed. Numbered clicks say for themselves where they belong."""
    if any(row["click"] for row in rows) or len(rows) == 1:
        return [rows]
    listings, clicks = _split_at_names(rows), [[row[stat] for stat in ("section", *STATS, *_LISTS)] for row in rows]
    fix = "Give a copy a count, a different figure its own name, or each row its number in a Click column."
    again = f"{quoted(str(rows[0]['name']))} may be listed again here, or may go on from row {rows[0].number}. {fix}"
    if any(not row.typed("name") for row in rows) or not any(row.filled(*STATS) for row in rows):
        contents = [[dict(row.cells, team="", count="") for row in listing] for listing in listings]
        if other := next((each for each, its in zip(listings, contents, strict=True) if its != contents[0]), None):
            raise InputError(f"{other[0].place}: {again}")
        return list(listings)
    # The name is in every row, so only the rows' order and the clicks themselves can show a second listing.
    apart = [row for before, row in pairwise(rows) if places[row.number] != places[before.number] + 1]
    period = next(size for size in range(1, len(rows) + 1) if clicks == clicks[:size] * (len(rows) // size))
    repeats = period < len(rows) and (period > 1 or names_once)
    if apart or repeats:
        raise InputError(f"{(apart[0] if apart else rows[period]).place}: {again}")
    return [rows]


def _grouped(records: Sequence[Record], key: str) -> dict[Cell, list[Record]]:
    """Group rows by their value of a key. A row that leaves it empty goes on with the one above."""
    groups: defaultdict[Cell, list[Record]] = defaultdict(list)
    spellings: dict[str, Cell] = {}
    name = records[0][key]
    for record in records:
        name = spellings.setdefault(normalized(record[key]), record[key]) if record[key] else name
        groups[name].append(record)
    return groups


def _figure(name: Cell, rows: Sequence[Record], has_catalog: bool) -> dict[str, Any]:
    figure = {"name": name, **({} if has_catalog else {"points": rows[0]["points"]}), **_shared(rows, _OF_FIGURE)}
    figure |= {key: is_marked(cell) for key, cell in _shared(rows, _SWITCHES).items()}
    if any(row["section"] for row in rows):
        sections = _grouped(rows, "section").items()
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
        name for name, cell in row.filled(*_TICKED).items() if normalized(cell) == normalized(name) or is_marked(cell)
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
    """Yield the cells that hold a key's new value. A changed dial goes back into its rows, number by number."""
    if key == "sections":
        for own, section in zip(_grouped(rows, "section").values(), value, strict=True):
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
    lists=_LISTS,
    rows_share_a_name=True,
    entries=dict.fromkeys(_TICKED, ()),
    beside={"abilities": "abilities", **{stat: f"{stat} ability" for stat in STATS}},
    numbers=("range",),
    elsewhere=dict.fromkeys(("Fly", "Flies", "Flying", "Flier"), "Write Flight as the speed's ability."),
)
