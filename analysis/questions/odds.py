"""What are the exact odds of one attack, or of every figure's best attack on every enemy?"""

from collections.abc import Mapping
from typing import Any

from ..games import adapter_for, game_named
from ..inputs.errors import InputError
from ..inputs.values import comma_list
from ..loading.edits import Edits
from ..loading.leaders import Leaders
from ..loading.matchup import Setup, prepare, rule_changes, rule_flags, settings_record, shell_line
from ..loading.scenario import ScenarioLike, game_of, read_rules
from ..loading.teams import RosterLike
from ..simulation.exact_result import ExactResult

_EXACT = "These odds are exact: no battle was played."


def odds(
    *rosters: RosterLike,
    game: str | None = None,
    settings: Mapping[str, Any] | None = None,
    scenario: ScenarioLike = None,
    leader: Leaders = None,
    edit: Edits = None,
    **attack: str | int,
) -> ExactResult:
    """Give the exact odds of every figure's best attack on every enemy or, with no rosters, of one attack.

    >>> odds(hit="3D+1", dodge="2D", damage="4D", armor="3D")
    >>> odds(game="wargames", attack=9, defense=16, damage=2)
    """
    if rosters and attack:
        raise InputError(f"give either rosters or one attack's numbers ({comma_list(attack)}), not both.")
    if not rosters and not attack and game is None:  # a game says for itself which numbers it lacks
        raise InputError("give two rosters, or one attack, such as --hit 3D+1 --dodge 2D --damage 4D --armor 3D.")
    if leader and not rosters:
        raise InputError("leader: one attack has no leader. Give rosters, or leave it out.")
    if edit and not rosters:
        raise InputError("edit: one attack has no figures to change. Give rosters, or leave it out.")
    if not rosters:
        return _of_attack(attack, game, settings, scenario)
    return _of_rosters(prepare(rosters, settings=settings, scenario=scenario, leader=leader, edit=edit), game)


def _of_attack(
    attack: Mapping[str, Any], game: str | None, settings: Mapping[str, Any] | None, scenario: ScenarioLike
) -> ExactResult:
    adapter = adapter_for(game or game_of(scenario))
    rules, loaded = read_rules(adapter, settings, scenario)
    flags = {**rule_flags(adapter, rules, loaded), "game": game, **attack}
    command = "" if isinstance(scenario, Mapping) else shell_line("odds", [], flags)
    record = {"game": adapter.game.name, "settings": settings_record(rules), "scenario": loaded and loaded.record()}
    title = f"The odds of one {adapter.title} attack"
    changes = rule_changes(adapter, rules, loaded)
    return ExactResult(title, adapter.attack_odds(attack, rules), _EXACT, command, record, changes)


def _of_rosters(setup: Setup, game: str | None) -> ExactResult:
    if game is not None and game_named(game) != setup.adapter.game.name:
        raise InputError(f"game: these rosters are for {setup.adapter.title}. Leave it out.")
    setup = setup.on_terms_of([])  # one attack does not depend on them
    record = {key: value for key, value in setup.record().items() if key != "tactics"}
    title = f"Best attacks: {' v '.join(team.name for team in setup.matchup.teams)}"
    method = f"{_EXACT} They are for figures at full health, in range of each other."
    described = setup.adapter.roster_odds(setup.matchup)
    return ExactResult(title, described, method, setup.command("odds"), record, setup.changes)
