"""Capture and brainwashing."""

import numpy as np

from ...arrays import Mask, at_least
from ..engine.selection import Selection
from ..engine.state import Status
from ..model import start_areas
from ..model.abilities import DEMORALIZED
from . import damage

BRAINWASHES = 7


def seize(captors: Selection, targets: Selection) -> None:
    damage.remove_from_table(targets, Status.CAPTIVE)
    targets.brainwash_failed = False
    targets[~targets.converted].scores_for = captors.owner[~targets.converted]
    captors.captive = targets.rows
    captors.state.captures[captors.battles] += 1
    captors.emit("captured", target=targets)


def at_home(figures: Selection) -> Mask:
    """In its owner's starting area."""
    return start_areas.holds(figures.state.settings.table, figures.edge, figures.spot)


def may_try(captors: Selection) -> Mask:
    """To brainwash its captive, once it is home."""
    captive = captors.others(at_least(captors.captive, 0))
    allowed: Mask = captors.captor & ~captors.has(DEMORALIZED) & ~captive.brainwash_failed
    return allowed


def may_brainwash(captors: Selection) -> Mask:
    return may_try(captors) & at_home(captors)


def brainwash(captors: Selection) -> Selection:
    """Returns those who could try."""
    state, captors = captors.state, captors[may_brainwash(captors)]
    roll = captors.roll("brainwash", 12)
    won, captive = roll >= BRAINWASHES, captors.others(captors.captive)
    captors.emit("brainwash", target=captive, roll=roll, success=won)
    captors.emit_use("Brainwash", won)
    captive.brainwash_failed = np.bool_(not state.settings.brainwash_retry) & ~won

    masters, converts = captors[won], captive[won]
    converts.scores_for, converts.owner = converts.owner, masters.owner
    converts.converted = True
    state.brainwashings[masters.battles] += 1
    damage.release(masters, masters.spot, "brainwashed")
    return captors
