"""Find which skill beats which, whom each of two teams should make leader, and the fairest pairing."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import product
from typing import Any, NamedTuple, Self

from simcore.contract import AnyMatchup

from ...simulation.outcomes import Outcomes
from ...simulation.reporting import fairest_sentence, margin_note, without_empty_columns
from ...simulation.request import CELL_POINTS, MATCH_POINTS, PreparedRun
from ...simulation.simulator import Simulator
from ...stats.intervals import contenders
from ...views.charts import heatmap
from ...views.document import Chart, Section, Table
from ...views.formatting import and_list, counted, percent
from .seats import NO_LEADER, NO_SKILL, leader_names, leader_options, with_skill, with_twins

TEAMS = (0, 1)


class Pairing(NamedTuple):
    """A pairing has the first team's option, and the second's."""

    first: str
    second: str


@dataclass(frozen=True)
class Pairings:
    """Two teams each have a choice to make, and every option of one has been played against every one of the other."""

    matchups: Mapping[Pairing, AnyMatchup]
    outcomes: Mapping[Pairing, Outcomes]
    fairest: Pairing  # as searched, before any cell was played again

    def options(self, team: int) -> list[str]:
        return list(dict.fromkeys(cell[team] for cell in self.matchups))

    def best_replies(self, team: int, enemy_option: str) -> list[Pairing]:
        """Return the best reply, and after it those that cannot be told from it."""
        facing = [cell for cell in self.matchups if cell[1 - team] == enemy_option]
        return contenders({cell: self.outcomes[cell].scores[team] for cell in facing})

    def replies(self) -> list[tuple[int, list[Pairing]]]:
        """List each team's best replies to each of the enemy's options."""
        return [(team, self.best_replies(team, enemy)) for team in TEAMS for enemy in self.options(1 - team)]

    def safest(self, team: int) -> list[Pairing]:
        """Return the best of the options' worst cases, and after it those that cannot be told from it."""
        worst_cases = [self.best_replies(1 - team, option)[0] for option in self.options(team)]
        return contenders({cell: self.outcomes[cell].scores[team] for cell in worst_cases})

    def updated(self, replayed: Mapping[AnyMatchup, Outcomes]) -> Self:
        """Put these runs in place of the first, so that a pairing has one score wherever it is shown."""
        latest = {cell: replayed.get(matchup, self.outcomes[cell]) for cell, matchup in self.matchups.items()}
        return replace(self, outcomes=latest)

    def rows(self, band: float) -> list[dict[str, Any]]:
        return [cell._asdict() | outcomes.row(band) for cell, outcomes in self.outcomes.items()]

    def fairest_row(self, band: float) -> dict[str, Any]:
        return self.fairest._asdict() | self.outcomes[self.fairest].row(band)

    def parts(self, teams: Sequence[str], what: str) -> list[Chart | Table]:
        rows = self.options(0)
        columns = self.options(1)
        cells = [[self.outcomes[Pairing(row, column)].score.value for column in columns] for row in rows]
        description = f"The score of {teams[0]} (rows) against {teams[1]} (columns), by {what}. "
        description += margin_note(list(self.outcomes.values()))
        chart = heatmap(description, cells, (rows, columns), (teams[0], teams[1]))
        pairings = [[*cell, percent(outcomes.score)] for cell, outcomes in self.outcomes.items()]
        return [chart, Table([*teams, "First team's score"], pairings, "Every cell with its interval", collapsed=True)]


def _play_pairings(
    simulator: Simulator, matchup: AnyMatchup, choices: Sequence[Sequence[Mapping[str, Any]]], battles: int
) -> Iterator[Pairings]:
    """Yield a matrix for each choice, which holds both teams' variants by name."""
    grids = [
        {Pairing(a, b): replace(matchup, teams=(first[a], second[b])) for a, b in product(first, second)}
        for first, second in choices
    ]
    played = iter(simulator.outcomes([each for grid in grids for each in grid.values()], battles))
    for grid in grids:
        outcomes = {cell: next(played) for cell in grid}
        yield Pairings(grid, outcomes, min(grid, key=lambda cell: outcomes[cell].unevenness))


