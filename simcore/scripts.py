"""A tactic that is not built in is a designer's script or a function in Python. This module holds both as values.

The analysis parses a script into lines, using the words of the game's `Vocabulary`. The game then finds the `Script` in
`Matchup.tactics`, and gives those words their meaning. `Game.check` refuses any tactic that it cannot play.
"""

import operator
import re
from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Any, NamedTuple, Self

import numpy as np

from .arrays import Array, Mask, count
from .events import Listener
from .random_keys import fractions, nth

ENEMY, FRIEND, OBJECTIVE = "enemy", "friend", "objective"
RELATIONS: dict[str, Callable[[Any, Any], Mask]] = {
    "<=": operator.le,
    ">=": operator.ge,
    "!=": operator.ne,
    "<": operator.lt,
    ">": operator.gt,
    "=": operator.eq,
}


class Trait(NamedTuple):
    """This condition says that a figure is `wounded`, say, or that it is `not wounded`."""

    word: str
    wanted: bool = True


class Group(NamedTuple):
    """A group picks out other figures, and says which of them comes first: `weakest flying enemy within 3`."""

    side: str  # ENEMY, FRIEND or OBJECTIVE
    ranks: tuple[str, ...] = ()  # each breaks the ties of the one before
    traits: tuple[Trait, ...] = ()
    within: float | None = None
    of_leader: bool = False  # `within` is measured from the actor's leader
    names: tuple[str, ...] = ()


class Presence(NamedTuple):
    """This condition says that a group has at least so many figures, or that it has not."""

    group: Group
    fewest: int = 1
    wanted: bool = True

    def holds(self, members: Mask) -> Mask:
        return count(members) >= self.fewest if self.wanted else count(members) < self.fewest


class Comparison(NamedTuple):
    """This condition compares one of the actor's measures with a number: `health <= 2`."""

    measure: str
    relation: str
    number: float

    def holds(self, values: Array) -> Mask:
        return RELATIONS[self.relation](values, self.number)


class Chance(NamedTuple):
    """This condition holds at random, that share of the time."""

    share: float

    def holds(self, keys: Array, line: int) -> Mask:
        """Roll once for each key. Each line of a script has dice of its own."""
        return fractions(keys + nth("line", np.array([line]))) < self.share


Condition = Trait | Presence | Comparison | Chance


class Line(NamedTuple):
    """A line says what to do and to whom, when all its conditions hold."""

    do: str
    to: Group | None = None
    when: tuple[Condition, ...] = ()
    who: tuple[str, ...] = ()  # everyone, if empty
    using: tuple[str, ...] = ()
    keep: float = 0  # how far short of its target an approach stops


class Verb(NamedTuple):
    """A verb is what a line may `do`."""

    sides: tuple[str, ...] = ()  # whom it can be done to, the usual first
    using: tuple[str, ...] = ()  # the words that may say how it is done


class Vocabulary(NamedTuple):
    """A vocabulary lists the words that one game's scripts may use."""

    verbs: Mapping[str, Verb]
    traits: Collection[str]  # such as `wounded`
    measures: Collection[str]  # such as `health`
    ranks: Collection[str]  # such as `weakest`


class CustomTactic(str):
    """The string is the tactic's name in results. It equals only a tactic of that name that does the same."""

    def _content(self) -> tuple[Any, ...]:
        return tuple(vars(self).values())

    def __eq__(self, other: object) -> bool:
        return isinstance(other, CustomTactic) and str.__eq__(self, other) and self._content() == other._content()

    def __ne__(self, other: object) -> bool:
        return not self == other

    def __hash__(self) -> int:
        return str.__hash__(self)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (str(self), *self._content())

    def renamed(self, name: str) -> Self:
        return type(self)(name, *self._content())


class Script(CustomTactic):
    """A figure follows the first line that it can carry out. If it has none, the built-in `otherwise` chooses."""

    lines: tuple[Line, ...]
    otherwise: str
    wording: tuple[str, ...]  # each line as it was written

    def __new__(cls, name: str, lines: Sequence[Line], otherwise: str, wording: Sequence[str]) -> Self:
        script = super().__new__(cls, name)
        script.lines, script.otherwise, script.wording = tuple(lines), otherwise, tuple(wording)
        return script

    def measures(self, word: str) -> bool:
        """Say whether any line compares this measure."""
        return any(isinstance(each, Comparison) and each.measure == word for line in self.lines for each in line.when)


class PythonTactic(CustomTactic):
    """`code` is whatever the game's own tactics are, or a function that chooses as they do."""

    code: Callable[..., Any]

    def __new__(cls, name: str, code: Callable[..., Any]) -> Self:
        tactic = super().__new__(cls, name)
        tactic.code = code
        return tactic


def is_called(figure: str, names: Collection[str]) -> bool:
    """Say whether one of these case-folded names means the figure. `porter` also means Porter 1 and Porter 2."""
    return figure.casefold() in names or re.sub(r" \d+$", "", figure).casefold() in names


class FigureNames:
    """Scripts pick figures out by name, which the rules themselves never need."""

    def __init__(self, names: Sequence[list[str]], variant: Array, number: Array) -> None:
        """Lay out each matchup's `names` as a game's table of figure numbers is. A number of -1 is nobody."""
        places = np.broadcast(variant, number)
        self.names = np.array([names[each][n] if n >= 0 else "" for each, n in places], object).reshape(places.shape)
        self._called: dict[tuple[str, ...], Mask] = {}

    def called(self, names: tuple[str, ...]) -> Mask:
        if names not in self._called:
            self._called[names] = np.vectorize(lambda name: is_called(name, names), [np.bool_])(self.names)
        return self._called[names]


def counts_lines(listener: Listener) -> bool:
    """Say whether to emit `line` events. They are no part of a battle, so a transcript does not get them."""
    return "line" in listener.kinds
