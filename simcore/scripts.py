"""Tactics that are not built in, as values: a designer's script, or a function in Python.

Each is a string, its name in results, that also carries what it does. A game gives the words of a script their meaning.
"""

import operator
import re
from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Any, NamedTuple, Self

import numpy as np

from .arrays import Array, Mask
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
    """`wounded`, or `not wounded`."""

    word: str
    wanted: bool = True


class Group(NamedTuple):
    """Some other figures, and which of them comes first: `weakest flying enemy within 3`."""

    side: str
    ranks: tuple[str, ...] = ()
    traits: tuple[Trait, ...] = ()
    within: float | None = None
    of_leader: bool = False  # `within` is measured from the actor's leader
    names: tuple[str, ...] = ()


class Presence(NamedTuple):
    """There are at least so many of a group, or there are not."""

    group: Group
    fewest: int = 1
    wanted: bool = True


class Comparison(NamedTuple):
    measure: str
    relation: str
    number: float

    def holds(self, values: Array) -> Mask:
        return RELATIONS[self.relation](values, self.number)


class Chance(NamedTuple):
    share: float

    def holds(self, keys: Array, line: int) -> Mask:
        """Each line rolls for itself."""
        return fractions(keys + nth("line", np.array([line]))) < self.share


Condition = Trait | Presence | Comparison | Chance


class Line(NamedTuple):
    """When this, do that, to whom."""

    do: str
    to: Group | None = None
    when: tuple[Condition, ...] = ()
    who: tuple[str, ...] = ()  # everyone, if empty
    using: tuple[str, ...] = ()
    keep: float = 0  # how far short of its target an approach stops


class Verb(NamedTuple):
    sides: tuple[str, ...] = ()  # whom it can be done to, the usual first
    using: tuple[str, ...] = ()


class Vocabulary(NamedTuple):
    """The words that one game's scripts may use."""

    verbs: Mapping[str, Verb]
    traits: Collection[str]
    measures: Collection[str]
    ranks: Collection[str]


class CustomTactic(str):
    """Equal only to a tactic of the same name that does the same."""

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
    """The first line that can be carried out is. If none can, the built-in tactic `otherwise` chooses."""

    lines: tuple[Line, ...]
    otherwise: str
    wording: tuple[str, ...]  # each line as it was written

    def __new__(cls, name: str, lines: Sequence[Line], otherwise: str, wording: Sequence[str]) -> Self:
        script = super().__new__(cls, name)
        script.lines, script.otherwise, script.wording = tuple(lines), otherwise, tuple(wording)
        return script

    def measures(self, word: str) -> bool:
        return any(isinstance(each, Comparison) and each.measure == word for line in self.lines for each in line.when)


class PythonTactic(CustomTactic):
    """`code` is whatever the game's own tactics are, or a function that chooses as they do."""

    code: Callable[..., Any]

    def __new__(cls, name: str, code: Callable[..., Any]) -> Self:
        coded = super().__new__(cls, name)
        coded.code = code
        return coded


def is_called(figure: str, names: Collection[str]) -> bool:
    """`Porter` also means Porter 1, Porter 2 and so on. The names are case-folded."""
    return figure.casefold() in names or re.sub(r" \d+$", "", figure).casefold() in names


def counts_lines(listener: Listener) -> bool:
    """Which line chose an action is no part of the battle, so only a listener that names the kind is told."""
    return "line" in listener.kinds
