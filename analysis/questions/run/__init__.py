"""A batch study: many questions, each saved as it is answered, so that a run can be stopped and taken up again."""

import os
from collections.abc import Iterator
from pathlib import Path

from ...inputs.errors import MOST_FAULTS_SHOWN, Faults, InputError
from ...simulation.gate import JUDGING, required
from ...views.formatting import counted
from ...views.progress import progress
from .folder import StudyFolder
from .jobs import StudyPiece, StudyPlan
from .play import Finished, play
from .results import StudyResult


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
    for piece in plan.pieces():
        with faults.at(source):
            efforts[piece.key] = piece.effort()
        if len(faults.found) > MOST_FAULTS_SHOWN:
            break
    faults.raise_any()
    return efforts


def _play_missing(plan: StudyPlan, folder: StudyFolder, efforts: dict[str, float]) -> int:
    missing = {piece.key for piece in plan.pieces() if not _is_done(piece, plan, folder)}
    if number := len(missing):
        doing = f"Playing {number:,} of {counted(len(efforts), 'piece')}"
        with progress(doing, sum(efforts[key] for key in missing), overall=True) as advance:
            for finished in play(plan, _once_each(plan, missing)):
                plan.check_files()
                _save(finished, folder)
                advance(efforts[finished.piece.key])
    return number


def _is_done(piece: StudyPiece, plan: StudyPlan, folder: StudyFolder) -> bool:
    return bool(folder.saved(piece.key)) and (not plan.is_reported(piece) or (folder.reports / piece.report).exists())


def _once_each(plan: StudyPlan, keys: set[str]) -> Iterator[StudyPiece]:
    for piece in plan.pieces():
        if piece.key in keys:
            keys.remove(piece.key)
            yield piece


def _save(finished: Finished, folder: StudyFolder) -> None:
    if finished.report:
        from ...views.html import report_page

        folder.publish(folder.reports / finished.piece.report, report_page(finished.report).encode())
    folder.save(finished.piece.key, finished.saved)
