"""Every result names the things that a designer wrote and that were not played: powers, columns and tabs."""

from collections.abc import Mapping, Sequence
from typing import Any

from ..views.document import Lines, Section

_UNPLAYED = "These powers are marked Unsimulated. Nothing here counts them, so their figures may be stronger in play."
_UNREAD = "These were not read. If one should be, check its heading."


def with_caveats(sections: Sequence[Section], record: Mapping[str, Any]) -> list[Section]:
    """Insert the caveats straight after the first answer, which they qualify."""
    caveats = []
    if powers := [f"{each['power']} ({each['figure']} of {each['team']})" for each in record.get("unsimulated", ())]:
        caveats.append(Section("Not simulated", parts=[_UNPLAYED, Lines(powers)]))
    unread = [f"{sheet}: {', '.join(headings)}" for sheet, headings in record.get("own_columns", {}).items()]
    unread += [f"{tab}: the whole tab" for tab in record.get("unread_tabs", ())]
    if unread:
        caveats.append(Section("Your own columns", parts=[_UNREAD, Lines(unread)]))
    return [*sections[:1], *caveats, *sections[1:]]
