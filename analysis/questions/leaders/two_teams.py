"""Which skill beats which, whom each of two teams should make leader, and the fairest pairing."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import product
from typing import Any, NamedTuple, Self

from simcore.contract import AnyMatchup

from ...simulation.outcomes import Outcomes
from ...simulation.reporting import as_fair, margin_note
from ...simulation.request import CELL_POINTS, MATCH_POINTS, PreparedRun
from ...simulation.simulator import Simulator, on_fresh_dice
from ...simulation.twins import named_together
from ...stats.intervals import contenders
from ...views import charts
from ...views.document import Chart, Section, Table
from ...views.formatting import and_list, counted, percent, whole_percent
from .leader_names import NO_LEADER, NO_SKILL, is_printed, leader_names, with_skill

TEAMS = (0, 1)


class Pairing(NamedTuple):
    """The first team's option, and the second's."""

    first: str
    second: str


@dataclass(frozen=True)
class Pairings:
    """Picks are made from the cells as searched. Confirm them afresh before reporting their scores."""

    teams: Sequence[str]
    matchups: Mapping[Pairing, AnyMatchup]
    outcomes: Mapping[Pairing, Outcomes]

    def options(self, team: int) -> list[str]:
        return list(dict.fromkeys(cell[team] for cell in self.matchups))

    def best_replies(self, team: int, enemy_option: str) -> list[Pairing]:
        """The best reply, and after it those that cannot be told from it."""
        facing = [cell for cell in self.matchups if cell[1 - team] == enemy_option]
        return contenders({cell: self.outcomes[cell].scores[team] for cell in facing})

    def replies(self) -> list[tuple[int, Pairing]]:
        """Each team's best reply to each of the enemy's options."""
        return [(team, self.best_replies(team, enemy)[0]) for team in TEAMS for enemy in self.options(1 - team)]

    def safest(self, team: int) -> list[Pairing]:
        """The worst case of the option for which that is best, and then of those that cannot be told from it."""
        worst_cases = [self.best_replies(1 - team, option)[0] for option in self.options(team)]
        return contenders({cell: self.outcomes[cell].scores[team] for cell in worst_cases})

    def fairest(self) -> Pairing:
        return min(self.matchups, key=lambda cell: self.outcomes[cell].unevenness)

    def updated(self, replayed: Mapping[AnyMatchup, Outcomes]) -> Self:
        """The matrix with these runs in place of the first, so that a pairing has one score wherever it is shown."""
        latest = {cell: replayed.get(matchup, self.outcomes[cell]) for cell, matchup in self.matchups.items()}
        return replace(self, outcomes=latest)

    def rows(self, band: float) -> list[dict[str, Any]]:
        return [cell._asdict() | outcomes.row(band) for cell, outcomes in self.outcomes.items()]

    def parts(self, what: str) -> list[Chart | Table]:
        rows, columns = self.options(0), self.options(1)
        cells = [[self._score(Pairing(row, column), 0) for column in columns] for row in rows]
        description = f"The score of {self.teams[0]} (rows) against {self.teams[1]} (columns), by {what}. "
        description += margin_note(list(self.outcomes.values()))
        texts = [[row, *map(whole_percent, scores)] for row, scores in zip(rows, cells, strict=True)]
        table = Table(["", *columns], texts, description)
        chart = charts.heatmap(description, cells, (rows, columns), (self.teams[0], self.teams[1]), table)
        pairings = [[*cell, percent(outcomes.scores[0])] for cell, outcomes in self.outcomes.items()]
        return [
            chart,
            Table([*self.teams, "First team's score"], pairings, "Every cell with its interval", folded=True),
        ]

    def _score(self, cell: Pairing, team: int) -> float:
        return self.outcomes[cell].scores[team].value


def play_pairings(
    simulator: Simulator, matchup: AnyMatchup, choices: Sequence[Sequence[Mapping[str, Any]]], battles: int
) -> list[Pairings]:
    """A matrix for each choice, which holds both teams' variants by name."""
    grids = [
        {Pairing(a, b): replace(matchup, teams=(first[a], second[b])) for a, b in product(first, second)}
        for first, second in choices
    ]
    outcomes = iter(simulator.outcomes([each for grid in grids for each in grid.values()], battles))
    return [
        Pairings([team.name for team in matchup.teams], grid, {cell: next(outcomes) for cell in grid}) for grid in grids
    ]


