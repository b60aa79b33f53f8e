"""How players choose. A tactic reads a state and fills in orders; it changes nothing."""

from collections.abc import Callable

from ..orders import Orders
from ..state import State
from .simple import simple
from .tactician import tactician

TACTICS: dict[str, Callable[[State], Orders]] = {"tactician": tactician, "simple": simple}
