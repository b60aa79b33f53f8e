"""The folder that new rosters are written to. No file that is already there is ever changed."""

import os
import re
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import count
from pathlib import Path

from simcore.streams import key_of

from ..copies import Change, copy_sheets
from ..inputs.errors import InputError
from ..inputs.grids import is_sheet
from ..inputs.rewriting import as_toml, typed_in
from ..inputs.rosters import Roster, rosters_in, value_of
from ..loading import RosterLike
from ..views.files import Destination, write_whole

_DEVICES = re.compile(r"con|prn|aux|nul|(com|lpt)\d")  # names that Windows keeps for itself
_ADVICE = "Nothing is ever overwritten: name a new or empty folder."


@dataclass(frozen=True)
class RosterFiles:
    """Each file's first line names its run, so that the same run may be repeated into the same folder."""

    folder: Path
    heading: str

    @classmethod
    def at(cls, folder: Destination, question: str, run: object) -> "RosterFiles":
        """Raises `InputError` at once if the folder will not do."""
        files = cls(Path(folder).expanduser(), f"# Written by warbalance {question}, run {key_of(run):016x}.\n")
        with files._reporting():
            tempfile.TemporaryFile(dir=next(filter(os.path.lexists, _upward(files.folder)))).close()
            for path in rosters_in(files.folder):
                if not _starts_with(path, files.heading):
                    raise InputError(f"out: {files.folder} already holds {path.name}. {_ADVICE}")
        return files

    def write(self, groups: Mapping[str, Sequence[Roster]]) -> list[Path]:
        """Rosters by the subfolder that they go in, which is "" for the folder itself."""
        contents = {
            self.folder / place / name: (self.heading + as_toml(roster, self.folder / place)).encode()
            for place, rosters in groups.items()
            for name, roster in zip(file_names(rosters), rosters, strict=True)
        }
        with self._reporting():
            new = {path: content for path, content in contents.items() if not os.path.lexists(path)}
            for path in sorted(contents.keys() - new):
                if path.read_bytes() != contents[path]:
                    raise InputError(f"out: {path} already exists, with other contents. {_ADVICE}")
            for path, content in new.items():
                write_whole(path, content)
        return list(contents)

    def mark(self, rosters: Sequence[RosterLike], changes: Sequence[Change]) -> list[Path]:
        """Copy any sheets among the rosters, with these changes. Kept apart, so that no team is in the folder twice."""
        with self._reporting():
            return copy_sheets(rosters, changes, self.folder / "sheets")

    @contextmanager
    def _reporting(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise InputError(f"out: rosters cannot be written in {self.folder}: {error.strerror}.") from None


def copies_told(written: Sequence[Path]) -> list[str]:
    return [f"{path} is a copy of your sheet, with the changes marked." for path in written if is_sheet(path)]


def file_names(rosters: Sequence[Roster]) -> list[str]:
    """Each roster's own file name, or one made from its team's name. No two are alike, whatever their case."""
    names: list[str] = []
    for stem in map(_stem, rosters):
        choices = (f"{stem}-{number}.toml" if number > 1 else f"{stem}.toml" for number in count(1))
        names.append(next(name for name in choices if name.casefold() not in map(str.casefold, names)))
    return names


def _stem(roster: Roster) -> str:
    if (original := typed_in(roster)) and not original.name.startswith("."):
        return original.stem
    words = "-".join(re.findall(r"[^\W_]+", str(value_of(roster, "name")).casefold()))[:50]
    return f"team-{words}".rstrip("-") if not words or _DEVICES.fullmatch(words) else words


def _upward(folder: Path) -> list[Path]:
    return [folder.absolute(), *folder.absolute().parents]


def _starts_with(path: Path, heading: str) -> bool:
    with path.open("rb") as file:
        return file.read(len(heading)) == heading.encode()
