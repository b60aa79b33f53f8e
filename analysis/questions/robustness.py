"""Does the verdict survive other readings of the rules, other tables and other players?"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from ..inputs.leaders import Leaders
from ..matchups import Edits, RosterLike, ScenarioLike, Tactics, prepare
from ..stats.intervals import Estimate
from ..stats.verdicts import Verdict, fair_range
from ..views import charts
from ..views.document import Chart, Document, Lines, Section, Table
from ..views.numbers import counted, listed, percent
from ..views.result import Result, Rows
from .best_play import BestPlay, best_play
from .cases import Cases, Kind
from .findings import Finding, try_cases
from .ledger import Ledger
from .runs import CELL_POINTS, DEFAULT_BAND, DEFAULT_SEED, MATCH_POINTS, Options, Run

_MOST_TOLD = 3  # hinges in the sentence; the table has them all
_HEADINGS = {
    Kind.BASELINE: "",
    Kind.READING: "Readings",
    Kind.TABLE: "Tables",
    Kind.TACTIC: "Shared tactics",
    Kind.FIRST: "Apart: first move",
    Kind.ALLIANCE: "Apart: alliances",
    Kind.UNEQUAL: "Apart: mixed tactics",
}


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

    `precision` is the margin on each case, in points (1.5 by default). The matchup as given, and any case that seems
    to break its verdict, get a third of that margin; or give the number of `battles` for all.
    """
    options = Options(battles=battles, precision=precision, seed=seed, workers=workers, band=band)
    setup = prepare(rosters, tactic=tactic, settings=settings, scenario=scenario, leader=leader, edit=edit)
    run = Run("robustness", setup, options, CELL_POINTS)
    cases, ledger, confirm = Cases(run.setup), Ledger(run.trials), run.battles(MATCH_POINTS)
    findings = try_cases(ledger, cases.played, options.band, look=run.battles(CELL_POINTS), confirm=confirm)
    best = best_play(ledger, cases, findings, confirm)
    return RobustnessResult(run, findings, cases.not_run, best, ledger.played)


@dataclass(frozen=True, repr=False)
class RobustnessResult(Result):
    """`table` has a row a case. `not_run` gives the reason for each change that was left out."""

    _run: Run
    _findings: Sequence[Finding]
    not_run: Mapping[str, str]
    _best: BestPlay
    battles: int  # in all

    @property
    def verdict(self) -> Verdict:
        """On the matchup as given."""
        return self._baseline.verdict

    @property
    def holds(self) -> bool:
        return not self._hinges

    @property
    def hangs_on(self) -> list[str]:
        """The changes that break the verdict, the one that moves the score most first."""
        return [finding.case.change for finding in self._hinges]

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
    def _hinges(self) -> list[Finding]:
        hinges = [finding for finding in self._findings if finding.breaks(self._baseline)]
        return sorted(hinges, key=lambda finding: -abs(finding.score.value - self._baseline.score.value))

    @property
    def _tests(self) -> list[Finding]:
        return [each for each in self._findings if each.case.kind.tests_verdict and not each.outcomes.stalled]

    @property
    def _unsure(self) -> list[Finding]:
        return [each for each in self._tests if each.on_an_edge and not each.breaks(self._baseline)]

    def _summary(self) -> str:
        baseline, hinges = self._baseline, self._hinges
        given = f"{self.verdict} {self._run.play} ({_standing(baseline)})"
        if not hinges:
            untold = f", though {counted(len(self._unsure), 'case')} could not be called" * bool(self._unsure)
            return f"The verdict holds: {given}, and no other reading, table or shared tactic overturns that{untold}."
        if self.verdict == Verdict.UNDECIDED:
            largest = f"{hinges[0].case.words}: then {hinges[0].verdict} ({_standing(hinges[0])})"
            return (
                f"There is no verdict yet: {given}, which more battles may settle. "
                f"{counted(len(hinges), 'change')} would decide it, most of all if {largest}."
            )
        told = [
            f"unless {each.case.words}: then {each.verdict}"
            f"{' with another favourite' * (each.verdict == self.verdict)} ({_standing(each)})"
            for each in hinges[:_MOST_TOLD]
        ]
        more = f" It hangs on {counted(len(hinges) - _MOST_TOLD, 'more change')} too." * (len(hinges) > _MOST_TOLD)
        return f"The verdict does not hold: {given}, {'; or '.join(told)}.{more}"

    def _does_it_hold(self) -> Section:
        caption = "A case that breaks the verdict was played again on fresh dice, and that is the figure shown."
        parts: list[Table | Chart | str] = [self._chart(), self._table([self._baseline, *self._tests], caption)]
        if unsure := self._unsure:
            parts.append(
                f"Too near an edge of the fair range to call: {counted(len(unsure), 'case')}. More battles may tell."
            )
        return Section("Does the verdict hold?", self._summary(), parts)

    def _apart(self) -> Section:
        stalled = [each for each in self._findings[1:] if each.outcomes.stalled]
        forced = [each for each in self._findings if each.case.kind in (Kind.FIRST, Kind.ALLIANCE)]
        shown = forced + [each for each in stalled if each not in forced]
        kinds = ["forced first moves", *["alliances"] * any(each.case.kind is Kind.ALLIANCE for each in forced)]
        caption = f"{listed([*kinds, 'stalemates', 'unequal tactics']).capitalize()} never count against the verdict."
        return Section("What else moves the odds?", parts=[self._table(shown, caption)])

    def _table(self, findings: Sequence[Finding], caption: str) -> Table:
        rows = [
            [
                each.case.words,
                each.case.change if each.case.kind in (Kind.READING, Kind.TABLE) else "",
                percent(each.score),
                each.verdict + f", favours {each.favourite}" * self._has_news(each),
                "breaks it" if each.breaks(self._baseline) else "within luck" * each.disagrees(self._baseline),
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
        unequal = [each for each in self._findings if each.case.kind is Kind.UNEQUAL and not each.outcomes.stalled]
        middling = sorted(unequal, key=lambda each: each.score.value)[2:-2]
        marks = [
            charts.Mark(
                each.case.words,
                each.score,
                percent(each.score, interval=False) + " ◀ breaks" * each.breaks(self._baseline),
                "Apart: stalemates" if each.outcomes.stalled and place else _HEADINGS[each.case.kind],
            )
            for place, each in enumerate(self._findings)
            if each not in middling and not (each.case.kind is Kind.UNEQUAL and each.outcomes.stalled)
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
    return findings[0].sides[0] + " (with its allies)" * any(each.case.kind is Kind.ALLIANCE for each in findings)


def _standing(finding: Finding) -> str:
    if finding.outcomes.stalled:
        return f"{percent(finding.outcomes.no_winner, interval=False)} have no winner"
    scores = [percent(score, interval=False) for score in finding.outcomes.scores]
    told = [f"{name} {score}" for name, score in zip(finding.sides, scores, strict=True)]
    return told[0] if len(told) == 2 else ", ".join(told)
