"""Each command hands its options, by name, to the function of the same name. One left out takes its default there."""

from inspect import Parameter, Signature
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Exit, Option, Typer

from ..version import VERSION
from .output import answer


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
GAME = option("--game", str, "GAME", "warmarvel, wargames, or a game that you have installed.")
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

FIGHT = (*PLAYING, *SET_UP, *OUTPUT)
POOL_FIGHTS = (*PLAYING, *POOL_SET_UP, *OUTPUT)
VERDICT = (*LENGTH, BAND)

app = Typer(
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 120},
)


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"warbalance {VERSION}")
        raise Exit


@app.callback()
def overview(
    version: Annotated[bool, Option("--version", callback=_print_version, help="Show the version and exit.")] = False,
) -> None:
    """Is it a fair fight? A balance analyzer for WarMarvel and War Games.

    Try: warbalance match harbor-watch cinder-syndicate
    """


def command(name: str, explanation: str, *parameters: Parameter, **parsing: bool) -> None:
    """Add a command, with its arguments and options in the order that its help lists them."""

    def ask(**options: Any) -> None:
        answer(name, **options)

    vars(ask)["__signature__"] = Signature(parameters)  # Typer reads the options from here
    app.command(name, help=explanation, context_settings=parsing)(ask)


command("match", "Is the fight fair, is it close, and what goes with winning?", TEAMS, *VERDICT, REQUIRE, *FIGHT)
command(
    "leaders",
    "What is each leadership skill worth, and who should lead?",
    FOLDERS,
    *VERDICT,
    option("--across", bool, None, "Each skill's worth over every pair of the rosters, as for a folder."),
    *FIGHT,
)
command("tournament", "Who beats whom, over every pair of rosters?", FOLDERS, *VERDICT, REQUIRE, *FIGHT)
command(
    "odds",
    """The exact odds of one attack, or of two rosters' attacks.

    For example: warbalance odds --hit 3D+1 --dodge 2D --damage 4D --armor 3D
    """,
    optional(rosters("Two or more rosters, or none for one attack.")),
    option("--hit", str, "POOL", "WarMarvel: the roll to hit, such as 3D+1."),
    option("--dodge", str, "POOL", "WarMarvel: the roll that opposes it."),
    option("--damage", str, "POOL|N", "The damage pool, or damage value."),
    option("--armor", str, "POOL", "WarMarvel: the roll that resists damage."),
    option("--attack", str, "N", "War Games: the attack value."),
    option("--defense", str, "N", "War Games: the defense value."),
    GAME,
    *SET_UP,
    *OUTPUT,
    ignore_unknown_options=True,  # another package's game has numbers of its own
)
command(
    "check",
    "The rosters as they were understood, or all of their faults.",
    optional(rosters("Rosters or folders, or none to check a scenario alone.")),
    SCENARIO,
    LEADER,
    EDIT,
    *OUTPUT,
)
command("bundled", "The rosters and scenarios that come with warbalance.", GAME, *OUTPUT)
command(
    "replay",
    """One battle of the run that match plays, told roll by roll.

    With --report, it writes a page on which to watch the battle.
    """,
    TEAMS,
    option("--battle", int, "K", "Which battle of the run, from 0. Default: 0."),
    option("--pick", str, "KIND", "Find a battle to watch: typical, closest or upset."),
    option("--battles", int, "N", "How many battles --pick looks through. Default: 2000."),
    *FIGHT,
)
command("robustness", "Does the verdict hold under other rulings and tactics?", TEAMS, *VERDICT, *FIGHT)
command("sensitivity", "What is a die, a point, a skill or a figure worth here?", TEAMS, *LENGTH, *FIGHT)
command(
    "compare",
    """What does an edit, a setting or a tactic change?

    \b
    warbalance compare old.toml new.toml --against rivals/
    warbalance compare old.toml --edit Ox.armor=4D --against rival.toml
    warbalance compare a.toml b.toml --vary Ox.strength=3D..8D
    """,
    rosters("BEFORE AFTER and any opponents; or, with --vary, the teams of a fight."),
    option("--against", list[str], "ROSTER|DIR", "An opponent, or a folder of them."),
    option("--vary", str, "KEY=VALUES", "dice=unlimited,wargames, tactic=simple,tactician, Ox.strength=3D..8D."),
    *VERDICT,
    *FIGHT,
)
command(
    "balance",
    "The smallest edits that make the fight fair.",
    rosters("The two rosters."),
    OUT,
    option("--target", str, "PERCENT", "The first team's score to aim at. Default: 50."),
    option("--tolerance", float, "POINTS", "How near is near enough. Default: 2.5."),
    option("--max-edits", int, "N", "The most edits in a fix. Default: 3."),
    option("--lock", list[str], "FIGURE|STAT|FIGURE.STAT", "Leave this as it is."),
    option("--only", str, "TEAM", "The one team that may change: its name, file, 1 or 2."),
    option("--printed", bool, None, "Change only leaders and counts, never a stat."),
    *VERDICT,
    *FIGHT,
)
command(
    "costs",
    "Point costs for a collection, fitted to battles.",
    POOL,
    option("--out", Path, "DIR", "A folder for a copy of your sheet, with the costs in it."),
    option("--figure", str, "NAME", "Quickly: one figure's worth, peers and opponents."),
    *LENGTH,
    *POOL_FIGHTS,
)
command(
    "draft",
    "Deal a collection into even teams.",
    POOL,
    OUT,
    option("--size", int, "N", "Figures in each team. Default: as many as go round."),
    option("--points", int, "N", "The most that each team may cost, in place of a size."),
    option("--teams", int, "N", "How many teams. Default: 2."),
    option("--together", list[str], "A,B", "Put these figures in one team."),
    option("--apart", list[str], "A,B", "Put each of these figures in a different team."),
    option("--pairs", bool, None, "Make every pair even, not one battle of all the teams."),
    *VERDICT,
    *POOL_FIGHTS,
)
command(
    "new",
    """Write a commented starter file that runs as it is.

    For a War Games army: warbalance new roster --game wargames
    """,
    argument("kind", str, "KIND", "roster, sheet, scenario, tactic, study."),
    optional(argument("file", Path, "[FILE]", "A sheet may be .csv, .tsv or .xlsx.")),
    GAME,
    JSON,
)
command(
    "run",
    "Run a batch study, or whatever of it is not done yet.",
    argument("study", Path, "STUDY.toml", "See: warbalance new study"),
    required(option("--out", Path, "DIR", "The folder for results.csv, the reports and index.html.")),
    REQUIRE,
    *MACHINES,
    JSON,
    *TABLES,
)
