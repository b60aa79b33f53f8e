"""A seat is one team's place in a matchup, with or without allies. Each has a choice of leaders."""

from dataclasses import dataclass, field, replace
from typing import Any

from simcore.contract import AnyMatchup, teams_of

from ...games.adapter import LeadershipVariants
from ...simulation.request import PreparedRun
from ...simulation.simulator import with_team
from ...simulation.twins import named_together

NO_SKILL, NO_LEADER = "No skill", "No leader"


@dataclass(frozen=True)
class Seat:
    side: int  # its place in the matchup, which is also that of its score
    member: int
    team: Any = field(compare=False)

    @property
    def name(self) -> str:
        return str(self.team.name)

    def taken_by(self, team: Any, matchup: AnyMatchup) -> AnyMatchup:
        """Return the matchup with another team in this seat, and the same allies."""
        side = matchup.teams[self.side]
        members = [team if place == self.member else each for place, each in enumerate(teams_of(side))]
        return with_team(matchup, self.side, replace(side, members=tuple(members)) if len(members) > 1 else team)


def seats_of(matchup: AnyMatchup) -> list[Seat]:
    return [Seat(side, *each) for side, allies in enumerate(matchup.teams) for each in enumerate(teams_of(allies))]


def leader_options(leadership: LeadershipVariants, team: Any) -> dict[str, Any]:
    """Return the team under each figure that could lead it, or under nobody if there is none."""
    return dict(leadership.leaders(team)) or {NO_LEADER: leadership.without(team)}


def leader_names(team: Any, leader: str) -> list[str]:
    """Return a leader's name and its twins', since only the first of them is tried."""
    profiles = {figure.name: figure.profile for figure in team.figures}
    return [name for name in profiles if profiles[name] == profiles[leader]] if leader in profiles else [leader]


def with_twins(team: Any, leader: str) -> str:
    return named_together(leader_names(team, leader), "or")


def with_skill(run: PreparedRun, team: Any, leader: str) -> str:
    """Name a leader, its twins and its skill: `Ann or Bob (Morale)`."""
    leadership = run.adapter.leadership
    skill = leadership.skill_of(leadership.leaders(team)[leader])
    return f"{with_twins(team, leader)} ({skill})"
