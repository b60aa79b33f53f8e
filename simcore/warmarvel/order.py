"""The acting order of `simple`, which also settles ties between targets. It ignores names and row order."""

from functools import lru_cache
from typing import Any

from .cards import usable
from .figures import Figure, Team
from .settings import Settings
from .skills import Ability, Effect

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
