"""The games, by name. Each part of a game is imported only when it is needed."""

from dataclasses import dataclass
from importlib import import_module
from typing import Generic, TypeVar

from ..inputs.sheets.headings import Layout
from ..inputs.values import one_of
from .adapter import GameAdapter

GAMES = ("warmarvel", "wargames")
DEFAULT_GAME = GAMES[0]

T = TypeVar("T")


def game_named(name: object) -> str:
    return DEFAULT_GAME if name is None else one_of(name, {game: game for game in GAMES}, "game")


@dataclass(frozen=True)
class Part(Generic[T]):
    """What every game's package has in a module of this name. Call it with a game, or None for the default."""

    module: str
    name: str

    def __call__(self, game: object) -> T:
        part: T = getattr(import_module(f".{game_named(game)}.{self.module}", __name__), self.name)
        return part


adapter_for = Part[GameAdapter]("adapter", "ADAPTER")
layout_for = Part[Layout]("parse.sheets", "LAYOUT")
