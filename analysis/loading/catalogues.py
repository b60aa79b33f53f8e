"""Catalogues, or collections: figures that rosters take by name. Only the figures taken are checked."""

import os
from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from ..inputs.errors import InputError
from ..inputs.files import read_toml
from ..inputs.values import comma_list, hint, normalized, quoted, value_of
from .rosters import Roster, bundled_catalogues

LARGEST_TOML = 2 * 1024 * 1024


class Catalogue:
    def __init__(self, path: Path, content: object) -> None:
        figures = value_of(content, "figures") if isinstance(content, Mapping) else content
        if not isinstance(figures, list) or not all(isinstance(figure, Mapping) for figure in figures):
            raise InputError(f"{path}: a catalogue needs a list of figures, under the key figures.")
        self.path, self.names = path, [str(value_of(figure, "name")) for figure in figures]
        self._named: defaultdict[str, list[Mapping[str, Any]]] = defaultdict(list)
        for name, figure in zip(self.names, figures, strict=True):
            self._named[normalized(name)].append(figure)

    def __contains__(self, name: object) -> bool:
        return normalized(name) in self._named

    def entry(self, name: str) -> Mapping[str, Any]:
        """A figure's keys and values, as a roster would write them out."""
        entries = list(map(self.as_written, self._named.get(normalized(name), [])))
        if not entries:
            ranks = [each for each in self.names if normalized(each).startswith(normalized(name))]
            advice = f"Choose from: {comma_list(map(quoted, ranks))}." if len(ranks) > 1 else hint(name, self.names)
            raise InputError(f"{self.path.name} has no figure of this name. {advice}")
        if any(entry != entries[0] for entry in entries):
            raise InputError(f"{self.path.name} has {len(entries)} different figures of this name. Rename them.")
        return entries[0]

    def as_written(self, figure: Mapping[str, Any]) -> Mapping[str, Any]:
        """How many a collector owns is not how many a team takes."""
        return {key: value for key, value in figure.items() if normalized(key) != "count"}


def find_catalogue(written: str, folder: Path, game: str = "*") -> Path | None:
    """A file, relative to this folder, or else a bundled catalogue by name."""
    path = folder / os.path.expanduser(written)
    own = (each for each in (path, Path(f"{path}.toml")) if os.path.isfile(each))
    bundled = (each for name, each in bundled_catalogues(game).items() if normalized(name) == normalized(written))
    return next(own, None) or next(bundled, None)


def locate_catalogue(written: str, folder: Path, game: str) -> Path:
    if path := find_catalogue(written, folder, game):
        return path
    missing, names = folder / os.path.expanduser(written), comma_list(bundled_catalogues(game))
    raise InputError(f"there is no file {missing}. Give a path from the roster's folder, or a bundled name: {names}.")


def read_catalogue(path: Path) -> Roster:
    """It is written as a roster is, but may be far longer."""
    return Roster.of(read_toml(path, LARGEST_TOML), path) if path.suffix.lower() == ".toml" else Roster.load(path)


def catalogue_named(roster: Mapping[str, Any]) -> str:
    return str(value_of(roster, "catalog") or value_of(roster, "catalogue") or "").strip()
