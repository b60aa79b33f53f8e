"""A grapple takes hold of a figure, until it escapes or the hold is broken."""

import numpy as np

from ...arrays import only_if
from ..engine.fielded_figure import Basic
from ..engine.pool_cache import cached_pools
from ..engine.selection import Selection, skip_if_empty
from ..engine.turn import ActionInProgress
from ..model.totals import wins
from ..skills import Effect
from .pools import escape_pools


@skip_if_empty
def grapple(hit: ActionInProgress) -> None:
    holder, captive = hit.actor, hit.target
    captive.set_holder(holder, hit.skill)
    needs_holder = ~hit.of_skill(hit.tables.skills.lasting)
    holder.holding = only_if(needs_holder, np.add(captive.rows, 1))
    holder.emit("held", target=captive)


@skip_if_empty
def escape(action: ActionInProgress) -> None:
    captive, holder = action.actor, action.actor.holders()
    captive.emit("act", action="escape", deed=Basic.ESCAPE, target=holder)
    pools = cached_pools(escape_pools, action.tables.skills_with(Effect.HOLD), holder, captive.grip, captive)
    strength, grip = totals = captive.roll(captive.keys("escape"), pools)
    captive.emit_rolls(holder, pools, totals, {"escape": True, "hold": True})

    breaks_free = wins(strength, grip, action.tables.settings)
    captive.emit("use", deed=Basic.ESCAPE, hit=breaks_free)
    _free(captive.where(breaks_free))


def end_holds(figure: Selection, even_lasting: bool = False) -> None:
    """A hold ends when either figure moves, is moved or stops standing. One that needs no holder outlasts moves."""
    if captive := figure.those_held():
        _free(captive if even_lasting else _held_by_hand(captive))
    if holder := figure.those_holding():
        _free(holder.others(holder.holding - 1))


@skip_if_empty
def _free(captive: Selection) -> None:
    _held_by_hand(captive).holders().holding = 0
    captive.holder = 0
    captive.emit("freed")


def _held_by_hand(captive: Selection) -> Selection:
    return captive.where(captive.holders().holding == np.add(captive.rows, 1))
