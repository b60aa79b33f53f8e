"""Put two versions of one team on the same dice, and say how they differ."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from simcore.contract import teams_of
from simcore.random_keys import key_of

from ...games.adapter import GameAdapter

_LIKENESSES: tuple[Callable[[Any], object], ...] = (
    lambda figure: (figure.name, figure.profile),
    lambda figure: figure.profile,  # renamed
    lambda figure: figure.name,  # edited
    lambda figure: None,  # replaced
)


def on_dice_of(base: Any, team: Any) -> Any:
    """Return the team with each figure rolling the dice of its counterpart in the base."""
    if len(teams_of(base)) > 1:
        return replace(team, members=tuple(map(on_dice_of, teams_of(base), teams_of(team))))
    spare = sorted(base.figures, key=lambda figure: figure.key)
    keys = {}
    for likeness in _LIKENESSES:
        for place, figure in sorted(enumerate(team.figures), key=lambda each: each[1].key):
            if place not in keys and (twin := next((old for old in spare if likeness(old) == likeness(figure)), None)):
                keys[place] = twin.key
                spare.remove(twin)
    figures = (replace(each, key=keys.get(place, key_of("added", each.key))) for place, each in enumerate(team.figures))
    return replace(team, figures=tuple(figures), key=base.key)


def differences(adapter: GameAdapter, before: Any, after: Any) -> list[dict[str, Any]]:
    """Return a row for each difference, with its figure, its field, and the old and new values."""
    old = _printed(adapter, before)
    new = _printed(adapter, after)
    rows: list[tuple[str, str, str | None, str | None]] = []
    for name in old | new:
        if name in old and name in new:
            fields = [field for field in new[name] if old[name][field] != new[name][field]]
            rows += [(name, field.replace("_", " "), old[name][field], new[name][field]) for field in fields]
        else:
            rows.append((name, "in the team", *(("yes", "no") if name in old else ("no", "yes"))))
    return [dict(zip(("figure", "field", "old", "new"), row, strict=True)) for row in rows]


def _printed(adapter: GameAdapter, team: Any) -> dict[str, dict[str, str]]:
    """Put each figure's fields in words. A field with several rows, as down a dial, has the value in each."""
    columns: defaultdict[str, defaultdict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for row in adapter.describe(team).rows:
        for field in row.keys() - adapter.row_labels:
            columns[row["name"]][field].append(_word(row[field]))
    return {name: {field: _column(fields[field]) for field in sorted(fields)} for name, fields in columns.items()}


def _word(value: object) -> str:
    return ("yes" if value else "no") if isinstance(value, bool) else "none" if value in (None, "") else str(value)


def _column(words: list[str]) -> str:
    return words[0] if len(set(words)) == 1 and not words[0].isdigit() else "/".join(words)
