"""Turn what a user names (rosters, tactics, settings, leaders) into a matchup that the engine can play."""

import os
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence, Sized
from dataclasses import dataclass, field, replace
from itertools import combinations, islice
from typing import Any

from simcore.contract import AnyMatchup, Matchup, RulesError

from ..games import adapter_for
from ..games.adapter import GameAdapter
from ..inputs.errors import Faults, InputError
from ..inputs.settings import settable
from ..inputs.values import quoted
from ..version import VERSION
from ..views.checksums import short_hash
from ..views.shell import command_line
from .edits import Edits, edit_phrases
from .leaders import Leaders, assign_leaders
from .scenario import Scenario, ScenarioLike, read_rules
from .tactics import Tactics, read_tactics, tactic_words, tactics_record
from .teams import RosterLike, arguments_in, as_list, load_teams, named_apart, sides_of, unread_in


@dataclass(frozen=True)
class Setup:
    """A setup holds a matchup, its game's adapter, and what a result needs to record and repeat itself."""

    adapter: GameAdapter
    matchup: AnyMatchup
    roster_words: list[str] | None  # as a shell gives them, or None if one was made in Python
    tactic_words: list[str] | None  # likewise
    scenario_is_python: bool
    scenario: Scenario | None = None
    edits: tuple[str, ...] = ()
    leaders: tuple[tuple[str, str], ...] = ()  # each team whose leader was named for this run, and that leader
    terms: tuple[str, ...] = ()  # such as the build total
    unread: Mapping[str, Any] = field(default_factory=dict)
    listed_last: tuple[str, ...] = ()  # flags that the command gives after the settings

    @property
    def changes(self) -> list[str]:
        """List whatever makes this game other than the plain one, in words for a heading."""
        return [
            *rule_changes(self.adapter, self.matchup.settings, self.scenario),
            *self.edits,
            *(f"{leader} leads {team}" for team, leader in self.leaders),
            *self.terms,
        ]

    def on_terms_of(self, matchups: Iterable[AnyMatchup]) -> "Setup":
        """Take the terms of these matchups, for a question that plays them and not the one of all its teams."""
        return replace(self, terms=heading_terms({each for one in matchups for each in self.adapter.terms(one)}))

    def other_terms(self, variants: Iterable[AnyMatchup]) -> list[str]:
        """Return a paragraph if `match` would play some of these variants on terms other than the heading's."""
        own = self.on_terms_of(replace(each, settings=self.matchup.settings) for each in variants).terms
        if own == self.terms:
            return []
        return [f"Every variant is played on the terms in the heading. In a match of its own, it would have: {own[0]}."]

    def record(self, seed: int | None = None) -> dict[str, Any]:
        """Return the keys that every result's JSON carries. They hold no path, so like rosters give like bytes."""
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
            **unsimulated(self.matchup.teams),
        }

    def require_even(self) -> None:
        if self.scenario:
            self.scenario.require_even()

    def command(self, question: str, **flags: object) -> str:
        """Return the shell line that asks this question again, or "" if part of it was made in Python."""
        if self.roster_words is None or self.tactic_words is None or self.scenario_is_python:
            return ""
        shared = {
            "tactic": self.tactic_words,
            "leader": [f"{team}={leader}" for team, leader in self.leaders],
            "edit": list(self.edits),
            **rule_flags(self.adapter, self.matchup.settings, self.scenario),
        }
        for name in self.listed_last:
            shared[name] = shared.pop(name)
        return shell_line(question, self.roster_words, shared | flags)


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
    adapter = _common_adapter(teams, len(sides))
    faults = Faults()
    with faults.at():
        tactics = read_tactics(adapter.game, tactic, allied(adapter, teams, sides))
    with faults.at():
        rules, loaded = read_rules(adapter, settings, scenario)
        need_leaders |= bool(loaded and loaded.form.needs_leaders)
    with faults.at():
        leaders = assign_leaders(leader, teams)
        for place, chosen in enumerate(leaders):
            if need_leaders or chosen:
                with faults.at():
                    teams[place] = adapter.ready(teams[place], chosen)
    faults.raise_any()
    matchup = Matchup(allied(adapter, teams, sides), rules, tactics)
    if loaded:
        matchup = loaded.set_up(matchup, together)
        adapter = loaded.adapter_with_entrances(adapter)
    try:
        for table in _tables(matchup, together):
            adapter.game.check(table)
    except RulesError as error:
        raise InputError(str(error)) from None
    setup = Setup(
        adapter,
        matchup,
        roster_words(rosters),
        tactic_words(adapter.game, tactic),
        scenario_is_python=isinstance(scenario, Mapping),
        scenario=loaded,
        edits=tuple(edit_phrases(edit)),
        leaders=tuple((team.name, chosen) for team, chosen in zip(teams, leaders, strict=True) if chosen),
        unread=unread_in(as_list(sides)),
    )
    return setup.on_terms_of(_tables(matchup, together))


