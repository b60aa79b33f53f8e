"""A scenario gives settings, a table, where and when figures come in, and other ways to win."""

import os
from collections.abc import Mapping, Sequence
from copy import copy
from dataclasses import dataclass, replace
from functools import partial
from itertools import count
from pathlib import Path
from typing import Any, Self, TypeAlias

from simcore.contract import AnyGame, AnyMatchup, Arena, Team, teams_of

from ..games import adapter_for, every_adapter, game_named
from ..games.adapter import GameAdapter
from ..games.scenario_form import ScenarioForm
from ..inputs import values
from ..inputs.errors import Faults, InputError
from ..inputs.files import bundled_files, read_toml
from ..inputs.forms import Form
from ..inputs.settings import settable
from ..inputs.values import hint, normalized, quoted, value_of, without_keys
from ..views.checksums import short_hash
from ..views.document import Lines, Section

ScenarioLike: TypeAlias = str | os.PathLike[str] | Mapping[str, Any] | None


@dataclass(frozen=True)
class Scenario:
    form: ScenarioForm
    settings: Mapping[str, Any]  # as written
    source: str  # as the user named it

    @classmethod
    def read(cls, scenario: ScenarioLike, adapter: GameAdapter) -> Self:
        """Read a scenario, or raise `InputError` with every fault that can be seen without rosters."""
        game, faults = adapter.game.name, Faults()
        table, source = _written(scenario, game)
        with faults.at(source, "game"):
            if (its_own := game_named(value_of(table, "game") or game)) != game:
                title = adapter_for(its_own).title
                raise InputError(f"this scenario is for {title}, but the rosters are for {adapter.title}.")
        if value_of(table, "figures") is not None:
            faults.add(source, "this is a roster, not a scenario. A scenario places figures with [[start]].")
        faults.raise_any()

        own = without_keys(table, *settable(adapter.settings))
        settings = {key: value for key, value in table.items() if key not in own}
        rest = without_keys(own, "game", "settings")
        with faults.at(source):
            settings = _with_table(settings, value_of(table, "settings") or {})
            adapter.read_settings(settings)
        with faults.at(source):
            form = adapter.scenario_form.read(rest | {"game": game}, partial(_advice, adapter))
            form.check()
        faults.raise_any()
        return cls(form, _over(form.implied_settings(), settings), source)

    @property
    def adapter(self) -> GameAdapter:
        return adapter_for(self.form.game)

    def set_up(self, matchup: AnyMatchup, together: bool = True) -> AnyMatchup:
        """Put the matchup in this scenario, or raise `InputError` if it lacks a team or a figure that is named."""
        faults, teams = Faults(), [team for side in matchup.teams for team in teams_of(side)]
        # Of teams that meet in pairs, the first meets each of the others.
        in_pairs = [[*teams_of(matchup.teams[0]), *teams_of(side)] for side in matchup.teams[1:]]
        for number, start in enumerate(self.form.start, 1):
            with faults.at(self.source, "start", f"number {number}"):
                for table in in_pairs if start.team and not together else [teams]:
                    start.check(table, self.adapter.leader_of)
        with faults.at(self.source):
            settings = self.form.applied_to(matchup.settings, matchup.teams, together)
        faults.raise_any()
        return self.with_entrances(replace(matchup, settings=settings))

    def with_entrances(self, matchup: AnyMatchup) -> AnyMatchup:
        """Give every figure the entrance that the scenario's starts say."""
        sides, numbers = [], count(1)
        for side in matchup.teams:
            teams = [self._entering(team, next(numbers)) for team in teams_of(side)]
            sides.append(self.adapter.ally(teams) if len(teams) > 1 else teams[0])
        return replace(matchup, teams=tuple(sides))

    def _entering(self, team: Team, number: int) -> Team:
        changes: list[dict[str, Any]] = [{} for _ in team.figures]
        leader = self.adapter.leader_of(team)
        for start in sorted(self.form.start, key=lambda start: start.narrowness):
            for place in start.meant(team, number, leader):
                changes[place] |= start.changes
        return replace(team, figures=tuple(map(self.form.with_entrance, team.figures, changes)))

    def adapter_with_entrances(self, adapter: GameAdapter) -> GameAdapter:
        """Return an adapter whose game gives entrances afresh, so that they follow a variant's leader and figures."""
        if self.form.start:
            adapter = copy(adapter)
            adapter.game = _GameWithEntrances(adapter.game, self)
        return adapter

    def require_even(self, *, anyone: bool = False) -> None:
        """Raise `InputError` unless it suits a question in which no team comes first.

        With `anyone`, it must also suit teams that are made at random.
        """
        if not self.form.even:
            fault = "it treats the first and second teams differently, and here no team comes first"
            raise InputError(f"{self.source}: {fault}. Use an even scenario, or ask match or compare.")
        if anyone and (self.form.needs_leaders or any(start.narrowness[0] for start in self.form.start)):
            fault = "it needs leaders or named figures, and these teams are made at random"
            raise InputError(f"{self.source}: {fault}. Use another scenario.")

    def record(self) -> dict[str, str]:
        """Return its name, and a hash that its comments, spacing and name do not change."""
        # Plain data, less all defaults, so that neither a class's name nor a new setting changes it.
        ours, usual = self.adapter.read_settings(self.settings), self.adapter.read_settings({})
        settings = {key: str(value) for key in settable(ours) if (value := getattr(ours, key)) != getattr(usual, key)}
        keys = {key: value for key, value in self.form if value and key not in ("name", "description")}
        return {"name": self.form.name, "hash": short_hash([keys, settings], _given)}

    def section(self) -> Section:
        lines, tables = self.form.sentences(), self.form.tables()
        if settings := ", ".join(f"{key}={_as_set(value)}" for key, value in self.settings.items()):
            lines.append(f"Its settings: {settings}.")
        title = f"Scenario: {self.form.name}"
        return Section(title, self.form.description, [*tables, Lines(lines)] if lines else tables)


