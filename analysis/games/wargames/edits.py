"""An edit to a War Games figure changes one stat all down its dial, or takes an ability away."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from simcore.wargames.model.figures import MOST_STAT, STATS, Army, Click, Dial, Figure

from ...inputs.values import normalized
from ..adapter import EditableStat, Probe
from .parse.notation import written_stats


class WarGamesEditor:
    stats = tuple(EditableStat(stat, helps=stat != "speed") for stat in STATS)

    def shifted(self, figure: Figure, stat: str, notches: int) -> Figure | None:
        changed = figure.redialled(partial(_shifted, stat=stat, by=notches))
        return None if changed == figure else changed

    def shown(self, figure: Figure, stat: str) -> str:
        columns = ([getattr(click, stat) for click in dial.clicks] for dial in figure.dials)
        return " and ".join("/".join("x" if value is None else str(value) for value in each) for each in columns)

    def opening(self, figure: Figure, stat: str) -> int | None:
        return figure.dials[0].clicks[0].stats[STATS.index(stat)]

    def written(self, figure: Figure, stat: str, entry: Mapping[str, Any]) -> dict[str, Any]:
        """Return all of the entry, because a figure with a dial of its own takes nothing from the catalogue."""
        if "sections" not in entry:
            return {**entry, "dial": _lines(figure.dials[0])}
        sections = [
            {key: _lines(dial) if normalized(key) == "dial" else value for key, value in section.items()}
            for section, dial in zip(entry["sections"], figure.dials, strict=True)
        ]
        return {**entry, "sections": sections}

    def probes(self, figure: Figure) -> Iterator[Probe]:
        for stat in STATS:
            if changed := self.shifted(figure, stat, 1):
                yield Probe(f"{stat} +1", "stat", changed)
        for ability in figure.abilities:
            yield Probe(f"without {ability}", "ability", figure.redialled(partial(Click.without, ability=ability)))

    def unique(self, figure: Figure) -> bool:
        return figure.unique

    def printed_points(self, figure: Figure) -> int:
        return figure.points

    def regrouped(self, team: Army, figures: Sequence[Figure], leader: int | None) -> Army:
        return replace(team, figures=tuple(figures))


def _shifted(click: Click, stat: str, by: int) -> Click:
    """A skull or a 0 means that the figure cannot do the thing at all, and no edit crosses that line."""
    value = getattr(click, stat)
    changed: dict[str, Any] = {stat: min(MOST_STAT, max(1, value + by))} if value else {}
    return click._replace(**changed)


def _lines(dial: Dial) -> list[str]:
    return [", ".join(written_stats(click)) for click in dial.clicks]
