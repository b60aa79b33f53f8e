"""A required verdict: which matchups of a result have another?"""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from ..inputs.values import one_of
from ..stats.verdicts import Verdict
from ..views.formatting import percent

JUDGING = ("match", "tournament")  # the questions that give verdicts


class Judged(NamedTuple):
    """A matchup's verdict, and the score of its first team."""

    matchup: str
    verdict: str
    value: float
    low: float
    high: float

    def __str__(self) -> str:
        advice = ", which more battles may settle" if self.verdict == Verdict.UNDECIDED else ""
        return f"{self.matchup}: {self.verdict} at {percent(self)}{advice}"


def required(verdict: object) -> Verdict:
    return one_of(verdict, {str(Verdict.FAIR): Verdict.FAIR}, "verdict to require")


def judged_in(question: str, data: Mapping[str, Any]) -> Iterator[Judged]:
    """From a result's JSON. A pair that a tournament confirmed on fresh dice is judged by those."""
    if question == "match":
        first, names = data["teams"][0], " v ".join(team["name"] for team in data["teams"])
        yield Judged(names, data["verdict"], first["score"], first["score_low"], first["score_high"])
    elif question == "tournament":
        pairs = {(row["first"], row["second"]): row for key in ("pairs", "fairest", "least_fair") for row in data[key]}
        for names_of_pair, row in pairs.items():
            yield Judged(" v ".join(names_of_pair), row["verdict"], row["score"], row["low"], row["high"])
