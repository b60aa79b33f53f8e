"""One argument may name allies, as `a+b` does, or pick figures by name, as `heroes:Ox,2xDrone` does."""

import os
import re
from collections.abc import Callable, Iterable
from typing import NamedTuple

from ..inputs.errors import InputError
from ..inputs.values import notation, quoted

_MOST_PLUSES = 8  # looked for in one path


class Pick(NamedTuple):
    collection: str
    figures: str


def allies_in(argument: str, is_pick: Callable[[str], bool]) -> list[str]:
    """Return the rosters joined by `+`. One in the name of a file, a team or a picked figure joins nothing."""

    def is_one(pieces: list[str]) -> bool:
        return _one_file(pieces) or (pick_in("+".join(pieces[:-1])) is not None and is_pick("+".join(pieces)))

    pieces = re.split(r"(?<=[^+])\+(?=[^+,])", argument)
    allies = []
    while pieces:
        length = next((size for size in range(min(len(pieces), _MOST_PLUSES), 1, -1) if is_one(pieces[:size])), 1)
        allies.append("+".join(pieces[:length]))
        pieces = pieces[length:]
    return allies if len(allies) == 1 else [ally.strip() for ally in allies]


def pick_in(argument: str) -> Pick | None:
    """Split a pick, or return None for a plain path, which may hold a colon, as `C:\\teams\\a.toml` does."""
    if _exists(argument):
        return None
    colons = [found.start() for found in re.finditer(r":(?![\\/])", argument)]
    if re.match(r"[A-Za-z]:", argument) and not _exists(argument[0]):
        colons = [place for place in colons if place > 1]
    if not colons:
        return None
    place = next((place for place in colons if _exists(argument[:place])), colons[0])
    return Pick(argument[:place].strip(), argument[place + 1 :])


def counts_in(figures: str, is_name: Callable[[str], bool]) -> list[tuple[str, str]]:
    """Return each name and count in `Ox, 2xDrone`, `2 Drone` or `Drone x2`. A name may hold a comma or a number."""
    pieces, picked = figures.split(","), []
    while pieces:
        runs = (",".join(pieces[:size]) for size in (3, 2))
        written = next((run for run in runs if any(is_name(name) for name, _ in _readings(run))), pieces[0])
        pieces = pieces[written.count(",") + 1 :]
        if readings := list(_readings(written)):
            picked.append(next((each for each in readings if is_name(each[0])), readings[-1]))
    if not picked:
        raise InputError(f"{quoted(figures)} picks no figure. Name them after the colon, as in heroes:Ox,2xDrone.")
    return picked


def _readings(written: str) -> Iterable[tuple[str, str]]:
    if not (plain := notation(written)):
        return
    yield plain, "1"
    for pattern in (
        r"(?P<count>[0-9]+) (?P<name>.+)",
        r"(?P<name>.+?) ?[x*] ?(?P<count>[0-9]+)",
        r"(?P<count>[0-9]+) ?[x*] ?(?P<name>.+)",
    ):
        if parts := re.fullmatch(pattern, plain, re.IGNORECASE):
            yield parts["name"], parts["count"]


def _one_file(pieces: list[str]) -> bool:
    start, last = "+".join(pieces[:-1]), pieces[-1]
    return _exists(f"{start}+{last}") or _exists(f"{start}+{last.partition(':')[0]}")


def _exists(path: str) -> bool:
    return any(os.path.exists(os.path.expanduser(path) + suffix) for suffix in ("", ".toml"))
