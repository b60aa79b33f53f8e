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
CHANNEL_STATS = (*Ability, *Boostable, IMMUNE)  # an ability's number here is its slot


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


class ModifierTable(NamedTuple):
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


def parts(stat: Ability | Boostable, change: Pool, against: Kind | str | None = None) -> dict[ModifierKey, int]:
    amounts = {ModifierKey(stat, against): change.dice, ModifierKey(stat, against, pips=True): change.pips}
    return {channel: amount for channel, amount in amounts.items() if amount}


def lent_by(figure: Figure) -> dict[Circumstance, Counter[ModifierKey]]:
    lent: dict[Circumstance, Counter[ModifierKey]] = {}
    for power in figure.powers:
        if isinstance(power, Boost):
            circumstance = Circumstance(power.on, power.within, power.when, power.per_wound)
            lent.setdefault(circumstance, Counter()).update(parts(power.stat, power.change, power.against))
        elif isinstance(power, Immune):
            lent.setdefault(Circumstance(when=power.when), Counter())[ModifierKey(IMMUNE, power.to)] = 1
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


class ActiveModifiers(NamedTuple):
    """What is in force on some figures. A channel that is left out is 0 throughout."""

    channels: Array  # their numbers
    amounts: Array  # with the channels first

    def of(self, figures: Callable[[Array], Array]) -> "ActiveModifiers":
        """For some of the figures, which the function picks from an array like `amounts`."""
        if not len(self.channels):
            return self
        amounts = figures(self.amounts)
        in_play = amounts.reshape(len(amounts), -1).any(axis=1)
        return (
            ActiveModifiers(self.channels, amounts)
            if in_play.all()
            else ActiveModifiers(self.channels[in_play], amounts[in_play])
        )


NO_SUMS = ActiveModifiers(np.zeros(0, np.intp), np.zeros((0, 1), np.int8))


class Source(NamedTuple):
    circumstance: Circumstance
    lends: Mask  # for each `who`, whether it has such a power
    amounts: dict[ModifierKey, Array]  # for each `who`


class Modifiers:
    def __init__(self, figures: list[Figure], dealt: Array, health: Array, most: int) -> None:
        lent = [lent_by(figure) for figure in figures]
        afflicted = [(stat, change) for figure in figures for stat, change in afflictions(figure)]
        channels = [channel for each in lent for amounts in each.values() for channel in amounts]
        channels += [each for pair in afflicted for each in parts(*pair)]
        self.channels = {channel: number for number, channel in enumerate(dict.fromkeys(channels))}
        self.afflictable = list(dict.fromkeys(stat for stat, _ in afflicted))
        self.immunities = any(channel.stat == IMMUNE for channel in self.channels)
        self._health, self.dtype = health, narrowest(most)
        self.sources = []
        for circumstance in dict.fromkeys(circumstance for each in lent for circumstance in each):
            by_figure = [each.get(circumstance, Counter()) for each in lent]
            used = dict.fromkeys(channel for each in by_figure for channel in each)
            amounts = {channel: np.array([each[channel] for each in by_figure], self.dtype)[dealt] for channel in used}
            self.sources.append(Source(circumstance, np.array([bool(each) for each in by_figure])[dealt], amounts))

    def in_force(
        self, table: ModifierTable, sources: Iterable[tuple[Source, list[int]]]
    ) -> defaultdict[ModifierKey, Array]:
        """Each channel's sum of boosts and immunities, from sources and the rows that they may be in."""
        sums: defaultdict[ModifierKey, Array] = defaultdict(lambda: np.zeros(table.health.shape, self.dtype))
        for (circumstance, _, amounts), rows in sources:
            strength, who = self._strength(circumstance, table, rows), table.who[rows]
            given = {
                channel: strength * each for channel, amount in amounts.items() if (each := amount.take(who)).any()
            }
            for place, row in enumerate(rows if circumstance.on != "self" else ()):
                reached = _reached(circumstance, table, row)
                for channel, amount in given.items():
                    sums[channel] += only_if(reached, amount[place])
            for channel, amount in given.items() if circumstance.on == "self" else ():
                sums[channel][rows] += amount
        return sums

    def stacked(self, sums: Mapping[ModifierKey, Array]) -> ActiveModifiers:
        return (
            ActiveModifiers(np.array([self.channels[each] for each in sums]), np.array(list(sums.values())))
            if sums
            else NO_SUMS
        )

    def _strength(self, circumstance: Circumstance, table: ModifierTable, rows: list[int]) -> Array:
        """How many times over a figure's power counts. It needs no standing to be immune to Help."""
        health = table.health[rows]
        counts = health >= (0 if circumstance.on == "self" else 1)
        if when := circumstance.when:
            holds = health == WOUNDED if when.condition is Condition.WOUNDED else getattr(table, when.condition)[rows]
            counts &= holds if when.holds else ~holds
        lost = at_least(self._health.take(table.who[rows]) - health, 0) if circumstance.per_wound else 1
        return only_if(counts, lost).astype(self.dtype, copy=False)


def _reached(circumstance: Circumstance, table: ModifierTable, row: int) -> Mask:
    friendly = table.side == table.side[row]
    reached: Mask = ~friendly if circumstance.on == "enemies" else friendly
    if circumstance.on == "allies":
        reached[row] = False
    if circumstance.within is None:
        return reached
    return both(table.ground.distance(table.x - table.x[row], table.y - table.y[row]) <= circumstance.within, reached)
