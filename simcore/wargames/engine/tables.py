"""These tables hold the armies of an arena's matchups.

A row of the state is a dial: a figure, or a section of one. Armies take their rows, and figures theirs, in the order
of their keys, so nothing depends on the order of writing. Every click of every dial is a cell of the tables.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate, pairwise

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
        dials = [(figure, dial) for figure in dict.fromkeys([NOBODY, *figures]) for dial in figure.dials]
        sizes = [dial.life + 1 for _, dial in dials]
        self.start: dict[Figure, list[int]] = {}  # the first cell of each of its dials
        for (figure, _), start in zip(dials, accumulate(sizes, initial=0), strict=False):
            self.start.setdefault(figure, []).append(start)
        factions = list(dict.fromkeys(figure.faction.casefold() for figure in self.start))  # the Mage Spawn are 0

        def by_dial(value: Callable[[Dial], object], dtype: type) -> Array:
            return np.array([value(dial) for _, dial in dials], dtype).repeat(sizes)

        def by_figure(value: Callable[[Figure], object], dtype: type) -> Array:
            return np.array([value(figure) for figure, _ in dials], dtype).repeat(sizes, axis=0)

        clicks = [click for _, dial in dials for click in _clicks(dial)]
        self.face = np.array([[click[name] for click in clicks] for name in FACE], np.int8)
        self.bits = np.array([click["bits"] for click in clicks], np.uint64)
        self.skulls = np.array([click["skulls"] for click in clicks], np.int8)
        self.section = np.array([n for each in self.start for n in range(len(each.dials))], np.int8).repeat(sizes)

        self.range = by_dial(lambda dial: dial.range, np.int8)
        self.targets = by_dial(lambda dial: dial.targets, np.int8)
        self.arc = by_dial(lambda dial: math.cos(math.radians(dial.arc / 2)), np.float32)
        self.bearing = Vec.bearing(by_dial(lambda dial: dial.facing, np.float64))

        self.sections = by_figure(lambda figure: len(figure.dials), np.int8)
        self.points = by_figure(lambda figure: figure.points, np.int16)
        self.mounted = by_figure(lambda figure: figure.mounted, np.bool_)
        self.rises_whole = by_figure(lambda figure: figure.rises_whole, np.bool_)
        self.faction = by_figure(lambda figure: factions.index(figure.faction.casefold()), np.int16)
        self.faction_key = by_figure(lambda figure: key_of(figure.faction.casefold()), np.uint64)
        self.deeds = by_figure(lambda figure: sum(each.bit for each in deeds_of(figure)), np.uint64)
        # A figure is due in round 0 if it lines up with its army. A post of NaN is its starting area.
        self.due = by_figure(lambda figure: 0 if figure.entrance == Entrance() else figure.entrance.round, np.int16)
        self.post = Vec(*by_figure(lambda figure: figure.entrance.at or (np.nan, np.nan), np.float32).T)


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