class _GameWithEntrances:
    """This is a `Game` that gives each matchup its entrances before it is checked or played."""

    def __init__(self, game: AnyGame, scenario: Scenario) -> None:
        self.name, self.tactics, self.vocabulary = game.name, game.tactics, game.vocabulary
        self.deeds, self.effort = game.deeds, game.effort
        self._game, self._scenario = game, scenario

    def check(self, matchup: AnyMatchup) -> None:
        self._game.check(self._scenario.with_entrances(matchup))

    def arena(self, matchups: Sequence[AnyMatchup]) -> Arena[Any, Any, Any]:
        return self._game.arena(list(map(self._scenario.with_entrances, matchups)))


def read_rules(
    adapter: GameAdapter, settings: Mapping[str, Any] | None, scenario: ScenarioLike
) -> tuple[Any, Scenario | None]:
    """Return the game's settings and the scenario, if there is one. Settings given here win over its own."""
    faults, read = Faults(), None
    with faults.at():
        rules = adapter.read_settings(settings or {})
    with faults.at():
        read = None if _is_none(scenario) else Scenario.read(scenario, adapter)
    faults.raise_any()
    return adapter.read_settings(_over(read.settings, settings or {})) if read else rules, read


def game_of(scenario: ScenarioLike) -> object:
    """Return the game that a scenario names, as it is written, or None."""
    return None if _is_none(scenario) else value_of(_written(scenario)[0], "game")


def _is_none(scenario: ScenarioLike) -> bool:
    """The word "none" lets a sweep include the plain table."""
    return scenario is None or (isinstance(scenario, str) and normalized(scenario) == "none")


def _written(scenario: ScenarioLike, game: str = "*") -> tuple[Mapping[str, Any], str]:
    """Return a scenario's table, and what to call it in a message. A file's name serves if it has no other."""
    if isinstance(scenario, Mapping):
        return scenario, "scenario"
    if not isinstance(scenario, str | os.PathLike):
        raise InputError(f"scenario: {quoted(scenario)} is not one. Give a path, a bundled name or a dict.")
    table = read_toml(path := locate_scenario(scenario, game))
    return _over({"name": path.stem[: values.LONGEST_NAME]}, table), os.fspath(scenario)


def _over(under: Mapping[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
    """Merge two tables. The changes win, however their keys are spelt."""
    return {**without_keys(under, *changes), **changes}


def _with_table(settings: Mapping[str, Any], table: object) -> dict[str, Any]:
    """Add the settings under [settings], where a study keeps its own, so that a scenario may too."""
    if not isinstance(table, Mapping):
        raise InputError(f"settings: expected a table of keys and values, not {quoted(table)}.")
    if twice := [key for key in table if normalized(key) in map(normalized, settings)]:
        raise InputError(f"setting {twice[0]}: it is given both at the top and under [settings]. Keep one.")
    return {**settings, **table}


def _given(form: Form) -> dict[str, Any]:
    return {key: value for key, value in form if value is not None}


def _as_set(value: object) -> str:
    return " ".join(("; ".join(map(str, value)) if isinstance(value, list) else str(value)).lower().split())


def _advice(adapter: GameAdapter, unknown_key: object) -> str:
    for other in every_adapter():
        if normalized(unknown_key) in map(normalized, other.scenario_keys()):
            return f"Only a {other.title} scenario has it."
    return hint(unknown_key, adapter.scenario_keys())


def bundled_scenarios(game: str = "*") -> dict[str, Path]:
    return bundled_files(f"scenarios/{game}/*.toml")


def locate_scenario(scenario: str | os.PathLike[str], game: str) -> Path:
    """Return the file that a scenario argument means. A user's own file comes before a bundled one."""
    path = Path(os.path.expanduser(scenario))
    own = (each for each in (path, Path(f"{path}.toml")) if os.path.exists(each) and not os.path.isdir(each))
    if found := next(own, None) or value_of(bundled_scenarios(), path):
        return found
    advice = hint(path, bundled_scenarios(game))
    raise InputError(f"{quoted(os.fspath(scenario))} is neither a file nor a bundled scenario. {advice}")
