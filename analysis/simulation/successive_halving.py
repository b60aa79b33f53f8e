"""Searching among many candidates, with battles spent on those still in the running."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import replace
from typing import Generic, TypeVar

from simcore.contract import AnyMatchup
from simcore.random_keys import key_of

from .outcomes import Outcomes
from .request import MATCH_POINTS, PreparedRun
from .simulator import Simulator

Candidate = TypeVar("Candidate", bound=Hashable)
USUAL_CONFIRMATION = 40_000  # battles, at the default precision


class SuccessiveHalving(Generic[Candidate]):
    """Each heat plays all its candidates on the same dice, which no other heat, and no confirmation, sees."""

    def __init__(
        self, run: PreparedRun, simulator: Simulator, matchups: Callable[[Candidate], Sequence[AnyMatchup]]
    ) -> None:
        self._simulator, self._matchups, self._round = simulator, matchups, 0
        self._confirming = run.battles(MATCH_POINTS)
        self.results: dict[Candidate, list[Outcomes]] = {}

    def battles(self, usual: int) -> int:
        """A finer precision lengthens the search too, and no heat is longer than the confirmation."""
        return min(self._confirming, usual * max(1, self._confirming // USUAL_CONFIRMATION))

    def play_round(self, candidates: Sequence[Candidate], usual_battles: int) -> None:
        self._round += 1
        entries = [(each, self._matchups(each)) for each in dict.fromkeys(candidates)]
        matchups = [
            replace(matchup, stream=key_of("heat", self._round, matchup.stream))
            for _, its in entries
            for matchup in its
        ]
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
        """Heats of so many candidates and so many battles. `contenders` keeps those worth more, the best first."""
        for places, battles in rounds:
            self.play_round(candidates[:places], battles)
            candidates = contenders(candidates[:places])
