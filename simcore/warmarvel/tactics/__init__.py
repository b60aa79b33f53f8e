"""Tactics only choose. Each is given the same `Situation`, and returns an `Action` that it allows."""

from collections.abc import Sequence
from functools import cache

from ...scripts import FigureNames, PythonTactic, Script
from ..engine.tables import FigureTables, WarMarvelMatchup
from .python_tactic import Checked, class_of_code
from .script import Scripted
from .simple import Simple
from .tactic import Tactic
from .tactician.choose import Tactician

TACTICS: dict[str, type[Tactic]] = {"tactician": Tactician, "simple": Simple}  # the default first


def class_of(tactic: str) -> type[Tactic]:
    """Return the class that gives a tactic its acting order and its rough cost."""
    if isinstance(tactic, PythonTactic):
        return class_of_code(tactic) or Simple
    return TACTICS[tactic.otherwise if isinstance(tactic, Script) else tactic]


def prepared(tables: FigureTables, matchups: Sequence[WarMarvelMatchup]) -> dict[str, Tactic]:
    """Return the matchups' tactics by name. Scripts that fall back on the same built-in share it."""
    built_in = cache(lambda name: TACTICS[name](tables))
    names = cache(lambda: FigureNames([each.figure_names for each in matchups], tables.variant, tables.number))

    def one(tactic: str) -> Tactic:
        if isinstance(tactic, Script):
            return Scripted(tables, tactic, names(), built_in(tactic.otherwise))
        return Checked(tables, tactic, names()) if isinstance(tactic, PythonTactic) else built_in(tactic)

    return {tactic: one(tactic) for tactic in tables.played_by}
