"""This module finds which cells of a designer's sheet must change for it to hold the teams that were measured."""

import os
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple, Self

from ..inputs.copy_names import without_number
from ..inputs.errors import InputError
from ..inputs.sheets.grids import WORKBOOKS, is_sheet
from ..inputs.sheets.headings import Record
from ..inputs.sheets.records import DITTO_MARKS, Sheet
from ..inputs.sheets.teams import SheetTeam
from ..inputs.values import normalized, parse_int, quoted, value_of
from ..loading.catalogues import uncounted
from ..loading.roster_reader import written_out
from ..loading.rosters import Roster
from ..loading.sides import pick_in
from ..loading.teams import RosterLike, load_roster
from .marks import Marks, marked_workbook
from .roster_toml import catalogue_seen_from

FigureKeys = dict[str, Any]  # its keys and values, in full


class Origin(NamedTuple):
    """A roster came from this part of a sheet: one team, figures picked by name, or else all of it."""

    path: Path
    team: str | None = None
    pick: str | None = None

    @classmethod
    def of(cls, given: RosterLike) -> Self | None:
        """Return None for a roster that came from no sheet in a file."""
        pick = pick_in(given) if isinstance(given, str) else None
        written = pick.collection if pick else given.path if isinstance(given, Roster) else given
        if not isinstance(written, str | os.PathLike) or not is_sheet(path := Path(written).expanduser().absolute()):
            return None
        roster = load_roster(given)
        if pick and not roster.sheet:
            return cls(path, pick=pick.figures)
        return cls(path) if roster.sheet and len(roster.sheet.teams) > 1 else cls(path, str(value_of(roster, "name")))


class NewColumn(NamedTuple):
    """This column is to be added, with a value for each figure of a pool."""

    heading: str
    values: Sequence[tuple[FigureKeys, object]]


@dataclass(eq=False)
class _SheetFigure:
    """One of these stands for a figure of the sheet, however many copies it has."""

    team: SheetTeam
    typed: Mapping[str, Any]  # without what it takes from a catalogue
    figure: FigureKeys
    rows: list[Record]


