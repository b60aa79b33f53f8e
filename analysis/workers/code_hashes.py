"""A hash tells one copy of warbalance's own code from another, which the version number does not."""

import re
from functools import cache
from hashlib import sha256
from pathlib import Path

import simcore

_SOURCES = (".py", ".jinja", ".css", ".js")


def code_hash() -> str:
    """Return a hash of the engine, the analysis and any other games, which is the same wherever they are installed.

    A process whose files have changed under it may run some of each, so its hash is that of neither.
    """
    return "+".join(dict.fromkeys([first_code_hash(), _on_disk()]))


def _on_disk() -> str:
    from ..games import other_games_code  # in here, so that a worker starts without the readers of rosters

    digest = sha256()
    for root in (Path(simcore.__file__).parent, Path(__file__).parents[1], *other_games_code()):
        paths = [root] if root.is_file() else root.rglob("*")
        sources = {path.relative_to(root).as_posix(): path for path in paths if path.suffix in _SOURCES}
        for name, path in sorted(sources.items()):
            if not re.search(r"(^|/)\.[^/]", name):  # editors keep hidden copies
                digest.update(name.encode() + path.read_bytes().replace(b"\r\n", b"\n"))  # git's, on Windows
    return digest.hexdigest()[:16]


first_code_hash = cache(_on_disk)  # as it was when this process first asked
