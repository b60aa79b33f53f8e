"""Search among many candidates, and spend the battles on those that are still in the running."""

from collections.abc import Callable, Hashable, Sequence
from typing import Generic, TypeVar

from simcore.contract import AnyMatchup

from .outcomes import Outcomes
from .request import MATCH_POINTS, PreparedRun
from .simulator import Simulator, on_other_dice

Candidate = TypeVar("Candidate", bound=Hashable)
USUAL_CONFIRMATION = 40_000  # battles, at the default precision


class SuccessiveHalving(Generic[Candidate]):
    """Each round plays all its candidates on the same dice, which no other round, and no confirmation, sees."""

    def __init__(
        self, run: PreparedRun, simulator: Simulator, matchups: Callable[[Candidate], Sequence[AnyMatchup]]
    ) -> None:
        self._simulator, self._matchups = simulator, matchups
        self._round = 0
        self._confirming = run.battles(MATCH_POINTS)
        self.results: dict[Candidate, list[Outcomes]] = {}

    def battles(self, usual: int) -> int:
        """Scale a round's usual length by the precision. No round is longer than the confirmation."""
        return min(self._confirming, usual * max(1, self._confirming // USUAL_CONFIRMATION))

    def played(self, candidate: Candidate, usual_battles: int) -> bool:
        """Say whether the candidate has had at least as many battles as a round of that usual length."""
        return candidate in self.results and self.results[candidate][0].battles >= self.battles(usual_battles)

    def doubt(self, candidate: Candidate) -> float:
        """Return the margin of the candidate's scores so far."""
        return float(self.results[candidate][0].battles ** -0.5)

    def play_round(self, candidates: Sequence[Candidate], usual_battles: int) -> None:
        self._round += 1
        entries = [(each, self._matchups(each)) for each in dict.fromkeys(candidates)]
        matchups = [on_other_dice(matchup, "heat", self._round) for _, its in entries for matchup in its]
        played = iter(self._simulator.outcomes(matchups, self.battles(usual_battles)))
        for candidate, its in entries:
            earlier: Sequence[Outcomes | None] = self.results.get(candidate) or [None] * len(its)
            self.results[candidate] = [next(played).plus(so_far) for so_far in earlier]

    def halve(
        self,
        candidates: Sequence[Candidate],
        rounds: Sequence[tuple[int, int]],
        contenders: Callable[[Sequence[Candidate]], Sequence[Candidate]],
    ) -> None:
        """Play rounds of so many candidates and battles. `contenders` keeps those worth more, the best first."""
        for places, battles in rounds:
            self.play_round(candidates[:places], battles)
            candidates = contenders(candidates[:places])
