"""What should each figure of a collection cost?"""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, Unpack

import numpy as np

from ...inputs.errors import InputError
from ...inputs.values import quoted
from ...loading.teams import RosterLike
from ...saving.roster_files import RosterFiles, SavedFiles, column_of, sheets_of_pool, uncopied_in
from ...simulation.reporting import in_all
from ...simulation.request import EFFECT_POINTS, CostsOptions, PreparedRun, Request, with_options
from ...simulation.simulator import tracked
from ...stats.intervals import Estimate, columns, critical
from ...stats.score_models import CostModel
from ...views import charts
from ...views.document import Chart, Document, Section, Table
from ...views.files import Destination
from ...views.formatting import and_list, counted, number
from ...views.result import Result, Rows
from .candidates import CandidateFigures
from .fit import BATTLES_A_FIGHT, CostFitter
from .validation import CHECKING, DUELS, CostCheck, FigureWorth

COLUMN = "Fair cost"  # in the copy of a sheet
AVERAGE_POINTS = 100  # of a figure, where none are printed
FIGHTS_A_FIGURE, FEWEST_FIGHTS, MOST_FIGHTS = 80, 1200, 6000
QUICK_FIGHTS_A_FIGURE, FEWEST_QUICK_FIGHTS = 10, 600
MOST_MARKS, MOST_NAMED = 40, 3


@with_options
def costs(
    *pool: RosterLike, out: Destination | None = None, figure: str | None = None, **options: Unpack[CostsOptions]
) -> "CostsResult":
    """Fit a cost to each figure, so that teams of equal cost are as near to even as adding points can make them.

    Name a `figure` for a quick fit centred on it, with its peers and its duels. `battles` is the number that the
    fit plays in all. `precision` scales the run: 0.5 halves the usual intervals, and 2 doubles them.
    A sheet is copied, with the costs in it, into `sheets` in the folder `out`.
    """
    request = Request("costs", pool, **options)
    candidates = CandidateFigures(request)
    focus = None if figure is None else candidates.number_of(figure)
    run = PreparedRun(request, candidates.setup, EFFECT_POINTS, {"figure": figure})
    sheets = [] if out is None else sheets_of_pool(pool, request.edit)
    if out is not None and not sheets:
        raise InputError(
            "out: it is for a copy of a sheet, and this pool has none. Keep the costs with --csv or --xlsx."
        )
    files = None if out is None else RosterFiles.at(out, "costs", run.record(), sheets=True)
    figures = len(candidates.figures)
    usual = int(np.clip(FIGHTS_A_FIGURE * figures, FEWEST_FIGHTS, MOST_FIGHTS))
    usual = usual if focus is None else max(FEWEST_QUICK_FIGHTS, QUICK_FIGHTS_A_FIGURE * figures)
    wanted = (request.battles or usual * BATTLES_A_FIGHT / (request.precision or 1) ** 2) / BATTLES_A_FIGHT
    fights = int(np.clip(wanted, QUICK_FIGHTS_A_FIGURE * figures, 10 * MOST_FIGHTS))
    effort = min(1, fights / usual)
    afterwards = effort * CHECKING if focus is None else 2 * DUELS

    with tracked(run, "Fitting costs", fights * BATTLES_A_FIGHT + afterwards) as simulator:
        fitter = CostFitter(run, candidates, simulator)
        model = fitter.fit(fights, focus)
        if fitter.unplayed:
            names = and_list(list(map(quoted, fitter.unplayed)))
            raise InputError(f"no fight could be set up for {names} under these settings. Allow a larger game.")
        check = CostCheck.of(fitter, model, effort) if focus is None else None
        prices = _prices(model, candidates, fights * BATTLES_A_FIGHT)
        worth = None if focus is None else FigureWorth.of(run, candidates, simulator, prices, focus)
    result = CostsResult(run, candidates, prices, model.steepness, check, worth, simulator.played)
    if files is None:
        return result
    rounded = {name: max(1, round(price.value)) for name, price in result.points.items()}
    return replace(result, _written=files.write({}, sheets, column_of(COLUMN, candidates.pool, rounded)))


def _prices(model: CostModel, candidates: CandidateFigures, battles: int) -> list[Estimate]:
    """Scale the costs to add up to the printed points, if there are any."""
    scale = np.mean(candidates.printed or AVERAGE_POINTS)
    reach = np.exp(critical() * model.errors)
    ends = np.round(scale * model.costs * [np.ones_like(reach), 1 / reach, reach], 2).clip(min=0.01)
    return [Estimate(value, low, high, battles) for value, low, high in ends.T.tolist()]


