"""Figures lose health and regain it. One that stops standing falls from the air, and its holds end."""

from ...arrays import Array, at_least, at_most, where_true
from ..engine.selection import Selection
from ..model.totals import DEAD, KNOCKED_OUT
from .holds import end_holds
from .movement import land


def harm(attacker: Selection, target: Selection, lost: Array) -> None:
    hurt = where_true(lost > 0)
    attacker, target, lost = attacker.take(hurt), target.take(hurt), lost.take(hurt)
    before = target.health
    target.health = after = at_least(before - lost, DEAD).astype(before.dtype)
    felled = after <= KNOCKED_OUT
    attacker.emit("harm", target=target, lost=at_most(lost, before), felled=felled, health=after)

    fallen = target.where(felled)
    end_holds(fallen, even_lasting=True)
    land(fallen)


def restore(giver: Selection, target: Selection, amount: Array | int) -> None:
    """Nobody is healed beyond full health."""
    before = target.health
    target.health = after = at_most(before + amount, target.stat(target.tables.health))
    giver.emit("healed", target=target, gained=after - before, health=after)
