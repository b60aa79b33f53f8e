"""This module finds a file's tables of figures, and reads each of their rows as a record."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import pairwise
from pathlib import Path
from typing import TYPE_CHECKING

from ..cells import Cell
from ..errors import Faults, InputError, located
from ..values import comma_list, normalized, one_of, quoted
from .checks import ColumnsRead, check_other_tab, check_rows_above, check_table
from .grids import Grid, frame_grid, grids_in, letters, read_sheet_file
from .headings import NOTHING, OWN, Layout, Record
from .tables import SheetTable, is_comment, tables_in

if TYPE_CHECKING:
    from pandas import DataFrame

Layouts = Callable[[], Sequence[Layout]]  # a function, which unlike the layouts can be the key of a cache
DITTO_MARKS = ('"', "''", '-"-', "^", "ditto", "same", *"\u201c\u201d\u201e\u2033\u3003")


class NoHeadingsError(InputError):
    """The file holds no figures at all, as a table of results does not."""


@dataclass(frozen=True)
class Sheet(SheetTable):
    """A sheet is a table whose cells are accounted for. A tab with a second row of headings has a second one."""

    @property
    def keys(self) -> dict[int, str]:
        """This gives the key of each column that is read."""
        return self._columns_read.keys

    @property
    def own_columns(self) -> list[str]:
        return self._columns_read.own

    @cached_property
    def catalog(self) -> Cell | None:
        """This is the first catalogue named, which serves any team that names none."""
        return next((record["catalog"] for record in self.records if record["catalog"]), None)

    @cached_property
    def records(self) -> list[Record]:
        faults, rows = Faults(), range(self.heading_row + 1, self.end)
        for (number, column), fault in self.grid.bad_cells.items():
            if number in rows and column in self.keys and (number in self.rows or number not in self.grid.rows):
                faults.add(self.place(number, column), fault)
        for number, row in self.rows.items():
            if not self.grid.title and any(row[len(self.headings) :]):
                fix = f"Put a cell that holds {quoted(self.grid.separator)} in double quotes, or add a heading."
                faults.add(self.place(number), f"it has more cells than there are headings. {fix}")
        faults.raise_any()
        records = list(self._records())
        self._check_commented_figures(records)
        return records

    @cached_property
    def _columns_read(self) -> ColumnsRead:
        return check_table(self)

    def _records(self) -> Iterator[Record]:
        columns, above = defaultdict[str, set[str]](set), dict[int, str]()
        # Some programs put a blank row after every row.
        spacing = min((after - before for before, after in pairwise([self.heading_row, *self.numbers])), default=1)
        gaps = {after for before, after in pairwise(self.numbers) if after - before > spacing} | {*self.numbers[:1]}
        for number, row in self.rows.items():
            texts = {column: row[column] if column < len(row) else "" for column in self.keys}
            texts |= {column: above.get(column, "") for column, text in texts.items() if text in DITTO_MARKS}
            cells, from_above = self._cells(number, texts)
            for key, cell in cells.items():
                columns[key].add(cell)
            if any(cells.values()):
                # What a figure gives once, in its first row, still stands above the next figure.
                lasting = {"team"} if cells["name"] else set(cells) - set(self.layout.lists)
                above = {at: text for at, text in above.items() if self.keys[at] in lasting}
                above |= {at: text for at, text in texts.items() if text}
                yield Record(number, self.place(number), cells, columns, from_above, number in gaps)

    def _cells(self, number: int, texts: dict[int, str]) -> tuple[dict[str, Cell], set[str]]:
        """Return a row's cells by key, and the keys whose every value is in a merged cell that starts higher up."""
        cells, typed_here, seen = dict[str, Cell](), set[str](), dict[tuple[int, int], str]()
        for column, key in self.keys.items():
            origin, is_list = self.grid.origin(number, column), key in self.layout.lists
            # A cell merged across two columns of one value, or across a stat and its ability, counts once.
            is_repeat = origin in seen and (is_list or seen[origin] == key)
            text = "" if is_repeat else _as_typed(texts[column])
            cell = Cell.at(self.place(*origin), "" if is_list and normalized(text) in NOTHING else text)
            cells[key] = cells[key].joined(cell, "\n" if is_list else " ") if key in cells else cell
            seen[origin] = key
            if cell and origin[0] == number:
                typed_here.add(key)
        return cells, {key for key, cell in cells.items() if cell} - typed_here

    def _check_commented_figures(self, records: Sequence[Record]) -> None:
        """If only the first row of a figure is commented out, the rest must not join the figure above."""
        names = [column for column, key in self.keys.items() if key == "name"]
        nameless = {record.number for record in records if not record["name"]}
        for before, number in pairwise(self.numbers):
            row = self.grid.rows[before]
            is_figure = self.grid.text(before, names[0]).strip(f"{OWN} ") and self.has_stats(row, 2)
            if number in nameless and is_comment(row) and is_figure:
                fix = f"Start each of its rows with {quoted(OWN + ' ')}, or give it a count of 0."
                raise InputError(f"{self.place(number)}: this row belongs to a figure that is commented out. {fix}")


