"""Victory points, and the records of finished battles."""

import numpy as np

from ...arrays import Array, Mask, only_if
from ...records import DRAW, Records
from ..engine.selection import Selection
from ..engine.state import NONE, SHARES, State, Status
from . import capture, damage


def still_fighting(state: State) -> Mask:
    """Per side: it has a figure that is neither captive nor Demoralized. One yet to arrive counts."""
    fighting = state.fighting | state.awaited if state.tables.last_due else state.fighting
    return np.array([np.logical_or.reduce(fighting & (state.owner == side), axis=0) for side in state.sides])


def _total(state: State, side: Array, values: Array) -> Array:
    return np.array([only_if(side == each, values).sum(axis=0, dtype=np.int32) for each in state.sides])


def victory_points(state: State) -> Array:
    """Per side. A kill that was split can leave a half or a third of a point."""
    cost = only_if(state.section == 0, state.points)
    survivors = _total(
        state, state.owner, only_if((state.standing | state.awaited) & (state.intact | state.converted), cost)
    )
    points = only_if(still_fighting(state), survivors)

    captors = Selection.all(state, state.captive != NONE)
    captors = captors[capture.at_home(captors)]
    np.add.at(points, (captors.owner, captors.battles), 2 * captors.others(captors.captive).points.astype(np.int32))
    total: Array = (points * SHARES + state.kills) / SHARES
    return total


def _loyal(state: State) -> Mask:
    """On the table or yet to arrive, in the army that brought it. Only these count as a team's figures and health."""
    loyal: Mask = (state.standing | state.awaited) & (state.owner == state.tables.home)
    return loyal


def _by_team(state: State, by_side: Array) -> Array:
    return np.take_along_axis(by_side, state.tables.team.argsort(axis=0)[:, state.variant], axis=0)


def _health(state: State) -> Array:
    life = only_if(_loyal(state), state.life)
    return _by_team(state, np.array([life[rank].sum(axis=0, dtype=np.int32) for rank in state.tables.side_rows]))


def emit_round(state: State, battles: Array, *, played: bool = True) -> None:
    if state.listener.wants("round") and len(battles):
        number = state.round[battles] * played
        state.listener.on_event("round", state.battle_id[battles], round=number, health=_health(state)[:, battles])


def records(state: State) -> Records:
    """Most points wins, then the cheaper army, else it is a draw between those that are level."""
    points, cost = _by_team(state, victory_points(state)), _by_team(state, state.tables.cost[:, state.variant])
    leading = points == points.max(axis=0)
    leading &= cost == np.where(leading, cost, cost.max()).min(axis=0)
    winner = np.where(leading.sum(axis=0) == 1, leading.argmax(axis=0), DRAW).astype(np.int8)
    _tell_end(state, points, winner)

    figures = _total(state, state.owner, (_loyal(state) & (state.section == 0)).view(np.int8))
    counts: dict[str, Array] = {"round_limit": state.round_limit.view(np.int8), "captures": state.captures}
    return Records(
        winner=winner,
        rounds=state.round,
        actions=state.actions,
        standing=leading,
        place=_by_team(state, state.order.argsort(axis=0).astype(np.int8)),
        figures=_by_team(state, figures),
        health=_health(state),
        counts=counts | {"brainwashings": state.brainwashings},
    )


def _tell_end(state: State, points: Array, winner: Array) -> None:
    if state.listener.wants("final"):
        figures = Selection.all(state, (state.status != Status.ABSENT.value) & (state.section == 0))
        standing = figures.of(_loyal(state))
        figures.emit("final", health=only_if(standing, damage.health(figures)), standing=standing)
    if state.listener.wants("score"):
        state.listener.on_event("score", state.battle_id, points=points, winner=winner, round_limit=state.round_limit)
