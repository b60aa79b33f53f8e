"""These functions load what a user names (files, bundled rosters, folders, picks and allies) as teams or a pool."""

import os
from collections.abc import Iterable, Mapping, Sequence
from contextlib import nullcontext, suppress
from dataclasses import is_dataclass, replace
from functools import partial
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol, TypeAlias, TypeGuard, Union, runtime_checkable

from simcore.contract import Team

from ..games import OWN_GAMES, adapter_for, game_named
from ..inputs.errors import InputError, read_each
from ..inputs.sheets.grids import is_frame, is_sheet
from ..inputs.values import can_read, hint, normalized, quoted, value_of, without_keys
from .catalogues import Catalogue, catalogue_named, find_catalogue, uncounted
from .collections import FigurePool, open_collection, picked
from .edits import Edits, edited
from .roster_reader import read_team, written_out
from .rosters import Roster, bundled_paths, is_scenario, rosters_in
from .sides import Pick, allies_in, pick_in

if TYPE_CHECKING:
    from pandas import DataFrame

# A tuple holds allies.
RosterLike: TypeAlias = Union[str, os.PathLike[str], Mapping[str, Any], "DataFrame", Team, tuple["RosterLike", ...]]
MOST_ROSTERS = 200


def load_roster(roster: RosterLike) -> Roster:
    """Return the roster of a path, a bundled name, a pick such as `heroes:Ox,2xDrone`, a mapping or a team."""
    if isinstance(roster, str) and (pick := pick_in(roster)):
        return _team_or_figures(pick)
    if isinstance(roster, str | os.PathLike) or is_frame(roster):
        return Roster.load(roster)
    if isinstance(roster, Mapping):
        written = roster if isinstance(roster, Roster) else Roster.of(roster)
        return _from_frame(written) if is_frame(value_of(written, "catalog")) else written
    if not _is_team(roster):
        raise InputError(f"{quoted(roster)} is not a roster. Give a path, a bundled name or a Roster.")
    adapter = adapter_for(roster.game)
    described = adapter.describe(roster).data  # which may also give totals, such as points
    return Roster.of({key: value for key, value in described.items() if adapter.roster_form.field_of(key)})


def load_team(roster: RosterLike) -> Team:
    if _is_team(roster):
        return roster
    written = load_roster(roster).one_team()
    if is_scenario(written):
        raise InputError(f"{written.source}: this is a scenario, not a roster. Give it with --scenario.")
    return read_team(written)


def load_teams(rosters: Iterable[RosterLike], edit: Edits = None) -> list[Team]:
    """Load every team named, or raise the faults of all at once. A folder, or a game, stands for its rosters."""
    expanded = expand(rosters)
    if len(expanded) > MOST_ROSTERS:
        raise InputError(f"there are {len(expanded):,} rosters, and the limit is {MOST_ROSTERS}.")
    teams = read_each(load_team, expanded)
    if not edit:
        return teams
    return load_teams(edited(list(map(load_roster, expanded)), [team.name for team in named_apart(teams)], edit))


def sides_of(rosters: Iterable[RosterLike]) -> list[list[RosterLike]]:
    """Return the rosters of each side: one, or several for allies, who are written `a+b` or as a tuple."""
    sides: list[list[RosterLike]] = []
    for argument in arguments_in(rosters):
        members = expand([argument])
        allied = isinstance(argument, tuple) or (isinstance(argument, str) and len(_allies(argument)) > 1)
        sides += [members] if allied and members else [[member] for member in members]
    return sides


def arguments_in(rosters: Any) -> list[RosterLike]:
    """Flatten lists of rosters as `as_list` does, but keep allies together."""
    if _is_one(rosters):
        return [rosters]
    return [each for given in rosters for each in ([given] if isinstance(given, tuple) else arguments_in(given))]


def expand(rosters: Iterable[RosterLike]) -> list[RosterLike]:
    """Return one item for each team, in place of folders, games, allies and sheets of several teams."""
    expanded: list[RosterLike] = []
    for roster in as_list(rosters):
        if isinstance(roster, str | os.PathLike) and os.path.isdir(folder := os.path.expanduser(roster)):
            if not (found := rosters_in(Path(folder))):
                raise InputError(f"{os.fspath(roster)}: this folder holds no rosters, in TOML or in sheets.")
            expanded += expand(found)
        elif isinstance(roster, str) and roster in OWN_GAMES and not os.path.exists(roster):
            expanded += bundled_names(roster)
        elif isinstance(roster, str) and len(allies := _allies(roster)) > 1:
            expanded += expand(allies)
        else:
            expanded += _teams_if_sheet(roster)
    return expanded


def unread_in(rosters: Iterable[RosterLike]) -> dict[str, Any]:
    """Return the keys of a result's JSON that name what was left unread in these rosters' sheets and catalogues."""
    written = [_as_written(each) for each in expand(rosters) if not _is_team(each)]
    catalogues = [value_of(each, "catalog") for each in written if is_frame(value_of(each, "catalog"))]
    catalogues += dict.fromkeys(filter(_is_sheet, map(_catalogue_file, written)))
    sheets = [each.sheet for each in (*written, *map(Roster.load, catalogues)) if each.sheet]
    unread = {
        "own_columns": {label: own for sheet in sheets for label, own in sheet.own_columns.items()},
        "unread_tabs": list(dict.fromkeys(tab for sheet in sheets for tab in sheet.unread_tabs)),
    }
    return {key: names for key, names in unread.items() if names}


