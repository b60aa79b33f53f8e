"""This finds the battle of a run that is worth watching."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from simcore.arrays import Array, Mask

from ...simulation.closeness import course
from ...simulation.request import PreparedRun
from ...simulation.simulator import tallied
from ...views.formatting import counted

SEARCHED, MOST_SEARCHED = 2_000, 1_000_000


class Picked(NamedTuple):
    battle: int
    why: str


class Survey(NamedTuple):
    """Each array has an entry for each battle that was searched."""

    winner: Array
    rounds: Array
    margin: Array  # between the two largest shares of starting health that were left
    lead_changes: Array


def survey(run: PreparedRun, battles: int) -> Survey:
    parts = []
    for records, tally in tallied(run, run.matchup, battles):
        left = np.sort(records.health / tally.starting_health, axis=0)
        parts.append((records.winner, records.rounds, left[-1] - left[-2], course(records, tally).lead_changes))
    return Survey(*map(np.concatenate, zip(*parts, strict=True)))


def typical(seen: Survey, names: list[str]) -> Picked:
    endings, counts = np.unique(seen.winner, return_counts=True)
    why = f"It is typical of {_searched(seen)}: the commonest result, at about its usual length and margin."
    return Picked(_most_ordinary(seen, seen.winner == endings[counts.argmax()]), why)


def closest(seen: Survey, names: list[str]) -> Picked:
    """A battle that nobody won is level for a duller reason, so those come last."""
    battle = int(np.lexsort((-seen.lead_changes, seen.margin, seen.winner < 0))[0])
    return Picked(battle, f"It is the closest of {_searched(seen)}, by the share of its health that each side kept.")


def upset(seen: Survey, names: list[str]) -> Picked:
    wins = np.bincount(seen.winner[seen.winner >= 0], minlength=len(names)).tolist()
    winners = [team for team, count in enumerate(wins) if count]
    if len(winners) < 2:
        return Picked(closest(seen, names).battle, f"There was no upset in {_searched(seen)}, so this is the closest.")
    underdog = min(winners, key=wins.__getitem__)
    why = f"It is an upset: {names[underdog]} won {wins[underdog]:,} of {_searched(seen)}, and this is a typical one."
    return Picked(_most_ordinary(seen, seen.winner == underdog), why)


PICKS: dict[str, Callable[[Survey, list[str]], Picked]] = {pick.__name__: pick for pick in (typical, closest, upset)}


def _most_ordinary(seen: Survey, among: Mask) -> int:
    """Return the battle that is nearest to the medians of those battles, in standard deviations."""
    measures = np.array([seen.rounds, seen.margin, seen.lead_changes])[:, among]
    offsets = (measures - np.median(measures, axis=1, keepdims=True)) / (measures.std(axis=1, keepdims=True) + 1e-9)
    return int(np.flatnonzero(among)[np.square(offsets).sum(axis=0).argmin()])


def _searched(seen: Survey) -> str:
    return counted(len(seen.winner), "battle")
