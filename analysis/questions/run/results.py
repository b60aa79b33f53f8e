"""A study's table, summary and index are made from its saved jobs, which are read one at a time."""

import os
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from heapq import nlargest
from itertools import permutations
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from ...inputs.errors import InputError
from ...loading.matchup import heading_terms
from ...simulation.caveats import with_caveats
from ...simulation.outcomes import Judged, Verdict
from ...simulation.reporting import fair_scale, score_marks
from ...simulation.request import ABOUT_RANGES
from ...version import VERSION
from ...views import charts
from ...views.document import Document, Lines, Section, Table
from ...views.formatting import and_list, counted, percent
from ...views.result import Result, Rows
from ...views.spreadsheets import csv_line
from .folder import INDEX, REPORTS, RESULTS, StudyFolder
from .jobs import FORMAT, JUDGING, QUESTIONS, StudyJob, StudyPlan

if TYPE_CHECKING:
    from pandas import DataFrame

MOST_SHOWN = 15
_NAMES = ("first", "second", "name", "team", "figure")  # text, even if a team is called 007
_NOT_FAIR_KEYS = ("matchup", "verdict", "score", "low", "high")
_GUARD = r"^'(?=\s*[=+@-])"  # keeps a spreadsheet from taking text for a formula


class IndexEntry(NamedTuple):
    """The index page lists each job of the study."""

    asked: str
    notes: str  # what sets it apart from others that ask the same
    answer: str
    report: str  # its address, if it has one


def load_results(study: str | os.PathLike[str]) -> "DataFrame":
    """Return the results of a study that was run, from its folder or its `results.csv`."""
    import pandas as pd

    path = given / RESULTS if (given := Path(study).expanduser()).is_dir() else given
    try:
        names = dict.fromkeys(_NAMES, "str")
        table = pd.read_csv(path, keep_default_na=False, na_values=[""], dtype=names)
        fractions = table.select_dtypes("float").columns  # older versions of pandas lose their last digits
        table[fractions] = pd.read_csv(path, dtype=str)[fractions].astype(float)
    except (OSError, ValueError) as error:
        raise InputError(f"{path}: cannot be read as a study's results: {error}.") from None
    if "format" not in table or (table["format"] != FORMAT).any():
        raise InputError(f"{path}: these are not results in format {FORMAT}, which this version reads. Run it again.")
    return table.replace(_GUARD, "", regex=True).rename(columns=lambda heading: re.sub(_GUARD, "", heading))


