"""A verdict is tested against variations of its matchup. Each case breaks it, agrees with it or is still open."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from enum import Enum, StrEnum, auto
from itertools import combinations, product
from typing import Any, NamedTuple, Self

from simcore.contract import AnyMatchup, RulesError, teams_of

from ...inputs.settings import settings_in
from ...loading.matchup import Setup
from ...loading.tactics import every_tactic
from ...simulation.outcomes import Outcomes, Verdict, judge
from ...simulation.request import CELL_POINTS, MATCH_POINTS, PreparedRun
from ...simulation.simulator import Simulator, on_other_dice
from ...stats.intervals import Estimate, columns, contenders, critical
from ...views.formatting import and_list, as_set

TABLE_SCALES = (2 / 3, 4 / 3)
BEYOND_LUCK = 3  # standard errors; more than an interval's 2, since some twenty cases each have their chance
LOOKS = 3
LAST_LOOK_POINTS = MATCH_POINTS / 2


class CaseKind(StrEnum):
    BASELINE = "baseline"
    READING = "reading"
    TABLE = "table"
    TACTIC = "tactic"
    FIRST = "first move"
    ALLIANCE = "alliance"
    UNEQUAL = "unequal tactics"

    @property
    def tests_verdict(self) -> bool:
        """Say whether such a case tests the verdict. The others hand one side an advantage, so it is no news."""
        return self in (CaseKind.READING, CaseKind.TABLE, CaseKind.TACTIC)


class Case(NamedTuple):
    """The first team, or the alliance that it is in, is the matchup's first side."""

    kind: CaseKind
    change: str  # for programs: `fliers_land=false`
    words: str  # for people, to follow "unless": "fliers need not land"
    matchup: AnyMatchup


class Cases:
    """`played` begins with the matchup as given. `not_run` has the reason for each change that is left out."""

    def __init__(self, setup: Setup) -> None:
        self._adapter = setup.adapter
        self._settings = settings_in(setup.adapter.settings)
        self._base = setup.matchup
        self._scenario = setup.scenario.form if setup.scenario else None
        self.tactics = list(dict.fromkeys([*every_tactic(setup.adapter.game), *self._base.tactics]))
        self.not_run: dict[str, str] = {}
        cases = [*self._rulings(), *self._tables(), *self._pairings(), *self._first_moves(), *self._alliances()]
        cases.sort(key=lambda case: list(CaseKind).index(case.kind))
        self.played = [Case(CaseKind.BASELINE, "as given", "as given", self._base), *filter(self._playable, cases)]

    def pairing(self, mine: str, theirs: str) -> AnyMatchup:
        """The first team plays one tactic, and every other team another."""
        return replace(self._base, tactics=(mine, *[theirs] * (len(self._base.teams) - 1)))

    def _playable(self, case: Case) -> bool:
        try:
            self._adapter.game.check(case.matchup)
        except RulesError as error:
            self.not_run[case.change] = str(error).partition(". ")[0].rstrip(".")  # less its remedy
            return False
        return case.matchup != self._base

    def _rulings(self) -> Iterator[Case]:
        for key, setting in self._settings.items():
            values = setting.alternatives(getattr(self._base.settings, key))
            if values and (reason := self._adapter.why_idle(key, self._base)):
                self.not_run[key] = reason
            else:
                yield from (self._with_settings(CaseKind.READING, {key: value}) for value in values)

    def _tables(self) -> Iterator[Case]:
        if self._scenario and self._scenario.fixes_table:
            self.not_run["table"] = "the scenario is drawn for one table"
            return
        for scale in TABLE_SCALES:
            if changes := self._adapter.resized(self._base.settings, scale):
                yield self._with_settings(CaseKind.TABLE, changes)

    def _with_settings(self, kind: CaseKind, changes: dict[str, Any]) -> Case:
        key, value = next(iter(changes.items()))
        matchup = replace(self._base, settings=replace(self._base.settings, **changes))
        return Case(kind, as_set({key: value}), self._settings[key].in_words(value), matchup)

    def _pairings(self) -> Iterator[Case]:
        everyone = "both sides play" if len(self._base.teams) == 2 else "every team plays"
        for mine, theirs in product(self.tactics, repeat=2):
            matchup = self.pairing(mine, theirs)
            if mine == theirs:
                yield Case(CaseKind.TACTIC, f"tactic={mine}", f"{everyone} {mine}", matchup)
            else:
                yield Case(CaseKind.UNEQUAL, f"tactic={mine} v {theirs}", f"{mine} against {theirs}", matchup)

    def _first_moves(self) -> Iterator[Case]:
        for place, team in enumerate(self._base.teams):
            matchup = replace(self._base, first=place)
            yield Case(CaseKind.FIRST, f"first={team.name}", f"{team.name} goes first", matchup)

    def _alliances(self) -> Iterator[Case]:
        """Yield an alliance of every pair of teams, and of all but one."""
        adapter, teams = self._adapter, self._base.teams
        if len(teams) == 2:
            return
        if not adapter.has_alliances:
            self.not_run["allies"] = f"{adapter.title} has no alliances"
            return
        if self._scenario and self._scenario.numbers_teams:
            self.not_run["allies"] = "the scenario gives each team its own part"
            return
        for size in sorted({2, len(teams) - 1}):
            for gang in combinations(range(len(teams)), size):
                allies = [team for each in gang for team in teams_of(teams[each])]
                yield self._ganged(gang, adapter.ally(allies))

    def _ganged(self, gang: Sequence[int], alliance: Any) -> Case:
        base = self._base
        places = [place for place in range(len(base.teams)) if place not in gang[1:]]
        sides = tuple(alliance if place == gang[0] else base.teams[place] for place in places)
        matchup = replace(base, teams=sides, tactics=tuple(base.tactics[place] for place in places), first=None)
        victims = [side.name for side in sides if side is not alliance]
        allies = and_list([base.teams[each].name for each in gang])
        words = f"all gang up on {victims[0]}" if len(victims) == 1 else f"{allies} are allied"
        return Case(CaseKind.ALLIANCE, f"allies={alliance.name}", words, matchup)


