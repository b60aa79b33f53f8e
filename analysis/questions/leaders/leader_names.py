"""These functions say which figures of a team could lead it, and with which skills."""

from typing import Any

from ...games.adapter import LeadershipVariants
from ...simulation.request import PreparedRun
from ...simulation.twins import named_together

NO_SKILL, NO_LEADER = "No skill", "No leader"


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
