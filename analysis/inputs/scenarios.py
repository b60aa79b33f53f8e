"""What the scenario files of every game share: where they are, their common keys, and whom a `[[start]]` means."""

import os
from pathlib import Path

from .errors import InputError
from .files import bundled_files
from .values import hint, normalized, quoted


def bundled_scenarios(game: str = "*") -> dict[str, Path]:
    return bundled_files(f"scenarios/{game}/*.toml")


def locate_scenario(scenario: str | os.PathLike[str], game: str) -> Path:
    """A user's own file comes before a bundled one."""
    path = Path(os.path.expanduser(scenario))
    own = (each for each in (path, Path(f"{path}.toml")) if os.path.exists(each) and not os.path.isdir(each))
    bundled = (each for name, each in bundled_scenarios().items() if normalized(name) == normalized(path))
    if found := next(own, None) or next(bundled, None):
        return found
    advice = hint(path, bundled_scenarios(game))
    raise InputError(f"{quoted(os.fspath(scenario))} is neither a file nor a bundled scenario. {advice}")
