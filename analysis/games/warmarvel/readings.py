"""WarMarvel's other readings and boards, and the rosters to which a reading cannot matter."""

from collections.abc import Mapping, Sequence
from types import MappingProxyType
from typing import Any

from simcore.contract import AnyMatchup
from simcore.warmarvel.model.figures import Gait, LeadershipSkill, members
from simcore.warmarvel.model.settings import Board, Settings
from simcore.warmarvel.skills import Kind

from ..readings import Readings
from .parse.notation import MOST_AREAS

_WORDS = {
    "min_dice=0": "a pool can lose all its dice",
    "min_dice=1": "every pool keeps one die",
    "ties": "ties go to the {}",
    "wound_penalty": "a wound costs a {}",
    "wounds=own_action": "wounds weaken only a figure's own action",
    "wounds=opposed_rolls": "wounds weaken both sides of opposed rolls",
    "wounds=every_roll": "wounds weaken every roll",
    "charge_pips=hit": "a charge's pips add to the roll to hit",
    "charge_pips=damage": "a charge's pips add to damage",
    "charge_pips=both": "a charge's pips add to both rolls",
    "fliers_land=true": "fliers must land to strike",
    "fliers_land=false": "fliers need not land",
    "default_range": "the default range is {} areas",
    "friendly_fire=true": "area attacks hit friends",
    "friendly_fire=false": "area attacks spare friends",
    "failed_sneak=attack_normally": "a failed sneak still attacks",
    "failed_sneak=lose_action": "a failed sneak loses the action",
    "leadership_lasts=battle": "leadership outlasts the leader",
    "leadership_lasts=while_standing": "leadership falls with the leader",
    "measure=areas": "a diagonal step counts one area",
    "measure=orthogonal": "a diagonal step counts two areas",
    "measure=ruler": "distances are measured with a ruler",
    "board": "the board is {}",
}


class WarMarvelReadings:
    numbers: Mapping[str, Sequence[float]] = MappingProxyType({})
    words = _WORDS

    def resized(self, settings: Settings, scale: float) -> dict[str, Any]:
        sides = settings.board.width, settings.board.depth
        return {"board": Board(*(min(MOST_AREAS, round(side * scale)) for side in sides))}

    def why_idle(self, setting: str, matchup: AnyMatchup) -> str | None:
        teams = [team for side in matchup.teams for team in members(side)]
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
            case "failed_sneak" if not (
                kinds & {Kind.SNEAK, Kind.TELEPORT_ATTACK} or LeadershipSkill.SUBTERFUGE in led_with
            ):
                return "nobody can sneak"
            case "leadership_lasts" if led_with <= {LeadershipSkill.INITIATIVE}:
                return "no leader has a skill that acts after set-up"
        return None


READINGS: Readings = WarMarvelReadings()
