"""Every random draw is a hash of a key that says what the draw is for. There is no generator with a state.

A draw's key is the sum of the keys of its battle, round, figure, purpose and target. So battle 17 is the same battle
alone, in any block and on any worker, and two variants of a matchup share their dice.
"""

from collections import Counter
from collections.abc import Hashable, Iterable
from functools import cache
from hashlib import blake2b

import numpy as np

from .arrays import Array, narrowest

GOLDEN = np.uint64(0x9E3779B97F4A7C15)


def key_of(*parts: object) -> int:
    """Return a 64-bit key for values whose `repr` is the same in every process."""
    return int.from_bytes(blake2b(repr(parts).encode(), digest_size=8).digest(), "little")


def distinct_keys(things: Iterable[Hashable]) -> list[int]:
    """Return a key for each thing that does not depend on its place in the list, and differs between twins."""
    seen: Counter[Hashable] = Counter()
    keys = []
    for thing in things:
        keys.append(key_of(thing, seen[thing]))
        seen[thing] += 1
    return keys


@cache
def purpose(name: str) -> np.uint64:
    """Return the key of a reason to roll."""
    return np.uint64(key_of("purpose", name))


def nth(name: str, numbers: Array) -> Array:
    """Return the keys of numbered things, such as rounds, or of figures in a second role, such as targets."""
    keys = numbers.astype(np.uint64)
    keys += np.uint64(1)
    keys *= purpose(name) | np.uint64(1)
    return keys


def bits(keys: Array) -> Array:
    """Return 64 random bits for each key, by the output function of SplitMix64 (Steele, Lea and Flood, 2014)."""
    mixed: Array = keys >> np.uint64(30)
    mixed ^= keys
    mixed *= np.uint64(0xBF58476D1CE4E5B9)
    mixed ^= mixed >> np.uint64(27)
    mixed *= np.uint64(0x94D049BB133111EB)
    mixed ^= mixed >> np.uint64(31)
    return mixed


def battle_keys(seed: int, stream: int, numbers: Array) -> Array:
    """Return the keys of the battles of a run that have these numbers."""
    return bits(np.uint64(key_of(seed, stream)) + numbers.astype(np.uint64) * GOLDEN)


def fractions(keys: Array) -> Array:
    """Return a uniform number in [0, 1) for each key."""
    return (bits(keys) >> np.uint64(11)) * 2.0**-53


def below(keys: Array, limit: Array | int) -> Array:
    """Return a uniform whole number from 0 to `limit` - 1 for each key. The bias is under limit / 2**48."""
    scaled: Array = (bits(keys) >> np.uint64(16)) * np.asarray(limit, np.uint64) >> np.uint64(48)
    return scaled.astype(np.int16)


def places(draws: Array) -> Array:
    """Return each row's place, from 0, when a battle's draws are sorted. Equal draws share a place."""
    place = np.zeros(draws.shape, narrowest(len(draws)))
    for other in draws:
        place += (other < draws).view(np.int8)
    return place


def distinct_below(keys: Array, limit: int) -> Array:
    """Return uniform numbers below `limit` that differ between the rows of each battle."""
    picks = below(keys, limit - np.arange(len(keys))[:, None])
    for row in reversed(range(len(picks) - 1)):
        picks[row + 1 :] += picks[row + 1 :] >= picks[row]
    return picks
