"""A study cut into pieces, each named by a hash of everything that its result depends on."""

import json
import os
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import chdir
from dataclasses import dataclass
from functools import cached_property
from hashlib import sha256
from importlib import import_module
from inspect import signature
from itertools import combinations, islice, product
from pathlib import Path
from typing import Any, NamedTuple

from ..games import kit_for
from ..inputs.errors import Faults, InputError
from ..inputs.files import read_bytes, read_toml
from ..inputs.studies import FILE_OPTIONS, Case, StudyForm, globbed
from ..inputs.values import one_of
from ..loading import as_list, load_teams, named_apart, sides_of
from ..matchups import prepare, rosters_hash
from ..version import VERSION
from .runs import CELL_POINTS, DEFAULT_BAND, DEFAULT_SEED, EFFECT_POINTS, MATCH_POINTS, Options, Run

FORMAT = 1  # of results.csv and of the saved pieces
MOST_PIECES = 100_000
MOST_REPORTED = 10  # matches that get a report each unasked: drawing one takes longer than playing it
LARGEST_NAMED_FILE = 16 * 1024 * 1024


class Question(NamedTuple):
    points: float  # its default precision
    variants: int = 1  # roughly how many it plays of each pair, for the time remaining
    of_league: bool = False
    need_leaders: bool = True


QUESTIONS = {
    "match": Question(MATCH_POINTS),
    "tournament": Question(CELL_POINTS, of_league=True),
    "leaders": Question(EFFECT_POINTS, 30, need_leaders=False),
    "robustness": Question(CELL_POINTS, 20),
    "sensitivity": Question(EFFECT_POINTS, 60),
}


class Side(NamedTuple):
    teams: tuple[Any, ...]  # one, or allies
    hash: str  # of the teams as understood, catalogue and edits included

    @property
    def name(self) -> str:
        return " + ".join(team.name for team in self.teams)


@dataclass(frozen=True)
class Piece:
    question: str
    sides: Sequence[Side]
    case: Case
    options: Options
    inputs: str  # all else that the result depends on

    @cached_property
    def key(self) -> str:
        return sha256(json.dumps([self.question, [side.hash for side in self.sides], self.inputs]).encode()).hexdigest()

    @property
    def title(self) -> str:
        everyone = QUESTIONS[self.question].of_league
        return f"{len(self.sides)} teams" if everyone else " v ".join(side.name for side in self.sides)

    @property
    def swept(self) -> str:
        return ", ".join(f"{key}={value}" for key, value in self.case.labels.items())

    @property
    def report(self) -> str:
        words = re.findall("[a-z0-9]+", f"{self.question} {self.title}".lower())
        return f"{'-'.join(words)[:60]}-{self.key[:12]}.html"

    def prepared(self) -> Run:
        """Raises `InputError` if it cannot be played."""
        question, sides = QUESTIONS[self.question], [side.teams for side in self.sides]
        setup = prepare(sides, need_leaders=question.need_leaders, together=not question.of_league, **self.case.options)
        return Run(self.question, setup, self.options, question.points)

    def effort(self) -> float:
        run, question = self.prepared(), QUESTIONS[self.question]
        meetings = question.variants * (len(self.sides) - 1)
        return run.battles(question.points) * run.setup.kit.game.effort(run.matchup) * meetings

    def ask(self) -> Any:
        ask = _function(self.question)
        options = {key: value for key, value in vars(self.options).items() if key in signature(ask).parameters}
        return ask(
            *(side.teams[0] if len(side.teams) == 1 else side.teams for side in self.sides),
            **options,
            **self.case.options,
        )


