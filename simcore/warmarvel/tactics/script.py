"""A designer's script: each figure carries out the first line that it can."""

from ...arrays import Mask, both
from ...scripts import Script, Vocabulary, counts_lines
from ..action import Action
from ..engine.situation import Situation
from ..engine.tables import FigureTables
from .figure_names import FigureNames
from .script_actions import VERBS, Order
from .script_conditions import MEASURES, RANKS, TRAITS, ScriptConditions
from .simple import Simple
from .tactic import Tactic

VOCABULARY = Vocabulary({word: verb for word, (verb, _) in VERBS.items()}, [*TRAITS], [*MEASURES], [*RANKS])


class Shared(Tactic):
    """A built-in that chooses once a step, however many ask."""

    def __init__(self, tactic: Tactic) -> None:
        super().__init__(tactic.cast)
        self.tactic, self.watches_lulls = tactic, tactic.watches_lulls

    def choose(self, now: Situation) -> Action:
        return now.note(self, lambda: self.tactic.choose(now))


class Scripted(Tactic):
    def __init__(self, cast: FigureTables, script: Script, roll: FigureNames, fallback: Shared) -> None:
        super().__init__(cast)
        self.words, self.plays, self.fallback = ScriptConditions(cast, roll), roll.playing(script), fallback
        self.orders = [Order(line, self.words) for line in script.lines]
        self.watches_lulls = fallback.watches_lulls or script.measures("quiet")

    def choose(self, now: Situation) -> Action:
        undecided, action = both(now.acting, now.stat(self.plays)), None
        for number, order in enumerate(self.orders):
            if not (applies := self._applies(now, order, number, undecided)).any():
                continue
            possible, its_action = VERBS[order.line.do][1](order, now)
            if (fires := both(applies, possible)).any():
                action = its_action if action is None else action.unless(fires, its_action)
                undecided = undecided & ~fires
                self._tell(now, number, fires)
        self._tell(now, len(self.orders), undecided)
        # The tactician keeps notes through a turn. Asked only at need, it would take them at a moment that
        # depends on the other battles of the block.
        if action is None or undecided.any() or not isinstance(self.fallback.tactic, Simple):
            usual = self.fallback.choose(now)
            return usual if action is None else action.unless(undecided, usual)
        return action

    def _applies(self, now: Situation, order: Order, number: int, among: Mask) -> Mask:
        if order.line.who:
            among = both(among, now.stat(self.words.roll.called(order.line.who)))
        for condition in order.line.when:
            if among.any():
                among = both(among, self.words.holds(now, condition, number))
        return among

    def _tell(self, now: Situation, number: int, fires: Mask) -> None:
        if counts_lines(now.scene.listener):
            figures = now.figures(fires)
            figures.tell("line", team=figures.stat(self.cast.side), line=number)
