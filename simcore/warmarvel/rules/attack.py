"""An attack runs its course here: the sneak, the approach, who is caught, the rolls, and what a hit does."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ...arrays import Array, Mask, either, marked, only_if, spread, where_true
from ..action import SNEAKS
from ..engine.fielded_figure import SLOT, Basic
from ..engine.pool_arrays import Pools
from ..engine.pool_cache import cached_pools
from ..engine.selection import Selection, emits, skip_if_empty
from ..engine.stats import CurrentStats
from ..engine.turn import ActionInProgress
from ..model.distance import in_reach
from ..model.totals import health_lost, total, wins
from ..skills import DAMAGING, Effect, Kind
from .health import harm
from .holds import grapple
from .legality import sneak_is_free
from .movement import land_to_use_skill, place, push
from .pools import AttackerPools, Defence, attack_pools, charge_pips, dodge, notice, sneak_pools
from .powers import afflict


class Hits(NamedTuple):
    """An attack has been rolled, and has yet to take effect."""

    attack: ActionInProgress
    hit: Mask  # on a target that is not immune
    lost: Array  # the health that its damage takes


@skip_if_empty
def strike(attack: ActionInProgress) -> None:
    """Make an attack that picks its targets, with rolls of its own on each."""
    attack.announce("attack")
    attack, unopposed = _sneak_first(attack)
    attack, keys, unopposed = _with_further_targets(attack, unopposed)
    pools = _approach(attack)
    land_to_use_skill(attack)

    hits = compare_totals(attack, pools, attack.actor.roll(keys, pools), unopposed)
    attack.count_use(hits.hit)
    take_effect(hits)


def compare_totals(attack: ActionInProgress, pools: Pools, totals: Array, unopposed: Mask | bool = False) -> Hits:
    to_hit, to_dodge, damage, resistance = totals
    lands = wins(to_hit, to_dodge, attack.tables.settings)
    if unopposed is not False:
        lands |= unopposed
    hit = attack.unless_immune(lands)
    damages = hit & attack.has_effect(*DAMAGING)

    opposed = np.logical_not(unopposed)
    roles = {"hit": opposed, "dodge": opposed, "damage": damages, "resist": damages}
    attack.actor.emit_rolls(attack.target, pools, totals, roles)
    attack.target.emit("immune", lands != hit)
    _count_dodges(attack, opposed, lands)
    return Hits(attack, hit, only_if(damages, health_lost(damage, resistance)))


def take_effect(hits: Hits) -> None:
    attack, hit, lost = hits
    harm(attack.actor, attack.target, lost)
    _knock_out(attack.with_effect(Effect.KNOCK_OUT, when=hit))
    grapple(attack.with_effect(Effect.HOLD, when=hit))
    push(attack.with_effect(Effect.PUSH, when=hit))
    afflict(attack.with_effect(Effect.AFFLICT, Effect.AREA_AFFLICT, when=hit))


@skip_if_empty
def _knock_out(hit: ActionInProgress) -> None:
    harm(hit.actor, hit.target, hit.target.health)


def _sneak_first(attack: ActionInProgress) -> tuple[ActionInProgress, Mask | bool]:
    """Return the attacks that go ahead, and which of them hit with no opposed roll."""
    if attack.row not in attack.tables.sneakers:
        return attack, False
    tried = attack.actor.in_battles(attack.chosen.sneak) > 0
    unseen = np.zeros(len(attack), np.bool_)
    if len(sneaking := where_true(tried)):
        unseen[sneaking] = _sneak(attack.take(sneaking))
    if sneak_is_free(attack.tables.settings):
        return attack, unseen
    goes_ahead = unseen | ~tried
    return attack.where(goes_ahead), unseen[goes_ahead]


def _sneak(attack: ActionInProgress) -> Mask:
    """Roll to go unseen. The try is spent whether it works or not."""
    attacker, target, tables = attack.actor, attack.target, attack.tables
    sneak = attacker.in_battles(attack.chosen.sneak)
    tries = attacker.state.tries[tables.sneakers.index(attack.row)]
    target.write(tries, target.read(tries) | sneak)
    printed = either(sneak == SNEAKS[Kind.SNEAK], *(attacker.stat(tables.deeds[kind]) for kind in SNEAKS))
    deed = np.maximum(printed, Basic.SNEAK)
    attacker.emit("sneak", target=target, deed=deed)

    pools = cached_pools(sneak_pools, list(SNEAKS.values()), attacker, sneak, target)
    stealth, alertness = totals = attacker.roll(attacker.keys("sneak"), pools)
    attacker.emit_rolls(target, pools, totals, {"sneak": True, "notice": True})
    unseen = wins(stealth, alertness, tables.settings)
    attacker.emit("use", deed=deed, hit=unseen)
    _count_defences(target, (Kind.DANGER_SENSE, Kind.TRACKING), notice, sneak, unseen)
    return unseen


def _with_further_targets(
    attack: ActionInProgress, unopposed: Mask | bool
) -> tuple[ActionInProgress, Array, Mask | bool]:
    """Add an entry for each further target, which no sneak surprises. Also return the keys of the dice."""
    keys = attack.actor.keys("attack")
    if not (more := attack.further_targets()):
        return attack, keys, unopposed
    which, further = more
    further.actor.emit("also", target=further.target)
    on_all = attack.take(np.r_[: len(attack), which], np.r_[attack.target.rows, further.target.rows])
    keys = np.r_[keys, keys[which] + further.target.key_as_target]
    return on_all, keys, np.r_[np.broadcast_to(unopposed, len(attack)), np.zeros(len(further), np.bool_)]


def _approach(attack: ActionInProgress) -> Pools:
    """Return the attack's pools. A charge runs up to its target first, and gains pips by it."""
    if not len(charges := where_true(attack.skill == attack.tables.charge)):
        return _pools(attack)
    charger, target = attack.actor.take(charges), attack.target.take(charges)
    areas = charger.distance_to(target)
    place(charger, target.x, target.y)

    pools = _pools(attack)
    for pips, gained in zip(pools.pips.T, charge_pips(areas, attack.tables.settings), strict=True):
        pips[charges] += gained
    return pools


