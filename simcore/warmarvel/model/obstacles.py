"""On a table with blocked areas, lines of fire and routes are tabled for every pair of areas, as (from, to)."""

from collections.abc import Callable
from functools import cached_property, lru_cache
from itertools import product

import numpy as np

from ...arrays import Array, Mask, either
from .distance import BEYOND, HOPS, MEASURES, UNSCREENED, Ground, RuledGround
from .scenario import Area
from .settings import Board, Settings

WAYS = [way for way in product((-1, 0, 1), repeat=2) if any(way)]
_SLACK = 1e-4  # for sums of diagonal steps under the ruler


def ground_for(settings: Settings) -> Ground:
    if settings.scenario.blocked:
        return _obstructed(settings.board, settings.measure, settings.scenario.blocked)
    return MEASURES[settings.measure](settings.board)


@lru_cache(maxsize=4)
def _obstructed(board: Board, measure: str, blocked: frozenset[Area]) -> "ObstructedGround":
    return ObstructedGround(board, measure, blocked)


class ObstructedGround(Ground):
    """Figures stop on the centres of areas here, even under the ruler."""

    obstructed = True

    def __init__(self, board: Board, measure: str, blocked: frozenset[Area]) -> None:
        super().__init__(board)
        self.open = MEASURES[measure](board)
        self.diagonal, self.areas = self.open.diagonal, board.width * board.depth
        self.y, self.x = np.divmod(np.arange(self.areas), board.width)
        self.free = np.array([area not in blocked for area in zip(self.x.tolist(), self.y.tolist(), strict=True)])
        self.dx, self.dy = self.x - self.x[:, None], self.y - self.y[:, None]
        self.apart = self.distance(self.dx, self.dy)
        self.neighbours = np.array([self._step(*way) for way in WAYS])
        self._shorts: dict[tuple[int, int], Array] = {}
        self._stops: dict[tuple[int, int, int], Array] = {}

    def distance(self, dx: Array, dy: Array) -> Array:
        scale = np.int32(self.open.grain) if self.open.grain > 1 else 1
        return self.open.distance(dx * scale, dy * scale)

    def exact_distance(self, dx: Array, dy: Array, distance: Array) -> Array:
        return self.open.exact_distance(dx, dy, distance)

    def shot(self, x: Array, y: Array, dx: Array, dy: Array, distance: Array, over: Mask) -> Array:
        return either(self.sight.take(self._pair(x, y, dx, dy)) | over, distance, BEYOND)

    def clear_run(self, x: Array, y: Array, dx: Array, dy: Array, over: Mask) -> Mask:
        return self.open.clear_run(x, y, dx, dy, over) & (self.runs.take(self._pair(x, y, dx, dy)) | over)

    def short(self, x: Array, y: Array, dx: Array, dy: Array, distance: Array, reach: Array, over: Array) -> Array:
        return self._look_up(self._pair(x, y, dx, dy), self._short, reach, over)

    def advance(
        self, x: Array, y: Array, dx: Array, dy: Array, reach: Array, steps: Array, over: Array
    ) -> tuple[Array, Array]:
        stop = self._look_up(self._pair(x, y, dx, dy), self._stop, reach, over, steps)
        return (self.x.take(stop) - x).astype(np.int8), (self.y.take(stop) - y).astype(np.int8)

    def _room(self, x: Array, y: Array, way_x: Array, way_y: Array) -> Array:
        room: Array = self._rooms[way_x + 1, way_y + 1, self._area(x, y)]
        return room

    def _area(self, x: Array, y: Array) -> Array:
        return y * np.intp(self.board.width) + x

    def _pair(self, x: Array, y: Array, dx: Array, dy: Array) -> Array:
        pair: Array = self._area(x, y) * (self.areas + 1) + self._area(dx, dy)
        return pair

    def _look_up(self, pair: Array, table: Callable[..., Array], *choices: Array) -> Array:
        """Return each battle's entry from the table for its own reach, gait and steps."""
        code = sum(choice.clip(0).astype(np.int32) << 8 * place for place, choice in enumerate(choices))
        pair, code = np.broadcast_arrays(pair, code)
        distinct = np.unique(code[0] if code.ndim > 1 and not code.strides[0] else code).tolist()
        tables = [table(*(each >> 8 * place & 255 for place in range(len(choices)))) for each in distinct]
        found = tables[0].take(pair)
        for each, entries in zip(distinct[1:], tables[1:], strict=True):
            found = either(code == each, entries.take(pair), found)
        return found

    def _step(self, way_x: int, way_y: int) -> Array:
        """Return the area one step away, or the same area if the step is off the table, blocked or between corners."""
        x, y = (self.x + way_x).clip(0, self.board.width - 1), (self.y + way_y).clip(0, self.board.depth - 1)
        on_table = (x == self.x + way_x) & (y == self.y + way_y)
        squeezed = ~self.free[self._area(x, self.y)] & ~self.free[self._area(self.x, y)]
        return np.where(on_table & self.free[self._area(x, y)] & ~squeezed, self._area(x, y), np.arange(self.areas))

    @cached_property
    def _rooms(self) -> Array:
        rooms = np.zeros((3, 3, self.areas), np.int8)
        for (way_x, way_y), step in zip(WAYS, self.neighbours, strict=True):
            here = np.arange(self.areas)
            while (moves := step[here] != here).any():
                rooms[way_x + 1, way_y + 1] += moves
                here = step[here]
        return rooms

    @cached_property
    def sight(self) -> Mask:
        """There is sight where the line between two centres stays out of the inside of every blocked area."""
        clear = np.ones((self.areas, self.areas), np.bool_)
        dx, dy = self.dx.astype(np.int16), self.dy.astype(np.int16)
        width = abs(dx) + abs(dy)
        for block in np.flatnonzero(~self.free):
            to_x, to_y = dx[:, [block]], dy[:, [block]]
            between = (to_x * to_x.T <= 0) & (to_y * to_y.T <= 0)
            clear &= ~(between & (2 * abs(dx * to_y - dy * to_x) < width))
        return clear

    @cached_property
    def runs(self) -> Mask:
        """A charge needs sight, and cannot squeeze between two blocks that touch at a corner."""
        clear = self.sight.copy()
        blocked = ~self.free.reshape(self.board.depth, self.board.width)
        pinches = blocked[:-1, :-1] & blocked[1:, 1:] | blocked[:-1, 1:] & blocked[1:, :-1]
        for y, x in np.argwhere(pinches):
            to_x, to_y = (2 * (x - self.x) + 1)[:, None], (2 * (y - self.y) + 1)[:, None]  # doubled, to stay whole
            clear &= ~((to_x * to_x.T < 0) & (self.dx * to_y == self.dy * to_x))
        return clear

    @cached_property
    def walks(self) -> Array:
        """Return the length of the shortest walk."""
        lengths = np.where(np.eye(self.areas), 0, np.inf).astype(np.float32)
        while True:
            before = lengths
            for way, step in zip(WAYS, self.neighbours, strict=True):
                lengths = np.minimum(lengths, lengths[step] + np.float32(self.diagonal if all(way) else 1))
            if np.array_equal(before, lengths):
                return lengths

    def _straight(self) -> Array:
        """Return each straight line's length. Equal lengths must tie, which `np.hypot` does not promise."""
        lengths: Array = np.sqrt(self.dx**2 + self.dy**2)
        return lengths

    def _travel(self, over: int) -> Array:
        direct = self._straight() if isinstance(self.open, RuledGround) else self.apart
        return np.where(self.free, direct if over & HOPS else self.walks, np.inf).astype(np.float32)

    def _in_reach(self, reach: int, over: int) -> Mask:
        reached: Mask = (self.apart <= reach) & (self.sight | bool(over & UNSCREENED)) & self.free[:, None]
        return reached

    def _still_to_go(self, reach: int, over: int) -> Array:
        """Return the length of the way to the nearest area that has the target in reach."""
        travel = self._travel(over).T.copy()
        return np.array([travel[places].min(axis=0, initial=np.inf) for places in self._in_reach(reach, over).T]).T

    def _short(self, reach: int, over: int) -> Array:
        if (reach, over) not in self._shorts:
            to_go = self._still_to_go(reach, over)
            areas = np.ceil(to_go - _SLACK).clip(0, BEYOND - 1)
            self._shorts[reach, over] = np.where(np.isinf(to_go), BEYOND, areas).astype(np.int8)
        return self._shorts[reach, over]

    def _stop(self, reach: int, over: int, steps: int) -> Array:
        """A move ends with the least still to go, then by the shortest move, then nearest to the target."""
        if (reach, over, steps) not in self._stops:
            travel = self._travel(over)
            moves = travel <= steps + _SLACK
            to_go = self._still_to_go(reach, over).round(3).clip(max=1e4).astype(np.float64)
            if over & HOPS:  # it cannot stop over a block, so a thick one may take more turns than going round
                to_go += 1e4 * _turns(moves, self._in_reach(reach, over))
            nearness = self._straight()
            stops = np.repeat(np.arange(self.areas, dtype=np.int16)[:, None], self.areas, axis=1)
            for start in np.flatnonzero(self.free):
                ends = np.flatnonzero(moves[start])
                cost = 1e8 * to_go[ends] + 1e3 * travel[start, ends, None].round(1) + nearness[ends]
                stops[start] = ends[cost.argmin(axis=0)]
            self._stops[reach, over, steps] = stops
        return self._stops[reach, over, steps]


def _turns(moves: Mask, arrived: Mask) -> Array:
    """Return how many of those moves it takes to arrive, as (from, to), or 0 where it never does."""
    turns, step = np.zeros(arrived.shape), moves.astype(np.float32)
    for turn in range(1, len(moves)):
        reached = (step @ arrived.astype(np.float32) > 0) & ~arrived
        if not reached.any():
            break
        turns[reached], arrived = turn, arrived | reached
    return turns
