"""Attacks: one roll, a defense for each target, then damage by the abilities showing before any dial turns."""

from functools import cached_property

import numpy as np

from ...arrays import Array, Mask, either, marked, ones, only_if, where_true
from ..engine.neighbours import Neighbours
from ..engine.selection import Selection, occurrences
from ..model import abilities as a
from ..model import totals
from ..model.geometry import TOUCH
from ..orders import Kind, Orders
from . import capture, damage, legality, movement
from .declarations import Declared

FREEZES = 4
_FIXED_DAMAGE = np.array(
    [-1] + [-1 if each.fixed_damage is None else each.fixed_damage for each in a.ABILITIES], np.int16
)


def attack_dice(attackers: Selection) -> tuple[Array, Array]:
    first, second = totals.SIDES[attackers.state.settings.dice][:2]
    return attackers.roll("attack", first), attackers.roll("second attack die", second)


def contest(
    attackers: Selection, targets: Selection, attack: Array, defense: Array, rolled: tuple[Array, Array], orders: Orders
) -> totals.Outcome:
    """Roll each target's own die, if it has one, against the attacker's."""
    dice = attackers.state.settings.dice
    guard = [attackers.roll("defense", sides, against=targets) for sides in totals.SIDES[dice][2:]]
    result = totals.outcome(dice, attack, defense, *rolled, *guard)
    if attackers.state.listener.wants("attack"):
        numbers = {"attack": attack, "defense": defense, "dice": np.array([*rolled, *guard])}
        how = {"order": orders.kind[attackers.battles], "using": orders.using[attackers.battles]}
        ends = {"hit": result.hit, "critical": result.critical, "fumble": totals.fumbles(dice, *rolled)}
        attackers.emit("attack", target=targets, section=targets.section, **how, **numbers, **ends)
    return result


def suffer_fumbles(attackers: Selection, rolled: tuple[Array, Array]) -> None:
    fumblers = attackers[totals.fumbles(attackers.state.settings.dice, *rolled)]
    damage.wound(fumblers, 1, fumblers, "critical miss")


