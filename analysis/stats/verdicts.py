"""A verdict says whether a matchup's scores are fair."""

from collections.abc import Sequence
from enum import StrEnum

from .intervals import Estimate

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
