"""Every result names the things that a designer wrote and that were not played: powers, columns and tabs."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from ..views.document import Lines, Section


def with_caveats(sections: Sequence[Section], record: Mapping[str, Any]) -> list[Section]:
    """Insert the caveats straight after the first answer, which they qualify."""
    return [*sections[:1], *_not_simulated(record), *_not_read(record), *sections[1:]]


def _not_read(record: Mapping[str, Any]) -> Iterator[Section]:
    lines = [f"{sheet}: {', '.join(headings)}" for sheet, headings in record.get("own_columns", {}).items()]
    lines += [f"{tab}: the whole tab" for tab in record.get("unread_tabs", ())]
    if lines:
        note = "These were not read. If one should be, check its heading."
        yield Section("Your own columns", parts=[note, Lines(lines)])


def _not_simulated(record: Mapping[str, Any]) -> Iterator[Section]:
    note = "These powers are marked Unsimulated. Nothing here counts them, so their figures may be stronger in play."
    if lines := [f"{each['power']} ({each['figure']} of {each['team']})" for each in record.get("unsimulated", ())]:
        yield Section("Not simulated", parts=[note, Lines(lines)])