@dataclass(frozen=True)
class TwoTeamLeaders:
    """Every cell that is picked has been played again on fresh dice, and the matrices hold that run."""

    run: PreparedRun
    skills: Pairings
    leaders: Pairings | None  # None if neither team has a figure who could lead
    fairest_skills: Pairing
    fairest_leaders: Pairing | None

    @classmethod
    def search(cls, run: PreparedRun, simulator: Simulator) -> Self:
        leadership, teams = run.setup.adapter.leadership, run.matchup.teams
        choices = [[{NO_SKILL: leadership.without(team), **leadership.skills(team)} for team in teams]]
        if any(map(leadership.leaders, teams)):
            choices.append([dict(leadership.leaders(team)) or {NO_LEADER: leadership.without(team)} for team in teams])
        skills, *others = play_pairings(simulator, run.matchup, choices, run.battles(CELL_POINTS))
        leaders = others[0] if others else None
        fairest = skills.fairest(), leaders.fairest() if leaders else None
        picks = [each.matchups[each.fairest()] for each in (skills, *others)]
        replayed: dict[AnyMatchup, Outcomes] = {}
        # A replay can unseat a best reply, and then its successor is replayed. A worst case is an enemy's best reply.
        while due := [each for each in (*picks, *_best_replies(leaders)) if each not in replayed]:
            replayed |= zip(
                due, simulator.outcomes(list(map(on_fresh_dice, due)), run.battles(MATCH_POINTS)), strict=True
            )
            leaders = leaders and leaders.updated(replayed)
        return cls(run, skills.updated(replayed), leaders, *fairest)

    def to_dict(self) -> dict[str, Any]:
        leaders, band = self.leaders, self.run.options.band
        return {
            "skill_matrix": self.skills.rows(band),
            "fairest_skills": self._fairest_row(self.skills, self.fairest_skills),
            "leader_matrix": leaders.rows(band) if leaders else [],
            "best_replies": self._reply_rows(leaders) if leaders else [],
            "safest_picks": [self._pick_row(leaders, team, leaders.safest(team)) for team in TEAMS] if leaders else [],
            "fairest_leaders": self._fairest_row(leaders, self.fairest_leaders),
        }

    def sections(self) -> list[Section]:
        skills = Section("Skill against skill", self._fairest_skills_words(), self.skills.parts("leadership skill"))
        if self.leaders is None or self.fairest_leaders is None:
            return [skills]
        names = [named_together(self._names(team, self.fairest_leaders[team]), "or") for team in TEAMS]
        answer = self._fairest_words(self.leaders, self.fairest_leaders, Pairing(*names))
        return [self._who_should_lead(self.leaders), Section("Which leaders make the fairest fight?", answer), skills]

    def _who_should_lead(self, leaders: Pairings) -> Section:
        rows = []
        for team, cell in leaders.replies():
            _, *level = leaders.best_replies(team, cell[1 - team])
            rows.append(
                [
                    self.run.names[team],
                    *(named_together(self._names(side, cell[side]), "or") for side in (1 - team, team)),
                    percent(leaders.outcomes[cell].scores[team]),
                    and_list([name for each in level for name in self._names(team, each[team])]),
                ]
            )
        columns = ["Team", "Enemy leader", "Best reply", "Score", "May be as good"]
        if not any(row[-1] for row in rows):
            columns, rows = columns[:-1], [row[:-1] for row in rows]
        battles = counted(leaders.outcomes[leaders.safest(0)[0]].battles, "fresh battle")
        answer = " ".join(self._safest_words(leaders, team) for team in TEAMS)
        caption = (
            f"Each score is from {battles}. Here each figure leads with its own skill against an enemy leader's, "
            "so the best leader need not have the skill that gains most against none."
        )
        return Section("Who should lead?", answer, [Table(columns, rows, caption), *leaders.parts("leader")])

    def _safest_words(self, leaders: Pairings, team: int) -> str:
        cells, name = leaders.safest(team), self.run.names[team]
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
        cell, leadership = self.fairest_skills, self.run.setup.adapter.leadership
        lacking = [
            f"no figure of {team.name} has {skill}"
            for team, skill in zip(self.run.matchup.teams, cell, strict=True)
            if skill != NO_SKILL and not is_printed(leadership, team, skill)
        ]
        words = self._fairest_words(self.skills, cell, cell)
        return f"{words} It needs a change of roster: {and_list(lacking)}." if lacking else words

    def _fairest_words(self, pairings: Pairings, cell: Pairing, called: Pairing) -> str:
        run, outcomes = self.run, pairings.outcomes[cell]
        others = [each for other, each in pairings.outcomes.items() if other != cell]
        pairing = f"{called.first} for {run.names[0]} against {called.second} for {run.names[1]}"
        doubt = as_fair(outcomes, others, "pairing")
        opening = "One of the fairest pairings" if doubt else "The fairest pairing" if others else "The only pairing"
        return f"{opening} is {pairing}. {outcomes.sentence(run.names, run.options.band, run.play)}{doubt}"

    def _names(self, team: int, leader: str) -> list[str]:
        return leader_names(self.run.matchup.teams[team], leader)

    def _fairest_row(self, pairings: Pairings | None, cell: Pairing | None) -> Mapping[str, Any] | None:
        return cell._asdict() | pairings.outcomes[cell].row(self.run.options.band) if pairings and cell else None

    def _reply_rows(self, leaders: Pairings) -> list[dict[str, Any]]:
        replies = leaders.replies()
        return [self._pick_row(leaders, team, leaders.best_replies(team, cell[1 - team])) for team, cell in replies]

    def _pick_row(self, leaders: Pairings, team: int, cells: list[Pairing]) -> dict[str, Any]:
        """The first cell is the pick, and the others cannot be told from it."""
        leader, *level = (name for cell in cells for name in self._names(team, cell[team]))
        pick = {"team": self.run.names[team], "leader": leader, "enemy_leader": cells[0][1 - team]}
        return pick | leaders.outcomes[cells[0]].row(self.run.options.band, team) | {"level_with": "; ".join(level)}


def _best_replies(leaders: Pairings | None) -> list[AnyMatchup]:
    return [leaders.matchups[cell] for _, cell in leaders.replies()] if leaders else []
