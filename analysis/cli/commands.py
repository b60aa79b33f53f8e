"""The commands. Each hands its options, by name, to the function of the same name."""

from typing import Annotated

from typer import Exit, Option, Typer

from ..version import VERSION
from . import fixing, robustness, studies
from . import options as o
from .output import answer

app = Typer(
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 120},
)


for more in (robustness, fixing, studies):
    app.add_typer(more.app)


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


@app.command()
def match(
    rosters: o.Teams,
    battles: o.Battles = None,
    precision: o.Precision = None,
    band: o.Band = None,
    require: o.Require = None,
    seed: o.Seed = None,
    workers: o.Workers = None,
    cluster: o.Cluster = None,
    tactic: o.Tactic = None,
    settings: o.Settings = None,
    scenario: o.Scenario = None,
    leader: o.Leader = None,
    edit: o.Edit = None,
    json: o.Json = False,
    csv: o.Csv = None,
    xlsx: o.Xlsx = None,
    report: o.Report = None,
) -> None:
    """Is the fight fair, is it close, and what goes with winning?"""
    answer("match", **locals())


@app.command()
def leaders(
    rosters: o.Folders,
    battles: o.Battles = None,
    precision: o.Precision = None,
    band: o.Band = None,
    across: o.Across = None,
    seed: o.Seed = None,
    workers: o.Workers = None,
    cluster: o.Cluster = None,
    tactic: o.Tactic = None,
    settings: o.Settings = None,
    scenario: o.Scenario = None,
    leader: o.Leader = None,
    edit: o.Edit = None,
    json: o.Json = False,
    csv: o.Csv = None,
    xlsx: o.Xlsx = None,
    report: o.Report = None,
) -> None:
    """What is each leadership skill worth, and who should lead?"""
    answer("leaders", **locals())


@app.command()
def tournament(
    rosters: o.Folders,
    battles: o.Battles = None,
    precision: o.Precision = None,
    band: o.Band = None,
    require: o.Require = None,
    seed: o.Seed = None,
    workers: o.Workers = None,
    cluster: o.Cluster = None,
    tactic: o.Tactic = None,
    settings: o.Settings = None,
    scenario: o.Scenario = None,
    leader: o.Leader = None,
    edit: o.Edit = None,
    json: o.Json = False,
    csv: o.Csv = None,
    xlsx: o.Xlsx = None,
    report: o.Report = None,
) -> None:
    """Who beats whom, over every pair of rosters?"""
    answer("tournament", **locals())


@app.command()
def odds(
    rosters: Annotated[list[str] | None, o.rosters("Two or more rosters, or none for one attack.")] = None,
    hit: o.Hit = None,
    dodge: o.Dodge = None,
    damage: o.Damage = None,
    armor: o.Armor = None,
    attack: o.Attack = None,
    defense: o.Defense = None,
    game: o.Game = None,
    settings: o.Settings = None,
    scenario: o.Scenario = None,
    leader: o.Leader = None,
    edit: o.Edit = None,
    json: o.Json = False,
    csv: o.Csv = None,
    xlsx: o.Xlsx = None,
    report: o.Report = None,
) -> None:
    """The exact odds of one attack, or of two rosters' attacks.

    For example: warbalance odds --hit 3D+1 --dodge 2D --damage 4D --armor 3D
    """
    answer("odds", **locals())


@app.command()
def check(
    rosters: Annotated[list[str] | None, o.rosters("Rosters or folders, or none to check a scenario alone.")] = None,
    scenario: o.Scenario = None,
    leader: o.Leader = None,
    edit: o.Edit = None,
    json: o.Json = False,
    csv: o.Csv = None,
    xlsx: o.Xlsx = None,
    report: o.Report = None,
) -> None:
    """The rosters as they were understood, or all of their faults."""
    answer("check", **locals())


@app.command()
def bundled(
    game: o.Game = None, json: o.Json = False, csv: o.Csv = None, xlsx: o.Xlsx = None, report: o.Report = None
) -> None:
    """The rosters and scenarios that come with warbalance."""
    answer("bundled", **locals())
