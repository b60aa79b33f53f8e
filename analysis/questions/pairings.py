"""Two teams that each have a choice to make: every option against every option, and what is best to pick."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import product
from typing import Any, NamedTuple

from simcore.contract import AnyMatchup

from ..views import charts
from ..views.document import Chart, Table
from ..views.numbers import counted, percent, whole_percent
from .ledger import Ledger
from .outcomes import Outcomes


class Cell(NamedTuple):
    """The first team's option, and the second's."""

    first: str
    second: str


@dataclass(frozen=True)
class Pairings:
    """Picks are made from the cells as searched. Confirm them afresh before reporting their scores."""

    teams: Sequence[str]
    matchups: Mapping[Cell, AnyMatchup]
    outcomes: Mapping[Cell, Outcomes]

    def options(self, team: int) -> list[str]:
        return list(dict.fromkeys(cell[team] for cell in self.matchups))

    def best_reply(self, team: int, enemy_option: str) -> Cell:
        facing = [cell for cell in self.matchups if cell[1 - team] == enemy_option]
        return max(facing, key=lambda cell: self._score(cell, team))

    def safest(self, team: int) -> Cell:
        """The option whose worst case is best, and that worst case."""
        worst_cases = [self.best_reply(1 - team, option) for option in self.options(team)]
        return max(worst_cases, key=lambda cell: self._score(cell, team))

    def fairest(self) -> Cell:
        return min(self.matchups, key=lambda cell: self.outcomes[cell].unevenness)

    def rows(self, band: float) -> list[dict[str, Any]]:
        return [cell._asdict() | outcomes.row(band) for cell, outcomes in self.outcomes.items()]

    def parts(self, what: str) -> list[Chart | Table]:
        rows, columns = self.options(0), self.options(1)
        cells = [[self._score(Cell(row, column), 0) for column in columns] for row in rows]
        description = f"The score of {self.teams[0]} (rows) against {self.teams[1]} (columns), by {what}. "
        description += margin_note(list(self.outcomes.values()))
        texts = [[row, *map(whole_percent, scores)] for row, scores in zip(rows, cells, strict=True)]
        table = Table(["", *columns], texts, description)
        chart = charts.heatmap(description, cells, (rows, columns), (self.teams[0], self.teams[1]), table)
        pairings = [[*cell, percent(outcomes.scores[0])] for cell, outcomes in self.outcomes.items()]
        return [
            chart,
            Table([*self.teams, "First team's score"], pairings, "Every cell with its interval", folded=True),
        ]

    def _score(self, cell: Cell, team: int) -> float:
        return self.outcomes[cell].scores[team].value


def play_pairings(
    ledger: Ledger, matchup: AnyMatchup, choices: Sequence[Sequence[Mapping[str, Any]]], battles: int
) -> list[Pairings]:
    """A matrix for each choice, which holds both teams' variants by name."""
    grids = [
        {Cell(a, b): replace(matchup, teams=(first[a], second[b])) for a, b in product(first, second)}
        for first, second in choices
    ]
    outcomes = iter(ledger.outcomes([each for grid in grids for each in grid.values()], battles))
    return [
        Pairings([team.name for team in matchup.teams], grid, {cell: next(outcomes) for cell in grid}) for grid in grids
    ]


def margin_note(cells: Sequence[Outcomes]) -> str:
    """What a matrix has no room to say in its cells."""
    widest = max(each.scores[0].high - each.scores[0].low for each in cells) * 50
    stalled = sum(each.stalled for each in cells)
    stalemates = f" Stalemates, whose scores are mostly shared: {stalled:,} of {len(cells):,}." if stalled else ""
    battles = counted(min(each.battles for each in cells), "battle")
    return f"In percent, to ±{widest:.2g} or better, from at least {battles} a cell.{stalemates}"
