"""The arguments and options that commands share. One left out is None, and the function's own default applies."""

from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option


def option(flag: str, metavar: str | None, explanation: str) -> Any:
    return Option(flag, metavar=metavar, help=explanation, show_default=False)


def rosters(explanation: str) -> Any:
    return Argument(metavar="ROSTER", help=explanation, show_default=False)


Teams = Annotated[
    list[str], rosters("Two or more: a file, a bundled roster, SHEET:TEAM, COLLECTION:Ox,2xDrone, or allies as A+B.")
]
Folders = Annotated[
    list[str], rosters("Roster files, sheets, bundled rosters, folders, or a game for all its bundled rosters.")
]

Battles = Annotated[int | None, option("--battles", "N", "Battles for each matchup, in place of --precision.")]
Precision = Annotated[
    float | None, option("--precision", "POINTS", "Play enough battles for 95% intervals of this much either side.")
]
Seed = Annotated[int | None, option("--seed", "N", "The same seed gives the same battles. Default: 1.")]
Workers = Annotated[int | None, option("--workers", "N", "Processes to play on. Default: all that help.")]
Cluster = Annotated[str | None, option("--cluster", "ADDRESS", "Play on the workers of this Dask scheduler.")]
Require = Annotated[str | None, option("--require", "fair", "Exit 1, naming the matchups, unless all are fair.")]
Band = Annotated[
    float | None, option("--band", "POINTS", "How far from an even share still counts as fair. Default: 5.")
]

Tactic = Annotated[
    list[str] | None,
    option(
        "--tactic",
        "NAME|FILE",
        "tactician (default), simple, rush, kite, guard-leader, assassin, sloppy or a file. Once, or once a team.",
    ),
]
Settings = Annotated[list[str] | None, option("--set", "KEY=VALUE", "Change a setting, such as board=8x8.")]
Scenario = Annotated[
    str | None, option("--scenario", "FILE|NAME", "A map, terrain, arrivals or another way to win. See: bundled.")
]
Leader = Annotated[list[str] | None, option("--leader", "[TEAM=]FIGURE", "Who leads, in place of the roster's choice.")]
Edit = Annotated[
    list[str] | None,
    option("--edit", "FIGURE.KEY=VALUE", 'For this run: Ox.strength=6D, "Ox.skills+=Blast 4D", Monk.attack+=1.'),
]
Game = Annotated[str | None, option("--game", "GAME", "warmarvel or wargames.")]

Json = Annotated[bool, option("--json", None, "Print one JSON object and nothing else.")]
Csv = Annotated[Path | None, option("--csv", "FILE", "Also write the main table for a spreadsheet.")]
Xlsx = Annotated[Path | None, option("--xlsx", "FILE.xlsx", "Also write a workbook, with a tab for each table.")]
Report = Annotated[Path | None, option("--report", "FILE.html", "Also write a page that works offline.")]

Hit = Annotated[str | None, option("--hit", "POOL", "WarMarvel: the roll to hit, such as 3D+1.")]
Dodge = Annotated[str | None, option("--dodge", "POOL", "WarMarvel: the roll that opposes it.")]
Damage = Annotated[str | None, option("--damage", "POOL|N", "The damage pool, or damage value.")]
Armor = Annotated[str | None, option("--armor", "POOL", "WarMarvel: the roll that resists damage.")]
Attack = Annotated[str | None, option("--attack", "N", "War Games: the attack value.")]
Defense = Annotated[str | None, option("--defense", "N", "War Games: the defense value.")]

Battle = Annotated[int | None, option("--battle", "K", "Which battle of the run, from 0. Default: 0.")]
Across = Annotated[
    bool | None, option("--across", None, "Each skill's worth over every pair of the rosters, as for a folder.")
]
