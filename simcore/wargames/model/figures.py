"""Figures and armies are described here as they are printed."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple, Self

from ...random_keys import distinct_keys, key_of
from .abilities import ABILITIES, Ability

STATS = ("speed", "attack", "defense", "damage")
MAGE_SPAWN = "mage spawn"  # the faction that never forms up
INACTIVE_SKULLS = 3

# The engine keeps dials in single bytes.
MOST_STAT, MOST_CLICKS, MOST_RANGE, MOST_TARGETS, MOST_SECTIONS, MOST_POINTS = 40, 30, 100, 4, 4, 10_000


class Click(NamedTuple):
    """A click is one position of a dial. None is a skull, which only the sections of a multi-dial figure show."""

    speed: int | None
    attack: int | None
    defense: int | None
    damage: int | None
    abilities: tuple[Ability | None, ...] = (None, None, None, None)  # one for each stat

    @property
    def stats(self) -> tuple[int | None, ...]:
        return self.speed, self.attack, self.defense, self.damage

    @property
    def skulls(self) -> int:
        return self.stats.count(None)

    @property
    def showing(self) -> list[Ability]:
        return [ability for ability in self.abilities if ability]

    def given(self, ability: Ability) -> "Click":
        """Add an ability, on its usual stat or else on any that has none. Change nothing if all four have one."""
        free = [stat for stat in (ability.usual_stat, *range(len(STATS))) if self.abilities[stat] is None]
        if ability in self.abilities or not free:
            return self
        return self._replace(abilities=(*self.abilities[: free[0]], ability, *self.abilities[free[0] + 1 :]))

    def without(self, ability: Ability) -> "Click":
        return self._replace(abilities=tuple(None if each == ability else each for each in self.abilities))


SPENT = Click(None, None, 0, None)  # what a dial shows past its last click


@dataclass(frozen=True)
class Dial:
    """A figure has one dial, or one for each of its sections."""

    clicks: tuple[Click, ...]
    range: int = 0
    targets: int = 1
    arc: float = 90  # the front arc, in degrees
    facing: float = 0  # a section's arc is centred this many degrees clockwise from the figure's front
    name: str = ""

    @property
    def life(self) -> int:
        """Return the clicks that it takes to put the dial out of action."""
        return next(n for n, click in enumerate((*self.clicks, SPENT)) if click.skulls >= INACTIVE_SKULLS)


@dataclass(frozen=True)
class Entrance:
    """An entrance says where and when a scenario brings a figure in."""

    at: tuple[float, float] | None = None  # None: in its starting area
    round: int = 1  # a later one arrives as its owner's turn begins


@dataclass(frozen=True)
class Figure:
    name: str
    points: int
    dials: tuple[Dial, ...]
    faction: str = ""
    rank: str = ""
    mounted: bool = False
    rises_whole: bool = False  # a Zombie or Skeleton: Necromancy returns it unhurt
    key: int = field(default=0, repr=False)  # its dice; `Army.of` sets it, and a changed copy keeps it
    entrance: Entrance = Entrance()

    @property
    def unique(self) -> bool:
        return self.rank.casefold() == "unique"

    @cached_property
    def abilities(self) -> list[Ability]:
        """Return every ability that the figure ever shows."""
        shown = {ability.number for dial in self.dials for click in dial.clicks for ability in click.showing}
        return [ability for ability in ABILITIES if ability.number in shown]

    def redialled(self, change: Callable[[Click], Click]) -> Self:
        """Return a variant with every click changed. It keeps its dice."""
        return replace(self, dials=tuple(replace(dial, clicks=tuple(map(change, dial.clicks))) for dial in self.dials))

    @property
    def profile(self) -> str:
        """Return all that matters to play, which leaves out the name and the rank."""
        dials = [
            ([(click.stats, sorted(map(str, click.showing))) for click in dial.clicks], dial.range, dial.targets)
            for dial in self.dials
        ]
        arcs = [(float(dial.arc), float(dial.facing)) for dial in self.dials]
        return repr((self.points, dials, arcs, self.faction.casefold(), self.mounted, self.rises_whole))


@dataclass(frozen=True)
class Army:
    """Make one with `Army.of`. Make its variants with `dataclasses.replace`, so that they share its dice."""

    name: str
    figures: tuple[Figure, ...]
    key: int = field(default=0, repr=False)
    game = "wargames"

    @classmethod
    def of(cls, name: str, figures: Iterable[Figure]) -> Self:
        figures = tuple(figures)
        keys = distinct_keys(figure.profile for figure in figures)
        keyed = tuple(replace(figure, key=key) for figure, key in zip(figures, keys, strict=True))
        return cls(name, keyed, key_of(sorted(keys)))

    @property
    def points(self) -> int:
        return sum(figure.points for figure in self.figures)
