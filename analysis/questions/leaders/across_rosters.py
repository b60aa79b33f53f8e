"""Measure what each leadership skill is worth across a whole collection of teams."""

from collections import defaultdict
from dataclasses import dataclass, replace
from typing import Any

from simcore.contract import AnyMatchup

from ...games.adapter import LeadershipVariants
from ...simulation.reporting import JsonTable
from ...simulation.request import EFFECT_POINTS, PreparedRun
from ...simulation.simulator import League, PairedDifference, Simulator, VariantPair, paired_spread, with_team
from ...simulation.twins import twin_sides
from ...views.document import Document, Section
from ...views.formatting import and_list, counted, points, some_of
from ...views.result import Result, Rows
from .skill_effects import SkillEffect, best_first, best_gains, skills_chart, skills_table, unled

MOST_OPPONENTS = 20  # for each team, so that the work does not grow with the square of the collection


def skill_worth(run: PreparedRun) -> "SkillWorthResult":
    leadership = run.adapter.leadership
    league = League(run.matchup)
    simulator = Simulator(run.runner)
    ring = league.seeding
    meetings = [
        (team, other) for at, team in enumerate(ring) for other in (ring[at + 1 :] + ring[:at])[:MOST_OPPONENTS]
    ]
    cases = [
        (team, skill, comparison)
        for team, other in meetings
        for skill, comparison in _comparisons(leadership, league.meeting(team, other)).items()
    ]
    common = _common_skills(run)
    battles = run.battles(EFFECT_POINTS, paired_spread(max(1, len(common))), len(meetings))
    by_team: defaultdict[tuple[int, str], PairedDifference] = defaultdict(PairedDifference)
    reasons = defaultdict(set)
    changes = simulator.changes([comparison for *_, comparison in cases], battles)
    for (team, skill, comparison), change in zip(cases, changes, strict=True):
        by_team[team, skill] += change
        reasons[team, skill].add(leadership.why_idle(skill, 0, comparison.variant))

    def effect(name: str, teams: list[int], skill: str, family: int) -> SkillEffect:
        why = "; or ".join(sorted({reason for team in teams for reason in reasons[team, skill]}))
        change = sum((by_team[team, skill] for team in teams), PairedDifference())
        return SkillEffect.of(name, skill, change, family, why)

    overall = [effect("", ring, skill, len(common)) for skill in common]
    twins = {ring[at]: [ring[twin] for twin in group] for group in twin_sides(run.matchup, ring) for at in group}
    each = [
        effect(run.names[team], [twin for twin in twins[team] if (twin, skill) in reasons], skill, len(by_team))
        for team, skill in sorted(by_team, key=lambda key: key[0])
    ]
    return SkillWorthResult(run, overall, each, len(meetings), battles)


def _comparisons(leadership: LeadershipVariants, meeting: AnyMatchup) -> dict[str, VariantPair]:
    """Give each skill to the first side as a whole, so that an alliance is one entry of the collection."""
    baseline = unled(leadership, meeting)
    variants = leadership.skills(meeting.teams[0])
    return {skill: VariantPair(baseline, with_team(baseline, 0, each), 0) for skill, each in variants.items()}


def _common_skills(run: PreparedRun) -> list[str]:
    """List the skills that every team could be given."""
    skills = [run.adapter.leadership.skills(team) for team in run.matchup.teams]
    return [skill for skill in skills[0] if all(skill in others for others in skills)]


@dataclass(frozen=True, repr=False)
class SkillWorthResult(Result):
    """This is the answer of `leaders` across many rosters.

    Attributes:
        worth: The DataFrame has a row for each skill.
        table, effects: The DataFrame has a row for each team and skill.
        battles: This many battles of each matchup were played under each skill.
    """

    _run: PreparedRun
    _overall: list[SkillEffect]
    _by_team: list[SkillEffect]
    _matchups: int
    battles: int

    worth = JsonTable()
    effects = JsonTable()

    def rows(self) -> Rows:
        return [each.row() for each in self._by_team]

    def to_dict(self) -> dict[str, Any]:
        worth = [each.row() for each in best_first(self._overall)]
        for row in worth:
            del row["team"]
        counts = {"matchups": self._matchups, "battles": self.battles}
        return {"worth": worth, "effects": self.rows(), **counts, **self._run.record()}

    def document(self) -> Document:
        run, effects = self._run, self._overall
        overall = Section("What is each skill worth?", self._summary(), [skills_chart(effects), skills_table(effects)])
        title = f"Leadership across {counted(len(run.names), 'team')}"
        method = f"{counted(self.battles, 'battle')} of each skill in each of {counted(self._matchups, 'matchup')}"
        return run.document(title, [overall, self._who_gains()], method, across=True)

    def _summary(self) -> str:
        play = self._run.play
        if not (gains := best_gains(self._overall)):
            return f"No skill clearly helps on average {play}."
        most = f"{points(gains[0].effect, unit='points')} on average"
        skills = and_list([each.skill for each in gains])
        if len(gains) > 1:
            return f"No skill is clearly worth the most {play}: {skills} cannot be told apart, at up to {most}."
        if len(self._overall) > 1:
            return f"{skills} is worth the most {play}: {most}."
        return f"{skills} is worth {most} {play}."

    def _who_gains(self) -> Section:
        by_team = ([each for each in self._by_team if each.team == name] for name in self._run.names)
        tops = [each for own in by_team for each in best_gains(own) or best_first(own)[:1]]
        answer = "No skill clearly helps any team."
        if gains := best_gains(self._by_team):
            most = points(gains[0].effect, unit="points")
            told = [f"{each.skill} on {each.team}" for each in gains]
            answer = f"The largest gain is that of {told[0]}: {most}."
            if len(gains) > 1:
                answer = f"No gain is clearly the largest: {some_of(told)} cannot be told apart, at up to {most}."
        everything = replace(skills_table(self._by_team), caption="Every skill for every team", collapsed=True)
        note = (
            "A team has a row for each skill that could be its best. "
            "If no skill clearly helps it, it has one row, for the highest effect measured."
        )
        return Section("Which skill suits each team best?", answer, [skills_table(tops), note, everything])
