"""The state says where a block of battles stands. Arrays are (dials, battles), (sides, battles) or (battles,)."""

from collections.abc import Callable
from enum import IntEnum
from functools import reduce
from typing import Any, Self

import numpy as np

from ...arrays import Array, Mask, both, count, ones
from ...block import BattleIds, BlockState
from ...events import Listener
from ...random_keys import below, purpose
from ..model.abilities import DASHES, DEMORALIZED, Ability, AbilityTrait
from ..model.geometry import AWAY, TOUCH
from .tables import FACE, FigureTables

NONE = -1  # in place of a row or a side
SHARES = 6  # of a victory point, so that two or three opponents can split a kill exactly


class Status(IntEnum):
    ABSENT = 0  # the row only pads out a smaller army
    STANDING = 1
    CAPTIVE = 2
    ELIMINATED = 3
    AWAITED = 4  # a scenario has yet to bring it in

    def held_by(self, statuses: Array) -> Mask:
        same: Mask = statuses == self.value
        return same


def fair_dice(reason: str, sides: int, keys: Array) -> Array:
    """Roll a die of so many sides, once for each key."""
    return below(keys + purpose(reason), sides) + 1


def any_bit(planes: list[Array], shape: tuple[int, ...]) -> Mask:
    return reduce(np.bitwise_or, planes) != 0 if planes else np.zeros(shape, np.bool_)


class _ShownRow:
    """This attribute is one of the numbers that every dial shows."""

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
        self.dice: Callable[[str, int, Array], Array] = fair_dice
        self.touching_square = (self.settings.base + TOUCH) ** 2  # of the distance between centres
        self._start_dials()
        dials, sides, battles = self.cell.shape, (len(tables.side_rows), len(self)), len(self)

        # A multi-dial figure's place and contacts are in the row of its first section.
        self.x = np.full(dials, AWAY, np.float32)
        self.y = np.zeros(dials, np.float32)
        self.contacts = np.zeros(dials, np.int8)  # the enemies that it touches
        self.facing_x, self.facing_y = np.ones(dials, np.float32), np.zeros(dials, np.float32)
        self.terrain = np.zeros((6, 0, battles), np.float32)
        self.tie_break = np.ones(dials, np.float32)  # a shade over 1: tactics break ties by it

        self.owner = np.repeat(tables.home, battles, axis=1)
        self.status = ones(self.cell > 0).copy()
        if tables.last_due:
            self.status[self.cells.due[self.cell] > 0] = Status.AWAITED.value
        self.captive = np.full(dials, NONE, np.int16)  # the row that it holds
        self.brainwash_barred = np.zeros(dials, np.bool_)  # a captive that may not be brainwashed again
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
            return by_cell.take(self.tables.start, axis=-1).take(self.variant, axis=-1)

        self.cell = self.tables.start.take(self.variant, axis=-1)
        self.face, self.planes = by_battle(self.cells.face), by_battle(self.tables.planes)
        self.range, self.points = by_battle(self.cells.range), by_battle(self.cells.points)
        self.faction, self.section = by_battle(self.cells.faction), by_battle(self.cells.section)
        self.sections = by_battle(self.cells.sections)

    def emit(self, kind: str, battles: Array, **columns: Any) -> None:
        """Send an event in these battles, if anyone listens. A column that is costly may be given as a function."""
        if self.listener.wants(kind) and len(battles):
            values = {name: column() if callable(column) else column for name, column in columns.items()}
            self.listener.on_event(kind, self.battle_id[battles], **values)

    def layout(self, battles: Array) -> Self:
        """Return a copy of these battles on which to try moves out. It has only what path-finding reads."""
        return self.only(battles, without=vars(self).keys() - {"live", "x", "y", "section", "planes", "terrain"})

    def note_who_begins_engaged(self, starting: Mask) -> None:
        if self.anyone_has(DASHES):
            self.began_engaged ^= both(self.began_engaged != (self.contacts > 0), starting)

    def anyone_has(self, ability: Ability | AbilityTrait) -> bool:
        """Return whether any dial in the arena ever shows the ability. If none does, its rule is skipped."""
        return bool(self.tables.abilities & ability.bit)

    def showing(self, ability: Ability | AbilityTrait) -> Mask:
        return any_bit([self.planes[plane] & mask for plane, mask in self.tables.find(ability.bit)], self.cell.shape)

    def any_showing(self, ability: Ability, among: Mask) -> Mask:
        """Return the battles in which one of these dials shows the ability."""
        if not self.anyone_has(ability):
            return np.zeros(len(self), np.bool_)
        return count(among & self.showing(ability)) > 0

    @property
    def standing(self) -> Mask:
        return Status.STANDING.held_by(self.status)

    @property
    def awaited(self) -> Mask:
        return Status.AWAITED.held_by(self.status)

    def whole_figures(self, among: Mask) -> Mask:
        """Keep only the first section of each of these figures, so that it counts once."""
        return among & (self.section < 1)

    @property
    def active(self) -> Mask:
        """Mark the dials that are on the table and are not inactive sections."""
        return self.standing & (self.life > 0)

    @property
    def fighting(self) -> Mask:
        return self.active & ~self.showing(DEMORALIZED)

    @property
    def mine(self) -> Mask:
        """Mark the dials of the side whose turn it is."""
        mine: Mask = self.owner == self.turn
        return mine

    @property
    def ready(self) -> Mask:
        """Mark the dials that may be given an action now."""
        return self.active & self.mine & (self.tokens < 2) & ~self.finished

    @property
    def sides(self) -> range:
        return range(len(self.order))
