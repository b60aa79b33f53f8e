"""Playing many battles and comparing what came of them, for any game."""

from collections.abc import Callable
from dataclasses import fields
from typing import Any, NamedTuple

import numpy as np

from simcore.records import Records
from warbalance.workers.runner import BattleRunner


class Sampler(NamedTuple):
    """What the contract suite needs of a game."""

    name: str
    game: Any
    settings: Any
    team: Callable  # a random one, from a seed and a size
    rewritten: Callable  # the same team, with other names and its rows in another order
    most_teams: int
    decisive: float = 0.8  # the least share of a mirror match's battles that someone wins


def records_of(game, matchups, battles, seed=1, workers=1):
    """Each matchup's records, in battle order."""
    parts = [[] for _ in matchups]
    for batch in BattleRunner(game, seed, workers).batches(matchups, battles):
        for place, number in enumerate(batch.matchups):
            parts[number].append(batch.records.map(lambda values, place=place: values[..., place, :]))
    return [Records.join(each) for each in parts]


def plain(records):
    """Records as lists, which compare with `==`."""
    arrays = {field.name: getattr(records, field.name) for field in fields(records) if field.name != "counts"}
    return {name: values.tolist() for name, values in (arrays | records.counts).items()}


def assert_share(happened, chance, errors=4):
    """Allows one battle more, for chances so near 0 or 1 that their error is not normal."""
    error = np.sqrt(max(chance * (1 - chance), 0) / len(happened))
    assert abs(np.mean(happened) - chance) <= errors * error + 1 / len(happened), (np.mean(happened), chance)


def assert_mean(values, mean, errors=4):
    assert abs(np.mean(values) - mean) <= errors * np.std(values) / np.sqrt(len(values)) + 1e-9, (np.mean(values), mean)
