"""Cards as lookup tables. The last axis of each is `who`: which figure of which variant.

Skill tables are (skills, who). Each effect has a span of skills, so a skill's number says what it does.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import accumulate, pairwise
from types import SimpleNamespace
from typing import Any

import numpy as np

from ..arrays import Array, Mask, narrowest
from ..contract import ArenaFullError
from ..dice import Pool
from .action import MOST_SKILLS
from .cards import FIRST_RANK, NOBODY, SLOT, STATS, Card, SkillRow, Usable, basis, skill_row, usable
from .figures import Figure, Gait, Stat
from .ground import BEYOND
from .pools import Pools
from .powers import Actions, Regenerate
from .settings import Settings
from .skills import Effect, Kind, Skill


class Deck:
    def __init__(self, cards: list[Card], settings: Settings) -> None:
        self.settings, self.size = settings, len(cards)
        numbers: dict[Card, int] = {}
        self.card = np.array([numbers.setdefault(card, len(numbers)) for card in cards])
        self.cards = list(numbers)
        self.present = self.table(lambda card: card is not NOBODY)
        self._read_skills()
        self._read_stats()

    def table(self, read: Callable[[Card], Any], dtype: Any = None) -> Array:
        """Something read off every card."""
        return self._by_who([read(card) for card in self.cards], dtype)

    def pool_table(self, read: Callable[[Card], list[Pool]]) -> Pools:
        numbers = self.table(lambda card: [(pool.dice, pool.pips) for pool in read(card)], np.int16)
        return Pools(numbers[:, 0].copy(), numbers[:, 1].copy())

    def skill_table(self, read: Callable[[Skill], Any], dtype: Any) -> Array:
        """Something read off every action skill, with 0 where a figure has none."""
        return self._by_who([[read(each.skill) if each else 0 for each in its] for its in self._actions_by_card], dtype)

    def given_by(self, source: int) -> Pools:
        """What one team's leadership adds to each slot."""
        return self.pool_table(lambda card: [card.given_by(source, what) for what in self._slots(card)])

    def at(self, row: Array | int, who: Array) -> Array:
        """Where a figure's skill, slot or tag is in a flattened table."""
        index: Array = who + (row if isinstance(row, int) else row.astype(np.intp)) * self.size
        return index

    def effect_is(self, skill: Array | int, effect: Effect) -> Mask:
        span = self.spans[effect]
        return np.asarray(skill == span.start if len(span) == 1 else (skill >= span.start) & (skill < span.stop))

    def _by_who(self, by_card: list[Any], dtype: Any) -> Array:
        return np.moveaxis(np.array(by_card, dtype), 0, -1).take(self.card, axis=-1)

    def _read_skills(self) -> None:
        figures = [card.figure for card in self.cards]
        counts = skill_counts(figures)
        self.spans = dict(zip(Effect, (range(*ends) for ends in pairwise(accumulate(counts, initial=0))), strict=True))
        self.skill_count = sum(counts)
        self._actions_by_card = [list(self._actions(card)) for card in self.cards]
        tags = dict.fromkeys(weakness.tag for figure in figures for weakness in figure.weaknesses)
        self.tags = {tag: number for number, tag in enumerate(tags, 1)}
        self.weakness = self.pool_table(lambda card: [_weakness(card.figure, tag) for tag in (None, *self.tags)])

        rows = self.table(self._skill_rows, np.int16)
        fields = enumerate(SkillRow._field_defaults.items())
        self.skills = SimpleNamespace(**{name: _narrowed(rows[:, n], default) for n, (name, default) in fields})
        self.pierce = Pools(self.skills.pierce_dice.astype(np.int16), self.skills.pierce_pips.astype(np.int16))
        # Which of the skills have each of these options for anybody, so that the others need not look.
        self.limited, self.multiple, self.mobile = (
            np.flatnonzero(option.any(axis=1)).tolist()
            for option in (self.skills.uses | self.skills.recharge, self.skills.targets > 1, self.skills.after_move)
        )

    def _read_stats(self) -> None:
        self.pools = self.pool_table(lambda card: [card.pool(what) if what else Pool() for what in self._slots(card)])
        health = np.maximum(self.pools.pips[SLOT["health"]], 1) * self.present
        self.health = health.astype(narrowest(int(health.max())))
        self.opening_health = np.minimum(
            self.table(lambda card: card.figure.entrance.health or 2**14), self.health
        ).astype(self.health.dtype)
        self.arrives = self.table(lambda card: card.figure.entrance.round, np.int16)
        self.fixed_start = self.table(lambda card: card.figure.entrance.at or (-1, -1), np.int8)
        self.movement = movement_allowance(self.pools.pips[SLOT["movement"]])
        self.flies = self.table(lambda card: card.figure.gait is Gait.FLY)
        self.teleports = self.table(lambda card: card.figure.gait is Gait.TELEPORT)
        self.hops = self.flies | self.teleports

        self.deeds = {kind: self.table(partial(Card.deed, kind=kind), np.int8) for kind in Kind if kind in SLOT}
        self.has = {kind: deeds >= 0 for kind, deeds in self.deeds.items()}
        self.may_stand_in = self.has[Kind.CONFUSE] | self.has[Kind.IMMOVABLE]  # for its usual defence
        self.anchored = self.table(lambda card: Skill(Kind.IMMOVABLE).phrase in (s.phrase for s in card.figure.skills))

        self.basis = self.table(lambda card: [basis(what) for what in self._slots(card)], np.int8)
        self.actions = self.table(lambda card: card.power(Actions(1)).count, np.int8)
        self.regenerates = self.table(lambda card: card.power(Regenerate(0)).amount, np.int16)
        self.revives = self.table(lambda card: card.power(Regenerate(0)).revives)
        self.regeneration_deed = self.table(lambda card: card.deed_count, np.int8)

    def _actions(self, card: Card) -> Iterator[Usable | None]:
        by_effect = usable(card.figure)
        for effect, span in self.spans.items():
            actions = [] if card is NOBODY else by_effect[effect]
            yield from actions + [None] * (len(span) - len(actions))

    def _slots(self, card: Card) -> list[Stat | Skill | None]:
        return [*STATS, *(action.skill if action else None for action in self._actions(card))]

    def _skill_rows(self, card: Card) -> list[SkillRow]:
        return [
            skill_row(action, FIRST_RANK + number, self.tags, self.settings) if action else SkillRow()
            for number, action in enumerate(self._actions(card))
        ]


def skill_counts(figures: Sequence[Figure]) -> list[int]:
    """For each effect, the most skills that any of them has."""
    counts = [max(map(len, each)) for each in zip(*(usable(figure).values() for figure in figures), strict=True)]
    if sum(counts) > MOST_SKILLS:
        raise ArenaFullError(
            "These figures have too many skills alike: the most that any one has of each kind add up to "
            f"{sum(counts)}, and the limit is {MOST_SKILLS}. Remove some from the figures that have most."
        )
    return counts


def movement_allowance(areas: Array) -> Array:
    """Specials can take movement below 0, or up to where it would reach what is out of reach."""
    return areas.clip(0, BEYOND - 1).astype(np.int8)


def _narrowed(values: Array, default: int) -> Array:
    return values.astype(np.bool_ if isinstance(default, bool) else narrowest(int(values.max())))


def _weakness(figure: Figure, tag: str | None) -> Pool:
    return sum((weakness.extra for weakness in figure.weaknesses if weakness.tag == tag), Pool())
