"""The commands that go from a verdict to a fix."""

from pathlib import Path
from typing import Annotated

from typer import Typer

from . import options as o
from .output import answer

app = Typer()

Pool = Annotated[list[str], o.rosters("A collection or catalogue, or rosters or a folder whose figures are pooled.")]
Out = Annotated[
    Path | None, o.option("--out", "DIR", "A new or empty folder for the rosters, and a marked copy of a sheet.")
]

Against = Annotated[list[str] | None, o.option("--against", "ROSTER|DIR", "An opponent, or a folder of them.")]
Vary = Annotated[
    str | None,
    o.option("--vary", "KEY=VALUES", "dice=unlimited,wargames, tactic=simple,tactician, Ox.strength=3D..8D."),
]

Target = Annotated[str | None, o.option("--target", "PERCENT", "The first team's score to aim at. Default: 50.")]
Tolerance = Annotated[float | None, o.option("--tolerance", "POINTS", "How near is near enough. Default: 2.5.")]
MaxEdits = Annotated[int | None, o.option("--max-edits", "N", "The most edits in a fix. Default: 3.")]
Lock = Annotated[list[str] | None, o.option("--lock", "FIGURE|STAT|FIGURE.STAT", "Leave this as it is.")]
Only = Annotated[str | None, o.option("--only", "TEAM", "The one team that may change: its name, file, 1 or 2.")]
Printed = Annotated[bool | None, o.option("--printed", None, "Change only leaders and counts, never a stat.")]

SheetOut = Annotated[Path | None, o.option("--out", "DIR", "A folder for a copy of your sheet, with the costs in it.")]
Figure = Annotated[str | None, o.option("--figure", "NAME", "Quickly: one figure's worth, peers and opponents.")]

Size = Annotated[int | None, o.option("--size", "N", "Figures in each team. Default: as many as go round.")]
Points = Annotated[int | None, o.option("--points", "N", "The most that each team may cost, in place of a size.")]
TeamCount = Annotated[int | None, o.option("--teams", "N", "How many teams. Default: 2.")]
Together = Annotated[list[str] | None, o.option("--together", "A,B", "Put these figures in one team.")]
Apart = Annotated[list[str] | None, o.option("--apart", "A,B", "Put each of these figures in a different team.")]
Pairs = Annotated[bool | None, o.option("--pairs", None, "Make every pair even, not one battle of all the teams.")]


@app.command()
def sensitivity(
    rosters: o.Teams,
    battles: o.Battles = None,
    precision: o.Precision = None,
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
    """What is a die, a point, a skill or a figure worth here?"""
    answer("sensitivity", **locals())


@app.command()
def compare(
    rosters: Annotated[list[str], o.rosters("BEFORE AFTER and any opponents; or, with --vary, the teams of a fight.")],
    against: Against = None,
    vary: Vary = None,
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
    """What does an edit, a setting or a tactic change?

    \b
    warbalance compare old.toml new.toml --against rivals/
    warbalance compare old.toml --edit Ox.armor=4D --against rival.toml
    warbalance compare a.toml b.toml --vary Ox.strength=3D..8D
    """
    answer("compare", **locals())


@app.command()
def balance(
    rosters: Annotated[list[str], o.rosters("The two rosters.")],
    out: Out = None,
    target: Target = None,
    tolerance: Tolerance = None,
    max_edits: MaxEdits = None,
    lock: Lock = None,
    only: Only = None,
    printed: Printed = None,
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
    """The smallest edits that make the fight fair."""
    answer("balance", **locals())


@app.command()
def costs(
    rosters: Pool,
    out: SheetOut = None,
    figure: Figure = None,
    battles: o.Battles = None,
    precision: o.Precision = None,
    seed: o.Seed = None,
    workers: o.Workers = None,
    cluster: o.Cluster = None,
    tactic: o.Tactic = None,
    settings: o.Settings = None,
    scenario: o.Scenario = None,
    edit: o.Edit = None,
    json: o.Json = False,
    csv: o.Csv = None,
    xlsx: o.Xlsx = None,
    report: o.Report = None,
) -> None:
    """Point costs for a collection, fitted to battles."""
    answer("costs", **locals())


@app.command()
def draft(
    rosters: Pool,
    out: Out = None,
    size: Size = None,
    points: Points = None,
    teams: TeamCount = None,
    together: Together = None,
    apart: Apart = None,
    pairs: Pairs = None,
    battles: o.Battles = None,
    precision: o.Precision = None,
    band: o.Band = None,
    seed: o.Seed = None,
    workers: o.Workers = None,
    cluster: o.Cluster = None,
    tactic: o.Tactic = None,
    settings: o.Settings = None,
    scenario: o.Scenario = None,
    edit: o.Edit = None,
    json: o.Json = False,
    csv: o.Csv = None,
    xlsx: o.Xlsx = None,
    report: o.Report = None,
) -> None:
    """Deal a collection into even teams."""
    answer("draft", **locals())
