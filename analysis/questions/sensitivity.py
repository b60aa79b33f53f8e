"""What is a die, a point, a skill or a whole figure worth in this matchup?"""

import math
from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, Unpack

from simcore.random_keys import key_of

from ..loading.teams import RosterLike
from ..simulation.editable_team import EditableTeam, editable_teams
from ..simulation.outcomes import WHOLE, Outcomes
from ..simulation.reporting import JsonTable, baseline_rows, effect_mark, in_all, scores_in_words
from ..simulation.request import EFFECT_POINTS, PreparedRun, Request, SensitivityOptions, with_options
from ..simulation.simulator import PairedDifference, Simulator, VariantPair, tracked, with_team
from ..simulation.twins import grouped, named_together, roles, unled_profile
from ..stats.intervals import Estimate, columns, contenders, critical
from ..views.charts import Mark, Scale, tornado
from ..views.document import Chart, Document, Section, Table
from ..views.formatting import counted, margin, percent, points, semicolons
from ..views.result import Result, Rows

PILOT = 300  # battles of each change, which only decide how many more it gets
BUDGET = 700_000  # battles in all, unless the user asks for a precision or a number
ROUGH_ENOUGH = 0.2  # of its own size: by default, a large effect needs no finer a margin
LAPS = 6
MOST_BARS = 30
NOISE, ONE_FEWER = "lost in the noise", "one fewer"

Twins = Sequence[VariantPair]  # one change, made to each of some twins in turn


class TriedChange(NamedTuple):
    team: str
    figure: str
    copies: int  # that the change is made to
    change: str
    kind: str
    comparison: VariantPair
    likeness: Hashable  # equal for the same change to twins

    @property
    def subject(self) -> str:
        return f"{self.figure} (all {self.copies})" if self.copies > 1 else self.figure


class ChangeEffect(NamedTuple):
    """One change has one effect, whichever of some twins it is made to."""

    cases: list[TriedChange]
    estimate: Estimate
    idle: bool  # no battle differed in any way

    @property
    def clear(self) -> bool:
        return self.estimate.excludes(0)

    @property
    def team(self) -> str:
        return self.cases[0].team

    @property
    def kind(self) -> str:
        return self.cases[0].kind

    @property
    def size(self) -> Estimate:
        return -self.estimate if self.estimate.value < 0 else self.estimate

    @property
    def figures(self) -> str:
        return named_together(list(dict.fromkeys(case.subject for case in self.cases)), "or")

    @property
    def change(self) -> str:
        return ONE_FEWER if any(case.change == ONE_FEWER for case in self.cases) else self.cases[0].change

    @property
    def label(self) -> str:
        return f"{self.figures}: {self.change}"

    @property
    def mark(self) -> Mark:
        """A chart cuts a long label short, so the change comes before the names of twins."""
        label = f"{self.change}: {self.figures}" if len(self.cases) > 1 else self.label
        return effect_mark(label, self.estimate, self.team)

    @property
    def note(self) -> str:
        return "changed no battle" if self.idle else "" if self.clear else NOISE


@with_options
def sensitivity(*rosters: RosterLike, **options: Unpack[SensitivityOptions]) -> "SensitivityResult":
    """Change one thing about one figure at a time, and measure the change in its team's score on the same dice.

    By default a fixed number of battles is shared out where the doubt is. `precision` buys that margin, in points,
    for every effect, however long it takes.
    """
    request = Request("sensitivity", rosters, **options)
    setup = request.load()
    run = PreparedRun(request, setup, EFFECT_POINTS)
    editables = editable_teams(setup, rosters, request.edit)
    cases = [case for team, editable in enumerate(editables) for case in _cases(run, team, editable)]
    cases = [case for case in cases if run.can_play(case.comparison.variant)]
    matchups = [run.matchup, *(case.comparison.variant for case in cases)]
    baseline, *variants = setup.adapter.on_equal_terms(matchups, run.matchup)
    groups = grouped(case.likeness for case in cases)
    twins = [[VariantPair(baseline, variants[each], cases[each].comparison.team) for each in group] for group in groups]
    piloting = Simulator(run.runner)
    plan = _planned(run, piloting, twins)
    expected = sum(battles * len(group) for battles, group in zip(plan, groups, strict=True)) + max(plan)
    with tracked(run, f"Trying {len(groups):,} changes", expected) as simulator:
        changes, as_written = _measured(simulator, twins, plan)
    effects = [
        ChangeEffect([cases[each] for each in group], change.effect(len(groups)), not change.altered)
        for group, change in zip(groups, changes, strict=True)
    ]
    effects.sort(key=lambda each: (not each.clear, -each.size.value))
    return SensitivityResult(run, as_written, effects, piloting.played + simulator.played)


