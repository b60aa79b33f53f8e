"""Cards for the table, which each game lays out in its own `stat_cards`."""

from collections.abc import Callable

from simcore.contract import Team

from ..views.document import Cards
from . import Part

_cards_of = Part[Callable[[Team], Cards]]("show.stat_cards", "stat_cards")


def stat_cards(team: Team) -> Cards:
    return _cards_of(team.game)(team)
