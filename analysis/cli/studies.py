"""The commands for starter files and batch studies."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Typer

from . import options as o
from .output import answer

app = Typer()


@app.command()
def new(
    kind: Annotated[str, Argument(metavar="KIND", help="roster, sheet, scenario, tactic, study.", show_default=False)],
    file: Annotated[Path | None, Argument(metavar="[FILE]", help="A sheet may be .csv, .tsv or .xlsx.")] = None,
    game: o.Game = None,
    json: o.Json = False,
) -> None:
    """Write a commented starter file that runs as it is.

    For a War Games army: warbalance new roster --game wargames
    """
    answer("new", **locals())


@app.command()
def run(
    study: Annotated[Path, Argument(metavar="STUDY.toml", help="See: warbalance new study", show_default=False)],
    out: Annotated[Path, o.option("--out", "DIR", "The folder for results.csv, the reports and index.html.")],
    require: o.Require = None,
    workers: o.Workers = None,
    cluster: o.Cluster = None,
    json: o.Json = False,
    csv: o.Csv = None,
    xlsx: o.Xlsx = None,
) -> None:
    """Run a batch study, or whatever of it is not done yet."""
    answer("run", **locals())
