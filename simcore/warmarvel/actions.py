"""What each action does. Each function gets only the battles in which the figure chose that action."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..arrays import Array, Mask, at_least, at_most, either, only_if
from . import consequences as then
from .action import SNEAKS, Action
from .board import distance, heading, in_reach, room
from .cards import FIRST_RANK, Basic
from .combat import WOUNDED, total
from .fighters import (
    Assault,
    attack_pools,
    charge_pools,
    damage,
    dodge_against,
    dodge_assault,
    escape_pools,
    to_hit,
)
from .pools import Pools
from .rolls import Outcome, PoolBook, credit, opposed, resolve, roll, sneak
from .scene import Figures
from .situation import Turn
from .skills import Effect, Kind


@dataclass(frozen=True)
class Act:
    """An action, in some of the battles in which it was chosen."""

    actor: Figures
    chosen: Action
    turn: Turn
    book: PoolBook

    @cached_property
    def skill(self) -> Array:
        return self.actor.of_battle(self.chosen.what)

    @cached_property
    def target(self) -> Figures:
        rows = self.actor.of_battle(self.chosen.target).astype(np.intp)
        return self.actor.beside(np.broadcast_to(rows, self.actor.battles.shape))

    def of_skill(self, table: Array) -> Array:
        return self.actor.stat(table, self.skill)

    def where(self, condition: Mask) -> "Act":
        return Act(self.actor.where(condition), self.chosen, self.turn, self.book)

    def announce(self, action: str) -> None:
        if self.actor.wanted("act"):
            self.actor.tell("act", action=action, deed=self.of_skill(self.actor.cast.skills.deed), target=self.target)

    def count_use(self, hit: Mask | bool) -> None:
        if self.actor.wanted("use"):
            self.actor.tell("use", deed=self.of_skill(self.actor.cast.skills.deed), hit=hit)

    def land_if_touching(self) -> None:
        if self.actor.state.anyone_flew:
            then.land_to_touch(self.actor, self.target, self.of_skill(self.actor.cast.skills.range) == 0)


def help_up(act: Act) -> None:
    helper, fallen = act.actor, act.target
    helper.tell("act", action="help", deed=Basic.HELP, target=fallen)
    then.land_to_touch(helper, fallen)
    then.restore(helper, fallen, WOUNDED)
    fallen.helped = True
    helper.tell("use", deed=Basic.HELP, hit=True)


def heal(act: Act) -> None:
    healer, patient = act.actor, act.target
    act.announce("heal")
    act.land_if_touching()
    amount = at_least(healer.fighter.rated(FIRST_RANK + act.skill.astype(np.intp)).pips, 0)
    then.restore(healer, patient, at_most(patient.health + amount, patient.stat(healer.cast.health)))
    act.count_use(True)


def escape(act: Act) -> None:
    captive = act.actor
    holder = captive.beside(captive.holder - 1)
    captive.tell("act", action="escape", deed=Basic.ESCAPE, target=holder)
    breaks_free = opposed(
        captive, holder, ("escape", "hold"), *escape_pools(captive.fighter, holder.fighter, captive.grip)
    )
    captive.tell("use", deed=Basic.ESCAPE, hit=breaks_free)
    then.free(captive.where(breaks_free))


def strike(act: Act) -> None:
    """A brawl, Blast, Mental Blast, Melee or Reach."""
    act, outcome = _attack(act, harms=True)
    then.harm(act.actor, act.target, outcome.lost)


def knock_out(act: Act) -> None:
    act, outcome = _attack(act)
    then.harm(act.actor, act.target, only_if(outcome.hit, act.target.health))


def charge(act: Act) -> None:
    act, outcome = _attack(act, harms=True, approach=_run_up)
    then.harm(act.actor, act.target, outcome.lost)


def grapple(act: Act) -> None:
    act, outcome = _attack(act)
    caught = act.where(outcome.hit)
    then.hold(caught.actor, caught.target, caught.skill)


def push(act: Act) -> None:
    act, outcome = _attack(act)
    cast = act.actor.cast
    anchored = act.target.stat(cast.anchored)
    act.target.tell("use", outcome.hit & anchored, deed=act.target.stat(cast.deeds[Kind.IMMOVABLE]), hit=True)
    act = act.where(outcome.hit & ~anchored)
    pusher, target = act.actor, act.target

    dx, dy = heading(target.x - pusher.x, target.y - pusher.y)
    same_area = (dx == 0) & (dy == 0)
    dx = either(same_area, pusher.of_battle(act.chosen.dx), dx)
    dy = either(same_area, pusher.of_battle(act.chosen.dy), dy)
    areas = room(target.x, target.y, dx, dy, cast.settings.board, act.of_skill(cast.skills.distance))

    moved = areas > 0
    then.place(target.where(moved), (target.x + dx * areas)[moved], (target.y + dy * areas)[moved])


def _stand_and_attack(act: Act) -> Pools:
    act.land_if_touching()
    return act.book.look_up(act.actor, act.skill, act.target)


def _run_up(act: Act) -> Pools:
    charger, target = act.actor, act.target
    areas = distance(target.x - charger.x, target.y - charger.y)
    then.place(charger, target.x, target.y)
    act.land_if_touching()
    return Pools.side_by_side(*charge_pools(charger.fighter, target.fighter, areas))


def _attack(act: Act, harms: bool = False, approach: Callable[[Act], Pools] = _stand_and_attack) -> tuple[Act, Outcome]:
    """An attack on one target: any sneak, then the roll. Returns the attacks that went ahead."""
    act.announce("attack")
    act, unopposed = _sneak_first(act)
    attacker, target, cast = act.actor, act.target, act.actor.cast

    pools = approach(act)
    outcome = resolve(attacker, target, pools, roll(attacker, "attack", pools), unopposed, harms)

    act.count_use(outcome.hit)
    if attacker.wanted("use") and (cast.has[Kind.CONFUSE] | cast.has[Kind.IMMOVABLE]).any():
        credit(
            target, dodge_against(attacker.fighter, act.skill, target.fighter), ~outcome.hit, np.logical_not(unopposed)
        )
    return act, outcome


def _sneak_first(act: Act) -> tuple[Act, Mask | bool]:
    """The attacks that go ahead, and which of them hit with no opposed roll."""
    if act.actor.rows not in act.actor.state.sneakers:
        return act, False
    tried = np.broadcast_to(act.actor.of_battle(act.chosen.sneak), act.actor.battles.shape)
    unseen = np.zeros(len(act.actor), np.bool_)
    for kind, bit in SNEAKS.items():
        if (trying := act.where(tried == bit)).actor:
            unseen[tried == bit] = sneak(trying.actor, kind, trying.target)
    if act.actor.cast.settings.failed_sneak == "attack_normally":
        return act, unseen
    goes_ahead = unseen | (tried == 0)
    return act.where(goes_ahead), unseen[goes_ahead]


def attack_area(act: Act) -> None:
    """One attack roll and one damage roll, against a defence and an Armor roll from everyone caught."""
    act.announce("attack")
    caught, attack = _caught_in_area(act)
    act.land_if_touching()
    attacker, skill = caught.beside(act.actor.rows), np.broadcast_to(act.skill, act.actor.battles.shape)[attack]
    me, them, dice = attacker.fighter, caught.fighter, attacker.scene.dice

    pools = Pools.side_by_side(*attack_pools(me, skill, them))
    # A held or weak figure adds its extra dice to the roll that everyone shares.
    nothing = Pools(np.zeros(1, np.int16), np.zeros(1, np.int16))
    shared = Pools.side_by_side(me.floored(to_hit(me, skill)), nothing, me.floored(damage(me, skill)), nothing).dice
    shared = np.minimum(shared, pools.dice)
    sums = dice.sums(attacker.keys("attack"), shared) + dice.sums(attacker.keys("area", caught), pools.dice - shared)
    outcome = resolve(attacker, caught, pools, total(sums, pools.pips).T, unopposed=False, harms=True)

    act.count_use(np.bincount(attack[outcome.hit], minlength=len(act.actor)) > 0)
    credit(caught, dodge_against(me, skill, them), ~outcome.hit)
    then.harm(attacker, caught, outcome.lost)


def _caught_in_area(act: Act) -> tuple[Figures, Array]:
    """Everyone caught, and the attack that catches each."""
    attacker, target, state, skills = act.actor, act.target, act.actor.state, act.actor.cast.skills
    x, y, health, flying = (
        each.take(attacker.battles, axis=1) for each in (state.x, state.y, state.health, state.flying)
    )
    radius, reaches_fliers = act.of_skill(skills.radius), act.of_skill(skills.reaches_fliers)

    caught = (health > 0) & in_reach(
        distance(x - target.x, y - target.y), radius, flying & ~attacker.flying, reaches_fliers
    )
    if not state.cast.settings.friendly_fire:
        caught[act.turn.team] = False

    rows, attack = np.nonzero(caught)
    return Figures(attacker.scene, rows, attacker.battles[attack]), attack


def mass_assault(act: Act) -> None:
    leader, target, cast = act.actor, act.target, act.actor.cast
    act.announce("mass assault")
    act.land_if_touching()
    assault = Assault.of(leader.fighter, act.skill)
    for row, chosen in enumerate(act.chosen.joiners.take(leader.battles, axis=1), act.turn.team.start):
        if (joins := chosen > 0).any():
            member, skill = leader.beside(row), at_least(chosen - 1, 0)
            member.tell("join", joins, deed=member.stat(cast.skills.deed, skill))
            then.land_to_touch(member, target, joins & (member.stat(cast.skills.range, skill) == 0))
            assault = assault.joined(joins, Assault.of(member.fighter, skill))
            act.turn.spend(member.where(joins))

    pools = Pools.side_by_side(*assault.pools(target.fighter))
    outcome = resolve(leader, target, pools, roll(leader, "attack", pools), unopposed=False, harms=True)

    act.count_use(outcome.hit)
    for row, chosen in enumerate(act.chosen.joiners.take(leader.battles, axis=1), act.turn.team.start):
        if leader.wanted("use"):
            member = leader.beside(row)
            member.tell("use", chosen > 0, deed=member.stat(cast.skills.deed, at_least(chosen - 1, 0)), hit=outcome.hit)
    leader.tell("use", deed=Basic.MASS_ASSAULT, hit=outcome.hit)
    credit(target, dodge_assault(target.fighter), ~outcome.hit)
    then.harm(leader, target, outcome.lost)


BY_EFFECT: dict[Effect, Callable[[Act], None]] = {
    Effect.KNOCK_OUT: knock_out,
    Effect.DAMAGE: strike,
    Effect.AREA_DAMAGE: attack_area,
    Effect.HOLD: grapple,
    Effect.PUSH: push,
    Effect.CHARGE: charge,
    Effect.HEAL: heal,
}
