"""Play a league, and work out its ratings, cycles and equilibrium, and the pairs worth confirming."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, reduce
from itertools import combinations
from typing import NamedTuple

import numpy as np

from simcore.arrays import Array

from ...simulation.outcomes import WHOLE, Outcomes
from ...simulation.request import CELL_POINTS, MATCH_POINTS, PreparedRun
from ...simulation.simulator import League, Simulator
from ...simulation.twins import grouped, twin_sides
from ...stats.intervals import Estimate, Sums, share
from ...stats.matrices import cycles, league_mix, ratings

Pair = tuple[int, int]
TwinGroups = Sequence[Sequence[int]]  # teams, in groups that differ only in name
MOST_CONFIRMED = 3  # of the fairest pairs, and of the least fair


class Standing(NamedTuple):
    name: str
    rating: Estimate
    score: Estimate  # against all the others
    mix: Estimate  # its share of the equilibrium
    twin_group: int  # the same for twins, who share all three figures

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
    battles: int  # that each pair played

    @cached_property
    def names(self) -> list[str]:
        return [team.name for team in self.teams]

    @property
    def latest(self) -> dict[Pair, Outcomes]:
        """Return every pair's outcomes, from fresh dice if it was confirmed."""
        return {**self.pairs, **self.fairest, **self.least_fair}

    def beats(self, team: int, other: int) -> bool:
        """Say whether the win is beyond the dice. Between twins it never is."""
        return self.teams[team].twin_group != self.teams[other].twin_group and self.score(team, other).low > 0.5

    @property
    def played_teams(self) -> list[Standing]:
        """List the teams with a share of the equilibrium, the largest share first."""
        return sorted((team for team in self.teams if team.mix.value), key=lambda team: -team.mix.value)

    @cached_property
    def cycles(self) -> list[tuple[int, ...]]:
        """List the cycles in which every win is beyond the dice, starting with the widest narrowest win."""
        teams = range(len(self.teams))
        least = [[0 if row == column else self.score(row, column).low for column in teams] for row in teams]
        rings = cycles(np.array([[self.beats(row, column) for column in teams] for row in teams]))
        return sorted(rings, key=lambda ring: -min(least[ring[at - 1]][team] for at, team in enumerate(ring)))

    def score(self, team: int, against: int) -> Estimate:
        return self.pairs[min(team, against), max(team, against)].scores[team > against]


def play_league(run: PreparedRun) -> Standings:
    league = League(run.matchup)
    simulator = Simulator(run.runner)
    # All is worked out in the order of seeding, so that not even a rounding depends on the order of the files.
    seeds = league.seeding
    meetings = {(a, b): league.meeting(seeds[a], seeds[b]) for a, b in combinations(range(len(seeds)), 2)}
    battles = run.battles(CELL_POINTS)
    twins = twin_sides(run.matchup, seeds)
    kinds = [kind for _, kind in sorted((team, kind) for kind, group in enumerate(twins) for team in group)]
    played = dict(zip(meetings, simulator.outcomes(list(meetings.values()), battles), strict=True))
    pooled = _pooled(played, kinds)
    distinct = [group[0] for group in _alike(list(played), kinds)]
    by_fairness = sorted(distinct, key=lambda pair: pooled[pair].unevenness)
    few = min(MOST_CONFIRMED, len(distinct) // 2)
    fairest = by_fairness[: max(1, few)]
    least_fair = by_fairness[::-1][:few]
    fresh = simulator.on_fresh_dice((meetings[pair] for pair in fairest + least_fair), run.battles(MATCH_POINTS))
    confirmed = dict(zip(fairest + least_fair, fresh, strict=True))
    fairest.sort(key=lambda pair: confirmed[pair].unevenness)
    least_fair.sort(key=lambda pair: confirmed[pair].unevenness, reverse=True)

    scores, variances, _ = _matrices(played, len(seeds))
    rated = ratings(scores, variances, played[0, 1].battles, twins)
    overall = _overall(played, twins)
    mixes = _mixes(pooled, twins, battles, run.options.seed)
    teams = [
        Standing(run.names[seed], rated[twins[kind][0]], overall[kind], mixes[kind], kind)
        for seed, kind in zip(seeds, kinds, strict=True)
    ]
    order = sorted(range(len(teams)), key=lambda team: (-teams[team].rating.value, kinds[team]))
    return Standings(
        [teams[team] for team in order],
        dict(sorted(_renumbered(pooled, order).items())),
        _renumbered({pair: confirmed[pair] for pair in fairest}, order),
        _renumbered({pair: confirmed[pair] for pair in least_fair}, order),
        battles,
    )


def _alike(pairs: Sequence[Pair], kinds: Sequence[int]) -> list[list[Pair]]:
    """Group the pairs that are the same fight under other names."""
    return [[pairs[each] for each in group] for group in grouped(frozenset((kinds[a], kinds[b])) for a, b in pairs)]


def _pooled(played: Mapping[Pair, Outcomes], kinds: Sequence[int]) -> dict[Pair, Outcomes]:
    """Give twins one score against each other team. A fight between two twins stays as it was played."""

    def turned(pair: Pair, outcomes: Outcomes) -> Outcomes:
        return _swapped(outcomes) if kinds[pair[0]] > kinds[pair[1]] else outcomes

    pooled = dict(played)
    for group in _alike(list(played), kinds):
        total = reduce(Outcomes.plus, (turned(pair, played[pair]) for pair in group))
        pooled |= {(a, b): turned((a, b), total) for a, b in group if kinds[a] != kinds[b]}
    return pooled


def _matrices(played: Mapping[Pair, Outcomes], teams: int) -> tuple[Array, Array, Array]:
    """Return each row's score against each column, the variance of one battle's score, and the battles."""
    scores = np.full((teams, teams), 0.5)
    variances = np.zeros((teams, teams))
    battles = np.ones((teams, teams))
    for pair, outcomes in played.items():
        for cell, sums in zip((pair, pair[::-1]), outcomes.parts, strict=True):
            scores[cell] = sums.total / sums.count / WHOLE
            variances[cell] = sums.variance / WHOLE**2
            battles[cell] = sums.count
    return scores, variances, battles


def _overall(played: Mapping[Pair, Outcomes], twins: TwinGroups) -> list[Estimate]:
    """Return each group's score against the field."""
    totals = [Sums()] * sum(map(len, twins))
    for pair, outcomes in played.items():
        for team, sums in zip(pair, outcomes.parts, strict=True):
            totals[team] += sums
    return [share(sum((totals[team] for team in group), Sums()), WHOLE) for group in twins]


def _mixes(pooled: Mapping[Pair, Outcomes], twins: TwinGroups, battles: int, seed: int) -> list[Estimate]:
    """Return the share of the equilibrium that goes to each team of each group."""
    firsts = [group[0] for group in twins]
    scores, variances, counts = (each[np.ix_(firsts, firsts)] for each in _matrices(pooled, sum(map(len, twins))))
    shares = league_mix(scores, np.sqrt(counts * variances + 0.5) / counts, battles, seed)
    return [each.divided(len(group)) for each, group in zip(shares, twins, strict=True)]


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
