"""Questions choose from these charts. Making one costs nothing, and imports nothing, until a view draws it."""

import textwrap
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import TYPE_CHECKING, Any, NamedTuple
from unicodedata import east_asian_width

from ..document import Chart, Table
from ..formatting import MISSING, Ranged, whole_percent
from .palettes import COLOURS, DARK_INK, palette_of

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_NARROW_INCHES = 5


class Mark(NamedTuple):
    """A mark is one row of a chart. Marks of one group share a colour and, in an interval chart, a heading."""

    label: str
    estimate: Ranged
    text: str
    group: str = ""


@dataclass(frozen=True)
class Scale:
    """A scale says what the figures of a chart mean."""

    label: str
    reference: float  # the value that means "even" or "no effect"
    factor: int = 100
    band: tuple[float, float] | None = None
    limits: tuple[float, float] | None = None

    def ends(self, estimate: Ranged) -> tuple[float, float]:
        """Return the ends of an interval in the units of the axis."""
        return estimate.low * self.factor, estimate.high * self.factor


class Dot(NamedTuple):
    x: float
    y: float
    label: str = ""


def intervals(description: str, marks: Sequence[Mark], scale: Scale) -> Chart:
    """Chart a dot and a whisker for each mark. A dot is hollow if its interval holds the reference."""
    groups = list(dict.fromkeys(mark.group for mark in marks))
    rows: list[Mark | str] = []
    for group in groups:
        if group:
            rows.append(group)
        rows += [mark for mark in marks if mark.group == group]

    def draw(ax: "Axes") -> None:
        palette = palette_of(ax)
        backing = {"facecolor": palette.paper, "edgecolor": "none", "pad": 2}
        for y, row in enumerate(rows):
            if isinstance(row, str):
                colour = palette.colour(groups.index(row))
                words = _clipped(row, 20 if _narrow(ax) else 45)
                across = ax.get_yaxis_transform()
                ax.text(0, y + 0.1, words, transform=across, va="center", weight="bold", c=colour, bbox=backing)
            else:
                colour = palette.colour(groups.index(row.group))
                fill = palette.paper if row.estimate.low <= scale.reference <= row.estimate.high else colour
                ax.plot(scale.ends(row.estimate), [y, y], color=colour, lw=2, clip_on=False)
                ax.plot(row.estimate.value * scale.factor, y, "o", ms=6, mew=1, mec=colour, mfc=fill, clip_on=False)
                _beside(ax, y, row.text)
        named = {
            y: _wrapped(row.label, 16 if _narrow(ax) else 28) for y, row in enumerate(rows) if isinstance(row, Mark)
        }
        ax.set_yticks(list(named), list(named.values()))
        _value_axis(ax, scale, len(rows))

    return Chart(description, draw, 0.8 + 0.32 * len(rows))


def heatmap(
    description: str,
    cells: Sequence[Sequence[float | None]],
    labels: tuple[Sequence[str], Sequence[str]],
    titles: tuple[str, str] = ("", ""),
) -> Chart:
    """Chart the scores of rows against columns: blue where the row is ahead, and orange where it is behind."""
    rows, columns = labels

    def draw(ax: "Axes") -> None:
        from matplotlib.colors import LinearSegmentedColormap

        shades = LinearSegmentedColormap.from_list("ahead", [COLOURS[1], "#f7f7f7", COLOURS[0]])
        values = [[float("nan") if cell is None else cell for cell in row] for row in cells]
        ax.pcolormesh(values, cmap=shades, vmin=0, vmax=1, edgecolors=palette_of(ax).paper, linewidth=1)
        room = (_inches(ax) - 1.5) * 72 / len(columns)  # points across a cell
        _cell_texts(ax, cells, room)
        slanted: dict[str, Any] = {"rotation": 90 if _narrow(ax) or room < 25 else 40, "ha": "left", "va": "center"}
        names = [_clipped(name, 16) for name in columns]
        level = all(len(name) <= 3 or name == _clipped(name, int(room / 5.5)) for name in names)
        style = {} if level else {"rotation_mode": "anchor", **slanted}
        ax.xaxis.tick_top()
        ax.xaxis.set_label_position("top")
        ax.set_xticks([x + 0.5 for x in range(len(columns))], names, fontsize=min(9, max(2, room / 1.8)), **style)
        names = [_clipped(name, 18 if _narrow(ax) else 30) for name in rows]
        ax.set_yticks([y + 0.5 for y in range(len(rows))], names, fontsize=9)
        ax.set_ylabel(_clipped(titles[0], min(30, 8 + 4 * len(rows))))
        ax.set_xlabel(_clipped(titles[1], 20 if _narrow(ax) else 45))
        ax.set_ylim(len(rows), 0)
        ax.tick_params(length=0)
        ax.spines[:].set_visible(False)

    height = (1.7 if any(titles) else 0.6) + (0.36 if len(rows) < 12 else 0.24) * len(rows)
    texts = [[MISSING if cell is None else whole_percent(cell) for cell in row] for row in cells]
    lines = [[label, *row] for label, row in zip(rows, texts, strict=True)]
    return Chart(description, draw, height, instead=Table(["", *columns], lines, description))


