"""The referee's own picture of the table. Points are complex numbers."""

import cmath
import math
from itertools import combinations

SLACK = 0.002  # for rounding in the events
GROUNDS = ("hindering", "blocking", "shallow", "deep", "elevated")


def point(pair):
    return complex(*pair)


def off_segment(spot, start, end):
    if start == end:
        return abs(spot - start)
    along = min(1, max(0, ((spot - start) / (end - start)).real))
    return abs(spot - start - along * (end - start))


def cut_across(start, end, one, other):
    """Whether two segments cross."""

    def sides(a, b, *spots):
        return math.prod(((spot - a) / (b - a)).imag for spot in spots)

    return sides(start, end, one, other) < 0 and sides(one, other, start, end) < 0


class Dial:
    def __init__(self, figure, printed):
        self.figure, self.printed = figure, printed
        self.click = self.tokens = self.run = 0
        self.acted = self.pushed = False

    @property
    def skulls(self):
        return self.printed.clicks[self.click][:4].count(None) if self.click < len(self.printed.clicks) else 3

    @property
    def life(self):
        clicks = self.printed.clicks[self.click :]
        return next((n for n, click in enumerate(clicks) if click[:4].count(None) >= 3), len(clicks))

    def stat(self, name):
        return (getattr(self.printed.clicks[self.click], name) or 0) if self.life else 0

    def has(self, *names):
        return self.life > 0 and any(each and each.name in names for each in self.printed.clicks[self.click].abilities)

    def angle_to(self, spot):
        middle = self.figure.facing * cmath.rect(1, -math.radians(self.printed.facing))
        return abs(math.degrees(cmath.phase((spot - self.figure.spot) / middle)))

    def fronts(self, other, slack=0.3):
        return self.printed.arc > 357 or self.angle_to(other.spot) <= self.printed.arc / 2 + slack


class Figure:
    def __init__(self, printed, team):
        self.printed, self.owner = printed, team
        self.dials = [Dial(self, dial) for dial in printed.dials]
        self.spot = self.facing = self.captive = self.former_owner = self.blamed = None
        self.eliminated = self.ever_left = False
        self.awaited = True
        self.multi = len(self.dials) > 1

    def has(self, *names):
        return any(dial.has(*names) for dial in self.dials)

    @property
    def should_fall(self):
        skulls = [dial.skulls for dial in self.dials]
        return sum(skulls) >= 6 or all(skulls) if self.multi else self.dials[0].life == 0

    @property
    def fights(self):
        return self.spot is not None and any(dial.life and not dial.has("Demoralized") for dial in self.dials)

    def shows_back_to(self, other):
        return not self.multi and self.dials[0].angle_to(other.spot) >= 135


class Piece:
    def __init__(self, event):
        self.kind, self.centre, self.half = GROUNDS[event["ground"]], point(event["at"]), point(event["size"]) / 2
        self.circle = event["circle"]

    def depth(self, spot):
        """How far inside it a point is. Negative outside."""
        offset = spot - self.centre
        if self.circle:
            return self.half.real - abs(offset)
        return min(self.half.real - abs(offset.real), self.half.imag - abs(offset.imag))

    def distance(self, spot):
        """How far outside it a point is."""
        if self.circle:
            return max(0, -self.depth(spot))
        offset = spot - self.centre
        return math.hypot(max(0, abs(offset.real) - self.half.real), max(0, abs(offset.imag) - self.half.imag))

    def deepest(self, start, end):
        """Depth is concave along a line, so a ternary search finds its greatest."""
        if off_segment(self.centre, start, end) > abs(self.half) + 0.1:
            return -1
        for _ in range(30):
            third = (end - start) / 3
            start, end = (
                (start + third, end) if self.depth(start + third) < self.depth(end - third) else (start, end - third)
            )
        return self.depth(start)


class Table:
    def __init__(self, matchup):
        self.settings = matchup.settings
        self.figures = [Figure(each, team) for team, army in enumerate(matchup.teams) for each in army.figures]
        self.pieces, self.edges = [], {}

    @property
    def standing(self):
        return [figure for figure in self.figures if figure.spot is not None]

    def touching(self, figure, slack=-SLACK):
        reach = self.settings.base + 0.01 + slack
        if figure.spot is None:
            return []
        return [other for other in self.standing if other is not figure and abs(other.spot - figure.spot) <= reach]

    def foes_touching(self, figure, slack=-SLACK):
        return [other for other in self.touching(figure, slack) if other.owner != figure.owner]

    def friends_touching(self, figure):
        return [other for other in self.touching(figure, 0) if other.owner == figure.owner]

    def connected(self, figures):
        joined = figures[:1]
        for member in joined:
            joined += [other for other in self.touching(member, SLACK) if other in figures and other not in joined]
        return len(joined) == len(figures)

    def inside(self, spot, *kinds):
        return any(piece.kind in kinds and piece.depth(spot) > 0 for piece in self.pieces)

    def partly_in(self, spot, kinds, slack):
        return any(
            piece.kind in kinds and piece.distance(spot) < self.settings.base / 2 + slack for piece in self.pieces
        )

    def wholly_in(self, spot, kinds):
        rim = (spot + cmath.rect(self.settings.base / 2 + 0.02, math.radians(n)) for n in range(0, 360, 15))
        return self.inside(spot, *kinds) and all(self.inside(each, *kinds) for each in rim)

    def crosses(self, start, end, *kinds, by=SLACK):
        return any(piece.kind in kinds and piece.deepest(start, end) > by for piece in self.pieces)

    def at_home(self, figure):
        width, depth, x, y = self.settings.table.width, self.settings.table.depth, figure.spot.real, figure.spot.imag
        inward, along, length = [(y, x, width), (x, y, depth), (depth - y, x, width), (width - x, y, depth)][
            self.edges[figure.owner]
        ]
        return inward <= 3 and 8 - SLACK <= along <= length - 8 + SLACK

    def middle_of_home(self, figure):
        width, depth = self.settings.table.width, self.settings.table.depth
        middles = [(width / 2, 1.5), (1.5, depth / 2), (width / 2, depth - 1.5), (width - 1.5, depth / 2)]
        return point(middles[self.edges[figure.owner]])

    def check_bases(self):
        for one, other in combinations(self.standing, 2):
            assert abs(one.spot - other.spot) >= self.settings.base - SLACK, "bases overlap"
        for figure in self.standing:
            assert -SLACK <= figure.spot.real <= self.settings.table.width + SLACK, "off the table"
            assert -SLACK <= figure.spot.imag <= self.settings.table.depth + SLACK, "off the table"
            assert not self.crosses(figure.spot, figure.spot, "blocking"), "inside blocking terrain"
