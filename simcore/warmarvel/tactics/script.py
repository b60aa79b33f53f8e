"""A designer's script: each figure carries out the first line that it can."""

from ...arrays import Mask, both
from ...scripts import Script, Vocabulary, counts_lines
from ..action import Action
from ..engine.situation import Situation
from ..engine.tables import FigureTables
from .figure_names import FigureNames
from .script_actions import VERBS, LineRunner
from .script_conditions import MEASURES, RANKS, TRAITS, ScriptConditions
from .simple import Simple
from .tactic import Tactic

VOCABULARY = Vocabulary({word: verb for word, (verb, _) in VERBS.items()}, [*TRAITS], [*MEASURES], [*RANKS])


class SharedFallback(Tactic):
    """A built-in that chooses once a step, however many ask."""

    def __init__(self, tactic: Tactic) -> None:
        super().__init__(tactic.tables)
        self.tactic, self.watches_lulls = tactic, tactic.watches_lulls

    def choose(self, now: Situation) -> Action:
        return now.cached(self, lambda: self.tactic.choose(now))


class Scripted(Tactic):
    def __init__(self, tables: FigureTables, script: Script, names: FigureNames, fallback: SharedFallback) -> None:
        super().__init__(tables)
        self.conditions, self.plays, self.fallback = ScriptConditions(tables, names), names.playing(script), fallback
        self.runners = [LineRunner(line, self.conditions) for line in script.lines]
        self.watches_lulls = fallback.watches_lulls or script.measures("quiet")

    def choose(self, now: Situation) -> Action:
        undecided, action = both(now.acting, now.stat(self.plays)), None
        for number, runner in enumerate(self.runners):
            if not (applies := self._applies(now, runner, number, undecided)).any():
                continue
            possible, its_action = VERBS[runner.line.do][1](runner, now)
            if (fires := both(applies, possible)).any():
                action = its_action if action is None else action.unless(fires, its_action)
                undecided = undecided & ~fires
                self._emit(now, number, fires)
        self._emit(now, len(self.runners), undecided)
        # The tactician keeps notes through a turn. Asked only at need, it would take them at a moment that
        # depends on the other battles of the block.
        if action is None or undecided.any() or not isinstance(self.fallback.tactic, Simple):
            usual = self.fallback.choose(now)
            return usual if action is None else action.unless(undecided, usual)
        return action

    def _applies(self, now: Situation, runner: LineRunner, number: int, among: Mask) -> Mask:
        if runner.line.who:
            among = both(among, now.stat(self.conditions.names.called(runner.line.who)))
        for condition in runner.line.when:
            if among.any():
                among = both(among, self.conditions.holds(now, condition, number))
        return among

    def _emit(self, now: Situation, number: int, fires: Mask) -> None:
        if counts_lines(now.context.listener):
            figures = now.figures(fires)
            figures.emit("line", team=figures.stat(self.tables.side), line=number)