def bars(
    description: str, places: Sequence[float], series: Sequence[tuple[str, Sequence[float]]], labels: tuple[str, str]
) -> Chart:
    """Chart evenly spaced bars, with each series stacked on the last."""

    def draw(ax: "Axes") -> None:
        width = 0.88 * (places[1] - places[0] if len(places) > 1 else 1)
        palette, tops, handles = palette_of(ax), [0.0] * len(places), []
        for number, (_, heights) in enumerate(series):
            handles.append(ax.bar(places, heights, width, bottom=tops, **palette.fill(number)))
            tops = [top + height for top, height in zip(tops, heights, strict=True)]
        if len(series) > 1:
            names = [_clipped(name, 18) for name, _ in series]
            ax.legend(handles, names, ncols=2 if _narrow(ax) else 4, loc="lower left", bbox_to_anchor=(0, 1))
        ax.set(xlabel=labels[0], ylabel=labels[1], ylim=(0, max(tops) * 1.05 or 1))
        ax.locator_params(axis="x", integer=True, min_n_ticks=1)
        ax.grid(axis="y", color=palette.grid)

    return Chart(description, draw, 2.4 + 0.1 * len(series))


def tornado(description: str, marks: Sequence[Mark], scale: Scale) -> Chart:
    """Chart bars from zero, in the order given and coloured by group. A hollow bar cannot be told from no effect."""
    groups = sorted({mark.group for mark in marks})

    def draw(ax: "Axes") -> None:
        from matplotlib.patches import Patch

        palette = palette_of(ax)
        for y, (_, estimate, text, group) in enumerate(marks):
            filled = palette.fill(groups.index(group))
            clear = not estimate.low <= 0 <= estimate.high
            look = filled if clear else {"fc": palette.paper, "ec": filled["fc"], "lw": 1}
            ax.barh(y, estimate.value * scale.factor, 0.7, **look)
            ax.plot(scale.ends(estimate), [y, y], color=palette.ink, lw=1)
            _beside(ax, y, text)
        names = [_wrapped(mark.label, 20 if _narrow(ax) else 40) for mark in marks]
        ax.set_yticks(range(len(marks)), names, fontsize=8, linespacing=0.95)
        _value_axis(ax, scale, len(marks))
        keys = [Patch(**palette.fill(number)) for number in range(len(groups))]
        names = [_clipped(group, 18) for group in groups]
        ax.legend(keys, names, ncols=1 if _narrow(ax) else 2, loc="lower right", bbox_to_anchor=(1, 1))

    return Chart(description, draw, 1.2 + 0.29 * len(marks))


