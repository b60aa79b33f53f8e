"""War Games' other readings and tables, and the armies to which a reading cannot matter."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import permutations
from types import MappingProxyType
from typing import Any

from simcore.contract import AnyMatchup
from simcore.wargames.model.abilities import NECROMANCY, Ability
from simcore.wargames.model.figures import MAGE_SPAWN, Army
from simcore.wargames.model.settings import Settings, TableSize, Terrain
from simcore.wargames.rules.legality import RANGED

from ..readings import Readings
from .parse.notation import MOST_INCHES

_WORDS = {
    "dice=wargames": "attacks use the War Games dice",
    "dice=unlimited": "attacks use Unlimited's 2d6",
    "base": "bases are {} inches across",
    "ranged_formation_bonus": "a ranged formation adds {} a member",
    "brainwash_retry=true": "brainwashing may be tried again",
    "brainwash_retry=false": "brainwashing has one try",
    "kills_score=at_once": "every kill scores, even if the figure is raised",
    "kills_score=at_end": "raising a figure takes back the points for its kill",
    "table": "the table is {}",
}


class WarGamesReadings:
    numbers = MappingProxyType({"base": (1.2, 1.4, 1.6), "build": (), "actions": ()})  # the players choose those two
    words = _WORDS

    def resized(self, settings: Settings, scale: float) -> dict[str, Any]:
        """Placed terrain keeps its size, and its place in proportion."""
        old = settings.table
        new = TableSize(*(min(MOST_INCHES, round(side * scale)) for side in (old.width, old.depth)))
        if not isinstance(settings.terrain, Terrain):
            return {"table": new}
        across, up = new.width / old.width, new.depth / old.depth
        moved = (replace(piece, x=piece.x * across, y=piece.y * up) for piece in settings.terrain)
        return {"table": new, "terrain": Terrain(moved)}

    def why_idle(self, setting: str, matchup: AnyMatchup) -> str | None:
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


READINGS: Readings = WarGamesReadings()
