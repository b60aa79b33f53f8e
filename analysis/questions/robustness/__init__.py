"""Does the verdict survive other readings of the rules, other tables and other players?"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from ...loading.leaders import Leaders
from ...loading.matchup import Edits, RosterLike, ScenarioLike, Tactics, prepare
from ...simulation.request import CELL_POINTS, DEFAULT_BAND, DEFAULT_SEED, PreparedRun, Request
from ...simulation.simulator import Simulator
from ...stats.intervals import Estimate
from ...stats.verdicts import Verdict, fair_range
from ...views import charts
from ...views.document import Chart, Document, Lines, Section, Table
from ...views.formatting import and_list, counted, percent, some_of
from ...views.result import Result, Rows
from .best_tactics import BestPlay, best_play
from .cases import CaseKind, Cases
from .findings import BattleBudget, Bearing, Finding, try_cases

_MOST_TOLD = 3  # hinges in the sentence; the table has them all
_HEADINGS = {
    CaseKind.BASELINE: "",
    CaseKind.READING: "Readings",
    CaseKind.TABLE: "Tables",
    CaseKind.TACTIC: "Shared tactics",
    CaseKind.FIRST: "Apart: first move",
    CaseKind.ALLIANCE: "Apart: alliances",
    CaseKind.UNEQUAL: "Apart: mixed tactics",
}
_NOTES = {Bearing.BREAKS: "breaks it", Bearing.DECIDES: "would decide it"}


def robustness(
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
) -> "RobustnessResult":
    """Play a matchup under each other reading, table and tactic, and say what its verdict hangs on.

    `precision` is the margin on each case, in points (1.5 by default). A case that is open, or seems to break the
    verdict, is played again with more battles. Or give the number of `battles` for all, which no case then exceeds.
    """
    options = Request(battles=battles, precision=precision, seed=seed, workers=workers, band=band)
    setup = prepare(rosters, tactic=tactic, settings=settings, scenario=scenario, leader=leader, edit=edit)
    run = PreparedRun("robustness", setup, options, CELL_POINTS)
    cases, simulator, plan = Cases(run.setup), Simulator(run.runner), BattleBudget.of(run)
    findings = try_cases(simulator, cases.played, options.band, plan)
    best = best_play(simulator, cases, findings, plan.second)
    return RobustnessResult(run, findings, cases.not_run, best, simulator.played)


@dataclass(frozen=True, repr=False)
class RobustnessResult(Result):
    """`table` has a row a case. `not_run` gives the reason for each change that was left out."""

    _run: PreparedRun
    _findings: Sequence[Finding]
    not_run: Mapping[str, str]
    _best: BestPlay
    battles: int  # in all

    @property
    def verdict(self) -> Verdict:
        """On the matchup as given."""
        return self._baseline.verdict

    @property
    def holds(self) -> bool | None:
        """False if a case breaks the verdict. Otherwise None while a case, or the verdict itself, is open."""
        if self.hangs_on:
            return False
        return None if self.open_cases else True

    @property
    def open_cases(self) -> list[str]:
        """The changes that could break the verdict and were not settled, or `as given` if there is no verdict."""
        return [finding.case.change for finding in self._open]

    @property
    def hangs_on(self) -> list[str]:
        """The changes that break the verdict, the one that moves the score most first."""
        return [finding.case.change for finding in self._those(Bearing.BREAKS)]

    @property
    def equilibrium(self) -> Estimate:
        """The first team's win rate when both sides pick their tactics well."""
        return self._best.win_rate

    def rows(self) -> Rows:
        return [finding.row(self._baseline) for finding in self._findings]

    def to_dict(self) -> dict[str, Any]:
        return {
            "verdict": str(self.verdict),
            "holds": self.holds,
            "hangs_on": self.hangs_on,
            "open_cases": self.open_cases,
            "summary": self._summary(),
            "teams": self._run.names,
            "cases": self.rows(),
            "not_run": [{"change": change, "reason": reason} for change, reason in self.not_run.items()],
            "equilibrium": self._best.to_dict(),
            "battles": self.battles,
            **self._run.record(),
        }

    def document(self) -> Document:
        sections = [self._does_it_hold(), self._apart(), self._best.section()]
        if self.not_run:
            reasons = Lines([f"{change}: {reason}." for change, reason in self.not_run.items()])
            sections.append(Section("What was not run?", parts=[reasons]))
        battles = f"{counted(self.battles, 'battle')} over {counted(len(self._findings), 'case')}"
        return self._run.document(" v ".join(self._run.names), sections, battles)

    @property
    def _baseline(self) -> Finding:
        return self._findings[0]

    @property
    def _tests(self) -> list[Finding]:
        """The cases that test the verdict, less the stalemates that have no bearing on it."""
        tests = [each for each in self._findings if each.case.kind.tests_verdict]
        return [each for each in tests if not each.outcomes.stalled or each.bearing(self._baseline) != Bearing.NOTHING]

    @property
    def _open(self) -> list[Finding]:
        return [each for each in self._findings if each.is_open(self._baseline)]

    @property
    def _stalemates(self) -> list[Finding]:
        tests = self._tests
        return [each for each in self._findings[1:] if each.outcomes.stalled and each not in tests]

    def _those(self, bearing: Bearing) -> list[Finding]:
        found = [finding for finding in self._findings if finding.bearing(self._baseline) is bearing]
        return sorted(found, key=lambda finding: -abs(finding.score.value - self._baseline.score.value))

    def _summary(self) -> str:
        given = f"{self.verdict} {self._run.play} ({_standing(self._baseline)})"
        if not self._baseline.settled:
            return self._no_verdict(given)
        if hinges := self._those(Bearing.BREAKS):
            told = [f"unless {each.case.words}: then {self._instead(each)}" for each in hinges[:_MOST_TOLD]]
            said = f"The verdict does not hold: {given}, {'; or '.join(told)}."
            if len(hinges) > _MOST_TOLD:
                said += f" It hangs on {counted(len(hinges) - _MOST_TOLD, 'more change')} too."
            return f"{said} {counted(len(self._open), 'other case')} stayed open." if self._open else said
        if unsure := self._open:
            return (
                f"The question is open: {given}, but {counted(len(unsure), 'case')} could still overturn that after "
                f"{counted(min(each.outcomes.battles for each in unsure), 'battle')}: "
                f"{some_of([each.case.change for each in unsure])}."
            )
        said = f"The verdict holds: {given}, and no reading, table or shared tactic that was tried overturns that."
        if stalled := sum(each.case.kind.tests_verdict for each in self._stalemates):
            said += f" That leaves out {counted(stalled, 'case')} that ended in stalemate."
        return said

    def _no_verdict(self, given: str) -> str:
        battles = counted(self._baseline.outcomes.battles, "battle")
        said = f"The question is open, since there is no sure verdict yet: {given} after {battles}."
        if deciders := self._those(Bearing.DECIDES):
            most = deciders[0]
            said += f" {counted(len(deciders), 'change')} would decide it, as when {most.case.words}: "
            said += f"then {self._instead(most)}."
        return said

    def _instead(self, finding: Finding) -> str:
        if self.verdict is Verdict.UNFAIR and finding.verdict is not Verdict.FAIR:
            return f"{finding.verdict} with another side ahead ({_standing(finding)})"
        if self.verdict is Verdict.STALEMATE and finding.verdict is Verdict.UNDECIDED:
            return f"no stalemate ({_standing(finding)})"
        return f"{finding.verdict} ({_standing(finding)})"

    def _does_it_hold(self) -> Section:
        if self._run.options.battles:
            method = "A case that seemed to break the verdict was played again on fresh dice, and that run is shown."
            remedy = "Give more battles, or leave their number unset, so that open cases get more."
        else:
            method = (
                "A case that was open, or seemed to break the verdict, was played again on fresh dice with more "
                "battles. Its last run is shown, and the intervals allow for the repeated looks."
            )
            remedy = "A finer precision gives every case more battles."
        parts: list[Table | Chart | str] = [self._chart(), self._table([self._baseline, *self._tests], method)]
        if self.holds is None:
            parts.append(f"The intervals of an open case allow more than one answer. {remedy}")
        return Section("Does the verdict hold?", self._summary(), parts)

    def _note(self, finding: Finding) -> str:
        return "open" if finding.is_open(self._baseline) else _NOTES.get(finding.bearing(self._baseline), "")

    def _apart(self) -> Section:
        forced = [each for each in self._findings if each.case.kind in (CaseKind.FIRST, CaseKind.ALLIANCE)]
        shown = forced + [each for each in self._stalemates if each not in forced]
        kinds = ["forced first moves", *["alliances"] * any(each.case.kind is CaseKind.ALLIANCE for each in forced)]
        caption = f"{and_list([*kinds, 'stalemates', 'unequal tactics']).capitalize()} never count against the verdict."
        return Section("What else moves the odds?", parts=[self._table(shown, caption)])

    def _table(self, findings: Sequence[Finding], caption: str) -> Table:
        rows = [
            [
                each.case.words,
                each.case.change if each.case.kind in (CaseKind.READING, CaseKind.TABLE) else "",
                percent(each.score),
                each.verdict + f", favours {each.favourite}" * self._has_news(each),
                self._note(each),
            ]
            for each in findings
        ]
        columns = ["Case", "Setting", "Score", "Verdict", "Hinge"]
        kept = [place for place in range(len(columns)) if any(row[place] for row in rows)]
        caption = f"Scores are those of {_whose(findings)}. {caption}"
        return Table([columns[place] for place in kept], [[row[place] for place in kept] for row in rows], caption)

    def _has_news(self, finding: Finding) -> bool:
        """The favourite is named once, and again wherever it changes."""
        return bool(finding.favourite) and (finding is self._baseline or finding.favourite != self._baseline.favourite)

    def _chart(self) -> Chart:
        unequal = [each for each in self._findings if each.case.kind is CaseKind.UNEQUAL and not each.outcomes.stalled]
        middling = sorted(unequal, key=lambda each: each.score.value)[2:-2]
        stalemates = self._stalemates
        marks = [
            charts.Mark(
                each.case.words,
                each.score,
                " ◀ ".join(filter(None, [percent(each.score, interval=False), self._note(each)])),
                "Apart: stalemates" if each in stalemates else _HEADINGS[each.case.kind],
            )
            for each in self._findings
            if each not in middling and not (each.case.kind is CaseKind.UNEQUAL and each.outcomes.stalled)
        ]
        marks.sort(key=lambda mark: mark.group.startswith("Apart"))
        teams = len(self._run.names)
        scale = charts.Scale("Score (%)", 1 / teams, band=fair_range(teams, self._run.options.band))
        extremes = " Of the unequal tactics, only the two best and two worst are drawn." * bool(middling)
        description = (
            f"The score of {_whose(self._findings)} in each case. The band is fair for {teams} sides.{extremes}"
        )
        return charts.intervals(description, marks, scale)


def _whose(findings: Sequence[Finding]) -> str:
    return findings[0].sides[0] + " (with its allies)" * any(each.case.kind is CaseKind.ALLIANCE for each in findings)


def _standing(finding: Finding) -> str:
    if finding.outcomes.stalled:
        return f"{percent(finding.outcomes.no_winner, interval=False)} have no winner"
    scores = [percent(score, interval=False) for score in finding.outcomes.scores]
    told = [f"{name} {score}" for name, score in zip(finding.sides, scores, strict=True)]
    return told[0] if len(told) == 2 else ", ".join(told)
