"""`simple` helps, or else attacks the nearest enemy, or else walks to it. It is fixed, so that others can check us."""

from dataclasses import replace

import numpy as np

from ...arrays import Array, any_row, at_most, either, first_row, lowest, pick, row_numbers
from ..action import HELP, MOVE, PASS, Action
from ..engine.tables import FigureTables
from ..model.distance import BEYOND, can_touch, in_reach
from ..rules.legality import Situation
from ..skills import DIRECT_ATTACKS
from .tactic import Tactic, first_sneak, tie_break


class Simple(Tactic):
    def __init__(self, tables: FigureTables) -> None:
        super().__init__(tables)
        known = tables.skills_with(*DIRECT_ATTACKS)
        self.ranges = np.where(tables.skills.plain, tables.skills.range, -1).astype(np.int8)
        self.longest_range = self.ranges[known].max(axis=0)
        self.can_hit_fliers = (tables.skills.reaches_fliers & tables.skills.plain)[known].max(axis=0)
        # On a small board, distance and then health fit in one byte, and so take one pass.
        board, levels = tables.settings.board, int(tables.health.max()) + 1
        fits = tables.settings.measure == "areas" and max(board.width, board.depth) * levels <= BEYOND
        self.per_area = levels if fits else 0
        # Under another tactic a team's rows may be in another order, and ties still follow this one's.
        places = np.concatenate([np.arange(rows.stop - rows.start) for rows in tables.teams] * tables.variants)
        self.rows_in_order = bool((tables.precedence == places)[tables.present].all())

    def choose(self, now: Situation) -> Action:
        action, helpable = self._go_for(now, self._nearest(now)), now.helpable_here
        helps = any_row(helpable)
        if not np.count_nonzero(helps):
            return action
        fallen = now.team.row_of(first_row(helpable))
        return replace(action, what=either(helps, HELP, action.what), target=either(helps, fallen, action.target))

    def _nearest(self, now: Situation) -> Array:
        """Return the target's place among the enemies, or one past the last if it has none."""
        enemies, candidates = now.enemies, now.enemies.standing
        if enemies.overhead is not None:
            candidates = candidates & can_touch(enemies.overhead, now.stat(self.can_hit_fliers))
        distance = self.tables.ground.exact_distance(enemies.dx, enemies.dy, enemies.gap)
        keys = [distance * self.per_area + enemies.health] if self.per_area else [distance, enemies.health]
        nearest = lowest(candidates, *keys)
        return first_row(nearest if self.rows_in_order else lowest(nearest, tie_break(enemies)))

    def _go_for(self, now: Situation, place: Array) -> Action:
        enemies = now.enemies
        target = row_numbers(len(enemies.numbers)) == place
        found = place < len(enemies.numbers)
        dx, dy = pick(target, enemies.dx), pick(target, enemies.dy)
        gap = self.tables.ground.distance(dx, dy)
        overhead = None if enemies.overhead is None else pick(target, enemies.overhead)
        shot = pick(target, enemies.shot) if self.tables.ground.obstructed else gap
        longest = now.stat(self.longest_range)
        steps = at_most(now.short_of(dx, dy, gap, longest, overhead), now.movement)
        dx, dy = now.advance(dx, dy, longest, steps, overhead)

        what = either((dx | dy) != 0, MOVE, PASS)
        for skill in reversed(now.skills(*DIRECT_ATTACKS)):
            near = in_reach(shot, now.stat(self.ranges[skill]), overhead, now.reaches_fliers(skill))
            what = either(near & found, skill, what)
        return Action(what, enemies.row_of(place), dx, dy, sneak=first_sneak(now, target))
