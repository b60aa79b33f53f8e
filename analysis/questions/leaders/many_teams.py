"""Find whom each team should make leader, when there are too many teams for a matrix of one against the other."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import reduce
from itertools import product
from typing import Any, Self

from simcore.contract import AnyMatchup
from simcore.random_keys import key_of

from ...simulation.outcomes import Outcomes
from ...simulation.reporting import fairest_sentence
from ...simulation.request import EFFECT_POINTS, MATCH_POINTS, PreparedRun
from ...simulation.simulator import Simulator
from ...stats.intervals import contenders
from ...views.document import Section, Table
from ...views.formatting import and_list, counted, percent
from .seats import NO_LEADER, Seat, leader_names, leader_options, seats_of, with_skill, with_twins

MOST_LINEUPS = 8  # of the other teams' leaders, for each team's choice
LeaderLineup = tuple[str, ...]  # a leader for each team


@dataclass(frozen=True)
class ManyTeamLeaders:
    """Each of a team's leaders is tried against the same line-ups of the other teams' leaders."""

    run: PreparedRun
    seats: Sequence[Seat]
    tried: Mapping[tuple[Seat, str], Outcomes]
    picks: Mapping[Seat, list[str]]  # the best, whose score is from fresh dice, and those that cannot be told from it
    fairest: tuple[LeaderLineup, Outcomes]  # from fresh dice too
    other_lineups: Sequence[Outcomes]

    @classmethod
    def search(cls, run: PreparedRun, simulator: Simulator) -> Self | None:
        """Try every leader of every team, or return None if no figure could lead."""
        leadership = run.adapter.leadership
        seats = seats_of(run.matchup)
        options = [leader_options(leadership, seat.team) for seat in seats]
        if all(NO_LEADER in each for each in options):
            return None

        def matchup(lineup: LeaderLineup, at: int) -> AnyMatchup:
            """Line-ups that are pooled have dice of their own, and those that differ only at this seat share them."""
            led = run.matchup
            for seat, choices, leader in zip(seats, options, lineup, strict=True):
                led = seat.taken_by(choices[leader], led)
            others = [list(choices).index(leader) for choices, leader in zip(options, lineup, strict=True)]
            return replace(led, stream=key_of("council", *others[:at], *others[at + 1 :]))

        tried, picks = {}, {}
        played: dict[LeaderLineup, tuple[AnyMatchup, Outcomes]] = {}
        for at, seat in enumerate(seats):
            lineups = {leader: _lineups(options, at, leader) for leader in options[at] if leader != NO_LEADER}
            for leader, group in lineups.items():
                cells = [matchup(each, at) for each in group]
                outcomes = simulator.outcomes(cells, run.battles(EFFECT_POINTS, matchups=len(cells)))
                tried[seat, leader] = reduce(Outcomes.plus, outcomes)
                played |= dict(zip(group, zip(cells, outcomes, strict=True), strict=True))
            replayed = set()
            while lineups:  # a replay can unseat the best, and then its successor is replayed
                picks[seat] = contenders({leader: tried[seat, leader].scores[seat.side] for leader in lineups})
                if (best := picks[seat][0]) in replayed:
                    break
                cells = [matchup(each, at) for each in lineups[best]]
                outcomes = simulator.on_fresh_dice(cells, run.battles(MATCH_POINTS, matchups=len(cells)))
                tried[seat, best] = reduce(Outcomes.plus, outcomes)
                replayed.add(best)
        fairest = min(played, key=lambda lineup: played[lineup][1].unevenness)
        (confirmed,) = simulator.on_fresh_dice([played[fairest][0]], run.battles(MATCH_POINTS))
        others = [outcomes for lineup, (_, outcomes) in played.items() if lineup != fairest]
        return cls(run, seats, tried, picks, (fairest, confirmed), others)

    def to_dict(self) -> dict[str, Any]:
        band = self.run.band
        lineup, outcomes = self.fairest

        def row(seat: Seat, leader: str, result: Outcomes) -> dict[str, Any]:
            scored = {key: value for key, value in result.row(band, seat.side).items() if key != "verdict"}
            return {"team": seat.name, "leader": leader, **scored}

        return {
            "leader_scores": [row(*choice, result) for choice, result in self.tried.items()],
            "best_leaders": [
                row(seat, best, self.tried[seat, best]) | {"level_with": "; ".join(self._names(seat)[1:])}
                for seat, (best, *_) in self.picks.items()
            ],
            "fairest_leaders": {
                "leaders": [row(seat, leader, outcomes) for seat, leader in zip(self.seats, lineup, strict=True)],
                "verdict": str(outcomes.verdict(band)),
            },
        }

    def sections(self) -> list[Section]:
        run = self.run
        lineup, outcomes = self.fairest
        rows = [
            [seat.name, with_skill(run, seat.team, leader), percent(result.scores[seat.side]), f"{result.battles:,}"]
            for (seat, leader), result in self.tried.items()
        ]
        caption = (
            f"The score of the team's side, averaged over up to {counted(MOST_LINEUPS, 'line-up')} of the other "
            "teams' leaders. Each team's highest score is from a second run, on fresh dice."
        )
        table = Table(["Team", "Leader", "Score", "Battles"], rows, caption)
        led = [
            f"{with_twins(seat.team, leader)} for {seat.name}"
            for seat, leader in zip(self.seats, lineup, strict=True)
            if seat in self.picks
        ]
        rest = f"tried is {and_list(led)}. {run.sentence(outcomes)}"
        fairest = fairest_sentence(outcomes, self.other_lineups, "line-up", rest, alone="fairest")
        return [
            Section("Who should lead?", " ".join(map(self._best_words, self.picks)), [table]),
            Section("Which leaders make the fairest fight?", fairest),
        ]

    def _names(self, seat: Seat) -> list[str]:
        return [name for leader in self.picks[seat] for name in leader_names(seat.team, leader)]

    def _best_words(self, seat: Seat) -> str:
        told = [
            f"{with_skill(self.run, seat.team, leader)}, at {percent(self.tried[seat, leader].scores[seat.side])}"
            for leader in self.picks[seat]
        ]
        if len(told) > 1:
            return f"No leader is clearly best for {seat.name}. These cannot be told apart: {'; '.join(told)}."
        alone = sum(each == seat for each, _ in self.tried) == 1
        return f"{'The only choice' if alone else 'The best on average'} for {seat.name} is {told[0]}."


def _lineups(options: Sequence[Mapping[str, Any]], at: int, leader: str) -> list[LeaderLineup]:
    """List every line-up if they are few, or else some in which the others' leaders come up about equally often."""
    choices = [[leader] if place == at else list(each) for place, each in enumerate(options)]
    if math.prod(map(len, choices)) <= MOST_LINEUPS:
        return list(product(*choices))
    columns = [
        [each[turn % len(each)] for turn in sorted(range(MOST_LINEUPS), key=lambda turn: key_of(place, turn))]
        for place, each in enumerate(choices)
    ]
    return list(dict.fromkeys(zip(*columns, strict=True)))
