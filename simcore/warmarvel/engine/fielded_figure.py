"""A figure is fielded with its leadership bonuses, and read into the numbers that `FigureTables` stores."""

from dataclasses import dataclass
from enum import IntEnum
from functools import lru_cache
from typing import Any, NamedTuple, TypeVar

from ...dice import Pool
from ..model.figures import Figure, Stat, Team
from ..model.leadership import Bonus
from ..model.powers import Power
from ..model.settings import Settings
from ..skills import AREAS, BRAWL, CHARGE, DAMAGING, DEFAULT_PUSH, DIRECT_ATTACKS, GRAPPLE, Ability, Effect, Kind, Skill

# Every figure's pools sit in the same slots. The ranks of its action skills follow these.
STATS: tuple[Stat, ...] = (
    *Ability,
    "health",
    "movement",
    *(Kind.SNEAK, Kind.TELEPORT_ATTACK, Kind.CONFUSE, Kind.DANGER_SENSE, Kind.TRACKING, Kind.IMMOVABLE),
)
SLOT = {stat: slot for slot, stat in enumerate(STATS)}
FIRST_RANK = len(STATS)
PowerT = TypeVar("PowerT", bound=Power)
MASSABLE = (Kind.BRAWL, Kind.MELEE, Kind.REACH, Kind.BLAST)


class Basic(IntEnum):
    """These deeds need no printed skill. Printed skills are numbered on from them, and then Regenerate."""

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
class FieldedFigure:
    figure: Figure
    bonuses: tuple[Bonus, ...]

    def pool(self, what: Stat | Skill) -> Pool:
        """Return a pool with every leadership skill in force."""
        return sum((bonus.change for bonus in self._bonuses_on(what)), self._printed(what))

    def given_by(self, source: int, what: Stat | Skill | None) -> Pool:
        given = self._bonuses_on(what) if what else []
        return sum((bonus.change for bonus in given if bonus.source == source), Pool())

    @staticmethod
    def basis(what: Stat | Skill | None) -> int:
        """Return the slot of the ability whose boosts move this pool, or -1."""
        ability = what.rests_on if isinstance(what, Skill) else what
        return SLOT[ability] if isinstance(ability, Ability) else -1

    def weakness(self, tag: str | None) -> Pool:
        return sum((weakness.extra for weakness in self.figure.weaknesses if weakness.tag == tag), Pool())

    def power(self, default: PowerT) -> PowerT:
        """Return its power of the default's kind, of which a figure has at most one."""
        return next((power for power in self.figure.powers if isinstance(power, type(default))), default)

    @property
    def regeneration_deed(self) -> int:
        return len(Basic) + len(self.figure.skills)

    def deed(self, kind: Kind) -> int:
        """Return the deed of a skill that is not an action, or -1 if it is not printed."""
        return next((len(Basic) + n for n, skill in enumerate(self.figure.skills) if skill.kind is kind), -1)

    def _printed(self, what: Stat | Skill) -> Pool:
        if isinstance(what, Skill):
            return self.figure.rank(what)
        if isinstance(what, Ability):
            return self.figure.ability(what)
        if isinstance(what, Kind):
            return next((skill.rank for skill in self.figure.skills if skill.kind is what and skill.rank), Pool())
        return Pool(pips=getattr(self.figure, what))

    def _bonuses_on(self, what: Stat | Skill) -> list[Bonus]:
        # A Special on Grapple changes the printed skill, and not the ordinary action.
        stats = (None if what is GRAPPLE else what.kind, what.rests_on) if isinstance(what, Skill) else (what,)
        return [bonus for bonus in self.bonuses if bonus.stat in stats]


NOBODY = FieldedFigure(Figure("", Pool(), Pool(), Pool(), Pool(), health=0, movement=0), ())


