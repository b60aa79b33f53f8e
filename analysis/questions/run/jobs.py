"""A study is cut into jobs, each named by a hash of all that its result depends on. Users see them as "pieces"."""

import json
import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import chdir
from dataclasses import dataclass, replace
from functools import cached_property
from hashlib import sha256
from inspect import signature
from itertools import combinations, islice, product
from operator import attrgetter
from pathlib import Path
from typing import Any, NamedTuple

from simcore.contract import AnyGame

from ...games import adapter_for
from ...inputs.errors import Faults, InputError
from ...inputs.files import read_bytes
from ...inputs.scripts import bundled_scripts
from ...inputs.values import normalized, one_of
from ...loading.edits import edit_phrases
from ...loading.matchup import Setup, rosters_hash, settings_record, unsimulated
from ...loading.scenario import locate_scenario
from ...loading.tactics import tactic_file
from ...loading.teams import as_list, load_teams, named_apart, sides_of, unread_in
from ...simulation.request import CELL_POINTS, EFFECT_POINTS, MATCH_POINTS, PreparedRun, Request
from ...version import VERSION
from ...views.result import Result
from ...workers.code_hashes import code_hash
from ..leaders import leaders
from ..match import match
from ..robustness import robustness
from ..sensitivity import sensitivity
from ..tournament import tournament
from .study_file import FILE_OPTIONS, StudyForm, SweepPoint, globbed, read_study

FORMAT = 1  # of results.csv and of the saved jobs
MOST_JOBS = 100_000
MOST_REPORTED = 10  # matches that get a report each unasked: drawing one takes longer than playing it
LARGEST_NAMED_FILE = 16 * 1024 * 1024
_SHARED = ("battles", "precision", "seed", "band")  # the options that are the same in all of a study's jobs


class Question(NamedTuple):
    ask: Callable[..., Result]
    points: float  # its default precision
    variants: int = 1  # roughly how many it plays of each pair, for the time remaining
    of_league: bool = False
    need_leaders: bool = True


QUESTIONS = {
    "match": Question(match, MATCH_POINTS),
    "tournament": Question(tournament, CELL_POINTS, of_league=True),
    "leaders": Question(leaders, EFFECT_POINTS, 30, need_leaders=False),
    "robustness": Question(robustness, CELL_POINTS, 20),
    "sensitivity": Question(sensitivity, EFFECT_POINTS, 60),
}
JUDGING = ("match", "tournament")  # the questions whose results have `judged`


class StudySide(NamedTuple):
    teams: tuple[Any, ...]  # one, or allies
    hash: str  # of the teams as understood, catalogue and edits included
    edits: tuple[str, ...] = ()  # those of a sweep's that changed it

    @property
    def name(self) -> str:
        return " + ".join(team.name for team in self.teams)


