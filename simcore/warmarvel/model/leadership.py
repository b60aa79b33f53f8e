"""Leadership skills that change pools. They are all modifiers, like a Special that the rules wrote."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ...dice import Pool
from ..skills import Ability, Kind
from .figures import Figure, LeadershipSkill, Seated, Stat, Team

ONE_DIE = Pool(1)


class Bonus(NamedTuple):
    source: int  # the team whose leadership gives it, and takes it away on lapsing
    stat: Stat
    change: Pool


def led_with(team: Team, skill: LeadershipSkill) -> bool:
    return team.leadership is not None and team.leadership.skill is skill


def bonuses(table: Sequence[Seated], own: int, figure: Figure) -> Iterator[Bonus]:
    """What every leader does to a figure of team `own`."""
    team, side = table[own]
    if team.leader is not None and led_with(team, LeadershipSkill.MORALE):
        weaker_willed = figure.willpower.mean < team.figures[team.leader].willpower.mean
        if weaker_willed:
            yield Bonus(own, Ability.WILLPOWER, ONE_DIE)
    if led_with(team, LeadershipSkill.SUBTERFUGE):
        yield Bonus(own, Kind.SNEAK, ONE_DIE)
    for source, (giver, its_side) in enumerate(table):
        for modifier in giver.leadership.modifiers if giver.leadership else ():
            if source == own if modifier.side == "team" else its_side != side:
                yield Bonus(source, modifier.stat, modifier.change)
