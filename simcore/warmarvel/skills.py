"""The skills table: what each kind of skill rolls, and the phrase that describes one."""

from dataclasses import dataclass, field, fields
from enum import Enum, StrEnum, auto

from ..dice import Pool
from .settings import Settings


class Ability(StrEnum):
    DEXTERITY = "dexterity"
    STRENGTH = "strength"
    ARMOR = "armor"
    WILLPOWER = "willpower"


class Kind(StrEnum):
    """In the order of the skills table, which settles `simple`'s ties. Everybody has the last two."""

    BLAST = "Blast"
    MENTAL_BLAST = "Mental Blast"
    MELEE = "Melee"
    REACH = "Reach"
    KO = "KO"
    ATTACK_AREA = "Attack Area"
    GRAPPLE = "Grapple"
    MOVE_OPPONENT = "Move Opponent"
    HEAL = "Heal"
    SNEAK = "Sneak"
    TELEPORT_ATTACK = "Teleport Attack"
    CONFUSE = "Confuse"
    DANGER_SENSE = "Danger Sense"
    TRACKING = "Tracking"
    IMMOVABLE = "Immovable"
    BRAWL = "Brawl"
    CHARGE = "Charge"


class Effect(Enum):
    """What using a skill as an action does."""

    KNOCK_OUT = auto()
    DAMAGE = auto()
    AREA_DAMAGE = auto()
    HOLD = auto()
    PUSH = auto()
    CHARGE = auto()
    HEAL = auto()


@dataclass(frozen=True)
class Rule:
    """One row of the skills table."""

    effect: Effect | None = None  # None: it is never an action
    range: int | None = 0  # None: the `default_range` setting
    hit: Ability | None = Ability.DEXTERITY  # None: the skill's rank
    dodge: Ability = Ability.DEXTERITY
    resist: Ability = Ability.ARMOR
    options: tuple[str, ...] = ()  # those that its phrase may have
    needs_rank: bool = True
    printable: bool = True


_TAGGED = ("range", "tag")
RULES = {
    Kind.BLAST: Rule(Effect.DAMAGE, range=None, options=_TAGGED),
    Kind.MENTAL_BLAST: Rule(Effect.DAMAGE, None, hit=Ability.WILLPOWER, resist=Ability.WILLPOWER, options=_TAGGED),
    Kind.MELEE: Rule(Effect.DAMAGE, options=_TAGGED),
    Kind.REACH: Rule(Effect.DAMAGE, range=1, options=_TAGGED, needs_rank=False),
    Kind.KO: Rule(Effect.KNOCK_OUT, hit=None, options=("range", "vs")),
    Kind.ATTACK_AREA: Rule(Effect.AREA_DAMAGE, range=None, options=(*_TAGGED, "radius", "with", "vs")),
    Kind.GRAPPLE: Rule(Effect.HOLD, hit=None, dodge=Ability.STRENGTH, options=("range",)),
    Kind.MOVE_OPPONENT: Rule(Effect.PUSH, hit=None, dodge=Ability.STRENGTH, options=("range", "distance")),
    Kind.HEAL: Rule(Effect.HEAL, options=("range",)),
    Kind.SNEAK: Rule(),
    Kind.TELEPORT_ATTACK: Rule(),
    Kind.CONFUSE: Rule(),
    Kind.DANGER_SENSE: Rule(),
    Kind.TRACKING: Rule(),
    Kind.IMMOVABLE: Rule(needs_rank=False),
    Kind.BRAWL: Rule(Effect.DAMAGE, needs_rank=False, printable=False),
    Kind.CHARGE: Rule(Effect.CHARGE, needs_rank=False, printable=False),
}
DEFAULT_PUSH = 2


@dataclass(frozen=True)
class Skill:
    """An option left as None has the table's default. A figure has each skill that is not an action at most once."""

    kind: Kind
    rank: Pool | None = None  # Heal 2 is Pool(0, 2). An attack with no rank uses Strength
    with_: Ability | None = None
    vs: Ability | None = None
    range: int | None = None
    radius: int | None = None
    distance: int | None = None
    tag: str | None = None
    label: str | None = field(default=None, repr=False)

    @property
    def rule(self) -> Rule:
        return RULES[self.kind]

    @property
    def phrase(self) -> str:
        """As a roster writes it, without the label."""
        words = [str(self.kind)]
        if self.rank is not None:
            words.append(str(self.rank.pips if self.kind is Kind.HEAL else self.rank))
        for option in fields(self):
            name, value = option.name.rstrip("_"), getattr(self, option.name)
            if name in self.rule.options and value is not None:
                words.append(f"{name} {value}")
        return " ".join(words)

    def __str__(self) -> str:
        return f"{self.label}: {self.phrase}" if self.label else self.phrase

    def range_under(self, settings: Settings) -> int:
        return next(areas for areas in (self.range, self.rule.range, settings.default_range) if areas is not None)


BRAWL, GRAPPLE, CHARGE = Skill(Kind.BRAWL), Skill(Kind.GRAPPLE), Skill(Kind.CHARGE)
