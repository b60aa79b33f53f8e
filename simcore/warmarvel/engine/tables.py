"""Every figure of an arena's matchups, and its part in its matchup.

`figure_id` is `variant * rows + matchup_row`. A matchup's local rows hold each team in turn, in its tactic's acting order, padded
with absent figures. A side is a team or an alliance: what the matchup calls a team.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import astuple
from functools import cached_property, partial
from itertools import accumulate, pairwise
from types import SimpleNamespace
from typing import Any, NamedTuple

import numpy as np

from ...arrays import Array, Mask, narrowest
from ...contract import ArenaFullError, Matchup
from ...dice import Pool
from ...random_keys import distinct_keys, key_of
from ..action import MOST_SKILLS
from ..model.distance import BEYOND, Ground
from ..model.figures import Figure, Gait, LeadershipSkill, Side, Stat, Team, seated
from ..model.leadership import bonuses, led_with
from ..model.obstacles import ground_for
from ..model.powers import Actions, Regenerate
from ..model.settings import Settings
from ..skills import Effect, Kind, Skill
from .fielded_figure import (
    FIRST_RANK,
    NOBODY,
    SLOT,
    STATS,
    FieldedFigure,
    SkillRow,
    Usable,
    basis,
    carries,
    skill_row,
    standard_order,
    usable,
)
from .modifiers import MODIFIED_STATS, ActiveModifiers, Modifiers, PowerInputs, greatest_modifier
from .pool_arrays import Pools


class Deck:
    def __init__(self, fielded_figures: list[FieldedFigure], settings: Settings) -> None:
        self.settings, self.size = settings, len(fielded_figures)
        numbers: dict[FieldedFigure, int] = {}
        self.fielded = np.array([numbers.setdefault(fielded, len(numbers)) for fielded in fielded_figures])
        self.fielded_figures = list(numbers)
        self.present = self.table(lambda fielded: fielded is not NOBODY)
        self._read_skills()
        self._read_stats()

    def table(self, read: Callable[[FieldedFigure], Any], dtype: Any = None) -> Array:
        """Something read off every card."""
        return self._by_figure_id([read(fielded) for fielded in self.fielded_figures], dtype)

    def pool_table(self, read: Callable[[FieldedFigure], list[Pool]]) -> Pools:
        numbers = self.table(lambda fielded: [(pool.dice, pool.pips) for pool in read(fielded)], np.int16)
        return Pools(numbers[:, 0].copy(), numbers[:, 1].copy())

    def skill_table(self, read: Callable[[Skill], Any], dtype: Any) -> Array:
        """Something read off every action skill, with 0 where a figure has none."""
        return self._by_figure_id(
            [[read(each.skill) if each else 0 for each in its] for its in self._actions_by_figure], dtype
        )

    def given_by(self, source: int) -> Pools:
        """What one team's leadership adds to each slot."""
        return self.pool_table(lambda fielded: [fielded.given_by(source, what) for what in self._slots(fielded)])

    def at(self, row: Array | int, figure_id: Array) -> Array:
        """Where a figure's skill, slot or tag is in a flattened table."""
        index: Array = figure_id + (row if isinstance(row, int) else row.astype(np.intp)) * self.size
        return index

    def effect_is(self, skill: Array | int, effect: Effect) -> Mask:
        span = self.spans[effect]
        return np.asarray(skill == span.start if len(span) == 1 else (skill >= span.start) & (skill < span.stop))

    def _by_figure_id(self, by_figure: list[Any], dtype: Any) -> Array:
        return np.moveaxis(np.array(by_figure, dtype), 0, -1).take(self.fielded, axis=-1)

    def _read_skills(self) -> None:
        figures = [fielded.figure for fielded in self.fielded_figures]
        counts = skill_counts(figures)
        self.spans = dict(zip(Effect, (range(*ends) for ends in pairwise(accumulate(counts, initial=0))), strict=True))
        self.skill_count = sum(counts)
        self._actions_by_figure = [list(self._actions(fielded)) for fielded in self.fielded_figures]
        tags = dict.fromkeys(weakness.tag for figure in figures for weakness in figure.weaknesses)
        self.tags = {tag: number for number, tag in enumerate(tags, 1)}
        self.weakness = self.pool_table(lambda fielded: [_weakness(fielded.figure, tag) for tag in (None, *self.tags)])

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
        self.pools = self.pool_table(
            lambda fielded: [fielded.pool(what) if what else Pool() for what in self._slots(fielded)]
        )
        health = np.maximum(self.pools.pips[SLOT["health"]], 1) * self.present
        self.health = health.astype(narrowest(int(health.max())))
        self.opening_health = np.minimum(
            self.table(lambda fielded: fielded.figure.entrance.health or 2**14), self.health
        ).astype(self.health.dtype)
        self.arrives = self.table(lambda fielded: fielded.figure.entrance.round, np.int16)
        self.fixed_start = self.table(lambda fielded: fielded.figure.entrance.at or (-1, -1), np.int8)
        self.movement = movement_allowance(self.pools.pips[SLOT["movement"]])
        self.flies = self.table(lambda fielded: fielded.figure.gait is Gait.FLY)
        self.teleports = self.table(lambda fielded: fielded.figure.gait is Gait.TELEPORT)
        self.hops = self.flies | self.teleports

        self.deeds = {
            kind: self.table(partial(FieldedFigure.deed, kind=kind), np.int8) for kind in Kind if kind in SLOT
        }
        self.has = {kind: deeds >= 0 for kind, deeds in self.deeds.items()}
        self.may_stand_in = self.has[Kind.CONFUSE] | self.has[Kind.IMMOVABLE]  # for its usual defence
        self.anchored = self.table(
            lambda fielded: Skill(Kind.IMMOVABLE).phrase in (s.phrase for s in fielded.figure.skills)
        )

        self.basis = self.table(lambda fielded: [basis(what) for what in self._slots(fielded)], np.int8)
        self.actions = self.table(lambda fielded: fielded.power(Actions(1)).count, np.int8)
        self.regenerates = self.table(lambda fielded: fielded.power(Regenerate(0)).amount, np.int16)
        self.revives = self.table(lambda fielded: fielded.power(Regenerate(0)).revives)
        self.regeneration_deed = self.table(lambda fielded: fielded.deed_count, np.int8)

    def _actions(self, fielded: FieldedFigure) -> Iterator[Usable | None]:
        by_effect = usable(fielded.figure)
        for effect, span in self.spans.items():
            actions = [] if fielded is NOBODY else by_effect[effect]
            yield from actions + [None] * (len(span) - len(actions))

    def _slots(self, fielded: FieldedFigure) -> list[Stat | Skill | None]:
        return [*STATS, *(action.skill if action else None for action in self._actions(fielded))]

    def _skill_rows(self, fielded: FieldedFigure) -> list[SkillRow]:
        return [
            skill_row(action, FIRST_RANK + number, self.tags, self.settings) if action else SkillRow()
            for number, action in enumerate(self._actions(fielded))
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


WarMarvelMatchup = Matchup[Side, Settings]
ActingOrder = Callable[[Team, Settings], list[int]]
FORCED, INITIATIVE, ROLLS = 0, 1, 2  # claims to go first, the strongest lowest


class _Entry(NamedTuple):
    """A row's figure, and what its matchup adds to its card."""

    fielded: FieldedFigure = NOBODY
    number: int = -1
    key: int = 0
    precedence: int = -1
    leads: bool = False
    barred_by: int = 0
    massing: int = 0
    subterfuge: int = 0


class FigureTables(Deck):
    def __init__(self, matchups: Sequence[WarMarvelMatchup], orders: dict[str, ActingOrder]) -> None:
        self.settings, self.variants, self.sides = matchups[0].settings, len(matchups), len(matchups[0].teams)
        self.ground = ground_for(self.settings)
        self._seat_teams(matchups)
        entries = [
            entry for variant, matchup in enumerate(matchups) for entry in self._entries(variant, matchup, orders)
        ]
        fielded_figures, number, key, precedence, leads, barred_by, massing, subterfuge = zip(*entries, strict=True)
        super().__init__(list(fielded_figures), self.settings)

        self.number = np.array(number, np.int16)  # in the matchup, as events name it; -1 if absent
        self.key = np.array(key, np.uint64)
        self.precedence = np.array(precedence, np.int8)  # its place in `simple`'s order
        self.leads = np.array(leads)
        # Each is the set of teams, as bits, whose leadership skill does this to the figure.
        self.barred_by, self.massing, self.subterfuge = np.array([barred_by, massing, subterfuge], np.uint8)
        self.sneaks = self.has[Kind.SNEAK] | self.has[Kind.TELEPORT_ATTACK] | (self.subterfuge > 0)
        self.sneakers = self.rows_with(self.sneaks)
        self._read_lapses()
        self._read_powers()

    def rows_with(self, trait: Mask) -> list[int]:
        """The rows in which some battle has a figure with that trait."""
        alike = self.teams[0].stop if self.rows_in_turn_order else self.rows
        found = np.tile(trait.reshape(-1, alike).any(axis=0), self.rows // alike)
        return [int(row) for row in np.flatnonzero(found)]

    @property
    def most_dice(self) -> int:
        """In any pool that can be rolled."""
        lapses = sum(int(np.maximum(-bonus.dice, 0).max()) for bonus in self.lapsing.values())
        return (
            max(int(self.pools.dice.max()), 0)
            + lapses
            + max(2 * int(self.weakness.dice.max()), 1)
            + self._greatest_modifier
        )

    @cached_property
    def usual_modifiers(self) -> ActiveModifiers:
        """For each `figure_id`, when everyone is unhurt, on the ground, apart and fighting."""
        figure_id = np.arange(self.size).reshape(-1, self.rows).T
        apart, no = np.arange(self.rows)[:, None] * 10_000 + 0 * figure_id, np.zeros(figure_id.shape, np.bool_)
        health = np.where(self.present, self.health, -1)[figure_id]
        table = PowerInputs(
            Ground(self.settings.board), figure_id, self.side[figure_id], apart, apart, health, no, no, ~no
        )
        sums = self.modifiers.in_force(
            table, [(each, self.rows_with(each.granted_by)) for each in self.modifiers.sources]
        )
        return self.modifiers.stacked({key: amounts.T.ravel() for key, amounts in sums.items()})

    def _seat_teams(self, matchups: Sequence[WarMarvelMatchup]) -> None:
        """Tables by (team, variant), and which rows are whose."""
        seatings = [seated(matchup.teams) for matchup in matchups]
        self.sizes = np.array([[len(team.figures) for team, _ in seating] for seating in seatings]).T
        self.team_sides = np.array([[side for _, side in seating] for seating in seatings], np.int8).T
        self.team_keys = np.array([distinct_keys(team.key for team, _ in seating) for seating in seatings], np.uint64).T
        claims = [
            [_claim(*each, matchup) for each in seating] for seating, matchup in zip(seatings, matchups, strict=True)
        ]
        self.claims = np.array(claims, np.uint64).T
        self.allied = len(self.sizes) > self.sides
        # Two teams keep their rows. More are gathered into turn order, so any team must fit any team's rows.
        self.rows_in_turn_order = len(self.sizes) > 2
        widths = [int(self.sizes.max() if self.rows_in_turn_order else sizes.max()) for sizes in self.sizes]
        self.teams = [slice(*ends) for ends in pairwise(accumulate(widths, initial=0))]
        self.rows = self.teams[-1].stop
        self.team = np.tile(np.repeat(range(len(widths)), widths), self.variants)
        self.side = np.repeat(self.team_sides, widths, axis=0).T.ravel()

    def _entries(self, variant: int, matchup: WarMarvelMatchup, orders: dict[str, ActingOrder]) -> Iterator[_Entry]:
        table, first_number = seated(matchup.teams), 0
        for own, ((team, side), rows) in enumerate(zip(table, self.teams, strict=True)):
            rivals = (number for number, (_, its_side) in enumerate(table) if its_side != side)
            barred_by = sum(led_with(table[rival].team, LeadershipSkill.STRIKE_TEAM) << rival for rival in rivals)
            massing = led_with(team, LeadershipSkill.MASS_ASSAULT) << own
            subterfuge = led_with(team, LeadershipSkill.SUBTERFUGE) << own
            standard, team_key = standard_order(team, self.settings), int(self.team_keys[own, variant])
            for number in orders[matchup.tactics[side]](team, self.settings):
                figure = team.figures[number]
                fielded = FieldedFigure(figure, tuple(bonuses(table, own, figure)))
                identity = first_number + number, key_of(team_key, figure.key), standard.index(number)
                yield _Entry(fielded, *identity, number == team.leader, barred_by, massing, subterfuge)
            yield from [_Entry()] * (rows.stop - rows.start - len(team.figures))
            first_number += len(team.figures)

    def _read_lapses(self) -> None:
        """Only a bonus that can lapse while it still matters needs undoing at run time."""
        while_standing = self.settings.leadership_lasts == "while_standing"
        self.can_lapse = while_standing or self.rows_in_turn_order
        holders = zip(self.fielded.tolist(), self.team.tolist(), strict=True)
        given = {
            (bonus.source, team) for fielded, team in set(holders) for bonus in self.fielded_figures[fielded].bonuses
        }
        sources = {source for source, team in given if while_standing or (self.rows_in_turn_order and source != team)}
        self.lapsing = {source: self.given_by(source) for source in sorted(sources)}
        # An era is a set of lapsed teams, less those whose lapse changes no pool.
        self.lapses, self.lapse_index = np.unique(
            np.arange(256, dtype=np.uint8) & sum(1 << source for source in sources), return_inverse=True
        )
        self.pools_by_lapse = Pools(*(np.repeat(each[None], len(self.lapses), 0) for each in astuple(self.pools)))
        for source, bonus in self.lapsing.items():
            self.pools_by_lapse = self.pools_by_lapse.plus_if((self.lapses >> source & 1 > 0)[:, None, None], -bonus)

    def _read_powers(self) -> None:
        figures = [fielded.figure for fielded in self.fielded_figures]
        self._greatest_modifier = 0
        if any(figure.powers or any(skill.stat for skill in figure.skills) for figure in figures):
            everyone = [
                (figures[fielded], health) for fielded, health in zip(self.fielded, self.health.tolist(), strict=True)
            ]
            by_variant = (everyone[start : start + self.rows] for start in range(0, self.size, self.rows))
            self._greatest_modifier = max(map(greatest_modifier, by_variant))
        self.modifiers = Modifiers(figures, self.fielded, self.health, self._greatest_modifier)
        keys = list(self.modifiers.keys)
        # By channel: the stat that it changes, whether in pips, and whether it counts outside any attack.
        self.key_stat = np.array([MODIFIED_STATS.index(key.stat) for key in keys], np.int8)
        self.key_pips = np.array([key.pips for key in keys], np.bool_)
        self.key_always = np.array([not key.against for key in keys], np.bool_)
        marks = {
            mark: self.skill_table(partial(carries, mark=mark), np.bool_) for mark in {each.against for each in keys}
        }
        # By (blow, channel): whether it counts in that attack.
        self.key_counts_in = np.array([marks[key.against].ravel() for key in keys], np.bool_).T.copy()
        stats = self.modifiers.afflictable
        self.afflicts = self.skill_table(lambda skill: stats.index(skill.stat) if skill.stat else 0, np.int8)


def _claim(team: Team, side: int, matchup: WarMarvelMatchup) -> int:
    return FORCED if side == matchup.first else INITIATIVE if led_with(team, LeadershipSkill.INITIATIVE) else ROLLS