class Bearing(Enum):
    """A bearing is what a case says of the baseline's verdict."""

    NOTHING = auto()  # it is no test of the verdict, it is a stalemate, or there is no verdict to test
    AGREES = auto()
    BREAKS = auto()
    OPEN = auto()  # its intervals allow it both to agree and to break
    DECIDES = auto()  # it has a verdict where the baseline has none


class BattleBudget(NamedTuple):
    """A budget has the battles of each look at a case. Intervals are widened to hold over that many `looks`."""

    apart: int  # for a case that is no test of the verdict
    first: int
    second: int  # and the baseline's first
    last: int | None  # None if the user has fixed the number of battles
    looks: int

    @classmethod
    def of(cls, run: PreparedRun) -> Self:
        if battles := run.options.battles:
            return cls(battles, battles, battles, None, 1)
        cell = run.battles(CELL_POINTS)
        widened = math.ceil(cell * (critical(LOOKS) / critical()) ** 2)  # so that the margin is still a cell's
        return cls(cell, widened, run.battles(MATCH_POINTS), run.battles(LAST_LOOK_POINTS), LOOKS)


@dataclass(frozen=True)
class Finding:
    case: Case
    outcomes: Outcomes
    band: float
    fresh: bool = False  # played again on fresh dice, because it was open or seemed to break the verdict

    @property
    def verdict(self) -> Verdict:
        return self.outcomes.verdict(self.band)

    @property
    def settled(self) -> bool:
        """Say whether its intervals allow only one verdict."""
        return self.verdict is not Verdict.UNDECIDED and not (self.outcomes.stalled and self.outcomes.near_stalemate)

    @property
    def score(self) -> Estimate:
        return self.outcomes.score

    @property
    def sides(self) -> list[str]:
        return [side.name for side in self.case.matchup.teams]

    @property
    def ahead(self) -> set[str]:
        """Return the sides that could have the highest score."""
        return set(contenders(dict(zip(self.sides, self.outcomes.scores, strict=True))))

    @property
    def favourite(self) -> str | None:
        """Return the side that is clearly ahead of every other. A fair fight and a stalemate favour nobody."""
        first, *level = self.ahead
        return first if not level and self.verdict in (Verdict.UNFAIR, Verdict.UNDECIDED) else None

    def bearing(self, baseline: "Finding") -> Bearing:
        if not self.case.kind.tests_verdict:
            return Bearing.NOTHING
        if not baseline.settled:
            return Bearing.DECIDES if self._decides(baseline) else Bearing.NOTHING
        if baseline.outcomes.stalled:
            if self.outcomes.near_stalemate:
                return Bearing.OPEN
            return Bearing.AGREES if self.outcomes.stalled else Bearing.BREAKS
        on_scores = self._bearing_of_scores(baseline)
        if self.outcomes.stalled:
            return Bearing.NOTHING if self.settled or on_scores is Bearing.AGREES else Bearing.OPEN
        return on_scores

    def row(self, baseline: "Finding") -> dict[str, Any]:
        outcomes = self.outcomes
        bearing = self.bearing(baseline)
        return {
            "change": self.case.change,
            "kind": str(self.case.kind),
            "words": self.case.words,
            "team": self.sides[0],
            **columns("win_rate", outcomes.rate_of(0), ""),
            **columns("score", self.score),
            "verdict": str(self.verdict),
            "favours": self.favourite,
            "breaks": bearing is Bearing.BREAKS,
            "open": self.is_open(baseline),
            "fresh_dice": self.fresh,
            "battles": outcomes.battles,
            "draws": outcomes.draws,
            "timeouts": outcomes.timeouts,
        }

    def is_open(self, baseline: "Finding") -> bool:
        return not self.settled if self is baseline else self.bearing(baseline) is Bearing.OPEN

    def _bearing_of_scores(self, baseline: "Finding") -> Bearing:
        verdict = judge(self.outcomes.scores, 0, self.band)
        if baseline.verdict is Verdict.UNFAIR and not self.ahead & baseline.ahead:
            return Bearing.BREAKS  # fair or not, it is not unfair in the same way
        if verdict is Verdict.UNDECIDED:
            return Bearing.OPEN
        if verdict is not baseline.verdict:
            return Bearing.BREAKS
        return Bearing.AGREES if verdict is Verdict.FAIR or self.ahead <= baseline.ahead else Bearing.OPEN

    def _decides(self, baseline: "Finding") -> bool:
        """Beside a baseline on an edge of the band, the very same odds can come out decided by luck alone."""
        gaps = map(Estimate.less, self.outcomes.scores, baseline.outcomes.scores)
        errors = 2 * critical(self.outcomes.looks)  # standard errors across an interval
        moved = any(abs(gap.value) > BEYOND_LUCK * (gap.high - gap.low) / errors for gap in gaps)
        return moved and self.verdict in (Verdict.FAIR, Verdict.UNFAIR)


