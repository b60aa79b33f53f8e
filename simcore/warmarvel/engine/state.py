"""The state says where a block of battles stands. Arrays are (rows, battles), with each team's rows together."""

from functools import cached_property

import numpy as np

from ...arrays import Array, Mask, at_least, either, narrowest, ones, only_if, shared
from ...block import BattleIds, BlockState
from ..model.totals import DEAD
from ..skills import Effect
from .modifiers import NO_MODIFIERS, ModifierKey, ModifierSource, PowerInputs
from .tables import FigureTables

Rows = int | slice | Array
EVERYONE = slice(None)
WORTH_CHECKING = 10_000  # battles, from which it pays to look whether a stat is the same in all
DICE, PIPS, TURNS = range(3)  # the parts of an affliction


class SkillsPresent:
    """This lists what the figures now in a block can do, so that a skill or power which none has costs nothing."""

    def __init__(self, tables: FigureTables, variant: Array) -> None:
        self._tables = tables
        self.variants = np.ones(1, np.bool_)
        if tables.variants > 1:
            self.variants = np.bincount(variant, minlength=tables.variants) > 0
        self._here = np.repeat(self.variants, tables.rows)
        self._skills: dict[tuple[int, tuple[Effect, ...]], list[int]] = {}

    def of(self, row: int, *effects: Effect) -> list[int]:
        """Return the skills with these effects that the figure in this row has in any battle."""
        if (row, effects) not in self._skills:
            rows = self._rows_by_skill
            self._skills[row, effects] = [skill for skill in self._tables.skills_with(*effects) if row in rows[skill]]
        return self._skills[row, effects]

    @cached_property
    def sources(self) -> list[tuple[ModifierSource, list[int]]]:
        sources = self._tables.modifiers.sources
        return [(source, rows) for source in sources if (rows := self._rows_with(source.granted_by))]

    @cached_property
    def afflictable(self) -> list[int]:
        stats = self._tables.afflicts[(self._tables.skills.lasts > 0) & self._here]
        return sorted(set(stats.tolist()))

    @cached_property
    def _rows_by_skill(self) -> list[set[int]]:
        return [set(self._rows_with(areas >= 0)) for areas in self._tables.skills.range]

    def _rows_with(self, trait: Mask) -> list[int]:
        return self._tables.rows_with(trait & self._here)


