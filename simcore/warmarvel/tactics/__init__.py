"""Tactics only choose. Each fills the same action record from the same situation."""

from collections.abc import Sequence

from ...scripts import Coded, Script
from ..cast import Cast, Fight
from .coded import Checked, kind_of_code
from .roll_call import RollCall
from .scripted import Scripted
from .simple import Simple
from .tactic import Tactic
from .tactician import Tactician

TACTICS: dict[str, type[Tactic]] = {"tactician": Tactician, "simple": Simple}  # the default first


def kind_of(tactic: str) -> type[Tactic]:
    """The class that gives a tactic its acting order and its rough cost."""
    if isinstance(tactic, Coded):
        return kind_of_code(tactic) or Simple
    return TACTICS[tactic.otherwise if isinstance(tactic, Script) else tactic]


def prepared(tactic: str, cast: Cast, matchups: Sequence[Fight]) -> Tactic:
    if isinstance(tactic, Script):
        return Scripted(cast, tactic, RollCall(cast, matchups), kind_of(tactic)(cast))
    return Checked(cast, tactic, RollCall(cast, matchups)) if isinstance(tactic, Coded) else TACTICS[tactic](cast)
