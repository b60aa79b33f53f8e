"""Finding a sheet's headings, and the rows under them."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

from .cells import Cell
from .errors import Faults, InputError
from .grids import ROWS_ABOVE_HEADINGS, Grid, frame_grid, letters, read_grids
from .headings import NOTHING, OWN, Layout, Record
from .values import folded, listed, one_of, quoted

if TYPE_CHECKING:
    from pandas import DataFrame


class NoHeadingsError(InputError):
    """The file holds no figures at all, as a table of results does not."""


@dataclass(frozen=True)
class Sheet:
    grid: Grid
    heading_row: int
    layout: Layout
    label: str  # the file, and any tab

    @property
    def headings(self) -> list[str]:
        return self.grid.rows[self.heading_row]

    @cached_property
    def keys(self) -> dict[int, str]:
        return self.layout.keys_of(self.headings)

    @cached_property
    def own_columns(self) -> list[str]:
        below = [row for number, row in self.grid.rows.items() if number > self.heading_row]
        used = {column for row in [self.headings, *below] for column, text in enumerate(row) if text}
        headings = dict(enumerate(self.headings))
        return [headings.get(column) or f"column {letters(column)}" for column in sorted(used - self.keys.keys())]

    @cached_property
    def catalog(self) -> Cell | None:
        """The first one named, which serves any team that names none."""
        return next((record["catalog"] for record in self.records if record["catalog"]), None)

    def place(self, row: int, column: int | None = None) -> str:
        return f"{self.label}, row {row}" + ("" if column is None else f", column {letters(column)}")

    @cached_property
    def records(self) -> list[Record]:
        faults = Faults()
        self._check_headings(faults)
        faults.raise_any()
        for (number, column), fault in self.grid.spoilt.items():
            if number > self.heading_row and column in self.keys:
                faults.add(self.place(number, column), fault)
        records = list(self._records(faults))
        faults.raise_any()
        return records

    def _check_headings(self, faults: Faults) -> None:
        present = list(self.keys.values())
        for column, heading in enumerate(self.headings):
            place, key = self.place(self.heading_row, column), self.keys.get(column)
            keep = f"If the column is your own, start its heading with {OWN}."
            if key is None and (meant := self.layout.resembled(heading, present)):
                faults.add(place, f"unknown heading {quoted(heading)}. Did you mean {quoted(meant)}? {keep}")
            elif key and key not in self.layout.lists and present.count(key) > 1:
                faults.add(place, f"{quoted(heading)} is one of {present.count(key)} columns for {key}. {keep}")
        ways = [()] if "catalog" in present else self.layout.required
        missing = min(([key for key in ("name", *way) if key not in present] for way in ways), key=len)
        if missing and not faults.found:
            faults.add(self.place(self.heading_row), f"there is no column for {listed(missing)}. Add the heading.")

    def _records(self, faults: Faults) -> Iterator[Record]:
        columns = defaultdict[str, set[str]](set)
        for number, row in self.grid.rows.items():
            if number <= self.heading_row or _is_comment(row) or row == self.headings:
                continue
            if not self.grid.title and any(row[len(self.headings) :]):
                fix = f"Put a cell that holds {quoted(self.grid.separator)} in double quotes, or add a heading."
                faults.add(self.place(number), f"it has more cells than there are headings. {fix}")
            cells: dict[str, Cell] = {}
            for column, key in self.keys.items():
                text = _as_typed(row[column]) if column < len(row) else ""
                cell = Cell.at(self.place(number, column), text)
                columns[key].add(text)
                cells[key] = _joined(cells.get(key), cell) if key in self.layout.lists else cell
            if any(cells.values()):
                yield Record(number, self.place(number), cells, columns)


def read_sheets(source: "Path | DataFrame") -> list[Sheet]:
    """Each tab that has a game's headings. The rest, such as a tab of notes, are passed over."""
    grids = read_grids(source, _likeness) if isinstance(source, Path) else [frame_grid(source)]
    file = source.name if isinstance(source, Path) else "DataFrame"
    labels = [f"{file}, sheet {quoted(grid.title)}" if grid.title else file for grid in grids]
    sheets = list(filter(None, map(_sheet, grids, labels)))
    if not sheets:
        examples = " or ".join(f"name, {listed(layout.required[0])}" for layout in _layouts())
        raise NoHeadingsError(f"{file}: no row of headings was found. It needs a row such as {examples}.")
    return sheets


def _layouts() -> Sequence[Layout]:
    """The one import that runs upward: `Roster.load` must read a sheet before anyone knows its game."""
    from ..games import GAMES, layout_for

    return list(map(layout_for, GAMES))


def _likeness(headings: Sequence[str]) -> int:
    return max(len(layout.keys_of(headings)) for layout in _layouts())


def _sheet(grid: Grid, label: str) -> Sheet | None:
    layouts = _layouts()
    top = [number for number in islice(grid.rows, ROWS_ABOVE_HEADINGS) if any(grid.rows[number][1:])]
    sheets = [Sheet(grid, number, layout, label) for number in top for layout in layouts]
    sheet = max(filter(_has_figures, sheets), key=lambda each: len(each.keys), default=None)
    if sheet is None or "game" not in sheet.keys.values():
        return sheet
    column = next(column for column, key in sheet.keys.items() if key == "game")
    below = [row for number, row in grid.rows.items() if number > sheet.heading_row and row != sheet.headings]
    games = {folded(row[column]) for row in below if row[column:] and row[column]}
    if len(games) > 1:
        raise InputError(f"{label}: column {letters(column)} names several games. Give each game a sheet of its own.")
    with (faults := Faults()).at(f"{label}, column {letters(column)}"):
        layout = one_of(min(games, default=sheet.layout.game), {each.game: each for each in layouts}, "game")
    faults.raise_any()
    return replace(sheet, layout=layout)


def _has_figures(sheet: Sheet) -> bool:
    keys = set(sheet.keys.values())
    return {"name", "catalog"} <= keys or any(len(keys & {*way}) >= 2 for way in sheet.layout.required)


def _is_comment(row: Sequence[str]) -> bool:
    """A figure called #1 has other cells."""
    first, *others = filter(None, row)
    return first.startswith(OWN) and (not others or first.startswith(f"{OWN} "))


def _as_typed(text: str) -> str:
    """Without the apostrophe that keeps text from being a formula, or a number format: 3,00 and 3.0E+00 are 3."""
    if re.fullmatch(r"[0-9]{1,4}[.,]00?|[0-9]([.,][0-9]{1,9})?E\+0[0-4]", text):
        return f"{float(text.replace(',', '.')):g}"
    return re.sub(r"^'(?=[=+@-])", "", text)


def _joined(earlier: Cell | None, cell: Cell) -> Cell:
    if folded(cell) in NOTHING:
        return earlier or Cell.at(cell.place, "")
    return Cell.at(f"{earlier.place} or {cell.place.rpartition(' ')[2]}", f"{earlier}\n{cell}") if earlier else cell
