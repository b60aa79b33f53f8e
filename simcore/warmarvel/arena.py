"""WarMarvel under the game contract: set-up, whose turn it is, carrying actions out, and who won."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np

from ..arrays import Array, Mask, count, either, ones, only_if
from ..battles import Tickets
from ..dice import Dice
from ..events import Listener
from ..records import DRAW, TIMEOUT, Records
from ..streams import nth
from . import actions, consequences
from .action import ESCAPE, HELP, MOVE, NOTHING, PASS, Action
from .cast import Cast, Fight
from .rolls import PoolBook
from .scene import Figures, Scene
from .situation import Situation, Turn
from .state import State
from .tactics import TACTICS

BLOCK_CELLS = 330_000  # figures times battles: wide enough to hide Python, narrow enough to stay in cache
MOST_BATTLES = 65_536


class Arena:
    def __init__(self, matchups: Sequence[Fight]) -> None:
        names = sorted({name for matchup in matchups for name in matchup.tactics})
        self.cast = cast = Cast(matchups, {name: TACTICS[name].order for name in names})
        self.tactics = [TACTICS[name](cast) for name in names]
        self.tactic_of = np.array([[names.index(name) for name in matchup.tactics] for matchup in matchups], np.int8).T
        self.book = PoolBook(cast)
        self.dice = Dice(cast.most_dice)
        self.width = min(MOST_BATTLES, BLOCK_CELLS // cast.rows)

    def deal(self, tickets: Tickets, listener: Listener) -> State:
        state = State(self.cast, tickets)
        if listener.wants("start"):
            everyone = self._everyone(state, listener)
            everyone.tell("start", x=everyone.x, y=everyone.y, health=everyone.health)
        self._tell_round(state, state.live, listener)
        return state

    def steps(self, state: State, listener: Listener) -> Iterator[Situation]:
        teams = len(self.cast.teams)
        for seat, team in enumerate(self.cast.teams):
            round_number = state.turns // teams
            scene = Scene(state, self.dice, state.luck + nth("round", round_number), listener)
            turn = Turn(scene, seat, state.live & (state.turns >= 0))
            if listener.wants("turn"):
                begins = turn.playing & state.standing_teams()[seat]
                number = np.broadcast_to(state.team[seat], begins.shape)
                listener.hear("turn", state.ticket[begins], team=number[begins], round=round_number[begins] + 1)
            for row in range(team.start, team.stop):
                if (now := Situation(turn, row)).acting.any():
                    yield now
            self._end_turn(turn)

    def choose(self, state: State, step: Situation) -> Action:
        if len(self.tactics) == 1:
            return self.tactics[0].choose(step)
        playing = self.tactic_of[state.team[step.turn.seat], state.variant]
        action = None
        for number, tactic in enumerate(self.tactics):
            if (its := playing == number).any():
                chosen = tactic.choose(step)
                action = chosen if action is None else action.unless(its, chosen)
        assert action is not None
        return action

    def apply(self, state: State, step: Situation, action: Action, listener: Listener) -> None:
        what = either(step.acting, action.what, NOTHING)
        state.actions += ones(step.acting)

        def actors(chose: Mask) -> Figures:
            return Figures(step.turn.scene, step.row, np.flatnonzero(chose))

        def carry_out(rule: Callable[[actions.Act], None], chose: Mask) -> None:
            if chose.any():
                rule(actions.Act(actors(chose), action, step.turn, self.book))

        if listener.wants("act"):
            actors(what == PASS).tell("act", action="pass", deed=-1, target=-1)
            actors(what == MOVE).tell("act", action="move", deed=-1, target=-1)
        self._move(step, action, what == MOVE, actors)
        carry_out(actions.help_up, what == HELP)
        carry_out(actions.escape, what == ESCAPE)
        if action.joiners.ndim == 2:
            together = step.acting & action.joiners.any(axis=0)
            carry_out(actions.mass_assault, together)
            what = either(together, NOTHING, what)
        for effect, rule in actions.BY_EFFECT.items():
            if self.cast.spans[effect]:
                carry_out(rule, self.cast.effect_is(what, effect))
        self._take_stock(state)

    def records(self, finished: State, listener: Listener) -> Records:
        if listener.wants("final"):
            everyone = self._everyone(finished, listener)
            everyone.tell("final", health=np.maximum(everyone.health, 0), standing=everyone.health > 0)
        figures = finished.in_matchup_order(np.array([count(finished.health[rows] > 0) for rows in self.cast.teams]))
        standing = figures > 0
        left = count(standing)
        winner = np.select([left == 0, left == 1], [DRAW, standing.argmax(axis=0)], TIMEOUT).astype(np.int8)
        rounds = np.minimum(finished.turns // len(standing) + 1, self.cast.settings.max_rounds)
        health = finished.in_matchup_order(finished.team_health())
        return Records(winner, rounds, finished.actions, standing, finished.place, figures, health)

    def _move(self, step: Situation, action: Action, moves: Mask, actors: Callable[[Mask], Figures]) -> None:
        """Most actions are moves, so they are made in every battle at once."""
        state, row = step.state, step.row
        state.x[row] += only_if(moves, action.dx)
        state.y[row] += only_if(moves, action.dy)
        state.anyone_flew = state.anyone_flew or bool(action.aloft.any())
        if state.anyone_flew:
            state.flying[row] = either(moves, action.aloft, ones(state.flying[row])).view(np.bool_)
        if step.turn.scene.listener.wants("moved"):
            consequences.tell_position(actors(moves))
        if state.anyone_grappled and (lets_go := moves & (state.holding[row] > 0)).any():
            consequences.end_holds(actors(lets_go))

    def _take_stock(self, state: State) -> None:
        """A team wins the moment that it alone has a standing figure, and leadership may lapse."""
        in_battle = state.standing_teams()
        state.live &= count(in_battle) > 1
        if self.cast.can_lapse:
            if self.cast.settings.leadership_lasts == "while_standing":
                leading = (state.health > 0) & state.stat(self.cast.leads, slice(None))
                in_battle = np.array([leading[rows].any(axis=0) for rows in self.cast.teams])
            bits = np.left_shift(1, state.team.view(np.uint8))
            state.lapsed = np.bitwise_or.reduce(only_if(~in_battle, bits), axis=0)

    def _end_turn(self, turn: Turn) -> None:
        state, teams = turn.state, len(self.cast.teams)
        state.turns += ones(state.live)
        if any(tactic.watches_lulls for tactic in self.tactics):
            health = state.team_health().sum(axis=0, dtype=np.int32)
            state.lull = only_if(health >= state.lowest_health, state.lull + ones(turn.playing))
            state.lowest_health = np.where(turn.playing, np.minimum(state.lowest_health, health), state.lowest_health)
        if turn.scene.listener.wants("round"):
            self._tell_round(state, turn.playing & state.live & (state.turns % teams == 0), turn.scene.listener)
        state.live &= state.turns < teams * self.cast.settings.max_rounds

    def _tell_round(self, state: State, ended: Mask, listener: Listener) -> None:
        if listener.wants("round") and ended.any():
            health = state.in_matchup_order(state.team_health())
            number: Array = np.maximum(state.turns[ended], 0) // len(health)
            listener.hear("round", state.ticket[ended], round=number, health=health[:, ended])

    def _everyone(self, state: State, listener: Listener) -> Figures:
        present = np.broadcast_to(state.stat(self.cast.present, slice(None)), state.health.shape)
        rows, battles = np.nonzero(present)
        return Figures(Scene(state, self.dice, state.luck, listener), rows, battles)
