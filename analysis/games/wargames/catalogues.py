"""Catalogues: figures that an army takes by name. Only the figures that it takes are checked."""

import json
import os
from collections import defaultdict
from collections.abc import Mapping
from functools import lru_cache
from importlib.resources import files
from pathlib import Path
from typing import Any

from simcore.wargames.figures import MOST_CLICKS, STATS

from ...inputs.errors import InputError
from ...inputs.files import read_text, read_toml
from ...inputs.rosters import SHEETS, value_of
from ...inputs.values import folded, hint, listed, quoted, whole

LARGEST_JSON, LARGEST_TOML = 16 * 1024 * 1024, 2 * 1024 * 1024
_KEPT = ("name", "points", "faction", "rank", "range", "targets", "mounted", "arc", "dial", "sections")


class Catalogue:
    def __init__(self, path: Path, content: object) -> None:
        figures = value_of(content, "figures") if isinstance(content, Mapping) else content
        if not isinstance(figures, list) or not all(isinstance(figure, Mapping) for figure in figures):
            raise InputError(f"{path}: a catalogue needs a list of figures, under the key figures.")
        self.path, self.names = path, [str(value_of(figure, "name")) for figure in figures]
        self._named: defaultdict[str, list[Mapping[str, Any]]] = defaultdict(list)
        for name, figure in zip(self.names, figures, strict=True):
            self._named[folded(name)].append(figure)

    def entry(self, name: str) -> Mapping[str, Any]:
        """A figure's keys and values, as an army would write them out."""
        entries = self._named.get(folded(name), [])
        if self.path.suffix.lower() == ".json":
            entries = list(map(_as_written, entries))
        if not entries:
            ranks = [each for each in self.names if folded(each).startswith(folded(name))]
            advice = f"Choose from: {listed(map(quoted, ranks))}." if len(ranks) > 1 else hint(name, self.names)
            raise InputError(f"it has no dial, and {self.path.name} has no figure of this name. {advice}")
        if any(entry != entries[0] for entry in entries):
            raise InputError(f"{self.path.name} has {len(entries)} different figures of this name. Rename them.")
        return entries[0]


def _as_written(figure: Mapping[str, Any]) -> dict[str, Any]:
    """Collectors' data holds much else, and may list clicks that are never played."""
    written = {key: figure[key] for key in _KEPT if figure.get(key) not in (None, "")}
    if figure.get("arc_raw") not in (None, "", 0, "0"):
        written.setdefault("arc", figure["arc_raw"])
    clicks = written.get("dial")
    if isinstance(clicks, list) and all(isinstance(click, Mapping) for click in clicks):
        start = whole(figure.get("starting_click") or 0, 0, MOST_CLICKS)
        live = whole(figure.get("num_live_clicks") or MOST_CLICKS, 0, MOST_CLICKS)
        numbered = [(whole(click.get("click", place), 0, 999), click) for place, click in enumerate(clicks)]
        played = [click for number, click in sorted(numbered, key=lambda each: each[0]) if number >= start][:live]
        written["dial"] = [
            {**{stat: click.get(stat) or 0 for stat in STATS}, "abilities": click.get("abilities")}
            for click in played
            if any(click.get(stat) is not None for stat in STATS)
        ]
    return written


def open_catalogue(written: str, folder: Path) -> Catalogue:
    """A file, relative to the army's, or else a bundled catalogue by name."""
    bundled = Path(str(files("warbalance.rosters"))) / "wargames" / "catalogues"
    path = folder / os.path.expanduser(written)
    if not os.path.exists(path):
        path = next((each for each in bundled.glob("*.toml") if each.stem == written), path)
    if not os.path.isfile(path):
        names = listed(each.stem for each in bundled.glob("*.toml"))
        raise InputError(f"there is no file {path}. Give a path from the army's folder, or a bundled name: {names}.")
    status = path.stat()
    return _read(path.resolve(), status.st_mtime_ns, status.st_size)


@lru_cache(maxsize=4)
def _read(path: Path, *_version: int) -> Catalogue:
    """Kept, because the armies of a tournament mostly share one."""
    if path.suffix.lower() in SHEETS:
        raise InputError(f"{path}: spreadsheets cannot be read yet. Give a TOML or JSON catalogue.")
    if path.suffix.lower() != ".json":
        return Catalogue(path, read_toml(path, LARGEST_TOML))
    content = read_text(path, LARGEST_JSON)
    try:
        parsed = json.loads(content)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path}: not valid JSON: {error}.") from None
    return Catalogue(path, parsed)
