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


class Performances:
    """Whole counts over the battles that were watched. Figures are numbered as in events."""

    def __init__(self, game: AnyGame, matchup: AnyMatchup) -> None:
        places = [(team, place) for team in matchup.teams for place in range(len(team.figures))]
        teams = [team for side in matchup.teams for team in teams_of(side)]
        self._names = [(team.name, figure.name) for team in teams for figure in team.figures]
        self._deeds = [game.deeds(team, place) for team, place in places]
        self.most_deeds = max(map(len, self._deeds))
        self._sums: defaultdict[tuple[str, int], Sums] = defaultdict(Sums)
        self._uses, self._hits = np.zeros((2, len(places), self.most_deeds), np.int64)

    def add(self, tally: Tally) -> None:
        for measure in ("dealt", "taken", "knockouts", "standing"):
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
        top = max(range(len(measures)), key=lambda figure: measures[figure]["damage_dealt"].value)
        dealt = measures[top]["damage_dealt"]
        most = f"{self._called(*self._names[top])} deals the most damage: {number(dealt, unit='health')} a battle."
        headings = {"damage_dealt": "Dealt", "damage_taken": "Taken", "knockouts": "Knock-outs", "survival": "Survives"}
        cells, margins = zip(
            *(column([each[key] for each in measures], in_percent=key == "survival") for key in headings), strict=True
        )
        rows = [[name, team, *values] for (team, name), *values in zip(self._names, *cells, strict=True)]
        caption = (
            f"Means of {counted(self.battles, 'battle')}, to {listed(margins)} or better. Overkill is not counted."
        )
        table = Table(["Figure", "Team", *headings.values()], rows, caption)
        return Section("Who does the work?", most if dealt.value else "Nobody harmed an enemy.", [table])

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
            "survival": share(self._sums["standing", figure]),
        }

    def _called(self, team: str, figure: str) -> str:
        """A figure's name, with its team's if another team has a figure of that name."""
        shared = any(name == figure and other != team for other, name in self._names)
        return f"{figure} of {team}" if shared else figure
