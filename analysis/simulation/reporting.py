"""Make the sentences, rows, tables and charts that several results share."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from ..stats.intervals import Estimate, columns
from ..views.charts import Mark, Scale, intervals
from ..views.document import Chart, Table
from ..views.formatting import Ranged, and_list, counted, margin, percent, points
from ..views.result import Result, data_frame
from .outcomes import Outcomes, fair_range

if TYPE_CHECKING:
    from pandas import DataFrame


class JsonTable:
    """As an attribute of a result, this gives the table of that name in the result's JSON as a DataFrame."""

    def __set_name__(self, owner: type[Result], name: str) -> None:
        self._key = name

    def __get__(self, result: Result, owner: type[Result]) -> "DataFrame":
        return self if result is None else data_frame(result.to_dict().get(self._key, []))


def in_all(battles: int) -> str:
    return f"{counted(battles, 'battle')} in all"


def baseline_rows(names: Sequence[str], outcomes: Outcomes) -> list[dict[str, Any]]:
    return [{"team": name, **columns("score", score, "")} for name, score in zip(names, outcomes.scores, strict=True)]


def scores_in_words(names: Sequence[str], outcomes: Outcomes) -> str:
    return and_list([f"{name} scores {percent(score)}" for name, score in zip(names, outcomes.scores, strict=True)])


def fairest_sentence(
    fairest: Outcomes, others: Sequence[Outcomes], noun: str, rest: str, most: str = "fairest", alone: str = "only"
) -> str:
    """Write "The fairest `noun` `rest`", hedged if others could be as fair. With no others it is the `alone` one."""
    if level := sum(each.may_be_as_even_as(fairest) for each in others):
        return f"One of the {most} {noun}s {rest} {counted(level, f'other {noun}')} may be as fair or fairer."
    return f"The {most if others else alone} {noun} {rest}"


def margin_note(cells: Sequence[Outcomes]) -> str:
    """Say what a matrix has no room to say in its cells."""
    stalled = sum(each.stalled for each in cells)
    stalemates = f" Stalemates, which often have no winner: {stalled:,} of {len(cells):,}." if stalled else ""
    battles = counted(min(each.battles for each in cells), "battle")
    within = margin([each.score for each in cells])
    return f"In percent, to {within} or better, from at least {battles} a cell.{stalemates}"


def without_empty_columns(headings: Sequence[str], rows: Sequence[Sequence[str]], caption: str) -> Table:
    kept = [column for column in range(len(headings)) if any(row[column] for row in rows)]
    return Table([headings[column] for column in kept], [[row[column] for column in kept] for row in rows], caption)


def score_marks(scores: Mapping[str, Ranged]) -> list[Mark]:
    return [Mark(name, score, percent(score, interval=False)) for name, score in scores.items()]


def effect_mark(label: str, effect: Estimate, group: str = "") -> Mark:
    return Mark(label, effect, points(effect, interval=False), group)


def fair_scale(sides: int, band: float, label: str = "Score (%)", limits: tuple[float, float] | None = None) -> Scale:
    return Scale(label, 1 / sides, band=fair_range(sides, band), limits=limits)


def effects_chart(description: str, marks: Sequence[Mark]) -> Chart:
    scale = Scale("Change in score (points)", 0)
    return intervals(f"{description} A hollow dot cannot be told from no effect.", marks, scale)
