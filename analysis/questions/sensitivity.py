"""What is a die, a point, a skill or a whole figure worth in this matchup?"""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, NamedTuple

from simcore.streams import key_of

from ..inputs.leaders import Leaders
from ..matchups import Edits, RosterLike, ScenarioLike, Tactics, prepare
from ..stats.intervals import Estimate, columns, critical
from ..views.charts import Mark, Scale
from ..views.document import Chart, Document, Section, Table
from ..views.effect_charts import tornado
from ..views.numbers import counted, listed, percent, points
from ..views.result import Result, Rows
from .ledger import Change, Comparison, Ledger, with_team
from .lineups import Lineup, lineups_of, playable
from .outcomes import WHOLE, Outcomes
from .runs import DEFAULT_BAND, DEFAULT_SEED, EFFECT_POINTS, Options, Run
from .tracking import tracked

if TYPE_CHECKING:
    from pandas import DataFrame

PILOT = 300  # battles of each change, which only decide how many more it gets
BUDGET = 700_000  # battles in all, unless the user asks for a precision or a number
ROUGH_ENOUGH = 0.2  # of its own size: by default, a large effect needs no finer a margin
LAPS = 6
MOST_BARS = 30
NOISE = "lost in the noise"


class Case(NamedTuple):
    team: str
    figure: str
    copies: int  # that the change is made to
    change: str
    kind: str
    comparison: Comparison


class Effect(NamedTuple):
    case: Case
    estimate: Estimate
    idle: bool  # no battle differed in any way

    @property
    def clear(self) -> bool:
        return self.estimate.excludes(0)

    @property
    def figure(self) -> str:
        return self.case.figure + f" (all {self.case.copies})" * (self.case.copies > 1)

    @property
    def label(self) -> str:
        return f"{self.figure}: {self.case.change}"

    @property
    def note(self) -> str:
        return "changed no battle" if self.idle else "" if self.clear else NOISE


def sensitivity(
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
) -> "SensitivityResult":
    """Change one thing about one figure at a time, and measure the change in its team's score on the same dice.

    By default a fixed number of battles is shared out where the doubt is. `precision` buys that margin, in points,
    for every effect, however long it takes.
    """
    options = Options(battles=battles, precision=precision, seed=seed, workers=workers, band=DEFAULT_BAND)
    setup = prepare(rosters, tactic=tactic, settings=settings, scenario=scenario, leader=leader, edit=edit)
    run = Run("sensitivity", setup, options, EFFECT_POINTS)
    cases = [
        case
        for team, lineup in enumerate(lineups_of(setup, rosters, edit))
        for case in _cases(run, team, lineup)
        if playable(setup, case.comparison.variant)
    ]
    piloting, comparisons = Ledger(run.trials), [case.comparison for case in cases]
    plan = _planned(run, piloting, comparisons)
    with tracked(run, f"Trying {len(cases):,} changes", sum(plan) + max(plan)) as ledger:
        changes, baseline = _measured(ledger, comparisons, plan)
    effects = [
        Effect(case, each.effect(len(cases)), not each.altered) for case, each in zip(cases, changes, strict=True)
    ]
    effects.sort(key=lambda each: (not each.clear, -abs(each.estimate.value)))
    return SensitivityResult(run, baseline, effects, piloting.played + ledger.played)


def _cases(run: Run, team: int, lineup: Lineup) -> Iterator[Case]:
    for entry, (name, figures, _) in enumerate(lineup.entries):
        variants = [
            (len(figures), probes[0].change, probes[0].kind, [probe.figure for probe in probes])
            for probes in zip(*map(lineup.editor.probes, figures), strict=True)
        ]
        variants.append((1, "one fewer" if len(figures) > 1 else "removed", "figure", list(figures[:-1])))
        for copies, change, kind, changed in variants:
            variant = with_team(run.matchup, team, lineup.with_figures(entry, changed))
            yield Case(lineup.team.name, name, copies, change, kind, Comparison(run.matchup, variant, team))


def _planned(run: Run, ledger: Ledger, comparisons: Sequence[Comparison]) -> list[int]:
    """Battles for each change. The pilot is then thrown away, so no run's length depends on its own results."""
    if run.options.battles:
        return [run.options.battles] * len(comparisons)
    pilots = ledger.changes([_on_stream(each, "pilot") for each in comparisons], PILOT)
    precision, needs = run.options.precision, []
    for pilot in pilots:
        margin = max(EFFECT_POINTS / 100, ROUGH_ENOUGH * abs(pilot.effect().value))
        margin = precision / 100 if precision else margin
        deviation = math.sqrt(pilot.differences.variance) / WHOLE + PILOT**-0.5  # allowing for what a pilot can miss
        needs.append(critical(len(pilots)) ** 2 * math.hypot((deviation / margin) ** 2, 1 / margin))
    lap = math.ceil(max(needs) / LAPS)  # changes are played in laps of one length, to share a baseline
    laps = [math.ceil(need / lap) for need in needs]
    lap = lap if precision else min(lap, math.ceil(BUDGET / sum(laps)))
    return [lap * each for each in laps]


