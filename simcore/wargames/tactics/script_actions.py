"""What a script's verbs do. Each gives the battles in which one actor can do it, and the orders."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from ...arrays import Array, Mask, both, either
from ...scripts import ENEMY, FRIEND, Group, Line, Verb
from ..engine.neighbours import Neighbours
from ..engine.selection import Selection
from ..model import abilities as a
from ..model import start_areas
from ..model.geometry import TOUCH, Vec
from ..orders import Kind, Orders
from ..rules import capture, damage, legality, movement, support, terrain
from ..rules.declarations import declare, most_targets
from .actor_view import ActorView
from .features import DIE, best_row, floats
from .script_conditions import ScriptConditions

PLAIN, SPREAD, FORMATION = "plain", "spread", "formation"
FORMS = {each.name: each for each in a.ABILITIES if each.action in ("close", "ranged") and not each.heals}
_INSIDE_RANGE = 0.5
Choice = tuple[Mask, Orders]


class Attempt:
    """One line, for one actor in each battle."""

    def __init__(self, line: Line, features: ScriptConditions, view: ActorView) -> None:
        self.line, self.features, self.view, self.group = line, features, view, line.to or Group(ENEMY)
        self.state, self.actor = features.state, view.actor
        self.form = next((FORMS[word] for word in line.using if word in FORMS), None)

    def engage(self) -> Choice:
        """Attack whom it can, or else walk until it could. A shooter stops once it has the range."""
        features, view, actor = self.features, self.view, self.actor
        members = features.members(view, self.group)
        victim, score = view.aim(self._scores(members & (view.can_strike | view.can_shoot)))
        attacks = score > 0
        quarry, nearness = best_row(self._scores(members & (features.fighting | view.around.touching)))
        target = actor.others(either(attacks, victim.rows, quarry))
        orders = view.orders(attacks, ~attacks, target)
        self._arm(orders, attacks, target)
        gap, faced = target.of(view.gap), target.of(view.facing)
        stands_off = view.shooter & target.of(view.exposed) & ((gap > actor.range) | ~faced)
        orders.pace = np.where(stands_off, (gap - actor.range + _INSIDE_RANGE).clip(min=0), orders.pace)
        return attacks | (nearness > 0), orders

    def attack(self, kind: Kind | None = None) -> Choice:
        view, open_to = self.view, self.view.can_strike
        if kind is Kind.CAPTURE:
            open_to = open_to & legality.may_be_captured(self.features)
        elif kind is not Kind.CLOSE:
            open_to = self._in_sight() | open_to & (kind is None)
        if self.form and self.form.magic:
            open_to = open_to & view.open_to(self.form)
        open_to = self.features.members(view, self.group, open_to)
        found, target = self._first(open_to)
        orders = view.orders(found, np.zeros_like(found), target)
        if kind is Kind.CAPTURE:
            orders.kind[found] = kind
        else:
            self._arm(orders, found, target)
        if self.form is a.MAGIC_CONFUSION:  # it is sent away, with its back turned
            orders.goal = self._beyond(target, self.actor)
            orders.look = orders.goal.copy()
        if SPREAD in self.line.using:
            self._spread(orders, open_to)
        declared = np.zeros_like(found)
        declared[declare(self._turned(found, orders), orders).attackers.battles] = True
        return declared, orders

    def dash(self, kind: Kind) -> Choice:
        """Charge or Bound."""
        view, actor, ranged = self.view, self.actor, kind is Kind.RANGED
        reach = floats(actor.range) - _INSIDE_RANGE if ranged else self.features.base
        near = self.features.members(view, self.group) & (view.gap - reach <= terrain.slowed(actor, actor.speed))
        found, target = self._first(near & view.exposed if ranged else near)
        orders = self._order(kind, target)
        orders.dash[:] = True
        if ranged:
            orders.pace = (target.of(view.gap) - reach).clip(min=0)
        return found & ~actor.body.of(self.state.began_engaged) & ~actor.body.moved, orders

    def approach(self) -> Choice:
        found, target = self._first(self.features.members(self.view, self.group))
        orders, gap = self._order(Kind.MOVE, target), target.of(self.view.gap)
        if self.line.keep:
            orders.pace = (gap - self.line.keep).clip(min=0)
        return self._goes(found & (gap > max(self.features.base + TOUCH, self.line.keep + 1)), orders), orders

    def retreat(self) -> Choice:
        """Straight back, still facing the target."""
        found, target = self._first(self.features.members(self.view, self.group))
        orders = self._order(Kind.MOVE, target)
        orders.goal = self._beyond(self.actor, target)
        return self._goes(found, orders), orders

    def go_home(self) -> Choice:
        actor, table = self.actor, self.state.settings.table
        orders, edge = self._order(Kind.MOVE, actor), actor.edge
        orders.goal = start_areas.nearest(table, edge, actor.spot, margin=1.5)
        orders.look = orders.goal + start_areas.inward(edge) * table.depth
        return self._goes(~capture.at_home(actor), orders), orders

    def heal(self) -> Choice:
        features, view, magic = self.features, self.view, self.actor.has(a.MAGIC_HEALING)
        needy = features.members(view, self.group) & (features.wounds > 0) & (view.in_range | view.around.touching)
        able = np.zeros(needy.shape, np.bool_)
        for ability, uses in ((a.HEALING, ~magic), (a.MAGIC_HEALING, magic)):
            legal = both(support.may_be_healed(features, ability), uses & support.may_heal(self.actor, ability))
            index, patients = view.around.each(needy & legal)
            able[patients.rows, index] = support.reaches(self.actor[index], patients, ability)
        found, patient = self._first(able)
        orders = self._order(Kind.CLOSE, patient, a.HEALING)
        orders.kind[magic], orders.using[magic] = Kind.RANGED, a.MAGIC_HEALING.number
        orders.heal_by_die = self.actor.damage * 2 < DIE
        return found, orders

    def regenerate(self) -> Choice:
        return damage.can_heal(self.actor) & (self.actor.click > 0), self._order(Kind.RITE, self.actor, a.REGENERATION)

    def raise_fallen(self) -> Choice:
        found, target = self._first(self.features.members(self.view, self.group, self.features.fallen))
        _, room = support.room_to_rise(self.actor, target)
        orders = self._order(Kind.RITE, self.actor, a.NECROMANCY)
        orders.target = target.rows
        return found & room, orders

    def levitate(self) -> Choice:
        """Toward the nearest enemy."""
        features, view = self.features, self.view
        light = view.around.touching & support.may_be_lifted(features)
        found, lifted = self._first(features.members(view, self.group) & light)
        enemy = self.actor.others(best_row(features.scores(view, Group(ENEMY), features.foes))[0])
        orders = self._order(Kind.RITE, enemy, a.MAGIC_LEVITATION)
        orders.target = lifted.rows
        found &= ~lifted.touches(enemy)
        found[found] = support.set_down(lifted[found], orders)[1]
        return found, orders

    def brainwash(self) -> Choice:
        return capture.may_brainwash(self.actor), self._order(Kind.BRAINWASH, self.actor)

    def idle(self, kind: Kind) -> Choice:
        return self.view.acting, self._order(kind, self.actor)

    def _scores(self, among: Mask) -> Array:
        return self.features.scores(self.view, self.group, among)

    def _first(self, among: Mask) -> tuple[Mask, Selection]:
        rows, score = best_row(self._scores(among))
        return score > 0, self.actor.others(rows)

    def _order(self, kind: Kind, target: Selection, using: a.Ability | None = None) -> Orders:
        orders = Orders(len(self.state))
        orders.kind[:], orders.using[:] = kind, using.number if using else 0
        orders.actor, orders.target, orders.goal, orders.look = self.actor.rows, target.rows, target.spot, target.spot
        return orders

    def _turned(self, acting: Mask, orders: Orders) -> Selection:
        """These actors as they will stand to attack. Nimble ones are turned on a copy of the table."""
        actors = self.actor[acting]
        if (nimble := actors.has(a.NIMBLE)).any():
            actors = Selection(self.state.only(self.actor.battles), actors.rows, actors.battles)
            actors[nimble].face(orders.look[actors.battles[nimble]])
        return actors

    def _in_sight(self) -> Mask:
        seen = self.view.may_shoot
        return seen if self.form is a.MAGIC_BLAST else self.view.in_line(seen, self.actor.battles)

    def _arm(self, orders: Orders, attacks: Mask, target: Selection) -> None:
        """With the ability that the line names or, as `simple` does, with any that rolls for damage."""
        if self.form:
            orders.using[attacks] = self.form.number
        elif PLAIN not in self.line.using and SPREAD not in self.line.using:
            engaged, actor = self.view.engaged, self.actor
            blasts = ~engaged & actor.has(a.MAGIC_BLAST) & target.of(self.view.open_to(a.MAGIC_BLAST))
            orders.using[attacks & blasts] = a.MAGIC_BLAST.number
            orders.using[attacks & engaged & actor.has(a.WEAPON_MASTER)] = a.WEAPON_MASTER.number

    def _spread(self, orders: Orders, left: Mask) -> None:
        rows, most = orders.target, most_targets(self.actor, orders)
        left = left & self.view.in_arc_with(orders.targets(self.actor))
        for number, more in enumerate(orders.more_targets, 1):
            left[rows, self.actor.battles] = False
            found, target = self._first(left)
            rows, further = target.rows, found & (most > number)
            more[further] = rows[further]

    def _beyond(self, figures: Selection, start: Selection) -> Vec:
        """Further than they can move, straight away from the others."""
        point: Vec = figures.spot + (figures.spot - start.spot).polar()[0] * (2 * floats(figures.speed) + 1)
        return point

    def _goes(self, wanted: Mask, orders: Orders) -> Mask:
        """It is not hemmed in. One that is Demoralized must not end in contact."""
        goes, movers = np.zeros_like(wanted), self.actor[wanted & ~self.actor.body.moved]
        if len(movers):
            battles = movers.battles
            end = movement.route(Neighbours(movers), orders.goal[battles], movers.speed, orders.pace[battles])[-1]
            goes[battles] = ((end - movers.spot).length > TOUCH) & ~(
                movers.has(a.DEMORALIZED) & Neighbours(movers, end).meets_a_foe
            )
        return goes


class Meaning(NamedTuple):
    verb: Verb
    carry_out: Callable[[Attempt], Choice]
    candidates: Callable[[ScriptConditions], Mask] = lambda features: features.ready  # who is worth trying


def _willing(features: ScriptConditions) -> Mask:
    spent = both(features.in_action, features.state.actions_left == 0)
    return features.fighters & ((features.close_damage > 0) | features.shooters) & ~spent


def _close(features: ScriptConditions) -> Mask:
    return features.fighters & features.engaged


def _may_shoot(features: ScriptConditions) -> Mask:
    in_range: Mask = features.distances[0] <= features.range
    return features.may_fire & in_range


def _may_attack(features: ScriptConditions) -> Mask:
    return _close(features) | _may_shoot(features) & features.shooters


def _free(ability: a.Ability | a.AbilityTrait) -> Callable[[ScriptConditions], Mask]:
    return lambda features: features.fighters & ~features.engaged & features.state.showing(ability)


def _showing(ability: a.Ability) -> Callable[[ScriptConditions], Mask]:
    return lambda features: features.state.showing(ability)


def _forms(action: str) -> tuple[str, ...]:
    return tuple(name for name, ability in FORMS.items() if ability.action == action)


_ANY_FORM, _EITHER = (PLAIN, FORMATION), (ENEMY, FRIEND)
VERBS = {
    "attack": Meaning(Verb((ENEMY,), _ANY_FORM), Attempt.attack, _may_attack),
    "engage": Meaning(Verb((ENEMY,), _ANY_FORM), Attempt.engage, _willing),
    "strike": Meaning(Verb((ENEMY,), (*_forms("close"), *_ANY_FORM)), partial(Attempt.attack, kind=Kind.CLOSE), _close),
    "shoot": Meaning(
        Verb((ENEMY,), (*_forms("ranged"), SPREAD, *_ANY_FORM)),
        partial(Attempt.attack, kind=Kind.RANGED),
        _may_shoot,
    ),
    "capture": Meaning(Verb((ENEMY,), (FORMATION,)), partial(Attempt.attack, kind=Kind.CAPTURE), _close),
    "charge": Meaning(Verb((ENEMY,)), partial(Attempt.dash, kind=Kind.CLOSE), _free(a.DASHES_TO_STRIKE)),
    "bound": Meaning(
        Verb((ENEMY,)),
        partial(Attempt.dash, kind=Kind.RANGED),
        lambda features: _free(a.DASHES_TO_SHOOT)(features) & features.shooters,
    ),
    "approach": Meaning(Verb(_EITHER, (FORMATION,)), Attempt.approach),
    "retreat": Meaning(Verb(_EITHER), Attempt.retreat),
    "go home": Meaning(Verb(), Attempt.go_home),
    "brainwash": Meaning(Verb(), Attempt.brainwash, lambda features: features.captor),
    "heal": Meaning(Verb((FRIEND,)), Attempt.heal, _free(a.HEALS)),
    "regenerate": Meaning(Verb(), Attempt.regenerate, _showing(a.REGENERATION)),
    "raise": Meaning(Verb((FRIEND,)), Attempt.raise_fallen, support.may_raise),
    "levitate": Meaning(Verb((FRIEND,)), Attempt.levitate, _showing(a.MAGIC_LEVITATION)),
    "pass": Meaning(Verb(), partial(Attempt.idle, kind=Kind.WAIT)),
    "end turn": Meaning(Verb(), partial(Attempt.idle, kind=Kind.PASS)),
}
