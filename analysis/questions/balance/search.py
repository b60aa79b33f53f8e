"""Find the fewest and smallest edits that bring a score to its target.

Single edits are screened, their effects are added up on the log-odds scale to guess at combinations, and the most
promising combinations are raced. Every result improves the next guess.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cache
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np

from simcore.arrays import Array
from simcore.contract import AnyMatchup
from simcore.scripts import is_called

from ...inputs.errors import InputError
from ...loading.rosters import Roster
from ...loading.teams import load_team
from ...simulation.editable_team import COUNT, LEADER, EditableTeam, StatEdit
from ...simulation.outcomes import Outcomes
from ...simulation.request import MATCH_POINTS, PreparedRun
from ...simulation.simulator import Simulator
from ...simulation.successive_halving import SuccessiveHalving
from ...simulation.twins import names_in_scripts
from ...stats.intervals import Estimate
from ...stats.score_models import additive_effects, chance, log_odds

Fix = tuple[StatEdit, ...]  # sorted

ALTERNATIVES = 3
OPENING, SCREENING, SCREENED_EACH = 3000, 70_000, 1000  # battles
ROUNDS = ((16, 750), (6, 2500), (3, 7000))  # candidates, and battles each
PASSES = 2  # for each number of edits
PARENTS = 80  # of the fixes played, how many are built on
AIM = 0.6  # of the tolerance: the rest is kept for the search's own error
REPEAT_SIZE = 4
SIZE_COST = 0.006  # a fix that is a whole edit smaller may be this much further from the target


class ScoreTarget(NamedTuple):
    target: float  # the first team's score
    tolerance: float
    most_edits: int


class ConfirmedFix(NamedTuple):
    changes: list[dict[str, Any]]  # team, figure, field, old, new, and the change in words
    rosters: list[Roster]
    outcomes: Outcomes  # on fresh dice
    steps: Fix
    teams: Sequence[Any]  # as they were played

    @property
    def score(self) -> Estimate:
        return self.outcomes.score

    def miss(self, goal: ScoreTarget) -> float:
        """A stalemate is further from the goal than any other fight."""
        return round(abs(self.score.value - goal.target), 9) + self.outcomes.stalled

    def meets(self, goal: ScoreTarget) -> bool:
        return self.miss(goal) <= goal.tolerance

    def does_as_well(self, other: "ConfirmedFix", goal: ScoreTarget) -> bool:
        """Say whether it is as near, or meets the goal too: beyond doubt, or as well as the dice can tell."""
        margin = (self.score.high - self.score.low) / 2
        enough = max(goal.tolerance - margin, other.miss(goal) + margin)
        return self.miss(goal) <= (enough if self.meets(goal) else other.miss(goal))


class FixSearch:
    def __init__(
        self,
        run: PreparedRun,
        simulator: Simulator,
        teams: list[EditableTeam],
        steps: list[StatEdit],
        goal: ScoreTarget,
    ) -> None:
        self._run = run
        self._simulator = simulator
        self._editables = teams
        self._steps = steps
        self._goal = goal
        self._stats = {stat.name: stat for stat in teams[0].editor.stats}
        self.held_to_terms = False  # whether it passed over an edit that would change the terms of the game
        self._matchup = cache(self._matchup_after)
        self._halving = SuccessiveHalving[Fix](run, simulator, lambda fix: [self._matchup(fix) or run.matchup])

    def confirmed(self, fixes: Sequence[Fix]) -> list[ConfirmedFix]:
        """Play the fixes on the same fresh dice, as read from their new rosters, which the figures must describe."""
        split = [self._by_team(fix) for fix in fixes]
        rosters = [[editable.rewritten(steps) for editable, steps in sides] for sides in split]
        teams = [tuple(editable.reread(steps) for editable, steps in sides) for sides in split]
        matchups = [replace(self._run.matchup, teams=pair) for pair in teams]
        outcomes = self._simulator.on_fresh_dice(matchups, self._run.battles(MATCH_POINTS))
        changes = [[row for editable, steps in sides for row in editable.changes(steps)] for sides in split]
        return list(map(ConfirmedFix, changes, rosters, outcomes, fixes, teams))

    def best_confirmed(self, unedited: ConfirmedFix) -> list[ConfirmedFix]:
        """Return different fixes that meet the goal on fresh dice, the smallest first, or else the nearest miss."""
        goal = self._goal
        found = self.confirmed(self._best())
        found = [each for each in found if each.meets(goal)] or [self._nearest_of([unedited, *found])]
        kept: list[ConfirmedFix] = []
        for fix in sorted(map(self._trimmed, found), key=lambda each: len(each.steps)):
            if _differs(fix.steps, [each.steps for each in kept]):
                kept.append(fix)
        return kept

    def _trimmed(self, fix: ConfirmedFix) -> ConfirmedFix:
        """Take away each edit that the fix can do without."""
        while len(fix.steps) > 1:
            lesser = [each for each in self.confirmed(self._lesser(fix.steps)) if each.does_as_well(fix, self._goal)]
            if not lesser:
                break
            fix = self._nearest_of(lesser)
        return fix

    def _nearest_of(self, fixes: Sequence[ConfirmedFix]) -> ConfirmedFix:
        return min(fixes, key=lambda each: each.miss(self._goal))

    def _best(self) -> list[Fix]:
        """Return different fixes, the best first, or else the nearest miss."""
        self._halving.play_round([()], OPENING)
        screened = [(step,) for step in self._steps if self._worth_screening(step) and self._matchup((step,))]
        self._halving.play_round(screened, int(np.clip(SCREENING / max(1, len(screened)), 100, SCREENED_EACH)))
        for edits in range(1, self._goal.most_edits + 1):
            for _ in range(PASSES):
                if len(self._found()) < ALTERNATIVES:
                    self._halving.halve(self._promising(edits), ROUNDS, self._contenders)
            if (found := self._found()) and len(found[0]) < edits:
                break  # alternatives much larger than the best fix are of no use
        return self._found()[:ALTERNATIVES] or self._nearest()

    def _lesser(self, fix: Fix) -> list[Fix]:
        """List the fixes that leave out one of this one's edits and may do as well."""
        bar = max(self._goal.tolerance, self._miss(fix) + self._halving.doubt(fix))
        fixes = [each for each in dict.fromkeys(combinations(fix, len(fix) - 1)) if self._matchup(each)]
        for _, battles in ROUNDS[1:]:
            self._halving.play_round([each for each in fixes if not self._halving.played(each, battles)], battles)
            fixes = [each for each in fixes if self._miss(each) - 2 * self._halving.doubt(each) <= bar]
        return fixes

    def _by_team(self, fix: Fix) -> list[tuple[EditableTeam, list[StatEdit]]]:
        return [(each, [step for step in fix if step.team == team]) for team, each in enumerate(self._editables)]

    def _matchup_after(self, fix: Fix) -> AnyMatchup | None:
        teams = [each.variant(steps) for each, steps in self._by_team(fix)]
        matchup = replace(self._run.matchup, teams=tuple(teams))
        if None in teams or not self._run.can_play(matchup):
            return None
        if self._run.adapter.terms(matchup) != self._run.adapter.terms(self._run.matchup):
            self.held_to_terms = True
            return None
        return matchup if self._keeps_named_figures(fix) else None

    def _keeps_named_figures(self, fix: Fix) -> bool:
        """One figure fewer may take away a name that the scenario or a script needs, such as Drone 3."""
        scenario, matchup = self._run.setup.scenario, self._run.matchup
        named = {name for names in names_in_scripts(matchup) for name in names}
        if not (scenario or named) or not any(step.stat == COUNT for step in fix):
            return True
        teams = tuple(load_team(each.rewritten(steps)) for each, steps in self._by_team(fix))
        pairs = zip(matchup.teams, teams, strict=True)
        if any(_names_used(old, named) - _names_used(new, named) for old, new in pairs):
            return False
        try:
            return not scenario or bool(scenario.set_up(replace(matchup, teams=teams)))
        except InputError:
            return False

    def _outcomes(self, fix: Fix) -> Outcomes:
        return self._halving.results[fix][0]

    def _miss(self, fix: Fix) -> float:
        """A stalemate's even score is no fix."""
        return abs(self._outcomes(fix).score.value - self._goal.target) + self._outcomes(fix).stalled

    def _size(self, fix: Fix) -> float:
        """Measure a fix in whole edits, counting every copy. Editing one stat twice changes a figure most."""
        repeats = len(fix) - len(_stats_edited(fix))
        return sum(abs(self._reach(step)) * self._copies(step) for step in fix) + REPEAT_SIZE * repeats

    def _reach(self, step: StatEdit) -> float:
        return step.notches / self._stats[step.stat].notches if step.stat in self._stats else step.notches

    def _copies(self, step: StatEdit) -> int:
        return len(self._editables[step.team].entries[step.entry].figures) if step.stat in self._stats else 1

    def _worth_screening(self, step: StatEdit) -> bool:
        """Screen whole edits that may go the right way. The others are guessed from these."""
        ahead = (self._outcomes(()).score.value > self._goal.target) == (step.team == 0)
        unsure = step.stat not in self._stats or not self._stats[step.stat].helps or self._outcomes(()).stalled
        return abs(self._reach(step)) == 1 and (unsure or (step.notches < 0) == ahead)

    def _found(self) -> list[Fix]:
        """List the fixes that are well measured and on target, smallest first. No two edit the same stats."""
        measured = [fix for fix in self._halving.results if fix and self._halving.played(fix, ROUNDS[-1][1])]
        good = [fix for fix in measured if self._miss(fix) <= AIM * self._goal.tolerance]
        found: list[Fix] = []
        for fix in sorted(good, key=lambda fix: (len(fix), self._merit(fix))):
            if _differs(fix, found):
                found.append(fix)
        return found

    def _nearest(self) -> list[Fix]:
        def likely(fixes: Iterable[Fix]) -> list[Fix]:
            return sorted(fixes, key=lambda fix: (self._miss(fix) + self._halving.doubt(fix), len(fix)))

        self._halving.halve(likely(self._halving.results), ROUNDS[1:], likely)
        return likely(self._halving.results)[:1]

    def _merit(self, fix: Fix) -> float:
        return self._miss(fix) + SIZE_COST * self._size(fix)

    def _contenders(self, fixes: Sequence[Fix]) -> list[Fix]:
        hopeful = (fix for fix in fixes if self._miss(fix) - self._halving.doubt(fix) <= AIM * self._goal.tolerance)
        return sorted(hopeful, key=self._merit)

    def _promising(self, edits: int) -> list[Fix]:
        """List the best guesses of this many edits, spread over different stats in case one guess is wrong."""
        guesses = self._guesses(edits)
        found = self._found()
        halving = self._halving
        chosen: list[Fix] = []
        uses = Counter[tuple[int, int, str]]()
        for fix in sorted(guesses, key=lambda fix: guesses[fix] + SIZE_COST * self._size(fix)):
            settled = fix in halving.results and (halving.played(fix, ROUNDS[-1][1]) or not self._contenders([fix]))
            crowded = any(uses[stat] >= ROUNDS[0][0] / 2 for stat in _stats_edited(fix))
            if not settled and not crowded and _differs(fix, found) and self._matchup(fix):
                chosen.append(fix)
                uses.update(_stats_edited(fix))
            if len(chosen) == ROUNDS[0][0]:
                break
        return chosen

    def _guesses(self, edits: int) -> dict[Fix, float]:
        """Guess how far from the target each fix is that is one edit away from a fix already played."""
        start, effects = self._fitted()
        played = sorted(self._halving.results, key=self._miss)
        shortened = [fix[:at] + fix[at + 1 :] for fix in played if len(fix) == edits for at in range(edits)]
        shorter = [fix for fix in played if len(fix) == edits - 1]
        parents = shortened[: PARENTS // 4] + shorter[:PARENTS]
        fixes = dict.fromkeys(
            tuple(sorted((*parent, step))) for parent in parents for step in self._steps if self._may_join(step, parent)
        )
        odds = np.array([start + sum(effects[step] for step in fix) for fix in fixes])
        return dict(zip(fixes, np.abs(chance(odds) - self._goal.target).round(6).tolist(), strict=True))

    def _may_join(self, step: StatEdit, fix: Fix) -> bool:
        """A team has one leader, and a stat is edited again only to take it beyond one whole edit."""
        if step.stat == LEADER:
            return not any(each.stat == LEADER and each.team == step.team for each in fix)
        reaches = [self._reach(each) for each in (*fix, step) if each[:3] == step[:3]]
        return abs(sum(reaches)) > len(reaches) - 1

    def _fitted(self) -> tuple[float, dict[StatEdit, float]]:
        """Fit the unedited log-odds, and each edit's effect: its stat's slope times its size, plus its own part."""
        stats = {stat: place for place, stat in enumerate(dict.fromkeys(step[:3] for step in self._steps), 1)}
        own = {step: place for place, step in enumerate(self._steps, 1 + len(stats))}
        means, deviations = np.zeros((2, 1 + len(stats) + len(own)))
        deviations[0] = 10
        for step, place in own.items():
            mean, deviation = self._expected(step)
            means[stats[step[:3]]], deviations[stats[step[:3]]] = mean, deviation
            deviations[place] = deviation / 5 * abs(self._reach(step))

        def row(fix: Fix) -> Array:
            features = np.zeros(len(means))
            for step in fix:
                features[[stats[step[:3]], own[step]]] += self._reach(step), 1
            return features

        played = list(self._halving.results)
        design = np.array(list(map(row, played)))
        design[:, 0] = 1
        estimates = [self._outcomes(fix).score for fix in played]
        scores, battles = np.array([(each.value, each.count) for each in estimates]).T
        means[0] = log_odds(scores[0], battles[0])
        misfit = np.array([0.06 * max(0, len(fix) - 1) + 0.005 for fix in played])
        fitted = additive_effects(design, scores, battles, (means, deviations), misfit)
        return fitted[0], {step: float(row((step,)) @ fitted) for step in self._steps}

    def _expected(self, step: StatEdit) -> tuple[float, float]:
        """Return what a whole edit usually does to the first team's log-odds, and how much that varies."""
        side = 1 - 2 * step.team
        share = 5 / len(self._editables[step.team].team.figures)
        if step.stat == COUNT:
            return 1.5 * side * share, 1.5 * share
        helps = step.stat in self._stats and self._stats[step.stat].helps
        return 0.3 * side * helps * share * self._copies(step), 0.4 * share * self._copies(step)


def usual_search(confirming: int) -> int:
    """Guess how many battles a search plays, for its progress bar."""
    return 2 * SCREENING * min(confirming, SCREENED_EACH) // SCREENED_EACH


def _stats_edited(fix: Fix) -> set[tuple[int, int, str]]:
    return {step[:3] for step in fix}


def _differs(fix: Fix, others: Iterable[Fix]) -> bool:
    """Say whether the fix is more than one of the others in other amounts, or with something added."""
    return not any(_stats_edited(other) <= _stats_edited(fix) for other in others)


def _names_used(team: Any, names: set[str]) -> set[str]:
    return {name for name in names if any(is_called(figure.name, [name]) for figure in team.figures)}
