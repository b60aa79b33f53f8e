"""Tactics choose by these features. Each is computed once a step, and on demand unless every tactic needs it.

A tactic picks an actor from the `Features`, which cover every figure, and then an order from that actor's `ActorView`.
"""

from collections.abc import Callable
from functools import cache, cached_property

import numpy as np

from ...arrays import Array, Mask, at_least, both, either, marked, ones, only_if
from ..engine.neighbours import Neighbours
from ..engine.selection import Selection
from ..engine.state import NONE, State
from ..model import abilities as a
from ..model import start_areas
from ..model.geometry import AWAY, Vec, in_arc
from ..model.settings import DiceRule
from ..model.totals import CAPTURE_DEFENSE, hit_chances
from ..orders import Kind, Orders
from ..rules import legality
from .distances import measured

DIE = 7  # the mean of a d6 in half clicks, which is what damage is reckoned in here
CERTAIN = 250  # a rough chance of 1
IN_A_FIGHT, INSIDE_RANGE = 11, 0.5  # inches
_ROW_BITS = 1023


def best_row(scores: Array) -> tuple[Array, Array]:
    """Return each column's best row and, to four figures, its score. A score under 0 counts as 0."""
    keys = scores.view(np.int32) | _ROW_BITS
    keys -= np.arange(len(scores), dtype=np.int32)[:, None]
    top = np.maximum.reduce(keys, axis=0, initial=_ROW_BITS)
    return (_ROW_BITS - (top & _ROW_BITS)).astype(np.intp), (top & ~_ROW_BITS).view(np.float32)


def floats(values: Array) -> Array:
    return (ones(values) if values.dtype == np.bool_ else values).astype(np.float32)


def beyond(figures: Selection, others: Selection) -> Vec:
    """Return a point further than each figure can move, straight away from the other."""
    reach: Array = 2 * floats(figures.speed) + 1
    return figures.spot + (figures.spot - others.spot).polar()[0] * reach


def head_home(figures: Selection, orders: Orders) -> None:
    """Set these figures' goals inside their starting areas, facing the table."""
    edge = figures.edge
    table = figures.state.settings.table
    orders.goal[figures.battles] = home = start_areas.nearest(table, edge, figures.spot, margin=1.5)
    orders.look[figures.battles] = home + start_areas.inward(edge) * table.depth


@cache
def _chances(dice: DiceRule) -> tuple[Array, Array]:
    """Return `hit_chances` exactly, and the rough chances to hit and to capture packed in two bytes."""
    rough = (hit_chances(dice) * CERTAIN).round().astype(np.int32)
    return hit_chances(dice).astype(np.float32), (rough | np.roll(rough, -CAPTURE_DEFENSE) << 8).astype(np.uint16)


