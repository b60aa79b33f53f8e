"""A captor takes its captive off the table, and may brainwash it at home. `health` says how a captive goes free."""

import numpy as np

from ..engine.selection import Selection
from ..engine.state import Status
from ..orders import Orders
from . import health, legality

BRAINWASHES = 7  # or more, on a d12


def seize(targets: Selection, orders: Orders) -> None:
    if not len(targets):
        return
    captors = orders.actors(targets)
    health.remove_from_table(targets, Status.CAPTIVE)
    targets.brainwash_barred = False
    targets[~targets.converted].scores_for = captors.owner[~targets.converted]
    captors.captive = targets.rows
    captors.state.captures[captors.battles] += 1
    captors.emit("captured", target=targets)


def brainwash(captors: Selection, orders: Orders) -> Selection:
    """Return the captors that were allowed to try."""
    state = captors.state
    captors = captors[legality.may_brainwash(captors)]
    roll = captors.roll("brainwash", 12)
    won = roll >= BRAINWASHES
    captives = captors.others(captors.captive)
    captors.emit("brainwash", target=captives, roll=roll, success=won)
    orders.emit_use(captors, won)
    captives.brainwash_barred = np.bool_(not state.settings.brainwash_retry) & ~won

    masters, converts = captors[won], captives[won]
    converts.scores_for, converts.owner = converts.owner, masters.owner
    converts.converted = True
    state.brainwashings[masters.battles] += 1
    health.release(masters, masters.spot, "brainwashed")
    return captors
