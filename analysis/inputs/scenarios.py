"""These functions find the file of a scenario."""

import os
from pathlib import Path

from .errors import InputError
from .files import bundled_files
from .values import hint, quoted, value_of


def bundled_scenarios(game: str = "*") -> dict[str, Path]:
    return bundled_files(f"scenarios/{game}/*.toml")


def locate_scenario(scenario: str | os.PathLike[str], game: str) -> Path:
    """Return the file that a scenario argument means. A user's own file comes before a bundled one."""
    path = Path(os.path.expanduser(scenario))
    own = (each for each in (path, Path(f"{path}.toml")) if os.path.exists(each) and not os.path.isdir(each))
    if found := next(own, None) or value_of(bundled_scenarios(), path):
        return found
    advice = hint(path, bundled_scenarios(game))
    raise InputError(f"{quoted(os.fspath(scenario))} is neither a file nor a bundled scenario. {advice}")
