"""Draw a chart on Matplotlib axes or as an image, in one style."""

import io
import textwrap
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import matplotlib
import matplotlib.style
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ..document import Chart, Document
from .palettes import palette_of

WIDE, NARROW = 7.5, 3.9  # inches
_TITLE_LINE = 0.17  # inches high
_TITLE_LETTERS = 11  # to an inch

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
    """Draw the first chart in the user's own style. A changed game gets its heading as the title."""
    if not document.charts:
        raise ValueError(f"{document.title} has nothing to plot. Its figures are in .table.")
    if not isinstance(ax, Axes | None):
        raise TypeError("plot() takes Matplotlib axes, or nothing. It draws the first chart; report() has them all.")
    chart, figure = document.charts[0], None
    if ax is None:
        from matplotlib import pyplot

        # Made outside the style, whose end would undo the settings that a notebook's back end makes as it starts.
        figure = pyplot.figure(figsize=(WIDE, chart.height), layout="constrained")
    with matplotlib.rc_context(_STYLE):
        if figure:
            ax = figure.add_subplot()
        assert ax is not None
        chart.draw(ax)
        above = _fit_legend(ax)
        if document.changes:
            letters = round(_TITLE_LETTERS * ax.bbox.width / ax.figure.dpi)
            lines = textwrap.wrap(document.heading, max(20, letters), break_long_words=False, break_on_hyphens=False)
            ink = palette_of(ax).outer_ink
            ax.set_title("\n".join(lines), loc="center", size=_STYLE["font.size"], color=ink, pad=6 + above)
            if figure:
                figure.set_figheight(chart.height + _TITLE_LINE * len(lines))
    # The user's own axes had labels before the style came into force.
    for label in (*ax.get_xticklabels(), *ax.get_yticklabels(), ax.xaxis.label, ax.yaxis.label, ax.title):
        label.set(parse_math=False, usetex=False)
    return ax


def _fit_legend(ax: Axes) -> float:
    """Give a legend an ink that shows where it stands, and return how many points it rises above the axes."""
    if not (legend := ax.get_legend()):
        return 0
    above = max(0.0, legend.get_window_extent().y1 - ax.bbox.y1)
    palette = palette_of(ax)
    for text in legend.get_texts():
        text.set_color(palette.outer_ink if above else palette.ink)
    return above * 72 / ax.figure.dpi


def svg(chart: Chart, width: float, salt: str) -> str:
    """Return an `<svg>` element. The salt keeps its ids apart from others in a page, and the same in every run."""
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
    """Yield a figure that owes nothing to the user's style, rcParams or matplotlibrc."""
    with matplotlib.style.context(["default", _STYLE]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing from font")
        figure = Figure((width, chart.height), layout="constrained")
        chart.draw(figure.add_subplot())
        yield figure
