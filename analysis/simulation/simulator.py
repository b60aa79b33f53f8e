"""The questions play their battles through this: many matchups at once, in pairs on the same dice, or watched."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import partial
from typing import NamedTuple, Self

import numpy as np

from simcore.contract import AnyMatchup
from simcore.counters import Tally
from simcore.random_keys import distinct_keys, key_of
from simcore.records import Records

from ..stats.intervals import Estimate, Sums, critical, paired, rate
from ..views.progress import progress
from ..workers.runner import Batch, BattleRunner
from .outcomes import WHOLE, Outcomes, parts
from .request import PreparedRun

MOST_KEPT = 2_000_000  # battles whose records are held at once, to be paired
PAIRED_VARIANCE = 1 / 3  # allowed for in planning a run: that of a skill that reverses one result in three
NEARLY_DONE = 0.95  # where the progress bar waits, if a search needs more battles than expected

BattleCounter = Callable[[Records, Tally], None]


class VariantPair(NamedTuple):
    """A pair asks what the variant changes for one team. Its two matchups are on one stream of dice."""

    baseline: AnyMatchup
    variant: AnyMatchup
    team: int


@dataclass(frozen=True)
class PairedDifference:
    """The differences are summed over pairs of battles that were played on the same dice."""

    differences: Sums = field(default_factory=Sums)  # in the team's score
    altered: int = 0  # pairs that differ in any way: winner, length, turn order or what was left standing

    @classmethod
    def between(cls, baseline: Records, variant: Records, team: int) -> Self:
        battles = len(baseline.winner)
        unequal = Records.combine([baseline, variant], lambda pair: (pair[0] != pair[1]).reshape(-1, battles))
        rows = [values for name, values in vars(unequal).items() if name != "counts"]
        rows += unequal.counts.values()
        altered = np.concatenate(rows).any(axis=0)
        return cls(Sums.of(parts(variant)[team] - parts(baseline)[team]), int(altered.sum()))

    def __add__(self, other: "PairedDifference") -> "PairedDifference":
        return PairedDifference(self.differences + other.differences, self.altered + other.altered)

    def effect(self, family: int = 1) -> Estimate:
        """Return the change in score. Its interval holds together with those of a table of `family` effects."""
        return paired(self.differences, WHOLE, family)

    @property
    def activity(self) -> Estimate:
        return rate(self.altered, self.differences.count)


def on_other_dice(matchup: AnyMatchup, *labels: object) -> AnyMatchup:
    """Return the matchup on a stream of dice that follows from its own and from these labels."""
    return replace(matchup, stream=key_of(*labels, matchup.stream))


def with_team(matchup: AnyMatchup, place: int, team: object) -> AnyMatchup:
    return replace(matchup, teams=(*matchup.teams[:place], team, *matchup.teams[place + 1 :]))


class League:
    """Teams that meet in pairs play on dice that depend neither on their names nor on the order they were given in."""

    def __init__(self, everyone: AnyMatchup) -> None:
        self._everyone = everyone
        teams = everyone.teams
        self.seeding = sorted(range(len(teams)), key=lambda team: (teams[team].key, teams[team].name))
        self._keys = dict(zip(self.seeding, distinct_keys(teams[team].key for team in self.seeding), strict=True))

    def meeting(self, first: int, second: int) -> AnyMatchup:
        """Pair two teams on a stream that no other pair shares, nor these two the other way round."""
        teams, tactics = self._everyone.teams, self._everyone.tactics
        return replace(
            self._everyone,
            teams=(teams[first], teams[second]),
            tactics=(tactics[first], tactics[second]),
            stream=key_of("meeting", self._keys[first], self._keys[second]),
        )


class Simulator:
    """A simulator remembers what it has played. Ask for all matchups in one call, so that they share blocks."""

    def __init__(self, runner: BattleRunner) -> None:
        self._runner = runner
        self._known: dict[AnyMatchup, Outcomes] = {}
        self.played = 0

    def outcomes(self, matchups: Sequence[AnyMatchup], battles: int) -> list[Outcomes]:
        """Play at least this many battles of each. A matchup that was already played for longer has more."""
        known = self._known
        new = [each for each in dict.fromkeys(matchups) if each not in known or known[each].battles < battles]
        for number, outcomes in self.as_completed(new, battles):
            known[new[number]] = outcomes
        return [known[matchup] for matchup in matchups]

    def on_fresh_dice(self, matchups: Iterable[AnyMatchup], battles: int) -> list[Outcomes]:
        """Play the matchups on dice that no search has seen, to confirm what a search picked."""
        return self.outcomes([on_other_dice(each, "confirmation") for each in matchups], battles)

    def as_completed(self, matchups: list[AnyMatchup], battles: int) -> Iterator[tuple[int, Outcomes]]:
        """Yield each matchup's number and outcomes as soon as it is finished, and remember none of them."""
        totals: dict[int, Outcomes] = {}
        for number, records in self._play(matchups, battles):
            totals[number] = Outcomes.of(records).plus(totals.get(number))
            if totals[number].battles == battles:
                yield number, totals.pop(number)

    def changes(self, comparisons: Sequence[VariantPair], battles: int) -> list[PairedDifference]:
        """Play each variant and its baseline on the same dice, and return how each pair differed."""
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
        """Yield every matchup's records, a memory's worth at a time. Each later lap has streams of its own."""
        length = max(1, MOST_KEPT // max(1, len(matchups)))
        for start in range(0, battles, length):
            lap = [on_other_dice(each, "lap", start) if start else each for each in matchups]
            batches = defaultdict(list)
            for number, records in self._play(lap, min(length, battles - start)):
                batches[number].append(records)
            yield {number: Records.join(records) for number, records in batches.items()}

    def _play(self, matchups: list[AnyMatchup], battles: int) -> Iterator[tuple[int, Records]]:
        self.played += battles * len(matchups)
        for batch in self._runner.batches(matchups, battles):
            for place, number in enumerate(batch.matchups):
                yield number, _records_of(batch, place)


def tallied(
    run: PreparedRun, matchup: AnyMatchup, battles: int, watched: int | None = None
) -> Iterator[tuple[Records, Tally]]:
    """Yield a matchup's battles in batches, each with a tally of its events. After `watched` battles that is None."""
    game = run.adapter.game
    deeds = max(len(game.deeds(team, place)) for team in matchup.teams for place in range(len(team.figures)))
    for batch in run.runner.batches([matchup], battles, partial(Tally, deeds=deeds), watched):
        yield _records_of(batch, 0), batch.listener


def play_counting(
    run: PreparedRun, matchup: AnyMatchup, counters: Sequence[BattleCounter], battles: int, watched: int
) -> Outcomes:
    """Play a matchup, and give the first `watched` of its battles to each counter."""
    outcomes = None
    for records, tally in tallied(run, matchup, battles, watched):
        outcomes = Outcomes.of(records).plus(outcomes)
        for counter in counters if tally else ():
            counter(records, tally)
    assert outcomes is not None
    return outcomes


def _records_of(batch: Batch, place: int) -> Records:
    return batch.records.map(lambda values: values[..., place, :])


@contextmanager
def tracked(run: PreparedRun, doing: str, expected_battles: float) -> Iterator[Simulator]:
    """Give a simulator that shows one progress bar over the many short runs of a search."""
    left = NEARLY_DONE * expected_battles
    with progress(doing, expected_battles, overall=True) as advance:

        def at_most(battles: float) -> None:
            nonlocal left
            advance(min(battles, left))
            left -= min(battles, left)

        yield Simulator(replace(run.runner, advance=at_most))


def paired_spread(family: int) -> float:
    """Return the margin of one of a table's effects, times the root of its battles."""
    return critical(family) * math.sqrt(PAIRED_VARIANCE)