@lru_cache(maxsize=4096)
def usable(figure: Figure) -> dict[Effect, list[Usable]]:
    """Return a figure's actions by effect: highest mean rank first, then in the order of the skills table."""
    basics = [Usable(BRAWL, Basic.BRAWL), Usable(CHARGE, Basic.CHARGE), Usable(GRAPPLE, Basic.GRAPPLE)]
    printed = [Usable(skill, len(Basic) + number) for number, skill in enumerate(figure.skills)]
    kinds = list(Kind)

    def preference(each: Usable) -> tuple[float, int, int, str]:
        rank = figure.rank(each.skill)
        return -rank.mean, kinds.index(each.skill.kind), -rank.dice, each.skill.phrase

    ranked = sorted(printed + basics, key=preference)
    return {effect: [each for each in ranked if each.skill.effect is effect] for effect in Effect}


class SkillRow(NamedTuple):
    """This is an action skill in numbers. `hit`, `dodge` and `resist` are slots; damage is always its own rank."""

    range: int = -1  # nothing is in range of a skill that the figure lacks
    reaches_fliers: bool = False
    hit: int = 0
    dodge: int = 0
    resist: int = 0
    tag: int = 0
    nature: int = 0  # its second tag: mental or physical
    radius: int = 0
    distance: int = 0
    massable: bool = False
    deed: int = 0
    harms: bool = False
    pushes: bool = False
    plain: bool = False
    uses: int = 0  # 0: no limit
    recharge: int = 0  # counting the turn in which it is used
    targets: int = 1
    after_move: bool = False
    pierce_dice: int = 0
    pierce_pips: int = 0
    lasting: bool = False  # a hold that needs no holder
    lasts: int = 0
    drains: bool = False

    @classmethod
    def of(cls, action: Usable | None, number: int, tags: dict[str, int], settings: Settings) -> "SkillRow":
        if action is None:
            return cls()
        skill = action.skill
        pierce, lasting = skill.pierce or Pool(), skill.lasts == "escape"
        one_at_a_time = skill.effect in AREAS or (skill.effect is Effect.HOLD and not lasting)
        return cls(
            range=skill.range_under(settings),
            reaches_fliers=skill.reaches_fliers(settings),
            hit=SLOT[skill.hits_with] if skill.hits_with else FIRST_RANK + number,
            dodge=SLOT[skill.dodged_with],
            resist=SLOT[skill.rule.resist],
            tag=tags.get(skill.tag or "", 0),
            nature=0 if skill.tag == skill.nature else tags.get(skill.nature, 0),
            radius=skill.radius or 0,
            distance=DEFAULT_PUSH if skill.distance is None else skill.distance,
            massable=skill.kind in MASSABLE and skill.plain,
            deed=action.deed,
            harms=skill.effect in DAMAGING,
            pushes=skill.effect is Effect.PUSH,
            plain=skill.plain,
            uses=skill.uses or 0,
            recharge=0 if skill.recharge is None else skill.recharge + 1,
            targets=1 if one_at_a_time else skill.targets or 1,
            after_move=skill.after_move,
            pierce_dice=pierce.dice,
            pierce_pips=pierce.pips,
            lasting=lasting,
            lasts=skill.lasts if isinstance(skill.lasts, int) else 0,
            drains=skill.drain,
        )


def standard_order(team: Team, settings: Settings) -> list[int]:
    """Return the numbers of the team's figures in `simple`'s acting order, which ignores names and row order."""

    def precedence(number: int) -> tuple[Any, ...]:
        figure = team.figures[number]
        strengths, phrases, profile = _traits(figure, settings.default_range)
        return strengths, number != team.leader, phrases, profile, figure.key

    return sorted(range(len(team.figures)), key=precedence)


def longest_attack(figure: Figure, settings: Settings) -> int:
    """Return the longest range among the attacks that `simple` uses."""
    skills = (each.skill for effect in DIRECT_ATTACKS for each in usable(figure)[effect])
    return max(skill.range_under(settings) for skill in skills if skill.plain)


@lru_cache(maxsize=4096)
def _traits(figure: Figure, default_range: int) -> tuple[list[float], list[str], str]:
    longest = longest_attack(figure, Settings(default_range=default_range))
    highest_first = [longest, *(figure.ability(which).mean for which in Ability), figure.health, figure.movement]
    return [-value for value in highest_first], figure.phrases, figure.profile
