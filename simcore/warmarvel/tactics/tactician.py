"""`tactician`: scores every kind of action from the exact odds, charges each for where it leaves the figure, and
takes the best. It looks one action ahead.
"""

from dataclasses import replace
from functools import reduce

from ...arrays import either
from ..action import ESCAPE, Action
from ..cards import printed_rank, usable
from ..cast import Cast
from ..figures import Team
from ..order import longest_attack, standard_order
from ..settings import Settings
from ..situation import Situation
from ..skills import Effect, Kind
from . import moves
from .appraisal import Appraisal
from .leverage import Leverage
from .offers import NEVER, Offer, weigh
from .openings import with_further_targets, with_joiners, with_sneak
from .options import Options
from .outlook import Arsenals, Outlook
from .tactic import Tactic
from .temper import Temper


class Tactician(Tactic):
    effort = 0.4
    watches_lulls = True
    temper = Temper()

    def __init__(self, cast: Cast) -> None:
        super().__init__(cast)
        self.appraisal = Appraisal(cast, self.temper)
        self.arsenals, self.leverage = Arsenals(self.appraisal), Leverage(self.appraisal)

    @staticmethod
    def order(team: Team, settings: Settings) -> list[int]:
        """Likely grapplers go first, so that the rest strike a held target; pushers last, once the rest have struck."""

        def lateness(number: int) -> tuple[int, bool, float]:
            figure = team.figures[number]
            kinds = {skill.kind for skill in figure.skills}
            shoots = longest_attack(figure, settings) > 1
            grip = printed_rank(figure, usable(figure)[Effect.HOLD][0].skill).mean
            return (Kind.MOVE_OPPONENT in kinds) - (Kind.GRAPPLE in kinds), shoots, figure.dexterity.mean - grip

        return sorted(standard_order(team, settings), key=lateness)

    def choose(self, now: Situation) -> Action:
        outlook = now.turn.note(self, lambda: Outlook(now.turn, self.arsenals))
        options = Options(now, self.appraisal, outlook, self.leverage)
        attacks = list(options.against_enemies())
        attack, prey = weigh(options, now.enemies, attacks)
        support, patient = weigh(options, now.team, list(options.for_teammates()))
        goal = moves.scenario_goal(options, prey).or_better(patient)

        offers = [attack, support, moves.charge(options), moves.walk(options, goal), moves.wait(options, goal)]
        offers += [moves.run_and_attack(options, each) for each in attacks if now.may_run_with(each.what)]
        if now.stat(self.cast.flies).any():
            offers.append(moves.take_off(options, attack))
        if now.state.anyone_grappled:
            offers.append(Offer(either(now.held, options.escape(goal.value), NEVER), Action.only(ESCAPE)))
        action = with_further_targets(now, attacks, reduce(Offer.or_better, offers).action)
        if now.skills(Effect.PUSH):
            action = replace(action, push_x=options.inward[0], push_y=options.inward[1])
        return with_sneak(now, self.appraisal, with_joiners(now, self.appraisal, action))
