"""Is it a fair fight? A balance analyzer for tabletop skirmish games.

Each command is the function of the same name here. They load on first use, so that importing this costs nothing.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from .inputs.errors import InputError, RunError
from .version import VERSION as __version__

if TYPE_CHECKING:
    from .loading.rosters import Roster
    from .questions.balance import balance
    from .questions.bundled import bundled
    from .questions.check import check
    from .questions.compare import compare
    from .questions.costs import costs
    from .questions.draft import draft
    from .questions.leaders import leaders
    from .questions.match import match
    from .questions.new import new
    from .questions.odds import odds
    from .questions.replay import replay
    from .questions.robustness import robustness
    from .questions.run import run
    from .questions.run.results import load_results
    from .questions.sensitivity import sensitivity
    from .questions.tournament import tournament
    from .workers.cluster import cluster
else:  # hidden from type checkers, which would otherwise accept any misspelt name
    _HOMES = {
        "Roster": "loading.rosters",
        "cluster": "workers.cluster",
        "load_results": "questions.run.results",
    }

    def __getattr__(name):
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        found = getattr(import_module(f".{_HOMES.get(name, f'questions.{name}')}", __name__), name)
        if name not in _HOMES:
            from .workers.processes import keeping_workers

            found = keeping_workers()(found)
            found.__module__ = __name__  # where pickle looks for it
        return globals().setdefault(name, found)

    def __dir__():
        return __all__


__all__ = [
    "InputError",
    "Roster",
    "RunError",
    "__version__",
    "balance",
    "bundled",
    "check",
    "cluster",
    "compare",
    "costs",
    "draft",
    "leaders",
    "load_results",
    "match",
    "new",
    "odds",
    "replay",
    "robustness",
    "run",
    "sensitivity",
    "tournament",
]
