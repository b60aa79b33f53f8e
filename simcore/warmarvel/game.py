"""WarMarvel, as the analysis meets it."""

from collections.abc import Sequence

from ..contract import Deed, RulesError
from .arena import Arena
from .cards import STATS, Basic, Card
from .cast import Fight
from .deployment import fits
from .figures import Team
from .leadership import bonuses
from .tactics import TACTICS

FEWEST_TEAMS, MOST_TEAMS = 2, 8
MOST_LED = 300  # dice or pips in a pool once Specials and weaknesses are added, which keeps every total in 16 bits


class WarMarvel:
    name = "warmarvel"

    @property
    def tactics(self) -> Sequence[str]:
        return list(TACTICS)

    def check(self, matchup: Fight) -> None:
        teams, board = matchup.teams, matchup.settings.board
        if not FEWEST_TEAMS <= len(teams) <= MOST_TEAMS:
            raise RulesError(f"WarMarvel is for {FEWEST_TEAMS} to {MOST_TEAMS} teams, not {len(teams)}.")
        sizes = [len(team.figures) for team in teams]
        if not fits(board, sizes):
            raise RulesError(
                f"A {board} board is too small to set up teams of {', '.join(map(str, sizes))} figures. "
                "Use a larger `board` setting."
            )
        for own, team in enumerate(teams):
            for figure in team.figures:
                _check_size(Card(figure, tuple(bonuses(teams, own, figure))), team)

    def deeds(self, team: Team, figure: int) -> Sequence[Deed]:
        basics = [Deed(basic.name.replace("_", " ").title(), printed=False) for basic in Basic]
        return basics + [Deed(str(skill), printed=True) for skill in team.figures[figure].skills]

    def effort(self, matchup: Fight) -> float:
        figures = sum(len(team.figures) for team in matchup.teams)
        per_action = max(TACTICS[name].effort for name in matchup.tactics) * (0.5 + figures / 20)
        return 11 * figures * per_action

    def arena(self, matchups: Sequence[Fight]) -> Arena:
        return Arena(matchups)


def _check_size(card: Card, team: Team) -> None:
    pools = [card.pool(what) for what in (*STATS, *card.figure.skills)] if card.bonuses else []
    weaknesses = [weakness.extra for weakness in card.figure.weaknesses]
    sizes = [sum(abs(pool.dice) for pool in weaknesses), sum(abs(pool.pips) for pool in weaknesses)]
    if max(sizes + [abs(part) for pool in pools for part in (pool.dice, pool.pips)]) > MOST_LED:
        raise RulesError(
            f"{team.name}, {card.figure.name}: Specials or weaknesses add up to more than {MOST_LED} dice or pips. "
            "Make them smaller."
        )
