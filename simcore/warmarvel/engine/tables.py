"""Every figure of an arena's matchups is described in arrays, indexed by `figure_id`.

`figure_id` is `variant * rows + matchup_row`. A matchup's rows hold each team in turn, in its tactic's acting order,
padded with absent figures. A side is a team or an alliance: what the matchup calls a team.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import astuple
from functools import cached_property, partial
from itertools import accumulate, pairwise
from typing import Any, NamedTuple

import numpy as np

from ...arrays import Array, Mask, narrowest
from ...contract import ArenaFullError, Matchup
from ...dice import Dice, Pool
from ...random_keys import distinct_keys, key_of
from ..action import MOST_SKILLS
from ..model.distance import BEYOND, Ground
from ..model.figures import Figure, Gait, LeadershipSkill, Side, Stat, Team, seated
from ..model.leadership import bonuses, claim_to_go_first, led_with
from ..model.obstacles import ground_for
from ..model.powers import Actions, Regenerate
from ..model.settings import Settings
from ..skills import DAMAGING, DEFAULT_PUSH, MASSABLE, Effect, Kind, Skill
from .fielded_figure import FIRST_RANK, NOBODY, SLOT, STATS, FieldedFigure, Usable, standard_order, usable
from .memo import Cache
from .modifiers import MODIFIED_STATS, ActiveModifiers, Modifiers, PowerInputs, greatest_modifier
from .pool_arrays import Pools

WarMarvelMatchup = Matchup[Side, Settings]
ActingOrder = Callable[[Team, Settings], list[int]]


class _Entry(NamedTuple):
    """An entry is a row's figure, and its part in its matchup."""

    fielded: FieldedFigure = NOBODY
    number: int = -1
    key: int = 0
    precedence: int = -1
    leads: bool = False
    barred_by: int = 0
    massing: int = 0
    subterfuge: int = 0


class SkillTables:
    """The action skills are put into numbers here. Each array is (skills, figure_id)."""

    def __init__(self, tables: "FigureTables", tags: dict[str, int], deed: Array) -> None:
        def flags(read: Callable[[Skill], bool]) -> Mask:
            return tables.skill_table(read, np.bool_)

        def numbers(read: Callable[[Skill], int], absent: int = 0) -> Array:
            return _narrowed(tables.skill_table(read, np.int16, absent))

        self.deed = _narrowed(deed)
        self.range = numbers(lambda skill: skill.range_under(tables.settings), absent=-1)
        self.reaches_fliers = flags(lambda skill: skill.reaches_fliers(tables.settings))
        self.radius = numbers(lambda skill: skill.radius or 0)
        self.targets = numbers(lambda skill: skill.most_targets, absent=1)
        self.after_move = flags(lambda skill: skill.after_move)
        self.uses = numbers(lambda skill: skill.uses or 0)  # 0 is no limit
        self.recharge = numbers(lambda skill: 0 if skill.recharge is None else skill.recharge + 1)  # with this turn
        self.plain = flags(lambda skill: skill.plain)
        self.massable = flags(lambda skill: skill.plain and skill.kind in MASSABLE)

        # These are the slots of the pools. Damage is always the skill's own rank.
        ability = numbers(lambda skill: SLOT[skill.hits_with] if skill.hits_with else -1)
        self.hit = _narrowed(np.where(ability < 0, FIRST_RANK + np.arange(len(ability))[:, None], ability))
        self.dodge = numbers(lambda skill: SLOT[skill.dodged_with])
        self.resist = numbers(lambda skill: SLOT[skill.rule.resist])
        self.tag = numbers(lambda skill: tags.get(skill.tag or "", 0))
        self.nature = numbers(lambda skill: 0 if skill.tag == skill.nature else tags.get(skill.nature, 0))
        dice = tables.skill_table(lambda skill: skill.pierce.dice if skill.pierce else 0, np.int16)
        pips = tables.skill_table(lambda skill: skill.pierce.pips if skill.pierce else 0, np.int16)
        self.pierce = Pools(dice, pips)

        self.harms = flags(lambda skill: skill.effect in DAMAGING)
        self.pushes = flags(lambda skill: skill.effect is Effect.PUSH)
        self.distance = numbers(lambda skill: DEFAULT_PUSH if skill.distance is None else skill.distance)
        self.lasting = flags(lambda skill: skill.lasts == "escape")  # a hold that needs no holder
        self.lasts = numbers(lambda skill: skill.lasts if isinstance(skill.lasts, int) else 0)
        self.drains = flags(lambda skill: skill.drain)


