"""How can a collection be dealt into even teams?"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, TypeAlias, Unpack

from simcore.random_keys import key_of

from ...inputs.errors import Faults, InputError
from ...inputs.values import parse_int, quoted
from ...loading.rosters import Roster
from ...loading.sides import counts_in
from ...loading.teams import RosterLike, load_team
from ...saving.roster_files import (
    MeasuredRoster,
    RosterFiles,
    SavedFiles,
    column_of,
    file_names,
    sheets_of_pool,
    uncopied_in,
)
from ...simulation.outcomes import Outcomes
from ...simulation.reporting import fair_scale, in_all, score_marks
from ...simulation.request import CELL_POINTS, MATCH_POINTS, DraftOptions, PreparedRun, Request, with_options
from ...simulation.simulator import tracked
from ...stats.intervals import columns
from ...views import charts
from ...views.document import Chart, Document, Lines, Section, Table
from ...views.files import Destination
from ...views.formatting import and_list, counted, percent
from ...views.result import Result, Rows
from ..costs import AVERAGE_POINTS
from ..costs.candidates import CandidateFigures
from ..costs.fit import BATTLES_A_FIGHT, CostFitter
from .search import Deal, Dealer, DealSearch, DraftConstraints, DraftedTeam, widest_miss

Groups: TypeAlias = str | Sequence[str | Sequence[str]]  # each is "A,B" or a list of names
COLUMN = "Drafted to"  # in the copy of a sheet
MOST_TEAMS, MOST_POINTS = 16, 1_000_000
FIGHTS_A_FIGURE, MOST_FIGHTS = 25, 1600  # for the costs that guide the deal


@with_options
def draft(
    *pool: RosterLike,
    out: Destination | None = None,
    size: int | None = None,
    points: int | None = None,
    teams: int = 2,
    together: Groups = (),
    apart: Groups = (),
    pairs: bool = False,
    **options: Unpack[DraftOptions],
) -> "DraftResult":
    """Deal a pool into even teams of `size` figures, or of up to `points`, each with a leader.

    `together=["Ox,Wasp"]` puts figures in one team, and `apart` in different ones. Three or more teams are made even
    for one battle of them all or, with `pairs`, two at a time. Rosters are written in the folder `out`.
    """
    request = Request("draft", pool, **options)
    candidates = CandidateFigures(request)
    constraints = _constraints(candidates, teams, size, points, together, apart)
    flags = {
        "teams": constraints.teams,
        "size": constraints.size,
        "points": constraints.points,
        "pairs": pairs,
        "together": [",".join(candidates.names[at] for at in group) for group in constraints.together],
        "apart": [",".join(candidates.names[at] for at in group) for group in constraints.apart],
    }
    run = PreparedRun(request, candidates.setup, MATCH_POINTS, flags)
    pairs = pairs or not run.can_play(candidates.matchup([candidates.team([0], None)] * constraints.teams, 0))
    confirming = run.battles(CELL_POINTS if pairs and constraints.teams > 3 else MATCH_POINTS)
    identity = run.record(), confirming, constraints, pairs
    sheets = sheets_of_pool(pool, request.edit)
    files = None if out is None else RosterFiles.at(out, "draft", identity, bool(sheets))

    figures = len(candidates.figures)
    fights = min(MOST_FIGHTS, FIGHTS_A_FIGURE * figures, max(confirming // 10, 5 * figures))
    expected = fights * BATTLES_A_FIGHT + (constraints.teams**2 - 1) * run.battles(MATCH_POINTS)
    with tracked(run, "Dealing", expected) as simulator:
        model = CostFitter(run, candidates, simulator).fit(fights)
        search = DealSearch(run, simulator, candidates, constraints.teams, pairs)
        prices = candidates.printed or [max(1, round(cost * AVERAGE_POINTS)) for cost in model.costs.tolist()]
        deal = search.best(Dealer(candidates, constraints, model, prices, key_of("draft", request.seed)))
        rosters = [_roster(candidates, drafted, number) for number, drafted in enumerate(deal, 1)]
        measured = [MeasuredRoster(roster, load_team(roster)) for roster in rosters]
        matchups = search.matchups([each.team for each in measured])
        tables = dict(zip(search.tables, simulator.on_fresh_dice(matchups, confirming), strict=True))
    run = replace(run, setup=run.setup.on_terms_of(matchups))
    settings = matchups[0].settings
    result = DraftResult(
        run, candidates, deal, prices, rosters, tables, simulator.played, identity, measured, settings, sheets
    )
    return replace(result, _written=result._write(files)) if files else result


def _constraints(
    candidates: CandidateFigures, teams: object, size: object, points: object, together: Groups, apart: Groups
) -> DraftConstraints:
    faults = Faults()
    figures = len(candidates.figures)
    most = candidates.pool.adapter.figure_form.most_figures
    with faults.at("teams"):
        count = parse_int(teams, 2, MOST_TEAMS)
    with faults.at("size"):
        each = None if size is None else parse_int(size, 1, most)
    with faults.at("points"):
        budget = None if points is None else parse_int(points, 1, MOST_POINTS)
    with faults.at("together"):
        joined = _groups(candidates, together)
    with faults.at("apart"):
        parted = _groups(candidates, apart)
    faults.raise_any()
    if not each and not budget:
        each = max(1, min(most, figures // count))
    constraints = DraftConstraints(count, each, budget, joined, parted)
    if (needed := count * (each or 1)) > figures:
        faults.add(f"{count} teams of {each or 'at least 1'} need {needed} figures, and the pool has {figures}.")
    for group in constraints.groups(figures):
        names = and_list([quoted(candidates.names[figure]) for figure in group])
        if len(group) > (each or most):
            faults.add("together", f"{names} are more than a team of {each or most} can hold.")
        if any(len(set(group) & set(named)) > 1 for named in parted):
            faults.add("apart", f"{names} are to be together, so no two of them can be kept apart.")
    if any(len(named) > count for named in parted):
        faults.add("apart", f"each figure named needs a team of its own, and there are only {count} teams.")
    faults.raise_any()
    return constraints


def _groups(candidates: CandidateFigures, given: Groups) -> list[list[int]]:
    """Read groups of figures by name. A plain list of names is one group."""
    groups: list[str | Sequence[str]] = [given] if isinstance(given, str) else list(given)
    if len(groups) > 1 and all(isinstance(each, str) and each in candidates.pool for each in groups):
        groups = [list(map(str, groups))]
    numbered = []
    for group in groups:
        names = group
        if isinstance(group, str):
            names = [name for name, _ in counts_in(group, candidates.pool.__contains__)]
        numbered.append(sorted(set(map(candidates.number_of, names))))
        if len(numbered[-1]) < 2:
            raise InputError(f"{quoted(group)} names too few figures. Give two or more, with commas between.")
    return numbered


def _roster(candidates: CandidateFigures, drafted: DraftedTeam, number: int) -> Roster:
    names = sorted((candidates.names[figure] for figure in drafted.members), key=str.casefold)
    leader = {} if drafted.leader is None else {"leader": candidates.names[drafted.leader]}
    return candidates.pool.roster(names, f"Team {number}", **leader)


@dataclass(frozen=True, repr=False)
class DraftResult(Result):
    """This is the answer of `draft`.

    Attributes:
        rosters: These are the teams, ready for any other question.
        table: The DataFrame has a row for each figure that was dealt.
    """

    _run: PreparedRun
    _candidates: CandidateFigures
    _deal: Deal
    _prices: Sequence[int]
    rosters: list[Roster]
    _tables: dict[tuple[int, ...], Outcomes]  # on fresh dice, by the teams that meet
    _played: int
    _identity: object
    _measured: Sequence[MeasuredRoster]
    _settings: Any  # as played, which may fix a build total
    _sheets: Sequence[MeasuredRoster]
    _written: SavedFiles | None = None

    def write(self, folder: Destination) -> list[Path]:
        """Write the rosters in a new or empty folder. A sheet is copied into `sheets`, with each figure's team."""
        return self._write(RosterFiles.at(folder, "draft", self._identity, bool(self._sheets))).paths()

    def rows(self) -> Rows:
        return [
            {"team": roster["name"], "figure": self._candidates.names[figure], "points": self._prices[figure]}
            | {"leader": figure == drafted.leader}
            for roster, drafted in zip(self.rosters, self._deal, strict=True)
            for figure in sorted(drafted.members, key=lambda figure: -self._prices[figure])
        ]

    def to_dict(self) -> dict[str, Any]:
        band = self._run.band
        fights = [
            {"team": self.rosters[team]["name"], "against": self._names([each for each in table if each != team])}
            | columns("win_rate", outcomes.rate_of(place))
            | outcomes.row(band, place)
            for table, outcomes in self._tables.items()
            for place, team in enumerate(table)
        ]
        return {
            "summary": self._summary(),
            "teams": self._teams(),
            "left_out": self._left_out(),
            "scores": fights,
            "widest_miss": widest_miss(list(self._tables.values())),
            "uncopied": uncopied_in(self._written),
            "battles_played": self._played,
            **self._run.record(),
        }

    def document(self) -> Document:
        rows = [
            [each["name"], each["leader"] or "none", ", ".join(each["figures"]), str(each["points"])]
            for each in self._teams()
        ]
        fitted = f"Points are roughly fitted: the average figure costs {AVERAGE_POINTS}."
        teams = Table(["Team", "Leader", "Figures", "Points"], rows, "" if self._candidates.printed else fitted)
        names = self._left_out()
        left = [f"Left out, {counted(len(names), 'figure')}: {and_list(names)}."] if names else []
        sections = [
            Section("Are they even?", self._summary(), [self._chart()]),
            Section("The teams", parts=[teams, *left, *self._where()]),
        ]
        return self._run.document(f"A draft of {len(self._deal)} teams", sections, in_all(self._played))

    def _write(self, files: RosterFiles) -> SavedFiles:
        column = column_of(COLUMN, self._candidates.pool, {row["figure"]: row["team"] for row in self.rows()})
        return files.write({"": self._measured}, self._sheets, column)

    def _where(self) -> list[str | Lines]:
        if (written := self._written) is None:
            return ["No file was written. Name a folder with --out (out= in Python) to keep the rosters."]
        rosters = written.rosters[""]
        question = "match" if len(self._tables) == 1 else "tournament"
        return [
            f"The rosters {and_list([path.name for path in rosters])} are in {written.folder}.",
            *self._run.how_to_play("them", question, rosters, self._settings),
            *written.sentences(f"each figure's new team under {COLUMN}"),
        ]

    def _names(self, table: Sequence[int]) -> list[str]:
        return [self.rosters[team]["name"] for team in table]

    def _teams(self) -> list[dict[str, Any]]:
        return [
            {
                "name": roster["name"],
                "leader": roster.get("leader"),
                "figures": [figure["name"] for figure in roster["figures"]],
                "points": sum(self._prices[figure] for figure in drafted.members),
                "file": file,
            }
            for roster, drafted, file in zip(self.rosters, self._deal, file_names(self.rosters), strict=True)
        ]

    def _left_out(self) -> list[str]:
        dealt = {figure for drafted in self._deal for figure in drafted.members}
        return sorted(name for figure, name in enumerate(self._candidates.names) if figure not in dealt)

    def _summary(self) -> str:
        table, outcomes = max(self._tables.items(), key=lambda each: each[1].unevenness)
        verdict = outcomes.sentence(self._names(table), self._run.band, self._run.play)
        if len(self._tables) == 1:
            return verdict
        return f"The least even pair is {' v '.join(self._names(table))}. {verdict}"

    def _chart(self) -> Chart:
        table, outcomes = next(iter(self._tables.items()))
        scores = dict(zip(self._names(table), outcomes.scores, strict=True))
        if len(self._tables) > 1:
            scores = {" v ".join(self._names(pair)): each.score for pair, each in self._tables.items()}
        marks = score_marks(scores)
        scale = fair_scale(len(table), self._run.band)
        caption = f"Each from {counted(outcomes.battles, 'battle')} on dice that the search never saw."
        instead = Table(["Team", "Score"], [[name, percent(score)] for name, score in scores.items()], caption)
        return replace(charts.intervals(f"{caption} The shaded band is the fair range.", marks, scale), instead=instead)
