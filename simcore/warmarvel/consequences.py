"""What actions do to figures: harm, healing, movement and holds."""

import numpy as np

from ..arrays import Array, Mask, at_least, at_most
from .combat import DEAD
from .scene import Figures


def harm(attacker: Figures, target: Figures, lost: Array) -> None:
    before = target.health
    after = at_least(before - lost, DEAD)
    target.health = after

    felled = after <= 0
    if target.wanted("harm"):
        attacker.tell("harm", lost > 0, target=target, lost=at_most(lost, before), felled=felled, health=after)
    if target.state.anyone_grappled or target.state.anyone_flew:
        fallen = target.where(felled)
        end_holds(fallen)
        land(fallen)


def restore(giver: Figures, target: Figures, health: Array | int) -> None:
    giver.tell("healed", target=target, gained=health - target.health, health=health)
    target.health = health


def place(figure: Figures, x: Array, y: Array) -> None:
    figure.x, figure.y = x, y
    tell_position(figure)
    end_holds(figure)


def land(figure: Figures) -> None:
    flier = figure.where(figure.flying)
    flier.flying = False
    tell_position(flier)


def land_to_touch(figure: Figures, target: Figures, touches: Mask | bool = True) -> None:
    """A flier that uses anything of range 0 on a grounded figure lands."""
    if figure.state.anyone_flew and figure.cast.settings.fliers_land:
        land(figure.where(~target.flying & touches))


def tell_position(figure: Figures) -> None:
    if figure.wanted("moved"):
        figure.tell("moved", x=figure.x, y=figure.y, flying=figure.flying)


def hold(holder: Figures, target: Figures, skill: Array) -> None:
    holder.state.anyone_grappled = True
    holder.holding, target.holder, target.grip = np.add(target.rows, 1), np.add(holder.rows, 1), skill
    holder.tell("held", target=target)


def free(captive: Figures) -> None:
    captive.beside(captive.holder - 1).holding = 0
    captive.holder = 0
    captive.tell("freed")


def end_holds(figure: Figures) -> None:
    """A hold ends when either figure moves, is moved or stops standing."""
    if not figure.state.anyone_grappled:
        return
    if captive := figure.where(figure.holder > 0):
        free(captive)
    if holder := figure.where(figure.holding > 0):
        free(holder.beside(holder.holding - 1))
