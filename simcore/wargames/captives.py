"""Capture and brainwashing."""

import numpy as np

from ..arrays import Mask
from . import areas, dials
from .abilities import DEMORALIZED
from .state import Status
from .warriors import Warriors

BRAINWASHES = 7


def seize(captors: Warriors, targets: Warriors) -> None:
    dials.take_off(targets, Status.CAPTIVE)
    targets.stubborn = False
    targets[~targets.converted].scores_for = captors.owner[~targets.converted]
    captors.captive = targets.rows
    captors.state.captures[captors.battles] += 1
    captors.tell("captured", target=targets)


def at_home(figures: Warriors) -> Mask:
    """In its owner's starting area."""
    state = figures.state
    return areas.holds(state.settings.table, state.edge[figures.owner, figures.battles], figures.spot)


def may_brainwash(captors: Warriors) -> Mask:
    captive = captors.others(captors.captive.clip(min=0))
    allowed: Mask = captors.captor & at_home(captors) & ~captors.has(DEMORALIZED) & ~captive.stubborn
    return allowed


def brainwash(captors: Warriors) -> Warriors:
    """Returns those who could try."""
    state, captors = captors.state, captors[may_brainwash(captors)]
    roll = captors.roll("brainwash", 12)
    won, captive = roll >= BRAINWASHES, captors.others(captors.captive)
    captors.tell("brainwash", target=captive, roll=roll, success=won)
    captors.tell_use("Brainwash", won)
    captive.stubborn = np.bool_(not state.settings.brainwash_retry) & ~won

    masters, converts = captors[won], captive[won]
    converts.scores_for, converts.owner = converts.owner, masters.owner
    converts.converted = True
    state.brainwashings[masters.battles] += 1
    dials.release(masters, masters.spot, "brainwashed")
    return captors
