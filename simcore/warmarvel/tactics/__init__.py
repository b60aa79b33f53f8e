"""Tactics only choose. Each fills the same action record from the same situation."""

from .simple import Simple
from .tactic import Tactic

TACTICS: dict[str, type[Tactic]] = {"tactician": Simple, "simple": Simple}  # the default first
