"""Boosts, immunities and afflictions, as modifiers that come and go.

All that changes the same roll in the same attacks adds up in one channel. The state holds each channel's sum for every
figure, as it stands when an action begins, and `Fighter` adds the channels that apply to a pool.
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
    """Who gets a power's modifier, and when."""

    on: str = "self"
    within: int | None = None
    when: When | None = None
    per_wound: bool = False


class PowerInputs(NamedTuple):
    """What powers look at. Arrays are (rows, battles)."""

    ground: Ground
    figure_id: Array
    side: Array
    x: Array
    y: Array
    health: Array
    flying: Mask
    held: Mask
    attacking: Mask


def parts(stat: Ability | Boostable, change: Pool, against: Kind | str | None = None) -> dict[ModifierKey, int]:
    amounts = {ModifierKey(stat, against): change.dice, ModifierKey(stat, against, pips=True): change.pips}
    return {key: amount for key, amount in amounts.items() if amount}


def granted_by(figure: Figure) -> dict[Circumstance, Counter[ModifierKey]]:
    granted: dict[Circumstance, Counter[ModifierKey]] = {}
    for power in figure.powers:
        if isinstance(power, Boost):
            circumstance = Circumstance(power.on, power.within, power.when, power.per_wound)
            granted.setdefault(circumstance, Counter()).update(parts(power.stat, power.change, power.against))
        elif isinstance(power, Immune):
            granted.setdefault(Circumstance(when=power.when), Counter())[ModifierKey(IMMUNE, power.to)] = 1
    return granted


def afflictions(figure: Figure) -> Iterator[tuple[Ability | Boostable, Pool]]:
    return ((skill.stat, skill.rank) for skill in figure.skills if skill.stat and skill.rank)


def greatest_modifier(figures: Sequence[tuple[Figure, int]]) -> int:
    """A bound on the dice or pips that powers can add to or take from one pool, given figures and their health."""
    own, spread, afflicted = 0, 0, 0
    for figure, health in figures:
        sizes: Counter[bool] = Counter()
        for when, amounts in granted_by(figure).items():
            sizes[when.on == "self"] += sum(map(abs, amounts.values())) * (health if when.per_wound else 1)
        own, spread = max(own, sizes[True]), spread + sizes[False]
        afflicted = max(afflicted, sum(abs(change.dice) + abs(change.pips) for _, change in afflictions(figure)))
    return own + spread + 2 * afflicted


class ActiveModifiers(NamedTuple):
    """What is in force on some figures. A channel that is left out is 0 throughout."""

    keys: Array  # their numbers
    amounts: Array  # with the channels first

    def of(self, figures: Callable[[Array], Array]) -> "ActiveModifiers":
        """For some of the figures, which the function picks from an array like `amounts`."""
        if not len(self.keys):
            return self
        amounts = figures(self.amounts)
        in_play = amounts.reshape(len(amounts), -1).any(axis=1)
        return (
            ActiveModifiers(self.keys, amounts)
            if in_play.all()
            else ActiveModifiers(self.keys[in_play], amounts[in_play])
        )


NO_MODIFIERS = ActiveModifiers(np.zeros(0, np.intp), np.zeros((0, 1), np.int8))


class ModifierSource(NamedTuple):
    circumstance: Circumstance
    granted_by: Mask  # for each `figure_id`, whether it has such a power
    amounts: dict[ModifierKey, Array]  # for each `figure_id`


class Modifiers:
    def __init__(self, figures: list[Figure], dealt: Array, health: Array, most: int) -> None:
        granted = [granted_by(figure) for figure in figures]
        afflicted = [(stat, change) for figure in figures for stat, change in afflictions(figure)]
        keys = [key for each in granted for amounts in each.values() for key in amounts]
        keys += [each for pair in afflicted for each in parts(*pair)]
        self.keys = {key: number for number, key in enumerate(dict.fromkeys(keys))}
        self.afflictable = list(dict.fromkeys(stat for stat, _ in afflicted))
        self.immunities = any(key.stat == IMMUNE for key in self.keys)
        self._health, self.dtype = health, narrowest(most)
        self.sources = []
        for circumstance in dict.fromkeys(circumstance for each in granted for circumstance in each):
            by_figure = [each.get(circumstance, Counter()) for each in granted]
            used = dict.fromkeys(key for each in by_figure for key in each)
            amounts = {key: np.array([each[key] for each in by_figure], self.dtype)[dealt] for key in used}
            self.sources.append(
                ModifierSource(circumstance, np.array([bool(each) for each in by_figure])[dealt], amounts)
            )

    def in_force(
        self, table: PowerInputs, sources: Iterable[tuple[ModifierSource, list[int]]]
    ) -> defaultdict[ModifierKey, Array]:
        """Each channel's sum of boosts and immunities, from sources and the rows that they may be in."""
        sums: defaultdict[ModifierKey, Array] = defaultdict(lambda: np.zeros(table.health.shape, self.dtype))
        for (circumstance, _, amounts), rows in sources:
            strength, figure_id = self._strength(circumstance, table, rows), table.figure_id[rows]
            given = {key: strength * each for key, amount in amounts.items() if (each := amount.take(figure_id)).any()}
            for place, row in enumerate(rows if circumstance.on != "self" else ()):
                reached = _reached(circumstance, table, row)
                for key, amount in given.items():
                    sums[key] += only_if(reached, amount[place])
            for key, amount in given.items() if circumstance.on == "self" else ():
                sums[key][rows] += amount
        return sums

    def stacked(self, sums: Mapping[ModifierKey, Array]) -> ActiveModifiers:
        return (
            ActiveModifiers(np.array([self.keys[each] for each in sums]), np.array(list(sums.values())))
            if sums
            else NO_MODIFIERS
        )

    def _strength(self, circumstance: Circumstance, table: PowerInputs, rows: list[int]) -> Array:
        """How many times over a figure's power counts. It needs no standing to be immune to Help."""
        health = table.health[rows]
        counts = health >= (0 if circumstance.on == "self" else 1)
        if when := circumstance.when:
            holds = health == WOUNDED if when.condition is Condition.WOUNDED else getattr(table, when.condition)[rows]
            counts &= holds if when.holds else ~holds
        lost = at_least(self._health.take(table.figure_id[rows]) - health, 0) if circumstance.per_wound else 1
        return only_if(counts, lost).astype(self.dtype, copy=False)


def _reached(circumstance: Circumstance, table: PowerInputs, row: int) -> Mask:
    friendly = table.side == table.side[row]
    reached: Mask = ~friendly if circumstance.on == "enemies" else friendly
    if circumstance.on == "allies":
        reached[row] = False
    if circumstance.within is None:
        return reached
    return both(table.ground.distance(table.x - table.x[row], table.y - table.y[row]) <= circumstance.within, reached)
