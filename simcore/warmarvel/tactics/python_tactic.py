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


def kind_of_code(coded: PythonTactic) -> type[Tactic] | None:
    return coded.code if isinstance(coded.code, type) and issubclass(coded.code, Tactic) else None


class Checked(Tactic):
    watches_lulls = True

    def __init__(self, cast: FigureTables, coded: PythonTactic, roll: FigureNames) -> None:
        super().__init__(cast)
        self.name, self.roll, self.plays = str(coded), roll, roll.playing(coded)
        kind = kind_of_code(coded)
        self._choose = kind(cast).choose if kind else coded.code

    def choose(self, now: Situation) -> Action:
        chosen, its = self._choose(now), now.acting & now.stat(self.plays)
        if not isinstance(chosen, Action):
            raise RulesError(f"The tactic '{self.name}' returned {type(chosen).__name__}, and must return an Action.")
        action = Action(*(self._spread(now, each.name, getattr(chosen, each.name), its) for each in fields(Action)))
        for rule, broken in fouls(now, action):
            if (broken := broken & its).any():
                who = np.broadcast_to(now.state.who[now.row], len(its))[broken.argmax()]
                raise RulesError(
                    f"The tactic '{self.name}' chose an illegal action for {self.roll.names[who]}: {rule}."
                )
        return action

    def _spread(self, now: Situation, field: str, given: object, its: Mask) -> Array:
        """A field in the shape and width that the rules expect, and blank in battles that are not this tactic's."""
        team = now.turn.team
        rows = {"joiners": (team.stop - team.start,), "also": (len(now.enemies.numbers),)}.get(field, ())
        widths = dict.fromkeys(("dx", "dy"), self.cast.ground.position_type) | {"target": now.team.numbers.dtype}
        shape = (*rows, len(its))
        with suppress(TypeError, ValueError):
            values = np.where(its, np.broadcast_to(np.asarray(given), shape), PASS * (field == "what"))
            narrow = values.astype(widths.get(field, np.int8), casting="same_kind")
            if (narrow == values).all() and (field != "aloft" or (narrow >= 0).all()):
                return narrow
        raise RulesError(
            f"The tactic '{self.name}' must give `{field}` as small whole numbers: an array of {shape}, or one for all."
        )
