"""This module shows a team as it was understood."""

from collections.abc import Iterator
from itertools import chain
from typing import Any

from simcore.warmarvel.model.figures import Alliance, Figure, Side, Team, members
from simcore.warmarvel.model.powers import Unsimulated
from simcore.warmarvel.skills import Ability, Kind

from ....views.document import Chart, Lines, Section, Table
from ....views.formatting import counted
from ...adapter import Description
from ...odds_display import grid_chart

_STATS = [*map(str, Ability), "health", "movement"]


def describe(side: Side) -> Description:
    if not isinstance(side, Alliance):
        return _team(side)
    data, rows, sections = zip(*map(_team, side.members), strict=True)
    allies = {"name": side.name, "game": side.game, "allies": list(data)}
    return Description(allies, [*chain(*rows)], [*chain(*sections)])


def unsimulated(side: Side) -> list[dict[str, str]]:
    return [
        {"team": team.name, "figure": figure.name, "power": str(power.label)}
        for team in members(side)
        for figure in team.figures
        for power in figure.powers
        if isinstance(power, Unsimulated)
    ]


def _team(team: Team) -> Description:
    figures = [_figure(figure) for figure in team.figures]
    leader = None if team.leader is None else team.figures[team.leader].name
    rows = [
        {"team": team.name, **figure}
        | {key: "; ".join(figure[key]) for key in ("skills", "weaknesses")}
        | {"leader": figure["name"] == leader}
        for figure in figures
    ]
    stats = [[str(each[key]) for key in ["name", *_STATS]] for each in figures]
    powers = [[row["name"], row["skills"], row["weaknesses"], row["leadership"] or ""] for row in rows]
    parts: list[Table | Lines | Chart] = [Table(["Figure", *map(str.capitalize, _STATS)], stats)]
    if powers := [row for row in powers if any(row[1:])]:
        parts.append(Table(["Figure", "Skills", "Weaknesses", "Leadership"], powers))
    if idle := list(_idle_clauses(team)):
        parts.append(Lines(idle))
    means = {(each.name, ability.title()): each.ability(ability).mean for each in team.figures for ability in Ability}
    parts.append(grid_chart(f"The mean roll of each ability of {team.name}.", means, decimals=1))
    data = {"name": team.name, "game": team.game, "leader": leader, "figures": figures}
    return Description(data, rows, [Section(team.name, f"{counted(len(figures), 'figure')}, {_leading(team)}.", parts)])


def _figure(figure: Figure) -> dict[str, Any]:
    """Write a figure in the form that a roster takes, so that it can be read again."""
    return {
        "name": figure.name,
        **{str(ability): str(figure.ability(ability)) for ability in Ability},
        "health": figure.health,
        "movement": f"{figure.movement}{figure.gait}" if figure.gait else figure.movement,
        "skills": list(map(str, (*figure.skills, *figure.powers))),
        "weaknesses": list(map(str, figure.weaknesses)),
        "leadership": str(figure.leadership) if figure.leadership else None,
    }


def _leading(team: Team) -> str:
    if team.leader is not None:
        return f"led by {team.figures[team.leader].name} ({team.leadership or 'no leadership skill'})"
    if could_lead := [figure.name for figure in team.figures if figure.leadership]:
        return f"with no leader named. A match needs one of: {', '.join(could_lead)}"
    return "with no leadership skill"


def _idle_clauses(team: Team) -> Iterator[str]:
    ranked = {skill.kind for figure in team.figures for skill in figure.skills if skill.rank is not None}
    for figure in team.figures:
        for clause in figure.leadership.modifiers if figure.leadership else ():
            if clause.side == "team" and isinstance(clause.stat, Kind) and clause.stat not in ranked:
                yield f'{figure.name}\'s Special has "{clause}", but nobody on this team has a rank in {clause.stat}.'
