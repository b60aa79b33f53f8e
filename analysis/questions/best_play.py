"""The odds when both sides pick their tactics well: the equilibrium of the matrix of pairings."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import product
from typing import Any

import numpy as np

from simcore.arrays import Array
from simcore.streams import key_of

from ..stats.equilibria import equilibrium
from ..stats.intervals import Estimate, columns
from ..views import charts
from ..views.document import Section, Table
from ..views.numbers import listed, percent, whole_percent
from .cases import Cases
from .findings import Finding
from .ledger import Ledger


@dataclass(frozen=True)
class BestPlay:
    """For the first team against the rest, who all play one tactic."""

    names: tuple[str, str]
    tactics: Sequence[str]
    cells: Sequence[Sequence[Finding]]
    mixes: tuple[Mapping[str, float], Mapping[str, float]]
    score: Estimate
    win_rate: Estimate

    def to_dict(self) -> dict[str, Any]:
        return {
            **columns("win_rate", self.win_rate, ""),
            **columns("score", self.score),
            "battles": self.score.count,
            "tactics": dict(self.mixes[0]),
            "against": dict(self.mixes[1]),
        }

    def section(self) -> Section:
        (mine, theirs), tactics = self.names, self.tactics
        scores = [[cell.score.value for cell in row] for row in self.cells]
        margin = max(cell.score.high - cell.score.low for row in self.cells for cell in row) * 50
        caption = f"The score of {mine} (rows) against {theirs} (columns), in percent, to within {margin:.1f}."
        rows = [[tactic, *map(whole_percent, row)] for tactic, row in zip(tactics, scores, strict=True)]
        chart = charts.heatmap(caption, scores, (tactics, tactics), self.names, Table(["", *tactics], rows, caption))
        wins, score = percent(self.win_rate), percent(self.score)
        answer = (
            f"When both sides pick their tactics well, {mine} wins {wins}{f' and scores {score}' * (score != wins)}, "
            f"playing {_in_words(self.mixes[0])} against {_in_words(self.mixes[1])}."
        )
        return Section("What if both sides pick their tactics well?", answer, [chart])


def best_play(ledger: Ledger, cases: Cases, findings: Sequence[Finding], battles: int) -> BestPlay:
    """The mixes come from the findings. What they score is measured on fresh dice, as precisely as by `battles`."""
    found = {finding.case.matchup: finding for finding in findings}
    cells = [[found[cases.pairing(mine, theirs)] for theirs in cases.tactics] for mine in cases.tactics]
    scores = np.array([[cell.score.value for cell in row] for row in cells])
    mine, theirs = _mix(scores, cases.tactics), _mix(1 - scores.T, cases.tactics)
    weights = {cases.pairing(row, column): mine[row] * theirs[column] for row, column in product(mine, theirs)}
    each = math.ceil(battles * sum(weight**2 for weight in weights.values()))
    # Cells on one stream would share their luck, and their errors would not average out.
    apart = [replace(cell, stream=key_of("best play", n, cell.stream)) for n, cell in enumerate(weights)]
    outcomes = ledger.outcomes(apart, each)
    first, *others = findings[0].sides
    return BestPlay(
        (first, others[0] if len(others) == 1 else "the others"),
        cases.tactics,
        cells,
        (mine, theirs),
        _blend([cell.scores[0] for cell in outcomes], list(weights.values())),
        _blend([cell.rate_of(0) for cell in outcomes], list(weights.values())),
    )


def _mix(scores: Array, tactics: Sequence[str]) -> dict[str, float]:
    shares = equilibrium(scores)[0].round(9).tolist()
    return {tactic: share for tactic, share in zip(tactics, shares, strict=True) if share}


def _blend(estimates: Sequence[Estimate], weights: Sequence[float]) -> Estimate:
    """The weighted mean of independent rates. Their margins add in squares."""
    values, lows, highs = np.array([(each.value, each.low, each.high) for each in estimates]).T
    value = float(np.average(values, weights=weights))
    below, above = (math.hypot(*(margins * weights)) for margins in (values - lows, highs - values))
    return Estimate(value, max(0.0, value - below), min(1.0, value + above), sum(each.count for each in estimates))


def _in_words(mix: Mapping[str, float]) -> str:
    shares = [f"{tactic} {whole_percent(share)}%" for tactic, share in sorted(mix.items(), key=lambda each: -each[1])]
    return next(iter(mix)) if len(mix) == 1 else f"a mix of {listed(shares)}"
