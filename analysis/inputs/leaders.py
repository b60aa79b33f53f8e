"""Which team each `--leader` is meant for."""

from collections.abc import Mapping, Sequence
from typing import TypeAlias

from simcore.contract import Team

from .errors import InputError
from .values import folded, hint, one_of, quoted

Leaders: TypeAlias = str | Sequence[str] | Mapping[str, str] | None
Lineups: TypeAlias = Mapping[str, Sequence[str]]  # the names of each team's figures, by the team's name


def assign_leaders(leaders: Leaders, teams: Sequence[Team]) -> list[str | None]:
    """For each team, the figure named to lead it, or None.

    A leader is `FIGURE`, for every team that has such a figure, or `TEAM=FIGURE`. With one for each team, each goes
    to the team in its own place if it can, so that a mirror match can have two different leaders.
    """
    lineups = {team.name: [figure.name for figure in team.figures] for team in teams}
    if isinstance(leaders, Mapping):
        leaders = [f"{team}={figure}" for team, figure in leaders.items()]
    given = [leaders] if isinstance(leaders, str) else list(leaders or ())
    meanings = [_meanings(leader, lineups) for leader in given]
    if len(given) == len(lineups) and all(team in meant for team, meant in zip(lineups, meanings, strict=True)):
        return [meant[team] for team, meant in zip(lineups, meanings, strict=True)]
    chosen: dict[str, str] = {}
    for team, figure in (pair for meant in meanings for pair in meant.items()):
        if chosen.setdefault(team, figure) != figure:
            both = f"{quoted(chosen[team])} and {quoted(figure)}"
            raise InputError(f"leader: {both} cannot both lead {quoted(team)}. Name one for each team, as TEAM=FIGURE.")
    return [chosen.get(team) for team in lineups]


def _meanings(leader: str, lineups: Lineups) -> dict[str, str]:
    """The figure that this could mean in each team."""
    meant = {}
    for team, figures in lineups.items():
        spellings = {spelling: figure for figure in figures for spelling in (figure, f"{team}={figure}")}
        if folded(leader) in map(folded, spellings):
            meant[team] = one_of(leader, spellings, "leader")
    if not meant:
        choices = [f"{team}={each}" if "=" in str(leader) else each for team in lineups for each in lineups[team]]
        raise InputError(f"leader: no team has the figure {quoted(leader)}. {hint(leader, choices)}")
    return meant
