"""`simple`: help, else attack the nearest enemy, else walk toward it. Fixed, so that other programs can check us."""

import numpy as np

from ...arrays import Array, Mask, at_most, either, first, lowest, ones, pick
from ..action import HELP, MOVE, PASS, Action
from ..cast import Cast
from ..ground import in_reach
from ..order import DIRECT_ATTACKS
from ..situation import Others, Situation
from .tactic import Tactic


class Simple(Tactic):
    def __init__(self, cast: Cast) -> None:
        super().__init__(cast)
        known = [skill for effect in DIRECT_ATTACKS for skill in cast.spans[effect]]
        self.ranges = np.where(cast.skills.plain, cast.skills.range, -1).astype(np.int8)
        self.longest_range = self.ranges[known].max(axis=0)
        self.can_hit_fliers = (cast.skills.reaches_fliers & cast.skills.plain)[known].max(axis=0)
        # Under another tactic a team's rows may be in another order, and ties still follow this one's.
        places = np.concatenate([np.arange(rows.stop - rows.start) for rows in cast.teams] * cast.variants)
        self.rows_in_order = bool((cast.precedence == places)[cast.present].all())

    def choose(self, now: Situation) -> Action:
        action = self._go_for(now, self._nearest(now))
        helpable = now.helpable & (now.team.gap == 0)
        helps = helpable.any(axis=0)
        return action.unless(helps, Action.only(HELP, target=pick(first(helpable), now.team.numbers)))

    def _nearest(self, now: Situation) -> Mask:
        enemies = now.enemies
        candidates = enemies.standing
        if enemies.overhead is not None:
            candidates = candidates & (ones(enemies.overhead) <= ones(now.stat(self.can_hit_fliers)))
        nearest = lowest(
            candidates, self.cast.ground.exact_distance(enemies.dx, enemies.dy, enemies.gap), enemies.health
        )
        return first(nearest) if self.rows_in_order else lowest(nearest, self._precedence(enemies))

    def _precedence(self, enemies: Others) -> Array:
        """The team that plays soonest, then the earliest in this tactic's order."""
        team_rows = max(rows.stop - rows.start for rows in self.cast.teams)
        soonest = np.arange(len(enemies.numbers), dtype=np.int16)[:, None] // team_rows * team_rows
        order: Array = soonest + enemies.stat(self.cast.precedence)
        return order

    def _go_for(self, now: Situation, target: Mask) -> Action:
        enemies = now.enemies
        dx, dy, gap = pick(target, enemies.dx), pick(target, enemies.dy), pick(target, enemies.gap)
        overhead = None if enemies.overhead is None else pick(target, enemies.overhead)
        shot = pick(target, enemies.shot) if self.cast.ground.obstructed else gap
        longest = now.stat(self.longest_range)
        steps = at_most(now.short_of(dx, dy, gap, longest, overhead), now.movement)
        dx, dy = now.advance(dx, dy, longest, steps, overhead)

        what = either((dx | dy) != 0, MOVE, PASS)
        found = target.any(axis=0)
        for skill in reversed(now.skills(*DIRECT_ATTACKS)):
            usable = in_reach(
                shot, now.stat(self.ranges[skill]), overhead, now.stat(self.cast.skills.reaches_fliers[skill])
            )
            what = either(usable & found, skill, what)

        # The lowest bit that is left: Sneak before Teleport Attack.
        tries = np.zeros(1, np.int8) if now.tries_left is None else pick(target, now.tries_left)
        row = pick(target, enemies.numbers)
        return Action(what, row, dx, dy, sneak=tries & -tries)
