"""Racing the deals that costs call even, and correcting the best of them by how they really played."""

from collections.abc import Sequence
from itertools import combinations
from typing import Any

import numpy as np

from simcore.contract import AnyMatchup

from ...inputs.errors import InputError
from ...simulation.outcomes import Outcomes
from ...simulation.request import PreparedRun, playable
from ...simulation.simulator import Simulator
from ...simulation.successive_halving import SuccessiveHalving
from ...stats.score_models import log_odds
from ..costs.candidates import CandidateFigures
from .dealing import Deal, Dealer

HEATS = ((40, 300), (14, 1000), (5, 3500), (2, 9000))  # deals, and battles each
WAVES, MORE_WAVES = 3, 6  # for two teams, and for more
AIM = 0.012  # from an even score
PARENTS = 4
PATIENCE = 50  # tries without a new deal, after which a small pool is taken to have no more


class DealSearch:
    def __init__(
        self, run: PreparedRun, simulator: Simulator, stock: CandidateFigures, teams: int, pairs: bool
    ) -> None:
        self._run, self._stock = run, stock
        everyone = tuple(range(teams))
        self.tables: list[tuple[int, ...]] = list(combinations(everyone, 2)) if pairs else [everyone]
        self.race = SuccessiveHalving[Deal](
            run, simulator, lambda deal: self.matchups([stock.team(*hand) for hand in deal])
        )
        self._heats = [(places, max(50, battles * 2 // max(2, len(self.tables)))) for places, battles in HEATS]

    def matchups(self, teams: Sequence[Any]) -> list[AnyMatchup]:
        """All pairs play by the same terms, such as a build total, as they would in one league."""
        adapter = self._run.setup.adapter
        own = [self._stock.matchup([teams[team] for team in table], ("deal", table)) for table in self.tables]
        return own if len({tuple(adapter.terms(each)) for each in own}) == 1 else adapter.on_equal_terms(own)

    def best(self, dealer: Dealer) -> Deal:
        for _ in range(WAVES if self.tables == [(0, 1)] else MORE_WAVES):
            self.race.halve(self._new_deals(dealer), self._heats, self._contenders)
            if not self.race.results:
                raise InputError(
                    "no deal was found that meets these terms and can be set up. Ask for fewer or smaller teams, "
                    "allow more points, or keep fewer figures together or apart."
                )
            best = self._ranked()[0]
            if self._miss(best) <= AIM and self._battles(best) >= self.race.battles(self._heats[-1][1]):
                return best
        self.race.halve(self._ranked(), self._heats[-2:], lambda deals: sorted(deals, key=self._miss))
        return self._ranked()[0]

    def _new_deals(self, dealer: Dealer) -> list[Deal]:
        parents, wanted = self._ranked()[:PARENTS], HEATS[0][0]
        seen, deals = set(map(frozenset, self.race.results)), list[Deal]()
        attempt = last_new = 0
        while len(deals) < wanted and (attempt := attempt + 1) < last_new + PATIENCE:
            parent = parents[attempt % len(parents)] if parents and attempt % 5 else None
            deal = dealer.corrected(parent, self._strengths(parent)) if parent else dealer.fresh()
            if deal and frozenset(deal) not in seen and self._playable(deal):
                seen.add(frozenset(deal))
                deals.append(deal)
                last_new = attempt
        return deals

    def _playable(self, deal: Deal) -> bool:
        return all(
            playable(self._run.setup, each) for each in self.matchups([self._stock.team(*hand) for hand in deal])
        )

    def _strengths(self, deal: Deal) -> list[float]:
        strengths = np.zeros(len(deal))
        for table, outcomes in zip(self.tables, self.race.results[deal], strict=True):
            odds = log_odds(np.array([score.value for score in outcomes.scores]), outcomes.battles)
            strengths[list(table)] += (odds - odds.mean()) / len(deal)
        return [round(each, 6) for each in strengths.tolist()]

    def _battles(self, deal: Deal) -> int:
        return self.race.results[deal][0].battles

    def _miss(self, deal: Deal) -> float:
        return widest_miss(self.race.results[deal]) + any(each.stalled for each in self.race.results[deal])

    def _ranked(self) -> list[Deal]:
        """A deal that has hardly been played must look better to rank as well."""
        return sorted(self.race.results, key=lambda deal: self._miss(deal) + self._battles(deal) ** -0.5)

    def _contenders(self, deals: Sequence[Deal]) -> list[Deal]:
        hopeful = [deal for deal in deals if self._miss(deal) - self._battles(deal) ** -0.5 <= AIM]
        return sorted(hopeful, key=self._miss)


def widest_miss(tables: Sequence[Outcomes]) -> float:
    """The furthest that any team's score is from an even share."""
    return max(abs(score.value - 1 / len(each.scores)) for each in tables for score in each.scores)
