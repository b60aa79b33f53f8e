"""Each of a script's verbs returns the battles in which one actor can do it, and the orders."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from ...arrays import Array, Mask, both
from ...scripts import ENEMY, FRIEND, Group, Line, Verb
from ..engine.selection import Selection
from ..model import abilities as a
from ..model.geometry import TOUCH
from ..orders import Kind, Orders
from ..rules import legality, movement, support, terrain
from .features import INSIDE_RANGE, ActorView, best_row, beyond, floats, head_home
from .script_conditions import ScriptConditions

PLAIN, SPREAD, FORMATION = "plain", "spread", "formation"
FORMS = {each.name: each for each in a.ABILITIES if each.action in ("close", "ranged") and not each.heals}
Choice = tuple[Mask, Orders]


class Attempt:
    """An attempt tries one line of a script, for one actor in each battle."""

    def __init__(self, line: Line, features: ScriptConditions, view: ActorView) -> None:
        self.line, self.features, self.view, self.group = line, features, view, line.to or Group(ENEMY)
        self.state, self.actor = features.state, view.actor
        self.form = next((FORMS[word] for word in line.using if word in FORMS), None)

    def engage(self) -> Choice:
        members = self._members()
        found, orders = self.view.engage(lambda among: self._scores(members & among))
        self._arm(orders, found)
        return found, orders

    def attack(self, kind: Kind | None = None) -> Choice:
        """Make an attack of this kind or, with none given, strike or shoot."""
        view, open_to = self.view, self.view.can_strike
        if kind is Kind.CAPTURE:
            open_to = open_to & legality.may_be_captured(self.features)
        elif self.form is a.SHOCKWAVE:
            index, caught = legality.in_shockwave(self.actor)
            open_to = np.zeros_like(open_to)
            open_to[caught.rows, index] = caught.of(self.features.foes) & view.may_attack[index]
        elif kind is not Kind.CLOSE:
            in_sight = view.may_shoot
            if self.form is not a.MAGIC_BLAST:
                in_sight = view.in_line(in_sight, self.actor.battles)
            open_to = in_sight | open_to & (kind is None)
        if self.form and self.form.magic:
            open_to = open_to & view.open_to(self.form)
        open_to = self._members(open_to)
        found, target = self._first(open_to)
        orders = view.orders(found, np.zeros_like(found), target)
        if kind is Kind.CAPTURE:
            orders.kind[found] = kind
        else:
            self._arm(orders, found)
        if self.form is a.MAGIC_CONFUSION:  # it is sent away, with its back turned
            orders.goal[:] = orders.look[:] = beyond(target, self.actor)
        if SPREAD in self.line.using:
            self._spread(orders, open_to)
        return self.actor.count(legality.legal_targets(self._turned(found, orders), orders)) > 0, orders

    def dash(self, kind: Kind) -> Choice:
        """Move and attack, by Charge or Bound."""
        view, actor, ranged = self.view, self.actor, kind is Kind.RANGED
        reach = floats(actor.range) - INSIDE_RANGE if ranged else self.features.base
        near = self._members() & (view.gap - reach <= terrain.slowed(actor, actor.speed))
        found, target = self._first(near & view.exposed if ranged else near)
        orders = self._order(kind, target)
        orders.dash[:] = True
        if ranged:
            orders.pace = (target.of(view.gap) - reach).clip(min=0)
        return found & legality.may_dash(actor, orders.are(Kind.RANGED)) & legality.may_move(actor), orders

    def approach(self) -> Choice:
        found, target = self._first(self._members())
        orders = self._order(Kind.MOVE, target)
        gap = target.of(self.view.gap)
        if self.line.keep:
            orders.pace = (gap - self.line.keep).clip(min=0)
        return self._goes(found & (gap > max(self.features.base + TOUCH, self.line.keep + 1)), orders), orders

    def retreat(self) -> Choice:
        """Go straight back, still facing the target."""
        found, target = self._first(self._members())
        orders = self._order(Kind.MOVE, target)
        orders.goal = beyond(self.actor, target)
        return self._goes(found, orders), orders

    def go_home(self) -> Choice:
        orders = self._order(Kind.MOVE, self.actor)
        head_home(self.actor, orders)
        return self._goes(~legality.at_home(self.actor), orders), orders

    def heal(self) -> Choice:
        features, view, magic = self.features, self.view, self.actor.has(a.MAGIC_HEALING)
        needy = self._members() & (features.wounds > 0) & (view.in_range | view.around.touching)
        able = np.zeros(needy.shape, np.bool_)
        for ability, uses in ((a.HEALING, ~magic), (a.MAGIC_HEALING, magic)):
            legal = both(legality.may_be_healed(features, ability), uses & legality.may_heal(self.actor, ability))
            index, patients = view.around.each(needy & legal)
            healers = self.actor[index]
            able[patients.rows, index] = legality.healing_reaches(healers, patients, ability, healers.has(a.NIMBLE))
        found, patient = self._first(able)
        orders = self._order(Kind.CLOSE, patient, a.HEALING)
        orders.kind[magic], orders.using[magic] = Kind.RANGED, a.MAGIC_HEALING.number
        orders.heal_by_die = view.die_beats_dial
        return found, orders

    def regenerate(self) -> Choice:
        able = legality.may_regain_clicks(self.actor) & (self.actor.click > 0)
        return able, self._order(Kind.RITE, self.actor, a.REGENERATION)

    def raise_fallen(self) -> Choice:
        found, target = self._first(self._members(self.features.fallen))
        _, room = support.room_to_rise(self.actor, target)
        orders = self._order(Kind.RITE, self.actor, a.NECROMANCY)
        orders.target = target.rows
        return found & room, orders

    def levitate(self) -> Choice:
        """Set a friend down toward the nearest enemy."""
        features, view = self.features, self.view
        found, lifted = self._first(self._members() & view.around.touching & legality.may_be_levitated(features))
        enemy = self.actor.others(best_row(features.scores(view, Group(ENEMY), features.foes))[0])
        orders = self._order(Kind.RITE, enemy, a.MAGIC_LEVITATION)
        orders.target = lifted.rows
        found &= ~lifted.touches(enemy)
        found[found] = support.set_down(lifted[found], orders)[1]
        return found, orders

    def brainwash(self) -> Choice:
        return legality.may_brainwash(self.actor), self._order(Kind.BRAINWASH, self.actor)

    def idle(self, kind: Kind) -> Choice:
        return self.view.acting, self._order(kind, self.actor)

    def _members(self, among: Mask | None = None) -> Mask:
        return self.features.members(self.view, self.group, among)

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
        """Select these actors as they will stand to attack. Nimble ones are turned on a copy of the table."""
        actors = self.actor[acting]
        if len(actors.having(a.NIMBLE)):
            actors = Selection(self.state.only(self.actor.battles), actors.rows, actors.battles)
            nimble = actors.having(a.NIMBLE)
            nimble.face(orders.look[nimble.battles])
        return actors

    def _arm(self, orders: Orders, attacks: Mask) -> None:
        """Use the ability that the line names or, as `simple` does, any that rolls for damage."""
        if self.form:
            orders.using[attacks] = self.form.number
        elif PLAIN not in self.line.using and SPREAD not in self.line.using:
            self.view.roll_for_damage(orders, attacks)

    def _spread(self, orders: Orders, left: Mask) -> None:
        rows = orders.target
        most = legality.most_targets(self.actor, orders)
        left = left & self.view.in_arc_with(orders.targets(self.actor))
        for number, more in enumerate(orders.more_targets, 1):
            left[rows, self.actor.battles] = False
            found, target = self._first(left)
            rows = target.rows
            further = found & (most > number)
            more[further] = rows[further]

    def _goes(self, wanted: Mask, orders: Orders) -> Mask:
        """Return which of the wanted moves are legal and get anywhere."""
        able = wanted & legality.may_move(self.actor)
        if len(movers := self.actor[able]):
            end = movement.route(movers, orders, movement.speed_alone(movers, orders))[-1]
            goes = (end - movers.spot).length > TOUCH
            able[movers.battles] = goes & legality.may_end_move(movers, end, goes)
        return able


class _Action(NamedTuple):
    verb: Verb
    carry_out: Callable[[Attempt], Choice]
    candidates: Callable[[ScriptConditions], Mask] = lambda features: features.ready  # who is worth trying


def _close(features: ScriptConditions) -> Mask:
    return features.fighters & features.engaged


def _may_shoot(features: ScriptConditions) -> Mask:
    in_range: Mask = features.distances[0] <= features.range
    return features.may_fire & in_range


def _may_attack(features: ScriptConditions) -> Mask:
    return _close(features) | _may_shoot(features) & features.shooters


def _free(ability: a.AbilityTrait) -> Callable[[ScriptConditions], Mask]:
    return lambda features: features.fighters & ~features.engaged & features.has(ability)


def _may_bound(features: ScriptConditions) -> Mask:
    return features.has(a.DASHES_TO_SHOOT) & features.fighters & features.shooters


def _showing(ability: a.Ability) -> Callable[[ScriptConditions], Mask]:
    return lambda features: features.has(ability)


_STRIKES, _SHOTS = (tuple(name for name in FORMS if FORMS[name].action == action) for action in ("close", "ranged"))
_ANY_FORM, _EITHER = (PLAIN, FORMATION), (ENEMY, FRIEND)
VERBS = {
    "attack": _Action(Verb((ENEMY,), _ANY_FORM), Attempt.attack, _may_attack),
    "engage": _Action(Verb((ENEMY,), _ANY_FORM), Attempt.engage, lambda features: features.would_engage),
    "strike": _Action(Verb((ENEMY,), (*_STRIKES, *_ANY_FORM)), partial(Attempt.attack, kind=Kind.CLOSE), _close),
    "shoot": _Action(
        Verb((ENEMY,), (*_SHOTS, SPREAD, *_ANY_FORM)), partial(Attempt.attack, kind=Kind.RANGED), _may_shoot
    ),
    "capture": _Action(Verb((ENEMY,), (FORMATION,)), partial(Attempt.attack, kind=Kind.CAPTURE), _close),
    "charge": _Action(Verb((ENEMY,)), partial(Attempt.dash, kind=Kind.CLOSE), _free(a.DASHES_TO_STRIKE)),
    "bound": _Action(Verb((ENEMY,)), partial(Attempt.dash, kind=Kind.RANGED), _may_bound),
    "approach": _Action(Verb(_EITHER, (FORMATION,)), Attempt.approach),
    "retreat": _Action(Verb(_EITHER), Attempt.retreat),
    "go home": _Action(Verb(), Attempt.go_home),
    "brainwash": _Action(Verb(), Attempt.brainwash, lambda features: features.captor),
    "heal": _Action(Verb((FRIEND,)), Attempt.heal, _free(a.HEALS)),
    "regenerate": _Action(Verb(), Attempt.regenerate, _showing(a.REGENERATION)),
    "raise": _Action(Verb((FRIEND,)), Attempt.raise_fallen, legality.may_raise),
    "levitate": _Action(Verb((FRIEND,)), Attempt.levitate, _showing(a.MAGIC_LEVITATION)),
    "pass": _Action(Verb(), partial(Attempt.idle, kind=Kind.WAIT)),
    "end turn": _Action(Verb(), partial(Attempt.idle, kind=Kind.PASS)),
}
