"""A user's own tactic in Python. The rules trust a tactic, so whatever this one chooses is checked first."""

from contextlib import suppress
from dataclasses import fields

import numpy as np

from ...arrays import Array, Mask
from ...contract import RulesError
from ...scripts import PythonTactic
from ..action import PASS, Action
from ..engine.situation import Situation
from ..engine.tables import FigureTables
from ..rules.legality import fouls
from .figure_names import FigureNames
from .tactic import Tactic


def kind_of_code(tactic: PythonTactic) -> type[Tactic] | None:
    return tactic.code if isinstance(tactic.code, type) and issubclass(tactic.code, Tactic) else None


class Checked(Tactic):
    watches_lulls = True

    def __init__(self, tables: FigureTables, tactic: PythonTactic, names: FigureNames) -> None:
        super().__init__(tables)
        self.name, self.names, self.plays = str(tactic), names, names.playing(tactic)
        kind = kind_of_code(tactic)
        self._choose = kind(tables).choose if kind else tactic.code

    def choose(self, now: Situation) -> Action:
        chosen, its = self._choose(now), now.acting & now.stat(self.plays)
        if not isinstance(chosen, Action):
            raise RulesError(f"The tactic '{self.name}' returned {type(chosen).__name__}, and must return an Action.")
        action = Action(*(self._spread(now, each.name, getattr(chosen, each.name), its) for each in fields(Action)))
        for rule, broken in fouls(now, action):
            if (broken := broken & its).any():
                figure_id = np.broadcast_to(now.state.figure_id[now.row], len(its))[broken.argmax()]
                raise RulesError(
                    f"The tactic '{self.name}' chose an illegal action for {self.names.names[figure_id]}: {rule}."
                )
        return action

    def _spread(self, now: Situation, field: str, given: object, its: Mask) -> Array:
        """A field in the shape and width that the rules expect, and blank in battles that are not this tactic's."""
        team = now.turn.team
        rows = {"joiners": (team.stop - team.start,), "also": (len(now.enemies.numbers),)}.get(field, ())
        widths = dict.fromkeys(("dx", "dy"), self.tables.ground.position_type) | {"target": now.team.numbers.dtype}
        shape = (*rows, len(its))
        with suppress(TypeError, ValueError):
            values = np.where(its, np.broadcast_to(np.asarray(given), shape), PASS * (field == "what"))
            narrow = values.astype(widths.get(field, np.int8), casting="same_kind")
            if (narrow == values).all() and (field != "aloft" or (narrow >= 0).all()):
                return narrow
        raise RulesError(
            f"The tactic '{self.name}' must give `{field}` as small whole numbers: an array of {shape}, or one for all."
        )
