"""This view draws a document as HTML: a report that works offline, or a notebook's output."""

from base64 import b64encode
from functools import cache
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from .charts import drawing
from .document import Cards, Chart, Document, Lines, Table


def report_page(document: Document) -> str:
    return templates().get_template("report.html.jinja").render(document=document)


def notebook_view(document: Document) -> str:
    return templates().get_template("notebook.html.jinja").render(document=document)


@cache
def templates() -> Environment:
    environment = Environment(
        loader=FileSystemLoader(Path(__file__).with_name("templates")),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.tests["instance_of"] = isinstance
    environment.filters |= {"svg": drawing.svg, "png": lambda chart: b64encode(drawing.png(chart)).decode()}
    environment.globals |= {"WIDE": drawing.WIDE, "NARROW": drawing.NARROW}
    environment.globals |= {"Cards": Cards, "Chart": Chart, "Lines": Lines, "Table": Table}
    return environment
