"""Every figure of an arena's matchups as lookup tables, indexed by `who`.

`who` is `variant * rows + local`. A matchup's local rows hold each team in turn, in its tactic's acting order, padded
with absent figures. Skill tables are (skills, who); each effect has a span of skills, so a number says what it does.
"""

from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate, pairwise
from typing import Any, NamedTuple

import numpy as np

from ..arrays import Array, narrowest
from ..contract import Matchup
from ..dice import Pool
from ..streams import distinct_keys, key_of
from .cards import FIRST_RANK, SLOT, STATS, Card, SkillRow, skill_row, usable
from .figures import Figure, Gait, LeadershipSkill, Stat, Team
from .leadership import bonuses, led_with
from .order import standard_order
from .pools import Pools
from .settings import Settings
from .skills import Effect, Kind, Skill

Fight = Matchup[Team, Settings]
ActingOrder = Callable[[Team, Settings], list[int]]
NOBODY = Card(Figure("", Pool(), Pool(), Pool(), Pool(), health=0, movement=0), ())


class SkillTables(NamedTuple):
    """The fields of `SkillRow`, for every skill of every figure."""

    range: Array
    reaches_fliers: Array
    hit: Array
    dodge: Array
    resist: Array
    tag: Array
    radius: Array
    distance: Array
    massable: Array
    deed: Array


class _Entry(NamedTuple):
    """A row's figure, and what its matchup adds to its card."""

    card: Card = NOBODY
    number: int = -1
    key: int = 0
    precedence: int = -1
    leads: bool = False
    barred_by: int = 0
    massing: int = 0
    subterfuge: int = 0


