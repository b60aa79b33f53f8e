"""A War Games catalogue may be collectors' data in JSON, which holds much that an army would not give."""

from collections.abc import Mapping
from typing import Any

from simcore.wargames.model.figures import MOST_CLICKS, STATS

from ....inputs.values import parse_int

_KEPT = ("name", "points", "faction", "rank", "range", "targets", "mounted", "arc", "dial", "sections")


def figure_from_json(figure: Mapping[str, Any]) -> dict[str, Any]:
    """Return the keys that an army would give this figure, without the clicks that are never played."""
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
