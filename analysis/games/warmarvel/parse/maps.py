"""A board drawn as text, a character to an area. The bottom line is row 0, as on the replay page."""

import re
from collections import Counter, defaultdict
from typing import NamedTuple

from ....inputs.errors import Faults, InputError
from ....inputs.values import notation, quoted

Area = tuple[int, int]  # column and row, from 0
OPEN, BLOCKED, OBJECTIVE, ZONES = ".", "#", "*", "12345678"
_LEGEND = "Use . for open, # for blocked, * for the objective, 1 to 8 for start zones and a letter for a fixed start."


class Map(NamedTuple):
    lines: tuple[str, ...]  # from the top, without spaces

    @property
    def size(self) -> tuple[int, int]:
        return len(self.lines[0]), len(self.lines)

    @property
    def marks(self) -> dict[str, tuple[Area, ...]]:
        """The areas that hold each character."""
        marks = defaultdict(list)
        for row, line in enumerate(reversed(self.lines)):
            for column, mark in enumerate(line):
                marks[mark].append((column, row))
        return {mark: tuple(areas) for mark, areas in marks.items()}

    @property
    def even(self) -> bool:
        """Whether some turn or mirror image of it changes nothing but to swap the first two zones."""
        if ZONES[0] not in self.marks:
            return True
        lines = [re.sub("[3-8]", OPEN, line) for line in self.lines]
        swapped = [line.translate(str.maketrans("12", "21")) for line in lines]
        images = [swapped, list(map("".join, zip(*swapped, strict=True)))]
        return any(
            lines == [line[::across] for line in image[::up]]
            for image in images
            for across in (1, -1)
            for up in (1, -1)
        )


def read_map(value: object, longest_side: int) -> Map:
    """One text or a list of lines. Spaces, indentation and blank lines mean nothing."""
    written = value.splitlines() if isinstance(value, str) else value
    if not isinstance(written, list | tuple) or not all(isinstance(line, str) for line in written):
        raise InputError('draw it as lines of text between triple quotes (""").')
    if len(written := list(filter(str.strip, written))) > longest_side:
        raise InputError(f"it has {len(written):,} lines, and the limit is {longest_side}.")
    lines = [notation("".join(line.split())).upper() for line in written]
    if not any(lines):
        raise InputError(f"it is empty. {_LEGEND}")
    width, faults = Counter(map(len, lines)).most_common(1)[0][0], Faults()
    if width > longest_side:
        raise InputError(f"it is {width:,} areas wide, and the limit is {longest_side}.")
    for number, line in enumerate(lines, 1):
        where = f"line {number}, {quoted(line)}"
        if strange := re.search(r"[^.#*1-8A-Z]", line):
            faults.add(where, f"{quoted(strange[0])} means nothing on a map. {_LEGEND}")
        if len(line) != width:
            faults.add(
                where, f"it has {len(line)} areas, and other lines have {width}. Fill it out with dots, or cut it."
            )
    faults.raise_any()
    return Map(tuple(lines))
