"""What every result says of the powers that a designer named and that are not played."""

from collections.abc import Sequence
from typing import Any

from ..games import kit_for
from ..games.kit import Advising
from ..views.document import Lines, Section


def unsimulated(sides: Sequence[Any]) -> dict[str, Any]:
    """The key for a result's JSON, if there are any."""
    found = [row for side in sides if isinstance(kit := kit_for(side.game), Advising) for row in kit.unsimulated(side)]
    return {"unsimulated": found} if found else {}


def with_caveats(sections: Sequence[Section], record: dict[str, Any]) -> list[Section]:
    """The caveat comes straight after the first answer, which it qualifies."""
    lines = [f"{each['power']} ({each['figure']} of {each['team']})" for each in record.get("unsimulated", ())]
    note = "These powers are marked Unsimulated. Nothing here counts them, so their figures may be stronger in play."
    return [*sections[:1], *[Section("Not simulated", parts=[note, Lines(lines)])] * bool(lines), *sections[1:]]