def try_cases(simulator: Simulator, cases: Sequence[Case], band: float, plan: BattleBudget) -> list[Finding]:
    """Play the cases, of which the first is the baseline, and look again at those that are open or are news.

    Each look has dice of its own, and only a case's latest is judged.
    """
    findings: dict[int, Finding] = {}

    def play(places: list[int], battles: int, look: int = 1, looks: int = plan.looks) -> None:
        matchups = [cases[place].matchup for place in places]
        if look > 1:
            matchups = [on_other_dice(each, "look", look) for each in matchups]
        for place, outcomes in zip(places, simulator.outcomes(matchups, battles), strict=True):
            findings[place] = Finding(cases[place], replace(outcomes, looks=looks), band, fresh=look > 1)

    def those(*bearings: Bearing) -> list[int]:
        return [place for place in tests if findings[place].bearing(findings[0]) in bearings]

    tests = [place for place, case in enumerate(cases) if place and case.kind.tests_verdict]
    play([0], plan.second)
    if plan.last and not findings[0].settled:
        play([0], plan.last, look=3)
    play(tests, plan.first)
    play([place for place in range(1, len(cases)) if place not in tests], plan.apart, looks=1)
    still_open = those(Bearing.OPEN) if plan.last else []
    play(those(Bearing.BREAKS, Bearing.DECIDES) + still_open, plan.second, look=2)
    if plan.last and not those(Bearing.BREAKS):  # one break answers the question, and the last look is dear
        play(those(Bearing.OPEN), plan.last, look=3)
    return [findings[place] for place in range(len(cases))]
