"""The games, by name. A game's kit is imported only when it is needed."""

from importlib import import_module

from ..inputs.values import one_of
from .kit import Kit

GAMES = ("warmarvel", "wargames")
DEFAULT_GAME = GAMES[0]


def game_named(name: object) -> str:
    return DEFAULT_GAME if name is None else one_of(name, {game: game for game in GAMES}, "game")


def kit_for(name: object) -> Kit:
    """The kit of a game, or of the default game for None."""
    kit: Kit = import_module(f".{game_named(name)}.kit", __name__).KIT
    return kit