class Cast:
    def __init__(self, matchups: Sequence[Fight], orders: dict[str, ActingOrder]) -> None:
        self.settings = matchups[0].settings
        self.variants = len(matchups)
        self.sizes = np.array([[len(team.figures) for team in matchup.teams] for matchup in matchups]).T
        # Two teams keep their rows. More are gathered into turn order, so any team must fit any team's rows.
        self.gathered = len(self.sizes) > 2
        widths = [self.sizes.max() if self.gathered else sizes.max() for sizes in self.sizes]
        self.teams = [slice(*ends) for ends in pairwise(accumulate(map(int, widths), initial=0))]
        self.rows = self.teams[-1].stop
        self.size = self.variants * self.rows
        self.team = np.tile(np.repeat(range(len(widths)), widths), self.variants)

        keys = [distinct_keys(team.key for team in matchup.teams) for matchup in matchups]
        self.team_keys = np.array(keys, np.uint64).T
        self.initiative = np.array([[led_with(t, LeadershipSkill.INITIATIVE) for t in m.teams] for m in matchups]).T
        entries = [entry for pair in zip(matchups, keys, strict=True) for entry in self._entries(*pair, orders)]
        self._place(entries)
        numbers: dict[Card, int] = {}
        dealt = np.array([numbers.setdefault(entry.card, len(numbers)) for entry in entries])
        self._read(list(numbers), dealt)

    def _entries(self, matchup: Fight, keys: list[int], orders: dict[str, ActingOrder]) -> Iterator[_Entry]:
        teams, first_number = matchup.teams, 0
        strikers = sum(1 << own for own, team in enumerate(teams) if led_with(team, LeadershipSkill.STRIKE_TEAM))
        for own, (team, rows) in enumerate(zip(teams, self.teams, strict=True)):
            standard, bit = standard_order(team, self.settings), 1 << own
            massing, subterfuge = (
                bit * led_with(team, skill) for skill in (LeadershipSkill.MASS_ASSAULT, LeadershipSkill.SUBTERFUGE)
            )
            for number in orders[matchup.tactics[own]](team, self.settings):
                figure = team.figures[number]
                card = Card(figure, tuple(bonuses(teams, own, figure)))
                identity = first_number + number, key_of(keys[own], figure.key), standard.index(number)
                yield _Entry(card, *identity, number == team.leader, strikers & ~bit, massing, subterfuge)
            yield from [_Entry()] * (rows.stop - rows.start - len(team.figures))
            first_number += len(team.figures)

    def _place(self, entries: list[_Entry]) -> None:
        _, number, key, precedence, leads, barred_by, massing, subterfuge = zip(*entries, strict=True)
        self.number = np.array(number, np.int16)  # in the matchup, as events name it; -1 if absent
        self.present = self.number >= 0
        self.key = np.array(key, np.uint64)
        self.precedence = np.array(precedence, np.int8)  # its place in `simple`'s order
        self.leads = np.array(leads)
        # Each is the set of teams, as bits, whose leadership skill does this to the figure.
        self.barred_by, self.massing, self.subterfuge = np.array([barred_by, massing, subterfuge], np.uint8)

    def _read(self, cards: list[Card], dealt: Array) -> None:
        def table(read: Callable[[Card], Any], dtype: Any = None) -> Array:
            """One value for each card, with `who` as the last axis."""
            return np.moveaxis(np.array([read(card) for card in cards], dtype), 0, -1).take(dealt, axis=-1)

        def pools(read: Callable[[Card], list[Pool]]) -> Pools:
            numbers = table(lambda card: [(pool.dice, pool.pips) for pool in read(card)], np.int16)
            return Pools(numbers[:, 0].copy(), numbers[:, 1].copy())

        counts = [max(len(usable(card.figure)[effect]) for card in cards) for effect in Effect]
        self.spans = dict(zip(Effect, (range(*ends) for ends in pairwise(accumulate(counts, initial=0))), strict=True))
        tags = dict.fromkeys(weakness.tag for card in cards for weakness in card.figure.weaknesses)
        self.tags = {tag: number for number, tag in enumerate(tags, 1)}
        skills = table(self._skill_rows, np.int16)
        self.skill_count = len(skills)
        self.skills = SkillTables(*(_narrowed(skills[:, n], kind) for n, kind in enumerate(SkillRow())))

        self.pools = pools(lambda card: [card.pool(what) if what else Pool() for what in self._slots(card)])
        self.weakness = pools(lambda card: [_weakness(card.figure, tag) for tag in (None, *self.tags)])
        self.deeds = {kind: table(lambda c, k=kind: c.deed(k), np.int8) for kind in STATS if isinstance(kind, Kind)}  # type: ignore[misc]
        self.has = {kind: deeds >= 0 for kind, deeds in self.deeds.items()}
        self.anchored = table(lambda card: Skill(Kind.IMMOVABLE).phrase in (s.phrase for s in card.figure.skills))
        self.flies = table(lambda card: card.figure.gait is Gait.FLY)
        self.teleports = table(lambda card: card.figure.gait is Gait.TELEPORT)
        self.sneaks = self.has[Kind.SNEAK] | self.has[Kind.TELEPORT_ATTACK] | (self.subterfuge > 0)
        health = np.maximum(self.pools.pips[SLOT["health"]], 1) * self.present
        self.health = health.astype(narrowest(int(health.max())))

        self.movement = movement_allowance(self.pools.pips[SLOT["movement"]])
        known: Array = (self.skills.range >= 0).reshape(self.skill_count, self.variants, self.rows).max(axis=1).T
        if self.gathered:
            known = np.tile(known.reshape(len(self.teams), -1, self.skill_count).max(axis=0), (len(self.teams), 1))
        self.known_in_row: list[list[bool]] = known.tolist()

        # Only a bonus that can lapse while it still matters needs undoing at run time.
        while_standing = self.settings.leadership_lasts == "while_standing"
        self.can_lapse = while_standing or self.gathered
        given = {
            (bonus.source, team) for card, team in zip(dealt, self.team, strict=True) for bonus in cards[card].bonuses
        }
        sources = {source for source, team in given if while_standing or (self.gathered and source != team)}
        self.lapsing = {
            source: pools(lambda card, s=source: [_given_by(s, card, what) for what in self._slots(card)])  # type: ignore[misc]
            for source in sorted(sources)
        }

    def _actions(self, card: Card) -> Iterator[Any]:
        for effect, span in self.spans.items():
            actions = [] if card is NOBODY else usable(card.figure)[effect]
            yield from actions + [None] * (len(span) - len(actions))

    def _slots(self, card: Card) -> list[Stat | Skill | None]:
        return [*STATS, *(action and action.skill for action in self._actions(card))]

    def _skill_rows(self, card: Card) -> list[SkillRow]:
        return [
            skill_row(action, FIRST_RANK + number, self.tags, self.settings) if action else SkillRow()
            for number, action in enumerate(self._actions(card))
        ]

    @property
    def most_dice(self) -> int:
        """In any pool that can be rolled."""
        lapses = sum(int(np.maximum(-bonus.dice, 0).max()) for bonus in self.lapsing.values())
        return max(int(self.pools.dice.max()), 0) + lapses + max(int(self.weakness.dice.max()), 1)

    def at(self, row: Array | int, who: Array) -> Array:
        """Where a figure's skill, slot or tag is in a flattened table."""
        index: Array = who + np.multiply(row, self.size, dtype=np.intp)
        return index

    def effect_is(self, skill: Array | int, effect: Effect) -> Array:
        span = self.spans[effect]
        return np.asarray((skill >= span.start) & (skill < span.stop))


def movement_allowance(areas: Array) -> Array:
    """Specials can take movement below 0, or past any board."""
    return areas.clip(0, np.iinfo(np.int8).max).astype(np.int8)


def _narrowed(values: Array, default: int) -> Array:
    return values.astype(np.bool_ if isinstance(default, bool) else narrowest(int(values.max())))


def _weakness(figure: Figure, tag: str | None) -> Pool:
    return sum((weakness.extra for weakness in figure.weaknesses if weakness.tag == tag), Pool())


def _given_by(source: int, card: Card, what: Stat | Skill | None) -> Pool:
    given = card.bonuses_on(what) if what else []
    return sum((bonus.change for bonus in given if bonus.source == source), Pool())
