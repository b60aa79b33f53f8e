"""The figures that `costs` and `draft` choose among."""

import os
from collections.abc import Iterable

from .games.collecting import FigurePool, open_collection
from .games.editing import Edits, edited
from .inputs.rosters import value_of
from .inputs.sides import pick_in
from .loading import RosterLike, expand, load_roster


def load_pool(pool: RosterLike | Iterable[RosterLike], edit: Edits = None) -> FigurePool:
    """Every figure of a collection, a catalogue, a roster, a folder of rosters, or a list of these."""
    rosters = [
        open_collection(each) if isinstance(each, str | os.PathLike) and not pick_in(str(each)) else load_roster(each)
        for each in expand([pool])  # type: ignore[list-item]
    ]
    names = [str(value_of(roster, "name")) for roster in rosters]
    return FigurePool(edited(rosters, names, edit) if edit else rosters)
