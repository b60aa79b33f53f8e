"""The 39 abilities. What several have in common is a trait here, and the rules ask for the trait, not for names.

An effect that is one ability's alone is one function, named after it, beside the rule that it bends.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

Action = Literal["close", "ranged", "rite"]


@dataclass(frozen=True)
class Ability:
    number: int  # from 1; an order's `using` is 0 for none
    name: str
    optional: bool = False
    action: Action | None = None  # it is used by naming it in an order of this kind
    counted: bool = False  # it has no action, but its uses are told
    rolls_damage: bool = False  # a d6 in place of the damage value
    fixed_damage: int | None = None
    spreads: bool = False  # like a plain shot, it may be aimed at several targets
    area: bool = False  # it finds its own targets
    heals: bool = False
    dash: Action | None = None  # doubles speed, or lets this attack follow a move
    slippery: bool = False  # breaking away fails only on 1
    armor: int = 0  # defense against ranged attacks
    absorbs: int = 0  # clicks of each blow
    never_captive: bool = False
    never_captor: bool = False  # and it cannot keep the captive that it has

    @property
    def bit(self) -> int:
        return 1 << self.number

    @property
    def usual_stat(self) -> int:
        """The stat that it is printed on: they are numbered ten to a stat."""
        return min((self.number - 1) // 10, 3)

    @property
    def magic(self) -> bool:
        return self.name.startswith("Magic")

    def __str__(self) -> str:
        return self.name


CHARGE = Ability(1, "Charge", True, counted=True, dash="close", slippery=True)
BOUND = Ability(2, "Bound", True, counted=True, dash="ranged", slippery=True)
QUICKNESS = Ability(3, "Quickness", True, counted=True)
FLIGHT = Ability(4, "Flight", True, slippery=True)
AQUATIC = Ability(5, "Aquatic", True)
STEALTH = Ability(6, "Stealth", True)
MAGIC_LEVITATION = Ability(7, "Magic Levitation", True, "rite")
FORCED_MARCH = Ability(8, "Forced March", True)
NIMBLE = Ability(9, "Nimble", True)
RAM = Ability(10, "Ram", True, counted=True)
WEAPON_MASTER = Ability(11, "Weapon Master", True, "close", rolls_damage=True)
MAGIC_BLAST = Ability(12, "Magic Blast", True, "ranged", rolls_damage=True)
FLAME_LIGHTNING = Ability(13, "Flame/Lightning", True, "ranged", fixed_damage=1, spreads=True)
SHOCKWAVE = Ability(14, "Shockwave", True, "ranged", area=True)
HEALING = Ability(15, "Healing", True, "close", heals=True)
MAGIC_HEALING = Ability(16, "Magic Healing", True, "ranged", heals=True, rolls_damage=True)
VAMPIRISM = Ability(17, "Vampirism", counted=True)
VENOM = Ability(18, "Venom", counted=True)
SNEAK_ATTACK = Ability(19, "Sneak Attack", True)
SWEEP = Ability(20, "Sweep", True, "close", area=True)
BATTLE_ARMOR = Ability(21, "Battle Armor", armor=2)
TOUGHNESS = Ability(22, "Toughness", absorbs=1)
INVULNERABILITY = Ability(23, "Invulnerability", armor=2, absorbs=2, never_captive=True, never_captor=True)
DEFEND = Ability(24, "Defend", True)
POLE_ARM = Ability(25, "Pole Arm", counted=True)
MAGIC_IMMUNITY = Ability(26, "Magic Immunity")
REGENERATION = Ability(27, "Regeneration", True, "rite")
DODGE = Ability(28, "Dodge", True, counted=True)
MAGIC_RETALIATION = Ability(29, "Magic Retaliation", counted=True)
LIMITED_INVISIBILITY = Ability(30, "Limited Invisibility", True)
DEMORALIZED = Ability(31, "Demoralized")
BATTLE_FURY = Ability(32, "Battle Fury", never_captive=True, never_captor=True)
BERSERK = Ability(33, "Berserk", never_captive=True, never_captor=True)
COMMAND = Ability(34, "Command", counted=True, never_captive=True)
MAGIC_ENHANCEMENT = Ability(35, "Magic Enhancement", True)
NECROMANCY = Ability(36, "Necromancy", True, "rite")
PIERCE = Ability(37, "Pierce", True)
MAGIC_FREEZE = Ability(38, "Magic Freeze", True, "ranged", fixed_damage=1)
MAGIC_CONFUSION = Ability(39, "Magic Confusion", True, "ranged", fixed_damage=0)

ABILITIES = tuple(each for each in list(globals().values()) if isinstance(each, Ability))


@dataclass(frozen=True)
class AbilityTrait:
    """Any of several abilities."""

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
MAGIC = AbilityTrait.of(lambda ability: ability.magic)
