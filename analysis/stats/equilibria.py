"""An equilibrium says how to choose when the other side chooses too. A cell is the row's share of the score."""

import numpy as np

from simcore.arrays import Array

from .intervals import CONFIDENCE, Estimate

RESAMPLES = 200


def equilibrium(scores: Array) -> tuple[Array, float]:
    """Return the mix of rows that guarantees the highest score against any column, and that score."""
    from scipy.optimize import linprog

    # With every payoff above 0, the least weights that earn 1 against each column are the mix over its value.
    rows, columns = scores.shape
    lift = 1 - scores.min()
    weights = np.asarray(linprog(np.ones(rows), A_ub=-(scores + lift).T, b_ub=-np.ones(columns)).x).clip(min=0)
    return weights / weights.sum() + 0.0, float(1 / weights.sum() - lift)


def league_mix(scores: Array, errors: Array, battles: int, seed: int) -> list[Estimate]:
    """Return each team's share of the equilibrium. Its interval comes from redrawing the cells within their errors."""
    random = np.random.default_rng(seed)
    noises = (np.triu(random.normal(0, errors), 1) for _ in range(RESAMPLES))
    mixes = [equilibrium(scores + noise - noise.T)[0] for noise in noises]
    lows, highs = np.quantile(mixes, [(1 - CONFIDENCE) / 2, (1 + CONFIDENCE) / 2], axis=0)
    shares = np.round([equilibrium(scores)[0], lows, highs], 9).T.tolist()
    return [Estimate(value, min(low, value), max(high, value), battles) for value, low, high in shares]