class SheetCopy:
    """Raise `InputError` if the sheet cannot hold these rosters. Read the copy back to be sure that it does."""

    def __init__(self, rosters: Sequence[tuple[Origin, Roster]]) -> None:
        self.source, self._origins = rosters[0][0].path, [origin for origin, _ in rosters]
        whole = Roster.load(self.source).sheet
        assert whole is not None
        self._whole = whole
        self._in_order = [origin.team for origin in self._origins] == whole.names
        self._entries = [entry for team in whole.teams for entry in _entries(team, self.source)]
        self._becomes: dict[_SheetFigure, list[FigureKeys]] = {}
        self._leaders: dict[int, object] = {}  # by the place of the team
        for place, (origin, roster) in enumerate(rosters):
            if not origin.pick:
                self._take_teams([place] if self._in_order else self._teams_of(origin), roster)
        for origin, roster in rosters:
            if origin.pick:
                self._take_pick(origin.pick, roster)

    def arguments(self, copy: Path) -> list[str]:
        """Return the arguments that name the same rosters in a copy at this path, in their order."""
        if self._in_order:
            return [str(copy)]
        several = len(self._whole.teams) > 1
        parts = (origin.pick or (origin.team if several else None) for origin in self._origins)
        return [f"{copy}:{part}" if part else str(copy) for part in parts]

    def content(self, folder: Path, column: NewColumn | None = None) -> bytes:
        """Return the bytes of a copy that is to stand in this folder."""
        cells = _CellChanges([sheet for team in self._whole.teams for sheet, _ in team.parts])
        placed = [(entry, *each) for entry in self._entries for each in self._rewrite(entry, cells)]
        for place, team in enumerate(self._whole.teams):
            own = [(figure, rows) for entry, figure, rows in placed if entry.team is team]
            if place in self._leaders and normalized(self._leaders[place]) != normalized(team.table.get("leader", "")):
                _mark_leader(cells, team, own, self._leaders[place])
            if cells.tabs[team.sheet.grid.title].has_new_rows and any(record["team"] for record in team.records):
                # A team's name that is written once holds for the rows below it, but a new row repeats it.
                for record in (each for _, rows in own for each in rows if each["name"] and not each["team"]):
                    cells.set([record], "team", team.table["name"])
        for record in (each for each in cells.records if each["catalog"]):
            cells.set([record], "catalog", catalogue_seen_from(folder, record["catalog"], self.source.parent))
        if column:
            for _, figure, rows in placed:
                value = next((value for pooled, value in column.values if _is_pooled_as(figure, pooled)), None)
                cells.set(rows, column.heading, value)
        if self.source.suffix.lower() not in WORKBOOKS:
            return cells.tabs[""].as_text(self._whole.teams[0].sheet.grid.separator)
        try:
            return marked_workbook(self.source, cells.tabs)
        except Exception as error:  # openpyxl raises whatever a part that it cannot handle leads to
            raise InputError(f"the workbook has a part that cannot be copied ({quoted(str(error))}).") from None

    def _teams_of(self, origin: Origin) -> list[int]:
        if origin.team is None or len(self._whole.teams) == 1:
            return list(range(len(self._whole.teams)))
        return [self._whole.names.index(self._whole.only(origin.team).names[0])]

    def _take_teams(self, places: Sequence[int], roster: Roster) -> None:
        entries = [each for each in self._entries if any(each.team is self._whole.teams[place] for place in places)]
        for entry, figures in zip(entries, _successors([each.figure for each in entries], roster), strict=True):
            self._take(entry, figures)
        if len(places) == 1:
            self._leaders[places[0]] = value_of(roster, "leader") or ""

    def _take_pick(self, pick: str, roster: Roster) -> None:
        """Take the changes to picked figures. How many are picked is no part of the sheet."""
        picked = written_out(load_roster(f"{self.source}:{pick}"))["figures"]
        for before, figures in zip(picked, _successors(picked, roster), strict=True):
            if [str(each.get("count", 1)) for each in figures] != [str(before.get("count", 1))]:
                fault = "is picked by name, and a row cannot say how many are picked."
                raise InputError(f"{quoted(before['name'])} {fault}")
            for entry in (each for each in self._entries if _is_pooled_as(each.figure, before)):
                kept = next(iter(self._becomes.get(entry, [])), entry.figure)
                own = {key: value for key, value in kept.items() if key in ("name", "count")}
                self._take(entry, [uncounted(figures[0]) | own])

    def _take(self, entry: _SheetFigure, figures: list[FigureKeys]) -> None:
        if list(map(_comparable, self._becomes.setdefault(entry, figures))) != list(map(_comparable, figures)):
            raise InputError(f"both teams take {quoted(entry.figure['name'])} from one row, and need it to differ.")

    def _rewrite(self, entry: _SheetFigure, cells: "_CellChanges") -> Iterator[tuple[FigureKeys, list[Record]]]:
        """Yield each figure that the entry becomes, and its rows. All but the first get new ones."""
        layout, old = entry.team.sheet.layout, entry.figure
        for number, figure in enumerate(self._becomes.get(entry, [old]) or [old | {"count": 0}]):
            rows = cells.new_rows(entry.rows) if number else entry.rows
            changes = {key: figure.get(key) for key in old | figure if figure.get(key) != old.get(key)}
            if changes and figure.keys() - _in_full(entry.team, [{**entry.typed, **changes}], self.source)[0].keys():
                changes = figure  # with a defining key of its own, it takes nothing from the catalogue
            for key, value in changes.items():
                try:
                    new_cells = list(layout.cells_for(rows, key, value))
                except ValueError:
                    raise InputError(f"the rows of {quoted(old['name'])} cannot hold its new {key}.") from None
                for cell in new_cells:
                    cells.set(*cell)
                for own_column in layout.entries if key == layout.lists[0] else ():
                    cells.set(rows, own_column, None)  # the list now has what a column such as Blast gave
            if number:
                cells.set(rows, "leader", None)
                for row in () if layout.rows_share_a_name else rows[1:]:
                    for key in row.from_above:
                        cells.set([row], key, None)  # or the row would start another figure
            yield figure, rows


class _CellChanges:
    """This gathers the changes to a file's tables, by row and heading."""

    def __init__(self, sheets: Sequence[Sheet]) -> None:
        tables = {(sheet.label, sheet.heading_row): sheet for sheet in sheets}.values()
        self.tabs = {sheet.grid.title: Marks(dict(sheet.grid.rows)) for sheet in tables}
        self.records = [record for sheet in tables for record in sheet.records]
        self._sheets = {record.place: sheet for sheet in tables for record in sheet.records}
        for sheet in tables:
            marks = self.tabs[sheet.grid.title]
            marks.headings[sheet.heading_row] = dict(enumerate(sheet.headings))
            numbers = [*range(sheet.first_row, sheet.heading_row + 1), *(record.number for record in sheet.records)]
            marks.read |= {(number, column) for number in numbers for column in sheet.keys}
            for record in sheet.records:
                marks.rows[record.number] = list(_as_read(sheet, record))

    def set(self, rows: Sequence[Record], heading: str, value: object) -> None:
        """Set a value in a figure's first row, and in any other that repeats the old one. A list is given once."""
        for row in rows:
            sheet = self._sheets[row.place]
            marks, columns = self.tabs[sheet.grid.title], _columns(sheet, heading)
            if not columns and value is not None and row is rows[0]:
                columns = [marks.new_column(heading, sheet.heading_row)]
            for column in columns:
                repeats = marks.old(row.number, column) and heading not in sheet.layout.lists
                marks.set(row.number, column, value if column == columns[0] and (row is rows[0] or repeats) else None)

    def new_rows(self, rows: Sequence[Record]) -> list[Record]:
        marks, last = self.tabs[self._sheets[rows[0].place].grid.title], max(row.number for row in rows)
        return [replace(row, number=marks.new_row(row.number, last)) for row in rows]


