"""The copies of a figure get their names here, for every game, result and option."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import count, islice


def copy_names(entries: Sequence[tuple[str, int]]) -> list[list[str]]:
    """Return the names of each entry's figures, from its name and count. Two Drones are Drone 1 and Drone 2.

    Entries of one name are numbered together, and a number that another figure's name has is passed over.
    """
    totals = Counter[str]()
    for name, copies in entries:
        totals[name.casefold()] += copies
    numbers = {name: count(1) for name in totals}

    def named(name: str, copies: int) -> list[str]:
        if totals[name.casefold()] == 1:
            return [name]
        numbered = (f"{name} {number}" for number in numbers[name.casefold()])
        return list(islice((each for each in numbered if each.casefold() not in totals), copies))

    return [named(*entry) for entry in entries]


def without_number(name: str) -> str:
    return re.sub(" [0-9]+$", "", name)