def _cases(run: PreparedRun, team: int, editable: EditableTeam) -> Iterator[TriedChange]:
    remaining = iter(roles(run.matchup, run.matchup.teams[team]))
    for entry, (name, figures, _) in enumerate(editable.entries):
        own = [next(remaining) for _ in figures]
        variants: list[tuple[int, str, str, list[Any], Hashable]] = []
        for probes in zip(*map(editable.editor.probes, figures), strict=True):
            changed = [probe.figure for probe in probes]
            likeness = frozenset(Counter(own).items()), unled_profile(editable.team, changed[0])
            variants.append((len(figures), probes[0].change, probes[0].kind, changed, likeness))
        variants.append((1, ONE_FEWER if len(figures) > 1 else "removed", "figure", list(figures[:-1]), own[-1]))
        for copies, change, kind, changed, alike in variants:
            variant = with_team(run.matchup, team, editable.with_figures(entry, changed))
            comparison = VariantPair(run.matchup, variant, team)
            yield TriedChange(editable.team.name, name, copies, change, kind, comparison, (team, alike))


def _planned(run: PreparedRun, simulator: Simulator, twins: Sequence[Twins]) -> list[int]:
    """Plan the battles for each twin of each change. The pilot is thrown away, so no run sets its own length."""
    if run.options.battles:
        return [run.options.battles] * len(twins)
    pilots, _ = _pooled(simulator, twins, "pilot", PILOT)
    precision, needs = run.options.precision, []
    for pilot, group in zip(pilots, twins, strict=True):
        aim = precision / 100 if precision else max(EFFECT_POINTS / 100, ROUGH_ENOUGH * abs(pilot.effect().value))
        deviation = math.sqrt(pilot.differences.variance) / WHOLE + PILOT**-0.5  # allowing for what a pilot can miss
        needs.append(critical(len(pilots)) ** 2 * math.hypot((deviation / aim) ** 2, 1 / aim) / len(group))
    lap = math.ceil(max(needs) / LAPS)  # changes are played in laps of one length, to share a baseline
    laps = [math.ceil(need / lap) for need in needs]
    if not precision:
        lap = min(lap, math.ceil(BUDGET / sum(each * len(group) for each, group in zip(laps, twins, strict=True))))
    return [lap * each for each in laps]


def _measured(
    simulator: Simulator, twins: Sequence[Twins], plan: Sequence[int]
) -> tuple[list[PairedDifference], Outcomes]:
    changes = [PairedDifference()] * len(twins)
    baseline = None
    done = 0
    for goal in sorted(set(plan)):
        due = [number for number in range(len(twins)) if plan[number] >= goal]
        more, as_written = _pooled(simulator, [twins[number] for number in due], goal, goal - done)
        for number, change in zip(due, more, strict=True):
            changes[number] += change
        baseline = as_written.plus(baseline)
        done = goal
    assert baseline is not None
    return changes, baseline


def _pooled(
    simulator: Simulator, twins: Sequence[Twins], lap: object, battles: int
) -> tuple[list[PairedDifference], Outcomes]:
    """Return each change over all its twins, and the baseline. Twins have dice of their own, so their pairs add up."""
    comparisons = [_on_stream(each, lap, twin) for group in twins for twin, each in enumerate(group)]
    changes = iter(simulator.changes(comparisons, battles))
    pooled = [sum((next(changes) for _ in group), PairedDifference()) for group in twins]
    return pooled, simulator.outcomes([comparisons[0].baseline], battles)[0]


def _on_stream(comparison: VariantPair, *names: object) -> VariantPair:
    baseline, variant = (replace(each, stream=key_of("sensitivity", *names)) for each in comparison[:2])
    return VariantPair(baseline, variant, comparison.team)


