"""What is each leadership skill worth, and who should lead?"""

import os
from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from ...loading.leaders import Leaders
from ...loading.matchup import Edits, RosterLike, ScenarioLike, Tactics, prepare
from ...loading.teams import sides_of
from ...simulation.outcomes import Outcomes
from ...simulation.request import DEFAULT_BAND, DEFAULT_SEED, EFFECT_POINTS, PreparedRun, Request
from ...simulation.seats import Seat, seats_of
from ...simulation.simulator import Simulator, paired_spread
from ...stats.intervals import columns
from ...views.document import Document, Section
from ...views.formatting import and_list, counted, percent, points
from ...views.result import Result, Rows, frame
from .across_rosters import SkillWorthResult, skill_worth
from .leader_names import is_printed
from .many_teams import ManyTeamLeaders
from .skill_effects import SkillEffect, best_gains, effects_chart, effects_table, skill_comparisons, unled
from .two_teams import TwoTeamLeaders

if TYPE_CHECKING:
    from pandas import DataFrame


def leaders(
    *rosters: RosterLike,
    battles: int | None = None,
    precision: float | None = None,
    seed: int = DEFAULT_SEED,
    workers: int | None = None,
    tactic: Tactics = None,
    settings: Mapping[str, Any] | None = None,
    scenario: ScenarioLike = None,
    leader: Leaders = None,
    edit: Edits = None,
    band: float = DEFAULT_BAND,
    across: bool = False,
) -> "LeadersResult | SkillWorthResult":
    """Give each team each leadership skill in turn, and measure the change in its score against no skill.

    No leader need be named. `precision` is the margin on each effect, in points (1 by default). Given a folder of
    rosters, or `across=True`, the teams meet in pairs, and the answer is each skill's worth across them all.
    """
    options = Request(battles=battles, precision=precision, seed=seed, workers=workers, band=band)
    across = across or any(_is_folder(each) for each in rosters if isinstance(each, str | os.PathLike))
    setup = prepare(
        rosters,
        tactic=tactic,
        settings=settings,
        scenario=scenario,
        leader=leader,
        edit=edit,
        need_leaders=False,
        together=not across,
    )
    if across:
        setup.require_even()
    run = PreparedRun("leaders", setup, options, EFFECT_POINTS)
    return skill_worth(run) if across else _in_one_matchup(run)


def _is_folder(roster: RosterLike) -> bool:
    sides = sides_of([roster])
    return len(sides[0]) == 1 and sides != [[roster]]


def _in_one_matchup(run: PreparedRun) -> "LeadersResult":
    leadership, simulator = run.setup.adapter.leadership, Simulator(run.runner)
    seats = seats_of(run.matchup)
    cases = [(seat, *case) for seat in seats for case in skill_comparisons(leadership, run.matchup, seat).items()]
    battles = run.battles(EFFECT_POINTS, paired_spread(len(cases)))
    changes = simulator.changes([comparison for *_, comparison in cases], battles)
    effects = [
        SkillEffect.of(seat.name, skill, change, len(cases), leadership.why_idle(skill, team, variant))
        for (seat, skill, (_, variant, team)), change in zip(cases, changes, strict=True)
    ]
    (baseline,) = simulator.outcomes([unled(leadership, run.matchup)], battles)
    picks = (TwoTeamLeaders if len(seats) == 2 else ManyTeamLeaders).search(run, simulator)
    return LeadersResult(run, baseline, effects, picks, simulator.played)


@dataclass(frozen=True, repr=False)
class LeadersResult(Result):
    """DataFrames: `table` or `effects`; for two teams `skill_matrix`, `leader_matrix` and `best_replies`; and for
    more, `leader_scores`.
    """

    _run: PreparedRun
    _baseline: Outcomes
    _effects: list[SkillEffect]
    _picks: TwoTeamLeaders | ManyTeamLeaders | None
    _played: int

    @property
    def effects(self) -> "DataFrame":
        return self.table

    @property
    def skill_matrix(self) -> "DataFrame":
        """The first team's score, with its skills as rows and the second team's as columns."""
        return self._matrix("skill_matrix")

    @property
    def leader_matrix(self) -> "DataFrame":
        """The first team's score, with its leaders as rows and the second team's as columns."""
        return self._matrix("leader_matrix")

    @property
    def best_replies(self) -> "DataFrame":
        return frame(self.to_dict().get("best_replies", []))

    @property
    def leader_scores(self) -> "DataFrame":
        return frame(self.to_dict().get("leader_scores", []))

    def rows(self) -> Rows:
        return [each.row() for each in self._effects]

    def to_dict(self) -> dict[str, Any]:
        scores = zip(self._run.names, self._baseline.scores, strict=True)
        return {
            "effects": self.rows(),
            "battles": self._baseline.battles,
            "baseline": [{"team": name, **columns("score", score, "")} for name, score in scores],
            **(self._picks.to_dict() if self._picks else {}),
            **self._run.record(),
        }

    def document(self) -> Document:
        run = self._run
        sections = [self._worth(), *(self._picks.sections() if self._picks else [])]
        return run.document(
            f"Leadership: {' v '.join(run.names)}", sections, f"{counted(self._played, 'battle')} in all"
        )

    def _worth(self) -> Section:
        run, baseline = self._run, self._baseline
        gains = "; ".join(map(self._best_for, seats_of(run.matchup)))
        scores = and_list(
            [f"{name} scores {percent(score)}" for name, score in zip(run.names, baseline.scores, strict=True)]
        )
        against = f"Each effect is against the same battles with no leadership skill on any side, where {scores}."
        if baseline.stalled:
            against += f" That is a stalemate: {percent(baseline.no_winner)} of battles have no winner."
        parts = (effects_chart(self._effects), effects_table(self._effects), against)
        return Section("What is each skill worth?", f"{run.play[0].upper()}{run.play[1:]}, {gains}.", parts)

    def _best_for(self, seat: Seat) -> str:
        own, leadership = [each for each in self._effects if each.team == seat.name], self._run.setup.adapter.leadership
        if not (gains := best_gains(own)):
            return f"no skill clearly helps {seat.name}"
        skills = [
            each.skill if is_printed(leadership, seat.team, each.skill) else f"{each.skill} (not on its roster)"
            for each in gains
        ]
        most = points(gains[0].effect, unit="points")
        if len(gains) > 1:
            return f"{seat.name} gains up to {most}, from {and_list(skills, 'or')}, which cannot be told apart"
        return f"{seat.name} {'gains' if len(own) == 1 else 'gains most'} from {skills[0]}, at {most}"

    def _matrix(self, key: str) -> "DataFrame":
        cells = frame(self.to_dict().get(key, []))
        if cells.empty:
            return cells
        matrix = cells.pivot_table("score", "first", "second", sort=False)
        return matrix.rename_axis(index=self._run.names[0], columns=self._run.names[1])
