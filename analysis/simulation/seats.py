"""A seat is one team's place in a matchup, whether or not it has allies."""

from dataclasses import dataclass, field, replace
from typing import Any

from simcore.contract import AnyMatchup, teams_of

from .simulator import with_team


@dataclass(frozen=True)
class Seat:
    side: int  # its place in the matchup, which is also that of its score
    member: int
    team: Any = field(compare=False)

    @property
    def name(self) -> str:
        return str(self.team.name)

    def taken_by(self, team: Any, matchup: AnyMatchup) -> AnyMatchup:
        """Return the matchup with another team in this seat, and the same allies."""
        side = matchup.teams[self.side]
        members = [team if place == self.member else each for place, each in enumerate(teams_of(side))]
        return with_team(matchup, self.side, replace(side, members=tuple(members)) if len(members) > 1 else team)


def seats_of(matchup: AnyMatchup) -> list[Seat]:
    return [Seat(side, *each) for side, allies in enumerate(matchup.teams) for each in enumerate(teams_of(allies))]
