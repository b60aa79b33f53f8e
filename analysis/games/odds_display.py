"""Every game reads an attack and shows exact odds, which have no interval, with these parts."""

import math
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, ClassVar

from ..inputs.forms import Form
from ..views.document import Chart, Section, Table
from .adapter import Description

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_MOST_LABELLED_COLUMNS, _LONGEST_LABEL = 12, 22
_ROUNDING = 1e-15

Row = Mapping[str, Any]  # a figure's best attack on one target


class AttackForm(Form):
    """A game adds a field for each number of one attack. They are options of `odds`."""

    key_word: ClassVar[str] = "option"
    missing: ClassVar[str] = "Give it, as in --{key} {example}."


def chance(fraction: float) -> str:
    """Format a chance so that only certainty is 100%, and only impossibility is 0%."""
    if fraction == 0 or abs(1 - fraction) < _ROUNDING:
        return f"{fraction:.0%}"
    return "<0.1%" if fraction < 0.001 else ">99.9%" if fraction > 0.999 else f"{fraction:.1%}"


def mean_of(chances: Iterable[float]) -> float:
    """Return the mean of an amount with these chances from 0 up. Unlike `@`, it is the same on every processor."""
    return math.fsum(amount * share for amount, share in enumerate(chances))


def attack_description(hit: float, lost: Sequence[float], section: Section, **details: object) -> Description:
    """Describe one attack, given the chance of each loss from 0 up. `details` are the game's own keys of the JSON."""
    damage = {str(amount): share for amount, share in enumerate(lost)}
    rows = [{"health_lost": amount, "chance": share} for amount, share in enumerate(lost)]
    return Description({"hit": hit, "damage": damage, "mean_damage": mean_of(lost), **details}, rows, [section])


def by_pair(rows: Sequence[Row]) -> dict[tuple[str, str], Row]:
    """Key a team's attacks by figure and target. Among several enemies, a target is named with its team."""
    several = len({row["target_team"] for row in rows}) > 1
    target = "{target} ({target_team})" if several else "{target}"
    return {(row["figure"], target.format_map(row)): row for row in rows}


def best_attacks_table(attacks: Mapping[tuple[str, str], Row], damage_heading: str, caption: str) -> Table:
    cells = [
        [*pair, row["attack"], chance(row["hit"]), f"{row['mean_damage']:.2f}", chance(row["fells"])]
        for pair, row in attacks.items()
    ]
    return Table(["Figure", "Against", "Best attack", "Hits", damage_heading, "Fells"], cells, caption)


def grid_chart(description: str, cells: Mapping[tuple[str, str], float], decimals: int = 2) -> Chart:
    """Chart amounts by row and column, darker where they are larger."""
    rows, columns = (list(dict.fromkeys(labels)) for labels in zip(*cells, strict=True))

    def draw(ax: "Axes") -> None:
        top = max(cells.values()) or 1
        values = [[cells.get((row, column), float("nan")) for column in columns] for row in rows]
        ax.imshow(values, cmap="Blues", vmin=0, vmax=top, aspect="auto")
        for (row, column), value in cells.items() if len(columns) <= _MOST_LABELLED_COLUMNS else ():
            place, colour = (columns.index(column), rows.index(row)), "white" if value > 0.6 * top else "black"
            ax.text(*place, f"{value:.{decimals}f}", ha="center", va="center", color=colour, size=8)
        ax.set_xticks(range(len(columns)), [each[:_LONGEST_LABEL] for each in columns], rotation=40, ha="right")
        ax.set_yticks(range(len(rows)), [each[:_LONGEST_LABEL] for each in rows])
        ax.spines[:].set_visible(False)

    return Chart(description, draw, 1.3 + 0.3 * len(rows))
