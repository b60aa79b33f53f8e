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
from ..skills import BRAWL, CHARGE, DIRECT_ATTACKS, GRAPPLE, Ability, Effect, Kind, Skill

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
