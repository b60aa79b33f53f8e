"""This module gives each team in a sheet the same keys and values that its roster in TOML would have."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, Self

from ..errors import MOST_FAULTS_SHOWN, Faults, InputError
from ..values import normalized, one_of, quoted
from .headings import TEAM_KEYS, Record, agreed, is_marked
from .records import Layouts, Sheet, read_sheets

if TYPE_CHECKING:
    from pandas import DataFrame

_STOPS = ".,;:"


class SheetTeam(NamedTuple):
    table: dict[str, Any]
    faults: Sequence[str]  # that stop it playing as a team, though its figures may serve in a pool
    parts: Sequence[tuple[Sheet, Sequence[Record]]]  # its rows in each table of its tab

    @property
    def sheet(self) -> Sheet:
        return self.parts[0][0]

    @property
    def records(self) -> list[Record]:
        return [record for _, records in self.parts for record in records]


@dataclass(frozen=True)
class SheetTeams:
    name: str
    teams: Sequence[SheetTeam]
    unread_tabs: Sequence[str]

    @property
    def names(self) -> list[str]:
        return [team.table["name"] for team in self.teams]

    @property
    def own_columns(self) -> dict[str, list[str]]:
        own: dict[str, list[str]] = {}
        for sheet in (sheet for team in self.teams for sheet, _ in team.parts if sheet.own_columns):
            own[sheet.label] = list(dict.fromkeys([*own.get(sheet.label, ()), *sheet.own_columns]))
        return own

    def only(self, name: str) -> Self:
        named = [team for team in self.teams if normalized(team.table["name"]) == normalized(name)]
        if len(named) > 1:
            both = f"{named[0].sheet.label} and {named[1].sheet.label}"
            raise InputError(f"{quoted(name)} is in both {both}. Rename one.")
        return replace(self, teams=[one_of(name, dict(zip(self.names, self.teams, strict=True)), "team")])

    def apart(self) -> list[Self]:
        return [replace(self, teams=[team]) for team in self.teams]

    def together(self) -> Mapping[str, Any]:
        """Return one roster with the figures of every team."""
        if len(self.teams) == 1:
            return self.teams[0].table
        shared = {key: value for key, value in self.teams[0].table.items() if key != "leader"}
        return shared | {"name": self.name, "figures": [each for team in self.teams for each in team.table["figures"]]}

    def check_teams(self) -> None:
        if faults := dict.fromkeys(fault for team in self.teams for fault in team.faults):
            raise InputError(*faults)


def teams_in(source: "Path | DataFrame", layouts: Layouts) -> SheetTeams:
    """Read a sheet's teams. With no `team` column, each is named after its file or, among several tabs, its tab."""
    name = source.stem if isinstance(source, Path) else str(source.attrs.get("name", "Team"))
    sheets, unread_tabs = read_sheets(source, layouts)
    faults, teams = Faults(), list[SheetTeam]()
    tabs = [list(tables) for _, tables in groupby(sheets, lambda sheet: sheet.label)]
    for tables in tabs:
        with faults.at():
            strays = Faults()
            for team, parts in _by_team(tables, strays).items():
                with faults.at():
                    unnamed = tables[0].grid.title if len(tabs) > 1 else name
                    teams += _team(team or unnamed, parts, strays.found)
    faults.raise_any()
    if not teams:
        raise InputError(f"{sheets[0].place(sheets[0].heading_row)}: there are no figures under these headings.")
    return SheetTeams(name, teams, unread_tabs)


def _by_team(tables: Sequence[Sheet], strays: Faults) -> dict[str, list[tuple[Sheet, list[Record]]]]:
    """Group the rows by team. If each team's name is written just once, it holds for the rows below it."""
    rows = [(sheet, record) for sheet in tables for record in sheet.records]
    typed = [record["team"] for _, record in rows if record.typed("team")]
    named = list(map(_team_key, typed))
    fills_down = len(set(named)) == len(named)
    teams: dict[str, list[tuple[Sheet, list[Record]]]] = {}
    spellings: dict[str, str] = {}
    for name in sorted(typed, key=lambda name: name[-1] in _STOPS):
        spellings.setdefault(_team_key(name), name)
    team = figure = ""
    for sheet, record in rows:
        goes_on = not record["name"] or (sheet.layout.rows_share_a_name and record["name"] == figure)
        if record["team"]:
            team = spellings.setdefault(_team_key(record["team"]), record["team"])
        elif named and not (team and (fills_down or goes_on)):
            strays.add(record["team"].place, "this figure has no team, though others have. Fill it in.")
        figure, parts = record["name"] or figure, teams.setdefault(team, [])
        if not parts or parts[-1][0] is not sheet:
            parts.append((sheet, []))
        parts[-1][1].append(record)
    return teams


def _team_key(name: str) -> str:
    """A stray full stop makes no other team."""
    return normalized(name).rstrip(_STOPS)


def _team(name: str, parts: Sequence[tuple[Sheet, list[Record]]], strays: list[str]) -> Iterator[SheetTeam]:
    layout, records = parts[0][0].layout, [record for _, records in parts for record in records]
    if other := next((sheet for sheet, _ in parts if sheet.layout is not layout), None):
        raise InputError(f"{other.place(other.heading_row)}: these are another game's headings. Give it its own tab.")
    catalog = agreed(records, "catalog") or next(filter(None, (sheet.catalog for sheet, _ in parts)), None)
    parts = [(sheet, [each for each in rows if each.filled(*each.cells.keys() - TEAM_KEYS)]) for sheet, rows in parts]
    records = [record for _, records in parts for record in records]
    figures = layout.figures(records, bool(catalog)) if records else []
    if playing := [figure for figure in figures if figure.get("count") != "0"]:
        faults, table = Faults(), {"name": name, "game": layout.game}
        table |= {"catalog": str(catalog)} if catalog else {}
        with faults.at():
            table |= _leader([record for record in records if record["count"] != "0"])
        yield SheetTeam({**table, "figures": playing}, [*strays[:MOST_FAULTS_SHOWN], *faults.found], parts)


def _leader(records: Sequence[Record]) -> dict[str, str]:
    """Find the leader, who is marked by a tick in its own row, or by its name in any row."""
    names, leaders = {normalized(record["name"]) for record in records}, dict[str, Record]()
    for record in records:
        if (mark := record["leader"]) and normalized(mark) in names and len(mark) > 1:
            leaders.setdefault(str(mark), record)
        elif normalized(mark) == "leader" or is_marked(mark):
            leaders.setdefault(str(record["name"]), record)
    if len(set(map(normalized, leaders))) > 1:
        first, *_, last = leaders.values()
        raise InputError(f"{last['leader'].place}: a team has one leader, and row {first.number} marks another.")
    return {"leader": min(leaders)} if leaders else {}
