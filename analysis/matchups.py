"""From what a user names (rosters, tactics, settings, leaders) to a matchup that the engine can play."""

import json
import os
import shlex
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, fields, replace
from hashlib import sha256
from itertools import combinations, count
from pathlib import Path
from typing import Any, TypeAlias

from simcore.contract import AnyMatchup, Matchup, RulesError, Team

from .games import GAMES, game_named, kit_for
from .games.kit import Kit
from .inputs.errors import Faults, InputError
from .inputs.leaders import Leaders, assign_leaders
from .inputs.rosters import Roster, bundled_paths, rosters_in, value_of
from .inputs.values import one_of, quoted
from .version import VERSION

RosterLike: TypeAlias = str | os.PathLike[str] | Mapping[str, Any] | Team
Tactics: TypeAlias = str | Sequence[str] | None
MOST_ROSTERS = 200


@dataclass(frozen=True)
class Setup:
    """A matchup, its game's kit, and what a result needs to record and reproduce itself."""

    kit: Kit
    matchup: AnyMatchup
    arguments: tuple[str, ...]  # for the shell; empty if a roster was made in Python

    def record(self, seed: int | None = None) -> dict[str, Any]:
        """The keys that every result's JSON carries. No path is among them: the same rosters give the same bytes."""
        return {
            "version": VERSION,
            "game": self.kit.game.name,
            **({} if seed is None else {"seed": seed}),
            "settings": settings_record(self.matchup.settings),
            "tactics": list(self.matchup.tactics),
            "rosters_hash": rosters_hash([self.kit.describe(team).data for team in self.matchup.teams]),
        }

    def command(self, question: str, **options: object) -> str:
        """The shell line that asks this again, such as `command("match", seed=1)`, or "" if there is none."""
        return shell_line(question, *self.arguments, **options) if self.arguments else ""


def prepare(
    rosters: Iterable[RosterLike],
    *,
    tactic: Tactics = None,
    settings: Mapping[str, Any] | None = None,
    leader: Leaders = None,
    need_leaders: bool = True,
    together: bool = True,
) -> Setup:
    """Load and check everything before a battle is played.

    With `together` false the teams are to meet in pairs, so there may be more of them than one table holds.
    """
    rosters = _as_list(rosters)
    teams = named_apart(load_teams(rosters))
    kit, faults = _common_kit(teams), Faults()
    with faults.at():
        tactics = _tactics(kit, tactic, len(teams))
    with faults.at():
        rules = kit.read_settings(settings or {})
    with faults.at():
        leaders = assign_leaders(leader, teams)
        for place, chosen in enumerate(leaders):
            if need_leaders or chosen:
                with faults.at():
                    teams[place] = kit.ready(teams[place], chosen)
    faults.raise_any()
    matchup = Matchup(tuple(teams), rules, tactics)
    _check(kit, matchup, together)
    return Setup(kit, matchup, _arguments(rosters, kit, matchup, leaders, tactics if tactic else ()))


def load_team(roster: RosterLike) -> Any:
    """A team from a path, a bundled roster's name, a `Roster` or other mapping, or a team."""
    if isinstance(roster, str | os.PathLike):
        roster = Roster.load(roster)
    if not isinstance(roster, Mapping):
        if not hasattr(roster, "figures"):
            raise InputError(f"{quoted(roster)} is not a roster. Give a path, a bundled name or a Roster.")
        return roster
    written = roster if isinstance(roster, Roster) else Roster.of(roster)
    faults = Faults()
    with faults.at(written.source, "game"):
        kit = kit_for(value_of(roster, "game"))
    faults.raise_any()
    return kit.read_team(written, written.source, written.path.parent if written.path else Path())


def load_teams(rosters: Iterable[RosterLike]) -> list[Any]:
    """Every team named, reporting the faults of all at once. A folder, or a game's name, stands for its rosters."""
    expanded = expand(rosters)
    if len(expanded) > MOST_ROSTERS:
        raise InputError(f"there are {len(expanded):,} rosters, and the limit is {MOST_ROSTERS}.")
    faults, teams = Faults(), []
    for roster in expanded:
        with faults.at():
            teams.append(load_team(roster))
    faults.raise_any()
    return teams


