"""Distances, routes and lines, under each measure and round blocked areas."""

import math
from fractions import Fraction
from functools import cache
from heapq import heappop, heappush
from itertools import product

DIRECTIONS = [step for step in product((-1, 0, 1), repeat=2) if any(step)]
GRAIN = 1 / 60  # of an area: the finest that a ruler reads
HAIR = 1e-6
HALF = Fraction(1, 2)


def gaps(area, other):
    return other[0] - area[0], other[1] - area[1]


class Ground:
    def __init__(self, settings):
        self.board, self.measure, self.blocked = settings.board, settings.measure, settings.scenario.blocked
        self.anywhere = self.measure == "ruler" and not self.blocked  # figures may stop off the centres of areas
        self.areas = set(product(range(self.board.width), range(self.board.depth))) - self.blocked
        self.walks, self.sees = cache(self._walks), cache(self._sees)

    def distance(self, area, other):
        across, along = map(abs, gaps(area, other))
        return {"areas": max(across, along), "orthogonal": across + along, "ruler": math.hypot(across, along)}[
            self.measure
        ]

    def within(self, area, other, areas):
        return self.distance(area, other) <= max(areas, 0.5) + HAIR

    def is_free(self, area):
        if self.anywhere:
            return 0 <= area[0] <= self.board.width - 1 and 0 <= area[1] <= self.board.depth - 1
        return area in self.areas

    def way(self, area, other, hops):
        """The movement that it takes to get there."""
        return self.walks(area).get(other, math.inf) if self.blocked and not hops else self.distance(area, other)

    def _walks(self, start):
        walks, waiting = {}, [(0, start)]
        while waiting:
            cost, area = heappop(waiting)
            if area not in walks:
                walks[area] = cost
                for beyond in filter(None, (self._step(area, step) for step in DIRECTIONS)):
                    heappush(waiting, (cost + self.distance(area, beyond), beyond))
        return walks

    def _step(self, area, step):
        (x, y), (dx, dy) = area, step
        squeezed = {(x + dx, y), (x, y + dy)} <= self.blocked
        return (x + dx, y + dy) if (x + dx, y + dy) in self.areas and not squeezed else None

    def _sees(self, area, other):
        return not any(_crosses(area, other, block) for block in self.blocked)

    def may_run(self, area, other):
        """A charge needs a line, and may not pass where two blocked areas touch at a corner."""
        across, along = gaps(area, other)
        corners = [(x + dx / 2, y + 0.5) for x, y in self.blocked for dx in (-1, 1) if (x + dx, y + 1) in self.blocked]
        return self.sees(area, other) and not any(
            (x - area[0]) * along == (y - area[1]) * across and min(area[0], other[0]) < x < max(area[0], other[0])
            for x, y in corners
        )

    def slide(self, area, step, areas):
        """Where a push ends."""
        steps = areas / self.distance((0, 0), step)
        if self.anywhere:
            edges = zip(area, step, (self.board.width - 1, self.board.depth - 1), strict=True)
            steps = min(steps, *(last - at if way > 0 else at for at, way, last in edges if way))
            return area[0] + step[0] * steps, area[1] + step[1] * steps
        for _ in range(int(steps)):
            area = self._step(area, step) or area
        return area


ground_of = cache(Ground)


def _crosses(area, other, block):
    """Whether some stretch of the line lies strictly inside the block."""
    enters, leaves = Fraction(0), Fraction(1)
    for start, gap, centre in zip(area, gaps(area, other), block, strict=True):
        if gap:
            low, high = sorted((centre + side - Fraction(start)) / Fraction(gap) for side in (-HALF, HALF))
            enters, leaves = max(enters, low), min(leaves, high)
        elif start != centre:
            return False
    return enters < leaves