def _as_read(sheet: Sheet, record: Record) -> Iterator[str]:
    """Yield a row with its ditto marks written out. A cell merged across one value's columns is in the first alone."""
    grid, row = sheet.grid, record.number
    for column, text in enumerate(grid.rows[row]):
        key, is_merged = sheet.keys.get(column), grid.origin(row, column)[1] < column
        if is_merged and key in (None, sheet.keys.get(column - 1), *sheet.layout.lists):
            yield ""
        elif key and text in DITTO_MARKS and _columns(sheet, key) == [column]:
            yield record[key] or text
        else:
            yield text


def _columns(sheet: Sheet, heading: str) -> list[int]:
    known = [column for column, key in sheet.keys.items() if key == heading]
    own = (column for column, its_own in enumerate(sheet.headings) if normalized(its_own) == normalized(heading))
    return known or [column for column in own if column not in sheet.keys][:1]


def _mark_leader(
    cells: _CellChanges, team: SheetTeam, figures: list[tuple[FigureKeys, list[Record]]], leader: object
) -> None:
    cells.set(team.records, "leader", None)
    rows = {normalized(figure["name"]): own for figure, own in figures}
    if own := rows.get(normalized(leader)) or rows.get(normalized(without_number(str(leader)))):
        cells.set(own[:1], "leader", "x")


def _entries(team: SheetTeam, source: Path) -> Iterator[_SheetFigure]:
    """A row with no name goes on with the one above. Each listing of one name has as many rows as the others."""
    typed, rows, first = team.table["figures"], defaultdict[str, list[Record]](list), team.records[0]
    for record in team.records:
        first = record if record["name"] else first
        if first["count"] != "0":
            rows[normalized(first["name"])].append(record)
    listings = Counter(normalized(each["name"]) for each in typed)
    sizes = {name: len(rows[name]) // times for name, times in listings.items()}
    for own, figure in zip(typed, _in_full(team, typed, source), strict=True):
        name = normalized(own["name"])
        yield _SheetFigure(team, own, figure, rows[name][: sizes[name]])
        del rows[name][: sizes[name]]


def _in_full(team: SheetTeam, figures: Sequence[Mapping[str, Any]], source: Path) -> list[FigureKeys]:
    return list(written_out(Roster.of(team.table | {"figures": list(figures)}, source))["figures"])


def _count_of(figure: FigureKeys) -> int:
    return parse_int(figure.get("count", 1), 0, sys.maxsize)


def _successors(before: Sequence[FigureKeys], roster: Roster) -> list[list[FigureKeys]]:
    """Return what each figure became: itself, its copies one by one, a figure of another name, or nothing."""
    left, names = list(written_out(roster)["figures"]), {normalized(each["name"]) for each in before}
    successors = []
    for figure in before:
        name, count = normalized(figure["name"]), _count_of(figure)
        same = [each for each in left if normalized(each["name"]) == name]
        copies = [each for each in left if normalized(without_number(str(each["name"]))) == name]
        successors.append(same[:1] or [each for each in copies if normalized(each["name"]) not in names][:count])
        for each in successors[-1]:
            left.remove(each)
    for figure, own in zip(before, successors, strict=True):
        missing = _count_of(figure) - len(own)
        if not own or (normalized(own[0]["name"]) != normalized(figure["name"]) and missing > 0):
            own += left[: missing if own else 1]
            left = [each for each in left if not any(each is taken for taken in own)]
    if left:
        raise InputError(f"it has no row for {quoted(left[0]['name'])}.")
    return successors


def _is_pooled_as(figure: FigureKeys, pooled: FigureKeys) -> bool:
    """A pool has no counts, and calls different figures of one name `Name (Team)`."""
    name, pooled_name = normalized(figure["name"]), normalized(pooled["name"])
    if pooled_name != name and not pooled_name.startswith(f"{name}("):
        return False
    return _comparable(uncounted(figure) | {"name": ""}) == _comparable(uncounted(pooled) | {"name": ""})


def _comparable(figure: FigureKeys) -> dict[str, str]:
    return {key: normalized(value) for key, value in figure.items()}
