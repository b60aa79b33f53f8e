"""A written file must hold just what was measured. This module checks that, and says how to play the file again."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from simcore.contract import Figure, Team

from ..games import adapter_for
from ..inputs.errors import InputError
from ..inputs.values import quoted
from ..loading.collections import FigurePool
from ..loading.edits import Edits
from ..loading.figure_pools import pool_rosters
from ..loading.roster_reader import read_team, written_out
from ..loading.rosters import Roster
from ..loading.teams import RosterLike, expand, load_roster, load_team
from .sheet_copies import NewColumn, Origin


class MeasuredRoster(NamedTuple):
    """This is a roster as it was measured, and where it came from."""

    roster: Roster
    team: Team | None = None  # as it was played; None for part of a pool, whose figures played in all kinds of team
    origin: Origin | None = None
    new_leader: bool = False  # a fix chose its leader

    def check(self, written: RosterLike) -> str | None:
        """Raise `InputError` unless this reads as what was measured. Return any leader that `--leader` must name."""
        if self.team is None:
            _compare(_one_by_one(load_roster(written)), _one_by_one(self.roster))
            return None
        team = load_team(written)
        _compare(team.figures, self.team.figures)
        if _leader(team) == (leader := _leader(self.team)):
            return None
        if leader and self.origin and self.origin.pick and not self.new_leader:
            return leader
        raise InputError(f"{quoted(self.team.name)} would not be led by {quoted(leader) if leader else 'nobody'}.")


def origins_of(rosters: Iterable[RosterLike]) -> list[Origin | None]:
    return list(map(Origin.of, expand(rosters)))


def sheets_of_pool(pool: Sequence[RosterLike], edit: Edits) -> list[MeasuredRoster]:
    """Return those of a pool's rosters that came from sheets, as edited."""
    if not any(origins := origins_of(pool)):
        return []
    rosters = pool_rosters(pool, edit)
    return [MeasuredRoster(roster, origin=origin) for roster, origin in zip(rosters, origins, strict=True) if origin]


def column_of(heading: str, pool: FigurePool, values: Mapping[str, object]) -> NewColumn:
    return NewColumn(heading, [(pool.figure(name), value) for name, value in values.items()])


def _one_by_one(roster: Roster) -> list[Figure]:
    game, figures = roster.adapter.game.name, written_out(roster)["figures"]
    singles = ({"name": "Pool", "game": game, "figures": [each | {"count": 1}]} for each in figures)
    return [read_team(Roster.of(each), roster.source).figures[0] for each in singles]


def _compare(read: Sequence[Figure], measured: Sequence[Figure]) -> None:
    """The order of a roster's figures changes no battle."""
    ours, theirs = (sorted((each.name, each.profile) for each in figures) for figures in (read, measured))
    if ours != theirs:
        name, _ = min(set(theirs) - set(ours) or set(ours) - set(theirs) or ours)
        raise InputError(f"{quoted(name)} would not play as it was measured.")


def _leader(team: Team) -> str | None:
    place = adapter_for(team.game).leader_of(team)
    return None if place is None else team.figures[place].name
