"""A `Roster` holds a team as it is written, before it is read: in a file, bundled, or made in Python."""

import os
from collections.abc import Iterable, Iterator, Mapping
from copy import deepcopy
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from ..games import adapter_for, every_adapter, sheet_layouts
from ..games.adapter import GameAdapter
from ..inputs.amounts import added, is_change
from ..inputs.errors import InputError
from ..inputs.files import bundled_files, opened, read_toml, with_plus_signs
from ..inputs.sheets.grids import SHEETS, TEXT_SHEETS, WORKBOOKS, is_sheet
from ..inputs.sheets.records import NoHeadingsError, read_sheets
from ..inputs.sheets.teams import SheetTeams, teams_in
from ..inputs.values import comma_list, hint, normalized, one_of, quoted, value_of

if TYPE_CHECKING:
    from pandas import DataFrame


class Roster(Mapping[str, Any]):
    """A roster holds the keys and values of its TOML file. Every change returns a new roster.

    >>> pair = Roster("Pair", [dict(name="Ox", dexterity="3D", strength="5D", armor="3D", willpower="2D", count=2)])
    >>> stronger = pair.edit("Ox", strength="6D").renamed("Stronger pair")

    Its values are checked when a question is asked of it, just as a file's are.
    """

    def __init__(self, name: str, figures: Iterable[Mapping[str, Any]] = (), **keys: Any) -> None:
        self._table: dict[str, Any] = deepcopy({"name": name, **keys, "figures": list(figures)})
        self.path: Path | None = None  # of the file that it came from, changed since or not
        self.sheet: SheetTeams | None = None  # what else its sheet said, if it came from one
        self._edited = False

    @classmethod
    def load(cls, roster: "str | os.PathLike[str] | DataFrame", team: str | None = None) -> Self:
        """Read a file, a DataFrame, or a bundled roster by name. Of a sheet, take one team or else every figure."""
        source = locate(roster) if isinstance(roster, str | os.PathLike) else roster
        if isinstance(source, Path) and not is_sheet(source):
            return cls.of(with_plus_signs(source, read_toml(source), ["figures"]), source)
        sheet = teams_in(source, sheet_layouts)
        return cls._of_sheet(sheet if team is None else sheet.only(team), source if isinstance(source, Path) else None)

    def teams(self) -> list[Self]:
        """Return a roster for each team of a sheet. Any other roster is one team."""
        if self.sheet:
            self.sheet.check_teams()
        return self.parts()

    def parts(self) -> list[Self]:
        """Return what `teams` does, to take figures from, whether or not each could play as a team."""
        return [self._of_sheet(team, self.path) for team in self.sheet.apart()] if self.sheet else [self]

    def one_team(self) -> Self:
        if len(teams := self.teams()) > 1:
            names = comma_list(quoted(team["name"]) for team in teams)
            fix = f"{self.path}:{teams[0]['name']}" if self.path else f"Roster.load(frame, {teams[0]['name']!r})"
            raise InputError(f"{self.source} holds several teams: {names}. Name one, as in {fix}")
        return self

    @classmethod
    def _of_sheet(cls, sheet: SheetTeams, path: Path | None) -> Self:
        roster = cls.of(sheet.together(), path)
        roster.sheet = sheet
        return roster

    @classmethod
    def of(cls, table: Mapping[str, Any], path: Path | None = None) -> Self:
        roster = cls("")
        roster._table, roster.path = dict(table), path
        return roster

    @property
    def source(self) -> str:
        """Messages call the roster by these words."""
        if self.path is None:
            return f"roster {quoted(value_of(self, 'name') or 'with no name')}"
        return f"{self.path}, as changed in Python" if self._edited else str(self.path)

    @property
    def folder(self) -> Path:
        """The path of its catalogue starts from this folder."""
        return self.path.parent if self.path else Path()

    @property
    def adapter(self) -> GameAdapter:
        """This is the adapter of the game that it names, or else of the game that its first figure's keys show."""
        adapter = adapter_for(value_of(self, "game") or None)
        figures = value_of(self, "figures")
        first = figures[0] if isinstance(figures, list) and figures and isinstance(figures[0], Mapping) else {}
        if value_of(self, "game") or all(map(adapter.figure_form.field_of, first)):
            return adapter  # without importing another game
        for other in every_adapter():
            if any(value_of(first, key) for key in other.figure_form.defining_keys):
                return other
        return adapter

    def figure(self, name: str) -> dict[str, Any]:
        """Return a copy of one figure's keys and values, such as another roster can `add`."""
        return dict(self._figures()[self._place_of(name)])

    def edit(self, figure: str, /, **changes: Any) -> Self:
        """Give one figure other values. None removes a key, and text with a sign, such as "+1", adds to it."""
        figures, place = self._figures(), self._place_of(figure)
        for key, change in changes.items():
            if is_change(change) and self.adapter.figure_form.adds(normalized(key), change):
                if (old := value_of(figures[place], normalized(key))) is None:
                    raise InputError(f"{quoted(figure)} has no key {key} to add to. Give its new value, or use edit=.")
                changes[key] = added(old, change)
        figures[place] = _changed(figures[place], changes)
        follows = "name" in changes and self._leads(figure)
        return self._with(figures=figures, **({"leader": changes["name"]} if follows else {}))

    def add(self, figure: Mapping[str, Any] | None = None, /, **keys: Any) -> Self:
        """Add one figure, given as a mapping, as keywords, or as a mapping with changes."""
        return self._with(figures=[*self._figures(), _changed(figure or {}, keys)])

    def without(self, figure: str) -> Self:
        figures = self._figures()
        del figures[self._place_of(figure)]
        return self._with(figures=figures, **({"leader": None} if self._leads(figure) else {}))

    def led_by(self, figure: str | None) -> Self:
        return self._with(leader=figure)

    def renamed(self, name: str) -> Self:
        return self._with(name=name)

    def __getitem__(self, key: str) -> Any:
        return self._table[key]

    def __iter__(self) -> Iterator[str]:
        return iter(self._table)

    def __len__(self) -> int:
        return len(self._table)

    def __repr__(self) -> str:
        return f"Roster.of({self._table!r})"

    def _with(self, **changes: Any) -> Self:
        roster = self.of(_changed(self.one_team(), changes), self.path)
        roster._edited = True
        return roster

    def _figures(self) -> list[Mapping[str, Any]]:
        return deepcopy(list(map(figure_table, value_of(self, "figures") or ())))

    def _place_of(self, figure: str) -> int:
        places = {str(value_of(each, "name")): place for place, each in enumerate(self._figures())}
        return one_of(figure, places, "figure")

    def _leads(self, figure: str) -> bool:
        return normalized(value_of(self, "leader") or "") == normalized(figure)


