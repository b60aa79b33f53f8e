"""Named features that tactics choose by, each computed on demand and once a step.

A tactic picks an actor from the `Features`, which looks at every figure, and then an order from that actor's `Outlook`.
"""

from functools import cache, cached_property

import numpy as np

from ...arrays import Array, Mask, both, ones, only_if
from ..engine.selection import Selection
from ..engine.state import NONE, State
from ..model import abilities as a
from ..model.settings import DiceRule
from ..model.totals import CAPTURE_DEFENSE, hit_chances
from ..rules import legality
from .distances import measured

DIE = 7  # the mean of a d6 in half clicks, which is what damage is reckoned in here
CERTAIN = 250
_ROW_BITS = 1023
IN_A_FIGHT = 11  # inches


def best_row(scores: Array) -> tuple[Array, Array]:
    """Each column's best row and, to four figures, its score. A score under 0 counts as 0."""
    keys = scores.view(np.int32) | _ROW_BITS
    keys -= _rows(len(scores))
    top = np.maximum.reduce(keys, axis=0, initial=_ROW_BITS)
    return (_ROW_BITS - (top & _ROW_BITS)).astype(np.intp), (top & ~_ROW_BITS).view(np.float32)


@cache
def _rows(count: int) -> Array:
    return np.arange(count, dtype=np.int32)[:, None]


def floats(values: Array) -> Array:
    return (ones(values) if values.dtype == np.bool_ else values).astype(np.float32)


@cache
def _chances(dice: DiceRule) -> tuple[Array, Array]:
    """By defense less attack, as an unsigned byte: exactly, and roughly in two bytes, to hit and to capture."""
    rough = (hit_chances(dice) * CERTAIN).round().astype(np.int32)
    return hit_chances(dice).astype(np.float32), (rough | np.roll(rough, -CAPTURE_DEFENSE) << 8).astype(np.uint16)


class Features:
    """(dials, battles), as the player whose turn it is sees them.

    It is a `Dials`, so what is legal is asked of the rules' own functions, for every dial at once.
    """

    def __init__(self, state: State) -> None:
        self.state, self.base = state, state.settings.base

    def has(self, ability: a.Ability | a.AbilityTrait) -> Mask:
        return self.state.showing(ability)

    @property
    def range(self) -> Array:
        return self.state.range

    @property
    def status(self) -> Array:
        return self.state.status

    @cached_property
    def standing(self) -> Mask:
        return self.state.standing

    @cached_property
    def multi_dial(self) -> Mask:
        several: Mask = self.state.sections > 1
        return several

    def chance(self, attack: Array, defense: Array) -> Array:
        return _chances(self.state.settings.dice)[0].take((defense - attack).astype(np.uint8), mode="wrap")

    def rough_chances(self, attack: Array, defense: Array | int) -> tuple[Array, Array]:
        """Out of `CERTAIN`: to hit, and to capture."""
        pair = _chances(self.state.settings.dice)[1].take((defense - attack).view(np.uint8), mode="wrap")
        return (pair & 255).view(np.int16), (pair >> 8).view(np.int16)

    def whole(self, values: Array) -> Array:
        """A multi-dial figure is aimed at through its first row: give that row the best of its sections."""
        if self.state.tables.multi_dial:
            values = values.copy()
            for row in reversed(self.state.tables.later_sections):
                values[row - 1] = np.maximum(values[row - 1], values[row] * (self.state.section[row] > 0))
        return values

    def of_body(self, marks: Mask) -> Mask:
        """Mark, in place, the later sections of the figures that are marked."""
        for row in self.state.tables.later_sections:
            marks[row] |= marks[row - 1] & (self.state.section[row] > 0)
        return marks

    @cached_property
    def ready(self) -> Mask:
        """May act. With no actions left, only Quickness can."""
        ready = self.state.ready
        if self.state.anyone_has(a.QUICKNESS):
            ready &= both(ready, self.state.actions_left > 0) | self.state.showing(a.QUICKNESS)
        return ready

    @cached_property
    def fresh(self) -> Mask:
        """May act without pushing."""
        fresh: Mask = self.ready & (self.state.tokens == 0)
        return fresh

    @cached_property
    def foes(self) -> Mask:
        foes: Mask = self.standing & ~self.state.mine & (self.state.section == 0)
        return foes

    @cached_property
    def friends(self) -> Mask:
        friends: Mask = self.standing & self.state.mine & (self.state.section == 0)
        return friends

    @cached_property
    def _sections_fighting(self) -> Mask:
        return self.state.fighting

    @cached_property
    def fighting(self) -> Mask:
        return self.whole(self._sections_fighting)

    @cached_property
    def captor(self) -> Mask:
        captors: Mask = self.state.captive != NONE
        return captors

    @cached_property
    def fighters(self) -> Mask:
        """Able to attack."""
        return self._sections_fighting & legality.may_fight(self)

    @cached_property
    def defense(self) -> Array:
        return self.whole(self.state.defense)

    @cached_property
    def engaged(self) -> Mask:
        return self.of_body(self.state.contacts > 0)

    @cached_property
    def facing_is_fixed(self) -> Mask:
        """A section of a figure that has a token. In a fight, if each turned it its own way, none would attack."""
        return self.of_body(self.whole(self.state.tokens) > 0) & self.multi_dial

    @cached_property
    def in_melee(self) -> Mask:
        """The enemies that touch one of the player's own figures."""
        if len(self.state.sides) == 2:
            return self.engaged  # there is nobody else to touch
        in_melee = self.foes & self.engaged
        targets = Selection.all(self.state, in_melee)
        in_melee.ravel()[targets.at] = legality.in_melee_with(targets, self.state.turn[targets.battles])
        return self.of_body(in_melee)

    @cached_property
    def exposed_dials(self) -> Mask:
        """The enemy dials that are open to a shot, given a line of fire."""
        return legality.may_be_shot(self, self.in_melee)

    @cached_property
    def exposed(self) -> Mask:
        """The enemies that are open to a shot from some side."""
        return self.whole(self.exposed_dials & (self.state.life > 0))

    @cached_property
    def may_fire(self) -> Mask:
        return legality.may_fire(self)

    @cached_property
    def shooters(self) -> Mask:
        """Those that may fire, and have the range and damage to make it worth while."""
        return self.may_fire & (self.range > int(self.base)) & (self.shot_damage > 0)

    @cached_property
    def distances(self) -> Array:
        """To the nearest enemy, the nearest that is still fighting, and the nearest of those that is exposed."""
        return np.array(measured(self.state, self.state.standing, self.fighting, self.fighting & self.exposed))

    @cached_property
    def in_action(self) -> Mask:
        """Engaged, or in range of a shot."""
        in_range: Mask = self.distances[2] <= self.state.range
        return self.engaged | self.shooters & in_range

    @cached_property
    def plain_priorities(self) -> Array:
        """One that can attack goes first, and otherwise the one nearest to the enemy."""
        priorities: Array = self.state.tie_break * (floats(self.in_action) + 1 / (self.distances[1] ** 2 + 1))
        return priorities

    @cached_property
    def close_damage(self) -> Array:
        """The mean damage of its best close attack."""
        return self._damage(a.WEAPON_MASTER)

    @cached_property
    def shot_damage(self) -> Array:
        return self._damage(a.MAGIC_BLAST)

    def _damage(self, by_die: a.Ability) -> Array:
        plain = self.state.damage + self.state.damage
        return np.maximum(plain, only_if(self.state.showing(by_die), DIE)) if self.state.anyone_has(by_die) else plain
