"""`RosterFiles` writes rosters and marked sheets that read back as what was measured. It never changes an old file."""

import json
import os
import re
import warnings
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path
from typing import NamedTuple

from simcore.contract import Figure, Team
from simcore.random_keys import key_of

from ..games import adapter_for
from ..inputs.errors import InputError, located
from ..inputs.values import quoted, value_of
from ..loading.collections import FigurePool
from ..loading.edits import Edits
from ..loading.roster_reader import read_team, written_out
from ..loading.rosters import Roster, rosters_in
from ..loading.teams import RosterLike, expand, load_roster, load_team, pool_rosters
from ..views.files import Destination, FileSet, check_folder, has_content
from .roster_toml import as_toml, typed_in
from .sheet_copies import NewColumn, Origin, SheetCopy


class MeasuredRoster(NamedTuple):
    """This is a roster as it was measured, and where it came from."""

    roster: Roster
    team: Team | None = None  # as it was played; None for part of a pool, whose figures played in all kinds of team
    origin: Origin | None = None
    new_leader: bool = False  # a fix chose its leader

    def check(self, written: RosterLike) -> str | None:
        """Raise `InputError` unless this reads as what was measured. Return any leader that `--leader` must name."""
        if self.team is None:
            _compare(_one_by_one(load_roster(written)), _one_by_one(self.roster))
            return None
        team = load_team(written)
        _compare(team.figures, self.team.figures)
        if _leader(team) == (leader := _leader(self.team)):
            return None
        if leader and self.origin and self.origin.pick and not self.new_leader:
            return leader
        raise InputError(f"{quoted(self.team.name)} would not be led by {quoted(leader) if leader else 'nobody'}.")


def origins_of(rosters: Iterable[RosterLike]) -> list[Origin | None]:
    return list(map(Origin.of, expand(rosters)))


def sheets_of_pool(pool: Sequence[RosterLike], edit: Edits) -> list[MeasuredRoster]:
    """Return those of a pool's rosters that came from sheets, as edited."""
    if not any(origins := origins_of(pool)):
        return []
    rosters = pool_rosters(pool, edit)
    return [MeasuredRoster(roster, origin=origin) for roster, origin in zip(rosters, origins, strict=True) if origin]


def column_of(heading: str, pool: FigurePool, values: Mapping[str, object]) -> NewColumn:
    return NewColumn(heading, [(pool.figure(name), value) for name, value in values.items()])


def _one_by_one(roster: Roster) -> list[Figure]:
    game, figures = roster.adapter.game.name, written_out(roster)["figures"]
    singles = ({"name": "Pool", "game": game, "figures": [each | {"count": 1}]} for each in figures)
    return [read_team(Roster.of(each), roster.source).figures[0] for each in singles]


def _compare(read: Sequence[Figure], measured: Sequence[Figure]) -> None:
    """The order of a roster's figures changes no battle."""
    ours, theirs = (sorted((each.name, each.profile) for each in figures) for figures in (read, measured))
    if ours != theirs:
        name, _ = min(set(theirs) - set(ours) or set(ours) - set(theirs) or ours)
        raise InputError(f"{quoted(name)} would not play as it was measured.")


def _leader(team: Team) -> str | None:
    place = adapter_for(team.game).leader_of(team)
    return None if place is None else team.figures[place].name


SHEETS = "sheets"  # a folder of their own, so that no team is in the main folder twice
_DEVICES = re.compile(r"con|prn|aux|nul|(com|lpt)\d")  # names that Windows keeps for itself
_ADVICE = "Nothing is ever overwritten: name a new or empty folder."


@dataclass
class SavedFiles:
    """These files were put in a folder."""

    folder: Path
    rosters: dict[str, list[Path]] = field(default_factory=dict)  # by subfolder
    copies: dict[Path, list[str]] = field(default_factory=dict)  # each with the arguments that name its rosters
    leaders: dict[int, str] = field(default_factory=dict)  # that figures picked from a copy need, by their place
    uncopied: dict[Path, str] = field(default_factory=dict)  # why, by sheet

    def sentences(self, marked: str) -> list[str]:
        """Say what became of each sheet. `marked` says what a copy has."""
        return [*(f"{path} is a copy of your sheet, with {marked}." for path in self.copies), *self._omissions()]

    def paths(self) -> list[Path]:
        """Return every file written, and warn of each sheet with no copy, since the caller sees no sentences."""
        for omission in self._omissions():
            warnings.warn(omission, stacklevel=3)
        return [*(path for paths in self.rosters.values() for path in paths), *self.copies]

    def _omissions(self) -> list[str]:
        return [f"No copy of {sheet.name} was written: {why}" for sheet, why in self.uncopied.items()]


def uncopied_in(written: SavedFiles | None) -> list[dict[str, str]]:
    """Return the sheets that have no copy, as the JSON gives them."""
    return [{"sheet": sheet.name, "reason": why} for sheet, why in written.uncopied.items()] if written else []