def _pools(attack: ActionInProgress) -> Pools:
    return cached_pools(attack_pools, range(attack.tables.skill_count), attack.actor, attack.skill, attack.target)


@skip_if_empty
def attack_area(attack: ActionInProgress) -> None:
    """The attacker rolls once to hit and once for damage. Everyone caught dodges and resists for itself."""
    attack.announce("attack")
    rows, which = marked(_caught(attack))
    land_to_use_skill(attack)
    on_each = attack.take(which, rows)
    attacker, stats, dice = on_each.actor, on_each.actor.stats, attack.tables.dice

    # A held or weak figure adds its extra dice to the roll that everyone shares.
    own, pools = AttackerPools.of(stats, on_each.skill), _pools(on_each)
    nothing = Pools(np.zeros(1, np.int16), np.zeros(1, np.int16))
    shared = Pools.side_by_side(stats.floored(own.hit), nothing, stats.floored(own.damage), nothing).dice
    shared = np.minimum(shared, pools.dice)
    target_keys = attacker.keys("area") + on_each.target.key_as_target
    sums = dice.sums(attacker.keys("attack"), shared) + dice.sums(target_keys, pools.dice - shared)

    hits = compare_totals(on_each, pools, total(sums, pools.pips).T)
    attack.count_use(np.bincount(which[hits.hit], minlength=len(attack)) > 0)
    take_effect(hits)


def _caught(attack: ActionInProgress) -> Mask:
    """Mark everyone whom an area catches, as (rows, entries)."""
    attacker, target = attack.actor, attack.target
    state, skills = attack.turn.state, attack.tables.skills
    x, y, health, flying = map(attacker.in_battles, (state.x, state.y, state.health, state.flying))
    from_centre = attack.tables.ground.distance(x - target.x, y - target.y)
    overhead = flying & ~attacker.flying
    near = in_reach(from_centre, attack.of_skill(skills.radius), overhead, attack.of_skill(skills.reaches_fliers))
    caught: Mask = near & (health > 0)
    return caught if attack.tables.settings.friendly_fire else caught & ~attacker.in_battles(attack.turn.friendly)


@emits("use")
def _count_dodges(attack: ActionInProgress, opposed: Mask, lands: Mask) -> None:
    _count_defences(attack.target, (Kind.CONFUSE, Kind.IMMOVABLE), dodge, attack.attack_id, lands, opposed)


@emits("use")
def _count_defences(
    target: Selection,
    skills: tuple[Kind, Kind],
    defence: Callable[[CurrentStats, Array], Defence],
    against: Array,
    failed: Mask,
    rolled: Mask | bool = True,
) -> None:
    """Count each use of one of these skills, where it stood in for the target's own ability."""
    tables = target.tables
    has_one = target.stat(tables.has[skills[0]] | tables.has[skills[1]])
    if len(skilled := where_true(spread(has_one, len(target)) & rolled)):
        defender = target.take(skilled)
        slot = np.asarray(defence(defender.stats, spread(against, len(target))[skilled]).slot)
        for kind in skills:
            defender.emit("use", slot == SLOT[kind], deed=defender.stat(tables.deeds[kind]), hit=~failed[skilled])
