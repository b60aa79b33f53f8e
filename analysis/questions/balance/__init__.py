"""What are the smallest edits that make this fight fair?"""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Unpack

from ...inputs.errors import Faults, InputError
from ...inputs.values import hint, normalized, one_of, parse_int, quoted
from ...loading.rosters import Roster
from ...loading.teams import RosterLike
from ...saving.roster_files import MeasuredRoster, RosterFiles, SavedFiles, file_names, origins_of, uncopied_in
from ...saving.sheet_copies import Origin
from ...simulation.editable_team import COUNT, LEADER, EditableTeam, StatEdit, editable_teams
from ...simulation.outcomes import Outcomes
from ...simulation.reporting import in_all, score_marks
from ...simulation.request import MATCH_POINTS, MatchOptions, PreparedRun, Request, with_options
from ...simulation.simulator import tracked
from ...stats.intervals import columns
from ...views import charts
from ...views.document import Chart, Document, Lines, Section, Table
from ...views.files import Destination
from ...views.formatting import and_list, counted, percent
from ...views.result import Result, Rows
from .search import ALTERNATIVES, ConfirmedFix, FixSearch, ScoreTarget, usual_search

MOST_EDITS = 10


@with_options
def balance(
    *rosters: RosterLike,
    out: Destination | None = None,
    target: float | str = 50,
    tolerance: float = 2.5,
    max_edits: int = 3,
    lock: str | Sequence[str] = (),
    only: str | int | None = None,
    printed: bool = False,
    **options: Unpack[MatchOptions],
) -> "BalanceResult":
    """Find the fewest edits that bring the first team's score within `tolerance` points of `target` percent.

    `lock` protects figures and stats, `only` names the one team that may change, and `printed` allows only changes
    of leader and count. New rosters are written in the folder `out`. `precision` is that of the confirmed scores.
    """
    request = Request("balance", rosters, **options)
    goal = _goal(target, tolerance, max_edits)
    locks = [lock] if isinstance(lock, str) else list(lock)
    setup = request.load()
    if len(setup.matchup.teams) != 2:
        raise InputError(f"balance takes two rosters, not {len(setup.matchup.teams)}.")
    editables = editable_teams(setup, rosters, request.edit)
    steps = _allowed_steps(editables, locks, only, printed)
    aims = {"target": f"{goal.target * 100:g}", "tolerance": f"{goal.tolerance * 100:g}", "max-edits": goal.most_edits}
    run = PreparedRun(request, setup, MATCH_POINTS, aims | {"lock": locks, "only": only, "printed": printed})
    confirming = run.battles(MATCH_POINTS)
    identity = run.record(), confirming, goal, steps
    origins = origins_of(rosters)
    files = None if out is None else RosterFiles.at(out, "balance", identity, any(origins))

    with tracked(run, "Looking for a fix", (1 + ALTERNATIVES) * confirming + usual_search(confirming)) as simulator:
        search = FixSearch(run, simulator, editables, steps, goal)
        (before,) = fixes = search.confirmed([()])
        if steps and not before.meets(goal):
            fixes = search.best_confirmed(before)
    kept = setup.adapter.terms(run.matchup) if search.held_to_terms else []
    result = BalanceResult(run, goal, before.outcomes, fixes, bool(steps), kept, simulator.played, identity, origins)
    if files is None:
        return result
    try:
        return replace(result, _written=result._write(files))
    except InputError as error:
        raise InputError(*error.faults, f"The answer was: {result._summary()}") from None


def _goal(target: object, tolerance: object, edits: object) -> ScoreTarget:
    faults = Faults()
    with faults.at("target"):
        score = _percentage(target, 1, 99, "Give the first team's score in percent, from 1 to 99, such as 60.")
    with faults.at("tolerance"):
        margin = _percentage(tolerance, 0.5, 50, "Give a number of points from 0.5 to 50.")
    with faults.at("max_edits"):
        most = parse_int(edits, 1, MOST_EDITS)
    faults.raise_any()
    return ScoreTarget(score, margin, most)


def _percentage(value: object, low: float, high: float, advice: str) -> float:
    with suppress(ValueError):
        if low <= (number := float(str(value).strip().removesuffix("%"))) <= high:
            return number / 100
    raise InputError(f"{quoted(value)} cannot be used. {advice}")


def _allowed_steps(
    editables: Sequence[EditableTeam], locks: Sequence[str], only: str | int | None, printed: bool
) -> list[StatEdit]:
    """List the allowed edits, in an order that depends on neither names nor rows, since it settles ties."""
    steps = [step for team, editable in enumerate(editables) for step in editable.possible_edits(team)]
    faults = Faults()
    with faults.at("only"):
        if only is not None:
            team = _team_meant(only, editables)
            steps = [step for step in steps if step.team == team]
    for lock in locks:
        with faults.at("lock"):
            locked = _stats_meant(lock, editables)
            steps = [step for step in steps if step[:3] not in locked]
    faults.raise_any()
    steps = [step for step in steps if not printed or step.stat in (COUNT, LEADER)]
    return sorted(steps, key=lambda step: (editables[step.team].entries[step.entry].figures[0].key, step))


