"""A scenario has props on the table, says where and when figures come in, and gives other ways to win."""

from dataclasses import dataclass, field

Area = tuple[int, int]  # column and row, from 0
LARGEST_MAP = 1024  # areas, if any is blocked: routes and lines of fire are tabled for every pair


@dataclass(frozen=True)
class Entrance:
    """A scenario gives this to a figure, to say how it comes in. None leaves a thing to the usual rules."""

    at: Area | None = None
    health: int | None = None  # no more than its full health
    round: int = 1  # it arrives as its team's turn begins; until then it counts as standing but is off the table


@dataclass(frozen=True)
class Hold:
    """A side wins by alone having standing, grounded figures in the area at the end of so many rounds running."""

    area: Area
    rounds: int


@dataclass(frozen=True)
class Survive:
    """This side of the matchup wins if it still stands after so many rounds."""

    side: int
    rounds: int


@dataclass(frozen=True)
class Scenario:
    name: str = field(default="", compare=False)
    blocked: frozenset[Area] = frozenset()
    # One for each team, allies one by one, in the matchup's order. A team's figures draw distinct areas of its zone,
    # and share areas if there are too few. With no zones, teams set up as usual on areas that are not blocked.
    zones: tuple[tuple[Area, ...], ...] = ()
    leaders_must_stand: bool = False  # a team is out when its leader stops standing
    hold: Hold | None = None
    survive: tuple[Survive, ...] = ()