class TargetAttacks:
    """Attacks as they fall on their targets, one entry for each target. Making them rolls the dice."""

    def __init__(self, declared: Declared, rolled: tuple[Array, Array], orders: Orders, *, aimed: bool = True) -> None:
        self.by, self.orders, self.aimed = declared.by, orders, aimed
        self.attackers = attackers = declared.attackers[self.by]
        self.targets = declared.targets.section_facing(attackers)
        self.several = occurrences(self.by, len(declared.attackers))[self.by] > 1
        self.ranged, self.capture = (orders.are(kind)[attackers.battles] for kind in (Kind.RANGED, Kind.CAPTURE))
        self.heeded = ~self.uses(a.SHOCKWAVE)  # the target's abilities count
        self.armored = self.heeded & ~(self.ranged & attackers.has(a.PIERCE))

        own_roll = rolled[0][self.by], rolled[1][self.by]
        result = contest(attackers, self.targets, attackers.attack + declared.bonus, self.defense, own_roll, orders)
        self.hit = result.hit & ~self._dodged(result.hit & ~result.automatic)
        self.clicks = only_if(self.hit & ~self.capture & ~self.uses(a.MAGIC_CONFUSION), self._damage(result.critical))
        self.retaliates = (self.clicks > 0) & self.heeded & self.targets.has(a.MAGIC_RETALIATION)

    def uses(self, ability: a.Ability | a.AbilityTrait) -> Mask:
        return self.orders.uses(ability, self.attackers)

    @cached_property
    def defense(self) -> Array:
        defense = self._defended().astype(np.int16) + only_if(self.capture, totals.CAPTURE_DEFENSE)
        defense += only_if(self.ranged & self.armored, self.targets.armor)
        if self.aimed:
            defense += only_if(~self.uses(a.MAGIC_BLAST), legality.cover(self.attackers, self.targets, self.ranged))
        return defense

    def _defended(self) -> Array:
        """Defend: the best defense among the target and the friends touching it that lend theirs."""
        defense = self.targets.defense
        index, defenders = _helpers(self.targets, self.heeded, a.DEFEND)
        np.maximum.at(defense, index, defenders.defense)
        return defense

    def _dodged(self, avoidable: Mask) -> Mask:
        dodged = avoidable & self.heeded & self.targets.has(a.DODGE)
        if len(index := where_true(dodged)):
            dodgers = self.targets[index]
            roll = dodgers.roll("dodge", against=self.attackers[index])
            dodged[index] = roll >= totals.DODGES
            dodgers.emit("roll", reason="Dodge", roll=roll, success=dodged[index])
            dodgers.emit_use(a.DODGE, dodged[index])
        return dodged

    def _damage(self, critical: Mask) -> Array:
        fixed = _FIXED_DAMAGE.take(self.orders.using.take(self.attackers.battles))
        base = either(fixed >= 0, fixed, either(self.several & self.ranged, 1, self.attackers.damage))
        if len(index := where_true(self.hit & self.uses(a.ROLLS_DAMAGE))):
            base[index] = self.attackers[index].roll("damage")
            self.attackers[index].emit("roll", reason="damage", roll=base[index], success=True)
        absorbed = only_if(self.armored, self.targets.absorbs)
        return totals.clicks(base, self._sneak_attack(), self._enhancement(), critical, absorbed)

    def _sneak_attack(self) -> Mask:
        if len(index := where_true(sneaking := self.attackers.has(a.SNEAK_ATTACK) & ~self.ranged)):
            sneaking[index] = self.attackers[index].behind(self.targets[index])
        return sneaking

    def _enhancement(self) -> Array:
        immune = self.attackers.has(a.MAGIC_IMMUNITY) | self.heeded & self.targets.has(a.MAGIC_IMMUNITY)
        index, _ = _helpers(self.attackers, self.hit & self.ranged & ~immune, a.MAGIC_ENHANCEMENT)
        return occurrences(index, len(self.by))


def _helpers(figures: Selection, wanted: Mask, ability: a.Ability) -> tuple[Array, Selection]:
    """The friends with an ability that touch these figures, each with its figure's index."""
    state = figures.state
    if not state.anyone_has(ability) or not wanted.any():
        return figures.rows[:0], figures[figures.rows[:0]]
    rows = state.tables.rows_with(ability.bit)
    places, index = marked((state.showing(ability) & state.standing)[rows].take(figures.battles, axis=-1) & wanted)
    rows = rows.take(places)
    helpers, helped = Selection(state, rows, figures.battles[index]), figures[index]
    helping = (helpers.owner == helped.owner) & helpers.touches(helped)
    return index[helping], helpers[helping]


def resolve(declared: Declared, orders: Orders) -> None:
    attackers = declared.attackers
    rolled = attack_dice(attackers)
    aimed = TargetAttacks(declared, rolled, orders)
    waves = [aimed, *_flame_lightning(declared, aimed, rolled)]
    _tell_uses(attackers, aimed, orders)
    bloodied = aimed.attackers.battles.take(where_true(aimed.hit))
    attackers.state.last_hit_round[bloodied] = attackers.state.round[bloodied]
    drinks = _vampirism(aimed, attackers)
    stung = [wave.retaliates & ~wave.attackers.has(a.MAGIC_IMMUNITY) for wave in waves]

    for wave in waves:
        damage.wound(wave.targets, wave.clicks, wave.attackers, "attack")
    if (taken := aimed.hit & aimed.capture).any():
        capture.seize(aimed.attackers[taken], aimed.targets[taken])
    _magic_freeze(aimed)
    _magic_confusion(aimed)
    if len(drinks):
        drinks.emit_use(a.VAMPIRISM, drinks.click > 0)
        damage.heal(drinks, 1, str(a.VAMPIRISM))
    for wave, retaliates in zip(waves, stung, strict=True):
        _magic_retaliation(wave, retaliates)
    suffer_fumbles(attackers, rolled)


