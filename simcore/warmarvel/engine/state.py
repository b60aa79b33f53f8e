"""WarMarvel battles in play. Arrays are (rows, battles), with each team's rows together and teams in turn order."""

import numpy as np

from ...arrays import Array, Mask, at_least, either, narrowest, only_if, shared
from ...block import BattleIds, BlockState
from ..model.totals import DEAD
from ..rules.setup import deploy, turn_places
from .modifiers import NO_MODIFIERS
from .skills_present import SkillsPresent
from .tables import FigureTables

Rows = int | slice | Array
WORTH_CHECKING = 10_000  # battles, from which it pays to look whether a stat is the same in all
DICE, PIPS, TURNS = range(3)  # the parts of an affliction


class State(BlockState):
    def __init__(self, tables: FigureTables, battle_ids: BattleIds) -> None:
        super().__init__(battle_ids)
        self.tables = tables
        self.skills_present = SkillsPresent(tables, self.variant)
        self.place = turn_places(tables, battle_ids)  # of each team, in the matchup's order
        self._take_seats()
        x, y = deploy(tables, battle_ids)
        self.x, self.y = (
            np.take_along_axis(z, self.matchup_row, axis=0) if tables.rows_in_turn_order else z for z in (x, y)
        )

        shape = tables.rows, len(self)
        self.health: Array = np.broadcast_to(
            np.where(tables.present, tables.opening_health, DEAD).take(self.figure_id), shape
        ).copy()
        self._prepare_scenario()
        self.helped, self.flying = np.zeros(shape, np.bool_), np.zeros(shape, np.bool_)
        # Rows are counted from 1 here, so that 0 is nobody. `grip` is the skill by which a figure is held.
        self.holder, self.holding = np.zeros(shape, narrowest(tables.rows)), np.zeros(shape, narrowest(tables.rows))
        self.grip = np.zeros(shape, np.int8)
        self.tries = np.zeros((len(tables.sneakers), *shape), np.int8)  # sneaks spent, as bits, by (sneaker, opponent)
        self.lapsed = np.zeros(len(self), np.uint8) if tables.can_lapse else shared(np.zeros(1, np.uint8))
        self._prepare_powers(shape)

        self.actions = np.zeros(
            len(self), narrowest(tables.rows * int(tables.actions.max()) * tables.settings.max_rounds)
        )
        self.lowest_health = np.full(len(self), np.iinfo(np.int32).max, np.int32)
        self.lull = np.zeros(len(self), np.int16)  # turns since the total health on the table hit a new low
        # Until a tactic first flies or grapples, the rules for those cost nothing.
        self.anyone_flew = self.anyone_grappled = False

    def _prepare_scenario(self) -> None:
        tables = self.tables
        self.waiting = np.zeros((0, len(self)), np.bool_)  # yet to arrive; empty if everyone is there from the start
        if tables.arrives.max() > 1:
            self.waiting = np.broadcast_to(tables.arrives.take(self.figure_id) > 1, self.health.shape).copy()
            self.health = either(self.waiting, DEAD, self.health)
        # Sides, as bits, that have won by the scenario and that hold its objective; and for how many rounds running.
        self.won, self.holding_side = np.zeros(len(self), np.uint8), np.zeros(len(self), np.uint8)
        self.streak = np.zeros(len(self), np.int16)

    def _prepare_powers(self, shape: tuple[int, int]) -> None:
        """Each of these is empty unless some figure has such a power."""
        powers, limited = self.tables.modifiers, len(self.tables.limited)
        self.modifiers = NO_MODIFIERS  # worked out afresh after every action
        self.attacking = np.zeros(shape if powers.keys else (0, len(self)), np.bool_)
        self.used, self.cooling = (np.zeros((limited, *shape), np.int8) for _ in range(2))
        self.afflicted, self.draining = (np.zeros((len(powers.afflictable), 3, *shape), np.int8) for _ in range(2))

    def _take_seats(self) -> None:
        """Settle whose rows are whose, and how many turns have begun."""
        tables, teams = self.tables, len(self.place)
        if tables.rows_in_turn_order:
            self.team = self.place.argsort(axis=0).astype(np.int8)
            team_rows = tables.teams[0].stop
            self.matchup_row = (self.team[:, None] * np.intp(team_rows) + np.arange(team_rows)[:, None]).reshape(
                tables.rows, -1
            )
            self.turns = np.zeros(len(self), np.int16)
        else:
            # Two teams alternate whoever starts, so a battle that the second team opens just sits out one turn.
            self.team = shared(np.arange(teams, dtype=np.int8)[:, None])
            self.matchup_row = shared(np.arange(tables.rows)[:, None])
            self.turns = -self.place[0].astype(np.int16)
        same_figures = tables.variants == 1 and not tables.rows_in_turn_order
        self.figure_id = self.matchup_row if same_figures else self.matchup_row + self.variant * tables.rows
        self.side = (
            tables.side.take(self.figure_id) if tables.rows_in_turn_order else shared(tables.side[: tables.rows, None])
        )

    def stat(self, table: Array, rows: Rows) -> Array:
        """A table of the cast, for the figures in these rows. Where all variants in the block agree, one value."""
        if self.figure_id.shape[1] > WORTH_CHECKING and not self.tables.rows_in_turn_order:
            by_variant = table.reshape(self.tables.variants, -1)[:, rows][self.skills_present.variants]
            if (by_variant == by_variant[0]).all():
                same: Array = by_variant[0][..., None]
                return same
        return table.take(self.figure_id[rows], mode="wrap")

    def counted_health(self) -> Array:
        """A figure that has yet to arrive counts as standing."""
        return (
            either(self.waiting, self.stat(self.tables.opening_health, slice(None)), self.health)
            if len(self.waiting)
            else self.health
        )

    def in_play(self) -> Mask:
        return self.counted_health() > 0

    @property
    def side_bits(self) -> Array:
        bits: Array = np.left_shift(1, self.side.view(np.uint8))
        return bits

    def standing_teams(self) -> Mask:
        health = self.counted_health()
        return np.array([np.maximum.reduce(health[rows], axis=0) > 0 for rows in self.tables.teams])

    def standing_sides(self) -> Array:
        """As bits."""
        sides = self.side_bits[[rows.start for rows in self.tables.teams]]
        standing: Array = np.bitwise_or.reduce(only_if(self.standing_teams(), sides), axis=0)
        return standing

    def team_health(self) -> Array:
        health = at_least(self.counted_health(), 0)
        roomy = narrowest(int(self.tables.health.max()) * self.tables.rows)
        return np.array([np.add.reduce(health[rows], axis=0, dtype=roomy) for rows in self.tables.teams], np.int32)

    def by_side(self, by_turn: Array) -> Array:
        """A per-team array, added up for each side of the matchup."""
        if not self.tables.rows_in_turn_order:
            return by_turn
        sides = self.side[[rows.start for rows in self.tables.teams]]
        return np.array([only_if(sides == side, by_turn).sum(axis=0) for side in range(self.tables.sides)])
