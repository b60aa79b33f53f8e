"""Does the verdict survive other readings of the rules, other tables and other players?"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Unpack

from ...loading.teams import RosterLike
from ...simulation.outcomes import Verdict
from ...simulation.reporting import fair_scale, without_empty_columns
from ...simulation.request import CELL_POINTS, MatchOptions, PreparedRun, Request, with_options
from ...simulation.simulator import Simulator
from ...stats.intervals import Estimate
from ...views import charts
from ...views.document import Chart, Document, Lines, Section, Table
from ...views.formatting import counted, percent, some_of
from ...views.result import Result, Rows
from .best_tactics import BestPlay, best_play
from .cases import BattleBudget, Bearing, CaseKind, Cases, Finding, try_cases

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


@with_options
def robustness(*rosters: RosterLike, **options: Unpack[MatchOptions]) -> "RobustnessResult":
    """Play a matchup under each other reading, table and tactic, and say what its verdict hangs on.

    `precision` is the margin on each case, in points (1.5 by default). A case that is open, or seems to break the
    verdict, is played again with more battles. Or give the number of `battles` for all, which no case then exceeds.
    """
    request = Request("robustness", rosters, **options)
    run = PreparedRun(request, request.load(), CELL_POINTS)
    cases = Cases(run.setup)
    simulator = Simulator(run.runner)
    plan = BattleBudget.of(run)
    findings = try_cases(simulator, cases.played, run.band, plan)
    best = best_play(simulator, cases, findings, plan.second)
    return RobustnessResult(run, findings, cases.not_run, best, simulator.played)


@dataclass(frozen=True, repr=False)
class RobustnessResult(Result):
    """This is the answer of `robustness`.

    Attributes:
        verdict: This is the verdict on the matchup as given.
        holds: It is False if a case breaks the verdict, and otherwise None while a case or the verdict is open.
        hangs_on: These changes break the verdict. The one that moves the score most comes first.
        open_cases: These changes could break it and were not settled. With no verdict, the list has `as given`.
        equilibrium: This estimates the first team's win rate when both sides pick their tactics well.
        not_run: Each change that was left out has its reason.
        battles: This many battles were played in all.
        table: The DataFrame has a row for each case.
    """

    _run: PreparedRun
    _findings: Sequence[Finding]
    not_run: Mapping[str, str]
    _best: BestPlay
    battles: int

    @property
    def verdict(self) -> Verdict:
        return self._baseline.verdict

    @property
    def holds(self) -> bool | None:
        if self.hangs_on:
            return False
        return None if self.open_cases else True

    @property
    def open_cases(self) -> list[str]:
        return [finding.case.change for finding in self._open]

    @property
    def hangs_on(self) -> list[str]:
        return [finding.case.change for finding in self._those(Bearing.BREAKS)]

    @property
    def equilibrium(self) -> Estimate:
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
        return self._run.document(self._run.title, sections, battles)

    @property
    def _baseline(self) -> Finding:
        return self._findings[0]

    @property
    def _tests(self) -> list[Finding]:
        """List the cases that test the verdict, less the stalemates that have no bearing on it."""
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
            advice = "Give more battles, or leave their number unset, so that open cases get more."
        else:
            method = (
                "A case that was open, or seemed to break the verdict, was played again on fresh dice with more "
                "battles. Its last run is shown, and the intervals allow for the repeated looks."
            )
            advice = "A finer precision gives every case more battles."
        parts: list[Table | Chart | str] = [self._chart(), self._table([self._baseline, *self._tests], method)]
        if self.holds is None:
            parts.append(f"The intervals of an open case allow more than one answer. {advice}")
        return Section("Does the verdict hold?", self._summary(), parts)

    def _note(self, finding: Finding) -> str:
        return "open" if finding.is_open(self._baseline) else _NOTES.get(finding.bearing(self._baseline), "")

    def _apart(self) -> Section:
        forced = [each for each in self._findings if each.case.kind in (CaseKind.FIRST, CaseKind.ALLIANCE)]
        shown = forced + [each for each in self._stalemates if each not in forced]
        allied = ", alliances" if any(each.case.kind is CaseKind.ALLIANCE for each in forced) else ""
        caption = f"Forced first moves{allied}, stalemates and unequal tactics never count against the verdict."
        return Section("What else moves the odds?", parts=[self._table(shown, caption)])

    def _table(self, findings: Sequence[Finding], caption: str) -> Table:
        rows = [
            [
                each.case.words,
                each.case.change if each.case.kind in (CaseKind.READING, CaseKind.TABLE) else "",
                percent(each.score),
                f"{each.verdict}, favours {each.favourite}" if self._has_news(each) else str(each.verdict),
                self._note(each),
            ]
            for each in findings
        ]
        caption = f"Scores are those of {_whose(findings)}. {caption}"
        return without_empty_columns(["Case", "Setting", "Score", "Verdict", "Hinge"], rows, caption)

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
        description = f"The score of {_whose(self._findings)} in each case. The band is fair for {teams} sides."
        if middling:
            description += " Of the unequal tactics, only the two best and two worst are drawn."
        return charts.intervals(description, marks, fair_scale(teams, self._run.band))


def _whose(findings: Sequence[Finding]) -> str:
    allied = any(each.case.kind is CaseKind.ALLIANCE for each in findings)
    return f"{findings[0].sides[0]} (with its allies)" if allied else findings[0].sides[0]


def _standing(finding: Finding) -> str:
    if finding.outcomes.stalled:
        return f"{percent(finding.outcomes.no_winner, interval=False)} have no winner"
    scores = [percent(score, interval=False) for score in finding.outcomes.scores]
    told = [f"{name} {score}" for name, score in zip(finding.sides, scores, strict=True)]
    return told[0] if len(told) == 2 else ", ".join(told)
