"""A game emits events to tell a listener what happens inside battles. Statistics and replays are made from them.

An event is a call of `on_event`, with a kind, the ids of the battles that it happened in, and named columns. A column
is one value for them all, or an array whose last axis follows the ids. Teams are numbered from 0 in the matchup's
order, and figures from 0 through one team after another, in roster order.

Every game must emit these four, and may add kinds of its own for its replays:

    round     round, health                  After set-up (round 0), and after each round that a battle outlasts.
                                             `health` is (teams, battles).
    use       figure, deed, hit              The figure used one of its `Game.deeds`. `hit` is true if that worked.
    harm      figure, target, lost, felled   The target lost health, overkill not counted. It may be the figure itself.
    final     figure, health, standing       Once for each figure, when the battle is over. Health is never below 0.

A game with captives or scripts must also emit these:

    captured  figure, target                 The figure took the target captive.
    line      team, line                     That line of the team's script chose an action. The fallback comes last.
"""

from collections import defaultdict
from collections.abc import Container, Mapping
from typing import Any

import numpy as np

from .arrays import Array

Event = Mapping[str, Any]  # one event of one battle in a transcript: its kind and its columns


class Listener:
    """This listener wants no events. A game asks `wants` before it builds one, so silence costs nothing."""

    kinds: Container[str] = ()

    def wants(self, kind: str) -> bool:
        return kind in self.kinds

    def on_event(self, kind: str, battle_ids: Array, **columns: Array | int | str) -> None:
        """Take in an event, in which a battle's id may repeat. The arrays may be reused, so copy what you keep."""


class Transcript(Listener):
    """A transcript keeps every event as plain values, in a list for each battle's id."""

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
