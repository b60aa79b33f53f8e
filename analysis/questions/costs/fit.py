"""Play fights between random teams, and fit the costs that explain them."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from simcore.arrays import Array
from simcore.contract import AnyMatchup
from simcore.random_keys import key_of

from ...inputs.errors import InputError
from ...simulation.request import PreparedRun
from ...simulation.simulator import Simulator
from ...stats.score_models import CostModel
from .candidates import CandidateFigures

MIXED_SIZES, USUAL_SIZES = (2, 3, 4, 5, 6), (3, 4, 5, 6)
BATTLES_A_FIGHT = 40  # beyond this, how its teams fit each other blurs a fight's score more than the dice do
SPREAD = 0.7  # of the predicted log-odds of the fights that costs are fitted to
RIVALS = 60  # teams drawn for each fight, of which the one nearest the wanted cost is taken
EQUAL = 0.02  # the most by which "equal" costs differ
_MOST_TRIES = 20


class Fights(NamedTuple):
    """Each fight has a row, with how many of each figure the two teams had, and the first team's mean score."""

    first: Array
    second: Array
    scores: Array


class CostFitter:
    def __init__(self, run: PreparedRun, candidates: CandidateFigures, simulator: Simulator) -> None:
        self._run, self._candidates, self._simulator = run, candidates, simulator
        self._random = np.random.default_rng(key_of("pricing", run.options.seed))
        self._drawn = 0
        kinds = np.unique([figure.profile for figure in candidates.figures], return_inverse=True)[1]
        self._twins = kinds[:, None] == kinds
        self.unplayed = list(candidates.names)  # the figures that the fit has not seen in any fight

    def fit(self, fights: int, focus: int | None = None) -> CostModel:
        """Close fights say most, so a rough fit picks the rest. One fight in three has the `focus` figure."""
        flat = CostModel.flat(len(self._candidates.figures))
        opening = math.ceil(fights / 3)
        early = self.play(flat, opening, BATTLES_A_FIGHT, MIXED_SIZES, SPREAD, focus)
        later = self.play(self._fitted(early), fights - opening, BATTLES_A_FIGHT, USUAL_SIZES, SPREAD, focus)
        played = Fights(*map(np.concatenate, zip(early, later, strict=True)))
        seen = (played.first + played.second).any(axis=0) @ self._twins
        self.unplayed = [name for name, is_seen in zip(self._candidates.names, seen, strict=True) if not is_seen]
        return self._fitted(played)

    def play(
        self, model: CostModel, fights: int, battles: int, sizes: Sequence[int], spread: float, focus: int | None = None
    ) -> Fights:
        """Play new fights whose predicted log-odds scatter by `spread`. At 0 the teams' costs are equal."""
        firsts, seconds, matchups = [], [], []
        for attempt in range(_MOST_TRIES * fights):
            first, second = self._teams(model, sizes, spread, None if attempt % 3 else focus)
            equal = abs(math.log(model.costs[first].sum() / model.costs[second].sum())) <= EQUAL
            if (spread or equal) and self._run.can_play(matchup := self._matchup(first, second)):
                firsts.append(first)
                seconds.append(second)
                matchups.append(matchup)
            if len(matchups) == fights:
                break
        if spread and not matchups:
            raise InputError("no team of these figures can be set up under these settings. Allow a larger game.")
        scores = np.array([each.score.value for each in self._simulator.outcomes(matchups, battles)])
        return Fights(self._counts(firsts), self._counts(seconds), scores)

    def _fitted(self, played: Fights) -> CostModel:
        """Figures with one profile share their fights evenly, and so have one cost."""
        shares = self._twins / self._twins.sum(axis=0)
        first = self._twins.argmax(axis=0)
        model = CostModel.fit(played.first @ shares, played.second @ shares, played.scores)
        return replace(model, costs=model.costs[first], errors=model.errors[first])

    def _teams(
        self, model: CostModel, sizes: Sequence[int], spread: float, focus: int | None
    ) -> tuple[list[int], list[int]]:
        """Figures repeat only if the pool is too small to fill both teams."""
        random = self._random
        figures = len(model.costs)
        longest = max(sizes)
        order = random.permutation(figures)
        if focus is not None:
            order = np.append(focus, order[order != focus])
        size = random.choice(sizes)
        if figures < 2 * longest:
            order = np.append(order[0], random.integers(figures, size=size + RIVALS))
        rivals = random.permuted(np.tile(order[size:], (RIVALS, 1)), axis=1)[:, :longest]
        lengths = random.choice(sizes, RIVALS)
        costs = model.costs[rivals].cumsum(axis=1)[np.arange(RIVALS), lengths - 1]
        wanted = np.log(model.costs[order[:size]].sum()) + spread * random.normal() / model.steepness
        best = np.abs(np.log(costs) - wanted).argmin()
        return order[:size].tolist(), rivals[best, : lengths[best]].tolist()

    def _matchup(self, *sides: list[int]) -> AnyMatchup:
        self._drawn += 1
        choices = map(self._candidates.could_lead, sides)
        leaders = [int(self._random.choice(each)) if each else None for each in choices]
        teams = list(map(self._candidates.team, sides, leaders))
        return self._candidates.matchup(teams, ("pricing", self._drawn))

    def _counts(self, teams: Sequence[list[int]]) -> Array:
        figures = len(self._candidates.figures)
        return np.array([np.bincount(team, minlength=figures) for team in teams]).reshape(-1, figures)
