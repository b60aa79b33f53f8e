"""Is this a fair fight, is it a close one, and what goes with winning it?"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any

import numpy as np

from simcore.counters import Tally
from simcore.records import DRAW, TIMEOUT, Records

from ...loading.leaders import Leaders
from ...loading.matchup import Edits, RosterLike, ScenarioLike, Tactics, prepare
from ...simulation.closeness import Closeness, course
from ...simulation.figure_stats import FigureStats
from ...simulation.outcomes import Outcomes, records_of
from ...simulation.request import DEFAULT_BAND, DEFAULT_SEED, MATCH_POINTS, PreparedRun, Request
from ...stats.intervals import Estimate, columns, mean, rate
from ...stats.verdicts import Verdict, fair_range
from ...views import charts
from ...views.document import Document, Section, Table
from ...views.formatting import counted, percent
from ...views.result import Result, Rows, frame
from ...workers.runner import Batch
from .eliminations import Eliminations
from .script_usage import ScriptUsage

if TYPE_CHECKING:
    from pandas import DataFrame

WATCHED = 40_000  # battles that per-figure and closeness figures come from: listening slows the engine


def match(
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
) -> "MatchResult":
    """Play two or more teams against each other, and say whether the fight is fair.

    A roster is a path, a bundled name, a `Roster`, or a dict with a roster file's keys.
    `precision` is the margin on each score, in points (0.5 by default); or give the number of `battles`. Scores
    within `band` points of even are fair.
    """
    options = Request(battles=battles, precision=precision, seed=seed, workers=workers, band=band)
    run = PreparedRun(
        "match",
        prepare(rosters, tactic=tactic, settings=settings, scenario=scenario, leader=leader, edit=edit),
        options,
        MATCH_POINTS,
    )
    closeness, figure_stats = Closeness(run.names), FigureStats(run.setup.adapter.game, run.matchup)
    outcomes, eliminations = None, Eliminations(run.names) if len(run.names) > 2 else None
    script_usage = ScriptUsage(run.names, run.matchup.tactics)
    for batch in _pieces(run, figure_stats, WATCHED):
        records = records_of(batch)
        outcomes = Outcomes.of(records).plus(outcomes)
        if batch.listener:
            closeness.add(records, batch.listener)
            figure_stats.add(batch.listener)
            script_usage.add(batch.listener)
            if eliminations:
                eliminations.add(records, batch.listener)
    assert outcomes is not None
    return MatchResult(run, outcomes, closeness, figure_stats, eliminations, script_usage)


def _pieces(run: PreparedRun, figure_stats: FigureStats, watched: int | None) -> Iterator[Batch]:
    watch = partial(Tally, deeds=figure_stats.most_deeds)
    return run.runner.batches([run.matchup], run.battles(MATCH_POINTS), watch, watched)


@dataclass(frozen=True, repr=False)
class MatchResult(Result):
    """DataFrames: `table` (a row a team), `figures`, `skills`, `rules` (of scripted tactics), `per_battle` and, with
    three or more sides, `falls_first` and `fells`.
    """

    _run: PreparedRun
    _outcomes: Outcomes
    _closeness: Closeness
    _figure_stats: FigureStats
    _eliminations: Eliminations | None  # with two sides, it is only who lost
    _script_usage: ScriptUsage

    @property
    def verdict(self) -> Verdict:
        return self._outcomes.verdict(self._run.options.band)

    @property
    def battles(self) -> int:
        return self._outcomes.battles

    @property
    def scores(self) -> dict[str, Estimate]:
        """By team: its wins, plus its share of the battles that nobody won."""
        return dict(zip(self._run.names, self._outcomes.scores, strict=True))

    @property
    def closeness(self) -> dict[str, Estimate | None]:
        return self._closeness.measures

    @property
    def figures(self) -> "DataFrame":
        return frame(self._figure_stats.figure_rows())

    @property
    def skills(self) -> "DataFrame":
        return frame(self._figure_stats.skill_rows())

    @property
    def rules(self) -> "DataFrame":
        return frame(self._script_usage.rows())

    @property
    def falls_first(self) -> "DataFrame":
        return frame(self._elimination_rows().get("falls_first", []))

    @property
    def fells(self) -> "DataFrame":
        return frame(self._elimination_rows().get("fells", []))

    @cached_property
    def per_battle(self) -> "DataFrame":
        """Row K is the battle that `replay` tells as K. The run is played again, since no battle of it was kept."""
        batches = [
            self._battle_columns(records_of(each), each.listener)
            for each in _pieces(self._run, self._figure_stats, None)
        ]
        joined = {name: np.concatenate([batch[name] for batch in batches]) for name in batches[0]}
        return frame(joined).rename_axis("battle")

    def rows(self) -> Rows:
        outcomes = self._outcomes
        shared = {"battles": self.battles, "draws": outcomes.draws, "timeouts": outcomes.timeouts}
        return [team | shared | {"verdict": str(self.verdict)} for team in self._teams()]

    def to_dict(self) -> dict[str, Any]:
        outcomes = self._outcomes
        return {
            "verdict": str(self.verdict),
            "summary": self._summary(),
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
            **self._elimination_rows(),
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
        return self._run.document(" v ".join(self._run.names), sections, counted(self.battles, "battle"))

    def _rosters(self) -> Iterator[Table]:
        """Folded away, so that a page says who fought to a reader who lacks the files."""
        for side in self._run.matchup.teams:
            for section in self._run.setup.adapter.describe(side).sections:
                for table in (part for part in section.parts if isinstance(part, Table)):
                    about = table.caption or ", ".join(table.columns[1:]).lower()
                    yield replace(table, caption=f"{section.heading}: {about}", folded=True)

    def _elimination_rows(self) -> dict[str, Rows]:
        falls = self._eliminations
        return {"falls_first": falls.first_rows(), "fells": falls.felling_rows()} if falls else {}

    def _summary(self) -> str:
        return self._outcomes.sentence(self._run.names, self._run.options.band, self._run.play)

    def _teams(self) -> list[dict[str, Any]]:
        return [
            {"name": name, "wins": self._outcomes.endings[team]}
            | columns("win_rate", self._outcomes.rate_of(team), "")
            | columns("score", score)
            for team, (name, score) in enumerate(self.scores.items())
        ]

    def _how_fair(self) -> Section:
        outcomes, teams = self._outcomes, len(self.scores)
        endings = [*enumerate(self.scores), (DRAW, "Draws"), (TIMEOUT, "Time-outs")]
        scores = [*map(percent, outcomes.scores), "", ""]
        rows = [
            [name, f"{outcomes.endings[ending]:,}", percent(outcomes.rate_of(ending)), score]
            for (ending, name), score in zip(endings, scores, strict=True)
        ]
        caption = "A score is a team's wins plus its share of the battles that nobody won."
        marks = [charts.Mark(name, score, percent(score, interval=False)) for name, score in self.scores.items()]
        scale = charts.Scale("Score (%)", 1 / teams, band=fair_range(teams, self._run.options.band), limits=(0, 1))
        chart = charts.intervals("Each team's score and its interval. The shaded band is the fair range.", marks, scale)
        table = Table(["Outcome", "Battles", "Rate", "Score"], rows, caption)
        return Section("Is it fair?", self._summary(), [chart, table, *self._game_counts()])

    def _game_counts(self) -> list[str]:
        counts = dict(self._outcomes.counts)
        cut = counts.pop("round_limit", None)
        totals = " and ".join(f"{count / self.battles:.1f} {name.replace('_', ' ')}" for name, count in counts.items())
        return [
            *([] if cut is None else [f"Scored at the round limit: {percent(rate(cut, self.battles))} of games."]),
            *([f"A game has about {totals}."] if totals else []),
        ]

    def _battle_columns(self, records: Records, tally: Tally) -> dict[str, Any]:
        names = np.array([*self._run.names, None, None], object)  # a negative number is nobody
        went = course(records, tally)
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
                f"{measure}: {name}": values if measure == "score" else values.astype(int)
                for measure, teams in {
                    "score": records.scores,
                    "figures": records.figures,
                    "health": records.health,
                }.items()
                for name, values in zip(self._run.names, teams, strict=True)
            },
        }