@dataclass(frozen=True, repr=False)
class StudyResult(Result):
    """This is the answer of `run`.

    Attributes:
        played, reused: This run played so many of the study's pieces, and found so many already saved.
        table: The DataFrame has the rows of `results.csv`.
    """

    _plan: StudyPlan
    _folder: StudyFolder
    played: int
    reused: int

    def judged(self) -> Iterator[Judged]:
        """Give each matchup's verdict once: its match's if it has one, or else the tournament's."""
        return iter(self._verdicts)

    @cached_property
    def _verdicts(self) -> list[Judged]:
        found: dict[object, tuple[Judged, str, dict[str, Any]]] = {}
        for question in JUDGING:
            for job, saved in self._saved(question):
                pairs = {f"{a.name} v {b.name}": frozenset([a.hash, b.hash]) for a, b in permutations(job.sides, 2)}
                for judged in map(Judged._make, saved["judged"]):
                    matchup, labels = (job.inputs, pairs[judged.matchup]), job.case.labels
                    first, source, shared = found.get(matchup, (judged, question, labels))
                    # A sweep that makes no difference to a pair is left out of its name.
                    found[matchup] = first, source, {key: each for key, each in shared.items() if labels[key] == each}
        return [_named(*each) for each in found.values()]

    def rows(self) -> Rows:
        return list(self._rows())

    def to_dict(self) -> dict[str, Any]:
        verdicts = Counter(each.verdict for each in self.judged())
        not_fair = [each for each in self.judged() if each.verdict != Verdict.FAIR]
        return {
            "name": self._plan.form.name,
            "pieces": self.played + self.reused,
            "verdicts": {str(verdict): verdicts[verdict] for verdict in Verdict},
            "not_fair": [dict(zip(_NOT_FAIR_KEYS, each, strict=True)) for each in not_fair],
            "changes": self._changes(),
            **self._plan.caveats,
            "seed": self._plan.options.seed,
            "format": FORMAT,
            "version": VERSION,
        }

    def document(self) -> Document:
        summary = self._summary()
        folder = self._folder
        answer = f"Played {counted(self.played, 'piece')}, and found {self.reused:,} already done."
        files = [f"Results: {folder.path / RESULTS}", f"Index: {folder.path / INDEX}"]
        files += [f"A file that you had changed is kept as {path}" for path in folder.set_aside]
        return replace(summary, sections=[*summary.sections, Section("This run", answer, [Lines(files)])])

    def publish(self) -> None:
        """Write the table and the index. Neither tells of this run, so stopping a study never changes them."""
        from ...views.html import templates

        plan, folder = self._plan, self._folder
        folder.publish(folder.path / RESULTS, map(str.encode, self._csv_lines()))
        template = templates().get_template("index.html.jinja")
        index = template.generate(document=self._summary(), entries=self._entries(), results=RESULTS)
        folder.publish(folder.path / INDEX, map(str.encode, index))
        folder.drop_reports_but({job.report for job in plan.jobs() if plan.is_reported(job)})

    def _saved(self, question: str | None = None) -> Iterator[tuple[StudyJob, dict[str, Any]]]:
        for job in self._plan.jobs():
            if question not in (None, job.question):
                continue
            if (saved := self._folder.saved(job.key)) is None:
                raise InputError(f"{self._folder.path}: a saved piece has been removed. Run the study again.")
            yield job, saved

    def _rows(self) -> Iterator[dict[str, Any]]:
        for job, saved in self._saved():
            first, second = (None, None) if QUESTIONS[job.question].of_league else (each.name for each in job.sides)
            asked = {"question": job.question, "first": first, "second": second, **job.case.labels}
            record = {"seed": job.options.seed, "piece": job.key[:12], "version": VERSION, "format": FORMAT}
            yield from (asked | row | asked | record for row in saved["rows"])

    def _csv_lines(self) -> Iterator[str]:
        headings = dict.fromkeys(column for row in self._rows() for column in row)
        columns = sorted(headings, key=lambda column: column in ("seed", "piece", "version", "format"))
        yield "\ufeff" + csv_line(columns)
        yield from (csv_line(map(row.get, columns)) for row in self._rows())

    def _summary(self) -> Document:
        plan = self._plan
        jobs = counted(self.played + self.reused, "piece")
        method = f"{jobs} of {and_list(plan.questions)}; seed {plan.options.seed}. {ABOUT_RANGES}"
        sections = with_caveats(list(self._fairness()), plan.caveats)
        return Document(plan.form.name, sections, method, record=[f"warbalance {VERSION}."], changes=self._changes())

    def _changes(self) -> list[str]:
        return [*self._plan.form.changes(), *heading_terms(self._terms)]

    @cached_property
    def _terms(self) -> set[str]:
        """Gather the terms of its matchups, such as their build totals."""
        return {each for _, saved in self._saved() for each in saved["terms"]}

    def _entries(self) -> Iterator[IndexEntry]:
        for job, saved in self._saved():
            notes = "; ".join(filter(None, [job.swept, " or ".join(saved["terms"]) if len(self._terms) > 1 else ""]))
            report = f"{REPORTS}/{job.report}" if self._plan.is_reported(job) else ""
            yield IndexEntry(f"{job.question}: {job.title}", notes, saved["answer"], report)

    def _fairness(self) -> Iterator[Section]:
        if not (verdicts := Counter(each.verdict for each in self.judged())):
            return
        counts = and_list([f"{verdicts[verdict]:,} {verdict}" for verdict in Verdict if verdicts[verdict]])
        worst = nlargest(MOST_SHOWN, self.judged(), lambda each: (each.verdict != Verdict.FAIR, abs(each.value - 0.5)))
        caption = f"The {MOST_SHOWN} least fair." if verdicts.total() > MOST_SHOWN else "The least fair first."
        numbered = {str(place): each for place, each in enumerate(worst, 1)}
        rows = [[number, each.matchup, percent(each), each.verdict] for number, each in numbered.items()]
        marks = score_marks(numbered)
        scale = fair_scale(2, self._plan.options.band, "First team's score (%)", limits=(0, 1))
        table = Table(["No.", "Matchup", "First team's score", "Verdict"], rows, caption)
        chart = charts.intervals("The same matchups, by number. The shaded band is the fair range.", marks, scale)
        yield Section("Are they fair?", f"Of {counted(verdicts.total(), 'matchup')}: {counts}.", [table, chart])


def _named(judged: Judged, question: str, labels: dict[str, Any]) -> Judged:
    notes = [f"{key}={value}" for key, value in labels.items()]
    if question != "match":
        notes.append(f"in the {question}")
    return judged._replace(matchup=f"{judged.matchup} ({', '.join(notes)})") if notes else judged