@dataclass(frozen=True)
class TwoTeamLeaders:
    """Every cell that is picked has been played again on fresh dice, and the matrices hold that run."""

    run: PreparedRun
    skills: Pairings
    leaders: Pairings | None  # None if neither team has a figure who could lead

    @classmethod
    def search(cls, run: PreparedRun, simulator: Simulator) -> Self:
        leadership, teams = run.adapter.leadership, run.matchup.teams
        choices = [[{NO_SKILL: leadership.without(team), **leadership.skills(team)} for team in teams]]
        if any(map(leadership.leaders, teams)):
            choices.append([leader_options(leadership, team) for team in teams])
        skills, *others = _play_pairings(simulator, run.matchup, choices, run.battles(CELL_POINTS))
        leaders = others[0] if others else None
        picks = [each.matchups[each.fairest] for each in (skills, *others)]
        replayed: dict[AnyMatchup, Outcomes] = {}
        # A replay can unseat a best reply, and then its successor is replayed. A worst case is an enemy's best reply.
        while due := [each for each in (*picks, *_best_replies(leaders)) if each not in replayed]:
            replayed |= zip(due, simulator.on_fresh_dice(due, run.battles(MATCH_POINTS)), strict=True)
            leaders = leaders and leaders.updated(replayed)
        return cls(run, skills.updated(replayed), leaders)

    def to_dict(self) -> dict[str, Any]:
        leaders, band = self.leaders, self.run.band
        return {
            "skill_matrix": self.skills.rows(band),
            "fairest_skills": self.skills.fairest_row(band),
            "leader_matrix": leaders.rows(band) if leaders else [],
            "best_replies": [self._pick_row(leaders, *each) for each in leaders.replies()] if leaders else [],
            "safest_picks": [self._pick_row(leaders, team, leaders.safest(team)) for team in TEAMS] if leaders else [],
            "fairest_leaders": leaders.fairest_row(band) if leaders else None,
        }

    def sections(self) -> list[Section]:
        parts = self.skills.parts(self.run.names, "leadership skill")
        skills = Section("Skill against skill", self._fairest_skills_words(), parts)
        if self.leaders is None:
            return [skills]
        answer = self._fairest_words(self.leaders, *map(with_twins, self.run.matchup.teams, self.leaders.fairest))
        return [self._who_should_lead(self.leaders), Section("Which leaders make the fairest fight?", answer), skills]

    def _who_should_lead(self, leaders: Pairings) -> Section:
        rows = []
        for team, (cell, *level) in leaders.replies():
            enemy, own = (with_twins(self.run.matchup.teams[side], cell[side]) for side in (1 - team, team))
            as_good = and_list([name for each in level for name in self._names(team, each[team])])
            rows.append([self.run.names[team], enemy, own, percent(leaders.outcomes[cell].scores[team]), as_good])
        battles = counted(leaders.outcomes[leaders.safest(0)[0]].battles, "fresh battle")
        answer = " ".join(self._safest_words(leaders, team) for team in TEAMS)
        caption = (
            f"Each score is from {battles}. Here each figure leads with its own skill against an enemy leader's, "
            "so the best leader need not have the skill that gains most against none."
        )
        table = without_empty_columns(["Team", "Enemy leader", "Best reply", "Score", "May be as good"], rows, caption)
        return Section("Who should lead?", answer, [table, *leaders.parts(self.run.names, "leader")])

    def _safest_words(self, leaders: Pairings, team: int) -> str:
        cells = leaders.safest(team)
        name = self.run.names[team]
        if cells[0][team] == NO_LEADER:
            return f"No figure of {name} has a leadership skill."
        picks = [with_skill(self.run, self.run.matchup.teams[team], cell[team]) for cell in cells]
        worst = [leaders.outcomes[cell].scores[team] for cell in cells]
        if len(cells) > 1:
            told = [f"{pick}, at {percent(score)}" for pick, score in zip(picks, worst, strict=True)]
            return (
                f"No blind pick for {name} is clearly the safest. "
                f"These worst cases cannot be told apart: {'; '.join(told)}."
            )
        pick = "The safest blind pick" if len(leaders.options(team)) > 1 else "The only choice"
        return f"{pick} for {name} is {picks[0]}, who scores {percent(worst[0])} at worst."

    def _fairest_skills_words(self) -> str:
        cell, leadership = self.skills.fairest, self.run.adapter.leadership
        lacking = [
            f"no figure of {team.name} has {skill}"
            for team, skill in zip(self.run.matchup.teams, cell, strict=True)
            if skill != NO_SKILL and not leadership.is_printed(team, skill)
        ]
        words = self._fairest_words(self.skills, *cell)
        return f"{words} It needs a change of roster: {and_list(lacking)}." if lacking else words

    def _fairest_words(self, pairings: Pairings, first: str, second: str) -> str:
        run, outcomes = self.run, pairings.outcomes[pairings.fairest]
        others = [each for cell, each in pairings.outcomes.items() if cell != pairings.fairest]
        verdict = run.sentence(outcomes)
        rest = f"is {first} for {run.names[0]} against {second} for {run.names[1]}. {verdict}"
        return fairest_sentence(outcomes, others, "pairing", rest)

    def _names(self, team: int, leader: str) -> list[str]:
        return leader_names(self.run.matchup.teams[team], leader)

    def _pick_row(self, leaders: Pairings, team: int, cells: list[Pairing]) -> dict[str, Any]:
        """The first cell is the pick, and the others cannot be told from it."""
        leader, *level = (name for cell in cells for name in self._names(team, cell[team]))
        pick = {"team": self.run.names[team], "leader": leader, "enemy_leader": cells[0][1 - team]}
        return pick | leaders.outcomes[cells[0]].row(self.run.band, team) | {"level_with": "; ".join(level)}


def _best_replies(leaders: Pairings | None) -> list[AnyMatchup]:
    return [leaders.matchups[cells[0]] for _, cells in leaders.replies()] if leaders else []
