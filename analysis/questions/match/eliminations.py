"""With three or more sides, count who falls first and who fells whom."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import permutations
from typing import Any

import numpy as np

from simcore.counters import Tally
from simcore.records import Records

from ...simulation.outcomes import WHOLE
from ...stats.intervals import Estimate, Sums, columns, contenders, mean, rate, share
from ...views.document import Section, Table
from ...views.formatting import MISSING, and_list, column, counted, number, percent, some_of


class Eliminations:
    """Eliminations are counted over the battles that were watched. A side falls with its last figure."""

    def __init__(self, names: Sequence[str]) -> None:
        self._names = names
        self._battles = 0
        self._pairs = list(permutations(range(len(names)), 2))
        self._first: defaultdict[int, Sums] = defaultdict(Sums)
        self._fells: defaultdict[tuple[int, int], Sums] = defaultdict(Sums)
        self._finishes: Counter[tuple[int, int]] = Counter()

    def add(self, records: Records, tally: Tally) -> None:
        fallen = ~records.standing & (tally.last_fall > 0)
        moments = np.where(fallen, tally.last_fall, np.iinfo(tally.last_fall.dtype).max)
        first = fallen & (moments == moments.min(axis=0))
        for side, parts in enumerate(first * WHOLE // first.sum(axis=0).clip(min=1)):  # those that fall together share
            self._first[side] += Sums.of(parts)
        for side, victim in self._pairs:
            self._fells[side, victim] += Sums.of(tally.fells[side, victim])
            self._finishes[side, victim] += int((fallen[victim] & (tally.last_felled_by[victim] == side)).sum())
        self._battles += len(records.winner)

    def to_dict(self) -> dict[str, Any]:
        falls_first = [
            {"team": name, **columns("rate", self._falls_first(side), ""), "battles": self._battles}
            for side, name in enumerate(self._names)
        ]
        fells = [
            {"team": self._names[pair[0]], "victim": self._names[pair[1]]}
            | columns("figures", mean(self._fells[pair]))
            | columns("last_figure", rate(self._finishes[pair], self._battles))
            | {"battles": self._battles}
            for pair in self._pairs
        ]
        return {"falls_first": falls_first, "fells": fells}

    def sections(self) -> list[Section]:
        return [self._who_falls_first(), self._who_fells_whom()]

    def _falls_first(self, side: int) -> Estimate:
        return share(self._first[side], WHOLE)

    def _who_falls_first(self) -> Section:
        rates = {name: self._falls_first(side) for side, name in enumerate(self._names)}
        most, *level = contenders(rates)
        if level:
            answer = f"No side is clearly the first out most often: {and_list([most, *level])} cannot be told apart."
        else:
            answer = f"{most} is the first side out most often, in {percent(rates[most])} of battles."
        rows = [[name, percent(each)] for name, each in rates.items()]
        table = Table(["Side", "First out"], rows, f"From {counted(self._battles, 'battle')}.")
        return Section("Who falls first?", answer if rates[most].value else "No side ever fell.", [table])

    def _who_fells_whom(self) -> Section:
        means = {pair: mean(self._fells[pair]) for pair in self._pairs}
        sides = range(len(self._names))
        texts, margin = column(list(means.values()))
        cells = dict(zip(means, texts, strict=True))
        rows = [
            [name, *(cells.get((side, other), MISSING) for other in sides)] for side, name in enumerate(self._names)
        ]
        caption = f"Figures of each column that each row fells in a battle, to {margin} or better."
        finishes = [
            [self._names[side], self._names[victim], percent(rate(self._finishes[side, victim], self._battles))]
            for side, victim in self._pairs
        ]
        (side, victim), *level = pairs = contenders(means)
        most = number(means[side, victim], unit="figures")
        if not means[side, victim].value:
            answer = "No side felled a figure of another."
        elif level:
            tied = some_of([f"{self._names[by]} felling {self._names[of]}" for by, of in pairs])
            answer = f"No pair stands out. The most is {most} a battle, and {tied} cannot be told apart."
        else:
            answer = f"The most is {most} of {self._names[victim]} a battle, felled by {self._names[side]}."
        tables = [
            Table(["", *self._names], rows, caption),
            Table(["Side", "Finishes off", "Battles"], finishes, "Who fells each side's last figure", collapsed=True),
        ]
        return Section("Who fells whom?", answer, tables)
