"""This loop plays every game's battles. `contract.Arena` says what it calls, and in which order."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np

from .arrays import Array
from .block import BattleIds
from .contract import AnyArena, AnyGame, AnyMatchup, ArenaFullError
from .events import Listener
from .random_keys import battle_keys
from .records import Records

IDLE_SHARE = 0.06  # of a block that may be finished battles before they are swapped out


def play(
    game: AnyGame,
    matchups: Sequence[AnyMatchup],
    numbers: Array,
    seed: int,
    listener: Listener,
    on_ended: Callable[[int], object] = lambda battles: None,
) -> Records:
    """Play the battles with these numbers, of every matchup. The records' last two axes are matchups and battles.

    In events, battle `numbers[i]` of matchup `m` has the id `m * len(numbers) + i`. `on_ended` is called with the
    number of battles that have ended since its last call.
    """
    parts = []
    for arena, packed in _arenas(game, matchups, range(len(matchups))):
        keys = np.array([battle_keys(seed, matchups[each].stream, numbers) for each in packed])
        parts.append(_play_arena(arena, keys, packed.start * len(numbers), listener, on_ended))
    return Records.join(parts).map(lambda values: values.reshape(*values.shape[:-1], len(matchups), -1))


def _arenas(game: AnyGame, matchups: Sequence[AnyMatchup], wanted: range) -> Iterator[tuple[AnyArena, range]]:
    """Yield each arena with the matchups that it holds. Those that do not fit in one are halved until they do."""
    try:
        arena = game.arena(matchups[wanted.start : wanted.stop])
    except ArenaFullError:
        if len(wanted) == 1:
            raise
    else:
        yield arena, wanted
        return
    middle = len(wanted) // 2
    yield from _arenas(game, matchups, wanted[:middle])
    yield from _arenas(game, matchups, wanted[middle:])


def _play_arena(
    arena: AnyArena, keys: Array, first_id: int, listener: Listener, on_ended: Callable[[int], object]
) -> Records:
    """Play a battle for each of the keys, which are (matchups, battles), and return the records in order of id.

    Finished battles make room for waiting ones, so the block stays full and only the last few are played alone.
    """

    def battle_ids(start: int, most: int) -> BattleIds:
        place = np.arange(start, min(start + most, keys.size))
        return BattleIds(first_id + place, place // keys.shape[1], keys.take(place))

    state = arena.start_battles(battle_ids(0, arena.width), listener)
    started, ended, records = len(state), [], []
    while len(state):
        for step in arena.steps(state, listener):
            arena.apply(state, step, arena.choose(state, step), listener)
        over = np.flatnonzero(~state.live)
        if len(over) < IDLE_SHARE * len(state):
            continue
        ended.append(state.battle_id[over])
        records.append(arena.records(state, over, listener))
        on_ended(len(over))
        waiting = min(len(over), keys.size - started)
        if waiting:
            state.replace(over[:waiting], arena.start_battles(battle_ids(started, waiting), listener))
            started += waiting
        if waiting < len(over):
            state = state.only(np.delete(np.arange(len(state)), over[waiting:]))

    order = np.empty(keys.size, np.intp)
    order[np.concatenate(ended) - first_id] = np.arange(keys.size)
    return Records.join(records).map(lambda values: values.take(order, axis=-1))