def _team_meant(written: str | int, editables: Sequence[EditableTeam]) -> int:
    """Find a team by its name, its place from 1, or its file."""
    teams = {editable.team.name: team for team, editable in enumerate(editables)}
    for team, editable in enumerate(editables):
        path = editable.roster.path
        for spelling in (team + 1, *((path.stem, path.name, path) if path else ())):
            teams.setdefault(str(spelling), team)
    return one_of(written, teams, "team")


def _stats_meant(lock: str, editables: Sequence[EditableTeam]) -> set[tuple[int, int, str]]:
    """Return the teams, entries and stats named by `TEAM`, or by `[TEAM.]` and `FIGURE`, `STAT` or `FIGURE.STAT`."""
    stats = [*(stat.name for stat in editables[0].editor.stats), COUNT, LEADER]
    short = {word: stat for word, stat in editables[0].adapter.figure_form.other_spellings.items() if stat in stats}
    locked = set()
    for team, editable in enumerate(editables):
        for number, entry in enumerate(editable.entries):
            for word, stat in ({stat: stat for stat in stats} | short).items():
                names = dict.fromkeys([entry.name, str(entry.keys["name"]), *(each.name for each in entry.figures)])
                own = [word, *names, *(f"{name}.{word}" for name in names)]
                spellings = [*own, editable.team.name, *(f"{editable.team.name}.{each}" for each in own)]
                if normalized(lock) in map(normalized, spellings):
                    locked.add((team, number, str(stat)))
    if not locked:
        figures = [entry.name for editable in editables for entry in editable.entries]
        choices = [f"{name}.{stat}" for name in figures for stat in stats] if "." in str(lock) else [*stats, *figures]
        raise InputError(f"{quoted(lock)} is no figure, stat or FIGURE.STAT of these teams. {hint(lock, choices)}")
    return locked


