"""Playing a study's pieces. Each is handed over as soon as it is finished."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import combinations, groupby, islice
from typing import Any, NamedTuple

from ...simulation.gate import judged_in
from ...simulation.outcomes import Outcomes, records_of
from ...simulation.request import MATCH_POINTS, PreparedRun
from ...stats.intervals import columns
from ...views.document import Document
from .jobs import StudyPiece, StudyPlan

PACK = 500  # matches handed to the engine at once, to share blocks and workers
_OF_TEAM = ("name", "wins", "win_rate", "low", "high", "score", "score_low", "score_high")
_OF_MATCH = ("battles", "draws", "timeouts", "verdict")


class Finished(NamedTuple):
    piece: StudyPiece
    saved: dict[str, Any]
    report: Document | None = None


def play(plan: StudyPlan, pieces: Iterable[StudyPiece]) -> Iterator[Finished]:
    for packed, alike in groupby(pieces, lambda piece: piece.question == "match" and not plan.is_reported(piece)):
        if packed:
            while pack := list(islice(alike, PACK)):
                yield from _together(pack)
        else:
            yield from (_alone(piece, plan.is_reported(piece)) for piece in alike)


def _alone(piece: StudyPiece, reported: bool) -> Finished:
    result = piece.ask()
    data, document = result.to_dict(), result.document()
    document = replace(document, changes=[*piece.edits, *document.changes])  # it was handed teams already edited
    answer = next((section.answer for section in document.sections if section.answer), "")
    rows = _match_rows(data) if piece.question == "match" else list(result.rows())
    return Finished(piece, _saved(piece, piece.prepared(), data, rows, answer), document if reported else None)


def _together(pack: Sequence[StudyPiece]) -> Iterator[Finished]:
    """The battles that `match` plays, without listening for what only its report shows."""
    runs = [piece.prepared() for piece in pack]
    battles, totals = runs[0].battles(MATCH_POINTS), dict[int, Outcomes]()
    for played in runs[0].runner.batches([run.matchup for run in runs], battles):
        for place, number in enumerate(played.matchups):
            totals[number] = Outcomes.of(records_of(played, place)).plus(totals.get(number))
            if totals[number].battles == battles:
                yield _match(pack[number], runs[number], totals.pop(number))


def _match(piece: StudyPiece, run: PreparedRun, outcomes: Outcomes) -> Finished:
    teams = [
        {"name": name, "wins": outcomes.endings[team]}
        | columns("win_rate", outcomes.rate_of(team), "")
        | columns("score", outcomes.scores[team])
        for team, name in enumerate(run.names)
    ]
    data = {"teams": teams, **outcomes.row(run.options.band)}
    answer = outcomes.sentence(run.names, run.options.band, run.play)
    return Finished(piece, _saved(piece, run, data, _match_rows(data), answer))


def _match_rows(data: Mapping[str, Any]) -> list[dict[str, Any]]:
    return [{key: team[key] for key in _OF_TEAM} | {key: data[key] for key in _OF_MATCH} for team in data["teams"]]


def _saved(
    piece: StudyPiece, run: PreparedRun, data: Mapping[str, Any], rows: list[dict[str, Any]], answer: str
) -> dict[str, Any]:
    pairs = (replace(run.matchup, teams=pair) for pair in combinations(run.matchup.teams, 2))
    return {
        "subject": piece.subject,
        "terms": sorted({each for pair in pairs for each in run.setup.adapter.terms(pair)}),
        "rows": rows,
        "answer": answer,
        "judged": list(judged_in(piece.question, data)),
    }
