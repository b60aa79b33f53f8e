"""What every result says of the things that a designer wrote and that were not played: powers, columns and tabs."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from ..games import adapter_for
from ..views.document import Lines, Section


def unsimulated(sides: Sequence[Any]) -> dict[str, Any]:
    """The key for a result's JSON, if there are any."""
    found = [row for side in sides for row in adapter_for(side.game).unsimulated(side)]
    return {"unsimulated": found} if found else {}


def with_caveats(sections: Sequence[Section], record: Mapping[str, Any]) -> list[Section]:
    """The caveats come straight after the first answer, which they qualify."""
    return [*sections[:1], *_not_simulated(record), *not_read(record), *sections[1:]]


def not_read(record: Mapping[str, Any]) -> Iterator[Section]:
    lines = [f"{sheet}: {', '.join(headings)}" for sheet, headings in record.get("own_columns", {}).items()]
    lines += [f"{tab}: the whole tab" for tab in record.get("unread_tabs", ())]
    if lines:
        yield Section(
            "Your own columns", parts=["These were not read. If one should be, check its heading.", Lines(lines)]
        )


def _not_simulated(record: Mapping[str, Any]) -> Iterator[Section]:
    note = "These powers are marked Unsimulated. Nothing here counts them, so their figures may be stronger in play."
    if lines := [f"{each['power']} ({each['figure']} of {each['team']})" for each in record.get("unsimulated", ())]:
        yield Section("Not simulated", parts=[note, Lines(lines)])
