"""What is each leadership skill worth, and who should lead?"""

import os
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Unpack

from ...loading.teams import RosterLike, sides_of
from ...simulation.outcomes import Outcomes
from ...simulation.reporting import JsonTable, baseline_rows, in_all, scores_in_words
from ...simulation.request import EFFECT_POINTS, MatchOptions, PreparedRun, Request, with_options
from ...simulation.simulator import Simulator, paired_spread
from ...views.document import Document, Section
from ...views.formatting import and_list, percent, points
from ...views.result import Result, Rows, data_frame
from .across_rosters import SkillWorthResult, skill_worth
from .many_teams import ManyTeamLeaders
from .seats import Seat, seats_of
from .skill_effects import SkillEffect, best_gains, skill_comparisons, skills_chart, skills_table, unled
from .two_teams import TwoTeamLeaders

if TYPE_CHECKING:
    from pandas import DataFrame


@with_options
def leaders(
    *rosters: RosterLike, across: bool = False, **options: Unpack[MatchOptions]
) -> "LeadersResult | SkillWorthResult":
    """Give each team each leadership skill in turn, and measure the change in its score against no skill.

    No leader need be named. `precision` is the margin on each effect, in points (1 by default). Given a folder of
    rosters, or `across=True`, the teams meet in pairs, and the answer is each skill's worth across them all.
    """
    request = Request("leaders", rosters, **options)
    across = across or any(_is_folder(each) for each in rosters if isinstance(each, str | os.PathLike))
    setup = request.load(need_leaders=False, together=not across)
    if across:
        setup.require_even()
    run = PreparedRun(request, setup, EFFECT_POINTS)
    return skill_worth(run) if across else _in_one_matchup(run)


def _is_folder(roster: RosterLike) -> bool:
    sides = sides_of([roster])
    return len(sides[0]) == 1 and sides != [[roster]]


def _in_one_matchup(run: PreparedRun) -> "LeadersResult":
    leadership = run.adapter.leadership
    simulator = Simulator(run.runner)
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
    """This is the answer of `leaders` for one matchup. Its attributes are DataFrames.

    Attributes:
        table, effects: There is a row for each team and skill.
        skill_matrix, leader_matrix: With two teams, these have the first's score, with its choices as rows.
        best_replies: With two teams, there is a row for each team and enemy leader.
        leader_scores: With more teams, there is a row for each team and leader.
    """

    _run: PreparedRun
    _baseline: Outcomes
    _effects: list[SkillEffect]
    _picks: TwoTeamLeaders | ManyTeamLeaders | None
    _played: int

    effects = JsonTable()
    best_replies = JsonTable()
    leader_scores = JsonTable()

    @property
    def skill_matrix(self) -> "DataFrame":
        return self._matrix("skill_matrix")

    @property
    def leader_matrix(self) -> "DataFrame":
        return self._matrix("leader_matrix")

    def rows(self) -> Rows:
        return [each.row() for each in self._effects]

    def to_dict(self) -> dict[str, Any]:
        return {
            "effects": self.rows(),
            "battles": self._baseline.battles,
            "baseline": baseline_rows(self._run.names, self._baseline),
            **(self._picks.to_dict() if self._picks else {}),
            **self._run.record(),
        }

    def document(self) -> Document:
        sections = [self._worth(), *(self._picks.sections() if self._picks else [])]
        return self._run.document(f"Leadership: {self._run.title}", sections, in_all(self._played))

    def _worth(self) -> Section:
        run, baseline = self._run, self._baseline
        gains = "; ".join(map(self._best_for, seats_of(run.matchup)))
        scores = scores_in_words(run.names, baseline)
        against = f"Each effect is against the same battles with no leadership skill on any side, where {scores}."
        if baseline.stalled:
            against += f" That is a stalemate: {percent(baseline.no_winner)} of battles have no winner."
        parts = (skills_chart(self._effects), skills_table(self._effects), against)
        return Section("What is each skill worth?", f"{run.play[0].upper()}{run.play[1:]}, {gains}.", parts)

    def _best_for(self, seat: Seat) -> str:
        own = [each for each in self._effects if each.team == seat.name]
        leadership = self._run.adapter.leadership
        if not (gains := best_gains(own)):
            return f"no skill clearly helps {seat.name}"
        skills = [
            each.skill if leadership.is_printed(seat.team, each.skill) else f"{each.skill} (not on its roster)"
            for each in gains
        ]
        most = points(gains[0].effect, unit="points")
        if len(gains) > 1:
            return f"{seat.name} gains up to {most}, from {and_list(skills, 'or')}, which cannot be told apart"
        return f"{seat.name} {'gains' if len(own) == 1 else 'gains most'} from {skills[0]}, at {most}"

    def _matrix(self, key: str) -> "DataFrame":
        cells = data_frame(self.to_dict().get(key, []))
        if cells.empty:
            return cells
        matrix = cells.pivot_table("score", "first", "second", sort=False)
        return matrix.rename_axis(index=self._run.names[0], columns=self._run.names[1])