class Features:
    """Features are (dials, battles) arrays, as the player whose turn it is sees them.

    This is a `Dials`, so the functions of `legality` take it, and answer for every dial at once.
    """

    def __init__(self, state: State) -> None:
        self.state, self.base = state, state.settings.base
        self.range, self.faction, self.status = state.range, state.faction, state.status
        self.standing = state.standing
        self.multi_dial = state.sections > 1
        self.captor = state.captive > NONE
        self.engaged = self.of_body(state.contacts > 0)
        self.foes = state.whole_figures(self.standing & ~state.mine)

        self.ready = state.ready
        if state.anyone_has(a.QUICKNESS):  # with no actions left, only Quickness can act
            self.ready &= both(self.ready, state.actions_left > 0) | self.has(a.QUICKNESS)
        self.fresh: Mask = self.ready & (state.tokens == 0)  # may act without pushing

        fighting = state.fighting
        self.fighting = self.whole(fighting)  # neither Demoralized nor out
        self.fighters = fighting & legality.may_fight(self)
        self.close_damage = self._damage(a.WEAPON_MASTER)
        self.shot_damage = self._damage(a.MAGIC_BLAST)
        self.may_fire = legality.may_fire(self)
        self.shooters = self.may_fire & (self.range > int(self.base)) & (self.shot_damage > 0)  # and to some effect

    def has(self, ability: a.Ability | a.AbilityTrait) -> Mask:
        return self.state.showing(ability)

    def chance(self, attack: Array, defense: Array) -> Array:
        return _chances(self.state.settings.dice)[0].take((defense - attack).astype(np.uint8), mode="wrap")

    def rough_chances(self, attack: Array, defense: Array | int) -> tuple[Array, Array]:
        """Return the chances to hit and to capture, out of `CERTAIN`."""
        pair = _chances(self.state.settings.dice)[1].take((defense - attack).view(np.uint8), mode="wrap")
        return (pair & 255).view(np.int16), (pair >> 8).view(np.int16)

    def whole(self, values: Array) -> Array:
        """A multi-dial figure is aimed at through its first row: give that row the best of its sections."""
        if self.state.tables.multi_dial:
            values = values.copy()
            for row in reversed(self.state.tables.later_sections):
                values[row - 1] = np.maximum(values[row - 1], values[row] * (self.state.section[row] > 0))
        return values

    def of_body(self, marks: Mask) -> Mask:
        """Mark, in place, the later sections of the figures that are marked."""
        for row in self.state.tables.later_sections:
            marks[row] |= marks[row - 1] & (self.state.section[row] > 0)
        return marks

    @cached_property
    def friends(self) -> Mask:
        return self.state.whole_figures(self.standing & self.state.mine)

    @cached_property
    def defense(self) -> Array:
        return self.whole(self.state.defense)

    @cached_property
    def facing_is_fixed(self) -> Mask:
        """Mark the sections of figures that have a token. If each section turned it in a fight, none would attack."""
        return self.of_body(self.whole(self.state.tokens) > 0) & self.multi_dial

    @cached_property
    def in_melee(self) -> Mask:
        """Mark the enemies that touch one of the player's own figures."""
        if len(self.state.sides) == 2:
            return self.engaged  # there is nobody else to touch
        in_melee = self.foes & self.engaged
        targets = Selection.all(self.state, in_melee)
        in_melee.ravel()[targets.at] = legality.in_melee_with(targets, self.state.turn[targets.battles])
        return self.of_body(in_melee)

    @cached_property
    def exposed_dials(self) -> Mask:
        """Mark the enemy dials that are open to a shot, given a line of fire."""
        return legality.may_be_shot(self, self.in_melee)

    @cached_property
    def exposed(self) -> Mask:
        """Mark the enemies that are open to a shot from some side."""
        return self.whole(self.exposed_dials & (self.state.life > 0))

    @cached_property
    def distances(self) -> Array:
        """Measure to the nearest enemy, the nearest that is still fighting, and the nearest of those to be exposed."""
        return np.array(measured(self.state, self.standing, self.fighting, self.fighting & self.exposed))

    @cached_property
    def in_action(self) -> Mask:
        """Mark the dials that are engaged, or in range for a shot."""
        in_range: Mask = self.distances[2] <= self.range
        return self.engaged | self.shooters & in_range

    @cached_property
    def would_engage(self) -> Mask:
        """Mark the dials that can do damage, less those that could attack but for want of an action."""
        willing = self.fighters & ((self.close_damage > 0) | self.shooters)
        if self.state.anyone_has(a.QUICKNESS):
            willing &= ~both(self.in_action, self.state.actions_left == 0)
        return willing

    @cached_property
    def plain_priorities(self) -> Array:
        """One that can attack goes first, and otherwise the one nearest to the enemy."""
        priorities: Array = self.state.tie_break * (floats(self.in_action) + 1 / (self.distances[1] ** 2 + 1))
        return priorities

    def _damage(self, by_die: a.Ability) -> Array:
        """Return the mean half clicks of each dial's best attack, which may be the one that rolls a die."""
        plain = self.state.damage + self.state.damage
        return np.maximum(plain, only_if(self.has(by_die), DIE)) if self.state.anyone_has(by_die) else plain


