"""Deal teams that their costs call even, play the deals, and correct the best by how they really played."""

import math
import random
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np

from simcore.contract import AnyMatchup

from ...inputs.errors import InputError
from ...simulation.outcomes import Outcomes
from ...simulation.request import PreparedRun
from ...simulation.simulator import Simulator
from ...simulation.successive_halving import SuccessiveHalving
from ...stats.score_models import CostModel, log_odds
from ..costs.candidates import CandidateFigures

BENCH = -1
FULL_ENOUGH = 0.9  # of the points allowed
MOVES_A_TEAM = 60
_TRIAL_DEALS = 20
_BROKEN = 100  # a broken term outweighs any unevenness
ROUNDS = ((40, 300), (14, 1000), (5, 3500), (2, 9000))  # deals, and battles each
WAVES, MORE_WAVES = 3, 6  # for two teams, and for more
AIM = 0.012  # from an even score
PARENTS = 4
PATIENCE = 50  # tries without a new deal, after which a small pool is taken to have no more


class DraftedTeam(NamedTuple):
    members: tuple[int, ...]
    leader: int | None


Deal = tuple[DraftedTeam, ...]


@dataclass(frozen=True)
class DraftConstraints:
    teams: int
    size: int | None
    points: int | None
    together: Sequence[Sequence[int]]
    apart: Sequence[Sequence[int]]

    def groups(self, figures: int) -> list[list[int]]:
        """List the groups of figures that are dealt as one. Groups that share a figure are one group."""
        groups = [{figure} for figure in range(figures)]
        for named in map(set, self.together):
            groups = [each for each in groups if not each & named] + [set().union(*(g for g in groups if g & named))]
        return sorted(map(sorted, groups))


class Dealer:
    def __init__(
        self, candidates: CandidateFigures, wanted: DraftConstraints, model: CostModel, points: Sequence[int], seed: int
    ) -> None:
        self._candidates = candidates
        self._constraints = wanted
        self._points = points
        self._costs = model.costs.tolist()
        self._steepness = model.steepness
        self._random = random.Random(seed)
        self._groups = wanted.groups(len(points))
        self._named = {figure for group in (*wanted.together, *wanted.apart) for figure in group}
        # Two half-empty teams can be even too. A few trial deals show how full this pool can make them.
        self._least_load = 0.0
        trials = filter(None, (self.fresh() for _ in range(_TRIAL_DEALS)))
        fullest = max((min(self._load(drafted.members) for drafted in deal) for deal in trials), default=0)
        self._least_load = min(FULL_ENOUGH, 0.95 * fullest)

    def fresh(self) -> Deal | None:
        """Return a new deal, or None if this try could not meet the constraints."""
        places = [BENCH] * len(self._points)
        count = self._constraints.teams
        shuffled = self._random.sample(self._groups, len(self._groups))
        for group in sorted(shuffled, key=lambda group: (-len(group), group[0] not in self._named)):
            teams = self._teams(places)
            team = min(range(count), key=lambda team: self._load(teams[team]))
            if self._load([*teams[team], *group]) <= 1:
                places = _moved(places, {team: group})
        return self._improved(places, [0.0] * count, [None] * count, MOVES_A_TEAM * count)

    def corrected(self, deal: Deal, strengths: Sequence[float]) -> Deal | None:
        """Return a deal like this one, given how strong its teams proved, as log-odds against each other."""
        places = _moved([BENCH] * len(self._points), {team: drafted.members for team, drafted in enumerate(deal)})
        surprises = [
            strength - self._strength(drafted.members) for strength, drafted in zip(strengths, deal, strict=True)
        ]
        # Few tries, so that it stays like the deal that was measured.
        return self._improved(places, surprises, [drafted.leader for drafted in deal], 8 * len(deal))

    def _improved(
        self, places: list[int], surprises: Sequence[float], leaders: Sequence[int | None], moves: int
    ) -> Deal | None:
        flaw = self._flaw(places, surprises)
        for _ in range(moves):
            if (other := self._flaw(tried := self._changed(places), surprises)) <= flaw:
                places, flaw = tried, other
        if self._breaches(teams := self._teams(places), places) or min(map(self._load, teams)) < self._least_load:
            return None
        return tuple(
            DraftedTeam(tuple(team), self._leader(team, old)) for team, old in zip(teams, leaders, strict=True)
        )

    def _changed(self, places: list[int]) -> list[int]:
        """A group goes elsewhere, and mostly others come back in its stead."""
        group = self._random.choice([each for each in self._groups if places[each[0]] != BENCH] or self._groups)
        home = places[group[0]]
        away = self._random.choice([place for place in range(BENCH, self._constraints.teams) if place != home])
        others = [each for each in self._groups if places[each[0]] == away]
        wanted = len(group) if self._constraints.size and self._random.random() < 0.9 else self._random.randint(0, 2)
        back: list[int] = []
        while others and len(back) < wanted:
            back += others.pop(self._random.randrange(len(others)))
        return _moved(places, {away: group, home: back})

    def _flaw(self, places: list[int], surprises: Sequence[float]) -> float:
        teams = self._teams(places)
        strengths = [self._strength(team) + surprise for team, surprise in zip(teams, surprises, strict=True)]
        unspent = sum(max(0, FULL_ENOUGH - self._load(team)) for team in teams)
        spread = math.dist(strengths, [sum(strengths) / len(teams)] * len(teams))
        return _BROKEN * self._breaches(teams, places) + 10 * unspent + spread

    def _breaches(self, teams: Sequence[Sequence[int]], places: Sequence[int]) -> float:
        constraints, most = self._constraints, self._candidates.pool.adapter.figure_form.most_figures
        sizes = sum(
            abs(len(team) - constraints.size) if constraints.size else not 0 < len(team) <= most for team in teams
        )
        dear = sum(self._spent(team) for team in teams if self._spent(team) > 1)
        met = sum(places[one] == places[other] for group in constraints.apart for one, other in combinations(group, 2))
        return sizes + dear + met + sum(places[figure] == BENCH for figure in self._named)

    def _spent(self, team: Sequence[int]) -> float:
        budget = self._constraints.points
        return sum(self._points[figure] for figure in team) / budget if budget else 0

    def _load(self, team: Sequence[int]) -> float:
        """Return how full a team is, where 1 is full."""
        return len(team) / self._constraints.size if self._constraints.size else self._spent(team)

    def _strength(self, team: Sequence[int]) -> float:
        return self._steepness * math.log(sum(self._costs[figure] for figure in team) + 1e-6)

    def _teams(self, places: Sequence[int]) -> list[list[int]]:
        teams: list[list[int]] = [[] for _ in range(self._constraints.teams + 1)]
        for figure, place in enumerate(places):
            teams[place].append(figure)
        return teams[:BENCH]

    def _leader(self, team: Sequence[int], old: int | None) -> int | None:
        choices = self._candidates.could_lead(team)
        return old if old in choices else self._random.choice(choices) if choices else None


