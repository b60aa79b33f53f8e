"""The commands for starter files and batch studies."""

from typer import Typer

app = Typer()
