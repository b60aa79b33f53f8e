"""An action is carried out here. Each rule is given only the battles in which the figure chose it."""

from ...arrays import Array, at_least, either, ones
from ..action import ESCAPE, HELP, MOVE, NOTHING, PASS, ZERO, Action
from ..engine.fielded_figure import Basic
from ..engine.selection import emits, skip_if_empty
from ..engine.stats import CurrentStats, rank_slot
from ..engine.turn import ActionInProgress
from ..model.totals import health_when_helped
from ..skills import AREAS, Effect
from . import powers
from .attack import attack_area, strike
from .health import heal
from .holds import escape
from .leadership import mass_assault
from .legality import Situation
from .movement import land_to_touch, land_to_use_skill, move
from .turns import update_after_action
from .victory import rout_the_leaderless


def carry_out(now: Situation, action: Action) -> None:
    """The action must be legal. What it needs is said in `legality`, and is not checked again here."""
    what = either(now.acting, action.what, NOTHING)
    now.state.actions += ones(now.acting).astype(now.state.actions.dtype)
    _announce_passes_and_moves(now, what)
    move(now, action, what == MOVE)
    _move_before_attacking(now, action, what)
    powers.declare(now, what)

    _help_up(now.carrying_out(action, what == HELP))
    escape(now.carrying_out(action, what == ESCAPE))
    _use_skill(now.carrying_out(action, what >= 0))

    rout_the_leaderless(now.context)
    update_after_action(now.state)


@emits("act")
def _announce_passes_and_moves(now: Situation, what: Array) -> None:
    now.select(what == PASS).emit("act", action="pass", deed=-1, target=-1)
    now.select(what == MOVE).emit("act", action="move", deed=-1, target=-1)


def _move_before_attacking(now: Situation, action: Action, what: Array) -> None:
    for skill in now.tables.mobile:
        goes = (action.dx != 0) | (action.dy != 0) | (action.aloft != ones(now.flying))
        if (runs := (what == skill) & now.may_move_before(skill) & goes).any():
            now.select(runs).emit("run")
            move(now, action, runs)
            update_after_action(now.state)


@skip_if_empty
def _help_up(action: ActionInProgress) -> None:
    helper, fallen = action.actor, action.target
    helper.emit("act", action="help", deed=Basic.HELP, target=fallen)
    land_to_touch(helper, fallen, reach=ZERO)
    heal(helper, fallen, health_when_helped(action.tables.settings))
    fallen.helped = True
    helper.emit("use", deed=Basic.HELP, hit=True)


@skip_if_empty
def _use_skill(action: ActionInProgress) -> None:
    together, alone = action.split_by_joiners()
    mass_assault(together)
    attack_area(alone.with_effect(*AREAS))
    _use_heal(alone.with_effect(Effect.HEAL))
    strike(alone.without_effect(*AREAS, Effect.HEAL))


@skip_if_empty
def _use_heal(action: ActionInProgress) -> None:
    action.announce("heal")
    land_to_use_skill(action)
    heal(action.actor, action.target, healing(action.actor.stats, action.skill))
    action.count_use(True)


def healing(healer: CurrentStats, skill: Array | int) -> Array:
    """Return the health that a Heal gives, which Specials may have changed."""
    return at_least(healer.rated(rank_slot(skill)).pips, 0)