def allied(adapter: GameAdapter, teams: Sequence[Any], sides: Sequence[Sized]) -> tuple[Any, ...]:
    """Join the teams into sides, each with as many teams as that side has rosters."""
    remaining = iter(teams)
    sizes = map(len, sides)
    return tuple(adapter.ally(tuple(islice(remaining, size))) if size > 1 else next(remaining) for size in sizes)


def heading_terms(terms: Collection[str]) -> tuple[str, ...]:
    """Put the terms of some matchups, such as their build totals, in one phrase."""
    ordered = sorted(terms, key=lambda each: (len(each), each))
    return (f"by matchup, {' or '.join(ordered)}",) if len(ordered) > 1 else tuple(ordered)


def unsimulated(sides: Sequence[Any]) -> dict[str, Any]:
    """Return the key of a result's JSON that lists the powers that are named and not played, if there are any."""
    found = [row for side in sides for row in adapter_for(side.game).unsimulated(side)]
    return {"unsimulated": found} if found else {}


def rosters_hash(described: Sequence[Mapping[str, Any]]) -> str:
    """Hash the rosters as they were understood, so that comments, spacing and encoding make no difference."""
    return short_hash(described)


def settings_record(settings: Any) -> dict[str, Any]:
    """Return the settings as plain values, each in a form that `--set` takes."""
    values = {key: getattr(settings, key) for key in settable(settings)}
    return {key: value if isinstance(value, int | float | None) else str(value) for key, value in values.items()}


def rule_changes(adapter: GameAdapter, settings: Any, scenario: Scenario | None) -> list[str]:
    """List the scenario and the settings that were changed, in words for a heading."""
    changed = _changed_settings(adapter, settings, scenario)
    return [f"scenario: {scenario.form.name}", *changed] if scenario else changed


def roster_words(rosters: Sequence[RosterLike]) -> list[str] | None:
    """Name the rosters as a shell would, or return None if one was made in Python."""
    sides = [as_list(side) for side in rosters]
    if not all(isinstance(roster, str | os.PathLike) for side in sides for roster in side):
        return None
    return ["+".join(map(str, side)) for side in sides]


def shell_line(question: str, arguments: Sequence[str], flags: Mapping[str, object]) -> str:
    """Write a command. A list repeats its flag, True is a bare flag, and None or False leaves it out."""
    words = ["warbalance", question, *arguments]
    for name, given in flags.items():
        for value in given if isinstance(given, list) else [given]:
            if value is True:
                words.append(f"--{name}")
            elif value is not None and value is not False:
                words += [f"--{name}", str(value)]
    return command_line(words)


def rule_flags(adapter: GameAdapter, settings: Any, scenario: Scenario | None) -> dict[str, object]:
    return {"scenario": scenario and scenario.source, "set": _changed_settings(adapter, settings, scenario)}


def _changed_settings(adapter: GameAdapter, settings: Any, scenario: Scenario | None) -> list[str]:
    defaults = settings_record(adapter.read_settings(scenario.settings if scenario else {}))
    return [f"{key}={str(value).lower()}" for key, value in settings_record(settings).items() if value != defaults[key]]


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
    """Yield the one matchup of all the teams, or a matchup for each pair."""
    sides = list(zip(matchup.teams, matchup.tactics, strict=True))
    for table in [sides] if together else combinations(sides, 2):
        teams, tactics = zip(*table, strict=True)
        yield replace(matchup, teams=teams, tactics=tactics)
