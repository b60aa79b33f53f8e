"""WarMarvel under the game contract: set-up, whose turn it is, carrying actions out, and who won."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence

import numpy as np

from ..arrays import Array, Mask, at_least, count, either, marked, narrowest, ones, only_if, where_true
from ..block import BattleIds
from ..dice import Dice
from ..events import Listener
from ..random_keys import nth, places
from ..records import DRAW, TIMEOUT, Records
from .action import ESCAPE, HELP, MOVE, NOTHING, PASS, Action
from .engine.selection import Selection, TurnContext
from .engine.situation import Situation
from .engine.state import State
from .engine.tables import FigureTables, WarMarvelMatchup
from .engine.turn import Turn
from .rules import actions, effects, victory
from .rules import turn as upkeep
from .rules.action_in_progress import ActionInProgress
from .rules.rolls import PoolCache
from .skills import Effect
from .tactics import kind_of, prepared

BLOCK_CELLS = 850_000  # figures times battles: wide enough to hide Python, narrow enough to stay in cache
MOST_BATTLES = 131_072


class Arena:
    def __init__(self, matchups: Sequence[WarMarvelMatchup]) -> None:
        names = sorted({name for matchup in matchups for name in matchup.tactics})
        self.tables = tables = FigureTables(matchups, {name: kind_of(name).order for name in names})
        self.tactics = prepared(names, tables, matchups)
        by_side = np.array(
            [[names.index(name) for name in matchup.tactics] for matchup in matchups], narrowest(len(names))
        ).T
        self.tactic_of = np.take_along_axis(by_side, tables.team_sides, axis=0)
        by_count = (tables.rows_with(tables.actions > repeat) for repeat in range(tables.actions.max()))
        self.repeats = Counter(row for rows in by_count for row in rows)
        self.book = PoolCache(tables)
        self.dice = Dice(tables.most_dice)
        self.width = min(MOST_BATTLES, BLOCK_CELLS // tables.rows)

    def start_battles(self, battle_ids: BattleIds, listener: Listener) -> State:
        state = State(self.tables, battle_ids)
        if listener.wants("start"):
            everyone = self._everyone(state, listener)
            health, arrives = everyone.read(state.counted_health()), everyone.stat(self.tables.arrives)
            everyone.emit("start", **everyone.position, health=health, arrives=arrives)
        self._tell_round(state, state.live, listener)
        return state

    def steps(self, state: State, listener: Listener) -> Iterator[Situation]:
        teams = len(self.tables.teams)
        upkeep.refresh_block(state)
        for seat, team in enumerate(self.tables.teams):
            round_number = state.turns // teams
            context = TurnContext(state, self.dice, state.battle_key + nth("round", round_number), listener)
            turn = Turn(context, seat, state.live & (state.turns >= 0))
            if listener.wants("turn"):
                self._tell_turn(turn, round_number + 1)
            if len(state.waiting):
                victory.arrive(turn, round_number + 1)
                upkeep.take_stock(state)
            upkeep.start_turn(turn)
            for row in range(team.start, team.stop):
                for repeat in range(self.repeats[row]):
                    if (now := Situation(turn, row, repeat)).acting.any():
                        yield now
            upkeep.end_turn(turn)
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
        state.actions += ones(step.acting).astype(state.actions.dtype)

        if listener.wants("act"):
            step.figures(what == PASS).emit("act", action="pass", deed=-1, target=-1)
            step.figures(what == MOVE).emit("act", action="move", deed=-1, target=-1)
        self._move(step, action, what == MOVE)
        self._use_powers(step, action, what)

        def carry_out(rule: Callable[[ActionInProgress], None], chose: Mask) -> None:
            if np.count_nonzero(chose):
                rule(ActionInProgress.of(step.figures(chose), action, step.turn, self.book))

        carry_out(actions.help_up, what == HELP)
        if state.anyone_grappled:
            carry_out(actions.escape, what == ESCAPE)
        if action.joiners.ndim == 2:
            together = step.acting & action.joiners.any(axis=0)
            carry_out(actions.mass_assault, together)
            what = either(together, NOTHING, what)
        strikes = what >= 0
        for effect, rule in actions.BY_EFFECT.items():
            if step.skills(effect):
                carry_out(rule, chose := self.tables.effect_is(what, effect))
                strikes ^= chose
        carry_out(actions.strike, strikes)
        if self.tables.settings.scenario.leaders_must_stand:
            victory.rout_the_leaderless(step.context)
        upkeep.take_stock(state)

    def records(self, state: State, over: Array, listener: Listener) -> Records:
        finished = state.only(over, without=("x", "y", "helped", "flying", "holder", "holding", "grip", "tries"))
        tables, in_play = self.tables, finished.in_play()
        if listener.wants("final"):
            everyone = self._everyone(finished, listener)
            health = everyone.read(finished.counted_health())
            everyone.emit("final", health=np.maximum(health, 0), standing=health > 0)
        figures = finished.by_side(np.array([count(in_play[rows]) for rows in tables.teams]))
        standing, by_scenario = figures > 0, finished.won > 0
        winners = np.where(
            by_scenario, finished.won >> np.arange(tables.sides, dtype=np.uint8)[:, None] & 1 > 0, standing
        )
        undecided = np.where(by_scenario | ~standing.any(axis=0), DRAW, TIMEOUT)
        winner = np.where(count(winners) == 1, winners.argmax(axis=0), undecided).astype(np.int8)
        rounds = np.minimum(finished.turns // len(tables.teams) + ones(~by_scenario), tables.settings.max_rounds)
        health = finished.by_side(finished.team_health())
        return Records(
            winner,
            rounds,
            finished.actions.astype(np.int32),
            standing & (winners | (count(winners) < 2)),
            self._places(finished),
            figures,
            health,
        )

    def _places(self, state: State) -> Array:
        """A side's place in the turn order is that of its first team."""
        if not self.tables.allied:
            return state.place
        sides = self.tables.team_sides.take(state.variant, axis=1)
        return places(
            np.array([np.where(sides == side, state.place, 127).min(axis=0) for side in range(self.tables.sides)])
        )

    def _move(self, step: Situation, action: Action, moves: Mask) -> None:
        """Most actions are moves, so they are made in every battle at once."""
        state, row = step.state, step.row
        state.x[row] += only_if(moves, action.dx)
        state.y[row] += only_if(moves, action.dy)
        state.anyone_flew = state.anyone_flew or bool(action.aloft.any())
        if state.anyone_flew:
            state.flying[row] = either(moves, action.aloft, ones(state.flying[row])).view(np.bool_)
        if step.context.listener.wants("moved"):
            effects.tell_position(step.figures(moves))
        if state.anyone_grappled and (lets_go := moves & (state.holding[row] > 0)).any():
            effects.end_holds(step.figures(lets_go))

    def _use_powers(self, step: Situation, action: Action, what: Array) -> None:
        """What comes before the attack itself: any move that it allows, and using it up."""
        state, tables, row = step.state, self.tables, step.row
        for skill in tables.mobile:
            goes = (action.dx != 0) | (action.dy != 0) | (action.aloft != ones(state.flying[row]))
            if (moves := (what == skill) & step.stat(tables.skills.after_move[skill]) & goes & ~step.held).any():
                step.figures(moves).emit("run")
                self._move(step, action, moves)
                upkeep.take_stock(state)
        for number, skill in enumerate(tables.limited):
            uses = what == skill
            state.used[number, row] += uses & (state.used[number, row] < np.iinfo(np.int8).max)
            state.cooling[number, row] += only_if(uses, step.stat(tables.skills.recharge[skill]))
        if tables.modifiers.keys:
            attacks = (what >= 0) & ~tables.effect_is(what, Effect.HEAL)
            state.attacking[row] = attacks | state.attacking[row] & ~step.acting

    def _tell_turn(self, turn: Turn, round_number: Array) -> None:
        state = turn.state
        begins = turn.playing & (state.standing_teams()[turn.seat] | upkeep.reviving(turn).any(axis=0))
        side, member = (
            np.broadcast_to(each, len(state))[begins] for each in (state.side[turn.team.start], state.team[turn.seat])
        )
        turn.context.listener.on_event(
            "turn", state.battle_id[begins], team=side, member=member, round=round_number[begins]
        )

    def _end_turn(self, turn: Turn) -> None:
        state, teams = turn.state, len(self.tables.teams)
        state.turns += ones(state.live)
        if any(tactic.watches_lulls for tactic in self.tactics):
            health = state.team_health().sum(axis=0, dtype=np.int32)
            state.lull = only_if(health >= state.lowest_health, state.lull + ones(turn.playing))
            state.lowest_health = either(turn.playing, np.minimum(state.lowest_health, health), state.lowest_health)
        round_ended = turn.playing & state.live & (state.turns // teams * teams == state.turns)
        victory.end_round(state, round_ended, state.turns // teams)
        self._tell_round(state, round_ended & state.live, turn.context.listener)
        state.live &= state.turns < teams * self.tables.settings.max_rounds

    def _tell_round(self, state: State, ended: Mask, listener: Listener) -> None:
        if listener.wants("round") and ended.any():
            columns = (
                state.battle_id,
                at_least(state.turns, 0) // len(self.tables.teams),
                state.by_side(state.team_health()),
            )
            battles = where_true(ended)
            battle_ids, number, health = (each.take(battles, axis=-1) for each in columns)
            listener.on_event("round", battle_ids, round=number, health=health)

    def _everyone(self, state: State, listener: Listener) -> Selection:
        present = np.broadcast_to(state.stat(self.tables.present, slice(None)), state.health.shape)
        rows, battles = marked(present)
        return Selection(TurnContext(state, self.dice, state.battle_key, listener), rows, battles)
