"""The colours of a chart follow the background that it is drawn on."""

from typing import TYPE_CHECKING, Any, NamedTuple

if TYPE_CHECKING:
    from matplotlib.axes import Axes

# Okabe and Ito's palette, which the colour-blind can tell apart. No chart relies on colour alone.
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000", "#8a7f00")
_COLOURS_ON_DARK = ("#56b4e9", "#e69f00", "#2fc79d", "#cc79a7", "#f0e442", "#ff7f4d", "#ffffff", "#b8ab1f")
DARK_INK, LIGHT_INK = "#1c2128", "#f0f3f6"


class Palette(NamedTuple):
    """The axes and the figure around them can have different backgrounds, so each has its own ink."""

    paper: str
    ink: str
    outer_ink: str
    grid: str
    band: str
    series: tuple[str, ...]

    def colour(self, number: int) -> str:
        return self.series[number % len(self.series)]

    def fill(self, number: int) -> dict[str, Any]:
        """Return the style of a series' bars. Every second series is hatched."""
        return {"fc": self.colour(number), "ec": self.paper, "hatch": "///" if number % 2 else "", "lw": 0}


def palette_of(ax: "Axes") -> Palette:
    """Return the palette for these axes. A transparent background is taken to be the opposite of the user's text."""
    from matplotlib import rcParams
    from matplotlib.colors import to_hex, to_rgba

    around = to_rgba(ax.figure.get_facecolor())
    if not around[3]:
        around = to_rgba("white" if _is_dark(to_rgba(rcParams["text.color"])) else "black")
    paper = to_rgba(ax.get_facecolor())
    if not paper[3]:
        paper = around
    outer_ink = LIGHT_INK if _is_dark(around) else DARK_INK
    if _is_dark(paper):
        return Palette(to_hex(paper), LIGHT_INK, outer_ink, "#444c56", "#1d4032", _COLOURS_ON_DARK)
    return Palette(to_hex(paper), DARK_INK, outer_ink, "#e3e5e8", "#e3f1ea", COLOURS)


def _is_dark(colour: tuple[float, float, float, float]) -> bool:
    red, green, blue, _ = colour
    return 0.299 * red + 0.587 * green + 0.114 * blue < 0.5
