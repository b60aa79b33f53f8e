"""One figure as it takes the field: its pools by slot, and the skills that it can spend an action on."""

from dataclasses import dataclass
from enum import IntEnum
from functools import lru_cache
from typing import NamedTuple

from ..dice import Pool
from .figures import Figure, Stat
from .leadership import Bonus
from .settings import Settings
from .skills import BRAWL, CHARGE, DEFAULT_PUSH, GRAPPLE, Ability, Effect, Kind, Skill

# Every figure's pools sit in the same slots. The ranks of its action skills follow these.
STATS: tuple[Stat, ...] = (
    *Ability,
    "health",
    "movement",
    *(Kind.SNEAK, Kind.TELEPORT_ATTACK, Kind.CONFUSE, Kind.DANGER_SENSE, Kind.TRACKING, Kind.IMMOVABLE),
)
SLOT = {stat: slot for slot, stat in enumerate(STATS)}
FIRST_RANK = len(STATS)
MASSABLE = (Kind.BRAWL, Kind.MELEE, Kind.REACH, Kind.BLAST)


class Basic(IntEnum):
    """The deeds that need no printed skill. Printed skills are numbered on from these."""

    BRAWL = 0
    CHARGE = 1
    GRAPPLE = 2
    ESCAPE = 3
    HELP = 4
    MASS_ASSAULT = 5
    SNEAK = 6  # from Subterfuge


class Usable(NamedTuple):
    skill: Skill
    deed: int


@dataclass(frozen=True)
class Card:
    figure: Figure
    bonuses: tuple[Bonus, ...]

    def printed(self, what: Stat | Skill) -> Pool:
        if isinstance(what, Skill):
            return self.figure.strength if what.rank is None else what.rank
        if isinstance(what, Ability):
            return self.figure.ability(what)
        if isinstance(what, Kind):
            return next((skill.rank for skill in self.figure.skills if skill.kind is what and skill.rank), Pool())
        return Pool(pips=getattr(self.figure, what))

    def bonuses_on(self, what: Stat | Skill) -> list[Bonus]:
        if not isinstance(what, Skill):
            return [bonus for bonus in self.bonuses if bonus.stat == what]
        stats: list[Stat] = [] if what is GRAPPLE else [what.kind]
        stats += [Ability.STRENGTH] if what.rank is None else []
        return [bonus for bonus in self.bonuses if bonus.stat in stats]

    def pool(self, what: Stat | Skill) -> Pool:
        """With every leadership skill in force."""
        return sum((bonus.change for bonus in self.bonuses_on(what)), self.printed(what))

    def deed(self, kind: Kind) -> int:
        """The deed of a skill that is not an action, or -1 if it is not printed."""
        return next((len(Basic) + n for n, skill in enumerate(self.figure.skills) if skill.kind is kind), -1)


@lru_cache(maxsize=4096)
def usable(figure: Figure) -> dict[Effect, list[Usable]]:
    """A figure's actions by effect: highest mean rank first, then in the order of the skills table."""
    basics = [Usable(BRAWL, Basic.BRAWL), Usable(CHARGE, Basic.CHARGE), Usable(GRAPPLE, Basic.GRAPPLE)]
    printed = [Usable(skill, len(Basic) + number) for number, skill in enumerate(figure.skills)]
    kinds = list(Kind)

    def preference(each: Usable) -> tuple[float, int, int, str]:
        rank = each.skill.rank or figure.strength
        return -rank.mean, kinds.index(each.skill.kind), -rank.dice, each.skill.phrase

    ranked = sorted(printed + basics, key=preference)
    return {effect: [each for each in ranked if each.skill.rule.effect is effect] for effect in Effect}


class SkillRow(NamedTuple):
    """An action skill in numbers. `hit`, `dodge` and `resist` are slots; damage is always the skill's own rank."""

    range: int = -1  # nothing is in range of a skill that the figure lacks
    reaches_fliers: bool = False
    hit: int = 0
    dodge: int = 0
    resist: int = 0
    tag: int = 0
    radius: int = 0
    distance: int = 0
    massable: bool = False
    deed: int = 0


def skill_row(action: Usable, rank_slot: int, tags: dict[str, int], settings: Settings) -> SkillRow:
    skill, rule = action.skill, action.skill.rule
    areas = skill.range_under(settings)
    hit = skill.with_ or rule.hit
    return SkillRow(
        range=areas,
        reaches_fliers=areas > 0 or skill.kind is Kind.REACH,
        hit=rank_slot if hit is None else SLOT[hit],
        dodge=SLOT[skill.vs or rule.dodge],
        resist=SLOT[rule.resist],
        tag=tags.get(skill.tag or "", 0),
        radius=skill.radius or 0,
        distance=DEFAULT_PUSH if skill.distance is None else skill.distance,
        massable=skill.kind in MASSABLE,
        deed=action.deed,
    )