@dataclass(frozen=True)
class StudyJob:
    question: str
    sides: Sequence[StudySide]
    case: SweepPoint
    options: Request
    inputs: str  # all else that the result depends on
    unedited: Sequence[StudySide]

    @cached_property
    def key(self) -> str:
        asked = [self.question, [side.hash for side in (*self.sides, *self.unedited)], self.edits, self.inputs]
        return sha256(json.dumps(asked).encode()).hexdigest()

    @property
    def edits(self) -> list[str]:
        return list(dict.fromkeys(edit for side in self.sides for edit in side.edits))

    @property
    def title(self) -> str:
        everyone = QUESTIONS[self.question].of_league
        return f"{len(self.sides)} teams" if everyone else " v ".join(side.name for side in self.sides)

    @property
    def swept(self) -> str:
        return ", ".join(f"{key}={value}" for key, value in self.case.labels.items())

    @property
    def subject(self) -> str:
        """Say what it asks about, in words that outlast a change to a roster or to the code."""
        return f"{self.question}: {' v '.join(sorted(side.name for side in self.sides))} ({self.swept})"

    @property
    def stem(self) -> str:
        return "-".join(re.findall("[a-z0-9]+", f"{self.question} {self.title}".lower()))[:60]

    @property
    def report(self) -> str:
        return f"{self.stem}-{self.key[:12]}.html"

    def prepared(self) -> PreparedRun:
        """Load the job, or raise `InputError` if it cannot be played."""
        return PreparedRun(self._request, self._load(self._request), QUESTIONS[self.question].points)

    def effort(self) -> float:
        run = self.prepared()
        question = QUESTIONS[self.question]
        meetings = question.variants * (len(self.sides) - 1)
        return run.battles(question.points) * run.adapter.game.effort(run.matchup) * meetings

    def ask(self) -> Result:
        ask, request = QUESTIONS[self.question].ask, self._request
        keywords = signature(ask).parameters.keys() - {"rosters"}
        return ask(*request.rosters, **{name: value for name, value in vars(request).items() if name in keywords})

    @cached_property
    def _request(self) -> Request:
        """Return the request, with any settings that keep an edited pair on the terms of the pair as written."""
        request = replace(self.options, question=self.question, rosters=_rosters(self.sides), **self.case.options)
        if not self.edits or QUESTIONS[self.question].of_league:
            return request
        before = self._load(replace(request, rosters=_rosters(self.unedited)))
        after = self._load(request)
        if before.terms == after.terms:
            return request
        _, held = after.adapter.on_equal_terms([before.matchup, after.matchup], before.matchup)
        return replace(request, settings=settings_record(held.settings))

    def _load(self, request: Request) -> Setup:
        question = QUESTIONS[self.question]
        return request.load(need_leaders=question.need_leaders, together=not question.of_league)


