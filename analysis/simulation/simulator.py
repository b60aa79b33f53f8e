"""One progress bar over the many short runs that a search is made of."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import NamedTuple, Self

import numpy as np

from simcore.contract import AnyMatchup
from simcore.random_keys import key_of
from simcore.records import Records

from ..stats.intervals import Estimate, Sums, critical, paired, rate
from ..views.progress import progress
from ..workers.runner import BattleRunner
from .outcomes import WHOLE, Outcomes, parts, records_of
from .request import PreparedRun

MOST_KEPT = 2_000_000  # battles whose records are held at once, to be paired


class VariantPair(NamedTuple):
    """What does the variant change for this team? The two matchups are on one stream."""

    baseline: AnyMatchup
    variant: AnyMatchup
    team: int


@dataclass(frozen=True)
class PairedDifference:
    """Pairs of battles on the same dice."""

    differences: Sums = field(default_factory=Sums)  # in the team's score
    altered: int = 0  # pairs that differ in any way: winner, length, turn order or what was left standing

    @classmethod
    def between(cls, baseline: Records, variant: Records, team: int) -> Self:
        battles = len(baseline.winner)
        unequal = Records.combine([baseline, variant], lambda pair: (pair[0] != pair[1]).reshape(-1, battles))
        rows = [*(values for name, values in vars(unequal).items() if name != "counts"), *unequal.counts.values()]
        altered = np.concatenate(rows).any(axis=0)
        return cls(Sums.of(parts(variant)[team] - parts(baseline)[team]), int(altered.sum()))

    def __add__(self, other: "PairedDifference") -> "PairedDifference":
        return PairedDifference(self.differences + other.differences, self.altered + other.altered)

    def effect(self, family: int = 1) -> Estimate:
        """The change in score, with an interval that holds together with those of a table of `family` effects."""
        return paired(self.differences, WHOLE, family)

    @property
    def activity(self) -> Estimate:
        return rate(self.altered, self.differences.count)


def on_fresh_dice(matchup: AnyMatchup) -> AnyMatchup:
    """The matchup on dice that no search has seen, for confirming what a search picked."""
    return replace(matchup, stream=key_of("confirmation", matchup.stream))


def with_team(matchup: AnyMatchup, place: int, team: object) -> AnyMatchup:
    return replace(matchup, teams=(*matchup.teams[:place], team, *matchup.teams[place + 1 :]))


class Simulator:
    """Remembers what it has played. Ask for all matchups in one call, so that they share blocks."""

    def __init__(self, runner: BattleRunner) -> None:
        self._runner = runner
        self._known: dict[AnyMatchup, Outcomes] = {}
        self.played = 0

    def outcomes(self, matchups: Sequence[AnyMatchup], battles: int) -> list[Outcomes]:
        """At least this many battles of each: more, if a matchup has already been played for longer."""
        new = [
            each for each in dict.fromkeys(matchups) if each not in self._known or self._known[each].battles < battles
        ]
        totals: dict[int, Outcomes] = {}
        for number, records in self._play(new, battles):
            totals[number] = Outcomes.of(records).plus(totals.get(number))
        self._known |= {new[number]: outcomes for number, outcomes in totals.items()}
        return [self._known[matchup] for matchup in matchups]

    def changes(self, comparisons: Sequence[VariantPair], battles: int) -> list[PairedDifference]:
        numbers: dict[AnyMatchup, int] = {}
        pairs = [[numbers.setdefault(side, len(numbers)) for side in each[:2]] for each in comparisons]
        changes = [PairedDifference()] * len(comparisons)
        totals: dict[int, Outcomes] = {}
        for lap in self._laps(list(numbers), battles):
            totals = {number: Outcomes.of(records).plus(totals.get(number)) for number, records in lap.items()}
            changes = [
                so_far + PairedDifference.between(lap[baseline], lap[variant], comparison.team)
                for so_far, (baseline, variant), comparison in zip(changes, pairs, comparisons, strict=True)
            ]
        self._known |= {matchup: totals[number] for matchup, number in numbers.items()}
        return changes

    def _laps(self, matchups: list[AnyMatchup], battles: int) -> Iterator[dict[int, Records]]:
        """Every matchup's records, a memory's worth at a time. Each lap after the first has streams of its own."""
        length = max(1, MOST_KEPT // max(1, len(matchups)))
        for start in range(0, battles, length):
            lap = [replace(each, stream=key_of("lap", start, each.stream)) if start else each for each in matchups]
            batches = defaultdict(list)
            for number, records in self._play(lap, min(length, battles - start)):
                batches[number].append(records)
            yield {number: Records.join(records) for number, records in batches.items()}

    def _play(self, matchups: list[AnyMatchup], battles: int) -> Iterator[tuple[int, Records]]:
        self.played += battles * len(matchups)
        for batch in self._runner.batches(matchups, battles):
            for place, number in enumerate(batch.matchups):
                yield number, records_of(batch, place)


NEARLY_DONE = 0.95  # where the bar waits, if a search needs more battles than expected


@contextmanager
def tracked(run: PreparedRun, doing: str, expected_battles: float) -> Iterator[Simulator]:
    left = NEARLY_DONE * expected_battles
    with progress(doing, expected_battles, overall=True) as advance:

        def at_most(battles: float) -> None:
            nonlocal left
            advance(min(battles, left))
            left -= min(battles, left)

        yield Simulator(replace(run.runner, advance=at_most))


PAIRED_VARIANCE = 1 / 3  # allowed for in planning a run: that of a skill that reverses one result in three


def paired_spread(family: int) -> float:
    """The margin of one of a table's effects, times the root of its battles."""
    return critical(family) * math.sqrt(PAIRED_VARIANCE)
