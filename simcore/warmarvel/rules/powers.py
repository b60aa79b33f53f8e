"""Powers are spent, recharge, regenerate and wear off. `engine.modifiers` adds up those that change pools."""

import numpy as np

from ...arrays import Array, Mask, at_least, both, only_if
from ..engine.selection import Selection, skip_if_empty
from ..engine.state import TURNS
from ..engine.stats import rank_slot
from ..engine.turn import ActionInProgress, Turn
from ..model.totals import KNOCKED_OUT
from ..skills import Effect
from .health import heal
from .legality import Situation, reviving


def declare(now: Situation, what: Array) -> None:
    """An attack is spent as it is declared, and the figure counts as `attacking` until its next other action."""
    state, tables, row = now.state, now.tables, now.row
    for number, skill in enumerate(tables.limited):
        uses = what == skill
        state.used[number, row] += uses & (state.used[number, row] < np.iinfo(np.int8).max)
        state.cooling[number, row] += only_if(uses, now.stat(tables.skills.recharge[skill]))
    if len(state.attacking):
        attacks = (what >= 0) & ~tables.effect_is(what, Effect.HEAL)
        state.attacking[row] = attacks | state.attacking[row] & ~now.acting


def recharge(turn: Turn) -> None:
    if len(cooling := turn.state.cooling):
        cooling[:, turn.team] = at_least(cooling[:, turn.team] - turn.playing, 0)


def regenerate(turn: Turn) -> None:
    state, tables, team = turn.state, turn.state.tables, turn.team
    hurt = turn.playing & (state.health[team] > 0) & (state.health[team] < state.stat(tables.health, team))
    regains = both(hurt, state.stat(tables.regenerates, team) > 0)
    if tables.revives.any():
        regains |= reviving(turn)

    figure = turn.context.select(regains, team.start)
    figure.helped = figure.helped | (figure.health == KNOCKED_OUT)
    heal(figure, figure, figure.stat(tables.regenerates))
    figure.emit("use", deed=figure.stat(tables.regeneration_deed), hit=True)


@skip_if_empty
def afflict(hit: ActionInProgress) -> None:
    """A new affliction of a stat replaces the old. The turn in progress does not count toward how long it lasts."""
    attacker, target, skills = hit.actor, hit.target, hit.tables.skills
    change = attacker.stats.rated(rank_slot(hit.skill))
    stat, lasts, drain, deed = map(hit.of_skill, (hit.tables.afflicts, skills.lasts, skills.drains, skills.deed))
    attacker.emit("afflicted", target=target, deed=deed, dice=change.dice, pips=change.pips, turns=lasts, drain=drain)

    own_turn = np.isin(target.rows, range(hit.turn.team.start, hit.turn.team.stop))
    _lay(target.state.afflicted, target, stat, (change.dice, change.pips, lasts + own_turn), True)
    _lay(target.state.draining, attacker, stat, (-change.dice, -change.pips, lasts + 1), drain)


def _lay(effects: Array, figure: Selection, stat: Array, parts: tuple[Array, ...], when: Mask | bool) -> None:
    stat, rows, battles, laid, *amounts = np.broadcast_arrays(stat, figure.rows, figure.battles, when, *parts)
    for part, amount in enumerate(amounts):
        effects[stat[laid], part, rows[laid], battles[laid]] = amount[laid]


def wear_off(turn: Turn) -> None:
    """As a team's turn ends, its afflictions and what it has drained have one turn less to last."""
    for effects in (turn.state.afflicted, turn.state.draining):
        own = effects[:, :, turn.team]
        own[:, TURNS] = at_least(own[:, TURNS] - turn.playing, 0)
        own *= own[:, [TURNS]] > 0
