"""How one matchup changes across the values of a setting, a tactic or a stat."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, NamedTuple, Self

from simcore.contract import AnyMatchup
from simcore.counters import Tally

from ...inputs.amounts import with_signs_alike
from ...inputs.errors import Faults, InputError
from ...inputs.values import normalized, notation, one_of, quoted, text
from ...loading.edits import edit_phrases
from ...loading.matchup import Setup, prepare
from ...loading.teams import RosterLike
from ...simulation.closeness import Closeness
from ...simulation.figure_stats import FigureStats
from ...simulation.outcomes import Outcomes, records_of
from ...simulation.request import EFFECT_POINTS, PreparedRun, Request, asked_with
from ...simulation.simulator import Simulator, VariantPair, paired_spread
from ...stats.intervals import Estimate, columns, mean, rate
from ...stats.verdicts import fair_range
from ...views.charts import Mark, Scale
from ...views.charts.effects import curve
from ...views.document import Document, Section, Table
from ...views.formatting import counted, number, percent, points
from ...views.result import Result, Rows
from .roster_diff import on_dice_of

MOST_VALUES = 50
_EXAMPLES = "dice=unlimited,wargames or tactic=simple,tactician or Ox.strength=3D..8D"


@dataclass(frozen=True)
class Variation:
    key: str
    values: list[str]

    @classmethod
    def read(cls, vary: str | Mapping[str, Any]) -> Self:
        key, _, given = text(vary).partition("=") if isinstance(vary, str) else ("", "", "")
        if isinstance(vary, Mapping) and len(vary) == 1:
            ((key, given),) = vary.items()
        # A value that holds a comma, as terrain does, needs another separator.
        parts: Any = given.split("|" if "|" in given else ",") if isinstance(given, str) else given
        values = [value for part in (parts if isinstance(parts, Iterable) else [parts]) for value in _spelt_out(part)]
        if not key or not 2 <= len(values) <= MOST_VALUES:
            raise InputError(f"vary: give one key and 2 to {MOST_VALUES} values, such as {_EXAMPLES}.")
        return cls(str(key).strip(), with_signs_alike(values) if "." in str(key) else values)

    def __str__(self) -> str:
        separator = "|" if any("," in value for value in self.values) else ","
        return f"{self.key}={separator.join(self.values)}"

    @property
    def changes_a_team(self) -> bool:
        return "." in self.key

    def matchups(self, base: Setup, rosters: Sequence[RosterLike], asked: Mapping[str, Any]) -> list[AnyMatchup]:
        """`asked` are the options that made the base."""
        faults, matchups = Faults(), []
        for value in self.values:
            with faults.at(f"vary {self.key}"):
                matchups.append(self._at(value, base, rosters, asked))
        faults.raise_any()
        return base.adapter.on_equal_terms(matchups, base.matchup) if self.changes_a_team else matchups

    def _at(self, value: str, base: Setup, rosters: Sequence[RosterLike], asked: Mapping[str, Any]) -> AnyMatchup:
        def asking(**changes: Any) -> AnyMatchup:
            return prepare(rosters, **{**asked, **changes}).matchup

        owner, _, field = self.key.rpartition(".")
        if normalized(field) == "tactic":
            teams = {str(name): at for at, team in enumerate(base.matchup.teams) for name in (team.name, at + 1)}
            meant = [one_of(owner, teams, "team")] if owner else teams.values()
            return asking(tactic=[value if at in meant else old for at, old in enumerate(base.matchup.tactics)])
        if normalized(self.key) == "scenario":
            if base.scenario:
                raise InputError("a scenario is given as well. List it among the values instead.")
            return asking(scenario=value)
        if not owner:
            kept = {
                key: each for key, each in (asked["settings"] or {}).items() if normalized(key) != normalized(field)
            }
            return asking(settings=kept | {field: value})
        changed = asking(edit=[*edit_phrases(asked["edit"]), f"{self.key}={value}"]).teams
        return replace(base.matchup, teams=tuple(map(on_dice_of, base.matchup.teams, changed)))


def _spelt_out(part: object) -> list[str]:
    """A value, or a range of them such as `3D..8D`, `2..6` or `-2..+2`."""
    written = notation(str(part))
    if ".." not in written:
        return [text(str(part))] if written else []
    ends = re.fullmatch(r"([+-]?[0-9]{1,6})([a-z]?) ?\.\.+ ?([+-]?[0-9]{1,6})\2", written, re.IGNORECASE)
    if not ends:
        raise InputError(f"vary: {quoted(part)} is not a range. Write 3D..8D, 2..6 or -2..+2, or list the values.")
    first, last, sign = int(ends[1]), int(ends[3]), "+" if re.search("[+-]", written) else ""
    step = 1 if last >= first else -1
    return [f"{number:{sign}}{ends[2]}" for number in range(first, last + step, step)[: MOST_VALUES + 1]]


WATCHED = 3000  # battles at each value that hit rates and comebacks come from


class SweptValue(NamedTuple):
    value: str
    outcomes: Outcomes
    effect: Estimate  # on the first team's score, against the first value
    hit_rate: Estimate | None
    comeback_rate: Estimate | None

    @property
    def upset_rate(self) -> Estimate:
        """Battles won by any team but the favourite."""
        wins = [self.outcomes.endings[team] for team in range(len(self.outcomes.parts))]
        return rate(sum(wins) - max(wins), self.outcomes.battles)


def sweep(
    variation: Variation, rosters: Sequence[RosterLike], asked: Mapping[str, Any], options: Request
) -> "SweepResult":
    setup = prepare(rosters, **asked)
    matchups = variation.matchups(setup, rosters, asked)
    setup = setup if variation.changes_a_team else setup.on_terms_of(matchups)
    run = PreparedRun("compare", asked_with(setup, vary=str(variation)), options, EFFECT_POINTS)
    family, simulator = len(matchups) - 1, Simulator(run.runner)
    battles = run.battles(EFFECT_POINTS, paired_spread(family))
    changes = simulator.changes([VariantPair(matchups[0], each, 0) for each in matchups], battles)
    played = zip(variation.values, matchups, simulator.outcomes(matchups, battles), changes, strict=True)
    found = [
        SweptValue(value, outcomes, change.effect(family), *_watched(run, matchup, battles))
        for value, matchup, outcomes, change in played
    ]
    return SweepResult(
        _naming_tactics(run, matchups),
        variation,
        found,
        setup.other_terms(matchups) if variation.changes_a_team else [],
    )


def _naming_tactics(run: PreparedRun, matchups: Sequence[AnyMatchup]) -> PreparedRun:
    """For the record: a team whose tactic varies played each of the values, and not the one that it was given."""
    by_team = zip(*(matchup.tactics for matchup in matchups), strict=True)
    tactics = tuple(" or ".join(dict.fromkeys(its)) if len(set(its)) > 1 else its[0] for its in by_team)
    return replace(run, setup=replace(run.setup, matchup=replace(run.matchup, tactics=tactics)))


def _watched(run: PreparedRun, matchup: AnyMatchup, battles: int) -> tuple[Estimate | None, Estimate | None]:
    """The share of attacks that hit, and of wins that were comebacks."""
    adapter = run.setup.adapter
    closeness, figure_stats = Closeness(run.names), FigureStats(adapter.game, matchup)
    for batch in run.runner.batches([matchup], min(battles, WATCHED), partial(Tally, deeds=figure_stats.most_deeds)):
        closeness.add(records_of(batch), batch.listener)
        figure_stats.add(batch.listener)
    attacks = {name for team in matchup.teams for figure in team.figures for name in adapter.attacks(figure)}
    uses, hits = (
        sum(row[key] for row in figure_stats.skill_rows() if row["skill"] in attacks) for key in ("uses", "hits")
    )
    return rate(hits, uses) if uses else None, closeness.measures["comeback_rate"]


@dataclass(frozen=True, repr=False)
class SweepResult(Result):
    """`table` has a row for each value. Scores, win rates and effects are the first team's."""

    _run: PreparedRun
    _variation: Variation
    _values: list[SweptValue]
    _notes: list[str]

    def rows(self) -> Rows:
        return [
            {"value": each.value}
            | columns("win_rate", each.outcomes.rate_of(0))
            | columns("score", each.outcomes.scores[0])
            | columns("effect", each.effect, "")
            | columns("mean_rounds", mean(each.outcomes.rounds))
            | columns("hit_rate", each.hit_rate)
            | columns("upset_rate", each.upset_rate)
            | columns("comeback_rate", each.comeback_rate)
            | {"verdict": str(each.outcomes.verdict(self._run.options.band)), "battles": each.outcomes.battles}
            for each in self._values
        ]

    def to_dict(self) -> dict[str, Any]:
        about = {"summary": self._summary(), "team": self._run.names[0], "vary": self._variation.key}
        return {**about, "values": self.rows(), **self._run.record()}

    def document(self) -> Document:
        run, key, band = self._run, self._variation.key, self._run.options.band
        scale = Scale("First team's score (%)", 1 / len(run.names), band=fair_range(len(run.names), band))
        marks = [Mark(each.value, each.outcomes.scores[0], "") for each in self._values]
        chart = curve(f"The score of {run.names[0]} at each value. The shaded band is fair.", marks, key, scale)
        scores = [
            [
                each.value,
                percent(each.outcomes.scores[0]),
                points(each.effect) if place else "",
                each.outcomes.verdict(band),
            ]
            for place, each in enumerate(self._values)
        ]
        feel = [
            [
                each.value,
                number(mean(each.outcomes.rounds)),
                *map(percent, (each.hit_rate, each.upset_rate, each.comeback_rate)),
            ]
            for each in self._values
        ]
        battles = self._values[0].outcomes.battles
        caption = (
            "An upset is a battle won by any team but the favourite, and a comeback a win from 20 points behind. "
            f"Hits and comebacks are from {counted(min(battles, WATCHED), 'battle')}."
        )
        effects = "Each effect is against the first value, on the same dice."
        parts = (
            chart,
            Table([key, "Score", "Effect (points)", "Verdict"], scores, effects),
            Table([key, "Rounds", "Attacks that hit", "Upsets", "Comebacks"], feel, caption),
        )
        section = Section(f"What does {key} change?", self._summary(), [*parts, *self._notes])
        return run.document(
            f"{' v '.join(run.names)}, varying {key}", [section], f"{counted(battles, 'battle')} at each value"
        )

    def _summary(self) -> str:
        run, key, first = self._run, self._variation.key, self._values[0]
        furthest = max(self._values[1:], key=lambda each: abs(each.effect.value))
        play = "" if key.casefold().endswith("tactic") else f" {run.play}"
        start = f"{run.names[0]} scores {percent(first.outcomes.scores[0])} with {key}={first.value}{play}"
        if not any(each.effect.excludes(0) for each in self._values):
            return f"{start}, and no other value clearly changes that."
        return f"{start}. The largest change is at {furthest.value}: {points(furthest.effect, unit='points')}."
