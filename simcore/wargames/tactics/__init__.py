"""A tactic is how a player chooses. It reads a state and fills in orders, and changes nothing."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from ...scripts import FigureNames, PythonTactic, Script
from ..engine.state import State
from ..engine.tables import FigureTables, WarGamesMatchup
from ..orders import Orders
from .python_tactic import checked
from .script import Scripted
from .simple import simple
from .tactician.choose import tactician

TACTICS: dict[str, Callable[[State], Orders]] = {"tactician": tactician, "simple": simple}


def prepared(tactic: str, tables: FigureTables, matchups: Sequence[WarGamesMatchup]) -> Callable[[State], Orders]:
    if isinstance(tactic, Script):
        names = FigureNames([each.figure_names for each in matchups], np.arange(len(matchups)), tables.number)
        return Scripted(tactic, names, TACTICS[tactic.otherwise])
    return partial(checked, tactic) if isinstance(tactic, PythonTactic) else TACTICS[tactic]
