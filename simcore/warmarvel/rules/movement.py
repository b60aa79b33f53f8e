"""Figures move, are pushed, and come down from the air. Whatever shifts a figure ends its holds."""

from ...arrays import Array, Mask, either
from ..action import Action
from ..engine.selection import Selection, skip_if_empty
from ..engine.turn import ActionInProgress
from ..model.distance import Ground, heading
from ..skills import Kind
from .holds import end_holds
from .legality import Situation, must_land


def move(now: Situation, action: Action, moves: Mask) -> None:
    now.shift(action, moves)
    if holder := now.select_if_holding(moves):
        end_holds(holder)


def place(figure: Selection, x: Array, y: Array) -> None:
    figure.x, figure.y = x, y
    figure.emit_move()
    end_holds(figure)


@skip_if_empty
def push(hit: ActionInProgress) -> None:
    tables = hit.tables
    anchored = hit.target.stat(tables.anchored)
    hit.target.emit("use", anchored, deed=hit.target.stat(tables.deeds[Kind.IMMOVABLE]), hit=True)
    hit = hit.where(~anchored)
    pusher, target = hit.actor, hit.target

    chosen_way = pusher.in_battles(hit.chosen.push_x), pusher.in_battles(hit.chosen.push_y)
    way_x, way_y = push_direction(tables.ground, target.x - pusher.x, target.y - pusher.y, chosen_way)
    dx, dy = tables.ground.slide(target.x, target.y, way_x, way_y, hit.of_skill(tables.skills.distance))
    moved = (dx != 0) | (dy != 0)
    place(target.where(moved), (target.x + dx)[moved], (target.y + dy)[moved])


def push_direction(ground: Ground, dx: Array, dy: Array, chosen_way: tuple[Array, Array]) -> tuple[Array, Array]:
    """A target at this offset goes directly away or, if it is in the same area, the way that the attacker chose."""
    same_area, (away_x, away_y) = ground.distance(dx, dy) == 0, heading(dx, dy)
    return either(same_area, chosen_way[0], away_x), either(same_area, chosen_way[1], away_y)


def land(figure: Selection) -> None:
    if flier := figure.those_flying():
        flier.flying = False
        flier.emit_move()


def land_to_touch(figure: Selection, target: Selection, reach: Array, when: Mask | bool = True) -> None:
    if figure.those_flying():
        land(figure.where(must_land(figure.tables.settings, reach, target.flying) & when))


def land_to_use_skill(action: ActionInProgress) -> None:
    if aloft := action.by_fliers():
        land_to_touch(aloft.actor, aloft.target, aloft.of_skill(action.tables.skills.range))