def _measured(ledger: Ledger, comparisons: Sequence[Comparison], plan: Sequence[int]) -> tuple[list[Change], Outcomes]:
    changes, baseline, done = [Change()] * len(comparisons), None, 0
    for goal in sorted(set(plan)):
        lap = {number: _on_stream(each, goal) for number, each in enumerate(comparisons) if plan[number] >= goal}
        for number, change in zip(lap, ledger.changes(list(lap.values()), goal - done), strict=True):
            changes[number] += change
        baseline = ledger.outcomes([next(iter(lap.values())).baseline], goal - done)[0].plus(baseline)
        done = goal
    assert baseline is not None
    return changes, baseline


def _on_stream(comparison: Comparison, name: object) -> Comparison:
    baseline, variant = (replace(each, stream=key_of("sensitivity", name)) for each in comparison[:2])
    return Comparison(baseline, variant, comparison.team)


@dataclass(frozen=True, repr=False)
class SensitivityResult(Result):
    """`table`, or `effects`, has a row for each change, the largest clear effect first."""

    _run: Run
    _baseline: Outcomes
    _effects: list[Effect]
    _played: int

    @property
    def effects(self) -> "DataFrame":
        return self.table

    def rows(self) -> Rows:
        return [
            {key: getattr(each.case, key) for key in ("team", "figure", "change", "kind", "copies")}
            | columns("effect", each.estimate, "")
            | {"clear": each.clear, "note": each.note, "battles": each.estimate.count}
            for each in self._effects
        ]

    def to_dict(self) -> dict[str, Any]:
        scores = zip(self._run.names, self._baseline.scores, strict=True)
        return {
            "effects": self.rows(),
            "baseline": [{"team": name, **columns("score", score, "")} for name, score in scores],
            "battles": self._baseline.battles,
            "battles_played": self._played,
            **self._run.record(),
        }

    def document(self) -> Document:
        run = self._run
        sections = [self._overview(), *map(self._team, run.names)]
        return run.document(
            f"Sensitivity: {' v '.join(run.names)}", sections, f"{counted(self._played, 'battle')} in all"
        )

    def _overview(self) -> Section:
        run, effects = self._run, self._effects
        clear = [each for each in effects if each.clear]
        tops = {
            "Of the small edits, the largest effect is": [each for each in clear if each.case.kind == "stat"],
            "Of the whole figures, the largest is": [each for each in clear if each.case.kind == "figure"],
        }
        said = [
            f'{words} "{top.label}", at {points(top.estimate, unit="points")} for {top.case.team}.'
            for words, found in tops.items()
            for top in found[:1]
        ]
        answer = " ".join([f"{len(clear)} of {counted(len(effects), 'change')} clearly matter {run.play}.", *said])
        scores = [f"{name} scores {percent(each)}" for name, each in zip(run.names, self._baseline.scores, strict=True)]
        counts = sorted(each.estimate.count for each in effects)
        method = (
            f"As written, {listed(scores)}. An effect is the change in the score of the figure's own team, from "
            f"{f'{counts[0]:,} to ' * (counts[0] < counts[-1])}{counted(counts[-1], 'pair')} of battles. The intervals "
            f"hold jointly, and {sum(not each.clear for each in effects)} of the {len(effects)} effects are {NOISE}."
        )
        method += f" This is a stalemate: {percent(self._baseline.no_winner)} have no winner." * self._baseline.stalled
        rows = [[each.label, each.case.team, points(each.estimate), each.note] for each in effects]
        table = Table(
            ["Change", "Team", "Effect (points)", "Note"], rows, "Every effect, with its interval", folded=True
        )
        return Section("What matters most?", answer, [self._chart(), method, table])

    def _chart(self) -> Chart:
        shown = sorted(self._effects[:MOST_BARS], key=lambda each: -abs(each.estimate.value))
        marks = [
            Mark(each.label, each.estimate, points(each.estimate, interval=False), each.case.team) for each in shown
        ]
        description = f"The {len(marks)} largest of {len(self._effects)} effects. A hollow bar is {NOISE}."
        return tornado(description, marks, Scale("Own team's score (points)", 0))

    def _team(self, team: str) -> Section:
        own = [each for each in self._effects if each.case.team == team]
        stats = {(each.figure, each.case.change): each for each in own if each.case.kind == "stat"}
        figures, changes = list(dict.fromkeys(figure for figure, _ in stats)), sorted({change for _, change in stats})
        grid = [[change, *(_cell(stats.get((figure, change))) for figure in figures)] for change in changes]
        margin = max((each.estimate.high - each.estimate.low for each in stats.values()), default=0) * 50
        caption = f"Points of score, to ±{math.ceil(margin * 10) / 10:g} or better. A dash is {NOISE}."
        rows = [[each.label, points(each.estimate), each.note] for each in own if each.case.kind != "stat"]
        others = [Table(["Change", "Effect (points)", "Note"], rows)] if rows else []
        return Section(team, parts=[Table(["Change", *figures], grid, caption), *others])


def _cell(effect: Effect | None) -> str:
    return "" if effect is None else points(effect.estimate, interval=False) if effect.clear else "-"
