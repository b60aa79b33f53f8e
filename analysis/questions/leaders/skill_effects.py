"""Measure what each leadership skill adds to a team's score, against having none, on the same dice."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from simcore.contract import AnyMatchup

from ...games.adapter import LeadershipVariants
from ...simulation.reporting import effect_mark, effects_chart, without_empty_columns
from ...simulation.simulator import PairedDifference, VariantPair
from ...stats.intervals import Estimate, columns, contenders
from ...views.document import Chart, Table
from ...views.formatting import counted, percent, points
from .seats import Seat


def unled(leadership: LeadershipVariants, matchup: AnyMatchup) -> AnyMatchup:
    return replace(matchup, teams=tuple(map(leadership.without, matchup.teams)))


def skill_comparisons(leadership: LeadershipVariants, matchup: AnyMatchup, seat: Seat) -> dict[str, VariantPair]:
    """Return a pair for each skill, in which the team has it and nobody else has any, not even an ally."""
    baseline = unled(leadership, matchup)
    return {
        skill: VariantPair(baseline, seat.taken_by(variant, baseline), seat.side)
        for skill, variant in leadership.skills(seat.team).items()
    }


@dataclass(frozen=True)
class SkillEffect:
    team: str
    skill: str
    effect: Estimate
    activity: Estimate
    why_idle: str | None

    @classmethod
    def of(cls, team: str, skill: str, change: PairedDifference, family: int, why_idle: str) -> "SkillEffect":
        return cls(team, skill, change.effect(family), change.activity, None if change.altered else why_idle)

    def row(self) -> dict[str, Any]:
        return {
            "team": self.team,
            "skill": self.skill,
            **columns("effect", self.effect, ""),
            **columns("activity", self.activity),
            "why_idle": self.why_idle,
            "battles": self.effect.count,
        }


def best_first(effects: Sequence[SkillEffect]) -> list[SkillEffect]:
    """Sort each team's effects together, in order of worth."""
    teams = list(dict.fromkeys(each.team for each in effects))
    return sorted(effects, key=lambda each: (teams.index(each.team), -each.effect.value))


def best_gains(effects: Sequence[SkillEffect]) -> list[SkillEffect]:
    """Return the largest effect and those that cannot be told from it, or none if none is clearly above zero."""
    if not any(each.effect.low > 0 for each in effects):
        return []
    return contenders({each: each.effect for each in effects})


def skills_chart(effects: Sequence[SkillEffect]) -> Chart:
    marks = [effect_mark(each.skill, each.effect, each.team) for each in best_first(effects)]
    return effects_chart("What each skill adds to its team's score.", marks)


def skills_table(effects: Sequence[SkillEffect]) -> Table:
    rows = [[each.skill, each.team, points(each.effect), _activity(each)] for each in best_first(effects)]
    fewest, *more = sorted({each.effect.count for each in effects})
    pairs = f"at least {counted(fewest, 'pair')}" if more else counted(fewest, "pair")
    caption = f"Each from {pairs} of battles. The effects' intervals hold jointly."
    return without_empty_columns(["Skill", "Team", "Effect (points)", "Changed the battle"], rows, caption)


def _activity(effect: SkillEffect) -> str:
    return percent(effect.activity) if effect.why_idle is None else f"never: {effect.why_idle}"
