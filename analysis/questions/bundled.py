"""Which rosters, collections and scenarios come with warbalance?"""

from typing import Any

from ..games import adapter_for, game_named
from ..games.adapter import Description
from ..loading.rosters import bundled_catalogues, bundled_paths
from ..loading.scenario import Scenario, bundled_scenarios, game_of
from ..loading.teams import bundled_names, load_teams
from ..simulation.exact_result import ExactResult
from ..views.document import Section, Table


def bundled(game: str | None = None) -> ExactResult:
    """List the rosters, collections and scenarios that come with warbalance. Each can be used by its name."""
    rosters = _listing("roster", {name: bundled_paths()[name] for name in bundled_names(game)})
    folder = game_named(game) if game else "*"
    collections = _listing("collection", bundled_catalogues(folder))
    tables = [
        Table([heading, "Game", "Name", "Figures"], [list(map(str, row.values()))[:-1] for row in rows])
        for heading, rows in (("Roster", rosters), ("Collection", collections))
    ]
    scenarios = _scenario_listing(folder)
    tables.append(Table(["Scenario", "Game", "About"], [list(row.values())[:-1] for row in scenarios]))
    advice = (
        f"Use a roster by its name, or copy its file from {min(path.parent for path in bundled_paths().values())}. "
        "Pick a team from a collection as in paragons:Tor,Belljar,3xRivet."
    )
    data = {"rosters": rosters, "collections": collections, "scenarios": scenarios}
    return ExactResult("Bundled rosters", Description(data, rosters, [Section("", parts=[*tables, advice])]))


def _listing(what: str, paths: dict[str, Any]) -> list[dict[str, Any]]:
    return [
        {what: name, "game": team.game, "team": team.name, "figures": len(team.figures), "file": str(path)}
        for (name, path), team in zip(paths.items(), load_teams(paths.values()), strict=True)
    ]


def _scenario_listing(game: str) -> list[dict[str, str]]:
    paths = bundled_scenarios(game)
    forms = {name: Scenario.read(path, adapter_for(game_of(path))).form for name, path in paths.items()}
    return [
        {"scenario": name, "game": form.game, "description": form.description, "file": str(paths[name])}
        for name, form in forms.items()
    ]
