"""Is this a fair fight, is it a close one, and what goes with winning it?"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, Unpack

import numpy as np

from simcore.counters import Tally
from simcore.records import DRAW, TIMEOUT, Records

from ...inputs.errors import Faults
from ...inputs.values import parse_int, text
from ...loading.teams import RosterLike
from ...simulation.closeness import Closeness, course
from ...simulation.figure_stats import FigureStats
from ...simulation.outcomes import ROUND_LIMIT, Judged, Outcomes, Verdict
from ...simulation.reporting import JsonTable, fair_scale, score_marks
from ...simulation.request import MATCH_POINTS, MatchOptions, PreparedRun, Request, with_options
from ...simulation.simulator import play_counting, tallied
from ...stats.intervals import Estimate, columns, mean, rate
from ...views import charts
from ...views.document import Document, Section, Table
from ...views.formatting import counted, percent
from ...views.result import Result, Rows, data_frame
from .eliminations import Eliminations
from .events import USUAL_BATTLES, event_rows
from .script_usage import ScriptUsage

if TYPE_CHECKING:
    from pandas import DataFrame

WATCHED = 40_000  # battles that per-figure and closeness figures come from: listening slows the engine


@with_options
def match(*rosters: RosterLike, **options: Unpack[MatchOptions]) -> "MatchResult":
    """Play two or more teams against each other, and say whether the fight is fair.

    A roster is a path, a bundled name, a `Roster`, or a dict with a roster file's keys.
    `precision` is the margin on each score, in points (0.5 by default); or give the number of `battles`. Scores
    within `band` points of even are fair.
    """
    request = Request("match", rosters, **options)
    run = PreparedRun(request, request.load(), MATCH_POINTS)
    closeness = Closeness(run.names)
    figure_stats = FigureStats(run.adapter, run.matchup)
    script_usage = ScriptUsage(run.names, run.matchup.tactics)
    eliminations = Eliminations(run.names) if len(run.names) > 2 else None
    counters = [each.add for each in (closeness, figure_stats, script_usage, eliminations) if each]
    outcomes = play_counting(run, run.matchup, counters, run.battles(MATCH_POINTS), WATCHED)
    return MatchResult(run, outcomes, closeness, figure_stats, eliminations, script_usage)


@dataclass(frozen=True, repr=False)
class MatchScores:
    """This part of a match's result needs only the ends of its battles. A study keeps no more of most matches."""

    _run: PreparedRun
    _outcomes: Outcomes

    @property
    def verdict(self) -> Verdict:
        return self._outcomes.verdict(self._run.band)

    @property
    def battles(self) -> int:
        return self._outcomes.battles

    @property
    def scores(self) -> dict[str, Estimate]:
        return dict(zip(self._run.names, self._outcomes.scores, strict=True))

    def judged(self) -> Iterator[Judged]:
        """Yield the one matchup, with its verdict."""
        yield self._outcomes.judged(self._run.title, self._run.band)

    def summary(self) -> str:
        """Give the verdict and its reason in words."""
        return self._run.sentence(self._outcomes)

    def rows(self) -> Rows:
        outcomes = self._outcomes
        shared = {"battles": self.battles, "draws": outcomes.draws, "timeouts": outcomes.timeouts}
        return [team | shared | {"verdict": str(self.verdict)} for team in self._teams()]

    def _teams(self) -> list[dict[str, Any]]:
        return [
            {"name": name, "wins": self._outcomes.endings[team]}
            | columns("win_rate", self._outcomes.rate_of(team), "")
            | columns("score", score)
            for team, (name, score) in enumerate(self.scores.items())
        ]


