"""A study's index page, in pieces, since it may be long."""

from collections.abc import Iterable, Iterator
from typing import Any

from .document import Document
from .page import templates


def index_page(document: Document, entries: Iterable[tuple[Any, str, str]], results: str) -> Iterator[str]:
    """Each entry is a piece of the study, its answer, and the address of its report if it has one."""
    return templates().get_template("index.html.jinja").generate(document=document, entries=entries, results=results)
