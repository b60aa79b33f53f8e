"""Leadership can lapse, and Mass Assault lets teammates attack together. Bonuses are in `model.leadership`."""

from typing import NamedTuple

import numpy as np

from ...arrays import Array, Mask, either
from ..engine.fielded_figure import Basic
from ..engine.pool_arrays import Pools
from ..engine.selection import skip_if_empty
from ..engine.state import EVERYONE, State, as_bits
from ..engine.stats import CurrentStats
from ..engine.turn import ActionInProgress
from .attack import compare_totals, take_effect
from .movement import land_to_touch, land_to_use_skill
from .pools import AttackerPools


def lapse_leadership(state: State, standing_teams: Mask) -> None:
    """Leadership needs a standing team or, under `while_standing`, a standing leader."""
    if not state.tables.can_lapse:
        return
    led = standing_teams
    if state.tables.settings.leadership_lasts == "while_standing":
        leading = (state.counted_health() > 0) & state.stat(state.tables.leads, EVERYONE)
        led = np.array([leading[rows].any(axis=0) for rows in state.tables.teams])
    state.lapsed = as_bits(state.team, ~led)


@skip_if_empty
def mass_assault(attack: ActionInProgress) -> None:
    leader, target = attack.actor, attack.target
    skills = attack.tables.skills
    joiners = attack.joiners()
    attack.announce("mass assault")
    land_to_use_skill(attack)
    assault = Assault.of(leader.stats, attack.skill)
    for member, joins, skill in joiners:
        member.emit("join", joins, deed=member.stat(skills.deed, skill))
        land_to_touch(member, target, member.stat(skills.range, skill), when=joins)
        assault = assault.joined(joins, Assault.of(member.stats, skill))
        attack.turn.spend_on_assault(member.where(joins))

    pools = Pools.side_by_side(*assault.pooled.against(target.stats))
    hits = compare_totals(attack.counted_as(assault.best.attack_id), pools, leader.roll(leader.keys("attack"), pools))
    attack.count_use(hits.hit)
    for member, joins, skill in joiners:
        member.emit("use", joins, deed=member.stat(skills.deed, skill), hit=hits.hit)
    leader.emit("use", deed=Basic.MASS_ASSAULT, hit=hits.hit)
    take_effect(hits)


class Assault(NamedTuple):
    """A mass assault so far has the best pool of each roll, and the dice of all its members."""

    best: AttackerPools  # its `attack_id` is that of the best damage pool
    hit_dice: Array
    damage_dice: Array

    @classmethod
    def of(cls, member: CurrentStats, skill: Array) -> "Assault":
        attack_id, hit, damage = AttackerPools.of(member, skill)
        hit, damage = member.floored(hit), member.floored(damage)
        # A whole team's dice can pass two bytes.
        return cls(AttackerPools(attack_id, hit, damage), hit.dice.astype(np.int32), damage.dice.astype(np.int32))

    def take(self, which: Array) -> "Assault":
        best = AttackerPools(self.best.attack_id.take(which), self.best.hit.take(which), self.best.damage.take(which))
        return Assault(best, self.hit_dice.take(which), self.damage_dice.take(which))

    def joined(self, joins: Mask, other: "Assault") -> "Assault":
        ours, theirs = self.best, other.best
        hits_better = joins & theirs.hit.beats(ours.hit)
        harms_more = joins & theirs.damage.beats(ours.damage)
        best = AttackerPools(
            either(harms_more, theirs.attack_id, ours.attack_id),
            ours.hit.unless(hits_better, theirs.hit),
            ours.damage.unless(harms_more, theirs.damage),
        )
        return Assault(best, self.hit_dice + joins * other.hit_dice, self.damage_dice + joins * other.damage_dice)

    @property
    def pooled(self) -> AttackerPools:
        """The best pool gains a pip for each die in the others."""
        attack_id, hit, damage = self.best
        hit = hit.plus_pips(self.hit_dice - hit.dice)
        damage = damage.plus_pips(self.damage_dice - damage.dice)
        return AttackerPools(attack_id, hit, damage)