def expand(rosters: Iterable[RosterLike]) -> list[RosterLike]:
    expanded: list[RosterLike] = []
    for roster in _as_list(rosters):
        if isinstance(roster, str | os.PathLike) and os.path.isdir(folder := os.path.expanduser(roster)):
            if not (found := rosters_in(Path(folder))):
                raise InputError(f"{os.fspath(roster)}: this folder holds no .toml rosters.")
            expanded += found
        elif isinstance(roster, str) and roster in GAMES and not os.path.exists(roster):
            expanded += bundled_names(roster)
        else:
            expanded.append(roster)
    return expanded


def bundled_names(game: str | None = None) -> list[str]:
    """The names of the bundled rosters, of one game or of all."""
    games = {name: game_named(value_of(Roster.load(path), "game")) for name, path in bundled_paths().items()}
    return [name for name, its_game in games.items() if game is None or its_game == game_named(game)]


def rosters_hash(described: Sequence[Mapping[str, Any]]) -> str:
    """Of the rosters as understood, so that comments, spacing and encoding do not change it."""
    return sha256(json.dumps(described, sort_keys=True).encode()).hexdigest()[:16]


def settings_record(settings: Any) -> dict[str, Any]:
    """Settings as plain values, each in a form that `--set` takes."""
    values = {field.name: getattr(settings, field.name) for field in fields(settings)}
    return {key: value if isinstance(value, int | float | None) else str(value) for key, value in values.items()}


def settings_arguments(kit: Kit, settings: Any) -> list[str]:
    defaults = settings_record(kit.read_settings({}))
    changed = {key: value for key, value in settings_record(settings).items() if value != defaults[key]}
    return [word for key, value in changed.items() for word in ("--set", f"{key}={str(value).lower()}")]


def shell_line(question: str, *arguments: str, **options: object) -> str:
    flags = [word for key, value in options.items() if value is not None for word in (f"--{key}", str(value))]
    return shlex.join(["warbalance", question, *arguments, *flags])


def _as_list(rosters: Any) -> list[RosterLike]:
    """One roster, several, or lists of them, as a flat list."""
    if isinstance(rosters, str | Mapping) or not isinstance(rosters, Iterable):
        return [rosters]
    return [roster for each in rosters for roster in _as_list(each)]


def named_apart(teams: list[Any]) -> list[Any]:
    """The second team of one name becomes "Name (2)"."""
    names = [team.name for team in teams]
    for place, name in enumerate(names):
        if name in names[:place]:
            names[place] = next(new for number in count(2) if (new := f"{name} ({number})") not in names)
    return [replace(team, name=name) for team, name in zip(teams, names, strict=True)]


def _common_kit(teams: list[Any]) -> Kit:
    if len(teams) < 2:
        raise InputError("a fight needs at least two rosters. For a mirror match, name the same one twice.")
    examples = {team.game: team for team in teams}
    if len(examples) > 1:
        games = " but ".join(f"{quoted(team.name)} is for {kit_for(game).title}" for game, team in examples.items())
        raise InputError(f"rosters of different games cannot meet: {games}.")
    return kit_for(teams[0].game)


def _tactics(kit: Kit, tactic: Tactics, teams: int) -> tuple[str, ...]:
    given = [tactic] if isinstance(tactic, str) else list(tactic or kit.game.tactics[:1])
    if len(given) not in (1, teams):
        raise InputError(f"{len(given)} tactics for {teams} teams. Give one for all, or one for each team in order.")
    known = {name: name for name in kit.game.tactics}
    return tuple(one_of(name, known, "tactic") for name in given) * (teams // len(given))


def _check(kit: Kit, matchup: AnyMatchup, together: bool) -> None:
    sides = list(zip(matchup.teams, matchup.tactics, strict=True))
    try:
        for table in [sides] if together else combinations(sides, 2):
            teams, tactics = zip(*table, strict=True)
            kit.game.check(replace(matchup, teams=teams, tactics=tactics))
    except RulesError as error:
        raise InputError(str(error)) from None


def _arguments(
    rosters: list[RosterLike], kit: Kit, matchup: AnyMatchup, leaders: list[str | None], tactics: Sequence[str]
) -> tuple[str, ...]:
    words = [os.fspath(roster) for roster in rosters if isinstance(roster, str | os.PathLike)]
    if len(words) < len(rosters):
        return ()
    for tactic in tactics if len(set(tactics)) > 1 else tactics[:1]:
        words += ["--tactic", tactic]
    for team, leader in zip(matchup.teams, leaders, strict=True):
        words += ["--leader", f"{team.name}={leader}"] if leader else []
    return (*words, *settings_arguments(kit, matchup.settings))
