"""This registry finds the games that warbalance knows: its own two, and any that other packages register."""

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from pkgutil import resolve_name

from ..inputs.errors import InputError, described
from ..inputs.sheets.headings import Layout
from ..inputs.values import normalized, one_of
from .adapter import GameAdapter

ENTRY_POINTS = "warbalance.games"
DEFAULT_GAME = "warmarvel"
OWN_GAMES = {game: f"{__name__}.{game}.adapter:ADAPTER" for game in (DEFAULT_GAME, "wargames")}


def game_named(name: object) -> str:
    """Return the game that a user's word means, which is the default game for None."""
    if name is None:
        return DEFAULT_GAME
    games = OWN_GAMES if normalized(name) in OWN_GAMES else OWN_GAMES | _registered()  # which takes time
    return one_of(name, {game: game for game in games}, "game")


def adapter_for(name: object) -> GameAdapter:
    """Return a game's adapter, which is imported when it is first asked for."""
    return _imported(game_named(name))


def every_adapter(default_first: bool = True) -> Iterator[GameAdapter]:
    """Yield each game's adapter, importing none before its turn. A broken package is passed over."""
    yield from map(_imported, OWN_GAMES if default_first else reversed(OWN_GAMES))
    for game in _registered():
        with suppress(InputError):
            yield _imported(game)


def sheet_layouts() -> list[Layout]:
    """Return every game's layout, since a sheet is read before its game is known."""
    return [adapter.sheet_layout for adapter in every_adapter() if adapter.sheet_layout]


def other_games_code() -> Iterator[Path]:
    """Yield the module, or the folders of the package, that holds each game of another package."""
    for place in _registered().values():
        if found := find_spec(re.split("[.:]", place)[0]):
            yield from map(Path, found.submodule_search_locations or [str(found.origin)])


@cache
def _registered() -> dict[str, str]:
    """Return the place of each other package's adapter, by the name of its game."""
    from importlib.metadata import entry_points

    others = {each.name: each.value for each in entry_points(group=ENTRY_POINTS) if each.name not in OWN_GAMES}
    return dict(sorted(others.items()))


@cache
def _imported(game: str) -> GameAdapter:
    place = OWN_GAMES.get(game) or _registered()[game]
    try:
        adapter = resolve_name(place)
    except Exception as error:  # another package's code may fail in any way
        if game in OWN_GAMES:
            raise
        raise InputError(f"the game {game} could not be loaded from {place}: {described(error)}") from error
    if not isinstance(adapter, GameAdapter) or adapter.game.name != game:
        raise InputError(f"{place} is registered as {game}, and must be a GameAdapter whose game has that name.")
    return adapter
