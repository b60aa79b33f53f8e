"""A battle ends when at most one side is still fighting. Victory points then decide it."""

import numpy as np

from ...arrays import Array, Mask, any_row, count, ones, only_if
from ...records import DRAW, Records
from ..engine.selection import Selection
from ..engine.state import NONE, SHARES, State, Status
from . import health, legality


def still_fighting(state: State) -> Mask:
    """Mark the sides with a figure that is neither captive nor Demoralized. One that is yet to arrive counts."""
    fighting = state.fighting | state.awaited if state.tables.last_due else state.fighting
    return np.array([any_row(fighting & (state.owner == side)) for side in state.sides])


def end_if_one_side_stands(state: State) -> None:
    state.live &= count(still_fighting(state)) > 1


def _total(state: State, values: Array) -> Array:
    return np.array([only_if(state.owner == side, values).sum(axis=0, dtype=np.int32) for side in state.sides])


def victory_points(state: State) -> Array:
    """Return each side's points. A kill that was split can leave a half or a third of a point."""
    survives = state.whole_figures((state.standing | state.awaited) & (state.intact | state.converted))
    points = only_if(still_fighting(state), _total(state, only_if(survives, state.points)))

    captors = Selection.all(state, state.captive != NONE)
    captors = captors[legality.at_home(captors)]
    captives = captors.others(captors.captive)
    np.add.at(points, (captors.owner, captors.battles), 2 * captives.points.astype(np.int32))
    total: Array = (points * SHARES + state.kills) / SHARES
    return total


def _loyal(state: State) -> Mask:
    """A team's figures and health count only those on the table or yet to arrive, in the army that brought them."""
    loyal: Mask = (state.standing | state.awaited) & (state.owner == state.tables.home)
    return loyal


def _by_team(state: State, by_side: Array) -> Array:
    return np.take_along_axis(by_side, state.tables.team.argsort(axis=0)[:, state.variant], axis=0)


def _health(state: State) -> Array:
    life = only_if(_loyal(state), state.life)
    return _by_team(state, np.array([life[rows].sum(axis=0, dtype=np.int32) for rows in state.tables.side_rows]))


def emit_round(state: State, battles: Array, *, played: bool = True) -> None:
    state.emit("round", battles, round=state.round[battles] * played, health=lambda: _health(state)[:, battles])


def records(state: State) -> Records:
    """Most points wins, then the cheaper army, else it is a draw between those that are level."""
    points = _by_team(state, victory_points(state))
    cost = _by_team(state, state.tables.cost[:, state.variant])
    leading = points == points.max(axis=0)
    leading &= cost == np.where(leading, cost, cost.max()).min(axis=0)
    winner = np.where(leading.sum(axis=0) == 1, leading.argmax(axis=0), DRAW).astype(np.int8)

    figures = Selection.all(state, state.whole_figures(~Status.ABSENT.held_by(state.status)))
    loyal = _loyal(state)
    figures.emit(
        "final", health=lambda: only_if(figures.of(loyal), health.clicks_left(figures)), standing=figures.of(loyal)
    )
    state.emit("score", np.arange(len(state)), points=points, winner=winner, round_limit=state.round_limit)
    return Records(
        winner=winner,
        rounds=state.round,
        actions=state.actions,
        standing=leading,
        place=_by_team(state, state.order.argsort(axis=0).astype(np.int8)),
        figures=_by_team(state, _total(state, ones(state.whole_figures(loyal)))),
        health=_health(state),
        counts={
            "round_limit": ones(state.round_limit),
            "captures": state.captures,
            "brainwashings": state.brainwashings,
        },
    )
