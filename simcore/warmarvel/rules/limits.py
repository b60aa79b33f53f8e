"""A matchup is refused, before any battle, if it passes a limit or does not fit its board or scenario."""

from collections.abc import Sequence

from ...contract import RulesError
from ..engine.fielded_figure import STATS, FieldedFigure
from ..engine.modifiers import greatest_modifier
from ..engine.tables import WarMarvelMatchup, skill_counts
from ..model.figures import Seated, seated
from ..model.leadership import bonuses
from ..model.scenario import LARGEST_MAP
from ..model.settings import Settings

FEWEST_TEAMS, MOST_TEAMS = 2, 8
MOST_MODIFIED = 300  # dice or pips from each of leadership, weaknesses and powers, which keeps totals in 16 bits


def check_matchup(matchup: WarMarvelMatchup) -> None:
    seats = seated(matchup.teams)
    if len(matchup.teams) < FEWEST_TEAMS or len(seats) > MOST_TEAMS:
        given = len(seats) if len(seats) > MOST_TEAMS else len(matchup.teams)
        raise RulesError(f"WarMarvel is for {FEWEST_TEAMS} to {MOST_TEAMS} teams, not {given}.")
    _check_room(matchup.settings, [len(team.figures) for team, _ in seats])
    skill_counts([figure for team, _ in seats for figure in team.figures])
    _check_modifiers(seats)
    _check_scenario(matchup, seats)


def _check_room(settings: Settings, sizes: list[int]) -> None:
    board, scenario = settings.board, settings.scenario
    too_shallow = len(sizes) == 2 and sum(-(-size // board.width) for size in sizes) > board.depth
    too_full = sum(sizes) > board.width * board.depth - len(scenario.blocked)
    if (too_shallow or too_full) and not scenario.zones:
        raise RulesError(
            f"A {board} board is too small to set up teams of {', '.join(map(str, sizes))} figures. "
            "Use a larger `board` setting."
        )


def _check_modifiers(seats: Sequence[Seated]) -> None:
    figures = [(own, figure) for own, (team, _) in enumerate(seats) for figure in team.figures]
    fielded = [FieldedFigure(figure, tuple(bonuses(seats, own, figure))) for own, figure in figures]
    for each in fielded:
        pools = [each.pool(what) for what in (*STATS, *each.figure.skills)] if each.bonuses else []
        weaknesses = sum(abs(weak.extra.dice) + abs(weak.extra.pips) for weak in each.figure.weaknesses)
        if max([weaknesses, *(abs(part) for pool in pools for part in (pool.dice, pool.pips))]) > MOST_MODIFIED:
            raise RulesError(
                f"{each.figure.name}: Specials or weaknesses add up to more than {MOST_MODIFIED} dice or pips. "
                "Make them smaller."
            )
    if greatest_modifier([(each.figure, max(each.pool("health").pips, 1)) for each in fielded]) > MOST_MODIFIED:
        raise RulesError(
            f"These figures' Boosts and Afflicts could add up to more than {MOST_MODIFIED} dice and pips on one "
            "figure. Make them smaller, or fewer."
        )


def _check_scenario(matchup: WarMarvelMatchup, seats: Sequence[Seated]) -> None:
    board, scenario = matchup.settings.board, matchup.settings.scenario
    places = [figure.entrance.at for team, _ in seats for figure in team.figures if figure.entrance.at]
    places += [area for zone in scenario.zones for area in zone]
    if scenario.hold:
        places.append(scenario.hold.area)
    leaderless = [team.name for team, _ in seats if team.leader is None]
    if any(not (0 <= x < board.width and 0 <= y < board.depth) for x, y in (*places, *scenario.blocked)):
        raise RulesError(f"The scenario names areas that are not on a {board} board. Use the scenario's own `board`.")
    if scenario.blocked.intersection(places):
        raise RulesError("The scenario puts a start or its objective on a blocked area. Move one of them.")
    if scenario.blocked and board.width * board.depth > LARGEST_MAP:
        raise RulesError(f"A board with blocked areas may have {LARGEST_MAP:,} areas (32x32), and {board} has more.")
    if scenario.zones and (len(scenario.zones) < len(seats) or not all(scenario.zones)):
        raise RulesError(
            f"The scenario has starting zones for {sum(map(bool, scenario.zones))} teams, and {len(seats)} are playing."
        )
    if any(goal.side >= len(matchup.teams) for goal in scenario.survive):
        raise RulesError(f"The scenario's surviving side is not one of the {len(matchup.teams)} that are playing.")
    if scenario.leaders_must_stand and leaderless:
        raise RulesError(f"In this scenario a team falls with its leader, and {leaderless[0]} has none. Name one.")
