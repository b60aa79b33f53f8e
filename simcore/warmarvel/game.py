"""WarMarvel meets the game contract here, by joining its rules to its tactics."""

from collections.abc import Iterator, Sequence

from ..arrays import Array
from ..block import BattleIds
from ..contract import Deed
from ..events import Listener
from ..records import Records
from .action import Action
from .engine.fielded_figure import Basic
from .engine.selection import TurnContext
from .engine.state import State
from .engine.tables import FigureTables, WarMarvelMatchup
from .model.figures import Side, seated
from .model.powers import Regenerate
from .rules import actions, limits, setup, turns, victory
from .rules.legality import Situation
from .tactics import TACTICS, class_of, prepared
from .tactics.script import VOCABULARY

BLOCK_CELLS = 850_000  # figures times battles: wide enough to hide Python, narrow enough to stay in cache
MOST_BATTLES = 131_072


class WarMarvel:
    name = "warmarvel"
    vocabulary = VOCABULARY
    check = staticmethod(limits.check_matchup)

    @property
    def tactics(self) -> Sequence[str]:
        return list(TACTICS)

    def deeds(self, team: Side, figure: int) -> Sequence[Deed]:
        its = team.figures[figure]
        basics = [Deed(basic.name.replace("_", " ").title(), printed=False) for basic in Basic]
        printed = [*its.skills, *(power for power in its.powers if isinstance(power, Regenerate))]
        return basics + [Deed(str(each), printed=True) for each in printed]

    def effort(self, matchup: WarMarvelMatchup) -> float:
        figures = [figure for team in matchup.teams for figure in team.figures]
        per_action = max(class_of(name).effort for name in matchup.tactics) * (0.5 + len(figures) / 20)
        slower = len(seated(matchup.teams)) > 2 or any(figure.powers for figure in figures)
        return 11 * len(figures) * per_action * (3 if slower else 1)

    def arena(self, matchups: Sequence[WarMarvelMatchup]) -> "Arena":
        return Arena(matchups)


class Arena:
    def __init__(self, matchups: Sequence[WarMarvelMatchup]) -> None:
        names = sorted({name for matchup in matchups for name in matchup.tactics})
        self.tables = FigureTables(matchups, {name: class_of(name).order for name in names})
        self.tactics = prepared(self.tables, matchups)
        self.width = min(MOST_BATTLES, BLOCK_CELLS // self.tables.rows)

    def start_battles(self, battle_ids: BattleIds, listener: Listener) -> State:
        return setup.set_up(self.tables, battle_ids, listener)

    def steps(self, state: State, listener: Listener) -> Iterator[Situation]:
        return turns.play_round(state, listener, any(each.watches_lulls for each in self.tactics.values()))

    def choose(self, state: State, step: Situation) -> Action:
        if len(self.tactics) == 1:
            return next(iter(self.tactics.values())).choose(step)
        action = None
        for name, tactic in self.tactics.items():
            if (its := step.stat(self.tables.played_by[name])).any():
                chosen = tactic.choose_once(step)
                action = chosen if action is None else action.unless(its, chosen)
        assert action is not None
        return action

    def apply(self, state: State, step: Situation, action: Action, listener: Listener) -> None:
        actions.carry_out(step, action)

    def records(self, state: State, over: Array, listener: Listener) -> Records:
        finished = state.only(over, without=("x", "y", "helped", "flying", "holder", "holding", "grip", "tries"))
        return victory.records(TurnContext(finished, finished.battle_key, listener))
