"""Check how well fitted costs predict new fights, and find where one figure stands among the rest."""

import math
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from ...simulation.request import PreparedRun
from ...simulation.simulator import Simulator
from ...stats.intervals import Estimate, columns, rate
from ...stats.score_models import CostModel
from ...views import charts
from ...views.document import Section, Table
from ...views.formatting import and_list, counted, number, percent
from .candidates import CandidateFigures
from .fit import USUAL_SIZES, CostFitter

EQUAL_FIGHTS, UNEQUAL_FIGHTS, BATTLES_EACH = 200, 100, 400
CHECKING = (EQUAL_FIGHTS + UNEQUAL_FIGHTS) * BATTLES_EACH
UNEQUAL_SPREAD = 2.0  # of the log-odds
CLOSE = 0.1  # either side of even
DUELS, CONFIRMED_DUELS = 12_000, 2000  # battles: in all to pick the opponents, and then for each one picked
PEERS = OPPONENTS = 3


@dataclass(frozen=True)
class CostCheck:
    """These figures come from fights between teams that the fit never saw."""

    close: Estimate | None  # the share of equal-cost fights that are close; None if no two teams cost the same
    mean_error: float
    favourite_wins: Estimate | None  # None if every team drawn cost the same as its enemy

    @classmethod
    def of(cls, fitter: CostFitter, model: CostModel, effort: float) -> Self:
        equal = fitter.play(model, math.ceil(EQUAL_FIGHTS * effort), BATTLES_EACH, USUAL_SIZES, spread=0)
        unequal = fitter.play(model, math.ceil(UNEQUAL_FIGHTS * effort), BATTLES_EACH, USUAL_SIZES, UNEQUAL_SPREAD)
        close = np.abs(equal.scores - 0.5) <= CLOSE + 1e-9
        predicted = model.predict(unequal.first, unequal.second)
        favour = np.sign((predicted - 0.5).round(9))
        called = (favour == np.sign(unequal.scores - 0.5))[favour != 0]
        errors = np.abs(predicted - unequal.scores)
        return cls(
            rate(int(close.sum()), len(close)) if len(close) else None,
            round(float((errors[favour != 0] if favour.any() else errors).mean()), 4),
            rate(int(called.sum()), len(called)) if len(called) else None,
        )

    def to_dict(self) -> dict[str, Any]:
        return {
            **columns("equal_cost_close", self.close),
            "equal_cost_fights": self.close.count if self.close else 0,
            "mean_error": self.mean_error,
            **columns("favourite_called", self.favourite_wins),
            "unequal_cost_fights": self.favourite_wins.count if self.favourite_wins else 0,
            "battles_each": BATTLES_EACH,
        }

    def section(self) -> Section:
        answer = "No two teams of 3 to 6 were found that cost the same."
        if self.close:
            fights = counted(self.close.count, "new fight")
            answer = f"Of {fights} between teams of 3 to 6 at equal cost, {percent(self.close)} fell within 40 to 60%."
        missed = f"the predicted score missed by {self.mean_error * 100:.0f} points on average"
        others = f"In other fights {missed}."
        if called := self.favourite_wins:
            fights = counted(called.count, "more fight")
            others = (
                f"In {fights} at unequal cost, the dearer team was the stronger in {percent(called)}, and {missed}."
            )
        others += f" Each fight was {BATTLES_EACH} battles. No sum of points knows which figures suit each other."
        return Section("How well do they predict?", answer, [others])


@dataclass(frozen=True)
class FigureWorth:
    """One figure has a price, its nearest peers, and its scores alone against its easiest and hardest opponents."""

    name: str
    price: Estimate
    peers: dict[str, Estimate]
    best: dict[str, Estimate]
    worst: dict[str, Estimate]

    @classmethod
    def of(
        cls, run: PreparedRun, candidates: CandidateFigures, simulator: Simulator, prices: list[Estimate], focus: int
    ) -> Self:
        alone = [
            candidates.team([each], next(iter(candidates.could_lead([each])), None)) for each in range(len(prices))
        ]
        # Opponents with one profile are met on the same dice, and so have one score.
        streams = [("duel", figure.profile) for figure in candidates.figures]
        duels = {each: candidates.matchup([alone[focus], team], streams[each]) for each, team in enumerate(alone)}
        duels = {each: duel for each, duel in duels.items() if each != focus and run.can_play(duel)}
        screened = simulator.outcomes(list(duels.values()), max(100, DUELS // len(prices)))
        ranked = [each for _, each in sorted(zip((-one.score.value for one in screened), duels, strict=True))]
        picks = ranked[: min(OPPONENTS, (len(ranked) + 1) // 2)], ranked[::-1][: min(OPPONENTS, len(ranked) // 2)]
        fresh = simulator.on_fresh_dice((duels[each] for group in picks for each in group), CONFIRMED_DUELS)
        scores = (outcomes.score for outcomes in fresh)
        best, worst = ({candidates.names[each]: next(scores) for each in group} for group in picks)
        others = set(range(len(prices))) - {focus}
        nearest = sorted(others, key=lambda each: abs(prices[each].value - prices[focus].value))
        peers = {candidates.names[each]: prices[each] for each in nearest[:PEERS]}
        return cls(candidates.names[focus], prices[focus], peers, best, worst)

    def to_dict(self) -> dict[str, Any]:
        def named(estimates: dict[str, Estimate], key: str) -> list[dict[str, Any]]:
            return [{"name": name, **columns(key, each, ""), "battles": each.count} for name, each in estimates.items()]

        return {
            "name": self.name,
            **columns("points", self.price, ""),
            "peers": named(self.peers, "points"),
            "best_opponents": named(self.best, "score"),
            "worst_opponents": named(self.worst, "score"),
        }

    def section(self, play: str) -> Section:
        peers = and_list([f"{name} at {number(price)}" for name, price in self.peers.items()])
        answer = f"{self.name} is worth {number(self.price, unit='points')} {play}. Its nearest peers: {peers}."
        scores = sorted((self.best | self.worst).items(), key=lambda each: -each[1].value)
        duels = [(_outcome(score), name, score) for name, score in scores]
        marks = [charts.Mark(name, score, percent(score, interval=False), words) for words, name, score in duels]
        chart = charts.intervals("Its score, one against one.", marks, charts.Scale("Score (%)", 0.5, limits=(0, 1)))
        caption = f"Its easiest and hardest opponents, one against one, each from {CONFIRMED_DUELS:,} fresh battles."
        rows = [[words, name, percent(score)] for words, name, score in duels]
        table = Table(["", "Opponent", "Score"], rows, caption)
        return Section(f"What is {self.name} worth?", answer, [chart, table] if duels else [])


def _outcome(score: Estimate) -> str:
    return "Beats" if score.low > 0.5 else "Loses to" if score.high < 0.5 else "Close to"
