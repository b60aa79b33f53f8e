"""Where a block of battles stands. Arrays are (dials, battles), (sides, battles) or (battles,)."""

from collections.abc import Callable
from enum import IntEnum
from functools import reduce

import numpy as np

from ...arrays import Array, Mask, ones
from ...block import BattleIds, BlockState
from ...events import Listener
from ...random_keys import below, purpose
from ..model.abilities import DEMORALIZED, Ability, AbilityTrait
from ..model.geometry import AWAY
from .tables import FACE, FigureTables

NONE = -1  # in place of a row or a side
SHARES = 6  # of a victory point, so that two or three opponents can split a kill exactly


class Status(IntEnum):
    ABSENT = 0  # the row only pads out a smaller army
    STANDING = 1
    CAPTIVE = 2
    ELIMINATED = 3
    AWAITED = 4  # a scenario has yet to bring it in


Roller = Callable[[str, int, Array], Array]
"""Rolls a die of so many sides for a purpose, once for each key."""


def fair_dice(reason: str, sides: int, keys: Array) -> Array:
    return below(keys + purpose(reason), sides) + 1


def any_bit(planes: list[Array], shape: tuple[int, ...]) -> Mask:
    return reduce(np.bitwise_or, planes) != 0 if planes else np.zeros(shape, np.bool_)


class _ShownRow:
    """A number that every dial shows."""

    def __set_name__(self, owner: type, name: str) -> None:
        self.index = FACE.index(name)

    def __get__(self, state: "State", owner: type) -> Array:
        shown: Array = state.face[self.index]
        return shown


class State(BlockState):
    speed, attack, defense, damage = _ShownRow(), _ShownRow(), _ShownRow(), _ShownRow()
    life, clicks_until_out, click, armor, absorbs = _ShownRow(), _ShownRow(), _ShownRow(), _ShownRow(), _ShownRow()

    def __init__(self, battle_ids: BattleIds, tables: FigureTables, listener: Listener) -> None:
        super().__init__(battle_ids)
        self.tables, self.cells, self.settings, self.listener = tables, tables.cells, tables.settings, listener
        self.dice: Roller = fair_dice
        self._start_dials()
        dials, sides, battles = self.cell.shape, (len(tables.side_rows), len(self)), len(self)

        # A multi-dial figure's place and contacts are in the row of its first section.
        self.x, self.y = np.full(dials, AWAY, np.float32), np.zeros(dials, np.float32)
        self.contacts = np.zeros(dials, np.int8)  # the enemies that it touches
        self.facing_x, self.facing_y = np.ones(dials, np.float32), np.zeros(dials, np.float32)
        self.terrain = np.zeros((6, 0, battles), np.float32)
        self.tie_break = np.ones(dials, np.float32)  # a shade over 1: tactics break ties by it

        self.owner = np.repeat(tables.home, battles, axis=1)
        self.status = ones(self.cell > 0).copy()
        self.captive = np.full(dials, NONE, np.int16)  # the row that it holds
        self.brainwash_failed = np.zeros(dials, np.bool_)  # a captive that may not be brainwashed again
        self.intact = self.cell > 0  # on the table all game
        self.converted = np.zeros(dials, np.bool_)
        self.scores_for = np.full(dials, NONE, np.int8)  # the side that gains if it is eliminated

        self.tokens = np.zeros(dials, np.int8)
        self.acted, self.moved = np.zeros(dials, np.bool_), np.zeros(dials, np.bool_)  # this turn
        self.finished = np.zeros(dials, np.bool_)  # it takes no more orders this turn
        self.began_engaged = np.zeros(dials, np.bool_)  # in a first section, and only if anyone can dash

        self.order = np.zeros(sides, np.int8)  # the sides, in turn order
        self.edge = np.zeros(sides, np.int8)  # each side's edge of the table
        self.kills = np.zeros(sides, np.int32)  # what it has scored for eliminations, in `SHARES` of a point
        self.acted_early = np.zeros(sides, np.bool_)  # it acted in the first round
        self.round, self.place = np.ones(battles, np.int32), np.zeros(battles, np.int8)
        self.turn = np.zeros(battles, np.int8)  # the side whose turn it is
        self.turn_key = self.battle_key.copy()  # the key of this turn's dice
        self.actions_left = np.zeros(battles, np.int16)
        self.actions, self.captures, self.brainwashings = (np.zeros(battles, np.int32) for _ in range(3))
        self.last_hit_round = np.zeros(battles, np.int32)  # the last round in which an attack hit an enemy
        self.round_limit = np.zeros(battles, np.bool_)

    def _start_dials(self) -> None:
        def by_battle(by_cell: Array) -> Array:
            dealt: Array = by_cell.take(self.tables.start, axis=-1).take(self.variant, axis=-1)
            return dealt

        self.cell = self.tables.start.take(self.variant, axis=-1)
        self.face, self.planes = by_battle(self.cells.face), by_battle(self.tables.planes)
        self.range, self.points = by_battle(self.cells.range), by_battle(self.cells.points)
        self.faction, self.section = by_battle(self.cells.faction), by_battle(self.cells.section)
        self.sections = by_battle(self.cells.sections)

    def anyone_has(self, ability: Ability | AbilityTrait) -> bool:
        """Whether any dial in the arena has it. If none has, its rule is skipped."""
        return bool(self.tables.abilities & ability.bit)

    def showing(self, ability: Ability | AbilityTrait) -> Mask:
        return any_bit([self.planes[plane] & mask for plane, mask in self.tables.find(ability.bit)], self.cell.shape)

    @property
    def standing(self) -> Mask:
        standing: Mask = self.status == Status.STANDING.value
        return standing

    @property
    def awaited(self) -> Mask:
        awaited: Mask = self.status == Status.AWAITED.value
        return awaited

    @property
    def active(self) -> Mask:
        """On the table, and not an inactive section."""
        return self.standing & (self.life > 0)

    @property
    def fighting(self) -> Mask:
        return self.active & ~self.showing(DEMORALIZED)

    @property
    def mine(self) -> Mask:
        """Owned by the side whose turn it is."""
        mine: Mask = self.owner == self.turn
        return mine

    @property
    def ready(self) -> Mask:
        """May be given an action now."""
        return self.active & self.mine & (self.tokens < 2) & ~self.finished

    @property
    def sides(self) -> range:
        return range(len(self.order))
