"""A batch study asks many questions, and saves each answer, so that it can be stopped and taken up again."""

import os
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import combinations, groupby, islice
from pathlib import Path

from ...inputs.errors import MOST_FAULTS_SHOWN, Faults, InputError
from ...simulation.outcomes import required
from ...simulation.request import MATCH_POINTS, PreparedRun
from ...simulation.simulator import Simulator
from ...views.formatting import counted
from ...views.progress import progress
from ...views.result import Result
from ..match import MatchScores
from ..tournament import TournamentResult
from .folder import StudyFolder
from .jobs import JUDGING, StudyJob, StudyPlan
from .results import StudyResult

PACK = 500  # matches handed to the engine at once, to share blocks and workers


def run(
    study: str | os.PathLike[str],
    *,
    out: str | os.PathLike[str],
    workers: int | None = None,
    require: str | None = None,
) -> StudyResult:
    """Play whatever of this study is not already in the folder `out`, and write `results.csv`, reports and an index.

    With `require`, a study that gives no verdicts is refused. Its result's `judged()` has each matchup's.
    """
    plan = StudyPlan(Path(study).expanduser(), workers)
    folder = StudyFolder(Path(out).expanduser())
    if require is not None and required(require) and not set(JUDGING) & set(plan.questions):
        raise InputError(f"{study}: no verdict can be required of it, since it asks neither match nor tournament.")
    efforts = _efforts(plan, str(study))
    try:
        with folder.locked():
            plan.keep_reports(folder.reported())
            played = _play_missing(plan, folder, efforts)
            result = StudyResult(plan, folder, played, len(efforts) - played)
            result.publish()
    except OSError as error:
        kept = "Every piece saved so far is kept: mend that, and run the study again to go on."
        raise InputError(f"{out}: could not be written: {error.strerror or error}. {kept}") from None
    return result


def _efforts(plan: StudyPlan, source: str) -> dict[str, float]:
    """Return each job's effort by its key. This checks every job before any battle is played."""
    faults = Faults()
    efforts = {}
    for job in plan.jobs():
        with faults.at(source):
            efforts[job.key] = job.effort()
        if len(faults.found) > MOST_FAULTS_SHOWN:
            break
    faults.raise_any()
    return efforts


def _play_missing(plan: StudyPlan, folder: StudyFolder, efforts: dict[str, float]) -> int:
    missing = {job.key for job in plan.jobs() if not _is_done(job, plan, folder)}
    if number := len(missing):
        doing = f"Playing {number:,} of {counted(len(efforts), 'piece')}"
        with progress(doing, sum(efforts[key] for key in missing), overall=True) as advance:
            for job, prepared, result in _play(plan, _once_each(plan, missing)):
                plan.check_files()
                _save(job, prepared, result, plan.is_reported(job), folder)
                advance(efforts[job.key])
    return number


def _is_done(job: StudyJob, plan: StudyPlan, folder: StudyFolder) -> bool:
    return bool(folder.saved(job.key)) and (not plan.is_reported(job) or (folder.reports / job.report).exists())


def _once_each(plan: StudyPlan, keys: set[str]) -> Iterator[StudyJob]:
    for job in plan.jobs():
        if job.key in keys:
            keys.remove(job.key)
            yield job


def _play(plan: StudyPlan, jobs: Iterable[StudyJob]) -> Iterator[tuple[StudyJob, PreparedRun, Result | MatchScores]]:
    """Yield each job as soon as it is finished. Matches that get no report are played together, and unwatched."""
    for packed, alike in groupby(jobs, lambda job: job.question == "match" and not plan.is_reported(job)):
        if not packed:
            yield from ((job, job.prepared(), job.ask()) for job in alike)
            continue
        while pack := list(islice(alike, PACK)):
            runs = [job.prepared() for job in pack]
            matchups = [each.matchup for each in runs]
            battles = runs[0].battles(MATCH_POINTS)
            for number, outcomes in Simulator(runs[0].runner).as_completed(matchups, battles):
                yield pack[number], runs[number], MatchScores(runs[number], outcomes)


def _save(
    job: StudyJob, prepared: PreparedRun, result: Result | MatchScores, reported: bool, folder: StudyFolder
) -> None:
    if isinstance(result, Result):
        document = result.document()
        answer = document.answer
        if reported:
            from ...views.html import report_page

            document = replace(document, changes=[*job.edits, *document.changes])  # its teams came already edited
            folder.publish(folder.reports / job.report, report_page(document).encode())
    else:
        answer = result.summary()
    pairs = (replace(prepared.matchup, teams=pair) for pair in combinations(prepared.matchup.teams, 2))
    saved = {
        "subject": job.subject,
        "terms": sorted({each for pair in pairs for each in prepared.adapter.terms(pair)}),
        "rows": list(result.rows()),
        "answer": answer,
        "judged": list(result.judged()) if isinstance(result, MatchScores | TournamentResult) else [],
    }
    folder.save(job.key, saved)
