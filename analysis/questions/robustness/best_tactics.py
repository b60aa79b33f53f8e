"""Find the odds when both sides pick their tactics well: the equilibrium of the matrix of pairings."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from typing import Any

import numpy as np

from simcore.arrays import Array

from ...simulation.simulator import Simulator, on_other_dice
from ...stats.intervals import Estimate, columns, contenders
from ...stats.matrices import equilibrium
from ...views.charts import heatmap
from ...views.document import Section
from ...views.formatting import and_list, margin, percent, whole_percent
from .cases import Cases, Finding


@dataclass(frozen=True)
class BestPlay:
    """The first team plays against the rest, who all play one tactic."""

    names: tuple[str, str]
    tactics: Sequence[str]
    cells: Sequence[Sequence[Finding]]
    mixes: tuple[Mapping[str, float], Mapping[str, float]]
    rivals: tuple[Sequence[str], Sequence[str]]  # each side's other tactics that may be as good as its mix
    score: Estimate
    win_rate: Estimate

    def to_dict(self) -> dict[str, Any]:
        return {
            **columns("win_rate", self.win_rate, ""),
            **columns("score", self.score),
            "battles": self.score.count,
            "tactics": dict(self.mixes[0]),
            "against": dict(self.mixes[1]),
            "tactics_level_with": list(map(str, self.rivals[0])),
            "against_level_with": list(map(str, self.rivals[1])),
        }

    def section(self) -> Section:
        mine, theirs = self.names
        tactics = self.tactics
        scores = [[cell.score.value for cell in row] for row in self.cells]
        within = margin([cell.score for row in self.cells for cell in row])
        caption = f"The score of {mine} (rows) against {theirs} (columns), in percent, to {within} or better."
        chart = heatmap(caption, scores, (tactics, tactics), self.names)
        wins = percent(self.win_rate)
        score = percent(self.score)
        does = f"{mine} wins {wins}" if score == wins else f"{mine} wins {wins} and scores {score}"
        playing = f"{_in_words(self.mixes[0])} against {_in_words(self.mixes[1])}"
        doubts = [f"{and_list(level)} for {name}" for name, level in zip(self.names, self.rivals, strict=True) if level]
        if doubts:
            answer = (
                f"Which tactics are best is open. One choice is {playing}, where {does}. "
                f"These cannot be told from it: {'; '.join(doubts)}."
            )
        else:
            answer = f"When both sides pick the best of these tactics, {does}, playing {playing}."
        return Section("What if both sides pick their tactics well?", answer, [chart])


def best_play(simulator: Simulator, cases: Cases, findings: Sequence[Finding], battles: int) -> BestPlay:
    """The mixes come from the findings. What they score is measured on fresh dice, as precisely as by `battles`."""
    found = {finding.case.matchup: finding for finding in findings}
    cells = [[found[cases.pairing(mine, theirs)] for theirs in cases.tactics] for mine in cases.tactics]
    mine, theirs = _choices([[cell.score for cell in row] for row in cells], cases.tactics)
    weights = {cases.pairing(row, column): mine[row] * theirs[column] for row, column in product(mine, theirs)}
    each = math.ceil(battles * sum(weight**2 for weight in weights.values()))
    # Cells on one stream would share their luck, and their errors would not average out.
    apart = [on_other_dice(cell, "best play", n) for n, cell in enumerate(weights)]
    outcomes = simulator.outcomes(apart, each)
    columns_of = list(zip(*cells, strict=True))
    first, *others = findings[0].sides
    return BestPlay(
        (first, others[0] if len(others) == 1 else "the others"),
        cases.tactics,
        cells,
        (mine, theirs),
        (_rivals(cells, 0, cases.tactics, mine, theirs), _rivals(columns_of, 1, cases.tactics, theirs, mine)),
        _blend([cell.score for cell in outcomes], list(weights.values())),
        _blend([cell.rate_of(0) for cell in outcomes], list(weights.values())),
    )


def _choices(cells: Sequence[Sequence[Estimate]], tactics: Sequence[str]) -> tuple[dict[str, float], dict[str, float]]:
    """Return each side's safest tactic unless one side clearly gains by leaving it, so that luck never makes a mix."""
    scores = np.array([[cell.value for cell in row] for row in cells])
    row = int(scores.min(axis=1).argmax())
    column = int(scores.max(axis=0).argmin())
    safe = cells[row][column]
    if all(line[column].low <= safe.high for line in cells) and all(cell.high >= safe.low for cell in cells[row]):
        return {tactics[row]: 1.0}, {tactics[column]: 1.0}
    return _mix(scores, tactics), _mix(1 - scores.T, tactics)


def _mix(scores: Array, tactics: Sequence[str]) -> dict[str, float]:
    shares = equilibrium(scores)[0].round(9).tolist()
    return {tactic: share for tactic, share in zip(tactics, shares, strict=True) if share}


def _rivals(
    lines: Sequence[Sequence[Finding]],
    side: int,
    tactics: Sequence[str],
    own: Mapping[str, float],
    enemy: Mapping[str, float],
) -> list[str]:
    """Return the tactics outside a side's mix that do not clearly score less against the enemy's mix."""
    scores = {}
    for tactic, line in zip(tactics, lines, strict=True):
        score = _blend([line[tactics.index(each)].score for each in enemy], list(enemy.values()))
        scores[tactic] = -score if side else score
    level = contenders(scores)
    return [tactic for tactic in tactics if tactic in level and tactic not in own]


def _blend(estimates: Sequence[Estimate], weights: Sequence[float]) -> Estimate:
    """Return the weighted mean of independent rates, whose margins add in squares."""
    values, lows, highs = np.array([(each.value, each.low, each.high) for each in estimates]).T
    value = math.fsum(values * weights) / math.fsum(weights)
    below, above = (math.hypot(*(margins * weights)) for margins in (values - lows, highs - values))
    return Estimate(value, max(0.0, value - below), min(1.0, value + above), sum(each.count for each in estimates))


def _in_words(mix: Mapping[str, float]) -> str:
    shares = [f"{tactic} {whole_percent(share)}%" for tactic, share in sorted(mix.items(), key=lambda each: -each[1])]
    return next(iter(mix)) if len(mix) == 1 else f"a mix of about {and_list(shares)}"
