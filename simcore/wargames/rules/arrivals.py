"""Figures that a scenario starts at a fixed post, or brings in late."""

import numpy as np

from ...arrays import Mask, both
from ..engine.selection import Selection
from ..engine.state import State, Status
from ..model import start_areas
from ..model.geometry import Vec
from . import damage, paths


def hold_back(state: State) -> None:
    if state.tables.last_due:
        state.status[state.cells.due[state.cell] > 0] = Status.AWAITED.value


def take_posts(state: State) -> None:
    if state.tables.last_due:
        _enter(Selection.all(state, _due(state)), "posted")


def arrive(state: State, starting: Mask) -> None:
    """As its owner's turn begins, so it may act at once."""
    if state.tables.last_due > 1:
        _enter(Selection.all(state, both(_due(state) & state.mine, starting)), "arrived")


def _due(state: State) -> Mask:
    due: Mask = state.awaited & (state.section == 0)
    if due.any():
        due &= state.cells.due[state.cell] <= state.round
    return due


def _enter(figures: Selection, cause: str) -> None:
    """At its post or as near as there is room, facing away from its own edge. With no room it waits a turn."""
    state = figures.state
    for index in figures.one_by_one():
        newcomers = figures[index]
        edge = newcomers.edge
        facing, post = start_areas.inward(edge), state.cells.post[newcomers.cell]
        home = start_areas.middle(state.settings.table, edge) + facing * (start_areas.DEPTH / 2)
        wanted = Vec(np.where(np.isnan(post.x), home.x, post.x), np.where(np.isnan(post.y), home.y, post.y))
        spot, found = paths.beside(newcomers, wanted, facing.left, damage.RINGS, first_ring=0)
        for _, section in newcomers[found].each_section():
            section.status = Status.STANDING.value
        damage.put_on_table(newcomers[found], spot[found], (spot + facing)[found], cause)
