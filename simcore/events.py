"""What happens inside battles, for whoever listens. A replay is the one loop with a `Transcript` listening.

An event has a kind, the tickets of the battles that it happened in, and named columns with those battles last.
Figures are numbered through the matchup's teams in roster order, and teams in the matchup's order.

Every game tells these, and adds kinds of its own:

    round   round, health (per team)             after set-up (round 0), and after each round that a battle outlasts
    use     figure, deed, hit                    a figure used one of its `Game.deeds`, and whether that worked
    harm    figure, target, lost, felled         the target lost health, overkill not counted; figure may be target
    final   figure, health, standing             once for each figure when the battle is over; health is never below 0

A game with a `Capture` deed also tells `captured`, with figure and target.
"""

from collections import defaultdict
from collections.abc import Container
from typing import Any

import numpy as np

from .arrays import Array


class Listener:
    """Hears nothing. A game builds an event only if its kind is wanted, so silence costs nothing."""

    kinds: Container[str] = ()

    def wants(self, kind: str) -> bool:
        return kind in self.kinds

    def on_event(self, kind: str, battle_ids: Array, **columns: Array | int | str) -> None:
        """A ticket may occur more than once. Arrays may be reused afterwards: copy what you keep."""


class Transcript(Listener):
    """Keeps every event of every battle, as plain values."""

    def __init__(self) -> None:
        self.events: defaultdict[int, list[dict[str, Any]]] = defaultdict(list)

    def wants(self, kind: str) -> bool:
        return True

    def on_event(self, kind: str, battle_ids: Array, **columns: Array | int | str) -> None:
        values = {name: _by_battle(np.asarray(column), len(battle_ids)) for name, column in columns.items()}
        for place, battle_id in enumerate(battle_ids.tolist()):
            self.events[battle_id].append({"kind": kind} | {name: column[place] for name, column in values.items()})


def _by_battle(column: Array, battles: int) -> list[Any]:
    return list(np.moveaxis(np.broadcast_to(column, (*column.shape[:-1], battles)), -1, 0).tolist())