def read_sheets(source: "Path | DataFrame", layouts: Layouts) -> tuple[list[Sheet], list[str]]:
    """Return each table that has a game's headings, and the labels of the other tabs, such as one of notes."""
    if not isinstance(source, Path):
        return _sheets_in([frame_grid(source)], "DataFrame", layouts())
    return _sheets_of_file(source, read_sheet_file(source), layouts)


@lru_cache(maxsize=4)
def _sheets_of_file(path: Path, content: bytes | str, get_layouts: Layouts) -> tuple[list[Sheet], list[str]]:
    """One question opens a file several times: for its teams, for a pick, and for what it left unread."""
    layouts = get_layouts()
    grids = grids_in(path, content, lambda headings: max(len(layout.keys_of(headings)) for layout in layouts))
    return _sheets_in(grids, path.name, layouts)


def _sheets_in(grids: Sequence[Grid], file: str, layouts: Sequence[Layout]) -> tuple[list[Sheet], list[str]]:
    labelled = {f"{file}, sheet {quoted(grid.title)}" if grid.title else file: grid for grid in grids if grid.rows}
    found = {label: tables_in(grid, label, layouts) for label, grid in labelled.items()}
    sheets = [
        Sheet(each.grid, each.label, _layout(each, layouts), each.headings, each.first_row, each.heading_row, each.end)
        for tables in found.values()
        for each in tables
    ]
    faults = Faults()
    for label, grid in labelled.items():
        if grid.too_large and (found[label] or not sheets):
            faults.add(label, grid.too_large)
        elif found[label]:
            check_rows_above(found[label][0], faults)
        elif sheets:
            check_other_tab(grid, label, sheets, faults)
    faults.raise_any()
    if not sheets:
        examples = " or ".join(f"name, {comma_list(layout.required[0])}" for layout in layouts)
        raise NoHeadingsError(f"{file}: no row of headings was found. It needs a row such as {examples}.")
    return sheets, [label for label in labelled if not found[label]]


def _layout(table: SheetTable, layouts: Sequence[Layout]) -> Layout:
    """Return the layout that the headings suggest, unless a column called Game names another."""
    column = next((column for column, key in table.headed_keys.items() if key == "game"), None)
    if column is None:
        return table.layout
    games = {normalized(row[column]) for row in table.rows.values() if row[column:] and row[column]}
    if len(games) > 1:
        fix = "Give each game a sheet of its own."
        raise InputError(f"{table.label}: column {letters(column)} names several games. {fix}")
    with located(f"{table.label}, column {letters(column)}"):
        return one_of(min(games, default=table.layout.game), {each.game: each for each in layouts}, "game")


def _as_typed(text: str) -> str:
    """Drop the apostrophe that keeps text from being a formula, and any number format: 3,00 and 3.0E+00 are 3."""
    if re.fullmatch(r"[0-9]{1,4}[.,]00?|[0-9]([.,][0-9]{1,9})?E\+0[0-4]", text):
        return f"{float(text.replace(',', '.')):g}"
    return re.sub(r"^'(?=[=+@-])", "", text)
