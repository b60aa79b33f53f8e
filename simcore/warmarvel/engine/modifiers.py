"""Boosts, immunities and afflictions are modifiers that come and go.

All that changes the same roll in the same attacks adds up under one `ModifierKey`. The state holds each key's sum for
every figure, as it stands when an action begins, and `CurrentStats` adds the sums that apply to a pool.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Literal, NamedTuple

import numpy as np

from ...arrays import Array, Mask, at_least, both, narrowest, only_if
from ...dice import Pool
from ..model.distance import Ground
from ..model.figures import Figure
from ..model.powers import Boost, Condition, Immune, When
from ..model.totals import WOUNDED
from ..skills import Ability, Boostable, Kind

IMMUNE: Literal["immune"] = "immune"
MODIFIED_STATS = (*Ability, *Boostable, IMMUNE)  # an ability's number here is its slot


class ModifierKey(NamedTuple):
    stat: Ability | Boostable | Literal["immune"]
    against: Kind | str | None = None
    pips: bool = False  # it counts pips, not dice


class Circumstance(NamedTuple):
    """This says who gets a power's modifier, and when."""

    on: str = "self"
    within: int | None = None
    when: When | None = None
    per_wound: bool = False


class ModifierSource(NamedTuple):
    circumstance: Circumstance
    granted_by: Mask  # for each `figure_id`, whether it has such a power
    amounts: dict[ModifierKey, Array]  # for each `figure_id`


class PowerInputs(NamedTuple):
    """Powers look at these parts of the state. Arrays are (rows, battles)."""

    ground: Ground
    figure_id: Array
    side: Array
    x: Array
    y: Array
    health: Array
    flying: Mask
    held: Mask
    attacking: Mask


class ActiveModifiers(NamedTuple):
    """These are in force on some figures. A key that is left out is 0 throughout."""

    keys: Array  # their numbers
    amounts: Array  # with the keys first

    def of(self, figures: Callable[[Array], Array]) -> "ActiveModifiers":
        """Narrow them to some of the figures, which the function picks from an array like `amounts`."""
        if not len(self.keys):
            return self
        amounts = figures(self.amounts)
        in_play = amounts.reshape(len(amounts), -1).any(axis=1)
        if in_play.all():
            return ActiveModifiers(self.keys, amounts)
        return ActiveModifiers(self.keys[in_play], amounts[in_play])


NO_MODIFIERS = ActiveModifiers(np.zeros(0, np.intp), np.zeros((0, 1), np.int8))