@dataclass(frozen=True, repr=False)
class BalanceResult(Result):
    """This is the answer of `balance`.

    Attributes:
        found: It is False if the first fix is only the nearest that the limits allow.
        fixes: The best fix is followed by its alternatives. Each has `changes`, `rosters` and a `score`.
        changes: Each edit of the best fix has its team, figure, field, and old and new values.
        rosters: These are the two rosters after the best fix, ready for any other question.
        table: The DataFrame has a row for each edit of each fix.
    """

    _run: PreparedRun
    _goal: ScoreTarget
    _before: Outcomes
    fixes: list[ConfirmedFix]
    _any_allowed: bool
    _terms_kept: list[str]  # such as the build total, if an edit was passed over to keep it
    _played: int
    _identity: object
    _origins: Sequence[Origin | None]
    _written: SavedFiles | None = None

    @property
    def found(self) -> bool:
        return self.fixes[0].meets(self._goal)

    @property
    def changes(self) -> list[dict[str, Any]]:
        return self.fixes[0].changes

    @property
    def rosters(self) -> list[Roster]:
        return self.fixes[0].rosters

    def write(self, folder: Destination) -> list[Path]:
        """Write the best fix's rosters in a new or empty folder, and each alternative's in a folder inside it.

        A sheet that a team came from is copied into `sheets`, with the best fix marked. If its rows cannot hold the
        fix, a warning says why it has no copy.
        """
        return self._write(RosterFiles.at(folder, "balance", self._identity, any(self._origins))).paths()

    def rows(self) -> Rows:
        return [
            {"fix": number, **change, **self._figures(fix.outcomes)}
            for number, fix in enumerate(self.fixes, 1)
            for change in fix.changes or [{"change": "none"}]
        ]

    def to_dict(self) -> dict[str, Any]:
        best, *others = (
            {"changes": fix.changes, **self._figures(fix.outcomes)}
            | {"files": [place + name for name in file_names(fix.rosters)]}
            for place, fix in self._by_folder().items()
        )
        goal = {"team": self._run.names[0], **self._goal._asdict()}
        return {
            "found": self.found,
            "summary": self._summary(),
            **best,
            "alternatives": others,
            "before": self._figures(self._before),
            "goal": goal,
            "uncopied": uncopied_in(self._written),
            "battles_played": self._played,
            **self._run.record(),
        }

    def document(self) -> Document:
        rows = [
            [str(number), *([row["team"], _said(row)] if row else ["", "none"]), "" if place else percent(fix.score)]
            for number, fix in enumerate(self.fixes, 1)
            for place, row in enumerate(fix.changes or [{}])
        ]
        caption = f"Each score is from {counted(self._before.battles, 'battle')} on dice that the search never saw."
        table = Table(["Fix", "Team", "Edit", f"Score of {self._run.names[0]}"], rows, caption)
        kept = [f"Edits that would change the game's terms ({terms}) were not tried." for terms in self._terms_kept]
        section = Section("What would fix it?", self._summary(), [self._chart(), table, *kept, *self._where()])
        return self._run.document(f"Balancing {self._run.title}", [section], in_all(self._played))

    def _by_folder(self) -> dict[str, ConfirmedFix]:
        return {f"fix-{number}/" if number > 1 else "": fix for number, fix in enumerate(self.fixes, 1)}

    def _figures(self, outcomes: Outcomes) -> dict[str, Any]:
        return columns("win_rate", outcomes.rate_of(0)) | outcomes.row(self._run.band)

    def _summary(self) -> str:
        run, goal, best = self._run, self._goal, self.fixes[0]
        aim = f"within {goal.tolerance * 100:g} points of {goal.target * 100:g}%"
        now = f"{run.names[0]} scores {percent(self._before.score)} {run.play}"
        if self._before.stalled:
            now += f", in a stalemate: {percent(self._before.no_winner)} have no winner"
        edits = and_list([self._said(change) for change in best.changes])
        if self.found:
            is_sure = best.score.high - best.score.low <= 2 * goal.tolerance
            doubt = "" if is_sure else f" So few battles cannot show that the true score is {aim}."
            if not best.changes:
                return f"No edit is needed: {now}, {aim}." if is_sure else f"No edit seems needed: {now}.{doubt}"
            return f"{now}. With {counted(len(best.changes), 'edit')} it scores {percent(best.score)}: {edits}.{doubt}"
        if not self._any_allowed:
            return f"No fix: the limits allow no edit at all. {now}."
        nearest = f"The nearest scores {percent(best.score)}: {edits}." if best.changes else "No edit came nearer."
        may_meet = best.score.low - goal.tolerance <= goal.target <= best.score.high + goal.tolerance
        if best.outcomes.stalled and best.changes:
            nearest += " That is a stalemate."
        elif not best.outcomes.stalled and may_meet:
            nearest += " More battles may show that score to be near enough."
        return f"No fix of up to {counted(goal.most_edits, 'edit')} was found that comes {aim}. {now}. {nearest}"

    def _chart(self) -> Chart:
        scores = {"As written": self._before.score}
        scores |= {f"Fix {number}": fix.score for number, fix in enumerate(self.fixes, 1) if fix.changes}
        marks = score_marks(scores)
        target, tolerance, _ = self._goal
        aim = target - tolerance, target + tolerance
        about = "The score before and after each fix. The band is the aim. A hollow dot cannot be told from its middle."
        return charts.intervals(about, marks, charts.Scale(f"Score of {self._run.names[0]} (%)", target, band=aim))

    def _write(self, files: RosterFiles) -> SavedFiles:
        groups = {place: self._measured(fix) for place, fix in self._by_folder().items()}
        return files.write(groups, sheets=groups[""])

    def _measured(self, fix: ConfirmedFix) -> list[MeasuredRoster]:
        led = [any(step.stat == LEADER and step.team == team for step in fix.steps) for team in range(len(fix.teams))]
        return list(map(MeasuredRoster, fix.rosters, fix.teams, self._origins, led))

    def _where(self) -> list[str | Lines]:
        if (written := self._written) is None:
            return ["No file was written. Name a folder with --out (out= in Python) to keep the new rosters."]
        others = ", and each other fix has a folder there" if len(self.fixes) > 1 else ""
        rosters, settings = written.rosters[""], self._run.matchup.settings
        told = [
            f"The rosters {and_list([path.name for path in rosters])} are in {written.folder}{others}.",
            *self._run.how_to_play("them", "match", rosters, settings),
            *written.sentences("the changes marked" if self.changes else "no fix to mark"),
        ]
        if written.copies:
            told += self._run.how_to_play("your sheet's copy", "match", self._from_copies(written), settings)
        return told

    def _from_copies(self, written: SavedFiles) -> list[str]:
        """Return the arguments that name both teams. One that is in no copy is named by its roster."""
        teams = [word for arguments in written.copies.values() for word in arguments]
        copied = [bool(origin and origin.path not in written.uncopied) for origin in self._origins]
        if not all(copied):
            teams.insert(copied.index(False), str(written.rosters[""][copied.index(False)]))
        leaders = [
            f"{name}={written.leaders[team]}" for team, name in enumerate(self._run.names) if team in written.leaders
        ]
        return teams + [word for leader in leaders for word in ("--leader", leader)]

    def _said(self, change: Mapping[str, Any]) -> str:
        """Put a change in words, with its team if both have a figure of that name."""
        teams = [{normalized(figure.name) for figure in team.figures} for team in self._run.matchup.teams]
        name = normalized(change["figure"])
        shared = all(name in names or f"{name}1" in names for names in teams)
        return f"{_said(change)} in {change['team']}" if shared else _said(change)


def _said(change: Mapping[str, Any]) -> str:
    return str(change["change"]) if change["field"] == "leader" else f"{change['figure']}'s {change['change']}"
