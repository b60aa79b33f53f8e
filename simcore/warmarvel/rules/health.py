"""Figures lose health and regain it. One that stops standing falls from the air, and its holds end."""

from ...arrays import Array, at_least, at_most, where_true
from ..engine.selection import Selection, emits
from ..model.totals import DEAD, KNOCKED_OUT
from .holds import end_holds
from .movement import land


def harm(attacker: Selection, target: Selection, lost: Array) -> None:
    hurt = where_true(lost > 0)
    target = target.take(hurt)
    lost = lost.take(hurt)
    before = target.health
    target.health = after = at_least(before - lost, DEAD).astype(before.dtype)
    _emit_harm(attacker, hurt, target, before, after)

    if fallen := target.where_flight_or_holds_matter(after <= KNOCKED_OUT):
        end_holds(fallen, even_lasting=True)
        land(fallen)


@emits("harm")
def _emit_harm(attacker: Selection, hurt: Array, target: Selection, before: Array, after: Array) -> None:
    lost = before - at_least(after, KNOCKED_OUT)
    attacker.take(hurt).emit("harm", target=target, lost=lost, felled=after <= KNOCKED_OUT, health=after)


def heal(giver: Selection, target: Selection, amount: Array | int) -> None:
    """Nobody is healed beyond full health."""
    before = target.health
    target.health = after = at_most(before + amount, target.stat(target.tables.health))
    giver.emit("healed", target=target, gained=after - before, health=after)
