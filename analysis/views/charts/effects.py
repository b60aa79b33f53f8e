"""These charts show what changes do: a tornado, a curve over values, and a scatter against a line of equality."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from ..document import Chart
from . import Mark, Scale, beside, clipped, narrow, value_axis, wrapped
from .palettes import palette_of

if TYPE_CHECKING:
    from matplotlib.axes import Axes


class Dot(NamedTuple):
    x: float
    y: float
    label: str = ""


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
            beside(ax, y, text)
        names = [wrapped(mark.label, 20 if narrow(ax) else 40) for mark in marks]
        ax.set_yticks(range(len(marks)), names, fontsize=8, linespacing=0.95)
        value_axis(ax, scale, len(marks))
        keys = [Patch(**palette.fill(number)) for number in range(len(groups))]
        names = [clipped(group, 18) for group in groups]
        ax.legend(keys, names, ncols=1 if narrow(ax) else 2, loc="lower right", bbox_to_anchor=(1, 1))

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
        names = [clipped(mark.label, 16) for mark in marks]
        crowded = len(names) * max(map(len, names)) > (30 if narrow(ax) else 70)
        ax.set_xticks(places, names, rotation=90 if crowded else 0)
        ax.set(xlabel=clipped(across, 36), ylabel=scale.label, xlim=(-0.4, len(marks) - 0.6))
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
                ax.annotate(clipped(label, 18), (x, y), offset, textcoords="offset points", size=8, color=palette.ink)
        ax.set(xlabel=labels[0], ylabel=labels[1], xlim=(0, top), ylim=(0, top))
        ax.grid(color=palette.grid)

    return Chart(description, draw, 4.0)
