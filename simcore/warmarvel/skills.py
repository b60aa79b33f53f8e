"""The skills table says what each kind of skill rolls. A `Skill` is one as it is printed."""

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
    """A power can change these rolls, whichever ability or rank they use."""

    HIT = "hit"
    DODGE = "dodge"
    DAMAGE = "damage"


class Kind(StrEnum):
    """Kinds are in the order of the skills table, which settles `simple`'s ties. Everybody has the last two."""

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
    """An effect is what using a skill as an action does."""

    KNOCK_OUT = auto()
    DAMAGE = auto()
    AREA_DAMAGE = auto()
    HOLD = auto()
    PUSH = auto()
    AFFLICT = auto()
    AREA_AFFLICT = auto()
    CHARGE = auto()
    HEAL = auto()

    __hash__ = object.__hash__  # an enum's own is written in Python, and these are looked up in every step


@dataclass(frozen=True)
class Rule:
    """A rule is one row of the skills table."""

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
DIRECT_ATTACKS = (Effect.KNOCK_OUT, Effect.DAMAGE)
HARMFUL = (*DIRECT_ATTACKS, Effect.AREA_DAMAGE)  # the attacks that take health without moving
ATTACKS = tuple(effect for effect in Effect if effect is not Effect.HEAL)
MASSABLE = (Kind.BRAWL, Kind.MELEE, Kind.REACH, Kind.BLAST)
DEFAULT_PUSH = 2
MENTAL, PHYSICAL = "mental", "physical"  # every attack carries one of these tags, besides its own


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
    def hits_with(self) -> Ability | None:
        """The roll to hit uses this ability, or the skill's rank if it is None."""
        return self.with_ or self.rule.hit

    @property
    def dodged_with(self) -> Ability:
        return self.vs or self.rule.dodge

    @property
    def rests_on(self) -> Ability | None:
        """The skill's rank moves with this ability."""
        return Ability.STRENGTH if self.rank is None else self.base

    @property
    def nature(self) -> str:
        mental = self.kind is Kind.MENTAL_BLAST or (self.kind is Kind.KO and self.vs is Ability.WILLPOWER)
        return MENTAL if mental else PHYSICAL

    @property
    def most_targets(self) -> int:
        one_at_a_time = self.effect in AREAS or (self.effect is Effect.HOLD and self.lasts != "escape")
        return 1 if one_at_a_time else self.targets or 1

    @property
    def plain(self) -> bool:
        """A plain attack is made on one target, from where the figure stands, as often as it likes."""
        return self.uses is None and self.recharge is None and (self.targets or 1) == 1 and not self.after_move

    @property
    def phrase(self) -> str:
        """A roster writes the skill so, after any label."""
        words = [str(self.kind), self._rank_words]
        for option in fields(self):
            name = option.name.replace("_", " ").strip()
            value = getattr(self, option.name)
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

    def reaches_fliers(self, settings: Settings) -> bool:
        return self.range_under(settings) > 0 or self.kind is Kind.REACH

    def carries(self, mark: Kind | str | None) -> bool:
        """Say whether the attack is of that kind, or has that tag. Every attack carries None."""
        return mark is self.kind if isinstance(mark, Kind) else mark in (None, self.tag, self.nature)


BRAWL, GRAPPLE, CHARGE = Skill(Kind.BRAWL), Skill(Kind.GRAPPLE), Skill(Kind.CHARGE)
