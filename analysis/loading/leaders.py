"""This module finds which team each `--leader` is meant for."""

from collections.abc import Mapping, Sequence
from typing import TypeAlias

from simcore.contract import Figure, Team

from ..inputs.copy_names import without_number
from ..inputs.errors import InputError
from ..inputs.values import hint, normalized, one_of, quoted

Leaders: TypeAlias = str | Sequence[str] | Mapping[str, str] | None


def assign_leaders(leaders: Leaders, teams: Sequence[Team]) -> list[str | None]:
    """Return, for each team, the figure named to lead it, or None.

    A leader is `FIGURE`, for every team that has such a figure, or `TEAM=FIGURE`. With one for each team, each goes
    to the team in its own place if it can, so that a mirror match can have two different leaders.
    """
    names = {team.name: _by_name(team) for team in teams}
    if isinstance(leaders, Mapping):
        leaders = [f"{team}={figure}" for team, figure in leaders.items()]
    given = [leaders] if isinstance(leaders, str) else list(leaders or ())
    meanings = [_meanings(leader, names) for leader in given]
    if len(given) == len(names) and all(team in meant for team, meant in zip(names, meanings, strict=True)):
        return [meant[team] for team, meant in zip(names, meanings, strict=True)]
    chosen: dict[str, str] = {}
    for team, figure in (pair for meant in meanings for pair in meant.items()):
        if chosen.setdefault(team, figure) != figure:
            both = f"{quoted(chosen[team])} and {quoted(figure)}"
            raise InputError(f"leader: {both} cannot both lead {quoted(team)}. Name one for each team, as TEAM=FIGURE.")
    return [chosen.get(team) for team in names]


def _by_name(team: Team) -> dict[str, str]:
    """Return the figure that each name means. Plain Porter is the first of several, if they are all alike."""
    copies: dict[str, list[Figure]] = {}
    for figure in team.figures:
        copies.setdefault(without_number(figure.name), []).append(figure)
    firsts = {name: alike[0].name for name, alike in copies.items() if len({each.profile for each in alike}) == 1}
    return firsts | {figure.name: figure.name for figure in team.figures}


def _meanings(leader: str, names: Mapping[str, Mapping[str, str]]) -> dict[str, str]:
    """Return the figure that this leader could mean in each team, given what `_by_name` says of each."""
    meant = {}
    for team, figures in names.items():
        spellings = {spelling: figure for name, figure in figures.items() for spelling in (name, f"{team}={name}")}
        if normalized(leader) in map(normalized, spellings):
            meant[team] = one_of(leader, spellings, "leader")
    if not meant:
        choices = [f"{team}={name}" if "=" in str(leader) else name for team, own in names.items() for name in own]
        raise InputError(f"leader: no team has the figure {quoted(leader)}. {hint(leader, choices)}")
    return meant