class ActorView:
    """A view shows what one actor in each battle can do. Arrays are (dials, battles), or (battles,) about the actor."""

    def __init__(self, features: Features, rows: Array, acting: Mask) -> None:
        self.features, self.state, self.acting = features, features.state, acting
        self.actor = Selection(features.state, rows, np.arange(len(rows)))
        self.around = Neighbours(self.actor, whole_block=True)
        self.gap = self.around.gap
        self.engaged = self.actor.of(features.engaged)
        self.fighter = acting & self.actor.of(features.fighters)
        self.shooter = self.fighter & self.actor.of(features.shooters)
        self.may_attack = self.fighter & (self.state.actions_left > 0)

    @cached_property
    def facing(self) -> Mask:
        """Mark the figures that are in the actor's front arc, or that Nimble will put there."""
        if self.state.anyone_has(a.NIMBLE):
            return (ones(self.around.in_front) | ones(self.actor.has(a.NIMBLE))).view(np.bool_)
        return self.around.in_front

    @cached_property
    def nearest_foe(self) -> Array:
        nearest: Array = np.minimum.reduce(self.gap + floats(~self.features.foes) * np.float32(AWAY), axis=0)
        return nearest

    @cached_property
    def in_range(self) -> Mask:
        return self.gap <= floats(self.actor.range)

    @cached_property
    def can_strike(self) -> Mask:
        return both(self.features.foes & self.around.touching & self.facing, self.may_attack)

    def _at_facing_section(self, marks: Mask) -> Mask:
        """Give each multi-dial enemy the mark of the section that the actor would hit."""
        if not self.state.tables.multi_dial:
            return marks
        marks = marks.copy()
        targets = Selection.all(self.state, self.features.foes & self.features.multi_dial)
        marks.ravel()[targets.at] = targets.section_facing(self.actor[targets.battles]).of(marks)
        return marks

    @cached_property
    def exposed(self) -> Mask:
        """Mark the enemies that are open to a shot from where the actor stands, given a line of fire."""
        exposed = self.features.exposed_dials
        return self._at_facing_section(exposed) if self.state.anyone_has(a.LIMITED_INVISIBILITY) else exposed

    def open_to(self, magic: a.Ability) -> Mask:
        """Mark the enemies that the actor's shot with that ability would affect."""
        affected = legality.open_to_magic(self.features, magic)
        return self._at_facing_section(affected) if self.state.anyone_has(a.MAGIC_IMMUNITY) else affected

    @cached_property
    def may_shoot(self) -> Mask:
        """Mark the enemies that the rules let the actor shoot, lines of fire aside."""
        firing = self.may_attack & self.actor.of(self.features.may_fire)
        return both(self.features.foes & self.exposed & self.in_range & self.facing, firing)

    @cached_property
    def can_attack(self) -> Mask:
        """Mark the enemies that the actor can strike, or may shoot with a shot that does any damage."""
        return self.can_strike | both(self.may_shoot, self.shooter)

    @cached_property
    def die_beats_dial(self) -> Mask:
        return self.actor.damage * 2 < DIE

    def in_line(self, among: Mask, battles: Array) -> Mask:
        """Mark which of these figures, given for only these battles, the actor has a line of fire to."""
        rows, index = marked(among)
        shooters = self.actor[battles.take(index)]
        clear = np.zeros(among.shape, np.bool_)
        clear[rows, index] = ~legality.line_blocked(shooters, shooters.others(rows))
        return clear

    def in_arc_with(self, first: Selection) -> Mask:
        """Mark who is in the actor's front arc, in these first targets' battles, once Nimble has turned it to them."""
        actor = self.actor[first.battles]
        around = Neighbours(actor)
        facing = (first.spot - actor.spot).polar()[0].where(actor.has(a.NIMBLE), actor.facing)
        return in_arc(facing, actor.arc, around.offset, around.gap)

    def aim(self, scores: Array, unblockable: Mask | None = None) -> tuple[Selection, Array]:
        """Return the best target with a line of fire, and its score. Those that it cannot attack must score 0."""
        rows, best = best_row(scores)
        # The first choice is mostly in plain view, so the other lines are looked at only where it is not.
        if len(shooters := self.actor[(best > 0) & ~self.engaged]):
            targets = shooters.others(rows[shooters.battles])
            hidden = legality.line_blocked(shooters, targets)
            if len(battles := shooters.battles[hidden if unblockable is None else hidden & ~targets.of(unblockable)]):
                scores[rows[battles], battles] = 0
                scores = scores.take(battles, axis=-1)
                seen = self.in_line(scores > 0, battles)
                if unblockable is not None:
                    seen |= unblockable.take(battles, axis=-1)
                rows[battles], best[battles] = best_row(scores * floats(seen))
        return self.actor.others(rows), best

    def engage(self, scores: Callable[[Mask], Array]) -> tuple[Mask, Orders]:
        """Attack the best target, or else walk at the best enemy. Return the battles that have either, and the orders.

        `scores` is given a mask of enemies, and must score every other figure 0.
        """
        features, actor = self.features, self.actor
        victim, score = self.aim(scores(self.can_attack))
        quarry, nearness = best_row(scores(features.foes & (features.fighting | self.around.touching)))
        attacks = score > 0
        moves = self.acting & ~attacks & (nearness > 0)
        target = actor.others(either(attacks, victim.rows, quarry))
        orders = self.orders(attacks, moves, target)

        # A shooter stops once it has the range. If it had the range but no shot, it turns or keeps coming.
        gap, faced = target.of(self.gap), target.of(self.facing)
        stands_off = self.shooter & target.of(self.exposed) & ((gap > actor.range) | ~faced)
        orders.pace = np.where(stands_off, (gap - actor.range + INSIDE_RANGE).clip(min=0), orders.pace)
        return attacks | moves, orders

    def roll_for_damage(self, orders: Orders, wanted: Mask) -> None:
        """Turn Weapon Master or Magic Blast on in these battles, wherever the ordered attack can use it."""
        masters = self.actor.having(a.WEAPON_MASTER, wanted & orders.are(Kind.CLOSE))
        orders.using[masters.battles] = a.WEAPON_MASTER.number
        if len(mages := self.actor.having(a.MAGIC_BLAST, wanted & orders.are(Kind.RANGED))):
            orders.using[mages.battles[orders.targets(mages).of(self.open_to(a.MAGIC_BLAST))]] = a.MAGIC_BLAST.number

    def orders(self, attacks: Mask, moves: Mask, target: Selection) -> Orders:
        """Attack the target, or go straight at it, or else wait."""
        orders = Orders(len(self.state))
        if self.state.tables.multi_dial:
            moves = moves & legality.may_move(self.actor)
            moves &= ~(self.actor.of(self.features.facing_is_fixed) & (self.nearest_foe < IN_A_FIGHT))
        attack = only_if(attacks, Kind.RANGED.value - ones(self.engaged))
        orders.kind = only_if(self.acting, at_least(attack + only_if(moves, Kind.MOVE.value), Kind.WAIT.value))
        orders.actor, orders.target = self.actor.rows, target.rows.copy()
        orders.goal = Vec(target.x, target.y)
        orders.look = orders.goal.copy()
        return orders
