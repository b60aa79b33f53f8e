"""Playing a league, and what its scores say: ratings, cycles, the equilibrium, and the pairs worth confirming."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations
from typing import NamedTuple

import numpy as np

from ..stats.equilibria import league_mix
from ..stats.intervals import Estimate, Sums, share
from ..stats.ratings import cycles, ratings
from .leagues import League
from .ledger import Ledger, afresh
from .outcomes import WHOLE, Outcomes
from .runs import CELL_POINTS, MATCH_POINTS, Run

Pair = tuple[int, int]
MOST_CONFIRMED = 3  # of the fairest pairs, and of the least fair


class Standing(NamedTuple):
    name: str
    rating: Estimate
    score: Estimate  # against all the others
    mix: Estimate  # its share of the equilibrium

    @property
    def unbeaten(self) -> bool:
        return self.score.value == 1


@dataclass(frozen=True)
class Standings:
    """Teams are numbered best first, and a pair has its better-rated team first."""

    teams: list[Standing]
    pairs: Mapping[Pair, Outcomes]
    fairest: Mapping[Pair, Outcomes]  # these two are from fresh battles
    least_fair: Mapping[Pair, Outcomes]

    @cached_property
    def names(self) -> list[str]:
        return [team.name for team in self.teams]

    @property
    def battles(self) -> int:
        return self.pairs[0, 1].battles

    @property
    def played_teams(self) -> list[Standing]:
        """Those with a share of the equilibrium, the largest first."""
        return sorted((team for team in self.teams if team.mix.value), key=lambda team: -team.mix.value)

    @cached_property
    def cycles(self) -> list[tuple[int, ...]]:
        """Those in which every win is beyond the dice, the one whose narrowest win is widest first."""
        teams = range(len(self.teams))
        least = [[0 if row == column else self.score(row, column).low for column in teams] for row in teams]
        rings = cycles(np.array(least) > 0.5)
        return sorted(rings, key=lambda ring: -min(least[ring[at - 1]][team] for at, team in enumerate(ring)))

    def score(self, team: int, against: int) -> Estimate:
        return self.pairs[min(team, against), max(team, against)].scores[team > against]


def play_league(run: Run) -> Standings:
    league, ledger = League(run.matchup), Ledger(run.trials)
    # All is worked out in the order of seeding, so that not even a rounding depends on the order of the files.
    seeds = league.seeding
    meetings = {(a, b): league.meeting(seeds[a], seeds[b]) for a, b in combinations(range(len(seeds)), 2)}
    played = dict(zip(meetings, ledger.outcomes(list(meetings.values()), run.battles(CELL_POINTS)), strict=True))
    by_fairness = sorted(played, key=lambda pair: played[pair].unevenness)
    few = min(MOST_CONFIRMED, len(played) // 2)
    fairest, least_fair = by_fairness[: max(1, few)], by_fairness[::-1][:few]
    fresh = ledger.outcomes([afresh(meetings[pair]) for pair in fairest + least_fair], run.battles(MATCH_POINTS))
    confirmed = dict(zip(fairest + least_fair, fresh, strict=True))

    teams = _rate([run.names[team] for team in seeds], played, run.options.seed)
    order = sorted(range(len(teams)), key=lambda team: -teams[team].rating.value)
    return Standings(
        [teams[team] for team in order],
        dict(sorted(_renumbered(played, order).items())),
        *(_renumbered({pair: confirmed[pair] for pair in pairs}, order) for pairs in (fairest, least_fair)),
    )


def _rate(names: list[str], played: Mapping[Pair, Outcomes], seed: int) -> list[Standing]:
    scores, variances = np.full((len(names),) * 2, 0.5), np.zeros((len(names),) * 2)
    totals, battles = [Sums()] * len(names), played[0, 1].battles
    for pair, outcomes in played.items():
        for (team, against), sums in zip((pair, pair[::-1]), outcomes.parts, strict=True):
            scores[team, against], variances[team, against] = sums.total / battles / WHOLE, sums.variance / WHOLE**2
            totals[team] += sums
    errors = np.sqrt(battles * variances + 0.5) / battles
    overall = [share(total, WHOLE) for total in totals]
    return list(
        map(Standing, names, ratings(scores, variances, battles), overall, league_mix(scores, errors, battles, seed))
    )


def _renumbered(pairs: Mapping[Pair, Outcomes], order: list[int]) -> dict[Pair, Outcomes]:
    rank = {team: place for place, team in enumerate(order)}
    return {
        (min(rank[a], rank[b]), max(rank[a], rank[b])): outcomes if rank[a] < rank[b] else _swapped(outcomes)
        for (a, b), outcomes in pairs.items()
    }


def _swapped(outcomes: Outcomes) -> Outcomes:
    endings = outcomes.endings.copy()
    endings[0], endings[1] = endings[1], endings[0]
    return replace(outcomes, endings=endings, parts=outcomes.parts[::-1])
