"""These cheap models of the log-odds of winning tell a search where to look, and put a price on a figure."""

from dataclasses import dataclass

import numpy as np

from simcore.arrays import Array

_MOST_STEPS = 200
_COST_PRIOR = 0.25  # precision of a log-cost: weak, but it keeps a figure that never wins finite
_USUAL_STEEPNESS = 5.0


def log_odds(score: Array | float, battles: Array | float) -> Array:
    """Return a score's log-odds. One more battle is added, split evenly, so that a sweep stays finite."""
    won = np.asarray(score) * battles + 0.5
    return np.asarray(np.log(won / (battles + 1 - won)))


def chance(odds: Array | float) -> Array:
    return np.asarray(0.5 + 0.5 * np.tanh(np.asarray(odds) / 2))


def additive_effects(design: Array, scores: Array, battles: Array, prior: tuple[Array, Array], misfit: Array) -> Array:
    """Return the effects on the log-odds that best explain these scores, given their prior means and deviations.

    `misfit` is how far each row is expected to stray from the sum of its effects, however long it is played.
    """
    means, deviations = prior
    odds = log_odds(scores, battles)
    variances = 1 / ((battles + 1) * chance(odds) * chance(-odds)) + misfit**2
    spread = design * deviations**2
    effects: Array = means + spread.T @ np.linalg.solve(spread @ design.T + np.diag(variances), odds - design @ means)
    return effects.round(9)  # so that processors agree on which of two equal effects is first


@dataclass(frozen=True)
class CostModel:
    """The odds of winning are the ratio of two teams' costs, raised to a power. So equal costs are even odds."""

    costs: Array  # they average 1
    steepness: float
    errors: Array  # the standard error of each cost's logarithm

    @classmethod
    def flat(cls, figures: int) -> "CostModel":
        return cls(np.ones(figures), _USUAL_STEEPNESS, np.ones(figures))

    @classmethod
    def fit(cls, first: Array, second: Array, scores: Array) -> "CostModel":
        """Fit the first team's mean scores. `first` and `second` count each team's figures, with a row a matchup."""
        figures = first.shape[1]
        start = np.append(np.zeros(figures), np.log(_USUAL_STEEPNESS))
        logs = start.copy()
        for _ in range(_MOST_STEPS):
            slopes, expected = _slopes(logs, first, second)
            # One matchup counts as ten battles at most: its teams' fit to each other does not average out.
            information = 10 * (slopes.T * expected * (1 - expected)) @ slopes + _COST_PRIOR * np.eye(figures + 1)
            step = np.linalg.solve(information, 10 * slopes.T @ (scores - expected) - _COST_PRIOR * (logs - start))
            logs += step / max(1, 2 * np.abs(step).max())
            if np.abs(step).max() < 1e-7:
                break
        costs = np.exp(logs[:-1])
        # The sandwich form, so that intervals cover the choice of teams and the model's misfit as well as the dice.
        influence = np.linalg.solve(information, 10 * slopes.T * (scores - expected))[:-1]
        influence -= costs / costs.sum() @ influence
        errors = np.sqrt((influence**2).sum(axis=1))
        # Rounded, so that the order in which a machine adds floats does not reach the results.
        return cls((costs / costs.mean()).round(6), round(float(np.exp(logs[-1])), 6), errors.round(6))

    def predict(self, first: Array, second: Array) -> Array:
        return chance(self.steepness * np.log((first @ self.costs) / (second @ self.costs)))


def _slopes(logs: Array, first: Array, second: Array) -> tuple[Array, Array]:
    """Return the slopes of each matchup's log-odds by log-cost and log-steepness, and its expected score."""
    costs, steepness = np.exp(logs[:-1]), np.exp(logs[-1])
    ours, theirs = first @ costs, second @ costs
    odds = steepness * np.log(ours / theirs)
    by_cost = steepness * costs * (first / ours[:, None] - second / theirs[:, None])
    return np.column_stack([by_cost, odds]), chance(odds)
