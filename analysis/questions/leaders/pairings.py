"""Two teams that each have a choice to make: every option against every option, and what is best to pick."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import product
from typing import Any, NamedTuple, Self

from simcore.contract import AnyMatchup

from ...simulation.outcomes import Outcomes
from ...simulation.simulator import Simulator
from ...stats.intervals import contenders
from ...views import charts
from ...views.document import Chart, Table
from ...views.formatting import counted, margin, percent, whole_percent

TEAMS = (0, 1)


class Pairing(NamedTuple):
    """The first team's option, and the second's."""

    first: str
    second: str


@dataclass(frozen=True)
class Pairings:
    """Picks are made from the cells as searched. Confirm them afresh before reporting their scores."""

    teams: Sequence[str]
    matchups: Mapping[Pairing, AnyMatchup]
    outcomes: Mapping[Pairing, Outcomes]

    def options(self, team: int) -> list[str]:
        return list(dict.fromkeys(cell[team] for cell in self.matchups))

    def best_replies(self, team: int, enemy_option: str) -> list[Pairing]:
        """The best reply, and after it those that cannot be told from it."""
        facing = [cell for cell in self.matchups if cell[1 - team] == enemy_option]
        return contenders({cell: self.outcomes[cell].scores[team] for cell in facing})

    def replies(self) -> list[tuple[int, Pairing]]:
        """Each team's best reply to each of the enemy's options."""
        return [(team, self.best_replies(team, enemy)[0]) for team in TEAMS for enemy in self.options(1 - team)]

    def safest(self, team: int) -> list[Pairing]:
        """The worst case of the option for which that is best, and then of those that cannot be told from it."""
        worst_cases = [self.best_replies(1 - team, option)[0] for option in self.options(team)]
        return contenders({cell: self.outcomes[cell].scores[team] for cell in worst_cases})

    def fairest(self) -> Pairing:
        return min(self.matchups, key=lambda cell: self.outcomes[cell].unevenness)

    def updated(self, replayed: Mapping[AnyMatchup, Outcomes]) -> Self:
        """The matrix with these runs in place of the first, so that a pairing has one score wherever it is shown."""
        latest = {cell: replayed.get(matchup, self.outcomes[cell]) for cell, matchup in self.matchups.items()}
        return replace(self, outcomes=latest)

    def rows(self, band: float) -> list[dict[str, Any]]:
        return [cell._asdict() | outcomes.row(band) for cell, outcomes in self.outcomes.items()]

    def parts(self, what: str) -> list[Chart | Table]:
        rows, columns = self.options(0), self.options(1)
        cells = [[self._score(Pairing(row, column), 0) for column in columns] for row in rows]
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

    def _score(self, cell: Pairing, team: int) -> float:
        return self.outcomes[cell].scores[team].value


def play_pairings(
    simulator: Simulator, matchup: AnyMatchup, choices: Sequence[Sequence[Mapping[str, Any]]], battles: int
) -> list[Pairings]:
    """A matrix for each choice, which holds both teams' variants by name."""
    grids = [
        {Pairing(a, b): replace(matchup, teams=(first[a], second[b])) for a, b in product(first, second)}
        for first, second in choices
    ]
    outcomes = iter(simulator.outcomes([each for grid in grids for each in grid.values()], battles))
    return [
        Pairings([team.name for team in matchup.teams], grid, {cell: next(outcomes) for cell in grid}) for grid in grids
    ]


def as_fair(fairest: Outcomes, others: Sequence[Outcomes], noun: str) -> str:
    """The sentence, after a space, that says how many others could be the fairest. It is empty if none could."""
    level = sum(each.may_be_as_even_as(fairest) for each in others)
    return f" {counted(level, f'other {noun}')} may be as fair or fairer." if level else ""


def margin_note(cells: Sequence[Outcomes]) -> str:
    """What a matrix has no room to say in its cells."""
    stalled = sum(each.stalled for each in cells)
    stalemates = f" Stalemates, which often have no winner: {stalled:,} of {len(cells):,}." if stalled else ""
    battles = counted(min(each.battles for each in cells), "battle")
    within = margin([each.scores[0] for each in cells])
    return f"In percent, to {within} or better, from at least {battles} a cell.{stalemates}"
