"""What actions do to figures: harm, healing, movement and holds."""

import numpy as np

from ...arrays import Array, Mask, at_least, at_most, only_if, where_true
from ..engine.fielded_figure import FIRST_RANK
from ..engine.selection import Selection
from ..model.totals import DEAD


def harm(attacker: Selection, target: Selection, lost: Array) -> None:
    hurt = where_true(lost > 0)
    target, lost = target.repeated(hurt), lost.take(hurt)
    before = target.health
    target.health = after = at_least(before - lost, DEAD).astype(before.dtype)

    felled = after <= 0
    if target.wanted("harm"):
        attacker.repeated(hurt).emit("harm", target=target, lost=at_most(lost, before), felled=felled, health=after)
    if (target.state.anyone_grappled or target.state.anyone_flew) and (fallen := target.where(felled)):
        end_holds(fallen, even_lasting=True)
        land(fallen)


def restore(giver: Selection, target: Selection, health: Array | int) -> None:
    giver.emit("healed", target=target, gained=health - target.health, health=health)
    target.health = health


def place(figure: Selection, x: Array, y: Array) -> None:
    figure.x, figure.y = x, y
    tell_position(figure)
    end_holds(figure)


def land(figure: Selection) -> None:
    if not (figure.state.anyone_flew and (flier := figure.where(figure.flying))):
        return
    if flier.wanted("moved") and isinstance(flier.rows, int):  # it lands once, however many it touches
        flier = flier.repeated(np.unique(flier.battles, return_index=True)[1])
    flier.flying = False
    tell_position(flier)


def land_to_touch(figure: Selection, target: Selection, touches: Mask | bool = True) -> None:
    """A flier that uses anything of range 0 on a grounded figure lands."""
    if figure.state.anyone_flew and figure.tables.settings.fliers_land:
        land(figure.where(~target.flying & touches))


def tell_position(figure: Selection) -> None:
    if figure.wanted("moved"):
        figure.emit("moved", **figure.position, flying=figure.flying)


def hold(holder: Selection, target: Selection, skill: Array) -> None:
    holder.state.anyone_grappled = True
    target.holder, target.grip = np.add(holder.rows, 1), skill
    holder.holding = only_if(~holder.stat(holder.tables.skills.lasting, skill), np.add(target.rows, 1))
    holder.emit("held", target=target)


def free(captive: Selection) -> None:
    _held_by_hand(captive)[1].holding = 0
    captive.holder = 0
    captive.emit("freed")


def end_holds(figure: Selection, even_lasting: bool = False) -> None:
    """A hold ends when either figure moves, is moved or stops standing. One that needs no holder just stays on."""
    if not figure.state.anyone_grappled:
        return
    if captive := figure.where(figure.holder > 0):
        free(captive if even_lasting else _held_by_hand(captive)[0])
    if holder := figure.where(figure.holding > 0):
        free(holder.beside(holder.holding - 1))


def _held_by_hand(captive: Selection) -> tuple[Selection, Selection]:
    """Those captives whose holders are still holding them, and the holders."""
    holder = captive.beside(captive.holder - 1)
    by_hand = holder.holding == np.add(captive.rows, 1)
    return captive.where(by_hand), holder.where(by_hand)


def afflict(attacker: Selection, target: Selection, skill: Array, own_turn: Mask) -> None:
    """A new affliction of a stat replaces the old. The turn in progress does not count toward how long it lasts."""
    state, tables = attacker.state, attacker.tables
    change, lasts = attacker.stats.rated(FIRST_RANK + skill.astype(np.intp)), attacker.stat(tables.skills.lasts, skill)
    stat, drains = attacker.stat(tables.afflicts, skill), attacker.stat(tables.skills.drains, skill)
    deed = attacker.stat(tables.skills.deed, skill)
    attacker.emit("afflicted", target=target, deed=deed, dice=change.dice, pips=change.pips, turns=lasts, drain=drains)

    _lay(state.afflicted, target, stat, (change.dice, change.pips, lasts + own_turn), np.ones(1, np.bool_))
    _lay(state.draining, attacker, stat, (-change.dice, -change.pips, lasts + 1), drains)


def _lay(effects: Array, figure: Selection, stat: Array, parts: tuple[Array, ...], when: Mask) -> None:
    stat, rows, battles, when, *amounts = np.broadcast_arrays(stat, figure.rows, figure.battles, when, *parts)
    for part, amount in enumerate(amounts):
        effects[stat[when], part, rows[when], battles[when]] = amount[when]


def note_attacking(figure: Selection) -> None:
    if figure.tables.modifiers.keys:
        figure.write(figure.state.attacking, True)
