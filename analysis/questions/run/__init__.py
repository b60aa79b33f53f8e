"""A batch study: many questions, each saved as it is answered, so that a run can be stopped and taken up again."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import combinations, groupby, islice
from pathlib import Path
from typing import Any, NamedTuple

from ...inputs.errors import MOST_FAULTS_SHOWN, Faults, InputError
from ...simulation.outcomes import JUDGING, Outcomes, judged_in, records_of, required
from ...simulation.request import MATCH_POINTS, PreparedRun
from ...stats.intervals import columns
from ...views.document import Document
from ...views.formatting import counted
from ...views.progress import progress
from .folder import StudyFolder
from .jobs import StudyJob, StudyPlan
from .results import StudyResult

PACK = 500  # matches handed to the engine at once, to share blocks and workers
_OF_TEAM = ("name", "wins", "win_rate", "low", "high", "score", "score_low", "score_high")
_OF_MATCH = ("battles", "draws", "timeouts", "verdict")


class Finished(NamedTuple):
    job: StudyJob
    saved: dict[str, Any]
    report: Document | None = None


def play(plan: StudyPlan, jobs: Iterable[StudyJob]) -> Iterator[Finished]:
    for packed, alike in groupby(jobs, lambda job: job.question == "match" and not plan.is_reported(job)):
        if packed:
            while pack := list(islice(alike, PACK)):
                yield from _together(pack)
        else:
            yield from (_alone(job, plan.is_reported(job)) for job in alike)


def _alone(job: StudyJob, reported: bool) -> Finished:
    result = job.ask()
    data, document = result.to_dict(), result.document()
    document = replace(document, changes=[*job.edits, *document.changes])  # it was handed teams already edited
    answer = next((section.answer for section in document.sections if section.answer), "")
    rows = _match_rows(data) if job.question == "match" else list(result.rows())
    return Finished(job, _saved(job, job.prepared(), data, rows, answer), document if reported else None)


def _together(pack: Sequence[StudyJob]) -> Iterator[Finished]:
    """The battles that `match` plays, without listening for what only its report shows."""
    runs = [job.prepared() for job in pack]
    battles, totals = runs[0].battles(MATCH_POINTS), dict[int, Outcomes]()
    for played in runs[0].runner.batches([run.matchup for run in runs], battles):
        for place, number in enumerate(played.matchups):
            totals[number] = Outcomes.of(records_of(played, place)).plus(totals.get(number))
            if totals[number].battles == battles:
                yield _match(pack[number], runs[number], totals.pop(number))


def _match(job: StudyJob, run: PreparedRun, outcomes: Outcomes) -> Finished:
    teams = [
        {"name": name, "wins": outcomes.endings[team]}
        | columns("win_rate", outcomes.rate_of(team), "")
        | columns("score", outcomes.scores[team])
        for team, name in enumerate(run.names)
    ]
    data = {"teams": teams, **outcomes.row(run.options.band)}
    answer = outcomes.sentence(run.names, run.options.band, run.play)
    return Finished(job, _saved(job, run, data, _match_rows(data), answer))


def _match_rows(data: Mapping[str, Any]) -> list[dict[str, Any]]:
    return [{key: team[key] for key in _OF_TEAM} | {key: data[key] for key in _OF_MATCH} for team in data["teams"]]


def _saved(
    job: StudyJob, run: PreparedRun, data: Mapping[str, Any], rows: list[dict[str, Any]], answer: str
) -> dict[str, Any]:
    pairs = (replace(run.matchup, teams=pair) for pair in combinations(run.matchup.teams, 2))
    return {
        "subject": job.subject,
        "terms": sorted({each for pair in pairs for each in run.setup.adapter.terms(pair)}),
        "rows": rows,
        "answer": answer,
        "judged": list(judged_in(job.question, data)),
    }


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
    plan, folder = StudyPlan(Path(study).expanduser(), workers), StudyFolder(Path(out).expanduser())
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
    """By key. Every piece is checked here, before any battle is played."""
    faults, efforts = Faults(), {}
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
            for finished in play(plan, _once_each(plan, missing)):
                plan.check_files()
                _save(finished, folder)
                advance(efforts[finished.job.key])
    return number


def _is_done(job: StudyJob, plan: StudyPlan, folder: StudyFolder) -> bool:
    return bool(folder.saved(job.key)) and (not plan.is_reported(job) or (folder.reports / job.report).exists())


def _once_each(plan: StudyPlan, keys: set[str]) -> Iterator[StudyJob]:
    for job in plan.jobs():
        if job.key in keys:
            keys.remove(job.key)
            yield job


def _save(finished: Finished, folder: StudyFolder) -> None:
    if finished.report:
        from ...views.html import report_page

        folder.publish(folder.reports / finished.job.report, report_page(finished.report).encode())
    folder.save(finished.job.key, finished.saved)
