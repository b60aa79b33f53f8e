"""A question that plays no run of battles has this result, since the game's adapter says all that there is."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from ..games.adapter import Description
from ..version import VERSION
from ..views.document import Document
from ..views.formatting import as_set
from ..views.result import Result, Rows
from .caveats import with_caveats


@dataclass(frozen=True, repr=False)
class ExactResult(Result):
    """This is the answer of `odds`, `check`, `bundled` or `new`.

    Attributes:
        table: The DataFrame has the answer's main rows, such as one for each attack or figure.
    """

    title: str
    described: Description
    method: str = ""
    command: str = ""
    record: dict[str, Any] = field(default_factory=dict)
    changes: Sequence[str] = ()

    def document(self) -> Document:
        settings = as_set(self.record.get("settings", {}))
        facts = {"Version": VERSION, "Hash of the rosters": self.record.get("rosters_hash"), "Settings": settings}
        notes = [f"{fact}: {value}." for fact, value in facts.items() if value]
        sections = with_caveats(self.described.sections, self.to_dict())
        return Document(self.title, sections, self.method, self.command, notes, self.changes)

    def to_dict(self) -> dict[str, Any]:
        return self.described.data | {"version": VERSION} | self.record

    def rows(self) -> Rows:
        return self.described.rows
