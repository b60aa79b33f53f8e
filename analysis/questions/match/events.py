"""List every event of one kind in the first battles of a run, by playing them again."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

import numpy as np

from simcore.arrays import Array
from simcore.contract import AnyGame, AnyMatchup
from simcore.events import Transcript

from ...games.narrator import Names
from ...inputs.errors import InputError
from ...inputs.values import hint, quoted
from ...simulation.request import PreparedRun
from ...views.formatting import counted

USUAL_BATTLES = 1000
MOST_EVENTS = 500_000


class _EventsOfKind(Transcript):
    """This listener keeps the events of one kind, each with its round. Past the limit it only counts them."""

    def __init__(self, matchups: Sequence[AnyMatchup], battles: int, kind: str) -> None:
        super().__init__()
        self._kind = kind
        self._round = np.zeros(battles, int)
        self.count = 0
        self.offered: set[str] = set()

    def wants(self, kind: str) -> bool:
        self.offered.add(kind)
        return kind in (self._kind, "round")

    def on_event(self, kind: str, battle_ids: Array, **columns: Array | int | str) -> None:
        if kind == self._kind:
            self.count += len(battle_ids)
            if self.count <= MOST_EVENTS:
                super().on_event(kind, battle_ids, **{"round": self._round[battle_ids], **columns})
        if kind == "round":
            self._round[battle_ids] += 1


def event_rows(run: PreparedRun, kind: str, battles: int) -> list[dict[str, Any]]:
    rows: list[dict[str, Any]] = []
    offered: set[str] = set()
    for batch in run.runner.batches([run.matchup], battles, partial(_EventsOfKind, kind=kind)):
        if len(rows) + batch.listener.count > MOST_EVENTS:
            raise InputError(f"battles: they have over {MOST_EVENTS:,} {quoted(kind)} events, the limit. Give fewer.")
        offered |= batch.listener.offered
        for place, (battle, last) in enumerate(zip(batch.numbers, batch.records.rounds[0].tolist(), strict=True)):
            for event in batch.listener.events[place]:
                rows.append({"battle": battle, **event, "round": min(event["round"], last)})
    if not rows:
        others = hint(kind, sorted(offered - {kind}))
        raise InputError(f"no {quoted(kind)} event occurs in the first {counted(battles, 'battle')}. {others}")
    return list(_with_names(run.adapter.game, run.matchup, rows))


def _with_names(game: AnyGame, matchup: AnyMatchup, rows: list[dict[str, Any]]) -> Iterator[dict[str, Any]]:
    """Name the teams, figures and deeds in the columns that all games share. A negative number is none."""
    names = Names(game, matchup)
    for row in rows:
        named: dict[str, str | None] = {}
        for role, team in (("figure", "team"), ("target", "target_team")):
            if role in row:
                named[role] = names.figures[row[role]] if row[role] >= 0 else None
                named[team] = names.teams[row[role]] if row[role] >= 0 else None
        if "team" in row:
            named.setdefault("team", matchup.teams[row["team"]].name)
        if "deed" in row:
            named["deed"] = names.deed(row["figure"], row["deed"]) if row["deed"] >= 0 else None
        yield row | named
