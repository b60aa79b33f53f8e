"""Under a designer's script, each figure carries out the first line that it can."""

from ...arrays import Mask, both
from ...scripts import FigureNames, Script, Vocabulary, counts_lines
from ..action import Action
from ..engine.tables import FigureTables
from ..rules.legality import Situation
from .script_actions import VERBS, LineRunner
from .script_conditions import MEASURES, RANKS, TRAITS, ScriptConditions
from .simple import Simple
from .tactic import Tactic

VOCABULARY = Vocabulary({word: verb for word, (verb, _) in VERBS.items()}, [*TRAITS], [*MEASURES], [*RANKS])


class Scripted(Tactic):
    def __init__(self, tables: FigureTables, script: Script, names: FigureNames, fallback: Tactic) -> None:
        super().__init__(tables)
        self.conditions = ScriptConditions(tables, names)
        self.plays = tables.played_by[script]
        self.fallback = fallback
        self.runners = [LineRunner(line, self.conditions) for line in script.lines]
        self.watches_lulls = fallback.watches_lulls or script.measures("quiet")

    def choose(self, now: Situation) -> Action:
        undecided, action = both(now.acting, now.stat(self.plays)), None
        for number, runner in enumerate(self.runners):
            if not (applies := self.conditions.line_applies(now, runner.line, number, undecided)).any():
                continue
            possible, its_action = VERBS[runner.line.do][1](runner, now)
            if (fires := both(applies, possible)).any():
                action = its_action if action is None else action.unless(fires, its_action)
                undecided = undecided & ~fires
                self._emit_line(now, number, fires)
        self._emit_line(now, len(self.runners), undecided)
        # The tactician caches what it sees through a turn. Asked only at need, it would look at a moment that
        # depends on the other battles of the block.
        if action is None or undecided.any() or not isinstance(self.fallback, Simple):
            usual = self.fallback.choose_once(now)
            return usual if action is None else action.unless(undecided, usual)
        return action

    def _emit_line(self, now: Situation, number: int, fires: Mask) -> None:
        if counts_lines(now.listener):
            figures = now.select(fires)
            figures.emit("line", team=figures.stat(self.tables.side), line=number)
