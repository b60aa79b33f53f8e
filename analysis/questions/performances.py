"""What each figure did, and how often it used each of its skills."""

from collections import defaultdict
from dataclasses import replace
from typing import Any

import numpy as np

from simcore.contract import AnyGame, AnyMatchup, teams_of
from simcore.tally import Tally

from ..stats.intervals import Estimate, Sums, columns, mean, rate, share
from ..views.document import Lines, Section, Table
from ..views.numbers import column, counted, listed, number, percent

_CAPTURES = "captures", "captured"
_HEADINGS = {"damage_dealt": "Dealt", "damage_taken": "Taken", "knockouts": "Knock-outs", "survival": "Survives"}


class Performances:
    """Whole counts over the battles that were watched. Figures are numbered as in events."""

    def __init__(self, game: AnyGame, matchup: AnyMatchup) -> None:
        places = [(team, place) for team in matchup.teams for place in range(len(team.figures))]
        teams = [team for side in matchup.teams for team in teams_of(side)]
        self._names = [(team.name, figure.name) for team in teams for figure in team.figures]
        self._deeds = [game.deeds(team, place) for team, place in places]
        self.most_deeds = max(map(len, self._deeds))
        self._capturing = any(deed.name == "Capture" and not deed.printed for deed in self._deeds[0])
        self._sums: defaultdict[tuple[str, int], Sums] = defaultdict(Sums)
        self._uses, self._hits = np.zeros((2, len(places), self.most_deeds), np.int64)

    def add(self, tally: Tally) -> None:
        for measure in ("dealt", "taken", "knockouts", "standing", *_CAPTURES * self._capturing):
            for figure, values in enumerate(getattr(tally, measure)):
                self._sums[measure, figure] += Sums.of(values)
        self._uses += tally.uses
        self._hits += tally.hits

    @property
    def battles(self) -> int:
        return self._sums["dealt", 0].count

    def figure_rows(self) -> list[dict[str, Any]]:
        return [
            {"team": team, "figure": name}
            | {key: value for each in self._measures(figure).items() for key, value in columns(*each).items()}
            | {"battles": self.battles}
            for figure, (team, name) in enumerate(self._names)
        ]

    def skill_rows(self) -> list[dict[str, Any]]:
        """Every printed skill, and those of the actions open to all that were used."""
        return [
            {"team": team, "figure": name, "skill": deed.name, "printed": deed.printed, "uses": uses, "hits": hits}
            | columns("hit_rate", rate(hits, uses) if uses else None)
            | {"battles": self.battles}
            for figure, (team, name) in enumerate(self._names)
            for deed, uses, hits in zip(
                self._deeds[figure], self._uses[figure].tolist(), self._hits[figure].tolist(), strict=False
            )
            if uses or deed.printed
        ]

    def never_used(self) -> list[dict[str, str]]:
        return [{key: row[key] for key in ("team", "figure", "skill")} for row in self.skill_rows() if not row["uses"]]

    def who_does_what(self) -> Section:
        measures = [self._measures(figure) for figure in range(len(self._names))]
        headings = {key: _HEADINGS.get(key, key.title()) for key in measures[0]}
        cells, margins = zip(
            *(column([each[key] for each in measures], in_percent=key == "survival") for key in headings), strict=True
        )
        rows = [[name, team, *values] for (team, name), *values in zip(self._names, *cells, strict=True)]
        caption = (
            f"Means of {counted(self.battles, 'battle')}, to {listed(margins)} or better. Overkill is not counted. "
            "Taken includes harm from a figure's own side."
        )
        caption += " Copies differ because they act, and are picked, in a fixed order." * self._copies_differ(measures)
        table = Table(["Figure", "Team", *headings.values()], rows, caption)
        answer = (
            self._foremost(measures, "damage_dealt", "deals the most damage", "health") or "Nobody harmed an enemy."
        )
        if self._capturing:
            answer = f"{answer} {self._foremost(measures, 'captures', 'takes the most captives')}".strip()
        return Section("Who does the work?", answer, [table])

    def _foremost(self, measures: list[dict[str, Estimate]], key: str, deed: str, unit: str = "") -> str:
        top = max(range(len(measures)), key=lambda figure: measures[figure][key].value)
        most = measures[top][key]
        return f"{self._called(*self._names[top])} {deed}: {number(most, unit=unit)} a battle." if most.value else ""

    def _copies_differ(self, measures: list[dict[str, Estimate]]) -> bool:
        dealt = defaultdict(list)
        for (team, name), each in zip(self._names, measures, strict=True):
            dealt[team, name.rstrip("0123456789")].append(each["damage_dealt"])
        return any(
            max(each.low for each in copies) > 1.2 * min(each.high for each in copies) for copies in dealt.values()
        )

    def what_is_used(self) -> Section:
        unused = [f"{each['skill']} ({self._called(each['team'], each['figure'])})" for each in self.never_used()]
        answer = f"Never used: {counted(len(unused), 'printed skill')}." if unused else "No printed skill went unused."
        counts = f"in {counted(self.battles, 'battle')}"
        printed = self._uses_table(True, f"Uses {counts}, and how many hit or otherwise worked.")
        common = replace(self._uses_table(False, f"Actions open to every figure, {counts}"), folded=True)
        tables = [table for table in (printed, common) if table.rows]
        return Section("Which skills get used?", answer, [*([Lines(unused)] if unused else []), *tables])

    def _uses_table(self, printed: bool, caption: str) -> Table:
        rows = [
            [
                self._called(row["team"], row["figure"]),
                row["skill"],
                f"{row['uses']:,}",
                percent(rate(row["hits"], row["uses"])),
            ]
            for row in self.skill_rows()
            if row["uses"] and row["printed"] == printed
        ]
        return Table(["Figure", "Skill", "Uses", "Worked"], rows, caption)

    def _measures(self, figure: int) -> dict[str, Estimate]:
        return {
            "damage_dealt": mean(self._sums["dealt", figure]),
            "damage_taken": mean(self._sums["taken", figure]),
            "knockouts": mean(self._sums["knockouts", figure]),
            **{measure: mean(self._sums[measure, figure]) for measure in _CAPTURES * self._capturing},
            "survival": share(self._sums["standing", figure]),
        }

    def _called(self, team: str, figure: str) -> str:
        """A figure's name, with its team's if another team has a figure of that name."""
        shared = any(name == figure and other != team for other, name in self._names)
        return f"{figure} of {team}" if shared else figure
