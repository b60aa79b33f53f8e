"""The name and tactic of every figure in an arena, which the rules themselves never need."""

from collections.abc import Collection, Sequence

import numpy as np

from ...arrays import Mask
from ...scripts import is_called
from ..engine.tables import FigureTables, WarMarvelMatchup


class FigureNames:
    """Tables are by `figure_id`."""

    def __init__(self, tables: FigureTables, matchups: Sequence[WarMarvelMatchup]) -> None:
        self._tables, self._matchups = tables, matchups
        names = [[*(figure.name for side in each.teams for figure in side.figures), ""] for each in matchups]
        self.names = [
            names[figure_id // tables.rows][number] for figure_id, number in enumerate(tables.number.tolist())
        ]
        self._called: dict[Collection[str], Mask] = {}

    def playing(self, tactic: str) -> Mask:
        sides = enumerate(self._tables.side.tolist())
        return np.array(
            [self._matchups[figure_id // self._tables.rows].tactics[side] == tactic for figure_id, side in sides]
        )

    def called(self, names: tuple[str, ...]) -> Mask:
        if names not in self._called:
            self._called[names] = np.array([is_called(name, names) for name in self.names])
        return self._called[names]
