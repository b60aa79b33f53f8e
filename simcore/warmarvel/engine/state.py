"""WarMarvel battles in play. Arrays are (rows, battles), with each team's rows together and teams in turn order."""

import numpy as np

from ...arrays import Array, Mask, at_least, either, narrowest, only_if, shared
from ...block import BattleIds, BlockState
from ..model.totals import DEAD
from ..rules.setup import deploy, turn_places
from .modifiers import NO_SUMS
from .skills_present import SkillsPresent
from .tables import FigureTables

Rows = int | slice | Array
WORTH_CHECKING = 10_000  # battles, from which it pays to look whether a stat is the same in all
DICE, PIPS, TURNS = range(3)  # the parts of an affliction


class State(BlockState):
    def __init__(self, cast: FigureTables, battle_ids: BattleIds) -> None:
        super().__init__(battle_ids)
        self.cast = cast
        self.lineup = SkillsPresent(cast, self.variant)
        self.place = turn_places(cast, battle_ids)  # of each team, in the matchup's order
        self._take_seats()
        x, y = deploy(cast, battle_ids)
        self.x, self.y = (np.take_along_axis(z, self.local, axis=0) if cast.gathered else z for z in (x, y))

        shape = cast.rows, len(self)
        self.health: Array = np.broadcast_to(
            np.where(cast.present, cast.opening_health, DEAD).take(self.who), shape
        ).copy()
        self._prepare_scenario()
        self.helped, self.flying = np.zeros(shape, np.bool_), np.zeros(shape, np.bool_)
        # Rows are counted from 1 here, so that 0 is nobody. `grip` is the skill by which a figure is held.
        self.holder, self.holding = np.zeros(shape, narrowest(cast.rows)), np.zeros(shape, narrowest(cast.rows))
        self.grip = np.zeros(shape, np.int8)
        self.tries = np.zeros((len(cast.sneakers), *shape), np.int8)  # sneaks spent, as bits, by (sneaker, opponent)
        self.lapsed = np.zeros(len(self), np.uint8) if cast.can_lapse else shared(np.zeros(1, np.uint8))
        self._prepare_powers(shape)

        self.actions = np.zeros(len(self), narrowest(cast.rows * int(cast.actions.max()) * cast.settings.max_rounds))
        self.lowest_health = np.full(len(self), np.iinfo(np.int32).max, np.int32)
        self.lull = np.zeros(len(self), np.int16)  # turns since the total health on the table hit a new low
        # Until a tactic first flies or grapples, the rules for those cost nothing.
        self.anyone_flew = self.anyone_grappled = False

    def _prepare_scenario(self) -> None:
        cast = self.cast
        self.waiting = np.zeros((0, len(self)), np.bool_)  # yet to arrive; empty if everyone is there from the start
        if cast.arrives.max() > 1:
            self.waiting = np.broadcast_to(cast.arrives.take(self.who) > 1, self.health.shape).copy()
            self.health = either(self.waiting, DEAD, self.health)
        # Sides, as bits, that have won by the scenario and that hold its objective; and for how many rounds running.
        self.won, self.holding_side = np.zeros(len(self), np.uint8), np.zeros(len(self), np.uint8)
        self.streak = np.zeros(len(self), np.int16)

    def _prepare_powers(self, shape: tuple[int, int]) -> None:
        """Each of these is empty unless some figure has such a power."""
        powers, limited = self.cast.influences, len(self.cast.limited)
        self.influences = NO_SUMS  # worked out afresh after every action
        self.attacking = np.zeros(shape if powers.channels else (0, len(self)), np.bool_)
        self.used, self.cooling = (np.zeros((limited, *shape), np.int8) for _ in range(2))
        self.afflicted, self.draining = (np.zeros((len(powers.afflictable), 3, *shape), np.int8) for _ in range(2))

    def _take_seats(self) -> None:
        """Settle whose rows are whose, and how many turns have begun."""
        cast, teams = self.cast, len(self.place)
        if cast.gathered:
            self.team = self.place.argsort(axis=0).astype(np.int8)
            team_rows = cast.teams[0].stop
            self.local = (self.team[:, None] * np.intp(team_rows) + np.arange(team_rows)[:, None]).reshape(
                cast.rows, -1
            )
            self.turns = np.zeros(len(self), np.int16)
        else:
            # Two teams alternate whoever starts, so a battle that the second team opens just sits out one turn.
            self.team = shared(np.arange(teams, dtype=np.int8)[:, None])
            self.local = shared(np.arange(cast.rows)[:, None])
            self.turns = -self.place[0].astype(np.int16)
        same_cast = cast.variants == 1 and not cast.gathered
        self.who = self.local if same_cast else self.local + self.variant * cast.rows
        self.side = cast.side.take(self.who) if cast.gathered else shared(cast.side[: cast.rows, None])

    def stat(self, table: Array, rows: Rows) -> Array:
        """A table of the cast, for the figures in these rows. Where all variants in the block agree, one value."""
        if self.who.shape[1] > WORTH_CHECKING and not self.cast.gathered:
            by_variant = table.reshape(self.cast.variants, -1)[:, rows][self.lineup.variants]
            if (by_variant == by_variant[0]).all():
                same: Array = by_variant[0][..., None]
                return same
        return table.take(self.who[rows], mode="wrap")

    def counted_health(self) -> Array:
        """A figure that has yet to arrive counts as standing."""
        return (
            either(self.waiting, self.stat(self.cast.opening_health, slice(None)), self.health)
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
        return np.array([np.maximum.reduce(health[rows], axis=0) > 0 for rows in self.cast.teams])

    def standing_sides(self) -> Array:
        """As bits."""
        sides = self.side_bits[[rows.start for rows in self.cast.teams]]
        standing: Array = np.bitwise_or.reduce(only_if(self.standing_teams(), sides), axis=0)
        return standing

    def team_health(self) -> Array:
        health = at_least(self.counted_health(), 0)
        roomy = narrowest(int(self.cast.health.max()) * self.cast.rows)
        return np.array([np.add.reduce(health[rows], axis=0, dtype=roomy) for rows in self.cast.teams], np.int32)

    def by_side(self, by_turn: Array) -> Array:
        """A per-team array, added up for each side of the matchup."""
        if not self.cast.gathered:
            return by_turn
        sides = self.side[[rows.start for rows in self.cast.teams]]
        return np.array([only_if(sides == side, by_turn).sum(axis=0) for side in range(self.cast.sides)])
