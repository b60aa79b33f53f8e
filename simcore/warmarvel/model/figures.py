"""Figures and teams are described here as they are printed."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import Literal, NamedTuple, Self

from ...dice import Pool
from ...random_keys import distinct_keys, key_of
from ..skills import Ability, Kind, Skill
from .powers import Power
from .scenario import Entrance


class Gait(StrEnum):
    WALK = ""
    FLY = "F"
    TELEPORT = "T"


@dataclass(frozen=True)
class Weakness:
    tag: str
    extra: Pool

    def __str__(self) -> str:
        return f"{self.tag} {self.extra.signed}"


class LeadershipSkill(StrEnum):
    MORALE = "Morale"
    INITIATIVE = "Initiative"
    STRIKE_TEAM = "Strike Team"
    SUBTERFUGE = "Subterfuge"
    MASS_ASSAULT = "Mass Assault"
    SPECIAL = "Special"


Stat = Ability | Kind | Literal["health", "movement"]


@dataclass(frozen=True)
class Modifier:
    """A modifier is one clause of a Special. Health, movement and Heal change by its pips."""

    side: Literal["team", "enemies"]
    stat: Stat
    change: Pool

    def __str__(self) -> str:
        return f"{self.side} {self.stat.lower()} {self.change.signed}"


@dataclass(frozen=True)
class Leadership:
    skill: LeadershipSkill
    modifiers: tuple[Modifier, ...] = ()

    def __str__(self) -> str:
        return f"{self.skill}: {', '.join(map(str, self.modifiers))}" if self.modifiers else str(self.skill)


@dataclass(frozen=True)
class Figure:
    name: str
    dexterity: Pool
    strength: Pool
    armor: Pool
    willpower: Pool
    health: int = 3
    movement: int = 3
    gait: Gait = Gait.WALK
    skills: tuple[Skill, ...] = ()
    weaknesses: tuple[Weakness, ...] = ()
    leadership: Leadership | None = None
    powers: tuple[Power, ...] = ()  # at most one Regenerate and one Actions
    entrance: Entrance = Entrance()
    key: int = field(default=0, repr=False)  # its dice; `Team.of` sets it, and a changed copy keeps it

    def ability(self, which: Ability) -> Pool:
        pool: Pool = getattr(self, which)
        return pool

    def rank(self, skill: Skill) -> Pool:
        """Return a skill's printed rank, with any ability that it rests on."""
        return (self.ability(skill.rests_on) if skill.rests_on else Pool()) + (skill.rank or Pool())

    @property
    def phrases(self) -> list[str]:
        """List its skills and powers, sorted and without labels."""
        return sorted([skill.phrase for skill in self.skills] + [power.phrase for power in self.powers])

    @property
    def profile(self) -> str:
        """The profile has all that matters to play, and no name, labels or order of writing."""
        numbers = [*map(self.ability, Ability), self.health, self.movement, self.gait, self.leadership]
        return "|".join([*map(str, numbers), *self.phrases, *sorted(map(str, self.weaknesses))])


@dataclass(frozen=True)
class Team:
    """Make one with `Team.of`. Make its variants with `dataclasses.replace`, so that they share its dice."""

    name: str
    figures: tuple[Figure, ...]
    leader: int | None = None
    key: int = field(default=0, repr=False)
    game = "warmarvel"

    @classmethod
    def of(cls, name: str, figures: Iterable[Figure], leader: int | None = None) -> Self:
        figures = tuple(figures)
        keys = distinct_keys(figure.profile for figure in figures)
        keyed = tuple(replace(figure, key=key) for figure, key in zip(figures, keys, strict=True))
        return cls(name, keyed, leader, key_of(sorted(keys)))

    @property
    def leadership(self) -> Leadership | None:
        """Only the leader's skill counts."""
        return None if self.leader is None else self.figures[self.leader].leadership


@dataclass(frozen=True)
class Alliance:
    """Allies keep their own leaders and turns, and win together. A matchup counts them as one of its teams."""

    members: tuple[Team, ...]
    game = Team.game

    @property
    def name(self) -> str:
        return " + ".join(team.name for team in self.members)

    @property
    def figures(self) -> tuple[Figure, ...]:
        return tuple(figure for team in self.members for figure in team.figures)

    @property
    def key(self) -> int:
        return key_of(sorted(team.key for team in self.members))


Side = Team | Alliance


class Seated(NamedTuple):
    team: Team
    side: int


def seated(sides: Sequence[Side]) -> list[Seated]:
    """Return every team at the table, allies one by one."""
    return [Seated(team, number) for number, side in enumerate(sides) for team in members(side)]


def members(side: Side) -> tuple[Team, ...]:
    return side.members if isinstance(side, Alliance) else (side,)


def side_of(teams: Iterable[Team]) -> Side:
    """Return the teams as an alliance, or the team itself if there is only one."""
    first, *allies = teams
    return Alliance((first, *allies)) if allies else first
