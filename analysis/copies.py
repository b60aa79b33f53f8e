"""A copy of a designer's sheet with some cells changed and marked. Everything else in it stays as it was."""

import io
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple

from .games.collecting import written_out
from .inputs.errors import InputError
from .inputs.grids import WORKBOOKS, is_sheet
from .inputs.headings import OWN, Record
from .inputs.rosters import Roster, value_of
from .inputs.sheets import Sheet
from .inputs.sides import pick_in
from .inputs.teams import SheetTeam, SheetTeams
from .inputs.values import folded, hint, quoted
from .loading import RosterLike, expand, load_roster
from .views.files import Destination, csv_line, put, write_whole

CHANGES = f"{OWN} changed"  # the column that marks them in a text file, which has no colours
_MARK = "FFE699"


class Change(NamedTuple):
    """A figure's new value under a heading, such as `strength`, `count`, `leader` or `team`, or under a new one."""

    figure: str
    heading: str
    value: object  # None empties the cell
    team: str | None = None  # None: every team that has the figure


class _Edits:
    """One tab's new values, by row and column."""

    def __init__(self, sheet: Sheet) -> None:
        self.sheet, self.values = sheet, dict[tuple[int, int], object]()
        self._added: dict[str, int] = {}
        self.width = max(max(column for column, text in enumerate(row) if text) for row in sheet.grid.rows.values()) + 1

    def set(self, rows: Sequence[Record], heading: str, value: object) -> None:
        """In the figure's first row, and in any other that repeats the old value."""
        first, *others = self._columns(heading)
        for row in [rows[0], *(row for row in rows[1:] if self.old(row.number, first))]:
            for column, new in {first: value, **dict.fromkeys(others)}.items():
                if self.old(row.number, column) != ("" if new is None else str(new)):
                    self.values[row.number, column] = new

    def old(self, row: int, column: int) -> str:
        return "".join(self.sheet.grid.rows[row][column : column + 1])

    def _columns(self, heading: str) -> list[int]:
        key = self.sheet.layout.keys_of([heading]).get(0)
        known = [column for column, its_key in self.sheet.keys.items() if its_key == key]
        own = [column for column, its_own in enumerate(self.sheet.headings) if folded(its_own) == folded(heading)]
        if not known + own and heading not in self._added:
            self.values[self.sheet.heading_row, self.width] = heading
            self._added[heading], self.width = self.width, self.width + 1
        return known or own[:1] or [self._added[heading]]


def changes_between(before: Roster, after: Roster) -> list[Change]:
    """What an edit did to a team. A figure that it removed gets a count of 0."""
    old, new = ({str(each["name"]): each for each in written_out(roster)["figures"]} for roster in (before, after))
    team, leaders = str(value_of(before, "name")), [folded(value_of(each, "leader") or "") for each in (before, after)]
    changes = []
    for name, figure in old.items():
        edited = new.get(name, figure | {"count": 0})
        changes += [
            Change(name, key, edited.get(key), team) for key in figure | edited if edited.get(key) != figure.get(key)
        ]
        if leaders[0] != leaders[1] and folded(name) in leaders:
            changes.append(Change(name, "leader", "x" if folded(name) == leaders[1] else None, team))
    return changes


def changes_to_sheets(rosters: Iterable[RosterLike], edited: Sequence[Roster]) -> list[Change]:
    """What edits did to those of these teams that came from sheets."""
    changes = []
    for given, after in zip(expand(rosters), edited, strict=True):
        if _sheet_of(given):
            made = changes_between(before := load_roster(given), after)
            # Picked figures are no team of the sheet, whose counts and leaders are therefore not theirs.
            of_figures = [each._replace(team=None) for each in made if each.heading not in ("count", "leader")]
            changes += of_figures if isinstance(given, str) and not before.sheet and pick_in(given) else made
    return changes


def sheets_among(rosters: Iterable[RosterLike]) -> list[Path]:
    return list(dict.fromkeys(filter(None, map(_sheet_of, expand(rosters)))))


def copy_sheets(rosters: Iterable[RosterLike], changes: Sequence[Change], folder: Destination) -> list[Path]:
    """Copy each sheet among these rosters into a folder, with the changes that concern it. No file is replaced."""
    copies = []
    for source in sheets_among(rosters):
        roster = Roster.load(source)
        teams, figures = roster.sheet.names if roster.sheet else [], [each["name"] for each in roster["figures"]]
        own = [each for each in changes if each.figure in figures and each.team in (None, *teams)]
        # In a pool, the second figure of one name is told apart by its team.
        apart = {f"{figure} ({team})": (figure, team) for figure in figures for team in teams}
        namesakes = [(each, *apart[each.figure]) for each in changes if each.figure in apart and each not in own]
        own += [each._replace(figure=figure, team=team) for each, figure, team in namesakes]
        paths = (Path(folder, f"{source.stem}{f'-{number}' * (number > 1)}{source.suffix}") for number in count(1))
        copies.append(write_copy(roster, own, next(path for path in paths if not path.expanduser().exists())))
    return copies


