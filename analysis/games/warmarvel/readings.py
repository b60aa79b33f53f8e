"""This module scales WarMarvel's board, and says when a setting cannot matter to the rosters."""

from typing import Any

from simcore.contract import AnyMatchup
from simcore.warmarvel.action import SNEAKS
from simcore.warmarvel.model.figures import Gait, LeadershipSkill, seated
from simcore.warmarvel.model.settings import Board, Settings
from simcore.warmarvel.skills import Kind

from .parse.notation import MOST_AREAS


def resized(settings: Settings, scale: float) -> dict[str, Any]:
    sides = settings.board.width, settings.board.depth
    return {"board": Board(*(min(MOST_AREAS, round(side * scale)) for side in sides))}


def why_idle(setting: str, matchup: AnyMatchup) -> str | None:
    teams = [team for team, _ in seated(matchup.teams)]
    figures = [figure for team in teams for figure in team.figures]
    skills = [skill for figure in figures for skill in figure.skills]
    kinds = {skill.kind for skill in skills}
    led_with = {team.leadership.skill for team in teams if team.leadership}
    match setting:
        case "fliers_land" if all(figure.gait is not Gait.FLY for figure in figures):
            return "nobody flies"
        case "charge_pips" if all(figure.gait is Gait.TELEPORT for figure in figures):
            return "everyone teleports, so nobody can charge"
        case "default_range" if not any(skill.range is None and skill.rule.range is None for skill in skills):
            return "no attack uses the default range"
        case "friendly_fire" if Kind.ATTACK_AREA not in kinds and all(skill.radius is None for skill in skills):
            return "nobody attacks an area"
        case "failed_sneak" if kinds.isdisjoint(SNEAKS) and LeadershipSkill.SUBTERFUGE not in led_with:
            return "nobody can sneak"
        case "leadership_lasts" if led_with <= {LeadershipSkill.INITIATIVE}:
            return "no leader has a skill that acts after set-up"
    return None
