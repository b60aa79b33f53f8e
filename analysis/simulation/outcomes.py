"""Count how a matchup's battles ended, and judge whether it is fair."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from operator import add
from typing import Any, NamedTuple, Self

import numpy as np

from simcore.arrays import Array
from simcore.records import DRAW, TIMEOUT, Records

from ..inputs.values import one_of
from ..stats.intervals import Estimate, Sums, columns, rate, share
from ..views.formatting import percent

WHOLE = 840  # parts of a battle's score: it divides evenly among any number of teams up to 8
ROUND_LIMIT = "round_limit"  # any game may report this count, of battles that were stopped and scored as they stood
STALEMATE_SHARE = 0.2


class Verdict(StrEnum):
    FAIR = "fair"
    UNFAIR = "unfair"
    UNDECIDED = "undecided"
    STALEMATE = "stalemate"


def fair_range(teams: int, band: float) -> tuple[float, float]:
    """Return the scores that count as even. `band` is in points either side for two teams, and shrinks for more."""
    margin = band / 100 * 2 / teams
    return 1 / teams - margin, 1 / teams + margin


def judge(scores: Sequence[Estimate], no_winner: float, band: float) -> Verdict:
    if no_winner > STALEMATE_SHARE:
        return Verdict.STALEMATE
    low, high = fair_range(len(scores), band)
    if all(low <= score.low and score.high <= high for score in scores):
        return Verdict.FAIR
    if any(score.high < low or high < score.low for score in scores):
        return Verdict.UNFAIR
    return Verdict.UNDECIDED


class Judged(NamedTuple):
    """A judged matchup has its name, its verdict, and the score of its first team with that score's interval."""

    matchup: str
    verdict: str
    value: float
    low: float
    high: float

    def __str__(self) -> str:
        advice = ", which more battles may settle" if self.verdict == Verdict.UNDECIDED else ""
        return f"{self.matchup}: {self.verdict} at {percent(self)}{advice}"


def required(verdict: object) -> Verdict:
    """Read the verdict that `--require` names."""
    return one_of(verdict, {str(Verdict.FAIR): Verdict.FAIR}, "verdict to require")


def parts(records: Records) -> Array:
    """Return each team's score in each battle, in whole parts."""
    scores: Array = np.rint(records.scores * WHOLE).astype(np.int16)
    return scores


@dataclass(frozen=True)
class Outcomes:
    """Outcomes are whole counts over some battles of one matchup, so they add up exactly."""

    endings: Counter[int]  # by the winner's number, DRAW or TIMEOUT
    parts: tuple[Sums, ...]  # per team
    rounds: Sums
    actions: Sums
    counts: dict[str, int]  # the game's own
    looks: int = 1  # that might have been taken at the matchup; the intervals hold over them all

    @classmethod
    def of(cls, records: Records) -> Self:
        return cls(
            Counter(dict(enumerate(np.bincount(records.winner - TIMEOUT).tolist(), TIMEOUT))),
            tuple(map(Sums.of, parts(records))),
            Sums.of(records.rounds),
            Sums.of(records.actions),
            {name: int(values.sum(dtype=np.int64)) for name, values in records.counts.items()},
        )

    def plus(self, earlier: "Outcomes | None") -> "Outcomes":
        if earlier is None:
            return self
        return Outcomes(
            self.endings + earlier.endings,
            tuple(map(add, self.parts, earlier.parts)),
            self.rounds + earlier.rounds,
            self.actions + earlier.actions,
            {name: count + earlier.counts[name] for name, count in self.counts.items()},
        )

    @property
    def battles(self) -> int:
        return self.rounds.count

    @property
    def draws(self) -> int:
        return self.endings[DRAW]

    @property
    def timeouts(self) -> int:
        return self.endings[TIMEOUT]

    @property
    def no_winner(self) -> Estimate:
        return rate(self.draws + self.timeouts, self.battles, self.looks)

    @property
    def scores(self) -> list[Estimate]:
        return [share(sums, WHOLE, self.looks) for sums in self.parts]

    @property
    def score(self) -> Estimate:
        """Return the first team's score."""
        return share(self.parts[0], WHOLE, self.looks)

    @property
    def stalled(self) -> bool:
        return self.no_winner.value > STALEMATE_SHARE

    @property
    def near_stalemate(self) -> bool:
        """Say whether other dice could put it on either side of the line for a stalemate."""
        return not self.no_winner.excludes(STALEMATE_SHARE)

    @property
    def unevenness(self) -> tuple[bool, float]:
        """This key sorts the fairest first. A stalemate's even scores are no fair fight, so those come last."""
        return self.stalled, abs(max(sums.total for sums in self.parts) / WHOLE / self.battles - 1 / len(self.parts))

    def may_be_as_even_as(self, other: "Outcomes") -> bool:
        if self.stalled != other.stalled:
            return other.stalled
        return max(score.low for score in self.scores) <= max(score.high for score in other.scores)

    def rate_of(self, ending: int) -> Estimate:
        return rate(self.endings[ending], self.battles, self.looks)

    def verdict(self, band: float) -> Verdict:
        return judge(self.scores, self.no_winner.value, band)

    def judged(self, matchup: str, band: float) -> Judged:
        return Judged(matchup, str(self.verdict(band)), self.score.value, self.score.low, self.score.high)

    def row(self, band: float, team: int = 0) -> dict[str, Any]:
        """Return one team's side of the matchup, for JSON and tables."""
        return {
            **columns("score", self.scores[team], ""),
            "verdict": str(self.verdict(band)),
            "battles": self.battles,
            "draws": self.draws,
            "timeouts": self.timeouts,
        }

    def sentence(self, names: Sequence[str], band: float, play: str) -> str:
        """Give the verdict and its reason in words."""
        verdict = self.verdict(band)
        scores = self.scores
        low, high = fair_range(len(names), band)
        fair = f"the fair range of {round(low * 100, 2):g} to {round(high * 100, 2):g}%"
        team = _most_telling(scores, low, high)
        scored = f"{names[team]} scores {percent(scores[team])} {play}"
        doubt = f", though more battles could bring that under {STALEMATE_SHARE:.0%}" if self.near_stalemate else ""
        reason = {
            Verdict.STALEMATE: f"{percent(self.no_winner)} of battles have no winner {play}{doubt}.",
            Verdict.FAIR: f"{scored}, and every team is inside {fair}.",
            Verdict.UNFAIR: f"{scored}, outside {fair}.",
            Verdict.UNDECIDED: f"{scored}, which could be inside or outside {fair}. More battles may tell.",
        }[verdict]
        cut = rate(self.counts.get(ROUND_LIMIT, 0), self.battles)
        if cut.value > STALEMATE_SHARE:
            reason += f" {percent(cut)} of games reached the round limit, and were scored as they stood."
        return f"{verdict.capitalize()}: {reason}"


def _most_telling(scores: Sequence[Estimate], low: float, high: float) -> int:
    """Pick the team that the verdict rests on: the highest of those wholly, or else partly, outside the range."""

    def weight(team: int) -> tuple[bool, bool, float]:
        score = scores[team]
        return score.high < low or high < score.low, score.low < low or high < score.high, score.value

    return max(range(len(scores)), key=weight)
