"""A tactic returns an `Action`: what one figure does in every battle."""

from dataclasses import dataclass, field
from typing import Self

import numpy as np

from ..arrays import Array, Mask, either, put_columns, shared
from .skills import Kind

# `what` is one of these, or the number of one of the figure's skills.
PASS, MOVE, HELP, ESCAPE, NOTHING = -1, -2, -3, -4, -5
MOST_SKILLS = 124  # so that, with those, an action has seven bits
# `sneak` is one of these. They are also the bits of the tries that are spent or left.
SNEAKS = {Kind.SNEAK: 1, Kind.TELEPORT_ATTACK: 2}
ZERO = shared(np.zeros(1, np.int8))  # in every battle


def _zero() -> Array:
    return ZERO


@dataclass(frozen=True)
class Action:
    """Each field has a value for each battle, or one for all. Fields that an action does not need are ignored."""

    what: Array
    target: Array = field(default_factory=_zero)  # a row
    dx: Array = field(default_factory=_zero)  # the offset of a move, or of the move before an `after move` attack
    dy: Array = field(default_factory=_zero)
    aloft: Array = field(default_factory=_zero)  # 1 if a move ends in the air
    push_x: Array = field(default_factory=_zero)  # the direction of a push within one area
    push_y: Array = field(default_factory=_zero)
    sneak: Array = field(default_factory=_zero)
    # (teammates, battles): the skill, counted from 1, with which each joins this attack to make it a mass assault.
    joiners: Array = field(default_factory=_zero)
    # (enemies, battles): 1 for the further targets of an attack that has several.
    also: Array = field(default_factory=_zero)

    @classmethod
    def only(cls, what: int, **details: Array) -> Self:
        return cls(np.array([what], np.int8), **details)

    def spread_over(self, battles: Array, block: int) -> Self:
        """Widen an action that was chosen for those battles to the whole block."""

        def widened(values: Array) -> Array:
            whole = np.zeros((*values.shape[:-1], block), values.dtype)
            put_columns(whole, battles, values)
            return whole

        return type(self)(*[widened(each) if each.shape[-1] == len(battles) else each for each in vars(self).values()])

    def unless(self, condition: Mask, other: Self) -> Self:
        """Return the other action where the condition holds, and this one elsewhere."""
        pairs = zip(vars(self).values(), vars(other).values(), strict=True)
        return type(self)(*[mine if mine is theirs else either(condition, theirs, mine) for mine, theirs in pairs])