def curve(description: str, marks: Sequence[Mark], across: str, scale: Scale) -> Chart:
    """Chart an estimate at each of some values, in the order given."""

    def draw(ax: "Axes") -> None:
        palette = palette_of(ax)
        estimates, places = [mark.estimate for mark in marks], range(len(marks))
        ax.plot(places, [each.value * scale.factor for each in estimates], "o-", color=palette.colour(0), ms=5)
        lows, highs = zip(*map(scale.ends, estimates), strict=True)
        ax.vlines(places, lows, highs, color=palette.colour(0))
        ax.axhline(scale.reference * scale.factor, color=palette.ink, lw=0.8, zorder=1)
        if scale.band:
            ax.axhspan(scale.band[0] * scale.factor, scale.band[1] * scale.factor, color=palette.band, lw=0, zorder=0)
        names = [_clipped(mark.label, 16) for mark in marks]
        crowded = len(names) * max(map(len, names)) > (30 if _narrow(ax) else 70)
        ax.set_xticks(places, names, rotation=90 if crowded else 0)
        ax.set(xlabel=_clipped(across, 36), ylabel=scale.label, xlim=(-0.4, len(marks) - 0.6))
        ax.grid(axis="y", color=palette.grid)

    return Chart(description, draw, 3.2)


def against_equality(description: str, dots: Sequence[Dot], labels: tuple[str, str]) -> Chart:
    """Chart two measures of the same things, and the line on which they agree."""

    def draw(ax: "Axes") -> None:
        palette = palette_of(ax)
        top = 1.05 * max(max(dot.x, dot.y) for dot in dots)
        ax.plot([0, top], [0, top], color=palette.ink, lw=0.8)
        xs, ys = [dot.x for dot in dots], [dot.y for dot in dots]
        ax.scatter(xs, ys, 14, palette.colour(0), alpha=0.6, lw=0, clip_on=False)
        for x, y, label in dots:
            if label:
                offset = (4, 3 if y > x else -9)
                ax.annotate(_clipped(label, 18), (x, y), offset, textcoords="offset points", size=8, color=palette.ink)
        ax.set(xlabel=labels[0], ylabel=labels[1], xlim=(0, top), ylim=(0, top))
        ax.grid(color=palette.grid)

    return Chart(description, draw, 4.0)


def _beside(ax: "Axes", y: int, text: str) -> None:
    """Write a row's figure to the right of the axes."""
    ink = palette_of(ax).outer_ink
    ax.annotate(text, (1, y), (8, 0), ("axes fraction", "data"), "offset points", va="center", color=ink)


def _value_axis(ax: "Axes", scale: Scale, rows: int) -> None:
    """Finish a chart that has its rows from the top down, and its values across."""
    palette = palette_of(ax)
    ax.set_ylim(rows - 0.4, -0.6)
    ax.axvline(scale.reference * scale.factor, color=palette.ink, lw=0.8, zorder=1)
    if scale.band:
        ax.axvspan(scale.band[0] * scale.factor, scale.band[1] * scale.factor, color=palette.band, lw=0, zorder=0)
    if scale.limits:
        ax.set_xlim(scale.limits[0] * scale.factor, scale.limits[1] * scale.factor)
    ax.set_xlabel(scale.label)
    ax.grid(axis="x", color=palette.grid)
    ax.tick_params(axis="y", length=0)
    ax.spines["left"].set_visible(False)


def _cell_texts(ax: "Axes", cells: Sequence[Sequence[float | None]], room: float) -> None:
    if room < 13:
        return
    for y, row in enumerate(cells):
        for x, cell in enumerate(row):
            if cell is not None:
                colour = "white" if abs(cell - 0.5) > 0.35 else DARK_INK
                size = min(9.5, room / 2.6)
                ax.text(x + 0.5, y + 0.5, whole_percent(cell), ha="center", va="center", color=colour, size=size)


def _inches(ax: "Axes") -> float:
    return float(ax.figure.bbox.width / ax.figure.dpi)


def _narrow(ax: "Axes") -> bool:
    return _inches(ax) < _NARROW_INCHES


def _wrapped(label: str, width: int) -> str:
    return "\n".join(_clipped(line, width) for line in textwrap.wrap(label, width, max_lines=2, placeholder="…"))


def _clipped(label: str, width: int) -> str:
    """Cut a label to the width of that many ordinary letters, so that a long name cannot push a chart off the page."""
    letters = (
        1.8 if each in "MWmw" or east_asian_width(each) in ("W", "F") else 1 + each.isupper() / 4 for each in label
    )
    fits = sum(used <= width * 1.1 for used in accumulate(letters))
    return label if fits == len(label) else label[: fits - 1] + "…"
