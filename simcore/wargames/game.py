"""War Games meets the game contract here, by joining its rules to its tactics."""

from collections.abc import Iterator, Sequence

import numpy as np

from ..arrays import Array, where_true
from ..block import BattleIds
from ..contract import Deed, RulesError
from ..events import Listener
from ..records import Records
from ..scripts import CustomTactic
from .engine.state import State
from .engine.tables import PLAIN_DEEDS, FigureTables, WarGamesMatchup, deeds_of
from .model.figures import Army
from .orders import Orders
from .rules import actions, limits, setup, victory
from .tactics import TACTICS, prepared
from .tactics.script import VOCABULARY

BLOCK_CELLS = 640_000  # dials times battles
_STEPS = 4  # between the loop's looks for finished battles


class Arena:
    def __init__(self, matchups: Sequence[WarGamesMatchup]) -> None:
        self.tables = FigureTables(matchups)
        self.width = max(1, BLOCK_CELLS // len(self.tables.home))
        names = sorted({name for matchup in matchups for name in matchup.tactics})
        self._tactics = [prepared(name, self.tables, matchups) for name in names]
        by_team = np.array([[names.index(name) for name in matchup.tactics] for matchup in matchups]).T
        self._tactic_of = np.take_along_axis(by_team, self.tables.team, axis=0)

    def start_battles(self, battle_ids: BattleIds, listener: Listener) -> State:
        state = State(battle_ids, self.tables, listener)
        setup.set_up(state)
        return state

    def steps(self, state: State, listener: Listener) -> Iterator[None]:
        """Each battle knows whose turn it is, so a step is just the next order in all of them."""
        for _ in range(_STEPS):
            if state.live.any():
                yield None

    def choose(self, state: State, step: None) -> Orders:
        if len(self._tactics) == 1:
            return self._tactics[0](state)
        orders = Orders(len(state))
        playing = self._tactic_of[state.turn, state.variant]
        for number, tactic in enumerate(self._tactics):
            if len(battles := where_true(state.live & (playing == number))):
                orders.fill(battles, tactic(state.only(battles)))
        return orders

    def apply(self, state: State, step: None, action: Orders, listener: Listener) -> None:
        actions.apply(state, action)

    def records(self, state: State, over: Array, listener: Listener) -> Records:
        return victory.records(state.only(over))


class WarGames:
    name = "wargames"
    tactics = tuple(TACTICS)
    vocabulary = VOCABULARY

    def check(self, matchup: WarGamesMatchup) -> None:
        if unknown := [name for name in matchup.tactics if name not in TACTICS and not isinstance(name, CustomTactic)]:
            raise RulesError(f"War Games has no tactic '{unknown[0]}'. Choose from: {', '.join(TACTICS)}.")
        limits.check_matchup(matchup)

    def deeds(self, team: Army, figure: int) -> Sequence[Deed]:
        printed = [Deed(ability.name, True) for ability in deeds_of(team.figures[figure])]
        return [*(Deed(name, False) for name in PLAIN_DEEDS), *printed]

    def effort(self, matchup: WarGamesMatchup) -> float:
        dials = sum(len(figure.dials) for army in matchup.teams for figure in army.figures)
        return dials * (5 + 0.6 * dials) * (2 if matchup.settings.terrain else 1)

    def arena(self, matchups: Sequence[WarGamesMatchup]) -> Arena:
        return Arena(matchups)
