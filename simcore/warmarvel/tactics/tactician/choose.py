"""The tactician looks one action ahead.

It scores every kind of action from the exact odds, charges each for where it leaves the figure, and takes the best.
It may then improve an attack: sneak first, bring teammates in, or add targets.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import reduce

import numpy as np

from ....arrays import Array, either, ones, only_if, pick, where_true
from ...action import ESCAPE, SNEAKS, ZERO, Action
from ...engine.fielded_figure import longest_attack, standard_order, usable
from ...engine.selection import Selection
from ...engine.tables import FigureTables
from ...model.figures import Team
from ...model.settings import Settings
from ...rules.leadership import Assault
from ...rules.legality import Situation, sneak_is_free
from ...rules.pools import attack_pools, charge_pools
from ...skills import Effect, Kind
from ..tactic import Tactic, inward, strongest_joiners
from . import moves
from .attack_table import AttackTable
from .attack_value import AttackValue
from .options import Option, Options, top_few
from .packed_scores import if_worthwhile, label_and_place, pack
from .power_value import PowerValue
from .threats import BestAttacks, TeamThreats, ThreatView
from .weights import Weights

MOST_ASKED = 8  # to join one mass assault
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
        return _with_sneak(now, self.attack_value, _with_joiners(now, self.attack_value, action))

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
        action = _with_further_targets(now, attacks, Action(what, now.turn.row_at(place), *chosen[1:]))
        if now.skills(Effect.PUSH):
            push_x, push_y = inward(now)
            action = replace(action, push_x=push_x, push_y=push_y)
        return action


def _with_sneak(now: Situation, attack_value: AttackValue, action: Action) -> Action:
    """Try the likelier sneak. If failing loses the action, try it only when it is likelier than hitting."""
    if now.tries_left is None:
        return action
    tries = only_if((action.what >= 0) & now.acting, pick(now.enemies.numbers == action.target, now.tries_left))
    free_try, both_tries = sneak_is_free(now.tables.settings), sum(SNEAKS.values())
    if me := now.select(tries == both_tries if free_try else tries > 0):
        target = me.others(me.in_battles(action.target))
        skill = me.in_battles(action.what)
        left = me.in_battles(tries)
        to_beat = np.full(len(me), -1.0) if free_try else _hit_chance(attack_value, me, skill, target)
        chosen = np.zeros(len(me), np.int8)
        for bit, chance in attack_value.sneak_chances(me.stats, target.stats).items():
            better = (left & bit > 0) & (chance > to_beat)
            chosen = either(better, bit, chosen)
            to_beat = np.where(better, chance, to_beat)
        tries[me.battles] = chosen
    return replace(action, sneak=tries)


def _hit_chance(attack_value: AttackValue, me: Selection, skill: Array, target: Selection) -> Array:
    pools = attack_pools(me.stats, skill, target.stats)
    charging = charge_pools(me.stats, target.stats, me.distance_to(target))
    return attack_value.chances.to_win(pools.hit.unless(skill == me.tables.charge, charging.hit), pools.dodge)


def _with_joiners(now: Situation, attack_value: AttackValue, action: Action) -> Action:
    """Teammates join a mass assault only when it beats their attacking alone."""
    members, skills = strongest_joiners(now, action)
    if not members:
        return action
    battles, first, willing = np.unique(members.battles, return_index=True, return_counts=True)
    leader = Selection(now.context, now.row, battles)
    target = leader.others(leader.in_battles(action.target))
    victim, health = target.stats, target.health

    assault = Assault.of(leader.stats, leader.in_battles(action.what))
    each = Assault.of(members.stats, skills)
    value = attack_value.of_pools(assault.pooled, victim, health)
    aimed_at = members.others(members.in_battles(action.target))
    alone = attack_value.of_pools(each.best, aimed_at.stats, aimed_at.health) * attack_value.weights.joining
    joiners = np.zeros((now.turn.team_size, len(now.state)), np.int8)
    for asked in range(min(int(willing.max()), MOST_ASKED)):
        able, which = willing > asked, first + np.minimum(asked, willing - 1)
        theirs = each.take(which)
        together = attack_value.of_pools(assault.joined(able, theirs).pooled, victim, health)
        if (joins := able & (together - value > alone.take(which))).any():
            assault = assault.joined(joins, theirs)
            value = either(joins, together, value)
            joining = members.take(which[joins])
            joiners[joining.rows - now.turn.team.start, joining.battles] = skills[which[joins]] + 1
    return replace(action, joiners=joiners)


def _with_further_targets(now: Situation, options: Sequence[Option], action: Action) -> Action:
    """Add the next best enemies in reach of where the attack is made."""
    also = None
    for option in (option for option in options if option.what in now.tables.multiple):
        near = now.attackable(option.what, now.run_in(action, now.may_move_before(option.what)))
        values = only_if(near & (now.enemies.numbers != action.target) & (action.what == option.what), option.values)
        chosen = top_few(values, now.stat(now.tables.skills.targets[option.what]) - 1)
        also = chosen if also is None else also | chosen
    return action if also is None else replace(action, also=ones(also))