def _moved(places: list[int], moves: dict[int, Sequence[int]]) -> list[int]:
    moved = list(places)
    for place, figures in moves.items():
        for figure in figures:
            moved[figure] = place
    return moved


class DealSearch:
    def __init__(
        self, run: PreparedRun, simulator: Simulator, candidates: CandidateFigures, teams: int, pairs: bool
    ) -> None:
        self._run, self._candidates = run, candidates
        everyone = tuple(range(teams))
        self.tables: list[tuple[int, ...]] = list(combinations(everyone, 2)) if pairs else [everyone]
        self._halving = SuccessiveHalving(run, simulator, self._matchups_of)
        self._rounds = [(places, max(50, battles * 2 // max(2, len(self.tables)))) for places, battles in ROUNDS]

    def matchups(self, teams: Sequence[Any]) -> list[AnyMatchup]:
        """All pairs play by the same terms, such as a build total, as they would in one league."""
        adapter = self._run.adapter
        own = [self._candidates.matchup([teams[team] for team in table], ("deal", table)) for table in self.tables]
        return own if len({tuple(adapter.terms(each)) for each in own}) == 1 else adapter.on_equal_terms(own)

    def best(self, dealer: Dealer) -> Deal:
        for _ in range(WAVES if self.tables == [(0, 1)] else MORE_WAVES):
            self._halving.halve(self._new_deals(dealer), self._rounds, self._contenders)
            if not self._halving.results:
                raise InputError(
                    "no deal was found that meets these terms and can be set up. Ask for fewer or smaller teams, "
                    "allow more points, or keep fewer figures together or apart."
                )
            best = self._ranked()[0]
            if self._miss(best) <= AIM and self._halving.played(best, self._rounds[-1][1]):
                return best
        self._halving.halve(self._ranked(), self._rounds[-2:], lambda deals: sorted(deals, key=self._miss))
        return self._ranked()[0]

    def _new_deals(self, dealer: Dealer) -> list[Deal]:
        parents = self._ranked()[:PARENTS]
        wanted = ROUNDS[0][0]
        seen = set(map(frozenset, self._halving.results))
        deals = list[Deal]()
        attempt = last_new = 0
        while len(deals) < wanted and (attempt := attempt + 1) < last_new + PATIENCE:
            parent = parents[attempt % len(parents)] if parents and attempt % 5 else None
            deal = dealer.corrected(parent, self._strengths(parent)) if parent else dealer.fresh()
            if deal and frozenset(deal) not in seen and all(map(self._run.can_play, self._matchups_of(deal))):
                seen.add(frozenset(deal))
                deals.append(deal)
                last_new = attempt
        return deals

    def _matchups_of(self, deal: Deal) -> list[AnyMatchup]:
        return self.matchups([self._candidates.team(*drafted) for drafted in deal])

    def _strengths(self, deal: Deal) -> list[float]:
        strengths = np.zeros(len(deal))
        for table, outcomes in zip(self.tables, self._halving.results[deal], strict=True):
            odds = log_odds(np.array([score.value for score in outcomes.scores]), outcomes.battles)
            strengths[list(table)] += (odds - odds.mean()) / len(deal)
        return [round(each, 6) for each in strengths.tolist()]

    def _miss(self, deal: Deal) -> float:
        return widest_miss(self._halving.results[deal]) + any(each.stalled for each in self._halving.results[deal])

    def _ranked(self) -> list[Deal]:
        """A deal that has hardly been played must look better to rank as well."""
        return sorted(self._halving.results, key=lambda deal: self._miss(deal) + self._halving.doubt(deal))

    def _contenders(self, deals: Sequence[Deal]) -> list[Deal]:
        hopeful = [deal for deal in deals if self._miss(deal) - self._halving.doubt(deal) <= AIM]
        return sorted(hopeful, key=self._miss)


def widest_miss(tables: Sequence[Outcomes]) -> float:
    """Return the furthest that any team's score is from an even share."""
    return max(abs(score.value - 1 / len(each.scores)) for each in tables for score in each.scores)
