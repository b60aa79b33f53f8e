"""The command that tests a verdict."""

from typer import Typer

app = Typer()
