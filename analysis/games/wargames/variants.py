"""These are the variants of a War Games matchup that questions play: other stats, leadership, tables and rules."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import permutations
from typing import Any

from simcore.arrays import Mask
from simcore.contract import AnyMatchup
from simcore.wargames.model.abilities import COMMAND, DEMORALIZED
from simcore.wargames.model.figures import MOST_STAT, STATS, Army, Click, Dial, Figure
from simcore.wargames.model.settings import Settings, TableSize, Terrain
from simcore.wargames.rules import legality

from ...inputs.values import normalized
from ..adapter import EditableStat, Probe
from .parse.notation import MOST_INCHES, written_stats


class WarGamesEditor:
    """An edit changes one stat all down a dial, or takes an ability away."""

    stats = tuple(EditableStat(stat, helps=stat != "speed") for stat in STATS)

    def shifted(self, figure: Figure, stat: str, notches: int) -> Figure | None:
        changed = figure.redialled(partial(_shifted, stat=stat, by=notches))
        return None if changed == figure else changed

    def shown(self, figure: Figure, stat: str) -> str:
        columns = ([getattr(click, stat) for click in dial.clicks] for dial in figure.dials)
        return " and ".join("/".join("x" if value is None else str(value) for value in each) for each in columns)

    def opening(self, figure: Figure, stat: str) -> int | None:
        return figure.dials[0].clicks[0].stats[STATS.index(stat)]

    def written(self, figure: Figure, stat: str, entry: Mapping[str, Any]) -> dict[str, Any]:
        """Return all of the entry, because a figure with a dial of its own takes nothing from the catalogue."""
        if "sections" not in entry:
            return {**entry, "dial": _lines(figure.dials[0])}
        sections = [
            {key: _lines(dial) if normalized(key) == "dial" else value for key, value in section.items()}
            for section, dial in zip(entry["sections"], figure.dials, strict=True)
        ]
        return {**entry, "sections": sections}

    def probes(self, figure: Figure) -> Iterator[Probe]:
        for stat in STATS:
            if changed := self.shifted(figure, stat, 1):
                yield Probe(f"{stat} +1", "stat", changed)
        for ability in figure.abilities:
            yield Probe(f"without {ability}", "ability", figure.redialled(partial(Click.without, ability=ability)))

    def unique(self, figure: Figure) -> bool:
        return figure.unique

    def printed_points(self, figure: Figure) -> int:
        return figure.points

    def regrouped(self, team: Army, figures: Sequence[Figure], leader: int | None) -> Army:
        return replace(team, figures=tuple(figures))


def _shifted(click: Click, stat: str, by: int) -> Click:
    """A skull or a 0 means that the figure cannot do the thing at all, and no edit crosses that line."""
    value = getattr(click, stat)
    changed: dict[str, Any] = {stat: min(MOST_STAT, max(1, value + by))} if value else {}
    return click._replace(**changed)


def _lines(dial: Dial) -> list[str]:
    return [", ".join(written_stats(click)) for click in dial.clicks]


class WarGamesLeadership:
    """Command is this game's leadership skill."""

    def without(self, team: Army) -> Army:
        figures = (figure.redialled(lambda click: click.without(COMMAND)) for figure in team.figures)
        return replace(team, figures=tuple(figures))

    def skills(self, team: Army) -> Mapping[str, Army]:
        """Keep Command as printed or, in an army with none, give it to the dearest figure for as long as it fights."""
        if any(COMMAND in figure.abilities for figure in team.figures):
            return {COMMAND.name: team}
        chief = max(team.figures, key=lambda figure: (figure.points, figure.key))
        first, *others = chief.dials
        commander = replace(chief, dials=(replace(first, clicks=tuple(map(_commanding, first.clicks))), *others))
        figures = tuple(commander if figure is chief else figure for figure in team.figures)
        return {COMMAND.name: replace(team, figures=figures)}

    def leaders(self, team: Army) -> Mapping[str, Army]:
        return {}

    def skill_of(self, team: Army) -> str:
        return COMMAND.name

    def is_printed(self, team: Army, skill: str) -> bool:
        return self.skills(team)[skill] == team

    def why_idle(self, skill: str, team: int, matchup: AnyMatchup) -> str:
        return "no figure was free to use the extra action, and none was rallied or saved from capture"


def _commanding(click: Click) -> Click:
    return click if DEMORALIZED in click.abilities else click.given(COMMAND)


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
