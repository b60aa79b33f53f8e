"""What do these rosters say, as they were understood, and what should their designer know?"""

import os
from collections.abc import Sequence, Sized
from dataclasses import replace
from typing import Any

from simcore.contract import AnyMatchup, Matchup, RulesError

from ..games import adapter_for
from ..games.adapter import Advice, Description
from ..inputs.errors import InputError
from ..loading.catalogues import read_catalogue
from ..loading.edits import Edits, edit_phrases
from ..loading.leaders import Leaders, assign_leaders
from ..loading.matchup import allied, prepare, rosters_hash, unsimulated
from ..loading.rosters import bundled_catalogues
from ..loading.scenario import ScenarioLike, game_of, read_rules
from ..loading.teams import RosterLike, as_list, collection_parts, load_teams, named_apart, sides_of, unread_in
from ..simulation.exact_result import ExactResult
from ..views.document import Lines, Section


def check(
    *rosters: RosterLike, scenario: ScenarioLike = None, leader: Leaders = None, edit: Edits = None
) -> ExactResult:
    """Show the rosters as they were understood, or raise `InputError` with the faults of all of them.

    They may be of different games, and need name no leader. If they could meet at one table, the advice is about that
    fight. The report prints as stat cards. A scenario is shown too, and checked against two or more rosters.
    """
    sides = sides_of(map(_collection_or_roster, rosters))
    named = as_list(sides)
    collections = list(map(collection_parts, named))
    parts: list[Sequence[RosterLike]] = [each or [given] for each, given in zip(collections, named, strict=True)]
    could_meet = not any(collections)
    teams = load_teams(as_list(parts), edit)
    loaded = read_rules(adapter_for(teams[0].game if teams else game_of(scenario)), None, scenario)[1]
    if not teams and not loaded:
        raise InputError("name at least one roster to check, or a scenario.")
    if loaded and could_meet and len(sides) > 1:
        prepare(list(map(tuple, sides)), scenario=scenario, leader=leader, edit=edit, need_leaders=False)
    leaders = assign_leaders(leader, named_apart(teams))
    teams = [
        adapter_for(team.game).ready(team, each) if each else team for team, each in zip(teams, leaders, strict=True)
    ]
    described = [adapter_for(team.game).describe(team) for team in teams]
    advice = _advice(named_apart(teams), sides if could_meet else None) if teams else []
    data: dict[str, Any] = {"teams": [each.data for each in described], "advice": [each._asdict() for each in advice]}
    data |= unread_in(named)
    rows = [row for each in described for row in each.rows]
    sections = [section for team, each in zip(teams, described, strict=True) for section in _with_cards(each, team)]
    if advice:
        sections.append(_advice_section(advice))
    if not could_meet:
        how = "It is shown in parts no larger than a team. Pick a team from it as FILE:Name,Name."
        sections.append(Section("A collection", how))
    record = {"rosters_hash": rosters_hash([each.data for each in described])} | unsimulated(teams)
    if loaded:
        record |= {"scenario": loaded.record()}
        rows = rows or [loaded.record()]
        sections.append(loaded.section())
    title = f"The {'rosters' if teams else 'scenario'} as understood"
    changes = [
        *([f"scenario: {loaded.form.name}"] if loaded and teams else []),
        *edit_phrases(edit),
        *(f"{each} leads {team.name}" for team, each in zip(teams, leaders, strict=True) if each),
    ]
    return ExactResult(title, Description(data, rows, sections), record=record, changes=changes)


def _with_cards(described: Description, team: Any) -> list[Section]:
    *sections, last = described.sections
    cards = adapter_for(team.game).stat_cards(team)
    return [*sections, replace(last, parts=[*last.parts, cards]) if cards else last]


def _collection_or_roster(roster: RosterLike) -> RosterLike:
    own = not isinstance(roster, str) or os.path.exists(roster) or os.path.exists(f"{roster}.toml")
    return roster if own or roster not in bundled_catalogues() else read_catalogue(bundled_catalogues()[str(roster)])


def _advice(teams: Sequence[Any], sides: Sequence[Sized] | None) -> list[Advice]:
    """Advise on the one fight that the teams would have or, if they could not have one, on each team alone."""
    fight = _fight(teams, sides) if sides else None
    tables = [fight] if fight else [_matchup([team]) for team in teams]
    return [each for table in tables for each in adapter_for(table.teams[0].game).advise(table)]


def _fight(teams: Sequence[Any], sides: Sequence[Sized]) -> AnyMatchup | None:
    adapter = adapter_for(teams[0].game)
    if len({team.game for team in teams}) > 1 or not adapter.has_alliances:
        return None
    fight = _matchup(allied(adapter, teams, sides))
    try:
        adapter.game.check(fight)
    except RulesError:
        return None
    return fight


def _matchup(sides: Sequence[Any]) -> AnyMatchup:
    adapter = adapter_for(sides[0].game)
    return Matchup(tuple(sides), adapter.read_settings({}), (adapter.game.tactics[0],) * len(sides))


def _advice_section(advice: Sequence[Advice]) -> Section:
    """Figures of a team to which the same applies share a line."""
    figures: dict[tuple[str, str], list[str]] = {}
    for each in advice:
        figures.setdefault((each.team, each.text), []).append(each.figure)
    lines = [f"{', '.join(names)} ({team}): {text}" for (team, text), names in figures.items()]
    return Section("Advice", parts=[Lines(lines), "None of this stops a battle from being played."])
