"""Who beats whom, over every pair of a league of rosters?"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Unpack

from ...loading.teams import RosterLike
from ...simulation.outcomes import Judged, Outcomes
from ...simulation.reporting import JsonTable, fairest_sentence, margin_note
from ...simulation.request import CELL_POINTS, MatchOptions, PreparedRun, Request, with_options
from ...stats.intervals import columns, contenders
from ...views.charts import Mark, Scale, heatmap, intervals
from ...views.document import Chart, Document, Lines, Section, Table
from ...views.formatting import and_list, counted, number, percent, some_of
from ...views.result import Result, Rows, data_frame
from .standings import Pair, Standings, play_league

if TYPE_CHECKING:
    from pandas import DataFrame

CYCLES_SHOWN, CYCLES_LISTED = 5, 1000  # the clearest, for people and for programs


@with_options
def tournament(*rosters: RosterLike, **options: Unpack[MatchOptions]) -> "TournamentResult":
    """Play every pair of these rosters, or of the rosters in these folders, and rate the teams.

    `precision` is the margin on each pair's score, in points (1.5 by default); or give the `battles` for each pair.
    """
    request = Request("tournament", rosters, **options)
    setup = request.load(together=False)
    setup.require_even()
    run = PreparedRun(request, setup, CELL_POINTS)
    return TournamentResult(run, play_league(run))


@dataclass(frozen=True, repr=False)
class TournamentResult(Result):
    """This is the answer of `tournament`.

    Attributes:
        table, ratings: The DataFrame has a row for each team, the best first.
        matrix: The DataFrame has each row's score against each column.
        pairs: The DataFrame has a row for each pair, with the better-rated team first.
        cycles: In each list of names, a team beats the next and the last beats the first. The clearest comes first.
    """

    _run: PreparedRun
    _standings: Standings

    ratings = JsonTable()
    pairs = JsonTable()

    @property
    def matrix(self) -> "DataFrame":
        names = self._standings.names
        return data_frame([dict(zip(names, row, strict=True)) for row in self._cells()]).set_axis(names).astype(float)

    @property
    def cycles(self) -> list[list[str]]:
        return [[self._standings.names[team] for team in ring] for ring in self._standings.cycles]

    def judged(self) -> Iterator[Judged]:
        """Yield each pair with its verdict. A pair that was confirmed on fresh dice is judged by those."""
        for pair, outcomes in self._standings.latest.items():
            yield outcomes.judged(self._title(pair), self._run.band)

    def rows(self) -> Rows:
        return [
            {"name": team.name, **columns("rating", team.rating, ""), **columns("score", team.score)}
            | {**columns("mix", team.mix), "unbeaten": team.unbeaten, "battles": team.score.count}
            for team in self._standings.teams
        ]

    def to_dict(self) -> dict[str, Any]:
        standings = self._standings
        return {
            "ratings": self.rows(),
            "battles": standings.battles,
            "matrix": self._cells(),
            "pairs": self._pair_rows(standings.pairs),
            "cycles": self.cycles[:CYCLES_LISTED],
            "cycle_count": len(standings.cycles),
            "equilibrium": [{"name": team.name, **columns("share", team.mix, "")} for team in standings.played_teams],
            "fairest": self._pair_rows(standings.fairest),
            "least_fair": self._pair_rows(standings.least_fair),
            **self._run.record(),
        }

    def document(self) -> Document:
        standings = self._standings
        sections = [self._strongest(), self._who_beats_whom(), self._what_to_bring(), self._fair_pairs()]
        battles = f"{counted(standings.battles, 'battle')} for each of {counted(len(standings.pairs), 'pair')}"
        return self._run.document(f"A tournament of {len(standings.teams)} teams", sections, battles)

    def _strongest(self) -> Section:
        teams = self._standings.teams
        top = contenders({team: team.rating for team in teams})
        play = self._run.play
        names = [team.name for team in top]
        score = percent(top[0].score)
        if len(top) == 1:
            answer = f"{names[0]} rates highest {play}, scoring {score} against the field."
        elif len(top) < len(teams) and len({team.twin_group for team in top}) == 1:
            twins = f"{and_list(names)}, which differ only in name,"
            answer = f"{twins} rate highest {play}, scoring {score} against the field."
        else:
            answer = f"No team is clearly strongest {play}: the ratings of {some_of(names)} cannot be told apart."
        marks = [Mark(team.name, team.rating, number(team.rating, interval=False, signed=True)) for team in teams]
        caption = "Ratings average 0, and a lead of 400 is odds of ten to one. Their intervals hold jointly."
        if len({team.twin_group for team in teams}) < len(teams):
            caption += " Teams that differ only in name share their figures."
        description = "Bradley-Terry ratings. A hollow dot cannot be told from the average."
        chart = intervals(description, marks, Scale("Rating", 0, factor=1))
        rows = [[team.name, number(team.rating, signed=True), percent(team.score)] for team in teams]
        floors = [f"{team.name} won every battle, so its rating is only a floor." for team in teams if team.unbeaten]
        floors += [
            f"{team.name} lost every battle, so its rating is only a ceiling." for team in teams if not team.score.value
        ]
        return Section("Who is strongest?", answer, [chart, Table(["Team", "Rating", "Score"], rows, caption), *floors])

    def _who_beats_whom(self) -> Section:
        standings = self._standings
        rings = [self._ring_words(ring) for ring in standings.cycles[:CYCLES_SHOWN]]
        answer = "No rock-paper-scissors cycle stands out from the dice."
        if rings:
            answer = f"The ratings hide {counted(len(standings.cycles), 'rock-paper-scissors cycle')}."
        if len(standings.cycles) > CYCLES_SHOWN:
            answer += f" These are the {CYCLES_SHOWN} clearest."
        every_pair = self._pairs_table(standings.pairs, "Every pair", collapsed=True)
        return Section("Who beats whom?", answer, [*([Lines(rings)] if rings else []), self._heatmap(), every_pair])

    def _ring_words(self, ring: tuple[int, ...]) -> str:
        names, score = self._standings.names, self._standings.score
        edges = zip(ring, (*ring[1:], ring[0]), strict=True)
        wins = [f"beats {names[loser]} ({percent(score(winner, loser), interval=False)})" for winner, loser in edges]
        return f"{names[ring[0]]} {', which '.join(wins)}."

    def _heatmap(self) -> Chart:
        names = self._standings.names
        numbers = [str(place) for place in range(1, len(names) + 1)]
        labels = [f"{place} {name}" for place, name in zip(numbers, names, strict=True)]
        description = f"Each row's score against each column. {margin_note(list(self._standings.pairs.values()))}"
        return heatmap(description, self._cells(), (labels, numbers))

    def _what_to_bring(self) -> Section:
        standings, heading = self._standings, "Which team should you bring?"
        teams = range(len(standings.teams))
        safe = [team for team in teams if not any(standings.beats(other, team) for other in teams)]
        names = [standings.names[team] for team in safe]
        rest = [team for team in teams if team not in safe]
        played = standings.played_teams
        if not safe:
            shares = and_list([f"{team.name} {percent(team.mix, interval=False)}" for team in played])
            answer = f"No one team is safe, but on these scores no team beats this mix: {shares}."
        elif len(safe) > 1:
            answer = f"No one team stands out: no team clearly beats {some_of(names, 'or')}."
        elif level := [standings.names[other] for other in rest if not standings.beats(safe[0], other)]:
            answer = f"{names[0]} is the only team that none clearly beats, but it may not beat {some_of(level, 'or')}."
        else:
            return Section(heading, f"{names[0]}: it clearly beats every other team.")
        rows = [[team.name, percent(team.mix)] for team in standings.teams if team.mix.high]
        caption = "The equilibrium of these scores. Its ranges come from redrawing every pair's score within its error."
        return Section(heading, answer, [Table(["Team", "Share of games"], rows, caption)])

    def _fair_pairs(self) -> Section:
        standings, run = self._standings, self._run
        pair, outcomes = next(iter(standings.fairest.items()))
        others = [each for other, each in standings.latest.items() if other != pair]
        verdict = f"{outcomes.verdict(run.band)}, at {percent(outcomes.score)}"
        rest = f"is {self._title(pair)}, which on fresh dice is {verdict}."
        answer = fairest_sentence(outcomes, others, "pair", rest, "most even")
        extremes = {**standings.fairest, **dict(reversed(list(standings.least_fair.items())))}
        caption = f"From {counted(outcomes.battles, 'fresh battle')}."
        if least_fair := len(standings.least_fair):
            caption += f" These seemed the {len(standings.fairest)} fairest and the {least_fair} least fair."
        return Section("Which pairs make a fair fight?", answer, [self._pairs_table(extremes, caption)])

    def _pairs_table(self, pairs: Mapping[Pair, Outcomes], caption: str, collapsed: bool = False) -> Table:
        band = self._run.band
        rows = [[self._title(pair), percent(each.score), str(each.verdict(band))] for pair, each in pairs.items()]
        return Table(["Pair", "First team's score", "Verdict"], rows, caption, collapsed)

    def _title(self, pair: Pair) -> str:
        return " v ".join(self._standings.names[team] for team in pair)

    def _pair_rows(self, pairs: Mapping[Pair, Outcomes]) -> Rows:
        names, band = self._standings.names, self._run.band
        return [{"first": names[a], "second": names[b], **outcomes.row(band)} for (a, b), outcomes in pairs.items()]

    def _cells(self) -> list[list[float | None]]:
        teams = range(len(self._standings.teams))
        score = self._standings.score
        return [[None if row == column else score(row, column).value for column in teams] for row in teams]
