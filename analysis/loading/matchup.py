"""From what a user names (rosters, tactics, settings, leaders) to a matchup that the engine can play."""

import json
import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from hashlib import sha256
from itertools import combinations, islice
from typing import Any

from simcore.contract import AnyMatchup, Matchup, RulesError

from ..games import adapter_for
from ..games.adapter import GameAdapter
from ..inputs.errors import Faults, InputError
from ..inputs.settings import settable
from ..inputs.values import quoted
from ..version import VERSION
from ..views.shell import command_line
from .edits import Edits, edit_phrases
from .leaders import Leaders, assign_leaders
from .scenario import Scenario, ScenarioLike, read_rules
from .tactics import Tactics, read_tactics, tactic_words, tactics_record
from .teams import RosterLike, arguments_in, as_list, load_teams, named_apart, sides_of, unread_in

__all__ = ["Edits", "RosterLike", "ScenarioLike", "Setup", "Tactics", "prepare"]  # what a question's signature needs


@dataclass(frozen=True)
class Setup:
    """A matchup, its game's kit, and what a result needs to record and reproduce itself."""

    adapter: GameAdapter
    matchup: AnyMatchup
    arguments: tuple[str, ...]  # for the shell; empty if a roster or the scenario was made in Python
    scenario: Scenario | None = None
    edits: tuple[str, ...] = ()
    leaders: tuple[tuple[str, str], ...] = ()  # each team whose leader was named for this run, and that leader
    terms: tuple[str, ...] = ()  # such as the build total
    unread: Mapping[str, Any] = field(default_factory=dict)

    @property
    def changes(self) -> list[str]:
        """Whatever makes this game other than the plain one, in words for a heading."""
        return [
            *rule_changes(self.adapter, self.matchup.settings, self.scenario),
            *self.edits,
            *(f"{leader} leads {team}" for team, leader in self.leaders),
            *self.terms,
        ]

    def on_terms_of(self, matchups: Iterable[AnyMatchup]) -> "Setup":
        """For a question that plays these matchups, and not the one of all its teams."""
        terms = sorted(
            {each for matchup in matchups for each in self.adapter.terms(matchup)}, key=lambda each: (len(each), each)
        )
        return replace(self, terms=(f"by matchup, {' or '.join(terms)}",) if len(terms) > 1 else tuple(terms))

    def other_terms(self, variants: Iterable[AnyMatchup]) -> list[str]:
        """A paragraph for a result, if `match` would play some of these variants on terms other than the heading's."""
        own = self.on_terms_of(replace(each, settings=self.matchup.settings) for each in variants).terms
        if own == self.terms:
            return []
        return [f"Every variant is played on the terms in the heading. In a match of its own, it would have: {own[0]}."]

    def record(self, seed: int | None = None) -> dict[str, Any]:
        """The keys that every result's JSON carries. No path is among them: the same rosters give the same bytes."""
        return {
            "version": VERSION,
            "game": self.adapter.game.name,
            **({} if seed is None else {"seed": seed}),
            "settings": settings_record(self.matchup.settings),
            "scenario": self.scenario and self.scenario.record(),
            **tactics_record(self.matchup.tactics),
            "rosters_hash": rosters_hash([self.adapter.describe(team).data for team in self.matchup.teams]),
            **({"terms": list(self.terms)} if self.terms else {}),
            **self.unread,
        }

    def require_even(self) -> None:
        if self.scenario:
            self.scenario.require_even()

    def command(self, question: str, **options: object) -> str:
        """The shell line that asks this again, such as `command("match", seed=1)`, or "" if there is none."""
        return shell_line(question, *self.arguments, **options) if self.arguments else ""


def prepare(
    rosters: Iterable[RosterLike],
    *,
    tactic: Tactics = None,
    settings: Mapping[str, Any] | None = None,
    scenario: ScenarioLike = None,
    leader: Leaders = None,
    edit: Edits = None,
    need_leaders: bool = True,
    together: bool = True,
) -> Setup:
    """Load and check everything before a battle is played.

    With `together` false the teams are to meet in pairs, so there may be more of them than one table holds.
    """
    rosters = arguments_in(rosters)
    sides = sides_of(rosters)
    teams = named_apart(load_teams(as_list(sides), edit))
    adapter, faults = _common_adapter(teams, len(sides)), Faults()
    with faults.at():
        tactics = read_tactics(adapter.game, tactic, _allied(adapter, teams, list(map(len, sides))))
    with faults.at():
        rules, loaded = read_rules(adapter, settings, scenario)
        need_leaders |= bool(loaded and loaded.stage.needs_leaders)
    with faults.at():
        leaders = assign_leaders(leader, teams)
        for place, chosen in enumerate(leaders):
            if need_leaders or chosen:
                with faults.at():
                    teams[place] = adapter.ready(teams[place], chosen)
    faults.raise_any()
    matchup = Matchup(_allied(adapter, teams, list(map(len, sides))), rules, tactics)
    if loaded:
        matchup, adapter = loaded.set_up(matchup, together), loaded.directing(adapter)
    _check(adapter, matchup, together)
    named = {team.name: chosen for team, chosen in zip(teams, leaders, strict=True) if chosen}
    played = tactic_words(adapter.game, tactic)
    options = [*_flags(played or (), named, edit), *settings_arguments(adapter, rules, loaded)]
    words = [] if isinstance(scenario, Mapping) or played is None else _words(rosters)
    arguments, edits = (*words, *options) if words else (), tuple(edit_phrases(edit))
    setup = Setup(adapter, matchup, arguments, loaded, edits, tuple(named.items()), unread=unread_in(as_list(sides)))
    return setup.on_terms_of(_tables(matchup, together))


