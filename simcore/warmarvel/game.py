"""WarMarvel, as the analysis meets it."""

from collections.abc import Sequence

from ..contract import Deed, RulesError
from .arena import Arena
from .engine.fielded_figure import STATS, Basic, FieldedFigure
from .engine.modifiers import greatest_modifier
from .engine.tables import WarMarvelMatchup, skill_counts
from .model.figures import Seated, Side, seated
from .model.leadership import bonuses
from .model.powers import Regenerate
from .model.scenario import LARGEST_MAP
from .rules.setup import fits
from .tactics import TACTICS, kind_of
from .tactics.script import VOCABULARY

FEWEST_TEAMS, MOST_TEAMS = 2, 8
MOST_MODIFIED = 300  # dice or pips from each of leadership, weaknesses and powers, which keeps totals in 16 bits


class WarMarvel:
    name = "warmarvel"
    vocabulary = VOCABULARY

    @property
    def tactics(self) -> Sequence[str]:
        return list(TACTICS)

    def check(self, matchup: WarMarvelMatchup) -> None:
        table, board = seated(matchup.teams), matchup.settings.board
        if len(matchup.teams) < FEWEST_TEAMS or len(table) > MOST_TEAMS:
            given = len(table) if len(table) > MOST_TEAMS else len(matchup.teams)
            raise RulesError(f"WarMarvel is for {FEWEST_TEAMS} to {MOST_TEAMS} teams, not {given}.")
        sizes = [len(team.figures) for team, _ in table]
        if not fits(matchup.settings, sizes):
            raise RulesError(
                f"A {board} board is too small to set up teams of {', '.join(map(str, sizes))} figures. "
                "Use a larger `board` setting."
            )
        skill_counts([figure for team, _ in table for figure in team.figures])
        _check_sizes(table)
        _check_scenario(matchup, table)

    def deeds(self, team: Side, figure: int) -> Sequence[Deed]:
        its = team.figures[figure]
        basics = [Deed(basic.name.replace("_", " ").title(), printed=False) for basic in Basic]
        printed = [*its.skills, *(power for power in its.powers if isinstance(power, Regenerate))]
        return basics + [Deed(str(each), printed=True) for each in printed]

    def effort(self, matchup: WarMarvelMatchup) -> float:
        figures = sum(len(team.figures) for team in matchup.teams)
        per_action = max(kind_of(name).effort for name in matchup.tactics) * (0.5 + figures / 20)
        rows_in_turn_order = len(seated(matchup.teams)) > FEWEST_TEAMS
        powered = any(figure.powers for team in matchup.teams for figure in team.figures)
        return 11 * figures * per_action * (3 if rows_in_turn_order or powered else 1)

    def arena(self, matchups: Sequence[WarMarvelMatchup]) -> Arena:
        return Arena(matchups)


def _check_sizes(table: Sequence[Seated]) -> None:
    fielded_figures = [
        FieldedFigure(each, tuple(bonuses(table, own, each)))
        for own, (team, _) in enumerate(table)
        for each in team.figures
    ]
    for fielded in fielded_figures:
        pools = [fielded.pool(what) for what in (*STATS, *fielded.figure.skills)] if fielded.bonuses else []
        weaknesses = sum(abs(each.extra.dice) + abs(each.extra.pips) for each in fielded.figure.weaknesses)
        if max([weaknesses, *(abs(part) for pool in pools for part in (pool.dice, pool.pips))]) > MOST_MODIFIED:
            raise RulesError(
                f"{fielded.figure.name}: Specials or weaknesses add up to more than {MOST_MODIFIED} dice or pips. "
                "Make them smaller."
            )
    if (
        greatest_modifier([(fielded.figure, max(fielded.pool("health").pips, 1)) for fielded in fielded_figures])
        > MOST_MODIFIED
    ):
        raise RulesError(
            f"These figures' Boosts and Afflicts could add up to more than {MOST_MODIFIED} dice and pips on one "
            "figure. Make them smaller, or fewer."
        )


def _check_scenario(matchup: WarMarvelMatchup, table: Sequence[Seated]) -> None:
    board, scenario = matchup.settings.board, matchup.settings.scenario
    starts = [figure.entrance.at for team, _ in table for figure in team.figures if figure.entrance.at]
    places = [
        *starts,
        *(area for zone in scenario.zones for area in zone),
        *([scenario.hold.area] if scenario.hold else []),
    ]
    leaderless = [team.name for team, _ in table if team.leader is None]
    if any(not (0 <= x < board.width and 0 <= y < board.depth) for x, y in (*places, *scenario.blocked)):
        raise RulesError(f"The scenario names areas that are not on a {board} board. Use the scenario's own `board`.")
    if scenario.blocked.intersection(places):
        raise RulesError("The scenario puts a start or its objective on a blocked area. Move one of them.")
    if scenario.blocked and board.width * board.depth > LARGEST_MAP:
        raise RulesError(f"A board with blocked areas may have {LARGEST_MAP:,} areas (32x32), and {board} has more.")
    if scenario.zones and (len(scenario.zones) < len(table) or not all(scenario.zones)):
        raise RulesError(
            f"The scenario has starting zones for {sum(map(bool, scenario.zones))} teams, and {len(table)} are playing."
        )
    if any(goal.side >= len(matchup.teams) for goal in scenario.survive):
        raise RulesError(f"The scenario's surviving side is not one of the {len(matchup.teams)} that are playing.")
    if scenario.leaders_must_stand and leaderless:
        raise RulesError(f"In this scenario a team falls with its leader, and {leaderless[0]} has none. Name one.")
