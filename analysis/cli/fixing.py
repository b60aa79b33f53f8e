"""The commands that go from a verdict to a fix."""

from typer import Typer

app = Typer()
