"""A catalogue, or collection, holds figures that rosters take by name. Only the figures taken are checked."""

import json
import os
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any

from ..games.adapter import GameAdapter
from ..inputs.errors import InputError, located
from ..inputs.files import own_file, read_text, read_toml
from ..inputs.values import comma_list, hint, normalized, quoted, value_of, without_keys
from .rosters import Roster, bundled_catalogues

LARGEST_TOML = 2 * 1024 * 1024
LARGEST_JSON = 16 * 1024 * 1024

FigureTable = Mapping[str, Any]


def uncounted(figure: FigureTable) -> dict[str, Any]:
    """Return the figure without its count, since how many a collector owns is not how many a team takes."""
    return without_keys(figure, "count")


class Catalogue:
    """`convert` turns one of these figures into the keys and values that a roster would give it."""

    def __init__(
        self, label: str, figures: Sequence[FigureTable], convert: Callable[[FigureTable], FigureTable] = uncounted
    ) -> None:
        self.label = label
        self.names = [str(value_of(figure, "name")) for figure in figures]
        self._convert = convert
        self._named = defaultdict[str, list[FigureTable]](list)
        for name, figure in zip(self.names, figures, strict=True):
            self._named[normalized(name)].append(figure)

    def __contains__(self, name: object) -> bool:
        return normalized(name) in self._named

    def entry(self, name: str) -> FigureTable:
        """Return the keys and values of a figure that it holds."""
        entries = list(map(self._convert, self._named[normalized(name)]))
        if any(entry != entries[0] for entry in entries):
            raise InputError(f"{self.label} has {len(entries)} different figures of this name. Rename them.")
        return entries[0]

    def unknown(self, name: str) -> InputError:
        """Return the error for a name that it does not hold."""
        longer = [each for each in self.names if normalized(each).startswith(normalized(name))]
        advice = f"Choose from: {comma_list(map(quoted, longer))}." if len(longer) > 1 else hint(name, self.names)
        return InputError(f"{self.label} has no figure of this name. {advice}")


def catalogue_named(roster: Mapping[str, Any]) -> str:
    return str(value_of(roster, "catalog") or value_of(roster, "catalogue") or "").strip()


def catalogue_of(roster: Roster) -> Catalogue | None:
    """Open the catalogue that a roster names, if it names one."""
    if not (written := catalogue_named(roster)):
        return None
    game = roster.adapter.game.name
    with located("catalog"):
        if path := find_catalogue(written, roster.folder, game):
            return open_catalogue(path, roster.adapter)
        fix = f"Give a path from the roster's folder, or a bundled name: {comma_list(bundled_catalogues(game))}."
        raise InputError(f"there is no file {roster.folder / os.path.expanduser(written)}. {fix}")


def find_catalogue(written: str, folder: Path, game: str = "*") -> Path | None:
    """Return the file at this path from the folder, or else the bundled catalogue of this name."""
    return own_file(written, folder) or value_of(bundled_catalogues(game), written)


def read_catalogue(path: Path) -> Roster:
    """Read a catalogue that is written as a roster is, though it may be far longer."""
    return Roster.of(read_toml(path, LARGEST_TOML), path) if path.suffix.lower() == ".toml" else Roster.load(path)


def open_catalogue(path: Path, adapter: GameAdapter) -> Catalogue:
    status = path.stat()
    return _cached(path, adapter, version=(path.resolve(), status.st_mtime_ns, status.st_size))


@lru_cache(maxsize=4)  # the teams of a tournament mostly share one
def _cached(path: Path, adapter: GameAdapter, version: object) -> Catalogue:
    from_json = adapter.figure_from_json if path.suffix.lower() == ".json" else None
    content = _read_json(path) if from_json else read_catalogue(path)
    figures = value_of(content, "figures") if isinstance(content, Mapping) else content
    if not isinstance(figures, list) or not all(isinstance(figure, Mapping) for figure in figures):
        raise InputError(f"{path}: a catalogue needs a list of figures, under the key figures.")
    return Catalogue(path.name, figures, from_json or uncounted)


def _read_json(path: Path) -> object:
    content = read_text(path, LARGEST_JSON)
    try:
        return json.loads(content)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path}: not valid JSON: {error}.") from None
