"""A War Games scenario says who sits where, and gives fixed starts and late arrivals. Terrain is a setting."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Annotated, Any

from simcore.wargames.model import start_areas
from simcore.wargames.model.figures import Army, Entrance, Figure
from simcore.wargames.model.settings import EDGES, Scenario, Settings

from ....inputs.errors import Faults, InputError
from ....inputs.forms import read_by
from ....inputs.values import each, one_of
from ...scenario_form import ScenarioForm, Start, pair
from .notation import MOST_INCHES, measure


def _place(value: object) -> tuple[float, float]:
    x, y = pair(value, "inches from the west edge and from the south edge, such as [18, 9.5]")
    return measure(x, 0, MOST_INCHES), measure(y, 0, MOST_INCHES)


def _edges(value: object) -> tuple[int, ...]:
    numbers = {edge: number for number, edge in enumerate(EDGES)}
    written = re.split("[,;]", value) if isinstance(value, str) else value
    edges = each(written, lambda edge: one_of(edge, numbers, "edge"), len(EDGES))
    if len(set(edges)) < max(len(edges), 2):
        raise InputError('give each army an edge of its own, such as ["south", "north"].')
    return edges


class WarGamesStart(Start):
    at: Annotated[tuple[float, float] | None, read_by(_place)] = None


class WarGamesScenarioForm(ScenarioForm):
    start: Annotated[tuple[WarGamesStart, ...], read_by(WarGamesStart.read_all)] = ()
    edges: Annotated[tuple[int, ...], read_by(_edges)] = ()

    @property
    def seats_fixed(self) -> bool:
        """A fixed start fixes the seats too, since it means little unless its army's edge is known."""
        return bool(self.edges) or self.fixes_table

    @property
    def numbers_teams(self) -> bool:
        return super().numbers_teams or self.seats_fixed

    def applied_to(self, settings: Settings, sides: Sequence[Army], together: bool) -> Settings:
        faults, table = Faults(), settings.table
        armies = len(sides) if together else 2
        if 0 < len(self.edges) < armies:
            faults.add("edges", f"there are {len(self.edges)} for {armies} armies. Give one for each, or none.")
        for number, start in enumerate(self.start, 1):
            if start.at and not (start.at[0] <= table.width and start.at[1] <= table.depth):
                faults.add(f"start: number {number}: at", f"it is off a {table} table. Move it, or enlarge the table.")
        faults.raise_any()
        edges = self.edges or (tuple(start_areas.edges(armies)) if self.seats_fixed else ())
        return replace(settings, scenario=Scenario(edges[:armies]))

    def with_entrance(self, figure: Figure, changes: Mapping[str, Any]) -> Figure:
        return replace(figure, entrance=Entrance(**changes))

    def sentences(self) -> list[str]:
        lines = [f"Team {number} sits at the {EDGES[edge]} edge." for number, edge in enumerate(self.edges, 1)]
        return lines + [each.sentence(f" at {each.at[0]:g},{each.at[1]:g}" if each.at else "") for each in self.start]
