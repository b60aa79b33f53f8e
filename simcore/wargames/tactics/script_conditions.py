"""A script's conditions and groups say which figures are meant, and which of them comes first."""

from collections.abc import Callable
from copy import copy
from functools import cached_property

import numpy as np

from ...arrays import Array, Mask, both
from ...random_keys import fractions, nth, purpose
from ...scripts import ENEMY, Chance, Comparison, Condition, FigureNames, Group, Presence, Trait
from ..engine.neighbours import Neighbours
from ..engine.state import State
from ..model import abilities as a
from .features import ActorView, best_row, floats
from .tactician.figure_value import FigureValues


class ScriptConditions(FigureValues):
    def __init__(self, state: State, names: FigureNames) -> None:
        super().__init__(state)
        self.names = names

    def only(self, battles: Array) -> "ScriptConditions":
        """Return these battles, with what has been worked out for them."""
        if len(battles) == len(self.state):
            return self
        part = copy(self)
        part.state = self.state.only(battles)
        known = {name: values for name, values in vars(self).items() if isinstance(values, np.ndarray)}
        vars(part).update({name: values.take(battles, axis=-1) for name, values in known.items()})
        return part

    def may_hold(self, condition: Condition, line: int) -> Mask:
        """Test a condition for every figure. Who is near can only be settled for one at a time."""
        match condition:
            case Trait():
                return self.fits(condition)
            case Comparison():
                return condition.holds(MEASURES[condition.measure](self))
            case Chance():
                return condition.holds(self.keys, line)
            case Presence(Group(side, within=inches, of_leader=False), wanted=True) if side == ENEMY and inches:
                near: Mask = self.distances[0] <= inches + 1
                return near
        return np.ones(len(self.state), np.bool_)

    def called(self, names: tuple[str, ...]) -> Mask:
        return self.names.called(names).take(self.state.variant, axis=-1)

    def fits(self, trait: Trait) -> Mask:
        has = TRAITS[trait.word](self)
        return has if trait.wanted else ~has

    def members(self, view: ActorView, group: Group, among: Mask | None = None) -> Mask:
        """Mark the group among these figures, or else among the standing ones on its side but the actor."""
        if among is None:
            among = (self.foes if group.side == ENEMY else self.friends).copy()
            among[view.actor.body.rows, view.actor.battles] = False
        for trait in group.traits:
            among = among & self.fits(trait)
        if group.names:
            among = among & self.called(group.names)
        if group.within is None:
            return among
        if not group.of_leader:
            return among & (view.gap <= group.within)
        rows, found = best_row(floats(self.leaders & self.friends))
        return both(among & (Neighbours(view.actor.others(rows), whole_block=True).gap <= group.within), found > 0)

    def scores(self, view: ActorView, group: Group, among: Mask) -> Array:
        """Score these figures so that the group's first is highest. Ties go to the nearest."""
        for rank in group.ranks:
            if rank == "nearest":
                break
            keys = np.where(among, RANKS[rank](self, view), np.float32(np.inf))
            among = among & (keys == keys.min(axis=0))
        scores: Array = self.state.tie_break / (view.gap + 1) * floats(among)
        return scores

    @cached_property
    def keys(self) -> Array:
        """Return the random key of the next action in each battle."""
        keys: Array = self.state.turn_key + nth("action", self.state.actions) + purpose("script")
        return keys

    @cached_property
    def leaders(self) -> Mask:
        """Mark the dearest figure that each army has on the table."""
        state = self.state
        prices = state.points * state.tie_break * state.whole_figures(self.standing)
        dearest = np.array([(prices * (state.owner == side)).max(axis=0) for side in state.sides])
        leaders: Mask = (prices > 0) & (prices == np.take_along_axis(dearest, state.owner, axis=0))
        return leaders


def _random_order(features: ScriptConditions, view: ActorView) -> Array:
    return fractions(features.keys + features.state.tables.key.take(features.state.variant, axis=-1))


TRAITS: dict[str, Callable[[ScriptConditions], Mask]] = {
    "leader": lambda features: features.leaders,
    "hurt": lambda features: features.whole(features.state.click) > 0,
    "engaged": lambda features: features.engaged,
    "tired": lambda features: features.state.tokens > 0,
    "demoralized": lambda features: features.has(a.DEMORALIZED),
    "captor": lambda features: features.captor,
    "flier": lambda features: features.has(a.FLIGHT),
    "shooter": lambda features: features.state.range > int(features.base),
    "healer": lambda features: features.has(a.HEALS),
}
MEASURES: dict[str, Callable[[ScriptConditions], Array]] = {
    "health": lambda features: features.state.life,
    "range": lambda features: features.state.range,
    "speed": lambda features: features.state.speed,
    "attack": lambda features: features.state.attack,
    "defense": lambda features: features.state.defense,
    "damage": lambda features: features.state.damage,
    "points": lambda features: features.state.points,
    "round": lambda features: features.state.round,
    "quiet": lambda features: (features.state.round - features.state.last_hit_round - 1).clip(min=0),
}
RANKS: dict[str, Callable[[ScriptConditions, ActorView], Array]] = {
    "nearest": lambda features, view: view.gap,
    "farthest": lambda features, view: -view.gap,
    "weakest": lambda features, view: features.whole(features.state.life),
    "healthiest": lambda features, view: -features.whole(features.state.life),
    "deadliest": lambda features, view: -features.whole(features.state.damage),
    "softest": lambda features, view: features.defense,
    "dearest": lambda features, view: -floats(features.state.points),
    "random": _random_order,
}