class Modifiers:
    """These are all that the powers of an arena's figures can grant."""

    def __init__(self, figures: list[Figure], distinct_id: Array, health: Array, greatest: int) -> None:
        granted = [_granted_by(figure) for figure in figures]
        afflicted = [each for figure in figures for each in _afflictions(figure)]
        keys = [key for each in granted for amounts in each.values() for key in amounts]
        keys += [key for each in afflicted for key in by_key(*each)]
        self.keys = {key: number for number, key in enumerate(dict.fromkeys(keys))}
        self.afflictable = list(dict.fromkeys(stat for stat, _ in afflicted))
        self.immunities = any(key.stat == IMMUNE for key in self.keys)
        self._health, self.dtype = health, narrowest(greatest)
        self.sources = []
        for circumstance in dict.fromkeys(circumstance for each in granted for circumstance in each):
            by_figure = [each.get(circumstance, Counter()) for each in granted]
            used = dict.fromkeys(key for each in by_figure for key in each)
            amounts = {key: np.array([each[key] for each in by_figure], self.dtype)[distinct_id] for key in used}
            granted_by = np.array([bool(each) for each in by_figure])[distinct_id]
            self.sources.append(ModifierSource(circumstance, granted_by, amounts))

    def in_force(
        self, inputs: PowerInputs, sources: Iterable[tuple[ModifierSource, list[int]]]
    ) -> defaultdict[ModifierKey, Array]:
        """Return each key's sum of boosts and immunities, given the sources and the rows that each may be in."""
        sums: defaultdict[ModifierKey, Array] = defaultdict(lambda: np.zeros(inputs.health.shape, self.dtype))
        for (circumstance, _, amounts), rows in sources:
            times = self._times(circumstance, inputs, rows)
            figure_id = inputs.figure_id[rows]
            given = {key: times * each for key, amount in amounts.items() if (each := amount.take(figure_id)).any()}
            if circumstance.on == "self":
                for key, amount in given.items():
                    sums[key][rows] += amount
                continue
            for place, row in enumerate(rows):
                reached = _reached(circumstance, inputs, row)
                for key, amount in given.items():
                    sums[key] += only_if(reached, amount[place])
        return sums

    def stacked(self, sums: Mapping[ModifierKey, Array]) -> ActiveModifiers:
        if not sums:
            return NO_MODIFIERS
        return ActiveModifiers(np.array([self.keys[each] for each in sums]), np.array(list(sums.values())))

    def _times(self, circumstance: Circumstance, inputs: PowerInputs, rows: list[int]) -> Array:
        """Return how many times over a figure's power counts. It needs no standing to be immune to Help."""
        health = inputs.health[rows]
        counts = health >= (0 if circumstance.on == "self" else 1)
        if when := circumstance.when:
            holds = health == WOUNDED if when.condition is Condition.WOUNDED else getattr(inputs, when.condition)[rows]
            counts &= holds if when.holds else ~holds
        lost = at_least(self._health.take(inputs.figure_id[rows]) - health, 0) if circumstance.per_wound else 1
        return only_if(counts, lost).astype(self.dtype, copy=False)


def by_key(stat: Ability | Boostable, change: Pool, against: Kind | str | None = None) -> dict[ModifierKey, int]:
    amounts = {ModifierKey(stat, against): change.dice, ModifierKey(stat, against, pips=True): change.pips}
    return {key: amount for key, amount in amounts.items() if amount}


def greatest_modifier(figures: Sequence[tuple[Figure, int]]) -> int:
    """Bound the dice or pips that powers can add to or take from one pool, given figures and their health."""
    own, spread, afflicted = 0, 0, 0
    for figure, health in figures:
        sizes: Counter[bool] = Counter()
        for when, amounts in _granted_by(figure).items():
            sizes[when.on == "self"] += sum(map(abs, amounts.values())) * (health if when.per_wound else 1)
        own, spread = max(own, sizes[True]), spread + sizes[False]
        afflicted = max(afflicted, sum(abs(change.dice) + abs(change.pips) for _, change in _afflictions(figure)))
    return own + spread + 2 * afflicted


def _granted_by(figure: Figure) -> dict[Circumstance, Counter[ModifierKey]]:
    granted: dict[Circumstance, Counter[ModifierKey]] = defaultdict(Counter)
    for power in figure.powers:
        if isinstance(power, Boost):
            circumstance = Circumstance(power.on, power.within, power.when, power.per_wound)
            granted[circumstance].update(by_key(power.stat, power.change, power.against))
        elif isinstance(power, Immune):
            granted[Circumstance(when=power.when)][ModifierKey(IMMUNE, power.to)] = 1
    return granted


def _afflictions(figure: Figure) -> Iterator[tuple[Ability | Boostable, Pool]]:
    return ((skill.stat, skill.rank) for skill in figure.skills if skill.stat and skill.rank)


def _reached(circumstance: Circumstance, inputs: PowerInputs, row: int) -> Mask:
    friendly = inputs.side == inputs.side[row]
    reached: Mask = ~friendly if circumstance.on == "enemies" else friendly
    if circumstance.on == "allies":
        reached[row] = False
    if circumstance.within is None:
        return reached
    gap = inputs.ground.distance(inputs.x - inputs.x[row], inputs.y - inputs.y[row])
    return both(gap <= circumstance.within, reached)
