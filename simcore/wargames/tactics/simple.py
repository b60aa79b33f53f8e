"""`simple` is the baseline: it closes in and attacks. It never pushes, captures, heals or forms up."""

from ...arrays import count
from ..engine.state import State
from ..orders import Orders
from .features import ActorView, Features, best_row, floats


def simple(state: State) -> Orders:
    """Of the figures with no token, one that can attack goes first, and otherwise the one nearest to the enemy."""
    features = Features(state)
    willing = features.fresh & features.would_engage
    rows, priority = best_row(floats(willing) * features.plain_priorities)
    view = ActorView(features, rows, priority > 0)

    nearness = state.tie_break / (view.gap + 1)
    engages, orders = view.engage(lambda among: nearness * floats(among))
    view.roll_for_damage(orders, engages)
    orders.last = count(willing) == 1
    return orders