@dataclass(frozen=True, repr=False)
class SensitivityResult(Result):
    """This is the answer of `sensitivity`.

    Attributes:
        table, effects: The DataFrame has a row for each change, the largest clear effect first.
    """

    _run: PreparedRun
    _baseline: Outcomes
    _effects: list[ChangeEffect]
    _played: int

    effects = JsonTable()

    def rows(self) -> Rows:
        return [
            {key: getattr(case, key) for key in ("team", "figure", "change", "kind", "copies")}
            | columns("effect", each.estimate, "")
            | {"clear": each.clear, "note": each.note, "battles": each.estimate.count}
            for each in self._effects
            for case in each.cases
        ]

    def to_dict(self) -> dict[str, Any]:
        return {
            "effects": self.rows(),
            "baseline": baseline_rows(self._run.names, self._baseline),
            "battles": self._baseline.battles,
            "battles_played": self._played,
            **self._run.record(),
        }

    def document(self) -> Document:
        sections = [self._overview(), *map(self._team, self._run.names)]
        return self._run.document(f"Sensitivity: {self._run.title}", sections, in_all(self._played))

    def _overview(self) -> Section:
        run, effects = self._run, self._effects
        clear = [each for each in effects if each.clear]
        matter = "matters" if len(clear) == 1 else "matter"
        said = [
            f"{len(clear)} of {counted(len(effects), 'change')} clearly {matter} {run.play}.",
            _largest("Of the small edits", [each for each in effects if each.kind == "stat"]),
            _largest("Of the whole figures", [each for each in effects if each.kind == "figure"]),
        ]
        answer = " ".join(filter(None, said))
        fewest, *more = sorted({each.estimate.count for each in effects})
        pairs = f"{fewest:,} to {counted(more[-1], 'pair')}" if more else counted(fewest, "pair")
        method = (
            f"As written, {scores_in_words(run.names, self._baseline)}. An effect is the change in the score of the "
            f"figure's own team, from {pairs} of battles. The intervals hold jointly, and "
            f"{len(effects) - len(clear)} of the {len(effects)} effects are {NOISE}."
        )
        if any(len(each.cases) > 1 for each in effects):
            method += " Figures with the same profile and role share the mean effect of changing any one of them."
        if self._baseline.stalled:
            method += f" This is a stalemate: {percent(self._baseline.no_winner)} have no winner."
        rows = [[each.label, each.team, points(each.estimate), each.note] for each in effects]
        headings = ["Change", "Team", "Effect (points)", "Note"]
        table = Table(headings, rows, "Every effect, with its interval", collapsed=True)
        return Section("What matters most?", answer, [self._chart(), method, table])

    def _chart(self) -> Chart:
        shown = sorted(self._effects, key=lambda each: -each.size.value)[:MOST_BARS]
        marks = [each.mark for each in shown]
        description = f"The {len(marks)} largest of {len(self._effects)} effects. A hollow bar is {NOISE}."
        return tornado(description, marks, Scale("Own team's score (points)", 0))

    def _team(self, team: str) -> Section:
        own = [each for each in self._effects if each.team == team]
        stats = {(case.subject, case.change): each for each in own if each.kind == "stat" for case in each.cases}
        figures = list(dict.fromkeys(figure for figure, _ in stats))
        changes = sorted({change for _, change in stats})
        grid = [[change, *(_cell(stats.get((figure, change))) for figure in figures)] for change in changes]
        within = margin([each.estimate for each in stats.values()])
        caption = f"Points of score, to {within} or better. A dash is {NOISE}."
        rows = [[each.label, points(each.estimate), each.note] for each in own if each.kind != "stat"]
        others = [Table(["Change", "Effect (points)", "Note"], rows)] if rows else []
        return Section(team, parts=[Table(["Change", *figures], grid, caption), *others])


def _largest(among: str, effects: Sequence[ChangeEffect]) -> str:
    if not any(each.clear for each in effects):
        return ""
    top, *level = (effects[place] for place in contenders({place: each.size for place, each in enumerate(effects)}))
    if not level:
        return f'{among}, the largest effect is "{top.label}", at {points(top.estimate, unit="points")} for {top.team}.'
    told = [f'"{each.label}" ({points(each.estimate, interval=False)} for {each.team})' for each in (top, *level)]
    return f"{among}, none is clearly the largest. These cannot be told apart: {semicolons(told)}."


def _cell(effect: ChangeEffect | None) -> str:
    return "" if effect is None else points(effect.estimate, interval=False) if effect.clear else "-"
