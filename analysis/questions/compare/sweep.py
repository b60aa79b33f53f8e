"""`--vary KEY=VALUES` plays one matchup at each value of a setting, a tactic or a stat, on the same dice."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, Self

from simcore.contract import AnyMatchup

from ...inputs.amounts import with_signs_alike
from ...inputs.errors import InputError, located, read_each
from ...inputs.values import normalized, notation, one_of, quoted, text
from ...loading.edits import edit_phrases
from ...loading.matchup import Setup
from ...simulation.closeness import Closeness
from ...simulation.figure_stats import FigureStats
from ...simulation.outcomes import Outcomes
from ...simulation.reporting import fair_scale
from ...simulation.request import EFFECT_POINTS, PreparedRun, Request
from ...simulation.simulator import Simulator, VariantPair, paired_spread, play_counting
from ...stats.intervals import Estimate, columns, mean, rate
from ...views.charts import Mark, curve
from ...views.document import Document, Section, Table
from ...views.formatting import counted, number, percent, points
from ...views.result import Result, Rows
from .roster_diff import on_dice_of

MOST_VALUES = 50
WATCHED = 3000  # battles at each value that hit rates and comebacks come from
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

    def matchups(self, base: Setup, request: Request) -> list[AnyMatchup]:
        """Return the matchup at each value. The base was loaded from this request."""
        with located(f"vary {self.key}"):
            matchups = read_each(lambda value: self._at(value, base, request), self.values)
        return base.adapter.on_equal_terms(matchups, base.matchup) if self.changes_a_team else matchups

    def _at(self, value: str, base: Setup, request: Request) -> AnyMatchup:
        def asking(**changes: Any) -> AnyMatchup:
            return replace(request, **changes).load().matchup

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
            kept = {key: each for key, each in (request.settings or {}).items() if normalized(key) != normalized(field)}
            return asking(settings=kept | {field: value})
        changed = asking(edit=[*edit_phrases(request.edit), f"{self.key}={value}"]).teams
        return replace(base.matchup, teams=tuple(map(on_dice_of, base.matchup.teams, changed)))


def _spelt_out(part: object) -> list[str]:
    """Return a value, or all those of a range such as `3D..8D`, `2..6` or `-2..+2`."""
    written = notation(str(part))
    if ".." not in written:
        return [text(str(part))] if written else []
    ends = re.fullmatch(r"([+-]?[0-9]{1,6})([a-z]?) ?\.\.+ ?([+-]?[0-9]{1,6})\2", written, re.IGNORECASE)
    if not ends:
        raise InputError(f"vary: {quoted(part)} is not a range. Write 3D..8D, 2..6 or -2..+2, or list the values.")
    first = int(ends[1])
    last = int(ends[3])
    sign = "+" if re.search("[+-]", written) else ""
    step = 1 if last >= first else -1
    return [f"{number:{sign}}{ends[2]}" for number in range(first, last + step, step)[: MOST_VALUES + 1]]


class SweptValue(NamedTuple):
    value: str
    outcomes: Outcomes
    effect: Estimate  # on the first team's score, against the first value
    hit_rate: Estimate | None
    comeback_rate: Estimate | None

    @property
    def upset_rate(self) -> Estimate:
        """Return the share of battles that were won by any team but the favourite."""
        wins = [self.outcomes.endings[team] for team in range(len(self.outcomes.parts))]
        return rate(sum(wins) - max(wins), self.outcomes.battles)


def sweep(variation: Variation, request: Request) -> "SweepResult":
    setup = request.load()
    matchups = variation.matchups(setup, request)
    setup = setup if variation.changes_a_team else setup.on_terms_of(matchups)
    run = PreparedRun(request, _naming_tactics(setup, matchups), EFFECT_POINTS, {"vary": str(variation)})
    family = len(matchups) - 1
    simulator = Simulator(run.runner)
    battles = run.battles(EFFECT_POINTS, paired_spread(family))
    changes = simulator.changes([VariantPair(matchups[0], each, 0) for each in matchups], battles)
    played = zip(variation.values, matchups, simulator.outcomes(matchups, battles), changes, strict=True)
    found = [
        SweptValue(value, outcomes, change.effect(family), *_watched(run, matchup, battles))
        for value, matchup, outcomes, change in played
    ]
    notes = setup.other_terms(matchups) if variation.changes_a_team else []
    return SweepResult(run, variation.key, found, notes)


def _naming_tactics(setup: Setup, matchups: Sequence[AnyMatchup]) -> Setup:
    """Record that a team whose tactic varies played each of the values, and not the one that it was given."""
    by_team = zip(*(matchup.tactics for matchup in matchups), strict=True)
    tactics = tuple(" or ".join(dict.fromkeys(its)) if len(set(its)) > 1 else its[0] for its in by_team)
    return replace(setup, matchup=replace(setup.matchup, tactics=tactics))


def _watched(run: PreparedRun, matchup: AnyMatchup, battles: int) -> tuple[Estimate | None, Estimate | None]:
    """Return the share of attacks that hit, and the share of wins that were comebacks."""
    adapter = run.adapter
    closeness = Closeness(run.names)
    figure_stats = FigureStats(adapter, matchup)
    play_counting(run, matchup, [closeness.add, figure_stats.add], min(battles, WATCHED), WATCHED)
    attacks = {name for team in matchup.teams for figure in team.figures for name in adapter.attacks(figure)}
    rows = [row for row in figure_stats.skill_rows() if row["skill"] in attacks]
    uses, hits = (sum(row[key] for row in rows) for key in ("uses", "hits"))
    return rate(hits, uses) if uses else None, closeness.measures["comeback_rate"]


@dataclass(frozen=True, repr=False)
class SweepResult(Result):
    """This is the answer of `compare` with `vary`.

    Attributes:
        table: The DataFrame has a row for each value. Scores, win rates and effects are the first team's.
    """

    _run: PreparedRun
    _key: str
    _values: list[SweptValue]
    _notes: list[str]

    def rows(self) -> Rows:
        return [
            {"value": each.value}
            | columns("win_rate", each.outcomes.rate_of(0))
            | columns("score", each.outcomes.score)
            | columns("effect", each.effect, "")
            | columns("mean_rounds", mean(each.outcomes.rounds))
            | columns("hit_rate", each.hit_rate)
            | columns("upset_rate", each.upset_rate)
            | columns("comeback_rate", each.comeback_rate)
            | {"verdict": str(each.outcomes.verdict(self._run.band)), "battles": each.outcomes.battles}
            for each in self._values
        ]

    def to_dict(self) -> dict[str, Any]:
        about = {"summary": self._summary(), "team": self._run.names[0], "vary": self._key}
        return {**about, "values": self.rows(), **self._run.record()}

    def document(self) -> Document:
        run, key = self._run, self._key
        scale = fair_scale(len(run.names), run.band, "First team's score (%)")
        marks = [Mark(each.value, each.outcomes.score, "") for each in self._values]
        chart = curve(f"The score of {run.names[0]} at each value. The shaded band is fair.", marks, key, scale)
        scores, feel = [], []
        for place, each in enumerate(self._values):
            effect = points(each.effect) if place else ""
            scores.append([each.value, percent(each.outcomes.score), effect, each.outcomes.verdict(run.band)])
            rates = map(percent, (each.hit_rate, each.upset_rate, each.comeback_rate))
            feel.append([each.value, number(mean(each.outcomes.rounds)), *rates])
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
        return run.document(f"{run.title}, varying {key}", [section], f"{counted(battles, 'battle')} at each value")

    def _summary(self) -> str:
        run, key, first = self._run, self._key, self._values[0]
        furthest = max(self._values[1:], key=lambda each: abs(each.effect.value))
        play = "" if key.casefold().endswith("tactic") else f" {run.play}"
        start = f"{run.names[0]} scores {percent(first.outcomes.score)} with {key}={first.value}{play}"
        if not any(each.effect.excludes(0) for each in self._values):
            return f"{start}, and no other value clearly changes that."
        return f"{start}. The largest change is at {furthest.value}: {points(furthest.effect, unit='points')}."
