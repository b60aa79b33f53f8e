"""Each option that commands share is declared here. One left out is None, and the function's own default applies."""

from inspect import Parameter
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option


def option(flag: str, kind: Any, metavar: str | None, explanation: str, *, keyword: str = "") -> Parameter:
    """Declare an option. Its keyword in Python is the flag's own name, unless another is given."""
    details = Option(flag, metavar=metavar, help=explanation, show_default=False)
    name = keyword or flag.removeprefix("--").replace("-", "_")
    return Parameter(name, Parameter.KEYWORD_ONLY, default=None, annotation=Annotated[kind | None, details])


def argument(name: str, kind: Any, metavar: str, explanation: str) -> Parameter:
    """Declare a required argument."""
    details = Argument(metavar=metavar, help=explanation, show_default=False)
    return Parameter(name, Parameter.KEYWORD_ONLY, annotation=Annotated[kind, details])


def rosters(explanation: str) -> Parameter:
    return argument("rosters", list[str], "ROSTER", explanation)


def optional(parameter: Parameter) -> Parameter:
    return parameter.replace(default=None)


def required(parameter: Parameter) -> Parameter:
    return parameter.replace(default=Parameter.empty)


TEAMS = rosters("Two or more: a file, a bundled roster, SHEET:TEAM, COLLECTION:Ox,2xDrone, or allies as A+B.")
FOLDERS = rosters("Roster files, sheets, bundled rosters, folders, or a game for all its bundled rosters.")
POOL = rosters("A collection or catalogue, or rosters or a folder whose figures are pooled.")
GAME = option("--game", str, "GAME", "warmarvel or wargames.")
OUT = option("--out", Path, "DIR", "A new or empty folder for the rosters, and a marked copy of a sheet.")

BAND = option("--band", float, "POINTS", "How far from an even share still counts as fair. Default: 5.")
REQUIRE = option("--require", str, "fair", "Exit 1, naming the matchups, unless all are fair.")
LENGTH = (
    option("--battles", int, "N", "Battles for each matchup, in place of --precision."),
    option("--precision", float, "POINTS", "Play enough battles for 95% intervals of this much either side."),
)

MACHINES = (
    option("--workers", int, "N", "Processes to play on. Default: all that help."),
    option("--cluster", str, "ADDRESS", "Play on the workers of this Dask scheduler."),
)
PLAYING = (
    option("--seed", int, "N", "The same seed gives the same battles. Default: 1."),
    *MACHINES,
    option(
        "--tactic",
        list[str],
        "NAME|FILE",
        "tactician (default), simple, rush, kite, guard-leader, assassin, sloppy or a file. Once, or once a team.",
    ),
)

SETTINGS = option("--set", list[str], "KEY=VALUE", "Change a setting, such as board=8x8.", keyword="settings")
SCENARIO = option("--scenario", str, "FILE|NAME", "A map, terrain, arrivals or another way to win. See: bundled.")
LEADER = option("--leader", list[str], "[TEAM=]FIGURE", "Who leads, in place of the roster's choice.")
EDIT = option(
    "--edit", list[str], "FIGURE.KEY=VALUE", 'For this run: Ox.strength=6D, "Ox.skills+=Blast 4D", Monk.attack+=1.'
)
SET_UP = (SETTINGS, SCENARIO, LEADER, EDIT)
POOL_SET_UP = (SETTINGS, SCENARIO, EDIT)  # teams that are made from a pool have no leaders to name

JSON = option("--json", bool, None, "Print one JSON object and nothing else.")
TABLES = (
    option("--csv", Path, "FILE", "Also write the main table for a spreadsheet."),
    option("--xlsx", Path, "FILE.xlsx", "Also write a workbook, with a tab for each table."),
)
OUTPUT = (JSON, *TABLES, option("--report", Path, "FILE.html", "Also write a page that works offline."))
