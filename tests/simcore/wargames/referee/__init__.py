"""An independent referee: it follows a battle's events one figure at a time, and shares no code with the engine."""

from tests.simcore.wargames.referee.battle import Referee

__all__ = ["Referee"]
