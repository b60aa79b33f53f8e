"""The tactician looks one action ahead.

It scores every kind of action from the exact odds, charges each for where it leaves the figure, and takes the best.
"""

from dataclasses import replace
from functools import reduce

import numpy as np

from ....arrays import ones, only_if, where_true
from ...action import ESCAPE, ZERO, Action
from ...engine.fielded_figure import longest_attack, standard_order, usable
from ...engine.tables import FigureTables
from ...model.figures import Team
from ...model.settings import Settings
from ...rules.legality import Situation
from ...skills import Effect, Kind
from ..tactic import Tactic, inward
from . import moves
from .attack_extras import with_further_targets, with_joiners, with_sneak
from .attack_table import AttackTable
from .attack_value import AttackValue
from .options import Options
from .packed_scores import if_worthwhile, label_and_place, pack
from .power_value import PowerValue
from .threats import BestAttacks, TeamThreats, ThreatView
from .weights import Weights

# Where the figure acts in under this share of a block, and that spares so many cells, those battles are copied out.
WORTH_NARROWING, LEAST_SAVING = 0.7, 10_000


class Tactician(Tactic):
    effort = 0.2
    watches_lulls = True
    weights = Weights()

    def __init__(self, tables: FigureTables) -> None:
        super().__init__(tables)
        self.attack_value = AttackValue(tables, self.weights)
        self.best_attacks = BestAttacks(self.attack_value)
        self.power_value = PowerValue(self.attack_value)
        self.attack_table = AttackTable(self.attack_value)

    @staticmethod
    def order(team: Team, settings: Settings) -> list[int]:
        """Likely grapplers go first, so that the rest strike a held target; pushers last, once the rest have struck."""

        def lateness(number: int) -> tuple[int, bool, float]:
            figure = team.figures[number]
            kinds = {skill.kind for skill in figure.skills}
            shoots = longest_attack(figure, settings) > 1
            grip = figure.rank(usable(figure)[Effect.HOLD][0].skill).mean
            return (Kind.MOVE_OPPONENT in kinds) - (Kind.GRAPPLE in kinds), shoots, figure.dexterity.mean - grip

        return sorted(standard_order(team, settings), key=lateness)

    def choose(self, now: Situation) -> Action:
        view = now.turn.cached(self, lambda: TeamThreats(now.turn, self.best_attacks, self.weights)).view(now.row)
        acting, block = np.count_nonzero(now.acting), len(now.state)
        if (block - acting / WORTH_NARROWING) * self.tables.rows < LEAST_SAVING:
            action = self._best(now, view)
        else:
            part = now.narrowed_to(battles := where_true(now.acting))
            action = self._best(part, view.narrowed_to(battles, part.turn)).spread_over(battles, block)
        return with_sneak(now, self.attack_value, with_joiners(now, self.attack_value, action))

    def _best(self, now: Situation, view: ThreatView) -> Action:
        options = Options(now, self.attack_value, self.power_value, view)
        direct, charge, weighed = self.attack_table.best(options)
        indirect = list(options.indirect_attacks())
        attack, to_an_enemy = direct.or_better(options.best(now.enemies, indirect))
        support, to_a_friend = options.best(now.team, options.for_teammates())
        attack = if_worthwhile(attack)
        goal = moves.goal(options, to_an_enemy, to_a_friend)

        scores = [attack, if_worthwhile(support), moves.charge(options, charge), moves.wait(options, goal)]
        if now.state.anyone_grappled and now.may_escape.any():
            scores.append(only_if(now.may_escape, pack(options.escape(goal.value), ESCAPE)))
        attacks = [*weighed, *indirect]
        candidates = [
            moves.ScoredMove(reduce(np.maximum, scores), ZERO, ZERO, ones(now.flying)),
            moves.walk(options, goal),
        ]
        for each in attacks:
            if each.what in self.tables.mobile and now.may_move_before(each.what).any():
                candidates.append(moves.run_and_attack(options, each))
        if now.may_fly.any():
            candidates.append(moves.take_off(options, attack))
        chosen = reduce(moves.ScoredMove.or_better, candidates)

        what, place = label_and_place(chosen.packed)
        action = with_further_targets(now, attacks, Action(what, now.turn.row_at(place), *chosen[1:]))
        if now.skills(Effect.PUSH):
            push_x, push_y = inward(now)
            action = replace(action, push_x=push_x, push_y=push_y)
        return action
