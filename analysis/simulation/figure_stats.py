"""Count what each figure did, and how often it used each of its skills."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from simcore.contract import AnyMatchup, Deed, teams_of
from simcore.counters import Tally
from simcore.records import Records

from ..games.adapter import GameAdapter
from ..stats.intervals import Estimate, Sums, columns, contenders, mean, rate, share
from ..views.document import Lines, Section, Table
from ..views.formatting import and_list, column, counted, number, percent, semicolons
from .twins import mirrored_figures, named_together, twin_figures

_COUNTS = {"damage_dealt": "dealt", "damage_taken": "taken", "knockouts": "knockouts"}  # each with its name in a tally
_CAPTURES = {"captures": "captures", "captured": "captured"}
_HEADINGS = {"damage_dealt": "Dealt", "damage_taken": "Taken", "knockouts": "Knock-outs", "survival": "Survives"}


class _Use(NamedTuple):
    """A use is one deed of one figure, with the totals of all its twins."""

    deed: Deed
    uses: int
    hits: int


class FigureStats:
    """The counts cover the watched battles. Figures are numbered as in events, and twins are pooled."""

    def __init__(self, adapter: GameAdapter, matchup: AnyMatchup) -> None:
        places = [(team, place) for team in matchup.teams for place in range(len(team.figures))]
        teams = [team for side in matchup.teams for team in teams_of(side)]
        self._names = [(team.name, figure.name) for team in teams for figure in team.figures]
        self._groups = [tuple(group) for group in twin_figures(matchup)]
        self._twins = {figure: group for group in self._groups for figure in group}
        self._mirrored = {figure: group for group in mirrored_figures(matchup) for figure in group}
        self._deeds = [adapter.game.deeds(team, place) for team, place in places]
        self._counts = _COUNTS | _CAPTURES if adapter.has_captives else _COUNTS
        self._sums: defaultdict[tuple[str, tuple[int, ...]], Sums] = defaultdict(Sums)
        self._uses, self._hits = np.zeros((2, len(places), max(map(len, self._deeds))), np.int64)

    def add(self, records: Records, tally: Tally) -> None:
        for measure in (*self._counts.values(), "standing"):
            for group in self._groups:
                # Twins in one battle are not independent, so a battle gives one sample: their total.
                self._sums[measure, group] += Sums.of(getattr(tally, measure)[list(group)].sum(axis=0))
        self._uses += tally.uses
        self._hits += tally.hits

    @property
    def battles(self) -> int:
        return self._sums["dealt", self._groups[0]].count

    def figure_rows(self) -> list[dict[str, Any]]:
        return [
            {"team": team, "figure": name}
            | {key: value for each in self._measures(twins).items() for key, value in columns(*each).items()}
            | {"battles": self.battles, "shared_by": len(twins)}
            for figure, (team, name) in enumerate(self._names)
            for twins in [self._twins[figure]]
        ]

    def skill_rows(self) -> list[dict[str, Any]]:
        """List every printed skill, and each common action that was used. Twins share their totals evenly."""
        return [
            {"team": team, "figure": name, "skill": deed.name, "printed": deed.printed}
            | {"uses": _shared(uses, twins), "hits": _shared(hits, twins)}
            | columns("hit_rate", rate(hits, uses) if uses else None)
            | {"battles": self.battles}
            for figure, (team, name) in enumerate(self._names)
            for twins in [len(self._twins[figure])]
            for deed, uses, hits in self._used_by(figure)
            if uses or deed.printed
        ]

    def never_used(self) -> list[dict[str, str]]:
        return [{key: row[key] for key in ("team", "figure", "skill")} for row in self.skill_rows() if not row["uses"]]

    def who_does_what(self) -> Section:
        measures = [self._measures(self._twins[figure]) for figure in range(len(self._names))]
        headings = {key: _HEADINGS.get(key, key.title()) for key in measures[0]}
        cells, margins = zip(
            *(column([each[key] for each in measures], in_percent=key == "survival") for key in headings), strict=True
        )
        rows = [[name, team, *values] for (team, name), *values in zip(self._names, *cells, strict=True)]
        caption = (
            f"Means of {counted(self.battles, 'battle')}, to {and_list(margins)} or better. Overkill is not counted. "
            "Taken includes harm from a figure's own side."
        )
        if len(self._groups) < len(self._names):
            caption += " Figures of one side with the same profile and role share their mean."
        table = Table(["Figure", "Team", *headings.values()], rows, caption)
        answer = self._foremost("damage_dealt", "deal", "the most damage", "health") or "Nobody harmed an enemy."
        if "captures" in self._counts:
            answer = f"{answer} {self._foremost('captures', 'take', 'the most captives')}".strip()
        return Section("Who does the work?", answer, [table])

    def what_is_used(self) -> Section:
        uses = [(group, use) for group in self._groups for use in self._used_by(group[0])]
        printed = [(group, use) for group, use in uses if use.deed.printed]
        unused = [f"{use.deed.name} ({self._called(group)})" for group, use in printed if not use.uses]
        if unused:
            answer = f"Never used: {counted(len(unused), 'printed skill')}."
        elif printed:
            answer = "Every printed skill whose uses are counted was used."
        else:
            answer = "No figure has a printed skill whose uses are counted."
        counts = f"in {counted(self.battles, 'battle')}"
        common = [(group, use) for group, use in uses if not use.deed.printed]
        tables = [
            self._uses_table(printed, f"Uses by each figure {counts}, and how many hit or otherwise worked."),
            replace(self._uses_table(common, f"Actions open to every figure: uses by each {counts}"), collapsed=True),
        ]
        lines = [Lines(unused)] if unused else []
        return Section("Which skills get used?", answer, [*lines, *(table for table in tables if table.rows)])

    def _foremost(self, key: str, verb: str, most: str, unit: str = "") -> str:
        amounts = {group: self._measures(group)[key] for group in self._groups}
        top, *level = contenders(amounts)
        level += [group for group in amounts if group[0] in self._mirrored[top[0]] and group not in (top, *level)]
        if not amounts[top].value:
            return ""
        amount = number(amounts[top], unit=unit)
        if level:
            names = semicolons([self._called(group) for group in (top, *level)])
            return (
                f"No figure clearly {verb}s {most}. The highest mean is {amount} a battle, "
                f"and these cannot be told apart: {names}."
            )
        if len(top) > 1:
            return f"{self._called(top)} {verb} {most}: {amount} a battle each."
        return f"{self._called(top)} {verb}s {most}: {amount} a battle."

    def _uses_table(self, uses: Sequence[tuple[tuple[int, ...], _Use]], caption: str) -> Table:
        rows = [
            [self._called(group), use.deed.name, _each(use.uses, len(group)), percent(rate(use.hits, use.uses))]
            for group, use in uses
            if use.uses
        ]
        return Table(["Figure", "Skill", "Uses", "Worked"], rows, caption)

    def _used_by(self, figure: int) -> list[_Use]:
        uses = Counter[tuple[str, int]]()
        hits = Counter[tuple[str, int]]()
        for twin in self._twins[figure]:
            for place, key in enumerate(_unlabelled(self._deeds[twin])):
                uses[key] += int(self._uses[twin, place])
                hits[key] += int(self._hits[twin, place])
        deeds = self._deeds[figure]
        return [_Use(deed, uses[key], hits[key]) for deed, key in zip(deeds, _unlabelled(deeds), strict=True)]

    def _measures(self, twins: tuple[int, ...]) -> dict[str, Estimate]:
        means = {key: mean(self._sums[measure, twins]).divided(len(twins)) for key, measure in self._counts.items()}
        return means | {"survival": share(self._sums["standing", twins], len(twins))}

    def _called(self, twins: Sequence[int]) -> str:
        """Name these twins, with their team if another team has a figure of such a name."""
        by_team = defaultdict(list)
        for team, name in (self._names[figure] for figure in twins):
            by_team[team].append(name)
        parts = []
        for team, names in by_team.items():
            shared = any(name in names and other != team for other, name in self._names)
            parts.append(f"{named_together(names)} of {team}" if shared else named_together(names))
        return and_list(parts)


def _unlabelled(deeds: Sequence[Deed]) -> Iterator[tuple[str, int]]:
    """Yield keys that match the deeds of twins, who may label their skills differently or list them in any order."""
    seen = Counter[str]()
    for deed in deeds:
        phrase = deed.name.rpartition(": ")[2]
        seen[phrase] += 1
        yield phrase, seen[phrase]


def _shared(total: int, twins: int) -> float:
    return total if twins == 1 else total / twins


def _each(total: int, twins: int) -> str:
    return f"{total / twins:,.0f}" if total >= twins else "<1"
