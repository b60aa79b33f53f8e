"""A study's index page, in pieces, since it may be long."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ...views.document import Document


class IndexEntry(NamedTuple):
    """One piece of the study."""

    asked: str
    notes: str  # what sets it apart from others that ask the same
    answer: str
    report: str  # its address, if it has one


def index_page(document: Document, entries: Iterable[IndexEntry], results: str) -> Iterator[str]:
    from ...views.html import templates

    return templates().get_template("index.html.jinja").generate(document=document, entries=entries, results=results)
