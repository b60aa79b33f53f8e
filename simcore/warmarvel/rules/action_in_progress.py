"""One kind of action, in just the battles where a figure chose it."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

from ...arrays import Array, Mask
from ..action import Action
from ..engine.selection import Selection
from ..engine.turn import Turn
from . import effects as then
from .rolls import PoolCache


@dataclass(frozen=True)
class ActionInProgress:
    """An attack on several figures has an entry for each, so a battle may come up more than once."""

    actor: Selection
    skill: Array
    target: Selection
    chosen: Action
    turn: Turn
    book: PoolCache

    @classmethod
    def of(cls, actor: Selection, chosen: Action, turn: Turn, book: PoolCache) -> Self:
        return cls(actor, actor.each(chosen.what), actor.beside(actor.each(chosen.target)), chosen, turn, book)

    @cached_property
    def attack_id(self) -> Array:
        return self.actor.tables.at(self.skill, self.actor.figure_id)

    def of_skill(self, table: Array) -> Array:
        return table.take(self.attack_id)

    def where(self, condition: Mask) -> Self:
        keep = condition.nonzero()[0]
        return self.aimed_at(keep, self.target.repeated(keep).rows)

    def aimed_at(self, which: Array, rows: Array | int) -> Self:
        """These entries, against the figures in those rows."""
        actor = self.actor.repeated(which)
        return type(self)(actor, self.skill.take(which), actor.beside(rows), self.chosen, self.turn, self.book)

    def announce(self, action: str) -> None:
        if self.actor.wanted("act"):
            self.actor.emit("act", action=action, deed=self.of_skill(self.actor.tables.skills.deed), target=self.target)

    def count_use(self, hit: Mask | bool) -> None:
        if self.actor.wanted("use"):
            self.actor.emit("use", deed=self.of_skill(self.actor.tables.skills.deed), hit=hit)

    def land_if_touching(self) -> None:
        if self.actor.state.anyone_flew and self.actor.flying.any():
            then.land_to_touch(self.actor, self.target, self.of_skill(self.actor.tables.skills.range) == 0)