class Plan:
    """Every roster is read here, once, so that editing a file during a run changes nothing in it."""

    def __init__(self, path: Path, workers: int | None) -> None:
        table, faults = read_toml(path), Faults()
        with faults.at(str(path)), chdir(path.parent):
            self.form = form = StudyForm.read(table)
            self._files: dict[str, str] = {}
            self._known: dict[tuple[Any, ...], Side] = {}
            with faults.at(str(path)):
                self.questions = list(dict.fromkeys(self._question(each) for each in form.questions))
            with faults.at(str(path)):
                seed, band = DEFAULT_SEED if form.seed is None else form.seed, form.band
                band = DEFAULT_BAND if band is None else band
                self.options = Options(
                    battles=form.battles, precision=form.precision, seed=seed, band=band, workers=workers
                )
            self._read_cases()
        faults.raise_any()

    def pieces(self) -> Iterator[Piece]:
        """In the order of the results. Two that no sweep tells apart have the same key."""
        for question, (case, sides, inputs) in product(self.questions, self._cases):
            tables = [sides] if QUESTIONS[question].of_league else ([sides[a], sides[b]] for a, b in self._pairs)
            yield from (Piece(question, table, case, self.options, inputs) for table in tables)

    def is_reported(self, piece: Piece) -> bool:
        few = len(self._pairs) * len(self._cases) <= MOST_REPORTED
        return (few or piece.question != "match") if self.form.reports is None else self.form.reports

    def check_files(self) -> None:
        """The questions read these files for themselves, so a result is only saved while they are as they were."""
        if changed := [path for path, digest in self._files.items() if _digest(path) != digest]:
            raise InputError(f"{changed[0]} was changed during the study. Run it again, to use the file as it is now.")

    def _question(self, written: str) -> str:
        question = one_of(written, {name: name for name in QUESTIONS}, "question")
        for option in FILE_OPTIONS:
            given = getattr(self.form, option) or option in self.form.sweep
            if given and option not in signature(_function(question)).parameters:
                raise InputError(f"{question} takes no {option}.")
        return question

    def _read_cases(self) -> None:
        ours, theirs = (sides_of(globbed(entries)) for entries in (self.form.rosters, self.form.against))
        written, self._cases, edited = (
            ours + theirs,
            list[tuple[Case, list[Side], str]](),
            {"{}": self._sides(ours + theirs, {})},
        )
        if len(written) < 2:
            raise InputError("rosters: a study needs at least two. For a mirror match, name the same one twice.")
        everyone = range(len(written))
        self._pairs = list(
            product(everyone[: len(ours)], everyone[len(ours) :]) if theirs else combinations(everyone, 2)
        )
        cases = list(self.form.cases())
        if (pieces := len(self._pairs) * len(cases) * len(self.form.questions)) > MOST_PIECES:
            raise InputError(f"pairs, cases and questions make {pieces:,} pieces, and the limit is {MOST_PIECES:,}.")
        lengths = [getattr(self.form, key) for key in ("battles", "precision", "seed", "band")]
        for case in cases:
            if (edits := repr(case.edits)) not in edited:
                edited[edits] = self._sides(written, case.edits)
            inputs = json.dumps(
                [FORMAT, VERSION, lengths, self._pinned(case, self._by_content)], sort_keys=True, default=str
            )
            self._cases.append((case._replace(options=self._pinned(case, os.path.abspath)), edited[edits], inputs))

    def _sides(self, written: Sequence[Sequence[Any]], edits: dict[str, Any]) -> list[Side]:
        teams = iter(named_apart(load_teams(as_list(written), edits)))
        return [self._side(tuple(islice(teams, len(side)))) for side in written]

    def _side(self, teams: tuple[Any, ...]) -> Side:
        if teams not in self._known:
            self._known[teams] = Side(teams, rosters_hash([kit_for(team.game).describe(team).data for team in teams]))
        return self._known[teams]

    def _pinned(self, case: Case, pin: Callable[[str], str]) -> dict[str, Any]:
        """The options, with each file that they name, as `FILE` or `FILE:NAME`, put another way."""

        def pinned(value: object) -> object:
            if isinstance(value, list):
                return list(map(pinned, value))
            written = os.path.expanduser(str(value))
            path = next(filter(os.path.isfile, (written, f"{written}.toml", written.rpartition(":")[0])), None)
            return value if path is None else pin(path) + written[len(path) :]

        return {key: pinned(value) if key in FILE_OPTIONS else value for key, value in case.options.items()}

    def _by_content(self, path: str) -> str:
        return os.path.basename(path) + self._files.setdefault(os.path.abspath(path), _digest(path))


def _digest(path: str) -> str:
    return sha256(read_bytes(Path(path), LARGEST_NAMED_FILE)).hexdigest()


def _function(question: str) -> Any:
    return getattr(import_module(f".{question}", __package__), question)
