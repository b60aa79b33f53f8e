"""Which skill beats which, whom each of two teams should make leader, and the fairest pairing."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self

from simcore.contract import AnyMatchup

from ..views.document import Section, Table
from ..views.numbers import counted, percent
from .ledger import Ledger, afresh
from .outcomes import Outcomes
from .pairings import Cell, Pairings, play_pairings
from .runs import CELL_POINTS, MATCH_POINTS, Run

NO_SKILL, NO_LEADER = "No skill", "No leader"
TEAMS = (0, 1)


@dataclass(frozen=True)
class LeaderPicks:
    run: Run
    skills: Pairings
    leaders: Pairings | None  # None if neither team has a figure who could lead
    confirmed: Mapping[AnyMatchup, Outcomes]

    @classmethod
    def search(cls, run: Run, ledger: Ledger) -> Self:
        leadership, teams = run.setup.kit.leadership, run.matchup.teams
        choices = [[{NO_SKILL: leadership.without(team), **leadership.skills(team)} for team in teams]]
        if any(map(leadership.leaders, teams)):
            choices.append([dict(leadership.leaders(team)) or {NO_LEADER: leadership.without(team)} for team in teams])
        skills, *others = play_pairings(ledger, run.matchup, choices, run.battles(CELL_POINTS))
        picks = [skills.matchups[skills.fairest()]]
        for leaders in others:
            # A safest pick's worst case is an enemy's best reply, so it is among these.
            picks += [leaders.matchups[cell] for cell in (leaders.fairest(), *(cell for _, cell in _replies(leaders)))]
        confirmed = ledger.outcomes([afresh(pick) for pick in picks], run.battles(MATCH_POINTS))
        return cls(run, skills, others[0] if others else None, dict(zip(picks, confirmed, strict=True)))

    def to_dict(self) -> dict[str, Any]:
        leaders, band = self.leaders, self.run.options.band
        return {
            "skill_matrix": self.skills.rows(band),
            "fairest_skills": self._fairest_row(self.skills),
            "leader_matrix": leaders.rows(band) if leaders else [],
            "best_replies": [self._pick_row(leaders, *each) for each in _replies(leaders)] if leaders else [],
            "safest_picks": [self._pick_row(leaders, team, leaders.safest(team)) for team in TEAMS] if leaders else [],
            "fairest_leaders": self._fairest_row(leaders) if leaders else None,
        }

    def sections(self) -> list[Section]:
        answer = f"The fairest pairing of skills is {self._fairest_words(self.skills)}"
        skills = Section("Skill against skill", answer, self.skills.parts("leadership skill"))
        if self.leaders is None:
            return [skills]
        fairest = Section("Which leaders make the fairest fight?", self._fairest_words(self.leaders))
        return [self._who_should_lead(self.leaders), fairest, skills]

    def _who_should_lead(self, leaders: Pairings) -> Section:
        names = self.run.names
        rows = [
            [names[team], cell[1 - team], cell[team], percent(self._confirmed(leaders, cell).scores[team])]
            for team, cell in _replies(leaders)
        ]
        battles = counted(self._confirmed(leaders, leaders.fairest()).battles, "fresh battle")
        table = Table(["Team", "Enemy leader", "Best reply", "Score"], rows, f"Each score is from {battles}.")
        answer = " ".join(self._safest_words(leaders, team) for team in TEAMS)
        return Section("Who should lead?", answer, [table, *leaders.parts("leader")])

    def _safest_words(self, leaders: Pairings, team: int) -> str:
        cell, name = leaders.safest(team), self.run.names[team]
        if cell[team] == NO_LEADER:
            return f"No figure of {name} has a leadership skill."
        pick = "The safest blind pick" if len(leaders.options(team)) > 1 else "The only choice"
        worst = percent(self._confirmed(leaders, cell).scores[team])
        return f"{pick} for {name} is {cell[team]}, who scores {worst} at worst."

    def _fairest_words(self, pairings: Pairings) -> str:
        cell, run = pairings.fairest(), self.run
        verdict = self._confirmed(pairings, cell).sentence(run.names, run.options.band, run.play)
        return f"{cell.first} for {run.names[0]} against {cell.second} for {run.names[1]}. {verdict}"

    def _confirmed(self, pairings: Pairings, cell: Cell) -> Outcomes:
        return self.confirmed[pairings.matchups[cell]]

    def _fairest_row(self, pairings: Pairings) -> dict[str, Any]:
        cell = pairings.fairest()
        return cell._asdict() | self._confirmed(pairings, cell).row(self.run.options.band)

    def _pick_row(self, leaders: Pairings, team: int, cell: Cell) -> dict[str, Any]:
        pick = {"team": self.run.names[team], "leader": cell[team], "enemy_leader": cell[1 - team]}
        return pick | self._confirmed(leaders, cell).row(self.run.options.band, team)


def _replies(leaders: Pairings) -> list[tuple[int, Cell]]:
    """Each team's best reply to each enemy leader."""
    return [(team, leaders.best_reply(team, enemy)) for team in TEAMS for enemy in leaders.options(1 - team)]
