"""There are 39 abilities. What several have in common is a trait here, and the rules ask for the trait, not for names.

An effect that is one ability's alone is one function, named after it, beside the rule that it bends.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

Action = Literal["close", "ranged", "rite"]
NOT_FIXED = -1


@dataclass(frozen=True)
class Ability:
    number: int  # from 1; an order's `using` is 0 for none
    name: str
    action: Action | None = None  # it is used by naming it in an order of this kind
    counted: bool = False  # it has no action, but its uses are counted
    rolls_damage: bool = False  # a d6 in place of the damage value
    fixed_damage: int = NOT_FIXED
    spreads: bool = False  # like a plain shot, it may be aimed at several targets
    area: bool = False  # it finds its own targets
    heals: bool = False
    dash: Action | None = None  # doubles speed, or lets this attack follow a move
    slippery: bool = False  # breaking away fails only on 1
    armor: int = 0  # defense against ranged attacks
    absorbs: int = 0  # clicks of each hit
    never_captive: bool = False
    never_captor: bool = False  # and it cannot keep the captive that it has

    @property
    def bit(self) -> int:
        return 1 << self.number

    @property
    def usual_stat(self) -> int:
        """Return the stat that it is printed on. Abilities are numbered ten to a stat."""
        return min((self.number - 1) // 10, 3)

    @property
    def magic(self) -> bool:
        return self.name.startswith("Magic")

    def __str__(self) -> str:
        return self.name


CHARGE = Ability(1, "Charge", counted=True, dash="close", slippery=True)
BOUND = Ability(2, "Bound", counted=True, dash="ranged", slippery=True)
QUICKNESS = Ability(3, "Quickness", counted=True)
FLIGHT = Ability(4, "Flight", slippery=True)
AQUATIC = Ability(5, "Aquatic")
STEALTH = Ability(6, "Stealth")
MAGIC_LEVITATION = Ability(7, "Magic Levitation", "rite")
FORCED_MARCH = Ability(8, "Forced March")
NIMBLE = Ability(9, "Nimble")
RAM = Ability(10, "Ram", counted=True)
WEAPON_MASTER = Ability(11, "Weapon Master", "close", rolls_damage=True)
MAGIC_BLAST = Ability(12, "Magic Blast", "ranged", rolls_damage=True)
FLAME_LIGHTNING = Ability(13, "Flame/Lightning", "ranged", fixed_damage=1, spreads=True)
SHOCKWAVE = Ability(14, "Shockwave", "ranged", area=True)
HEALING = Ability(15, "Healing", "close", heals=True)
MAGIC_HEALING = Ability(16, "Magic Healing", "ranged", heals=True, rolls_damage=True)
VAMPIRISM = Ability(17, "Vampirism", counted=True)
VENOM = Ability(18, "Venom", counted=True)
SNEAK_ATTACK = Ability(19, "Sneak Attack")
SWEEP = Ability(20, "Sweep", "close", area=True)
BATTLE_ARMOR = Ability(21, "Battle Armor", armor=2)
TOUGHNESS = Ability(22, "Toughness", absorbs=1)
INVULNERABILITY = Ability(23, "Invulnerability", armor=2, absorbs=2, never_captive=True, never_captor=True)
DEFEND = Ability(24, "Defend")
POLE_ARM = Ability(25, "Pole Arm", counted=True)
MAGIC_IMMUNITY = Ability(26, "Magic Immunity")
REGENERATION = Ability(27, "Regeneration", "rite")
DODGE = Ability(28, "Dodge", counted=True)
MAGIC_RETALIATION = Ability(29, "Magic Retaliation", counted=True)
LIMITED_INVISIBILITY = Ability(30, "Limited Invisibility")
DEMORALIZED = Ability(31, "Demoralized")
BATTLE_FURY = Ability(32, "Battle Fury", never_captive=True, never_captor=True)
BERSERK = Ability(33, "Berserk", never_captive=True, never_captor=True)
COMMAND = Ability(34, "Command", counted=True, never_captive=True)
MAGIC_ENHANCEMENT = Ability(35, "Magic Enhancement")
NECROMANCY = Ability(36, "Necromancy", "rite")
PIERCE = Ability(37, "Pierce")
MAGIC_FREEZE = Ability(38, "Magic Freeze", "ranged", fixed_damage=1)
MAGIC_CONFUSION = Ability(39, "Magic Confusion", "ranged", fixed_damage=0)

ABILITIES = tuple(each for each in list(globals().values()) if isinstance(each, Ability))


@dataclass(frozen=True)
class AbilityTrait:
    """A trait stands for any of several abilities."""

    bit: int

    @classmethod
    def of(cls, test: Callable[[Ability], object]) -> "AbilityTrait":
        return cls(sum(ability.bit for ability in ABILITIES if test(ability)))


DASHES = AbilityTrait.of(lambda ability: ability.dash)
DASHES_TO_STRIKE = AbilityTrait.of(lambda ability: ability.dash == "close")
DASHES_TO_SHOOT = AbilityTrait.of(lambda ability: ability.dash == "ranged")
SLIPPERY = AbilityTrait.of(lambda ability: ability.slippery)
NEVER_CAPTIVE = AbilityTrait.of(lambda ability: ability.never_captive)
NEVER_CAPTOR = AbilityTrait.of(lambda ability: ability.never_captor)
ROLLS_DAMAGE = AbilityTrait.of(lambda ability: ability.rolls_damage)
AREA = AbilityTrait.of(lambda ability: ability.area)
SPREADS = AbilityTrait.of(lambda ability: ability.spreads)
HEALS = AbilityTrait.of(lambda ability: ability.heals)
