"""The teams in a sheet, as the same keys and values that TOML gives."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, Self

from .errors import MOST_FAULTS_SHOWN, Faults, InputError
from .headings import TEAM_KEYS, Record, agreed, is_marked
from .sheets import Sheet, read_sheets
from .values import folded, one_of, quoted

if TYPE_CHECKING:
    from pandas import DataFrame


class SheetTeam(NamedTuple):
    table: dict[str, Any]
    faults: Sequence[str]  # that stop it playing as a team, though its figures may serve in a pool
    sheet: Sheet
    records: Sequence[Record]


@dataclass(frozen=True)
class SheetTeams:
    name: str
    teams: Sequence[SheetTeam]

    @property
    def names(self) -> list[str]:
        return [team.table["name"] for team in self.teams]

    @property
    def own_columns(self) -> dict[str, list[str]]:
        return {team.sheet.label: team.sheet.own_columns for team in self.teams if team.sheet.own_columns}

    def only(self, name: str) -> Self:
        named = [team for team in self.teams if folded(team.table["name"]) == folded(name)]
        if len(named) > 1:
            raise InputError(
                f"{quoted(name)} is in both {named[0].sheet.label} and {named[1].sheet.label}. Rename one."
            )
        return replace(self, teams=[one_of(name, dict(zip(self.names, self.teams, strict=True)), "team")])

    def apart(self) -> list[Self]:
        return [replace(self, teams=[team]) for team in self.teams]

    def together(self) -> Mapping[str, Any]:
        if len(self.teams) == 1:
            return self.teams[0].table
        shared = {key: value for key, value in self.teams[0].table.items() if key != "leader"}
        return shared | {"name": self.name, "figures": [each for team in self.teams for each in team.table["figures"]]}

    def check_teams(self) -> None:
        if faults := dict.fromkeys(fault for team in self.teams for fault in team.faults):
            raise InputError(*faults)


def teams_in(source: "Path | DataFrame") -> SheetTeams:
    """With no `team` column, a team takes the name of its file or, in a workbook of several, of its tab."""
    name = source.stem if isinstance(source, Path) else str(source.attrs.get("name", "Team"))
    sheets, faults, teams = read_sheets(source), Faults(), list[SheetTeam]()
    for sheet in sheets:
        with faults.at():
            strays = Faults()
            for team, records in _by_team(sheet, strays).items():
                with faults.at():
                    unnamed = sheet.grid.title if len(sheets) > 1 else name
                    teams += _team(sheet, team or unnamed, records, strays.found)
    faults.raise_any()
    if not teams:
        raise InputError(f"{sheets[0].place(sheets[0].heading_row)}: there are no figures under these headings.")
    return SheetTeams(name, teams)


def _by_team(sheet: Sheet, strays: Faults) -> dict[str, list[Record]]:
    """If each team's name is written just once, as in merged cells, it holds for the rows below it."""
    named = [folded(record["team"]) for record in sheet.records if record["team"]]
    fills_down = len(set(named)) == len(named)
    teams: dict[str, list[Record]] = {}
    spellings, team, figure = dict[str, str](), "", ""
    for record in sheet.records:
        goes_on = sheet.layout.rows_share_a_name and record["name"] in ("", figure)
        if record["team"]:
            team = spellings.setdefault(folded(record["team"]), record["team"])
        elif named and not (team and (fills_down or goes_on)):
            strays.add(record["team"].place, "this figure has no team, though others have. Fill it in.")
        figure = record["name"] or figure
        teams.setdefault(team, []).append(record)
    return teams


def _team(sheet: Sheet, name: str, records: Sequence[Record], strays: list[str]) -> Iterator[SheetTeam]:
    catalog = agreed(records, "catalog") or sheet.catalog
    records = [each for each in records if any(cell for key, cell in each.cells.items() if key not in TEAM_KEYS)]
    figures = sheet.layout.figures(records, bool(catalog)) if records else []
    if playing := [figure for figure in figures if figure.get("count") != "0"]:
        faults, table = Faults(), {"name": name, "game": sheet.layout.game}
        table |= {"catalog": str(catalog)} if catalog else {}
        with faults.at():
            table |= _leader([record for record in records if record["count"] != "0"])
        yield SheetTeam({**table, "figures": playing}, [*strays[:MOST_FAULTS_SHOWN], *faults.found], sheet, records)


def _leader(records: Sequence[Record]) -> dict[str, str]:
    """Marked by a tick in its row, or by its name in any row."""
    names, leaders = {folded(record["name"]) for record in records}, dict[str, Record]()
    for record in records:
        if (mark := record["leader"]) and folded(mark) in names and len(mark) > 1:
            leaders.setdefault(str(mark), record)
        elif folded(mark) == "leader" or is_marked(mark):
            leaders.setdefault(str(record["name"]), record)
    if len(set(map(folded, leaders))) > 1:
        first, *_, last = leaders.values()
        raise InputError(f"{last['leader'].place}: a team has one leader, and row {first.number} marks another.")
    return {"leader": min(leaders)} if leaders else {}
