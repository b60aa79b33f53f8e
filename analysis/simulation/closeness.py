"""Measure how close the battles are, and what goes with winning. Even odds can hide a dull game."""

from bisect import bisect
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from simcore.arrays import Array, Mask
from simcore.counters import NOBODY, Tally
from simcore.records import Records

from ..stats.intervals import Estimate, Sums, columns, mean, share
from ..views import charts
from ..views.document import Chart, Section, Table
from ..views.formatting import counted, number, percent, points
from .outcomes import STALEMATE_SHARE, WHOLE, parts

_FINE = 10_000  # parts of a team's starting health, so that shares add up as whole numbers
_MOST_BARS = 30
_HOW_OFTEN = ("mostly", "only sometimes", "rarely")
_ROUT_RATES = (0.25, 0.5)


class BattleCourse(NamedTuple):
    """These arrays say how each battle went. The winner's figures mean nothing where nobody won."""

    won: Mask
    winner_health: Array  # in _FINE parts
    winner_figures: Array
    rout: Mask
    comeback: Mask
    lead_changes: Array


def course(records: Records, tally: Tally) -> BattleCourse:
    won = records.winner >= 0
    winner = (records.winner.clip(min=0), np.arange(len(won)))
    health = records.health[winner].astype(np.int64)
    starting = tally.starting_health[winner]
    snatched = won & (tally.ahead != NOBODY) & (tally.ahead != records.winner)
    return BattleCourse(
        won,
        winner_health=np.rint(health * _FINE / starting).clip(0, _FINE),
        winner_figures=records.figures[winner],
        rout=won & (3 * health >= 2 * starting),
        comeback=won & tally.fell_far_behind[winner],
        lead_changes=tally.lead_changes + snatched,
    )


