"""These tables hold the armies of an arena's matchups.

A row of the state is a dial: a figure, or a section of one. Armies take their rows, and figures theirs, in the order
of their keys, so nothing depends on the order of writing. Every click of every dial is a cell of the tables.
"""

import math
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise
from typing import Any

import numpy as np

from ...arrays import Array
from ...contract import Matchup
from ...random_keys import distinct_keys, key_of
from ..model.abilities import ABILITIES, DEMORALIZED, Ability
from ..model.figures import MAGE_SPAWN, SPENT, STATS, Army, Dial, Entrance, Figure
from ..model.geometry import Vec
from ..model.settings import Settings

WarGamesMatchup = Matchup[Army, Settings]

FACE = (*STATS, "life", "clicks_until_out", "click", "armor", "absorbs")
"""The state keeps these of the click that each dial shows. A Demoralized dial counts as out."""

PLAIN_DEEDS = ("Close attack", "Ranged attack", "Capture", "Brainwash")
NOBODY = Figure("", 0, (Dial(()),), MAGE_SPAWN)


def deeds_of(figure: Figure) -> list[Ability]:
    """Return the abilities whose uses are counted. They are numbered after the plain deeds."""
    return [ability for ability in figure.abilities if ability.action or ability.counted]


def build_total(matchup: WarGamesMatchup) -> int:
    return matchup.settings.build or -(-max(army.points for army in matchup.teams) // 100) * 100


def actions_a_turn(matchup: WarGamesMatchup) -> int:
    return matchup.settings.actions or max(1, build_total(matchup) // 100)


class DialCells:
    """Everything printed is kept by cell. A dial's cells are its live clicks and then the one that puts it out."""

    def __init__(self, figures: Sequence[Figure]) -> None:
        self.start: dict[Figure, list[int]] = {}  # the first cell of each of its dials
        cells: list[dict[str, Any]] = []
        factions = {MAGE_SPAWN: 0}
        for figure in dict.fromkeys([NOBODY, *figures]):
            faction = factions.setdefault(figure.faction.casefold(), len(factions))
            for section, dial in enumerate(figure.dials):
                self.start.setdefault(figure, []).append(len(cells))
                fixed = _fixed_values(figure, dial) | {"section": section, "faction": faction}
                cells += [fixed | shown for shown in _clicks(dial)]

        def column(name: str, dtype: type) -> Array:
            return np.array([cell[name] for cell in cells], dtype)

        self.bits = column("bits", np.uint64)
        self.face = np.stack([column(name, np.int8) for name in FACE])
        self.skulls, self.range, self.targets = (column(name, np.int8) for name in ("skulls", "range", "targets"))
        self.section, self.sections = column("section", np.int8), column("sections", np.int8)
        self.points, self.faction = column("points", np.int16), column("faction", np.int16)
        self.mounted, self.rises_whole = column("mounted", np.bool_), column("rises_whole", np.bool_)
        self.arc, self.bearing = column("arc", np.float32), Vec(column("cos", np.float32), column("sin", np.float32))
        self.faction_key, self.deeds = column("faction_key", np.uint64), column("deeds", np.uint64)
        self.due = column("due", np.int16)  # the round of its entrance, or 0 if it lines up with its army
        self.post = Vec(column("post_x", np.float32), column("post_y", np.float32))  # NaN: its starting area


def _fixed_values(figure: Figure, dial: Dial) -> dict[str, Any]:
    bearing, (post_x, post_y) = Vec.bearing(dial.facing), figure.entrance.at or (np.nan, np.nan)
    return {
        **{"range": dial.range, "targets": dial.targets, "arc": math.cos(math.radians(dial.arc / 2))},
        **{"cos": bearing.x, "sin": bearing.y, "post_x": post_x, "post_y": post_y, "sections": len(figure.dials)},
        **{"points": figure.points, "mounted": figure.mounted, "rises_whole": figure.rises_whole},
        "due": 0 if figure.entrance == Entrance() else figure.entrance.round,
        "faction_key": key_of(figure.faction.casefold()),
        "deeds": sum(ability.bit for ability in deeds_of(figure)),
    }


def _clicks(dial: Dial) -> Iterator[dict[str, int]]:
    life = dial.life
    ends = [n for n, click in enumerate(dial.clicks[:life]) if DEMORALIZED in click.abilities] + [life]
    for number, click in enumerate((*dial.clicks, SPENT)[: life + 1]):
        showing = set(click.showing if number < life else ())
        yield {
            **{stat: value or 0 for stat, value in zip(STATS, click.stats, strict=True)},
            "click": number,
            "life": life - number,
            "clicks_until_out": min(end for end in ends if end >= number) - number,
            "skulls": click.skulls,
            "bits": sum(ability.bit for ability in showing),
            "armor": max((ability.armor for ability in showing), default=0),
            "absorbs": max((ability.absorbs for ability in showing), default=0),
        }


class FigureTables:
    """Per-row and per-side tables have the arena's matchups last. A side is an army's place in key order."""

    def __init__(self, matchups: Sequence[WarGamesMatchup]) -> None:
        self.settings = matchups[0].settings
        self.cells = DialCells([figure for matchup in matchups for army in matchup.teams for figure in army.figures])
        orders = [sorted(range(len(each.teams)), key=lambda team: each.teams[team].key) for each in matchups]
        sides = [[matchup.teams[team] for team in order] for matchup, order in zip(matchups, orders, strict=True)]
        self.team = np.array(orders).T  # each side's number in its matchup
        forced = np.array([-1 if matchup.first is None else matchup.first for matchup in matchups])
        self.goes_first = self.team == forced  # whatever is rolled
        self.cost = np.array([[army.points for army in armies] for armies in sides]).T
        self.side_key = np.array([distinct_keys(army.key for army in armies) for armies in sides], np.uint64).T
        self.actions = np.array(list(map(actions_a_turn, matchups)), np.int16)

        sizes = np.max([[sum(len(each.dials) for each in army.figures) for army in armies] for armies in sides], axis=0)
        self.side_rows = [slice(start, stop) for start, stop in pairwise(accumulate(sizes.tolist(), initial=0))]
        self.home = np.repeat(np.arange(len(sizes), dtype=np.int8), sizes)[:, None]
        self.start = np.zeros((len(self.home), len(matchups)), np.intp)  # each row's first cell; 0 is nobody
        self.number = np.full(self.start.shape, -1)  # its figure's number in events
        self.key = np.zeros(self.start.shape, np.uint64)
        for variant, matchup in enumerate(matchups):
            self._assign_rows(variant, matchup)

        self.multi_dial = bool((self.cells.sections > 1).any())
        self.later_sections = np.flatnonzero(self.cells.section[self.start].any(axis=1)).tolist()  # in any matchup
        self.last_due = int(self.cells.due.max())
        self.abilities = int(np.bitwise_or.reduce(self.cells.bits))
        by_dial = np.bitwise_or.reduceat(self.cells.bits, starts := np.unique(np.append(self.start, 0)))
        self._row_abilities = np.bitwise_or.reduce(by_dial[np.searchsorted(starts, self.start)], axis=1)
        self._pack_abilities()

    def _assign_rows(self, variant: int, matchup: WarGamesMatchup) -> None:
        firsts = list(accumulate((len(army.figures) for army in matchup.teams), initial=0))
        for side, rows in enumerate(self.side_rows):
            team, side_key = self.team[side, variant], self.side_key[side, variant]
            figures = sorted(enumerate(matchup.teams[team].figures, firsts[team]), key=lambda each: each[1].key)
            dials = [
                (start, number, key_of(int(side_key), figure.key, section))
                for number, figure in figures
                for section, start in enumerate(self.cells.start[figure])
            ]
            for row, dial in enumerate(dials, rows.start):
                self.start[row, variant], self.number[row, variant], self.key[row, variant] = dial

    def _pack_abilities(self) -> None:
        """Only the abilities that somebody has get a bit, eight to a plane of bytes."""
        self._present = [ability for ability in ABILITIES if ability.bit & self.abilities]
        shown = [self.cells.bits & np.uint64(ability.bit) != 0 for ability in self._present]
        self.planes = np.packbits(np.array(shown, np.bool_).reshape(-1, len(self.cells.bits)), 0, "little")
        self._found: dict[int, list[tuple[int, int]]] = {}

    def rows_with(self, bits: int) -> Array:
        """Return the rows that, in any matchup, have a click with any of these abilities."""
        return np.flatnonzero(self._row_abilities & np.uint64(bits))

    def find(self, bits: int) -> list[tuple[int, int]]:
        """Return the planes that hold any of these abilities, and their bits there."""
        if bits not in self._found:
            packed = sum(1 << place for place, ability in enumerate(self._present) if ability.bit & bits)
            masks = packed.to_bytes(len(self.planes), "little")
            self._found[bits] = [(plane, mask) for plane, mask in enumerate(masks) if mask]
        return self._found[bits]