def _as_written(roster: Any) -> Roster:
    """Return all of the file or table that a roster comes from, with its catalogue unopened."""
    if isinstance(roster, str | os.PathLike):
        pick = pick_in(roster) if isinstance(roster, str) else None
        return open_collection(pick.collection if pick else roster)
    if is_frame(roster):
        return Roster.load(roster)
    return roster if isinstance(roster, Roster) else Roster.of(roster)


def _catalogue_file(roster: Roster) -> Path | None:
    if is_frame(value_of(roster, "catalog")) or not (named := catalogue_named(roster)):
        return None
    return find_catalogue(named, roster.folder)


def bundled_names(game: str | None = None) -> list[str]:
    """Return the names of the bundled rosters, of one game or of all."""
    games = {name: game_named(value_of(Roster.load(path), "game")) for name, path in bundled_paths().items()}
    return [name for name, its_game in games.items() if game is None or its_game == game_named(game)]


def as_list(rosters: Any) -> list[RosterLike]:
    """Return one roster, several, or lists of them, as a flat list."""
    if _is_one(rosters):
        return [rosters]
    return [roster for each in rosters for roster in as_list(each)]


def named_apart(teams: list[Team]) -> list[Team]:
    """Rename the second team of one name "Name (2)", and so on."""
    names = [team.name for team in teams]
    for place, name in enumerate(names):
        if name in names[:place]:
            names[place] = next(new for number in count(2) if (new := f"{name} ({number})") not in names)
    return [replace(team, name=name) for team, name in zip(teams, names, strict=True)]


def _teams_if_sheet(roster: RosterLike) -> Sequence[RosterLike]:
    """A sheet with faults is left as it is, to be reported with the others', or to serve as a pool."""
    if _is_sheet(roster) or isinstance(roster, Roster):
        with suppress(InputError):
            return load_roster(roster).teams()
    return [roster]


def _team_or_figures(pick: Pick) -> Roster:
    """After the colon, a team of a sheet comes before a figure of the same name."""
    names = sheet.names if is_sheet(Path(pick.collection)) and (sheet := Roster.load(pick.collection).sheet) else []
    if normalized(pick.figures) in map(normalized, names):
        return Roster.load(pick.collection, pick.figures)
    try:
        return picked(pick)
    except InputError as error:
        if len(names) < 2:
            raise
        teams = f"{pick.collection}: nor is there a team {quoted(pick.figures)}. {hint(pick.figures, names)}"
        raise InputError(*error.faults, teams) from None


def _allies(argument: str) -> list[str]:
    return allies_in(argument, partial(can_read, load_roster))


def _from_frame(roster: Roster) -> Roster:
    """Write out the figures of a roster whose catalogue is a DataFrame."""
    pool = FigurePool([Roster.load(value_of(roster, "catalog"))])
    catalogue = Catalogue("the DataFrame", list(map(pool.figure, pool.names)))
    return written_out(Roster.of({"game": pool.game, **roster}), catalogue)


def _is_sheet(roster: object) -> bool:
    return is_frame(roster) or (isinstance(roster, str | os.PathLike) and is_sheet(Path(roster)))


def _is_one(rosters: object) -> bool:
    return isinstance(rosters, str | Mapping) or is_frame(rosters) or not isinstance(rosters, Iterable)


@runtime_checkable
class _Team(Team, Protocol):
    """`isinstance` can test for this, as it cannot for the contract's own protocol."""


def _is_team(roster: object) -> TypeGuard[Team]:
    return is_dataclass(roster) and isinstance(roster, _Team)


MOST_FIGURES = 500


def load_pool(pool: RosterLike | Iterable[RosterLike], edit: Edits = None) -> FigurePool:
    """Load every figure of a collection, a catalogue, a roster, a folder of rosters, or a list of these."""
    return FigurePool(pool_rosters(pool, edit))


def pool_rosters(pool: RosterLike | Iterable[RosterLike], edit: Edits = None) -> list[Roster]:
    """Return the rosters that a pool is made of, as edited."""
    rosters = list(map(_opened, expand(as_list(pool))))
    return edited(rosters, [str(value_of(roster, "name")) for roster in rosters], edit) if edit else rosters


def collection_parts(roster: RosterLike) -> list[Roster]:
    """Split collectors' data, or more entries than a team may have, into rosters. Return none for any other."""
    is_data = isinstance(roster, str | os.PathLike) and str(roster).lower().endswith(".json")
    with nullcontext() if is_data else suppress(InputError):  # a roster's faults are told when it is read
        written = _opened(roster)
        figures, most = value_of(written, "figures"), written.adapter.figure_form.most_figures
        if is_data and not 0 < len(figures) <= MOST_FIGURES:
            fix = "Check an army that takes figures from it."
            fault = f"it has {len(figures):,} figures, and from 1 to {MOST_FIGURES} can be shown."
            raise InputError(f"{roster}: {fault} {fix}")
        is_large = isinstance(figures, list) and most < len(figures) <= MOST_FIGURES
        if is_data or (is_large and not value_of(written, "leader")):
            return [_part(written, figures, first, most) for first in range(0, len(figures), most)]
    return []


def _part(collection: Roster, figures: list[Any], first: int, most: int) -> Roster:
    taken = [uncounted(each) if isinstance(each, Mapping) else each for each in figures[first : first + most]]
    name = f"{value_of(collection, 'name') or 'Collection'!s:.60}, {first + 1} to {first + len(taken)}"
    own = {"name": name, "game": collection.adapter.game.name, "figures": taken}
    return Roster.of(without_keys(collection, *own) | own, collection.path)


def _opened(roster: RosterLike) -> Roster:
    if isinstance(roster, str | os.PathLike) and not pick_in(str(roster)):
        return open_collection(roster)
    return load_roster(roster)