def _tell_uses(attackers: Selection, blows: TargetAttacks, orders: Orders) -> None:
    if attackers.state.listener.wants("use"):
        using, hit = orders.using[attackers.battles], occurrences(blows.by[blows.hit], len(attackers)) > 0
        for kind, deed in ((Kind.CLOSE, "Close attack"), (Kind.RANGED, "Ranged attack"), (Kind.CAPTURE, "Capture")):
            plain = orders.are(kind)[attackers.battles] & (using == 0)
            attackers[plain].emit_use(deed, hit[plain])
        for number in np.unique(using[using > 0]):
            attackers[using == number].emit_use(a.ABILITIES[number - 1], hit[using == number])


def _flame_lightning(declared: Declared, aimed: TargetAttacks, rolled: tuple[Array, Array]) -> list[TargetAttacks]:
    """The roll attacks all who touch a target that it hit, and nobody twice."""
    if not len(struck := where_true(aimed.hit & aimed.uses(a.FLAME_LIGHTNING))):
        return []
    around = Neighbours(aimed.targets[struck])
    index, splashed = around.each(around.touching)
    new = (declared.targets + splashed).distinct[len(declared.targets) :]
    index, splashed = index[new], splashed[new]
    splash = Declared(declared.attackers, aimed.by[struck[index]], splashed, declared.bonus[struck[index]])
    return [TargetAttacks(splash, rolled, aimed.orders, aimed=False)] if len(splashed) else []


def _vampirism(blows: TargetAttacks, attackers: Selection) -> Selection:
    drew_blood = (blows.clicks > 0) & ~blows.ranged & blows.attackers.has(a.VAMPIRISM)
    return attackers[occurrences(blows.by[drew_blood], len(attackers)) > 0]


def _magic_retaliation(blows: TargetAttacks, retaliates: Mask) -> None:
    if retaliates.any():
        retaliates = retaliates & blows.attackers.standing
        attackers, mages = blows.attackers[retaliates], blows.targets[retaliates]
        for index in attackers.one_by_one():
            stung = attackers[index]
            mages[index].emit_use(a.MAGIC_RETALIATION, stung.absorbs == 0)
            damage.wound(stung, ones(stung.absorbs == 0), mages[index], str(a.MAGIC_RETALIATION))


def _magic_freeze(blows: TargetAttacks) -> None:
    if not (hit := blows.hit & blows.uses(a.MAGIC_FREEZE)).any():
        return
    hit &= blows.targets.standing & (blows.targets.tokens < 2)
    mages, targets = blows.attackers[hit], blows.targets[hit]
    roll = mages.roll("freeze")
    mages.emit("roll", reason=str(a.MAGIC_FREEZE), roll=roll, success=roll >= FREEZES)
    mages, frozen = mages[roll >= FREEZES], targets[roll >= FREEZES]
    damage.wound(frozen, frozen.take_token(str(a.MAGIC_FREEZE)) - 1, mages, "pushing")


def _magic_confusion(blows: TargetAttacks) -> None:
    if not (hit := blows.hit & blows.uses(a.MAGIC_CONFUSION)).any():
        return
    mages, confused, orders = blows.attackers[hit], blows.targets[hit], blows.orders
    path = movement.route(Neighbours(confused), orders.goal[mages.battles], confused.speed, orders.pace[mages.battles])
    around = Neighbours(confused, path[-1])
    meets_mages_side = (around.touching & (around.of(mages.state.owner) == mages.owner)).any(axis=0)
    goes = ~meets_mages_side & ((path[-1] - confused.spot).length > TOUCH)
    path = [corner.where(goes, confused.spot) for corner in path]
    movement.travel(confused, path, orders.look[mages.battles])
