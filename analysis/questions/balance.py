"""What are the smallest edits that make this fight fair?"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple

from ..copies import changes_to_sheets
from ..inputs.errors import Faults, InputError
from ..inputs.leaders import Leaders
from ..inputs.rosters import Roster
from ..inputs.values import quoted, whole
from ..loading import load_team
from ..matchups import Edits, RosterLike, ScenarioLike, Tactics, prepare
from ..stats.intervals import Estimate, columns
from ..views import charts
from ..views.document import Chart, Document, Section, Table
from ..views.files import Destination
from ..views.numbers import counted, listed, percent
from ..views.result import Result, Rows
from .fix_search import ALTERNATIVES, Fix, FixSearch, usual_search
from .ledger import Ledger, afresh
from .lineups import Lineup, asked_with, lineups_of
from .outcomes import Outcomes
from .permissions import allowed_steps
from .roster_files import RosterFiles, copies_told, file_names
from .runs import DEFAULT_BAND, DEFAULT_SEED, MATCH_POINTS, Options, Run
from .tracking import tracked

DEFAULT_EDITS, MOST_EDITS, DEFAULT_TOLERANCE = 3, 10, 2.5


class Goal(NamedTuple):
    target: float  # the first team's score
    tolerance: float
    most_edits: int


class Remedy(NamedTuple):
    changes: list[dict[str, Any]]  # team, figure, field, old, new, and the change in words
    rosters: list[Roster]
    outcomes: Outcomes  # on fresh dice

    @property
    def score(self) -> Estimate:
        return self.outcomes.scores[0]

    def meets(self, goal: Goal) -> bool:
        return abs(self.score.value - goal.target) <= goal.tolerance and not self.outcomes.stalled


def balance(
    *rosters: RosterLike,
    out: Destination | None = None,
    target: float | str = 50,
    tolerance: float = DEFAULT_TOLERANCE,
    max_edits: int = DEFAULT_EDITS,
    lock: str | Sequence[str] = (),
    only: str | int | None = None,
    printed: bool = False,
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
) -> "BalanceResult":
    """Find the fewest edits that bring the first team's score within `tolerance` points of `target` percent.

    `lock` protects figures and stats, `only` names the one team that may change, and `printed` allows only changes
    of leader and count. New rosters are written in the folder `out`. `precision` is that of the confirmed scores.
    """
    options = Options(battles=battles, precision=precision, seed=seed, workers=workers, band=band)
    goal, locks = _goal(target, tolerance, max_edits), [lock] if isinstance(lock, str) else list(lock)
    setup = prepare(rosters, tactic=tactic, settings=settings, scenario=scenario, leader=leader, edit=edit)
    if len(setup.matchup.teams) != 2:
        raise InputError(f"balance takes two rosters, not {len(setup.matchup.teams)}.")
    lineups = lineups_of(setup, rosters, edit)
    steps = allowed_steps(lineups, locks, only, printed)
    aims = {"target": f"{goal.target * 100:g}", "tolerance": f"{goal.tolerance * 100:g}", "max_edits": goal.most_edits}
    setup = asked_with(setup, **aims, lock=locks, only=only, printed=printed)
    run = Run("balance", setup, options, MATCH_POINTS)
    identity = run.record(), run.battles(MATCH_POINTS), goal, steps
    files = None if out is None else RosterFiles.at(out, "balance", identity)

    confirming = run.battles(MATCH_POINTS)
    with tracked(run, "Looking for a fix", (1 + ALTERNATIVES) * confirming + usual_search(confirming)) as ledger:
        (before,) = remedies = _confirmed(run, ledger, lineups, [()])
        if steps and not before.meets(goal):
            search = FixSearch(run, ledger, lineups, steps, goal.target, goal.tolerance)
            remedies = _confirmed(run, ledger, lineups, search.best(goal.most_edits))
    remedies = [each for each in remedies if each.meets(goal)] or [_nearest([before, *remedies], goal)]
    result = BalanceResult(run, goal, before.outcomes, remedies, bool(steps), ledger.played, identity, rosters)
    return replace(result, _folder=files.folder, _written=result.write(files.folder)) if files else result


def _goal(target: object, tolerance: object, edits: object) -> Goal:
    faults = Faults()
    with faults.at("target"):
        score = _percentage(target, 1, 99, "Give the first team's score in percent, from 1 to 99, such as 60.")
    with faults.at("tolerance"):
        margin = _percentage(tolerance, 0.5, 50, "Give a number of points from 0.5 to 50.")
    with faults.at("max_edits"):
        most = whole(edits, 1, MOST_EDITS)
    faults.raise_any()
    return Goal(score, margin, most)


def _percentage(value: object, low: float, high: float, advice: str) -> float:
    try:
        if low <= (number := float(str(value).strip().removesuffix("%"))) <= high:
            return number / 100
    except ValueError:
        pass
    raise InputError(f"{quoted(value)} cannot be used. {advice}")


def _confirmed(run: Run, ledger: Ledger, lineups: Sequence[Lineup], fixes: Sequence[Fix]) -> list[Remedy]:
    """What is played is read from the new rosters, so that they are what the figures describe."""
    split = [
        [(each, [step for step in fix if step.team == team]) for team, each in enumerate(lineups)] for fix in fixes
    ]
    rosters = [[lineup.rewritten(steps) for lineup, steps in sides] for sides in split]
    matchups = [afresh(replace(run.matchup, teams=tuple(map(load_team, pair)))) for pair in rosters]
    outcomes = ledger.outcomes(matchups, run.battles(MATCH_POINTS))
    changes = [[row for lineup, steps in sides for row in lineup.changes(steps)] for sides in split]
    return list(map(Remedy, changes, rosters, outcomes))


def _nearest(remedies: Sequence[Remedy], goal: Goal) -> Remedy:
    return min(remedies, key=lambda each: (each.outcomes.stalled, abs(each.score.value - goal.target)))


@dataclass(frozen=True, repr=False)
class BalanceResult(Result):
    """`table` has a row for each edit of each fix. `fixes` are the best one and its alternatives."""

    _run: Run
    _goal: Goal
    _before: Outcomes
    fixes: list[Remedy]
    _any_allowed: bool
    _played: int
    _identity: object
    _given: Sequence[RosterLike]
    _folder: Path | None = None
    _written: Sequence[Path] = ()

    @property
    def found(self) -> bool:
        """False if the first fix is only the nearest that the limits allow."""
        return self.fixes[0].meets(self._goal)

    @property
    def changes(self) -> list[dict[str, Any]]:
        return self.fixes[0].changes

    @property
    def rosters(self) -> list[Roster]:
        """The two rosters after the best fix, ready for any other question."""
        return self.fixes[0].rosters

    def write(self, folder: Destination) -> list[Path]:
        """Write the best fix's rosters in a new or empty folder, and each alternative's in a folder inside it.

        A sheet that a team came from is copied into `sheets`, with the best fix marked.
        """
        files = RosterFiles.at(folder, "balance", self._identity)
        return files.write(self._by_folder()) + files.mark(self._given, changes_to_sheets(self._given, self.rosters))

    def rows(self) -> Rows:
        return [
            {"fix": number, **change, **self._figures(fix.outcomes)}
            for number, fix in enumerate(self.fixes, 1)
            for change in fix.changes or [{"change": "none"}]
        ]

    def to_dict(self) -> dict[str, Any]:
        best, *others = (
            {"changes": fix.changes, **self._figures(fix.outcomes), "files": [f"{place}{name}" for name in names]}
            for fix, place, names in zip(self.fixes, self._by_folder(), self._file_names(), strict=True)
        )
        goal = {"team": self._run.names[0], **self._goal._asdict()}
        return {
            "found": self.found,
            "summary": self._summary(),
            **best,
            "alternatives": others,
            "before": self._figures(self._before),
            "goal": goal,
            "battles_played": self._played,
            **self._run.record(),
        }

    def document(self) -> Document:
        rows = [
            [str(number), *([row["team"], _said(row)] if row else ["", "none"]), percent(fix.score) * (not place)]
            for number, fix in enumerate(self.fixes, 1)
            for place, row in enumerate(fix.changes or [{}])
        ]
        caption = f"Each score is from {counted(self._before.battles, 'battle')} on dice that the search never saw."
        table = Table(["Fix", "Team", "Edit", f"Score of {self._run.names[0]}"], rows, caption)
        section = Section(
            "What would fix it?", self._summary(), [self._chart(), table, self._where(), *copies_told(self._written)]
        )
        title = f"Balancing {' v '.join(self._run.names)}"
        return self._run.document(title, [section], f"{counted(self._played, 'battle')} in all")

    def _by_folder(self) -> dict[str, list[Roster]]:
        return {f"fix-{number}/" if number > 1 else "": fix.rosters for number, fix in enumerate(self.fixes, 1)}

    def _file_names(self) -> list[list[str]]:
        return [file_names(fix.rosters) for fix in self.fixes]

    def _figures(self, outcomes: Outcomes) -> dict[str, Any]:
        return columns("win_rate", outcomes.rate_of(0)) | outcomes.row(self._run.options.band)

    def _summary(self) -> str:
        run, goal, best = self._run, self._goal, self.fixes[0]
        aim = f"within {goal.tolerance * 100:g} points of {goal.target * 100:g}%"
        now = f"{run.names[0]} scores {percent(self._before.scores[0])} {run.play}"
        now += f", in a stalemate: {percent(self._before.no_winner)} have no winner" * self._before.stalled
        edits = listed([_said(change) for change in best.changes])
        if self.found and not best.changes:
            return f"No edit is needed: {now}, {aim}."
        if self.found:
            return f"{now}. With {counted(len(best.changes), 'edit')} it scores {percent(best.score)}: {edits}."
        if not self._any_allowed:
            return f"No fix: the limits allow no edit at all. {now}."
        nearest = f"The nearest scores {percent(best.score)}: {edits}." if best.changes else "No edit came nearer."
        nearest += " That is a stalemate." * (best.outcomes.stalled and bool(best.changes))
        return f"No fix of up to {counted(goal.most_edits, 'edit')} was found that comes {aim}. {now}. {nearest}"

    def _chart(self) -> Chart:
        scores = {"As written": self._before.scores[0]}
        scores |= {f"Fix {number}": fix.score for number, fix in enumerate(self.fixes, 1) if fix.changes}
        marks = [charts.Mark(name, score, percent(score, interval=False)) for name, score in scores.items()]
        target, tolerance, _ = self._goal
        aim = target - tolerance, target + tolerance
        about = "The score before and after each fix. The band is the aim. A hollow dot cannot be told from its middle."
        return charts.intervals(about, marks, charts.Scale(f"Score of {self._run.names[0]} (%)", target, band=aim))

    def _where(self) -> str:
        if self._folder is None:
            return "No file was written. Name a folder with --out (out= in Python) to keep the new rosters."
        others = ", and each other fix has a folder there" * (len(self.fixes) > 1)
        return f"The rosters {listed(self._file_names()[0])} are in {self._folder}{others}."


def _said(change: Mapping[str, Any]) -> str:
    return str(change["change"]) if change["field"] == "leader" else f"{change['figure']}'s {change['change']}"