@dataclass(frozen=True, repr=False)
class MatchResult(MatchScores, Result):
    """This is the answer of `match`. The attributes from `table` on are DataFrames.

    Attributes:
        verdict: It is fair, unfair, undecided or stalemate.
        battles: This many battles were played.
        scores: Each team has an estimate of its wins, plus its share of the battles that nobody won.
        closeness: Each measure, such as `rout_rate`, has an estimate, or None if no battle gave it a meaning.
        table, figures, skills, rules: There is a row for each team, figure, skill or rule of a scripted tactic.
        falls_first, fells: With three or more sides, there is a row for each side, or each side and victim.
        per_battle: Row K is the battle that `replay` tells as K. Its first use plays the run again.
    """

    _closeness: Closeness
    _figure_stats: FigureStats
    _eliminations: Eliminations | None  # with two sides, it is only who lost
    _script_usage: ScriptUsage

    figures = JsonTable()
    skills = JsonTable()
    rules = JsonTable()
    falls_first = JsonTable()
    fells = JsonTable()

    @property
    def closeness(self) -> dict[str, Estimate | None]:
        return self._closeness.measures

    @cached_property
    def per_battle(self) -> "DataFrame":
        batches = [self._battle_columns(*batch) for batch in tallied(self._run, self._run.matchup, self.battles)]
        joined = {name: np.concatenate([batch[name] for batch in batches]) for name in batches[0]}
        return data_frame(joined).rename_axis("battle")

    def events(self, kind: str, battles: int | None = None) -> "DataFrame":
        """Return a row for each event of this kind, such as "harm", in the run's first `battles` (1,000 by default).

        Those battles are played again, and are numbered as in `per_battle` and `replay`. It raises `InputError` if
        they have no such event, or more than 500,000.
        """
        faults = Faults()
        with faults.at("kind"):
            kind = text(kind)
        with faults.at("battles"):
            count = min(USUAL_BATTLES, self.battles) if battles is None else parse_int(battles, 1, self.battles)
        faults.raise_any()
        return data_frame(event_rows(self._run, kind, count))

    def to_dict(self) -> dict[str, Any]:
        outcomes = self._outcomes
        return {
            "verdict": str(self.verdict),
            "summary": self.summary(),
            "battles": self.battles,
            "teams": self._teams(),
            "draws": outcomes.draws,
            **columns("draw_rate", outcomes.rate_of(DRAW)),
            "timeouts": outcomes.timeouts,
            **columns("timeout_rate", outcomes.rate_of(TIMEOUT)),
            **outcomes.counts,
            **columns("mean_rounds", mean(outcomes.rounds)),
            **columns("mean_actions", mean(outcomes.actions)),
            "closeness": self._closeness.to_dict(),
            **(self._eliminations.to_dict() if self._eliminations else {}),
            "figures": self._figure_stats.figure_rows(),
            "skills": self._figure_stats.skill_rows(),
            "never_used": self._figure_stats.never_used(),
            "rules": self._script_usage.rows(),
            **self._run.record(),
        }

    def document(self) -> Document:
        work = self._figure_stats.who_does_what()
        sections = [
            self._how_fair(),
            *(self._eliminations.sections() if self._eliminations else []),
            self._closeness.how_close(),
            self._closeness.what_wins(),
            replace(work, parts=[*work.parts, *self._rosters()]),
            self._figure_stats.what_is_used(),
            *self._script_usage.sections(),
        ]
        return self._run.document(self._run.title, sections, counted(self.battles, "battle"))

    def _rosters(self) -> Iterator[Table]:
        """Yield the rosters' tables, folded away, so that a page says who fought to a reader without the files."""
        for side in self._run.matchup.teams:
            for section in self._run.adapter.describe(side).sections:
                for table in (part for part in section.parts if isinstance(part, Table)):
                    about = table.caption or ", ".join(table.columns[1:]).lower()
                    yield replace(table, caption=f"{section.heading}: {about}", collapsed=True)

    def _how_fair(self) -> Section:
        outcomes = self._outcomes
        endings = [*enumerate(self.scores), (DRAW, "Draws"), (TIMEOUT, "Time-outs")]
        scores = [*map(percent, outcomes.scores), "", ""]
        rows = [
            [name, f"{outcomes.endings[ending]:,}", percent(outcomes.rate_of(ending)), score]
            for (ending, name), score in zip(endings, scores, strict=True)
        ]
        caption = "A score is a team's wins plus its share of the battles that nobody won."
        marks = score_marks(self.scores)
        scale = fair_scale(len(marks), self._run.band, limits=(0, 1))
        chart = charts.intervals("Each team's score and its interval. The shaded band is the fair range.", marks, scale)
        table = Table(["Outcome", "Battles", "Rate", "Score"], rows, caption)
        return Section("Is it fair?", self.summary(), [chart, table, *self._game_counts()])

    def _game_counts(self) -> Iterator[str]:
        counts = dict(self._outcomes.counts)
        if ROUND_LIMIT in counts:
            yield f"Scored at the round limit: {percent(rate(counts.pop(ROUND_LIMIT), self.battles))} of games."
        if totals := [f"{count / self.battles:.1f} {name.replace('_', ' ')}" for name, count in counts.items()]:
            yield f"A game has about {' and '.join(totals)}."

    def _battle_columns(self, records: Records, tally: Tally) -> dict[str, Any]:
        names = np.array([*self._run.names, None, None], object)  # a negative number is nobody
        went = course(records, tally)
        at_the_end = {
            "score": records.scores,
            "figures": records.figures.astype(int),
            "health": records.health.astype(int),
        }
        return {
            "winner": names[records.winner],
            "outcome": np.array(["win", "timeout", "draw"], object)[records.winner.clip(max=0)],
            "rounds": records.rounds.astype(int),
            "actions": records.actions.astype(int),
            "went_first": names[records.place.argmin(axis=0)],
            "first_blood": names[tally.first_blood],
            "lead_changes": went.lead_changes.astype(int),
            "rout": went.rout,
            "comeback": went.comeback,
            **{name: values.astype(int) for name, values in records.counts.items()},
            **{
                f"{measure}: {name}": values
                for measure, teams in at_the_end.items()
                for name, values in zip(self._run.names, teams, strict=True)
            },
        }
