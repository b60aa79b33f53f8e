"""What an attack does to a figure that it hits."""

import math

from tests.simcore.warmarvel.referee.effects import break_holds, harm
from tests.simcore.warmarvel.referee.ground import DIRECTIONS, GRAIN, gaps
from tests.simcore.warmarvel.referee.telling import require


def _knock_out(table, told, piece, deed, target):
    harm(table, told, piece, target, target.health)


def _hold(table, told, piece, deed, target):
    told.expect("held", figure=piece.number, target=target.number)
    target.holder, target.grip = piece, deed


def _afflict(table, told, piece, deed, target):
    skill = deed.skill
    dice, pips = skill.rank.dice, skill.rank.pips
    change = {"dice": dice, "pips": pips, "turns": skill.lasts, "drain": skill.drain}
    told.expect("afflicted", figure=piece.number, target=target.number, deed=deed.number, **change)
    table.saw("affliction replaced", target.lingering.get(("affliction", skill.stat), (0, 0))[1] > target.turns_ended)
    table.saw(f"Afflict {skill.stat}")
    target.lingering["affliction", skill.stat] = (dice, pips), target.turns_begun + skill.lasts
    if skill.drain:
        piece.lingering["drain", skill.stat] = (-dice, -pips), piece.turns_begun + skill.lasts


def _push(table, told, piece, deed, target):
    immovable = target.skill("Immovable")
    if immovable and not immovable.option("rank"):
        table.saw("could not be moved")
        return told.use(target, immovable, True)
    across, along = gaps(piece.area, target.area)
    straight_away = max(DIRECTIONS, key=lambda step: (step[0] * across + step[1] * along) / math.hypot(*step))
    apart = not table.ground.within(piece.area, target.area, 0)
    directions = [straight_away] if apart else DIRECTIONS
    areas = deed.option("distance", 2)
    end, _ = told.places().get(target.number, (target.area, None))
    ends = [table.ground.slide(target.area, step, areas) for step in directions]
    require(any(math.dist(end, each) < 3 * GRAIN for each in ends), "a push goes straight away")

    table.saw("pushed from afar" if apart else "pushed from one area")
    table.saw("pushed to an edge", table.ground.distance(target.area, end) < areas)
    table.saw(
        "pushed into a block", apart and tuple(map(sum, zip(end, straight_away, strict=True))) in table.ground.blocked
    )
    if end != target.area:
        target.area = end
        break_holds(table, told, target, "a push")
    return None


RESULTS = {"KO": _knock_out, "Grapple": _hold, "Move Opponent": _push, "Afflict": _afflict}
