"""Which rows of a War Games sheet are one figure's. A row that could be a click or something else is refused."""

import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise

from simcore.wargames.model.abilities import ABILITIES
from simcore.wargames.model.figures import STATS

from ....inputs.cells import Cell
from ....inputs.errors import Faults, InputError
from ....inputs.sheets.headings import OWN, TEAM_KEYS, Record, agreed, is_marked
from ....inputs.values import normalized, quoted

LISTS = ("abilities", *(f"{stat} ability" for stat in STATS))
TICKED = tuple(ability.name for ability in ABILITIES)  # each may have a column, with a tick on the clicks that show it
_AS_A_NOTE = f"If it is a note or a total, start it with {quoted(OWN + ' ')}."


def rows_by_figure(records: Sequence[Record], has_catalog: bool, faults: Faults) -> list[tuple[Cell, Sequence[Record]]]:
    """Each figure's name and rows. A figure that is listed twice is here twice."""
    if not (records := [record for record in records if not _is_only_covered(record)]):
        return []
    _check_clicks_follow(records)
    names_once = any(not record.typed("name") and record.filled(*STATS) for record in records)
    places, figures = {record.number: place for place, record in enumerate(records)}, []
    for name, rows in grouped(records, "name").items():
        with faults.at():
            _check_every_cell_has_a_use(rows)
            by_name = not any(row.filled(*STATS) for row in rows)
            listings = _split_at_names(rows) if by_name and has_catalog else _listings(rows, places, names_once)
            figures += [(name, own_rows) for own_rows in listings]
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
        shown = [*row.typed(*LISTS).values(), *filter(is_marked, row.typed(*TICKED).values())]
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
            raise InputError(
                f"{row.place}: this row gives {min(again)} again, as another figure would. Give it a name."
            )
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
    """The rows of each time that a figure is listed. Numbered clicks say for themselves where they belong."""
    if any(row["click"] for row in rows) or len(rows) == 1:
        return [rows]
    listings, clicks = _split_at_names(rows), [[row[stat] for stat in ("section", *STATS, *LISTS)] for row in rows]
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


def grouped(records: Sequence[Record], key: str) -> dict[Cell, list[Record]]:
    """A row that leaves the key empty goes on with the one above."""
    groups: defaultdict[Cell, list[Record]] = defaultdict(list)
    spellings: dict[str, Cell] = {}
    name = records[0][key]
    for record in records:
        name = spellings.setdefault(normalized(record[key]), record[key]) if record[key] else name
        groups[name].append(record)
    return groups