def rosters_hash(described: Sequence[Mapping[str, Any]]) -> str:
    """Of the rosters as understood, so that comments, spacing and encoding do not change it."""
    return sha256(json.dumps(described, sort_keys=True).encode()).hexdigest()[:16]


def settings_record(settings: Any) -> dict[str, Any]:
    """Settings as plain values, each in a form that `--set` takes."""
    values = {key: getattr(settings, key) for key in settable(settings)}
    return {key: value if isinstance(value, int | float | None) else str(value) for key, value in values.items()}


def settings_arguments(adapter: GameAdapter, settings: Any, scenario: Scenario | None) -> list[str]:
    named = ["--scenario", scenario.source] if scenario else []
    return named + [word for setting in _changed_settings(adapter, settings, scenario) for word in ("--set", setting)]


def rule_changes(adapter: GameAdapter, settings: Any, scenario: Scenario | None) -> list[str]:
    """The scenario and the settings that were changed, in words for a heading."""
    return [
        *([f"scenario: {scenario.stage.name}"] if scenario else []),
        *_changed_settings(adapter, settings, scenario),
    ]


def shell_line(question: str, *arguments: str, **options: object) -> str:
    flags = [word for key, value in options.items() if value is not None for word in (f"--{key}", str(value))]
    return command_line(["warbalance", question, *arguments, *flags])


def _changed_settings(adapter: GameAdapter, settings: Any, scenario: Scenario | None) -> list[str]:
    defaults = settings_record(adapter.read_settings(scenario.settings if scenario else {}))
    return [f"{key}={str(value).lower()}" for key, value in settings_record(settings).items() if value != defaults[key]]


def _allied(adapter: GameAdapter, teams: Sequence[Any], sizes: Sequence[int]) -> tuple[Any, ...]:
    remaining = iter(teams)
    return tuple(adapter.ally(tuple(islice(remaining, size))) if size > 1 else next(remaining) for size in sizes)


def _common_adapter(teams: list[Any], sides: int) -> GameAdapter:
    if sides == 1 and len(teams) > 1:
        raise InputError("these teams are all allies, and a fight needs two sides. Name their enemy too.")
    if sides < 2:
        raise InputError("a fight needs at least two rosters. For a mirror match, name the same one twice.")
    examples = {team.game: team for team in teams}
    if len(examples) > 1:
        games = " but ".join(f"{quoted(team.name)} is for {adapter_for(game).title}" for game, team in examples.items())
        raise InputError(f"rosters of different games cannot meet: {games}.")
    return adapter_for(teams[0].game)


def _tables(matchup: AnyMatchup, together: bool) -> Iterator[AnyMatchup]:
    """The one table of all the teams, or a table for each pair."""
    sides = list(zip(matchup.teams, matchup.tactics, strict=True))
    for table in [sides] if together else combinations(sides, 2):
        teams, tactics = zip(*table, strict=True)
        yield replace(matchup, teams=teams, tactics=tactics)


def _check(adapter: GameAdapter, matchup: AnyMatchup, together: bool) -> None:
    try:
        for table in _tables(matchup, together):
            adapter.game.check(table)
    except RulesError as error:
        raise InputError(str(error)) from None


def _words(rosters: Sequence[RosterLike]) -> list[str]:
    """The rosters as a shell would name them, or nothing if one was made in Python."""
    sides = [as_list(side) for side in rosters]
    if not all(isinstance(roster, str | os.PathLike) for side in sides for roster in side):
        return []
    return ["+".join(map(str, side)) for side in sides]


def _flags(tactics: Sequence[str], leaders: Mapping[str, str], edit: Edits) -> list[str]:
    given = {
        "--tactic": tactics,
        "--leader": [f"{team}={leader}" for team, leader in leaders.items()],
        "--edit": edit_phrases(edit),
    }
    return [word for flag, values in given.items() for value in values for word in (flag, value)]
