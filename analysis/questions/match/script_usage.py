"""Count how often each rule of a script chose an action."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from simcore.counters import Tally
from simcore.records import Records
from simcore.scripts import Script

from ...views.document import Section, Table
from ...views.formatting import and_list, counted


class ScriptUsage:
    def __init__(self, names: Sequence[str], tactics: Sequence[str]) -> None:
        sides = enumerate(zip(names, tactics, strict=True))
        self._scripts = [(team, name, tactic) for team, (name, tactic) in sides if isinstance(tactic, Script)]
        self._fired = np.zeros((1, 1), np.int64)
        self._battles = 0

    def add(self, records: Records, tally: Tally) -> None:
        self._fired = self._fired + tally.fired
        self._battles += len(records.winner)

    def rows(self) -> list[dict[str, Any]]:
        """Return a row for each rule. Rules count from 1, and the fallback has no number."""
        rows = []
        for team, name, script in self._scripts:
            rules = [*enumerate(script.wording, 1), (None, f"otherwise {script.otherwise}")]
            for (rule, says), fired in zip(rules, self._fired[team].tolist(), strict=False):
                counts = {"fired": fired, "per_battle": fired / self._battles, "battles": self._battles}
                rows.append({"team": name, "tactic": str(script), "rule": rule, "says": says} | counts)
        return rows

    def sections(self) -> list[Section]:
        if not (rows := self.rows()):
            return []
        idle = [f"rule {row['rule']} for {row['team']}" for row in rows if row["rule"] and not row["fired"]]
        cells = [
            [row["team"], str(row["rule"] or ""), row["says"], f"{row['fired']:,}", f"{row['per_battle']:.1f}"]
            for row in rows
        ]
        caption = f"Counted in {counted(self._battles, 'battle')}."
        table = Table(["Team", "Rule", "Says", "Fired", "A battle"], cells, caption)
        answer = f"Never fired: {and_list(idle)}." if idle else "Every rule fired."
        return [Section("Which rules of the tactics fired?", answer, [table])]
