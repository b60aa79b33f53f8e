"""What the chosen actor in each battle can do, and to whom."""

from functools import cached_property

import numpy as np

from ...arrays import Array, Mask, at_least, both, ones, only_if, where_true
from .. import abilities as a
from .. import sight
from ..around import Around
from ..geometry import AWAY, Vec
from ..orders import Kind, Orders
from ..warriors import Warriors
from .features import IN_A_FIGHT, Board, choose, real

_LINES_TRIED = 3


class Outlook:
    """What one actor in each battle can do to every other figure: (dials, battles), or (battles,) about the actor."""

    def __init__(self, board: Board, rows: Array, acting: Mask) -> None:
        self.board, self.state, self.acting = board, board.state, acting
        self.actor = Warriors(board.state, rows, np.arange(len(rows)))
        self.around = Around(self.actor, whole_block=True)
        self.gap = self.around.gap
        self.engaged, self.fighter = self.actor.of(board.engaged), acting & self.actor.of(board.fighters)
        self.shooter = self.fighter & self.actor.of(board.shooters)
        self.may_attack = self.fighter & (self.state.actions_left > 0)

    @cached_property
    def facing(self) -> Mask:
        """In its front arc, or Nimble will put it there."""
        if self.state.fields(a.NIMBLE):
            return (ones(self.around.in_front) | ones(self.actor.has(a.NIMBLE))).view(np.bool_)
        return self.around.in_front

    @cached_property
    def nearest_foe(self) -> Array:
        """In inches."""
        nearest: Array = np.minimum.reduce(self.gap + real(~self.board.foes) * np.float32(AWAY), axis=0)
        return nearest

    @cached_property
    def in_range(self) -> Mask:
        return self.gap <= real(self.actor.range)

    @cached_property
    def can_strike(self) -> Mask:
        return both(self.board.foes & self.around.touching & self.facing, self.may_attack)

    @cached_property
    def can_shoot(self) -> Mask:
        """Lines of fire aside, until `aim` finds one blocked."""
        return both(self.board.foes & self.board.exposed & self.in_range & self.facing, self.shooter & self.may_attack)

    def aim(self, scores: Array, unblockable: Mask | None = None) -> tuple[Warriors, Array]:
        """The target with the best score among those that it can attack now, and that score, or else 0."""
        scores = scores * real(self.can_strike | self.can_shoot)
        rows, best = choose(scores)
        doubtful = where_true((best > 0) & ~self.engaged)
        for tries_left in reversed(range(_LINES_TRIED * bool(len(doubtful)))):
            shooters = self.actor[doubtful]
            targets = shooters.others(rows[doubtful])
            through = np.zeros(len(doubtful), np.bool_) if unblockable is None else targets.of(unblockable)
            doubtful = doubtful[~through & sight.blocked(Around(shooters), targets)]
            if not len(doubtful):
                break
            scores[rows[doubtful], doubtful] = 0
            rows[doubtful], next_best = choose(scores.take(doubtful, axis=-1))
            best[doubtful] = next_best * bool(tries_left)
            doubtful = doubtful[best[doubtful] > 0]
        return self.actor.others(rows), best

    def orders(self, attacks: Mask, moves: Mask, target: Warriors) -> Orders:
        """Attack the target, or go straight at it, or else wait."""
        orders = Orders(len(self.state))
        if self.state.muster.multi_dial:
            moves = moves & ~(self.actor.of(self.board.set_in_its_way) & (self.nearest_foe < IN_A_FIGHT))
        attack = only_if(attacks, Kind.RANGED.value - ones(self.engaged))
        orders.kind = only_if(self.acting, at_least(attack + only_if(moves, Kind.MOVE.value), Kind.WAIT.value))
        orders.actor, orders.target = self.actor.rows, target.rows.copy()
        orders.goal = Vec(target.x, target.y)
        orders.look = orders.goal.copy()
        return orders
