"""War Games' catalogues, which may also be collectors' data in JSON."""

import json
from collections.abc import Mapping
from functools import lru_cache
from pathlib import Path
from typing import Any

from simcore.wargames.model.figures import MOST_CLICKS, STATS

from ....inputs.errors import InputError
from ....inputs.files import read_text
from ....inputs.values import parse_int
from ....loading.catalogues import Catalogue, locate_catalogue, read_catalogue

__all__ = ["Catalogue", "open_catalogue"]

LARGEST_JSON = 16 * 1024 * 1024
_KEPT = ("name", "points", "faction", "rank", "range", "targets", "mounted", "arc", "dial", "sections")


class _CollectorsData(Catalogue):
    """It holds much else, and may list clicks that are never played."""

    def as_written(self, figure: Mapping[str, Any]) -> dict[str, Any]:
        written = {key: figure[key] for key in _KEPT if figure.get(key) not in (None, "")}
        if figure.get("arc_raw") not in (None, "", 0, "0"):
            written.setdefault("arc", figure["arc_raw"])
        clicks = written.get("dial")
        if isinstance(clicks, list) and all(isinstance(click, Mapping) for click in clicks):
            start = parse_int(figure.get("starting_click") or 0, 0, MOST_CLICKS)
            live = parse_int(figure.get("num_live_clicks") or MOST_CLICKS, 0, MOST_CLICKS)
            numbered = [(parse_int(click.get("click", place), 0, 999), click) for place, click in enumerate(clicks)]
            played = [click for number, click in sorted(numbered, key=lambda each: each[0]) if number >= start][:live]
            written["dial"] = [
                {**{stat: click.get(stat) or 0 for stat in STATS}, "abilities": click.get("abilities")}
                for click in played
                if any(click.get(stat) is not None for stat in STATS)
            ]
        return written


def open_catalogue(written: str, folder: Path) -> Catalogue:
    path = locate_catalogue(written, folder, "wargames")
    status = path.stat()
    return _read(path.resolve(), status.st_mtime_ns, status.st_size)


@lru_cache(maxsize=4)
def _read(path: Path, *_version: int) -> Catalogue:
    """Kept, because the armies of a tournament mostly share one."""
    if path.suffix.lower() != ".json":
        return Catalogue(path, read_catalogue(path))
    content = read_text(path, LARGEST_JSON)
    try:
        parsed = json.loads(content)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path}: not valid JSON: {error}.") from None
    return _CollectorsData(path, parsed)
