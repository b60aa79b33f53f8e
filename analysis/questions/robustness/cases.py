"""A matchup's verdict is tested against these variations of it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from enum import StrEnum
from itertools import combinations, product
from typing import Any, NamedTuple

from simcore.contract import AnyMatchup, RulesError, teams_of

from ...inputs.settings import settings_in
from ...loading.matchup import Setup
from ...loading.tactics import every_tactic
from ...views.formatting import and_list

TABLE_SCALES = (2 / 3, 4 / 3)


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
        self._scenario = setup.scenario.stage if setup.scenario else None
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
        change, words = f"{key}={str(value).lower()}", self._settings[key].in_words(value)
        return Case(kind, change, words, replace(self._base, settings=replace(self._base.settings, **changes)))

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
