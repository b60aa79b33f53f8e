"""What the tactician does instead of attacking: healing, rites, and taking captives home."""

import numpy as np

from ....arrays import Array, at_most, both, marked, only_if, where_true
from ...engine.neighbours import Neighbours
from ...engine.selection import Selection
from ...model import abilities as a
from ...model import start_areas
from ...orders import Kind
from ...rules import capture, support
from ..features import CERTAIN, DIE, best_row, floats
from . import weights as w
from .figure_value import FigureValues, Plan


def raise_priorities(features: FigureValues, priorities: Array) -> None:
    """Bring forward the figures that have something better to do than attack."""
    state = features.state

    def at_least(wanted: Array, half_clicks: float) -> None:
        np.maximum(priorities, wanted * np.int16(half_clicks * CERTAIN), out=priorities)

    if len(captors := Selection.all(state, features.captor & features.fresh)):
        has_a_task = ~capture.at_home(captors) | capture.may_try(captors)
        priorities.ravel()[captors.at] = only_if(has_a_task, np.array(w.CAPTOR_PRIORITY * CERTAIN, np.int16))
    if state.anyone_has(a.HEALS):
        worst = at_most(only_if(~features.engaged, features.wounds).max(axis=0), 3) * features.has_time
        at_least(only_if(state.showing(a.HEALS) & features.fighters & ~features.engaged, worst), 0.4 * w.HEALING)
    if state.anyone_has(a.REGENERATION):
        at_least(
            only_if(both(state.showing(a.REGENERATION), features.has_time), at_most(features.wounds, 3)),
            0.7 * w.REGENERATION,
        )
    if state.anyone_has(a.NECROMANCY):
        wanted = features.fallen.any(axis=0) & features.has_time
        at_least(only_if(both(support.may_raise(features), wanted), 1), 2 * w.NECROMANCY)


def improve(plan: Plan) -> None:
    plan.consider(_OPTIONS)
    if len(captors := plan.actors(plan.view.actor.captor)):
        _take_home(plan, captors)


def _take_home(plan: Plan, captors: Selection) -> None:
    prize = floats(captors.others(captors.captive).points) + 1
    away = ~capture.at_home(captors)
    plan.offer(captors, prize * floats(~away & capture.may_try(captors)), Kind.BRAINWASH)
    carriers = captors[plan.offer(captors, prize * floats(away), Kind.MOVE)]
    edge, table = carriers.edge, captors.state.settings.table
    plan.orders.goal[carriers.battles] = home = start_areas.nearest(table, edge, carriers.spot, margin=1.5)
    plan.orders.look[carriers.battles] = home + start_areas.inward(edge) * table.depth


def _per_click(figures: Selection) -> Array:
    """What a click of healing is worth: its share of the figure's price."""
    share: Array = 2 * floats(figures.points) / (figures.click + figures.life)
    return share


def _heal(plan: Plan, actors: Selection, ability: a.Ability) -> None:
    """The friend who would gain most: heal it if it is in reach, and otherwise go to it."""
    features, magic = plan.features, ability.action == "ranged"
    actors = actors[features.has_time[actors.battles] & support.may_heal(actors, ability)]
    if not len(actors):
        return
    needy = (features.wounds > 0) & support.may_be_healed(features, ability)
    rows, index = marked(needy.take(actors.battles, axis=-1))
    healers = actors[index]
    patients = healers.others(rows)
    if not len(patients):
        return
    gap = patients.of(plan.view.gap)
    gains = (
        features.chance(healers.attack, patients.defense)
        * at_most(patients.click, 3)
        * _per_click(patients)
        * w.HEALING
    )
    near = gap < floats(healers.speed) + (healers.range if magic else features.base)
    able = gap <= healers.range + 2 * features.base
    able[able] = support.reaches(healers[able], patients[able], ability)

    for kind, weight in ((Kind.MOVE, 0.35 * floats(near & ~able)), (Kind.RANGED if magic else Kind.CLOSE, able)):
        scores = np.zeros((len(needy), len(actors)), np.float32)
        scores[patients.rows, index] = gains * weight
        rows, value = best_row(scores)
        took = plan.offer(actors, value, kind, None if kind == Kind.MOVE else ability, actors.others(rows))
        plan.orders.heal_by_die[actors.battles[took]] = actors.damage[took] * 2 < DIE


def _regeneration(plan: Plan, actors: Selection) -> None:
    mean_healed = np.array([0, 4, 7, 9, 10], np.float32)[at_most(actors.of(plan.features.wounds), 4)] / 6
    value = mean_healed * _per_click(actors) * plan.features.has_time[actors.battles] * w.REGENERATION
    plan.offer(actors, value, Kind.RITE, a.REGENERATION, actors)


def _necromancy(plan: Plan, actors: Selection) -> None:
    features, state = plan.features, actors.state
    actors = actors[features.has_time[actors.battles] & support.may_raise(actors)]
    cells = state.cell.take(actors.battles, axis=-1)
    clicks = floats((state.click + state.life).take(actors.battles, axis=-1))
    left = np.where(state.cells.rises_whole[cells], np.float32(1), (1 - 3.5 / (clicks + 1)).clip(min=0.05))
    rows, value = best_row(floats(features.fallen.take(actors.battles, axis=-1)) * state.cells.points[cells] * left)
    index = where_true(value * w.NECROMANCY > plan.value[actors.battles])
    value[index] *= support.room_to_rise(actors[index], actors.others(rows)[index])[1]
    index = plan.offer(actors, value * w.NECROMANCY, Kind.RITE, a.NECROMANCY)
    plan.orders.target[actors.battles[index]] = rows[index]
    plan.head_for(actors.battles[index], actors[index].spot)  # so that Nimble leaves it facing as it was


def _magic_levitation(plan: Plan, actors: Selection) -> None:
    """In place of walking, throw a stronger friend at the quarry: it arrives with no token."""
    features, orders = plan.features, plan.orders
    actors = actors[orders.are(Kind.MOVE)[actors.battles] & orders.targets(actors).of(features.foes)]
    around = Neighbours(actors)
    throwable = features.fighters & support.may_be_lifted(features) & ~features.engaged & ~features.shooters
    rows, close_damage = best_row(
        floats(only_if(around.touching & around.of(throwable & features.friends), around.of(features.close_damage)))
    )
    strength = features.strength(actors.others(rows)) * (close_damage > 0)
    far = (orders.targets(actors).spot - actors.others(rows).spot).length > support.LEVITATES / 2
    value = plan.value[actors.battles] * far * 1.5 * strength / (features.strength(actors) + 1)
    if len(index := where_true(value > plan.value[actors.battles])):
        value[index] *= support.set_down(actors.others(rows)[index], orders)[1]
    index = plan.offer(actors, value, Kind.RITE, a.MAGIC_LEVITATION)
    orders.target[actors.battles[index]] = rows[index]


_OPTIONS = {
    a.MAGIC_LEVITATION: _magic_levitation,
    a.HEALING: lambda plan, actors: _heal(plan, actors, a.HEALING),
    a.MAGIC_HEALING: lambda plan, actors: _heal(plan, actors, a.MAGIC_HEALING),
    a.REGENERATION: _regeneration,
    a.NECROMANCY: _necromancy,
}
