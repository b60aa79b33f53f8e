"""Boosts, immunities and afflictions, as modifiers that come and go.

All that changes the same roll in the same attacks adds up in one channel. The state holds each channel's sum for every
figure, as it stands when an action begins, and `Fighter` adds the channels that apply to a pool.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from typing import Literal, NamedTuple

import numpy as np

from ..arrays import Array, Mask, at_least, both, narrowest, only_if
from ..dice import Pool
from .combat import WOUNDED
from .figures import Figure
from .ground import Ground
from .powers import Boost, Condition, Immune, When
from .skills import Ability, Boostable, Kind

IMMUNE: Literal["immune"] = "immune"


class Channel(NamedTuple):
    stat: Ability | Boostable | Literal["immune"]
    against: Kind | str | None = None
    pips: bool = False  # it counts pips, not dice


class Circumstance(NamedTuple):
    """Who gets a power's modifier, and when."""

    on: str = "self"
    within: int | None = None
    when: When | None = None
    per_wound: bool = False


class Table(NamedTuple):
    """What powers look at. Arrays are (rows, battles)."""

    ground: Ground
    who: Array
    side: Array
    x: Array
    y: Array
    health: Array
    flying: Mask
    held: Mask
    attacking: Mask


def parts(stat: Ability | Boostable, change: Pool, against: Kind | str | None = None) -> dict[Channel, int]:
    amounts = {Channel(stat, against): change.dice, Channel(stat, against, pips=True): change.pips}
    return {channel: amount for channel, amount in amounts.items() if amount}


def lent_by(figure: Figure) -> dict[Circumstance, Counter[Channel]]:
    lent: dict[Circumstance, Counter[Channel]] = {}
    for power in figure.powers:
        if isinstance(power, Boost):
            circumstance = Circumstance(power.on, power.within, power.when, power.per_wound)
            lent.setdefault(circumstance, Counter()).update(parts(power.stat, power.change, power.against))
        elif isinstance(power, Immune):
            lent.setdefault(Circumstance(when=power.when), Counter())[Channel(IMMUNE, power.to)] = 1
    return lent


def afflictions(figure: Figure) -> Iterator[tuple[Ability | Boostable, Pool]]:
    return ((skill.stat, skill.rank) for skill in figure.skills if skill.stat and skill.rank)


def greatest_influence(figures: Sequence[tuple[Figure, int]]) -> int:
    """A bound on the dice or pips that powers can add to or take from one pool, given figures and their health."""
    own, spread, afflicted = 0, 0, 0
    for figure, health in figures:
        sizes: Counter[bool] = Counter()
        for when, amounts in lent_by(figure).items():
            sizes[when.on == "self"] += sum(map(abs, amounts.values())) * (health if when.per_wound else 1)
        own, spread = max(own, sizes[True]), spread + sizes[False]
        afflicted = max(afflicted, sum(abs(change.dice) + abs(change.pips) for _, change in afflictions(figure)))
    return own + spread + 2 * afflicted


class _Source(NamedTuple):
    circumstance: Circumstance
    rows: list[int]  # those in which some battle has a figure that lends this
    amounts: dict[int, Array]  # by channel, for each `who`


class Influences:
    def __init__(
        self, figures: list[Figure], dealt: Array, rows_with: Callable[[Mask], list[int]], health: Array, most: int
    ) -> None:
        lent = [lent_by(figure) for figure in figures]
        afflicted = [(stat, change) for figure in figures for stat, change in afflictions(figure)]
        channels = [channel for each in lent for amounts in each.values() for channel in amounts]
        self.channels = list(dict.fromkeys(channels + [each for pair in afflicted for each in parts(*pair)]))
        self.afflictable = list(dict.fromkeys(stat for stat, _ in afflicted))
        self.immunities = any(channel.stat == IMMUNE for channel in self.channels)
        self._health, self._dtype = health, narrowest(most)
        self.sources = []
        for circumstance in dict.fromkeys(circumstance for each in lent for circumstance in each):
            by_figure = [each.get(circumstance, Counter()) for each in lent]
            amounts = {
                number: np.array([each[channel] for each in by_figure], self._dtype).take(dealt)
                for number, channel in enumerate(self.channels)
                if any(each[channel] for each in by_figure)
            }
            if amounts:
                rows = rows_with(np.logical_or.reduce([each != 0 for each in amounts.values()]))
                self.sources.append(_Source(circumstance, rows, amounts))

    def in_force(self, table: Table) -> Array:
        """Each channel's sum of boosts and immunities: (channels, rows, battles)."""
        sums = np.zeros((len(self.channels), *table.health.shape), self._dtype)
        for circumstance, rows, amounts in self.sources:
            for row in rows:
                strength = self._strength(circumstance, table, row)
                reached = None if circumstance.on == "self" else _reached(circumstance, table, row)
                for channel, amount in amounts.items():
                    given = strength * amount.take(table.who[row])
                    if reached is None:
                        sums[channel, row] += given
                    else:
                        sums[channel] += only_if(reached, given)
        return sums

    def _strength(self, circumstance: Circumstance, table: Table, row: int) -> Array:
        """How many times over a figure's power counts. It needs no standing to be immune to Help."""
        health = table.health[row]
        counts = health >= (0 if circumstance.on == "self" else 1)
        if circumstance.when:
            counts &= _holds(circumstance.when.condition, table, row) == circumstance.when.holds
        lost = at_least(self._health.take(table.who[row]) - health, 0) if circumstance.per_wound else 1
        return only_if(counts, lost).astype(self._dtype, copy=False)


def _holds(condition: Condition, table: Table, row: int) -> Mask:
    holds: Mask = table.health[row] == WOUNDED if condition is Condition.WOUNDED else getattr(table, condition)[row]
    return holds


def _reached(circumstance: Circumstance, table: Table, row: int) -> Mask:
    friendly = table.side == table.side[row]
    reached: Mask = ~friendly if circumstance.on == "enemies" else friendly
    if circumstance.on == "allies":
        reached[row] = False
    if circumstance.within is None:
        return reached
    return both(table.ground.distance(table.x - table.x[row], table.y - table.y[row]) <= circumstance.within, reached)