@dataclass(frozen=True)
class RosterFiles:
    """Each roster's first line names its run, so that the same run may be repeated into the same folder."""

    folder: Path
    heading: str

    @classmethod
    def at(cls, folder: Destination, question: str, run: object, sheets: bool = False) -> "RosterFiles":
        """Raise `InputError` at once if the folder will not do. `sheets` says that it is to hold copies too."""
        key = key_of(json.dumps(run, default=vars))  # as plain data, which no class's name is part of
        files = cls(Path(folder).expanduser(), f"# Written by warbalance {question}, run {key:016x}.\n")
        with files._reporting():
            check_folder(files.folder)
            if sheets:
                check_folder(files.folder / SHEETS)
            for path in rosters_in(files.folder):
                with path.open("rb") as file:
                    if file.read(len(files.heading)) != files.heading.encode():
                        raise InputError(f"out: {files.folder} already holds {path.name}. {_ADVICE}")
        return files

    def write(
        self,
        groups: Mapping[str, Sequence[MeasuredRoster]],
        sheets: Sequence[MeasuredRoster] = (),
        column: NewColumn | None = None,
    ) -> SavedFiles:
        """Write rosters by their subfolder ("" for the folder itself), and copy the sheets that `sheets` came from.

        Each file is read back first. If a roster fails, nothing is written. If a copy fails, it is left out.
        """
        written, by_sheet = SavedFiles(self.folder), defaultdict[str, dict[int, MeasuredRoster]](dict)
        for number, each in enumerate(sheets):
            if each.origin:
                by_sheet[os.path.realpath(each.origin.path)][number] = each
        with self._reporting(), FileSet() as files:
            for place, teams in groups.items():
                written.rosters[place] = [self.folder / place / name for name in file_names([t.roster for t in teams])]
                for path, team in zip(written.rosters[place], teams, strict=True):
                    self._add_roster(files, path, team)
            for own in by_sheet.values():
                self._add_copy(files, written, own, column)
        return written

    def _add_roster(self, files: FileSet, path: Path, team: MeasuredRoster) -> None:
        content = (self.heading + as_toml(team.roster, path.parent)).encode()
        if os.path.lexists(path) and not has_content(path, content):
            raise InputError(f"out: {path} already exists, with other contents. {_ADVICE}")
        draft = files.add(path, content)
        with located(f"out: nothing was written, since {path} did not read back"):
            team._replace(origin=None).check(draft)

    def _add_copy(
        self, files: FileSet, written: SavedFiles, teams: Mapping[int, MeasuredRoster], column: NewColumn | None
    ) -> None:
        rosters = [(each.origin, each.roster) for each in teams.values() if each.origin]
        source, folder = rosters[0][0].path, self.folder / SHEETS
        try:
            copy = SheetCopy(rosters)
            content = copy.content(folder, column)
        except InputError as error:
            written.uncopied[source] = error.faults[0]
            return
        paths = (folder / name for name in _free_names(source.stem, source.suffix, [p.name for p in written.copies]))
        path = next(path for path in paths if not os.path.lexists(path) or has_content(path, content))
        draft = files.add(path, content)
        try:
            if len(read := expand(copy.arguments(draft))) != len(teams):
                raise InputError("it would hold other teams.")
            leaders = {number: teams[number].check(roster) for number, roster in zip(teams, read, strict=True)}
        except InputError as error:
            files.drop(path)
            reason = error.faults[0].replace(str(draft), source.name).replace(draft.name, source.name)
            written.uncopied[source] = f"in the copy, {reason}"
        else:
            written.copies[path] = copy.arguments(path)
            written.leaders |= {number: leader for number, leader in leaders.items() if leader}

    @contextmanager
    def _reporting(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise InputError(f"out: rosters cannot be written in {self.folder}: {error.strerror}.") from None


def file_names(rosters: Sequence[Roster]) -> list[str]:
    """Return each roster's own file name, or one made from its team's. No two are alike, whatever their case."""
    names: list[str] = []
    for roster in rosters:
        names.append(next(_free_names(_stem(roster), ".toml", names)))
    return names


def _free_names(stem: str, suffix: str, taken: Sequence[str]) -> Iterator[str]:
    names = (f"{stem}-{number}{suffix}" if number > 1 else f"{stem}{suffix}" for number in count(1))
    return (name for name in names if name.casefold() not in map(str.casefold, taken))


def _stem(roster: Roster) -> str:
    if (original := typed_in(roster)) and not original.name.startswith("."):
        return original.stem
    words = "-".join(re.findall(r"[^\W_]+", str(value_of(roster, "name")).casefold()))[:50]
    return f"team-{words}".rstrip("-") if not words or _DEVICES.fullmatch(words) else words
