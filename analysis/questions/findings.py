"""How each case came out, and which of them break the verdict."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from ..stats.intervals import Estimate, columns, critical
from ..stats.verdicts import Verdict
from .cases import Case
from .ledger import Ledger, afresh
from .outcomes import Outcomes

DECIDED = (Verdict.FAIR, Verdict.UNFAIR)
BEYOND_LUCK = 3  # standard errors; more than an interval's 2, since some twenty cases each have their chance


@dataclass(frozen=True)
class Finding:
    case: Case
    outcomes: Outcomes
    band: float
    fresh: bool = False  # played again on fresh dice, because it seemed to break the verdict

    @property
    def verdict(self) -> Verdict:
        return self.outcomes.verdict(self.band)

    @property
    def score(self) -> Estimate:
        return self.outcomes.scores[0]

    @property
    def sides(self) -> list[str]:
        return [side.name for side in self.case.matchup.teams]

    @property
    def favourite(self) -> str | None:
        """The side clearly ahead of every other. A fair fight and a stalemate favour nobody."""
        (best, name), *rest = sorted(
            zip(self.outcomes.scores, self.sides, strict=True), key=lambda each: -each[0].value
        )
        ahead = all(best.low > other.high for other, _ in rest)
        return name if ahead and self.verdict in (Verdict.UNFAIR, Verdict.UNDECIDED) else None

    def disagrees(self, baseline: "Finding") -> bool:
        """It is a test of the verdict, and gives another decided verdict or favours another side."""
        another_verdict = self.verdict in DECIDED and self.verdict != baseline.verdict
        another_favourite = len({self.favourite, baseline.favourite} - {None}) == 2
        return self.case.kind.tests_verdict and (another_verdict or another_favourite)

    def breaks(self, baseline: "Finding") -> bool:
        """Beside a baseline on an edge of the band, the very same odds can come out decided by luck alone."""
        gaps = map(Estimate.less, self.outcomes.scores, baseline.outcomes.scores)
        moved = any(abs(gap.value) > BEYOND_LUCK * (gap.high - gap.low) / (2 * critical()) for gap in gaps)
        return self.disagrees(baseline) and (moved or not baseline.on_an_edge)

    @property
    def on_an_edge(self) -> bool:
        return self.verdict is Verdict.UNDECIDED

    def row(self, baseline: "Finding") -> dict[str, Any]:
        outcomes = self.outcomes
        return {
            "change": self.case.change,
            "kind": str(self.case.kind),
            "words": self.case.words,
            "team": self.sides[0],
            **columns("win_rate", outcomes.rate_of(0), ""),
            **columns("score", self.score),
            "verdict": str(self.verdict),
            "favours": self.favourite,
            "breaks": self.breaks(baseline),
            "fresh_dice": self.fresh,
            "battles": outcomes.battles,
            "draws": outcomes.draws,
            "timeouts": outcomes.timeouts,
        }


def try_cases(ledger: Ledger, cases: Sequence[Case], band: float, *, look: int, confirm: int) -> list[Finding]:
    """The baseline, which comes first, and whatever seems to break its verdict get `confirm` battles."""
    ledger.outcomes([cases[0].matchup], confirm)
    outcomes = ledger.outcomes([case.matchup for case in cases], look)
    findings = [Finding(case, each, band) for case, each in zip(cases, outcomes, strict=True)]
    suspects = [place for place, finding in enumerate(findings) if finding.disagrees(findings[0])]
    again = ledger.outcomes([afresh(cases[place].matchup) for place in suspects], confirm)
    for place, each in zip(suspects, again, strict=True):
        findings[place] = replace(findings[place], outcomes=each, fresh=True)
    return findings
