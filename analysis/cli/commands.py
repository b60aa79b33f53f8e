"""Each command hands its options, by name, to the function of the same name."""

from inspect import Parameter, Signature
from pathlib import Path
from typing import Annotated, Any

from typer import Exit, Option, Typer

from ..version import VERSION
from . import options as o
from .options import argument, option, optional, required, rosters
from .output import answer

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


FIGHT = (*o.PLAYING, *o.SET_UP, *o.OUTPUT)
POOL_FIGHTS = (*o.PLAYING, *o.POOL_SET_UP, *o.OUTPUT)
VERDICT = (*o.LENGTH, o.BAND)

command("match", "Is the fight fair, is it close, and what goes with winning?", o.TEAMS, *VERDICT, o.REQUIRE, *FIGHT)
command(
    "leaders",
    "What is each leadership skill worth, and who should lead?",
    o.FOLDERS,
    *VERDICT,
    option("--across", bool, None, "Each skill's worth over every pair of the rosters, as for a folder."),
    *FIGHT,
)
command("tournament", "Who beats whom, over every pair of rosters?", o.FOLDERS, *VERDICT, o.REQUIRE, *FIGHT)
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
    o.GAME,
    *o.SET_UP,
    *o.OUTPUT,
    ignore_unknown_options=True,  # another package's game has numbers of its own
)
command(
    "check",
    "The rosters as they were understood, or all of their faults.",
    optional(rosters("Rosters or folders, or none to check a scenario alone.")),
    o.SCENARIO,
    o.LEADER,
    o.EDIT,
    *o.OUTPUT,
)
command("bundled", "The rosters and scenarios that come with warbalance.", o.GAME, *o.OUTPUT)
command(
    "replay",
    """One battle of the run that match plays, told roll by roll.

    With --report, it writes a page on which to watch the battle.
    """,
    o.TEAMS,
    option("--battle", int, "K", "Which battle of the run, from 0. Default: 0."),
    option("--pick", str, "KIND", "Find a battle to watch: typical, closest or upset."),
    option("--battles", int, "N", "How many battles --pick looks through. Default: 2000."),
    *FIGHT,
)
command("robustness", "Does the verdict hold under other rulings and tactics?", o.TEAMS, *VERDICT, *FIGHT)
command("sensitivity", "What is a die, a point, a skill or a figure worth here?", o.TEAMS, *o.LENGTH, *FIGHT)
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
    o.OUT,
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
    o.POOL,
    option("--out", Path, "DIR", "A folder for a copy of your sheet, with the costs in it."),
    option("--figure", str, "NAME", "Quickly: one figure's worth, peers and opponents."),
    *o.LENGTH,
    *POOL_FIGHTS,
)
command(
    "draft",
    "Deal a collection into even teams.",
    o.POOL,
    o.OUT,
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
    o.GAME,
    o.JSON,
)
command(
    "run",
    "Run a batch study, or whatever of it is not done yet.",
    argument("study", Path, "STUDY.toml", "See: warbalance new study"),
    required(option("--out", Path, "DIR", "The folder for results.csv, the reports and index.html.")),
    o.REQUIRE,
    *o.MACHINES,
    o.JSON,
    *o.TABLES,
)
