"""A tactic that takes legal actions at random, so that the rules which good play avoids are met too."""

import numpy as np

from simcore.arrays import first, pick
from simcore.warmarvel.action import ESCAPE, HELP, MOVE, PASS, SNEAKS, Action
from simcore.warmarvel.model.distance import in_reach
from simcore.warmarvel.rules.legality import Situation
from simcore.warmarvel.skills import AREAS, Effect
from simcore.warmarvel.tactics.tactic import Tactic

DIRECTIONS = np.array([(dx, dy) for dx in (-1, 0, 1) for dy in (-1, 0, 1) if dx or dy], np.int8)
ATTACKS = [effect for effect in Effect if effect is not Effect.HEAL]


class Whimsy(Tactic):
    """It trusts what a `Situation` says is legal, so the referee checks that as well."""

    def __init__(self, tables):
        super().__init__(tables)
        self.random = np.random.default_rng(0)
        board, blocked = tables.settings.board, tables.settings.scenario.blocked
        free = [area for area in np.ndindex(board.width, board.depth) if area not in blocked]
        self.places = np.array(free, tables.ground.position_type) * tables.ground.grain

    def choose(self, now):
        action, weights = Action.only(PASS), np.full(len(now.state), 0.1)
        for weight, legal, option in self._options(now):
            weights = weights + weight * legal
            action = action.unless(self._chance(now, weight * legal / weights), option)
        return action

    def _options(self, now):
        yield 1, ~now.held, self._move(now)
        yield 1, now.held, Action.only(ESCAPE)
        yield 3, *self._on_a_teammate(now, HELP, now.helpable & (now.team.gap == 0))
        for skill in now.skills(Effect.HEAL):
            yield 1, *self._on_a_teammate(now, skill, now.team.standing & now.team.in_reach_of(skill))
        for effect in ATTACKS:
            for skill in now.skills(effect):
                yield 2, *self._attack(now, effect, skill)

    def _move(self, now):
        """Toward an enemy, or else anywhere."""
        target, wanders = self._any(now.enemies.standing), self._chance(now, 0.3)
        x, y = self.random.choice(self.places, len(now.state)).T
        dx = np.where(wanders, x - now.x, pick(target, now.enemies.dx))
        dy = np.where(wanders, y - now.y, pick(target, now.enemies.dy))
        none = np.zeros(len(now.state), np.int8)
        way = now.short_of(dx, dy, self.tables.ground.distance(dx, dy), none)
        dx, dy = now.advance(dx, dy, none, np.minimum(way, now.movement))
        aloft = self._chance(now, 0.7) & now.stat(self.tables.flies)
        return Action.only(MOVE, dx=dx, dy=dy, aloft=aloft.view(np.int8))

    def _on_a_teammate(self, now, what, legal):
        return legal.any(axis=0), Action.only(what, target=pick(self._any(legal), now.team.numbers))

    def _attack(self, now, effect, skill):
        enemies = now.enemies
        legal = now.chargeable if effect is Effect.CHARGE else enemies.standing & enemies.in_reach_of(skill)
        run = {}
        if (runs := now.stat(self.tables.skills.after_move[skill])).any():
            move = self._move(now)
            run = {"dx": move.dx * runs, "dy": move.dy * runs, "aloft": np.where(now.held, now.flying, move.aloft)}
            legal = np.where(runs, self._in_reach_after(now, skill, **run), legal)
        if effect is Effect.HOLD:
            legal = legal & now.may_grapple & ~enemies.held
        target = self._any(legal)
        others = legal & ~target & (self.random.random(legal.shape) < 0.8)
        also = (others & (others.cumsum(axis=0) < now.stat(self.tables.skills.targets[skill]))).view(np.int8)
        joiners = self._joiners(now, skill, target)
        tries = 0 if now.tries_left is None or effect in AREAS else pick(target, now.tries_left)
        sneak = self.random.choice([0, *SNEAKS.values()], len(now.state)).astype(np.int8) & tries
        dx, dy = self.random.choice(DIRECTIONS, len(now.state)).T
        details = {"push_x": dx, "push_y": dy, "sneak": sneak * ~joiners.any(axis=0), "joiners": joiners}
        return legal.any(axis=0), Action.only(skill, target=pick(target, enemies.numbers), also=also, **details, **run)

    def _in_reach_after(self, now, skill, dx, dy, aloft):
        enemies, reaches_fliers = now.enemies, now.stat(self.tables.skills.reaches_fliers[skill])
        gap = now.shot_after(dx, dy, aloft > 0, enemies.dx, enemies.dy, enemies.flying)
        return enemies.standing & in_reach(gap, now.range(skill), enemies.flying > aloft, reaches_fliers)

    def _joiners(self, now, skill, target):
        team, massable = now.turn.team, self.tables.skills.massable
        joiners = np.zeros((team.stop - team.start, len(now.state)), np.int8)
        may_call = now.state.in_force(self.tables.massing, now.row) & now.stat(massable[skill])
        for row in range(now.row + 1, team.stop) if may_call.any() else ():
            mate = Situation(now.turn, row)
            for weapon in mate.skills(Effect.DAMAGE):
                able = mate.acting & mate.stat(massable[weapon]) & pick(target, mate.enemies.in_reach_of(weapon))
                joiners[row - team.start, may_call & able & self._chance(now, 0.6)] = weapon + 1
        return joiners

    def _chance(self, now, chance):
        return self.random.random(len(now.state)) < chance

    def _any(self, among):
        """One of the candidates of each battle."""
        lots = among * (1 + self.random.random(among.shape))
        return first(among & (lots == lots.max(axis=0)))
