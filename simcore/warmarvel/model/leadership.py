"""Some leadership skills change pools. Each is a bonus, like a Special that the rules wrote."""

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


def gains_by_morale(figure: Figure, leader: Figure) -> bool:
    return figure.willpower.mean < leader.willpower.mean


def bonuses(seats: Sequence[Seated], own: int, figure: Figure) -> Iterator[Bonus]:
    """Yield what every leader does to a figure of team `own`."""
    team, side = seats[own]
    leader = None if team.leader is None else team.figures[team.leader]
    if leader and led_with(team, LeadershipSkill.MORALE) and gains_by_morale(figure, leader):
        yield Bonus(own, Ability.WILLPOWER, ONE_DIE)
    if led_with(team, LeadershipSkill.SUBTERFUGE):
        yield Bonus(own, Kind.SNEAK, ONE_DIE)
    for source, (giver, its_side) in enumerate(seats):
        for modifier in giver.leadership.modifiers if giver.leadership else ():
            if source == own if modifier.side == "team" else its_side != side:
                yield Bonus(source, modifier.stat, modifier.change)


def claim_to_go_first(team: Team, side: int, made_first: int | None) -> int:
    """Initiative beats a roll-off, and a side that a run makes go first beats both. The strongest claim is lowest."""
    return 0 if side == made_first else 1 if led_with(team, LeadershipSkill.INITIATIVE) else 2
