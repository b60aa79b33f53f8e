"""What a script's words say of figures: which they are, and which comes first."""

from collections.abc import Callable, Sequence
from functools import cached_property

import numpy as np

from ...arrays import Array, Mask, both, count
from ...random_keys import fractions, nth, purpose
from ...scripts import ENEMY, Chance, Comparison, Condition, Group, Presence, Trait, is_called
from ..engine.neighbours import Neighbours
from ..engine.state import State
from ..engine.tables import FigureTables, WarGamesMatchup
from ..model import abilities as a
from .actor_view import ActorView
from .features import choose, real
from .tactician.figure_value import Values


class FigureNames:
    """Figures' names, which the rules themselves never need."""

    def __init__(self, muster: FigureTables, matchups: Sequence[WarGamesMatchup]) -> None:
        names = [[*(figure.name for army in each.teams for figure in army.figures), ""] for each in matchups]
        self._names = [[its[number] for its, number in zip(names, row, strict=True)] for row in muster.number.tolist()]
        self._called: dict[tuple[str, ...], Mask] = {}

    def called(self, names: tuple[str, ...], state: State) -> Mask:
        if names not in self._called:
            self._called[names] = np.array([[is_called(name, names) for name in row] for row in self._names])
        return self._called[names].take(state.variant, axis=-1)


class ScriptConditions(Values):
    def __init__(self, state: State, roll: FigureNames) -> None:
        super().__init__(state)
        self.roll = roll

    def only(self, battles: Array) -> "ScriptConditions":
        """These battles, with what has been worked out for them."""
        if len(battles) == len(self.state):
            return self
        part = ScriptConditions(self.state.only(battles), self.roll)
        known = {name: values for name, values in vars(self).items() if isinstance(values, np.ndarray)}
        vars(part).update({name: values.take(battles, axis=-1) for name, values in known.items()})
        return part

    def may_hold(self, condition: Condition, line: int) -> Mask:
        """For every figure. Who is near can only be told for one at a time, by `present`."""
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

    def present(self, outlook: ActorView, condition: Presence) -> Mask:
        there: Mask = count(self.members(outlook, condition.group)) >= condition.fewest
        return there if condition.wanted else ~there

    def fits(self, trait: Trait) -> Mask:
        has = TRAITS[trait.word](self)
        return has if trait.wanted else ~has

    def members(self, outlook: ActorView, group: Group, among: Mask | None = None) -> Mask:
        """Of the standing figures on that side but the actor, unless others are given."""
        if among is None:
            among = (self.foes if group.side == ENEMY else self.friends).copy()
            among[outlook.actor.body.rows, outlook.actor.battles] = False
        for trait in group.traits:
            among = among & self.fits(trait)
        if group.names:
            among = among & self.roll.called(group.names, self.state)
        if group.within is None:
            return among
        if not group.of_leader:
            return among & (outlook.gap <= group.within)
        rows, found = choose(real(self.leaders & self.friends))
        return both(among & (Neighbours(outlook.actor.others(rows), whole_block=True).gap <= group.within), found > 0)

    def scores(self, outlook: ActorView, group: Group, among: Mask) -> Array:
        """Highest for the first of these. Ties go to the nearest."""
        for rank in group.ranks:
            if rank == "nearest":
                break
            keys = np.where(among, RANKS[rank](self, outlook), np.float32(np.inf))
            among = among & (keys == keys.min(axis=0))
        scores: Array = self.state.whim / (outlook.gap + 1) * real(among)
        return scores

    @cached_property
    def keys(self) -> Array:
        """Of the next action in each battle."""
        keys: Array = self.state.moment + nth("action", self.state.actions) + purpose("script")
        return keys

    @cached_property
    def leaders(self) -> Mask:
        """The dearest figure that each army has on the table."""
        state = self.state
        prices = state.points * state.whim * (state.standing & (state.section == 0))
        dearest = np.array([(prices * (state.owner == side)).max(axis=0) for side in state.sides])
        leaders: Mask = (prices > 0) & (prices == np.take_along_axis(dearest, state.owner, axis=0))
        return leaders


def _lots(words: ScriptConditions, outlook: ActorView) -> Array:
    return fractions(words.keys + words.state.muster.key.take(words.state.variant, axis=-1))


TRAITS: dict[str, Callable[[ScriptConditions], Mask]] = {
    "leader": lambda words: words.leaders,
    "hurt": lambda words: words.whole(words.state.click) > 0,
    "engaged": lambda words: words.engaged,
    "tired": lambda words: words.state.tokens > 0,
    "demoralized": lambda words: words.state.showing(a.DEMORALIZED),
    "captor": lambda words: words.captor,
    "flier": lambda words: words.state.showing(a.FLIGHT),
    "shooter": lambda words: words.state.range > int(words.base),
    "healer": lambda words: words.state.showing(a.HEALS),
}
MEASURES: dict[str, Callable[[ScriptConditions], Array]] = {
    "health": lambda words: words.state.life,
    "range": lambda words: words.state.range,
    "speed": lambda words: words.state.speed,
    "attack": lambda words: words.state.attack,
    "defense": lambda words: words.state.defense,
    "damage": lambda words: words.state.damage,
    "points": lambda words: words.state.points,
    "round": lambda words: words.state.round,
    "quiet": lambda words: (words.state.round - words.state.last_blood - 1).clip(min=0),
}
RANKS: dict[str, Callable[[ScriptConditions, ActorView], Array]] = {
    "nearest": lambda words, outlook: outlook.gap,
    "farthest": lambda words, outlook: -outlook.gap,
    "weakest": lambda words, outlook: words.whole(words.state.life),
    "healthiest": lambda words, outlook: -words.whole(words.state.life),
    "deadliest": lambda words, outlook: -words.whole(words.state.damage),
    "softest": lambda words, outlook: words.defense,
    "dearest": lambda words, outlook: -real(words.state.points),
    "random": _lots,
}
