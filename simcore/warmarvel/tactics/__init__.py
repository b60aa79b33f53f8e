"""Tactics only choose. Each fills the same action record from the same situation."""

from .simple import Simple
from .tactic import Tactic
from .tactician import Tactician

TACTICS: dict[str, type[Tactic]] = {"tactician": Tactician, "simple": Simple}  # the default first
