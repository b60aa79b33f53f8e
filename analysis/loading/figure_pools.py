"""These functions load the figures that `costs` and `draft` choose among, and the collections that `check` shows."""

import os
from collections.abc import Iterable, Mapping
from contextlib import nullcontext, suppress
from typing import Any

from ..inputs.errors import InputError
from ..inputs.values import value_of, without_keys
from .catalogues import uncounted
from .collections import FigurePool, open_collection
from .edits import Edits, edited
from .rosters import Roster
from .sides import pick_in
from .teams import RosterLike, as_list, expand, load_roster

MOST_FIGURES = 500


def load_pool(pool: RosterLike | Iterable[RosterLike], edit: Edits = None) -> FigurePool:
    """Load every figure of a collection, a catalogue, a roster, a folder of rosters, or a list of these."""
    return FigurePool(pool_rosters(pool, edit))


def pool_rosters(pool: RosterLike | Iterable[RosterLike], edit: Edits = None) -> list[Roster]:
    """Return the rosters that a pool is made of, as edited."""
    rosters = list(map(_opened, expand(as_list(pool))))
    return edited(rosters, [str(value_of(roster, "name")) for roster in rosters], edit) if edit else rosters


def collection_parts(roster: RosterLike) -> list[Roster]:
    """Split collectors' data, or more entries than a team may have, into rosters. Return none for any other."""
    is_data = isinstance(roster, str | os.PathLike) and str(roster).lower().endswith(".json")
    with nullcontext() if is_data else suppress(InputError):  # a roster's faults are told when it is read
        written = _opened(roster)
        figures, most = value_of(written, "figures"), written.adapter.figure_form.most_figures
        if is_data and not 0 < len(figures) <= MOST_FIGURES:
            fix = "Check an army that takes figures from it."
            fault = f"it has {len(figures):,} figures, and from 1 to {MOST_FIGURES} can be shown."
            raise InputError(f"{roster}: {fault} {fix}")
        is_large = isinstance(figures, list) and most < len(figures) <= MOST_FIGURES
        if is_data or (is_large and not value_of(written, "leader")):
            return [_part(written, figures, first, most) for first in range(0, len(figures), most)]
    return []


def _part(collection: Roster, figures: list[Any], first: int, most: int) -> Roster:
    taken = [uncounted(each) if isinstance(each, Mapping) else each for each in figures[first : first + most]]
    name = f"{value_of(collection, 'name') or 'Collection'!s:.60}, {first + 1} to {first + len(taken)}"
    own = {"name": name, "game": collection.adapter.game.name, "figures": taken}
    return Roster.of(without_keys(collection, *own) | own, collection.path)


def _opened(roster: RosterLike) -> Roster:
    if isinstance(roster, str | os.PathLike) and not pick_in(str(roster)):
        return open_collection(roster)
    return load_roster(roster)
