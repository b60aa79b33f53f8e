"""One kind of action, in just the battles where a figure chose it."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from ..arrays import Array, Mask
from . import consequences as then
from .action import Action
from .rolls import PoolBook
from .scene import Figures
from .turn import Turn


@dataclass(frozen=True)
class Act:
    """An attack on several figures has an entry for each, so a battle may come up more than once."""

    actor: Figures
    skill: Array
    target: Figures
    chosen: Action
    turn: Turn
    book: PoolBook

    @classmethod
    def of(cls, actor: Figures, chosen: Action, turn: Turn, book: PoolBook) -> Self:
        return cls(actor, actor.each(chosen.what), actor.beside(actor.each(chosen.target)), chosen, turn, book)

    @cached_property
    def blow(self) -> Array:
        return self.actor.cast.at(self.skill, self.actor.who)

    def of_skill(self, table: Array) -> Array:
        return table.take(self.blow)

    def where(self, condition: Mask) -> Self:
        keep = np.flatnonzero(condition)
        return self.aimed_at(keep, self.target.repeated(keep).rows)

    def aimed_at(self, which: Array, rows: Array | int) -> Self:
        """These entries, against the figures in those rows."""
        actor = self.actor.repeated(which)
        return replace(self, actor=actor, skill=self.skill[which], target=actor.beside(rows))

    def announce(self, action: str) -> None:
        if self.actor.wanted("act"):
            self.actor.tell("act", action=action, deed=self.of_skill(self.actor.cast.skills.deed), target=self.target)

    def count_use(self, hit: Mask | bool) -> None:
        if self.actor.wanted("use"):
            self.actor.tell("use", deed=self.of_skill(self.actor.cast.skills.deed), hit=hit)

    def land_if_touching(self) -> None:
        if self.actor.state.anyone_flew:
            then.land_to_touch(self.actor, self.target, self.of_skill(self.actor.cast.skills.range) == 0)
