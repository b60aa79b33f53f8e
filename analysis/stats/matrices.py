"""Find the ratings, cycles and equilibria in a matrix whose cells are each row's mean score against each column."""

import math
from collections.abc import Sequence
from itertools import combinations

import numpy as np

from simcore.arrays import Array, Mask

from .intervals import CONFIDENCE, Estimate, critical

ELO = 400 / math.log(10)  # a lead of 400 is odds of ten to one
RESAMPLES = 200
_MOST_STEPS = 500
_DECIMALS = 3  # far finer than any margin, and far coarser than the differences between processors


def ratings(scores: Array, variances: Array, battles: int, twins: Sequence[Sequence[int]] = ()) -> list[Estimate]:
    """Return ratings that average 0, with simultaneous intervals. `variances` are those of one battle's score.

    Each pair is given one more battle, split evenly, which keeps an unbeaten team's rating finite. Each group of
    `twins` gets the mean of its teams' ratings.
    """
    teams = len(scores)
    played = (battles + 1) * (1 - np.eye(teams))
    won = (battles * scores + 0.5) * (played > 0)
    strength = np.zeros(teams)
    for _ in range(_MOST_STEPS):
        expected = 1 / (1 + np.exp(strength - strength[:, None]))
        inverse = np.linalg.pinv(_laplacian(played * expected * expected.T), rcond=1e-13, hermitian=True)
        step = inverse @ (won - played * expected).sum(axis=1)
        strength += step / max(1, np.abs(step).max())  # Newton's method, reined in while far from the answer
        if np.abs(step).max() < 1e-8:
            break
    # The sandwich form: real teams do not fit the model, so its own variances would be wrong.
    covariance = inverse @ _laplacian((battles * variances + 0.5) * (played > 0)) @ inverse
    sharing = np.eye(teams)
    for group in twins:
        sharing[np.ix_(group, group)] = 1 / len(group)
    margins = critical(teams) * np.sqrt((sharing @ covariance @ sharing).diagonal().clip(min=0)) * ELO
    values = sharing @ (strength - strength.mean()) * ELO
    rounded = np.round([values, values - margins, values + margins], _DECIMALS) + 0.0
    return [Estimate(value, low, high, battles * (teams - 1)) for value, low, high in rounded.T.tolist()]


def _laplacian(weights: Array) -> Array:
    matrix: Array = np.diag(weights.sum(axis=1)) - weights
    return matrix


def cycles(beats: Mask) -> list[tuple[int, ...]]:
    """Return rings in which each team beats the next: all those of three, and a shortest for each win in none."""
    from scipy.sparse.csgraph import breadth_first_order

    rings: set[tuple[int, ...]] = {
        (a, b, c)
        for a, *others in combinations(range(len(beats)), 3)
        for b, c in (others, others[::-1])
        if beats[a, b] and beats[b, c] and beats[c, a]
    }
    in_no_ring = beats & ~(beats @ beats).T
    for loser in np.flatnonzero(in_no_ring.any(axis=0)).tolist():
        _, previous = breadth_first_order(beats, loser)  # below 0 where no wins lead from the loser
        for winner in np.flatnonzero(in_no_ring[:, loser] & (previous >= 0)):
            ring = [winner]
            while ring[0] != loser:
                ring.insert(0, previous[ring[0]])
            rings.add(tuple(np.roll(ring, -np.argmin(ring)).tolist()))
    return sorted(rings)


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