class Closeness:
    """Closeness is measured from whole counts over the battles that were watched."""

    def __init__(self, names: Sequence[str]) -> None:
        self._names = names
        self._sums: defaultdict[object, Sums] = defaultdict(Sums)
        self._lengths: Counter[tuple[int, int]] = Counter()  # by winner and round

    def add(self, records: Records, tally: Tally) -> None:
        went = course(records, tally)
        scores = parts(records)
        samples: dict[object, Array] = {
            "rounds": records.rounds,
            "lead_changes": went.lead_changes,
            "winner_health": went.winner_health[went.won],
            "winner_figures": went.winner_figures[went.won],
            "rout": went.rout[went.won],
            "comeback": went.comeback[went.won],
        }
        for team, (score, place) in enumerate(zip(scores, records.place, strict=True)):
            samples["first", team], samples["second", team] = score[place == 0], score[place == 1]
            samples["blood", team] = score[tally.first_blood == team]
            samples["bled", team] = score[(tally.first_blood != team) & (tally.first_blood != NOBODY)]
        for key, values in samples.items():
            self._sums[key] += Sums.of(values)
        self._lengths.update(zip(records.winner.clip(min=NOBODY).tolist(), records.rounds.tolist(), strict=True))

    @property
    def battles(self) -> int:
        return self._sums["rounds"].count

    @property
    def measures(self) -> dict[str, Estimate | None]:
        """Return each measure by name. It is None where no battle gave it a meaning."""
        figures = self._sums["winner_figures"]
        return {
            "first_move_edge": self._edge("first", "second"),
            "first_blood_edge": self._edge("blood", "bled"),
            "rout_rate": self._share("rout"),
            "comeback_rate": self._share("comeback"),
            "winner_health": self._share("winner_health", _FINE),
            "winner_figures": mean(figures) if figures.count else None,
            "lead_changes": mean(self._sums["lead_changes"]),
            "rounds": mean(self._sums["rounds"]),
        }

    def to_dict(self) -> dict[str, Any]:
        keys = {key: value for name, each in self.measures.items() for key, value in columns(name, each).items()}
        return {"battles": self.battles, "decided": self._sums["rout"].count, **keys}

    def how_close(self) -> Section:
        measures = self.measures
        rows = [
            ["Winner's health left", percent(measures["winner_health"]), "of its starting health"],
            ["Winner's figures left", number(measures["winner_figures"]), "standing at the end"],
            ["Routs", percent(measures["rout_rate"]), "of wins keep 2/3 of their health"],
            ["Comebacks", percent(measures["comeback_rate"]), "of wins were 20 points behind"],
            ["Lead changes", number(measures["lead_changes"]), "a battle"],
            ["Length", number(measures["rounds"]), "rounds"],
        ]
        caption = f"From {counted(self.battles, 'battle')}, {self._sums['rout'].count:,} of them with a winner."
        return Section(
            "Are the battles close?", self._closeness(), [Table(["Measure", "Value", ""], rows, caption), self._chart()]
        )

    def what_wins(self) -> Section:
        cases = {"first": "Goes first", "second": "Goes second", "blood": "Draws first blood", "bled": "Another does"}
        teams = range(len(self._names))
        rows = [
            [words, *(percent(self._share((case, team), WHOLE)) for team in teams)] for case, words in cases.items()
        ]
        caption = "First blood is earned, so it is a sign of winning as well as a cause."
        table = Table(["Score when it", *self._names], rows, caption)
        return Section("What goes with winning?", self._advantages(), [table])

    def _closeness(self) -> str:
        health, routs, comebacks = map(self.measures.get, ("winner_health", "rout_rate", "comeback_rate"))
        if routs is None:
            return "There is no telling: no battle had a winner."
        # The answer takes in every one that the interval of the routs allows.
        words = _HOW_OFTEN[bisect(_ROUT_RATES, routs.low) : bisect(_ROUT_RATES, routs.high) + 1]
        how_often = "there are too few wins to say" if words == _HOW_OFTEN else " or ".join(words)
        if routs.count < (1 - STALEMATE_SHARE) * self.battles:
            how_often = f"of the {counted(routs.count, 'battle')} with a winner, {how_often}"
        kept, routed, recovered = (percent(each, interval=False) for each in (health, routs, comebacks))
        wins = f"{routed} of wins are routs and {recovered} are comebacks"
        return f"{how_often.capitalize()}: the winner keeps {kept} of its health, {wins}."

    def _advantages(self) -> str:
        order, blood = self.measures["first_move_edge"], self.measures["first_blood_edge"]
        if order is None:
            never = "second" if self._sums["first", 0].count else "first"
            going_first = f"the worth of going first is unknown, since it never went {never}"
        elif order.excludes(0):
            going_first = f"going first is worth {points(order, unit='points')}"
        else:
            going_first = f"going first makes no clear difference, at {points(order, unit='points')}"
        if blood is None:
            first_blood = f"{'no other side ever' if self._sums['blood', 0].count else 'it never'} drew the first blood"
        elif blood.excludes(0):
            first_blood = f"first blood goes with {points(blood, unit='points')}"
        else:
            first_blood = f"first blood goes with no clear difference, at {points(blood, unit='points')}"
        return f"For {self._names[0]}, {going_first}, and {first_blood}."

    def _chart(self) -> Chart:
        lengths = [rounds for _, rounds in self._lengths]
        shortest, longest = min(lengths), max(lengths)
        # A rare marathon would flatten the rest, so the last bar takes in the longest hundredth.
        by_length = np.bincount(lengths, list(self._lengths.values()))
        last = int(np.searchsorted(by_length.cumsum(), 0.99 * self.battles))
        step = (last - shortest) // _MOST_BARS + 1
        places = range(shortest, last + 1, step)
        heights = np.zeros((len(self._names) + 1, len(places)))
        for (winner, rounds), count in self._lengths.items():
            heights[winner, (min(rounds, last) - shortest) // step] += 100 * count / self.battles
        series = list(zip([*self._names, "No winner"], heights.tolist(), strict=True))
        tail = f" The last bar takes in longer ones, up to {longest} rounds." if longest > last else ""
        shown = series if heights[-1].any() else series[:-1]
        description = f"How long battles last, and who wins them.{tail}"
        return charts.bars(description, places, shown, ("Rounds", "% of battles"))

    def _share(self, key: object, whole: int = 1) -> Estimate | None:
        return share(self._sums[key], whole) if self._sums[key].count else None

    def _edge(self, having: str, lacking: str) -> Estimate | None:
        """Return the first team's score in one kind of battle, less its score in another."""
        scores = self._share((having, 0), WHOLE), self._share((lacking, 0), WHOLE)
        return scores[0].less(scores[1]) if scores[0] and scores[1] else None