def figure_table(entry: Any) -> Any:
    """Return an entry of a list of figures as a table, since a name alone may stand for one."""
    return {"name": entry} if isinstance(entry, str) else entry


def is_scenario(table: Mapping[str, Any]) -> bool:
    """Tell a scenario from the rosters beside which it may be kept."""
    keys = set(map(normalized, table)) - {"name", "game", "description"}
    if "figures" in keys:
        return False
    return "settings" in keys or any(keys & set(map(normalized, each.scenario_keys())) for each in every_adapter())


def _changed(table: Mapping[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
    written = {normalized(key): key for key in table}
    merged = {**table, **{written.get(normalized(key), key): value for key, value in changes.items()}}
    return deepcopy({key: value for key, value in merged.items() if value is not None})


def bundled_paths() -> dict[str, Path]:
    """Return the bundled rosters by name."""
    return bundled_files("*.toml", "*/*.toml")


def bundled_catalogues(game: str = "*") -> dict[str, Path]:
    return bundled_files(f"{game}/catalogues/*.toml")


def locate(roster: str | os.PathLike[str]) -> Path:
    """Return the file that a roster argument means. A user's own file comes before a bundled one."""
    path = Path(os.path.expanduser(roster))
    if os.path.isdir(path):
        raise InputError(f"{quoted(os.fspath(roster))} is a folder. Name a roster file.")
    for candidate in (path, Path(f"{path}.toml")):
        if os.path.exists(candidate):
            return candidate
    bundled = bundled_paths()
    if found := value_of(bundled, path):
        return Path(found)
    for name, catalogue in bundled_catalogues().items():
        if normalized(name) == normalized(path):
            example = f"{name}:{','.join(figure['name'] for figure in read_toml(catalogue)['figures'][:2])}"
            raise InputError(f"{quoted(name)} is a collection. Pick a team from it by name, as in {quoted(example)}.")
    neighbours = [str(each) for each in _files_in(path.parent)] if os.path.isdir(path.parent) else []
    choices = [*neighbours, *bundled]
    raise InputError(f"{quoted(os.fspath(roster))} is neither a file nor a bundled roster. {hint(path, choices)}")


def rosters_in(folder: Path) -> list[Path]:
    return list(filter(could_be_roster, _files_in(folder)))


def could_be_roster(path: Path) -> bool:
    """Say no to the results, studies, scenarios and tactics that lie among rosters, but yes to a faulty file."""
    if path.name.startswith((".", "~$")) or path.suffix.lower() not in (".toml", *TEXT_SHEETS, *WORKBOOKS):
        return False
    try:
        if is_sheet(path):
            read_sheets(path, sheet_layouts)
            return True
        table = read_toml(path)
        return all(value_of(table, key) is None for key in ("rosters", "rules")) and not is_scenario(table)
    except NoHeadingsError:
        opened.discard(path.resolve())  # an earlier result may be replaced
        return False
    except InputError:
        return True


def _files_in(folder: Path) -> list[Path]:
    return sorted(path for path in folder.glob("[!.]*") if path.suffix.lower() in (".toml", *SHEETS) and path.is_file())
