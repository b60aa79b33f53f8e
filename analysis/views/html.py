"""Draw a document as HTML: a report or a replay player that works offline, or a notebook's output."""

from base64 import b64encode
from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict
from functools import cache
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from .charts import drawing
from .charts.palettes import COLOURS
from .document import Cards, Chart, Document, Lines, Table
from .replay_frames import ReplayFrames


def report_page(document: Document) -> str:
    return templates().get_template("report.html.jinja").render(document=document)


def notebook_view(document: Document) -> str:
    return templates().get_template("notebook.html.jinja").render(document=document)


@cache
def templates() -> Environment:
    environment = Environment(
        loader=FileSystemLoader(Path(__file__).with_name("templates")),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.tests["instance_of"] = isinstance
    environment.filters |= {"svg": drawing.svg, "png": lambda chart: b64encode(drawing.png(chart)).decode()}
    environment.globals |= {"WIDE": drawing.WIDE, "NARROW": drawing.NARROW}
    environment.globals |= {"Cards": Cards, "Chart": Chart, "Lines": Lines, "Table": Table}
    return environment


def replay_page(document: Document, frames: ReplayFrames, *, framed: bool = False) -> str:
    """Return the player's page. A `framed` one has only the player, without the document's text."""
    data = asdict(frames) | {"colours": COLOURS, "badges": badges([actor.name for actor in frames.actors])}
    return templates().get_template("replay.html.jinja").render(document=document, frames=data, framed=framed)


def notebook_replay(document: Document, frames: ReplayFrames) -> str:
    """The player has an iframe to itself, so that neither the notebook nor another player takes its keys or ids."""
    player = replay_page(document, frames, framed=True)
    return templates().get_template("replay-notebook.html.jinja").render(document=document, player=player)


def badges(names: Sequence[str]) -> list[str]:
    """Return a different short label for each figure: `Night Owl` is NO, `Beacon` is Be and `Porter 2` is P2."""
    short = [_initials(name.split() or ["?"]) for name in names]
    uses = Counter(short)
    return [badge if uses[badge] == 1 and not badge.isdigit() else str(place) for place, badge in enumerate(short, 1)]


def _initials(words: Sequence[str]) -> str:
    if len(words) == 1:
        return words[0][:2]
    return words[-2][0] + (words[-1][-2:] if words[-1].isdigit() else words[-1][0])
