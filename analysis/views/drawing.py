"""Turning a chart into axes or an image, in one style."""

import io
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from .document import Chart, Document

WIDE, NARROW = 7.5, 3.9  # inches

_STYLE: Any = {
    "text.parse_math": False,  # a name with dollar signs is not a formula
    "text.usetex": False,
    "font.size": 9.5,
    "svg.fonttype": "none",  # the browser's fonts know more scripts than matplotlib's
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": "#8a9099",
    "axes.axisbelow": True,
    "legend.frameon": False,
}


def plot(document: Document, ax: Axes | None) -> Axes:
    if not document.charts:
        raise ValueError(f"{document.title} has nothing to plot. Its figures are in .table.")
    if not isinstance(ax, Axes | None):
        raise TypeError("plot() takes Matplotlib axes, or nothing. It draws the first chart; report() has them all.")
    chart = document.charts[0]
    if ax is None:
        from matplotlib import pyplot

        # Made outside the style, whose end would undo the settings that a notebook's back end makes as it starts.
        figure = pyplot.figure(figsize=(WIDE, chart.height), layout="constrained")
    with matplotlib.rc_context(_STYLE):
        ax = ax or figure.add_subplot()
        chart.draw(ax)
    # The user's own axes had labels before the style came into force.
    for label in (*ax.get_xticklabels(), *ax.get_yticklabels(), ax.xaxis.label, ax.yaxis.label):
        label.set_parse_math(False)
    return ax


def svg(chart: Chart, width: float, salt: str) -> str:
    """An `<svg>` element. The salt keeps its ids apart from those of others in a page, and the same in every run."""
    image = io.StringIO()
    with _drawn(chart, width) as figure, matplotlib.rc_context({"svg.hashsalt": salt}):
        figure.savefig(image, format="svg", metadata=dict.fromkeys(["Date", "Creator", "Format", "Type"]))
    return "<svg" + image.getvalue().partition("<svg")[2]


def png(chart: Chart) -> bytes:
    image = io.BytesIO()
    with _drawn(chart, WIDE) as figure:
        figure.savefig(image, format="png", dpi=110, metadata={"Software": None})
    return image.getvalue()


@contextmanager
def _drawn(chart: Chart, width: float) -> Iterator[Figure]:
    with matplotlib.rc_context(_STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing from font")
        figure = Figure((width, chart.height), layout="constrained")
        chart.draw(figure.add_subplot())
        yield figure
