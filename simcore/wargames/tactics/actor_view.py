"""What the chosen actor in each battle can do, and to whom."""

from functools import cached_property

import numpy as np

from ...arrays import Array, Mask, at_least, both, marked, ones, only_if
from ..engine.neighbours import Neighbours
from ..engine.selection import Selection
from ..model import abilities as a
from ..model.geometry import AWAY, Vec, in_arc
from ..orders import Kind, Orders
from ..rules import legality
from .features import IN_A_FIGHT, Features, best_row, floats


class ActorView:
    """What one actor in each battle can do to every other figure: (dials, battles), or (battles,) about the actor."""

    def __init__(self, features: Features, rows: Array, acting: Mask) -> None:
        self.features, self.state, self.acting = features, features.state, acting
        self.actor = Selection(features.state, rows, np.arange(len(rows)))
        self.around = Neighbours(self.actor, whole_block=True)
        self.gap = self.around.gap
        self.engaged, self.fighter = self.actor.of(features.engaged), acting & self.actor.of(features.fighters)
        self.shooter = self.fighter & self.actor.of(features.shooters)
        self.may_attack = self.fighter & (self.state.actions_left > 0)

    @cached_property
    def facing(self) -> Mask:
        """In its front arc, or Nimble will put it there."""
        if self.state.anyone_has(a.NIMBLE):
            return (ones(self.around.in_front) | ones(self.actor.has(a.NIMBLE))).view(np.bool_)
        return self.around.in_front

    @cached_property
    def nearest_foe(self) -> Array:
        """In inches."""
        nearest: Array = np.minimum.reduce(self.gap + floats(~self.features.foes) * np.float32(AWAY), axis=0)
        return nearest

    @cached_property
    def in_range(self) -> Mask:
        return self.gap <= floats(self.actor.range)

    @cached_property
    def can_strike(self) -> Mask:
        return both(self.features.foes & self.around.touching & self.facing, self.may_attack)

    def met(self, marks: Mask) -> Mask:
        """These marks on dials, with each multi-dial enemy given that of the section which the actor would hit."""
        if not self.state.tables.multi_dial:
            return marks
        marks, targets = marks.copy(), Selection.all(self.state, self.features.foes & self.features.multi_dial)
        marks.ravel()[targets.at] = targets.section_facing(self.actor[targets.battles]).of(marks)
        return marks

    @cached_property
    def exposed(self) -> Mask:
        """The enemies that are open to a shot from where it stands, given a line of fire."""
        if self.state.anyone_has(a.LIMITED_INVISIBILITY):
            return self.met(self.features.exposed_dials)
        return self.features.exposed_dials

    def open_to(self, magic: a.Ability) -> Mask:
        """The enemies that its shot with that ability would affect."""
        affected = legality.open_to_magic(self.features, magic)
        return self.met(affected) if self.state.anyone_has(a.MAGIC_IMMUNITY) else affected

    @cached_property
    def may_shoot(self) -> Mask:
        """Whom the rules let it shoot, lines of fire aside."""
        firing = self.may_attack & self.actor.of(self.features.may_fire)
        return both(self.features.foes & self.exposed & self.in_range & self.facing, firing)

    @cached_property
    def can_shoot(self) -> Mask:
        """The same, if its plain shot or Magic Blast does any damage."""
        return both(self.may_shoot, self.shooter)

    def in_line(self, among: Mask, battles: Array) -> Mask:
        """Those of these figures, given for only these battles, to which it has a line of fire."""
        rows, index = marked(among)
        shooters, clear = self.actor[battles.take(index)], np.zeros(among.shape, np.bool_)
        clear[rows, index] = ~legality.blocked(Neighbours(shooters), shooters.others(rows))
        return clear

    def in_arc_with(self, first: Selection) -> Mask:
        """For the battles of these first targets: who else is in its front arc, once Nimble has turned it to them."""
        actor = self.actor[first.battles]
        around = Neighbours(actor)
        facing = (first.spot - actor.spot).polar()[0].where(actor.has(a.NIMBLE), actor.facing)
        return in_arc(facing, actor.arc, around.offset, around.gap)

    def aim(self, scores: Array, unblockable: Mask | None = None) -> tuple[Selection, Array]:
        """The target with the best score among those that it can attack now, and that score, or else 0."""
        scores = scores * floats(self.can_strike | self.can_shoot)
        rows, best = best_row(scores)
        # The first choice is mostly in plain view, so the other lines are looked at only where it is not.
        if len(shooters := self.actor[(best > 0) & ~self.engaged]):
            targets = shooters.others(rows[shooters.battles])
            hidden = legality.blocked(Neighbours(shooters), targets)
            if len(battles := shooters.battles[hidden if unblockable is None else hidden & ~targets.of(unblockable)]):
                scores[rows[battles], battles] = 0
                scores = scores.take(battles, axis=-1)
                seen = self.in_line(scores > 0, battles)
                if unblockable is not None:
                    seen |= unblockable.take(battles, axis=-1)
                rows[battles], best[battles] = best_row(scores * floats(seen))
        return self.actor.others(rows), best

    def orders(self, attacks: Mask, moves: Mask, target: Selection) -> Orders:
        """Attack the target, or go straight at it, or else wait."""
        orders = Orders(len(self.state))
        if self.state.tables.multi_dial:
            moves = moves & ~self.actor.body.moved
            moves &= ~(self.actor.of(self.features.facing_is_fixed) & (self.nearest_foe < IN_A_FIGHT))
        attack = only_if(attacks, Kind.RANGED.value - ones(self.engaged))
        orders.kind = only_if(self.acting, at_least(attack + only_if(moves, Kind.MOVE.value), Kind.WAIT.value))
        orders.actor, orders.target = self.actor.rows, target.rows.copy()
        orders.goal = Vec(target.x, target.y)
        orders.look = orders.goal.copy()
        return orders
