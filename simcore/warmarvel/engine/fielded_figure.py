"""The acting order of `simple`, which also settles ties between targets. It ignores names and row order."""

from dataclasses import dataclass
from enum import IntEnum
from functools import lru_cache
from typing import Any, NamedTuple, TypeVar

from ...dice import Pool
from ..model.figures import Figure, Stat, Team
from ..model.leadership import Bonus
from ..model.powers import MENTAL, PHYSICAL, Power
from ..model.settings import Settings
from ..skills import AREAS, BRAWL, CHARGE, DAMAGING, DEFAULT_PUSH, GRAPPLE, Ability, Effect, Kind, Skill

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
class FieldedFigure:
    figure: Figure
    bonuses: tuple[Bonus, ...]

    def printed(self, what: Stat | Skill) -> Pool:
        if isinstance(what, Skill):
            return printed_rank(self.figure, what)
        if isinstance(what, Ability):
            return self.figure.ability(what)
        if isinstance(what, Kind):
            return next((skill.rank for skill in self.figure.skills if skill.kind is what and skill.rank), Pool())
        return Pool(pips=getattr(self.figure, what))

    def bonuses_on(self, what: Stat | Skill) -> list[Bonus]:
        if not isinstance(what, Skill):
            return [bonus for bonus in self.bonuses if bonus.stat == what]
        stats: list[Stat] = [] if what is GRAPPLE else [what.kind]
        stats += filter(None, [rests_on(what)])
        return [bonus for bonus in self.bonuses if bonus.stat in stats]

    def pool(self, what: Stat | Skill) -> Pool:
        """With every leadership skill in force."""
        return sum((bonus.change for bonus in self.bonuses_on(what)), self.printed(what))

    def given_by(self, source: int, what: Stat | Skill | None) -> Pool:
        given = self.bonuses_on(what) if what else []
        return sum((bonus.change for bonus in given if bonus.source == source), Pool())

    def power(self, default: PowerT) -> PowerT:
        """Its power of the default's kind, of which a figure has at most one."""
        return next((power for power in self.figure.powers if isinstance(power, type(default))), default)

    @property
    def deed_count(self) -> int:
        """Of basics and skills. Regenerate comes next."""
        return len(Basic) + len(self.figure.skills)

    def deed(self, kind: Kind) -> int:
        """The deed of a skill that is not an action, or -1 if it is not printed."""
        return next((len(Basic) + n for n, skill in enumerate(self.figure.skills) if skill.kind is kind), -1)


NOBODY = FieldedFigure(Figure("", Pool(), Pool(), Pool(), Pool(), health=0, movement=0), ())


def rests_on(skill: Skill) -> Ability | None:
    """The ability that a skill's rank moves with."""
    return Ability.STRENGTH if skill.rank is None else skill.base


def printed_rank(figure: Figure, skill: Skill) -> Pool:
    ability = rests_on(skill)
    return (figure.ability(ability) if ability else Pool()) + (skill.rank or Pool())


def basis(what: Stat | Skill | None) -> int:
    """The slot of the ability whose boosts move this one, or -1."""
    ability = rests_on(what) if isinstance(what, Skill) else what
    return SLOT[ability] if isinstance(ability, Ability) else -1


def nature(skill: Skill) -> str:
    mental = skill.kind is Kind.MENTAL_BLAST or (skill.kind is Kind.KO and skill.vs is Ability.WILLPOWER)
    return MENTAL if mental else PHYSICAL


def carries(skill: Skill, mark: Kind | str | None) -> bool:
    """Whether an attack is of that kind, or has that tag. Every attack carries None."""
    return mark is skill.kind if isinstance(mark, Kind) else mark in (None, skill.tag, nature(skill))


@lru_cache(maxsize=4096)
def usable(figure: Figure) -> dict[Effect, list[Usable]]:
    """A figure's actions by effect: highest mean rank first, then in the order of the skills table."""
    basics = [Usable(BRAWL, Basic.BRAWL), Usable(CHARGE, Basic.CHARGE), Usable(GRAPPLE, Basic.GRAPPLE)]
    printed = [Usable(skill, len(Basic) + number) for number, skill in enumerate(figure.skills)]
    kinds = list(Kind)

    def preference(each: Usable) -> tuple[float, int, int, str]:
        rank = printed_rank(figure, each.skill)
        return -rank.mean, kinds.index(each.skill.kind), -rank.dice, each.skill.phrase

    ranked = sorted(printed + basics, key=preference)
    return {effect: [each for each in ranked if each.skill.effect is effect] for effect in Effect}


class SkillRow(NamedTuple):
    """An action skill in numbers. `hit`, `dodge` and `resist` are slots; damage is always the skill's own rank."""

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


def skill_row(action: Usable, rank_slot: int, tags: dict[str, int], settings: Settings) -> SkillRow:
    skill, rule = action.skill, action.skill.rule
    areas = skill.range_under(settings)
    hit, pierce, lasting = skill.with_ or rule.hit, skill.pierce or Pool(), skill.lasts == "escape"
    one_at_a_time = skill.effect in AREAS or (skill.effect is Effect.HOLD and not lasting)
    return SkillRow(
        range=areas,
        reaches_fliers=areas > 0 or skill.kind is Kind.REACH,
        hit=rank_slot if hit is None else SLOT[hit],
        dodge=SLOT[skill.vs or rule.dodge],
        resist=SLOT[rule.resist],
        tag=tags.get(skill.tag or "", 0),
        nature=0 if skill.tag == nature(skill) else tags.get(nature(skill), 0),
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


DIRECT_ATTACKS = (Effect.KNOCK_OUT, Effect.DAMAGE)


def standard_order(team: Team, settings: Settings) -> list[int]:
    """The numbers of the team's figures, the first to act first."""

    def precedence(number: int) -> tuple[Any, ...]:
        figure = team.figures[number]
        strengths, phrases, profile = _traits(figure, settings.default_range)
        return strengths, number != team.leader, phrases, profile, figure.key

    return sorted(range(len(team.figures)), key=precedence)


def longest_attack(figure: Figure, settings: Settings) -> int:
    """Of those that `simple` knows."""
    skills = (each.skill for effect in DIRECT_ATTACKS for each in usable(figure)[effect])
    return max(skill.range_under(settings) for skill in skills if skill.plain)


@lru_cache(maxsize=4096)
def _traits(figure: Figure, default_range: int) -> tuple[list[float], list[str], str]:
    longest = longest_attack(figure, Settings(default_range=default_range))
    highest_first = [longest, *(figure.ability(which).mean for which in Ability), figure.health, figure.movement]
    return (
        [-value for value in highest_first],
        figure.phrases,
        figure.profile,
    )
