"""Cards for the table, which each game lays out in its own `stat_cards`."""

from importlib import import_module

from simcore.contract import Team

from ..views.document import Cards


def stat_cards(team: Team) -> Cards:
    cards: Cards = import_module(f".{team.game}.stat_cards", __package__).stat_cards(team)
    return cards
