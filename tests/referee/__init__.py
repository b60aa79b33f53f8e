"""A plain referee for WarMarvel. It imports nothing from the engine, and reads only a matchup's printed values.

    battle   rounds, turns and the final record        setup    starting areas and turn order
    actions  what is legal, and what follows           attacks  the same, for attacks
    pools    which pool each roll uses                 table    figures, leadership and distances
    telling  the events of one action                  simple   what that tactic must do

A new modifier belongs in `pools`, a new action in `actions.ACTIONS`, and who is a friend or how far away in `table`.
"""

from .battle import judge
from .telling import Foul

__all__ = ["Foul", "judge"]