class FigureTables(Cache):
    """Skills are numbered alike for every figure, grouped by effect. A table of skills is (skills, figure_id)."""

    def __init__(self, matchups: Sequence[WarMarvelMatchup], orders: dict[str, ActingOrder]) -> None:
        self.settings = matchups[0].settings
        self.variants = len(matchups)
        self.sides = len(matchups[0].teams)
        self.ground = ground_for(self.settings)
        self._seat_teams(matchups)
        entries = [entry for variant, each in enumerate(matchups) for entry in self._entries(variant, each, orders)]
        fielded, number, key, precedence, leads, barred_by, massing, subterfuge = zip(*entries, strict=True)
        self.size = len(entries)
        self.variant = np.arange(self.size) // self.rows
        self.number = np.array(number, np.int16)  # in the matchup, as events name it; -1 if absent
        self.present = self.number >= 0
        self.key = np.array(key, np.uint64)
        self.precedence = np.array(precedence, np.int8)  # its place in `simple`'s order
        self.leads = np.array(leads)
        tactics = np.array([each.tactics for each in matchups], object)[self.variant, self.side]
        self.played_by = {name: np.array([each == name for each in tactics]) for name in orders}
        # Each is the set of teams, as bits, whose leadership skill does this to the figure.
        self.barred_by, self.massing, self.subterfuge = np.array([barred_by, massing, subterfuge], np.uint8)

        # Variants repeat most of their figures, so each distinct one is read only once.
        distinct: dict[FieldedFigure, int] = {}
        self.distinct_id = np.array([distinct.setdefault(each, len(distinct)) for each in fielded])
        self._distinct = list(distinct)
        self._read_skills()
        self._read_stats()
        self._read_lapses()
        self._read_powers()

    def at(self, row: Array | int, figure_id: Array) -> Array:
        """Return where a figure's skill, slot or tag is in a flattened table."""
        return figure_id + (row if isinstance(row, int) else row.astype(np.intp)) * self.size

    def skills_with(self, *effects: Effect) -> list[int]:
        return [skill for effect in effects for skill in self.spans[effect]]

    def effect_is(self, skill: Array | int, effect: Effect) -> Mask:
        span = self.spans[effect]
        return np.asarray(skill == span.start if len(span) == 1 else (skill >= span.start) & (skill < span.stop))

    def rows_with(self, trait: Mask) -> list[int]:
        """Return the rows in which some battle has a figure with that trait."""
        alike = self.teams[0].stop if self.rows_in_turn_order else self.rows
        found = np.tile(trait.reshape(-1, alike).any(axis=0), self.rows // alike)
        return [int(row) for row in np.flatnonzero(found)]

    def skill_table(self, read: Callable[[Skill], Any], dtype: Any, absent: int = 0) -> Array:
        """Table something that is read off every action skill, with `absent` where a figure has none."""
        values = [[read(each.skill) if each else absent for each in its] for its in self._usable]
        return self._by_figure_id(values, dtype)

    @cached_property
    def dice(self) -> Dice:
        return Dice(self.most_dice)

    @property
    def most_dice(self) -> int:
        """No pool that can be rolled has more dice than this."""
        lapses = sum(int(np.maximum(-bonus.dice, 0).max()) for bonus in self.lapsing.values())
        weaknesses = max(2 * int(self.weakness.dice.max()), 1)
        return max(int(self.pools.dice.max()), 0) + lapses + weaknesses + self._greatest_modifier

    @cached_property
    def usual_modifiers(self) -> ActiveModifiers:
        """Return what is in force on each figure when everyone is unhurt, on the ground, apart and fighting."""
        ids = np.arange(self.size).reshape(-1, self.rows).T
        apart = np.arange(self.rows)[:, None] * 10_000 + 0 * ids
        no = np.zeros(ids.shape, np.bool_)
        health = np.where(self.present, self.health, -1)[ids]
        inputs = PowerInputs(Ground(self.settings.board), ids, self.side[ids], apart, apart, health, no, no, ~no)
        sources = [(each, self.rows_with(each.granted_by)) for each in self.modifiers.sources]
        sums = self.modifiers.in_force(inputs, sources)
        return self.modifiers.stacked({key: amounts.T.ravel() for key, amounts in sums.items()})

    def _seat_teams(self, matchups: Sequence[WarMarvelMatchup]) -> None:
        """Make the tables by (team, variant), and settle which rows are whose."""
        seatings = [seated(matchup.teams) for matchup in matchups]
        self.sizes = np.array([[len(team.figures) for team, _ in seats] for seats in seatings]).T
        self.team_sides = np.array([[side for _, side in seats] for seats in seatings], np.int8).T
        self.team_keys = np.array([distinct_keys(team.key for team, _ in seats) for seats in seatings], np.uint64).T
        claims = [[claim_to_go_first(*seat, each.first) for seat in seated(each.teams)] for each in matchups]
        self.claims = np.array(claims, np.uint64).T
        self.allied = len(self.sizes) > self.sides
        # Two teams keep their rows. More are sorted into turn order, so any team must fit any team's rows.
        self.rows_in_turn_order = len(self.sizes) > 2
        widths = [int(self.sizes.max() if self.rows_in_turn_order else sizes.max()) for sizes in self.sizes]
        self.teams = [slice(*ends) for ends in pairwise(accumulate(widths, initial=0))]
        self.rows = sum(widths)
        self.most_team_rows = max(widths)
        self.team = np.tile(np.repeat(range(len(widths)), widths), self.variants)
        self.side = np.repeat(self.team_sides, widths, axis=0).T.ravel()

    def _entries(self, variant: int, matchup: WarMarvelMatchup, orders: dict[str, ActingOrder]) -> Iterator[_Entry]:
        seats, first_number = seated(matchup.teams), 0
        for own, ((team, side), rows) in enumerate(zip(seats, self.teams, strict=True)):
            rivals = (number for number, (_, its_side) in enumerate(seats) if its_side != side)
            barred_by = sum(led_with(seats[rival].team, LeadershipSkill.STRIKE_TEAM) << rival for rival in rivals)
            massing = led_with(team, LeadershipSkill.MASS_ASSAULT) << own
            subterfuge = led_with(team, LeadershipSkill.SUBTERFUGE) << own
            standard = standard_order(team, self.settings)
            team_key = int(self.team_keys[own, variant])
            for number in orders[matchup.tactics[side]](team, self.settings):
                figure = team.figures[number]
                fielded = FieldedFigure(figure, tuple(bonuses(seats, own, figure)))
                identity = first_number + number, key_of(team_key, figure.key), standard.index(number)
                yield _Entry(fielded, *identity, number == team.leader, barred_by, massing, subterfuge)
            yield from [_Entry()] * (rows.stop - rows.start - len(team.figures))
            first_number += len(team.figures)

    def _read_skills(self) -> None:
        figures = [each.figure for each in self._distinct]
        counts = skill_counts(figures)
        self.spans = dict(zip(Effect, (range(*ends) for ends in pairwise(accumulate(counts, initial=0))), strict=True))
        self.effect_of = [effect for effect, span in self.spans.items() for _ in span]
        self.skill_count = sum(counts)
        self.charge = self.spans[Effect.CHARGE].start
        self._usable = [list(self._actions(each)) for each in self._distinct]
        weaknesses = dict.fromkeys(weakness.tag for figure in figures for weakness in figure.weaknesses)
        tags = {tag: number for number, tag in enumerate(weaknesses, 1)}
        self.weakness = self._pool_table(lambda each: [each.weakness(tag) for tag in (None, *tags)])

        deeds = [[each.deed if each else 0 for each in its] for its in self._usable]
        self.skills = SkillTables(self, tags, self._by_figure_id(deeds, np.int16))
        # Which of the skills have each of these options for anybody, so that the others need not look.
        self.limited, self.multiple, self.mobile = (
            np.flatnonzero(option.any(axis=1)).tolist()
            for option in (self.skills.uses | self.skills.recharge, self.skills.targets > 1, self.skills.after_move)
        )

    def _read_stats(self) -> None:
        self.pools = self._pool_table(lambda each: [each.pool(what) if what else Pool() for what in self._slots(each)])
        health = np.maximum(self.pools.pips[SLOT["health"]], 1) * self.present
        self.health = health.astype(narrowest(int(health.max())))
        given_health = self._table(lambda each: each.figure.entrance.health or 2**14)
        self.opening_health = np.minimum(given_health, self.health).astype(self.health.dtype)
        self.arrives = self._table(lambda each: each.figure.entrance.round, np.int16)
        self.fixed_start = self._table(lambda each: each.figure.entrance.at or (-1, -1), np.int8)
        self.movement = movement_allowance(self.pools.pips[SLOT["movement"]])
        self.flies = self._table(lambda each: each.figure.gait is Gait.FLY)
        self.teleports = self._table(lambda each: each.figure.gait is Gait.TELEPORT)
        self.hops = self.flies | self.teleports

        passive = [kind for kind in Kind if kind in SLOT]
        self.deeds = {kind: self._table(partial(FieldedFigure.deed, kind=kind), np.int8) for kind in passive}
        self.has = {kind: deeds >= 0 for kind, deeds in self.deeds.items()}
        self.sneaks = self.has[Kind.SNEAK] | self.has[Kind.TELEPORT_ATTACK] | (self.subterfuge > 0)
        self.sneakers = self.rows_with(self.sneaks)
        self.anchored = self._table(lambda each: Skill(Kind.IMMOVABLE).phrase in (s.phrase for s in each.figure.skills))

        self.basis = self._table(lambda each: [each.basis(what) for what in self._slots(each)], np.int8)
        self.actions = self._table(lambda each: each.power(Actions(1)).count, np.int8)
        self.regenerates = self._table(lambda each: each.power(Regenerate(0)).amount, np.int16)
        self.revives = self._table(lambda each: each.power(Regenerate(0)).revives)
        self.regeneration_deed = self._table(lambda each: each.regeneration_deed, np.int8)
        # Each row that ever acts, with the number of actions that it has taken before.
        counts = range(self.actions.max())
        self.acting_order = sorted((row, taken) for taken in counts for row in self.rows_with(self.actions > taken))

    def _read_lapses(self) -> None:
        """Only a bonus that can lapse while it still matters needs undoing at run time."""
        while_standing = self.settings.leadership_lasts == "while_standing"
        self.can_lapse = while_standing or self.rows_in_turn_order
        holders = set(zip(self.distinct_id.tolist(), self.team.tolist(), strict=True))
        given = {(bonus.source, team) for each, team in holders for bonus in self._distinct[each].bonuses}
        sources = {source for source, team in given if while_standing or (self.rows_in_turn_order and source != team)}
        self.lapsing = {source: self._given_by(source) for source in sorted(sources)}
        # Pools are stored once for each set of teams whose leadership has ended, of those that change any pool.
        that_matter = np.arange(256, dtype=np.uint8) & sum(1 << source for source in sources)
        self.lapses, self.lapse_index = np.unique(that_matter, return_inverse=True)
        self.pools_by_lapse = Pools(*(np.repeat(each[None], len(self.lapses), 0) for each in astuple(self.pools)))
        for source, bonus in self.lapsing.items():
            self.pools_by_lapse = self.pools_by_lapse.plus_if((self.lapses >> source & 1 > 0)[:, None, None], -bonus)

    def _read_powers(self) -> None:
        figures = [each.figure for each in self._distinct]
        self._greatest_modifier = 0
        if any(figure.powers or any(skill.stat for skill in figure.skills) for figure in figures):
            everyone = [(figures[n], health) for n, health in zip(self.distinct_id, self.health.tolist(), strict=True)]
            by_variant = (everyone[start : start + self.rows] for start in range(0, self.size, self.rows))
            self._greatest_modifier = max(map(greatest_modifier, by_variant))
        self.modifiers = Modifiers(figures, self.distinct_id, self.health, self._greatest_modifier)
        keys = list(self.modifiers.keys)
        # By modifier key: the stat that it changes, whether in pips, and whether it counts outside any attack.
        self.key_stat = np.array([MODIFIED_STATS.index(key.stat) for key in keys], np.int8)
        self.key_pips = np.array([key.pips for key in keys], np.bool_)
        self.key_always = np.array([not key.against for key in keys], np.bool_)
        # By (attack_id, modifier key): whether it counts in that attack.
        marks = {key.against for key in keys}
        carried = {mark: self.skill_table(partial(Skill.carries, mark=mark), np.bool_) for mark in marks}
        self.key_counts_in = np.array([carried[key.against].ravel() for key in keys], np.bool_).T.copy()
        stats = self.modifiers.afflictable
        self.afflicts = self.skill_table(lambda skill: stats.index(skill.stat) if skill.stat else 0, np.int8)

    def _table(self, read: Callable[[FieldedFigure], Any], dtype: Any = None) -> Array:
        return self._by_figure_id([read(each) for each in self._distinct], dtype)

    def _pool_table(self, read: Callable[[FieldedFigure], list[Pool]]) -> Pools:
        numbers = self._table(lambda each: [(pool.dice, pool.pips) for pool in read(each)], np.int16)
        return Pools(numbers[:, 0].copy(), numbers[:, 1].copy())

    def _by_figure_id(self, by_distinct: list[Any], dtype: Any) -> Array:
        return np.moveaxis(np.array(by_distinct, dtype), 0, -1).take(self.distinct_id, axis=-1)

    def _given_by(self, source: int) -> Pools:
        """Return what one team's leadership adds to each slot."""
        return self._pool_table(lambda each: [each.given_by(source, what) for what in self._slots(each)])

    def _actions(self, fielded: FieldedFigure) -> Iterator[Usable | None]:
        by_effect = usable(fielded.figure)
        for effect, span in self.spans.items():
            actions = [] if fielded is NOBODY else by_effect[effect]
            yield from actions + [None] * (len(span) - len(actions))

    def _slots(self, fielded: FieldedFigure) -> list[Stat | Skill | None]:
        return [*STATS, *(action.skill if action else None for action in self._actions(fielded))]


def skill_counts(figures: Sequence[Figure]) -> list[int]:
    """Return, for each effect, the most skills that any of these figures has."""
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


def _narrowed(values: Array) -> Array:
    return values.astype(narrowest(int(values.max())))
