"""War Games' other readings and tables, and the armies to which a reading cannot matter."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import permutations
from typing import Any

from simcore.contract import AnyMatchup
from simcore.wargames.model.abilities import NECROMANCY, Ability
from simcore.wargames.model.figures import MAGE_SPAWN, Army
from simcore.wargames.model.settings import Settings, TableSize, Terrain
from simcore.wargames.rules.legality import RANGED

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
    match setting:
        case "ranged_formation_bonus" if _most_shooters(matchup.teams) < RANGED.start:
            return f"no faction has {RANGED.start} shooters who could form up"
        case "brainwash_retry" if not any(_can_capture(*pair) for pair in permutations(matchup.teams, 2)):
            return "nobody can be captured"
        case "kills_score" if not any(map(_can_raise, matchup.teams)):
            return "nobody can raise the fallen"
    return None


def _most_shooters(armies: Sequence[Army]) -> int:
    """Of one faction, over all the armies: a convert may join its faction's formations."""
    shooters = [each for army in armies for each in army.figures if len(each.dials) == 1 and each.dials[0].range]
    factions = Counter(figure.faction.casefold() for figure in shooters)
    return max((count for faction, count in factions.items() if faction != MAGE_SPAWN), default=0)


def _can_capture(captors: Army, captives: Army) -> bool:
    return _ever_without(captors, lambda ability: ability.never_captor) and _ever_without(
        captives, lambda ability: ability.never_captive
    )


def _can_raise(army: Army) -> bool:
    return any(len(figure.dials) == 1 and NECROMANCY in figure.abilities for figure in army.figures)


def _ever_without(army: Army, forbids: Callable[[Ability], bool]) -> bool:
    clicks = (click for figure in army.figures if len(figure.dials) == 1 for click in figure.dials[0].clicks)
    return any(not any(map(forbids, click.showing)) for click in clicks)