class StudyPlan:
    """Every roster is read here, once, so that editing a file during a run changes nothing in it."""

    def __init__(self, path: Path, workers: int | None) -> None:
        table = read_study(path)
        faults = Faults()
        with faults.at(str(path)), chdir(path.parent):
            self.form = form = StudyForm.read(table)
            self._files: dict[Path, str] = {}
            self._kept: set[str] = set()
            self._edited: dict[str, list[StudySide]] = {}
            self._known: dict[tuple[Any, ...], StudySide] = {}
            with faults.at(str(path)):
                names = {name: name for name in QUESTIONS}
                self.questions = list(dict.fromkeys(one_of(each, names, "question") for each in form.questions))
            with faults.at(str(path)):
                given = {name: value for name in _SHARED if (value := getattr(form, name)) is not None}
                self.options = Request("run", (), workers=workers, **given)
            self._read_cases()
        faults.raise_any()

    def jobs(self) -> Iterator[StudyJob]:
        """Yield the jobs in the order of the results. Two that no sweep tells apart have the same key."""
        for question, (case, sides, inputs) in product(self.questions, self._cases):
            for table in [range(len(sides))] if QUESTIONS[question].of_league else self._pairs:
                edited, unedited = ([each[place] for place in table] for each in (sides, self._sides({})))
                yield StudyJob(question, edited, case, self.options, inputs, unedited)

    def is_reported(self, job: StudyJob) -> bool:
        if self.form.reports is not None:
            return self.form.reports
        few = len(self._pairs) * len(self._cases) <= MOST_REPORTED
        return few or job.question != "match" or job.key in self._kept

    def keep_reports(self, earlier: Mapping[str, str | None]) -> None:
        """Let a match that has a report keep one, however the study has grown. `earlier` has each report's subject.

        A report that is out of date goes to the match with its subject or, failing that, to one of the same teams.
        """
        unclaimed = dict(earlier)
        matches = [job for job in self.jobs() if job.question == "match"]
        likenesses: list[tuple[Callable[[str], object], Callable[[StudyJob], str]]] = [
            (str, attrgetter("report")),
            (earlier.get, attrgetter("subject")),
            (_stem_of, attrgetter("stem")),
            (_stem_of, lambda job: replace(job, sides=job.sides[::-1]).stem),
        ]
        for of_report, of_job in likenesses:
            reports = defaultdict(list)
            for name in unclaimed:
                reports[of_report(name)].append(name)
            for job in matches if unclaimed else ():
                if job.key not in self._kept and (names := reports[of_job(job)]):
                    del unclaimed[names.pop()]
                    self._kept.add(job.key)

    def check_files(self) -> None:
        """The questions read these files for themselves, so a result is only saved while they are as they were."""
        if changed := [path for path, digest in self._files.items() if _digest(path) != digest]:
            raise InputError(f"{changed[0]} was changed during the study. Run it again, to use the file as it is now.")

    def _read_cases(self) -> None:
        ours, theirs = (sides_of(globbed(entries)) for entries in (self.form.rosters, self.form.against))
        self._written = written = ours + theirs
        plain = self._sides({})
        if len(written) < 2:
            raise InputError("rosters: a study needs at least two. For a mirror match, name the same one twice.")
        everyone = range(len(written))
        pairs = product(everyone[: len(ours)], everyone[len(ours) :]) if theirs else combinations(everyone, 2)
        self._pairs = list(pairs)
        cases = list(self.form.cases())
        if (jobs := len(self._pairs) * len(cases) * len(self.form.questions)) > MOST_JOBS:
            raise InputError(f"pairs, cases and questions make {jobs:,} pieces, and the limit is {MOST_JOBS:,}.")
        game = adapter_for(plain[0].teams[0].game).game
        # Robustness plays every bundled tactic, whichever the study names.
        tactics = [_digest(path) for path in bundled_scripts(game.name).values()]
        common = [FORMAT, VERSION, code_hash(), tactics, [getattr(self.form, name) for name in _SHARED]]
        self._cases: list[tuple[SweepPoint, list[StudySide], str]] = []
        for case in cases:
            options = {key: _located(key, value, game) for key, value in case.options.items()}
            inputs = json.dumps([common, options], sort_keys=True, default=self._by_content)
            self._cases.append((case._replace(options=options), self._sides(case.edits), inputs))
        self.caveats = unsimulated([team for side in plain for team in side.teams]) | unread_in(as_list(written))

    def _sides(self, edits: dict[str, Any]) -> list[StudySide]:
        if (known := repr(edits)) not in self._edited:
            teams = iter(named_apart(load_teams(as_list(self._written), edits)))
            sides = [self._side(tuple(islice(teams, len(side)))) for side in self._written]
            self._edited[known] = self._with_edits(sides, edits) if edits else sides
        return self._edited[known]

    def _with_edits(self, sides: list[StudySide], edits: dict[str, Any]) -> list[StudySide]:
        """Give each side the edits that changed it, by comparing it with what it was before the last of them."""
        try:
            before = self._sides(dict(list(edits.items())[:-1]))
            last = edit_phrases(edits)[-1:]
        except InputError:  # the others make sense only with the last
            before = self._sides({})
            last = edit_phrases(edits)
        return [
            old if side.hash == old.hash else side._replace(edits=(*old.edits, *last))
            for side, old in zip(sides, before, strict=True)
        ]

    def _side(self, teams: tuple[Any, ...]) -> StudySide:
        if teams not in self._known:
            described = [adapter_for(team.game).describe(team).data for team in teams]
            self._known[teams] = StudySide(teams, rosters_hash(described))
        return self._known[teams]

    def _by_content(self, value: object) -> str:
        """A file counts by its name and what it holds, and not by where it is kept."""
        if not isinstance(value, Path):
            return str(value)
        if value not in self._files:
            self._files[value] = _digest(value)
        return value.name + self._files[value]


def _rosters(sides: Sequence[StudySide]) -> list[Any]:
    return [side.teams[0] if len(side.teams) == 1 else side.teams for side in sides]


def _located(option: str, value: object, game: AnyGame) -> object:
    """Find an option's file now, from the study's folder, so that the caller's own folder is never looked in."""
    if option not in FILE_OPTIONS:
        return value
    if isinstance(value, list):
        return [_located(option, each, game) for each in value]
    if not isinstance(value, str) or (option == "scenario" and normalized(value) == "none"):
        return value
    path = tactic_file(game, value) if option == "tactic" else locate_scenario(value, game.name)
    return path.absolute() if path else value


def _stem_of(report: str) -> str:
    return report.rpartition("-")[0]


def _digest(path: Path) -> str:
    return sha256(read_bytes(path, LARGEST_NAMED_FILE)).hexdigest()
