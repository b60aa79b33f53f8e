"""Whom each team should make leader, when there are too many teams for a matrix of one against the other."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import reduce
from itertools import product
from typing import Any, Self

from simcore.contract import AnyMatchup
from simcore.streams import key_of

from ..views.document import Section, Table
from ..views.numbers import counted, listed, percent
from .leader_picks import NO_LEADER
from .ledger import Ledger, afresh
from .outcomes import Outcomes
from .runs import EFFECT_POINTS, MATCH_POINTS, Run
from .seats import Seat, seats_of

MOST_LINEUPS = 8  # of the other teams' leaders, for each team's choice
Lineup = tuple[str, ...]  # a leader for each team


@dataclass(frozen=True)
class LeaderCouncil:
    """Each of a team's leaders is tried against the same line-ups of the other teams' leaders."""

    run: Run
    seats: Sequence[Seat]
    tried: Mapping[tuple[Seat, str], Outcomes]
    picks: Mapping[Seat, tuple[str, Outcomes]]  # confirmed on fresh dice, as is the fairest
    fairest: tuple[Lineup, Outcomes]

    @classmethod
    def search(cls, run: Run, ledger: Ledger) -> Self | None:
        """None if no figure could lead."""
        leadership, seats = run.setup.kit.leadership, seats_of(run.matchup)
        options = [dict(leadership.leaders(seat.team)) or {NO_LEADER: leadership.without(seat.team)} for seat in seats]
        if all(NO_LEADER in each for each in options):
            return None

        def matchup(lineup: Lineup, at: int) -> AnyMatchup:
            """Line-ups that are pooled have dice of their own, and those that differ only at this seat share them."""
            led = run.matchup
            for seat, choices, leader in zip(seats, options, lineup, strict=True):
                led = seat.taken_by(choices[leader], led)
            others = [list(choices).index(leader) for choices, leader in zip(options, lineup, strict=True)]
            return replace(led, stream=key_of("council", *others[:at], *others[at + 1 :]))

        tried, picks = {}, {}
        played: dict[Lineup, tuple[AnyMatchup, Outcomes]] = {}
        for at, seat in enumerate(seats):
            lineups = {leader: _lineups(options, at, leader) for leader in options[at] if leader != NO_LEADER}
            for leader, group in lineups.items():
                cells = [matchup(each, at) for each in group]
                outcomes = ledger.outcomes(cells, run.battles(EFFECT_POINTS, matchups=len(cells)))
                tried[seat, leader] = _pooled(outcomes)
                played |= dict(zip(group, zip(cells, outcomes, strict=True), strict=True))
            if lineups:
                best = max(lineups, key=lambda leader: tried[seat, leader].scores[seat.side].value)
                cells = [afresh(matchup(each, at)) for each in lineups[best]]
                picks[seat] = best, _pooled(ledger.outcomes(cells, run.battles(MATCH_POINTS, matchups=len(cells))))
        fairest = min(played, key=lambda lineup: played[lineup][1].unevenness)
        (confirmed,) = ledger.outcomes([afresh(played[fairest][0])], run.battles(MATCH_POINTS))
        return cls(run, seats, tried, picks, (fairest, confirmed))

    def to_dict(self) -> dict[str, Any]:
        band, (lineup, outcomes) = self.run.options.band, self.fairest

        def row(seat: Seat, leader: str, result: Outcomes) -> dict[str, Any]:
            scored = {key: value for key, value in result.row(band, seat.side).items() if key != "verdict"}
            return {"team": seat.name, "leader": leader, **scored}

        return {
            "leader_scores": [row(*choice, result) for choice, result in self.tried.items()],
            "best_leaders": [row(seat, *pick) for seat, pick in self.picks.items()],
            "fairest_leaders": {
                "leaders": [row(seat, leader, outcomes) for seat, leader in zip(self.seats, lineup, strict=True)],
                "verdict": str(outcomes.verdict(band)),
            },
        }

    def sections(self) -> list[Section]:
        run, (lineup, outcomes) = self.run, self.fairest
        picks = [
            f"{leader} for {seat.name}, at {percent(result.scores[seat.side])}"
            for seat, (leader, result) in self.picks.items()
        ]
        rows = [
            [seat.name, leader, percent(result.scores[seat.side]), f"{result.battles:,}"]
            for (seat, leader), result in self.tried.items()
        ]
        caption = (
            f"The score of the team's side, averaged over up to {counted(MOST_LINEUPS, 'line-up')} of the other "
            "teams' leaders. The picks above were played again on fresh dice."
        )
        table = Table(["Team", "Leader", "Score", "Battles"], rows, caption)
        led = [
            f"{leader} for {seat.name}" for seat, leader in zip(self.seats, lineup, strict=True) if seat in self.picks
        ]
        fairest = f"Of the line-ups tried, {listed(led)}. {outcomes.sentence(run.names, run.options.band, run.play)}"
        return [
            Section("Who should lead?", f"The best on average: {'; '.join(picks)}.", [table]),
            Section("Which leaders make the fairest fight?", fairest),
        ]


def _lineups(options: Sequence[Mapping[str, Any]], at: int, leader: str) -> list[Lineup]:
    """All of them if they are few. If not, some in which each other team's leaders come up about equally often."""
    choices = [[leader] if place == at else list(each) for place, each in enumerate(options)]
    if math.prod(map(len, choices)) <= MOST_LINEUPS:
        return list(product(*choices))
    columns = [
        [each[turn % len(each)] for turn in sorted(range(MOST_LINEUPS), key=lambda turn: key_of(place, turn))]
        for place, each in enumerate(choices)
    ]
    return list(dict.fromkeys(zip(*columns, strict=True)))


def _pooled(outcomes: Sequence[Outcomes]) -> Outcomes:
    return reduce(Outcomes.plus, outcomes)
