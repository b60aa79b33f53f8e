"""A user may write a tactic in Python. The rules trust a tactic, so whatever this one chooses is checked first."""

from contextlib import suppress
from dataclasses import fields

import numpy as np

from ...arrays import Array, Mask, spread
from ...contract import RulesError
from ...scripts import FigureNames, PythonTactic
from ..action import PASS, Action
from ..engine.tables import FigureTables
from ..rules.legality import Situation, fouls
from .tactic import Tactic


def class_of_code(tactic: PythonTactic) -> type[Tactic] | None:
    return tactic.code if isinstance(tactic.code, type) and issubclass(tactic.code, Tactic) else None


class Checked(Tactic):
    watches_lulls = True

    def __init__(self, tables: FigureTables, tactic: PythonTactic, names: FigureNames) -> None:
        super().__init__(tables)
        self.name = str(tactic)
        self.figure_names = names.names
        self.plays = tables.played_by[tactic]
        its_class = class_of_code(tactic)
        self._choose = its_class(tables).choose if its_class else tactic.code

    def choose(self, now: Situation) -> Action:
        chosen, its = self._choose(now), now.acting & now.stat(self.plays)
        if not isinstance(chosen, Action):
            raise RulesError(f"The tactic '{self.name}' returned {type(chosen).__name__}, and must return an Action.")
        action = Action(*(self._spread(now, each.name, getattr(chosen, each.name), its) for each in fields(Action)))
        for rule, broken in fouls(now, action):
            if (broken := broken & its).any():
                figure = self.figure_names[spread(now.state.figure_id[now.row], len(its))[broken.argmax()]]
                raise RulesError(f"The tactic '{self.name}' chose an illegal action for {figure}: {rule}.")
        return action

    def _spread(self, now: Situation, field: str, given: object, its: Mask) -> Array:
        """Give a field the shape and type that the rules expect, and blank it in other tactics' battles."""
        rows = {"joiners": (now.turn.team_size,), "also": (len(now.enemies.numbers),)}.get(field, ())
        widths = dict.fromkeys(("dx", "dy"), self.tables.ground.position_type) | {"target": now.team.numbers.dtype}
        shape = (*rows, len(its))
        with suppress(TypeError, ValueError):
            values = np.where(its, np.broadcast_to(np.asarray(given), shape), PASS if field == "what" else 0)
            narrow = values.astype(widths.get(field, np.int8), casting="same_kind")
            if (narrow == values).all() and (field != "aloft" or (narrow >= 0).all()):
                return narrow
        raise RulesError(
            f"The tactic '{self.name}' must give `{field}` as small whole numbers: an array of {shape}, or one for all."
        )