@dataclass(frozen=True, repr=False)
class CostsResult(Result):
    """This is the answer of `costs`.

    Attributes:
        points: Each figure's name has an estimate of its cost, the dearest first.
        table: The DataFrame has a row for each figure, in the same order.
    """

    _run: PreparedRun
    _candidates: CandidateFigures
    _prices: list[Estimate]
    _steepness: float
    _check: CostCheck | None
    _worth: FigureWorth | None
    _played: int
    _written: SavedFiles | None = None

    @property
    def points(self) -> dict[str, Estimate]:
        return dict(sorted(zip(self._candidates.names, self._prices, strict=True), key=lambda each: -each[1].value))

    def rows(self) -> Rows:
        return [
            {"name": name, **columns("points", price, ""), **self._beside_printed(name, price), "battles": price.count}
            for name, price in self.points.items()
        ]

    def to_dict(self) -> dict[str, Any]:
        return {
            "figures": self.rows(),
            "steepness": self._steepness,
            "prediction": self._check.to_dict() if self._check else None,
            "figure": self._worth.to_dict() if self._worth else None,
            "uncopied": uncopied_in(self._written),
            "battles_played": self._played,
            **self._run.record(),
        }

    def document(self) -> Document:
        sections = [self._worth.section(self._run.play)] if self._worth else []
        sections.append(self._price_list())
        if self._check:
            sections.append(self._check.section())
        if self._written:
            sections.append(Section("", parts=self._written.sentences(f"the costs under {COLUMN}")))
        return self._run.document(f"Costs of {counted(len(self._prices), 'figure')}", sections, in_all(self._played))

    def _beside_printed(self, name: str, price: Estimate) -> dict[str, Any]:
        if not self._candidates.printed:
            return {}
        printed = self._candidates.printed[self._candidates.names.index(name)]
        verdict = "bargain" if price.low > printed else "overpriced" if price.high < printed else "about right"
        return {"printed": printed, "worth_per_point": round(price.value / printed, 3), "verdict": verdict}

    def _price_list(self) -> Section:
        prices = self.points
        printed = bool(self._candidates.printed)
        (dearest, most), *_, (cheapest, least) = prices.items()
        scale = "on the scale of the printed points" if printed else f"where the average figure costs {AVERAGE_POINTS}"
        answer = f"From {number(most)} for {dearest} to {number(least)} for {cheapest}, {self._run.play}, {scale}."
        if most.value == least.value:
            answer = f"Every figure costs the same: {number(most, interval=False)}."
        rows = [
            [row["name"], number(prices[row["name"]]), *([str(row["printed"]), row["verdict"]] if printed else [])]
            for row in self.rows()
        ]
        edge = 100 / (1 + 1.1**-self._steepness)
        caption = f"A team that costs 10% more than its enemy is expected to score about {edge:.0f}%."
        headings = ["Figure", "Points", *(["Printed", "Verdict"] if printed else [])]
        if self._worth:
            return Section("", parts=[Table(headings, rows, "Every figure", collapsed=True)])
        table = Table(headings, rows, caption)
        return Section("What should each cost?", answer, [self._chart(), table, *self._mispriced()])

    def _extremes(self) -> dict[str, list[Mapping[str, Any]]]:
        rows = sorted(self.rows(), key=lambda row: -row["worth_per_point"])
        return {
            "The best bargains": [row for row in rows if row["verdict"] == "bargain"][:MOST_NAMED],
            "The most overpriced": [row for row in rows[::-1] if row["verdict"] == "overpriced"][:MOST_NAMED],
        }

    def _mispriced(self) -> list[str]:
        def worth(row: Mapping[str, Any]) -> str:
            return f"{row['name']} (worth {number(self.points[row['name']], interval=False)}, printed {row['printed']})"

        extremes = self._extremes() if self._candidates.printed else {}
        return [f"{words}: {and_list(list(map(worth, rows)))}." for words, rows in extremes.items() if rows]

    def _chart(self) -> Chart:
        if self._candidates.printed:
            named = {row["name"] for rows in self._extremes().values() for row in rows}
            dots = [
                charts.Dot(row["printed"], row["points"], row["name"] if row["name"] in named else "")
                for row in self.rows()
            ]
            description = "Figures above the line were fitted more than their printed points, and those below it less."
            return charts.against_equality(description, dots, ("Printed points", "Fitted points"))
        marks = [charts.Mark(name, price, number(price, interval=False)) for name, price in self.points.items()]
        description = "Each figure's cost. A hollow dot cannot be told from the average."
        if len(marks) > MOST_MARKS:
            marks[MOST_MARKS // 2 : -MOST_MARKS // 2] = []
            description = f"The {MOST_MARKS // 2} dearest figures, and the {MOST_MARKS // 2} cheapest."
        return charts.intervals(description, marks, charts.Scale("Points", AVERAGE_POINTS, factor=1))
