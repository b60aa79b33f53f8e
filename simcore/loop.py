"""The one battle loop. Rules say what is legal, tactics only choose, and this runs both."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np

from .arrays import Array
from .block import BattleIds
from .contract import AnyGame, AnyMatchup, Arena, ArenaFullError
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
    """Play these battles of every matchup. Battle `numbers[i]` of matchup `m` has ticket `m * len(numbers) + i`.

    The records' last two axes are matchups and battles. Finished battles make room for waiting ones, so the block
    stays full and only the very last stragglers are played alone.
    """
    _ballast = _warm_the_heap()
    parts = []
    for arena, packed in _arenas(game, matchups, range(len(matchups))):
        battle_key = np.array([battle_keys(seed, matchups[each].stream, numbers) for each in packed])
        parts.append(_play_out(arena, battle_key, packed.start * len(numbers), listener, on_ended))
    return Records.join(parts).map(lambda values: values.reshape(*values.shape[:-1], len(matchups), -1))


def _arenas(
    game: AnyGame, matchups: Sequence[AnyMatchup], wanted: range
) -> Iterator[tuple[Arena[Any, Any, Any], range]]:
    """Each arena, and which of the matchups it holds. Those that do not fit in one are halved until they do."""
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


def _play_out(
    arena: Arena[Any, Any, Any], battle_key: Array, first_id: int, listener: Listener, on_ended: Callable[[int], object]
) -> Records:
    """Play a battle for each key of `battle_key`, which is (matchups, battles). The records are in order of id."""

    def battle_ids(start: int, wanted: int) -> BattleIds:
        place = np.arange(start, min(start + wanted, battle_key.size))
        return BattleIds(first_id + place, place // battle_key.shape[1], battle_key.take(place))

    state = arena.start_battles(battle_ids(0, arena.width), listener)
    dealt, ended, records = len(state), [], []
    while len(state):
        for step in arena.steps(state, listener):
            arena.apply(state, step, arena.choose(state, step), listener)
        over = np.flatnonzero(~state.live)
        if len(over) < IDLE_SHARE * len(state):
            continue
        ended.append(state.battle_id[over])
        records.append(arena.records(state, over, listener))
        on_ended(len(over))
        waiting = min(len(over), battle_key.size - dealt)
        if waiting:
            state.replace(over[:waiting], arena.start_battles(battle_ids(dealt, waiting), listener))
            dealt += waiting
        if waiting < len(over):
            state = state.only(np.delete(np.arange(len(state)), over[waiting:]))

    order = np.empty(battle_key.size, np.intp)
    order[np.concatenate(ended) - first_id] = np.arange(battle_key.size)
    return Records.join(records).map(lambda values: values.take(order, axis=-1))


def _warm_the_heap() -> Array:
    """Under glibc, keep pages for the temporaries, or each would fault in new ones. None of this is ever written to.

    Freeing one big array makes malloc serve the next from its heap, where NumPy's request for huge pages outlasts
    them. The last is returned: while it lives, the room below it is not given back.
    """
    np.empty(31 << 20, np.int8)
    return [np.empty(30 << 20, np.int8) for _ in range(6)][-1]
