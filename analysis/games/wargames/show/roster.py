"""Describe an army as it was understood."""

from typing import Any

from simcore.wargames.model.figures import STATS, Army, Dial, Figure

from ....views.document import Chart, Section, Table
from ....views.formatting import counted
from ...adapter import Description
from ...odds_display import grid_chart
from ..parse.notation import written_stats


def describe(army: Army) -> Description:
    data = {"name": army.name, "game": army.game, "points": army.points, "figures": list(map(_figure, army.figures))}
    rows = [row for figure in army.figures for dial in figure.dials for row in _rows(army, figure, dial)]
    summary = [
        [each.name, str(each.points), each.faction, each.rank, " + ".join(str(dial.life) for dial in each.dials)]
        for each in army.figures
    ]
    parts: list[Table | Chart] = [Table(["Figure", "Points", "Faction", "Rank", "Clicks"], summary)]
    twins: dict[str, list[Figure]] = {}
    for figure in army.figures:
        twins.setdefault(figure.profile, []).append(figure)
    parts += [_dial_table(figures, dial) for figures in twins.values() for dial in figures[0].dials]

    opening = {
        (dial_name(figure, dial), stat.title()): float(value or 0)
        for figure in army.figures
        for dial in figure.dials
        for stat, value in zip(STATS, dial.clicks[0].stats, strict=True)
    }
    parts.append(grid_chart(f"The starting click of each figure of {army.name}.", opening, decimals=0))
    answer = f"{counted(len(army.figures), 'figure')}, {counted(army.points, 'point')}."
    return Description(data, rows, [Section(army.name, answer, parts)])


def dial_name(figure: Figure, dial: Dial) -> str:
    return f"{figure.name}, {dial.name}" if len(figure.dials) > 1 else figure.name


def _figure(figure: Figure) -> dict[str, Any]:
    """Return the figure in the form that an army's file takes, so that it can be read again."""
    fixed = {key: getattr(figure, key) for key in ("name", "points", "faction", "rank", "mounted")}
    if len(figure.dials) == 1:
        return fixed | _dial(figure.dials[0])
    return fixed | {"sections": [{"name": dial.name, "facing": dial.facing, **_dial(dial)} for dial in figure.dials]}


def _dial(dial: Dial) -> dict[str, Any]:
    clicks = [
        {stat: "skull" if value is None else value for stat, value in zip(STATS, click.stats, strict=True)}
        | {"abilities": {stat: each.name for stat, each in zip(STATS, click.abilities, strict=True) if each}}
        for click in dial.clicks
    ]
    return {"range": dial.range, "targets": dial.targets, "arc": float(dial.arc), "dial": clicks}


def _rows(army: Army, figure: Figure, dial: Dial) -> list[dict[str, Any]]:
    fixed = {"team": army.name, "name": figure.name, "section": dial.name}
    fixed |= {key: getattr(figure, key) for key in ("points", "faction", "rank", "mounted")}
    fixed |= {key: getattr(dial, key) for key in ("range", "targets", "arc")}
    return [
        {**fixed, "click": number, **dict(zip(STATS, click.stats, strict=True))}
        | {f"{stat}_ability": str(each or "") for stat, each in zip(STATS, click.abilities, strict=True)}
        for number, click in enumerate(dial.clicks)
    ]


def _dial_table(twins: list[Figure], dial: Dial) -> Table:
    facts = f"{range_and_targets(dial)}; front arc {dial.arc:g} degrees"
    if len(twins[0].dials) > 1:
        facts += f", centred on {dial.facing:g}"
    if twins[0].mounted:
        facts += "; mounted"
    return clicks_table(dial, f"{', '.join(dial_name(figure, dial) for figure in twins)}: {facts}.")


def range_and_targets(dial: Dial) -> str:
    return f"range {dial.range}, {counted(dial.targets, 'target')}" if dial.range else "no ranged attack"


def clicks_table(dial: Dial, caption: str) -> Table:
    rows = [[str(number), *written_stats(click)] for number, click in enumerate(dial.clicks)]
    return Table(["Click", *map(str.title, STATS)], rows, caption)
