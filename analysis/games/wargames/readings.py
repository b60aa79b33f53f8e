"""Resize War Games' table, and say when a reading of the rules cannot matter to a matchup."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import permutations
from typing import Any

from simcore.arrays import Mask
from simcore.contract import AnyMatchup
from simcore.wargames.model.figures import Army, Figure
from simcore.wargames.model.settings import Settings, TableSize, Terrain
from simcore.wargames.rules import legality

from .parse.notation import MOST_INCHES


def resized(settings: Settings, scale: float) -> dict[str, Any]:
    """Placed terrain keeps its size, and its place in proportion."""
    old = settings.table
    new = TableSize(*(min(MOST_INCHES, round(side * scale)) for side in (old.width, old.depth)))
    if not isinstance(settings.terrain, Terrain):
        return {"table": new}
    across, up = new.width / old.width, new.depth / old.depth
    moved = (replace(piece, x=piece.x * across, y=piece.y * up) for piece in settings.terrain)
    return {"table": new, "terrain": Terrain(moved)}


def why_idle(setting: str, matchup: AnyMatchup) -> str | None:
    armies, fewest = matchup.teams, legality.RANGED_FORMATION.start
    match setting:
        case "ranged_formation_bonus" if _most_shooters(armies) < fewest:
            return f"no faction has {fewest} shooters who could form up"
        case "brainwash_retry" if not any(_can_capture(*pair) for pair in permutations(armies, 2)):
            return "nobody can be captured"
        case "kills_score" if not any(_ever(legality.may_raise, army.figures) for army in armies):
            return "nobody can raise the fallen"
    return None


def _most_shooters(armies: Sequence[Army]) -> int:
    """Count the largest faction's shooters over all the armies, since a convert may join its faction's formations."""
    shooters = [figure for army in armies for figure in army.figures if figure.dials[0].range]
    factions = Counter(figure.faction.casefold() for figure in shooters if _ever(legality.may_form, [figure]))
    return max(factions.values(), default=0)


def _can_capture(captors: Army, captives: Army) -> bool:
    return _ever(legality.may_take_captive, captors.figures) and _ever(legality.may_be_captured, captives.figures)


def _ever(allowed: Callable[[legality.Dials], Mask], figures: Sequence[Figure]) -> bool:
    """Return whether any click of any of these figures meets a condition of the rules."""
    clicks = ((figure, dial, click) for figure in figures for dial in figure.dials for click in dial.clicks)
    return any(allowed(legality.PrintedClick(*each)) for each in clicks)
