"""In a designer's script, each action goes to the first line that some figure can carry out."""

from collections.abc import Callable

import numpy as np

from ...arrays import Array, Mask, both, where_true
from ...scripts import FigureNames, Line, Presence, Script, Trait, Vocabulary, counts_lines
from ..engine.state import NONE, State
from ..orders import Kind, Orders
from .features import ActorView, best_row, floats
from .script_actions import FORMATION, FORMS, VERBS, Attempt
from .script_conditions import MEASURES, RANKS, TRAITS, ScriptConditions
from .tactician import moves
from .tactician.figure_value import Plan

VOCABULARY = Vocabulary({word: action.verb for word, action in VERBS.items()}, [*TRAITS], [*MEASURES], [*RANKS])
_PUSHES = Trait("tired")


class Scripted:
    def __init__(self, script: Script, names: FigureNames, fallback: Callable[[State], Orders]) -> None:
        self.lines, self.names, self.fallback = script.lines, names, fallback

    def __call__(self, state: State) -> Orders:
        features = ScriptConditions(state, self.names)
        orders = Orders(len(state))
        undecided = state.live & features.ready.any(axis=0)
        for number, line in enumerate(self.lines):
            untried = _candidates(features, line, number)
            while len(battles := where_true(undecided & untried.any(axis=0))):
                rows, _ = best_row((floats(untried) * features.plain_priorities).take(battles, axis=-1))
                done, part = _try(features.only(battles), line, rows)
                orders.fill(battles, part)
                untried[rows, battles] = undecided[battles[done]] = False
                _emit_line(state, battles[done], number)
        if len(battles := where_true(undecided)):
            orders.fill(battles, self.fallback(state if undecided.all() else state.only(battles)))
            _emit_line(state, battles[orders.kind[battles] > Kind.WAIT], len(self.lines))
        return orders


def _candidates(features: ScriptConditions, line: Line, number: int) -> Mask:
    """Mark the figures that are worth trying for a line. Only a line that says `tired` pushes."""
    able = (features.ready if _PUSHES in line.when else features.fresh) & VERBS[line.do].candidates(features)
    if line.who:
        able &= features.called(line.who)
    for ability in (FORMS[word] for word in line.using if word in FORMS):
        able &= features.has(ability)
    for condition in line.when:
        able = both(able, features.may_hold(condition, number))
    return able


def _try(features: ScriptConditions, line: Line, rows: Array) -> tuple[Mask, Orders]:
    view = ActorView(features, rows, np.ones(len(rows), np.bool_))
    done, orders = VERBS[line.do].carry_out(Attempt(line, features, view))
    for condition in line.when:
        if isinstance(condition, Presence):
            done = done & condition.holds(features.members(view, condition.group))
    if FORMATION in line.using:
        orders.kind[~done] = Kind.WAIT
        moves.form_up(Plan(features, view, orders, floats(done), np.zeros_like(view.gap)))
        done = done & (orders.partners[0] != NONE)
    affordable = (features.state.actions_left > 0) | (orders.kind <= Kind.MOVE)  # Quickness moves for free
    return done & affordable, orders


def _emit_line(state: State, battles: Array, number: int) -> None:
    if counts_lines(state.listener):
        team = state.tables.team[state.turn[battles], state.variant[battles]]
        state.listener.on_event("line", state.battle_id[battles], team=team, line=number)
