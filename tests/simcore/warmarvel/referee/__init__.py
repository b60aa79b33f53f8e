"""A plain referee for WarMarvel. It imports nothing from the engine, and reads only a matchup's printed values.

    battle   rounds, turns and the final record        setup    starting areas and turn order
    actions  what is legal, and what follows           attacks  the same, for attacks
    pools    which pool each roll uses                 table    figures, sides and leadership
    telling  the events of one action                  simple   what that tactic must do
    powers   boosts, immunities and regeneration       results  what a hit does
    ground   distances, routes and lines               scenario arrivals, routs and other wins

A new modifier belongs in `pools`, a new action in `actions.ACTIONS`, and who is a friend in `table`.
"""

from tests.simcore.warmarvel.referee.battle import judge
from tests.simcore.warmarvel.referee.telling import Foul

__all__ = ["Foul", "judge"]
