"""A user may write a tactic in Python. The rules refuse an illegal order, but must first be able to read it."""

import numpy as np

from ...contract import RulesError
from ...scripts import PythonTactic
from ..engine.state import NONE, State
from ..model.abilities import ABILITIES
from ..orders import Kind, Orders


def checked(tactic: PythonTactic, state: State) -> Orders:
    orders, last_row = tactic.code(state), len(state.x) - 1
    if not isinstance(orders, Orders) or np.shape(orders.kind) != (len(state),):
        raise RulesError(f"The tactic '{tactic}' must return Orders(len(state)), with an order for each battle.")
    limits = {"kind": (0, max(Kind).value), "using": (0, len(ABILITIES))}
    limits |= dict.fromkeys(("actor", "target"), (0, last_row))
    limits |= dict.fromkeys(("partners", "more_targets"), (NONE, last_row))
    for field, (low, high) in limits.items():
        values = np.asarray(getattr(orders, field))
        if values.dtype.kind not in "iu" or values.min() < low or values.max() > high:
            raise RulesError(f"The tactic '{tactic}' must give `{field}` as whole numbers from {low} to {high}.")
    if not all(np.isfinite(z).all() for point in (orders.goal, orders.look) for z in (point.x, point.y)):
        raise RulesError(f"The tactic '{tactic}' must give `goal` and `look` as points, in inches.")
    if not np.all(orders.pace >= 0):
        raise RulesError(f"The tactic '{tactic}' must give `pace` as inches, from 0.")
    readable = Orders(len(state))
    readable.fill(np.arange(len(state)), orders)
    return readable
