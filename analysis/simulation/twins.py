"""Twins are figures, or teams, that differ only in name.

Twins act and are picked in a fixed order, which is no merit of theirs, so results give them one shared figure.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from typing import Any

from simcore.contract import AnyMatchup, teams_of
from simcore.scripts import Presence, Script, is_called

from ..games import adapter_for
from ..views.formatting import and_list


def grouped(keys: Iterable[Hashable]) -> list[list[int]]:
    """Return the places of equal keys, group by group, in order of first appearance."""
    groups = defaultdict(list)
    for place, key in enumerate(keys):
        groups[key].append(place)
    return list(groups.values())


def unled_profile(team: Any, figure: Any) -> Hashable:
    """Return a figure's profile without its leadership skill, which counts only if it leads."""
    profile: str = adapter_for(team.game).as_follower(figure).profile
    return profile


def roles(matchup: AnyMatchup, team: Any) -> list[Hashable]:
    """Return all that tells each figure of a team apart: its profile, leading, its entrance and scripts' names."""
    adapter = adapter_for(team.game)
    named = list(names_in_scripts(matchup))

    def role(figure: Any, leads: bool) -> Hashable:
        profile = figure.profile if leads else unled_profile(team, figure)
        return profile, leads, figure.entrance, tuple(is_called(figure.name, names) for names in named)

    return [role(figure, place == adapter.leader_of(team)) for place, figure in enumerate(team.figures)]


def make_up(matchup: AnyMatchup, team: Any) -> Hashable:
    """Return a key that is equal for teams whose figures have the same roles, in any order."""
    return frozenset(Counter(roles(matchup, team)).items())


def twin_figures(matchup: AnyMatchup) -> list[list[int]]:
    """Group the figures of each side, numbered as in events."""
    return grouped(_figure_keys(matchup))


def mirrored_figures(matchup: AnyMatchup) -> list[list[int]]:
    """Group twins with their counterparts on twin sides, unless a scenario may treat those sides differently."""
    scenario = matchup.settings.scenario
    if scenario != type(scenario)():
        return twin_figures(matchup)
    first = {side: group[0] for group in twin_sides(matchup, range(len(matchup.teams))) for side in group}
    return grouped((first[side], key) for side, key in _figure_keys(matchup))


def twin_sides(matchup: AnyMatchup, order: Sequence[int]) -> list[list[int]]:
    """Group the sides that have the same teams and tactic. The numbers returned are places in `order`."""
    teams = [Counter(make_up(matchup, team) for team in teams_of(side)) for side in matchup.teams]
    return grouped((frozenset(teams[side].items()), matchup.tactics[side]) for side in order)


def named_together(names: Sequence[str], joint: str = "and") -> str:
    """Name twins as `Ann, Bob and Cy`, or as `Drone 1 to 6` if they are numbered in a row."""
    if len(names) > 2 and (first := re.fullmatch(r"(.+) (\d{1,3})", names[0])):
        numbers = range(int(first[2]), int(first[2]) + len(names))
        if list(names) == [f"{first[1]} {number}" for number in numbers]:
            return f"{names[0]} to {numbers[-1]}"
    return and_list(names, joint)


def _figure_keys(matchup: AnyMatchup) -> Iterator[tuple[int, Hashable]]:
    """Yield each figure's side and what sets it apart there. Allies also differ by their leaders and start zones."""
    zoned = adapter_for(matchup.teams[0].game).allies_start_apart(matchup.settings)
    for number, side in enumerate(matchup.teams):
        for member, team in enumerate(teams_of(side)):
            led = adapter_for(team.game).leader_of(team) is not None
            company = member if zoned else make_up(matchup, team) if led else None
            yield from ((number, (company, role)) for role in roles(matchup, team))


def names_in_scripts(matchup: AnyMatchup) -> Iterator[tuple[str, ...]]:
    for line in (line for tactic in matchup.tactics if isinstance(tactic, Script) for line in tactic.lines):
        groups = [line.to, *(each.group for each in line.when if isinstance(each, Presence))]
        yield from filter(None, [line.who, *(group.names for group in groups if group)])
