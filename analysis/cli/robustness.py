"""The commands that test a verdict: against other readings and players, and against your own eyes."""

from typing import Annotated

from typer import Typer

from . import options as o
from .output import answer

app = Typer()

Pick = Annotated[str | None, o.option("--pick", "KIND", "Find a battle to watch: typical, closest or upset.")]
Searched = Annotated[int | None, o.option("--battles", "N", "How many battles --pick looks through. Default: 2000.")]


@app.command()
def replay(
    rosters: o.Teams,
    battle: o.Battle = None,
    pick: Pick = None,
    battles: Searched = None,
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
    """One battle of the run that match plays, told roll by roll.

    With --report, it writes a page on which to watch the battle.
    """
    answer("replay", **locals())


@app.command()
def robustness(
    rosters: o.Teams,
    battles: o.Battles = None,
    precision: o.Precision = None,
    band: o.Band = None,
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
    """Does the verdict hold under other rulings and tactics?"""
    answer("robustness", **locals())
