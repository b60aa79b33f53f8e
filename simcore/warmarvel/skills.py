"""The skills table: what each kind of skill rolls, and the phrase that describes one."""

from dataclasses import dataclass, field, fields
from enum import Enum, StrEnum, auto
from typing import Literal

from ..dice import Pool
from .model.settings import Settings


class Ability(StrEnum):
    DEXTERITY = "dexterity"
    STRENGTH = "strength"
    ARMOR = "armor"
    WILLPOWER = "willpower"


class Boostable(StrEnum):
    """Rolls that a power can change, whichever ability or rank they use."""

    HIT = "hit"
    DODGE = "dodge"
    DAMAGE = "damage"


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
    AFFLICT = "Afflict"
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
    AFFLICT = auto()
    AREA_AFFLICT = auto()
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


_ATTACK = ("with", "vs", "range", "tag", "uses", "recharge", "targets", "pierce", "after move")
RULES = {
    Kind.BLAST: Rule(Effect.DAMAGE, range=None, options=_ATTACK),
    Kind.MENTAL_BLAST: Rule(Effect.DAMAGE, None, hit=Ability.WILLPOWER, resist=Ability.WILLPOWER, options=_ATTACK),
    Kind.MELEE: Rule(Effect.DAMAGE, options=_ATTACK),
    Kind.REACH: Rule(Effect.DAMAGE, range=1, options=_ATTACK, needs_rank=False),
    Kind.KO: Rule(Effect.KNOCK_OUT, hit=None, options=_ATTACK),
    Kind.ATTACK_AREA: Rule(Effect.AREA_DAMAGE, range=None, options=(*_ATTACK, "radius")),
    Kind.GRAPPLE: Rule(Effect.HOLD, hit=None, dodge=Ability.STRENGTH, options=(*_ATTACK, "lasts")),
    Kind.MOVE_OPPONENT: Rule(Effect.PUSH, hit=None, dodge=Ability.STRENGTH, options=(*_ATTACK, "distance")),
    Kind.AFFLICT: Rule(Effect.AFFLICT, options=(*_ATTACK, "lasts", "radius", "drain")),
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
AREAS = (Effect.AREA_DAMAGE, Effect.AREA_AFFLICT)
DAMAGING = (Effect.DAMAGE, Effect.AREA_DAMAGE, Effect.CHARGE)
DEFAULT_PUSH = 2


@dataclass(frozen=True)
class Skill:
    """An option left as None has the table's default. A figure has each skill that is not an action at most once."""

    kind: Kind
    # Heal 2 is Pool(0, 2). An attack with no rank uses Strength. Afflict's is the change, such as Pool(-2).
    rank: Pool | None = None
    with_: Ability | None = None
    vs: Ability | None = None
    range: int | None = None
    radius: int | None = None
    distance: int | None = None
    tag: str | None = None
    lasts: int | Literal["escape"] | None = None  # the target's turns for Afflict; `escape` for Grapple
    drain: bool = False
    uses: int | None = None  # a battle
    recharge: int | None = None  # its own turns that must pass before it is used again
    targets: int | None = None  # the most enemies attacked by one action, each with rolls of its own
    pierce: Pool | None = None  # off the pool that resists its damage or, if it deals none, the pool that opposes it
    after_move: bool = False
    base: Ability | None = None  # a relative rank: `rank` is added to this ability
    stat: Ability | Boostable | None = None  # what Afflict lowers
    label: str | None = field(default=None, repr=False)

    @property
    def rule(self) -> Rule:
        return RULES[self.kind]

    @property
    def effect(self) -> Effect | None:
        return Effect.AREA_AFFLICT if self.kind is Kind.AFFLICT and self.radius is not None else self.rule.effect

    @property
    def plain(self) -> bool:
        """One attack on one target from where the figure stands, as often as it likes."""
        return self.uses is None and self.recharge is None and (self.targets or 1) == 1 and not self.after_move

    @property
    def phrase(self) -> str:
        """As a roster writes it, without the label."""
        words = [str(self.kind), self._rank_words]
        for option in fields(self):
            name, value = option.name.replace("_", " ").strip(), getattr(self, option.name)
            if name in self.rule.options and value is not None and value is not False:
                words.append(name if value is True else f"{name} {value}")
        return " ".join(filter(None, words))

    @property
    def _rank_words(self) -> str:
        if self.rank is None:
            return ""
        if self.stat:
            return f"{self.stat} {self.rank.signed}"
        if self.base:
            return self.base + ("" if self.rank == Pool() else self.rank.signed)
        return str(self.rank.pips if self.kind is Kind.HEAL else self.rank)

    def __str__(self) -> str:
        return f"{self.label}: {self.phrase}" if self.label else self.phrase

    def range_under(self, settings: Settings) -> int:
        return next(areas for areas in (self.range, self.rule.range, settings.default_range) if areas is not None)


BRAWL, GRAPPLE, CHARGE = Skill(Kind.BRAWL), Skill(Kind.GRAPPLE), Skill(Kind.CHARGE)