class State(BlockState):
    def __init__(self, tables: FigureTables, battle_ids: BattleIds, place: Array, x: Array, y: Array) -> None:
        """`place` is each team's place in the turn order. It, `x` and `y` are in the matchup's order."""
        super().__init__(battle_ids)
        self.tables, self.place, self.x, self.y = tables, place, x, y
        self.skills_present = SkillsPresent(tables, self.variant)
        self._arrange_rows()

        shape = tables.rows, len(self)
        health = np.where(tables.present, tables.opening_health, DEAD)
        self.health: Array = np.broadcast_to(health.take(self.figure_id), shape).copy()
        self.helped = np.zeros(shape, np.bool_)
        self.flying = np.zeros(shape, np.bool_)
        # Rows are counted from 1 here, so that 0 is nobody. `grip` is the skill by which a figure is held.
        self.holder, self.holding = (np.zeros(shape, narrowest(tables.rows)) for _ in range(2))
        self.grip = np.zeros(shape, np.int8)
        self.tries = np.zeros((len(tables.sneakers), *shape), np.int8)  # sneaks spent, as bits, by (sneaker, opponent)
        # The teams whose leadership no longer counts, as bits.
        self.lapsed = np.zeros(len(self), np.uint8) if tables.can_lapse else shared(np.zeros(1, np.uint8))

        # Each of these is empty unless some figure has such a power.
        self.modifiers = NO_MODIFIERS
        self.attacking = np.zeros(shape if tables.modifiers.keys else (0, len(self)), np.bool_)
        self.used, self.cooling = (np.zeros((len(tables.limited), *shape), np.int8) for _ in range(2))
        afflictions = len(tables.modifiers.afflictable), 3, *shape
        self.afflicted, self.draining = (np.zeros(afflictions, np.int8) for _ in range(2))

        self.waiting = np.zeros((0, len(self)), np.bool_)  # yet to arrive; empty if everyone is there from the start
        if tables.arrives.max() > 1:
            self.waiting = np.broadcast_to(tables.arrives.take(self.figure_id) > 1, shape).copy()
            self.health = either(self.waiting, DEAD, self.health)
        # Sides, as bits, that have won by the scenario and that hold its objective; and for how many rounds running.
        self.won = np.zeros(len(self), np.uint8)
        self.holding_side = np.zeros(len(self), np.uint8)
        self.streak = np.zeros(len(self), np.int16)

        most_actions = tables.rows * int(tables.actions.max()) * tables.settings.max_rounds
        self.actions = np.zeros(len(self), narrowest(most_actions))
        self.lowest_health = np.full(len(self), np.iinfo(np.int32).max, np.int32)
        self.lull = np.zeros(len(self), np.int16)  # turns since the total health on the table hit a new low
        # Until a tactic first flies or grapples, the rules for those cost nothing.
        self.anyone_flew = self.anyone_grappled = False

    def _arrange_rows(self) -> None:
        """Settle whose rows are whose, and how many turns have begun."""
        tables = self.tables
        if tables.rows_in_turn_order:
            self.team = self.place.argsort(axis=0).astype(np.int8)
            team_rows = tables.teams[0].stop
            by_team = self.team[:, None] * np.intp(team_rows) + np.arange(team_rows)[:, None]
            self.matchup_row: Array = by_team.reshape(tables.rows, -1)
            self.x, self.y = (np.take_along_axis(each, self.matchup_row, axis=0) for each in (self.x, self.y))
            self.figure_id: Array = self.matchup_row + self.variant * tables.rows
            self.side: Array = tables.side.take(self.figure_id)
            self.turns: Array = np.zeros(len(self), np.int16)
        else:
            self.team = shared(np.arange(len(self.place), dtype=np.int8)[:, None])
            self.figure_id = self.matchup_row = shared(np.arange(tables.rows)[:, None])
            if tables.variants > 1:
                self.figure_id = self.matchup_row + self.variant * tables.rows
            self.side = shared(tables.side[: tables.rows, None])
            # Two teams alternate whoever starts, so a battle that the second team opens just sits out one turn.
            self.turns = -self.place[0].astype(np.int16)

    def stat(self, table: Array, rows: Rows) -> Array:
        """Read one of the `FigureTables` for these rows. Where all the block's variants agree, give one value."""
        if self.figure_id.shape[1] > WORTH_CHECKING and not self.tables.rows_in_turn_order:
            by_variant = table.reshape(self.tables.variants, -1)[:, rows][self.skills_present.variants]
            if (by_variant == by_variant[0]).all():
                same: Array = by_variant[0][..., None]
                return same
        return table.take(self.figure_id[rows], mode="wrap")

    def in_force(self, leadership: Array, rows: Rows) -> Mask:
        """Say whether a leadership skill, given as a table such as `barred_by`, still bears on these rows."""
        return self.stat(leadership, rows) & ~self.lapsed > 0

    def counted_health(self) -> Array:
        """Return everyone's health, counting a figure that has yet to arrive as standing."""
        if not len(self.waiting):
            return self.health
        return either(self.waiting, self.stat(self.tables.opening_health, EVERYONE), self.health)

    @property
    def rounds_played(self) -> Array:
        return self.turns // len(self.tables.teams)

    def standing_teams(self) -> Mask:
        health = self.counted_health()
        return np.array([np.maximum.reduce(health[rows], axis=0) > 0 for rows in self.tables.teams])

    def standing_sides(self) -> Array:
        """Return the sides that have anyone standing, as bits."""
        return as_bits(self.team_sides, self.standing_teams())

    @property
    def team_sides(self) -> Array:
        return self.side[[rows.start for rows in self.tables.teams]]

    def team_health(self) -> Array:
        health = at_least(self.counted_health(), 0)
        roomy = narrowest(int(self.tables.health.max()) * self.tables.rows)
        return np.array([np.add.reduce(health[rows], axis=0, dtype=roomy) for rows in self.tables.teams], np.int32)

    def by_side(self, by_team: Array) -> Array:
        """Add up an array of teams for each side of the matchup."""
        if not self.tables.rows_in_turn_order:
            return by_team
        sides = self.team_sides
        return np.array([only_if(sides == side, by_team).sum(axis=0) for side in range(self.tables.sides)])

    def refresh_block(self) -> None:
        """Work out which skills are present, after battles were swapped."""
        if self.tables.variants > 1:
            self.skills_present = SkillsPresent(self.tables, self.variant)

    def refresh_modifiers(self) -> None:
        """Add up the boosts, immunities and afflictions that are in force now."""
        powers = self.tables.modifiers
        if not powers.keys:
            return
        conditions = self.health, self.flying, self.holder > 0, self.attacking
        inputs = PowerInputs(self.tables.ground, self.figure_id, self.side, self.x, self.y, *conditions)
        sums = powers.in_force(inputs, self.skills_present.sources)
        for number in self.skills_present.afflictable:
            for part in (DICE, PIPS):
                key = ModifierKey(powers.afflictable[number], pips=part == PIPS)
                if key in powers.keys:
                    sums[key] += self.afflicted[number, part] + self.draining[number, part]
        self.modifiers = powers.stacked(sums)

    def count_lull(self, turn_ended: Mask) -> None:
        health = self.team_health().sum(axis=0, dtype=np.int32)
        self.lull = only_if(health >= self.lowest_health, self.lull + ones(turn_ended))
        self.lowest_health = either(turn_ended, np.minimum(self.lowest_health, health), self.lowest_health)


def as_bits(numbers: Array, chosen: Mask) -> Array:
    """Return, for each battle, a byte with a bit set for each chosen team's or side's number."""
    bits: Array = np.bitwise_or.reduce(only_if(chosen, np.left_shift(1, numbers.view(np.uint8))), axis=0)
    return bits