def write_copy(roster: Roster, changes: Iterable[Change], destination: Destination) -> Path:
    """Copy the file that a roster came from, in its own format, and return the copy's path. Raises `OSError`.

    A workbook's changed cells are coloured and note their old values. A text file gains a column that lists them.
    """
    if roster.sheet is None or roster.path is None:
        raise InputError(f"{roster.source} is not a sheet in a file, so it cannot be copied.")
    source, path = roster.path, Path(destination).expanduser()
    path = path / source.name if path.is_dir() else path.with_suffix(source.suffix)
    if path.exists() and path.samefile(source):
        raise InputError(f"{path}: the copy would replace the sheet itself. Name another place for it.")
    whole = Roster.load(source).sheet
    assert whole is not None
    tabs = {team.sheet.label: _Edits(team.sheet) for team in whole.teams}
    for change in changes:
        for team, rows in _rows_of(change, whole):
            for cell in team.sheet.layout.cells_for(rows, change.heading, change.value):
                tabs[team.sheet.label].set(*cell)
    is_workbook = source.suffix.lower() in WORKBOOKS
    write_whole(path, _workbook(source, tabs.values()) if is_workbook else _text(*tabs.values()))
    return path


def _sheet_of(roster: RosterLike) -> Path | None:
    written = pick.collection if isinstance(roster, str) and (pick := pick_in(roster)) else roster
    path = written.path if isinstance(written, Roster) else written
    return Path(path).expanduser().resolve() if isinstance(path, str | Path) and is_sheet(Path(path)) else None


def _rows_of(change: Change, whole: SheetTeams) -> Iterator[tuple[SheetTeam, list[Record]]]:
    names = []
    for team in (whole if change.team is None else whole.only(change.team)).teams:
        rows, name = [], ""
        for record in team.records:
            names.append(name := record["name"] or name)
            rows += [record] * (folded(name) == folded(change.figure))
        if rows:
            yield team, rows
    if folded(change.figure) not in map(folded, names):
        raise InputError(f"the sheet has no figure {quoted(change.figure)}. {hint(change.figure, names)}")


def _text(edits: _Edits) -> bytes:
    sheet, notes = edits.sheet, defaultdict[int, list[str]](list)
    marks = sheet.headings.index(CHANGES) if CHANGES in sheet.headings else edits.width
    width = max(edits.width, marks + 1)
    rows = {number: [*row, *[""] * width][:width] for number, row in sheet.grid.rows.items()}
    for (number, column), value in edits.values.items():
        rows[number][column] = "" if value is None else str(value)
        notes[number].append(f"{rows[sheet.heading_row][column]} was {edits.old(number, column) or 'empty'}")
    for number, changed in notes.items():
        rows[number][marks] = "; ".join(changed)
    rows[sheet.heading_row][marks] = CHANGES
    lines = (csv_line(rows.get(number, []), sheet.grid.separator, guard=False) for number in range(1, max(rows) + 1))
    return "".join(lines).encode("utf-8-sig")


def _workbook(source: Path, tabs: Iterable[_Edits]) -> bytes:
    from openpyxl import load_workbook

    workbook = load_workbook(source, keep_vba=source.suffix.lower() == ".xlsm", rich_text=True)
    values, content = load_workbook(source, data_only=True), io.BytesIO()
    for edits in tabs:
        tab, sheet = workbook[edits.sheet.grid.title], edits.sheet
        # Saving drops the values of formulas, so those that are read give way to their values.
        for row in tab.iter_rows(min_row=sheet.heading_row, max_row=max(sheet.grid.rows), max_col=edits.width):
            for cell in (row[column] for column in sheet.keys if row[column].data_type == "f"):
                put(cell, values[tab.title][cell.coordinate].value)
        for (number, column), value in edits.values.items():
            _mark(tab, number, column + 1, value, edits.old(number, column))
    workbook.save(content)
    return content.getvalue()


def _mark(tab: Any, row: int, column: int, value: object, old: str) -> None:
    from openpyxl.comments import Comment
    from openpyxl.styles import PatternFill

    for merged in [each for each in tab.merged_cells.ranges if tab.cell(row, column).coordinate in each]:
        tab.unmerge_cells(str(merged))
    put(cell := tab.cell(row, column), value)
    cell.fill = PatternFill("solid", fgColor=_MARK)
    if old and not cell.comment:
        cell.comment = Comment(f"Was {old}", "warbalance")
