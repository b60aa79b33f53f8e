"""A document with a film in it, as a page or as a notebook's output."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from .charts.palettes import COLOURS
from .document import Document
from .html import templates
from .replay_frames import ReplayFrames


def replay_page(document: Document, film: ReplayFrames) -> str:
    return _render("replay.html.jinja", document, film, framed=False)


def notebook_replay(document: Document, film: ReplayFrames) -> str:
    """The player has a frame to itself, so that neither the notebook nor another player takes its keys or ids."""
    player = _render("replay.html.jinja", document, film, framed=True)
    return templates().get_template("replay-notebook.html.jinja").render(document=document, player=player)


def badges(names: Sequence[str]) -> list[str]:
    """Two letters or so for each figure, all different: `Night Owl` is NO, `Beacon` Be and `Porter 2` P2."""
    short = [_initials(name.split() or ["?"]) for name in names]
    uses = Counter(short)
    return [badge if uses[badge] == 1 and not badge.isdigit() else str(place) for place, badge in enumerate(short, 1)]


def _initials(words: Sequence[str]) -> str:
    if len(words) == 1:
        return words[0][:2]
    return words[-2][0] + (words[-1][-2:] if words[-1].isdigit() else words[-1][0])


def _render(template: str, document: Document, film: ReplayFrames, **more: Any) -> str:
    data = asdict(film) | {"colours": COLOURS, "badges": badges([actor.name for actor in film.actors])}
    return templates().get_template(template).render(document=document, film=data, **more)
