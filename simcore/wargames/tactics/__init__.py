"""How players choose. A tactic reads a state and fills in orders; it changes nothing."""

from collections.abc import Callable, Sequence
from functools import partial

from ...scripts import Coded, Script
from ..muster import Game, Muster
from ..orders import Orders
from ..state import State
from .coded import checked
from .scripted import Scripted
from .simple import simple
from .tactician import tactician
from .words import RollCall

TACTICS: dict[str, Callable[[State], Orders]] = {"tactician": tactician, "simple": simple}


def prepared(tactic: str, muster: Muster, matchups: Sequence[Game]) -> Callable[[State], Orders]:
    if isinstance(tactic, Script):
        return Scripted(tactic, RollCall(muster, matchups), TACTICS[tactic.otherwise])
    return partial(checked, tactic) if isinstance(tactic, Coded) else TACTICS[tactic]
