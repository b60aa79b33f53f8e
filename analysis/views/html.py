"""A document as HTML: a report that works offline, or a notebook's output."""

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
    environment.tests |= {
        "table": lambda part: isinstance(part, Table),
        "chart": lambda part: isinstance(part, Chart),
        "cards": lambda part: isinstance(part, Cards),
        "lines": lambda part: isinstance(part, Lines),
    }
    environment.filters |= {"svg": drawing.svg, "png": lambda chart: b64encode(drawing.png(chart)).decode()}
    environment.globals |= {"WIDE": drawing.WIDE, "NARROW": drawing.NARROW}
    return environment
